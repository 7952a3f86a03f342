//! The reference core against recorded single instructions, every bus access included.

use std::collections::BTreeMap;

use serde::Deserialize;
use xval::cpu::{Bus, Reference, Registers, flag};

use crate::support::shared;

type Access = (u16, u8, String);

#[derive(Deserialize)]
struct Moment {
    #[serde(flatten)]
    registers: Registers,
    ram: Vec<(u16, u8)>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    initial: Moment,
    r#final: Moment,
    cycles: Vec<Access>,
}

#[derive(Default)]
struct LoggingBus {
    ram: BTreeMap<u16, u8>,
    log: Vec<Access>,
}

impl Bus for LoggingBus {
    fn read(&mut self, address: u16, _cycle: u64) -> u8 {
        let value = self.ram.get(&address).copied().unwrap_or(0);
        self.log.push((address, value, "read".into()));
        value
    }

    fn write(&mut self, address: u16, value: u8, _cycle: u64) {
        self.ram.insert(address, value);
        self.log.push((address, value, "write".into()));
    }
}

fn after_one_step(registers: Registers, ram: &[(u16, u8)]) -> Reference<LoggingBus> {
    let mut core = Reference::new(LoggingBus {
        ram: ram.iter().copied().collect(),
        log: Vec::new(),
    });
    core.set_registers(registers);
    core.step();
    core
}

#[test]
fn every_recorded_case_matches() {
    let Some(path) = shared("cpu/single-step.jsonl") else {
        return;
    };
    let lines = std::fs::read_to_string(path).unwrap();
    for line in lines.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let core = after_one_step(case.initial.registers, &case.initial.ram);
        let expected = case.r#final.registers;
        let p = expected.p & !flag::BREAK | flag::UNUSED;
        assert_eq!(
            core.registers(),
            Registers { p, ..expected },
            "{}",
            case.name
        );
        for (address, value) in case.r#final.ram {
            assert_eq!(
                core.bus().ram.get(&address),
                Some(&value),
                "{} at {address}",
                case.name
            );
        }
        if !core.is_jammed() {
            assert_eq!(core.bus().log, case.cycles, "{}", case.name);
            assert_eq!(core.cycles(), case.cycles.len() as u64, "{}", case.name);
        }
    }
    assert_eq!(lines.lines().count(), 256 * 40);
}

#[test]
fn an_indexed_increment_reads_the_wrong_page_and_writes_twice() {
    let registers = Registers {
        pc: 0x300,
        x: 2,
        ..Registers::default()
    };
    let core = after_one_step(
        registers,
        &[(0x300, 0xFE), (0x301, 0xFF), (0x302, 0x10), (0x1101, 7)],
    );
    let accesses: Vec<_> = core.bus().log[3..]
        .iter()
        .map(|(address, value, kind)| (*address, *value, kind.as_str()))
        .collect();
    assert_eq!(
        accesses,
        [
            (0x1001, 0, "read"),
            (0x1101, 7, "read"),
            (0x1101, 7, "write"),
            (0x1101, 8, "write")
        ]
    );
}
