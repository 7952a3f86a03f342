//! Variables, arrays and the values of expressions.

use anyhow::{Context, anyhow};
use itertools::Itertools;

use crate::applesoft::{Answer, Array, Query, Value, Variable, Variables};
use crate::machine::Machine;

/// Elements that `vars` shows of each array.
const PREVIEW: usize = 6;

/// A value or a whole array; a real number also as its five bytes and its exact value.
pub(in crate::debugger) fn print(query: &Query, machine: &Machine) -> anyhow::Result<String> {
    let variables = Variables::new(machine.memory());
    let unset = query
        .as_variable()
        .filter(|name| variables.get(name).is_none());
    let whole = query.as_array().filter(|_| query.is_array());
    if let Some(name) = whole.or(unset.clone().filter(|name| variables.array(name).is_some())) {
        let array = variables.array(&name);
        return Ok(every_element(
            &array.with_context(|| format!("there is no array {name}"))?,
        ));
    }
    let answer = query.answer(machine);
    let answer = answer.map_err(|problem| anyhow!("{query} can't be worked out: {problem}"))?;
    let name = query.as_variable().or(query.as_array()).unwrap_or_default();
    let note = if unset.is_some() {
        Some(format!("{name} has not been set"))
    } else if query.as_array().is_some() && variables.array(&name).is_none() {
        Some(format!("there is no array {name} yet"))
    } else {
        digits(&name, &answer)
    };
    Ok([format!("{query} = {answer}")]
        .into_iter()
        .chain(note)
        .join("\n  "))
}

/// All that a real number holds.
fn digits(name: &str, answer: &Answer) -> Option<String> {
    let Answer::Number(number) = answer else {
        return None;
    };
    let bytes = number.to_packed().ok().filter(|_| !name.ends_with('%'))?;
    Some(format!(
        "bytes {:02X}, exactly {}",
        bytes.iter().format(" "),
        number.exact_decimal()
    ))
}

/// A row for each, with the last subscript varying fastest.
fn every_element(array: &Array<'_>) -> String {
    let mut rows = Vec::new();
    array.each(usize::MAX, |subscripts, value| {
        let (name, answer) = (&array.name, Answer::from(value));
        let shown = format!("{name}({}) = {answer}", subscripts.iter().format(","));
        rows.push((shown, digits(name, &answer)));
    });
    let width = rows.iter().map(|(shown, _)| shown.len()).max().unwrap_or(0);
    let row = |(shown, digits)| match digits {
        Some(digits) => format!("{shown:width$}  {digits}"),
        None => shown,
    };
    rows.into_iter().map(row).join("\n")
}

/// A variable, a function or the start of an array. It displays as `vars` shows it.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Row {
    /// As it is stored: `X`, `N1%`, `A$` or `FN F`.
    pub name: String,
    /// An array's highest subscripts. Others have none.
    pub bounds: Vec<usize>,
    /// As BASIC prints it, with a string in quotes. A function has none.
    pub value: Option<String>,
    /// A real variable's five bytes.
    pub bytes: Option<[u8; 5]>,
}

impl std::fmt::Display for Row {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, bounds) = (&self.name, self.bounds.iter().format(","));
        match &self.value {
            None => write!(f, "{name} is defined"),
            Some(value) if self.bounds.is_empty() => write!(f, "{name} = {value}"),
            Some(values) => write!(f, "DIM {name}({bounds}): {values}"),
        }
    }
}

/// A row for each variable, and for the start of each array.
pub fn variables(machine: &Machine) -> Vec<Row> {
    let variables = Variables::new(machine.memory());
    let simple = variables.simple().map(|Variable { name, value, .. }| Row {
        name,
        bounds: Vec::new(),
        value: (!matches!(value, Value::Function(_))).then(|| Answer::from(value).to_string()),
        bytes: if let Value::Real(bytes) = value {
            Some(bytes)
        } else {
            None
        },
    });
    let arrays = variables.arrays().map(|array| {
        let bounds = array
            .dimensions
            .iter()
            .map(|length| length.saturating_sub(1))
            .collect();
        let mut values = Vec::new();
        array.each(PREVIEW + 1, |_, value| {
            values.push(Answer::from(value).to_string())
        });
        if let Some(last) = values.get_mut(PREVIEW) {
            *last = "...".into();
        }
        Row {
            name: array.name.clone(),
            bounds,
            value: Some(values.join(", ")),
            bytes: None,
        }
    });
    simple.chain(arrays).collect()
}
