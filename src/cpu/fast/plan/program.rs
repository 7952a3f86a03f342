//! The part of a profile that is to be translated, decoded.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::reach;
use crate::cpu::address_set::AddressSet;
use crate::cpu::fast::instruction::{Instruction, Mode, Op};
use crate::cpu::fast::profile::{Profile, Site};
use crate::cpu::modes::Modes;
use crate::cpu::stops::Stops;

/// An instruction with what was seen of it.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    pub instruction: Instruction,
    pub site: &'a Site,
    /// How often it is expected to run.
    pub weight: f32,
}

impl Step<'_> {
    /// Where it went other than to the next instruction, and how often.
    pub fn targets(&self) -> &[(u16, u64)] {
        &self.site.lately.targets
    }

    /// The share of its executions that jumped or branched.
    pub fn taken_share(&self) -> f32 {
        self.targets().iter().map(|target| target.1).sum::<u64>() as f32
            / self.site.lately.count as f32
    }

    /// The subroutine that it always calls, if it is a call.
    pub fn callee(&self) -> Option<u16> {
        (self.instruction.op == Op::JSR && !self.instruction.has_computed_target())
            .then(|| self.instruction.operand())
    }
}

pub(super) struct Program<'a> {
    pub profile: &'a Profile,
    pub stops: &'a Stops,
    /// In address order, and the commonest first at each address.
    pub steps: Vec<Step<'a>>,
    /// Where each address's steps begin, and how many there are.
    places: FxHashMap<u16, (usize, usize)>,
    /// The instructions at traps, which nothing may lead to.
    pub trapped: Vec<Step<'a>>,
    /// The bytes of code in RAM that the translation assumes.
    pub assumed: AddressSet,
    /// Their values, unless code has been loaded over code, when neighbours may not belong together.
    pub code: FxHashMap<u16, u8>,
    /// How often all the steps together are expected to run.
    pub total_weight: f32,
}

impl<'a> Program<'a> {
    /// A site's count times `future` is how often it is expected to run.
    pub fn new(profile: &'a Profile, sites: &[&'a Site], future: f64, stops: &'a Stops) -> Self {
        let decode = |&site: &&'a Site| {
            let weight = (site.lately.count as f64 * future) as f32;
            Some(Step {
                instruction: Instruction::decode(site, profile.modes)?,
                site,
                weight,
            })
        };
        let mut steps: Vec<_> = sites.iter().filter_map(decode).collect();
        steps.sort_by_key(|step| (step.site.pc, Reverse(step.site.lately.count)));

        // An operand that some instruction stores to will change, even if it hasn't yet.
        let mut stored_to = AddressSet::default();
        let stores = steps
            .iter()
            .map(|step| step.instruction)
            .filter(Instruction::writes_memory);
        stores
            .filter_map(|store| store.fixed_address())
            .for_each(|address| stored_to.set(address, true));
        for Step { instruction, .. } in &mut steps {
            if !instruction.in_rom && !matches!(instruction.mode, Mode::Relative | Mode::Indirect) {
                let operand = (1..instruction.length())
                    .filter(|index| stored_to.contains(instruction.pc + index));
                instruction.rewritten =
                    operand.fold(instruction.rewritten, |mask, index| mask | 1 << index);
            }
            let is_fixed_jump = instruction.is_jump() && !instruction.has_computed_target();
            if is_fixed_jump && stops.is_stray(instruction.pc, instruction.operand()) {
                instruction.modes = instruction.modes.without(Modes::HIGH_ROM);
            }
        }

        let in_ram = steps.iter().filter(|step| !step.instruction.in_rom);
        let (mut bytes, mut has_variants) = (FxHashMap::default(), false);
        for (address, byte) in in_ram.flat_map(|step| step.instruction.assumed_bytes()) {
            has_variants |= *bytes.entry(address).or_insert(byte) != byte;
        }
        let (code, mut assumed) = (
            bytes.keys().copied().sorted_unstable().collect_vec(),
            AddressSet::default(),
        );
        code.iter().for_each(|&address| assumed.set(address, true));
        for step in &mut steps {
            step.instruction.reach = reach::of(step, &code);
        }

        let mut trapped: Vec<_> = steps
            .extract_if(.., |step| stops.traps.contains(step.site.pc))
            .collect();
        trapped.dedup_by_key(|step| step.site.pc);
        let mut places = FxHashMap::default();
        for (place, step) in steps.iter().enumerate() {
            places.entry(step.site.pc).or_insert((place, 0)).1 += 1;
        }
        Self {
            profile,
            stops,
            total_weight: steps.iter().map(|step| step.weight).sum(),
            steps,
            places,
            trapped,
            assumed,
            code: if has_variants {
                FxHashMap::default()
            } else {
                bytes
            },
        }
    }

    /// The variants at an address, commonest first.
    pub fn at(&self, pc: u16) -> &[Step<'a>] {
        self.places
            .get(&pc)
            .map_or(&[], |&(start, count)| &self.steps[start..][..count])
    }

    /// The instruction at an address, if only one has been seen there.
    pub fn only(&self, pc: u16) -> Option<Step<'a>> {
        match self.at(pc) {
            [step] => Some(*step),
            _ => None,
        }
    }

    /// How often the instructions at an address are expected to run.
    pub fn weight(&self, pc: u16) -> f32 {
        self.at(pc).iter().map(|step| step.weight).sum()
    }
}
