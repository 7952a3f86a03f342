//! What an audit finds of a program's arithmetic and its random numbers.

use xval::Cancel;
use xval::applesoft::Source;
use xval::audit::{Audit, ForkKind, LossKind, Options, Standing};
use xval::report::Results;

use crate::support::{Folder, assert_has};

/// A polynomial of degree 5 by normal equations. Every true coefficient is 1.
const REGRESSION: &str = "10 DIM A(5,6),B(5)
20 FOR X = 0 TO 20: Y = 1 + X * (1 + X * (1 + X * (1 + X * (1 + X))))
30 P = 1: FOR I = 0 TO 5: Q = P
40 FOR J = 0 TO 5: A(I,J) = A(I,J) + Q: Q = Q * X: NEXT J
50 A(I,6) = A(I,6) + P * Y: P = P * X: NEXT I,X
60 FOR K = 0 TO 4: FOR I = K + 1 TO 5: F = A(I,K) / A(K,K)
70 FOR J = K + 1 TO 6: A(I,J) = A(I,J) - F * A(K,J): NEXT J,I,K
80 FOR I = 5 TO 0 STEP -1: S = A(I,6)
90 IF I < 5 THEN FOR J = I + 1 TO 5: S = S - A(I,J) * B(J): NEXT J
100 B(I) = S / A(I,I): NEXT I
110 FOR I = 0 TO 5: PRINT \"B\";I;\" = \";B(I): NEXT";

fn audit_with(listing: &str, options: Options) -> Audit {
    let audit = options
        .run(
            &Source::read(listing.as_bytes()).unwrap(),
            &Cancel::default(),
        )
        .unwrap();
    assert_eq!(
        (audit.twin, &audit.parting),
        (Standing::Agrees, &None),
        "{listing}"
    );
    audit
}

fn audit(listing: &str) -> Audit {
    audit_with(listing, Options::default())
}

#[test]
fn a_regression_by_normal_equations_is_caught_and_traced_to_its_lines() {
    let audit = audit(REGRESSION);
    let coefficients: Vec<_> = audit.printed.iter().skip(1).step_by(2).collect();
    assert!(
        coefficients
            .iter()
            .all(|number| (number.f64.unwrap() - 1.0).abs() < 1e-5)
    );
    assert!(coefficients[0].digits < Some(2) && !audit.sound);
    let culprits = audit.losses.iter().filter(|loss| loss.reaches_output);
    let mut culprits: Vec<_> = culprits.map(|loss| (loss.line, loss.kind)).collect();
    culprits.sort_by_key(|&(line, _)| line);
    assert_eq!(
        culprits,
        [(70, LossKind::Cancellation), (90, LossKind::Cancellation)]
    );
    assert_has(&audit.verdict, "lines 70 and 90");
}

#[test]
fn the_bundled_programs_are_sound() {
    for (listing, replies) in [
        (
            include_str!("../../basic/xval-linear-source.bas"),
            "425\n10\n1\n",
        ),
        (
            include_str!("../../basic/xval-threshold-source.bas"),
            "425\n10\n1\n",
        ),
        (
            include_str!("../../basic/model-selection.bas"),
            "20\n3\n5\n10\n0\n1\n",
        ),
    ] {
        let audit = audit_with(
            listing,
            Options {
                replies: replies.into(),
                reruns: Some(39),
                ..Options::default()
            },
        );
        assert!(
            audit.sound && audit.end == Some("finished") && audit.compared > 1000,
            "{}",
            audit.text()
        );
    }
}

#[test]
fn lost_digits_are_marked_and_constants_are_read_afresh() {
    let audit = audit("10 PRINT \"A\";7 ^ 2, .1\n20 FOR I = 1 TO 5000: S = S + .1: NEXT: PRINT S");
    assert_eq!(
        (audit.printed[0].digits, audit.printed[1].f64),
        (Some(8), Some(0.1))
    );
    assert_has(&audit.text(), "A49.0000001     .1\n          ^\n");
    assert_eq!(
        (audit.losses[0].line, audit.losses[0].kind),
        (20, LossKind::Accumulation)
    );
}

#[test]
fn a_recurrence_over_several_lines_is_traced() {
    let audit =
        audit("10 X = .3: FOR I = 1 TO 40\n20 Y = 3.9 * X * (1 - X)\n30 X = Y: NEXT: PRINT X");
    assert_eq!(
        (
            audit.losses[0].line,
            audit.losses[0].reaches_output,
            audit.sound
        ),
        (20, true, false)
    );
}

