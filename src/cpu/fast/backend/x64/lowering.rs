//! Writes each block, and what must be moved on the way from one to another.

use cranelift_assembler_x64::gpr::enc::{RDI, RSI};
use cranelift_entity::{EntityRef, SecondaryMap};
use smallvec::SmallVec;

use super::assembler::{Source, address};
use super::layout::{self, Onward, Piece, PieceId};
use super::liveness::{Analysis, NextUse};
use super::registers::{self, Allocator, BIAS, Holdings, MEMORY, SAVED, return_address};
use super::steps::{Action, Operand};
use crate::cpu::fast::code::{Block, Ending, Function, Hint, LANES, Relation};

struct Lowering<'a> {
    function: &'a Function,
    analysis: &'a Analysis,
    allocator: Allocator,
    /// Each block's piece has its number. Others follow.
    pieces: Vec<Piece>,
    /// How each block expects things to be: as suits the first path to reach it.
    expected: SecondaryMap<Block, Option<Holdings>>,
    /// The block whose tree each hangs from. Trees share no values, and so can use the same slots.
    roots: SecondaryMap<Block, Option<Block>>,
    /// For each block that is called, the piece that takes the return address off the stack and goes there.
    thresholds: SecondaryMap<Block, Option<PieceId>>,
    /// Where a return goes if there has been no call.
    instead_of_landing: Option<Block>,
}

/// The function's machine code, which can be put anywhere.
pub fn lower(function: &Function) -> Vec<u8> {
    let (first, blocks) = (function.order[0], function.blocks.len());
    let mut pieces = Vec::with_capacity(2 * blocks);
    pieces.resize(blocks + 1, Piece::default());
    let mut lowering = Lowering {
        function,
        analysis: &Analysis::new(function),
        allocator: Allocator::default(),
        pieces,
        expected: SecondaryMap::with_capacity(blocks),
        roots: SecondaryMap::with_capacity(blocks),
        thresholds: SecondaryMap::new(),
        instead_of_landing: None,
    };
    let entry_number = function.parameters(first).next();
    (lowering.expected[first].insert(Holdings::default())).set(RSI, entry_number, false);
    function
        .order
        .iter()
        .for_each(|&block| lowering.block(block));
    lowering.finish(first)
}

