//! Tables as people save and type them.

use proptest::prelude::*;
use xval::stats::fit::{self, Set, Subject};
use xval::table::{self, DecimalMark, Options, Setting};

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
        CLEAN.replace(",rt\n", ",key_resp.rt,prac_resp.rt\n"),
        CLEAN.replace(
            ",rt\n",
            ",rt,stimulus\nann,,,\"Press F,\nor, if not, J, or, else, K\"\n",
        ),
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
            ("not chosen by a filter", 1, 6),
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
        ("who,x,y\nann,1,2\n", "which column holds the angles"),
        (
            "angle,rt,time\n0,1,2\n",
            r#"could hold the response times. The columns are "angle", "rt", "time""#,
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
        assert!(
            message.contains(cause) && !message.contains("--"),
            "{text:?}: {message}"
        );
    }
}

#[test]
fn names_in_an_old_encoding_are_never_confused() {
    let bytes = b"subject,angle,rt\nM\xfcller,0,900\nM\xf6ller,0,950\n";
    let error = table::read(bytes, &Options::default()).unwrap_err();
    assert_eq!(
        (error.line, error.setting()),
        (Some(2), Some(Setting::Encoding))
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

fn filtered(text: &str, filters: &[&str]) -> Vec<f64> {
    let mut options = Options::default();
    assert!(filters.iter().all(|filter| options.add_filter(filter)));
    times(text, &options)
}

#[test]
fn comparisons_must_all_hold() {
    let text = "angle,rt,block,ok\n0,900,1,TRUE\n30,\"1,100\",2,false\n60,\"1,300\",3,True\n90,1500,NA,1\n";
    for (filters, kept) in [
        (&["rt>1000", "rt<=1300"][..], &[1100.0, 1300.0][..]),
        (&["rt < 1100"], &[900.0]),
        (&["block>=2"], &[1100.0, 1300.0]),
        (&["block!=2", "block!=1.0"], &[1300.0, 1500.0]),
        (&["ok=1"], &[900.0, 1300.0, 1500.0]),
        (&["ok==FALSE"], &[1100.0]),
    ] {
        assert_eq!(filtered(text, filters), kept, "{filters:?}");
    }
}

/// The times kept of four rows, whose last column has this heading and these cells.
fn kept_beside(heading: &str, cells: [&str; 4], filters: &[&str]) -> Vec<f64> {
    let rows = (1..)
        .zip(cells)
        .map(|(row, cell)| format!("0,90{row},{cell}\n"));
    filtered(
        &format!("angle,rt,{heading}\n{}", String::from_iter(rows)),
        filters,
    )
}

#[test]
fn wrong_answers_and_practice_are_left_out_only_where_that_is_plain() {
    for (heading, cells) in [
        ("correct", ["0", "1", "1", ""]),
        ("Stim.ACC", ["0", "1.0", "1", "1"]),
        ("key_resp.corr", ["False", "True", "True", "True"]),
        ("error", ["1", "0", "0", "0"]),
        (
            "CorrectResponse",
            ["Incorrect", "Correct", "correct", "Correct"],
        ),
        ("feedback", ["wrong", "correct", "correct", "correct"]),
        ("is_practice", ["yes", "no", "no", "no"]),
        (
            "Procedure",
            ["PracProc", "TrialProc", "TrialProc", "TrialProc"],
        ),
        ("block", ["practice_1", "1", "2", "3"]),
        ("phase", ["training", "main", "main", "main"]),
    ] {
        assert_eq!(
            kept_beside(heading, cells, &[]),
            [902.0, 903.0, 904.0],
            "{heading}"
        );
    }
    for (heading, cells) in [
        ("correct_response", ["0", "1", "1", "1"]),
        ("corrAns", ["n", "y", "y", "y"]),
        ("correct", ["y", "n", "y", "n"]),
        ("prev_correct", ["0", "1", "1", "1"]),
        ("accuracy", ["0.9", "1", "0", "1"]),
        ("acc", ["2", "1", "1", "1"]),
        ("condition", ["practice", "practice", "control", "control"]),
        ("phase", ["pre", "training", "post", "post"]),
        ("practice", ["1", "2", "3", "4"]),
    ] {
        assert_eq!(kept_beside(heading, cells, &[]).len(), 4, "{heading}");
    }
    assert_eq!(
        kept_beside("correct", ["0", "1", "1", "1"], &["correct=0"]),
        [901.0]
    );
    assert_eq!(
        kept_beside("correct", ["0", "1", "1", "1"], &["correct!=1"]),
        [901.0]
    );
    assert_eq!(
        kept_beside("block", ["practice", "1", "1", "1"], &["block=practice"]),
        [901.0]
    );
}

#[test]
fn gross_outliers_go_and_a_slow_person_stays() {
    let text = "subject,angle,rt\na,0,900\na,0,40\na,0,950\na,0,-1\na,0,3000\na,0,9000\nb,0,9000\nb,30,9100\nb,60,90000\nb,90,9300\nb,120,9400\n";
    assert_eq!(
        times(text, &Options::default()),
        [900.0, 950.0, 3000.0, 9000.0, 9100.0, 9300.0, 9400.0]
    );
    assert_eq!(
        times(
            text,
            &Options {
                keep_all: true,
                ..Options::default()
            }
        )
        .len(),
        11
    );
}

#[test]
fn wide_tables_give_the_same_trials_as_long_ones() {
    let long = read(
        "subject,angle,rt\ns1,0,800\ns1,45,950.5\ns1,90,1200\ns2,0,700\ns2,90,1100\n",
        &Options::default(),
    );
    let rows = "s1,800,950.5,1200\ns2,700,,1100\n";
    for text in [
        format!("subject,rt_0,rt_45,rt_90\n{rows}"),
        format!("Means in ms\n\nID,0°,45°,90°\n{rows}Mean,750,950.5,1150\n"),
        format!(",0,45,90\n{rows}"),
        format!("Participant,X0,X45,X90\n{rows}"),
        "subject,RT0,acc0,RT45,acc45,RT90,acc90\ns1,800,1,950.5,1,1200,1\ns2,700,1,NA,0,1100,1\n"
            .into(),
        "angle,s1,s2\n0,800,700\n45,950.5,\n90,1200,1100\n".into(),
    ] {
        assert_eq!(read(&text, &Options::default()), long, "{text}");
    }
    let two = "subject,rt_same_0,rt_same_90,rt_mirror_0,rt_mirror_90\ns1,1,2,3,4\n";
    assert!(refusal(two, &Options::default()).contains(r#"any of "rt_same", "rt_mirror""#));
    assert_eq!(
        times(
            two,
            &Options {
                rt: Some("rt_mirror".into()),
                ..Options::default()
            }
        ),
        [3.0, 4.0]
    );
    for trials_or_no_header in [
        "subject,rt_1,rt_2,rt_3\ns1,1,2,3\n",
        "who,a,b,c\nann,1,30,200\nann,2,60,300\n",
    ] {
        assert!(
            refusal(trials_or_no_header, &Options::default())
                .contains("which column holds the angles")
        );
    }
}

#[test]
fn headings_are_given_even_when_the_columns_are_in_doubt() {
    let found = table::headings(
        b"Pilot\n;theta;cond;median\n0;0,0;same;855,5\n",
        &Options::default(),
    )
    .unwrap();
    assert_eq!(found.columns, ["", "theta", "cond", "median"]);
    assert_eq!((found.angle.as_deref(), found.rt), (Some("theta"), None));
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
