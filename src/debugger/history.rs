//! The past, as checkpoints and the inputs since, from which any moment can be replayed.

use std::collections::VecDeque;

use super::traced::{Moment, Traced};
use crate::applesoft::address::STATEMENT;
use crate::harness::{Event, Statement};
use crate::machine::KEYIN;

/// Cycles between new checkpoints: the most that a short step back replays.
const INTERVAL: u64 = 4_000_000;
const MAX_CHECKPOINTS: usize = 128;
/// Past this many bytes of inputs, the oldest part of the past is forgotten.
const MAX_INPUT_BYTES: usize = 4 << 20;
/// More than any instruction takes.
const LONGEST_INSTRUCTION: u64 = 16;

/// Something done to the machine from outside.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    /// Keys that each wait until the machine asks for one.
    Type(Vec<u8>),
    /// A key pressed this instant.
    Press(u8),
    /// RESET, which also drops the keys typed ahead.
    Reset,
    /// Paddle 0-3 turned to a position.
    Paddle(usize, u8),
    /// Button 0-2 pressed or released.
    Button(usize, bool),
    /// Bytes put in memory, at each address in turn.
    Poke(Vec<(u16, Vec<u8>)>),
}

impl Input {
    fn apply(&self, traced: &mut Traced) {
        let machine = &mut traced.machine;
        // At KEYIN the ROM may or may not have asked for its key yet. Restoring settles it one way.
        if machine.registers().pc == KEYIN {
            machine.restore(&machine.state());
        }
        traced.follower.note_keys();
        match *self {
            Self::Type(ref keys) => machine.type_keys(keys),
            Self::Press(key) => machine.press_key(key),
            Self::Paddle(paddle, position) => machine.set_paddle(paddle, Some(position)),
            Self::Button(button, pressed) => machine.set_button(button, pressed),
            Self::Poke(ref blocks) => blocks
                .iter()
                .for_each(|(at, bytes)| machine.poke(*at, bytes)),
            Self::Reset => {
                machine.discard_typed_keys();
                traced.follower.reset(machine);
            }
        }
    }

    fn size(&self) -> usize {
        size_of::<(u64, Self)>()
            + match self {
                Self::Type(keys) => keys.len(),
                Self::Poke(blocks) => blocks.iter().map(|(_, bytes)| bytes.len()).sum(),
                _ => 0,
            }
    }
}

pub(super) struct History {
    /// Oldest first, and never empty. Each is from before any input at its cycle.
    checkpoints: Vec<Moment>,
    /// Each input with its cycle, since the oldest checkpoint.
    inputs: VecDeque<(u64, Input)>,
    input_bytes: usize,
    next_checkpoint: u64,
}

impl History {
    pub fn starting_at(now: &Traced) -> Self {
        Self {
            checkpoints: vec![now.moment()],
            inputs: VecDeque::new(),
            input_bytes: 0,
            next_checkpoint: now.machine.cycles() + INTERVAL,
        }
    }

    /// The cycle at which [`History::checkpoint`] is due.
    #[inline]
    pub fn next_checkpoint(&self) -> u64 {
        self.next_checkpoint
    }

