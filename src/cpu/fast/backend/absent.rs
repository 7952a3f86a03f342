//! A build with no code generator, whose machines all run on the reference core.

use super::{Callable, Costs, Failure, Linkage};
use crate::cpu::fast::plan::Plan;

pub(in crate::cpu::fast) const COSTS: Costs = Costs {
    instruction: 0.0,
    unit: 0.0,
    largest_unit: usize::MAX,
};

pub enum Compiled {}

impl Compiled {
    pub(in crate::cpu::fast) fn new(_: &Plan, _: Linkage) -> Result<Self, Failure> {
        Err("the library was built without a code generator".into())
    }

    pub fn function(&self) -> Callable {
        match *self {}
    }
}
