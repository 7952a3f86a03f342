//! Adding files to a DOS 3.3 disk, and making a disk that holds programs but no DOS.

use std::collections::HashSet;

use itertools::Itertools;

use super::dos::{
    self, APPLESOFT, DELETED, ENTRY_SIZE, FIRST_DATA_LINK, FIRST_ENTRY, LOCKED, Link, NAME_SIZE,
    NEXT, TEXT, VTOC, VTOC_SECTORS, VTOC_VOLUME,
};
use super::printable;
use crate::disk::sectors::{Order, SECTOR_SIZE, SECTORS, Sectors, TRACK_SIZE, TRACKS};
use crate::disk::{Disk, Error, Result, refuse};

const BOOT_SECTOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/data-disk.rom"));
const CATALOG_TRACK: u8 = VTOC[0];
const LINKS_PER_LIST: usize = 122;
const FREE_MAP: usize = 0x38;

/// What to put on a disk.
#[derive(Clone, Copy, Debug)]
pub enum NewFile<'a> {
    /// An Applesoft program, as it lies in memory.
    Program(&'a [u8]),
    /// ASCII text, with any kind of line end.
    Text(&'a str),
}

impl NewFile<'_> {
    /// DOS's code for its type, and the bytes of its sectors.
    fn stored(self) -> Result<(u8, Vec<u8>)> {
        match self {
            Self::Program(image) => match u16::try_from(image.len()) {
                Ok(length) => Ok((APPLESOFT, [&length.to_le_bytes(), image].concat())),
                Err(_) => refuse("the program is over 64K"),
            },
            Self::Text(text) => {
                let mut bytes = Vec::new();
                for (row, text) in (1..).zip(
                    text.lines()
                        .flat_map(|line| line.split_terminator('\r').pad_using(1, |_| "")),
                ) {
                    if let Some(foreign) = text.chars().find(|&c| !c.is_ascii() || c == '\0') {
                        return refuse(format!(
                            "row {row} has {foreign:?}, and a text file holds only ASCII"
                        ));
                    }
                    bytes.extend(text.bytes().chain([b'\r']).map(|code| code | 0x80));
                }
                Ok((TEXT, bytes))
            }
        }
    }
}

impl Disk {
    /// This DOS 3.3 disk with the file on it, in place of any unlocked file of that name.
    pub fn with_file(&self, name: &str, file: NewFile) -> Result<Disk> {
        let mut sectors = Sectors::from_disk(self);
        if dos::title(&sectors).is_none() {
            return refuse("it has no DOS 3.3 catalog, and no other kind is written");
        }
        add(&mut sectors, name, file)?;
        sectors.written_on(self)
    }
}

/// A .dsk file holding Applesoft programs, each given as a name and its bytes in memory.
pub fn data_disk(programs: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    let mut sectors = Sectors::from_image(&vec![0; TRACKS * TRACK_SIZE], Order::Dos);
    put(&mut sectors, [0, 0], 0, BOOT_SECTOR)?;
    let catalog = (1..SECTORS as u8)
        .rev()
        .map(|sector| [CATALOG_TRACK, sector]);
    for (before, sector) in [VTOC].into_iter().chain(catalog).tuple_windows() {
        put(&mut sectors, before, NEXT, &sector)?;
    }
    let (release, volume, last_track_used, direction) = (3, 254, CATALOG_TRACK, 1);
    for (offset, bytes) in [
        (0x03, &[release][..]),
        (VTOC_VOLUME, &[volume]),
        (0x27, &[LINKS_PER_LIST as u8]),
        (0x30, &[last_track_used, direction]),
        (0x34, &[TRACKS as u8]),
        (VTOC_SECTORS, &[SECTORS as u8]),
        (0x36, &(SECTOR_SIZE as u16).to_le_bytes()),
    ] {
        put(&mut sectors, VTOC, offset, bytes)?;
    }
    for link in filling_order() {
        mark(&mut sectors, link, true)?;
    }
    for &(name, program) in programs {
        add(&mut sectors, name, NewFile::Program(program))?;
    }
    sectors.to_image(Order::Dos)
}

/// DOS fills tracks outwards from the catalog, each from its last sector. Files cannot use track 0.
fn filling_order() -> impl Iterator<Item = Link> {
    let tracks = (CATALOG_TRACK + 1..TRACKS as u8).chain((1..CATALOG_TRACK).rev());
    tracks.flat_map(|track| (0..SECTORS as u8).rev().map(move |sector| [track, sector]))
}

fn put(sectors: &mut Sectors, [track, number]: Link, offset: usize, bytes: &[u8]) -> Result<()> {
    sectors.get_mut(Order::Dos, track.into(), number.into())?[offset..][..bytes.len()]
        .copy_from_slice(bytes);
    Ok(())
}

