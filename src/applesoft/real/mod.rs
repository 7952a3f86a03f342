//! Applesoft's floating-point numbers, bit for bit, quirks included.

mod decimal;
mod functions;
mod integers;

use std::cmp::Ordering;
use std::fmt;
use std::hint::{cold_path, select_unpredictable};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// An error with which Applesoft ends a calculation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ArithmeticError {
    /// A result beyond ±1.70141183E+38.
    #[error("OVERFLOW")]
    Overflow,
    /// An argument outside a function's range.
    #[error("ILLEGAL QUANTITY")]
    IllegalQuantity,
    /// A divisor of zero.
    #[error("DIVISION BY ZERO")]
    DivisionByZero,
}

use ArithmeticError::{DivisionByZero, IllegalQuantity, Overflow};

/// A value in Applesoft's accumulator: a 32-bit mantissa, and a guard byte below it.
///
/// The operators work as they do in a BASIC expression: they round their left operand and not
/// their right one. [`rounded`](Self::rounded) is assignment. An error spreads through later
/// operations like a NaN, and [`checked`](Self::checked) reveals it. `==` asks for the same bits;
/// BASIC's relations are [`compare`](Self::compare). `Display` writes what `PRINT` does.
///
/// ```
/// use xval::applesoft::Real;
///
/// let product = Real::parse(".7") * Real::from(10);
/// assert_eq!(product.int().to_string(), "6");
/// assert_eq!(product.rounded().int().to_string(), "7");
/// ```
// The bits are those of the equal `f64`, so rounding is one addition and a value fits a register.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Real(u64);

const SIGN: u64 = 1 << 63;
/// The leading bit of a 40-bit mantissa.
const TOP: u64 = 1 << 39;
/// How far a 40-bit mantissa lies from the low end of an `f64`.
const MANTISSA_SHIFT: u32 = 13;
/// An `f64`'s exponent field less Applesoft's exponent byte.
const EXPONENT_OFFSET: i32 = 894;
/// The exponent of a mantissa that counts in units of 1/256, which makes 32-bit whole numbers exact.
const WHOLE_EXPONENT: i32 = 160;
const GUARD_AND_BELOW: u64 = (1 << (MANTISSA_SHIFT + 8)) - 1;

impl Real {
    /// Zero, which has no sign.
    pub const ZERO: Real = Real(0);
    /// One.
    pub const ONE: Real = Real::constant(0x81_0000_0000);
    const HALF: Real = Real::constant(0x80_0000_0000);

    /// The number in a variable's five bytes. An exponent of 0 is zero, whatever follows it.
    pub fn from_packed([exponent, a, b, c, d]: [u8; 5]) -> Real {
        Real::constant(u64::from_be_bytes([0, 0, 0, exponent, a, b, c, d]))
    }

    /// The five bytes that assignment stores; all are 0 for zero.
    pub fn to_packed(self) -> Result<[u8; 5], ArithmeticError> {
        let x = self.rounded().checked()?;
        if x.is_zero() {
            return Ok([0; 5]);
        }
        let sign = u32::from(x.is_negative()) << 31;
        let [a, b, c, d] = (((x.mantissa() ^ TOP) >> 8) as u32 | sign).to_be_bytes();
        Ok([x.exponent() as u8, a, b, c, d])
    }

