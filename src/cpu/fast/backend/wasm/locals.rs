//! A local for each value. Engines pay for every local at every join, so all trees share the same few.

use cranelift_codegen::entity::{EntitySet, SecondaryMap};
use cranelift_codegen::ir::{Block, Function, Opcode, Value, ValueDef};
use wasm_encoder::ValType;

use super::shape::Shape;
use super::value_type;
use crate::cpu::fast::emit::exits;

pub struct Locals {
    pub of: SecondaryMap<Value, u32>,
    /// An `i32` that names the root which a backward jump is bound for.
    pub selector: u32,
    /// The types of all locals, the function's arguments first.
    pub types: Vec<ValType>,
}

impl Locals {
    pub fn new(function: &Function, shape: &Shape) -> Self {
        let dfg = &function.dfg;
        let mut locals = Self {
            of: SecondaryMap::new(),
            selector: 0,
            types: Vec::new(),
        };
        for &argument in dfg.block_params(shape.roots[0]) {
            locals.of[argument] = locals.add(value_type(dfg.value_type(argument)));
        }
        locals.selector = locals.add(ValType::I32);
        let outliving = outliving_their_trees(function, shape);
        // The shared locals of each type, which a path from a root takes in order.
        let mut shared = [Vec::new(), Vec::new()];
        let mut waiting: Vec<(Block, [usize; 2])> =
            shape.roots.iter().map(|&root| (root, [0; 2])).collect();
        while let Some((block, mut taken)) = waiting.pop() {
            let parameters = if block == shape.roots[0] {
                &[]
            } else {
                dfg.block_params(block)
            };
            let results = (function.layout.block_insts(block))
                .filter(|&instruction| dfg.insts[instruction].opcode() != Opcode::Iconst)
                .flat_map(|instruction| dfg.inst_results(instruction));
            for &value in parameters.iter().chain(results) {
                let ty = value_type(dfg.value_type(value));
                if outliving.contains(value) {
                    locals.of[value] = locals.add(ty);
                    continue;
                }
                let pool = usize::from(ty == ValType::I64);
                if taken[pool] == shared[pool].len() {
                    shared[pool].push(locals.add(ty));
                }
                locals.of[value] = shared[pool][taken[pool]];
                taken[pool] += 1;
            }
            let targets = exits(function, block)
                .iter()
                .map(|exit| exit.block(&dfg.value_lists));
            waiting.extend(
                targets
                    .filter(|&target| shape.root_number(target).is_none())
                    .map(|child| (child, taken)),
            );
        }
        locals
    }

    fn add(&mut self, ty: ValType) -> u32 {
        self.types.push(ty);
        self.types.len() as u32 - 1
    }
}

fn outliving_their_trees(function: &Function, shape: &Shape) -> EntitySet<Value> {
    let (dfg, layout) = (&function.dfg, &function.layout);
    let mut values = EntitySet::new();
    for block in layout.blocks().filter(|&block| shape.tree[block].is_some()) {
        for value in layout
            .block_insts(block)
            .flat_map(|instruction| dfg.inst_values(instruction))
        {
            let value = dfg.resolve_aliases(value);
            let home = match dfg.value_def(value) {
                ValueDef::Param(home, _) => Some(home),
                definition => definition
                    .inst()
                    .and_then(|instruction| layout.inst_block(instruction)),
            };
            if home.is_none_or(|home| shape.tree[home] != shape.tree[block]) {
                values.insert(value);
            }
        }
    }
    values
}
