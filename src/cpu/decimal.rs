//! An NMOS 6502's arithmetic in decimal mode, on any digits.

use super::registers::flag;

/// The flags that a sum sets.
pub(super) const FLAGS: u8 = flag::NEGATIVE | flag::OVERFLOW | flag::ZERO | flag::CARRY;

/// N and V from the top bit of `signed`, and Z from the binary sum.
#[inline]
fn flags(a: u8, operand: u8, carry_in: bool, signed: u8, carries: bool) -> u8 {
    let binary = a.wrapping_add(operand).wrapping_add(carry_in.into());
    signed & flag::NEGATIVE
        | ((a ^ signed) & (operand ^ signed)) >> 1 & flag::OVERFLOW
        | u8::from(binary == 0) << 1
        | u8::from(carries)
}

/// ADC's result and [`FLAGS`]. N and V precede the high digit's adjustment.
#[inline]
pub(super) fn add(a: u8, operand: u8, carry: bool) -> [u8; 2] {
    let digit = |sum: u8| (if sum > 9 { sum + 6 } else { sum } & 0x0F, sum > 9);
    let (low, low_carries) = digit((a & 0x0F) + (operand & 0x0F) + u8::from(carry));
    let unadjusted = (a >> 4) + (operand >> 4) + u8::from(low_carries);
    let (high, carries) = digit(unadjusted);
    [
        high << 4 | low,
        flags(a, operand, carry, unadjusted << 4, carries),
    ]
}

/// SBC's result and [`FLAGS`], which are all as in binary.
#[inline]
pub(super) fn subtract(a: u8, operand: u8, carry: bool) -> [u8; 2] {
    let digit = |sum: u8| (if sum > 15 { sum } else { sum + 10 } & 0x0F, sum > 15);
    let (low, low_carries) = digit((a & 0x0F) + (!operand & 0x0F) + u8::from(carry));
    let unadjusted = (a >> 4) + (!operand >> 4) + u8::from(low_carries);
    let (high, carries) = digit(unadjusted);
    [
        high << 4 | low,
        flags(a, !operand, carry, unadjusted << 4, carries),
    ]
}

/// Adjusts each digit of ARR's binary result, judging by the digits of the value that it rotated.
/// Returns the carry too.
pub(super) fn adjust_rotated_and(mut result: u8, rotated: u8) -> (u8, bool) {
    let needs_adjusting = |digit: u8| digit + (digit & 1) > 5;
    if needs_adjusting(rotated & 0x0F) {
        result = result & 0xF0 | result.wrapping_add(6) & 0x0F;
    }
    let carries = needs_adjusting(rotated >> 4);
    (result.wrapping_add(if carries { 0x60 } else { 0 }), carries)
}
