//! The cassette commands, with the host in place of the Monitor's READ and WRITE.

use std::collections::VecDeque;

use xval::machine::Stop;

use super::{Console, PATIENCE};

const WRITE: u16 = 0xFECD;
const READ: u16 = 0xFEFD;
const AN_RTS: u16 = 0xFF58;

type Tape = VecDeque<Vec<u8>>;

/// Types a command that uses the tape, and gives the last line printed.
fn enter(console: &mut Console, tape: &mut Tape, command: &str) -> String {
    console.machine.stop_at(WRITE);
    console.machine.stop_at(READ);
    console.machine.type_keys(format!("{command}\n"));
    while let Stop::Address(routine) = console.run_for(PATIENCE) {
        let start = console.machine.peek_word(0x3C);
        let length = usize::from(console.machine.peek_word(0x3E) - start) + 1;
        if routine == WRITE {
            tape.push_back(console.bytes(start, length).to_vec());
        } else {
            let record = tape.pop_front().unwrap();
            assert_eq!(record.len(), length);
            console.machine.poke(start, &record);
        }
        console.jump(AN_RTS, [0; 3]);
    }
    let printed = std::mem::take(&mut console.printed);
    let lines = printed.trim_end_matches([']', '\n']).lines();
    lines.last().unwrap().to_owned()
}

#[test]
fn a_saved_program_loads() {
    let mut tape = Tape::new();
    enter(&mut Console::with("10 PRINT \"TAPE\""), &mut tape, "SAVE");
    assert_eq!(tape[0], [14, 0, 0x55]);

    let mut console = Console::with("5 REM OLD");
    enter(&mut console, &mut tape.clone(), "LOAD");
    assert_eq!(console.enter("LIST"), "10  PRINT \"TAPE\"");

    tape[0][2] |= 0x80;
    assert_eq!(enter(&mut console, &mut tape, "LOAD"), "TAPE");
}

#[test]
fn a_stored_array_is_recalled_into_one_as_large() {
    let mut tape = Tape::new();
    let store = "DIM A(99):A(0)=1:A(99)=2:STORE A";
    enter(&mut Console::new(), &mut tape, store);
    assert_eq!(tape[1].len(), 500);
    for (command, outcome) in [
        ("DIM B(99):RECALL B:PRINT B(0);B(99);\"!\"", "12!"),
        ("DIM B(200):RECALL B:PRINT B(99);B(100)", "20"),
        ("DIM B(98):RECALL B", "?OUT OF MEMORY ERROR"),
        ("RECALL B", "?OUT OF DATA ERROR"),
    ] {
        let mut tape = tape.clone();
        assert_eq!(enter(&mut Console::new(), &mut tape, command), outcome);
    }
}

#[test]
fn shload_puts_the_table_just_above_himem() {
    let table = vec![1, 0, 4, 0, 45, 0];
    let mut console = Console::new();
    enter(
        &mut console,
        &mut [vec![6, 0], table.clone()].into(),
        "SHLOAD",
    );
    for cell in [0x6F, 0x73, 0xE8] {
        assert_eq!(console.machine.peek_word(cell), 0xC000 - 6);
    }
    assert_eq!(console.bytes(0xC000 - 6, 6), table);

    let outcome = enter(&mut console, &mut [vec![0, 0xBF]].into(), "SHLOAD");
    assert_eq!(outcome, "?OUT OF MEMORY ERROR");
}
