//! `xval run` at a terminal.
#![cfg(unix)]

use crate::pty::Pty;
use crate::support::Folder;

/// Runs a listing, then shows the exit status and whether the terminal's settings are as they were.
fn session(listing: &str, drive: impl FnOnce(&mut Pty)) {
    let folder = Folder::new();
    folder.write("p.bas", listing);
    let script = r#"before=$(stty -g); "$XVAL" run p.bas; echo "[$?]"; [ "$(stty -g)" = "$before" ] && echo restored"#;
    let mut pty = Pty::shell(folder.root(), script);
    drive(&mut pty);
    pty.read_through("restored");
}

#[test]
fn input_is_edited_and_echoed_once_and_get_takes_a_key_unseen() {
    session(
        "10 INPUT \"NAME? \";N$: PRINT \"KEY\";: GET K$: PRINT N$;K$;: INPUT A: PRINT A;",
        |pty| {
            pty.read_through("NAME? ");
            pty.press("ann\r");
            assert_eq!(pty.read_through("KEY"), "ann\nKEY");
            pty.press("x");
            assert_eq!(pty.read_through("?"), "ANNX?");
            pty.press("19\x7F2\r");
            assert!(pty.read_through("]").ends_with("2\n12\n[0]"));
        },
    );
}

#[test]
fn a_polling_program_gets_keys_as_they_are_pressed() {
    let listing = "10 K = PEEK(-16384): IF NOT N THEN PRINT \"READY\"\n20 N = N + 1: IF K < 128 THEN 10\n30 PRINT K";
    session(listing, |pty| {
        pty.read_through("READY\n");
        pty.press("\x1B[C");
        assert_eq!(pty.read_through("]"), "149\n[0]");
    });
}

#[test]
fn keys_that_the_apple_lacks_never_reach_get() {
    session(
        "10 PRINT \"READY\": FOR I = 1 TO 3: GET K$: PRINT ASC(K$);\" \";: NEXT",
        |pty| {
            pty.read_through("READY\n");
            // Delete, Home in three forms, F5, Ctrl-Up and the console's F4; then X, left and Esc.
            pty.press("\x1B[3~\x1B[H\x1BOH\x1B[1~\x1B[15~\x1B[1;5A\x1B[[Dx\x1BOD\x1B");
            assert_eq!(pty.read_through("]"), "88 8 27 \n[0]");
        },
    );
}

#[test]
fn ctrl_c_is_break_wherever_the_program_is() {
    for statement in [
        "GOTO 20",
        "GET A$",
        "INPUT A$",
        "WAIT -16384,128: GOTO 20",
        "WAIT 2048,1",
    ] {
        session(&format!("10 PRINT \"READY\"\n20 {statement}"), |pty| {
            pty.read_through("READY\n");
            pty.press("\x03");
            assert!(
                pty.read_through("]").ends_with("BREAK IN 20\n[130]"),
                "{statement}"
            );
        });
    }
}

#[test]
fn onerr_traps_ctrl_c_once() {
    session(
        "10 ONERR GOTO 30\n15 PRINT \"READY\"\n20 GOTO 20\n30 PRINT PEEK(222): GOTO 20",
        |pty| {
            pty.read_through("READY\n");
            pty.press("\x03");
            pty.read_through("255\n");
            pty.press("\x03");
            pty.read_through("[130]");
        },
    );
}

#[test]
fn ctrl_d_ends_the_input() {
    session("10 INPUT A", |pty| {
        pty.read_through("?");
        pty.press("\x04");
        assert!(
            pty.read_through("[1]")
                .contains("ran out of input in line 10")
        );
    });
}
