//! The open FOR loops and GOSUBs.
//!
//! They lie on the 6502's stack in a form that is each ROM's own, so the form is learnt by running
//! small programs on a spare machine and finding their numbers in the frames.

use crate::applesoft::address::{self, STATEMENT};
use crate::applesoft::{Program, Real, Variables};
use crate::cpu::Core;
use crate::harness;
use crate::machine::{Config, Machine, Rom, Stop};

const STACK: usize = 0x100;
// All their bytes differ, from each other and from the addresses in so short a program.
const FOR_LINE: u16 = 0x5A69;
const GOSUB_LINE: u16 = 0x6B7C;
const LIMIT: &str = "1234.56789";
const STEP: &str = ".0271828183";
const LOMEM: u16 = 0x9EE0;
const PROBE_CYCLES: u64 = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Frame {
    Gosub {
        line: u16,
    },
    For {
        line: u16,
        variable: u16,
        limit: Option<Real>,
        step: Option<Real>,
    },
}

/// Where the parts of each kind of frame lie, counted from the top of the stack.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The stack pointer while nothing is open.
    empty: u8,
    gosub_size: usize,
    gosub_mark: u8,
    gosub_line: Pair,
    for_size: usize,
    for_line: Pair,
    variable: Pair,
    limit: Option<Number>,
    step: Option<Number>,
}

impl Layout {
    pub fn learn(rom: &Rom) -> Option<Self> {
        let booted = harness::boot(
            rom,
            Config {
                core: Core::Reference,
                ..Config::default()
            },
        )
        .ok()?;
        let plain = Probe::run(&booted, '+', '+')?;
        let number = |text, negated: Option<Probe>| {
            Number::find(text, &plain.for_frame, &negated?.for_frame)
        };
        Some(Self {
            empty: plain.empty,
            gosub_size: plain.gosub_frame.len(),
            gosub_mark: *plain
                .gosub_frame
                .first()
                .filter(|&mark| plain.for_frame.first() != Some(mark))?,
            gosub_line: Pair::find(GOSUB_LINE, &plain.gosub_frame)?,
            for_size: plain.for_frame.len(),
            for_line: Pair::find(FOR_LINE, &plain.for_frame)?,
            variable: Pair::find(plain.variable, &plain.for_frame)?,
            limit: number(LIMIT, Probe::run(&booted, '-', '+')),
            step: number(STEP, Probe::run(&booted, '+', '-')),
        })
    }

    /// The frames above the stack pointer `top`, innermost first, each with the stack pointer that drops it.
    pub fn frames<'a>(
        &'a self,
        memory: &'a [u8],
        mut top: u8,
    ) -> impl Iterator<Item = (Frame, u8)> + 'a {
        std::iter::from_fn(move || {
            let rest = above(memory, top, self.empty);
            let (frame, size) = if *rest.first()? == self.gosub_mark {
                (
                    Frame::Gosub {
                        line: self.gosub_line.read(rest.get(..self.gosub_size)?),
                    },
                    self.gosub_size,
                )
            } else {
                let bytes = rest.get(..self.for_size)?;
                let read = |number: Option<Number>| number.map(|number| number.read(bytes));
                let (line, variable) = (self.for_line.read(bytes), self.variable.read(bytes));
                (
                    Frame::For {
                        line,
                        variable,
                        limit: read(self.limit),
                        step: read(self.step),
                    },
                    self.for_size,
                )
            };
            top += size as u8;
            Some((frame, top))
        })
    }
}

/// The bytes pushed between two values of the stack pointer, the latest first.
fn above(memory: &[u8], top: u8, bottom: u8) -> &[u8] {
    memory
        .get(STACK + usize::from(top) + 1..=STACK + usize::from(bottom))
        .unwrap_or_default()
}

/// The frames of a program that opens one loop and then one subroutine.
struct Probe {
    empty: u8,
    variable: u16,
    for_frame: Vec<u8>,
    gosub_frame: Vec<u8>,
}

impl Probe {
    fn run(booted: &Machine, limit_sign: char, step_sign: char) -> Option<Self> {
        let text = format!(
            "1 LOMEM: {LOMEM}\n{FOR_LINE} FOR I = 0 TO {limit_sign}{LIMIT} STEP {step_sign}{STEP}\n\
             {GOSUB_LINE} GOSUB 63999\n63999 END"
        );
        let mut machine = booted.clone();
        harness::load(&mut machine, &Program::read(text.as_bytes()).ok()?).ok()?;
        machine.type_keys("RUN\n");
        machine.stop_at(STATEMENT);
        let limit = machine.cycles() + PROBE_CYCLES;
        let mut stack_at = |line| {
            while machine.run_until(limit) == Stop::Address(STATEMENT) {
                if address::current_line(machine.memory()) == Some(line) {
                    return Some(machine.peek(address::STATEMENT_STACK));
                }
            }
            None
        };
        let (empty, in_loop, in_both) =
            (stack_at(FOR_LINE)?, stack_at(GOSUB_LINE)?, stack_at(63999)?);
        let memory = machine.memory();
        Some(Self {
            empty,
            variable: Variables::new(memory).get("I")?.address,
            for_frame: above(memory, in_loop, empty).to_vec(),
            gosub_frame: above(memory, in_both, in_loop).to_vec(),
        })
    }
}

fn offset(frame: &[u8], byte: u8, mask: u8) -> Option<usize> {
    frame.iter().position(|&held| held & mask == byte & mask)
}

/// The offsets of a low and a high byte.
#[derive(Clone, Copy, Debug)]
struct Pair([usize; 2]);

impl Pair {
    fn find(value: u16, frame: &[u8]) -> Option<Self> {
        let [low, high] = value.to_le_bytes();
        Some(Self([
            offset(frame, low, 0xFF)?,
            offset(frame, high, 0xFF)?,
        ]))
    }

    fn read(self, frame: &[u8]) -> u16 {
        u16::from_le_bytes(self.0.map(|at| frame[at]))
    }
}

/// The offsets of a number's five bytes and of its sign, which may be packed into them or not.
#[derive(Clone, Copy, Debug)]
struct Number {
    bytes: [usize; 5],
    sign: usize,
}

impl Number {
    fn find(text: &str, frame: &[u8], with_it_negated: &[u8]) -> Option<Self> {
        let packed = Real::parse(text).to_packed().ok()?;
        let mut bytes = [0; 5];
        for (index, mask) in [0xFF, 0x7F, 0xFF, 0xFF, 0xFF].into_iter().enumerate() {
            bytes[index] = offset(frame, packed[index], mask)?;
        }
        let sign = frame
            .iter()
            .zip(with_it_negated)
            .position(|(plus, minus)| minus & !plus & 0x80 != 0)?;
        Some(Self { bytes, sign })
    }

    fn read(self, frame: &[u8]) -> Real {
        let mut packed = self.bytes.map(|at| frame[at]);
        packed[1] = packed[1] & 0x7F | frame[self.sign] & 0x80;
        Real::from_packed(packed)
    }
}
