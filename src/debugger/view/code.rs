//! Machine code: our ROM as its commented source, anything else disassembled.

use std::fmt;

use itertools::Itertools;

use crate::cpu::opcodes::{Mode, decode};
use crate::debugger::Debugger;
use crate::debugger::points::Point;
use crate::rom;

/// An instruction, or a label or comment.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Row {
    /// The address and bytes of an instruction.
    pub code: Option<(u16, Vec<u8>)>,
    /// Its source, with any comment after a semicolon.
    pub text: String,
    /// Whether it runs next.
    pub is_current: bool,
    /// Whether a breakpoint is set on it.
    pub has_breakpoint: bool,
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let code = self
            .code
            .iter()
            .map(|(address, bytes)| format!("{address:04X}  {:02X}", bytes.iter().format(" ")))
            .join("");
        let margin = super::margin(self.has_breakpoint, self.is_current);
        f.write_str(format!("{margin} {code:14}  {}", self.text).trim_end())
    }
}

pub(in crate::debugger) fn entry_point(name: &str) -> Option<u16> {
    rom::entry_points()
        .iter()
        .find(|entry| entry.name.is_some_and(|own| own.eq_ignore_ascii_case(name)))
        .map(|entry| entry.address)
}

/// `count` instructions from `start`, each after its labels and comments. They end at $FFFF.
pub fn rows(debugger: &Debugger, start: u16, count: usize) -> Vec<Row> {
    let code = Code::new(debugger);
    let mut rows = Vec::new();
    let mut next = Some(start);
    for _ in 0..count {
        let Some(address) = next else { break };
        next = address.checked_add(code.push_rows(address, &mut rows));
    }
    rows
}

/// The start of the instruction `count` before `address`, as far back as the source tells.
pub fn earlier(debugger: &Debugger, address: u16, count: usize) -> u16 {
    let code = Code::new(debugger);
    let before = |&address: &u16| {
        let line = rom::line_at(address.checked_sub(1)?)?;
        line.address
            .filter(|&start| code.source(start).is_some() && code.source(address).is_some())
    };
    std::iter::successors(Some(address), before)
        .take(count + 1)
        .last()
        .unwrap_or(address)
}

struct Code<'d> {
    debugger: &'d Debugger,
    is_ours: bool,
}

impl<'d> Code<'d> {
    fn new(debugger: &'d Debugger) -> Self {
        Self {
            debugger,
            is_ours: debugger.rom.is_built_in(),
        }
    }

    /// The index in the listing of the line that is exactly the instruction at `address`.
    fn source(&self, address: u16) -> Option<usize> {
        let machine = self.debugger.machine();
        let line = rom::line_at(address).filter(|_| self.is_ours && machine.is_rom(address))?;
        let is_exact = line.address == Some(address)
            && line.bytes.len() == usize::from(length(machine.peek(address)));
        rom::listing().element_offset(line).filter(|_| is_exact)
    }

    fn name(&self, address: u16) -> Option<&'static str> {
        let machine = self.debugger.machine();
        if address >= crate::cpu::HIGH_START && !machine.is_rom(address) {
            return None;
        }
        let documented = rom::entry_points()
            .iter()
            .find(|entry| entry.address == address)
            .and_then(|entry| entry.name);
        documented.or_else(|| {
            rom::name_at(address).filter(|_| self.is_ours && address >= crate::cpu::IO_START)
        })
    }

    /// Adds the rows of one instruction, and returns its length.
    fn push_rows(&self, address: u16, rows: &mut Vec<Row>) -> u16 {
        let machine = self.debugger.machine();
        let bytes: Vec<u8> = (0..length(machine.peek(address)))
            .map(|at| machine.peek(address.wrapping_add(at)))
            .collect();
        let remark = |text: String| Row {
            code: None,
            text,
            is_current: false,
            has_breakpoint: false,
        };
        let text = if let Some(index) = self.source(address) {
            let (above, line) = (&rom::listing()[..index], rom::listing()[index]);
            let is_heading = |own: &&rom::Line| {
                own.address.is_none() && own.file == line.file && !own.text.is_empty()
            };
            let heading = above
                .iter()
                .rev()
                .take_while(is_heading)
                .filter(|own| !own.text.starts_with('#'))
                .collect_vec();
            rows.extend(heading.iter().rev().map(|own| remark(own.text.to_owned())));
            line.text.to_owned()
        } else {
            rows.extend(self.name(address).map(|name| remark(format!("{name}:"))));
            format!("    {}", self.disassemble(address, &bytes))
        };
        let length = bytes.len() as u16;
        rows.push(Row {
            code: Some((address, bytes)),
            text,
            is_current: address == machine.registers().pc,
            has_breakpoint: self
                .debugger
                .points
                .any(|point| matches!(point, Point::Address(at, _) if *at == address)),
        });
        length
    }

    fn disassemble(&self, address: u16, bytes: &[u8]) -> String {
        use Mode::*;
        let (op, mode) = decode(bytes[0]);
        let mnemonic = format!("{op:?}").to_ascii_lowercase();
        let value = bytes[1..]
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | u16::from(byte));
        let target = if matches!(mode, Relative) {
            address
                .wrapping_add(2)
                .wrapping_add_signed((value as i8).into())
        } else {
            value
        };
        let number = if bytes.len() == 2 && !matches!(mode, Relative) {
            format!("${target:02X}")
        } else {
            format!("${target:04X}")
        };
        let operand = match mode {
            Implied => return mnemonic,
            Accumulator => return mnemonic + " a",
            Immediate => return format!("{mnemonic} #{number}"),
            ZeroPageX | AbsoluteX => format!("{number},x"),
            ZeroPageY | AbsoluteY => format!("{number},y"),
            Indirect => format!("({number})"),
            IndexedIndirectX => format!("({number},x)"),
            IndirectIndexedY => format!("({number}),y"),
            _ => number,
        };
        let text = format!("{mnemonic} {operand}");
        self.name(target)
            .map(|name| format!("{text:20}; {name}"))
            .unwrap_or(text)
    }
}

fn length(opcode: u8) -> u16 {
    decode(opcode).1.length()
}
