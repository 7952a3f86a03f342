//! WebAssembly, made at run time and added to the running module.
//!
//! The new module imports the library's memory and function table, and its one function takes a slot in
//! that table, where Rust can call it. The library must be linked with `--growable-table`.

mod control;
mod locals;
mod operations;
mod shape;

use std::sync::Mutex;

use js_sys::{Array, Object, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::{JsCast, JsValue};
use wasm_encoder::{
    BranchHints, CodeSection, ExportKind, ExportSection, FunctionSection, ImportSection,
    MemoryType, Module, RefType, TableType, TypeSection, ValType,
};

use super::{Callable, Costs, Failure, Linkage};
use crate::cpu::fast::code::{ARGUMENTS, Function};
use crate::cpu::fast::emit;
use crate::cpu::fast::plan::Plan;

/// The type of what the function calls. Its own is 0.
const CALL_TYPE: u32 = 1;

/// Slots of the table whose functions have been dropped.
static FREE_SLOTS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

pub(in crate::cpu::fast) const COSTS: Costs = Costs {
    instruction: 4000.0,
    unit: 300_000.0,
    largest_unit: 6000,
};

pub struct Compiled {
    slot: u32,
}

impl Compiled {
    pub(in crate::cpu::fast) fn new(plan: &Plan, linkage: Linkage) -> Result<Self, Failure> {
        let function = emit::function(plan, linkage);
        let slot = install(&module(&function)).map_err(|error| format!("{error:?}"))?;
        Ok(Self { slot })
    }

    /// Valid for as long as `self` is.
    #[inline(always)]
    pub fn function(&self) -> Callable {
        // SAFETY: here a function pointer is an index into the table, and the engine checks the
        // signature at each call. The slot is never 0, which the linker keeps for null.
        unsafe { std::mem::transmute::<usize, Callable>(self.slot as usize) }
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        // Emptying the slot lets the engine free the code.
        _ = table().set(self.slot, JsValue::NULL.unchecked_ref());
        if let Ok(mut free) = FREE_SLOTS.lock() {
            free.push(self.slot);
        }
    }
}

fn module(function: &Function) -> Vec<u8> {
    let mut types = TypeSection::new();
    types.ty().function([ValType::I64; 2], []);
    types
        .ty()
        .function([ValType::I64; ARGUMENTS], [ValType::I64]);
    let memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let table = TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: 0,
        maximum: None,
        shared: false,
    };
    let (body, unlikely) = control::lower(function);
    let mut hints = BranchHints::new();
    hints.function_hints(0, unlikely);
    let mut module = Module::new();
    module
        .section(&types)
        .section(
            ImportSection::new()
                .import("host", "0", memory)
                .import("host", "1", table),
        )
        .section(FunctionSection::new().function(0))
        .section(ExportSection::new().export("run", ExportKind::Func, 0))
        .section(&hints)
        .section(CodeSection::new().function(&body));
    module.finish()
}

fn table() -> WebAssembly::Table {
    wasm_bindgen::function_table().unchecked_into()
}

/// Returns the function's slot.
fn install(module: &[u8]) -> Result<u32, JsValue> {
    let (table, imports) = (table(), Object::new());
    Reflect::set(
        &imports,
        &"host".into(),
        &Array::of2(&wasm_bindgen::memory(), &table),
    )?;
    let module = WebAssembly::Module::new(&Uint8Array::from(module))?;
    let exports = WebAssembly::Instance::new(&module, &imports)?.exports();
    let slot = match FREE_SLOTS.lock().ok().and_then(|mut free| free.pop()) {
        Some(slot) => slot,
        None => table.grow(1)?,
    };
    table.set(slot, Reflect::get(&exports, &"run".into())?.unchecked_ref())?;
    Ok(slot)
}
