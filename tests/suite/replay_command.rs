//! `xval replay`, `xval rnd` and `xval selection --emulated`, as users call them.

use serde_json::Value;

use crate::support::Folder;

const SMALL: &str = "replay --noise 425 --blocks 2 --subjects 3";

fn call(words: &str) -> (i32, String, String) {
    Folder::with("LICENSE", "Not a ROM").outcome(words, "")
}

fn json(words: &str) -> Value {
    let (status, output, errors) = call(&format!("{words} --format json"));
    assert_eq!((status, errors.as_str()), (0, ""));
    serde_json::from_str(&output).unwrap()
}

#[test]
fn the_table_has_every_section_within_80_columns() {
    let (_, table, _) = call(SMALL);
    assert!(
        table.lines().all(|line| line.chars().count() <= 80),
        "{table}"
    );
    // The time depends on the ROM's speed.
    let (results, time) = table.split_once("A real II+ would have taken ").unwrap();
    assert!(time.contains("cycles"));
    insta::assert_snapshot!(results);
}

#[test]
fn json_and_csv_hold_the_same_cells() {
    let results = json(SMALL);
    assert_eq!(
        (&results["compared"], &results["differing"]),
        (&132.into(), &0.into())
    );
    assert!(results["cycles"].as_u64().unwrap() > 12_000_000);
    let (_, csv, _) = call(&format!("{SMALL} --format csv"));
    let rows: Vec<Vec<&str>> = csv.lines().map(|row| row.split(',').collect()).collect();
    let header = "source,noise,subjects,conv_linear,conv_threshold,cv_linear,cv_threshold,set_r,conv_wins,cv_wins,margin_r";
    assert_eq!((rows[0].join(","), rows.len()), (header.into(), 3));
    for (name, field) in rows[0].iter().zip(&rows[2]).skip(1) {
        let gap = results["cells"][1][name].as_f64().unwrap() - field.parse::<f64>().unwrap();
        assert!(gap.abs() < 1e-15, "{name}");
    }
}

#[test]
fn the_seed_decides_the_study_and_the_jobs_do_not() {
    let cells = |options| json(&format!("{SMALL} {options}"))["cells"].clone();
    assert_eq!(cells("--seed 1 --jobs 1"), cells("--seed 1 --jobs 3"));
    assert_ne!(cells("--seed 1"), cells("--seed 2"));
}

#[test]
fn edited_listings_exit_with_1_and_say_why() {
    let folder = Folder::new();
    let basic = format!("{SMALL} --basic .");
    let (status, _, errors) = folder.outcome(&basic, "");
    assert!(
        status == 2 && errors.contains("holds no xval-linear-source.bas"),
        "{errors}"
    );

    let edited = include_str!("../../basic/xval-threshold-source.bas").replace("1114", "1115");
    for (listing, message) in [
        (
            edited.as_str(),
            "block 3 (threshold source, noise 425, seed 3), subject 1, line's slope (LS)",
        ),
        ("10 PRINT LOG(0)", "?ILLEGAL QUANTITY ERROR IN 10"),
    ] {
        folder.write("xval-threshold-source.bas", listing);
        let (status, _, errors) = folder.outcome(&basic, "");
        assert!(status == 1 && errors.contains(message), "{errors}");
    }
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    for (words, cause) in [
        ("replay --noise 200,-5", "above zero, not -5"),
        ("replay --subjects 0", "--subjects"),
        ("replay --blocks 100", "too large for Applesoft's RND"),
        ("replay --rom LICENSE", "12,288"),
        ("replay --power-on 256", "0 to 255"),
        ("replay --power-on 1 --seed 1", "cannot be used with"),
        ("rnd --seed 0", "--seed"),
        (
            "selection --emulated --replicates 2000",
            "too large for Applesoft's RND",
        ),
        ("selection --emulated --as-published", "cannot be used with"),
        ("selection --core reference", "--emulated"),
    ] {
        let (status, output, errors) = call(words);
        assert!(
            status == 2 && output.is_empty() && errors.contains(cause),
            "{words}: {errors}"
        );
    }
}

#[test]
fn a_replay_from_power_on_starts_with_its_repeats() {
    let (status, table, _) = call(&format!("{SMALL} --power-on 0x58"));
    assert!(
        status == 0 && table.starts_with("0 of the 384 random draws were repeats"),
        "{table}"
    );
}

#[test]
fn rnd_reports_one_start_or_all() {
    let one = json("rnd --power-on $58 --draws 20000");
    assert_eq!(
        ["tail", "period", "fresh"].map(|field| one[field].as_u64().unwrap()),
        [15_382, 202, 15_583]
    );
    assert!(call("rnd --seed 1").1.contains(".738207502"));
    insta::assert_snapshot!(call("rnd").1);
}

#[test]
fn the_emulated_selection_reports_its_comparison() {
    let words = "selection --emulated --n 6,20 --replicates 3";
    let results = json(words);
    assert_eq!(
        (&results["compared"], &results["differing"]),
        (&42.into(), &0.into())
    );
    assert_eq!(results["rates"].as_array().unwrap().len(), 14);

    let folder = Folder::new();
    let edited = include_str!("../../basic/model-selection.bas").replace("SQR(-2 *", "SQR(-3 *");
    folder.write("model-selection.bas", edited);
    let (status, table, errors) = folder.outcome(&format!("{words} --basic ."), "");
    assert!(
        status == 1 && table.contains("DISAGREE") && errors.contains("replicate 1"),
        "{errors}"
    );
}
