//! The twin's 40-bit numbers and RND, against values recorded from an Apple II+.

use std::collections::HashMap;
use std::num::NonZeroU32;

use proptest::prelude::*;
use xval::applesoft::{ArithmeticError, Orbit, Real, Rnd};

use crate::support::{seeded, shared};

type Outcome = Result<Real, ArithmeticError>;

pub fn unpack(hex: &str) -> [u8; 5] {
    let [_, _, _, packed @ ..] = u64::from_str_radix(hex, 16).unwrap().to_be_bytes();
    packed
}

/// As the vectors write a result.
pub fn written(outcome: Outcome) -> String {
    match outcome.and_then(Real::to_packed) {
        Ok(bytes) => bytes.map(|byte| format!("{byte:02X}")).concat(),
        Err(error) => error.to_string(),
    }
}

/// Checks that `compute` gives the last column of every row from the others.
pub fn check_vectors(name: &str, mut compute: impl FnMut(&[&str]) -> String) {
    let Some(path) = shared(&format!("applesoft/numbers/{name}.tsv")) else {
        return;
    };
    let text = std::fs::read_to_string(path).unwrap();
    let rows: Vec<Vec<&str>> = text
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    let wrong: Vec<_> = rows
        .iter()
        .map(|row| (row, compute(row)))
        .filter(|(row, got)| got != row[row.len() - 1])
        .collect();
    assert!(rows.len() > 400, "{name} has only {} rows", rows.len());
    assert!(
        wrong.is_empty(),
        "{} rows differ, first {:?}",
        wrong.len(),
        wrong[0]
    );
}

/// Just enough of BASIC to run the vectors' one-line programs on `Real`.
pub struct Line<'a> {
    rest: &'a str,
    variables: HashMap<String, Real>,
}

/// From the loosest to the tightest.
const OPERATORS: [&[&str]; 6] = [
    &["OR"],
    &["AND"],
    &["<=", ">=", "<>", "<", ">", "="],
    &["+", "-"],
    &["*", "/"],
    &["^"],
];

impl<'a> Line<'a> {
    pub fn run(program: &'a str, inputs: &[&str]) -> Outcome {
        let variables = ["A", "B", "C"]
            .into_iter()
            .zip(inputs)
            .filter(|(_, hex)| **hex != "-")
            .map(|(name, hex)| (name.to_owned(), Real::from_packed(unpack(hex))))
            .collect();
        let mut line = Line {
            rest: program,
            variables,
        };
        line.statements()?;
        Ok(line.variables["R"])
    }

