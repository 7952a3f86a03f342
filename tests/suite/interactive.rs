//! `xval machine` and `xval debug`, driven in a pseudo-terminal.

use std::fs;

use vt100::Color;

use crate::debugger::SUMS;
use crate::pty::Pty;
use crate::support::Folder;

const F2: &str = "\x1BOQ";
const F3: &str = "\x1BOR";
const F4: &str = "\x1BOS";
const F5: &str = "\x1B[15~";
const F6: &str = "\x1B[17~";
const F7: &str = "\x1B[18~";
const F8: &str = "\x1B[19~";
const F9: &str = "\x1B[20~";
const F10: &str = "\x1B[21~";
const F12: &str = "\x1B[24~";
const RESTORED: &str = "exit 0, restored";

/// Starts the machine. The shell then tells how it ended, and whether the terminal's settings are as before.
fn sit(folder: &Folder, arguments: &str) -> Pty {
    let mut terminal = Pty::shell(
        folder.root(),
        &format!(
            "before=$(stty -g); COLORTERM=truecolor sh -c 'echo $$ > pid; exec $XVAL machine {arguments}'; code=$?; \
             test $before = $(stty -g) && echo exit $code, restored; read done"
        ),
    );
    terminal.see("Period time");
    terminal
}

/// The window once it shows `text`, without the clock's digits.
fn steady(terminal: &mut Pty, text: &str) -> String {
    let mut window = terminal.see(text);
    if let Some(start) = window.find("time 0:") {
        window.replace_range(start..start + 12, "time H:MM:SS");
    }
    window
}

fn pasted(text: &str) -> String {
    format!("\x1B[200~{text}\x1B[201~")
}

#[test]
fn type_a_program_break_into_it_step_back_resize_and_quit() {
    let folder = Folder::with("p.bas", "");
    let mut terminal = sit(&folder, "");
    terminal.press("10 home: print \"counting\"\r20 for i = 1 to 1e9: gosub 40: nexx\x7Ft\r40 x = i * i: return\rrun\r");
    terminal.see("COUNTING   ");
    terminal.press(&format!("{F6}{F9}"));
    terminal.press("break 40 if i = 3\rrun\r");
    terminal.see("FOR I = 3 TO");
    terminal.press(F8);
    terminal.see("X = 9");
    terminal.press(&format!("{F7}print x\r"));
    insta::assert_snapshot!("debugger", steady(&mut terminal, "exactly 4"));

    terminal.resize(60, 20);
    insta::assert_snapshot!("too_small", terminal.see("too small"));
    terminal.resize(150, 45);
    let window = terminal.see("PC=D820");
    assert!(
        window.contains("GOSUB from line 20") && window.contains(" ; "),
        "{window}"
    );

    terminal.press(&format!("delete\r{F9}\x03"));
    terminal.see("BREAK IN");
    terminal.press(F10);
    terminal.see("unsaved changes");
    terminal.press("y\x15count.bas\r");
    terminal.see(RESTORED);
    assert!(
        !terminal.window().alternate_screen()
            && !terminal.window().bracketed_paste()
            && !terminal.window().hide_cursor()
    );
    let saved = folder.text("count.bas");
    assert_eq!(
        saved,
        "10 HOME: PRINT \"COUNTING\"\n20 FOR I = 1 TO 1E9: GOSUB 40: NEXT\n40 X = I * I: RETURN\n"
    );
}

#[test]
fn text_and_graphics_are_drawn_in_their_colours() {
    let folder = Folder::with(
        "p.bas",
        "10 GR: COLOR= 9: HLIN 0,39 AT 0: COLOR= 6: VLIN 1,39 AT 2: HOME: INVERSE: PRINT \"LO\";: NORMAL: PRINT \"-RES\": GET K$\n\
         20 HGR: HCOLOR= 3: HPLOT 0,0 TO 279,159 TO 0,159 TO 279,0: HOME: VTAB 21: PRINT \"HI-RES\": GET K$",
    );
    let mut terminal = sit(&folder, "p.bas");
    terminal.press("run\r");
    insta::assert_snapshot!("lores", steady(&mut terminal, "LO-RES"));
    let cell = |row, column: u16| terminal.window().cell(row, 8 + column).unwrap().clone();
    let (orange, blue) = (Color::Rgb(0xE6, 0x6F, 0x00), Color::Rgb(0x19, 0x90, 0xFF));
    assert_eq!(
        (
            cell(0, 2).contents(),
            cell(0, 2).fgcolor(),
            cell(0, 2).bgcolor()
        ),
        ("▀", orange, blue)
    );
    assert!(cell(20, 0).inverse() && !cell(20, 2).inverse());
    terminal.press(" ");
    insta::assert_snapshot!("hires", steady(&mut terminal, "HI-RES"));
}

