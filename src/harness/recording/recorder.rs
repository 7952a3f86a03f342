//! Turns a follower's events into rows of values, and into a count of random numbers.

use super::probes::{Probes, Source, When};
use crate::applesoft::address::{ACCUMULATOR, RND, RND_SEED};
use crate::applesoft::{self, Answer, DrawCount, Draws, Real, Rnd, Variables};
use crate::harness::{Event, Statements, Watch};
use crate::machine::{Machine, Stop};
use crate::report::text::count;

/// Rides along with one run. It only looks, so the run is the same without it, cycle for cycle.
pub struct Recorder {
    probes: Probes,
    row: Row,
    coverage: Coverage,
    draws: Draws,
    /// The cycle of the latest call of `RND`. A machine can stop twice in one place.
    last_call: Option<u64>,
}

/// What was recorded at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    /// The moment.
    pub when: When,
    /// How many times it has come in this run, from 1.
    pub hit: u64,
    /// The expressions' values in order, an array's with its first subscript varying fastest.
    pub values: Vec<Value>,
    pub(super) shape: Shape,
}

/// Which columns a row's values belong to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Shape {
    /// An index of [`Probes::points`].
    pub point: usize,
    /// The dimensions of each of its arrays. One that doesn't exist has none.
    pub arrays: Vec<Vec<usize>>,
}

/// A recorded value.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// A number, rounded as a variable would hold it.
    Number(Real),
    /// A string, with its control characters depicted.
    Text(String),
    /// A numeric variable that has yet to be set, which BASIC takes for 0.
    Unset,
    /// A string variable that has yet to be set, or an expression that fails.
    Blank,
}

/// How much of what was asked for has been found, in one run or many.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Coverage {
    /// For each of [`Probes::points`].
    hits: Vec<u64>,
    /// For each of [`Probes::columns`].
    columns: Vec<Finds>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Finds {
    found: u64,
    missed: u64,
    /// Why a formula first failed.
    error: Option<String>,
}

impl Recorder {
    /// One that has seen nothing yet.
    pub fn new(probes: Probes) -> Self {
        Recorder {
            row: Row {
                when: When::End,
                hit: 0,
                values: Vec::new(),
                shape: Shape::default(),
            },
            coverage: Coverage::of(&probes),
            probes,
            draws: Draws::default(),
            last_call: None,
        }
    }

    /// The events that it needs.
    pub fn watch(&self) -> Watch {
        let calls = self
            .probes
            .points
            .iter()
            .filter_map(|point| match point.when {
                When::Call(address) => Some(address),
                _ => None,
            });
        let lines = Vec::from_iter(self.probes.lines());
        Watch {
            statements: if lines.is_empty() {
                Statements::None
            } else {
                Statements::Lines(lines)
            },
            addresses: calls.chain([RND]).collect(),
        }
    }

    /// Calls `run` until it stops anywhere but at `RND`. Draws are counted more cheaply here than as events.
    #[inline]
    pub fn advance(
        &mut self,
        machine: &mut Machine,
        mut run: impl FnMut(&mut Machine) -> Stop,
    ) -> Stop {
        loop {
            match run(machine) {
                Stop::Address(RND) => self.count_draw(machine),
                stop => return stop,
            }
        }
    }

    /// The row, if `event` is one of the moments to record.
    #[inline]
    pub fn notice(&mut self, event: &Event, machine: &Machine) -> Option<&Row> {
        let when = match *event {
            Event::Address(RND) => {
                self.count_draw(machine);
                return None;
            }
            Event::Address(address) => When::Call(address),
            Event::Statement(statement) => When::Line(statement.line),
            Event::Prompt(ref end) if end.is_normal() => When::End,
            _ => return None,
        };
        let point = self
            .probes
            .points
            .iter()
            .position(|point| point.when == when)?;
        self.read(point, machine.memory());
        Some(&self.row)
    }

    /// The count of the run's random numbers so far.
    pub fn rnd(&self) -> DrawCount {
        self.draws.count()
    }

    /// What it records.
    pub fn probes(&self) -> &Probes {
        &self.probes
    }

    /// The run's random numbers, and what was found of the values.
    pub fn finish(self) -> (Draws, Coverage) {
        (self.draws, self.coverage)
    }

