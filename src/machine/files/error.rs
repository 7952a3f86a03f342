//! The ways in which a command fails.

/// DOS 3.3's messages, by code from 1.
pub(crate) const MESSAGES: [&str; 15] = [
    "LANGUAGE NOT AVAILABLE",
    "RANGE ERROR",
    "RANGE ERROR",
    "WRITE PROTECTED",
    "END OF DATA",
    "FILE NOT FOUND",
    "VOLUME MISMATCH",
    "I/O ERROR",
    "DISK FULL",
    "FILE LOCKED",
    "SYNTAX ERROR",
    "NO BUFFERS AVAILABLE",
    "FILE TYPE MISMATCH",
    "PROGRAM TOO LARGE",
    "NOT DIRECT COMMAND",
];

/// An error that ONERR can trap, with the code that `PEEK(222)` then gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DosError {
    LanguageNotAvailable = 1,
    Range = 2,
    WriteProtected = 4,
    EndOfData = 5,
    FileNotFound = 6,
    Io = 8,
    DiskFull = 9,
    FileLocked = 10,
    Syntax = 11,
    NoBuffers = 12,
    TypeMismatch = 13,
    ProgramTooLarge = 14,
    NotDirect = 15,
}

impl DosError {
    pub(super) fn message(self) -> &'static str {
        MESSAGES[self as usize - 1]
    }

    pub(super) fn unless(self, all_is_well: bool) -> Result<(), Self> {
        if all_is_well { Ok(()) } else { Err(self) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Failure {
    Dos(DosError),
    /// Something that the user must hear of, and that a program's ONERR would take for the end of its data.
    Trouble(String),
}

impl From<DosError> for Failure {
    fn from(error: DosError) -> Self {
        Self::Dos(error)
    }
}
