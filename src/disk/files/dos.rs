//! Reading the DOS 3.3 file system.

use std::collections::HashSet;
use std::iter;

use super::{Entry, Kind, Place, printable};
use crate::disk::sectors::{Order, SECTOR_SIZE, SECTORS, Sector, Sectors};
use crate::disk::{Result, little_endian, refuse};

/// A track and a sector. Track 0 means none.
pub(super) type Link = [u8; 2];

/// The table of contents, which leads to the catalog.
pub(super) const VTOC: Link = [17, 0];
pub(super) const VTOC_VOLUME: usize = 0x06;
pub(super) const VTOC_SECTORS: usize = 0x35;
/// In the table of contents, the catalog and the sector lists: the link to the next sector.
pub(super) const NEXT: usize = 0x01;
pub(super) const FIRST_ENTRY: usize = 0x0B;
pub(super) const ENTRY_SIZE: usize = 35;
pub(super) const NAME_SIZE: usize = 30;
pub(super) const FIRST_DATA_LINK: usize = 0x0C;
pub(super) const APPLESOFT: u8 = 0x02;
const DELETED: u8 = 0xFF;
const LOCKED: u8 = 0x80;

fn sector(sectors: &Sectors, [track, number]: Link) -> Result<&Sector> {
    sectors.get(Order::Dos, track.into(), number.into())
}

/// The linked sectors from `link` on, ending with an error if they break off or loop.
fn chain(sectors: &Sectors, mut link: Link) -> impl Iterator<Item = Result<&Sector>> {
    let mut seen = HashSet::new();
    iter::from_fn(move || {
        let here @ [1..=u8::MAX, _] = std::mem::take(&mut link) else {
            return None;
        };
        if !seen.insert(here) {
            return Some(refuse(format!(
                "its links loop back to track {}, sector {}",
                here[0], here[1]
            )));
        }
        Some(sector(sectors, here).inspect(|sector| link = [sector[NEXT], sector[NEXT + 1]]))
    })
}

pub(super) fn title(sectors: &Sectors) -> Option<String> {
    let vtoc = sector(sectors, VTOC).ok()?;
    let is_valid = usize::from(vtoc[VTOC_SECTORS]) == SECTORS && vtoc[NEXT] != 0;
    is_valid.then(|| format!("DOS 3.3 volume {}", vtoc[VTOC_VOLUME]))
}

pub(super) fn catalog_length(sectors: &Sectors) -> usize {
    title(sectors).map_or(0, |_| chain(sectors, VTOC).flatten().count())
}

pub(super) fn list(sectors: &Sectors, entries: &mut Vec<Entry>) -> Result<()> {
    for sector in chain(sectors, VTOC).skip(1) {
        for entry in sector?[FIRST_ENTRY..].chunks_exact(ENTRY_SIZE) {
            match entry[0] {
                0 => return Ok(()),
                DELETED => {}
                track => entries.push(Entry {
                    name: printable(&entry[3..][..NAME_SIZE]),
                    kind: match entry[2] & !LOCKED {
                        0x00 => Kind::Text,
                        0x01 => Kind::Integer,
                        APPLESOFT => Kind::Applesoft,
                        0x04 => Kind::Binary,
                        code => Kind::Other(code),
                    },
                    locked: entry[2] & LOCKED != 0,
                    sectors: little_endian(&entry[3 + NAME_SIZE..]),
                    place: Place::Dos([track, entry[1]]),
                }),
            }
        }
    }
    Ok(())
}

pub(super) fn contents(sectors: &Sectors, first_list: Link, kind: Kind) -> Result<Vec<u8>> {
    let header_size: usize = match kind {
        Kind::Applesoft | Kind::Integer => 2,
        Kind::Binary => 4,
        _ => 0,
    };
    let stated_end = |data: &[u8]| {
        Some(header_size + little_endian(data.get(header_size.checked_sub(2)?..header_size)?))
    };

    let (mut data, mut position) = (Vec::new(), 0);
    for list in chain(sectors, first_list) {
        for &link in list?[FIRST_DATA_LINK..].as_chunks().0 {
            // A random-access file may have holes, which read as zeros.
            if link[0] != 0 {
                data.resize(position, 0);
                data.extend(sector(sectors, link)?);
            }
            position += SECTOR_SIZE;
            if let Some(bytes) = stated_end(&data).and_then(|end| data.get(header_size..end)) {
                return Ok(bytes.to_vec());
            }
        }
    }
    if header_size > 0 {
        return refuse("the file's sectors end before its stated length");
    }
    if kind == Kind::Text {
        data.truncate(
            data.iter()
                .rposition(|&byte| byte != 0)
                .map_or(0, |last| last + 1),
        );
    }
    Ok(data)
}
