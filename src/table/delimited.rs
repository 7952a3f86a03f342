//! Rows from text with commas, semicolons, tabs or bars between its cells.

use csv::StringRecord;
use encoding_rs::{Encoding, UTF_8};

use super::columns::Header;
use super::{Error, Options, Reading, Rows, Subject, gather, quoted};

pub(super) fn read(bytes: &[u8], options: &Options) -> Result<(Vec<Subject>, Reading), Error> {
    let encoding = match &options.encoding {
        None => UTF_8,
        Some(label) => Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            Error::new(format!(
                "--encoding: {} is unknown; try windows-1252 or utf-16le",
                quoted(label)
            ))
        })?,
    };
    let (text, ..) = encoding.decode(bytes);
    if text.bytes().take(1000).any(|byte| byte == 0) {
        return Err(Error::new(
            "this is neither UTF-8 text nor an .xlsx workbook: save it as one of those, or give --encoding",
        ));
    }
    if options.sheet.is_some() {
        return Err(Error::new("--sheet: this is text, not a workbook"));
    }
    // The separator is the one that reveals a header. Counting them would be misled by decimal commas.
    let mut best = (b',', Header::default());
    for separator in *b",;\t|" {
        let header = Header::find(&mut Delimited::new(&text, separator), options)?;
        if (header.convincing, header.width()) > (best.1.convincing, best.1.width()) {
            best = (separator, header);
        }
    }
    let (separator, header) = best;
    gather::trials(
        Delimited::new(&text, separator),
        &header,
        separator,
        options,
    )
}

struct Delimited<'a> {
    text: &'a str,
    reader: csv::Reader<&'a [u8]>,
}

impl<'a> Delimited<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        Self { text, reader }
    }
}

impl Rows for Delimited<'_> {
    fn next(&mut self, row: &mut StringRecord) -> Result<Option<usize>, Error> {
        let offset = self.reader.position().byte() as usize;
        let found = self
            .reader
            .read_record(row)
            .map_err(|error| Error::at(self.line(offset), error.to_string()))?;
        Ok(found.then_some(offset))
    }

    /// The reader's own count is off after an empty line or a carriage return.
    fn line(&self, offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        let start = offset
            + bytes[offset..]
                .iter()
                .take_while(|byte| b"\r\n".contains(byte))
                .count();
        let ends_line = |&at: &usize| {
            bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
        };
        1 + (0..start).filter(ends_line).count()
    }
}
