//! The debugger's engine, through the library.

use proptest::prelude::*;
use xval::applesoft::Program;
use xval::debugger::{Command, Debugger, Input, Reply};
use xval::machine::{Config, Rom};

use crate::support::seeded;

pub const SUMS: &str = include_str!("../../docs/samples/sums.bas");
const PATIENCE: u64 = 2_000_000_000;

pub fn loaded_on(rom: &Rom, listing: &str) -> Debugger {
    let mut debugger = Debugger::boot(rom, Config::default()).unwrap();
    debugger
        .load(&Program::read(listing.as_bytes()).unwrap())
        .unwrap();
    debugger.take_output();
    debugger
}

pub fn loaded(listing: &str) -> Debugger {
    loaded_on(&Rom::built_in(), listing)
}

/// A compatible ROM of which xval has no source.
pub fn other_rom() -> Rom {
    Rom::from_dump(xval::rom::REPACKED_IMAGE).unwrap()
}

/// Carries out commands, divided by semicolons, and returns the last one's answer.
pub fn ask(debugger: &mut Debugger, commands: &str) -> String {
    let mut answer = String::new();
    for command in commands.split("; ") {
        answer = match command
            .parse()
            .and_then(|command| debugger.execute(&command))
        {
            Ok(Reply::Text(text)) => text,
            Ok(Reply::Resumed) => {
                let event = debugger
                    .advance(debugger.machine().cycles() + PATIENCE)
                    .expect("it stops");
                format!("{}\n{}", debugger.headline(&event), debugger.position())
                    .trim_start_matches('\n')
                    .to_owned()
            }
            Ok(other) => format!("{other:?}"),
            Err(error) => format!("error: {error}"),
        };
    }
    answer
}

#[track_caller]
fn assert_answers(debugger: &mut Debugger, dialogue: &[(&str, &str)]) {
    for (commands, start) in dialogue {
        let answer = ask(debugger, commands);
        assert!(
            answer.starts_with(start),
            "`{commands}` gave:\n{answer}\nnot:\n{start}"
        );
    }
}

#[test]
fn the_basic_level_works_on_any_compatible_rom() {
    for rom in [Rom::built_in(), other_rom()] {
        assert_answers(
            &mut loaded_on(&rom, SUMS),
            &[
                (
                    "break 110 if S=7 and j<3; run",
                    "Breakpoint 1 at line 110 if S=7 AND J<3\n*> 110 X = X + S / 10",
                ),
                (
                    "stack",
                    "FOR J = 1 TO -1.5 STEP -2 in line 100\nGOSUB from line 30\nFOR S = 7 TO 9 STEP 2 in line 20",
                ),
                (
                    "vars",
                    "N$ = \"SUMS\"\nK% = -2\nS = 7\nJ = 1\nX = 3.4\nDIM A(3,1): 0, 0, 0, 2.7, 0, 0, ...",
                ),
                (
                    "delete; finish",
                    " > 30 GOSUB 100: A(1,1) = X\n                 ^^^^^^^^^^",
                ),
                ("next 2", " > 30 GOSUB 100: A(1,1) = X\n      ^^^^^^^^^"),
                ("next; print X", "X = 7.5\n"),
                ("back", " > 120 NEXT: RETURN\n             ^^^^^^"),
                (
                    "break cout; continue",
                    "Breakpoint 2 at $FDED\n*> FDED  6C 36 00",
                ),
                ("print @a - 128 = asc(N$)", "@A - 128 = ASC(N$) = 1\n"),
                ("delete; continue", "The program has finished."),
                ("step", "error: the program has ended"),
            ],
        );
    }
}

#[test]
fn next_enters_a_loop_but_not_a_subroutine_even_a_recursive_one() {
    let listing = "10 FOR I = 1 TO 2\n20 IF I THEN GOSUB 50\n30 NEXT: END\n50 D = D + 1\n60 IF D < 4 THEN GOSUB 50\n70 RETURN";
    assert_answers(
        &mut loaded(listing),
        &[
            ("next", " > 10"),
            ("next", " > 20"),
            ("next", " > 30"),
            ("start; step 3", " > 60"),
            ("next", " > 70"),
            ("print D", "D = 4\n"),
            ("stack", "GOSUB from line 20\nFOR I = 1 TO 2 in line 10"),
        ],
    );
}

