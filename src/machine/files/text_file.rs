//! An open text file. It is kept as the host will have it: ASCII with newlines, and NULs for gaps.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::error::{DosError, Failure};
use super::name::Kind;
use super::storage::{Bytes, MAX_FILE_SIZE};
use super::store::{Entry, Store};

const GAP: u8 = 0;
/// `CHR$(0)`, which keeps its high bit so as not to be a gap.
const NUL: u8 = 0x80;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct TextFile {
    pub entry: Entry,
    pub text: Bytes,
    pub is_written: bool,
    pub record_length: u16,
    position: usize,
    /// What has been written since the last RETURN, that included, and how things stood before.
    last_line: Undo,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Undo {
    written: Vec<u8>,
    overwritten: Vec<u8>,
    length: usize,
}

impl TextFile {
    pub fn open(entry: Entry, store: &Store) -> Result<Self, Failure> {
        DosError::TypeMismatch.unless(matches!(entry.kind, Kind::Text | Kind::Plain))?;
        let mut text = store.contents(&entry)?;
        if entry.kind == Kind::Plain {
            text = tidied(&text.0, &entry.host_name)?.into();
        }
        Ok(Self {
            entry,
            text,
            is_written: false,
            record_length: 1,
            position: 0,
            last_line: Undo::default(),
        })
    }

    /// Moves to a record and a byte within it, if they are given, for a READ or a WRITE.
    pub fn seek(&mut self, place: Option<(u16, u16)>) {
        if let Some((record, byte)) = place {
            self.position =
                usize::from(record) * usize::from(self.record_length) + usize::from(byte);
        }
        self.last_line = Undo::default();
    }

    pub fn seek_end(&mut self) {
        let text = &self.text.0;
        let gap = text
            .contains(&GAP)
            .then(|| text.iter().position(|&byte| byte == GAP));
        self.position = gap.flatten().unwrap_or(text.len());
    }

    pub fn skip_lines(&mut self, lines: u16) -> Result<(), DosError> {
        for _ in 0..lines {
            while self.read()? != to_apple(b'\n') {}
        }
        Ok(())
    }

    pub fn read(&mut self) -> Result<u8, DosError> {
        let byte = self.text.0.get(self.position).filter(|&&byte| byte != GAP);
        let byte = *byte.ok_or(DosError::EndOfData)?;
        self.position += 1;
        Ok(to_apple(byte))
    }

    pub fn write(&mut self, code: u8) -> Result<(), DosError> {
        DosError::DiskFull.unless(self.position < MAX_FILE_SIZE)?;
        let (text, byte) = (Arc::make_mut(&mut self.text.0), from_apple(code));
        if byte == b'\n' || self.last_line.written.is_empty() {
            self.last_line.written.clear();
            self.last_line.overwritten.clear();
            self.last_line.length = text.len();
        }
        if text.len() <= self.position {
            text.resize(self.position + 1, GAP);
        }
        self.last_line.written.push(code | 0x80);
        (self.last_line.overwritten).push(std::mem::replace(&mut text[self.position], byte));
        self.position += 1;
        Ok(())
    }

    /// The characters written since the last RETURN, that included.
    pub fn last_line(&self) -> &[u8] {
        &self.last_line.written
    }

    /// Undoes the writing of those, and returns them.
    pub fn take_back_line(&mut self) -> Vec<u8> {
        let undo = std::mem::take(&mut self.last_line);
        let text = Arc::make_mut(&mut self.text.0);
        self.position = self.position.saturating_sub(undo.overwritten.len());
        for (cell, old) in text.iter_mut().skip(self.position).zip(undo.overwritten) {
            *cell = old;
        }
        if !undo.written.is_empty() {
            text.truncate(undo.length);
        }
        undo.written
    }
}

/// RETURN and newline change places, so that each can be told from the other.
fn swapped(byte: u8) -> u8 {
    match byte {
        b'\r' => b'\n',
        b'\n' => b'\r',
        _ => byte,
    }
}

fn to_apple(byte: u8) -> u8 {
    swapped(byte) | 0x80
}

fn from_apple(code: u8) -> u8 {
    match code & 0x7F {
        0 => NUL,
        byte => swapped(byte),
    }
}

/// A host's text, whatever its line ends and encoding, as this module keeps it.
fn tidied(file: &[u8], name: &str) -> Result<Vec<u8>, Failure> {
    let is_apple_text =
        file.contains(&0x8D) && file.iter().all(|&byte| byte == GAP || byte >= 0x80);
    let text = if is_apple_text || file.iter().all(|&byte| byte <= NUL) {
        let plain = |&byte: &u8| char::from(if byte == NUL { NUL } else { byte & 0x7F });
        file.iter().map(plain).collect()
    } else {
        encoding_rs::UTF_8.decode(file).0
    };
    let mut text = text
        .trim_end_matches('\x1A')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    // Editors often leave the last line unended, which INPUT would lose and APPEND would run on from.
    if text.ends_with(|last| last != '\n' && last != char::from(GAP)) {
        text.push('\n');
    }
    match text.char_indices().find(|&(_, c)| c > char::from(NUL)) {
        None => Ok(text.chars().map(|c| c as u8).collect()),
        Some((at, _)) => Err(Failure::Trouble(format!(
            "line {} of {name} has a character outside ASCII, which the Apple II+ lacks",
            text[..at].matches('\n').count() + 1
        ))),
    }
}
