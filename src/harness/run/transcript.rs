//! Turns characters placed on the screen into lines of text.

use super::RETURN;
use crate::applesoft::address;
use crate::harness::Cause;
use crate::machine::{Machine, text};

const BELL: u8 = 0x87;
const LINE_FEED: u8 = 0x8A;
const DELETE: u8 = 0xFF;
/// The printer's line, as a row that the screen lacks, and its width.
const PAPER: (u8, u8) = (u8::MAX, u8::MAX);

/// Where a character is placed.
#[derive(Clone, Copy)]
struct Cursor {
    row: u8,
    column: u8,
    window_width: u8,
}

/// Text that reads as the screen does, except that rows which wrap are joined.
#[derive(Default)]
pub(crate) struct Transcript {
    /// What has not been released yet, and so can still be changed.
    text: Vec<u8>,
    /// How much of `text` there was at the last `release_older`.
    older: usize,
    mid_line: bool,
    /// The screen row being written. Unknown until its first character, since the screen may scroll.
    row: Option<u8>,
    /// How many columns of that row the text covers.
    length: u8,
    /// The length of `text` when the bell last rang.
    bell: Option<usize>,
}

impl Transcript {
    /// Takes the code that `machine` is about to show by COUT1, or to print.
    #[inline]
    pub fn show(&mut self, code: u8, machine: &Machine) {
        match code {
            RETURN | LINE_FEED => self.new_line(),
            BELL => self.ring(),
            0x80..0xA0 => {}
            _ => {
                let peek = |address| machine.peek(address);
                // Lower case is kept, but FLASH turns digits and signs into the same codes.
                let is_ascii = (0xA0..DELETE).contains(&code) && peek(address::FLASH_BIT) == 0;
                let character = if is_ascii {
                    code & 0x7F
                } else {
                    text::character(code) as u8
                };
                let (row, window_width) = match machine.is_printing() {
                    true => PAPER,
                    false => (peek(address::CURSOR_ROW), peek(address::WINDOW_WIDTH)),
                };
                let column = peek(address::CURSOR_COLUMN);
                let cursor = Cursor {
                    row,
                    column,
                    window_width,
                };
                self.put(character, cursor);
            }
        }
    }

    #[inline]
    fn put(&mut self, character: u8, cursor: Cursor) {
        let behind = usize::from(self.length.saturating_sub(cursor.column));
        if self.row.is_some_and(|row| row != cursor.row) || behind > self.text.len() {
            self.new_line();
        }
        if cursor.column < self.length {
            let at = self.text.len() - behind;
            self.text[at] = character;
        } else {
            self.text.resize(
                self.text.len() + usize::from(cursor.column - self.length),
                b' ',
            );
            self.text.push(character);
            self.length = cursor.column.saturating_add(1);
        }
        (self.mid_line, self.row) = (true, Some(cursor.row));
        if cursor.column.saturating_add(1) >= cursor.window_width {
            (self.row, self.length) = (None, 0);
        }
    }

    pub fn new_line(&mut self) {
        self.text.push(b'\n');
        self.assume_new_line();
    }

    /// Someone else has ended the line.
    pub fn assume_new_line(&mut self) {
        (self.mid_line, self.row, self.length) = (false, None, 0);
    }

    pub fn finish_line(&mut self) {
        if self.mid_line {
            self.new_line();
        }
    }

    fn ring(&mut self) {
        self.bell = Some(self.text.len());
    }

    /// Removes the report of a break or of a disk error, if the text ends with it. Each has a bell.
    pub fn retract(&mut self, cause: &Cause) {
        let Some((before, after)) = self.bell.and_then(|bell| self.text.split_at_checked(bell))
        else {
            return;
        };
        let kept = match cause {
            Cause::Stop => before.strip_suffix(b"\nBREAK"),
            // DOS begins with a RETURN of its own.
            Cause::Disk(words) if after.trim_ascii() == words.as_bytes() => match before {
                [b'\n'] | [.., b'\n', b'\n'] => before.strip_suffix(b"\n"),
                _ => Some(before),
            },
            _ => None,
        };
        self.text.truncate(kept.map_or(usize::MAX, <[u8]>::len));
    }

    /// Gives up the text that was there at the previous call.
    pub fn release_older(&mut self) -> Vec<u8> {
        let newer = self.text.split_off(self.older);
        self.bell = self.bell.and_then(|bell| bell.checked_sub(self.older));
        self.older = newer.len();
        std::mem::replace(&mut self.text, newer)
    }

    pub fn release_all(&mut self) -> Vec<u8> {
        (self.older, self.bell) = (0, None);
        std::mem::take(&mut self.text)
    }
}