    fn eat(&mut self, word: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(word)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn statements(&mut self) -> Result<(), ArithmeticError> {
        let mut open_loop = None;
        while !self.rest.is_empty() {
            if self.eat("FOR") {
                let name = self.assignment()?;
                self.eat("TO");
                let limit = self.expression(0)?.loop_limit().checked()?;
                let step = if self.eat("STEP") {
                    self.expression(0)?
                } else {
                    Real::ONE
                };
                open_loop = Some((name, limit, step.rounded(), self.rest));
            } else if self.eat("NEXT") {
                let (name, limit, step, body) = open_loop.clone().unwrap();
                let value = (self.variables[&name] + step).rounded();
                self.variables.insert(name, value);
                if limit.compare(value)? != Real::ZERO.compare(step)? {
                    self.rest = body;
                }
            } else if self.eat("IF") {
                if self.expression(0)?.is_zero() {
                    break;
                }
                self.eat("THEN");
            } else if self.eat("POKE") {
                let address = self.expression(0)?.to_address()?;
                self.eat(",");
                let value = self.expression(0)?;
                self.variables.insert(format!("@{address}"), value);
            } else if !self.eat(":") {
                self.assignment()?;
            }
        }
        Ok(())
    }

    fn assignment(&mut self) -> Result<String, ArithmeticError> {
        let name = self.name()?;
        assert!(self.eat("="), "cannot run {}", self.rest);
        let mut value = self.expression(0)?;
        if name.ends_with('%') {
            value = Real::from(i32::from(value.to_integer()?));
        }
        self.variables
            .insert(name.clone(), value.rounded().checked()?);
        Ok(name)
    }

    fn name(&mut self) -> Result<String, ArithmeticError> {
        let (letter, rest) = self.rest.trim_start().split_at(1);
        self.rest = rest;
        Ok(if self.eat("%") {
            format!("{letter}%")
        } else if self.eat("(") {
            match self.argument()?.to_subscript()? {
                subscript @ ..=10 => format!("{letter}({subscript})"),
                subscript => panic!("subscript {subscript} is beyond an automatic array"),
            }
        } else {
            letter.to_owned()
        })
    }

    fn argument(&mut self) -> Outcome {
        let value = self.expression(0);
        self.eat(")");
        value
    }

    fn expression(&mut self, rank: usize) -> Outcome {
        let Some(operators) = OPERATORS.get(rank) else {
            return self.operand()?.checked();
        };
        let mut a = self.expression(rank + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator)) {
            let x = self.expression(rank + 1)?;
            a = match operator {
                "+" => a + x,
                "-" => a - x,
                "*" => a * x,
                "/" => a / x,
                "^" => a.pow(x),
                "OR" => truth(!a.is_zero() || !x.is_zero()),
                "AND" => truth(!a.is_zero() && !x.is_zero()),
                relation => {
                    truth(relation.contains(["<", "=", ">"][(a.compare(x)? as i8 + 1) as usize]))
                }
            }
            .checked()?;
        }
        Ok(a)
    }

    fn operand(&mut self) -> Outcome {
        type Function = fn(Real) -> Real;
        let functions: [(&str, Function); 11] = [
            ("(", |x| x),
            ("SGN(", Real::signum),
            ("INT(", Real::int),
            ("ABS(", Real::abs),
            ("SQR(", Real::sqrt),
            ("LOG(", Real::ln),
            ("EXP(", Real::exp),
            ("SIN(", Real::sin),
            ("COS(", Real::cos),
            ("TAN(", Real::tan),
            ("ATN(", Real::atan),
        ];
        if let Some((_, function)) = functions.iter().find(|(name, _)| self.eat(name)) {
            return self.argument().map(function);
        }
        let literal = self.rest.len() - self.rest.trim_start_matches(in_literal()).len();
        Ok(if self.eat("-") {
            -self.operand()?
        } else if self.eat("+") {
            self.operand()?
        } else if self.eat("NOT") {
            truth(self.operand()?.is_zero())
        } else if self.eat("VAL(STR$(") {
            let text = self.argument()?.to_string();
            self.eat(")");
            Real::parse(&text)
        } else if self.eat("ASC(CHR$(") {
            let byte = self.argument()?.to_byte()?;
            self.eat(")");
            Real::from(i32::from(byte))
        } else if self.eat("PEEK(") {
            let address = self.argument()?.to_address()?;
            self.value_of(&format!("@{address}"))
        } else if self
            .rest
            .trim_start()
            .starts_with(|c: char| c.is_ascii_alphabetic())
        {
            let name = self.name()?;
            self.value_of(&name)
        } else {
            let (text, rest) = self.rest.split_at(literal);
            self.rest = rest;
            Real::parse(text)
        })
    }

    fn value_of(&self, name: &str) -> Real {
        self.variables.get(name).copied().unwrap_or(Real::ZERO)
    }
}

/// Accepts a literal's characters one after another.
fn in_literal() -> impl FnMut(char) -> bool {
    let mut previous = ' ';
    move |c| {
        let fits = c.is_ascii_digit() || " .E".contains(c) || previous == 'E' && "+-".contains(c);
        previous = c;
        fits
    }
}

fn truth(holds: bool) -> Real {
    Real::from(i32::from(holds))
}

#[test]
fn expressions_match_the_recorded_vectors() {
    check_vectors("expressions", |row| {
        written(Line::run(&format!("R={}", row[0]), &row[1..4]))
    });
}

