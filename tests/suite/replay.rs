//! The 1986 study on the emulated machine, against the twin and the long-run values.

use std::collections::HashSet;
use std::num::NonZeroU32;

use itertools::Itertools;
use xval::applesoft::{Program, Real, Rnd, Source, Variables, check};
use xval::cpu::Core;
use xval::harness::study::{FreshSeeds, Listing, Replay, ReplayOptions, Rig, Seeding, StudyError};
use xval::harness::{self, Batch, End};
use xval::machine::{Config, Rom};
use xval::stats::{Columns, Design, Fits, Model, PowerOnStudy, Tally, Twin};

use crate::fitter::{assert_close, brute_force};
use crate::support::shared;

fn small() -> ReplayOptions {
    ReplayOptions {
        noise: vec![42.5, 850.0],
        blocks: 2,
        subjects: 3,
        ..ReplayOptions::default()
    }
}

fn run(options: &ReplayOptions) -> Result<Replay, StudyError> {
    options.run(&Rig::default(), || ())
}

/// A small replay of the linear program with one piece of its text replaced.
fn run_edited(from: &str, to: &str) -> Result<Replay, StudyError> {
    let text = include_str!("../../basic/xval-linear-source.bas");
    assert!(text.contains(from), "the listing has no {from}");
    let program = Program::read(text.replace(from, to).as_bytes()).unwrap();
    let listing = Listing {
        program,
        ..Listing::replay(Model::Linear)
    };
    run(&ReplayOptions {
        sources: vec![(Model::Linear, listing)],
        ..small()
    })
}

#[test]
fn the_programs_differ_only_in_title_and_source_model() {
    let [linear, threshold] = Model::BOTH.map(|source| Listing::replay(source).program.to_string());
    let retitled = threshold.replace("XVAL THRESHOLD SOURCE", "XVAL LINEAR SOURCE");
    let differing = linear
        .lines()
        .zip_eq(retitled.lines())
        .filter(|(a, b)| a != b)
        .collect_vec();
    assert!(
        matches!(differing[..], [(line, _)] if line.contains("DEF FN RT(A)")),
        "{differing:?}"
    );
}

#[test]
fn the_listings_hold_none_of_applesofts_traps() {
    for listing in [
        Listing::replay(Model::Linear),
        Listing::replay(Model::Threshold),
        Listing::selection(),
    ] {
        let findings = check(&Source::from(listing.program));
        assert!(findings.is_empty(), "{}: {findings:?}", listing.name);
    }
}

/// Runs a block as a person would, and gives what it prints and its last subject's variables.
fn run_by_hand(source: Model, answers: &str) -> (String, impl Fn(&str) -> Real + use<>) {
    let mut machine = harness::boot(&Rom::built_in(), Config::default()).unwrap();
    harness::load(&mut machine, &Listing::replay(source).program).unwrap();
    harness::start(&mut machine).unwrap();
    let mut host = Batch::new(answers);
    assert_eq!(
        harness::run(&mut machine, &mut host, 1_000_000_000).unwrap(),
        End::Finished
    );
    let variable = move |name: &str| match Variables::new(machine.memory()).get(name).unwrap().value
    {
        xval::applesoft::Value::Real(packed) => Real::from_packed(packed),
        other => panic!("{name} is {other:?}"),
    };
    (host.output().to_owned(), variable)
}

