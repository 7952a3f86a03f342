//! Asks whether a program's results depend on the machine that ran it.
//!
//! An audit first runs a native twin beside the emulated machine, to show that the twin is
//! faithful. It then runs that twin in `f64`, and on a sound random generator.
//!
//! ```
//! use xval::applesoft::Source;
//! use xval::audit::{Options, Standing};
//!
//! let source = Source::read(b"10 INPUT X: PRINT (X + 1E-7) - X")?;
//! let options = Options { replies: "3\n".into(), ..Options::default() };
//! let audit = options.run(&source, &xval::Cancel::default())?;
//! assert_eq!((audit.twin, audit.sound), (Standing::Agrees, false));
//! assert_eq!((audit.printed[0].digits, audit.losses[0].line), (Some(2), 10));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod accuracy;
mod agreement;
mod log;
mod spread;
mod study;
mod tape;
mod verdict;

use std::io;

use serde::Serialize;

use self::accuracy::{Accuracy, Numbers};
pub use self::accuracy::{Fork, ForkKind, Loss, LossKind, Printed, Weakest};
pub use self::agreement::{Parting, Standing};
pub use self::spread::Spread;
pub use self::study::{PrintedInRun, RunAudit, StudyAudit};
use self::tape::{Generator, Replay, Tape};
use crate::applesoft::twin::{Code, Observer, Shown};
use crate::applesoft::{DrawCount, Program, Real, Rnd, Source, address};
use crate::harness::study::StudyError;
use crate::harness::{self, Batch, Cause, Host, StartError};
use crate::machine::{Config, Machine, Rom};
use crate::report::block::MarkedRow;
use crate::{Cancel, Cancelled};

/// The significant digits that PRINT gives.
const DIGITS: u8 = 9;
/// A printed number is sound if this many of its digits agree with `f64`.
pub const SOUND_DIGITS: u8 = 5;

/// How to audit a program.
#[derive(Clone, Debug)]
pub struct Options {
    /// The program's input, one reply to a line.
    pub replies: String,
    /// The machine stops after this many cycles, and the audit is of the run so far.
    pub max_cycles: u64,
    /// How often to rerun a program that uses RND, up to [`Options::MAX_RERUNS`]. By default 199
    /// times, or as few as 39 for a long run.
    pub reruns: Option<usize>,
}

/// Why there is no audit.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program could not be started.
    #[error(transparent)]
    Start(#[from] StartError),
    /// A study's machine could not be started.
    #[error(transparent)]
    Study(#[from] StudyError),
    /// The host failed.
    #[error(transparent)]
    Host(#[from] io::Error),
    /// It was stopped from outside.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What an audit found. It is shown through [`Results`](crate::report::Results) and
/// [`Report::audit`](crate::report::Report::audit).
#[derive(Clone, Debug, Serialize)]
pub struct Audit {
    /// How the twin stands to the machine.
    pub twin: Standing,
    /// The assignments and printed numbers that were compared.
    pub compared: u64,
    /// Those that differ in the statement at which the two first disagree. An error or a jump counts as one.
    pub differing: u64,
    /// The values and errors that only the machine could know, which the twin took from it.
    pub trusted: u64,
    /// The statements that both ran.
    pub statements: u64,
    /// Where the twin left the machine, unless they agree.
    pub parting: Option<Parting>,
    /// How the run ended, as [`End::name`](harness::End::name) has it, unless the twin left it first.
    pub end: Option<&'static str>,
    /// The same in words.
    pub message: Option<String>,
    /// The printed numbers: the first 100,000, and the first ten from each place in the program.
    pub printed: Vec<Printed>,
    /// The totals over all printed numbers.
    pub numbers: NumberCount,
    /// The least accurate number of each line that prints one with a wrong digit.
    pub weakest: Vec<Weakest>,
    /// The lines that lose a digit or more: first those whose errors are printed, and the worst first.
    pub losses: Vec<Loss>,
    /// The branches, loops and errors that come out differently in `f64`.
    pub forks: Vec<Fork>,
    /// The first line from which the strings that are printed differ in `f64`.
    pub other_text: Option<u16>,
    /// The use of RND.
    pub rnd: Randomness,
    /// Whether the twin agrees, and nothing was found against the output.
    pub sound: bool,
    /// One sentence on what can be trusted.
    pub verdict: String,
    /// The statements that were run again in `f64`, and whether they are the whole run.
    #[serde(skip)]
    pub(crate) analysed: u64,
    #[serde(skip)]
    pub(crate) is_whole: bool,
    #[serde(skip)]
    pub(crate) rows: Vec<MarkedRow>,
    #[serde(skip)]
    pub(crate) is_output_cut: bool,
    #[serde(skip)]
    pub(crate) program: Program,
}

/// How a run's printed numbers fare in `f64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct NumberCount {
    /// How many the machine printed.
    pub count: u64,
    /// Those that agree in fewer than [`SOUND_DIGITS`].
    pub weak: u64,
    /// Those in whose place the run in `f64` printed none.
    pub unpaired: u64,
    /// Those that only that run printed.
    pub only_in_f64: u64,
    /// The fewest digits in which any pair agrees.
    pub least_digits: Option<u8>,
}

/// A run's use of RND.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Randomness {
    /// Its draws and repeats.
    #[serde(flatten)]
    pub count: DrawCount,
    /// How often it was run again on a sound generator.
    pub reruns: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            replies: String::new(),
            max_cycles: u64::MAX,
            reruns: None,
        }
    }
}