#[test]
fn true_pixels_are_sent_by_either_protocol() {
    let folder = Folder::with("p.bas", "10 HGR2");
    for (protocol, start) in [("kitty", "\x1B_Ga=T"), ("sixel", "\x1BPq")] {
        let mut terminal = sit(&folder, &format!("p.bas --graphics {protocol}"));
        terminal.press("run\r");
        terminal.read_through(start);
        terminal.press("text: print 6 * 7\r");
        terminal.see("42");
    }
}

#[test]
fn a_paste_arrives_whole_or_not_at_all() {
    let listing: String = (1..=300)
        .map(|line| format!("{line} S = S + {line}\n"))
        .collect();
    let folder = Folder::with("p.bas", "");
    let mut terminal = sit(&folder, "");
    terminal.press(&pasted("1000 PRINT \u{201C}A\u{201D}\n"));
    terminal.see("nothing was");
    terminal.press(&format!(
        "{}{}",
        pasted(&listing.to_lowercase().replace('\n', "\r\n")),
        "? 6 * 7000\r"
    ));
    terminal.see("42000");
    terminal.press(&format!("{F3}\r"));
    terminal.see("Saved");
    assert_eq!(folder.text("program.bas"), listing);
    terminal.press("\x11");
    terminal.see(RESTORED);
}

#[test]
fn the_menu_loads_a_program_and_no_file_is_replaced_unasked() {
    let folder = Folder::with("p.bas", SUMS);
    let mut terminal = sit(&folder, "p.bas");
    terminal.press("home: ? 6 * 7\r");
    terminal.see("42");
    terminal.see("]");
    terminal.press(F2);
    insta::assert_snapshot!("menu", steady(&mut terminal, "Esc cancels"));
    terminal.press("2list 10\r");
    terminal.see("XVAL THRESHOLD SOURCE");
    terminal.press(&format!("{F3}\x15p.bas\r"));
    terminal.see("p.bas exists");
    terminal.press(&format!("n\x03{F10}"));
    terminal.see(RESTORED);
    assert_eq!(folder.text("p.bas"), SUMS);
}

#[test]
fn paddles_buttons_reset_and_a_saved_machine() {
    let folder = Folder::with(
        "p.bas",
        "10 WAIT -16287,128: PRINT \"AT \"; PDL(0) > 140; PDL(1) < 125: N = 99\n20 GOTO 20",
    );
    let mut terminal = sit(&folder, "p.bas --wav p.wav");
    terminal.press("run\r\x1B[1;2C\x1B[1;2C\x1B[A");
    terminal.see("]RUN");
    terminal.press("\x1B[H");
    terminal.see("AT 11");
    terminal.press(&format!("{F5}break 20\r{F5}"));
    terminal.see("N = 99");
    terminal.press(&format!("{F4}\r{F10}"));
    terminal.see(RESTORED);
    assert!(
        hound::WavReader::open(folder.path("p.wav"))
            .unwrap()
            .duration()
            > 0
    );

    let mut terminal = sit(&folder, "p.xval");
    terminal.press(&format!("{F12}print n * 101\r"));
    terminal.see("9999");
}

#[test]
fn a_signal_restores_the_terminal_and_rescues_the_program() {
    let folder = Folder::with("p.bas", "");
    let mut terminal = sit(&folder, "");
    terminal.press("10 rem my work\r? 6 * 7\r");
    terminal.see("42");
    let pid = folder.text("pid");
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -HUP {pid}")])
            .status()
            .unwrap()
            .success()
    );
    terminal.see(RESTORED);
    let mut files = fs::read_dir(folder.root())
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let rescued = files
        .find(|path| path.to_string_lossy().contains("xval-rescued-"))
        .unwrap();
    assert_eq!(fs::read_to_string(rescued).unwrap(), "10 REM MY WORK\n");
}

#[test]
fn ctrl_c_returns_to_xval_debug_s_prompt() {
    let folder = Folder::with("p.bas", "10 INPUT \"N? \";N: PRINT N * 2\n20 GOTO 20");
    let mut terminal = Pty::shell(folder.root(), "TERM=xterm $XVAL debug p.bas; echo exit $?");
    terminal.read_through("(xval) ");
    terminal.press("run\n");
    // The program asks, and the editor draws its question again.
    terminal.read_through("N? ");
    terminal.read_through("N? ");
    terminal.press("21\n");
    assert!(terminal.see("42").contains("(xval) run\nN? 21\n42\n"));
    terminal.press("\x03");
    terminal.read_through("Interrupted.\n > 20 GOTO 20\n");
    terminal.read_through("(xval) ");
    terminal.press("quit\n");
    terminal.read_through("exit 0");
}

#[test]
fn a_program_that_no_listing_can_hold_is_saved_tokenised() {
    let folder = Folder::with("p.bas", "10 REM HI");
    let mut terminal = sit(&folder, "p.bas");
    terminal.press("poke 2055, 104: ? 6 * 7\r");
    terminal.see("42");
    terminal.press(&format!("{F3}\x15lower\r"));
    terminal.see("tokenised");
    let saved = xval::applesoft::Program::read(&folder.read("lower")).unwrap();
    assert_eq!(saved.lines()[0].tokens, b"\xB2 hI");
}

