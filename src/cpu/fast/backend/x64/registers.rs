//! Register allocation, as the code is written. When none is free, the value that is needed last is spilled.

use cranelift_assembler_x64::gpr::enc::*;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::assembler::{Address, Assembler, Register, Source, address};
use super::liveness::{Future, NEVER, NextUse};
use super::steps::Operand;
use crate::cpu::fast::code::{ARGUMENTS, Block, Function, LANES, Operation, Operator, Value};

/// It holds the function's first argument plus a bias, which puts all page zero within a one-byte offset.
pub const MEMORY: Register = RBX;
pub const BIAS: i32 = 0x80;
/// Those that a call keeps, in the System V convention.
pub const SAVED: [Register; 6] = [MEMORY, RBP, R12, R13, R14, R15];
/// A callee's address, then its arguments.
const CALL: [Register; 1 + ARGUMENTS] = [RAX, RDI, RSI, RDX, RCX, R8];
/// Lanes take registers from the start of this, and other values from the end.
const ALLOCATED: [Register; LANES + 1] = [
    RBP, R12, R13, R14, R15, R11, R10, R9, R8, RDI, RSI, RDX, RCX, RAX,
];

/// The frame holds the latest call's return address, and then the slots of spilled values.
pub fn return_address() -> Address {
    address(RSP, None, 0)
}

/// Where a value arrives, if it is a parameter.
pub fn home(function: &Function, value: Value) -> Option<Register> {
    match function.values[value] {
        Operation::Parameter { lane } => Some(ALLOCATED[lane.map_or(LANES, usize::from)]),
        _ => None,
    }
}

/// Where the values are, at one point. A live value that no register holds is in its slot.
#[derive(Clone, Copy, Default)]
pub struct Holdings {
    values: [PackedOption<Value>; 16],
    /// A bit for each register whose value is in its slot too.
    stored: u16,
}

impl Holdings {
    fn register_of(&self, value: Value) -> Option<Register> {
        // Without a branch, the host compares them all at once.
        let matches = self.values.iter().rfold(0u16, |mask, &held| {
            mask << 1 | u16::from(held == value.into())
        });
        (matches != 0).then(|| matches.trailing_zeros() as Register)
    }

    fn is_stored(&self, register: Register) -> bool {
        self.stored >> register & 1 != 0
    }

    fn is_free(&self, register: Register) -> bool {
        self.values[usize::from(register)].is_none()
    }

    pub fn set(&mut self, register: Register, value: Option<Value>, is_stored: bool) {
        self.values[usize::from(register)] = value.into();
        self.stored = self.stored & !(1 << register) | u16::from(is_stored) << register;
    }
}

#[derive(Default)]
pub struct Allocator {
    pub code: Assembler,
    /// What the flags have been set from, if they still are: whether by a test of bits, and its operands.
    pub tested: Option<(bool, [Operand; 2])>,
    held: Holdings,
    /// For each register, when its value is next used.
    next_uses: [NextUse; 16],
    /// A bit for each register that the current step is using.
    busy: u16,
    slots: FxHashMap<Value, u16>,
    /// The root of the tree at hand, and the slots that each tree has taken.
    root: Option<Block>,
    slots_taken: FxHashMap<Option<Block>, u16>,
    pub most_slots: u16,
}

impl Allocator {
    pub fn begin_block(&mut self, root: Block, held: Holdings, arriving: &[(Value, Future)]) {
        (self.root, self.tested) = (Some(root), None);
        self.held = held;
        for (value, future) in arriving {
            if let Some(register) = held.register_of(*value) {
                self.next_uses[usize::from(register)] = future.next_use;
            }
        }
    }

    fn slot(&mut self, value: Value) -> Address {
        let slot = *self.slots.entry(value).or_insert_with(|| {
            let taken = self.slots_taken.entry(self.root).or_default();
            *taken += 1;
            self.most_slots = self.most_slots.max(*taken);
            *taken - 1
        });
        address(RSP, None, 8 * i32::from(1 + slot))
    }

    fn store(&mut self, register: Register) {
        let value = self.held.values[usize::from(register)].expand();
        if let Some(value) = value.filter(|_| !self.held.is_stored(register)) {
            let slot = self.slot(value);
            self.code.store(slot, Source::Register(register), 8);
        }
    }

    fn is_available(&self, register: Register) -> bool {
        self.held.is_free(register) && self.busy >> register & 1 == 0
    }

    /// A register for the current step, with nothing in it: the first of the `wishes` that is free, if any.
    pub fn claim(&mut self, wishes: impl IntoIterator<Item = Register>) -> Register {
        let choices = wishes.into_iter().chain(ALLOCATED.into_iter().rev());
        let mut choices = choices.filter(|&register| register != MEMORY);
        let register = choices
            .find(|&register| self.is_available(register))
            .unwrap_or_else(|| {
                let idle = ALLOCATED
                    .into_iter()
                    .filter(|register| self.busy >> register & 1 == 0);
                let last = idle.max_by_key(|&register| self.next_uses[usize::from(register)]);
                last.expect("a step uses few registers")
            });
        self.store(register);
        self.held.set(register, None, false);
        self.busy |= 1 << register;
        register
    }

    /// Puts an operand that no register holds in one.
    fn fetch(&mut self, register: Register, operand: Operand) {
        match operand {
            Operand::Value(value) => {
                let slot = self.slot(value);
                self.code.load(register, slot, 8);
            }
            Operand::Constant(constant) => self.code.constant(register, constant),
            Operand::Memory => self
                .code
                .load_address(register, address(MEMORY, None, -BIAS)),
        }
    }

