//! x86-64 code for the System V convention, straight from the function's instructions.
//!
//! Cranelift's own code generator suits any function, and takes ten times as long. These functions are
//! simple: between join blocks their paths only part, and each join block takes all it needs as
//! parameters. So each lane of parameters gets one register for good, and the rest are allocated in one pass.

mod assembler;
mod layout;
mod liveness;
mod operations;
mod registers;
mod steps;

use cranelift_assembler_x64::gpr::enc::{RDI, RSI};
use cranelift_codegen::entity::{EntityRef, SecondaryMap};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, BlockCall, Function, Opcode};
use cranelift_codegen::traversals::Dfs;

use crate::cpu::fast::emit::{Lanes, exits};
use assembler::{Source, address};
use layout::{Ending, Piece, PieceId};
use liveness::{Analysis, NextUse};
use registers::{Allocator, BIAS, Holdings, MEMORY, SAVED};
use steps::{Action, Operand};

struct Lowering<'a> {
    function: &'a Function,
    lanes: &'a Lanes,
    analysis: &'a Analysis,
    allocator: Allocator,
    /// Each block's piece has its number. Others follow.
    pieces: Vec<Piece>,
    /// How each block expects things to be: as suits the first path to reach it.
    expected: SecondaryMap<Block, Option<Holdings>>,
    /// Blocks to write that need values from the present part of the function, and others.
    within: Vec<Block>,
    roots: Vec<Block>,
}

/// The function's machine code, which can be put anywhere.
pub fn compile(function: &Function, lanes: &Lanes) -> Vec<u8> {
    let postorder: Vec<_> = Dfs::new().post_order_iter(function).collect();
    let (first, blocks) = (postorder[postorder.len() - 1], function.dfg.num_blocks());
    let mut lowering = Lowering {
        function,
        lanes,
        analysis: &Analysis::new(function, &postorder, lanes),
        allocator: Allocator::default(),
        pieces: vec![Piece::default(); blocks + 1],
        expected: SecondaryMap::with_capacity(blocks),
        within: vec![first],
        roots: Vec::new(),
    };
    let entry_number = function.dfg.block_params(first)[1];
    (lowering.expected[first].insert(Holdings::default())).set(RSI, Some(entry_number), false);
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
        self.function.dfg.num_blocks()
    }

    fn block(&mut self, block: Block) {
        let (analysis, start) = (self.analysis, self.here());
        let held = self.expected[block].expect("a path has reached it");
        self.allocator.begin_block(held, analysis.arriving(block));
        let is_cold = self.pieces[block.index()].is_cold;
        let mut steps = analysis.steps(block);
        let (end, ending) = loop {
            let Some(step) = steps.next() else {
                break (self.here(), Ending::None);
            };
            let operands = analysis.operands(step);
            match step.action {
                Action::Jump(to) => {
                    self.pass_to(to, operands.0, is_cold);
                    break (self.here(), Ending::Jump(to.index()));
                }
                Action::Branch(condition, sides) => {
                    let end = self.here();
                    let sides = sides.map(|side| self.edge(side, is_cold));
                    break (end, Ending::Branch(condition, sides));
                }
                Action::Table => break self.table(block, operands),
                Action::Return => break (self.here(), Ending::Jump(self.epilogue())),
                _ => self.allocator.operation(step, operands),
            }
        };
        self.pieces[block.index()] = Piece {
            bytes: start..end,
            ending,
            is_cold,
        };
    }

    fn add_piece(&mut self, start: usize, ending: Ending, is_cold: bool) -> PieceId {
        self.pieces.push(Piece {
            bytes: start..self.here(),
            ending,
            is_cold,
        });
        self.pieces.len() - 1
    }

    /// Writes the code that puts everything where a block expects it.
    fn pass_to(&mut self, block: Block, arguments: &[Operand], from_cold: bool) {
        let (parameters, arriving) = (
            self.function.dfg.block_params(block),
            self.analysis.arriving(block),
        );
        let argument = |value| parameters.iter().position(|&parameter| parameter == value);
        let expected = *self.expected[block].get_or_insert_with(|| {
            let is_root = arriving.iter().all(|&(value, _)| argument(value).is_some());
            self.pieces[block.index()].is_cold =
                self.function.layout.is_cold(block) || from_cold && !is_root;
            if is_root {
                &mut self.roots
            } else {
                &mut self.within
            }
            .push(block);
            let home = |value| argument(value).map(|_| registers::home(self.lanes[value]));
            self.allocator.propose(arriving, home)
        });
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
        self.add_piece(start, Ending::Jump(to.index()), is_cold)
    }

    fn table(
        &mut self,
        block: Block,
        (operands, next_uses): (&[Operand], &[NextUse]),
    ) -> (usize, Ending) {
        let (function, allocator) = (self.function, &mut self.allocator);
        let [default, cases @ ..] = exits(function, block) else {
            unreachable!("a table has a default");
        };
        let number = allocator.read(operands[0], next_uses[0]);
        let [index, spare] = [(); 2].map(|()| allocator.claim(None));
        allocator.end_step();
        allocator.code.copy(index, number);
        allocator
            .code
            .operate(Opcode::Icmp, index, Source::Immediate(cases.len() as i32));
        let end = self.here();
        let mut edge = |exit: &BlockCall| self.edge(exit.block(&function.dfg.value_lists), false);
        let (default, cases) = (edge(default), cases.iter().map(edge).collect());
        let start = self.here();
        self.allocator.code.jump_by_table(index, spare);
        let within = self.add_piece(start, Ending::Table(cases), false);
        (
            end,
            Ending::Branch(IntCC::UnsignedGreaterThanOrEqual, [default, within]),
        )
    }

    fn finish(mut self, first: Block) -> Vec<u8> {
        // With the return address and the saved registers, the frame fills a multiple of 16 bytes.
        let frame = 8 * i32::from(self.allocator.most_slots | 1);
        let (epilogue, start) = (self.epilogue(), self.here());
        self.allocator.code.close_frame_and_return(&SAVED, frame);
        self.pieces[epilogue].bytes = start..self.here();
        let (start, code) = (self.here(), &mut self.allocator.code);
        code.open_frame(&SAVED, frame);
        code.load_address(MEMORY, address(RDI, None, BIAS));
        let prologue = self.add_piece(start, Ending::Jump(first.index()), false);
        let blocks = self
            .function
            .layout
            .blocks()
            .filter(|&block| self.expected[block].is_some());
        let order = [prologue]
            .into_iter()
            .chain(blocks.map(Block::index))
            .chain(epilogue..prologue);
        let order: Vec<_> = order.collect();
        layout::link(self.pieces, &order, &self.allocator.code.bytes)
    }
}
