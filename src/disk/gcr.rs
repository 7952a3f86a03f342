//! The 16-sector format: how sectors are spelt in nibbles.

use std::array;

use super::sectors::{SECTORS, Sector};
use super::track::{Bits, Track};

const ADDRESS_MARK: [u8; 3] = [0xD5, 0xAA, 0x96];
const THIRTEEN_SECTOR_MARK: [u8; 3] = [0xD5, 0xAA, 0xB5];
const DATA_MARK: [u8; 3] = [0xD5, 0xAA, 0xAD];
const END_MARK: [u8; 3] = [0xDE, 0xAA, 0xEB];
/// Values that carry the low two bits of the bytes; 256 more carry the high six.
const LOW_VALUES: usize = 86;
const DATA_NIBBLES: usize = LOW_VALUES + 256 + 1;
/// How far past its address a sector's data may begin.
const DATA_WINDOW: usize = 64;

#[rustfmt::skip]
const NIBBLES: [u8; 64] = [
    0x96, 0x97, 0x9A, 0x9B, 0x9D, 0x9E, 0x9F, 0xA6, 0xA7, 0xAB, 0xAC, 0xAD, 0xAE, 0xAF, 0xB2, 0xB3,
    0xB4, 0xB5, 0xB6, 0xB7, 0xB9, 0xBA, 0xBB, 0xBC, 0xBD, 0xBE, 0xBF, 0xCB, 0xCD, 0xCE, 0xCF, 0xD3,
    0xD6, 0xD7, 0xD9, 0xDA, 0xDB, 0xDC, 0xDD, 0xDE, 0xDF, 0xE5, 0xE6, 0xE7, 0xE9, 0xEA, 0xEB, 0xEC,
    0xED, 0xEE, 0xEF, 0xF2, 0xF3, 0xF4, 0xF5, 0xF6, 0xF7, 0xF9, 0xFA, 0xFB, 0xFC, 0xFD, 0xFE, 0xFF,
];

/// Formats track `number` with its sectors, given in physical order.
pub(super) fn encode_track(volume: u8, number: u8, sectors: [&Sector; SECTORS]) -> Track {
    let mut bits = Bits::default();
    bits.push_syncs(48);
    for (index, sector) in (0..).zip(sectors) {
        let address = [volume, number, index, volume ^ number ^ index]
            .map(|value| [value >> 1 | 0xAA, value | 0xAA]);
        for (mark, field, gap) in [
            (ADDRESS_MARK, address.as_flattened(), 6),
            (DATA_MARK, &encode_data(sector), 20),
        ] {
            bits.push_nibbles(&[&mark, field, &END_MARK].concat());
            bits.push_syncs(gap);
        }
    }
    bits.close()
}

/// The sectors of track `number` that can be read, in physical order.
pub(super) fn decode_track(track: &Track, number: usize) -> [Option<Sector>; SECTORS] {
    let turn = track.nibbles();
    // A sector may lie across the place where the recording starts.
    let nibbles = turn.repeat(2);
    let mut sectors = [None; SECTORS];
    for start in 0..turn.len() {
        if let Some((index, sector)) = decode_sector(&nibbles[start..], number)
            && let Some(slot @ None) = sectors.get_mut(index)
        {
            *slot = Some(sector);
        }
    }
    sectors
}

/// The volume number in a track's first address.
pub(super) fn volume(track: &Track) -> Option<u8> {
    let nibbles = track.nibbles();
    let address = nibbles
        .windows(5)
        .find(|field| field.starts_with(&ADDRESS_MARK))?;
    Some(address_byte(&address[3..]))
}

/// The odd bits are in the first nibble, and the even in the second.
fn address_byte(nibbles: &[u8]) -> u8 {
    (nibbles[0] << 1 | 1) & nibbles[1]
}

/// Whether most of a track's addresses are those of the older format.
pub(super) fn has_thirteen_sectors(track: &Track) -> bool {
    let nibbles = track.nibbles();
    nibbles
        .windows(3)
        .filter(|&mark| mark == THIRTEEN_SECTOR_MARK)
        .count()
        > 13 / 2
}

fn decode_sector(nibbles: &[u8], wanted_track: usize) -> Option<(usize, Sector)> {
    let (address, rest) = nibbles
        .strip_prefix(&ADDRESS_MARK)?
        .split_first_chunk::<8>()?;
    let [volume, track, index, sum] = array::from_fn(|at| address_byte(&address[2 * at..]));
    if volume ^ track ^ index != sum || usize::from(track) != wanted_track {
        return None;
    }
    let mark = rest
        .windows(3)
        .take(DATA_WINDOW)
        .position(|mark| mark == DATA_MARK)?;
    Some((index.into(), decode_data(rest[mark + 3..].first_chunk()?)?))
}

fn swap_low_bits(byte: u8) -> u8 {
    (byte & 1) << 1 | byte >> 1 & 1
}

fn encode_data(sector: &Sector) -> [u8; DATA_NIBBLES] {
    // The last value stays 0, so the last nibble is the checksum.
    let mut values = [0; DATA_NIBBLES];
    for (index, &byte) in sector.iter().enumerate() {
        values[index % LOW_VALUES] |= swap_low_bits(byte) << (2 * (index / LOW_VALUES));
        values[LOW_VALUES + index] = byte >> 2;
    }
    let mut previous = 0;
    values.map(|value| NIBBLES[usize::from(value ^ std::mem::replace(&mut previous, value))])
}

fn decode_data(nibbles: &[u8; DATA_NIBBLES]) -> Option<Sector> {
    let (mut values, mut running) = ([0; DATA_NIBBLES], 0);
    for (value, nibble) in values.iter_mut().zip(nibbles) {
        running ^= NIBBLES.binary_search(nibble).ok()? as u8;
        *value = running;
    }
    let low_bits = |index| swap_low_bits(values[index % LOW_VALUES] >> (2 * (index / LOW_VALUES)));
    (running == 0)
        .then(|| array::from_fn(|index| values[LOW_VALUES + index] << 2 | low_bits(index)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counting_bytes_give_the_known_nibbles() {
        let sector = array::from_fn(|index| index as u8);
        let mut nibbles = encode_data(&sector);
        assert_eq!(nibbles[..4], [0x9D, 0xE6, 0xFF, 0xE6]);
        assert_eq!(nibbles[DATA_NIBBLES - 3..], [0x96, 0x96, 0xFF]);
        assert_eq!(decode_data(&nibbles), Some(sector));
        nibbles[1] = 0xE7;
        assert_eq!(decode_data(&nibbles), None);
    }
}
