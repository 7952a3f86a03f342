//! What the build refuses, beyond what the assembler does.

mod flow;
mod headers;
mod monitor;
mod pieces;
mod style;

use std::collections::HashMap;

use crate::assemble::Assembly;
use crate::routine::Routine;
use crate::source::Source;

/// A line of the source, and what is wrong there.
type Fault = (usize, String);

/// Reports every fault, each with its file and line.
pub fn all(source: &Source, routines: &[Routine], assembly: &Assembly) -> Result<(), String> {
    let symbols = assembly.symbols.iter();
    let values: HashMap<_, _> = symbols
        .map(|symbol| (&symbol.name[..], symbol.value))
        .collect();
    let mut faults = [
        pieces::faults(source, assembly),
        monitor::faults(source, assembly, &values),
        style::faults(source),
        headers::faults(source, routines, assembly, &values),
    ]
    .concat();
    faults.sort();
    faults.dedup();
    let describe = |(line, fault): &Fault| format!("{}: {fault}\n", source.place(*line));
    if faults.is_empty() {
        Ok(())
    } else {
        Err(faults.iter().map(describe).collect())
    }
}
