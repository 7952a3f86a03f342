//! Tokenised programs: bare, after DOS 3.3's length, or in AppleSingle.

use super::text::apple_text;
use crate::applesoft::address::{self, word};
use crate::applesoft::program::stored_lines;
use crate::applesoft::{Diagnostic, Line};

const APPLE_SINGLE: [u8; 4] = [0x00, 0x05, 0x16, 0x00];
const ENTRY_COUNT: usize = 24;
const DATA_FORK: usize = 1;
const PRODOS_INFO: usize = 11;
/// ProDOS's types for none, text and Applesoft.
const PROGRAM_TYPES: [u8; 3] = [0x00, 0x04, 0xFC];

/// What a file holds if it is read as a tokenised program.
pub(super) struct Stored {
    pub lines: Vec<Line>,
    pub appendix: Vec<u8>,
    /// How many links lead to the next line, as in a program that Applesoft saved.
    true_links: usize,
    complete: bool,
}

impl Stored {
    fn new(bytes: &[u8]) -> Self {
        let (mut lines, mut true_links, mut size) = (Vec::new(), 0, 0);
        let mut address = address::PROGRAM;
        for (link, line) in stored_lines(bytes) {
            true_links += usize::from(usize::from(link) == usize::from(address) + line.size());
            address = link;
            size += line.size();
            lines.push(line);
        }
        let rest = &bytes[size..];
        let complete = matches!(rest, [0] | [_, 0, ..]);
        Self {
            lines,
            appendix: rest.get(2..).unwrap_or_default().to_vec(),
            true_links,
            complete,
        }
    }

    fn whole(self) -> Result<Self, Diagnostic> {
        match self.lines.last() {
            _ if self.complete => Ok(self),
            Some(last) => Err(Diagnostic::new(format!(
                "the tokenised program is cut short after line {}",
                last.number
            ))),
            None => Err(Diagnostic::new(
                "the tokenised program is cut short in its first line",
            )),
        }
    }

    /// Loaders rebuild the links, so some tools write any; then order is the only sign of a program.
    fn is_orderly(&self) -> bool {
        let ascending = self.lines.is_sorted_by(|a, b| a.number < b.number);
        let has_keyword = |line: &Line| !line.tokens.is_ascii();
        self.complete && ascending && !self.lines.is_empty() && self.lines.iter().all(has_keyword)
    }
}

/// The file without any wrapper, and the tokenised program in it, if it looks like one.
pub(super) fn open(file: &[u8]) -> Result<(&[u8], Option<Stored>), Diagnostic> {
    if !file.starts_with(&APPLE_SINGLE) {
        return Ok((file, find(file)?));
    }
    let data = data_fork(file)?;
    // Every tokenised line ends in a zero, and text has none but its padding.
    let is_text = super::text::decode(data).is_ok() && !Stored::new(data).is_orderly();
    let stored = (!is_text).then(|| Stored::new(data).whole()).transpose()?;
    Ok((data, stored))
}

fn find(file: &[u8]) -> Result<Option<Stored>, Diagnostic> {
    let after_length = file.get(2..).unwrap_or_default();
    let length = usize::from(word(file, 0));
    // What follows the stated length is the rest of a disk sector.
    let dos = Stored::new(&after_length[..length.min(after_length.len())]);
    let bare = Stored::new(file);
    let is_text = || encoding_rs::Encoding::for_bom(file).is_some() || apple_text(file).is_some();
    let fits_length = length.abs_diff(after_length.len()) <= 1;
    let is_linked = |stored: &Stored| 2 * stored.true_links >= stored.lines.len().max(1);
    let found = if is_linked(&dos) && (dos.true_links > bare.true_links || fits_length) {
        dos
    } else if is_linked(&bare) {
        bare
    } else if is_text() {
        return Ok(None);
    } else if fits_length && dos.is_orderly() {
        dos
    } else if bare.is_orderly() {
        bare
    } else {
        return Ok(None);
    };
    found.whole().map(Some)
}

/// The data of an AppleSingle file, whose numbers are big-endian.
fn data_fork(file: &[u8]) -> Result<&[u8], Diagnostic> {
    let cut_short = || Diagnostic::new("the AppleSingle file is cut short");
    let bytes = |at: usize, length: usize| {
        file.get(at..)
            .and_then(|rest| rest.get(..length))
            .ok_or_else(cut_short)
    };
    let number = |at, length| {
        bytes(at, length).map(|field| field.iter().fold(0, |n, &byte| n << 8 | usize::from(byte)))
    };
    let mut data = None;
    for index in 0..number(ENTRY_COUNT, 2)? {
        let entry = ENTRY_COUNT + 2 + 12 * index;
        match (
            number(entry, 4)?,
            bytes(number(entry + 4, 4)?, number(entry + 8, 4)?)?,
        ) {
            (DATA_FORK, contents) => data = Some(contents),
            (PRODOS_INFO, &[_, _, _, kind, ..]) if !PROGRAM_TYPES.contains(&kind) => {
                let message = format!(
                    "the AppleSingle file has ProDOS type ${kind:02X}, and Applesoft's is $FC"
                );
                return Err(Diagnostic::new(message));
            }
            _ => {}
        }
    }
    data.ok_or_else(|| Diagnostic::new("the AppleSingle file has no data fork"))
}
