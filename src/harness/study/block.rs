//! One `RUN` of a study's listing, and the results that it reports on the way.

use super::{Listing, StudyError};
use crate::applesoft::address;
use crate::applesoft::{Real, Variables};
use crate::harness::{Cause, End, Event, Follower, Request, Watch, load};
use crate::machine::Machine;
use crate::machine::video::Picture;

/// A listing calls this address when a record's variables are ready.
const REPORT: u16 = 768;

/// What a study's listing reports, as `N` variables at a time.
pub(super) struct Layout<const N: usize> {
    /// What one report describes, such as a subject.
    pub record: &'static str,
    /// Each variable's name in BASIC and its meaning.
    pub quantities: [(&'static str, &'static str); N],
}

/// What to run, and what to expect of it. `plan` is the study's own.
pub(super) struct Block<'a, P> {
    /// Counted from 1 over the whole study.
    pub number: usize,
    pub listing: &'a Listing,
    /// The answers in words, for messages.
    pub conditions: String,
    /// The replies to the listing's questions, in order.
    pub answers: Vec<String>,
    pub records: u64,
    /// The most cycles from one report to the next.
    pub patience: u64,
    pub plan: P,
}

/// What a block left behind.
pub(super) struct Played<const N: usize> {
    pub records: Vec<[Real; N]>,
    pub cycles: u64,
    pub screen: Vec<String>,
    pub picture: Picture,
}

impl<P> Block<'_, P> {
    /// Loads and runs the listing on a machine that awaits a command.
    pub fn play<const N: usize>(
        &self,
        machine: &mut Machine,
        layout: &Layout<N>,
        progress: &dyn Fn(),
    ) -> Result<Played<N>, StudyError> {
        load(machine, &self.listing.program)?;
        machine.type_keys(format!("RUN\n{}\n", self.answers.join("\n")));
        let start = machine.cycles();
        let mut follower = Follower::running(machine);
        let addresses = vec![REPORT];
        follower.watch(
            machine,
            Watch {
                addresses,
                ..Watch::default()
            },
        );
        let records = self.collect(machine, &mut follower, layout, progress);
        follower.detach(machine);
        let records = records.map_err(|cause| StudyError::Program {
            listing: self.listing.name.to_owned(),
            block: self.number,
            conditions: self.conditions.clone(),
            cause,
        })?;
        // Unasked answers would be taken for line numbers at the prompt.
        machine.discard_typed_keys();
        Ok(Played {
            records,
            cycles: machine.cycles() - start,
            screen: machine.screen_text(),
            picture: Picture::new(machine.memory(), machine.video_switches(), false),
        })
    }

    fn collect<const N: usize>(
        &self,
        machine: &mut Machine,
        follower: &mut Follower,
        layout: &Layout<N>,
        progress: &dyn Fn(),
    ) -> Result<Vec<[Real; N]>, String> {
        let (record, expected) = (layout.record, self.records);
        let mut records = Vec::new();
        let mut addresses = None;
        let mut deadline = machine.cycles() + self.patience;
        loop {
            match follower.advance(machine, deadline) {
                Event::Address(REPORT) if records.len() as u64 == expected => {
                    return Err(format!(
                        "it reports more than the {expected} {record}(s) asked for"
                    ));
                }
                Event::Address(REPORT) => {
                    let found = addresses.map_or_else(|| layout.locate(machine), Ok)?;
                    addresses = Some(found);
                    records.push(found.map(|address| read(machine, address)));
                    deadline = machine.cycles() + self.patience;
                    progress();
                }
                Event::Prompt(end) if records.len() as u64 == expected && end.name() != "error" => {
                    return Ok(records);
                }
                Event::Prompt(end @ End::Early { .. }) | Event::Stuck(end) => {
                    return Err(end.to_string());
                }
                Event::Prompt(_) => {
                    return Err(format!(
                        "it ended after reporting {} of {expected} {record}(s) with CALL {REPORT}; \
                         its last words were \"{}\"",
                        records.len(),
                        last_words(machine),
                    ));
                }
                Event::Tick => {
                    return Err(format!(
                        "it seems never to return: {} ({} million cycles with no new {record} and no end)",
                        follower.end(machine, Cause::CycleLimit),
                        self.patience / 1_000_000,
                    ));
                }
                Event::Wants(Request::Line | Request::Key) => {
                    return Err(format!(
                        "{}, at \"{}\"",
                        follower.end(machine, Cause::OutOfInput),
                        last_words(machine)
                    ));
                }
                _ => {}
            }
        }
    }
}

impl<const N: usize> Layout<N> {
    /// Where the variables are. Applesoft never moves a simple variable while a program runs.
    fn locate(&self, machine: &Machine) -> Result<[u16; N], String> {
        let variables: Vec<_> = Variables::new(machine.memory()).simple().collect();
        let mut addresses = [0; N];
        for (address, (name, meaning)) in addresses.iter_mut().zip(self.quantities) {
            let variable = variables.iter().find(|variable| variable.name == name);
            let missing =
                || format!("it reaches CALL {REPORT} without setting {name}, the {meaning}");
            *address = variable.ok_or_else(missing)?.address;
        }
        Ok(addresses)
    }
}

fn read(machine: &Machine, address: u16) -> Real {
    Real::from_packed([0, 1, 2, 3, 4].map(|offset| machine.peek(address.wrapping_add(offset))))
}

/// The last row with text at or above the cursor, which is where an error message stands.
fn last_words(machine: &Machine) -> String {
    let rows = machine
        .screen_text()
        .into_iter()
        .take(usize::from(machine.peek(address::CURSOR_ROW)) + 1);
    rows.rev().find(|row| !row.is_empty()).unwrap_or_default()
}
