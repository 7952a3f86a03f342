//! Statements, functions and errors, with the corners that programs lean on.

use super::Console;

/// Types each command in turn and checks its answer.
#[track_caller]
fn check(program: &str, dialogue: &[(&str, &str)]) {
    let mut console = Console::with(program);
    for (command, answer) in dialogue {
        assert_eq!(console.enter(command), *answer, "{command}");
    }
}

#[test]
fn each_error_has_its_message() {
    for (command, message) in [
        ("NEXT Z", "NEXT WITHOUT FOR"),
        ("PRINT TO", "SYNTAX"),
        ("PRINT 1>=>2", "SYNTAX"),
        ("PRINT LEFT$(\"A\",1,1)", "SYNTAX"),
        ("FOR I%=1 TO 2", "SYNTAX"),
        ("FOR I(1)=1 TO 2", "SYNTAX"),
        ("GOTO 64000", "SYNTAX"),
        ("DEL", "SYNTAX"),
        ("FOR I=1 TO 2:POP", "RETURN WITHOUT GOSUB"),
        ("READ A$", "OUT OF DATA"),
        ("PRINT PEEK(65536)", "ILLEGAL QUANTITY"),
        ("PRINT VAL(\"1E99\")", "OVERFLOW"),
        ("A(1,1,1,1)=0", "OUT OF MEMORY"),
        ("DIM A%(32766)", "OUT OF MEMORY"),
        ("RUN 1", "UNDEF'D STATEMENT"),
        ("A(1)=A(1,1)", "BAD SUBSCRIPT"),
        ("A(1)=1:DIM A(10)", "REDIM'D ARRAY"),
        ("PRINT 0/0", "DIVISION BY ZERO"),
        ("GET A", "ILLEGAL DIRECT"),
        ("PRINT NOT \"A\"", "TYPE MISMATCH"),
        ("PRINT \"A\" OR \"B\"", "TYPE MISMATCH"),
        ("PRINT 1<\"A\"", "TYPE MISMATCH"),
        ("PRINT PEEK(\"A\")", "TYPE MISMATCH"),
        ("PRINT LEN(1)", "TYPE MISMATCH"),
        ("FOR I=1 TO 9:A$=A$+A$+\"X\":NEXT", "STRING TOO LONG"),
        ("?\"A\"+(\"B\"+(\"C\"+CHR$(9)))", "FORMULA TOO COMPLEX"),
        ("CONT", "CAN'T CONTINUE"),
        ("PRINT FN Q(1)", "UNDEF'D FUNCTION"),
    ] {
        check("", &[(command, &format!("?{message} ERROR"))]);
    }
}

#[test]
fn no_depth_of_nesting_overruns_the_stack() {
    for opening in ["(", "-", "NOT", "A(", "SIN(", "1+(", "A$+(", "MID$(A$,"] {
        let command = format!("?{}", opening.repeat(230 / opening.len()));
        check(
            "",
            &[(&command, "?OUT OF MEMORY ERROR"), ("PRINT 1+1", "2")],
        );
    }
}

#[test]
fn ten_loops_leave_room_for_an_expression() {
    let loops: String = ('A'..='J').map(|v| format!("FOR {v}=1 TO 1:")).collect();
    check(
        "",
        &[
            (&format!("{loops}PRINT A+J"), "2"),
            ("FOR K=1 TO 1", "?OUT OF MEMORY ERROR"),
        ],
    );
}

#[test]
fn a_bad_reply_restarts_input_however_the_program_began() {
    for start in ["RUN", "RUN 10", "GOTO 10", "GOSUB 10"] {
        check(
            "10 INPUT A,B:PRINT A*B",
            &[
                (start, "?"),
                ("SIX", "?REENTER\n?"),
                ("6:1", "??"),
                ("7,8", "?EXTRA IGNORED\n42"),
            ],
        );
    }
}

#[test]
fn val_stops_at_the_end_of_a_string_at_the_top_of_memory() {
    // The byte after it is the keyboard latch, which still holds the digit.
    let mut console = Console::with("10 GET A$:PRINT VAL(A$)\nRUN");
    console.machine.type_keys("5");
    assert_eq!(console.finish(), "5");
}

#[test]
fn val_reads_any_length_and_leaves_the_neighbour_alone() {
    check(
        "10 B$=\"9\"+\"\":A$=\"7\":FOR I=1 TO 254:A$=\" \"+A$:S=S+VAL(A$):NEXT:PRINT S;B$",
        &[("RUN", "17789")],
    );
}

#[test]
fn an_overflow_in_val_leaves_the_program_whole() {
    check(
        "10 PRINT VAL(\"1E99\"):END",
        &[
            ("RUN", "?OVERFLOW ERROR IN 10"),
            ("LIST", "10  PRINT  VAL (\"1E99\"): END "),
        ],
    );
}

