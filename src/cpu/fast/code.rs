//! A finished translation, and the call into it.

use super::backend::{Compiled, Failure};
use super::cell;
use super::plan::{self, Plan};
use crate::cpu::address_set::AddressSet;
use crate::cpu::{Memory, Registers, flag};

pub(super) struct Code {
    compiled: Compiled,
    /// For each address, the number of its entry to the function, or 0: first the entries that the
    /// function may take itself, then those that its caller may, which include the ones at traps.
    entries: Box<[[u16; 0x10000]; 2]>,
    covered: AddressSet,
}

impl Code {
    pub fn new(plan: &Plan, rom: Option<&[u8; 0x10000]>) -> Result<Self, Failure> {
        let compiled = Compiled::new(plan, rom)?;
        let mut covered = AddressSet::default();
        let mut entries: Box<[_; 2]> = vec![[0; 0x10000]; 2]
            .try_into()
            .expect("there are two tables");
        let graph = &plan.graph;
        for node in (0..graph.nodes.len()).filter(|node| !graph.resumptions.contains(node)) {
            covered.set(graph[node].instruction.pc, true);
        }
        for (number, &node) in (1..).zip(&graph.entries) {
            let pc = graph[node].instruction.pc;
            entries[0][usize::from(pc)] = if covered.contains(pc) { number } else { 0 };
            entries[1][usize::from(pc)] = number;
        }
        Ok(Self {
            compiled,
            entries,
            covered,
        })
    }

    /// An entry at a trap that has gone is passed over, so that the translator gets to hear of it.
    #[inline(always)]
    pub fn has_entry(&self, pc: u16, at_trap: bool) -> bool {
        self.entries[usize::from(at_trap)][usize::from(pc)] != 0
    }

    /// The addresses of the instructions that it executes.
    pub fn covered(&self) -> &AddressSet {
        &self.covered
    }

    /// Runs until it meets something that it leaves to the reference core, or nearly `cycles` have
    /// passed. Returns the registers then and the cycles used, or `None` if it can't start.
    #[inline(always)]
    pub fn run(
        &self,
        registers: Registers,
        memory: &mut Memory,
        cycles: u64,
    ) -> Option<(Registers, u64)> {
        let budget = cycles.min(1 << 62).cast_signed() - plan::OVERRUN;
        if budget <= 0 || registers.p & flag::DECIMAL != 0 {
            return None;
        }
        let block = memory.block.as_mut_slice();
        cell::deposit(block, registers);
        // SAFETY: the function calls nothing, and whatever the 6502 program is, it touches only:
        // - the block, which is borrowed exclusively, at constant offsets inside it or at an address
        //   that is made of at most 16 bits or was tested to lie below the devices (`emit::access`);
        // - the stack page, at an 8-bit stack pointer or one tested to stay in it (`emit::stack`);
        // - the two tables of entries, which it reads at a 16-bit address (`emit::function`, `emit::flow`).
        let left = unsafe {
            self.compiled.function()(
                block.as_mut_ptr().expose_provenance() as u64,
                self.entries.as_ptr().expose_provenance() as u64,
                budget,
            )
        };
        Some((cell::collect(block), (budget - left).cast_unsigned()))
    }
}
