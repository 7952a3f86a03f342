//! The errors with which Applesoft ends a statement.

use std::fmt;

use super::ArithmeticError;

/// An error, by the code that ONERR leaves at 222. It displays as Applesoft's message, such as `BAD SUBSCRIPT`.
// As wide as a number, so that a result which holds either is returned in registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BasicError(u64);

macro_rules! errors {
    ($($name:ident = $code:literal $message:literal,)*) => {
        impl BasicError {
            $(
                #[doc = $message]
                pub const $name: Self = Self($code);
            )*

            fn message(self) -> Option<&'static str> {
                match self.0 {
                    $($code => Some($message),)*
                    _ => None,
                }
            }
        }
    };
}

errors! {
    NEXT_WITHOUT_FOR = 0 "NEXT WITHOUT FOR",
    SYNTAX = 16 "SYNTAX ERROR",
    RETURN_WITHOUT_GOSUB = 22 "RETURN WITHOUT GOSUB",
    OUT_OF_DATA = 42 "OUT OF DATA",
    ILLEGAL_QUANTITY = 53 "ILLEGAL QUANTITY",
    OVERFLOW = 69 "OVERFLOW",
    OUT_OF_MEMORY = 77 "OUT OF MEMORY",
    UNDEFINED_STATEMENT = 90 "UNDEF'D STATEMENT",
    BAD_SUBSCRIPT = 107 "BAD SUBSCRIPT",
    REDIMENSIONED_ARRAY = 120 "REDIM'D ARRAY",
    DIVISION_BY_ZERO = 133 "DIVISION BY ZERO",
    ILLEGAL_DIRECT = 149 "ILLEGAL DIRECT",
    TYPE_MISMATCH = 163 "TYPE MISMATCH",
    STRING_TOO_LONG = 176 "STRING TOO LONG",
    FORMULA_TOO_COMPLEX = 191 "FORMULA TOO COMPLEX",
    CANT_CONTINUE = 210 "CAN'T CONTINUE",
    UNDEFINED_FUNCTION = 224 "UNDEF'D FUNCTION",
    BAD_REPLY = 254 "REENTER",
    BREAK = 255 "BREAK",
}

impl BasicError {
    /// None of Applesoft's, and beyond ONERR: the host can't tell what happens next.
    pub(crate) const UNKNOWABLE: Self = Self(256);
}

impl From<u8> for BasicError {
    fn from(code: u8) -> Self {
        Self(code.into())
    }
}

impl From<ArithmeticError> for BasicError {
    fn from(error: ArithmeticError) -> Self {
        match error {
            ArithmeticError::Overflow => Self::OVERFLOW,
            ArithmeticError::IllegalQuantity => Self::ILLEGAL_QUANTITY,
            ArithmeticError::DivisionByZero => Self::DIVISION_BY_ZERO,
        }
    }
}

impl fmt::Display for BasicError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.message() {
            Some(message) => f.write_str(message),
            None if *self == Self::UNKNOWABLE => f.write_str("only the machine can know it"),
            None => write!(f, "error {}", self.0),
        }
    }
}

impl std::error::Error for BasicError {}
