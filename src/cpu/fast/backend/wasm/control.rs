//! Jumps as structured control. The trees follow each other inside one loop:
//!
//! ```text
//! loop                            ; a backward jump sets the selector and comes here
//!   block block block
//!     br_table on the selector
//!   end  first tree
//!   end  second tree              ; a forward jump leaves the block that ends at its root
//!   end  loop third tree end      ; a tree that jumps to its own root has its own loop
//! end
//! ```

use cranelift_codegen::ir::{self, Block, BlockCall, InstructionData, Opcode};
use wasm_encoder::{BlockType, BranchHint, InstructionSink};

use super::Failure;
use super::locals::Locals;
use super::shape::Shape;
use crate::cpu::fast::emit::exits;

pub struct Lowering<'a> {
    pub function: &'a ir::Function,
    pub locals: Locals,
    shape: Shape,
    body: wasm_encoder::Function,
    unlikely: Vec<BranchHint>,
    /// The number of the tree that is being written.
    tree: u32,
    /// How many constructs are open within it.
    depth: u32,
}

/// The function's body, and the branches in it that are seldom taken.
pub fn lower(
    function: &ir::Function,
) -> Result<(wasm_encoder::Function, Vec<BranchHint>), Failure> {
    let shape = Shape::new(function);
    let locals = Locals::new(function, &shape);
    let declared = locals.types[function.signature.params.len()..].to_vec();
    let body = wasm_encoder::Function::new_with_locals_types(declared);
    let mut lowering = Lowering {
        function,
        locals,
        shape,
        body,
        unlikely: Vec::new(),
        tree: 0,
        depth: 0,
    };
    lowering.trees()?;
    Ok((lowering.body, lowering.unlikely))
}

impl Lowering<'_> {
    pub fn code(&mut self) -> InstructionSink<'_> {
        self.body.instructions()
    }

    fn trees(&mut self) -> Result<(), Failure> {
        let (roots, selector) = (self.shape.roots.clone(), self.locals.selector);
        self.code().loop_(BlockType::Empty);
        for _ in &roots {
            self.code().block(BlockType::Empty);
        }
        // The selector starts at 0, which leads to the function's first block.
        let table = [&[0], &self.shape.revisited[..]].concat();
        self.code().local_get(selector).br_table(table, 0);
        for (number, root) in (0..).zip(roots) {
            let repeats = self.shape.repeats[number as usize];
            (self.tree, self.depth) = (number, repeats.into());
            self.code().end();
            if repeats {
                self.code().loop_(BlockType::Empty);
            }
            self.blocks_from(Some(root))?;
            if repeats {
                self.code().end();
            }
        }
        self.code().end().unreachable().end();
        Ok(())
    }

    /// Writes a block and all that hangs from it. Control never runs off the end of that code.
    fn blocks_from(&mut self, mut next: Option<Block>) -> Result<(), Failure> {
        let function = self.function;
        while let Some(block) = next.take() {
            for instruction in function.layout.block_insts(block) {
                match function.dfg.insts[instruction] {
                    InstructionData::Jump { destination, .. } => next = self.follow(destination),
                    InstructionData::Brif { arg, blocks, .. } => next = self.branch(arg, blocks)?,
                    InstructionData::BranchTable { arg, .. } => {
                        self.table(arg, exits(function, block))?
                    }
                    data if data.opcode() == Opcode::Return => {
                        self.push_all(function.dfg.inst_args(instruction).iter().copied());
                        self.code().return_();
                    }
                    _ => self.operation(instruction)?,
                }
            }
        }
        Ok(())
    }

    /// Nests the smaller side, which keeps the depth small, and returns the block that follows.
    fn branch(
        &mut self,
        condition: ir::Value,
        sides: [BlockCall; 2],
    ) -> Result<Option<Block>, Failure> {
        let blocks = sides.map(|side| side.block(&self.function.dfg.value_lists));
        let nested = usize::from(self.shape.size[blocks[1]] < self.shape.size[blocks[0]]);
        self.push_test(condition, nested == 0);
        let cold = blocks.map(|block| self.function.layout.is_cold(block));
        if cold[0] != cold[1] {
            self.unlikely.push(BranchHint {
                branch_func_offset: self.body.byte_len() as u32,
                branch_hint_value: (!cold[nested]).into(),
            });
        }
        self.code().if_(BlockType::Empty);
        self.depth += 1;
        let inner = self.follow(sides[nested]);
        self.blocks_from(inner)?;
        self.close();
        Ok(self.follow(sides[1 - nested]))
    }

    /// The default comes first among the `cases`.
    fn table(&mut self, index: ir::Value, cases: &[BlockCall]) -> Result<(), Failure> {
        for _ in cases {
            self.code().block(BlockType::Empty);
            self.depth += 1;
        }
        self.push_narrow(index);
        self.code().br_table(1..cases.len() as u32, 0);
        cases.iter().try_for_each(|&case| {
            self.close();
            let block = self.follow(case);
            self.blocks_from(block)
        })
    }

    fn close(&mut self) {
        self.code().end();
        self.depth -= 1;
    }

    /// Jumps to a root. Any other block is returned, to be written next.
    fn follow(&mut self, exit: BlockCall) -> Option<Block> {
        let dfg = &self.function.dfg;
        let block = exit.block(&dfg.value_lists);
        let Some(root) = self.shape.root_number(block) else {
            return Some(block);
        };
        // All are read before any is written, since they share locals.
        self.push_all(
            exit.args(&dfg.value_lists)
                .filter_map(|argument| argument.as_value()),
        );
        for &parameter in dfg.block_params(block).iter().rev() {
            self.set(parameter);
        }
        let outermost = if root >= self.tree {
            root
        } else {
            let place = self.shape.revisited.partition_point(|&other| other < root);
            let selector = self.locals.selector;
            self.code().i32_const(place as i32 + 1).local_set(selector);
            self.shape.roots.len() as u32
        };
        let label = self.depth + outermost - self.tree - 1;
        self.code().br(label);
        None
    }
}
