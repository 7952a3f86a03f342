//! `xval replay STUDY.toml`.

use itertools::Itertools;

use crate::support::{Folder, assert_has};

const SUMS: &str = "10 INPUT N: DIM R(N / 100): FOR I = 1 TO N: S = S + RND(1): NEXT\n20 PRINT \"<B>\"; 1 / (N - 7)";

fn study(program: &str, keys: &str) -> Folder {
    let folder = Folder::with("in/p.bas", program);
    folder.write("in/s.toml", format!("program = 'p.bas'\n{keys}"));
    folder
}

#[test]
fn runs_are_numbered_by_replies_then_seeds_and_each_is_a_plain_run() {
    let folder = study(
        SUMS,
        "replies = [['200'], [3]]\nseeds = [5, 1]\nrecord = 'end: S, R()'",
    );
    let said = folder.xval("replay in/s.toml --to t.csv", "", 0);
    assert_has(
        &said,
        "6 of the 406 random draws were repeats (1.5%), since different runs",
    );
    let sum = |replies, seed| {
        folder.xval(
            &format!("run in/p.bas --seed {seed} --record end:S --to one.csv"),
            replies,
            0,
        );
        folder
            .text("one.csv")
            .trim()
            .rsplit(',')
            .next()
            .unwrap()
            .to_owned()
    };
    let expected = format!(
        "run,line,hit,S,R(0),R(1),R(2),seed,reply1\n\
         1,end,1,{},0,0,0,5,200\n2,end,1,{},0,0,0,1,200\n3,end,1,{},0,,,5,3\n4,end,1,{},0,,,1,3\n",
        sum("200", 5),
        sum("200", 1),
        sum("3", 5),
        sum("3", 1),
    );
    assert_eq!(folder.text("t.csv"), expected);
    assert_eq!(
        folder.run("replay in/s.toml --format csv --jobs 1"),
        expected
    );
}

#[test]
fn a_run_that_fails_is_named_and_the_others_are_kept() {
    let keys = "replies = [['7'], ['2', 'spare'], [], ['9000']]\nrecord = ['20: N', 'end: N']\nmax_cycles = 2e6";
    let folder = study(SUMS, keys);
    let said = folder.xval("replay in/s.toml --to t.csv", "", 1);
    for part in [
        "3 of 4 runs failed",
        "run 1 (p.bas; replies 7): ?DIVISION BY ZERO ERROR IN 20 (after 1 row",
        "run 3 (p.bas): the program ran out of input in line 10",
        "run 4 (p.bas; replies 9000): the program reached the cycle limit",
        "all its replies in run 2",
    ] {
        assert_has(&said, part);
    }
    assert_has(
        &folder.text("t.csv"),
        "\n1,20,1,7,,7,\n2,20,1,2,,2,spare\n2,end,1,2,,2,spare\n",
    );
}

#[test]
fn a_reply_goes_to_one_input_get_or_look_at_the_keyboard() {
    let program = "10 GET A$: INPUT B, C\n20 X = X + 1: IF PEEK(-16384) < 128 THEN 20\n\
                   30 GET D$: K = PEEK(-16384): INPUT E$: INPUT F$";
    let folder = study(
        program,
        "replies = [['y', '3,4', 'Q', '=LATE', 'LAST']]\nrecord = 'end: A$, C, D$, E$, F$'",
    );
    assert_has(
        &folder.run("replay in/s.toml --format csv"),
        "1,end,1,Y,4,Q,'=LATE,LAST,",
    );
}

#[test]
fn a_count_of_seeds_shares_no_draws_however_the_lengths_vary() {
    let program = "10 INPUT N: N = N * (1 + RND(1)): FOR I = 1 TO N: X = RND(1)\n20 NEXT";
    let folder = study(
        program,
        "replies = [[20], [2500]]\nseeds = 14\nrecord = '20: X'",
    );
    let json = folder.json("replay in/s.toml --to t.csv");
    assert!(
        json["rnd"]["repeated"] == 0 && json["discarded"] != 0,
        "{}",
        json["discarded"]
    );
    let table = folder.text("t.csv");
    assert!(table.lines().map(|row| row.split(',').nth(3)).all_unique());
    assert_eq!(json["rows"], table.lines().count() - 1);
    assert_eq!(folder.run("replay in/s.toml --format csv --jobs 1"), table);
}

#[test]
fn seeds_that_cannot_be_fresh_are_not_passed_off_as_such() {
    let folder = study("10 X = RND(-1) + RND(1)", "seeds = 3");
    let said = folder.xval("replay in/s.toml", "", 0);
    assert_has(&said, "2 of the 3 random draws");
    assert_has(&said, "seeded RND itself in runs 1, 2, 3");
    let folder = study("10 FOR I = 1 TO 2E5: X = RND(1): NEXT", "seeds = 1");
    assert_has(
        &folder.refusal("replay in/s.toml"),
        "too large for Applesoft's RND",
    );
}

