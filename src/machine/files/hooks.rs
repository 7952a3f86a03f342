//! The traffic through the Monitor's hooks: which characters are commands, which a file's, and which pass.

use serde::{Deserialize, Serialize};

use super::bus::Bus;
use super::command::{Command, MON_COMMANDS, MON_INPUT, MON_OUTPUT};
use super::error::{DosError, Failure};
use super::name::Kind;
use super::text_file::TextFile;
use super::{FileCard, Next, TROUBLE};
use crate::applesoft::address::{self, INPUT_BUFFER, INPUT_HOOK, ONERR_FLAG, PROMPT};

const CONTROL_D: u8 = 0x84;
const BELL: u8 = 0x87;
pub(super) const RETURN: u8 = 0x8D;
const QUESTION_MARK: u8 = b'?' | 0x80;
const BASIC_PROMPT: u8 = b']' | 0x80;
const MONITOR_PROMPT: u8 = b'*' | 0x80;
/// What DOS has in the place of the prompt while a program runs.
const NO_PROMPT: u8 = 0x06;
/// The address of the cursor's row.
const TEXT_ROW: u16 = 0x28;
const MAX_COMMAND: usize = 255;

/// Where the output stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Position {
    #[default]
    LineStart,
    MidLine,
    /// After Ctrl-D at the start of a line.
    Command(String),
    /// A key has been read. As under DOS, the next character counts as its echo, whatever it is.
    AfterKey,
    /// The same for a character from a file.
    AfterRead,
}

/// Which file, by its key, takes the place of the screen or the keyboard.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Flow {
    #[default]
    Console,
    Reading(String),
    Writing(String),
}

impl FileCard {
    pub(super) fn output(&mut self, bus: &mut Bus) -> Result<Next, Failure> {
        let (code, prompt) = (bus.a | 0x80, bus.get(PROMPT));
        let is_at_prompt = [BASIC_PROMPT, MONITOR_PROMPT].contains(&prompt);
        match std::mem::take(&mut self.position) {
            Position::Command(text) if code == RETURN => {
                let command = Command::printed(&text);
                if self.shows_return_of(command.as_ref().ok()) {
                    self.to_show.push_back(RETURN);
                }
                return self.execute(&command?, is_direct(bus), bus);
            }
            Position::Command(mut text) => {
                text.extend((text.len() < MAX_COMMAND).then_some(char::from(code & 0x7F)));
                self.position = Position::Command(text);
                self.show_if(MON_COMMANDS, bus.a);
            }
            Position::AfterKey => {
                self.to_show.push_back(bus.a);
                if code == RETURN && is_at_prompt {
                    return self.typed_line(bus);
                }
            }
            Position::AfterRead if code == RETURN && self.flow == Flow::Console => {
                // It ends a line of an EXEC file.
                if !is_at_prompt || entered_command(bus).is_none() || self.shows_return_of(None) {
                    self.to_show.push_back(RETURN);
                }
                if is_at_prompt {
                    return self.typed_line(bus);
                }
            }
            Position::AfterRead => self.show_if(MON_INPUT, bus.a),
            Position::MidLine => return self.print(bus.a),
            _ if code == CONTROL_D => {
                (self.position, self.flow) = (Position::Command(String::new()), Flow::Console);
                self.show_if(MON_COMMANDS, bus.a);
            }
            _ if code == QUESTION_MARK && matches!(self.flow, Flow::Reading(_)) => {
                self.show_if(MON_INPUT, bus.a);
            }
            _ => {
                if code == prompt && is_at_prompt {
                    self.leave_file();
                }
                return self.print(bus.a);
            }
        }
        Ok(Next::Return)
    }

    fn show_if(&mut self, letter: u8, code: u8) {
        if self.monitored & letter != 0 {
            self.to_show.push_back(code);
        }
    }

    /// A character that is no command and no echo.
    fn print(&mut self, code: u8) -> Result<Next, Failure> {
        if code | 0x80 != RETURN {
            self.position = Position::MidLine;
        }
        if code == BELL
            && self
                .file_in_use()
                .is_some_and(|file| is_report(file.last_line()))
        {
            self.leave_file();
        }
        let Flow::Writing(key) = &self.flow else {
            self.to_show.push_back(code);
            return Ok(Next::Return);
        };
        let file = self.open.iter_mut().find(|file| file.entry.key == *key);
        let file = file.ok_or(DosError::Io)?;
        if !file.is_written {
            DosError::FileLocked.unless(!file.entry.locked)?;
            self.store.allow_writing(&file.entry)?;
            (file.is_written, file.entry.kind) = (true, Kind::Text);
            // While it is open this is the only copy, and so can be written in place.
            self.store.put(file.entry.clone(), Vec::new().into());
        }
        file.write(code)?;
        self.show_if(MON_OUTPUT, code);
        Ok(Next::Return)
    }

