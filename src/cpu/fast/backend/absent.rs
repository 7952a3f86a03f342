//! A build with no code generator, whose machines all run on the reference core.

use super::{Callable, Failure, Linkage};
use crate::cpu::fast::plan::Plan;

pub enum Compiled {}

impl Compiled {
    pub(in crate::cpu::fast) fn new(_: &Plan, _: Linkage) -> Result<Self, Failure> {
        Err("the library was built without a code generator".into())
    }

    pub fn function(&self) -> Callable {
        match *self {}
    }
}