fn named(
    Fits {
        linear,
        threshold,
        scores,
        ..
    }: Fits<Real>,
) -> [(&'static str, Real); 11] {
    [
        ("LS", linear.slope),
        ("LI", linear.intercept),
        ("TK", threshold.level),
        ("TT", threshold.threshold),
        ("TS", threshold.slope),
        ("TI", threshold.intercept),
        ("L1", scores.conv_linear),
        ("T1", scores.conv_threshold),
        ("L2", scores.cv_linear),
        ("T2", scores.cv_threshold),
        ("R", scores.set_r),
    ]
}

fn dump(values: [(&str, Real); 11]) -> String {
    let row = |(name, value): (&str, Real)| {
        format!("{name:<2} {:02X?} {value}", value.to_packed().unwrap())
    };
    values.map(row).join("\n")
}

#[test]
fn emulated_and_native_snapshots_agree() {
    for source in Model::BOTH {
        let (output, variable) = run_by_hand(source, "425\n10\n1986\n");
        let (mut twin, mut rnd) = (
            Twin::new(source, 425.0),
            Rnd::seeded(NonZeroU32::new(1986).unwrap()),
        );
        let subjects = (0..10).map(|_| twin.next_subject(&mut rnd)).collect_vec();
        let native = named(subjects[9]);
        let emulated = native.map(|(name, _)| (name, variable(name)));

        let tally = Tally::of(subjects.iter().map(|fits| fits.scores.map(Real::to_f64))).unwrap();
        let Columns {
            conv_linear,
            conv_threshold,
            cv_linear,
            cv_threshold,
            set_r,
            conv_wins,
            cv_wins,
            ..
        } = tally.summarise(source, 425.0).values;
        let [conv_wins, cv_wins] = [conv_wins, cv_wins].map(|rate| (rate * 10.0).round());
        let summary = [
            conv_linear,
            conv_threshold,
            cv_linear,
            cv_threshold,
            10.0 - conv_wins,
            conv_wins,
            10.0 - cv_wins,
            cv_wins,
            set_r,
        ]
        .map(|figure| (figure * 1e4).round() / 1e4);

        insta::assert_snapshot!(
            format!("{source}_emulated"),
            format!("{output}\n{}", dump(emulated))
        );
        insta::assert_snapshot!(
            format!("{source}_native"),
            format!("{summary:?}\n\n{}", dump(native))
        );
        assert_eq!(dump(emulated), dump(native));
        assert_eq!(
            output
                .split_whitespace()
                .filter_map(|word| word.parse::<f64>().ok())
                .collect_vec(),
            summary
        );
        assert!(output.lines().all(|line| line.len() < 40));
    }
}

#[test]
fn the_program_asks_again_after_an_impossible_answer() {
    let (output, variable) = run_by_hand(Model::Linear, "0\n200\n1.5\n1\n-1\n0\n");
    assert_eq!(
        ["NOISE SD?", "SUBJECTS?", "SEED"].map(|question| output.matches(question).count()),
        [2; 3]
    );
    assert_eq!(variable("SD"), Real::from(200));
}

#[test]
fn the_example_subject_has_the_brute_force_fits() {
    let example = run(&small()).unwrap().example;
    let expected = brute_force(
        &example.subject.angles,
        &example.subject.angles[..14],
        &example.subject.estimator,
        &example.subject.criterion,
    );
    assert_close(example.subject.fits, expected, 1e-7);
    assert_eq!(example.screen[0], "XVAL THRESHOLD SOURCE");
}

#[test]
fn neither_core_nor_threads_change_the_result() {
    let on = |core, threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| {
            small().run(
                &Rig {
                    core,
                    ..Rig::default()
                },
                || (),
            )
        })
        .unwrap()
    };
    let replay = on(Core::Fast, 3);
    assert_eq!(replay, on(Core::Reference, 1));
    assert_eq!(
        (replay.verdict.compared, replay.verdict.differing),
        (24 * 11, 0)
    );
    assert!(replay.verdict.cycles < 24 * 6_000_000);
}

#[test]
fn a_rom_with_its_routines_elsewhere_gives_the_same_results() {
    let rom = Rom::from_dump(include_bytes!(concat!(
        env!("OUT_DIR"),
        "/system-repacked.rom"
    )))
    .unwrap();
    assert!(rom != Rom::built_in());
    let replay = small()
        .run(
            &Rig {
                rom,
                ..Rig::default()
            },
            || (),
        )
        .unwrap();
    assert_eq!(
        (replay.verdict.differing, replay.cells),
        (0, run(&small()).unwrap().cells)
    );
}

