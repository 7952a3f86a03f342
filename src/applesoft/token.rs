//! Applesoft's keywords and the bytes that stand for them.

/// The token of the first keyword; the rest follow in order.
const FIRST: u8 = 0x80;

#[rustfmt::skip]
const KEYWORDS: [&str; 107] = [
    "END", "FOR", "NEXT", "DATA", "INPUT", "DEL", "DIM", "READ",
    "GR", "TEXT", "PR#", "IN#", "CALL", "PLOT", "HLIN", "VLIN",
    "HGR2", "HGR", "HCOLOR=", "HPLOT", "DRAW", "XDRAW", "HTAB", "HOME",
    "ROT=", "SCALE=", "SHLOAD", "TRACE", "NOTRACE", "NORMAL", "INVERSE", "FLASH",
    "COLOR=", "POP", "VTAB", "HIMEM:", "LOMEM:", "ONERR", "RESUME", "RECALL",
    "STORE", "SPEED=", "LET", "GOTO", "RUN", "IF", "RESTORE", "&",
    "GOSUB", "RETURN", "REM", "STOP", "ON", "WAIT", "LOAD", "SAVE",
    "DEF", "POKE", "PRINT", "CONT", "LIST", "CLEAR", "GET", "NEW",
    "TAB(", "TO", "FN", "SPC(", "THEN", "AT", "NOT", "STEP",
    "+", "-", "*", "/", "^", "AND", "OR", ">",
    "=", "<", "SGN", "INT", "ABS", "USR", "FRE", "SCRN(",
    "PDL", "POS", "SQR", "RND", "LOG", "EXP", "COS", "SIN",
    "TAN", "ATN", "PEEK", "LEN", "STR$", "VAL", "ASC", "CHR$",
    "LEFT$", "RIGHT$", "MID$",
];

/// The token of DATA, whose text is kept as typed up to a colon.
pub const DATA: u8 = 0x83;
/// The token of REM, whose text is kept as typed.
pub const REM: u8 = 0xB2;
/// The token of PRINT, which `?` also gives.
pub const PRINT: u8 = 0xBA;
/// The token of AT, which gives way to ATN and TO.
pub const AT: u8 = 0xC5;
/// The first token of a function.
pub(crate) const FIRST_FUNCTION: u8 = 0xD2;

/// The keyword that `byte` stands for, if any.
pub fn keyword(byte: u8) -> Option<&'static str> {
    KEYWORDS.get(usize::from(byte.checked_sub(FIRST)?)).copied()
}

/// Every token with its keyword, in the order in which the tokeniser tries them.
pub fn all() -> impl Iterator<Item = (u8, &'static str)> {
    (FIRST..=u8::MAX).zip(KEYWORDS)
}