impl Lowering<'_> {
    fn here(&self) -> usize {
        self.allocator.code.bytes.len()
    }

    /// The piece that returns.
    fn epilogue(&self) -> PieceId {
        self.function.blocks.len()
    }

    fn block(&mut self, block: Block) {
        let (analysis, start) = (self.analysis, self.here());
        let (held, root) = (self.reach(block, None), self.roots[block].unwrap_or(block));
        self.allocator
            .begin_block(root, held, analysis.arriving(block));
        let is_cold = self.pieces[block.index()].is_cold;
        let mut operands = SmallVec::<[_; LANES]>::new();
        for step in analysis.steps(block) {
            let (values, next_uses) = analysis.operands(step);
            operands.clear();
            operands.extend(
                values
                    .iter()
                    .map(|&value| Operand::of(self.function, value)),
            );
            let operands = (&operands[..], next_uses);
            let Action::End(condition) = step.action else {
                self.allocator.operation(step, operands);
                continue;
            };
            let (end, onward) = self.ending(block, condition, operands);
            self.pieces[block.index()] = Piece {
                bytes: start..end,
                onward,
                is_cold,
            };
        }
    }

    /// Returns where the block's own code ends, and what follows it.
    fn ending(
        &mut self,
        block: Block,
        condition: Relation,
        operands: (&[Operand], &[NextUse]),
    ) -> (usize, Onward) {
        let before = self.here();
        match self.function.blocks[block].ending {
            Ending::Trap => {
                self.allocator.code.trap(None);
                (self.here(), Onward::None)
            }
            Ending::Return => (before, Onward::Jump(self.epilogue())),
            Ending::Jump { to, hint, .. } => {
                self.pass_to(block, to, operands.0);
                let end = self.here();
                match hint {
                    Hint::None => (end, Onward::Jump(to.index())),
                    Hint::Call(landing) => {
                        (end, Onward::Call([self.threshold(to), landing.index()]))
                    }
                    Hint::Return => {
                        self.instead_of_landing = Some(to);
                        self.allocator.code.return_to(return_address());
                        (self.here(), Onward::None)
                    }
                }
            }
            Ending::Branch(_, sides) => (
                before,
                Onward::Branch(condition, sides.map(|side| self.edge(block, side))),
            ),
            Ending::Table(_, ref cases) => self.table(block, cases, operands),
        }
    }

    /// The stack stays level, whether or not the program ever returns.
    fn threshold(&mut self, callee: Block) -> PieceId {
        self.thresholds[callee].unwrap_or_else(|| {
            let start = self.here();
            self.allocator.code.pop(return_address());
            let piece = self.add_piece(start, Onward::Jump(callee.index()), false);
            *self.thresholds[callee].insert(piece)
        })
    }

    fn add_piece(&mut self, start: usize, onward: Onward, is_cold: bool) -> PieceId {
        self.pieces.push(Piece {
            bytes: start..self.here(),
            onward,
            is_cold,
        });
        self.pieces.len() - 1
    }

    /// How a block expects things to be. If it is new, that is as suits the way there `from` the present one.
    fn reach(&mut self, block: Block, from: Option<Block>) -> Holdings {
        let function = self.function;
        *self.expected[block].get_or_insert_with(|| {
            let is_root = self.analysis.is_root(function, block);
            let parent = (!is_root).then(|| from.expect("its values come first"));
            self.roots[block] = parent.map(|parent| self.roots[parent].unwrap_or(parent));
            self.pieces[block.index()].is_cold = function.blocks[block].is_cold
                || parent.is_some_and(|parent| self.pieces[parent.index()].is_cold);
            let home = |value| {
                function
                    .parameter_number(block, value)
                    .and(registers::home(function, value))
            };
            self.allocator.propose(self.analysis.arriving(block), home)
        })
    }

    /// Writes the code that puts everything where a block expects it.
    fn pass_to(&mut self, from: Block, block: Block, arguments: &[Operand]) {
        let (is_first, expected) = (
            self.expected[block].is_none(),
            self.reach(block, Some(from)),
        );
        if is_first && arguments.is_empty() {
            return;
        }
        let (function, arriving) = (self.function, self.analysis.arriving(block));
        let argument = |value| function.parameter_number(block, value);
        let passed = arriving.iter().map(|&(value, _)| {
            (
                value,
                argument(value).map_or(Operand::Value(value), |place| arguments[place]),
            )
        });
        self.allocator.conform(&expected, passed);
    }

    /// The piece to jump to, for one way out of several.
    fn edge(&mut self, from: Block, to: Block) -> PieceId {
        let start = self.here();
        self.pass_to(from, to, &[]);
        if self.here() == start {
            return to.index();
        }
        let is_cold = [from, to]
            .iter()
            .any(|block| self.pieces[block.index()].is_cold);
        self.add_piece(start, Onward::Jump(to.index()), is_cold)
    }

    fn table(
        &mut self,
        block: Block,
        cases: &[Block],
        (operands, next_uses): (&[Operand], &[NextUse]),
    ) -> (usize, Onward) {
        let allocator = &mut self.allocator;
        let number = allocator.read(operands[0], next_uses[0]);
        let spares = [(); 2].map(|()| allocator.claim(None));
        allocator.end_step();
        allocator.code.copy(spares[0], number);
        allocator
            .code
            .compare(number, Source::Immediate(cases.len() as i32));
        let end = self.here();
        let cases: Vec<_> = cases.iter().map(|&case| self.edge(block, case)).collect();
        let (start, default) = (self.here(), cases[0]);
        let reference = self.allocator.code.jump_by_table(spares) - start;
        let within = self.add_piece(start, Onward::Table { cases, reference }, false);
        (end, Onward::Branch(Relation::NotBelow, [default, within]))
    }

    fn finish(mut self, first: Block) -> Vec<u8> {
        // With the return address and the saved registers, the frame fills a multiple of 16 bytes.
        let frame = 8 * i32::from((1 + self.allocator.most_slots) | 1);
        let (epilogue, start) = (self.epilogue(), self.here());
        self.allocator.code.close_frame_and_return(&SAVED, frame);
        self.pieces[epilogue].bytes = start..self.here();
        let onward = match self.instead_of_landing {
            Some(to) => Onward::Call([self.threshold(first), to.index()]),
            None => Onward::Jump(first.index()),
        };
        let (start, code) = (self.here(), &mut self.allocator.code);
        code.open_frame(&SAVED, frame);
        code.load_address(MEMORY, address(RDI, None, BIAS));
        let prologue = self.add_piece(start, onward, false);
        let blocks = self.function.order.iter();
        let blocks =
            blocks.flat_map(|&block| self.thresholds[block].into_iter().chain([block.index()]));
        let order: Vec<_> = [prologue]
            .into_iter()
            .chain(blocks)
            .chain(epilogue..prologue)
            .collect();
        layout::link(self.pieces, &order, &self.allocator.code.bytes)
    }
}
