//! WOZ, which records every bit. Versions 1 and 2 are read, and version 2 is written.

use super::field;
use crate::disk::surface::UNRECORDED;
use crate::disk::track::{Bits, Track};
use crate::disk::{Disk, QUARTER_TRACKS, Result, STANDARD_BIT_TIME, little_endian, refuse};

const SIGNATURE: &[u8] = b"WOZ2\xFF\n\r\n";
const HEADER_SIZE: usize = 12;
const BLOCK_SIZE: usize = 512;
/// Where the bits start, after INFO, TMAP and the entries of TRKS.
const FIRST_BLOCK: usize = 3;
const VERSION_1_TRACK_SIZE: usize = 6656;
const VERSION_1_BIT_COUNT: usize = 6648;
/// Over twice what a drive can record.
const MAX_TRACK_BITS: usize = 1 << 17;

/// Places in the INFO chunk.
mod info {
    pub const SIZE: usize = 60;
    pub const VERSION: usize = 0;
    pub const DISK_TYPE: usize = 1;
    pub const WRITE_PROTECTED: usize = 2;
    pub const CREATOR: usize = 5;
    pub const SIDES: usize = 37;
    pub const BIT_TIME: usize = 39;
    pub const LARGEST_TRACK: usize = 44;
}

type Chunk<'a> = (&'a [u8], &'a [u8]);

pub(super) fn is_woz(file: &[u8]) -> bool {
    file.starts_with(b"WOZ1") || file.starts_with(b"WOZ2")
}

fn chunks(file: &[u8]) -> Result<Vec<Chunk<'_>>> {
    let header = field(file, 0, HEADER_SIZE, "the WOZ header")?;
    if header[4..8] != SIGNATURE[4..] {
        return refuse("its WOZ header is damaged, as by a transfer in text mode");
    }
    let (mut chunks, mut rest) = (Vec::new(), &file[HEADER_SIZE..]);
    // What has no name is padding.
    while rest.len() >= 8 && rest[..4].iter().all(u8::is_ascii_alphanumeric) {
        let (name, size) = (&rest[..4], little_endian(&rest[4..8]));
        chunks.push((
            name,
            field(rest, 8, size, &format!("the {} chunk", name.escape_ascii()))?,
        ));
        rest = &rest[8 + size..];
    }
    let checksum = little_endian(&header[8..]);
    let matches = |end| checksum == crc32fast::hash(&file[HEADER_SIZE..end]) as usize;
    if checksum != 0 && !matches(file.len() - rest.len()) && !matches(file.len()) {
        return refuse("it is damaged or truncated: its checksum is wrong");
    }
    Ok(chunks)
}

/// The chunk called `name`, which must have at least `size` bytes.
fn find<'a>(chunks: &[Chunk<'a>], name: &str, size: usize) -> Result<&'a [u8]> {
    match chunks
        .iter()
        .find(|chunk| chunk.0 == name.as_bytes() && chunk.1.len() >= size)
    {
        Some(chunk) => Ok(chunk.1),
        None => refuse(format!(
            "it is truncated or damaged: it has no whole {name} chunk"
        )),
    }
}

pub(super) fn read(file: &[u8]) -> Result<Disk> {
    let chunks = chunks(file)?;
    let info = find(&chunks, "INFO", info::SIZE)?;
    if info[info::DISK_TYPE] != 1 {
        return refuse("it is not an image of a 5.25-inch disk");
    }
    if find(&chunks, "FLUX", 0).is_ok_and(|map| map.iter().any(|&index| index != UNRECORDED)) {
        return refuse("it has flux tracks, and only tracks of bits are supported");
    }
    let stored_map = &find(&chunks, "TMAP", QUARTER_TRACKS)?[..QUARTER_TRACKS];
    let entries = find(&chunks, "TRKS", 0)?;

    let (mut tracks, mut map) = (Vec::new(), Vec::new());
    for &index in stored_map {
        let position = if let Some(earlier) = stored_map[..map.len()]
            .iter()
            .position(|&other| other == index)
        {
            map[earlier]
        } else if let Some(track) = read_track(file, entries, index)? {
            tracks.push(track);
            (tracks.len() - 1) as u8
        } else {
            UNRECORDED
        };
        map.push(position);
    }
    let has_bit_time = info[info::VERSION] >= 2 && info[info::BIT_TIME] != 0;
    let bit_time = if has_bit_time {
        info[info::BIT_TIME]
    } else {
        STANDARD_BIT_TIME
    };
    Ok(Disk {
        tracks,
        map,
        bit_time,
        write_protected: info[info::WRITE_PROTECTED] != 0,
    })
}