#[test]
fn a_handler_sees_the_open_loops_only_after_repairing_the_stack() {
    check(
        "10 ONERR GOTO 100
         20 FOR I=1 TO 3:X=1/0:NEXT:END
         100 POKE 216,0:NEXT",
        &[
            ("RUN", "?NEXT WITHOUT FOR ERROR IN 100"),
            ("100 CALL -3288:PRINT I;:NEXT", ""),
            ("RUN", "123"),
            // An error between statements leaves nothing to repair.
            ("20 FOR I=1 TO 3:HOME X", ""),
            ("100 N=N+1:NEXT:PRINT N", ""),
            ("RUN", "3"),
        ],
    );
}

#[test]
fn trapped_errors_leave_no_temporary_strings() {
    check(
        "10 ONERR GOTO 30
         20 A$=\"A\"+(\"B\"+STR$(1/D)):PRINT A$;N:END
         30 N=N+1:D=N=300:RESUME",
        &[("RUN", "AB1300")],
    );
}

#[test]
fn a_line_that_does_not_fit_leaves_a_sound_program() {
    check(
        "10 REM A\n20 REM B\n30 REM C\nHIMEM:2090",
        &[
            ("20 REM ABCDEFGHIJKLMNOPQRSTUVWXYZ", "?OUT OF MEMORY ERROR"),
            ("LIST", "10  REM  A\n30  REM  C"),
        ],
    );
}

#[test]
fn new_variables_move_arrays_of_any_size_intact() {
    // Sizes on both sides of a whole number of pages.
    for bound in [0, 48, 49, 50, 99, 100, 101, 600] {
        let fill = format!("DIM A({bound}):FOR I=0 TO {bound}:A(I)=I+1:NEXT");
        let count = format!("B=0:C$=\"\":FOR J=0 TO {bound}:B=B+(A(J)=J+1):NEXT:PRINT B");
        check(&fill, &[(&count, &(bound + 1).to_string())]);
    }
}

#[test]
fn new_arrays_are_zero_in_used_memory() {
    check(
        "DIM A%(700):FOR I=0 TO 700:A%(I)=-1:NEXT:CLEAR",
        &[("DIM B%(650):FOR I=0 TO 650:S=S+B%(I):NEXT:PRINT S", "0")],
    );
}

#[test]
fn peek_inside_poke_keeps_the_address() {
    check(
        "POKE 768,7:POKE 769,PEEK(768)+1",
        &[("PRINT PEEK(768);PEEK(769)", "78")],
    );
}

#[test]
fn functions_nest_and_restore_their_parameter() {
    check(
        "10 DEF FN A(X)=X*2:DEF FN B(X)=FN A(X+1)+X\nRUN",
        &[("X=3:PRINT FN B(FN B(1));\" \";X", "17 3")],
    );
}

#[test]
fn jumps_find_lines_before_and_after_in_any_block_of_numbers() {
    check(
        "1 PRINT \"A\";:GOTO 63999
         255 PRINT \"E\":END
         256 PRINT \"C\";:GOTO 511
         511 PRINT \"D\";:GOTO 255
         63999 PRINT \"B\";:GOTO 256",
        &[("RUN", "ABCDE")],
    );
}

#[test]
fn a_run_only_program_runs_whatever_is_typed() {
    check(
        "10 PRINT \"RAN\"\nPOKE 214,128",
        &[("LIST", "RAN"), ("10", "RAN"), ("NEW", "RAN")],
    );
}

#[test]
fn a_byte_that_is_no_token_lists_and_runs_safely() {
    check(
        "10 A=END\nPOKE 2055,255",
        &[("LIST", "10 A =   "), ("RUN", "?SYNTAX ERROR IN 10")],
    );
}

#[test]
fn speed_slows_printing() {
    let cycles = |speed: u8| {
        let mut console = Console::with(&format!("HOME:SPEED={speed}"));
        let start = console.machine.cycles();
        console.enter("PRINT 123456789");
        console.machine.cycles() - start
    };
    // Nine digits, two returns, and (26 + 27n + 5n²) / 2 cycles for each, where n = 256 - SPEED.
    let wait = |n: u64| (26 + 27 * n + 5 * n * n) / 2;
    assert_eq!(cycles(156) - cycles(206), 11 * (wait(100) - wait(50)));
}

#[test]
fn del_with_reversed_numbers_does_nothing_only_if_a_line_is_between() {
    check(
        "10 A=1:DEL 30,10:PRINT A\n20 REM\n30 REM",
        &[
            ("RUN", "1"),
            ("DEL 21,19:PRINT A", "1"),
            ("DEL 30,20:PRINT A", ""),
            ("PRINT A:LIST 20,", "0\n\n20  REM \n30  REM "),
        ],
    );
}
