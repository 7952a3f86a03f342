//! Which registers the code changes before it returns, followed through every branch and call.
//!
//! Code outside the ROM, and code reached through a vector, is taken to change none.

use std::collections::HashMap;

use crate::assemble::{Assembly, Emitted};
use crate::routine::Routine;
use crate::source::{Line, Source, words};

pub const BRANCHES: [&str; 8] = ["bpl", "bmi", "bvc", "bvs", "bcc", "bcs", "bne", "beq"];
pub const SHIFTS: [&str; 4] = ["asl", "lsr", "rol", "ror"];

/// Each register's name, the mnemonics that read it, and those that change it.
const REGISTERS: [[&str; 3]; 3] = [
    [
        "A",
        "sta pha cmp tax tay and ora eor adc sbc",
        "lda pla txa tya and ora eor adc sbc",
    ],
    ["X", "stx cpx txa txs inx dex", "ldx tax tsx inx dex"],
    ["Y", "sty cpy tya iny dey", "ldy tay iny dey"],
];

/// A set of registers.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Registers([bool; 3]);

impl Registers {
    pub fn named_in(text: &str) -> Self {
        Self(REGISTERS.map(|[name, ..]| words(text).any(|word| word == name)))
    }

    pub fn read_by(line: &Line) -> Self {
        let is_indexed_by = |index| line.operand().contains(index);
        let indices = Self([false, is_indexed_by(",x"), is_indexed_by(",y")]);
        Self::touched_by(line, 1).with(indices)
    }

    pub fn changed_by(line: &Line) -> Self {
        Self::touched_by(line, 2)
    }

    fn touched_by(line: &Line, column: usize) -> Self {
        let operation = line.operation();
        let mut set = REGISTERS.map(|row| row[column].split(' ').any(|own| own == operation));
        set[0] |= SHIFTS.contains(&operation) && line.operand().is_empty();
        Self(set)
    }

    pub fn with(self, other: Self) -> Self {
        Self([0, 1, 2].map(|at| self.0[at] || other.0[at]))
    }

    pub fn without(self, other: Self) -> Self {
        Self([0, 1, 2].map(|at| self.0[at] && !other.0[at]))
    }

    pub fn names(self) -> impl Iterator<Item = &'static str> {
        (0..3)
            .filter(move |&at| self.0[at])
            .map(|at| REGISTERS[at][0])
    }
}

pub fn branch_target(branch: &Emitted) -> usize {
    branch
        .end()
        .wrapping_add_signed((branch.bytes[1] as i8).into())
}

/// An instruction. Its successors are lines of the source, or `None` for a way out.
struct Step {
    line: usize,
    changes: Registers,
    kept: Registers,
    callee: Option<usize>,
    successors: Vec<Option<usize>>,
}

/// For each line that is an instruction, what may change from there on, or `None` if no path returns.
pub fn changes(
    source: &Source,
    routines: &[Routine],
    assembly: &Assembly,
) -> Vec<Option<Registers>> {
    let steps = steps(source, routines, assembly);
    let mut changes = vec![None; source.lines.len()];
    loop {
        let mut is_settled = true;
        for step in steps.iter().rev() {
            let from =
                |line: Option<usize>| line.map_or(Some(Registers::default()), |line| changes[line]);
            let later = step
                .successors
                .iter()
                .filter_map(|&line| from(line))
                .reduce(Registers::with);
            let found = later
                .zip(from(step.callee))
                .map(|(later, called)| later.with(called).with(step.changes).without(step.kept));
            is_settled &= std::mem::replace(&mut changes[step.line], found) == found;
        }
        if is_settled {
            return changes;
        }
    }
}

fn steps(source: &Source, routines: &[Routine], assembly: &Assembly) -> Vec<Step> {
    let is_instruction = |&index: &usize| source.lines[index].is_instruction();
    let instructions = (0..source.lines.len()).filter(is_instruction);
    let mut line_at: HashMap<_, _> = instructions
        .map(|index| (assembly.lines[index].address, index))
        .collect();
    // CHRGET runs away from its image.
    for entry in &source.entries {
        line_at.extend(
            (entry.line..source.lines.len())
                .find(is_instruction)
                .map(|index| (entry.address, index)),
        );
    }
    let mut steps = Vec::new();
    for routine in routines {
        let kept = Registers::named_in(routine.field("Keeps"));
        for index in routine.lines.clone().filter(is_instruction) {
            let (line, emitted) = (&source.lines[index], &assembly.lines[index]);
            let at = |address| line_at.get(&address).copied();
            let (next, target) = (at(emitted.end()), emitted.absolute_operand().and_then(at));
            let successors = match line.operation() {
                "rts" | "rti" => vec![None],
                "jmp" if line.operand().starts_with('(') => vec![None],
                "jmp" => vec![target],
                "skip1" => vec![at(emitted.end() + 1)],
                "skip2" => vec![at(emitted.end() + 2)],
                branch if BRANCHES.contains(&branch) => {
                    let taken = at(branch_target(emitted));
                    if line.text.contains("; always") {
                        vec![taken]
                    } else {
                        vec![taken, next]
                    }
                }
                _ => vec![next],
            };
            steps.push(Step {
                line: index,
                changes: Registers::changed_by(line),
                kept,
                callee: target.filter(|_| line.operation() == "jsr"),
                successors,
            });
        }
    }
    steps
}
