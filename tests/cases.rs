//! Keys typed at our ROM give what they gave at Apple's. Each recorded case is a test on each core:
//! `cargo test --test cases onerr` runs those with that in their names.

#[expect(unused, reason = "the suite uses the rest")]
#[path = "suite/support/mod.rs"]
mod support;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use itertools::Itertools;
use libtest_mimic::{Arguments, Failed, Trial};
use xval::cpu::Core;
use xval::harness::{Record, record};
use xval::machine::{Config, Machine, Rom};

/// Each holds a folder for each topic.
const COLLECTIONS: [&str; 2] = ["applesoft/cases", "applesoft/software-cases"];

fn main() -> ExitCode {
    let collections = COLLECTIONS.into_iter().filter_map(support::shared);
    let topics = collections
        .flat_map(|folder| entries(&folder))
        .filter(|topic| topic.is_dir());
    let cases = topics
        .flat_map(|topic| entries(&topic))
        .filter_map(Case::at);
    let (with_card, without): (Vec<_>, _) =
        cases.partition(|case| case.name.starts_with("language-card::"));
    let trials = trials(with_card, true).chain(trials(without, false));
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    entries
        .map(|entry| entry.unwrap().path())
        .sorted()
        .collect()
}

fn trials(cases: Vec<Case>, language_card: bool) -> impl Iterator<Item = Trial> {
    let switched_on = move |core| {
        let config = Config {
            core,
            language_card,
            quiet_io: true,
        };
        Machine::new(&Rom::built_in(), config)
    };
    let all = cases.clone();
    let translated = Arc::new(LazyLock::new(move || {
        translated(switched_on(Core::Fast), &all)
    }));
    cases.into_iter().flat_map(move |case| {
        let (same, translated) = (case.clone(), Arc::clone(&translated));
        [
            Trial::test(format!("reference::{}", case.name), move || {
                case.check(switched_on(Core::Reference))
            }),
            Trial::test(format!("fast::{}", same.name), move || {
                same.check(Machine::clone(&translated))
            }),
        ]
    })
}

/// Most cases end before the fast core would translate unasked, so it is first shown them all.
fn translated(mut machine: Machine, cases: &[Case]) -> Machine {
    let power_on = machine.state();
    for case in cases {
        case.records(&mut machine);
        machine.restore(&power_on);
    }
    machine.translate_now();
    machine
}

#[derive(Clone)]
struct Case {
    /// As `topic::case`.
    name: String,
    keys: PathBuf,
}

impl Case {
    fn at(keys: PathBuf) -> Option<Self> {
        let [topic, case] =
            [keys.parent()?.file_name()?, keys.file_stem()?].map(|name| name.display());
        let name = format!("{topic}::{case}");
        (keys.extension()? == "keys").then_some(Self { name, keys })
    }

    /// Apple's record, and ours.
    fn records(&self, machine: &mut Machine) -> (Record, Record) {
        let json = fs::read(self.keys.with_extension("json")).unwrap();
        let expected: Record = serde_json::from_slice(&json).unwrap();
        let max_cycles = 20 * expected.cycles_after_last_key + 50_000_000;
        let actual = record(machine, &fs::read(&self.keys).unwrap(), max_cycles);
        (expected, actual)
    }

    fn check(&self, mut machine: Machine) -> Result<(), Failed> {
        let (expected, actual) = self.records(&mut machine);
        if let Some(difference) = difference(&expected, &actual) {
            return Err(difference.into());
        }
        if self.name.starts_with("timing::") {
            let ratio = actual.cycles_after_last_key as f64 / expected.cycles_after_last_key as f64;
            let finding = format!("{}: {ratio:.3} times Apple's cycles", self.name);
            if ratio > 1.1 {
                return Err(finding.into());
            }
            println!("{finding}");
        }
        Ok(())
    }
}

fn difference(expected: &Record, actual: &Record) -> Option<String> {
    if expected.output != actual.output {
        let common = expected
            .output
            .bytes()
            .zip(actual.output.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        let excerpt = |output: &str| format!("{:.70}", &output[common.saturating_sub(30)..]);
        return Some(format!(
            "output {:?} should be {:?}",
            excerpt(&actual.output),
            excerpt(&expected.output)
        ));
    }
    let [expected, actual] = [expected, actual].map(|record| serde_json::to_value(record).unwrap());
    let fields = [
        "end",
        "screen",
        "text_crc",
        "hires1_crc",
        "hires2_crc",
        "switches",
    ];
    let field = fields
        .into_iter()
        .find(|&field| expected[field] != actual[field])?;
    Some(format!(
        "{field} {} should be {}",
        actual[field], expected[field]
    ))
}