#[test]
fn a_line_breakpoint_stops_once_each_time_its_line_begins() {
    assert_answers(
        &mut loaded("10 N = N + 1: M = N: FOR I = 1 TO 3: NEXT\n20 IF N < 2 THEN 10"),
        &[
            ("break 15", "error: there is no line 15; the nearest is 10"),
            ("break 10; run; print N", "N = 0\n  N has not been set"),
            ("continue; print I", "I = 4\n"),
            ("continue", "The program has finished."),
        ],
    );
}

#[test]
fn watches_report_each_change_and_who_made_it() {
    assert_answers(
        &mut loaded("10 X = 0: X = 5\n20 X = 5: A$ = \"HI\"\n30 POKE 768,7: POKE 768,0\n40 X = 6"),
        &[
            (
                "watch X; watch a$; watch 768; run",
                "Watch 1 on X: was 0, now 5, after line 10\n > 20",
            ),
            (
                "continue",
                "Watch 2 on A$: was \"\", now \"HI\", after line 20",
            ),
            ("continue", "Watch 3 on $0300: was $00, now $07, after $"),
            ("back; mem $300 1", "0300  00"),
            ("continue; continue", "Watch 3 on $0300: was $07, now $00"),
            ("continue", "Watch 1 on X: was 5, now 6, after line 40"),
            ("run", "Watch 1 on X: was 0, now 5"),
            ("watch $C000", "error: $C000 to $CFFF are devices"),
        ],
    );
}

#[test]
fn numbers_show_their_bytes_and_expressions_follow_applesoft() {
    assert_answers(
        &mut loaded("10 X = .1: DIM B%(2): B%(2) = -7: TE$ = \"A\" + CHR$(27): STOP"),
        &[
            (
                "run; print X",
                "X = .1\n  bytes 7D 4C CC CC CD, exactly 0.10000000000582076609134674072265625",
            ),
            (
                "print x = .1 and -2^2 = 4 and 7 - 2 - 1 = 4 and not 0",
                "X = .1 AND -2^2 = 4 AND 7 - 2 - 1 = 4 AND NOT 0 = 1",
            ),
            ("print B%(1+1) * peek($68)", "B%(1+1) * PEEK($68) = -56"),
            ("print B%", "B%(0) = 0\nB%(1) = 0\nB%(2) = -7"),
            (
                "print B%(2), left$(te$, 1)",
                "B%(2) = -7\nLEFT$(TE$, 1) = \"A\"",
            ),
            ("print 1 2 + s in(0)", "1 2 + S IN(0) = 12\n"),
            ("print 1<<2", "error: expected a value at `<2`"),
            ("print TEMP$", "TEMP$ = \"A␛\""),
            (
                "print B%(3)",
                "error: B%(3) can't be worked out: BAD SUBSCRIPT",
            ),
            (
                "print 1/0",
                "error: 1/0 can't be worked out: DIVISION BY ZERO",
            ),
            (
                "print X + TE$",
                "error: X + TE$ can't be worked out: TYPE MISMATCH",
            ),
            ("print RND(1)", "error: RND needs the machine to run"),
            (
                &format!("print {}1", "(".repeat(900)),
                "error: the expression nests more than 40 deep",
            ),
        ],
    );
}

#[test]
fn after_an_error_back_returns_to_the_statement_and_after_stop_it_goes_on() {
    assert_answers(
        &mut loaded("10 FOR I = 2 TO 0 STEP -1\n20 IF I = 1 THEN STOP\n30 Y = 1 / I: NEXT"),
        &[
            ("run", "The program has stopped in line 20"),
            ("stack", "FOR I = 1 TO 0 STEP -1 in line 10"),
            ("continue", "The program has failed"),
            ("stack", "No loop"),
            ("back", " > 30 Y = 1 / I: NEXT\n      ^^^^^^^^^"),
            ("stack", "FOR I = 0 TO 0"),
        ],
    );
}

