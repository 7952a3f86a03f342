//! A local for each value. Engines pay for every local at every join, so all trees share the same few.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::shape::Shape;
use crate::cpu::fast::code::{Function, Operation, Uses, Value};

/// After the function's two arguments, an `i32` that names the root which a backward jump is bound for.
pub const SELECTOR: u32 = 2;

pub struct Locals {
    pub of: SecondaryMap<Value, u32>,
    /// How many follow the selector.
    pub count: u32,
}

impl Locals {
    pub fn new(function: &Function, uses: &Uses, shape: &Shape) -> Self {
        let (mut of, mut count) = (SecondaryMap::new(), 0);
        let mut fresh = || {
            count += 1;
            SELECTOR + count
        };
        let outliving = outliving_their_trees(function, uses, shape);
        // A path from a root takes the shared locals in order.
        let mut shared = Vec::new();
        let mut waiting: Vec<_> = shape.roots.iter().map(|&root| (root, 0)).collect();
        while let Some((block, mut taken)) = waiting.pop() {
            for value in function
                .parameters(block)
                .chain(function.operations(block, uses))
            {
                of[value] = match function.values[value] {
                    Operation::Compare(..) | Operation::Store(..) | Operation::TrapIf(_) => {
                        continue;
                    }
                    Operation::Parameter { .. } if block == shape.roots[0] => 1,
                    _ if outliving.contains(value) => fresh(),
                    _ => {
                        if taken == shared.len() {
                            shared.push(fresh());
                        }
                        taken += 1;
                        shared[taken - 1]
                    }
                };
            }
            let children = function
                .exits(block)
                .iter()
                .filter(|&&exit| shape.root_number(exit).is_none());
            waiting.extend(children.map(|&child| (child, taken)));
        }
        Self { of, count }
    }
}

fn outliving_their_trees(function: &Function, uses: &Uses, shape: &Shape) -> EntitySet<Value> {
    let (mut tree_of, mut outliving) = (SecondaryMap::new(), EntitySet::new());
    for &block in function
        .order
        .iter()
        .filter(|&&block| shape.tree[block].is_some())
    {
        let operations = || function.operations(block, uses);
        for value in function.parameters(block).chain(operations()) {
            tree_of[value] = shape.tree[block];
        }
        let operands = operations().flat_map(|value| function.operands(value));
        for operand in operands.chain(function.ending_operands(block)) {
            let read = match &function.values[*operand] {
                Operation::Compare(_, operands) => operands,
                _ => std::slice::from_ref(operand),
            };
            outliving.extend(
                read.iter()
                    .copied()
                    .filter(|&value| tree_of[value] != shape.tree[block]),
            );
        }
    }
    outliving
}
