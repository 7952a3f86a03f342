//! `xval fit` on files with the faults of real ones.

use serde_json::Value;

use crate::support::{Folder, assert_has, shared};

/// Four trials at each of seven angles. `row` makes the cells from the angle and a little noise.
fn table(header: &str, row: impl Fn(i32, i32) -> String) -> String {
    let trials = (0..=180)
        .step_by(30)
        .flat_map(|angle| [15, -45, 45, -15].map(|noise| row(angle, noise) + "\n"));
    format!("{header}\n{}", String::from_iter(trials))
}

fn line(slope: i32) -> String {
    table("angle,rt", |angle, noise| {
        format!("{angle},{}", 900 + slope * angle + noise)
    })
}

#[track_caller]
fn assert_slope(fit: &Value, expected: f64) {
    let slope = fit["overall"]["linear"]["slope"].as_f64().unwrap();
    assert!(
        (slope / expected - 1.0).abs() < 0.015,
        "{slope}, not {expected}"
    );
}

#[test]
fn the_outside_cases_come_out_right() {
    let Some(cases) = shared("data/fit-cases") else {
        return;
    };
    let folder = Folder::new();
    let command = |name: &str, options: &str| {
        format!(
            "fit '{}/{name}.csv' --simulations 16 {options}",
            cases.display()
        )
    };
    for (name, verdict, threshold) in [
        ("plateau", "bends-down", None),
        ("inverted-u", "bends-down", None),
        ("five-precise-angles", "bends-down", None),
        ("deadline", "bends-down", None),
        ("quadratic", "bends-up", None),
        ("means-only", "threshold", Some(60.0)),
        ("hinge-on-an-angle", "threshold", Some(60.0)),
        ("hinge-at-second-angle", "threshold", Some(45.0)),
        ("three-angles", "too-few-angles", None),
    ] {
        let shape = &folder.json(&command(name, ""))["overall"]["shape"];
        assert_eq!(
            (
                shape["verdict"].as_str(),
                shape["threshold"].as_f64().map(f64::round)
            ),
            (Some(verdict), threshold),
            "{name}"
        );
    }
    for (name, options, slope) in [
        ("three-angles", "", 15.0),
        ("errors", "", 10.0),
        ("practice", "", 8.0),
        ("outlier", "", 9.0),
        ("clock", "--rt diff", 9.0),
        ("distance", "--angle distance_px --no-fold", 2.0),
        ("wide", "", 10.0),
        ("two-orientations", "--angle RotationB-RotationA", 9.0),
        ("sessions", "", 4.0),
    ] {
        assert_slope(&folder.json(&command(name, options)), slope);
    }
    assert_has(
        &folder.refusal(&command("clock", "")),
        r#""angle", "time", "diff""#,
    );
    assert_has(
        &folder.refusal(&command("index-column", "")),
        r#""theta", "cond", "median""#,
    );
}

#[test]
fn what_is_left_out_is_counted_and_can_be_kept() {
    let clean = table("angle,rt,correct,block", |angle, noise| {
        format!("{angle},{},1,main", 900 + 10 * angle + noise)
    });
    let folder = Folder::with(
        "t.csv",
        clean
            + "0,3000,1,practice\n180,400,0,main\n180,450,0,main\n90,0,1,main\n150,815000,1,main\n",
    );
    let text = folder.run("fit t.csv").replace('\n', " ");
    assert!(text.starts_with("Verdict: line"), "{text}");
    for part in [
        "Slope: 10.00 ms per degree (95% interval",
        r#"1 row: practice, where "block" is "practice" (the first is on line 30)"#,
        r#"2 rows: a wrong answer, where "correct" is "0""#,
        "1 row: a time of zero or less",
        "1 row: a gross outlier",
    ] {
        assert_has(&text, part);
    }
    assert_eq!(
        folder.json("fit t.csv --keep-all")["input"]["rows_used"],
        33
    );
}

#[test]
fn conditions_are_noticed_and_fitted_apart() {
    let row = |angle, noise| {
        format!(
            "{angle},{},same\n{angle},{},mirror",
            900 + 14 * angle + noise,
            2200 + 2 * angle + noise
        )
    };
    let folder = Folder::with("t.csv", table("angle,rt,pair", row) + "0,900,catch\n");
    let blended = folder.xval("fit t.csv", "", 0);
    assert_has(
        &blended,
        r#"Column "pair" splits the trials into different slopes"#,
    );
    assert_has(&blended, "--by pair");
    let apart = folder.json("fit t.csv --by pair --figures out");
    assert_eq!(apart["conditions"][1]["condition"], "mirror");
    assert_slope(&apart["conditions"][0], 14.0);
    assert_slope(&apart["conditions"][1], 2.0);
    assert_has(
        &apart["input"]["notes"].to_string(),
        r#"\"catch\" was not fitted"#,
    );
    assert!(
        folder
            .files("out")
            .contains(&"condition-2-overall.svg".into())
    );
    assert_eq!(
        folder
            .run("fit t.csv --by pair --format csv")
            .lines()
            .count(),
        3
    );
}

