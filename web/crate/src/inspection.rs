//! What the debugger's panes show.

use serde::Serialize;
use tsify::Tsify;
use xval::debugger::Debugger;
use xval::debugger::view::{basic, code, processor, values};

/// Instructions shown before the next one, and in all.
const CODE_BEFORE: usize = 20;
const CODE_LENGTH: usize = 60;
/// A program can have thousands of variables; `print` reaches the rest.
const MAX_VARIABLES: usize = 300;

#[derive(Serialize, Tsify)]
pub struct Inspection {
    place: Option<Place>,
    variables: Vec<Variable>,
    stack: Vec<String>,
    registers: String,
    code: Vec<CodeRow>,
    /// The lines that have them.
    breakpoints: Vec<u16>,
}

/// The current line's listing, in three parts.
#[derive(Serialize, Tsify)]
pub struct Place {
    line: u16,
    before: String,
    statement: String,
    after: String,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    name: String,
    value: String,
    bytes: String,
    is_assignable: bool,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CodeRow {
    text: String,
    is_current: bool,
}

impl Inspection {
    /// Code is worth listing only while the machine is still.
    pub fn new(debugger: &Debugger, with_code: bool) -> Self {
        let machine = debugger.machine();
        let first = code::earlier(debugger, machine.registers().pc, CODE_BEFORE);
        let code = code::rows(debugger, first, if with_code { CODE_LENGTH } else { 0 });
        let variables = values::variables(machine).into_iter().take(MAX_VARIABLES);
        Self {
            place: basic::rows(debugger, None, 0, 1).pop().and_then(Place::new),
            variables: variables.map(Variable::new).collect(),
            stack: basic::stack(debugger).unwrap_or_else(|error| vec![error.to_string()]),
            registers: processor::registers(machine).join("\n"),
            code: Vec::from_iter(code.iter().map(|row| CodeRow {
                text: row.to_string(),
                is_current: row.is_current,
            })),
            breakpoints: Vec::from_iter(debugger.points().iter().filter_map(|point| point.line)),
        }
    }
}

impl Place {
    fn new(
        basic::Row {
            line,
            text,
            current,
            ..
        }: basic::Row,
    ) -> Option<Self> {
        let current = current?;
        Some(Self {
            line,
            before: text[..current.start].into(),
            after: text[current.end..].into(),
            statement: text[current].into(),
        })
    }
}

impl Variable {
    fn new(row: values::Row) -> Self {
        let bounds: Vec<_> = row.bounds.iter().map(usize::to_string).collect();
        let bytes = row.bytes.iter().flatten().map(|byte| format!("{byte:02X}"));
        Self {
            is_assignable: bounds.is_empty() && row.value.is_some(),
            name: match bounds[..] {
                [] => row.name,
                _ => format!("{}({})", row.name, bounds.join(",")),
            },
            value: row.value.unwrap_or_default(),
            bytes: Vec::from_iter(bytes).join(" "),
        }
    }
}
