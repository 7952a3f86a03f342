//! Refuses a zipped workbook that is far larger than it looks, before any of it is held in memory.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use super::{Problem, unreadable};

/// The most that a workbook's parts may take once unzipped: about a million rows of six columns.
pub(in crate::table) const MAX_EXPANDED: u64 = 256 << 20;
/// The most that Excel's table of all the text may take. Unlike a sheet, it is held in memory.
pub(in crate::table) const MAX_TEXT: u64 = 64 << 20;
/// The most cells, empty ones among them included, of a format that is read as a whole grid.
pub(in crate::table) const MAX_CELLS: u64 = 5_000_000;

#[derive(PartialEq)]
pub(super) enum Format {
    Excel,
    OpenDocument,
}

pub(super) fn check(bytes: &[u8]) -> Result<Format, Problem> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    // The stated sizes settle it at once if they are true, and unzipping shows whether they are.
    for is_stated in [true, false] {
        let mut left = MAX_EXPANDED;
        for index in 0..archive.len() {
            let part = archive.by_index(index).map_err(unreadable)?;
            let is_text = part.name_raw().ends_with(b"sharedStrings.xml");
            let size = match is_stated {
                true => part.size(),
                false => io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)?,
            };
            left = left
                .checked_sub(size)
                .filter(|_| !is_text || size <= MAX_TEXT)
                .ok_or(Problem::ExpandsTooFar)?;
        }
    }
    match archive.by_name("content.xml") {
        Ok(content) => check_grids(content).map(|()| Format::OpenDocument),
        Err(_) => Ok(Format::Excel),
    }
}

/// In OpenDocument a few bytes can repeat a cell or a row a million times.
fn check_grids(content: impl Read) -> Result<(), Problem> {
    let repeats = |tag: &BytesStart, name: &str| {
        let attribute = tag.try_get_attribute(name).ok().flatten();
        attribute
            .and_then(|attribute| attribute.value.parse::<u32>().ok())
            .map_or(1, u64::from)
    };
    let (mut reader, mut buffer) = (
        quick_xml::Reader::from_reader(BufReader::new(content)),
        Vec::new(),
    );
    let (mut earlier_sheets, mut down, mut across, mut height, mut width) = (0, 0, 0, 0, 0);
    loop {
        buffer.clear();
        let tag = match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Start(tag) | Event::Empty(tag) => tag,
            Event::Eof => return Ok(()),
            _ => continue,
        };
        match tag.name().as_ref() {
            "table:table" => {
                (earlier_sheets, down, height, width) = (earlier_sheets + height * width, 0, 0, 0)
            }
            "table:table-row" => {
                (down, across) = (down + repeats(&tag, "table:number-rows-repeated"), 0)
            }
            "table:table-cell" | "table:covered-table-cell" => {
                across += repeats(&tag, "table:number-columns-repeated");
                let mut names = tag
                    .attributes()
                    .flatten()
                    .map(|attribute| attribute.key.into_inner());
                if names.any(|name| name.contains("value") || name == "table:formula") {
                    (height, width) = (down, across.max(width));
                }
                if u64::saturating_mul(height, width).saturating_add(earlier_sheets) > MAX_CELLS {
                    return Err(Problem::TooManyCells);
                }
            }
            _ => {}
        }
    }
}
