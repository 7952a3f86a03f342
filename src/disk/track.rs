//! One circle of bits.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// The nibble that fills gaps. Two zero bits after each bring a reader into step.
pub(super) const SYNC: u8 = 0xFF;

/// A track is never empty. Clones share their bits until one is written to, which keeps snapshots small.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Bits", into = "Bits")]
pub(crate) struct Track(Arc<Bits>);

/// Bits, high bit first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Bits {
    pub bytes: Vec<u8>,
    pub count: usize,
}

impl Bits {
    pub fn push_nibbles(&mut self, nibbles: &[u8]) {
        let used = self.count % 8;
        for &nibble in nibbles {
            match self.bytes.last_mut() {
                Some(last) if used > 0 => {
                    *last |= nibble >> used;
                    self.bytes.push(nibble << (8 - used));
                }
                _ => self.bytes.push(nibble),
            }
        }
        self.count += 8 * nibbles.len();
    }

    pub fn push_syncs(&mut self, count: usize) {
        for _ in 0..count {
            self.push_nibbles(&[SYNC]);
            self.count += 2;
            self.bytes.resize(self.count.div_ceil(8), 0);
        }
    }

    /// The track that these bits make.
    ///
    /// # Panics
    /// If there are none.
    pub fn close(self) -> Track {
        self.try_into().expect("bits were pushed")
    }
}

impl TryFrom<Bits> for Track {
    type Error = &'static str;

    fn try_from(bits: Bits) -> Result<Self, Self::Error> {
        let is_whole = bits.count > 0 && bits.bytes.len() == bits.count.div_ceil(8);
        is_whole
            .then(|| Self(Arc::new(bits)))
            .ok_or("a track's length does not match its bits")
    }
}

impl From<Track> for Bits {
    fn from(track: Track) -> Self {
        Arc::unwrap_or_clone(track.0)
    }
}

/// 57 bits or more from `position` on, the first highest. `None` near the end.
#[inline(always)]
pub(crate) fn bits_at(bytes: &[u8], position: usize) -> Option<u64> {
    let bytes = bytes.get(position / 8..position / 8 + 8)?.first_chunk()?;
    Some(u64::from_be_bytes(*bytes) << (position % 8))
}

impl Track {
    /// The bits that pass in one turn at 300 rpm.
    pub const NOMINAL_LENGTH: usize = 51_200;

    pub(super) fn blank() -> Self {
        Bits {
            bytes: vec![0; Self::NOMINAL_LENGTH / 8],
            count: Self::NOMINAL_LENGTH,
        }
        .close()
    }

    #[inline]
    pub fn length(&self) -> usize {
        self.0.count
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    #[inline]
    pub fn bit(&self, position: usize) -> bool {
        self.0.bytes[position / 8] & 0x80 >> (position % 8) != 0
    }

    /// 57 bits or more, the first highest, from a few `before` a position.
    #[inline(always)]
    pub fn bits_around(&self, position: usize, before: usize) -> u64 {
        let whole_bytes = &self.0.bytes[..self.length() / 8];
        bits_at(whole_bytes, position.wrapping_sub(before))
            .unwrap_or_else(|| self.bits_across_end(position, before))
    }

    #[cold]
    fn bits_across_end(&self, position: usize, before: usize) -> u64 {
        let length = self.length();
        let start = position % length + length - before % length;
        let places = (0..length).cycle().skip(start);
        places
            .take(64)
            .fold(0, |bits, place| bits << 1 | u64::from(self.bit(place)))
    }

    /// Records a run of `count` bits, from one to eight, that ends within the track.
    #[inline]
    pub fn set_bits(&mut self, position: usize, run: u8, count: u32) {
        let placed = |bits: u8| (u16::from(bits) << (16 - count) >> (position % 8)).to_be_bytes();
        let (mask, run) = (placed(u8::MAX), placed(run));
        let changes: [u8; 2] = std::array::from_fn(|index| {
            let old = self.0.bytes.get(position / 8 + index);
            old.map_or(0, |old| (old ^ run[index]) & mask[index])
        });
        if changes != [0; 2] {
            let bytes = &mut Arc::make_mut(&mut self.0).bytes[position / 8..];
            bytes
                .iter_mut()
                .zip(changes)
                .for_each(|(byte, change)| *byte ^= change);
        }
    }

    /// The nibbles of one turn, read after another turn has brought the reader into step.
    pub(super) fn nibbles(&self) -> Vec<u8> {
        let (mut nibbles, mut nibble) = (Vec::new(), 0);
        for _ in 0..2 {
            nibbles.clear();
            for position in 0..self.length() {
                nibble = nibble << 1 | u8::from(self.bit(position));
                if nibble >= 0x80 {
                    nibbles.push(std::mem::take(&mut nibble));
                }
            }
        }
        nibbles
    }
}
