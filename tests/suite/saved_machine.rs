//! Saved machines: resuming exactly, refusing damage, and opening what earlier releases wrote.

use std::io::Read;

use flate2::Compression;
use flate2::read::{ZlibDecoder, ZlibEncoder};
use proptest::prelude::*;
use rayon::prelude::*;
use serde_json::{Value, json};
use xval::debugger::{Debugger, SavedError, SavedMachine};
use xval::machine::{Config, Rom};

use crate::debugger::{SUMS, ask, loaded_on, other_rom};
use crate::support::{Folder, seeded};

/// Never replace this file: users hold others like it. It carries its ROM, so the ROM's source has no bearing on it.
const VERSION_1: &[u8] = include_bytes!("../data/version-1.xval");
/// Nor this one, which has a printer, and a file that is half written.
const VERSION_2: &[u8] = include_bytes!("../data/version-2.xval");
const HEADER: usize = 16;

fn resume(file: &[u8], rom: Option<&Rom>) -> Result<Debugger, SavedError> {
    Debugger::resume(&SavedMachine::read(file)?, rom, Config::default())
}

fn stopped_on(rom: &Rom) -> Debugger {
    let mut debugger = loaded_on(rom, SUMS);
    ask(&mut debugger, "break 110 if S=5; run; delete; stepi 77");
    debugger
}

fn contents(file: &[u8]) -> Value {
    serde_json::from_reader(std::io::BufReader::new(ZlibDecoder::new(&file[HEADER..]))).unwrap()
}

/// A file with a right checksum.
fn file_of(version: u32, contents: &Value) -> Vec<u8> {
    let mut body = Vec::new();
    ZlibEncoder::new(contents.to_string().as_bytes(), Compression::fast())
        .read_to_end(&mut body)
        .unwrap();
    let sum = crc32fast::hash(&[&version.to_le_bytes(), &body[..]].concat());
    [
        b"XVALMACH",
        &version.to_le_bytes()[..],
        &sum.to_le_bytes(),
        &body,
    ]
    .concat()
}

/// The JSON pointer of every value, with only the first element of each long array.
fn pointers(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Object(fields) => fields
            .iter()
            .for_each(|(name, field)| pointers(field, format!("{path}/{name}"), found)),
        Value::Array(items) => {
            let shown = items.iter().take(if items.len() > 4 { 1 } else { 4 });
            shown
                .enumerate()
                .for_each(|(index, item)| pointers(item, format!("{path}/{index}"), found));
        }
        _ => {}
    }
    found.push(path);
}

/// The contents with one value changed, for each value under a pointer and each of a few extremes.
fn with_odd_values(sample: &Value, under: &str) -> impl Iterator<Item = Value> {
    let mut all = Vec::new();
    pointers(sample.pointer(under).unwrap(), under.to_owned(), &mut all);
    all.into_iter().flat_map(move |pointer| {
        let odd = match sample.pointer(&pointer).unwrap() {
            Value::Number(_) => vec![json!(0), json!(255), json!(u32::MAX), json!(u64::MAX)],
            Value::Bool(flag) => vec![json!(!flag)],
            Value::String(_) => vec![json!(""), json!("../x"), json!("A/../../x")],
            _ => vec![json!([])],
        };
        odd.into_iter().map(move |value| {
            let mut changed = sample.clone();
            *changed.pointer_mut(&pointer).unwrap() = value;
            changed
        })
    })
}

/// Resumes a machine that has a file card. It must write nowhere but in the card's folder.
fn go_on_with_files(file: &[u8]) -> (i32, String, String) {
    let folder = Folder::with("saved.xval", file);
    folder.write("data/A/other", "");
    let outcome = folder.outcome(
        "debug saved.xval --files data --max-cycles 2000000",
        "continue\n",
    );
    assert!(!folder.path("x").exists());
    outcome
}

/// Whether `new` has all that `old` has.
fn holds(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old
            .iter()
            .all(|(name, old)| new.get(name).is_some_and(|new| holds(new, old))),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| holds(new, old))
        }
        _ => new == old,
    }
}

#[test]
fn a_machine_resumes_exactly() {
    for (rom, given) in [(Rom::built_in(), false), (other_rom(), true)] {
        let mut original = stopped_on(&rom);
        let mut resumed = resume(&original.save().to_bytes(), given.then_some(&rom)).unwrap();
        for commands in ["stack", "next 3", "back", "continue"] {
            assert_eq!(ask(&mut resumed, commands), ask(&mut original, commands));
            assert!(resumed.save() == original.save());
        }
    }
}

