//! Every byte lies under a header, and the header is whole and true of the code.

use std::collections::HashMap;

use super::Fault;
use super::flow::{self, BRANCHES, Registers, SHIFTS};
use crate::assemble::Assembly;
use crate::routine::{FIELDS, Routine};
use crate::source::{Line, Source, words};

const STORES: [&str; 5] = ["sta", "stx", "sty", "inc", "dec"];
const SOFT_SWITCHES: std::ops::Range<usize> = 0xC000..0xD000;

pub fn faults(
    source: &Source,
    routines: &[Routine],
    assembly: &Assembly,
    values: &HashMap<&str, u16>,
) -> Vec<Fault> {
    let changes = flow::changes(source, routines, assembly);
    let mut is_bare: Vec<_> = assembly
        .lines
        .iter()
        .map(|line| !line.bytes.is_empty())
        .collect();
    let mut faults = Vec::new();
    for routine in routines {
        is_bare[routine.lines.clone()].fill(false);
        let lacks = [
            lacks_in_form(source, routine),
            lacks_inputs(source, routine, assembly),
            lacks_registers(source, routine, &changes),
            lacks_cells(source, routine, values),
        ];
        let fault = |lack| {
            (
                routine.lines.start,
                format!("the header of {} lacks {lack}", routine.name),
            )
        };
        faults.extend(lacks.concat().into_iter().map(fault));
    }
    let bare = (0..is_bare.len()).filter(|&index| is_bare[index]);
    faults.extend(bare.map(|index| (index, "this is under no `; ---- name` header".into())));
    faults
}

/// The routine's labels, but for local ones, each with its line.
fn labels<'s>(source: &'s Source, routine: &Routine) -> impl Iterator<Item = (usize, &'s str)> {
    let label = |index: usize| Some((index, source.lines[index].label_and_statement().0?));
    routine
        .lines
        .clone()
        .filter_map(label)
        .filter(|(_, label)| !label.starts_with('.'))
}

fn lacks_in_form(source: &Source, routine: &Routine) -> Vec<String> {
    let mut lacks = Vec::new();
    if !routine.has_purpose {
        lacks.push("a line on what it does".into());
    }
    let places: Vec<_> = routine.fields.iter().map(|(place, _)| place).collect();
    if places.contains(&&None) || !places.is_sorted_by(|a, b| a < b) {
        lacks.push(format!("fields of the form and order {FIELDS:?}"));
    }
    if !labels(source, routine).any(|(_, label)| label == routine.name) {
        lacks.push("a label of that name".into());
    }
    // A table's labels are read in place.
    let is_code = source.lines[routine.lines.clone()]
        .iter()
        .any(Line::is_instruction);
    let mut names: Vec<_> = labels(source, routine)
        .filter(|_| is_code)
        .map(|(_, label)| label.to_owned())
        .collect();
    for entry in source
        .entries
        .iter()
        .filter(|entry| routine.lines.contains(&entry.line))
    {
        names.push(format!("${:02X}", entry.address));
        names.extend(entry.name.clone());
    }
    names.retain(|name| !words(&routine.header).any(|word| word == name));
    lacks.extend(names.iter().map(|name| format!("a mention of {name}")));
    lacks
}

/// The registers that the code reads, from each label up to its first jump or call, without having set them.
fn lacks_inputs(source: &Source, routine: &Routine, assembly: &Assembly) -> Vec<String> {
    let mut inputs = Registers::default();
    for (start, _) in labels(source, routine) {
        let mut set = Registers::named_in(routine.field("Keeps"));
        for index in
            (start..routine.lines.end).filter(|&index| source.lines[index].is_instruction())
        {
            let line = &source.lines[index];
            let operation = line.operation();
            if ["jmp", "jsr", "rts", "skip1", "skip2"].contains(&operation)
                || BRANCHES.contains(&operation)
            {
                break;
            }
            // A soft switch ignores what is stored.
            let operand = assembly.lines[index].absolute_operand();
            if operation != "sta"
                || !operand.is_some_and(|address| SOFT_SWITCHES.contains(&address))
            {
                inputs = inputs.with(Registers::read_by(line).without(set));
            }
            set = set.with(Registers::changed_by(line));
        }
    }
    let missing = inputs.without(Registers::named_in(routine.field("In")));
    missing
        .names()
        .map(|name| format!("{name} in `In:`"))
        .collect()
}

fn lacks_registers(
    source: &Source,
    routine: &Routine,
    changes: &[Option<Registers>],
) -> Vec<String> {
    let first_instruction =
        |start| (start..routine.lines.end).find(|&index| source.lines[index].is_instruction());
    let starts: Vec<_> = labels(source, routine)
        .filter_map(|(start, _)| first_instruction(start))
        .collect();
    let changed = starts
        .iter()
        .filter_map(|&start| changes[start])
        .reduce(Registers::with);
    let (uses, says_never) = (
        routine.field("Uses"),
        routine.field("Out").starts_with("never returns"),
    );
    match changed {
        None if starts.is_empty() || says_never => vec![],
        None => vec!["`Out:   never returns`".into()],
        Some(_) if says_never => vec!["a true `Out:`, since it can return".into()],
        Some(changed) => {
            let missing = changed.without(Registers::named_in(uses)).names();
            let lacks = missing.map(|name| format!("{name} in `Uses:`"));
            lacks
                .chain(uses.is_empty().then(|| "`Uses:`".into()))
                .collect()
        }
    }
}

/// The zero-page cells that the routine itself writes. A name such as FAC stands for FAC_SIGN too.
fn lacks_cells(source: &Source, routine: &Routine, values: &HashMap<&str, u16>) -> Vec<String> {
    let is_mentioned = |cell: &str| {
        words(&routine.header).any(|word| {
            cell.strip_prefix(word)
                .is_some_and(|rest| rest.is_empty() || word.len() > 1 && rest.starts_with('_'))
        })
    };
    let written = source.lines[routine.lines.clone()]
        .iter()
        .filter_map(written_name);
    let cells = written.filter(|name| values.get(name).is_some_and(|&value| value <= 0xFF));
    cells
        .filter(|cell| !is_mentioned(cell))
        .map(|cell| format!("{cell} in `Out:` or `Uses:`"))
        .collect()
}

fn written_name(line: &Line) -> Option<&str> {
    let writes = STORES.contains(&line.operation()) || SHIFTS.contains(&line.operation());
    words(line.operand())
        .next()
        .filter(|_| writes && !line.operand().starts_with('('))
}
