//! The second step: the same run in Applesoft's arithmetic and in `f64`, side by side.
//!
//! Each twin goes its own way. Where they part, the one that is behind runs alone until they meet again.

mod forks;
mod losses;
mod numbers;
mod output;

use std::cmp::Ordering;
use std::hash::Hasher;

use rustc_hash::FxHasher;

use self::forks::Forks;
pub use self::forks::{Fork, ForkKind};
use self::losses::Losses;
pub use self::losses::{Loss, LossKind};
pub(super) use self::numbers::Numbers;
pub use self::numbers::{Printed, Weakest};
use self::output::Output;
use super::log::Log;
use super::tape::{Generator, Replay, Tape};
use crate::applesoft::Real;
use crate::applesoft::twin::{Arithmetic, Code, Shown, Step};
use crate::report::block::MarkedRow;
use crate::{Cancel, Cancelled};

/// The `f64` twin may take twice the machine's steps, and this many more.
const SPARE_STEPS: u64 = 1_000_000;
const STEPS_BETWEEN_CHECKS: u64 = 1 << 16;

#[derive(Default)]
pub(super) struct Accuracy {
    pub numbers: Numbers,
    pub rows: Vec<MarkedRow>,
    pub is_output_cut: bool,
    pub losses: Vec<Loss>,
    pub forks: Vec<Fork>,
    /// The first line from which the printed strings differ.
    pub other_text: Option<u16>,
}

/// A twin, and a hash of the strings that it has printed since the two were last together.
struct Side<'t, N> {
    replay: Replay<'t, N, Log<N>>,
    text: FxHasher,
}

impl<'t, N: Arithmetic> Side<'t, N> {
    fn new(code: &'t Code, tape: &'t Tape) -> Self {
        Self {
            replay: Replay::new(code, tape, Generator::Applesoft(tape.rnd), Log::default()),
            text: FxHasher::default(),
        }
    }

    #[inline]
    fn log(&self) -> &Log<N> {
        &self.replay.twin.observer
    }

    #[inline]
    fn step(&mut self) {
        self.replay.twin.observer.clear();
        self.replay.step();
        let codes = self.replay.twin.observer.texts().flatten();
        codes.for_each(|&code| self.text.write_u8(code));
    }

    /// How far it has got: by its input, and then by its place within its subroutines.
    fn progress(&self) -> impl Iterator<Item = usize> {
        let twin = &self.replay.twin;
        let replies = if self.replay.is_over() {
            usize::MAX
        } else {
            twin.world.replies
        };
        // A subroutine lies between its GOSUB and the step after it.
        let callers = twin
            .subroutines()
            .map(|back| 2 * back - 1)
            .filter(|_| !self.replay.is_over());
        [replies]
            .into_iter()
            .chain(callers)
            .chain([2 * twin.position()])
    }
}

struct Pair<'t> {
    real: Side<'t, Real>,
    double: Side<'t, f64>,
    /// The line at which they parted, while they are apart.
    parted: Option<u16>,
    numbers: Numbers,
    output: Output,
    losses: Losses,
    forks: Forks,
    other_text: Option<u16>,
}

pub(super) fn measure(code: &Code, tape: &Tape, cancel: &Cancel) -> Result<Accuracy, Cancelled> {
    let mut pair = Pair {
        real: Side::new(code, tape),
        double: Side::new(code, tape),
        parted: None,
        numbers: Numbers::default(),
        output: Output::default(),
        losses: Losses::default(),
        forks: Forks::default(),
        other_text: None,
    };
    for turn in 0.. {
        if turn % STEPS_BETWEEN_CHECKS == 0 {
            cancel.check()?;
        }
        let (real, double) = (&pair.real.replay, &pair.double.replay);
        let real_step = real.twin.upcoming().filter(|_| real.steps < tape.steps);
        let is_double_done = double.is_over() || double.steps >= 2 * tape.steps + SPARE_STEPS;
        let order = match pair.parted {
            _ if is_double_done => Ordering::Less,
            None => Ordering::Equal,
            _ => pair.real.progress().cmp(pair.double.progress()),
        };
        match (order, real_step) {
            (Ordering::Equal, Some(step)) => pair.step_both(step),
            (Ordering::Less, Some(step)) => pair.step_real(step),
            (Ordering::Greater, _) => pair.step_double(),
            _ => break,
        }
    }
    pair.regroup();
    let (rows, is_output_cut) = pair.output.finish(&pair.numbers.printed);
    Ok(Accuracy {
        numbers: pair.numbers,
        rows,
        is_output_cut,
        losses: pair.losses.finish(),
        forks: pair.forks.finish(),
        other_text: pair.other_text,
    })
}

impl Pair<'_> {
    #[inline]
    fn step_real(&mut self, step: &Step) {
        let index = self.real.replay.twin.position();
        self.real.step();
        let log = &self.real.replay.twin.observer;
        for shown in &log.shown {
            match *shown {
                Shown::Number(site, value) => {
                    let text = value.to_string();
                    let kept = self.numbers.add_real(site, step.line, value, &text);
                    self.output.number(&text, kept);
                }
                ref other => self.output.show(other, &log.codes),
            }
        }
        if self.parted.is_some() {
            self.forks.count_passes(index, &log.left_loops, false);
        }
    }

    #[inline]
    fn step_double(&mut self) {
        let index = self.double.replay.twin.position();
        self.double.step();
        let log = self.double.log();
        for shown in &log.shown {
            if let Shown::Number(site, value) = *shown {
                self.numbers.add_double(site, value);
            }
        }
        if self.parted.is_some() {
            self.forks.count_passes(index, &log.left_loops, true);
        }
    }

    #[inline]
    fn step_both(&mut self, step: &Step) {
        if self.parted.is_some() {
            self.regroup();
        }
        let index = self.real.replay.twin.position();
        self.step_real(step);
        self.step_double();
        let (real, double) = (&self.real.replay.twin, &self.double.replay.twin);
        let (real_log, double_log) = (&real.observer, &double.observer);
        if real.position() != double.position()
            || real_log.way != double_log.way
            || real_log.raised != double_log.raised
        {
            self.forks.add(index, step, real_log, double_log);
            self.parted = Some(step.line);
            return;
        }
        self.losses.note(
            step.line,
            (real_log, &real.store),
            (double_log, &double.store),
        );
        if !real_log.shown.is_empty() {
            self.compare_text(step.line);
        }
    }

    /// What one printed and the other did not has no counterpart.
    fn regroup(&mut self) {
        if let Some(line) = self.parted.take() {
            self.numbers.forget_unpaired();
            self.forks.stop_counting();
            self.compare_text(line);
        }
    }

    fn compare_text(&mut self, line: u16) {
        let [real, double] = [&mut self.real.text, &mut self.double.text].map(std::mem::take);
        if real.finish() != double.finish() {
            self.other_text.get_or_insert(line);
        }
    }
}