#[test]
fn statements_match_the_recorded_vectors() {
    check_vectors("statements", |row| written(Line::run(row[0], &row[1..4])));
}

#[test]
fn reading_matches_the_recorded_vectors() {
    check_vectors("parse", |row| written(Ok(Real::parse(row[1]))));
}

#[test]
fn printing_matches_the_recorded_vectors() {
    check_vectors("print", |row| Real::from_packed(unpack(row[0])).to_string());
}

#[test]
fn rnd_matches_the_recorded_vectors() {
    check_vectors("rnd", |row| {
        let mut rnd = Rnd::from_packed(unpack(row[0]));
        let arguments = [
            Real::from_packed(unpack(row[1])),
            Real::ONE,
            Real::ONE,
            Real::ONE,
            Real::ONE,
        ];
        arguments
            .map(|argument| written(Ok(rnd.call(argument))))
            .join(" ")
    });
}

/// Lines that set R, and how R prints.
pub const KNOWN_QUIRKS: [(&str, &str); 13] = [
    ("R=7^2", "49.0000001"),
    ("R=-2^2", "4"),
    ("R=INT(.7*10)", "6"),
    ("X=.7*10:R=INT(X)", "7"),
    ("A=16777217:R=1*A", "16777216.5"),
    ("A=16777217:R=A*1", "16777217"),
    ("R=1-1E-10=1", "1"),
    ("R=1=1-1E-10", "0"),
    ("I%=-.1*10:R=I%", "-2"),
    ("R=.009", "9E-03"),
    ("R=1.7E38*1", "OVERFLOW"),
    ("R=0/0", "DIVISION BY ZERO"),
    ("R=SQR(-1)", "ILLEGAL QUANTITY"),
];

#[test]
fn the_known_quirks_are_kept() {
    for (program, printed) in KNOWN_QUIRKS {
        let outcome = Line::run(program, &[]).map_or_else(|e| e.to_string(), |r| r.to_string());
        assert_eq!(outcome, printed, "{program}");
    }
}

#[test]
fn the_first_error_survives_later_operations() {
    let failed = Real::ONE / Real::ZERO;
    let later = (Real::ZERO * -failed + (-Real::ONE).ln())
        .sin()
        .exp()
        .atan()
        .tan()
        .sqrt()
        .int();
    assert_eq!(later.to_packed(), Err(ArithmeticError::DivisionByZero));
}

#[test]
fn the_exact_value_has_every_digit() {
    let exact = |text| Real::parse(text).rounded().exact_decimal();
    assert_eq!(exact(".1"), "0.10000000000582076609134674072265625");
    assert_eq!(exact("-1000"), "-1000");
    assert_eq!(exact("0"), "0");
}

#[test]
fn rnd_falls_into_the_recorded_cycles() {
    let seeded = |n| Rnd::seeded(NonZeroU32::new(n).unwrap());
    for (mut rnd, first, tail, period) in [
        (Rnd::power_on(0x00), ".270011996", 19_263, 37_758),
        (Rnd::power_on(0x58), ".512199496", 15_382, 202),
        (seeded(1), ".738207502", 1_060, 37_758),
        (seeded(1986), ".356555623", 16_853, 32_366),
    ] {
        assert_eq!(rnd.orbit(), Orbit { tail, period });
        assert_eq!(rnd.draw().to_string(), first);
    }
}

proptest! {
    #![proptest_config(seeded(256))]

    #[test]
    fn printing_and_reading_keep_eight_digits(exponent in 2u8..=254, mantissa: [u8; 4]) {
        let [a, b, c, d] = mantissa;
        let number = Real::from_packed([exponent, a, b, c, d]);
        prop_assert_eq!(number.to_packed(), Ok([exponent, a, b, c, d]));
        let read = Real::parse(&number.to_string()).to_f64();
        prop_assert!((read / number.to_f64() - 1.0).abs() < 2e-8);
    }
}
