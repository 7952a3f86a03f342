//! The statements of other BASICs, which Applesoft refuses.

use std::ops::Range;

use super::keywords::word_at;
use super::outline::Outline;
use crate::applesoft::file::Typed;
use crate::applesoft::tokenise::Context;

/// Statements by their first word, with what to do in Applesoft.
#[rustfmt::skip]
const STATEMENTS: [(&[&str], &str); 16] = [
    (&["LPRINT", "LLIST"], "PR#1 sends what is printed to a printer, and PR#0 ends that"),
    (&["LOCATE"], "move the cursor with VTAB and HTAB"),
    (&["CLS"], "clear the screen with HOME"),
    (&["WHILE", "WEND", "DO", "LOOP", "REPEAT", "UNTIL"], "write the loop with IF and GOTO"),
    (&["RANDOMIZE", "RANDOM"], "seed RND with a negative argument, as in X = RND(-7)"),
    (&["SWAP"], "exchange the two through a third variable"),
    (&["LINE", "LINPUT"], "read a whole line with GET, or draw one with HPLOT"),
    (&["OPEN", "CLOSE", "WRITE", "KILL", "CHAIN"], "files are DOS's: PRINT CHR$(4) and then its command"),
    (&["BEEP", "SOUND", "PLAY"], "PRINT CHR$(7) rings the bell"),
    (&["SCREEN", "GRAPHICS", "PSET", "PRESET", "CIRCLE", "PAINT"], "draw with GR and PLOT, or HGR and HPLOT"),
    (&["OPTION"], "every array begins at 0; remove the statement"),
    (&["DEFINT", "DEFSNG", "DEFDBL", "DEFSTR"], "end a name with % or $ to give it a type"),
    (&["MAT"], "go through the array with FOR"),
    (&["ERASE", "REDIM"], "only CLEAR forgets an array"),
    (&["SYS"], "CALL runs machine code, but not another machine's"),
    (&["WIDTH"], "POKE 33 sets the window's width"),
];

/// Words within a statement, with their names.
#[rustfmt::skip]
const CLAUSES: [(&str, &str, &str); 4] = [
    ("USING", "PRINT USING", "round with INT, and line up with TAB and LEN(STR$(X))"),
    ("ELSE", "ELSE", "end the line with a GOTO, and put the other case on the next"),
    ("MOD", "MOD", "A MOD B is A - B * INT(A / B)"),
    ("XOR", "XOR", "compare the two conditions with <>"),
];

pub(super) struct Foreign {
    pub name: &'static str,
    pub advice: &'static str,
    pub columns: Range<usize>,
}

/// The word of another BASIC that accounts for the line's first syntax error, if one does.
pub(super) fn foreign_word(typed: &Typed) -> Option<Foreign> {
    let outline = Outline::new(typed);
    let fault = outline.notes.fault.as_ref()?;
    let pieces = outline.pieces.get(fault.statement..)?.iter();
    let mut words = pieces
        .filter(|piece| piece.context == Context::Code)
        .take_while(|piece| piece.byte != b':')
        .map(|piece| word_at(&typed.codes, piece.span.start))
        .peekable();
    let spelt =
        |columns: &Range<usize>, word: &str| typed.codes[columns.clone()] == *word.as_bytes();
    let first = words.peek()?.clone();
    let is_assigned = matches!(
        typed.codes[first.end..].trim_ascii_start(),
        [b'=' | b'$' | b'%', ..]
    );
    let statement = STATEMENTS.iter().find_map(|&(names, advice)| {
        Some(Foreign {
            name: names.iter().find(|name| spelt(&first, name))?,
            advice,
            columns: first.clone(),
        })
    });
    statement.filter(|_| !is_assigned).or_else(|| {
        words.find_map(|columns| {
            let &(_, name, advice) = CLAUSES.iter().find(|(word, ..)| spelt(&columns, word))?;
            Some(Foreign {
                name,
                advice,
                columns,
            })
        })
    })
}
