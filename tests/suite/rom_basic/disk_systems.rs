//! What DOS 3.3 and BASIC.SYSTEM rely on, with the host playing their part.

use xval::applesoft::{Program, address};
use xval::machine::Stop;

use super::{Console, PATIENCE};

const OUTPUT_HOOK: u16 = 0x0300;
const INPUT_HOOK: u16 = 0x0303;

/// Points the hooks at jumps to the screen and the keyboard.
fn seize_hooks(console: &mut Console) {
    let machine = &mut console.machine;
    machine.poke(OUTPUT_HOOK, &[0x4C, 0xF0, 0xFD, 0x4C, 0x1B, 0xFD]);
    machine.poke(address::OUTPUT_HOOK, &OUTPUT_HOOK.to_le_bytes());
    machine.poke(address::INPUT_HOOK, &INPUT_HOOK.to_le_bytes());
}

/// Runs until `character` reaches the output hook.
fn await_output(console: &mut Console, character: u8) {
    console.machine.stop_at(OUTPUT_HOOK);
    loop {
        assert_eq!(console.run_for(PATIENCE), Stop::Address(OUTPUT_HOOK));
        if console.machine.registers().a == character | 0x80 {
            break;
        }
    }
    console.machine.clear_stop(OUTPUT_HOOK);
}

#[test]
fn a_cold_start_comes_back_through_the_hooks() {
    let mut console = Console::new();
    assert_eq!(console.machine.peek(0xE000), 0x4C);
    seize_hooks(&mut console);
    console.jump(0xE000, [0; 3]);
    await_output(&mut console, b']');
    console.machine.stop_at(INPUT_HOOK);
    assert_eq!(console.run_for(PATIENCE), Stop::Address(INPUT_HOOK));
    assert_eq!(console.machine.peek(address::PROMPT), 0xDD);
    assert_eq!(console.machine.peek(address::CURRENT_LINE + 1), 0xFF);
    assert_eq!(console.machine.registers().x, 0);
}

#[test]
fn a_loaded_program_is_relinked_and_run() {
    // As saved from another address: every link is wrong.
    let mut image = Program::read(b"10 GOTO 30\n20 STOP\n30 PRINT A")
        .unwrap()
        .image();
    image[1] = 0x40;
    let end = address::PROGRAM + image.len() as u16;
    let mut console = Console::with("A=1");
    console.machine.poke(address::PROGRAM, &image);
    for cell in [address::VARIABLES_START, address::PROGRAM_END] {
        console.machine.poke(cell, &end.to_le_bytes());
    }
    console.jump(0xD4F2, [0; 3]);
    assert_eq!(console.finish(), "");

    assert_eq!(console.call(0xD665, [9; 3])[0], 0);
    assert_eq!(console.machine.registers().s, 0xF8);
    console.jump(0xD7D2, [0; 3]);
    assert_eq!(console.finish(), "0");
}

#[test]
fn a_disk_error_breaks_or_is_trapped() {
    for (first_line, outcome) in [("10 REM", "BREAK IN 20"), ("10 ONERR GOTO 30", "6 20")] {
        let mut console = Console::with(first_line);
        console.enter("20 PRINT CHR$(4):END");
        console.enter("30 PRINT PEEK(222);\" \";PEEK(218)");
        seize_hooks(&mut console);
        console.machine.type_keys("RUN\n");
        await_output(&mut console, 4);
        console.printed.clear();
        console.jump(0xD865, [3, 6, 0]);
        assert_eq!(console.finish(), outcome);
    }
}

#[test]
fn the_trace_mark_can_be_taken_over_at_every_statement() {
    let mut console = Console::with("10 FOR I=1 TO 2:GOSUB 20:NEXT:END\n20 PRINT I:RETURN\nTRACE");
    seize_hooks(&mut console);
    console.machine.type_keys("RUN\n");
    for first_byte in [0x81, 0xB0, 0xBA, 0xB1, 0x82, 0xB0, 0xBA, 0xB1, 0x82, 0x80] {
        await_output(&mut console, b'#');
        let machine = &mut console.machine;
        let mut registers = machine.registers();
        assert_eq!(machine.peek_word(0x0103 + u16::from(registers.s)), 0xD812);

        let statement = machine.peek_word(address::TEXT_POINTER) + 1;
        assert_eq!(machine.peek(statement), first_byte);
        machine.poke(address::TEXT_POINTER, &statement.to_le_bytes());
        registers.s = machine.peek(address::STATEMENT_STACK);
        registers.p &= !xval::cpu::flag::ZERO;
        machine.set_registers(registers);
        console.jump(0xD820, [first_byte, 0, 0]);
    }
    assert_eq!(console.finish(), "RUN\n1\n2");
}
