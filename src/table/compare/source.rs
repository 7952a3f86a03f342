//! Finds the header of a table whose columns are not known beforehand, and streams its rows.

use std::collections::HashSet;
use std::io::{Chain, Cursor, Read};

use csv::ByteRecord;
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use itertools::Itertools;

use super::Error;
use super::names::{ROW_NUMBERS, folded};
use crate::table::header::HEADER_WITHIN;
use crate::table::numbers::is_number;
use crate::table::{quoted, records, tidy};
use crate::text::count;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// The header is looked for in this much of the text, which would name every number in 48K.
const HEAD_BYTES: u64 = 1 << 19;
/// Several times as many as a II+ has room for.
const MAX_COLUMNS: usize = 100_000;

type Text<R> = DecodeReaderBytes<R, Vec<u8>>;

/// A table of which only the start has been read.
pub(super) struct Head<R> {
    name: String,
    start: Vec<u8>,
    rest: Text<R>,
    candidates: Vec<Candidate>,
}

/// A row that may be the header.
struct Candidate {
    separator: u8,
    rows_above: usize,
    /// Its cells that could be names, folded.
    words: HashSet<String>,
}

/// A table whose header has been read.
pub(super) struct Source<R> {
    name: String,
    reader: records::Reader<Chain<Cursor<Vec<u8>>, Text<R>>>,
    pub separator: u8,
    pub names: Vec<String>,
    /// The places within the header that have no name.
    nameless: Vec<usize>,
    /// The rows read so far.
    pub rows: u64,
}

fn refusal(table: &str, cause: impl ToString) -> Error {
    Error::Table {
        table: table.to_owned(),
        cause: cause.to_string(),
    }
}

fn tidied(row: &ByteRecord) -> impl Iterator<Item = String> {
    row.iter()
        .map(|cell| tidy(&String::from_utf8_lossy(cell)).to_owned())
}

impl<R: Read> Head<R> {
    pub fn read(name: &str, bytes: R) -> Result<Self, Error> {
        let mut rest = DecodeReaderBytesBuilder::new()
            .utf8_passthru(true)
            .strip_bom(true)
            .build(bytes);
        let mut start = Vec::new();
        let read = (&mut rest).take(HEAD_BYTES).read_to_end(&mut start);
        read.map_err(|error| refusal(name, error))?;
        if start.contains(&0) {
            return Err(refusal(name, "this is not text; save the table as CSV"));
        }
        let candidates = SEPARATORS.into_iter().flat_map(|separator| {
            let rows = records::reader(&start[..], separator).into_byte_records();
            let rows = rows.map_while(Result::ok).take(HEADER_WITHIN);
            rows.enumerate().map(move |(rows_above, row)| Candidate {
                separator,
                rows_above,
                words: tidied(&row)
                    .filter(|cell| is_word(cell))
                    .map(|cell| folded(&cell))
                    .collect(),
            })
        });
        let candidates = candidates.filter(|row| !row.words.is_empty()).collect_vec();
        if candidates.is_empty() {
            return Err(refusal(name, "it has no header to name its columns"));
        }
        Ok(Head {
            name: name.to_owned(),
            start,
            rest,
            candidates,
        })
    }

    /// Each table's header helps to tell the other's from a title above it.
    pub fn open_both([first, second]: [Self; 2]) -> Result<[Source<R>; 2], Error> {
        let theirs = second.header(&first.header(&HashSet::new()).words);
        let ours = first.header(&theirs.words);
        let [ours, theirs] = [ours, theirs].map(|row| (row.separator, row.rows_above));
        Ok([first.open(ours)?, second.open(theirs)?])
    }

    /// The first of the rows with the most of the expected names, and then with the most words.
    fn header(&self, expected: &HashSet<String>) -> &Candidate {
        let merit = |row: &&Candidate| (row.words.intersection(expected).count(), row.words.len());
        let best = self.candidates.iter().rev().max_by_key(merit);
        best.expect("a head has a candidate")
    }

    fn open(self, (separator, rows_above): (u8, usize)) -> Result<Source<R>, Error> {
        let mut reader = records::reader(Cursor::new(self.start).chain(self.rest), separator);
        let mut header = ByteRecord::new();
        for _ in 0..=rows_above {
            let read = records::next(&mut reader, |reader| reader.read_byte_record(&mut header));
            read.map_err(|error| refusal(&self.name, error))?;
        }
        if header.len() > MAX_COLUMNS {
            let [columns, limit] = [header.len(), MAX_COLUMNS].map(|columns| count(columns as u64));
            return Err(refusal(
                &self.name,
                format!("it has {columns} columns, and the limit is {limit}"),
            ));
        }
        let mut names = tidied(&header).collect_vec();
        if names[0].is_empty() {
            names[0] = ROW_NUMBERS.to_owned();
        }
        if let Some(name) = names
            .iter()
            .filter(|name| !name.is_empty())
            .duplicates()
            .next()
        {
            let cause = format!("two columns are named {}", quoted(name));
            return Err(refusal(&self.name, cause));
        }
        Ok(Source {
            name: self.name,
            reader,
            separator,
            nameless: names.iter().positions(String::is_empty).collect(),
            names,
            rows: 0,
        })
    }
}

/// A cell that still holds a semicolon or a tab was split at the wrong separator.
fn is_word(cell: &str) -> bool {
    !cell.is_empty()
        && !cell.contains([';', '\t'])
        && !is_number(cell)
        && cell.parse::<f64>().is_err()
}

impl<R: Read> Source<R> {
    /// Reads as many rows as `batch` holds, or as are left.
    pub fn fill<'b>(&mut self, batch: &'b mut [ByteRecord]) -> Result<&'b [ByteRecord], Error> {
        let is_blank = |cell: &[u8]| cell.trim_ascii().is_empty();
        let mut filled = 0;
        while let Some(row) = batch.get_mut(filled)
            && records::next(&mut self.reader, |reader| reader.read_byte_record(row))
                .map_err(|error| refusal(&self.name, error))?
        {
            if row.iter().all(is_blank) {
                continue;
            }
            (filled, self.rows) = (filled + 1, self.rows + 1);
            let nameless = self
                .nameless
                .iter()
                .copied()
                .chain(self.names.len()..row.len());
            if let Some(stray) = nameless
                .filter_map(|at| row.get(at))
                .find(|cell| !is_blank(cell))
            {
                let stray = quoted(&String::from_utf8_lossy(stray));
                let cause = format!(
                    "row {} has {stray} under no heading; a cell with a {:?} in it needs quotes",
                    self.rows,
                    char::from(self.separator)
                );
                return Err(refusal(&self.name, cause));
            }
        }
        Ok(&batch[..filled])
    }
}
