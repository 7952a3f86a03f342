//! A build with no code generator, whose machines all run on the reference core.

use super::{Failure, Function};
use crate::cpu::fast::plan::Plan;

pub enum Compiled {}

impl Compiled {
    pub(in crate::cpu::fast) fn new(_: &Plan, _: Option<&[u8; 0x10000]>) -> Result<Self, Failure> {
        Err("the library was built without a code generator".into())
    }

    pub fn function(&self) -> Function {
        match *self {}
    }
}
