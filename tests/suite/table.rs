//! Tables as people save and type them.

use proptest::prelude::*;
use xval::stats::fit::{self, Set, Subject};
use xval::table::{self, DecimalMark, Options};

use crate::support::seeded;

const CLEAN: &str = "subject,angle,rt\nann,0,987.5\nann,22.5,1034\nbob,0,1210.25\n";

fn read(text: &str, options: &Options) -> Vec<Subject> {
    table::read(text.as_bytes(), options)
        .unwrap_or_else(|error| panic!("{text:?}: {error}"))
        .0
}

fn refusal(text: &str, options: &Options) -> String {
    table::read(text.as_bytes(), options)
        .expect_err(text)
        .to_string()
}

fn times(text: &str, options: &Options) -> Vec<f64> {
    read(text, options)
        .iter()
        .flat_map(|subject| &subject.trials)
        .map(|trial| trial.time)
        .collect()
}

#[test]
fn every_way_of_saving_a_table_gives_the_same_trials() {
    let options = Options::default();
    let european = CLEAN.replace(',', ";").replace('.', ",");
    for text in [
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', " , "),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",,\r\n,,,,\r\n\r\n"),
        CLEAN.replace("subject,angle,rt", "Participant ID,Rotation (°),meanRT_ms"),
        CLEAN.replace("subject,angle,rt", "ID,ANGLE,key_resp.rt"),
        CLEAN.replace("bob", "subject,angle,rt\nbob"),
        CLEAN.replace("ann,22.5", "Ann,22.5°"),
        format!("\u{feff}{CLEAN}"),
        format!("{CLEAN}Total,22.5,3231.75"),
        format!("Angle, RT, and what came of them\nRoom,B3\n\n{CLEAN}"),
        format!("sep=;\nPilot, second try;;\n{european}"),
        european
            .replace("1210,25", "1.210,25")
            .replace("1034", "1.034"),
        CLEAN.replace("1034", "\"1,034\""),
    ] {
        assert_eq!(read(&text, &options), read(CLEAN, &options), "{text:?}");
    }
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(
        table::read(&utf16, &options).unwrap().0,
        read(CLEAN, &options)
    );
}

#[test]
fn a_workbook_is_read_from_the_sheet_that_holds_trials() {
    let (subjects, reading) =
        table::read(include_bytes!("../data/trials.xlsx"), &Options::default()).unwrap();
    assert_eq!(
        subjects,
        read(
            "subject,angle,rt\n1,0,1.034\n1,30,1.25\n2,0,0.9",
            &Options::default()
        )
    );
    assert_eq!(reading.sheet.as_deref(), Some("Trials"));
    assert_eq!(
        (reading.left_out[0].rows, reading.left_out[0].first_line),
        (2, 7)
    );
}

#[test]
fn every_row_is_used_or_counted() {
    let text = "subject,angle,rt,ok\r\n\r\nann,0,NA,y\r\nann,,900,y\r\n,0,900,y\r\nann,0,slow,n\r\nann,0,900,Y\r\nann,0,,y\r\n";
    let options = Options {
        filters: vec![("OK".into(), "y".into())],
        ..Options::default()
    };
    let (_, reading) = table::read(text.as_bytes(), &options).unwrap();
    let left_out: Vec<_> = reading
        .left_out
        .iter()
        .map(|left| (left.reason.as_str(), left.rows, left.first_line))
        .collect();
    assert_eq!(
        left_out,
        [
            ("not chosen by --where", 1, 6),
            ("no angle", 1, 4),
            ("no response time", 2, 3),
            ("no subject", 1, 5)
        ]
    );
    assert_eq!(reading.rows_used, 1);
}

#[test]
fn filters_on_one_column_are_alternatives_and_on_two_must_both_hold() {
    let filters = [("angle", "0.0"), ("angle", "22.5"), ("subject", "ann")]
        .map(|(column, value)| (column.into(), value.into()));
    assert_eq!(
        times(
            CLEAN,
            &Options {
                filters: filters.into(),
                ..Options::default()
            }
        ),
        [987.5, 1034.0]
    );
}

