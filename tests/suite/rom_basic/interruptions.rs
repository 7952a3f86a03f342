//! Keys, Reset and paddles while a program runs.

use xval::machine::Stop;

use super::Console;

const CONTROL_C: u8 = 3;
const CONTROL_S: u8 = 19;
const SUM: &str = "10 FOR I=1 TO 300:GOSUB 20:NEXT:PRINT S:END\n20 S=S+I:RETURN";

fn long_program() -> Console {
    let lines: String = (1..=40).map(|n| format!("{n} PRINT {n}\n")).collect();
    Console::with(&lines)
}

#[test]
fn control_c_breaks_at_any_moment_and_cont_loses_nothing() {
    let mut console = Console::with(SUM);
    console.begin("RUN", 50_000);
    for delay in 0..40 {
        console.machine.press_key(CONTROL_C);
        let message = console.finish();
        assert!(["BREAK IN 10", "BREAK IN 20"].contains(&&*message));
        console.begin("CONT", 30_000 + 97 * delay);
    }
    assert_eq!(console.finish(), "45150");
}

#[test]
fn control_c_breaks_a_direct_loop() {
    let mut console = Console::new();
    console.begin("FOR I=0 TO 1 STEP 0:NEXT", 300_000);
    console.machine.press_key(CONTROL_C);
    assert_eq!(console.finish(), "BREAK");
}

#[test]
fn onerr_takes_control_c_and_resume_loses_nothing() {
    let mut console = Console::with(SUM);
    console.enter("5 ONERR GOTO 30");
    console.enter("30 PRINT PEEK(222):RESUME");
    console.begin("RUN", 100_000);
    console.machine.press_key(CONTROL_C);
    assert_eq!(console.finish(), "255\n45150");
}

#[test]
fn other_keys_wait_in_the_latch() {
    let mut console = Console::with("10 IF PEEK(-16384)<128 THEN 10\n20 GET A$:PRINT A$");
    console.begin("RUN", 100_000);
    console.machine.press_key(b'K');
    assert_eq!(console.finish(), "K");
}

#[test]
fn control_c_ends_a_listing_after_a_whole_line() {
    let mut console = long_program();
    console.begin("LIST", 150_000);
    console.machine.press_key(CONTROL_C);
    let rest = console.finish();
    assert!(
        rest.ends_with("BREAK") && rest.lines().count() <= 2,
        "{rest}"
    );
}

#[test]
fn control_s_holds_output_until_another_key() {
    for (command, last_line) in [("RUN", "40"), ("LIST", "40  PRINT 40")] {
        let mut console = long_program();
        console.begin(command, 150_000);
        console.machine.press_key(CONTROL_S);
        assert_eq!(console.run_for(3_000_000), Stop::CycleLimit);
        assert!(console.printed.lines().count() <= 1, "{}", console.printed);
        console.machine.press_key(b' ');
        assert_eq!(console.finish().lines().last(), Some(last_line));
    }
}

#[test]
fn control_c_breaks_held_output() {
    let mut console = long_program();
    console.begin("RUN", 150_000);
    console.machine.press_key(CONTROL_S);
    console.run_for(1_000_000);
    console.machine.press_key(CONTROL_C);
    assert!(console.finish().contains("BREAK IN"));
}

#[test]
fn reset_keeps_the_program_and_its_variables() {
    let mut console = Console::with("10 A=7:INVERSE\n20 B$=\"X\"+(\"Y\"+STR$(SIN(A))):GOTO 20");
    // Often enough to use up the stack or the temporary strings, if either leaked.
    for delay in 0..30 {
        console.begin("GOTO 10", 100_000 + 1_001 * delay);
        console.machine.reset();
        assert_eq!(console.finish(), "");
        assert_eq!(console.enter("PRINT A;\" \";PEEK(50)"), "7 255");
    }
}

#[test]
fn pdl_reads_each_paddle() {
    let mut console = Console::new();
    for (paddle, position) in [0, 77, 200, 255].into_iter().enumerate() {
        console.machine.set_paddle(paddle, Some(position));
        let read: u8 = console.enter(&format!("?PDL({paddle})")).parse().unwrap();
        assert_eq!(read, position);
    }
}

#[test]
fn wait_returns_when_a_button_is_pressed() {
    let mut console = Console::new();
    console.machine.set_button(0, false);
    console.begin("WAIT -16287,128:PRINT \"GO\"", 500_000);
    console.machine.set_button(0, true);
    assert_eq!(console.finish(), "GO");
}