    /// The exact value, guard byte included; NaN after an error.
    #[inline]
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.0)
    }

    /// `value` cut to 40 bits: zero if it is too small, and an overflow if it is too large.
    pub(crate) fn from_f64(value: f64) -> Real {
        let bits = Real(value.to_bits());
        Real::normalise(bits.is_negative(), bits.exponent(), bits.mantissa())
    }

    /// This number, or the first error on the way to it.
    pub fn checked(self) -> Result<Real, ArithmeticError> {
        [Overflow, IllegalQuantity, DivisionByZero]
            .into_iter()
            .find(|&error| self == Real::failure(error))
            .map_or(Ok(self), Err)
    }

    /// The nearest number without a guard byte, halves going away from zero: what assignment keeps.
    #[inline]
    #[must_use]
    pub fn rounded(self) -> Real {
        let rounded = Real((self.0 + GUARD_AND_BELOW.div_ceil(2)) & !GUARD_AND_BELOW);
        if rounded.exponent() == 256 {
            Real::failure(Overflow)
        } else {
            rounded
        }
    }

    /// Whether this is zero, which is all that `IF`, `AND`, `OR` and `NOT` ask.
    #[inline]
    pub fn is_zero(self) -> bool {
        self == Real::ZERO
    }

    /// `ABS`.
    #[inline]
    #[must_use]
    pub fn abs(self) -> Real {
        Real(self.0 & !SIGN)
    }

    /// How `self` stands to `other` in a BASIC relation, which is not quite symmetrical:
    /// `1-1E-10=1` is true and `1=1-1E-10` false.
    #[inline]
    pub fn compare(self, other: Real) -> Result<Ordering, ArithmeticError> {
        let a = self.rounded();
        if a.failed() || other.failed() {
            a.checked()?;
            other.checked()?;
        }
        Ok(a.order(other))
    }

    /// `compare` for a rounded `self` and no errors.
    #[inline]
    fn order(self, x: Real) -> Ordering {
        let low_byte_shift = MANTISSA_SHIFT + 8;
        if self.0 >> (low_byte_shift + 8) != x.0 >> (low_byte_shift + 8) {
            return self.to_f64().total_cmp(&x.to_f64());
        }
        // The guard byte rounds the last byte alone, and its carry is lost.
        let p = (self.0 >> low_byte_shift) & 255;
        let q = ((x.0 >> low_byte_shift) & 255) + ((x.0 >> (low_byte_shift - 1)) & 1);
        let magnitudes = if (p, q) == (0, 256) {
            Ordering::Equal
        } else {
            p.cmp(&q)
        };
        if self.is_negative() {
            magnitudes.reverse()
        } else {
            magnitudes
        }
    }

    /// From five packed bytes written as one number.
    pub(super) const fn constant(packed: u64) -> Real {
        match (packed >> 32) as i32 {
            0 => Real::ZERO,
            exponent => Real::assemble(
                packed >> 31 & 1 == 1,
                exponent,
                (packed & 0xFFFF_FFFF) << 8 | TOP,
            ),
        }
    }

    /// A quiet NaN whose payload survives rounding.
    const fn failure(error: ArithmeticError) -> Real {
        Real(0x7FF8 << 48 | (error as u64) << 32)
    }

    #[inline]
    const fn assemble(negative: bool, exponent: i32, mantissa: u64) -> Real {
        let fraction = (mantissa ^ TOP) << MANTISSA_SHIFT;
        Real((negative as u64) << 63 | ((exponent + EXPONENT_OFFSET) as u64) << 52 | fraction)
    }

    /// The number `mantissa` × 2^(`exponent` − 168), cut to 40 bits. The mantissa is 1 to 2^41.
    #[inline(always)]
    pub(super) fn normalise(negative: bool, exponent: i32, mantissa: u64) -> Real {
        // The host's conversion finds the leading bit.
        let scaled = Real((mantissa as i64 as f64).to_bits());
        let exponent = exponent + scaled.exponent() - 168;
        if (1..=255).contains(&exponent) {
            return Real::assemble(negative, exponent, scaled.mantissa());
        }
        cold_path();
        if exponent > 255 {
            Real::failure(Overflow)
        } else {
            Real::ZERO
        }
    }

    /// 1 to 255 for an ordinary number, below that for zero and above it after an error.
    #[inline]
    pub(super) fn exponent(self) -> i32 {
        ((self.0 << 1) >> 53) as i32 - EXPONENT_OFFSET
    }

    #[inline]
    pub(super) fn mantissa(self) -> u64 {
        (self.0 >> MANTISSA_SHIFT) & (TOP - 1) | TOP
    }

    #[inline]
    pub(super) fn is_negative(self) -> bool {
        self.0 & SIGN != 0
    }

    #[inline]
    pub(super) fn failed(self) -> bool {
        self.exponent() > 255
    }

    /// Neither zero nor an error.
    #[inline]
    fn is_ordinary(self) -> bool {
        (1..=255).contains(&self.exponent())
    }

    #[inline]
    fn negated_if(self, negate: bool) -> Real {
        Real(self.0 ^ u64::from(negate & self.is_ordinary()) << 63)
    }

    /// The first error among two operands, or `otherwise` if there is none.
    #[cold]
    fn exceptional(self, x: Real, otherwise: Real) -> Real {
        [self, x]
            .into_iter()
            .find(|operand| operand.failed())
            .unwrap_or(otherwise)
    }
}

