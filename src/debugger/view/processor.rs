//! Registers and memory.

use itertools::Itertools;

use crate::machine::{Machine, clock};
use crate::text::{count, duration};

const BYTES_PER_ROW: usize = 16;

/// The flags from N down to C, in capitals where set.
fn flags(status: u8) -> String {
    let show = |(index, name): (usize, char)| {
        if status << index & 0x80 != 0 {
            name
        } else {
            name.to_ascii_lowercase()
        }
    };
    "NV--DIZC".chars().enumerate().map(show).collect()
}

/// The registers besides PC.
pub fn others(machine: &Machine) -> String {
    let r = machine.registers();
    format!(
        "A={:02X} X={:02X} Y={:02X} S={:02X} P={:02X} {}",
        r.a,
        r.x,
        r.y,
        r.s,
        r.p,
        flags(r.p)
    )
}

/// What goes under an instruction at which the machine has stopped.
pub(super) fn summary(machine: &Machine) -> String {
    format!("   {}  cycle {}", others(machine), count(machine.cycles()))
}

/// Two rows: the registers, and the cycles.
pub fn registers(machine: &Machine) -> [String; 2] {
    let cycles = machine.cycles();
    [
        format!("PC={:04X} {}", machine.registers().pc, others(machine)),
        format!(
            "cycle {}: {} since power-on",
            count(cycles),
            duration(clock::seconds(cycles))
        ),
    ]
}

/// A dump in hexadecimal and as text, without bit 7. It ends at $FFFF.
pub fn memory(machine: &Machine, start: u16, length: usize) -> String {
    let bytes = &machine.memory()[start.into()..];
    let row = |(index, bytes): (usize, &[u8])| {
        let character = |&byte: &u8| {
            Some(char::from(byte & 0x7F))
                .filter(|c| !c.is_control())
                .unwrap_or('.')
        };
        let (hex, text) = (
            format!("{:02X}", bytes.iter().format(" ")),
            bytes.iter().map(character).join(""),
        );
        format!(
            "{:04X}  {hex:47}  {text}",
            usize::from(start) + index * BYTES_PER_ROW
        )
    };
    bytes[..length.min(bytes.len())]
        .chunks(BYTES_PER_ROW)
        .enumerate()
        .map(row)
        .join("\n")
}