#[test]
fn a_changed_constant_is_caught_and_named() {
    let verdict = run_edited("14.4 * A", "14.4000001 * A").unwrap().verdict;
    let first = verdict.first_difference.unwrap();
    assert_eq!((first.block, first.index, first.variable), (1, 1, "LS"));
    assert_ne!(first.machine.packed, first.twin.packed);

    let verdict = run_edited("4270 R = ", "4270 R = (S = 3 AND SD > 100) + ")
        .unwrap()
        .verdict;
    let first = verdict.first_difference.unwrap();
    assert_eq!(
        (verdict.differing, first.block, first.index, first.variable),
        (2, 3, 3, "R")
    );
}

#[test]
fn harmless_edits_are_accepted() {
    let chatty = run_edited("4280 RETURN", "4280 Q9 = S: PRINT S,LS,TT: RETURN").unwrap();
    assert_eq!(chatty.verdict.differing, 0);
    let trapping = "502 ONERR GOTO 506\n504 Q9 = 1 / 0\n506 POKE 216,0\n510 GOSUB";
    assert_eq!(
        run_edited("510 GOSUB", trapping).unwrap().verdict.differing,
        0
    );
}

#[test]
fn a_broken_program_gets_a_message_with_the_cause() {
    for (line, cause) in [
        ("570 PRINT 1 / 0", "?DIVISION BY ZERO ERROR IN 570"),
        ("570 GOTO 570", "never to return"),
        ("570 GOTO 560", "more than the 3 subject"),
        ("570 STOP", "BREAK IN 570"),
        ("570 REM", "after reporting 1 of 3"),
        ("570 INPUT \"MORE? \";X", "ran out of input in line 570"),
        ("570 POKE 769,2: CALL 769", "$0301 jammed"),
        ("515 POKE 768,96: CALL 768", "without setting LS"),
    ] {
        let message = run_edited("570 NEXT S", line).unwrap_err().to_string();
        assert!(
            message.contains(cause) && message.contains("block 1 "),
            "{message}"
        );
    }
}

