//! The real terminal: taking it over, its events and frames, and giving it back.

use std::env;
use std::io::{self, BufWriter, Stdout, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use itertools::Itertools;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableBracketedPaste, EnableBracketedPaste, Event};
use ratatui::crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use ratatui::crossterm::{cursor, execute, queue};
use ratatui::layout::{Rect, Size};

use super::app::App;
use super::draw;
use super::pixels::{self, Graphics};
use super::screen::{Abilities, Image};

const FRAME: Duration = Duration::from_micros(33_333);
/// Images are large, and may be going over a slow link.
const IMAGE_INTERVAL: Duration = Duration::from_millis(100);

/// Runs `app` until the user quits or `ended` is set. The terminal is restored however it ends.
pub(crate) fn run(app: &mut App, graphics: Graphics, ended: &AtomicBool) -> io::Result<()> {
    let mut display = Display::open(graphics)?;
    if !display.typed_early.is_empty() {
        app.handle(Event::Paste(std::mem::take(&mut display.typed_early)));
    }
    let events = read_in_background();
    let (mut last_tick, mut is_stale) = (Instant::now(), true);
    while !ended.load(Ordering::Relaxed) {
        let frame_end = Instant::now() + FRAME;
        if is_stale {
            is_stale = !display.draw(app)?;
        }
        loop {
            let wait = if app.is_hurrying() {
                Duration::ZERO
            } else {
                frame_end.saturating_duration_since(Instant::now())
            };
            match events.recv_timeout(wait) {
                Ok(event) => {
                    app.handle(event?);
                    is_stale = true;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            if app.has_quit() {
                return Ok(());
            }
            let now = Instant::now();
            is_stale |= app.tick(now - std::mem::replace(&mut last_tick, now));
            if now >= frame_end {
                break;
            }
        }
    }
    Ok(())
}

/// A read can block for good once the terminal has hung up, so it has a thread of its own.
fn read_in_background() -> Receiver<io::Result<Event>> {
    let (sender, events) = mpsc::sync_channel(1024);
    std::thread::spawn(move || while sender.send(event::read()).is_ok() {});
    events
}

struct Display {
    /// Dropping it would complain on standard error, and panic, if the terminal has gone.
    terminal: std::mem::ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    graphics: Graphics,
    true_colour: bool,
    /// The widest and the tallest picture that the terminal takes as sixels.
    sixel_limit: (u16, u16),
    /// The image on the terminal, with the window's size and the time when it was sent.
    shown: Option<(Image, Rect, Instant)>,
    /// What was typed while the terminal was being asked about sixels.
    typed_early: String,
}

impl Display {
    fn open(graphics: Graphics) -> io::Result<Self> {
        let terminal = ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(
            1 << 16,
            io::stdout(),
        )))?;
        let mut display = Self {
            terminal: std::mem::ManuallyDrop::new(terminal),
            graphics,
            true_colour: env::var("COLORTERM")
                .is_ok_and(|kind| kind == "truecolor" || kind == "24bit"),
            sixel_limit: pixels::USUAL_SIXEL_LIMIT,
            shown: None,
            typed_early: String::new(),
        };
        // A panic's message would otherwise vanish with the alternate screen.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            report_panic(panic);
        }));
        terminal::enable_raw_mode()?;
        if graphics == Graphics::Auto {
            display.graphics = display.best_graphics();
        }
        execute!(
            io::stdout(),
            EnterAlternateScreen,
            terminal::Clear(terminal::ClearType::All),
            EnableBracketedPaste
        )?;
        Ok(display)
    }

    fn best_graphics(&mut self) -> Graphics {
        let name = env::var("TERM").unwrap_or_default();
        // A multiplexer answers for itself, not for the terminal that it is shown in.
        if name.starts_with("tmux") || name.starts_with("screen") || env::var_os("TMUX").is_some() {
            Graphics::Blocks
        } else if name.contains("kitty") || name.contains("ghostty") {
            Graphics::Kitty
        } else if cell_size().is_some() && self.has_sixels() {
            Graphics::Sixel
        } else {
            Graphics::Blocks
        }
    }

    /// Asks for the largest sixel picture, which few terminals answer, and then for the device attributes,
    /// which all do. Among those, 4 stands for sixels.
    fn has_sixels(&mut self) -> bool {
        let is_whole = |heard: &str| replies(heard).0.iter().any(|&(kind, _)| kind == 'c');
        let heard = ask("\x1B[?2;4;0S\x1B[c", is_whole).unwrap_or_default();
        let (replies, typed) = replies(&heard);
        self.typed_early = typed;
        let mut has_sixels = false;
        for (kind, numbers) in replies {
            match (kind, &numbers[..]) {
                ('S', &[2, 0, width @ 1..=u16::MAX, height @ 1..=u16::MAX]) => {
                    self.sixel_limit = (width, height)
                }
                ('c', [_, attributes @ ..]) => has_sixels = attributes.contains(&4),
                _ => {}
            }
        }
        has_sixels
    }

    /// Returns whether all is now shown.
    fn draw(&mut self, app: &App) -> io::Result<bool> {
        let cell = cell_size().unwrap_or(pixels::USUAL_CELL);
        let abilities = Abilities {
            true_colour: self.true_colour,
            largest_image: match self.graphics {
                Graphics::Sixel => Some(Size::new(
                    self.sixel_limit.0 / cell.0,
                    self.sixel_limit.1 / cell.1,
                )),
                Graphics::Kitty => Some(Size::new(u16::MAX, u16::MAX)),
                _ => None,
            },
        };
        let mut image = None;
        let window = self
            .terminal
            .draw(|frame| image = draw::window(frame, &app.scene(), abilities))?
            .area;
        if let Some((old, old_window, sent)) = &self.shown {
            if *old_window != window || image.as_ref().is_none_or(|new| new.area != old.area) {
                self.remove_image();
                // Resizing clears the window, which is the only way to be rid of sixels.
                self.terminal.resize(window)?;
                return self.draw(app);
            } else if image.as_ref() == Some(old) || sent.elapsed() < IMAGE_INTERVAL {
                return Ok(image.as_ref() == Some(old));
            }
        }
        let Some(image) = image else { return Ok(true) };
        let out = self.terminal.backend_mut();
        queue!(out, cursor::MoveTo(image.area.x, image.area.y))?;
        match self.graphics {
            Graphics::Kitty => pixels::kitty(out, &image)?,
            _ => pixels::sixel(out, &image, cell)?,
        }
        self.shown = Some((image, window, Instant::now()));
        Write::flush(out).map(|()| true)
    }

    fn remove_image(&mut self) {
        if self.shown.take().is_some() && self.graphics == Graphics::Kitty {
            // If the terminal has gone, so has the image.
            _ = io::stdout().write_all(pixels::KITTY_DELETE.as_bytes());
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        self.remove_image();
        restore();
    }
}

