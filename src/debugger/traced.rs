//! A machine together with its follower, which travel through time as one.

use serde::{Deserialize, Serialize};

use crate::harness::{Event, Follower, Phase, Statements, Watch};
use crate::machine::{Machine, MachineState};

/// A moment to return to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Moment {
    pub machine: MachineState,
    #[serde(default)]
    pub phase: Phase,
}

#[derive(Clone)]
pub(super) struct Traced {
    pub machine: Machine,
    pub follower: Follower,
}

impl Traced {
    pub fn new(mut machine: Machine) -> Self {
        let follower = Follower::new(&mut machine);
        Self { machine, follower }
    }

    pub fn phase(&self) -> &Phase {
        self.follower.phase()
    }

    pub fn watch(&mut self, at_statements: bool, addresses: Vec<u16>) {
        let statements = if at_statements {
            Statements::All
        } else {
            Statements::None
        };
        self.follower.watch(
            &mut self.machine,
            Watch {
                statements,
                addresses,
            },
        );
    }

    pub fn moment(&self) -> Moment {
        Moment {
            machine: self.machine.state(),
            phase: self.phase().clone(),
        }
    }

    pub fn restore(&mut self, moment: &Moment) {
        self.machine.restore(&moment.machine);
        self.follower
            .restore(&mut self.machine, moment.phase.clone());
    }

    /// Runs to the machine's next stop. It may return without having moved.
    #[inline(always)]
    pub fn run_until(&mut self, cycle: u64) -> Option<Event> {
        let stop = self.machine.run_until(cycle);
        self.follower.observe(&mut self.machine, stop)
    }
}