    /// The ROM is about to work the number out from its seed. Knowing how saves a second stop to see it.
    #[inline]
    fn count_draw(&mut self, machine: &Machine) {
        let now = Some(machine.cycles());
        if machine.is_rom(RND) && std::mem::replace(&mut self.last_call, now) != now {
            let seed = [0, 1, 2, 3, 4].map(|offset| machine.peek(RND_SEED + offset));
            let sign = match (machine.peek(ACCUMULATOR), machine.peek(ACCUMULATOR + 5)) {
                (0, _) => Real::ZERO,
                (_, 0x80..) => -Real::ONE,
                _ => Real::ONE,
            };
            self.draws.call(&mut Rnd::from_packed(seed), sign);
        }
    }

    fn read(&mut self, point: usize, memory: &[u8; 0x10000]) {
        let (row, variables) = (&mut self.row, Variables::new(memory));
        self.coverage.hits[point] += 1;
        (row.when, row.hit) = (self.probes.points[point].when, self.coverage.hits[point]);
        row.values.clear();
        row.shape.arrays.clear();
        row.shape.point = point;
        for &column in &self.probes.points[point].columns {
            let finds = &mut self.coverage.columns[column];
            let is_found = match &self.probes.columns[column].source {
                Source::Variable(name) => {
                    let value = variables.spelt(name.as_bytes());
                    let unset = if name.ends_with('$') {
                        Value::Blank
                    } else {
                        Value::Unset
                    };
                    row.values
                        .push(value.map_or(unset, |value| Answer::from(value).into()));
                    value.is_some()
                }
                Source::Array(name) => {
                    let array = variables.array(name);
                    if let Some(array) = &array {
                        let end = row.values.len() + array.dimensions.iter().product::<usize>();
                        row.values
                            .extend(array.values().map(Answer::from).map(Value::from));
                        row.values.resize(end, Value::Blank);
                    }
                    let is_found = array.is_some();
                    row.shape
                        .arrays
                        .push(array.map_or(Vec::new(), |array| array.dimensions));
                    is_found
                }
                Source::Formula(formula) => {
                    let value = formula.answer(memory);
                    let is_found = value.is_ok();
                    row.values
                        .push(value.map(Value::from).unwrap_or_else(|error| {
                            finds.error.get_or_insert_with(|| error.to_string());
                            Value::Blank
                        }));
                    is_found
                }
            };
            *(if is_found {
                &mut finds.found
            } else {
                &mut finds.missed
            }) += 1;
        }
    }
}

impl From<Answer> for Value {
    fn from(answer: Answer) -> Self {
        match answer {
            Answer::Number(number) => Value::Number(number),
            Answer::Text(codes) => Value::Text(applesoft::printable(&codes)),
        }
    }
}

impl Coverage {
    /// Of no run at all.
    pub fn of(probes: &Probes) -> Coverage {
        Coverage {
            hits: vec![0; probes.points.len()],
            columns: vec![Finds::default(); probes.columns.len()],
        }
    }

    /// Adds that of another run of the same probes.
    pub fn absorb(&mut self, other: &Coverage) {
        for (hits, more) in self.hits.iter_mut().zip(&other.hits) {
            *hits += more;
        }
        for (finds, more) in self.columns.iter_mut().zip(&other.columns) {
            finds.found += more.found;
            finds.missed += more.missed;
            finds.error = finds.error.take().or_else(|| more.error.clone());
        }
    }

    /// A clause for each moment that never came, each name that never existed, and each formula that failed.
    pub fn gaps(&self, probes: &Probes) -> Vec<String> {
        let points = probes.points.iter().zip(&self.hits);
        let unreached = points
            .filter(|&(_, &hits)| hits == 0)
            .map(|(point, _)| format!("{} was never reached, so it has no rows", point.when));
        let columns = probes.columns.iter().zip(&self.columns);
        let unread = columns.filter_map(|(column, finds)| {
            let (
                name,
                Finds {
                    found,
                    missed,
                    error,
                },
            ) = (&column.name, finds);
            match error {
                Some(error) => Some(format!(
                    "{name} is left empty in {} of its {} rows, the first time for this: {error}",
                    count(*missed),
                    count(found + missed)
                )),
                None => (*found == 0 && *missed > 0)
                    .then(|| format!("{name} had not been set in any of its rows")),
            }
        });
        unreached.chain(unread).collect()
    }
}
