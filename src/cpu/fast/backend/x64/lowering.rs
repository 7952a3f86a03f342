//! Writes each block, and what must be moved on the way from one to another.

use cranelift_assembler_x64::gpr::enc::{RDI, RSI};
use cranelift_entity::{EntityRef, SecondaryMap};

use super::assembler::{Source, address};
use super::layout::{self, Onward, Piece, PieceId};
use super::liveness::{Analysis, NextUse};
use super::registers::{self, Allocator, BIAS, Holdings, MEMORY, SAVED, return_address};
use super::steps::{Action, Operand};
use crate::cpu::fast::code::{Block, Ending, Function, Hint, Relation};

struct Lowering<'a> {
    function: &'a Function,
    analysis: &'a Analysis,
    allocator: Allocator,
    /// Each block's piece has its number. Others follow.
    pieces: Vec<Piece>,
    /// How each block expects things to be: as suits the first path to reach it.
    expected: SecondaryMap<Block, Option<Holdings>>,
    /// Blocks to write that need values from the present part of the function, and others.
    within: Vec<Block>,
    roots: Vec<Block>,
    /// For each block that is called, the piece that takes the return address off the stack and goes there.
    thresholds: SecondaryMap<Block, Option<PieceId>>,
    /// Where a return goes if there has been no call.
    instead_of_landing: Option<Block>,
}

/// The function's machine code, which can be put anywhere.
pub fn lower(function: &Function) -> Vec<u8> {
    let (first, blocks) = (function.order[0], function.blocks.len());
    let mut lowering = Lowering {
        function,
        analysis: &Analysis::new(function),
        allocator: Allocator::default(),
        pieces: vec![Piece::default(); blocks + 1],
        expected: SecondaryMap::with_capacity(blocks),
        within: vec![first],
        roots: Vec::new(),
        thresholds: SecondaryMap::new(),
 instead_of_landing: None,
    };
    let entry_number = function.parameters(first).next();
    (lowering.expected[first].insert(Holdings::default())).set(RSI, entry_number, false);
    while let Some(block) = lowering.within.pop().or_else(|| {
        lowering.allocator.free_all_slots();
        lowering.roots.pop()
    }) {
        lowering.block(block);
    }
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
        let held = self.expected[block].expect("a path has reached it");
        self.allocator.begin_block(held, analysis.arriving(block));
        let is_cold = self.pieces[block.index()].is_cold;
        for step in analysis.steps(block) {
            let operands = analysis.operands(step);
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
        let (before, is_cold) = (self.here(), self.pieces[block.index()].is_cold);
        match self.function.blocks[block].ending {
            Ending::Trap => {
                self.allocator.code.trap(None);
                (self.here(), Onward::None)
            }
            Ending::Return => (before, Onward::Jump(self.epilogue())),
            Ending::Jump { to, hint, .. } => {
                self.pass_to(to, operands.0, is_cold);
                let end = self.here();
                match hint {
                    Hint::None => (end, Onward::Jump(to.index())),
                    Hint::Call(landing) => {
                        self.reach(landing, is_cold);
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
                Onward::Branch(condition, sides.map(|side| self.edge(side, is_cold))),
            ),
            Ending::Table(_, ref cases) => self.table(cases, operands),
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

    /// Queues a block that is reached from here, if it is new, and gives how it expects things to be.
    fn reach(&mut self, block: Block, from_cold: bool) -> Holdings {
        let function = self.function;
        *self.expected[block].get_or_insert_with(|| {
            let is_root = self.analysis.is_root(function, block);
            self.pieces[block.index()].is_cold = function.blocks[block].is_cold || from_cold && !is_root;
            let waiting = if is_root { &mut self.roots } else { &mut self.within };
            waiting.push(block);
            let home = |value| function.parameter_number(block, value).and(registers::home(function, value));
            self.allocator.propose(self.analysis.arriving(block), home)
        })
    }

    /// Writes the code that puts everything where a block expects it.
    fn pass_to(&mut self, block: Block, arguments: &[Operand], from_cold: bool) {
        let (is_first, expected) = (self.expected[block].is_none(), self.reach(block, from_cold));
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
    fn edge(&mut self, to: Block, from_cold: bool) -> PieceId {
        let start = self.here();
        self.pass_to(to, &[], from_cold);
        if self.here() == start {
            return to.index();
        }
        let is_cold = from_cold || self.pieces[to.index()].is_cold;
        self.add_piece(start, Onward::Jump(to.index()), is_cold)
    }

    fn table(
        &mut self,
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
        let cases: Vec<_> = cases.iter().map(|&case| self.edge(case, false)).collect();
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
        let blocks = self
            .function
            .order
            .iter()
            .filter(|&&block| self.expected[block].is_some());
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
