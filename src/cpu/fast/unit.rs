//! One translated function, and the call into it.

use std::marker::PhantomData;

use super::backend::{Compiled, Failure, Linkage};
use super::calls::Calls;
use super::plan::Plan;
use crate::cpu::address_set::AddressSet;
use crate::cpu::address_space::{AddressSpace, Devices};
use crate::cpu::memory::{ADDRESSES, HIGH_SIZE};
use crate::cpu::modes::Modes;
use crate::cpu::stops::Stops;

/// Where the modes that an entry refuses lie in its word, above its number.
pub(super) const REFUSED_SHIFT: u32 = 16;

pub(super) struct Unit<D> {
    compiled: Compiled,
    /// For each address, the number of its entry, or 0, and the modes that it refuses.
    entries: Box<[u32; ADDRESSES]>,
    pub entry_addresses: Vec<u16>,
    /// The instructions that it may run into.
    covered: AddressSet,
    /// Its jumps from RAM that may land in the ROM.
    landings: Vec<(u16, u16)>,
    pub size: usize,
    devices: PhantomData<fn(D)>,
}

impl<D: Devices> Unit<D> {
    pub fn new(plan: &Plan, rom: &[u8; HIGH_SIZE]) -> Result<Self, Failure> {
        let graph = &plan.graph;
        let mut covered = AddressSet::default();
        for node in (0..graph.nodes.len()).filter(|node| !graph.resumptions.contains(node)) {
            covered.set(graph[node].instruction.pc, true);
        }
        let mut entries: Box<[_; ADDRESSES]> =
            vec![0; ADDRESSES].try_into().expect("it has that length");
        let entry_addresses: Vec<_> = graph
            .entries
            .iter()
            .map(|&node| graph[node].instruction.pc)
            .collect();
        for ((number, &node), &pc) in (1..=u16::MAX).zip(&graph.entries).zip(&entry_addresses) {
            let from = if covered.contains(pc) {
                Modes::INSIDE
            } else {
                Modes::NONE
            };
            let refused = !(graph.accepted_modes(node) | from).0;
            entries[usize::from(pc)] = u32::from(number) | u32::from(refused) << REFUSED_SHIFT;
        }
        let linkage = Linkage {
            rom,
            entries: &entries,
            calls: Calls::to::<D>(),
        };
        Ok(Self {
            compiled: Compiled::new(plan, linkage)?,
            entries,
            entry_addresses,
            covered,
            landings: graph.landings(),
            size: graph.nodes.len(),
            devices: PhantomData,
        })
    }

    pub fn covers(&self, address: u16) -> bool {
        self.covered.contains(address)
    }

    /// How many of the stops it would run past.
    pub fn conflicts(&self, stops: &Stops) -> u32 {
        let strays = self
            .landings
            .iter()
            .any(|&(from, to)| stops.is_stray(from, to));
        self.covered.count_shared(&stops.traps) + u32::from(strays)
    }

    /// Runs from `pc`, with the registers at home, until it meets something that it has no code for or
    /// the budget is overdrawn.  If it can't start, the budget stays as it was.
    #[inline(always)]
    pub fn run(&self, space: &mut AddressSpace<D>, pc: u16) {
        let entry = self.entries[usize::from(pc)];
        if space
            .memory
            .block
            .modes
            .meets(Modes((entry >> REFUSED_SHIFT) as u8))
        {
            return;
        }
        let space = std::ptr::from_mut(space).expose_provenance() as u64;
        // SAFETY: whatever the 6502 program is, the function does only this:
        // - It loads and stores through `emit::address`, in the `Block` that `space` begins with, and loads
        //   from `self.entries` and static tables. Each address is checked against its region as it is
        //   emitted, given a bound on its variable part. Those bounds rest on `Values::width`, on whose
        //   word `emit::ir` leaves masks out, and on the tests in `emit::stack`. Debug builds, and so
        //   the fuzzer, trap where a bound is broken.
        // - It passes `space` to `Calls::to::<D>()`, which expects just that.
        // - It jumps only within itself: by a table whose index it checks, or to where its own last call returns.
        unsafe { self.compiled.function()(space, (entry as u16).into()) }
    }
}
