//! What the bundled studies say of what the machine ran.

use serde_json::Value;
use xval::harness::study::Listing;
use xval::stats::Model;

use crate::support::{Folder, assert_has};

const SMALL: &str = "replay --source threshold --noise 425 --blocks 2 --subjects 3";

fn edited(listing: Listing, from: &str, to: &str) -> Folder {
    let text = listing.program.to_string();
    assert_has(&text, from);
    Folder::with(&format!("b/{}", listing.name), text.replace(from, to))
}

#[test]
fn an_edited_listing_is_not_described_by_the_twin() {
    let folder = edited(Listing::replay(Model::Threshold), " 21)", " 30)");
    let (_, json, _) = folder.outcome(
        &format!("{SMALL} --basic b --format json --report page.html"),
        "",
    );
    let json: Value = serde_json::from_str(&json).unwrap();
    assert_has(
        json["provenance"]["listings"][0]["text"].as_str().unwrap(),
        " 30)",
    );
    for claim in [
        &json["provenance"]["design"]["threshold"],
        &json["precision"],
        &json["example"]["estimator"],
    ] {
        assert!(claim.is_null(), "{claim}");
    }
    let (page, text) = (
        folder.text("page.html"),
        folder.xval(&format!("{SMALL} --basic b"), "", 1),
    );
    assert_has(&page, " 30)");
    for said in [page, text] {
        assert_has(&said, "Edited: xval-threshold-source.bas");
        assert!(
            !["f64", "The first subject", "threshold: 21"]
                .iter()
                .any(|claim| said.contains(claim))
        );
    }
}

#[test]
fn repeats_are_those_of_the_machine() {
    let folder = edited(Listing::replay(Model::Threshold), "RND(-X)", "RND(-1)");
    let text = folder.xval(&format!("{SMALL} --basic b"), "", 1);
    assert_has(&text, "96 of the 192 random draws were repeats");
    assert!(!text.contains("used twice"));

    let folder = edited(
        Listing::replay(Model::Threshold),
        "P2 * RND(1)",
        "P2 * RND(1) + 0 * RND(1)",
    );
    assert_has(
        &folder.xval(&format!("{SMALL} --basic b --power-on 0"), "", 1),
        "0 of the 288 random draws",
    );
}

#[test]
fn the_same_holds_for_the_selection_study() {
    let folder = edited(Listing::selection(), "RND(-X)", "RND(-1)");
    let said = folder.xval(
        "selection --emulated --n 10,20 --replicates 2 --basic b --report page.html",
        "",
        1,
    );
    for said in [said, folder.text("page.html")] {
        assert_has(&said, "random draws were repeats");
        assert!(
            !said.contains("the true model") && !said.contains("are uniform"),
            "{said}"
        );
    }
    assert_has(&folder.text("page.html"), "RND(-1)");
}

#[test]
fn the_time_of_a_real_machine_says_which_rom() {
    let folder = Folder::new();
    assert_has(&folder.run(SMALL), "with xval's ROM");
    let mut rom = xval::machine::Rom::built_in().bytes().to_vec();
    // A byte of the routine that writes to a cassette.
    rom[0xFECD - 0xD000] ^= 1;
    folder.write("other.rom", rom);
    assert_has(
        &folder.run(&format!("{SMALL} --rom other.rom")),
        "with the given ROM",
    );
}

#[test]
fn the_table_of_subjects_has_the_machines_values_and_times() {
    let folder = Folder::new();
    let example = &folder.json(&format!("{SMALL} --per-subject s.csv"))["example"];
    let mut table = csv::Reader::from_path(folder.path("s.csv")).unwrap();
    let rows: Vec<std::collections::HashMap<String, String>> =
        table.deserialize().map(Result::unwrap).collect();
    assert_eq!((rows.len(), rows[0].len()), (6, 5 + 11 + 32));
    assert_eq!([&rows[5]["block"], &rows[5]["subject"]], ["2", "3"]);
    for (column, twins) in [
        ("estimator_1", &example["estimator"][0]),
        ("criterion_16", &example["criterion"][15]),
        ("cv_threshold", &example["fits"]["scores"]["cv_threshold"]),
    ] {
        let [ours, twins] = [rows[0][column].parse().unwrap(), twins.as_f64().unwrap()];
        assert!((ours / twins - 1.0).abs() < 1e-15, "{column}");
    }
}
