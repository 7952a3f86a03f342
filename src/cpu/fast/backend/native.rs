//! The host's own code, from Cranelift's JIT.

use std::sync::{LazyLock, Mutex};

use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::{Failure, Function, Linkage, x64};
use crate::cpu::fast::emit;
use crate::cpu::fast::plan::Plan;

/// The variable lets the code generator of other hosts be tested on this one.
static NEEDS_CRANELIFT: LazyLock<bool> = LazyLock::new(|| {
    !cfg!(all(target_arch = "x86_64", unix)) || std::env::var_os("XVAL_CRANELIFT").is_some()
});

pub struct Compiled {
    function: Function,
    /// Owns the function's memory. The mutex only makes it `Sync`.
    module: Mutex<Option<JITModule>>,
}

impl Compiled {
    pub(in crate::cpu::fast) fn new(plan: &Plan, linkage: Linkage) -> Result<Self, Failure> {
        let mut flags = settings::builder();
        // `emit` has already folded and pruned; Cranelift's optimiser only adds time and spills.
        flags.set("opt_level", "none")?;
        flags.set("enable_verifier", &cfg!(debug_assertions).to_string())?;
        flags.set("unwind_info", "false")?;
        let host = cranelift_native::builder()?.finish(settings::Flags::new(flags))?;
        let mut module = JITModule::new(JITBuilder::with_isa(host, default_libcall_names()));
        let mut context = module.make_context();
        let for_cranelift = *NEEDS_CRANELIFT;
        let lanes = emit::function(
            plan,
            linkage,
            &mut context.func,
            module.target_config(),
            for_cranelift,
        );
        let id = module.declare_anonymous_function(&context.func.signature)?;
        if for_cranelift {
            module.define_function(id, &mut context)?;
        } else {
            module.define_function_bytes(id, 64, &x64::compile(&context.func, &lanes), &[])?;
        }
        module.finalize_definitions()?;
        // SAFETY: `emit::function` gives the function this signature, in the host's C convention.
        let function = unsafe {
            std::mem::transmute::<*const u8, Function>(module.get_finalized_function(id))
        };
        Ok(Self {
            function,
            module: Mutex::new(Some(module)),
        })
    }

    /// Valid for as long as `self` is.
    #[inline(always)]
    pub fn function(&self) -> Function {
        self.function
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: the function is only called while `self` is borrowed, so no call is in progress or can follow.
            unsafe { module.free_memory() };
        }
    }
}
