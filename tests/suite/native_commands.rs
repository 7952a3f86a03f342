//! `xval simulate`, `xval fit` and `xval selection`, as a user runs them.

use std::fs;

use serde_json::Value;
use tempfile::tempdir;

use crate::support::xval;

const SAMPLE: &str = "docs/samples/rotation.csv";

fn output(arguments: &[&str]) -> String {
    String::from_utf8(
        xval()
            .args(arguments)
            .assert()
            .success()
            .get_output()
            .stdout
            .clone(),
    )
    .unwrap()
}

fn refusal(arguments: &[&str]) -> String {
    String::from_utf8(
        xval()
            .args(arguments)
            .assert()
            .code(2)
            .stdout("")
            .get_output()
            .stderr
            .clone(),
    )
    .unwrap()
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    for command in [
        &["simulate", "--subjects=70001", "--noise=425"][..],
        &["selection", "--n=77", "--replicates=20001"],
        &["fit", SAMPLE, "--simulations=99"],
    ] {
        let [one, five] = ["--jobs=1", "--jobs=5"]
            .map(|jobs| output(&[command, &[jobs, "--format=json"]].concat()));
        assert_eq!(one, five);
        assert_ne!(
            one,
            output(&[command, &["--seed=2", "--format=json"]].concat())
                .replace("\"seed\": 2", "\"seed\": 1")
        );
    }
}

#[test]
fn simulate_prints_its_tables() {
    insta::assert_snapshot!(output(&[
        "simulate",
        "--subjects=1000",
        "--noise=200,850",
        "--target=0.75"
    ]));
}

#[test]
fn selection_prints_its_rates_beside_the_published_ones() {
    let command = [
        "selection",
        "--as-published",
        "--replicates=200",
        "--n=10,100",
    ];
    insta::assert_snapshot!(output(&command));
    assert!(
        output(&[&command[..], &["--format=csv"]].concat())
            .starts_with("method,n,replicates,rate,standard_error\ncv,10,200,0.73,")
    );
}

#[test]
fn fit_prints_what_the_sample_can_decide() {
    insta::assert_snapshot!(output(&["fit", SAMPLE]));
}

#[test]
fn fit_gives_each_subjects_parameters_as_json() {
    let json: Value = serde_json::from_str(&output(&[
        "fit",
        SAMPLE,
        "--where=subject=threshold-quiet",
        "--format=json",
    ]))
    .unwrap();
    let subject = &json["subjects"][0];
    assert_eq!(
        (&subject["subject"], &subject["threshold"]["threshold"]),
        (&"threshold-quiet".into(), &21.0.into())
    );
    assert!((subject["threshold"]["level"].as_f64().unwrap() - 1114.0).abs() < 100.0);
    assert!(subject["linear"]["fit"].as_f64() < subject["threshold"]["fit"].as_f64());
    assert_eq!(json["input"]["left_out"][0]["rows"], 192);
}

#[test]
fn a_printed_design_runs_as_the_default_does_and_can_be_edited() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("design.toml");
    let command = [
        "simulate",
        "--subjects=50",
        "--design",
        path.to_str().unwrap(),
    ];
    fs::write(
        &path,
        format!(
            "\u{feff}{}",
            output(&["simulate", "--print-design"]).replace('\n', "\r\n")
        ),
    )
    .unwrap();
    assert_eq!(output(&command), output(&command[..2]));
    fs::write(&path, "angles = [90, 0, 30, 60, 120]").unwrap();
    assert!(output(&command).contains("not defined"));
    fs::write(&path, "# mine\nangels = [0, 30, 60]").unwrap();
    let message = refusal(&command);
    assert!(
        message.contains("line 2") && message.contains("angels"),
        "{message}"
    );
}

#[test]
fn per_subject_rows_average_to_the_summary() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("subjects.csv");
    let summary = output(&[
        "simulate",
        "--source=linear",
        "--noise=650",
        "--subjects=501",
        "--format=csv",
        "--per-subject",
        path.to_str().unwrap(),
    ]);
    let column = |text: &str, name: &str| -> Vec<f64> {
        let index = text
            .lines()
            .next()
            .unwrap()
            .split(',')
            .position(|heading| heading == name)
            .unwrap();
        text.lines()
            .skip(1)
            .map(|row| row.split(',').nth(index).unwrap().parse().unwrap())
            .collect()
    };
    let rows = fs::read_to_string(path).unwrap();
    assert_eq!(column(&rows, "subject").last(), Some(&501.0));
    for name in ["conv_linear", "cv_threshold", "set_r"] {
        assert!(
            (column(&rows, name).iter().sum::<f64>() / 501.0 - column(&summary, name)[0]).abs()
                < 1e-12
        );
    }
}

#[test]
fn bad_input_is_refused_before_any_work() {
    assert!(
        refusal(&[
            "simulate",
            "--subjects=1000000000000",
            "--per-subject=no/such/folder.csv"
        ])
        .contains("can't write")
    );
    assert!(refusal(&["simulate", "--noise", "-5"]).contains("above 0"));
    assert!(refusal(&["simulate", "--target=75"]).contains("between 0 and 1"));
    assert!(refusal(&["selection", "--n=5"]).contains("from 6"));
    assert!(refusal(&["fit", SAMPLE, "--where=subject=nobody"]).contains("subject=linear-quiet"));
}

#[test]
fn a_subjects_name_stays_text() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("names.csv");
    fs::write(
        &path,
        fs::read_to_string(SAMPLE)
            .unwrap()
            .replace("linear-quiet", "=1+1")
            .replace("linear-noisy", "\u{1b}[2J"),
    )
    .unwrap();
    let command = ["fit", path.to_str().unwrap(), "--simulations=8"];
    assert!(!output(&command).contains('\u{1b}'));
    assert!(output(&[&command[..], &["--format=csv"]].concat()).contains("\n'=1+1,subject,16,64,"));
}
