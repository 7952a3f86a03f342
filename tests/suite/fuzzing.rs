//! Every kind of text that users bring, damaged at random, through the commands that read it.
//!
//! `XVAL_MUTANTS=5000 cargo test --release fuzzing` goes on for longer.

use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use xval::harness::study::StudyFile;

use crate::support::Folder;

const LISTING: &str = "10 dim a(3,2), n$(4): def fn s(x) = x * x + 1E-3
20 for i = 0 to 3 step .5: read b, c$: restore: a(i,1) = fn s(b) ^ 2 / (i + 1)
30 if i > 2 and not b < 0 then gosub 100: on i goto 40, 50
40 n$(1) = left$(c$ + str$(i), 3) + mid$(\"abc\", 2): print tab(3); n$(1), rnd(1)
   : poke 768, peek(36): k% = -val(\"1.5\")
50 next i: onerr goto 60: input \"n? \"; q: get g$: hplot 1, 2 to 3, 4
60 end: data 2, \"x,y\"
100 rem a subroutine
110 return
";
const FILE_COMMANDS: &str = "10 D$ = CHR$(4): ONERR GOTO 900
20 PRINT D$\"OPEN A,L20,S6,D1,V254\"
30 PRINT D$\"WRITE A,R3,B2\": PRINT \"ONE,TWO\"
40 PRINT D$\"READ A,R3\": INPUT A$
50 PRINT D$\"CLOSE\": PRINT D$\"APPEND notes.txt\"
60 PRINT D$\"POSITION notes.txt,R1\": PRINT D$\"CLOSE notes.txt\"
70 PRINT D$\"BSAVE B,A$300,L$20\": PRINT D$\"BLOAD B,A8192\"
80 PRINT D$\"RENAME B,C\": PRINT D$\"LOCK C\": PRINT D$\"MAXFILES 3\": PRINT D$\"MON C,I,O\"
90 PRINT D$\"PR#1\": PRINT CHR$(9)\"80N\"; TAB(70); \"X\": PRINT D$\"PR#0\"
100 PRINT D$\"CATALOG\": PRINT D$\"EXEC notes.txt,R1\": END
900 N = N + 1: ON N GOTO 40, 50, 70, 80, 90, 100
";
const NOTES: &str = "12,\"A B\"\r\nPRINT 3.5E2\nCATALOG\n";
const DEBUGGING: &str = "break 40 if i > 1 and n$(1) <> \"\"
watch a(0,1)
run
print i, a(1,1) * 2, peek($24) + @A, left$(c$, 1), a
let a(1,2) = -1.5E3
let n$(2) = c$ + \"z\"
back 2
step 3
stepi 20
mem $800 16
dis COUT 4
list 30
";
const TABLE: &str = "subject,angle,rt,block,correct
a,0,510.5,1,1\na,60,702,1,1\na,120,950,2,1\na,180,1204,2,1\na,0,498,2,0\na,60,731,2,1
b,0,611,1,1\nb,60,690,1,1\nb,120,1010,2,1\nb,180,1.3e3,1,1\nb,120,NA,2,1\nb,180,1290,2,1
";
const STUDY: &str = "program = [\"p.bas\", \"d.dsk:Q\"]
replies = [[\"1\", \"3,4\"], [2.5]]
seeds = 10
record = [\"40: I, A(), N$(1), B * 2\", \"end: K%\"]
files = \"data\"
language_card = true
max_cycles = 1e9
";
const SPLINTERS: [&str; 30] = [
    "0",
    "-1",
    "255",
    "256",
    "32768",
    "65536",
    "1e38",
    "1e-39",
    "1e999",
    "18446744073709551616",
    "NaN",
    "\"",
    "(",
    ")",
    ",",
    ":",
    ";",
    "$",
    "%",
    "=",
    "[",
    "]",
    " ",
    "\n",
    "\r",
    "\t",
    "\u{1b}",
    "\u{feff}",
    "é",
    "😀",
];

fn mutant(sample: &str, seed: u64) -> Vec<u8> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut bytes = sample.as_bytes().to_vec();
    for _ in 0..=random.random_range(0..=(sample.len() / 100).min(3)) {
        let mut piece = |text: &[u8]| {
            let start = random.random_range(0..=text.len());
            start..text.len().min(start + random.random_range(0..5))
        };
        let (place, other) = (piece(&bytes), &sample.as_bytes()[piece(sample.as_bytes())]);
        let new = match random.random_range(0..10) {
            0 => vec![random.random()],
            1 => other.repeat(*[30, 300, 3000].choose(&mut random).unwrap()),
            2..5 => other.to_vec(),
            _ => SPLINTERS.choose(&mut random).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(place, new);
    }
    bytes
}

/// `accepts` says whether a text was taken. Some mutants must be, or nothing beyond the first check is tried.
fn fuzz(sample: &str, accepts: impl Fn(&[u8]) -> bool + Sync) {
    assert!(accepts(sample.as_bytes()), "the sample is sound");
    let count = std::env::var("XVAL_MUTANTS").map_or(60, |count| count.parse().unwrap());
    let accepted = (0..count)
        .into_par_iter()
        .filter(|&seed| accepts(&mutant(sample, seed)))
        .count();
    assert!(accepted > 0, "every mutant was refused");
}

/// Whether a command took its input. If not, it must have said why.
fn takes(files: &[(&str, &[u8])], words: &str, input: &str) -> bool {
    let folder = Folder::with("p.bas", LISTING);
    folder.write("data/notes.txt", NOTES);
    folder.write("t.csv", TABLE);
    files
        .iter()
        .for_each(|(name, contents)| folder.write(name, contents));
    let (status, _, errors) = folder.outcome(words, input);
    let shown = files
        .iter()
        .map(|file| String::from_utf8_lossy(file.1))
        .collect::<String>();
    assert!(
        status <= 2 && !errors.contains("panicked") && (status < 2 || !errors.is_empty()),
        "xval {words} gave {status}\n{errors}\n{input}\n{shown}"
    );
    assert!(
        status < 2 || errors.lines().all(|row| row.len() < 4000),
        "{errors}"
    );
    status < 2
}

/// A mutant as one word of a command line.
fn word(text: &[u8]) -> String {
    let text = String::from_utf8_lossy(text).replace('\0', "");
    shlex::try_quote(&text).unwrap().into_owned()
}

#[test]
fn listings() {
    for words in ["check m.bas", "audit m.bas --max-cycles 3000000 --reruns 2"] {
        fuzz(LISTING, |text| takes(&[("m.bas", text)], words, "1\nx\n"));
    }
}

#[test]
fn file_commands_and_the_files_that_they_read() {
    let words = "run m.bas --files data --printer out.txt --max-cycles 5000000";
    fuzz(FILE_COMMANDS, |text| takes(&[("m.bas", text)], words, ""));
    let program = ("m.bas", FILE_COMMANDS.as_bytes());
    fuzz(NOTES, |text| {
        takes(&[program, ("data/notes.txt", text)], words, "")
    });
}

#[test]
fn debugger_commands() {
    let words = "debug p.bas --max-cycles 300000";
    fuzz(DEBUGGING, |text| {
        takes(&[], words, &String::from_utf8_lossy(text))
    });
    // Expressions get more than their share.
    for line in DEBUGGING.lines().skip(3).take(3) {
        fuzz(line, |text| {
            takes(
                &[],
                words,
                &format!("break 50\nrun\n{}\n", String::from_utf8_lossy(text)),
            )
        });
    }
}

#[test]
fn what_to_record() {
    fuzz("40: I, A(), N$(1), B * 2 + LEN(C$), K%", |text| {
        takes(
            &[],
            &format!("run p.bas --to r.csv --record={}", word(text)),
            "1\nx\n",
        )
    });
}

#[test]
fn study_files() {
    fuzz(STUDY, |text| StudyFile::read(text).is_ok());
}

#[test]
fn tables_and_their_filters() {
    for words in [
        "compare t.csv m.csv --tolerance 1e-9",
        "fit m.csv --simulations 100",
    ] {
        fuzz(TABLE, |text| takes(&[("m.csv", text)], words, ""));
    }
    fuzz("block       >=        1.0      ", |text| {
        takes(
            &[],
            &format!("fit t.csv --simulations 100 --where={}", word(text)),
            "",
        )
    });
}
