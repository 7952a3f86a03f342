//! Compares what a twin holds and prints with what the machine does.

use std::io::Write;

use super::witness::{Witness, is_compared};
use crate::applesoft::twin::{Cell, Held, Kind, Shown, Store};
use crate::applesoft::{BasicError, Real, Value, Variables, printable};
use crate::audit::log::Log;

/// One thing that is not the same on the machine and in the twin.
pub(super) struct Difference {
    pub variable: Option<String>,
    /// What it is, as the subject of a sentence.
    pub subject: String,
    pub machine: String,
    pub twin: String,
}

impl Difference {
    pub fn new(subject: &str, machine: String, twin: String) -> Self {
        Self {
            variable: None,
            subject: subject.to_owned(),
            machine,
            twin,
        }
    }
}

/// What was never set is zero or empty.
#[inline]
fn is_same(held: Held<Real>, value: Option<Value>) -> bool {
    match (held, value) {
        (Held::Text(codes), Some(Value::String(stored))) => codes == stored,
        (Held::Text(codes), _) => codes.is_empty(),
        (Held::Number(number), value) => number == value.map_or(Real::ZERO, Value::number),
    }
}

#[inline]
fn value_of(cell: Cell, variables: Variables) -> Option<Value> {
    match cell.index {
        Some(index) => variables.elements(cell.name, index.into()).next(),
        None => variables.value(cell.name),
    }
}

fn in_full(number: Real) -> String {
    let bytes = number
        .to_packed()
        .unwrap_or_default()
        .map(|byte| format!("{byte:02X}"));
    format!("{number} (bytes {})", bytes.join(" "))
}

fn quoted(codes: &[u8]) -> String {
    format!("\"{}\"", printable(codes))
}

#[inline]
pub(super) fn variable(
    cell: Cell,
    store: &Store<Real>,
    variables: Variables,
) -> Option<Difference> {
    let value = value_of(cell, variables);
    if is_same(store.get(cell), value) {
        return None;
    }
    Some(Difference {
        variable: Some(store.spell(cell)),
        subject: store.spell(cell),
        machine: match value {
            Some(Value::String(codes)) => quoted(codes),
            Some(number) => in_full(number.number()),
            None => "not set".to_owned(),
        },
        twin: match store.get(cell) {
            Held::Text(codes) => quoted(codes),
            Held::Number(number) => in_full(number),
        },
    })
}

/// The first variable or element of either side that differs, besides those in `excepted`.
pub(super) fn any_variable(
    store: &Store<Real>,
    variables: Variables,
    excepted: &[Cell],
) -> Option<String> {
    let simple = store.simple_names().iter().copied();
    let added = variables.simple_names().skip(store.simple_names().len());
    let mut cells = simple
        .chain(added)
        .filter(|name| name.kind() != Kind::Function)
        .map(Cell::simple);
    let differs = |cell: Cell, value| !is_same(store.get(cell), value) && !excepted.contains(&cell);
    if let Some(cell) = cells.find(|&cell| differs(cell, variables.value(cell.name))) {
        return Some(store.spell(cell));
    }
    let added = variables
        .array_names()
        .filter(|&name| store.count(name) == 0);
    for name in store.array_names().iter().copied().chain(added) {
        let mut count = 0;
        for value in variables.elements(name, 0) {
            let cell = Cell {
                name,
                index: Some(count as u16),
            };
            if differs(cell, Some(value)) {
                return Some(store.spell(cell));
            }
            count += 1;
        }
        if store.count(name) > 0 && count != store.count(name) {
            return Some(format!("the array {name}"));
        }
    }
    None
}

/// Compares the characters of a PRINT, and the bits of each number in it.
pub(super) fn output(log: &Log<Real>, witness: &Witness, is_tracing: bool) -> Option<Difference> {
    /// The guard byte of a [`Real`] as an `f64`, and all below it.
    const GUARD_BITS: u32 = 21;
    let mut expected = Vec::new();
    for shown in &log.shown {
        match *shown {
            Shown::Text(ref range) => {
                let codes = log.codes[range.clone()].iter();
                expected.extend(
                    codes
                        .filter(|&&code| is_compared(code))
                        .map(|code| code & 0x7F),
                );
            }
            Shown::Number(_, number) => {
                let bits = |number: Real| number.to_f64().to_bits() >> GUARD_BITS;
                if let Some(&(_, seen)) =
                    witness.numbers.iter().find(|(at, _)| *at == expected.len())
                    && bits(seen) != bits(number)
                {
                    let cut = Real::from_f64(f64::from_bits(bits(number) << GUARD_BITS));
                    return Some(Difference::new(
                        "a printed number",
                        in_full(seen),
                        in_full(cut),
                    ));
                }
                write!(expected, "{number}").expect("memory can be written to");
            }
            // INPUT's words are the Monitor's as much as BASIC's.
            Shown::Dialogue(_) => return None,
            _ => {}
        }
    }
    match witness.output.strip_prefix(&expected[..]) {
        Some([]) => None,
        // The next statement's line number follows.
        Some([b'#', ..]) if is_tracing => None,
        _ => Some(Difference::new(
            "the output, without its spaces,",
            quoted(&witness.output),
            quoted(&expected),
        )),
    }
}

/// Compares the errors that were raised, and their lines.
#[inline]
pub(super) fn errors(log: &Log<Real>, witness: &Witness) -> Option<Difference> {
    // A bad reply goes straight to the handler, and Ctrl-C falls between lines.
    let told = |(error, line): (BasicError, Option<u16>)| match error {
        BasicError::BAD_REPLY => None,
        BasicError::BREAK => Some((error, None)),
        _ => Some((error, line)),
    };
    let twin = || log.raised.iter().copied().filter_map(told);
    let machine = || {
        witness
            .errors
            .iter()
            .filter_map(|raised| told((raised.error, raised.line)))
    };
    let words = |errors: &mut dyn Iterator<Item = (BasicError, Option<u16>)>| {
        let words: Vec<String> = errors
            .take(3)
            .map(|(error, line)| {
                line.map_or(error.to_string(), |line| format!("{error} in line {line}"))
            })
            .collect();
        if words.is_empty() {
            "none".to_owned()
        } else {
            words.join(", then ")
        }
    };
    twin()
        .ne(machine())
        .then(|| Difference::new("the error", words(&mut machine()), words(&mut twin())))
}
