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

use wasm_encoder::{BlockType, BranchHint, InstructionSink, ValType};

use super::locals::{Locals, SELECTOR};
use super::shape::Shape;
use crate::cpu::fast::code::{Block, Ending, Function, Uses, Value};

pub struct Lowering<'a> {
    pub function: &'a Function,
    uses: &'a Uses,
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
pub fn lower(function: &Function) -> (wasm_encoder::Function, Vec<BranchHint>) {
    let (shape, uses) = (Shape::new(function), &function.uses());
    let locals = Locals::new(function, uses, &shape);
    let body = wasm_encoder::Function::new([(1, ValType::I32), (locals.count, ValType::I64)]);
    let mut lowering = Lowering {
        function,
        uses,
        locals,
        shape,
        body,
        unlikely: Vec::new(),
        tree: 0,
        depth: 0,
    };
    lowering.trees();
    (lowering.body, lowering.unlikely)
}

impl Lowering<'_> {
    pub fn code(&mut self) -> InstructionSink<'_> {
        self.body.instructions()
    }

    fn trees(&mut self) {
        let roots = self.shape.roots.clone();
        self.code().loop_(BlockType::Empty);
        for _ in &roots {
            self.code().block(BlockType::Empty);
        }
        // The selector starts at 0, which leads to the function's first block.
        let table = [&[0], &self.shape.revisited[..]].concat();
        self.code().local_get(SELECTOR).br_table(table, 0);
        for (number, root) in (0..).zip(roots) {
            let repeats = self.shape.repeats[number as usize];
            (self.tree, self.depth) = (number, repeats.into());
            self.code().end();
            if repeats {
                self.code().loop_(BlockType::Empty);
            }
            self.blocks_from(Some(root));
            if repeats {
                self.code().end();
            }
        }
        self.code().end().unreachable().end();
    }

    /// Writes a block and all that hangs from it. Control never runs off the end of that code.
    fn blocks_from(&mut self, mut next: Option<Block>) {
        let function = self.function;
        while let Some(block) = next.take() {
            for value in function.operations(block, self.uses) {
                self.operation(value);
            }
            match &function.blocks[block].ending {
                Ending::Trap => _ = self.code().unreachable(),
                Ending::Return => _ = self.code().return_(),
                Ending::Jump { to, .. } => next = self.follow(*to, function.ending_operands(block)),
                Ending::Branch(condition, sides) => next = self.branch(*condition, *sides),
                Ending::Table(number, cases) => self.table(*number, cases),
            }
        }
    }

    /// Nests the smaller side, which keeps the depth small, and returns the block that follows.
    fn branch(&mut self, condition: Value, sides: [Block; 2]) -> Option<Block> {
        let nested = usize::from(self.shape.size[sides[1]] < self.shape.size[sides[0]]);
        self.push_test(condition, nested == 0);
        let cold = sides.map(|block| self.function.blocks[block].is_cold);
        if cold[0] != cold[1] {
            self.unlikely.push(BranchHint {
                branch_func_offset: self.body.byte_len() as u32,
                branch_hint_value: (!cold[nested]).into(),
            });
        }
        self.code().if_(BlockType::Empty);
        self.depth += 1;
        let inner = self.follow(sides[nested], &[]);
        self.blocks_from(inner);
        self.close();
        self.follow(sides[1 - nested], &[])
    }

    fn table(&mut self, number: Value, cases: &[Block]) {
        for _ in cases {
            self.code().block(BlockType::Empty);
            self.depth += 1;
        }
        self.push_narrow(number);
        self.code().br_table(0..cases.len() as u32, 0);
        for &case in cases {
            self.close();
            let block = self.follow(case, &[]);
            self.blocks_from(block);
        }
    }

    fn close(&mut self) {
        self.code().end();
        self.depth -= 1;
    }

    /// Jumps to a root. Any other block is returned, to be written next.
    fn follow(&mut self, block: Block, arguments: &[Value]) -> Option<Block> {
        let Some(root) = self.shape.root_number(block) else {
            return Some(block);
        };
        // All are read before any is written, since they share locals.
        self.push_all(arguments);
        for parameter in self.function.parameters(block).rev() {
            self.set(parameter);
        }
        let outermost = if root >= self.tree {
            root
        } else {
            let place = self.shape.revisited.partition_point(|&other| other < root);
            self.code().i32_const(place as i32 + 1).local_set(SELECTOR);
            self.shape.roots.len() as u32
        };
        let label = self.depth + outermost - self.tree - 1;
        self.code().br(label);
        None
    }
}
