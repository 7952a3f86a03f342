//! The instructions that the reference core has run lately, with repeats counted rather than listed.

const PLACES: usize = 1 << 12;
/// A new machine reports early, to get its clones' translation; later reports can be rarer.
const FIRST_LENGTH: usize = 128;
const LONGEST: usize = 16_384;

/// One interpreted instruction, packed so that noticing a repeat takes one comparison.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cpu) struct Event(u64);

impl Event {
    #[inline(always)]
    pub fn new(pc: u16, [opcode, low, high]: [u8; 3], next: u16, touched_devices: bool) -> Self {
        let details = u32::from_le_bytes([opcode, low, high, touched_devices.into()]);
        Self(u64::from(pc) | u64::from(next) << 16 | u64::from(details) << 32)
    }

    pub(super) fn pc(self) -> u16 {
        self.0 as u16
    }

    /// The address of the instruction that ran next.
    pub(super) fn next(self) -> u16 {
        (self.0 >> 16) as u16
    }

    pub(super) fn bytes(self) -> [u8; 3] {
        [32, 40, 48].map(|shift| (self.0 >> shift) as u8)
    }

    pub(super) fn touched_devices(self) -> bool {
        self.0 >> 56 != 0
    }
}

pub(super) struct Log {
    /// Each event and how often it happened.
    pub events: Vec<(Event, usize)>,
    /// The sum of their counts.
    pub length: usize,
    capacity: usize,
    /// By hash, where in `events` an event may be.
    places: Box<[u16; PLACES]>,
}

impl Log {
    pub fn new() -> Self {
        Self {
            events: Vec::new(),
            length: 0,
            capacity: FIRST_LENGTH,
            places: Box::new([0; PLACES]),
        }
    }

    /// Returns whether the log is now full.
    #[inline(always)]
    pub fn add(&mut self, event: Event) -> bool {
        let hash = event.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - PLACES.ilog2());
        let place = &mut self.places[hash as usize];
        match self.events.get_mut(usize::from(*place)) {
            Some((earlier, count)) if *earlier == event => *count += 1,
            _ => {
                *place = self.events.len() as u16;
                self.events.push((event, 1));
            }
        }
        self.length += 1;
        self.length >= self.capacity
    }

    pub fn clear(&mut self) {
        self.events.clear();
        self.length = 0;
        self.capacity = LONGEST.min(2 * self.capacity);
    }
}
