//! The native agreement tests, each exported as a function that `tests/agreement.spec.ts` calls.

#[path = "../../../tests/suite/cpu/agreement.rs"]
mod agreement;
#[path = "../../../tests/suite/cpu/programs.rs"]
mod programs;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console)]
    fn error(message: String);
}

#[wasm_bindgen(start, private)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| error(panic.to_string())));
}
