//! The places at which the run in `f64` goes another way.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::applesoft::twin::Step;
use crate::applesoft::{BasicError, Real};
use crate::audit::log::Log;

/// A statement that comes out differently in `f64`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fork {
    /// Its line.
    pub line: u16,
    /// How often it did.
    pub times: u64,
    /// What happened the first time.
    #[serde(flatten)]
    pub kind: ForkKind,
}

/// What differs at a [`Fork`], on the machine and in `f64`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum ForkKind {
    /// The way that an IF or an ON took, where 0 is on past it.
    Branch { machine: u32, f64: u32 },
    /// The passes of a loop. `None` is more than the other, in a loop that did not end at this NEXT.
    Loop {
        machine: Option<u64>,
        f64: Option<u64>,
    },
    /// The error that was raised, if any.
    Error {
        machine: Option<String>,
        f64: Option<String>,
    },
}

#[derive(Default)]
pub(super) struct Forks {
    /// By their steps.
    forks: BTreeMap<usize, Fork>,
    /// The NEXT whose loop one twin is still in.
    counting: Option<usize>,
}

impl Forks {
    #[cold]
    pub fn add(&mut self, index: usize, step: &Step, real: &Log<Real>, double: &Log<f64>) {
        let error = |raised: &[(BasicError, _)]| raised.first().map(|(error, _)| error.to_string());
        let fork = self.forks.entry(index).or_insert_with(|| {
            let kind = if real.raised != double.raised {
                ForkKind::Error {
                    machine: error(&real.raised),
                    f64: error(&double.raised),
                }
            } else if step.is_next() && real.way == double.way {
                self.counting = Some(index);
                let both_left = real.left_loops.len().min(double.left_loops.len());
                let [machine, f64] =
                    [&real.left_loops, &double.left_loops].map(|left| left.get(both_left).copied());
                ForkKind::Loop { machine, f64 }
            } else {
                ForkKind::Branch {
                    machine: real.way,
                    f64: double.way,
                }
            };
            Fork {
                line: step.line,
                times: 0,
                kind,
            }
        });
        fork.times += 1;
    }

    /// A twin that is running alone has ended these loops at the step `index`.
    pub fn count_passes(&mut self, index: usize, left_loops: &[u64], is_double: bool) {
        if self.counting == Some(index)
            && let Some(Fork {
                kind: ForkKind::Loop { machine, f64 },
                ..
            }) = self.forks.get_mut(&index)
        {
            let (own, other) = if is_double {
                (f64, *machine)
            } else {
                (machine, *f64)
            };
            *own = own.or(left_loops
                .last()
                .copied()
                .filter(|&passes| Some(passes) > other));
        }
    }

    pub fn stop_counting(&mut self) {
        self.counting = None;
    }

    pub fn finish(self) -> Vec<Fork> {
        self.forks.into_values().collect()
    }
}
