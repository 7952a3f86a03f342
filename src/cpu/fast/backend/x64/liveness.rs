//! One pass backwards over the function, which selects its steps and notes the future of each value.

use std::ops::Range;

use cranelift_entity::SecondaryMap;

use super::assembler::Register;
use super::registers::home;
use super::steps::{Action, Operand, Selector, Test};
use crate::cpu::fast::code::{Block, Ending, Function, Value};

/// A use in cold code counts as this many steps further off.
const COLD_DISTANCE: i32 = 1000;

/// When a value is next used, in steps after the end of the block: negative, if within it.
pub type NextUse = i32;
pub const NEVER: NextUse = NextUse::MAX;

#[derive(Clone, Copy)]
pub struct Future {
    pub next_use: NextUse,
    /// Where it will be wanted.
    pub hint: Option<Register>,
}

impl Default for Future {
    fn default() -> Self {
        Self {
            next_use: NEVER,
            hint: None,
        }
    }
}

pub struct Step {
    pub action: Action,
    operands: Range<u32>,
    pub result: Option<(Value, Future)>,
}

#[derive(Clone, Default)]
struct Ranges {
    steps: Range<usize>,
    arriving: Range<usize>,
    is_jumped_back_to: bool,
}

pub struct Analysis {
    /// Each block's are last first.
    steps: Vec<Step>,
    operands: Vec<Value>,
    /// For each operand, its next use after that step.
    next_uses: Vec<NextUse>,
    arriving: Vec<(Value, Future)>,
    blocks: SecondaryMap<Block, Ranges>,
}

impl Analysis {
    pub fn new(function: &Function) -> Self {
        let uses = &function.uses();
        let size = function.values.len();
        let mut pass = Pass {
            function,
            analysis: Self {
                steps: Vec::with_capacity(size),
                operands: Vec::with_capacity(2 * size),
                next_uses: Vec::with_capacity(2 * size),
                arriving: Vec::with_capacity(2 * size),
                blocks: SecondaryMap::with_capacity(function.blocks.len()),
            },
            futures: SecondaryMap::with_capacity(size),
            seen: Vec::new(),
            now: 0,
        };
        for &block in function.order.iter().rev() {
            let block_start = function.span(block).start;
            let selector = Selector {
                function,
                uses,
                block_start,
            };
            let first_step = pass.analysis.steps.len();
            function
                .exits(block)
                .iter()
                .for_each(|&next| pass.inherit(next));
            let mut parameters = match function.blocks[block].ending {
                Ending::Jump { to, .. } => Some(function.parameters(to)),
                _ => None,
            };
            let step = selector.ending(block, &mut pass.analysis.operands);
            pass.add(step, None, || home(function, parameters.as_mut()?.next()?));
            for value in function.operations(block, uses).rev() {
                // A value that is used may yet have been absorbed by each use.
                if pass.is_live(value) || function.values[value].has_effect() {
                    let step = selector.operation(value, &mut pass.analysis.operands);
                    pass.add(step, Some(value), || None);
                }
            }
            pass.close(block, first_step);
        }
        pass.analysis
    }

    pub fn steps(&self, block: Block) -> impl Iterator<Item = &Step> {
        self.steps[self.blocks[block].steps.clone()].iter().rev()
    }

    /// A step's operands, and the next use of each.
    pub fn operands(&self, step: &Step) -> (&[Value], &[NextUse]) {
        let range = step.operands.start as usize..step.operands.end as usize;
        (&self.operands[range.clone()], &self.next_uses[range])
    }

    /// Whether a block needs nothing but its parameters.
    pub fn is_root(&self, function: &Function, block: Block) -> bool {
        (self.arriving(block).iter())
            .all(|&(value, _)| function.parameter_number(block, value).is_some())
    }

    /// The values that are live as a block begins, its parameters included.
    pub fn arriving(&self, block: Block) -> &[(Value, Future)] {
        &self.arriving[self.blocks[block].arriving.clone()]
    }
}

struct Pass<'a> {
    function: &'a Function,
    analysis: Analysis,
    futures: SecondaryMap<Value, Future>,
    /// The values that have been live in this block.
    seen: Vec<Value>,
    now: NextUse,
}

impl Pass<'_> {
    fn is_live(&self, value: Value) -> bool {
        self.futures[value].next_use != NEVER
    }

    fn note_use(&mut self, value: Value, at: NextUse, hint: Option<Register>) {
        let future = &mut self.futures[value];
        if future.next_use == NEVER {
            self.seen.push(value);
        }
        if at <= future.next_use {
            (future.next_use, future.hint) = (at, hint.or(future.hint));
        }
    }

    /// Takes on what a following block needs.
    fn inherit(&mut self, next: Block) {
        let Ranges {
            steps, arriving, ..
        } = self.analysis.blocks[next].clone();
        self.analysis.blocks[next].is_jumped_back_to |= steps.is_empty();
        let is_cold = self.function.blocks[next].is_cold;
        let distance = steps.len() as NextUse + if is_cold { COLD_DISTANCE } else { 0 };
        for place in arriving {
            let (value, Future { next_use, hint }) = self.analysis.arriving[place];
            if self.function.parameter_number(next, value).is_none() {
                self.note_use(
                    value,
                    next_use.saturating_add(distance).min(NEVER - 1),
                    hint,
                );
            }
        }
    }

    /// Adds the step whose operands are the newest. `wanted` gives the register, if any, for each in turn.
    fn add(
        &mut self,
        (action, test): (Action, Option<Test>),
        result: Option<Value>,
        wanted: impl FnMut() -> Option<Register>,
    ) {
        self.add_one(action, result, wanted);
        if let Some((action, operands)) = test {
            self.analysis.operands.extend(operands);
            self.add_one(action, None, || None);
        }
    }

    fn add_one(
        &mut self,
        action: Action,
        result: Option<Value>,
        mut wanted: impl FnMut() -> Option<Register>,
    ) {
        self.now -= 1;
        let result = result.map(|value| (value, std::mem::take(&mut self.futures[value])));
        let operands = self.analysis.next_uses.len()..self.analysis.operands.len();
        for &operand in &self.analysis.operands[operands.clone()] {
            self.analysis
                .next_uses
                .push(match Operand::of(self.function, operand) {
                    Operand::Value(value) => self.futures[value].next_use,
                    _ => NEVER,
                });
        }
        // The result can take over the register of an operand that ends here.
        let mut heir = result.and_then(|(_, future)| future.hint);
        for index in operands.clone() {
            let wanted = wanted();
            if let Operand::Value(value) = Operand::of(self.function, self.analysis.operands[index])
            {
                let hint = wanted.or_else(|| heir.take_if(|_| !self.is_live(value)));
                self.note_use(value, self.now, hint);
            }
        }
        self.analysis.steps.push(Step {
            action,
            operands: operands.start as u32..operands.end as u32,
            result,
        });
    }

    fn close(&mut self, block: Block, first_step: usize) {
        let analysis = &mut self.analysis;
        let first = analysis.arriving.len();
        let futures =
            (self.seen.drain(..)).map(|value| (value, std::mem::take(&mut self.futures[value])));
        analysis
            .arriving
            .extend(futures.filter(|(_, future)| future.next_use != NEVER));
        let ranges = &mut analysis.blocks[block];
        (ranges.steps, ranges.arriving) = (
            first_step..analysis.steps.len(),
            first..analysis.arriving.len(),
        );
        assert!(
            !ranges.is_jumped_back_to || analysis.is_root(self.function, block),
            "a jump backwards carries only its arguments"
        );
        self.now = 0;
    }
}
