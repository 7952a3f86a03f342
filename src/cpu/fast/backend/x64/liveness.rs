//! One pass backwards over the function, which selects its steps and notes the future of each value.

use std::ops::Range;

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Block, Function, Value};

use super::assembler::Register;
use super::registers::home;
use super::steps::{Action, Operand, Selector, is_needed};
use crate::cpu::fast::emit::{Lanes, exits};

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
}

#[derive(Default)]
pub struct Analysis {
    /// Each block's are last first.
    steps: Vec<Step>,
    operands: Vec<Operand>,
    /// For each operand, its next use after that step.
    next_uses: Vec<NextUse>,
    arriving: Vec<(Value, Future)>,
    blocks: SecondaryMap<Block, Ranges>,
}

impl Analysis {
    /// A loop may carry values only in its parameters, so one pass is enough.
    pub fn new(function: &Function, postorder: &[Block], lanes: &Lanes) -> Self {
        let (dfg, selector) = (&function.dfg, Selector::new(function, postorder));
        let mut pass = Pass {
            function,
            analysis: Self::default(),
            futures: SecondaryMap::with_capacity(dfg.num_values()),
            seen: Vec::new(),
            now: 0,
        };
        for &block in postorder {
            let first_step = pass.analysis.steps.len();
            for exit in exits(function, block) {
                let next = exit.block(&dfg.value_lists);
                pass.inherit(next, function.layout.is_cold(next));
            }
            for instruction in function.layout.block_insts(block).rev() {
                if !is_needed(function, instruction, |value| pass.is_live(value)) {
                    continue;
                }
                let (action, test) = selector.select(instruction, &mut pass.analysis.operands);
                let result = dfg.inst_results(instruction).first().copied();
                let homes = match action {
                    Action::Jump(join) => dfg.block_params(join),
                    _ => &[],
                };
                pass.add(action, result, |place| {
                    Some(home(lanes[*homes.get(place)?]))
                });
                if let Some((action, operands)) = test {
                    pass.analysis.operands.extend(operands);
                    pass.add(action, None, |_| None);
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
    pub fn operands(&self, step: &Step) -> (&[Operand], &[NextUse]) {
        let range = step.operands.start as usize..step.operands.end as usize;
        (&self.operands[range.clone()], &self.next_uses[range])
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
    fn inherit(&mut self, next: Block, is_cold: bool) {
        let Ranges { steps, arriving } = self.analysis.blocks[next].clone();
        let distance = steps.len() as NextUse + if is_cold { COLD_DISTANCE } else { 0 };
        let parameters = self.function.dfg.block_params(next);
        for place in arriving {
            let (value, Future { next_use, hint }) = self.analysis.arriving[place];
            if !parameters.contains(&value) {
                self.note_use(
                    value,
                    next_use.saturating_add(distance).min(NEVER - 1),
                    hint,
                );
            }
        }
    }

    /// Adds the step whose operands are the newest. `wanted` gives the register, if any, for each by its place.
    fn add(
        &mut self,
        action: Action,
        result: Option<Value>,
        wanted: impl Fn(usize) -> Option<Register>,
    ) {
        self.now -= 1;
        let result = result.map(|value| (value, std::mem::take(&mut self.futures[value])));
        let operands = self.analysis.next_uses.len()..self.analysis.operands.len();
        for &operand in &self.analysis.operands[operands.clone()] {
            self.analysis.next_uses.push(match operand {
                Operand::Value(value) => self.futures[value].next_use,
                _ => NEVER,
            });
        }
        // The result can take over the register of an operand that ends here.
        let mut heir = result.and_then(|(_, future)| future.hint);
        for (place, index) in operands.clone().enumerate() {
            if let Operand::Value(value) = self.analysis.operands[index] {
                let hint = wanted(place).or_else(|| heir.take_if(|_| !self.is_live(value)));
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
        analysis.blocks[block] = Ranges {
            steps: first_step..analysis.steps.len(),
            arriving: first..analysis.arriving.len(),
        };
        self.now = 0;
    }
}
