//! Opens a file of any kind at its header.

use std::io::Read;

use super::header::Header;
use super::{Error, MAX_BYTES, Options, Problem, Rows, delimited, workbook};

/// A table whose rows are still to be read, from the top.
pub(super) struct Opened<'a> {
    pub rows: &'a mut dyn Rows,
    pub header: Header,
    pub separator: u8,
    pub sheet: Option<String>,
    pub sheets: Vec<String>,
}

/// Text is streamed. A workbook has its index at its end, and is held whole.
pub(super) fn open<T>(
    input: impl Read,
    options: &Options,
    read: impl FnOnce(Opened) -> Result<T, Error>,
) -> Result<T, Error> {
    let (mut input, mut bytes) = (input.take(MAX_BYTES + 1), Vec::new());
    input.by_ref().take(8).read_to_end(&mut bytes)?;
    if workbook::is_workbook(&bytes) {
        input.take(workbook::MAX_EXPANDED).read_to_end(&mut bytes)?;
        return workbook::open(&bytes, options, read);
    }
    if options.sheet.is_some() {
        return Err(Problem::NotAWorkbook.into());
    }
    let outcome = delimited::open(&mut bytes.chain(&mut input), options, read);
    if input.limit() == 0 {
        Err(Problem::TooLarge.into())
    } else {
        outcome
    }
}
