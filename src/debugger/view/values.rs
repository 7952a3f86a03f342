//! Variables, arrays and the values of expressions.

use anyhow::{Context, bail};
use itertools::Itertools;

use crate::applesoft::{Array, Value, Variables};
use crate::debugger::expression::{Expression, Outcome};
use crate::machine::Machine;

/// Elements that `vars` shows of each array.
const PREVIEW: usize = 6;

/// A value; a real number also as its five bytes and its exact value.
pub(in crate::debugger) fn print(
    expression: &Expression,
    machine: &Machine,
) -> anyhow::Result<String> {
    let variables = Variables::new(machine.memory());
    let outcome = expression.outcome(machine);
    let shown = format!("{expression} = {outcome}");
    let name = expression.as_variable().or(expression.as_element());
    let is_unset = expression
        .as_variable()
        .is_some_and(|name| variables.get(name).is_none());
    match (outcome, name) {
        (Outcome::Failure(problem), _) => bail!("{expression} can't be worked out: {problem}"),
        (_, Some(name)) if is_unset && variables.array(name).is_some() => array(name, machine),
        (_, Some(name)) if is_unset => Ok(format!("{shown}\n  {name} has not been set")),
        (_, Some(name)) if expression.as_element().is_some() && variables.array(name).is_none() => {
            Ok(format!("{shown}\n  there is no array {name} yet"))
        }
        (Outcome::Number(number), _) if !name.is_some_and(|name| name.ends_with('%')) => {
            let bytes = number.to_packed()?;
            Ok(format!(
                "{shown}\n  bytes {:02X}, exactly {}",
                bytes.iter().format(" "),
                number.exact_decimal()
            ))
        }
        _ => Ok(shown),
    }
}

/// Every element of an array, with the last subscript varying fastest.
pub(in crate::debugger) fn array(name: &str, machine: &Machine) -> anyhow::Result<String> {
    let array = Variables::new(machine.memory())
        .array(name)
        .with_context(|| format!("there is no array {name}"))?;
    let row = |(subscripts, value): (Vec<usize>, _)| {
        format!("{name}({}) = {value}", subscripts.iter().format(","))
    };
    Ok(elements(&array).map(row).join("\n"))
}

fn elements<'a>(array: &'a Array<'_>) -> impl Iterator<Item = (Vec<usize>, Outcome)> + 'a {
    let all = array
        .dimensions
        .iter()
        .map(|&length| 0..length)
        .multi_cartesian_product();
    all.map_while(|subscripts| {
        array
            .get(&subscripts)
            .map(|value| (subscripts, value.into()))
    })
}

/// A row for each variable, and for the start of each array.
pub(crate) fn variables(machine: &Machine) -> Vec<String> {
    let variables = Variables::new(machine.memory());
    let simple = variables.simple().map(|variable| match variable.value {
        Value::Function(_) => format!("{} is defined", variable.name),
        value => format!("{} = {}", variable.name, Outcome::from(value)),
    });
    let arrays = variables.arrays().map(|array| {
        let bounds = array
            .dimensions
            .iter()
            .map(|length| length.saturating_sub(1))
            .join(",");
        let mut values: Vec<_> = elements(&array)
            .take(PREVIEW + 1)
            .map(|(_, value)| value.to_string())
            .collect();
        if let Some(last) = values.get_mut(PREVIEW) {
            *last = "...".into();
        }
        format!("DIM {}({bounds}): {}", array.name, values.join(", "))
    });
    simple.chain(arrays).collect()
}