#[test]
fn several_files_and_standard_input_are_read() {
    let folder = Folder::with("ann/data.csv", line(6));
    folder.write("bob/data.csv", line(10).replace(',', ";") + "0;NA\n");
    let both = folder.json("fit ann/data.csv bob/data.csv");
    assert_slope(&both, 8.0);
    assert_eq!(both["subjects"][1]["subject"], "bob/data");
    assert_eq!(
        (
            &both["input"]["left_out"][0]["first_file"],
            &both["input"]["left_out"][0]["first_line"]
        ),
        (&"bob/data.csv".into(), &30.into())
    );
    assert_has(
        &folder.refusal("fit ann/data.csv ann/data.csv"),
        "two files have this name",
    );
    assert_has(&folder.refusal("fit ann/data.csv none.csv"), "none.csv");
    folder.write("seconds.csv", "angle,rt (s)\n0,0.9\n");
    assert_has(
        &folder.refusal("fit ann/data.csv seconds.csv"),
        "the first file's are under",
    );
    for command in ["fit -", "fit"] {
        assert_eq!(
            folder.xval(command, &line(6), 0),
            folder.run("fit ann/data.csv")
        );
    }
}

#[test]
fn a_clock_and_a_distance_are_not_taken_for_times_and_angles() {
    let onsets: String = (1..=30)
        .map(|trial| format!("{},{}\n", trial * 7 % 5 * 45, trial * 3000))
        .collect();
    for heading in ["time", "response_time"] {
        assert_has(
            &Folder::with("t.csv", format!("angle,{heading}\n{onsets}")).refusal("fit t.csv"),
            "--rt",
        );
    }
    assert_slope(
        &Folder::with(
            "t.csv",
            "angle,time\n0,1\n1,3\n2,5\n3,7\n4,9\n5,11\n6,13\n7,15\n",
        )
        .json("fit t.csv"),
        2.0,
    );
    let folder = Folder::with(
        "t.csv",
        table("px,rt", |angle, noise| {
            format!("{},{}", 3 * angle, 900 + 6 * angle + noise)
        }),
    );
    assert_has(&folder.refusal("fit t.csv --angle px"), "--no-fold");
    assert_slope(&folder.json("fit t.csv --angle px --no-fold"), 2.0);
    assert!(!folder.run("fit t.csv --angle px --no-fold").contains('°'));
}

#[test]
fn a_deadline_is_noticed() {
    let folder = Folder::with(
        "t.csv",
        table("angle,rt", |angle, noise| {
            format!("{angle},{}", 2500.min(900 + 16 * angle + noise))
        }),
    );
    assert_has(&folder.run("fit t.csv"), "Times pile up at 2500");
    assert!(
        !Folder::with("t.csv", line(16))
            .run("fit t.csv")
            .contains("pile")
    );
}

#[test]
fn practice_between_sittings_does_not_wreck_the_cross_validation() {
    let row = |angle, noise| {
        format!(
            "{angle},{},1\n{angle},{},2",
            1500 + 4 * angle + noise,
            900 + 4 * angle + noise
        )
    };
    let fit = Folder::with("t.csv", table("angle,rt,session", row)).json("fit t.csv");
    assert!(fit["overall"]["linear"]["cv_fit"].as_f64().unwrap() > 0.99);
    assert_eq!(fit["overall"]["means"][0]["time"], 1200.0);
}

#[test]
fn a_groups_report_gives_the_overall_result_before_anything_folded() {
    let row = |angle, noise| {
        (0..41)
            .map(|who| format!("s{who},{angle},{}\n", 900 + (10 + who % 3) * angle + noise))
            .collect()
    };
    let folder = Folder::with("t.csv", table("subject,angle,rt", row) + "s1,0,NA\n");
    folder.run("fit t.csv --simulations 16 --report page.html");
    let page = folder.text("page.html");
    let unfolded = page.split("<details").next().unwrap();
    for part in [
        "Slope: 10.98 ms per degree",
        "Response time (ms)",
        "Residuals",
        "Left out: no response time",
        "from 41 participants",
    ] {
        assert_has(unfolded, part);
    }
}