#[test]
fn a_set_column_must_have_two_values_only_if_it_was_named() {
    let sets = |text: &str| {
        read(text, &Options::default())[0]
            .trials
            .iter()
            .map(|trial| trial.set)
            .collect::<Vec<_>>()
    };
    assert_eq!(
        sets("angle,rt,set\n0,1,a\n0,2,b\n"),
        [Some(Set::First), Some(Set::Second)]
    );
    let three = "angle,rt,set\n0,1,a\n0,2,b\n0,3,c\n";
    assert_eq!(sets(three), [None; 3]);
    assert!(
        refusal(
            three,
            &Options {
                set: Some("set".into()),
                ..Options::default()
            }
        )
        .contains(r#"has 3: "a", "b", "c""#)
    );
}

#[test]
fn a_number_that_could_be_read_two_ways_needs_evidence_or_an_option() {
    for text in [
        "angle;rt\n0;987\n30;1.034\n",
        "angle,rt\n0,987\n30,\"1,034\"\n",
    ] {
        assert_eq!(times(text, &Options::default()), [987.0, 1034.0]);
    }
    let text = "angle\trt\n0\t987\n30\t1.034\n";
    assert!(
        refusal(text, &Options::default()).starts_with(r#"line 3: "1.034" could be 1.034 or 1034"#)
    );
    assert_eq!(
        times(
            text,
            &Options {
                decimal: Some(DecimalMark::Comma),
                ..Options::default()
            }
        ),
        [987.0, 1034.0]
    );
    assert_eq!(
        times("angle;rt\n0;0,987\n30;1,034\n", &Options::default()),
        [0.987, 1.034]
    );
}

#[test]
fn doubt_and_damage_are_refused_with_the_cause() {
    for (text, cause) in [
        ("", "empty"),
        ("angle,rt\n", "no rows"),
        ("who,x,y\nann,1,2\n", r#"name it with --angle"#),
        (
            "angle,rt,time\n0,1,2\n",
            r#"choose with --rt. The columns are "angle", "rt", "time""#,
        ),
        (
            "angle,rt\n0,900\n\n30,slow\n",
            r#"line 4: "slow" in column "rt" is not a number"#,
        ),
        ("angle,rt\n0,inf\n", "line 2"),
        (
            "angle,rt\n0,900\n30,950,5\n",
            "line 3: this row has 3 cells",
        ),
        (
            "angle,rt,note\n0,900,\"oops\n30,950,fine\n",
            "line 2: a quotation mark",
        ),
    ] {
        let message = refusal(text, &Options::default());
        assert!(message.contains(cause), "{text:?}: {message}");
    }
}

#[test]
fn names_in_an_old_encoding_are_never_confused() {
    let bytes = b"subject,angle,rt\nM\xfcller,0,900\nM\xf6ller,0,950\n";
    assert!(
        table::read(bytes, &Options::default())
            .unwrap_err()
            .to_string()
            .contains("--encoding")
    );
    let (subjects, _) = table::read(
        bytes,
        &Options {
            encoding: Some("windows-1252".into()),
            ..Options::default()
        },
    )
    .unwrap();
    assert_eq!([&subjects[0].name, &subjects[1].name], ["Müller", "Möller"]);
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn damaged_tables_never_panic(rows in prop::collection::vec("[ab\"]?[,;][0-9]{1,2}[,;°][0-9,.é −\"-]{0,6}|[ab],[0-9],[0-9]", 0..24)) {
        let text = format!("subject,angle,rt\n{}", rows.join("\n"));
        if let Ok((subjects, reading)) = table::read(text.as_bytes(), &Options::default()) {
            prop_assert_eq!(subjects.iter().map(|subject| subject.trials.len()).sum::<usize>(), reading.rows_used);
            let _ = fit::Options { simulations: Some(8), ..Default::default() }.run(&subjects);
        }
    }
}
