//! The syntax tree, held to the ROM.

use xval::applesoft::{Answer, Program, Query, Source, Trap, Variables, check};
use xval::harness::{self, Batch, Cause, End};
use xval::machine::{Config, Machine, Rom};

use crate::grammar::{Grammar, VARIABLES};
use crate::support::{Folder, assert_has};

/// Runs a listing, and gives the words of its error.
fn run(machine: &mut Machine, listing: &str) -> Result<(), String> {
    harness::await_prompt(machine, 10_000_000).unwrap();
    harness::load(machine, &Program::read(listing.as_bytes()).unwrap()).unwrap();
    harness::start(machine).unwrap();
    match harness::run(machine, &mut Batch::default(), 100_000_000).unwrap() {
        End::Finished => Ok(()),
        End::Early {
            cause: Cause::Error(message),
            ..
        } => Err(message),
        other => panic!("{listing}: {other}"),
    }
}

#[test]
fn expressions_have_the_roms_values_and_its_errors() {
    let mut machine = Machine::new(&Rom::built_in(), Config::default());
    let mut grammar = Grammar::new(1986);
    let (mut values, mut errors, mut refusals) = (0, 0, 0);
    for case in 0..1500 {
        let mut text = grammar.fill("n|n|s", 3);
        if case % 3 == 0 {
            text = grammar.damage(text);
        }

        let query = text.parse::<Query>();
        if text.len() > 200 || query.as_ref().is_ok_and(Query::is_array) {
            continue;
        }
        let first = format!("10 {VARIABLES}");
        run(&mut machine, &first).unwrap();
        let answer = query.map(|query| query.answer(&machine));
        let name = if matches!(answer, Ok(Ok(Answer::Text(_)))) {
            "ZZ$"
        } else {
            "ZZ"
        };
        let listing = format!("{first}\n20 {name}={text}");
        let outcome = run(&mut machine, &listing);
        let findings = check(&Source::read(listing.as_bytes()).unwrap());
        let has_fault = findings.iter().any(|finding| finding.trap == Trap::Syntax);
        match (answer, outcome) {
            (Ok(Ok(answer)), Ok(())) => {
                let stored = Variables::new(machine.memory()).get(name).unwrap();
                assert_eq!((answer, has_fault), (stored.value.into(), false), "{text}");
                values += 1;
            }
            (Ok(Err(error)), Err(message)) if message.contains(&error.to_string()) => errors += 1,
            // The ROM may meet another error before it reaches the fault.
            (Err(_), Err(message)) => refusals += usize::from(message.contains("SYNTAX")),
            (answer, outcome) => panic!("{text}: the tree gives {answer:?}, the ROM {outcome:?}"),
        }
    }
    assert!(
        values > 600 && errors > 150 && refusals > 150,
        "{values} {errors} {refusals}"
    );
}

#[test]
fn a_list_of_queries_spreads_its_arrays() {
    let mut machine = Machine::new(&Rom::built_in(), Config::default());
    run(&mut machine, "10 DIM R(1,1): R(0,1) = 5: N$ = \"A,B\"").unwrap();
    let mut seen = Vec::new();
    for query in Query::list("n$ + \",\", r(), $ff and r(0,1), z()").unwrap() {
        let note = |at: &[usize], answer| seen.push(format!("{query}{at:?}={answer}"));
        query.each(machine.memory(), note).unwrap();
    }
    assert_eq!(
        seen.join(" "),
        "N$ + \",\"[]=\"A,B,\" R()[0, 0]=0 R()[0, 1]=5 R()[1, 0]=0 R()[1, 1]=0 $FF AND R(0,1)[]=1"
    );
}

#[test]
fn let_assigns_as_basic_does_and_back_undoes_it() {
    let listing = "10 DIM A(1): A(1) = .1: X = 1\n20 Y = 2\n30 PRINT X;N$;A(1);K%; FRE(0) < 0;N$";
    let folder = Folder::with("p.bas", listing);
    let script =
        "break 30\nrun\nlet X = 5\nlet N$ = \"A\" + STR$(X)\nlet K% = -1.5\nprint A()\nc\n";
    let output = folder.xval("debug p.bas", script, 0);
    assert_has(
        &output,
        "A(1) = .1  bytes 7D 4C CC CC CD, exactly 0.1000000000058",
    );
    assert_has(&output, "5A5.1-21A5");
    let output = folder.xval(
        "debug p.bas",
        "break 30\nrun\nlet X = 5\nback\ndelete\nc\n",
        0,
    );
    assert_has(&output, "\n1.101");
    let refusals = folder.xval(
        "debug p.bas",
        "break 30\nrun\nlet X = \"A\"\nlet A(2) = 1\nlet B(1) = 1\n",
        2,
    );
    for reason in ["TYPE MISMATCH", "BAD SUBSCRIPT", "no such array"] {
        assert_has(&refusals, reason);
    }
}
