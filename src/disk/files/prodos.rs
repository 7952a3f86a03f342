//! Reading the ProDOS file system.

use std::collections::HashSet;

use super::{Entry, Kind, printable};
use crate::disk::sectors::{Order, Sectors};
use crate::disk::{Result, little_endian, refuse};

const BLOCK_SIZE: usize = 512;
const VOLUME_DIRECTORY: usize = 2;
/// A directory block starts with the numbers of the blocks before and after it.
const FIRST_ENTRY: usize = 4;
const ENTRY_SIZE: usize = 39;
const WRITABLE: u8 = 0x02;
/// ProDOS's own limit on a path.
const MAX_PATH: usize = 64;

/// Storage types. Those of files, 1 to 3, are their levels of index plus 1.
const TREE: u8 = 3;
const SUBDIRECTORY: u8 = 0xD;
const VOLUME_HEADER: u8 = 0xF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    storage: u8,
    key_block: usize,
    length: usize,
}

fn block(sectors: &Sectors, number: usize) -> Result<Vec<u8>> {
    let half = |half| sectors.get(Order::ProDos, number / 8, number % 8 * 2 + half);
    Ok([*half(0)?, *half(1)?].concat())
}

fn name(entry: &[u8]) -> String {
    printable(&entry[1..][..usize::from(entry[0] & 0xF)])
}

pub(super) fn title(sectors: &Sectors) -> Option<String> {
    let block = block(sectors, VOLUME_DIRECTORY).ok()?;
    let header = &block[FIRST_ENTRY..];
    let is_valid = block[..2] == [0, 0]
        && header[0] >> 4 == VOLUME_HEADER
        && usize::from(header[0x1F]) == ENTRY_SIZE;
    is_valid.then(|| format!("ProDOS volume /{}", name(header)))
}

pub(super) fn list(sectors: &Sectors, title: &str, entries: &mut Vec<Entry>) -> Result<()> {
    list_directory(
        sectors,
        title,
        VOLUME_DIRECTORY,
        "",
        &mut HashSet::new(),
        entries,
    )
}

fn list_directory(
    sectors: &Sectors,
    title: &str,
    mut number: usize,
    path: &str,
    seen: &mut HashSet<usize>,
    entries: &mut Vec<Entry>,
) -> Result<()> {
    if path.len() > MAX_PATH {
        return refuse(format!(
            "its directories nest past a path of {MAX_PATH} characters"
        ));
    }
    while number != 0 {
        if !seen.insert(number) {
            return refuse(format!("its links loop back to block {number}"));
        }
        let block = block(sectors, number)?;
        for entry in block[FIRST_ENTRY..].chunks_exact(ENTRY_SIZE) {
            let storage @ 1..=SUBDIRECTORY = entry[0] >> 4 else {
                continue;
            };
            let place = Place {
                storage,
                key_block: little_endian(&entry[0x11..0x13]),
                length: little_endian(&entry[0x15..0x18]),
            };
            let name = format!("{path}{}", name(entry));
            entries.push(Entry {
                name: name.clone(),
                kind: match entry[0x10] {
                    _ if storage == SUBDIRECTORY => Kind::Directory,
                    0x04 => Kind::Text,
                    0x06 => Kind::Binary,
                    0xFA => Kind::Integer,
                    0xFC => Kind::Applesoft,
                    code => Kind::Other(code),
                },
                locked: entry[0x1E] & WRITABLE == 0,
                sectors: 2 * little_endian(&entry[0x13..0x15]),
                catalog: title.into(),
                place: super::Place::ProDos(place),
            });
            if storage == SUBDIRECTORY {
                list_directory(
                    sectors,
                    title,
                    place.key_block,
                    &(name + "/"),
                    seen,
                    entries,
                )?;
            }
        }
        number = little_endian(&block[2..4]);
    }
    Ok(())
}

pub(super) fn contents(sectors: &Sectors, place: Place) -> Result<Vec<u8>> {
    if place.storage > TREE {
        return refuse("it is a directory, or has forks, and only plain files can be read");
    }
    let mut data = vec![0; place.length];
    fill(
        sectors,
        place.key_block,
        u32::from(place.storage) - 1,
        &mut data,
    )?;
    Ok(data)
}

/// Fills `data` from the block `number`, which has `levels` of index below it. Block 0 is a hole.
fn fill(sectors: &Sectors, number: usize, levels: u32, data: &mut [u8]) -> Result<()> {
    if number == 0 {
        return Ok(());
    }
    let block = block(sectors, number)?;
    let Some(below) = levels.checked_sub(1) else {
        data.iter_mut()
            .zip(block)
            .for_each(|(place, byte)| *place = byte);
        return Ok(());
    };
    let (low, high) = block.split_at(BLOCK_SIZE / 2);
    for (part, (&low, &high)) in data
        .chunks_mut(BLOCK_SIZE << (8 * below))
        .zip(low.iter().zip(high))
    {
        fill(sectors, little_endian(&[low, high]), below, part)?;
    }
    Ok(())
}
