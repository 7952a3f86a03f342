//! The numbers that a tree can be worked out in: Applesoft's own, and `f64`.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::syntax::{Function, Literal};
use super::{BasicError, Real};

type Result<T> = std::result::Result<T, BasicError>;

/// An operation may give a value that is an error, which [`checked`](Self::checked) reveals.
pub(crate) trait Arithmetic:
    Copy
    + From<i32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    fn literal(literal: &Literal) -> Self;
    /// The value of a [`numeral`](super::syntax::numeral).
    fn read(numeral: &str) -> Self;
    fn from_real(real: Real) -> Self;
    /// The nearest of Applesoft's numbers, for RND and for printing.
    fn to_real(self) -> Real;
    fn to_f64(self) -> f64;
    fn checked(self) -> Result<Self>;
    fn is_zero(self) -> bool;
    /// What assignment keeps.
    fn stored(self) -> Result<Self>;
    fn compare(self, other: Self) -> Result<Ordering>;
    fn power(self, exponent: Self) -> Result<Self>;
    fn apply(self, function: Function) -> Result<Self>;
    fn to_subscript(self) -> Result<u16>;
    fn to_address(self) -> Result<u16>;
    /// What assignment to a `%` variable keeps.
    fn to_integer(self) -> Result<i16>;
    /// What `FOR … TO` keeps.
    fn to_limit(self) -> Result<Self>;
}

impl Arithmetic for Real {
    #[inline(always)]
    fn literal(literal: &Literal) -> Self {
        literal.real
    }

    fn read(numeral: &str) -> Self {
        Real::parse(numeral)
    }

    #[inline]
    fn from_real(real: Real) -> Self {
        real
    }

    #[inline]
    fn to_real(self) -> Real {
        self
    }

    #[inline]
    fn to_f64(self) -> f64 {
        Real::to_f64(self)
    }

    #[inline(always)]
    fn checked(self) -> Result<Self> {
        if self.failed() {
            std::hint::cold_path();
            Real::checked(self)?;
        }
        Ok(self)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        Real::is_zero(self)
    }

    #[inline(always)]
    fn stored(self) -> Result<Self> {
        Arithmetic::checked(self.rounded())
    }

    #[inline(always)]
    fn compare(self, other: Self) -> Result<Ordering> {
        Ok(Real::compare(self, other)?)
    }

    fn power(self, exponent: Self) -> Result<Self> {
        Arithmetic::checked(self.pow(exponent))
    }

    #[inline]
    fn apply(self, function: Function) -> Result<Self> {
        Arithmetic::checked(match function {
            Function::Sgn => self.signum(),
            Function::Int => self.int(),
            Function::Abs => self.abs(),
            Function::Sqr => self.sqrt(),
            Function::Log => self.ln(),
            Function::Exp => self.exp(),
            Function::Cos => self.cos(),
            Function::Sin => self.sin(),
            Function::Tan => self.tan(),
            Function::Atn => self.atan(),
        })
    }

    #[inline(always)]
    fn to_subscript(self) -> Result<u16> {
        // The exact value decides, guard byte and all.
        Real::to_f64(self).to_subscript()
    }

    fn to_address(self) -> Result<u16> {
        Ok(Real::to_address(self)?)
    }

    fn to_integer(self) -> Result<i16> {
        Ok(Real::to_integer(self)?)
    }

    fn to_limit(self) -> Result<Self> {
        Arithmetic::checked(self.loop_limit())
    }
}

/// `value` rounded down, if it lies strictly between `-bound` and `bound`.
fn floor_within(value: f64, bound: f64) -> Result<i32> {
    (value.abs() < bound)
        .then(|| value.floor() as i32)
        .ok_or(BasicError::ILLEGAL_QUANTITY)
}

/// Applesoft's rules of range and domain, with the precision and the exponents of `f64`.
impl Arithmetic for f64 {
    #[inline(always)]
    fn literal(literal: &Literal) -> Self {
        literal.double
    }

    fn read(numeral: &str) -> Self {
        // What still doesn't parse has no digits before its exponent.
        let complete = numeral.trim_end_matches(['E', '+', '-']);
        complete.parse().unwrap_or(0.0)
    }

    #[inline]
    fn from_real(real: Real) -> Self {
        real.to_f64()
    }

    fn to_real(self) -> Real {
        Real::from_f64(self)
    }

    #[inline]
    fn to_f64(self) -> f64 {
        self
    }

    #[inline(always)]
    fn checked(self) -> Result<Self> {
        self.is_finite().then_some(self).ok_or(BasicError::OVERFLOW)
    }

    #[inline(always)]
    fn is_zero(self) -> bool {
        self == 0.0
    }

    #[inline(always)]
    fn stored(self) -> Result<Self> {
        Ok(self)
    }

    #[inline(always)]
    fn compare(self, other: Self) -> Result<Ordering> {
        self.partial_cmp(&other).ok_or(BasicError::OVERFLOW)
    }

    fn power(self, exponent: Self) -> Result<Self> {
        if self == 0.0 {
            Ok(f64::from(exponent == 0.0))
        } else if self < 0.0 && exponent.fract() != 0.0 {
            Err(BasicError::ILLEGAL_QUANTITY)
        } else {
            self.powf(exponent).checked()
        }
    }

    fn apply(self, function: Function) -> Result<Self> {
        match function {
            Function::Sgn if self == 0.0 => 0.0,
            Function::Sgn => self.signum(),
            Function::Int => self.floor(),
            Function::Abs => self.abs(),
            Function::Sqr if self >= 0.0 => self.sqrt(),
            Function::Log if self > 0.0 => self.ln(),
            Function::Sqr | Function::Log => return Err(BasicError::ILLEGAL_QUANTITY),
            Function::Exp => self.exp(),
            Function::Cos => self.cos(),
            Function::Sin => self.sin(),
            Function::Tan => self.tan(),
            Function::Atn => self.atan(),
        }
        .checked()
    }

    #[inline(always)]
    fn to_subscript(self) -> Result<u16> {
        (0.0..32768.0)
            .contains(&self)
            .then_some(self as u16)
            .ok_or(BasicError::ILLEGAL_QUANTITY)
    }

    fn to_address(self) -> Result<u16> {
        Ok(floor_within(self, 65536.0)? as u16)
    }

    fn to_integer(self) -> Result<i16> {
        Ok(floor_within(self, 32768.0)? as i16)
    }

    fn to_limit(self) -> Result<Self> {
        Ok(self)
    }
}
