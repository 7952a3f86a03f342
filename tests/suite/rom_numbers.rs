//! The ROM's arithmetic, through typed BASIC, against values recorded from an Apple II+ and
//! against the twin's numbers.

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::sample::select;
use xval::applesoft::{ArithmeticError, Real, address};
use xval::cpu::Core;
use xval::machine::Machine;

use crate::real::{KNOWN_QUIRKS, Line, check_vectors, unpack, written};
use crate::rom_calls::{at_prompt, enter};
use crate::support::seeded;

const VARIABLES: &str = "ABCRSTUV";

/// BASIC with `VARIABLES` made in that order, and a window so small that scrolling is quick.
struct Basic(Machine);

impl Basic {
    fn new() -> Self {
        let mut machine = at_prompt(Core::default());
        enter(&mut machine, "POKE 35,4:HOME").unwrap();
        for name in VARIABLES.chars() {
            enter(&mut machine, &format!("{name}=0")).unwrap();
        }
        Self(machine)
    }

    fn address(&self, name: char) -> u16 {
        self.0.peek_word(address::VARIABLES_START) + 7 * VARIABLES.find(name).unwrap() as u16 + 2
    }

    fn value(&self, name: char) -> Real {
        let bytes = self.0.memory()[self.address(name).into()..].first_chunk();
        Real::from_packed(*bytes.unwrap())
    }

    /// Runs a line with A, B and C set to packed `inputs`, and gives R.
    fn run(&mut self, line: &str, inputs: &[&str]) -> Result<Real, ArithmeticError> {
        for (name, hex) in VARIABLES
            .chars()
            .zip(inputs)
            .filter(|(_, hex)| **hex != "-")
        {
            self.0.poke(self.address(name), &unpack(hex));
        }
        enter(&mut self.0, line).map(|()| self.value('R'))
    }
}

#[test]
fn expressions_match_the_recorded_vectors() {
    let mut basic = Basic::new();
    check_vectors("expressions", |row| {
        written(basic.run(&format!("R={}", row[0]), &row[1..4]))
    });
}

#[test]
fn statements_match_the_recorded_vectors() {
    let mut basic = Basic::new();
    let fresh = basic.0.state();
    check_vectors("statements", |row| {
        basic.0.restore(&fresh);
        written(basic.run(row[0], &row[1..4]))
    });
}

#[test]
fn reading_matches_the_recorded_vectors() {
    let mut basic = Basic::new();
    check_vectors("parse", |row| {
        let line = match row[0] {
            "literal" => format!("R={}", row[1]),
            _ => format!("R=VAL(\"{}\")", row[1]),
        };
        written(basic.run(&line, &[]))
    });
}

#[test]
fn printing_matches_the_recorded_vectors() {
    let mut basic = Basic::new();
    check_vectors("print", |row| {
        basic.run("HOME:PRINT A:PRINT STR$(A)", &row[..1]).unwrap();
        let screen = basic.0.screen_text();
        assert_eq!(screen[0], screen[1], "PRINT and STR$ differ");
        screen[0].clone()
    });
}

#[test]
fn rnd_matches_the_recorded_vectors() {
    let mut basic = Basic::new();
    check_vectors("rnd", |row| {
        basic.0.poke(address::RND_SEED, &unpack(row[0]));
        let line = "R=RND(A):S=RND(1):T=RND(1):U=RND(1):V=RND(1)";
        basic.run(line, &row[1..2]).unwrap();
        let values = ['R', 'S', 'T', 'U', 'V'].map(|name| written(Ok(basic.value(name))));
        values.join(" ")
    });
}

#[test]
fn the_known_quirks_are_kept() {
    let mut basic = Basic::new();
    for (line, printed) in KNOWN_QUIRKS {
        let outcome = basic.run(line, &[]);
        let outcome = outcome.map_or_else(|e| e.to_string(), |r| r.to_string());
        assert_eq!(outcome, printed, "{line}");
    }
}

/// Any mix of operators, functions, literals and A, B and C, with and without brackets.
fn expression() -> impl Strategy<Value = String> {
    let leaf = prop_oneof!["[ABC]", "[0-9]{1,2}", "[0-9]{0,3}\\.[0-9]{1,9}(E-?[0-9])?"];
    leaf.prop_recursive(3, 8, 2, |inner| {
        let operator = prop_oneof![4 => "[-+*/]", 1 => "[<=>^]|<=|>=|<>| OR | AND "];
        let function = select(&[
            "", "-", "NOT", "SGN", "INT", "ABS", "SQR", "LOG", "EXP", "SIN", "COS", "TAN", "ATN",
        ]);
        prop_oneof![
            3 => (inner.clone(), operator, inner.clone()).prop_map(|(a, op, x)| a + &op + &x),
            2 => (function, inner.clone()).prop_map(|(name, x)| format!("{name}({x})")),
            1 => inner.prop_map(|x| format!("VAL(STR$({x}))")),
        ]
    })
}

/// The interpreter must round where Applesoft does, and keep the guard byte everywhere else.
#[test]
fn random_expressions_match_the_twin() {
    let basic = RefCell::new(Basic::new());
    let packed = || "(00|7[C-F]|8[0-9])(00|FF|[0-9A-F]{2}){4}";
    proptest!(seeded(500), |(formula in expression(), inputs in [packed(), packed(), packed()], integer: bool)| {
        let line = if integer { format!("I%={formula}:R=I%") } else { format!("R={formula}") };
        let inputs = inputs.each_ref().map(String::as_str);
        let got = basic.borrow_mut().run(&line, &inputs);
        prop_assert_eq!(got, Line::run(&line, &inputs), "{}", line);
    });
}