/// The offset and the bit that say whether a sector is free.
fn in_free_map([track, sector]: Link) -> (usize, u8) {
    (
        FREE_MAP + 4 * usize::from(track) + usize::from(sector < 8),
        1 << (sector % 8),
    )
}

fn mark(sectors: &mut Sectors, link: Link, is_free: bool) -> Result<()> {
    let (offset, bit) = in_free_map(link);
    let others = dos::sector(sectors, VTOC)?[offset] & !bit;
    put(
        sectors,
        VTOC,
        offset,
        &[if is_free { others | bit } else { others }],
    )
}

/// What the catalog says, whatever the free map does.
#[derive(Default)]
struct Survey {
    /// The catalog's sectors, and those of the files that stay.
    taken: HashSet<Link>,
    /// The sectors of the file that is replaced.
    released: HashSet<Link>,
    /// The sector and offset of the entry to fill.
    slot: Option<(Link, usize)>,
}

fn survey(sectors: &Sectors, name: &str) -> Result<Survey> {
    let (mut survey, mut vacancy) = (Survey::default(), None);
    for step in dos::chain(sectors, VTOC).skip(1) {
        let (link, sector) = step?;
        survey.taken.insert(link);
        for (index, entry) in sector[FIRST_ENTRY..].chunks_exact(ENTRY_SIZE).enumerate() {
            let slot = Some((link, FIRST_ENTRY + index * ENTRY_SIZE));
            if matches!(entry[0], 0 | DELETED) {
                vacancy = vacancy.or(slot);
                continue;
            }
            let owner = if printable(&entry[3..][..NAME_SIZE]) == name && survey.slot.is_none() {
                if entry[2] & LOCKED != 0 {
                    return refuse(format!("{name} is locked"));
                }
                survey.slot = slot;
                &mut survey.released
            } else {
                &mut survey.taken
            };
            // Catalogs often hold banners whose links lead nowhere.
            for (link, list) in dos::chain(sectors, [entry[0], entry[1]]).flatten() {
                owner.insert(link);
                owner.extend(list[FIRST_DATA_LINK..].as_chunks::<2>().0);
            }
        }
    }
    survey.slot = survey.slot.or(vacancy);
    Ok(survey)
}

fn add(sectors: &mut Sectors, name: &str, file: NewFile) -> Result<()> {
    let is_typable = name
        .bytes()
        .all(|byte| matches!(byte, b' '..=b'_') && byte != b',');
    if !is_typable
        || name.len() > NAME_SIZE
        || !name.starts_with(|first: char| first.is_ascii_uppercase())
    {
        return refuse(format!(
            "{name:?} is no DOS name: a capital letter, then up to 29 characters, with no comma or lower case"
        ));
    }
    let (kind, data) = file.stored()?;
    let Survey {
        taken,
        released,
        slot,
    } = survey(sectors, name.trim_end())?;
    let (catalog, offset) = slot.ok_or_else(|| Error("the catalog is full".into()))?;
    for link in filling_order().filter(|link| released.contains(link) && !taken.contains(link)) {
        mark(sectors, link, true)?;
    }
    let vtoc = *dos::sector(sectors, VTOC)?;
    let is_free = |link: &Link| {
        let (offset, bit) = in_free_map(*link);
        vtoc[offset] & bit != 0 && !taken.contains(link) && sectors.is_whole(link[0].into())
    };
    let free = filling_order().filter(is_free).collect_vec();
    let data = data.chunks(SECTOR_SIZE).collect_vec();
    let needed = data.len() + data.len().div_ceil(LINKS_PER_LIST).max(1);
    let Some(links) = free.get(..needed) else {
        return refuse(format!(
            "the disk is full: the file takes {needed} sectors, and {} are free",
            free.len()
        ));
    };
    for &link in links {
        mark(sectors, link, false)?;
        put(sectors, link, 0, &[0; SECTOR_SIZE])?;
    }
    // Each list is followed by the sectors that it lists.
    let groups = links.chunks(1 + LINKS_PER_LIST).collect_vec();
    for (index, group) in groups.iter().enumerate() {
        let (list, first) = (group[0], index * LINKS_PER_LIST);
        put(
            sectors,
            list,
            NEXT,
            &groups.get(index + 1).map_or([0, 0], |next| next[0]),
        )?;
        put(sectors, list, 0x05, &(first as u16).to_le_bytes())?;
        put(sectors, list, FIRST_DATA_LINK, group[1..].as_flattened())?;
        for (&link, bytes) in group[1..].iter().zip(&data[first..]) {
            put(sectors, link, 0, bytes)?;
        }
    }
    let name = format!("{name:NAME_SIZE$}")
        .bytes()
        .map(|byte| byte | 0x80)
        .collect_vec();
    let entry = [
        &links[0][..],
        &[kind],
        &name,
        &(needed as u16).to_le_bytes(),
    ]
    .concat();
    put(sectors, catalog, offset, &entry)
}