#[test]
fn machine_code_is_disassembled_and_stepped() {
    let listing = "10 FOR I = 0 TO 9: READ B: POKE 768 + I,B: NEXT: CALL 768\n20 DATA 169,193,32,237,253,208,0,177,6,2";
    let mut debugger = loaded(listing);
    assert_answers(
        &mut debugger,
        &[
            (
                "break $300; run",
                "Breakpoint 1 at $0300\n*> 0300  A9 C1         lda #$C1",
            ),
            (
                "dis $302 4",
                "   0302  20 ED FD      jsr $FDED           ; COUT\n   0305  D0 00         bne $0307\n   0307  B1 06         lda ($06),y\n   0309  02            jam",
            ),
            ("stepi; nexti", " > 0305"),
            ("continue", "The opcode at $0309 jammed"),
            ("back 2", " > 0307"),
        ],
    );
    assert_eq!(debugger.take_output(), "A");
    let source = ask(&mut debugger, "dis COUT 1");
    assert!(
        source.contains("; ----") && source.ends_with(xval::rom::line_at(0xFDED).unwrap().text),
        "{source}"
    );
}

#[test]
fn going_back_retraces_every_state_at_either_level() {
    let listing = "10 INPUT N: FOR I = 1 TO 6\n20 FOR J = 1 TO N: NEXT: X = RND(1) + PEEK(49200): GET K$: NEXT";
    for (forward, count) in [("step", 1100), ("stepi", 9000)] {
        let mut debugger = loaded(listing);
        ask(&mut debugger, "run; type 2000");
        let mut states = Vec::new();
        for key in *b"ABCD" {
            debugger.input(Input::Type(vec![key]));
            ask(&mut debugger, &format!("{forward} 2"));
            states.push(debugger.machine().state());
            ask(&mut debugger, &format!("{forward} {}", count - 2));
            ask(&mut debugger, &format!("back {}", count - 2));
            assert!(
                debugger.machine().state() == states[states.len() - 1],
                "{forward}"
            );
            ask(&mut debugger, &format!("{forward} {}", count - 2));
        }
        ask(&mut debugger, &format!("back {}", count - 2));
        while let Some(state) = states.pop() {
            assert!(
                debugger.machine().state() == state,
                "{forward}, with {} left",
                states.len()
            );
            ask(&mut debugger, &format!("back {count}"));
        }
    }
}

#[test]
fn back_reaches_the_start_of_a_run_too_long_for_its_checkpoints() {
    let mut debugger = loaded("10 A = 1\n20 FOR I = 1 TO 8000: X = SQR(I) + LOG(I): NEXT\n30 END");
    ask(&mut debugger, "start; step");
    let early = debugger.machine().state();
    ask(&mut debugger, "break 30; continue");
    assert!(debugger.machine().cycles() > 130 * 4_000_000);
    ask(&mut debugger, "back 16001");
    assert!(debugger.machine().state() == early);
    assert_answers(
        &mut debugger,
        &[
            ("back 5", " > 10"),
            ("back", "error: there is no earlier statement"),
        ],
    );
}

#[test]
fn back_never_undoes_an_edit() {
    assert_answers(
        &mut loaded("10 X = 1"),
        &[
            (
                "run; type 20 REM MY WORK; backs",
                "error: the program has been edited since",
            ),
            ("list", "   10 X = 1\n   20 REM MY WORK"),
        ],
    );
}

fn command_like() -> impl Strategy<Value = String> {
    let name = "(break|b|watch|delete|run|start|c|step|next|finish|si|ni|back|backs|backi|let|print|\\?|vars|stack|list|regs|mem|dis|screen|type|help)";
    let word = "(110|30|0|7|65535|99999999999999999999|\\$FFFF|\\$300|\\$|0x|-1|cout|if|X|S|N\\$|K%|A\\(|PEEK\\(|LEN\\(|@PC|@|1E|1E99|\\(\\)|[-+*/^<=>(),.\" ]|AND|NOT|\\PC|\\x1B)";
    prop_oneof![
        8 => (name, prop::collection::vec((word, " ?"), 0..6))
            .prop_map(|(name, words)| words.into_iter().fold(name + " ", |line, (word, gap)| line + &word + &gap)),
        1 => any::<String>(),
    ]
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_command_panics_or_commands_the_terminal(lines in prop::collection::vec(command_like(), 60)) {
        let mut debugger = loaded(SUMS);
        for line in lines {
            let answer = match line.parse::<Command>().and_then(|command| debugger.execute(&command)) {
                Ok(Reply::Text(text)) => text,
                Ok(_) => debugger.advance(debugger.machine().cycles() + 100_000).map(|event| debugger.headline(&event)).unwrap_or_default() + &debugger.position(),
                Err(error) => format!("{error:#}"),
            };
            prop_assert!(!answer.contains(|c: char| c.is_control() && c != '\n'), "{line:?} gave {answer:?}");
        }
    }
}