#[test]
fn loops_and_branches_that_differ_are_named_and_later_numbers_still_pair() {
    let audit = audit(
        "10 FOR K = 1 TO 2: FOR X = 0 TO 1 STEP .1: PRINT X: NEXT X\n20 PRINT 100 * K: NEXT K\n\
         30 IF 7 ^ 2 = 49 THEN PRINT \"SQUARE\"\n40 PRINT 5",
    );
    let kinds: Vec<_> = audit
        .forks
        .iter()
        .map(|fork| (fork.line, fork.times, fork.kind.clone()))
        .collect();
    let passes = ForkKind::Loop {
        machine: Some(10),
        f64: Some(11),
    };
    assert_eq!(
        kinds,
        [
            (10, 2, passes),
            (30, 1, ForkKind::Branch { machine: 0, f64: 1 })
        ]
    );
    assert!(audit.printed.iter().all(|number| number.digits >= Some(8)));
    assert_eq!(
        (audit.numbers.only_in_f64, audit.other_text, audit.sound),
        (2, Some(30), false)
    );
}

#[test]
fn a_run_that_only_the_machine_ends_is_audited_too() {
    let audit = audit("10 X = X + 1E8: IF X + .01 > X THEN 10\n20 PRINT X");
    assert_eq!((audit.printed[0].f64, audit.sound), (None, false));
}

fn monte_carlo(seed: u32) -> Audit {
    let listing = "20 FOR I = 1 TO 17500: X = RND(1): Y = RND(1): H = H + (X * X + Y * Y < 1): NEXT\n30 PRINT 4 * H / 17500";
    audit_with(
        &format!("10 X = RND(-{seed})\n{listing}"),
        Options {
            reruns: Some(39),
            ..Options::default()
        },
    )
}

#[test]
fn a_monte_carlo_program_is_flagged_with_seed_4_and_not_with_seed_1() {
    let (sound, cycling) = (monte_carlo(1), monte_carlo(4));
    assert_eq!(
        (sound.rnd.count.draws, sound.rnd.count.repeated, sound.sound),
        (35_000, 0, true)
    );
    assert_eq!(
        (cycling.rnd.count.repeated, cycling.sound),
        (35_000 - 22_731 - 202, false)
    );
    let spread = sound.printed[0].spread.unwrap();
    assert!((spread.mean - std::f64::consts::PI).abs() < 0.01 && !spread.unusual);
}

#[test]
fn thousands_of_numbers_raise_no_alarm_and_hide_no_real_one() {
    let noise = "10 X = RND(-1): FOR I = 1 TO 2000: PRINT RND(1) + RND(1) + RND(1): NEXT";
    assert!(audit(noise).sound);
    // Seed 4 ends in a cycle of 202.
    let cycle = "20 X = RND(-4): FOR I = 1 TO 23000: X = RND(1): NEXT\n\
        30 FOR I = 1 TO 202: Y = RND(1): NEXT: PRINT ABS(X - Y) < 1E-9";
    let audit = audit_with(
        &format!("{noise}\n{cycle}"),
        Options {
            reruns: Some(59),
            ..Options::default()
        },
    );
    let unusual = audit
        .printed
        .iter()
        .filter(|number| number.spread.is_some_and(|spread| spread.unusual));
    assert_eq!(unusual.map(|number| number.line).collect::<Vec<_>>(), [30]);
}

#[test]
fn an_endless_program_stops_at_the_limit_with_what_is_known() {
    let audit = audit_with(
        "10 X = X + 1: PRINT X / 3: GOTO 10",
        Options {
            max_cycles: 3_000_000,
            ..Options::default()
        },
    );
    assert!(audit.end == Some("limit") && audit.printed.len() > 50);
    assert_has(&audit.verdict, "The output of the first ");
}

#[test]
fn it_can_be_cancelled() {
    let cancel = Cancel::default();
    cancel.cancel();
    let outcome = Options::default().run(&Source::read(b"10 GOTO 10").unwrap(), &cancel);
    assert!(matches!(outcome, Err(xval::audit::Error::Cancelled(_))));
}

