//! WebAssembly, made at run time and added to the running module.
//!
//! The new module imports the library's memory and function table, and its one function takes a slot in
//! that table, where Rust can call it. The library must be linked with `--growable-table`.

mod control;
mod locals;
mod operations;
mod shape;

use std::sync::Mutex;

use cranelift_codegen::ir::{self, AbiParam, Signature, Type};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use js_sys::{Array, Object, Reflect, Uint8Array, WebAssembly};
use wasm_bindgen::{JsCast, JsValue};
use wasm_encoder::{
    BranchHints, CodeSection, ExportKind, ExportSection, FunctionSection, ImportSection,
    MemoryType, Module, RefType, TableType, TypeSection, ValType,
};

use super::{Failure, Function, Linkage};
use crate::cpu::fast::emit;
use crate::cpu::fast::plan::Plan;

const TARGET: TargetFrontendConfig = TargetFrontendConfig {
    default_call_conv: CallConv::SystemV,
    pointer_width: target_lexicon::PointerWidth::U64,
    page_size_align_log2: 16,
};

/// Slots of the table whose functions have been dropped.
static FREE_SLOTS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

pub struct Compiled {
    slot: u32,
}

impl Compiled {
    pub(in crate::cpu::fast) fn new(plan: &Plan, linkage: Linkage) -> Result<Self, Failure> {
        let mut function = ir::Function::new();
        emit::function(plan, linkage, &mut function, TARGET, false);
        let slot = install(&module(&function)?).map_err(|error| format!("{error:?}"))?;
        Ok(Self { slot })
    }

    /// Valid for as long as `self` is.
    #[inline(always)]
    pub fn function(&self) -> Function {
        // SAFETY: here a function pointer is an index into the table, and the engine checks the
        // signature at each call. The slot is never 0, which the linker keeps for null.
        unsafe { std::mem::transmute::<usize, Function>(self.slot as usize) }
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

/// Narrower integers are held zero-extended.
fn value_type(ty: Type) -> ValType {
    if ty.bits() == 64 {
        ValType::I64
    } else {
        ValType::I32
    }
}

/// Type 0 is the function's own, and the signatures that it calls follow in order.
fn module(function: &ir::Function) -> Result<Vec<u8>, Failure> {
    let mut types = TypeSection::new();
    let of = |parameter: &AbiParam| value_type(parameter.value_type);
    for Signature {
        params, returns, ..
    } in [&function.signature]
        .into_iter()
        .chain(function.dfg.signatures.values())
    {
        types
            .ty()
            .function(params.iter().map(of), returns.iter().map(of));
    }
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
    let (body, unlikely) = control::lower(function)?;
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
    Ok(module.finish())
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
