//! Rows from text with commas, semicolons, tabs or bars between its cells.

use std::io::{self, Read};

use csv::StringRecord;
use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::header::Header;
use super::source::Opened;
use super::{Error, Options, Problem, Rows, records};

/// The header must lie within this many bytes.
const HEAD: u64 = 1 << 20;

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
        match kept {
            0 if read > 0 => self.read(buffer),
            _ => Ok(kept),
        }
    }
}

struct Delimited<R>(records::Reader<io::Chain<R, &'static [u8]>>);

impl<R: Read> Delimited<R> {
    fn new(text: R, separator: u8) -> Self {
        Delimited(records::reader(text.chain(&b"\n"[..]), separator))
    }
}

impl<R: Read> Rows for Delimited<R> {
    fn next(&mut self, row: &mut StringRecord) -> Result<Option<usize>, Error> {
        let before = self.0.position().line() as usize;
        let found = records::next(&mut self.0, |reader| reader.read_record(row))
            .map_err(|error| Problem::Io(error).at(before))?;
        // The reader has passed any empty lines above the row, and any line ends inside it.
        let line = match self.0.position().line() as usize - 1 {
            last if last <= before => before,
            last => (last - row.as_slice().matches('\n').count()).max(before),
        };
        Ok(found.then_some(line))
    }
}
