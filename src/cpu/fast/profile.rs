//! What the program has been seen to do: which instructions ran, how often, and where they led.

use super::sampler::Event;
use crate::cpu::memory::{ADDRESSES, HIGH_START};
use crate::cpu::modes::Modes;
use crate::cpu::opcodes::{self, Mode};

/// Different instructions remembered at one address, for code that is rewritten or loaded over.
const MAX_VARIANTS: usize = 8;
/// Destinations remembered for one return or indirect jump.
const MAX_TARGETS: usize = 64;

pub(super) type SiteId = u32;

/// Which sites have run straight after one, at the next address.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Followers {
    #[default]
    None,
    One(SiteId),
    Several,
}

/// What a site has done lately.
#[derive(Default)]
pub(super) struct Activity {
    /// About how often it ran.
    pub count: u64,
    /// Where it went other than to the next instruction, and how often.
    pub targets: Vec<(u16, u64)>,
    pub followers: Followers,
    /// Control has come to it by a way that translated code can't take.
    pub needs_entry: bool,
}

/// One opcode at one address. A branch has a site for each distance.
pub(super) struct Site {
    pub id: SiteId,
    pub pc: u16,
    pub bytes: [u8; 3],
    pub in_rom: bool,
    length: u8,
    /// The bits of `bytes` that tell it from its variants.
    identity: u32,
    /// Bit n is set if byte n has been seen to change.
    pub rewritten: u8,
    /// The lowest and the highest that [`Event::operand`] has been.
    pub operands: [u16; 2],
    pub detoured: bool,
    pub in_decimal: bool,
    pub lately: Activity,
    /// The variant that was first seen before it.
    older: Option<SiteId>,
}

fn packed([opcode, low, high]: [u8; 3]) -> u32 {
    u32::from_le_bytes([opcode, low, high, 0])
}

impl Site {
    fn new(id: SiteId, older: Option<SiteId>, event: &Event) -> Self {
        let (_, mode) = opcodes::decode(event.bytes[0]);
        Self {
            id,
            pc: event.pc,
            bytes: event.bytes,
            in_rom: event.in_rom,
            length: mode.length() as u8,
            identity: if mode == Mode::Relative { 0xFFFF } else { 0xFF },
            rewritten: 0,
            operands: [event.operand; 2],
            detoured: false,
            in_decimal: false,
            lately: Activity::default(),
            older,
        }
    }

    pub fn end(&self) -> u16 {
        self.pc.wrapping_add(self.length.into())
    }

    /// Where it has led lately, and how often.
    pub fn ways(&self) -> impl Iterator<Item = (u16, u64)> {
        let Activity {
            count,
            targets,
            followers,
            ..
        } = &self.lately;
        let onward = count - targets.iter().map(|target| target.1).sum::<u64>();
        targets
            .iter()
            .copied()
            .chain((*followers != Followers::None).then_some((self.end(), onward)))
    }

    fn matches(&self, event: &Event) -> bool {
        (packed(self.bytes) ^ packed(event.bytes)) & self.identity == 0
            && self.in_rom == event.in_rom
    }

    fn record(&mut self, event: &Event, weight: u64) {
        let changed = |index: usize| u8::from(event.bytes[index] != self.bytes[index]) << index;
        self.rewritten |= (changed(1) | changed(2)) & ((1 << self.length) - 1);
        self.operands = [
            self.operands[0].min(event.operand),
            self.operands[1].max(event.operand),
        ];
        self.detoured |= event.detoured;
        self.in_decimal |= event.modes.meets(Modes::DECIMAL);
        self.lately.count += weight;
        self.lately.needs_entry |= event.left_translation;
        if event.next != self.end() {
            let targets = &mut self.lately.targets;
            if let Some(place) = targets.iter().position(|target| target.0 == event.next) {
                targets[place].1 += weight;
                // Common targets drift to the front, where the search finds them soonest.
                targets.swap(place, place / 2);
            } else if targets.len() < MAX_TARGETS {
                targets.push((event.next, weight));
            }
        }
    }
}

/// Every site seen so far.
#[derive(Default)]
pub(super) struct Profile {
    pub sites: Vec<Site>,
    /// For each address, 1 more than its newest site, or 0.
    newest: Vec<SiteId>,
    /// The states of high memory that have been seen.
    pub modes: Modes,
}

impl Profile {
    /// Adds a trace, each of whose events stands for `weight` executions. Returns how many are of sites
    /// that hadn't run lately.
    pub fn record(&mut self, events: &[Event], weight: u64) -> usize {
        if self.newest.is_empty() {
            self.newest = vec![0; ADDRESSES];
        }
        let mut last: Option<(usize, &Event)> = None;
        let mut fresh = 0;
        for event in events {
            let id = self.site_for(event);
            fresh += usize::from(self.sites[id as usize].lately.count == 0);
            self.sites[id as usize].record(event, weight);
            self.modes |= event.modes & Modes::HIGH;
            if let Some((before, earlier)) = last.filter(|_| !event.left_translation) {
                // Code in switched RAM can't run until the switch has been made good.
                let switched_to = |event: &Event| {
                    event.pc >= HIGH_START && !event.in_rom && event.modes.meets(Modes::STALE)
                };
                self.sites[id as usize].lately.needs_entry |=
                    switched_to(event) && !switched_to(earlier);
                let before = &mut self.sites[before];
                if before.end() == event.pc && before.lately.followers != Followers::One(id) {
                    let followers = &mut before.lately.followers;
                    *followers = if *followers == Followers::None {
                        Followers::One(id)
                    } else {
                        Followers::Several
                    };
                }
            }
            last = Some((id as usize, event));
        }
        fresh
    }

    fn variants(&self, pc: u16) -> impl Iterator<Item = &Site> {
        let site = |id: Option<SiteId>| id.map(|id| &self.sites[id as usize]);
        std::iter::successors(
            site(self.newest[usize::from(pc)].checked_sub(1)),
            move |last| site(last.older),
        )
    }

    fn site_for(&mut self, event: &Event) -> SiteId {
        if let Some(site) = self.variants(event.pc).find(|site| site.matches(event)) {
            return site.id;
        }
        let is_full = self.variants(event.pc).count() == MAX_VARIANTS;
        let coldest = self
            .variants(event.pc)
            .min_by_key(|site| (site.lately.count, site.id));
        if let Some(&Site { id, older, .. }) = coldest.filter(|_| is_full) {
            self.sites[id as usize] = Site::new(id, older, event);
            return id;
        }
        let id = self.sites.len() as SiteId;
        let older =
            std::mem::replace(&mut self.newest[usize::from(event.pc)], id + 1).checked_sub(1);
        self.sites.push(Site::new(id, older, event));
        id
    }

    /// Forgets what ran lately, but not what each instruction is like.
    pub fn forget_activity(&mut self) {
        for site in &mut self.sites {
            site.lately = Activity::default();
        }
    }
}
