//! Random bytes as a ROM, or run as code, end with a message: never a crash or a hang.

use std::time::Duration;

use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::support::Folder;

/// Only here so that a hang fails the test instead of stalling it.
const WATCHDOG: Duration = Duration::from_secs(300);

/// Random bytes, but for the opcodes that would jam the processor at once.
fn noise(seed: u64, length: usize) -> Vec<u8> {
    let bytes = Xoshiro256PlusPlus::seed_from_u64(seed).random_iter::<u8>();
    bytes
        .filter(|&byte| byte & 0x0F != 0x02 || byte == 0xA2)
        .take(length)
        .collect()
}

fn ends_with_a_message(folder: &Folder, arguments: &str) {
    let output = assert_cmd::Command::from_std(folder.command(arguments))
        .timeout(WATCHDOG)
        .output()
        .unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        matches!(output.status.code(), Some(1 | 2)),
        "{arguments:?}: {}, {message}",
        output.status
    );
    assert!(message.contains("error: "), "{arguments:?}: {message}");
}

#[test]
fn as_a_rom() {
    let folder = Folder::new();
    folder.write("one.bas", "10 PRINT 1\n");
    for seed in 0..4 {
        folder.write("noise.rom", noise(seed, 12_288));
        for command in ["run one.bas", "debug one.bas", "replay --blocks 1"] {
            ends_with_a_message(&folder, &format!("{command} --rom noise.rom"));
        }
    }
}

#[test]
fn as_code() {
    let folder = Folder::new();
    for seed in 0..8 {
        let data = noise(seed, 400)
            .into_iter()
            .zip(100..)
            .map(|(byte, line)| format!("{line} DATA {byte}\n"));
        // Should the code return, the endless line 20 still makes it an error.
        let program = "10 FOR I = 16384 TO 16783: READ B: POKE I,B: NEXT\n20 CALL 16384: GOTO 20\n";
        folder.write(
            "noise.bas",
            data.fold(program.to_owned(), |all, line| all + &line),
        );
        ends_with_a_message(&folder, "run noise.bas --max-cycles 20000000");
    }
}