    fn register_of(&self, operand: Operand) -> Option<Register> {
        match operand {
            Operand::Value(value) => self.held.register_of(value),
            _ => None,
        }
    }

    /// A register with the operand in it, for the current step.
    pub fn read(&mut self, operand: Operand, next_use: NextUse) -> Register {
        let register = self.register_of(operand).unwrap_or_else(|| {
            let register = self.claim(None);
            self.fetch(register, operand);
            if let Operand::Value(value) = operand {
                self.held.set(register, Some(value), true);
            }
            register
        });
        self.next_uses[usize::from(register)] = next_use;
        self.busy |= 1 << register;
        register
    }

    pub fn source(&mut self, operand: Operand, next_use: NextUse) -> Source {
        match operand {
            Operand::Constant(constant) if let Ok(small) = constant.try_into() => {
                Source::Immediate(small)
            }
            _ => Source::Register(self.read(operand, next_use)),
        }
    }

    /// Frees those of the step's registers that hold nothing with a future, apart from `kept`.
    pub fn release(&mut self, kept: Option<Register>) {
        let mut registers = self.busy & !kept.map_or(0, |kept| 1 << kept);
        while registers != 0 {
            let register = registers.trailing_zeros() as Register;
            if self.next_uses[usize::from(register)] == NEVER || self.held.is_free(register) {
                self.held.set(register, None, false);
                self.busy &= !(1 << register);
            }
            registers &= registers - 1;
        }
    }

    /// A register for a step's result: where it will be wanted, or else one of its operands' `reusable` ones.
    pub fn define(&mut self, (value, future): (Value, Future), reusable: &[Register]) -> Register {
        let register = self.claim(future.hint.into_iter().chain(reusable.iter().copied()));
        self.held.set(register, Some(value), false);
        self.next_uses[usize::from(register)] = future.next_use;
        register
    }

    pub fn end_step(&mut self) {
        self.release(None);
        self.busy = 0;
    }

    /// Puts each operand in its register, all at once.
    fn shuffle(&mut self, wanted: &[(Register, Operand)]) {
        let copies = wanted
            .iter()
            .filter_map(|&(to, operand)| Some((to, self.register_of(operand)?)));
        let mut copies: SmallVec<[_; LANES]> = copies.filter(|(to, from)| to != from).collect();
        while !copies.is_empty() {
            let unneeded = copies
                .iter()
                .position(|copy| copies.iter().all(|other| other.1 != copy.0));
            let (to, from) = copies.swap_remove(unneeded.unwrap_or(0));
            if unneeded.is_some() {
                self.code.copy(to, from);
                continue;
            }
            // Only rings are left, and an exchange shortens one.
            for (left, right) in [(to, from), (from, to), (to, from)] {
                self.code
                    .operate(Operator::Xor, left, Source::Register(right));
            }
            copies
                .iter_mut()
                .filter(|copy| copy.1 == to)
                .for_each(|copy| copy.1 = from);
            copies.retain(|(to, from)| to != from);
        }
        for &(to, operand) in wanted {
            if self.register_of(operand).is_none() {
                self.fetch(to, operand);
            }
        }
    }

    /// Calls the first operand with the rest. The result is then in RAX, which is free.
    pub fn call(&mut self, operands: &[Operand], next_uses: &[NextUse]) {
        for (&operand, &next_use) in operands.iter().zip(next_uses) {
            if let Some(register) = self.register_of(operand) {
                self.next_uses[usize::from(register)] = next_use;
            }
        }
        let mut after = Holdings::default();
        let mut wanted: Vec<_> = CALL.into_iter().zip(operands.iter().copied()).collect();
        // The saved registers come first, so each has had its chance to keep its own value.
        for register in ALLOCATED {
            let (value, next_use) = (
                self.held.values[usize::from(register)],
                self.next_uses[usize::from(register)],
            );
            let Some(value) = value.expand().filter(|_| next_use != NEVER) else {
                continue;
            };
            let mut refuges = [register].into_iter().chain(ALLOCATED);
            match refuges.find(|&refuge| SAVED.contains(&refuge) && after.is_free(refuge)) {
                Some(refuge) => {
                    after.set(refuge, Some(value), self.held.is_stored(register));
                    self.next_uses[usize::from(refuge)] = next_use;
                    wanted.push((refuge, Operand::Value(value)));
                }
                None => self.store(register),
            }
        }
        self.shuffle(&wanted);
        self.code.call(CALL[0]);
        self.held = after;
    }

    /// How a block would best have things, if it is first reached from here. Only parameters have a `home`.
    pub fn propose(
        &self,
        arriving: &[(Value, Future)],
        home: impl Fn(Value) -> Option<Register>,
    ) -> Holdings {
        let mut held = Holdings::default();
        for &(value, _) in arriving {
            if let Some(home) = home(value) {
                held.set(home, Some(value), false);
            } else if let Some(register) = self.held.register_of(value)
                && held.is_free(register)
            {
                held.set(register, Some(value), self.held.is_stored(register));
            }
        }
        held
    }

    /// Writes the code that leaves things as a block expects. `passed` gives what to pass for each arriving value.
    pub fn conform(&mut self, expected: &Holdings, passed: impl Iterator<Item = (Value, Operand)>) {
        let mut wanted = SmallVec::<[_; LANES]>::new();
        for (value, operand) in passed {
            let (to, from) = (expected.register_of(value), self.register_of(operand));
            if let Some(from) = from.filter(|_| to.is_none_or(|to| expected.is_stored(to))) {
                self.store(from);
            }
            wanted.extend(to.filter(|_| to != from).map(|to| (to, operand)));
        }
        self.shuffle(&wanted);
    }
}