#[test]
fn impossible_options_are_refused() {
    for (options, reason) in [
        (
            ReplayOptions {
                noise: vec![0.0],
                ..small()
            },
            "above zero",
        ),
        (
            ReplayOptions {
                noise: vec![f64::NAN],
                ..small()
            },
            "above zero",
        ),
        (
            ReplayOptions {
                noise: vec![1e-50],
                ..small()
            },
            "outside Applesoft's range",
        ),
        (
            ReplayOptions {
                noise: vec![1e300],
                ..small()
            },
            "outside Applesoft's range",
        ),
        (
            ReplayOptions {
                blocks: 0,
                ..small()
            },
            "at least one",
        ),
        (
            ReplayOptions {
                blocks: u64::MAX,
                subjects: u64::MAX,
                ..small()
            },
            "too large for Applesoft's RND",
        ),
        (
            ReplayOptions {
                blocks: u64::MAX,
                seeding: Seeding::PowerOn(0),
                ..small()
            },
            "limited to",
        ),
    ] {
        let message = run(&options).unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}

#[test]
fn seeds_never_give_a_number_twice() {
    for shuffle in [None, Some(1)] {
        let (mut fresh, mut seen) = (FreshSeeds::new(shuffle), HashSet::new());
        for (blocks, draws) in [(2, 20_000), (100, 3200), (500, 100), (500, 7)] {
            for seed in fresh.take(blocks, draws).unwrap() {
                let mut rnd = Rnd::seeded(seed);
                assert!(
                    (0..draws).all(|_| seen.insert(rnd.draw())),
                    "seed {seed} repeats a number"
                );
            }
        }
    }
    assert_ne!(
        FreshSeeds::new(Some(1)).take(5, 32),
        FreshSeeds::new(Some(2)).take(5, 32)
    );
}

/// The eight figures of each cell in a file of long-run values.
fn long_run(name: &str) -> Option<Vec<Vec<f64>>> {
    let text = std::fs::read_to_string(shared(name)?).unwrap();
    Some(
        text.lines()
            .skip(1)
            .map(|row| {
                row.split(',')
                    .skip(3)
                    .map(|field| field.parse().unwrap())
                    .collect()
            })
            .collect(),
    )
}

fn check_whole_study(seeding: Seeding) {
    let replay = run(&ReplayOptions {
        seeding,
        ..ReplayOptions::default()
    })
    .unwrap();
    assert_eq!(
        (replay.verdict.compared, replay.verdict.differing),
        (110_000, 0)
    );
    assert!(replay.precision.largest_difference < 1e-5 && replay.precision.cv_winner_changes <= 1);
    let (Some(expected), Some(errors)) = (
        long_run("study/expected.csv"),
        long_run("study/standard-errors.csv"),
    ) else {
        return;
    };
    for ((cell, expected), errors) in replay.cells.iter().zip_eq(expected).zip_eq(errors) {
        for (column, value) in cell.values.to_array().into_iter().enumerate() {
            let allowed = if Columns::NAMES[column] == "conv_wins" {
                0.01
            } else {
                4.0 * errors[column] + 5e-6
            };
            assert!(
                (value - expected[column]).abs() <= allowed,
                "{} of {cell:?}",
                Columns::NAMES[column]
            );
        }
    }
}

#[test]
fn the_whole_study_agrees_with_the_twin_and_the_long_run() {
    check_whole_study(Seeding::InOrder);
}

#[test]
fn other_seeds_agree_too() {
    (1..=3).map(Seeding::Shuffled).for_each(check_whole_study);
}

#[test]
fn a_replay_from_power_on_shares_one_stream() {
    let replay = run(&ReplayOptions {
        seeding: Seeding::PowerOn(0x58),
        ..small()
    })
    .unwrap();
    assert_eq!(
        (replay.verdict.differing, replay.repeats.unwrap().draws),
        (0, 24 * 32)
    );
    let mut twin = Twin::new(Model::Threshold, 42.5);
    twin.next_subject(&mut Rnd::power_on(0x58).after(12 * 32));
    assert_eq!(replay.example.subject.estimator, twin.sets()[0]);
}

#[test]
fn the_machine_confirms_the_cycle_of_202() {
    let repeats = Rnd::power_on(0x58).repeats(320_000);
    let program = format!(
        "10 POKE 205,88: FOR I = 2 TO {}: B = RND(1): NEXT: A = RND(1): C = A
         20 N = N + 1: D = C: C = RND(1): IF A <> C THEN 20
         30 PRINT N;\" \";D = B",
        repeats.orbit.tail
    );
    let mut machine = harness::boot(&Rom::built_in(), Config::default()).unwrap();
    harness::load(&mut machine, &Program::read(program.as_bytes()).unwrap()).unwrap();
    harness::start(&mut machine).unwrap();
    let mut host = Batch::new("");
    assert_eq!(
        harness::run(&mut machine, &mut host, 500_000_000).unwrap(),
        End::Finished
    );
    // The number before the cycle's first is not the cycle's last, so the tail is no shorter.
    assert_eq!(host.output(), "202 0\n");
    assert_eq!((repeats.orbit.period, repeats.fresh), (202, 15_583));
}

#[test]
fn the_short_cycle_ruins_the_study_and_a_long_one_does_not() {
    let study = PowerOnStudy::run(&[0x00, 0x58], || ()).unwrap();
    assert_eq!(
        study.states.iter().map(|state| state.ruined).collect_vec(),
        [false, true]
    );
    assert!(study.controls_ruined < 30 && study.closest.byte == 0);

    // The survey remembers repeated draws; the plain twin does not.
    let (mut twin, mut rnd) = (
        Twin::new(Model::Linear, Design::default().noise[1]),
        Rnd::power_on(0x58).after(32_000),
    );
    let plain =
        Tally::of((0..1000).map(|_| twin.next_subject(&mut rnd).scores.map(Real::to_f64))).unwrap();
    assert_eq!(
        PowerOnStudy::cells(0x58)[1],
        plain.summarise(Model::Linear, 200.0)
    );
}
