//! A finished translation, and the only `unsafe` in xval: calling it, and freeing it.

use std::sync::Mutex;

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::plan::{self, Plan};
use super::{cell, emit};
use crate::cpu::address_set::AddressSet;
use crate::cpu::{Memory, Registers, flag};

/// Takes the memory block, the table of entries and a budget of cycles; returns the budget left.
type Function = unsafe extern "C" fn(*mut u8, *const u16, i64) -> i64;

pub(super) struct Code {
    function: Function,
    /// For each address, the number of its entry to the function, or 0: first the entries that the
    /// function may take itself, then those that its caller may, which include the ones at traps.
    entries: Box<[[u16; 0x10000]; 2]>,
    covered: AddressSet,
    /// Owns the function's memory. The mutex only makes it `Sync`.
    module: Mutex<Option<JITModule>>,
}

impl Code {
    pub fn new(plan: &Plan, rom: Option<&[u8; 0x10000]>) -> anyhow::Result<Self> {
        let mut flags = settings::builder();
        // `emit` has already folded and pruned; Cranelift's optimiser only adds time and spills.
        flags.set("opt_level", "none")?;
        flags.set("enable_verifier", &cfg!(debug_assertions).to_string())?;
        flags.set("unwind_info", "false")?;
        let host = cranelift_native::builder()
            .map_err(anyhow::Error::msg)?
            .finish(settings::Flags::new(flags))?;
        let mut module = JITModule::new(JITBuilder::with_isa(host, default_libcall_names()));
        let mut context = module.make_context();
        emit::function(plan, rom, &mut context.func, module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature)?;
        module.define_function(id, &mut context)?;
        module.finalize_definitions()?;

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
        // SAFETY: `emit::function` gives the function this signature, in the host's C convention.
        let function = unsafe {
            std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id))
        };
        Ok(Self {
            function,
            entries,
            covered,
            module: Mutex::new(Some(module)),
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
            (self.function)(
                block.as_mut_ptr(),
                self.entries.as_flattened().as_ptr(),
                budget,
            )
        };
        Some((cell::collect(block), (budget - left).cast_unsigned()))
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: the function is only called through `&self`, so no call is in progress or can follow.
            unsafe { module.free_memory() };
        }
    }
}