/// It fails only if the terminal has gone.
fn restore() {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        _ = execute!(
            io::stdout(),
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
        _ = terminal::disable_raw_mode();
    }
}

/// A character's width and height in pixels, if the terminal tells.
fn cell_size() -> Option<(u16, u16)> {
    let size = terminal::window_size().ok()?;
    Some((
        size.width.checked_div(size.columns)?,
        size.height.checked_div(size.rows)?,
    ))
    .filter(|&(width, height)| width > 0 && height > 0)
}

/// The terminal's replies in what was heard, each as its final letter and its numbers, and the rest.
fn replies(heard: &str) -> (Vec<(char, Vec<u16>)>, String) {
    let mut parts = heard.split("\x1B[?");
    let (mut replies, mut rest) = (Vec::new(), parts.next().unwrap_or_default().to_owned());
    for part in parts {
        if let Some((at, kind)) = part
            .char_indices()
            .find(|(_, own)| own.is_ascii_alphabetic())
        {
            let numbers = part[..at]
                .split(';')
                .filter_map(|number| number.parse().ok());
            replies.push((kind, numbers.collect_vec()));
            rest += &part[at + 1..];
        }
    }
    (replies, rest)
}

/// Sends a question, and returns what comes back until it `is_whole` or a second passes in silence.
#[cfg(unix)]
fn ask(question: &str, is_whole: impl Fn(&str) -> bool) -> io::Result<String> {
    use rustix::termios::{self, OptionalActions, SpecialCodeIndex};
    let raw = termios::tcgetattr(io::stdin())?;
    let mut timed = raw.clone();
    (
        timed.special_codes[SpecialCodeIndex::VMIN],
        timed.special_codes[SpecialCodeIndex::VTIME],
    ) = (0, 10);
    termios::tcsetattr(io::stdin(), OptionalActions::Now, &timed)?;
    _ = execute!(io::stdout(), ratatui::crossterm::style::Print(question));
    let (mut heard, mut buffer) = (String::new(), [0; 256]);
    while !is_whole(&heard)
        && let Ok(length @ 1..) = rustix::io::read(io::stdin(), &mut buffer)
    {
        heard += &String::from_utf8_lossy(&buffer[..length]);
    }
    termios::tcsetattr(io::stdin(), OptionalActions::Now, &raw)?;
    Ok(heard)
}

#[cfg(not(unix))]
fn ask(_question: &str, _is_whole: impl Fn(&str) -> bool) -> io::Result<String> {
    Err(io::ErrorKind::Unsupported.into())
}