#[test]
fn the_first_release_s_file_opens_whole() {
    let mut debugger = resume(VERSION_1, None).unwrap();
    assert!(holds(
        &contents(&debugger.save().to_bytes()),
        &contents(VERSION_1)
    ));
    assert!(debugger.machine().disk(0).is_some());
    assert_eq!(
        ask(&mut debugger, "stack"),
        "GOSUB from line 30\nFOR I = 3 TO 5 in line 20"
    );
    debugger.take_output();
    assert!(ask(&mut debugger, "continue").starts_with("The program has finished."));
    assert_eq!(debugger.take_output(), "SAVED 55 WAITING\n");
}

#[test]
fn each_refusal_has_its_reason() {
    let ours = stopped_on(&Rom::built_in()).save().to_bytes();
    let theirs = stopped_on(&other_rom()).save().to_bytes();
    assert_eq!(
        contents(&theirs)["rom"],
        Value::Null,
        "a user's ROM is not copied"
    );
    let refusal = |file: &[u8], rom: Option<&Rom>| resume(file, rom).err().unwrap();
    assert_eq!(refusal(b"10 PRINT", None), SavedError::NotSaved);
    assert_eq!(
        refusal(&file_of(900, &json!({})), None),
        SavedError::TooNew(900)
    );
    assert_eq!(
        refusal(&theirs, None),
        SavedError::NeedsRom(other_rom().sha256())
    );
    assert_eq!(
        refusal(&theirs, Some(&Rom::built_in())),
        SavedError::NeedsRom(other_rom().sha256())
    );
    assert_eq!(
        refusal(&ours, Some(&other_rom())),
        SavedError::CarriesRom(Rom::built_in().sha256())
    );
    for length in [8, 15, HEADER, ours.len() - 1] {
        assert!(matches!(
            refusal(&ours[..length], None),
            SavedError::Damaged(_)
        ));
    }
}

#[test]
fn no_value_under_a_right_checksum_makes_it_panic() {
    let mut sample = contents(VERSION_1);
    // One track is as telling as 35, and much quicker.
    let disk = sample
        .pointer_mut("/moment/machine/board/disk_card/drives/0/disk")
        .unwrap();
    disk["tracks"].as_array_mut().unwrap().truncate(1);
    disk["map"] = json!(vec![0; 160]);
    assert!(resume(&file_of(1, &sample), None).is_ok());
    for changed in with_odd_values(&sample, "") {
        if let Ok(mut debugger) = resume(&file_of(1, &changed), None) {
            ask(&mut debugger, "vars; list; stepi 50; back");
            // Booting exercises the drive, wherever its head and motor were.
            let mut machine = debugger.machine().clone();
            machine.set_registers(xval::cpu::Registers {
                pc: 0xC65C,
                x: 0x60,
                ..machine.registers()
            });
            machine.poke(0xC0E9, &[0]);
            machine.poke(0xC0E1, &[0]);
            machine.poke(0xC070, &[0]);
            machine.run_for(20_000);
        }
    }
}

#[test]
fn a_file_of_version_2_opens_whole() {
    let saved = resume(VERSION_2, None).unwrap().save().to_bytes();
    assert!(holds(&contents(&saved), &contents(VERSION_2)));
    let (_, output, _) = go_on_with_files(VERSION_2);
    assert_eq!(output, "SUM 42\nThe program has finished.\n");
}

#[test]
fn odd_values_in_the_cards_never_panic() {
    let sample = contents(VERSION_2);
    let cards = ["file_card", "printer"].map(|card| format!("/moment/machine/board/{card}"));
    let changed: Vec<_> = cards
        .iter()
        .flat_map(|card| with_odd_values(&sample, card))
        .collect();
    changed.par_iter().for_each(|changed| {
        let (status, _, errors) = go_on_with_files(&file_of(2, changed));
        assert!(status <= 2, "{errors}");
    });
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_altered_byte_is_noticed(at in prop_oneof![0..HEADER, 0..VERSION_1.len()], change in 1..=u8::MAX) {
        let mut file = VERSION_1.to_vec();
        file[at] ^= change;
        prop_assert!(matches!(SavedMachine::read(&file), Err(SavedError::Damaged(_) | SavedError::NotSaved)));
    }
}
