//! The documented addresses of Applesoft and the Monitor.
//!
//! They hold for any compatible ROM, so the host relies on nothing else. Pairs are low byte first.

/// Width of the text window.
pub const WINDOW_WIDTH: u16 = 0x21;
/// The cursor's column, from the window's left.
pub const CURSOR_COLUMN: u16 = 0x24;
/// The cursor's row, from the screen's top.
pub const CURSOR_ROW: u16 = 0x25;
/// Mask for displayed characters: 255 normal, 127 flashing, 63 inverse.
pub const VIDEO_MASK: u16 = 0x32;
/// The prompt character: `]` at BASIC's prompt, NUL in INPUT and `*` in the Monitor, with bit 7 set.
pub const PROMPT: u16 = 0x33;
/// Pair: the routine that takes each printed character (CSW).
pub const OUTPUT_HOOK: u16 = 0x36;
/// Pair: the routine that supplies each key (KSW).
pub const INPUT_HOOK: u16 = 0x38;
/// Pair: the Monitor's program counter; after a BRK, its address plus 2.
pub const MONITOR_PC: u16 = 0x3A;
/// The end of the strings that no variable owns yet: the first of the interpreter's lasting cells.
pub const TEMPORARIES_END: u16 = 0x52;
/// Pair: the program's first line.
pub const PROGRAM_START: u16 = 0x67;
/// Pair: the first simple variable (LOMEM).
pub const VARIABLES_START: u16 = 0x69;
/// Pair: the first array.
pub const ARRAYS_START: u16 = 0x6B;
/// Pair: the byte after the last array.
pub const ARRAYS_END: u16 = 0x6D;
/// Pair: the lowest byte of string space.
pub const STRINGS_START: u16 = 0x6F;
/// Pair: the byte after string space.
pub const HIMEM: u16 = 0x73;
/// Pair: the number of the running line. Its high byte is $FF in direct mode.
pub const CURRENT_LINE: u16 = 0x75;
/// Pair: the line at which CONT resumes.
pub const CONTINUE_LINE: u16 = 0x77;
/// Pair: the line of the current DATA statement.
pub const DATA_LINE: u16 = 0x7B;
/// Pair: the byte after the last DATA item that was read.
pub const DATA_POINTER: u16 = 0x7D;
/// The accumulator for numbers (FAC): an exponent, four bytes of mantissa, and a sign in bit 7.
pub const ACCUMULATOR: u16 = 0x9D;
/// The routine that reads the next byte of program text, which holds the text pointer.
pub const CHRGET: u16 = 0xB1;
/// Pair: the byte after the program.
pub const PROGRAM_END: u16 = 0xAF;
/// Pair: the byte of program text that is being read.
pub const TEXT_POINTER: u16 = 0xB8;
/// The five bytes of RND's seed.
pub const RND_SEED: u16 = 0xC9;
/// Bit 7 is set while ONERR is active.
pub const ONERR_FLAG: u16 = 0xD8;
/// Pair: where RESUME goes on.
pub const ERROR_TEXT: u16 = 0xDC;
/// The stack pointer at the start of the statement whose error was trapped.
pub const ERROR_STACK: u16 = 0xDF;
/// The high byte of the hi-res page that is drawn on.
pub const HIRES_PAGE: u16 = 0xE6;
/// Pair: the shape table, which begins with its count.
pub const SHAPE_TABLE: u16 = 0xE8;
/// Bit 7 is set under TRACE.
pub const TRACE_FLAG: u16 = 0xF2;
/// $40 under FLASH, else 0. BASIC ORs it into printable characters.
pub const FLASH_BIT: u16 = 0xF3;
/// The stack pointer at the start of the current statement.
pub const STATEMENT_STACK: u16 = 0xF8;

/// The line being typed.
pub const INPUT_BUFFER: u16 = 0x0200;
/// Where programs are loaded. The byte before it is zero.
pub const PROGRAM: u16 = 0x0801;
/// The hi-res page that HGR clears.
pub const HIRES_PAGE_1: u16 = 0x2000;
/// The hi-res page that HGR2 clears.
pub const HIRES_PAGE_2: u16 = 0x4000;
/// The byte after 48K of RAM.
pub const RAM_END: u16 = 0xC000;

/// Raises the error whose code is in X, whether or not ONERR will trap it.
pub const ERROR: u16 = 0xD412;
/// Prints a RETURN and BASIC's prompt, and awaits a command.
pub const WARM_PROMPT: u16 = 0xD43C;
/// The same without the RETURN.
pub const PROMPT_ENTRY: u16 = 0xD43F;
/// Runs on from the text pointer (NEWSTT).
pub const NEXT_STATEMENT: u16 = 0xD7D2;
/// Executes the statement at the text pointer. Every statement passes here, except the one after THEN.
pub const STATEMENT: u16 = 0xD820;
/// The jump that USR takes.
pub const USR_JUMP: u16 = 0x0A;
/// Prints the character in A for BASIC (OUTDO).
pub const PRINT_CHARACTER: u16 = 0xDB5C;
/// Steps over the byte in A, which must come next in the program (SYNCHR).
pub const EXPECT: u16 = 0xDEC0;
/// Puts the signed number A:Y in the accumulator (GIVAYF).
pub const FLOAT_WORD: u16 = 0xE2F2;
/// Puts the byte in Y in the accumulator (SNGFLT).
pub const FLOAT_BYTE: u16 = 0xE301;
/// Writes the accumulator as decimal text (FOUT).
pub const FORMAT_NUMBER: u16 = 0xED34;
/// Clears the text window.
pub const HOME: u16 = 0xFC58;
/// Clears the variables and goes to the program's start, as a disk system's RUN does after loading.
pub const REWIND: u16 = 0xD665;
/// Where a disk system raises its errors, with the code in X, and where Ctrl-C may pass with $FF.
pub const DISK_ERROR: u16 = 0xD865;
/// Starts Applesoft afresh. Its first byte, a JMP, is how programs know Applesoft from Integer BASIC.
pub const COLD_START: u16 = 0xE000;
/// Works out RND, once for each call.
pub const RND: u16 = 0xEFAE;
/// Reads a key through the input hook (RDKEY).
pub const READ_KEY: u16 = 0xFD0C;
/// Prints a RETURN, as at the end of each line that is read.
pub const CROUT: u16 = 0xFD8E;
/// Prints the prompt character and reads a line.
pub const GETLN: u16 = 0xFD6A;
/// Reads a line.
pub const GETLN1: u16 = 0xFD6F;
/// Shows the character in A on the screen.
pub const COUT1: u16 = 0xFDF0;

/// The pair of bytes at `address` in a memory image; bytes past the image's end read as zero.
pub fn word(memory: &[u8], address: u16) -> u16 {
    let byte = |at: usize| memory.get(at).copied().unwrap_or(0);
    u16::from_le_bytes([byte(address.into()), byte(usize::from(address) + 1)])
}

/// The number of the running line, or `None` in direct mode.
pub fn current_line(memory: &[u8]) -> Option<u16> {
    Some(word(memory, CURRENT_LINE)).filter(|line| *line < 0xFF00)
}