#[test]
fn the_command_gives_every_format_and_a_page_in_which_text_stays_text() {
    let folder = Folder::with(
        "p.bas",
        "10 INPUT A$: X = RND(1): PRINT A$;CHR$(27);(1 + 1E-7) - 1: REM <B>",
    );
    let output = folder.xval(
        "audit p.bas --seed 3 --format json --report p.html",
        "<I>\n",
        0,
    );
    let json: serde_json::Value = serde_json::from_str(&output).unwrap();
    assert_eq!(
        (&json["twin"], &json["compared"], &json["differing"]),
        (&"agrees".into(), &3.into(), &0.into())
    );
    assert_eq!(
        (&json["rnd"]["draws"], &json["rnd"]["repeated"]),
        (&1.into(), &0.into())
    );
    let number = &json["printed"][0];
    assert_eq!(
        (&number["line"], &number["digits"]),
        (&10.into(), &3.into())
    );
    assert!((number["f64"].as_f64().unwrap() - 1e-7).abs() < 1e-15 && number["text"].is_string());
    let page = folder.text("p.html");
    assert_has(&page, "<mark>10</mark> INPUT");
    assert!(page.contains("&lt;I&gt;") && !page.contains("<B>") && !page.contains('\x1b'));
    assert_has(
        &folder.xval("audit p.bas --format csv", "A\n", 0),
        "line,text,f64,digits,mean,sd,percentile,unusual\n10,",
    );
    assert_has(&folder.xval("audit p.bas", "", 0), "ran out of input");
}

#[test]
fn only_a_disagreement_exits_1() {
    let folder = Folder::with("p.bas", "10 PRINT ATN(.5)\n20 CALL 768");
    assert_has(
        &folder.xval("audit p.bas", "", 0),
        "outside the twin in line 20",
    );
    let mut rom = xval::machine::Rom::built_in().bytes().to_vec();
    let at = rom
        .windows(5)
        .position(|five| five == [0x7F, 0xAA, 0xAA, 0xAA, 0x13])
        .unwrap();
    rom[at + 3] ^= 1;
    folder.write("faulty.rom", rom);
    assert_has(
        &folder.xval("audit p.bas --rom faulty.rom", "", 1),
        "disagrees with the machine in line 10",
    );
}

#[test]
fn files_and_their_errors_are_followed_and_left_alone() {
    let listing =
        "10 D$ = CHR$(4): PRINT D$;\"OPEN F\": PRINT D$;\"WRITE F\": PRINT 1 / 3: PRINT \"A,2\"
20 PRINT D$;\"CLOSE\": PRINT D$;\"OPEN F\": PRINT D$;\"READ F\": ONERR GOTO 40
30 INPUT X,A$,Y: S = S + X + Y: GOTO 30
40 IF PEEK(222) = 5 THEN PRINT D$;\"CLOSE\": PRINT D$;\"VERIFY NONE\"
50 PRINT PEEK(222): PRINT S";
    let folder = Folder::with("p.bas", listing);
    folder.write("data/other", "");
    let json = folder.json("audit p.bas --files data");
    let texts: Vec<_> = json["printed"]
        .as_array()
        .unwrap()
        .iter()
        .map(|number| &number["text"])
        .collect();
    assert_eq!(
        (json["twin"].as_str(), &texts[1..]),
        (Some("agrees"), &[&"6".into(), &"2.33333333".into()][..])
    );
    assert_eq!(folder.files("data"), ["other"]);
}

#[test]
fn every_run_of_a_study_is_audited() {
    let folder = Folder::with("p.bas", "10 INPUT B: PRINT (B + RND(1)) - B");
    let study = |replies| format!("program = \"p.bas\"\nreplies = {replies}\nseeds = [1, 2]\n");
    folder.write("sound.toml", study("[[\"1\"]]"));
    folder.write("mixed.toml", study("[[\"1\"], [\"1E7\"]]"));
    assert_eq!(folder.json("audit sound.toml")["sound"], true);
    let json = folder.json("audit mixed.toml --report mixed.html");
    assert_eq!(
        (&json["twin"], &json["compared"], &json["printed"][3]["run"]),
        (&"agrees".into(), &8.into(), &4.into())
    );
    assert_has(
        json["verdict"].as_str().unwrap(),
        "stands: the output is in doubt in 2 of 4 runs.",
    );
    assert_has(&folder.text("mixed.html"), "a cancellation");
    assert_has(
        &folder.refusal("audit mixed.toml --seed 1"),
        "given in its file",
    );
}