    /// Notes a moment that the machine has just run to.
    pub fn checkpoint(&mut self, now: &Traced) {
        self.checkpoints.push(now.moment());
        self.next_checkpoint = now.machine.cycles() + INTERVAL;
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            // Dropping the one that leaves the smallest gap for its age keeps the recent past dense.
            let cost = |index: usize| {
                let (before, after) = (self.cycle(index - 1), self.cycle(index + 1));
                (after - before) as f64 / (self.next_checkpoint - before) as f64
            };
            let costs = (1..MAX_CHECKPOINTS).map(|index| (index, cost(index)));
            if let Some((index, _)) = costs.min_by(|a, b| a.1.total_cmp(&b.1)) {
                self.checkpoints.remove(index);
            }
        }
    }

    fn cycle(&self, checkpoint: usize) -> u64 {
        self.checkpoints[checkpoint].machine.cycles()
    }

    /// Gives the machine an input, and remembers it.
    pub fn input(&mut self, now: &mut Traced, input: Input) {
        let cycle = now.machine.cycles();
        input.apply(now);
        self.input_bytes += input.size();
        self.inputs.push_back((cycle, input));
        while self.input_bytes > MAX_INPUT_BYTES {
            if self.checkpoints.len() == 1 {
                *self = Self::starting_at(now);
            } else {
                self.checkpoints.remove(0);
                self.forget_inputs(..self.inputs_before(self.cycle(0)));
            }
        }
    }

    fn inputs_before(&self, cycle: u64) -> usize {
        self.inputs.partition_point(|&(at, _)| at < cycle)
    }

    fn forget_inputs(&mut self, range: impl std::ops::RangeBounds<usize>) {
        self.input_bytes -= self
            .inputs
            .drain(range)
            .map(|(_, input)| input.size())
            .sum::<usize>();
    }

    pub fn has_input_since(&self, cycle: u64) -> bool {
        self.inputs_before(cycle) < self.inputs.len()
    }

    /// Replays `past` to the first instruction boundary at or after `end`, showing `visit` each stop.
    fn replay(&self, past: &mut Traced, end: u64, mut visit: impl FnMut(&Traced)) {
        let mut inputs = self
            .inputs
            .range(self.inputs_before(past.machine.cycles())..)
            .peekable();
        while past.machine.cycles() < end {
            let before = past.machine.cycles();
            if let Some((_, input)) = inputs.next_if(|&&(at, _)| at <= before) {
                input.apply(past);
            } else if let Some(Event::Stuck(_)) =
                past.run_until(inputs.peek().map_or(end, |&&(at, _)| at.min(end)))
                && past.machine.cycles() == before
            {
                return;
            }
            if past.machine.cycles() != before {
                visit(past);
            }
        }
    }

    /// Puts `past` at `cycle`, or at the oldest moment known.
    fn seek(&self, past: &mut Traced, cycle: u64) {
        let later = self
            .checkpoints
            .partition_point(|moment| moment.machine.cycles() <= cycle);
        past.restore(&self.checkpoints[later.saturating_sub(1)]);
        self.replay(past, cycle, |_| {});
    }

    /// The cycle at which the program statement `count` before `now` began, or the earliest one known.
    pub fn statement_before(&self, now: &Traced, count: usize) -> Option<u64> {
        let mut past = now.clone();
        past.watch(true, Vec::new());
        let (mut end, mut wanted, mut earliest) = (now.machine.cycles(), count, None);
        for checkpoint in self.checkpoints.iter().rev() {
            let start = checkpoint.machine.cycles();
            past.restore(checkpoint);
            let idle = past.machine.is_waiting_for_key()
                && self.inputs_before(start) == self.inputs_before(end);
            let mut starts = VecDeque::new();
            let mut note = |past: &Traced| {
                if is_at_statement(past) && past.machine.cycles() < end {
                    starts.push_back(past.machine.cycles());
                    if starts.len() > wanted {
                        starts.pop_front();
                    }
                }
            };
            if !idle {
                note(&past);
                self.replay(&mut past, end, note);
            }
            (end, wanted, earliest) = (
                start,
                wanted - starts.len(),
                starts.front().copied().or(earliest),
            );
            if wanted == 0 {
                break;
            }
        }
        earliest
    }

    /// The cycle at which the instruction `count` before `now` began, or the earliest one known.
    pub fn instruction_before(&self, now: &Traced, count: usize) -> Option<u64> {
        let (mut past, end) = (now.clone(), now.machine.cycles());
        self.seek(
            &mut past,
            end.saturating_sub(count as u64 * LONGEST_INSTRUCTION),
        );
        let mut starts = Vec::new();
        while past.machine.cycles() < end && starts.last() != Some(&past.machine.cycles()) {
            let start = past.machine.cycles();
            starts.push(start);
            self.replay(&mut past, start + 1, |_| {});
        }
        starts.get(starts.len().saturating_sub(count)).copied()
    }

    /// A copy of `now` as it was at `cycle`, and some moments on the way there.
    pub fn revisit(&self, now: &Traced, cycle: u64) -> Visit {
        let mut past = now.clone();
        past.watch(false, Vec::new());
        let nearest = self
            .checkpoints
            .iter()
            .map(|moment| moment.machine.cycles())
            .rfind(|&at| at <= cycle);
        self.seek(&mut past, nearest.unwrap_or(0));
        let mut way = Vec::new();
        // Halving the distance each time makes further steps back from there quick.
        while let distance @ INTERVAL.. = cycle.saturating_sub(past.machine.cycles()) {
            self.replay(&mut past, cycle - distance / 2, |_| {});
            way.push(past.clone());
        }
        self.replay(&mut past, cycle, |_| {});
        Visit { past, way }
    }

    /// Makes a moment of the past the present, and forgets what came after it.
    pub fn return_to(&mut self, now: &mut Traced, visit: &Visit) {
        let cycle = visit.past.machine.cycles();
        self.checkpoints
            .retain(|moment| moment.machine.cycles() <= cycle);
        self.forget_inputs(self.inputs_before(cycle)..);
        visit.way.iter().for_each(|moment| self.checkpoint(moment));
        self.next_checkpoint = self.cycle(self.checkpoints.len() - 1) + INTERVAL;
        now.restore(&visit.past.moment());
    }
}

/// Whether a statement of the program is just about to start.
fn is_at_statement(Traced { machine, .. }: &Traced) -> bool {
    machine.registers().pc == STATEMENT
        && machine.is_rom(STATEMENT)
        && Statement::current(machine.memory()).is_some()
}

/// A moment of the past, replayed on a copy of the machine.
pub(super) struct Visit {
    pub past: Traced,
    way: Vec<Traced>,
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::machine::{Config, Machine, Rom};

    #[test]
    fn a_long_run_keeps_few_checkpoints_but_always_the_first() {
        let mut now = Traced::new(Machine::new(&Rom::built_in(), Config::default()));
        let mut history = History::starting_at(&now);
        let first = history.cycle(0);
        for _ in 0..2000 {
            now.run_until(now.machine.cycles() + 100);
            history.checkpoint(&now);
        }
        assert_eq!(
            (history.checkpoints.len(), history.cycle(0)),
            (MAX_CHECKPOINTS, first)
        );
    }

    #[test]
    fn inputs_are_forgotten_past_their_limit() {
        let mut now = Traced::new(Machine::new(&Rom::built_in(), Config::default()));
        let mut history = History::starting_at(&now);
        for _ in 0..20 {
            history.input(&mut now, Input::Type(vec![b'A'; 1 << 19]));
            history.input(&mut now, Input::Reset);
            now.run_until(now.machine.cycles() + 100);
            history.checkpoint(&now);
        }
        assert!(history.input_bytes <= MAX_INPUT_BYTES && history.inputs.len() < 20);
        assert!(history.inputs[0].0 >= history.cycle(0));
    }
}
