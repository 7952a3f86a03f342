//! The build's checks of the ROM's source, shown faults that they must find.

use std::process::Command;

use crate::support::{Folder, assert_has};

/// What the build says of the source with one more file, which must make it fail.
fn refusal(file: &str, text: &str) -> String {
    let folder = Folder::new();
    let copied = Command::new("cp")
        .args(["-R", concat!(env!("CARGO_MANIFEST_DIR"), "/roms")])
        .arg(folder.root())
        .status();
    assert!(copied.unwrap().success());
    folder.write(&format!("roms/system/{file}"), text);
    let output = Command::new(env!("XVAL_ROM_BUILDER"))
        .env("OUT_DIR", folder.root())
        .current_dir(folder.root())
        .output()
        .unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn the_monitor_may_not_lean_on_basic() {
    // These replace the bytes that identify the machine, to find room.
    let faults = refusal(
        "monitor/identity.asm",
        "    jsr print_space\n    lda #>keywords\n    word $E001\n    jmp $F800 - 1\n    jmp $E003\n",
    );
    let lines = faults
        .lines()
        .filter(|line| line.contains("must stand alone"));
    let places: Vec<_> = lines.map(|line| line.split(':').nth(1).unwrap()).collect();
    assert_eq!(places, ["1", "2", "3", "4"], "{faults}");
}

#[test]
fn headers_must_be_whole_and_lines_in_style() {
    let faults = refusal(
        "basic/faulty.asm",
        "    rts
; ---- first
#entry $D380 FIRST
first:
    stx SCRATCH
second: jsr read_name
  rts

#piece
; ---- third
; Fails.
; Uses:  X
; In:    A
third:
    ldx #16 ; SYNTAX
    jmp raise_error

#piece
; ---- fourth
; Has nowhere to go.
; Uses:  nothing
fourth:
    nop
",
    );
    for fault in [
        ":1: this is under no",
        "first lacks a line on what it does",
        "first lacks a mention of second",
        "first lacks a mention of $D380",
        "first lacks X in `In:`",
        "first lacks A in `Uses:`",
        "first lacks SCRATCH in",
        ":6: a label stands alone",
        ":7: indent an instruction",
        "third lacks fields of the form",
        "third lacks `Out:   never returns`",
        ":15: name the error's code",
        ":15: begin the comment",
        ":23: the code runs off the end",
    ] {
        assert_has(&faults, fault);
    }
}
