//! Rows from text with commas, semicolons, tabs or bars between its cells.

use std::io::{self, Read};

use csv::StringRecord;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::header::Header;
use super::source::Opened;
use super::{Error, Options, Problem, Rows};

/// The header must lie within this many bytes.
const HEAD: u64 = 1 << 20;
const MAX_LINE: usize = 16 << 20;

pub(super) fn open<T>(
    input: &mut dyn Read,
    options: &Options,
    read: impl FnOnce(Opened) -> Result<T, Error>,
) -> Result<T, Error> {
    let encoding = match &options.encoding {
        None => UTF_8,
        Some(label) => Encoding::for_label(label.as_bytes())
            .ok_or_else(|| Problem::UnknownEncoding(label.clone()))?,
    };
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(Some(encoding))
        .bom_override(true)
        .strip_bom(true)
        .build(input);
    let (mut text, mut head) = (
        LineFeeds {
            text: decoded,
            after_return: false,
            in_line: 0,
        },
        Vec::new(),
    );
    text.by_ref().take(HEAD).read_to_end(&mut head)?;
    if head.iter().take(1000).any(|&byte| byte == 0) {
        return Err(Problem::NotText.into());
    }
    // The separator is the one that reveals a header. Counting them would be misled by decimal commas.
    let (mut separator, mut header) = (b',', Header::default());
    let sample = String::from_utf8_lossy(&head);
    for other in *b",;\t|" {
        let found = Header::find(&mut Delimited::new(sample.as_bytes(), other), options)?;
        if found.merit() > header.merit() {
            (separator, header) = (other, found);
        }
    }
    let rows = &mut Delimited::new(head.chain(text), separator);
    read(Opened {
        rows,
        header,
        separator,
        sheet: None,
        sheets: Vec::new(),
    })
}

/// Text in which every line ends in a line feed, since the CSV reader counts only those.
struct LineFeeds<R> {
    text: R,
    after_return: bool,
    /// Bytes read since a line last ended, roughly.
    in_line: usize,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.text.read(buffer)?;
        let mut kept = read;
        if self.after_return || buffer[..read].contains(&b'\r') {
            kept = 0;
            for at in 0..read {
                let byte = buffer[at];
                buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
                kept += usize::from(!(self.after_return && byte == b'\n'));
                self.after_return = byte == b'\r';
            }
        }
        self.in_line = if buffer[..kept].contains(&b'\n') {
            0
        } else {
            self.in_line + kept
        };
        match kept {
            _ if self.in_line > MAX_LINE => Err(io::Error::other(format!(
                "a line may take at most {} MiB",
                MAX_LINE >> 20
            ))),
            0 if read > 0 => self.read(buffer),
            _ => Ok(kept),
        }
    }
}

struct Delimited<R>(csv::Reader<io::Chain<R, &'static [u8]>>);

impl<R: Read> Delimited<R> {
    fn new(text: R, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        Delimited(
            builder
                .delimiter(separator)
                .has_headers(false)
                .flexible(true)
                .from_reader(text.chain(&b"\n"[..])),
        )
    }
}

impl<R: Read> Rows for Delimited<R> {
    fn next(&mut self, row: &mut StringRecord) -> Result<Option<usize>, Error> {
        let before = self.0.position().line() as usize;
        let found = self
            .0
            .read_record(row)
            .map_err(|error| Problem::Io(error.into()).at(before))?;
        // The reader has passed any empty lines above the row, and any line ends inside it.
        let line = match self.0.position().line() as usize - 1 {
            last if last <= before => before,
            last => (last - row.as_slice().matches('\n').count()).max(before),
        };
        Ok(found.then_some(line))
    }
}
