//! All the units that there are, and passing control from one to another.

use std::sync::{Arc, PoisonError};

use super::cell;
use super::unit::Unit;
use crate::cpu::address_set::AddressSet;
use crate::cpu::address_space::Devices;
use crate::cpu::interpreter::Interpreter;
use crate::cpu::memory::{ADDRESSES, HIGH_START};
use crate::cpu::reference::Chip;
use crate::cpu::stops::Stops;

/// A set of units, by their places.
type UnitSet = u32;
/// The oldest units go when there are more than this, or when they have more instructions than this.
const MAX_UNITS: usize = UnitSet::BITS as usize;
const MAX_INSTRUCTIONS: usize = 60_000;

pub(super) struct Units<D> {
    /// Oldest first. A unit never goes stale, so an old one serves wherever no newer has an entry.
    list: Vec<Arc<Unit<D>>>,
    /// For each address, the units with an entry there.
    owners: Box<[UnitSet; ADDRESSES]>,
    entries: AddressSet,
}

impl<D> Units<D> {
    fn new(list: Vec<Arc<Unit<D>>>) -> Self {
        let mut owners: Box<[_; ADDRESSES]> =
            vec![0; ADDRESSES].try_into().expect("it has that length");
        let mut entries = AddressSet::default();
        for (place, unit) in list.iter().enumerate() {
            for &pc in &unit.entry_addresses {
                owners[usize::from(pc)] |= 1 << place;
                entries.set(pc, true);
            }
        }
        Self {
            list,
            owners,
            entries,
        }
    }

    /// The newest of `older`, and then `unit`.
    pub fn with(older: Option<&Self>, unit: Unit<D>) -> Self {
        let mut list = older.map_or(Vec::new(), |older| older.list.clone());
        list.push(Arc::new(unit));
        while list.len() > MAX_UNITS
            || list.iter().map(|unit| unit.size).sum::<usize>() > MAX_INSTRUCTIONS
        {
            list.remove(0);
        }
        Self::new(list)
    }
}

/// One processor's view of the units, which depends on its stops.
#[derive(Clone)]
pub(super) struct Dispatcher<D> {
    units: Option<Arc<Units<D>>>,
    /// For each unit, the stops that it would run past.
    conflicts: [u32; MAX_UNITS],
    usable: UnitSet,
    /// The entries and the traps: where the interpreter must stop.
    marks: AddressSet,
}

impl<D> Default for Dispatcher<D> {
    fn default() -> Self {
        Self {
            units: None,
            conflicts: [0; MAX_UNITS],
            usable: 0,
            marks: AddressSet::default(),
        }
    }
}

impl<D: Devices> Dispatcher<D> {
    pub fn marks(&self) -> &AddressSet {
        &self.marks
    }

    #[inline]
    pub fn has_entry(&self, pc: u16) -> bool {
        self.units
            .as_ref()
            .is_some_and(|units| units.owners[usize::from(pc)] & self.usable != 0)
    }

    pub fn adopt(&mut self, units: Option<Arc<Units<D>>>, stops: &Stops) {
        if units.as_ref().map(Arc::as_ptr) != self.units.as_ref().map(Arc::as_ptr) {
            self.units = units;
            self.check_stops(stops);
        }
    }

    pub fn check_stops(&mut self, stops: &Stops) {
        if let Some(units) = &self.units {
            self.marks.clone_from(&stops.traps);
            self.marks.add_all(&units.entries);
        }
        self.recount(|unit, _| unit.conflicts(stops));
    }

    pub fn trap_changed(&mut self, address: u16, on: bool) {
        let is_entry = self
            .units
            .as_ref()
            .is_some_and(|units| units.entries.contains(address));
        self.marks.set(address, on || is_entry);
        self.recount(|unit, count| match (unit.covers(address), on) {
            (false, _) => count,
            (true, true) => count + 1,
            (true, false) => count - 1,
        });
    }

    fn recount(&mut self, count: impl Fn(&Unit<D>, u32) -> u32) {
        self.usable = 0;
        for (place, unit) in self.units.iter().flat_map(|units| &units.list).enumerate() {
            self.conflicts[place] = count(unit, self.conflicts[place]);
            self.usable |= UnitSet::from(self.conflicts[place] == 0) << place;
        }
    }

    /// Runs units until none can go on, or a trap or a pause comes, or a little more than `budget` cycles
    /// have passed. Returns how often one stopped for want of code.
    #[inline]
    pub fn run(&self, cpu: &mut Interpreter<D>, budget: u64) -> u64 {
        let Some(units) = &self.units else { return 0 };
        let space = &mut *cpu.space;
        (space.instruction, space.deadline) = (0, cpu.chip.cycles + budget);
        cell::deposit(&mut space.memory.block, cpu.chip.registers());
        let (mut pc, mut left, mut crossings) = (cpu.chip.pc, budget.cast_signed(), 0);
        let mut untried = units.owners[usize::from(pc)] & self.usable;
        while let Some(newest) = untried.checked_ilog2() {
            if pc >= HIGH_START && !space.memory.shows_rom() {
                space.memory.settle();
            }
            space.memory.block.budget = left;
            units.list[newest as usize].run(space, pc);
            if std::mem::replace(&mut left, space.memory.block.budget) == left {
                untried ^= 1 << newest;
                continue;
            }
            pc = u16::from_le_bytes(space.memory.block.pc);
            if left <= 0 || cpu.stops.traps.contains(pc) {
                break;
            }
            crossings += 1;
            untried = units.owners[usize::from(pc)] & self.usable;
        }
        if let Some(panic) = space.panic.take() {
            std::panic::resume_unwind(panic.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
        let cycles = space.deadline.wrapping_sub(left.cast_unsigned());
        cpu.chip = Chip::new(cell::collect(&space.memory.block), cycles);
        crossings
    }
}
