//! `xval run --record`, its seeds, and the count of reused random numbers.

use std::collections::HashSet;
use std::num::NonZeroU32;

use xval::applesoft::{Draws, Real, Rnd};

use crate::support::{Folder, assert_has};

/// The table, and what the run said.
fn recorded(program: &str, options: &str, status: i32) -> (String, String) {
    let folder = Folder::with("p.bas", program);
    let said = folder.xval(&format!("run p.bas --to t.csv {options}"), "", status);
    (folder.text("t.csv"), said)
}

#[test]
fn rows_come_as_lines_start_and_share_one_header() {
    let program = "10 FOR I = 1 TO 2: N$ = \"A,\" + STR$(I): K% = -I\n\
                   20 REM\n30 FOR J = 1 TO 3: NEXT: NEXT\n40 DIM M(1,1): M(1,0) = .1: STOP";
    let options =
        "--record '20: i, N$, K%' --record '30: I/3' --record 'END: M( ), i' --record '20: J'";
    let third = |whole: i32| (Real::from(whole) / Real::from(3)).rounded().to_f64();
    assert_eq!(
        recorded(program, options, 0).0,
        format!(
            "run,line,hit,i,N$,K%,I/3,\"M(0,0)\",\"M(0,1)\",\"M(1,0)\",\"M(1,1)\",J\n\
             1,20,1,1,\"A,1\",-1,,,,,,0\n1,30,1,,,,{},,,,,\n\
             1,20,2,2,\"A,2\",-2,,,,,,4\n1,30,2,,,,{},,,,,\n\
             1,end,1,3,,,,0,0,{},0,\n",
            third(1),
            third(2),
            Real::parse(".1").rounded().to_f64(),
        )
    );
}

#[test]
fn an_array_may_appear_and_grow() {
    let program = "10 GOSUB 90: DIM R(0): R(0) = 1: GOSUB 90: CLEAR: DIM R(2): R(2) = 3\n20 GOSUB 90: END\n90 RETURN";
    let (table, _) = recorded(program, "--record '90: R(), 7'", 0);
    assert_eq!(
        table,
        "run,line,hit,R(0),R(1),R(2),7\n1,90,1,,,,7\n1,90,2,1,,,7\n1,90,3,0,0,3,7\n"
    );
}

#[test]
fn every_number_reads_back_exactly_however_long_the_table() {
    let program = "10 FOR I = 1 TO 9000: X = RND(1)\n20 NEXT";
    let (table, _) = recorded(program, "--record '20: X, X * 1E-30' --seed 2", 0);
    let mut rnd = Rnd::seeded(NonZeroU32::new(2).unwrap());
    assert_eq!(table.lines().count(), 9001);
    for (hit, row) in (1..).zip(table.lines().skip(1)) {
        let cells: Vec<f64> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
        let drawn = rnd.draw();
        let small = (drawn * Real::parse("1E-30")).rounded();
        assert_eq!(
            cells,
            [1.0, 20.0, f64::from(hit), drawn.to_f64(), small.to_f64()]
        );
    }
}

#[test]
fn strings_stay_text_and_gaps_are_told() {
    let program = "10 A$ = \"=1+1\": B$ = CHR$(27) + CHR$(9)\n20 PRINT 1 / 0\n30 END";
    let (table, said) = recorded(
        program,
        "--record '20: A$, B$, 1 / Z, ZZ, Q()' --record '30: A$' --record end:",
        1,
    );
    assert_eq!(
        table,
        "run,line,hit,A$,B$,1 / Z,ZZ,Q()\n1,20,1,'=1+1,␛␉,,0,\n"
    );
    for gap in [
        "1 / Z is left empty in 1 of",
        "ZZ had not",
        "Q() had not",
        "line 30 was never",
        "end was never",
    ] {
        assert_has(&said, gap);
    }
}

#[test]
fn what_cannot_be_recorded_is_refused_before_the_run() {
    let folder = Folder::with("p.bas", "10 PRINT 1");
    for (options, cause) in [
        ("--record '20: X' --to t.csv", "no such line"),
        ("--record 'X' --to t.csv", "line number or `end`"),
        ("--record '10: X +' --to t.csv", "\"X +\" at line 10"),
        ("--record '10: X'", "--to"),
        ("--record '10: X' --to p.bas", "p.bas"),
        ("--seed 0", "--seed"),
    ] {
        assert_has(&folder.refusal(&format!("run p.bas {options}")), cause);
    }
    assert_eq!(folder.files("."), ["p.bas"]);
}

#[test]
fn a_seed_is_what_the_program_could_have_set_and_watching_costs_no_cycles() {
    let folder = Folder::with("p.bas", "10 PRINT RND(1)");
    for seed in [1, 77, u32::MAX] {
        folder.write("seeded.bas", format!("10 X = RND(-{seed}): PRINT RND(1)"));
        assert_eq!(
            folder.run(&format!("run p.bas --seed {seed}")),
            folder.run("run seeded.bas")
        );
    }
    assert_eq!(folder.run("run p.bas --power-on 0xFF"), ".973136996\n");
    assert_eq!(
        folder.json("run p.bas --record '10: X' --to t.csv"),
        folder.json("run p.bas")
    );
    assert_has(
        &folder.xval("run seeded.bas --seed 2", "", 0),
        "seeded RND itself",
    );
}

#[test]
fn repeats_are_counted_as_the_programs_own_numbers_show_them() {
    // It cycles, seeds afresh, pokes the seed, and asks for the last number again.
    let program = "10 FOR I = 1 TO 24000: IF I = 23500 THEN X = RND(-4)\n\
                   20 IF I = 23800 THEN POKE 204,9\n30 X = RND(.5): Y = RND(0)\n40 NEXT";
    let folder = Folder::with("p.bas", program);
    let rnd = &folder.json("run p.bas --seed 4 --record '40: X' --to t.csv")["rnd"];
    let table = folder.text("t.csv");
    let different: HashSet<_> = table
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next())
        .collect();
    let repeated = 24_000 - different.len();
    assert!(
        repeated > 800 && rnd["repeated"] == repeated && rnd["draws"] == 24_000,
        "{rnd}"
    );
    assert_has(
        &folder.xval("run p.bas --seed 4", "", 0),
        &format!("note: {repeated} of the 24,000"),
    );
    folder.write("keys", "FOR I = 1 TO 3: X = RND(-1) + RND(1): NEXT\n");
    assert_has(
        &folder.xval("run --keys keys", "", 0),
        "2 of the 3 random draws",
    );
}

#[test]
fn a_long_run_is_counted_exactly_in_and_out_of_its_cycles() {
    let (mut draws, mut counted, mut plain) =
        (Draws::default(), Rnd::power_on(0), Rnd::power_on(0));
    let mut different = HashSet::new();
    for seed in [1, 4, 2, 1] {
        assert_eq!(
            draws.call(&mut counted, (-seed).into()),
            plain.call((-seed).into())
        );
        for _ in 0..150_000 {
            assert_eq!(draws.call(&mut counted, Real::ONE), plain.draw());
            different.insert(plain);
        }
    }
    let count = draws.count();
    assert_eq!((count.draws, count.seedings), (600_000, 4));
    assert_eq!(count.draws - count.repeated, different.len() as u64);
}