impl From<&Numbers> for NumberCount {
    fn from(numbers: &Numbers) -> Self {
        let least = numbers.weakest.values().map(|weakest| weakest.digits).min();
        Self {
            count: numbers.count,
            weak: numbers.weak,
            unpaired: numbers.count - numbers.paired,
            only_in_f64: numbers.double_count - numbers.paired,
            least_digits: least.or((numbers.paired > 0).then_some(DIGITS)),
        }
    }
}

impl Options {
    /// More reruns than this are not made.
    pub const MAX_RERUNS: usize = 9999;

    /// Audits a program on a machine with the built-in ROM, just switched on.
    pub fn run(&self, source: &Source, cancel: &Cancel) -> Result<Audit, Error> {
        let mut machine = harness::boot(&Rom::built_in(), Config::default())?;
        harness::load(&mut machine, source.program())?;
        harness::start(&mut machine)?;
        self.run_on(
            &mut machine,
            source.program(),
            &mut Unheard(Batch::new(&*self.replies)),
            cancel,
        )
    }

    /// Audits the program that [`harness::start`] has begun on any machine. Its replies come from `host`.
    pub fn run_on(
        &self,
        machine: &mut Machine,
        program: &Program,
        host: &mut impl Host,
        cancel: &Cancel,
    ) -> Result<Audit, Error> {
        self.run_code(machine, program, &Code::new(program), host, cancel)
    }

