//! The part of a profile that can be translated, decoded.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::cpu::address_set::AddressSet;
use crate::cpu::fast::instruction::{Instruction, Op};
use crate::cpu::fast::profile::{Profile, Site};

/// Only the hottest instructions are translated, which bounds the time and memory that it takes.
const MAX_INSTRUCTIONS: usize = 12_000;

/// An instruction with what was seen of it.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub instruction: Instruction,
    pub site: &'a Site,
}

impl Step<'_> {
    /// The share of its executions that jumped or branched.
    pub fn taken_share(&self) -> f32 {
        self.site.targets.iter().map(|target| target.1).sum::<u64>() as f32 / self.site.count as f32
    }

    /// The subroutine that it always calls, if it is a call.
    pub fn callee(&self) -> Option<u16> {
        (self.instruction.op == Op::JSR && !self.instruction.has_computed_target())
            .then(|| self.instruction.operand())
    }
}

pub(super) struct Program<'a> {
    pub profile: &'a Profile,
    steps: BTreeMap<u16, Vec<Step<'a>>>,
    /// The instructions at traps, which nothing may lead to.
    pub trapped: Vec<Step<'a>>,
    /// How many instructions were seen to run.
    pub total: u64,
}

impl<'a> Program<'a> {
    pub fn new(profile: &'a Profile, traps: &AddressSet, high_is_rom: bool) -> Self {
        let mut decoded: Vec<_> = profile
            .sites()
            .filter_map(|site| Some((site.decode(high_is_rom)?, site)))
            .collect();
        decoded.sort_by_key(|(_, site)| Reverse(site.count));
        decoded.truncate(MAX_INSTRUCTIONS);

        // An operand that some instruction stores to will change, even if it hasn't yet.
        let mut stored_to = AddressSet::default();
        let stores = decoded
            .iter()
            .filter(|(instruction, _)| instruction.writes_memory());
        stores
            .filter_map(|(store, _)| store.fixed_address())
            .for_each(|address| stored_to.set(address, true));

        let mut steps = BTreeMap::<_, Vec<_>>::new();
        for (seen, site) in decoded {
            let operand = (1..seen.length()).filter(|index| stored_to.contains(seen.pc + index));
            let rewritten = operand.fold(seen.rewritten, |mask, index| mask | 1 << index);
            let instruction =
                Instruction::decode(seen.pc, seen.bytes, rewritten, high_is_rom).unwrap_or(seen);
            steps
                .entry(seen.pc)
                .or_default()
                .push(Step { instruction, site });
        }
        let at_traps = steps.extract_if(.., |&pc, _| traps.contains(pc));
        let trapped = at_traps.map(|(_, variants)| variants[0]).collect();
        Self {
            trapped,
            profile,
            steps,
            total: profile.sites().map(|site| site.count).sum(),
        }
    }

    /// The variants at an address, commonest first.
    pub fn at(&self, pc: u16) -> &[Step<'a>] {
        self.steps.get(&pc).map_or(&[], Vec::as_slice)
    }

    /// The instruction at an address, if only one has been seen there.
    pub fn only(&self, pc: u16) -> Option<Step<'a>> {
        match self.at(pc) {
            [step] => Some(*step),
            _ => None,
        }
    }

    pub fn steps(&self) -> impl Iterator<Item = &Step<'a>> {
        self.steps.values().flatten()
    }

    /// How often the instructions at an address ran.
    pub fn count(&self, pc: u16) -> u64 {
        self.profile.at(pc).iter().map(|site| site.count).sum()
    }
}