#[test]
fn the_json_and_the_page_are_enough_to_repeat_it() {
    let folder = study(
        SUMS,
        "replies = [['5']]\npower_on = [0, 88]\nrecord = ['end: S']",
    );
    let json = folder.json("replay in/s.toml --to t.csv --report page.html");
    let page = folder.text("page.html");
    assert_has(&page, "&lt;B&gt;-.5");
    assert_has(&page, "power_on = [0, 88]");
    assert_has(&page, "FOR I = 1 TO N");
    assert!(!page.contains("<B>"));

    let (provenance, listing) = (&json["provenance"], &json["provenance"]["listings"][0]);
    let elsewhere = Folder::with("s.toml", toml::to_string(&provenance["design"]).unwrap());
    elsewhere.write(
        listing["name"].as_str().unwrap(),
        listing["text"].as_str().unwrap(),
    );
    let command = provenance["command"]
        .as_str()
        .unwrap()
        .trim_start_matches("xval ");
    assert_eq!(
        elsewhere.run(&format!("{command} --format csv")),
        folder.text("t.csv")
    );
}

#[test]
fn a_bad_study_is_refused_with_the_cause() {
    for (keys, cause) in [
        ("seed = 1", "unknown field `seed`"),
        ("seeds = [0]", "from 1 to"),
        ("seeds = 0", "at least one"),
        ("seeds = 1e9", "may have 100,000 runs"),
        ("replies = ['1', '2']", "a list for each run"),
        ("replies = [[\"1\\nNEW\"]]", "can't be typed"),
        ("record = '15: X'", "no such line"),
        ("disks = 'none.dsk'", "none.dsk"),
    ] {
        assert_has(&study(SUMS, keys).refusal("replay in/s.toml"), cause);
    }
    for options in ["--to in/p.bas", "--to in/s.toml", "--noise 3"] {
        study(SUMS, "").refusal(&format!("replay in/s.toml {options}"));
    }
}

#[test]
fn each_run_has_scratch_disks_of_its_own() {
    let Some(folder) = Folder::with_a2kit() else {
        return;
    };
    folder.dos_disk("d.do", "do");
    let counter = "10 D$ = CHR$(4): ONERR GOTO 30\n20 PRINT D$\"BLOAD COUNT\"\n\
                   30 POKE 800, PEEK(800) + 1: PRINT D$\"BSAVE COUNT,A800,L1\": POKE 800,0: PRINT D$\"BLOAD COUNT\"\nSAVE C\n";
    folder.xval("run --disk d.do", counter, 0);
    let before = folder.read("d.do");
    folder.write(
        "s.toml",
        "program = 'd.do:C'\ndisks = ['d.do']\nseeds = [1, 2]\nrecord = 'end: PEEK(800)'",
    );
    assert_has(
        &folder.run("replay s.toml --format csv --jobs 1"),
        "1,end,1,1,1\n2,end,1,1,2\n",
    );
    assert!(folder.read("d.do") == before);
}

#[test]
fn each_run_has_scratch_files_of_its_own_and_a_printer() {
    let program = "10 D$ = CHR$(4): PRINT D$\"OPEN N\": PRINT D$\"READ N\": INPUT N: PRINT D$\"CLOSE\"\n\
                   20 PRINT D$\"OPEN N\": PRINT D$\"WRITE N\": PRINT N + 1: PRINT D$\"CLOSE\"\n\
                   30 PRINT D$\"PR#1\": PRINT \"ON PAPER\"";
    let folder = study(program, "files = 'data'\nseeds = [1, 2]\nrecord = 'end: N'");
    folder.write("in/data/N", "41\n");
    let json = folder.json("replay in/s.toml --to t.csv --jobs 1");
    assert_has(&folder.text("t.csv"), "1,end,1,41,1\n2,end,1,41,2\n");
    assert_has(json["runs"][1]["output"].as_str().unwrap(), "ON PAPER");
    assert_eq!(json["provenance"]["inputs"][0]["name"], "N");
    assert_ne!(folder.outcome("replay in/s.toml --to in/data/N", "").0, 0);
    assert_eq!(folder.text("in/data/N"), "41\n");
}

#[test]
fn the_shipped_file_gives_the_replays_own_subjects() {
    let folder = Folder::new();
    for name in [
        "collyer-1986.toml",
        "xval-linear-source.bas",
        "xval-threshold-source.bas",
    ] {
        let text = std::fs::read_to_string(format!("{}/basic/{name}", env!("CARGO_MANIFEST_DIR")))
            .unwrap();
        folder.write(name, text.replace("\"100\"", "\"2\""));
    }
    let ours = folder.run("replay collyer-1986.toml --format csv");
    folder.run("replay --subjects 2 --per-subject s.csv");
    let values = |table: &str, skipped| {
        let rows = table.lines().skip(1);
        rows.map(|row| row.split(',').skip(skipped).take(11).join(","))
            .collect_vec()
    };
    assert_eq!(values(&ours, 3), values(&folder.text("s.csv"), 5));
    assert_eq!(ours.lines().count(), 201);
}
