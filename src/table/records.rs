//! The rows of delimited text, each of a bounded size.

use std::io::{self, Read, Take};

/// A quote that is never closed makes one row of all the rest.
const MAX_ROW: u64 = 16 << 20;

pub(super) type Reader<R> = csv::Reader<Take<R>>;

pub(super) fn reader<R: Read>(text: R, separator: u8) -> Reader<R> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text.take(MAX_ROW))
}

/// Has `read` take one row, and says whether there was one.
#[inline]
pub(super) fn next<R: Read>(
    reader: &mut Reader<R>,
    read: impl FnOnce(&mut Reader<R>) -> csv::Result<bool>,
) -> io::Result<bool> {
    reader.get_mut().set_limit(MAX_ROW);
    let found = read(reader);
    if reader.get_ref().limit() == 0 {
        let cause = format!(
            "a row may take at most {} MiB; is a quote left open?",
            MAX_ROW >> 20
        );
        return Err(io::Error::other(cause));
    }
    Ok(found?)
}
