//! What the program has been seen to do: which instructions ran, how often, and where they led.

use super::instruction::{self, Instruction};
use super::log::{Event, Log};
use crate::cpu::address_set::AddressSet;

/// Different opcodes remembered at one address, for code that is rewritten or loaded over.
const MAX_VARIANTS: usize = 4;
/// Destinations remembered for one return or indirect jump.
const MAX_TARGETS: usize = 256;

/// One opcode at one address.
#[derive(Clone)]
pub(super) struct Site {
    pub pc: u16,
    pub bytes: [u8; 3],
    length: u8,
    /// Bit n is set if byte n has been seen to change.
    pub rewritten: u8,
    pub count: u64,
    /// Where it went other than to the next instruction, and how often.
    pub targets: Vec<(u16, u64)>,
    pub touched_devices: bool,
    /// The last translation had all there is to know about it.
    known: bool,
}

impl Site {
    fn new(event: Event) -> Self {
        let (pc, bytes) = (event.pc(), event.bytes());
        let length = instruction::length(bytes[0]) as u8;
        Self {
            pc,
            bytes,
            length,
            rewritten: 0,
            count: 0,
            targets: Vec::new(),
            touched_devices: false,
            known: false,
        }
    }

    fn record(&mut self, event: Event, count: u64) {
        self.count += count;
        for index in 1..usize::from(self.length) {
            if event.bytes()[index] != self.bytes[index] && self.rewritten >> index & 1 == 0 {
                self.rewritten |= 1 << index;
                self.known = false;
            }
        }
        if event.touched_devices() && !self.touched_devices {
            (self.touched_devices, self.known) = (true, false);
        }
        if event.next() != self.pc.wrapping_add(self.length.into()) {
            self.record_target(event.next(), count);
        }
    }

    fn record_target(&mut self, target: u16, count: u64) {
        if let Some(place) = self.targets.iter().position(|&(known, _)| known == target) {
            self.targets[place].1 += count;
            // Common targets drift to the front, where the search finds them soonest.
            self.targets.swap(place, place / 2);
        } else if self.targets.len() < MAX_TARGETS {
            self.targets.push((target, count));
            self.known = false;
        }
    }

    pub fn decode(&self, high_is_rom: bool) -> Option<Instruction> {
        Instruction::decode(self.pc, self.bytes, self.rewritten, high_is_rom)
    }
}

/// Every site seen so far.
#[derive(Clone, Default)]
pub(super) struct Profile {
    /// For each address, 1 more than its place in `variants`, or 0.
    places: Vec<u32>,
    variants: Vec<Vec<Site>>,
}

impl Profile {
    /// Adds the events, and counts those that a new translation could do more for.
    pub fn record(&mut self, log: &Log, traps: &AddressSet) -> usize {
        self.places.resize(0x10000, 0);
        let mut news = 0;
        for &(event, count) in &log.events {
            let site = self.site_for(event);
            site.record(event, count as u64);
            if !site.known && !traps.contains(event.pc()) {
                news += count;
            }
        }
        news
    }

    fn site_for(&mut self, event: Event) -> &mut Site {
        let place = &mut self.places[usize::from(event.pc())];
        if *place == 0 {
            self.variants.push(Vec::new());
            *place = self.variants.len() as u32;
        }
        let variants = &mut self.variants[*place as usize - 1];
        let found = variants
            .iter()
            .position(|site| site.bytes[0] == event.bytes()[0]);
        let index = found.unwrap_or_else(|| {
            if variants.len() == MAX_VARIANTS {
                variants.remove(0);
            }
            variants.push(Site::new(event));
            variants.len() - 1
        });
        &mut variants[index]
    }

    /// The sites at an address, oldest first.
    pub fn at(&self, pc: u16) -> &[Site] {
        match self.places.get(usize::from(pc)) {
            None | Some(0) => &[],
            Some(&place) => &self.variants[place as usize - 1],
        }
    }

    pub fn sites(&self) -> impl Iterator<Item = &Site> {
        self.variants.iter().flatten()
    }

    /// How many addresses have been executed.
    pub fn size(&self) -> usize {
        self.variants.len()
    }

    /// Notes that a translation is being made from the profile as it stands, without the traps.
    pub fn mark_translated(&mut self, traps: &AddressSet) {
        for site in self.variants.iter_mut().flatten() {
            site.known = !traps.contains(site.pc);
        }
    }

    /// Scales the counts down to about `total`, so that what the program does next weighs more.
    pub fn age(&mut self, total: u64) {
        let divisor = self.sites().map(|site| site.count).sum::<u64>() / total + 1;
        for site in self.variants.iter_mut().flatten() {
            let fell_through = site.count - site.targets.iter().map(|target| target.1).sum::<u64>();
            site.targets
                .iter_mut()
                .for_each(|target| target.1 = target.1.div_ceil(divisor));
            site.count = fell_through.div_ceil(divisor)
                + site.targets.iter().map(|target| target.1).sum::<u64>();
        }
    }
}
