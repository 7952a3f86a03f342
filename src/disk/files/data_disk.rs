//! Making a DOS 3.3 disk that holds programs but no DOS.

use super::dos::{
    APPLESOFT, ENTRY_SIZE, FIRST_DATA_LINK, FIRST_ENTRY, Link, NAME_SIZE, NEXT, VTOC, VTOC_SECTORS,
    VTOC_VOLUME,
};
use crate::disk::sectors::{SECTOR_SIZE, SECTORS, TRACK_SIZE, TRACKS};
use crate::disk::{Error, Result, refuse};

const BOOT_SECTOR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/data-disk.rom"));
const CATALOG_TRACK: u8 = VTOC[0];
const ENTRIES_PER_SECTOR: usize = 7;
const LINKS_PER_LIST: usize = 122;
const FREE_MAP: usize = 0x38;

/// A .dsk file holding Applesoft programs, each given as a name and its bytes in memory.
pub fn data_disk(programs: &[(&str, &[u8])]) -> Result<Vec<u8>> {
    // DOS fills tracks outwards from the catalog, each from its last sector. Files cannot use track 0.
    let tracks = (CATALOG_TRACK + 1..TRACKS as u8).chain((1..CATALOG_TRACK).rev());
    let mut free: Vec<Link> = tracks
        .flat_map(|track| (0..SECTORS as u8).rev().map(move |sector| [track, sector]))
        .collect();
    free.reverse();
    let mut disk = NewDisk {
        image: vec![0; TRACKS * TRACK_SIZE],
        free,
    };
    disk.put([0, 0], 0, BOOT_SECTOR);

    let catalog: Vec<Link> = (1..SECTORS as u8)
        .rev()
        .map(|sector| [CATALOG_TRACK, sector])
        .collect();
    for (&before, sector) in [VTOC].iter().chain(&catalog).zip(&catalog) {
        disk.put(before, NEXT, sector);
    }
    for (index, &(name, program)) in programs.iter().enumerate() {
        let Some(&sector) = catalog.get(index / ENTRIES_PER_SECTOR) else {
            return refuse("the catalog is full");
        };
        let entry = disk.store(name, program)?;
        disk.put(
            sector,
            FIRST_ENTRY + index % ENTRIES_PER_SECTOR * ENTRY_SIZE,
            &entry,
        );
    }
    Ok(disk.finish())
}

struct NewDisk {
    image: Vec<u8>,
    /// The next to be used is last.
    free: Vec<Link>,
}

impl NewDisk {
    fn at(&mut self, [track, sector]: Link, offset: usize) -> &mut [u8] {
        &mut self.image
            [usize::from(track) * TRACK_SIZE + usize::from(sector) * SECTOR_SIZE + offset..]
    }

    fn put(&mut self, sector: Link, offset: usize, bytes: &[u8]) {
        self.at(sector, offset)[..bytes.len()].copy_from_slice(bytes);
    }

    fn allocate(&mut self) -> Result<Link> {
        self.free
            .pop()
            .ok_or_else(|| Error("the disk is full".into()))
    }

    /// Writes a program's sectors, and returns its catalog entry.
    fn store(&mut self, name: &str, program: &[u8]) -> Result<Vec<u8>> {
        let is_typable = name
            .bytes()
            .all(|byte| matches!(byte, b' '..=b'^') && byte != b',');
        if !is_typable
            || name.len() > NAME_SIZE
            || !name.starts_with(|first: char| first.is_ascii_uppercase())
        {
            return refuse(format!(
                "{name:?} is no DOS name: a capital letter, then up to 29 characters, with no comma or lower case"
            ));
        }
        let Ok(length) = u16::try_from(program.len()) else {
            return refuse(format!("{name} is over 64K"));
        };
        let data = [&length.to_le_bytes(), program].concat();

        let free_before = self.free.len();
        let first_list = self.allocate()?;
        let mut list = first_list;
        for (index, bytes) in data.chunks(SECTOR_SIZE).enumerate() {
            if index > 0 && index % LINKS_PER_LIST == 0 {
                let next = self.allocate()?;
                self.put(list, NEXT, &next);
                self.put(next, 0x05, &(index as u16).to_le_bytes());
                list = next;
            }
            let sector = self.allocate()?;
            self.put(sector, 0, bytes);
            self.put(
                list,
                FIRST_DATA_LINK + 2 * (index % LINKS_PER_LIST),
                &sector,
            );
        }
        let used = (free_before - self.free.len()) as u16;
        let name: Vec<u8> = format!("{name:NAME_SIZE$}")
            .bytes()
            .map(|byte| byte | 0x80)
            .collect();
        Ok([&first_list[..], &[APPLESOFT], &name, &used.to_le_bytes()].concat())
    }

    /// Fills in the table of contents.
    fn finish(mut self) -> Vec<u8> {
        let (release, volume, last_track_used, direction) = (3, 254, CATALOG_TRACK, 1);
        self.put(VTOC, 0x03, &[release]);
        self.put(VTOC, VTOC_VOLUME, &[volume]);
        self.put(VTOC, 0x27, &[LINKS_PER_LIST as u8]);
        self.put(VTOC, 0x30, &[last_track_used, direction]);
        self.put(VTOC, 0x34, &[TRACKS as u8]);
        self.put(VTOC, VTOC_SECTORS, &[SECTORS as u8]);
        self.put(VTOC, 0x36, &(SECTOR_SIZE as u16).to_le_bytes());
        for [track, sector] in std::mem::take(&mut self.free) {
            self.at(VTOC, FREE_MAP + 4 * usize::from(track))[usize::from(sector < 8)] |=
                1 << (sector % 8);
        }
        self.image
    }
}
