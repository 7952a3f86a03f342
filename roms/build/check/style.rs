//! One layout for every line, and a name for every error.

use super::Fault;
use crate::source::{Line, Source};

const WIDTH: usize = 100;
const INDENT: usize = 4;
/// Where an instruction's comment begins, unless the instruction is too long for that.
const COMMENT_COLUMN: usize = 32;
/// The routines that take an error's code in X.
const ERROR_TAKERS: [&str; 3] = ["raise_error", "ERROR", "trap_if_armed"];

pub fn faults(source: &Source) -> Vec<Fault> {
    let mut faults = Vec::new();
    for (index, line) in source.lines.iter().enumerate() {
        faults.extend(layout_fault(line).map(|fault| (index, fault)));
        if ERROR_TAKERS.contains(&line.operand()) {
            let mut earlier = (source.pieces[line.piece].lines.start..index).rev();
            let load = earlier.find(|&index| source.lines[index].code().starts_with("ldx #"));
            let bare = load.filter(|&index| !source.lines[index].operand().starts_with("#ERROR_"));
            faults.extend(bare.map(|index| (index, "name the error's code".into())));
        }
    }
    faults
}

fn layout_fault(line: &Line) -> Option<String> {
    let (text, (label, statement)) = (&line.text, line.label_and_statement());
    let indent = text.len() - text.trim_start().len();
    if text.len() > WIDTH {
        Some(format!("the line is over {WIDTH} columns wide"))
    } else if label.is_some() && (indent > 0 || !statement.is_empty()) {
        Some("a label stands alone, at the margin".into())
    } else if !line.is_instruction() {
        None
    } else if indent != INDENT {
        Some(format!("indent an instruction by {INDENT}"))
    } else {
        let column = COMMENT_COLUMN.max(INDENT + statement.len() + 1);
        let is_astray = text.find(';').is_some_and(|found| found != column);
        is_astray.then(|| format!("begin the comment after {column} columns"))
    }
}
