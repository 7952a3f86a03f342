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
pub(super) const TEXT: u8 = 0x00;
pub(super) const DELETED: u8 = 0xFF;
pub(super) const LOCKED: u8 = 0x80;

pub(super) fn sector(sectors: &Sectors, [track, number]: Link) -> Result<&Sector> {
    sectors.get(Order::Dos, track.into(), number.into())
}

/// The linked sectors from `link` on, ending with an error if they break off or loop.
pub(super) fn chain(
    sectors: &Sectors,
    mut link: Link,
) -> impl Iterator<Item = Result<(Link, &Sector)>> {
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
        let sector =
            sector(sectors, here).inspect(|sector| link = [sector[NEXT], sector[NEXT + 1]]);
        Some(sector.map(|sector| (here, sector)))
    })
}

pub(super) fn title(sectors: &Sectors) -> Option<String> {
    let vtoc = sector(sectors, VTOC).ok()?;
    // DOS itself only follows the link, so the other fields may hold anything.
    let is_valid =
        usize::from(vtoc[VTOC_SECTORS]) == SECTORS && vtoc[NEXT] != 0 || has_named_file(sectors);
    is_valid.then(|| format!("DOS 3.3 volume {}", vtoc[VTOC_VOLUME]))
}

/// Whether the catalog begins with an entry that can hardly be an accident.
pub(super) fn has_named_file(sectors: &Sectors) -> bool {
    let is_named = |entry: &[u8]| {
        let name = &entry[3..][..NAME_SIZE];
        entry[0] != 0
            && name
                .iter()
                .filter(|code| (0xA0..=0xFE).contains(*code))
                .count()
                > NAME_SIZE * 3 / 4
            && name[NAME_SIZE - 2] == 0xA0
    };
    let first = chain(sectors, VTOC).nth(1).and_then(Result::ok);
    first.is_some_and(|(_, sector)| sector[FIRST_ENTRY..].chunks_exact(ENTRY_SIZE).any(is_named))
}

/// The volume that INIT gave a disk, if the DOS on it will boot from no other.
pub(in crate::disk) fn volume_to_boot(sectors: &Sectors) -> Option<u8> {
    const BOOT_VOLUME: usize = 0xEB;
    let volume = sector(sectors, VTOC).ok()?[VTOC_VOLUME];
    let is_wanted = sector(sectors, [0, 1]).ok()?[BOOT_VOLUME] == volume;
    (is_wanted && volume != 0 && title(sectors).is_some()).then_some(volume)
}

pub(super) fn catalog_length(sectors: &Sectors) -> usize {
    title(sectors).map_or(0, |_| chain(sectors, VTOC).flatten().count())
}

pub(super) fn list(sectors: &Sectors, title: &str, entries: &mut Vec<Entry>) -> Result<()> {
    for sector in chain(sectors, VTOC).skip(1) {
        for entry in sector?.1[FIRST_ENTRY..].chunks_exact(ENTRY_SIZE) {
            match entry[0] {
                0 => return Ok(()),
                DELETED => {}
                track => entries.push(Entry {
                    name: printable(&entry[3..][..NAME_SIZE]),
                    kind: match entry[2] & !LOCKED {
                        TEXT => Kind::Text,
                        0x01 => Kind::Integer,
                        APPLESOFT => Kind::Applesoft,
                        0x04 => Kind::Binary,
                        code => Kind::Other(code),
                    },
                    locked: entry[2] & LOCKED != 0,
                    sectors: little_endian(&entry[3 + NAME_SIZE..]),
                    catalog: title.into(),
                    place: Place::Dos([track, entry[1]]),
                }),
            }
        }
    }
    Ok(())
}

/// The length and any address that come before a file's data.
fn header_size(kind: Kind) -> usize {
    match kind {
        Kind::Applesoft | Kind::Integer => 2,
        Kind::Binary => 4,
        _ => 0,
    }
}

/// A file's sectors in order, until there are `enough` of them.
fn read(sectors: &Sectors, first_list: Link, enough: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>> {
    let (mut data, mut position) = (Vec::new(), 0);
    for list in chain(sectors, first_list) {
        for &link in list?.1[FIRST_DATA_LINK..].as_chunks().0 {
            // A random-access file may have holes, which read as zeros.
            if link[0] != 0 {
                data.resize(position, 0);
                data.extend(sector(sectors, link)?);
            }
            position += SECTOR_SIZE;
            if enough(&data) {
                return Ok(data);
            }
        }
    }
    Ok(data)
}

pub(super) fn all_sectors(sectors: &Sectors, first_list: Link, kind: Kind) -> Result<Vec<u8>> {
    let data = read(sectors, first_list, |_| false)?;
    Ok(data.get(header_size(kind)..).unwrap_or_default().to_vec())
}

pub(super) fn contents(sectors: &Sectors, first_list: Link, kind: Kind) -> Result<Vec<u8>> {
    let start = header_size(kind);
    let stated = |data: &[u8]| {
        let end = start + little_endian(data.get(start.checked_sub(2)?..start)?);
        (end <= data.len()).then_some(start..end)
    };
    let mut data = read(sectors, first_list, |data| stated(data).is_some())?;
    if let Some(stated) = stated(&data) {
        return Ok(data[stated].to_vec());
    }
    if start > 0 {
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
