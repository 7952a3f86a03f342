//! Whether a loop that polls the keyboard has a way out other than a key.
//!
//! A copy of the machine runs on, and its decisions are noted. A way that a decision has not gone,
//! though what it tests keeps changing, may be a way out: the end of a count, say. If every
//! decision has gone all its ways, or tests only what stays the same, the loop is closed.

use std::collections::{HashMap, HashSet};

use crate::applesoft::address::{
    self, ARRAYS_END, ARRAYS_START, COUT1, RAM_END, STATEMENT, TEXT_POINTER, VARIABLES_START,
};
use crate::applesoft::{Variables, token};
use crate::machine::Machine;

const INC: [u8; 2] = [0xE6, 0xEE];
const DEC: [u8; 2] = [0xC6, 0xCE];

/// A statement or a branch that can go several ways.
struct Decision {
    /// What it tested at the first visit.
    tested: String,
    /// Whether it has always tested that, once there has been another visit.
    has_steady_test: Option<bool>,
    ways: usize,
    /// Where it has led, and whether it changed a variable on the way.
    taken: HashSet<(u16, bool)>,
}

#[derive(Default)]
struct Decisions(HashMap<u16, Decision>);

impl Decisions {
    fn note(&mut self, address: u16, tested: &str, ways: usize, way: (u16, bool)) {
        let known = self.0.entry(address).and_modify(|decision| {
            *decision.has_steady_test.get_or_insert(true) &= decision.tested == tested;
        });
        let decision = known.or_insert_with(|| Decision {
            tested: tested.to_owned(),
            has_steady_test: None,
            ways,
            taken: HashSet::new(),
        });
        decision.taken.insert(way);
    }

    /// One that was met only once may be an outer loop's.
    fn has_way_out(&self) -> bool {
        (self.0.values()).any(|own| own.taken.len() < own.ways && own.has_steady_test != Some(true))
    }
}

/// Judges by the next `cycles`.
pub(super) fn may_leave_loop(machine: &Machine, cycles: u64) -> bool {
    let (mut ahead, mut decisions) = (machine.clone(), Decisions::default());
    let mut running: Option<Begun> = None;
    let mut after_count = false;
    // An instruction takes about three cycles. Counting steps also ends the trial of a jammed processor.
    for _ in (0..cycles).step_by(3) {
        let from = ahead.registers().pc;
        let opcode = ahead.peek(from);
        ahead.step();
        let pc = ahead.registers().pc;
        if after_count && is_counted_branch(&ahead, from) {
            decisions.note(from, &ahead.cycles().to_string(), 2, (pc, false));
        }
        after_count = from < RAM_END && (INC.contains(&opcode) || DEC.contains(&opcode));
        match pc {
            COUT1 | address::WARM_PROMPT => return true,
            STATEMENT => {
                if let Some(begun) = running.take() {
                    begun.finish(&ahead, &mut decisions);
                }
                running = Begun::deciding(&ahead);
            }
            _ => {}
        }
    }
    decisions.has_way_out()
}

/// Whether the instruction after a count in memory is a branch, other than one that skips a carry.
fn is_counted_branch(machine: &Machine, address: u16) -> bool {
    let [opcode, offset, next] = [0, 1, 2].map(|at| machine.peek(address.wrapping_add(at)));
    opcode & 0x1F == 0x10 && !(offset < 0x80 && INC.contains(&next))
}

/// A statement that decides something, as it began.
struct Begun {
    pointer: u16,
    /// The values of what it names. `None` for NEXT, which tests what it changes.
    tested: Option<String>,
    /// It only assigns the result of a comparison, which decides nothing unless it can stay the same.
    only_compares: bool,
    ways: usize,
    variables: Vec<u8>,
}

impl Begun {
    fn deciding(machine: &Machine) -> Option<Self> {
        let pointer = machine.peek_word(TEXT_POINTER);
        let code = code_of_statement(&machine.memory()[pointer.into()..]);
        let is = |byte: &u8, words: &[&str]| {
            token::keyword(*byte).is_some_and(|own| words.contains(&own))
        };
        let count = |words: &[&str]| code.iter().filter(|byte| is(byte, words)).count();
        let only_compares = count(&["IF", "ON", "NEXT"]) == 0;
        if only_compares && count(&["<", ">"]) == 0 && count(&["="]) < 2 {
            return None;
        }
        let test_end = code.iter().rposition(|byte| is(byte, &["THEN"]));
        let tested = match count(&["RND", "FN"]) {
            0 => values(&code[..test_end.unwrap_or(code.len())], machine),
            _ => machine.cycles().to_string(),
        };
        let last_list = code
            .rsplit(|byte| is(byte, &["NEXT", "GOTO", "GOSUB"]))
            .next()?;
        let commas = last_list.iter().filter(|&&byte| byte == b',').count();
        let ways = match (count(&["NEXT"]), count(&["ON"])) {
            (1.., _) => commas + 2,
            (_, 1..) => commas.max(1) + 1,
            _ => 2,
        };
        Some(Self {
            pointer,
            tested: Some(tested).filter(|_| count(&["NEXT"]) == 0),
            only_compares,
            ways,
            variables: area(machine, VARIABLES_START).to_vec(),
        })
    }

    fn finish(self, machine: &Machine, decisions: &mut Decisions) {
        let now = area(machine, VARIABLES_START);
        let has_changed = self.variables != now;
        let tested = match self.tested {
            _ if self.only_compares && has_changed => String::new(),
            Some(tested) => tested,
            None => {
                let pairs = self.variables.iter().zip(now);
                format!(
                    "{:?}",
                    Vec::from_iter(pairs.filter(|(old, new)| old != new))
                )
            }
        };
        let way = (machine.peek_word(TEXT_POINTER), has_changed);
        decisions.note(self.pointer, &tested, self.ways, way);
    }
}

/// The statement at the start of `text`, without its strings.
fn code_of_statement(text: &[u8]) -> Vec<u8> {
    let line = text.split(|&byte| byte == 0 || byte == token::REM).next();
    let unquoted = line
        .unwrap_or_default()
        .split(|&byte| byte == b'"')
        .step_by(2);
    unquoted
        .flatten()
        .copied()
        .take_while(|&byte| byte != b':')
        .collect()
}

/// The values of the variables that `code` names. Any array stands for all.
fn values(code: &[u8], machine: &Machine) -> String {
    let variables = Variables::new(machine.memory());
    let words = code.split_inclusive(|byte| !byte.is_ascii_alphanumeric() && !b"$%".contains(byte));
    let value = |word: &[u8]| {
        if word.ends_with(b"(") {
            return crc32fast::hash(area(machine, ARRAYS_START)).to_string();
        }
        format!("{:?}", variables.spelt(word))
    };
    words
        .filter(|word| word[0].is_ascii_alphabetic())
        .map(value)
        .collect()
}

/// The memory from where a pointer points to the end of the arrays.
fn area(machine: &Machine, pointer: u16) -> &[u8] {
    let [start, end] = [pointer, ARRAYS_END].map(|at| usize::from(machine.peek_word(at)));
    machine.memory().get(start..end).unwrap_or_default()
}
