//! Numbers to and from decimal text, with Applesoft's rounding at each digit.

use std::fmt;

use super::ArithmeticError::Overflow;
use super::Real;

const TEN: Real = Real::constant(0x84_2000_0000);
const BILLION: Real = Real::constant(0x9E_6E6B_2800);
/// Printing scales a number to lie between these two, 99999999.9 and 999999999.25.
const BELOW_NINE_DIGITS: Real = Real::constant(0x9B_3EBC_1FFD);
const LARGEST_NINE_DIGITS: Real = Real::constant(0x9E_6E6B_27FD);

impl Real {
    /// Reads a number as `VAL`, `INPUT` and literals do: spaces are ignored, every part is optional,
    /// and reading stops at the first character that does not fit. The result is not rounded.
    pub fn parse(text: &str) -> Real {
        let mut text = text.bytes().filter(|&byte| byte != b' ').peekable();
        let is_sign = |byte: &u8| b"+-".contains(byte);
        let negative = text.next_if(is_sign) == Some(b'-');

        let mut value = Real::ZERO;
        // Quirk: the power of ten is kept in one byte, and wraps.
        let mut power = 0i8;
        for after_point in [false, true] {
            if after_point && text.next_if_eq(&b'.').is_none() {
                break;
            }
            while let Some(digit) = text.next_if(u8::is_ascii_digit) {
                value = value.times_ten() + Real::from(i32::from(digit - b'0'));
                power = power.wrapping_sub(i8::from(after_point));
            }
        }

        if text.next_if_eq(&b'E').is_some() {
            let downwards = text.next_if(is_sign) == Some(b'-');
            let mut written = 0;
            while let Some(digit) = text.next_if(u8::is_ascii_digit) {
                written = match written {
                    ..10 => 10 * written + (digit - b'0') as i8,
                    _ if downwards => 100,
                    _ => return Real::failure(Overflow),
                };
            }
            power = power.wrapping_add(if downwards { -written } else { written });
        }

        for _ in 0..power.unsigned_abs() {
            value = if power > 0 {
                value.times_ten()
            } else {
                value / TEN
            };
        }
        value.negated_if(negative)
    }

    /// A finite `value` as one would type it into a listing or at `INPUT`.
    pub fn literal(value: f64) -> String {
        let plain = value.to_string();
        if plain.len() <= 20 {
            plain
        } else {
            format!("{value:E}")
        }
    }

    /// Every digit of the value, which `PRINT` cuts to nine; or the name of the error.
    pub fn exact_decimal(self) -> String {
        if let Err(error) = self.checked() {
            return error.to_string();
        }
        // The last bit of the smallest number is 2^-167, which has 167 decimal places.
        let digits = format!("{:.167}", self.to_f64());
        digits
            .trim_end_matches('0')
            .trim_end_matches('.')
            .to_owned()
    }

    fn times_ten(self) -> Real {
        let x = self.rounded();
        if !x.is_ordinary() {
            return x;
        }
        Real::normalise(
            x.is_negative(),
            x.exponent() + 3,
            x.mantissa() + (x.mantissa() >> 2),
        )
    }

    /// The nine significant digits of a positive number, and how many stand before the point.
    fn nine_digits(self) -> (Real, i32) {
        let (mut x, mut before_point) = if self.exponent() <= 128 {
            (BILLION * self, 0)
        } else {
            (self, 9)
        };
        while !x.failed() && LARGEST_NINE_DIGITS.order(x).is_lt() {
            x = x / TEN;
            before_point += 1;
        }
        while !x.failed() && BELOW_NINE_DIGITS.order(x).is_ge() {
            x = x.times_ten();
            before_point -= 1;
        }
        ((Real::HALF + x).int(), before_point)
    }
}

impl fmt::Display for Real {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_zero() {
            return f.pad("0");
        }
        let (digits, before_point) = self.abs().nine_digits();
        if let Err(error) = digits.checked() {
            return f.pad(&error.to_string());
        }
        let mut digits = format!("{:09}", digits.floor());
        let mut exponent = String::new();
        match before_point {
            0..=9 => digits.insert(before_point as usize, '.'),
            -1 => digits.insert_str(0, ".0"),
            _ => {
                digits.insert(1, '.');
                exponent = format!("E{:+03}", before_point - 1);
            }
        }
        let sign = if self.is_negative() { "-" } else { "" };
        f.pad(&format!(
            "{sign}{}{exponent}",
            digits.trim_end_matches('0').trim_end_matches('.')
        ))
    }
}
