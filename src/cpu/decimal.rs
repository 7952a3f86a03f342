//! What an NMOS 6502 leaves in decimal mode, where the `mos6502` crate differs from it.

use super::registers::{Registers, flag};

fn with_flag(status: u8, flag: u8, on: bool) -> u8 {
    if on { status | flag } else { status & !flag }
}

/// The status after ADC: Z is binary, and N and V precede the high digit's adjustment.
pub(super) fn add_status(status: u8, a: u8, operand: u8, carry: u8) -> u8 {
    let low_digit_carries = (a & 0x0F) + (operand & 0x0F) + carry > 9;
    let high = (a & 0xF0)
        .wrapping_add(operand & 0xF0)
        .wrapping_add(u8::from(low_digit_carries) << 4);
    let status = with_flag(
        status,
        flag::ZERO,
        a.wrapping_add(operand).wrapping_add(carry) == 0,
    );
    let status = with_flag(status, flag::NEGATIVE, high & 0x80 != 0);
    with_flag(
        status,
        flag::OVERFLOW,
        (a ^ high) & (operand ^ high) & 0x80 != 0,
    )
}

/// The status after SBC: N and Z are binary.
pub(super) fn subtract_status(status: u8, a: u8, operand: u8, carry: u8) -> u8 {
    let binary = a.wrapping_add(!operand).wrapping_add(carry);
    with_flag(
        with_flag(status, flag::ZERO, binary == 0),
        flag::NEGATIVE,
        binary & 0x80 != 0,
    )
}

/// Adjusts each digit of ARR's binary result, judging by the digits of the value it rotated.
pub(super) fn adjust_rotated_and(registers: &mut Registers, rotated: u8) {
    let needs_adjusting = |digit: u8| digit + (digit & 1) > 5;
    if needs_adjusting(rotated & 0x0F) {
        registers.a = registers.a & 0xF0 | registers.a.wrapping_add(6) & 0x0F;
    }
    let carries = needs_adjusting(rotated >> 4);
    if carries {
        registers.a = registers.a.wrapping_add(0x60);
    }
    registers.p = with_flag(registers.p, flag::CARRY, carries);
}
