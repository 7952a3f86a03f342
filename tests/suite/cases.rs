//! Keys typed at our ROM give what they gave at Apple's, on both cores.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use xval::cpu::Core;
use xval::harness::{Record, record};
use xval::machine::{Config, Machine, Rom};

use crate::support::shared;

/// Each case's `.keys` file.
fn cases(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect::<Vec<_>>()
    };
    let files = entries(folder)
        .into_iter()
        .filter(|topic| topic.is_dir())
        .flat_map(|topic| entries(&topic));
    let mut cases: Vec<_> = files
        .filter(|file| {
            file.extension()
                .is_some_and(|extension| extension == "keys")
        })
        .collect();
    cases.sort();
    cases
}

fn switched_on(core: Core) -> Machine {
    Machine::new(
        &Rom::built_in(),
        Config {
            core,
            quiet_io: true,
            ..Config::default()
        },
    )
}

/// Apple's record of a case, and ours.
fn records(case: &Path, machine: &mut Machine) -> (Record, Record) {
    let expected: Record =
        serde_json::from_slice(&fs::read(case.with_extension("json")).unwrap()).unwrap();
    let max_cycles = 20 * expected.cycles_after_last_key + 50_000_000;
    (
        expected,
        record(machine, &fs::read(case).unwrap(), max_cycles),
    )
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

fn assert_all_pass(
    folder: &Path,
    cases: &[PathBuf],
    fault: impl Fn(&Path) -> Option<String> + Sync,
) {
    assert!(!cases.is_empty(), "no cases in {}", folder.display());
    let describe = |case: &PathBuf| {
        fault(case).map(|fault| {
            format!(
                "{}: {fault}",
                case.strip_prefix(folder)
                    .unwrap()
                    .with_extension("")
                    .display()
            )
        })
    };
    let failures: Vec<String> = cases.par_iter().filter_map(describe).collect();
    assert!(
        failures.is_empty(),
        "{}\n{} of {} cases fail",
        failures.join("\n"),
        failures.len(),
        cases.len()
    );
}

fn assert_all_match(folder: &Path, machine: Machine) {
    assert_all_pass(folder, &cases(folder), |case| {
        let (expected, actual) = records(case, &mut machine.clone());
        difference(&expected, &actual)
    });
}

#[test]
fn all_match_on_the_reference_core() {
    let Some(folder) = shared("applesoft/cases") else {
        return;
    };
    assert_all_match(&folder, switched_on(Core::Reference));
}

#[test]
fn all_match_on_the_fast_core() {
    let Some(folder) = shared("applesoft/cases") else {
        return;
    };
    // Most cases end before the core would translate unasked, so it is first shown them all.
    let mut machine = switched_on(Core::Fast);
    let power_on = machine.state();
    for case in cases(&folder) {
        records(&case, &mut machine);
        machine.restore(&power_on);
    }
    machine.translate_now();
    assert_all_match(&folder, machine);
}

#[test]
fn timing_cases_take_at_most_a_tenth_more_cycles_than_apples() {
    let Some(folder) = shared("applesoft/cases") else {
        return;
    };
    let timing: Vec<_> = cases(&folder)
        .into_iter()
        .filter(|case| case.starts_with(folder.join("timing")))
        .collect();
    assert_all_pass(&folder, &timing, |case| {
        let (expected, actual) = records(case, &mut switched_on(Core::Fast));
        let ratio = actual.cycles_after_last_key as f64 / expected.cycles_after_last_key as f64;
        println!("{}: {ratio:.3}", case.display());
        (ratio > 1.1).then(|| format!("{ratio:.3} times Apple's cycles"))
    });
}