impl From<i32> for Real {
    #[inline]
    fn from(whole: i32) -> Real {
        Real(f64::from(whole).to_bits())
    }
}

impl Neg for Real {
    type Output = Real;

    #[inline]
    fn neg(self) -> Real {
        self.negated_if(true)
    }
}

impl Add for Real {
    type Output = Real;

    #[inline(always)]
    fn add(self, x: Real) -> Real {
        let a = self.rounded();
        let exponent = a.exponent().max(x.exponent());
        // Once both are cut to the larger one's last bit, the host's sum is exact.
        let aligned = |n: Real| {
            let lost = MANTISSA_SHIFT + (exponent - n.exponent()) as u32;
            f64::from_bits(select_unpredictable(
                lost > 52,
                0,
                n.0 & u64::MAX.wrapping_shl(lost),
            ))
        };
        // Quirk: a stray carry enters the sum of numbers with equal exponents.
        let carry = u64::from(a.exponent() == x.exponent()) << (MANTISSA_SHIFT - 1);
        let sum = Real(((aligned(a) + aligned(x)).to_bits() + carry) & u64::MAX << MANTISSA_SHIFT);
        // Quirk: a result that lies wholly in the guard byte is lost.
        if sum.is_ordinary() && sum.exponent() > exponent - 32 {
            return sum;
        }
        a.exceptional(
            x,
            if sum.failed() {
                Real::failure(Overflow)
            } else {
                Real::ZERO
            },
        )
    }
}

impl Sub for Real {
    type Output = Real;

    #[inline(always)]
    fn sub(self, x: Real) -> Real {
        self + -x
    }
}

impl Mul for Real {
    type Output = Real;

    #[inline(always)]
    fn mul(self, x: Real) -> Real {
        let a = self.rounded();
        if !(a.is_ordinary() && x.is_ordinary()) {
            return a.exceptional(x, Real::ZERO);
        }
        let exponent = a.exponent() + x.exponent() - 128;
        // Quirk: overflow is judged before normalising.
        if exponent > 255 {
            return Real::failure(Overflow);
        }
        let product = mantissa_product(a.mantissa() >> 8, x.mantissa());
        Real::normalise(a.is_negative() != x.is_negative(), exponent, product)
    }
}

/// The top 40 bits of a 32-bit by 40-bit product.
#[inline]
fn mantissa_product(multiplicand: u64, multiplier: u64) -> u64 {
    if multiplier & 0x00FF_FF00 != 0 && multiplier & 0xFFFF_0000 != 0 {
        return ((u128::from(multiplicand << 32) * u128::from(multiplier)) >> 64) as u64;
    }
    product_by_bytes(multiplicand, multiplier)
}

/// Quirk: the second of two zero bytes in the multiplier shifts the sum one bit too far.
#[cold]
fn product_by_bytes(multiplicand: u64, multiplier: u64) -> u64 {
    let bytes = multiplier.to_le_bytes().map(u64::from);
    let low = (0..4).fold(0, |sum, i| {
        let slip = i > 0 && bytes[i] == 0 && bytes[i - 1] == 0;
        (sum + bytes[i] * multiplicand) >> (8 + u32::from(slip))
    });
    low + bytes[4] * multiplicand
}

impl Div for Real {
    type Output = Real;

    #[inline]
    fn div(self, x: Real) -> Real {
        let (a, x) = (self.rounded(), x.rounded());
        if !(a.is_ordinary() && x.is_ordinary()) {
            let otherwise = if x.is_zero() {
                Real::failure(DivisionByZero)
            } else {
                Real::ZERO
            };
            return a.exceptional(x, otherwise);
        }
        let exponent = a.exponent() - x.exponent() + 129;
        if exponent > 255 {
            return Real::failure(Overflow);
        }
        // Quirk: the smallest quotients lose their sign.
        let negative = a.is_negative() != x.is_negative() && exponent != 1;
        // 33 binary places, of which a 64-bit division gives all but the last.
        let (dividend, divisor) = (a.mantissa() << 24, x.mantissa() >> 8);
        let quotient = 2 * (dividend / divisor) + u64::from(2 * (dividend % divisor) >= divisor);
        Real::normalise(negative, exponent, quotient << 6)
    }
}

impl fmt::Debug for Real {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.exact_decimal())
    }
}

impl serde::Serialize for Real {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.to_f64())
    }
}
