//! x86-64 code for the System V convention, written directly.
//!
//! Cranelift suits any function, and takes many times as long. These functions are simple: between join
//! blocks their paths only part, and each join block takes all it needs as parameters. So each lane of
//! parameters gets one register for good, and the rest are allocated in one pass.

mod assembler;
mod layout;
mod liveness;
mod lowering;
mod operations;
mod registers;
mod steps;

use memmap2::{Mmap, MmapMut};

use super::{Callable, Costs, Failure, Linkage};
use crate::cpu::fast::emit;
use crate::cpu::fast::plan::Plan;

pub(in crate::cpu::fast) const COSTS: Costs = Costs {
    instruction: 1200.0,
    unit: 60_000.0,
    largest_unit: 20_000,
};

pub struct Compiled(Mmap);

impl Compiled {
    pub(in crate::cpu::fast) fn new(plan: &Plan, linkage: Linkage) -> Result<Self, Failure> {
        let function = emit::function(plan, linkage);
        let bytes = lowering::lower(&function);
        let mut memory = MmapMut::map_anon(bytes.len())?;
        memory.copy_from_slice(&bytes);
        Ok(Self(memory.make_exec()?))
    }

    /// Valid for as long as `self` is.
    #[inline(always)]
    pub fn function(&self) -> Callable {
        // SAFETY: the code begins with a function of this signature, in the host's C convention.
        unsafe { std::mem::transmute::<*const u8, Callable>(self.0.as_ptr()) }
    }
}
