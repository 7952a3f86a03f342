//! Where `xval debug`'s lines come from: an editor with history at a terminal, or else plain standard input.

use std::io::{self, BufReader, IsTerminal, Read};
use std::time::Duration;

use anyhow::bail;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use crate::cli::output::print;
use crate::cli::signals::{self, Stdin};
use crate::debugger::Command;
use crate::text::count;

/// More bytes than the longest command has.
const MAX_LINE: usize = 4 * Command::MAX_LENGTH + 4;
const HISTORY: usize = 1000;

pub(super) enum Lines {
    /// It is away while it waits for a line.
    Edited(Option<Box<DefaultEditor>>),
    Plain {
        input: BufReader<Stdin>,
        is_typed: bool,
        /// The last byte read was a carriage return.
        after_return: bool,
    },
}

impl Lines {
    pub fn open() -> anyhow::Result<Self> {
        let is_typed = io::stdin().is_terminal();
        if is_typed && io::stdout().is_terminal() {
            // Each line of a paste is a command of its own.
            let config = Config::builder()
                .bracketed_paste(false)
                .auto_add_history(true);
            let editor = DefaultEditor::with_config(config.max_history_size(HISTORY)?.build())?;
            return Ok(Self::Edited(Some(Box::new(editor))));
        }
        let gives_up = match is_typed {
            true => signals::is_ending,
            false => || signals::is_ending() || signals::is_interrupted(),
        };
        Ok(Self::Plain {
            input: BufReader::new(Stdin(gives_up)),
            is_typed,
            after_return: false,
        })
    }

    /// Whether the next line is yet to come.
    pub fn may_wait(&self) -> bool {
        !matches!(self, Self::Plain { input, .. } if !input.buffer().is_empty())
    }

    /// The next line, or `None` at the end. Someone who is typing sees `prompt`, which `is_shown` already or not.
    pub fn read(&mut self, prompt: &str, is_shown: bool) -> anyhow::Result<Option<String>> {
        match self {
            Self::Edited(editor) => print("\r").and_then(|()| edit(editor, prompt)),
            Self::Plain {
                input,
                is_typed,
                after_return,
            } => {
                if *is_typed && !is_shown {
                    print(prompt)?;
                }
                let line = read_plain(input, after_return)?;
                if *is_typed && line.is_none() {
                    print("\n")?;
                }
                Ok(line)
            }
        }
    }
}

/// The editor draws the row afresh, prompt and all. Ctrl-C drops the line, and starts another.
fn edit(slot: &mut Option<Box<DefaultEditor>>, prompt: &str) -> anyhow::Result<Option<String>> {
    let _settings = Settings::keep();
    while let Some(mut editor) = slot.take() {
        let prompt = prompt.to_owned();
        let read = move || (editor.readline(&prompt), editor);
        let Some((line, editor)) = signals::unless(signals::is_ending, Duration::ZERO, read) else {
            break;
        };
        *slot = Some(editor);
        match line {
            Err(ReadlineError::Interrupted) => {}
            Err(ReadlineError::Eof) => break,
            line => return Ok(Some(line?)),
        }
    }
    Ok(None)
}

/// Puts the terminal's settings back when dropped, since an editor that a signal has cut off can't.
struct Settings(#[cfg(unix)] Option<rustix::termios::Termios>);

impl Settings {
    fn keep() -> Self {
        Self(
            #[cfg(unix)]
            rustix::termios::tcgetattr(io::stdin()).ok(),
        )
    }
}

#[cfg(unix)]
impl Drop for Settings {
    fn drop(&mut self) {
        use rustix::termios::{OptionalActions, tcsetattr};
        // It fails only if the terminal has gone.
        _ = (self.0.as_ref())
            .map(|settings| tcsetattr(io::stdin(), OptionalActions::Now, settings));
    }
}

fn read_plain(
    input: &mut BufReader<Stdin>,
    after_return: &mut bool,
) -> anyhow::Result<Option<String>> {
    let decoded = |line: &[u8]| {
        encoding_rs::UTF_8
            .decode_with_bom_removal(line)
            .0
            .into_owned()
    };
    let mut line = Vec::new();
    for byte in input.bytes() {
        let byte = byte?;
        let ends_same_line = std::mem::replace(after_return, byte == b'\r') && byte == b'\n';
        match byte {
            _ if ends_same_line => {}
            b'\r' | b'\n' => return Ok(Some(decoded(&line))),
            0 => bail!("the commands are not UTF-8 text"),
            _ if line.len() < MAX_LINE => line.push(byte),
            _ => bail!(
                "a line of the commands is far over the {} characters that one can have",
                count(Command::MAX_LENGTH as u64)
            ),
        }
    }
    Ok((!line.is_empty()).then(|| decoded(&line)))
}
