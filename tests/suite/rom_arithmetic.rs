//! The ROM's arithmetic routines, called as machine code, against the twin's numbers.
//! Results are compared to all 40 bits.

use proptest::prelude::*;
use xval::applesoft::{ArithmeticError, Real, Rnd, address};
use xval::cpu::flag;
use xval::machine::Machine;

use crate::rom_calls::{call, enter, label, ready};
use crate::support::seeded;

const FAC: u16 = 0x9D;
const FAC_GUARD: u16 = 0xAC;
/// Where the tests keep a packed number or a text; A, X and Y point there in `AT_OPERAND`.
const OPERAND: u16 = 0x4010;
const AT_OPERAND: [u8; 3] = [0x10, 0x10, 0x40];
const SCRATCH: [(u16, usize); 3] = [(0x62, 5), (0x8A, 17), (0x9D, 18)];

/// Mostly the bytes at which carries, ties and the multiplier's shortcuts happen.
fn edgy_byte() -> impl Strategy<Value = u8> {
    prop_oneof![2 => Just(0), 2 => Just(0xFF), 1 => 0x7Fu8..=0x81, 1 => 0u8..=2, 4 => any::<u8>()]
}

fn exponent() -> impl Strategy<Value = u8> {
    prop_oneof![4 => 124u8..=137, 2 => 120u8..=162, 1 => 0u8..=3, 1 => 252u8.., 2 => any::<u8>()]
}

/// A number with a guard byte.
fn number(exponent: u8, [a, b, c, d, guard]: [u8; 5]) -> Real {
    let rounded = Real::from_packed([exponent, a, b, c, d]);
    let unit = Real::from_packed([exponent.saturating_sub(39), a & 0x80, 0, 0, 0]);
    rounded + Real::from(i32::from(guard)) * unit
}

fn mantissa() -> impl Strategy<Value = [u8; 5]> {
    prop_oneof![
        6 => prop::array::uniform5(edgy_byte()),
        1 => (edgy_byte(), edgy_byte()).prop_map(|(a, guard)| [a | 0x7F, 0xFF, 0xFF, 0xFF, guard]),
        1 => (edgy_byte(), edgy_byte()).prop_map(|(a, guard)| [a, 0, 0, 0, guard]),
    ]
}

fn operand() -> impl Strategy<Value = Real> {
    (exponent(), mantissa()).prop_map(|(exponent, mantissa)| number(exponent, mantissa))
}

/// A rounded left operand, and a right one that often shares its leading bytes.
fn operands() -> impl Strategy<Value = (Real, Real)> {
    let parts = || (exponent(), mantissa());
    (parts(), parts(), 0usize..10, any::<bool>()).prop_map(|(left, mut right, shared, opposite)| {
        let (exponent, [a, b, c, d, _]) = left;
        if shared < 5 {
            right.0 = exponent;
            right.1[..shared].copy_from_slice(&left.1[..shared]);
            right.1[0] ^= u8::from(opposite) << 7;
        }
        (
            Real::from_packed([exponent, a, b, c, d]),
            number(right.0, right.1),
        )
    })
}

/// A machine with `x` in FAC, and `debris` wherever a routine must not rely on what it finds.
fn with_fac(x: Real, debris: u8) -> Machine {
    let mut machine = ready();
    for (address, length) in SCRATCH {
        machine.poke(address, &vec![debris; length]);
    }
    let bits = x.to_f64().to_bits();
    let [_, _, _, a, b, c, d, guard] = (bits >> 13 | 1 << 39).to_be_bytes();
    if x.is_zero() {
        machine.poke(FAC, &[0]);
    } else {
        let exponent = ((bits >> 52 & 0x7FF) - 894) as u8;
        let sign = (bits >> 56) as u8 & 0x80 | debris & 0x7F;
        machine.poke(FAC, &[exponent, a, b, c, d, sign]);
        machine.poke(FAC_GUARD, &[guard]);
    }
    machine
}

fn fac(machine: &Machine) -> f64 {
    let [exponent, a, b, c, d, sign] = *machine.memory()[FAC.into()..].first_chunk().unwrap();
    if exponent == 0 {
        return 0.0;
    }
    assert!(a >= 0x80, "FAC is not normalised");
    let mantissa = u64::from_be_bytes([0, 0, 0, a, b, c, d, machine.peek(FAC_GUARD)]);
    let magnitude = mantissa as f64 * 2f64.powi(i32::from(exponent) - 168);
    if sign >= 0x80 { -magnitude } else { magnitude }
}

/// What the routine leaves in FAC.
fn result(mut machine: Machine, address: u16, registers: [u8; 3]) -> Result<f64, ArithmeticError> {
    call(&mut machine, address, registers).map(|_| fac(&machine))
}

