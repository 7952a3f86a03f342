//! Where BASIC needs a whole number, and the limit of a `FOR` loop.

use super::ArithmeticError::{self, IllegalQuantity};
use super::{Real, TOP, WHOLE_EXPONENT};

/// The first exponent of magnitudes from 32,768 up.
const BEYOND_16_BITS: i32 = 144;
/// -32768.00049: meant to be -32768, the one value of that size that fits, but a byte is missing.
const FAULTY_MINIMUM: Real = Real::constant(0x90_8000_0020);

impl Real {
    /// `SGN`.
    #[must_use]
    pub fn signum(self) -> Real {
        if self.is_ordinary() {
            Real::ONE.negated_if(self.is_negative())
        } else {
            self
        }
    }

    /// `INT`, which rounds down and heeds the guard byte.
    #[inline]
    #[must_use]
    pub fn int(self) -> Real {
        if self.exponent() >= WHOLE_EXPONENT {
            return self;
        }
        Real((self.floor() as f64).to_bits())
    }

    /// As an array subscript, 0 to 32,767.
    pub fn to_subscript(self) -> Result<u16, ArithmeticError> {
        if self.checked()?.is_negative() || self.exponent() >= BEYOND_16_BITS {
            return Err(IllegalQuantity);
        }
        Ok(self.floor() as u16)
    }

    /// As the argument of `CHR$` or the value of `POKE`.
    pub fn to_byte(self) -> Result<u8, ArithmeticError> {
        u8::try_from(self.to_subscript()?).map_err(|_| IllegalQuantity)
    }

    /// As an address; negative ones count back from 65,536.
    pub fn to_address(self) -> Result<u16, ArithmeticError> {
        if self.checked()?.exponent() > BEYOND_16_BITS {
            return Err(IllegalQuantity);
        }
        Ok(self.floor() as u16)
    }

    /// What assignment to a `%` variable stores.
    pub fn to_integer(self) -> Result<i16, ArithmeticError> {
        let rounded = self.rounded().checked()?;
        if rounded.is_zero() {
            return Ok(0);
        }
        // Quirk: rounding leaves a shifted guard byte behind, so `I%=-.1*10` gives -2.
        let carried = rounded.exponent() > self.exponent();
        let debris = if carried {
            self.mantissa() % 128
        } else {
            self.mantissa() * 2 % 256
        };
        let value = Real::assemble(
            rounded.is_negative(),
            rounded.exponent(),
            rounded.mantissa() + debris,
        );
        if value.exponent() < BEYOND_16_BITS {
            Ok(value.floor() as i16)
        } else if FAULTY_MINIMUM.order(value).is_eq() {
            Ok(i16::MAX)
        } else {
            Err(IllegalQuantity)
        }
    }

    /// The limit that `FOR … TO` keeps. Quirk: a positive one that would round up to a power of
    /// two becomes minus half of that.
    #[must_use]
    pub fn loop_limit(self) -> Real {
        if self.is_ordinary() && !self.is_negative() && self.mantissa() + 128 >= 2 * TOP {
            return Real::assemble(true, self.exponent(), TOP);
        }
        self.rounded()
    }

    /// For magnitudes below 2^32. Unlike `f64::floor`, this needs no library call on plain x86-64.
    #[inline]
    pub(super) fn floor(self) -> i64 {
        let truncated = self.to_f64() as i64;
        truncated - i64::from(truncated as f64 > self.to_f64())
    }
}
