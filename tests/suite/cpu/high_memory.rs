//! High memory, whose switches take effect lazily, against a model that has no such thing.

use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use xval::cpu::{
    Access, Core, Cpu, Devices, HIGH_RAM_SIZE, HIGH_SIZE, HIGH_START, HighMap, Memory, Pause,
};

fn map(switch: u16) -> HighMap {
    let [reads_ram, writes_ram, second_bank] = [1, 2, 4].map(|bit| switch & bit != 0);
    HighMap {
        reads_ram,
        writes_ram,
        second_bank,
    }
}

struct Switches;

impl Devices for Switches {
    fn read(&mut self, access: Access, memory: &mut Memory) -> u8 {
        memory.map_high(map(access.address));
        0
    }

    fn write(&mut self, _: Access, _: u8, _: &mut Memory) {}
}

#[test]
fn reads_and_writes_reach_what_the_switches_select() {
    for seed in 0..40 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let rom: [u8; HIGH_SIZE] = std::array::from_fn(|_| random.random());
        let (mut ram, mut selected) = (vec![0; HIGH_RAM_SIZE], HighMap::default());
        let in_ram = |offset: usize, map: HighMap| {
            offset
                + if map.second_bank || offset >= 0x1000 {
                    0x1000
                } else {
                    0
                }
        };
        let (mut code, mut expected) = (Vec::new(), Vec::new());
        // Some seeds switch too often for the flat 64K to be brought up to date, and some don't.
        let switching = [0.3, 0.005][seed as usize % 2];
        while code.len() < 0x7000 {
            let offset = random.random_range(0..6) * 0x800 + [0, 0x7FF][random.random_range(0..2)];
            let [low, high] = (HIGH_START + offset as u16).to_le_bytes();
            if random.random_bool(switching) {
                let switch = random.random_range(0..8);
                selected = map(switch.into());
                code.extend([0x2C, switch, 0xC0]);
            } else if random.random() {
                let value = random.random();
                if selected.writes_ram {
                    ram[in_ram(offset, selected)] = value;
                }
                code.extend([0xA9, value, 0x8D, low, high]);
            } else {
                let [to_low, to_high] = (0x8000 + expected.len() as u16).to_le_bytes();
                expected.push(if selected.reads_ram {
                    ram[in_ram(offset, selected)]
                } else {
                    rom[offset]
                });
                code.extend([0xAD, low, high, 0x8D, to_low, to_high]);
            }
        }
        let mut cpu = Cpu::new(&rom, Switches, Core::Reference);
        cpu.hardware_mut().1.ram_mut()[..code.len()].copy_from_slice(&code);
        cpu.set_trap(code.len() as u16, true);
        assert_eq!(cpu.run(u64::MAX), Pause::Trap);
        let memory = cpu.memory();
        assert!(
            memory.bytes()[0x8000..].starts_with(&expected),
            "seed {seed}"
        );
        assert!(memory.high_ram() == ram, "seed {seed}");
        let shown = (0..HIGH_SIZE).map(|offset| {
            if selected.reads_ram {
                &ram[in_ram(offset, selected)]
            } else {
                &rom[offset]
            }
        });
        assert!(
            shown.eq(&memory.bytes()[HIGH_START.into()..]),
            "seed {seed}"
        );
    }
}