    /// The program is over. What BASIC has begun to say about that belongs on the screen, and not in a file.
    fn leave_file(&mut self) {
        if matches!(self.flow, Flow::Writing(_)) {
            let said = self.file_in_use().map(TextFile::take_back_line);
            if self.monitored & MON_OUTPUT == 0 {
                self.to_show.extend(said.into_iter().flatten());
            }
        }
        self.flow = Flow::Console;
    }

    fn file_in_use(&mut self) -> Option<&mut TextFile> {
        let (Flow::Reading(key) | Flow::Writing(key)) = &self.flow else {
            return None;
        };
        self.open.iter_mut().find(|file| file.entry.key == *key)
    }

    /// Carries out the line that has just been entered at a prompt, unless it is for BASIC or the Monitor.
    fn typed_line(&mut self, bus: &mut Bus) -> Result<Next, Failure> {
        let Some(command) = entered_command(bus) else {
            leave_prompt(bus);
            return Ok(Next::Return);
        };
        // BASIC gets an empty line.
        bus.set(INPUT_BUFFER, RETURN);
        self.caller[1] = 0;
        match command
            .map_err(Failure::from)
            .and_then(|command| self.execute(&command, true, bus))
        {
            Err(Failure::Dos(error)) => {
                self.report(error);
                Ok(Next::Return)
            }
            outcome => outcome,
        }
    }

    pub(super) fn input(&mut self, bus: &mut Bus) -> Result<Next, Failure> {
        if std::mem::take(&mut self.is_starting) {
            self.finish_starting(bus);
        }
        if matches!(self.flow, Flow::Writing(_)) {
            self.flow = Flow::Console;
        }
        let read = match self.file_in_use() {
            Some(file) => Some(file.read()),
            None => self.exec.as_mut().map(TextFile::read).filter(Result::is_ok),
        };
        let Some(read) = read else {
            (self.position, self.exec) = (Position::AfterKey, None);
            if self.devices[1] & 0xF8FF == 0xC000 {
                // A card in a slot tells input from output by the hooks.
                bus.set_word(INPUT_HOOK, self.devices[1]);
            }
            return Ok(Next::Jump(self.devices[1]));
        };
        // Takes the cursor away.
        bus.set(bus.word(TEXT_ROW).wrapping_add(bus.y.into()), bus.a);
        let code = read?;
        (self.caller[0], self.position) = (code, Position::AfterRead);
        Ok(Next::Return)
    }

    pub(super) fn fail(&mut self, failure: Failure, bus: &Bus) -> Next {
        (self.flow, self.position) = (Flow::Console, Position::LineStart);
        match failure {
            Failure::Trouble(reason) => {
                self.trouble = reason;
                Next::Jump(TROUBLE)
            }
            Failure::Dos(error) => {
                if bus.get(ONERR_FLAG) & 0x80 == 0 {
                    self.report(error);
                }
                Next::Raise(error as u8)
            }
        }
    }

    fn report(&mut self, error: DosError) {
        self.to_show.extend([RETURN, BELL, RETURN]);
        self.show_line(error.message());
    }

    pub(super) fn show_line(&mut self, text: &str) {
        self.to_show.extend(text.bytes().map(|byte| byte | 0x80));
        self.to_show.push_back(RETURN);
    }
}

/// The line that the Monitor has just read, if that is for DOS.
fn entered_command(bus: &Bus) -> Option<Result<Command, DosError>> {
    let character = |index| char::from(bus.get(INPUT_BUFFER + u16::from(index)) & 0x7F);
    Command::typed(&String::from_iter((0..bus.x).map(character)))
}

/// Marks BASIC as busy, so that what its INPUT and GET read is no command.
pub(super) fn leave_prompt(bus: &mut Bus) {
    if bus.get(PROMPT) == BASIC_PROMPT {
        bus.set(PROMPT, NO_PROMPT);
    }
}

fn is_direct(bus: &Bus) -> bool {
    address::current_line(bus.memory.bytes()).is_none()
}

/// Whether a line, up to its bell, is BASIC's report of an error or a break.
fn is_report(line: &[u8]) -> bool {
    let text = Vec::from_iter(line.iter().map(|code| code & 0x7F));
    text == b"\rBREAK" || text.starts_with(b"\r?") && text.ends_with(b" ERROR")
}