#[test]
fn the_menu_stands_in_for_function_keys_and_a_typed_name_replaces_the_offer() {
    let folder = Folder::new();
    let mut terminal = sit(&folder, "");
    terminal.press("10 get a$: x = asc(a$) * 1001: print x\rrun\r\x0F\x0F");
    terminal.see("15015");
    terminal.press("\x0F");
    terminal.see("S  Save program");
    terminal.press("sprog\r");
    terminal.see("Saved");
    terminal.press("\x0Fd\x0Fb");
    terminal.see(">10 … PRINT X");
    terminal.press("\x0Fq");
    terminal.see(RESTORED);
    assert_eq!(folder.files("."), ["pid", "prog"]);
}

#[test]
fn the_picker_goes_into_folders_and_shows_names_as_text() {
    let folder = Folder::with("old/b.bas", "10 PRINT 6 * 7");
    folder.write("old/a\x1B[2J.bas", "10 PRINT 7 * 11");
    folder.write("old/bad.bas", "PRINT");
    let mut terminal = sit(&folder, "");
    terminal.press(&format!("{F2}4o\t"));
    terminal.see("a\\u{1b}[2J.bas");
    terminal.press("\x1B[B\x1B[B\rrun\r");
    terminal.see("77");
    terminal.press(&format!("{F2}4old\rBA\t\r"));
    terminal.see("old/bad.bas:1");
    terminal.press("old/b.bas\rrun\r");
    terminal.see("42");
}

#[test]
fn a_changed_file_is_reloaded_but_never_over_edits_unasked() {
    let folder = Folder::with("p.bas", "10 PRINT 1");
    let mut terminal = sit(&folder, "p.bas");
    folder.write("p.bas", "10 PRINT 6 * 7");
    terminal.see("Loaded p.bas");
    terminal.press("20 print 5 * 11\rrun\r");
    assert!(terminal.see("55").contains("42"));
    folder.write("p.bas", "10 PRINT 7 * 11");
    terminal.see("p.bas has changed");
    terminal.press("nhome: list\r");
    terminal.see("20  PRINT 5");
    folder.write("p.bas", "PRINT");
    terminal.see("not reloaded");
    folder.write("p.bas", "10 PRINT 8 * 111");
    terminal.see("p.bas has changed");
    terminal.press("yhome: run\r");
    assert!(!terminal.see("888").contains("55"));
}

#[test]
fn a_line_that_is_cut_off_shows_it() {
    let folder = Folder::with("p.bas", format!("10 A$ = \"{}\"\n20 STOP", "X".repeat(60)));
    let mut terminal = sit(&folder, "p.bas");
    terminal.press(&format!("{F9}step 2\r{}", "y".repeat(60)));
    let window = terminal.see("> …yyy");
    let cut: Vec<_> = window.lines().filter(|row| row.ends_with("XXX…")).collect();
    assert_eq!(cut.len(), 2, "the line and the variable, in:\n{window}");
}

#[test]
fn a_call_for_missing_hardware_gets_a_hint() {
    let mut terminal = sit(&Folder::new(), "");
    terminal.press("load\r");
    terminal.see("cassette");
    terminal.press("\x0Frpr#3\r");
    terminal.see("slot 3");
    terminal.press(&format!("\x0Frcall {}\r", crate::following::unoffered()));
    terminal.see("--rom");
}

#[test]
fn sixels_stay_within_the_terminal_s_limit() {
    let folder = Folder::with("p.bas", "10 HGR2");
    let mut terminal = sit(&folder, "p.bas --graphics sixel");
    terminal.resize(250, 70);
    terminal.press("run\r");
    terminal.read_through("\x1BPq\"1;1;");
    assert_eq!(terminal.read_through("#"), "1000;738#");
}

#[test]
fn xval_debug_s_prompt_has_history_and_editing_and_a_signal_restores_the_terminal() {
    let folder = Folder::with("p.bas", SUMS);
    let script = "before=$(stty -g); TERM=xterm sh -c 'echo $$ > pid; exec $XVAL debug p.bas'; \
        test $before = $(stty -g) && echo restored";
    let mut terminal = Pty::shell(folder.root(), script);
    terminal.see("(xval)");
    terminal.press("frob\x03");
    terminal.read_through("frob");
    terminal.read_through("\n");
    terminal.read_through("(xval) ");
    terminal.press("print 6 * 7\r\x1B[A\x1B[D1\r");
    let window = terminal.see("6 * 17 = 102");
    assert!(
        window.contains("6 * 7 = 42") && !window.contains("error"),
        "{window}"
    );
    terminal.press("half");
    terminal.see("(xval) half");
    let killed = folder.program("sh", "-c 'kill $(cat pid)'").status();
    assert!(killed.unwrap().success());
    terminal.see("restored");
}
