//! The Monitor stands alone: programs copy its 2K to the language card, over other code.

use std::collections::HashMap;

use super::Fault;
use crate::SYSTEM_ROM;
use crate::assemble::Assembly;
use crate::layout::MONITOR_START;
use crate::source::{Source, hexadecimal, words};

/// The cold and warm starts, which every BASIC has.
const BASIC_ENTRIES: [usize; 2] = [0xE000, 0xE003];

/// Looks at the operands as assembled, and at every name and number, since an address may also be
/// in a table or come in two halves.
pub fn faults(source: &Source, assembly: &Assembly, values: &HashMap<&str, u16>) -> Vec<Fault> {
    let is_below = |address: &usize| {
        (SYSTEM_ROM.start..MONITOR_START).contains(address) && !BASIC_ENTRIES.contains(address)
    };
    let mut faults = Vec::new();
    for (index, (line, emitted)) in source.lines.iter().zip(&assembly.lines).enumerate() {
        if emitted.bytes.is_empty() || !source.is_in_monitor(index) {
            continue;
        }
        let value = |word| hexadecimal(word).or(values.get(word).map(|&value| value.into()));
        // A table may be indexed from up to a page before it.
        let reach = if line.operand().contains(',') { 255 } else { 0 };
        let operand = emitted.absolute_operand().filter(|_| line.is_instruction());
        let mut addresses = words(line.operand())
            .filter_map(value)
            .chain(operand.map(|address| address + reach));
        if let Some(address) = addresses.find(is_below) {
            faults.push((
                index,
                format!("the Monitor must stand alone, but this refers to ${address:04X}"),
            ));
        }
    }
    faults
}
