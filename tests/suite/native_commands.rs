//! `xval simulate`, `xval fit` and `xval selection`, as a user runs them.

use crate::support::{Folder, assert_has};

const SAMPLE: &str = include_str!("../../docs/samples/rotation.csv");

fn folder() -> Folder {
    Folder::with("rotation.csv", SAMPLE)
}

#[test]
fn the_number_of_jobs_changes_nothing() {
    for command in [
        "simulate --subjects=70001 --noise=425",
        "selection --n=77 --replicates=20001",
        "fit rotation.csv --simulations=99",
    ] {
        let with = |option| folder().run(&format!("{command} {option} --format=json"));
        let one = with("--jobs=1");
        assert_eq!(one, with("--jobs=5"));
        assert_ne!(one, with("--seed=2").replace("\"seed\": 2", "\"seed\": 1"));
    }
}

#[test]
fn simulate_prints_its_tables() {
    insta::assert_snapshot!(folder().run("simulate --subjects=1000 --noise=200,850 --target=0.75"));
}

#[test]
fn selection_prints_its_rates_beside_the_published_ones() {
    let command = "selection --as-published --replicates=200 --n=10,100";
    insta::assert_snapshot!(folder().run(command));
    let csv = folder().run(&format!("{command} --format=csv"));
    assert!(csv.starts_with("method,n,replicates,rate,standard_error\ncv,10,200,0.73,"));
}

#[test]
fn fit_prints_what_the_sample_can_decide() {
    insta::assert_snapshot!(folder().run("fit rotation.csv"));
}

#[test]
fn fit_gives_each_subjects_parameters_as_json() {
    let json = folder().json("fit rotation.csv --where=subject=threshold-quiet");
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
    let (folder, command) = (Folder::new(), "simulate --subjects=50 --design design.toml");
    let printed = folder.run("simulate --print-design").replace('\n', "\r\n");
    folder.write("design.toml", format!("\u{feff}{printed}"));
    assert_eq!(folder.run(command), folder.run("simulate --subjects=50"));
    folder.write("design.toml", "angles = [90, 0, 30, 60, 120]");
    assert_has(&folder.run(command), "not defined");
    folder.write("design.toml", "# mine\nangels = [0, 30, 60]");
    let message = folder.refusal(command);
    assert_has(&message, "line 2");
    assert_has(&message, "angels");
}

#[test]
fn per_subject_rows_average_to_the_summary() {
    let folder = Folder::new();
    let summary = folder.run("simulate --source=linear --noise=650 --subjects=501 --format=csv --per-subject subjects.csv");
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
    let rows = folder.text("subjects.csv");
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
    for (command, cause) in [
        (
            "simulate --subjects=1000000000000 --per-subject=no/such/folder.csv",
            "can't write",
        ),
        ("simulate --noise -5", "above 0"),
        ("simulate --target=75", "between 0 and 1"),
        ("selection --n=5", "from 6"),
        (
            "fit rotation.csv --where=subject=nobody",
            "subject=linear-quiet",
        ),
    ] {
        assert_has(&folder().refusal(command), cause);
    }
}

#[test]
fn a_subjects_name_stays_text() {
    let names = SAMPLE
        .replace("linear-quiet", "=1+1")
        .replace("linear-noisy", "\u{1b}[2J");
    let (folder, command) = (
        Folder::with("names.csv", names),
        "fit names.csv --simulations=8",
    );
    assert!(!folder.run(command).contains('\u{1b}'));
    assert_has(
        &folder.run(&format!("{command} --format=csv")),
        "\n'=1+1,subject,16,64,",
    );
}

#[test]
fn simulate_keeps_what_it_measured_of_the_paper_apart_from_conjecture() {
    let folder = Folder::new();
    let json = folder.json("simulate --subjects 10 --noise 425 --versus-paper --report page.html");
    let [subjects, low, high] = ["subjects", "low", "high"].map(|key| &json["versus_paper"][key]);
    let finding = format!("about {subjects} subjects a cell do (95% interval {low} to {high})");
    let page = folder.text("page.html");
    for part in [
        "Measured:",
        &finding,
        "Conjecture:",
        "The printed tables against the long run",
    ] {
        assert!(page.contains(part), "{part}");
    }
}
