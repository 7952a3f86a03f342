//! The built-in functions. The order of each operator's operands decides the last bit.

use super::ArithmeticError::{IllegalQuantity, Overflow};
use super::{GUARD_AND_BELOW, Real, TOP};

const QUARTER: Real = Real::constant(0x7F_0000_0000);
const ROOT_HALF: Real = Real::constant(0x80_3504_F334);
const ROOT_TWO: Real = Real::constant(0x81_3504_F334);
const LN_2: Real = Real::constant(0x80_3172_17F8);
const LOG2_E: Real = Real::constant(0x81_38AA_3B29);
const HALF_PI: Real = Real::constant(0x81_490F_DAA2);
const TWO_PI: Real = Real::constant(0x83_490F_DAA2);

// Packed coefficients, highest power first.
const LOGARITHM: [Real; 4] = series([
    0x7F_5E56_CB79,
    0x80_139B_0B64,
    0x80_7638_9316,
    0x82_38AA_3B20,
]);
#[rustfmt::skip]
const POWER_OF_TWO: [Real; 8] = series([
    0x71_3458_3E56, 0x74_167E_B31B, 0x77_2FEE_E385, 0x7A_1D84_1C2A,
    0x7C_6359_580A, 0x7E_75FD_E7C6, 0x80_3172_1810, 0x81_0000_0000,
]);
#[rustfmt::skip]
const SINE: [Real; 6] = series([
    0x84_E61A_2D1B, 0x86_2807_FBF8, 0x87_9968_8901, 0x87_2335_DFE1, 0x86_A55D_E728, 0x83_490F_DAA2,
]);
#[rustfmt::skip]
const ARCTANGENT: [Real; 12] = series([
    0x76_B383_BDD3, 0x79_1EF4_A6F5, 0x7B_83FC_B010, 0x7C_0C1F_67CA, 0x7C_DE53_CBC1, 0x7D_1464_704C,
    0x7D_B7EA_517A, 0x7D_6330_887E, 0x7E_9244_993A, 0x7E_4CCC_91C7, 0x7F_AAAA_AA13, 0x81_0000_0000,
]);

const fn series<const N: usize>(packed: [u64; N]) -> [Real; N] {
    let mut coefficients = [Real::ZERO; N];
    let mut index = 0;
    while index < N {
        coefficients[index] = Real::constant(packed[index]);
        index += 1;
    }
    coefficients
}

impl Real {
    /// `LOG`, the natural logarithm.
    #[must_use]
    pub fn ln(self) -> Real {
        if self.failed() {
            return self;
        }
        if self.is_zero() || self.is_negative() {
            return Real::failure(IllegalQuantity);
        }
        let fraction = Real::assemble(false, 128, self.mantissa());
        let t = Real::ONE - ROOT_TWO / (ROOT_HALF + fraction);
        LN_2 * (-Real::HALF + t.odd_polynomial(&LOGARITHM) + Real::from(self.exponent() - 128))
    }

    /// `EXP`.
    #[must_use]
    pub fn exp(self) -> Real {
        let t = LOG2_E * self;
        if !t.is_ordinary() {
            return if t.is_zero() { Real::ONE } else { t };
        }
        // Quirk: this rounds by adding 80, not 128, to the guard byte, and keeps the guard byte.
        let t = match t.mantissa() + 80 {
            mantissa if mantissa < 2 * TOP => {
                Real::assemble(t.is_negative(), t.exponent(), mantissa)
            }
            carried => Real::normalise(t.is_negative(), t.exponent() + 1, TOP + carried % 256),
        };
        if t.exponent() >= 136 {
            return if t.is_negative() {
                Real::ZERO
            } else {
                Real::failure(Overflow)
            };
        }
        match Real(t.0 & !GUARD_AND_BELOW).floor() as i32 {
            127 => Real::failure(Overflow),
            -128 => Real::ZERO,
            whole => {
                let power = (-(Real::from(whole) - t)).polynomial(&POWER_OF_TWO);
                Real::normalise(false, power.exponent() + whole, power.mantissa())
            }
        }
    }

    /// The `^` operator. Whole powers get no special care: `7^2` prints 49.0000001.
    #[must_use]
    pub fn pow(self, power: Real) -> Real {
        let base = self.rounded();
        if !(base.is_ordinary() && power.is_ordinary()) {
            let otherwise = if power.is_zero() {
                Real::ONE
            } else {
                Real::ZERO
            };
            return base.exceptional(power, otherwise);
        }
        let power = power.rounded();
        if base.is_negative() && power.int() != power {
            return Real::failure(IllegalQuantity);
        }
        let negative = base.is_negative() && power.to_f64() % 2.0 != 0.0;
        (power * base.abs().ln()).exp().negated_if(negative)
    }

    /// `SQR`.
    #[must_use]
    pub fn sqrt(self) -> Real {
        self.pow(Real::HALF)
    }

    /// `SIN`, of an angle in radians.
    #[must_use]
    pub fn sin(self) -> Real {
        self.folded_turns().0.odd_polynomial(&SINE)
    }

    /// `COS`.
    #[must_use]
    pub fn cos(self) -> Real {
        (HALF_PI + self).sin()
    }

    /// `TAN`.
    #[must_use]
    pub fn tan(self) -> Real {
        let (turns, cosine_is_negative) = self.folded_turns();
        let complement = (QUARTER - turns.rounded().abs()).negated_if(cosine_is_negative);
        turns.odd_polynomial(&SINE) / complement.odd_polynomial(&SINE)
    }

    /// `ATN`.
    #[must_use]
    pub fn atan(self) -> Real {
        let angle = match self.exponent() {
            ..=128 => self.abs().odd_polynomial(&ARCTANGENT),
            _ => HALF_PI - (Real::ONE / self.abs()).odd_polynomial(&ARCTANGENT),
        };
        angle.negated_if(self.is_negative())
    }

    /// The angle within a quarter turn of zero that has the same sine, in turns, and whether it was
    /// mirrored from the left half of the circle.
    #[inline]
    fn folded_turns(self) -> (Real, bool) {
        let turns = (self / TWO_PI).rounded();
        let to_top = QUARTER - (turns - turns.int());
        if !to_top.is_negative() {
            return (QUARTER - to_top, false);
        }
        let to_bottom = Real::HALF + to_top;
        (-(QUARTER - to_bottom.abs()), !to_bottom.is_negative())
    }

    #[inline]
    fn polynomial(self, coefficients: &[Real]) -> Real {
        let x = self.rounded();
        let first = coefficients[1] + coefficients[0] * x;
        coefficients[2..]
            .iter()
            .fold(first, |sum, &coefficient| coefficient + x * sum)
    }

    #[inline]
    fn odd_polynomial(self, coefficients: &[Real]) -> Real {
        let x = self.rounded();
        x * (x * x).polynomial(coefficients)
    }
}
