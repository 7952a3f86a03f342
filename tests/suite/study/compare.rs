//! `xval compare`.

use xval::Cancel;
use xval::table::compare::{Comparison, Options};

use crate::support::{Folder, assert_has};

const MACHINE: &str =
    "run,line,hit,D,\"M(0,1)\",N$\n1,490,1,1.5,1034,007\n1,490,2,-0.25,2.5e20,'=A\n";

fn compare(port: impl AsRef<[u8]>) -> Comparison {
    let tables = [("machine", MACHINE.as_bytes()), ("port", port.as_ref())];
    Options::default()
        .compare(tables, &Cancel::default())
        .unwrap()
}

fn folder(port: &str) -> Folder {
    let folder = Folder::with("m.csv", MACHINE);
    folder.write("p.csv", port);
    folder
}

#[test]
fn a_table_agrees_however_it_is_saved() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    for port in [
        MACHINE.into(),
        b"n$,d,\"m[0, 1]\"\r\n007,1.50,1034.0\r\n\r\n,,\r\n=A,-.25,2.5E+20\r\n".to_vec(),
        b"My port, second try, by Ann, in May\nD;M(0,1);N$;\n1,5;1.034,0;007;\n-0,25;2,5E+20;=A;"
            .to_vec(),
        b"\"\",\"D\",\"M.0.1.\",\"N.\"\n\"1\",1.5,1034,\"007\"\n\"2\",-0.25,2.5e+20,\"=A\"\n"
            .to_vec(),
        utf16("\u{feff}D\tM(0,1)\tN$\r1.5\t1034\t007\r-0.25\t2.5e20\t=A\r"),
    ] {
        let comparison = compare(&port);
        assert!(
            comparison.agrees && comparison.compared >= 6,
            "{comparison:?}"
        );
    }
}

#[test]
fn gaps_are_measured_both_ways_and_the_first_and_worst_are_named() {
    let last_place = 2f64.powi(-31);
    let port = format!(
        "D,\"M(0,1)\",N$\n{},1034,7\n-0.5,2.5e20,=A\n",
        1.5 + 3.0 * last_place
    );
    let comparison = compare(&port);
    let first = comparison.first_difference.unwrap();
    assert_eq!(
        (first.row, &*first.column, first.gap.unwrap().last_places),
        (1, "D", 3.0)
    );
    let worst = comparison.columns[0].worst.clone().unwrap();
    assert_eq!((worst.row, worst.gap.unwrap().relative), (2, 0.5));
    assert_eq!(comparison.columns[2].worst.clone().unwrap().gap, None);
    assert_eq!((comparison.differing, comparison.agrees), (3, false));
    insta::assert_snapshot!(folder(&port).xval("compare m.csv p.csv", "", 1));
}

#[test]
fn a_tolerance_forgives_small_gaps_and_still_shows_them() {
    let folder = folder("D,\"M(0,1)\",N$\n1.5000001,1034,007\n-0.25,2.5e20,=A\n");
    folder.xval("compare m.csv p.csv --tolerance 6e-8", "", 1);
    let text = folder.run("compare m.csv p.csv --tolerance 7e-8");
    assert_has(&text, "6.7e-8");
    assert_has(&text, "Not compared: run, line, hit.");
    assert_has(
        &folder.refusal("compare m.csv p.csv --tolerance nan"),
        "tolerance",
    );
}

#[test]
fn nothing_missing_passes_in_silence() {
    for (port, fault) in [
        (
            "D,\"M(0,1)\",N$\n1.5,1034,007\n",
            "m.csv has 2 rows and p.csv has 1",
        ),
        ("D,N$\n1.5,007\n-0.25,=A\n", "p.csv has no column M(0,1)"),
        (
            "D,\"M(0,1)\",N$,Z\n1.5,1034,007,1\n-0.25,2.5e20,=A,1\n",
            "m.csv has no column Z",
        ),
        (
            "D,\"M(0,1)\",N$\n1.5,1034,007\n-0.25,2.5e20\n",
            "differ in 1 of 6 values",
        ),
        (
            "D,\"M(0,1)\",N$\nnan,1034,007\n-0.25,inf,=A\n",
            "differ in 2 of 6 values",
        ),
    ] {
        let (status, _, errors) = folder(port).outcome("compare m.csv p.csv --tolerance 9", "");
        assert!(status == 1 && errors.contains(fault), "{errors}");
    }
    folder("D,N$\n1.5,007\n-0.25,=A\n").run("compare m.csv p.csv --ignore 'm(0, 1)'");
}

#[test]
fn what_is_no_table_is_refused_with_the_cause() {
    for (port, cause) in [
        ("", "no header"),
        ("1,2\n3,4\n", "no header"),
        ("PK\x03\x04\0", "not text"),
        ("D,D\n1,2\n", "two columns are named \"D\""),
        ("D,N$\n1,5,007\n", "row 1 has \"007\" under no heading"),
    ] {
        assert_has(&folder(port).refusal("compare m.csv p.csv"), cause);
    }
    assert_has(
        &folder("D\n").refusal("compare p.csv p.csv"),
        "neither table has a row",
    );
}

#[test]
fn rows_keep_their_numbers_from_batch_to_batch() {
    let table =
        |odd_one| (1..=40_000).map(move |row| format!("{row},{}\n", u8::from(row == odd_one)));
    let [ours, theirs] =
        [0, 39_999].map(|odd_one| "A,B\n".to_owned() + &String::from_iter(table(odd_one)));
    let tables = [("ours", ours.as_bytes()), ("theirs", theirs.as_bytes())];
    let comparison = Options::default()
        .compare(tables, &Cancel::default())
        .unwrap();
    assert_eq!(
        (
            comparison.compared,
            comparison.first_difference.unwrap().row
        ),
        (80_000, 39_999)
    );
}

#[test]
fn too_many_columns_are_refused() {
    let header: String = (0..=100_000).map(|column| format!("c{column},")).collect();
    assert_has(
        &folder(&header).refusal("compare p.csv p.csv"),
        "the limit is 100,000",
    );
}

#[test]
fn a_quote_that_is_left_open_takes_in_only_so_much() {
    let table = format!("angle,rt\n1,2\n\"{}", "3,4\n".repeat(5 << 20));
    for words in ["compare p.csv p.csv", "fit p.csv"] {
        assert_has(&folder(&table).refusal(words), "at most 16 MiB");
    }
}
