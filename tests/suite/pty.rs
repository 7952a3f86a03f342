//! A shell command in a pseudo-terminal, driven as a person would drive it.

use std::io::{Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

/// Only a hung command takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Pty {
    _master: Box<dyn MasterPty>,
    child: Box<dyn Child>,
    keyboard: Box<dyn Write>,
    screen: Receiver<Vec<u8>>,
    unread: String,
}

impl Pty {
    /// Runs `script` in `folder`, with the command's path in `$XVAL`. The shell outlives a Ctrl-C.
    pub fn shell(folder: &std::path::Path, script: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", &format!("trap : INT; {script}")]);
        command.env("XVAL", env!("CARGO_BIN_EXE_xval"));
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
            _master: pair.master,
            child,
            keyboard,
            screen,
            unread: String::new(),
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
            let Ok(bytes) = self
                .screen
                .recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                panic!("{text:?} never came, after {:?}", self.unread);
            };
            self.unread += &String::from_utf8_lossy(&bytes).replace('\r', "");
        }
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        _ = self.child.kill();
    }
}
