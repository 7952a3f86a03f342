//! A shell command in a pseudo-terminal, driven as a person would drive it.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::support::XVAL;

/// Only a hung command takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

/// A full-screen program hides the cursor after each frame.
const FRAME_END: &str = "\x1B[?25l";

pub struct Pty {
    master: Box<dyn MasterPty>,
    child: Box<dyn Child>,
    keyboard: Box<dyn Write>,
    screen: Receiver<Vec<u8>>,
    unread: String,
    /// The start of a character that a read cut in two.
    partial: Vec<u8>,
    window: vt100::Parser,
}

impl Pty {
    /// Runs `script` in `folder`, with the command's path in `$XVAL`. The shell outlives a Ctrl-C.
    pub fn shell(folder: &std::path::Path, script: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", &format!("trap : INT; {script}")]);
        command.env("XVAL", XVAL);
        command.cwd(folder);
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, screen) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..length].to_vec());
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        Self {
            master: pair.master,
            child,
            keyboard,
            screen,
            unread: String::new(),
            partial: Vec::new(),
            window: vt100::Parser::default(),
        }
    }

    pub fn press(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    /// Waits for `text`, and returns everything shown since the last call, up to its end.
    #[track_caller]
    pub fn read_through(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            if let Some(start) = self.unread.find(text) {
                return self.unread.drain(..start + text.len()).collect();
            }
            assert!(
                self.receive(deadline),
                "{text:?} never came, after {:?}",
                self.unread
            );
        }
    }

    /// Waits until the window shows `text` and its frame is drawn, and returns the window's text.
    #[track_caller]
    pub fn see(&mut self, text: &str) -> String {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let rows: Vec<_> = self.window().rows(0, u16::MAX).collect();
            let is_drawn = !self.window().alternate_screen() || self.unread.ends_with(FRAME_END);
            if is_drawn && rows.iter().any(|row| row.contains(text)) {
                return rows
                    .iter()
                    .map(|row| row.trim_end())
                    .collect::<Vec<_>>()
                    .join("\n");
            }
            assert!(
                self.receive(deadline),
                "{text:?} never showed in:\n{}",
                rows.join("\n")
            );
        }
    }

    pub fn window(&self) -> &vt100::Screen {
        self.window.screen()
    }

    pub fn resize(&mut self, cols: u16, rows: u16) {
        self.window
            .screen_mut()
            .set_size(rows.try_into().unwrap(), cols.try_into().unwrap());
        self.master
            .resize(PtySize {
                rows,
                cols,
                ..PtySize::default()
            })
            .unwrap();
    }

    fn receive(&mut self, deadline: Instant) -> bool {
        let wait = deadline.checked_duration_since(Instant::now());
        let Some(Ok(bytes)) = wait.map(|wait| self.screen.recv_timeout(wait)) else {
            return false;
        };
        self.window.process(&bytes);
        self.partial.extend(bytes);
        let whole = self
            .partial
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        self.unread += &whole.replace('\r', "");
        self.partial.drain(..whole.len());
        true
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}