fn read_track(file: &[u8], entries: &[u8], index: u8) -> Result<Option<Track>> {
    if index == UNRECORDED {
        return Ok(None);
    }
    let (index, name) = (usize::from(index), "a track");
    let (space, count) = if file.starts_with(b"WOZ1") {
        let entry = field(
            entries,
            index * VERSION_1_TRACK_SIZE,
            VERSION_1_TRACK_SIZE,
            name,
        )?;
        (entry, little_endian(&entry[VERSION_1_BIT_COUNT..][..2]))
    } else {
        let entry = field(entries, index * 8, 8, name)?;
        let [start, length] =
            [&entry[..2], &entry[2..4]].map(|blocks| little_endian(blocks) * BLOCK_SIZE);
        (
            field(file, start, length, name)?,
            little_endian(&entry[4..]),
        )
    };
    if count > MAX_TRACK_BITS {
        return refuse(format!(
            "a track has {count} bits, and the limit is {MAX_TRACK_BITS}"
        ));
    }
    let bytes = field(space, 0, count.div_ceil(8), name)?.to_vec();
    Ok(Bits { bytes, count }.try_into().ok())
}

/// `file` with `disk` in it, and what it says about itself kept.
pub(super) fn rewrite(file: &[u8], disk: &Disk) -> Result<Vec<u8>> {
    let mut chunks = chunks(file)?;
    let info = find(&chunks, "INFO", info::SIZE)?[..info::SIZE].to_vec();
    // WRIT says how to put the old tracks on a real disk.
    chunks.retain(|chunk| !matches!(chunk.0, b"INFO" | b"TMAP" | b"TRKS" | b"FLUX" | b"WRIT"));
    Ok(write(disk, info, &chunks))
}

impl Disk {
    /// The disk as a WOZ file, which can hold whatever the machine has written.
    pub fn to_woz(&self) -> Vec<u8> {
        let mut info = vec![0; info::SIZE];
        info[info::DISK_TYPE] = 1;
        info[info::WRITE_PROTECTED] = self.write_protected.into();
        info[info::CREATOR..info::SIDES].copy_from_slice(format!("{:32}", "xval").as_bytes());
        write(self, info, &[])
    }
}

fn write(disk: &Disk, mut info: Vec<u8>, others: &[Chunk]) -> Vec<u8> {
    let (mut entries, mut bits, mut largest) = (Vec::new(), Vec::new(), 0);
    for track in &disk.tracks {
        let blocks = track.bytes().len().div_ceil(BLOCK_SIZE) as u16;
        entries.extend(((FIRST_BLOCK + bits.len() / BLOCK_SIZE) as u16).to_le_bytes());
        entries.extend(blocks.to_le_bytes());
        entries.extend((track.length() as u32).to_le_bytes());
        bits.extend(track.bytes());
        bits.resize(bits.len().next_multiple_of(BLOCK_SIZE), 0);
        largest = largest.max(blocks);
    }
    entries.resize(8 * QUARTER_TRACKS, 0);
    entries.extend(bits);
    (info[info::VERSION], info[info::SIDES], info[info::BIT_TIME]) = (2, 1, disk.bit_time);
    info[info::LARGEST_TRACK..].fill(0);
    info[info::LARGEST_TRACK..][..2].copy_from_slice(&largest.to_le_bytes());

    let mut body = Vec::new();
    let ours: [Chunk; 3] = [(b"INFO", &info), (b"TMAP", &disk.map), (b"TRKS", &entries)];
    for (name, data) in ours.iter().chain(others) {
        body.extend([*name, &(data.len() as u32).to_le_bytes(), *data].concat());
    }
    [SIGNATURE, &crc32fast::hash(&body).to_le_bytes(), &body].concat()
}
