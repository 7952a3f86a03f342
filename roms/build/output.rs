//! What the build hands to the crate: the image, and tables that `src/rom/` reads.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use crate::assemble::Assembly;
use crate::routine::Routine;
use crate::source::Source;

/// What free bytes hold: the state of an erased EPROM.
const BLANK: u8 = 0xFF;

pub fn image(assembly: &Assembly, space: Range<usize>) -> Vec<u8> {
    let mut memory = vec![BLANK; space.end];
    for line in &assembly.lines {
        memory[line.address..][..line.bytes.len()].copy_from_slice(&line.bytes);
    }
    memory.split_off(space.start)
}

/// A row for each source line: file, address, length, routine and text, separated by tabs.
pub fn listing(source: &Source, assembly: &Assembly) -> String {
    let routines = Routine::all(source);
    let mut names = vec![""; source.lines.len()];
    for routine in &routines {
        names[routine.lines.clone()].fill(&routine.name);
    }
    let mut table = String::new();
    for ((line, emitted), routine) in source.lines.iter().zip(&assembly.lines).zip(names) {
        let (address, length) = (emitted.address, emitted.bytes.len());
        let file = &source.files[line.file].name;
        let _ = writeln!(
            table,
            "{file}\t{address}\t{length}\t{routine}\t{}",
            line.text
        );
    }
    table
}

/// A row for each symbol: value, `label` or `constant`, and name, separated by tabs.
pub fn symbols(assembly: &Assembly) -> String {
    let mut table = String::new();
    for symbol in &assembly.symbols {
        let kind = if symbol.is_label { "label" } else { "constant" };
        let _ = writeln!(table, "{}\t{kind}\t{}", symbol.value, symbol.name);
    }
    table
}

/// A row for each entry point: its address and any customary name, separated by a tab.
pub fn entries(source: &Source) -> String {
    let mut table = String::new();
    for entry in &source.entries {
        let name = entry.name.as_deref().unwrap_or_default();
        let _ = writeln!(table, "{}\t{name}", entry.address);
    }
    table
}

/// The bytes that each part of the ROM takes, given the size of each line.
pub fn usage(
    source: &Source,
    line_sizes: impl IntoIterator<Item = usize>,
    capacity: usize,
) -> String {
    let mut folders = BTreeMap::<_, usize>::new();
    for (line, size) in source
        .lines
        .iter()
        .zip(line_sizes)
        .filter(|(_, size)| *size > 0)
    {
        let folder = source.files[line.file].name.split('/').nth(1);
        *folders.entry(folder.unwrap_or_default()).or_default() += size;
    }
    let mut report = String::new();
    for (folder, size) in &folders {
        let _ = writeln!(report, "{size:6} bytes  {folder}");
    }
    let used: usize = folders.values().sum();
    let state = if used > capacity { "too many" } else { "free" };
    let _ = writeln!(report, "{:6} bytes  {state}", used.abs_diff(capacity));
    report
}