    fn run_code(
        &self,
        machine: &mut Machine,
        program: &Program,
        code: &Code,
        host: &mut impl Host,
        cancel: &Cancel,
    ) -> Result<Audit, Error> {
        let agreement = agreement::follow(machine, code, host, self.max_cycles, cancel)?;
        cancel.check()?;
        let (parting, end) = (agreement.parting, agreement.end);
        let twin = parting
            .as_ref()
            .map_or(Standing::Agrees, |parting| parting.standing);
        // A twin that is not faithful has nothing to say about the program.
        let tape = agreement.tape.filter(|_| twin != Standing::Disagrees);
        let ends_itself = end.as_ref().is_some_and(|end| {
            matches!(
                end.cause(),
                None | Some(Cause::Stop | Cause::Error(_) | Cause::Disk(_))
            )
        });
        let is_whole = ends_itself && tape.as_ref().is_some_and(|tape| !tape.is_cut);
        let (mut accuracy, mut reruns) = (Accuracy::default(), 0);
        if let Some(tape) = &tape {
            accuracy = accuracy::measure(code, tape, cancel)?;
            if agreement.draws.draws > 0 && accuracy.numbers.count > 0 {
                reruns = self
                    .reruns
                    .unwrap_or(spread::default_reruns(tape))
                    .min(Self::MAX_RERUNS);
            }
            if reruns > 0 {
                // Other random numbers may well make a longer run.
                let max_steps = if is_whole {
                    4 * tape.steps + 100_000
                } else {
                    tape.steps
                };
                spread::place(
                    &mut accuracy.numbers.printed,
                    (code, tape),
                    reruns,
                    max_steps,
                    cancel,
                )?;
            }
        }
        let mut audit = Audit {
            twin,
            compared: agreement.compared,
            differing: parting.as_ref().map_or(0, |parting| parting.differing),
            trusted: agreement.trusted,
            statements: agreement.statements,
            parting,
            end: end.as_ref().map(|end| end.name()),
            message: end.map(|end| end.to_string()),
            numbers: NumberCount::from(&accuracy.numbers),
            printed: accuracy.numbers.printed,
            weakest: accuracy.numbers.weakest.into_values().collect(),
            losses: accuracy.losses,
            forks: accuracy.forks,
            other_text: accuracy.other_text,
            rnd: Randomness {
                count: agreement.draws,
                reruns,
            },
            sound: false,
            verdict: String::new(),
            analysed: tape.map_or(0, |tape| tape.steps.min(agreement.statements)),
            is_whole,
            rows: accuracy.rows,
            is_output_cut: accuracy.is_output_cut,
            program: program.clone(),
        };
        audit.sound = twin == Standing::Agrees && audit.doubts().is_empty();
        audit.verdict = audit.sentence();
        Ok(audit)
    }
}

/// A host that gives its input and keeps no output, of which there may be any amount.
struct Unheard(Batch);

impl Host for Unheard {
    fn write(&mut self, _text: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn read(&mut self, request: harness::Request) -> io::Result<harness::Input> {
        self.0.read(request)
    }
}

/// Runs the twin alone, in Applesoft's arithmetic, and gives each number that it prints to `print`.
///
/// There is no machine, so nothing vouches for the run. It ends with the program, after `max_statements`,
/// or where it needs what only a machine can know. Returns the number of statements run.
pub fn run_twin(
    program: &Program,
    replies: &[&str],
    rnd: Rnd,
    max_statements: u64,
    print: impl FnMut(Real),
) -> u64 {
    struct Printer<F>(F);
    impl<F: FnMut(Real)> Observer<Real> for Printer<F> {
        fn show(&mut self, shown: Shown<Real, &[u8]>) {
            if let Shown::Number(_, number) = shown {
                self.0(number);
            }
        }
    }
    let lomem = address::PROGRAM + program.image().len() as u16;
    let (code, mut tape) = (
        Code::new(program),
        Tape::new(rnd, [lomem, address::RAM_END]),
    );
    replies
        .iter()
        .for_each(|reply| tape.add_reply(Ok(reply.as_bytes())));
    let mut replay = Replay::new(&code, &tape, Generator::Applesoft(rnd), Printer(print));
    replay.run_to(max_statements);
    replay.steps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fault_planted_in_the_twin_is_named_by_line_and_variable() {
        let read = |listing: &str| Program::read(listing.as_bytes()).unwrap();
        let program = read("10 DIM A(3): FOR I = 1 TO 3\n20 A(I) = 1 * (I + 16777215): NEXT");
        // A twin that takes the operands in the other order misses a quirk of multiplication.
        let mut code = Code::new(&read(
            "10 DIM A(3): FOR I = 1 TO 3\n20 A(I) = (I + 16777215) * 1: NEXT",
        ));
        code.image = Code::new(&program).image;
        let mut machine = harness::boot(&Rom::built_in(), Config::default()).unwrap();
        harness::load(&mut machine, &program).unwrap();
        harness::start(&mut machine).unwrap();
        let (host, cancel) = (&mut Batch::default(), Cancel::default());
        let audit = Options::default()
            .run_code(&mut machine, &program, &code, host, &cancel)
            .unwrap();
        let parting = audit.parting.unwrap();
        assert_eq!(
            (audit.twin, parting.line, parting.variable),
            (Standing::Disagrees, Some(20), Some("A(2)".into()))
        );
    }
}