fn exactly(x: Real) -> Result<f64, ArithmeticError> {
    x.checked().map(Real::to_f64)
}

fn with_operands(a: Real, x: Real, debris: u8) -> Machine {
    let mut machine = with_fac(x, debris);
    machine.poke(OPERAND, &a.to_packed().unwrap());
    machine
}

fn number_text(machine: &Machine) -> String {
    let text = machine.memory()[0x100..]
        .iter()
        .take_while(|&&byte| byte != 0);
    text.map(|&byte| char::from(byte)).collect()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn the_four_operations_match((a, x) in operands(), debris: u8) {
        for (address, expected) in [(0xE7A7, a - x), (0xE7BE, a + x), (0xE97F, a * x), (0xEA66, a / x)] {
            let got = result(with_operands(a, x, debris), address, AT_OPERAND);
            prop_assert_eq!(got, exactly(expected), "at ${:X}", address);

            // Three bytes on, each takes its left operand from ARG.
            let mut machine = with_operands(a, x, debris);
            let loaded = call(&mut machine, 0xE9E3, AT_OPERAND).unwrap();
            prop_assert_eq!((loaded.a, loaded.p & flag::ZERO != 0), (machine.peek(FAC), x.is_zero()));
            prop_assert_eq!(result(machine, address + 3, [loaded.a, debris, debris]), got);
        }
    }

    #[test]
    fn fac_is_rounded_into_arg(x in operand(), debris: u8) {
        let mut machine = with_fac(x, debris);
        let copied = call(&mut machine, 0xEB63, [debris; 3]).and_then(|_| {
            call(&mut machine, 0xEB93, [0; 3])?;
            result(machine, 0xE7C1, [0; 3])
        });
        prop_assert_eq!(copied, exactly(x.rounded()));
    }

    #[test]
    fn tens_match(x in operand(), debris: u8) {
        let tenth = x.abs().rounded() / Real::from(10);
        prop_assert_eq!(result(with_fac(x, debris), 0xEA55, [debris; 3]), exactly(tenth));
        // Ten times 32 bits fits in 40, so the product is exact.
        let product = exactly(x.rounded()).map(|x| 10.0 * x);
        let product = product.ok().filter(|product| product.abs() < 2f64.powi(127));
        prop_assert_eq!(result(with_fac(x, debris), 0xEA39, [debris; 3]).ok(), product);
    }

    #[test]
    fn the_floor_has_32_bits(x in operand(), debris: u8) {
        if x.to_f64().abs() < 2f64.powi(31) {
            let mut machine = with_fac(x, debris);
            call(&mut machine, 0xEBF2, [debris; 3]).unwrap();
            prop_assert_eq!(&machine.memory()[0x9E..=0xA1], (x.to_f64().floor() as i32).to_be_bytes());
        }
    }

    #[test]
    fn comparison_matches((a, x) in operands(), debris: u8) {
        let got = call(&mut with_operands(a, x, debris), label("compare_packed"), AT_OPERAND);
        prop_assert_eq!(got.map(|registers| registers.a as i8), a.compare(x).map(|order| order as i8));

        let mut machine = with_operands(a, x, debris);
        let before = machine.memory()[FAC.into()..=0xAA].to_vec();
        let got = call(&mut machine, 0xEBB2, AT_OPERAND);
        prop_assert_eq!(got.map(|registers| registers.a as i8), a.compare(x).map(|order| order.reverse() as i8));
        prop_assert_eq!(&machine.memory()[FAC.into()..=0xAA], before, "FAC and ARG are kept");
    }

    #[test]
    fn powers_match((a, x) in operands(), whole: bool, debris: u8) {
        let x = if whole { x.int() } else { x };
        let mut machine = with_operands(a, x, debris);
        call(&mut machine, 0xE9E3, AT_OPERAND).unwrap();
        let got = result(machine, 0xEE97, [debris; 3]);
        if x.to_f64().abs() < 2f64.powi(31) - 1.0 {
            prop_assert_eq!(got, exactly(a.pow(x)));
        } else {
            prop_assert_eq!(got.map(f64::abs), exactly(a.pow(x).abs()));
        }
    }

    #[test]
    fn conversions_match(x in operand(), debris: u8) {
        for (address, expected) in [
            (label("round_fac"), x.rounded()),
            (label("round_loop_limit"), x.loop_limit()),
            (0xEED0, -x),
            (0xEBAF, x.abs()),
            (label("function_sgn"), x.signum()),
            (0xEC23, x.int()),
        ] {
            let got = result(with_fac(x, debris), address, [debris; 3]);
            prop_assert_eq!(got, exactly(expected), "at ${:X}", address);
        }
        for (address, expected) in [
            (label("fac_to_subscript"), x.to_subscript()),
            (label("fac_to_byte"), x.to_byte().map(u16::from)),
            (label("fac_to_integer_variable"), x.to_integer().map(|n| n as u16)),
            (0xE752, x.to_address()),
        ] {
            let got = call(&mut with_fac(x, debris), address, [debris; 3]);
            let got = got.map(|registers| u16::from_be_bytes([registers.a, registers.y]));
            prop_assert_eq!(got, expected, "at ${:X}", address);
        }
    }

    #[test]
    fn words_go_into_fac_and_back(high in edgy_byte(), low in edgy_byte(), debris: u8) {
        let word = i16::from_be_bytes([high, low]);
        let mut machine = with_fac(Real::ONE, debris);
        call(&mut machine, 0xE301, [debris, debris, low]).unwrap();
        prop_assert_eq!(fac(&machine), f64::from(low));
        call(&mut machine, 0xE2F2, [high, debris, low]).unwrap();
        prop_assert_eq!(fac(&machine), f64::from(word));
        let back = call(&mut machine, 0xE10C, [debris; 3]).map(|_| [0xA0, 0xA1].map(|cell| machine.peek(cell)));
        prop_assert_eq!(back.ok(), (word != i16::MIN).then_some([high, low]));
    }

    #[test]
    fn storing_rounds_and_loading_restores(x in operand(), debris: u8) {
        let mut machine = with_fac(x, debris);
        let stored = call(&mut machine, 0xEB2B, AT_OPERAND);
        machine.poke(FAC, &[debris; 6]);
        let loaded = stored.and_then(|_| result(machine, 0xEAF9, AT_OPERAND));
        prop_assert_eq!(loaded, exactly(x.rounded()));
    }

    #[test]
    fn rnd_matches((seed, x) in operands(), debris: u8) {
        let seed = seed.to_packed().unwrap();
        let mut machine = with_fac(x, debris);
        machine.poke(address::RND_SEED, &seed);
        let mut rnd = Rnd::from_packed(seed);
        for argument in [x, Real::ONE] {
            let got = call(&mut machine, 0xEFAE, [debris; 3]).map(|_| fac(&machine));
            prop_assert_eq!(got, exactly(rnd.call(argument)));
            if got.is_err() {
                break;
            }
            call(&mut machine, 0xE301, [1; 3]).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn functions_match(x in operand(), debris: u8) {
        for (address, expected) in [
            (0xE941, x.ln()),
            (0xEE8D, x.sqrt()),
            (0xEF09, x.exp()),
            (0xEFEA, x.cos()),
            (0xEFF1, x.sin()),
            (0xF03A, x.tan()),
            (0xF09E, x.atan()),
        ] {
            let got = result(with_fac(x, debris), address, [debris; 3]);
            prop_assert_eq!(got, exactly(expected), "at ${:X}", address);
        }
    }

    #[test]
    fn reading_matches(
        text in "[-+]?[0-9 ]{0,12}\\.?0{0,3}[0-9]{0,12}(E[-+]?[0-4]?[0-9]{0,2})?[-.E0-9:]{0,3}|\\.0{90,160}[1-9](E-?[0-9]{2,3})?",
        debris: u8,
    ) {
        let mut machine = with_fac(Real::ONE, debris);
        machine.poke(OPERAND, text.as_bytes());
        machine.poke(address::TEXT_POINTER, &OPERAND.to_le_bytes());
        prop_assert_eq!(result(machine, label("read_number"), [debris; 3]), exactly(Real::parse(&text)));
    }

    #[test]
    fn writing_matches(
        x in prop_oneof![operand(), "(9{8,10}[0-9]|[0-9]{1,4})E-?1?[0-9]".prop_map(|text| Real::parse(&text))],
        debris: u8,
    ) {
        let mut machine = with_fac(x, debris);
        let got = call(&mut machine, 0xED34, [debris; 3]).map(|_| number_text(&machine));
        prop_assert_eq!(got, x.rounded().checked().map(|_| x.to_string()));
    }
}

#[test]
fn the_printing_entries_reach_the_screen() {
    let mut machine = ready();
    enter(&mut machine, "HOME").unwrap();
    call(&mut machine, 0xED24, [0xFF, 0xFE, 0]).unwrap();
    call(&mut machine, 0xE2F2, [0xFF, 0, 0xFE]).unwrap();
    call(&mut machine, 0xED2E, [0; 3]).unwrap();
    assert!(machine.screen_text()[1].starts_with("]65534-2"));
}

#[test]
fn every_signed_byte_is_floated() {
    for byte in i8::MIN..=i8::MAX {
        assert_eq!(result(ready(), 0xEB93, [byte as u8, 0, 0]), Ok(byte.into()));
    }
}
