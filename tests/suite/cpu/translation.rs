//! What the fast core translates unasked, on the whole machine.

use std::panic::{AssertUnwindSafe, catch_unwind};

use xval::cpu::{Access, Core, Cpu, Devices, HIGH_SIZE, Memory, Registers};
use xval::disk::{self, Image};
use xval::machine::{Config, Machine, Rom, Stop};

const ORIGIN: u16 = 0x0900;

/// A machine on each core, at the prompt.
fn machines() -> [Machine; 2] {
    [Core::Reference, Core::Fast].map(|core| {
        let mut machine = Machine::new(
            &Rom::built_in(),
            Config {
                core,
                language_card: true,
                ..Config::default()
            },
        );
        assert_eq!(machine.run_for(10_000_000), Stop::WaitingForKey);
        machine.set_paddle(0, Some(200));
        machine
    })
}

fn start(machine: &mut Machine, code: &[u8]) {
    machine.poke(ORIGIN, code);
    machine.set_registers(Registers {
        pc: ORIGIN,
        ..Registers::default()
    });
}

/// Runs both, checks that they agree, and returns the share of the cycles that were translated.
fn run(machines: &mut [Machine; 2], cycles: u64) -> f64 {
    let before = machines[1].translation_statistics().translated_cycles;
    for machine in machines.iter_mut() {
        assert_eq!(machine.run_for(cycles), Stop::CycleLimit);
    }
    assert!(machines[0].state() == machines[1].state());
    (machines[1].translation_statistics().translated_cycles - before) as f64 / cycles as f64
}

#[test]
fn basic_is_translated_and_its_arithmetic_optimised() {
    let mut machines = machines();
    for machine in &mut machines {
        machine.type_keys("10 S = S + SQR(RND(1)) / 3 + PDL(0): GOTO 10\nRUN\n");
    }
    run(&mut machines, 20_000_000);
    assert!(run(&mut machines, 5_000_000) > 0.95);
    let used = machines[1].translation_statistics();
    let counts = [
        used.unrolled_loops,
        used.if_conversions,
        used.packed_loops,
        used.bus_accesses,
        used.waiting_loops,
    ];
    assert!(!counts.contains(&0), "{used:?}");
}

#[test]
fn loops_at_devices_stay_in_translated_code() {
    let loops: [(&str, &[u8]); 10] = [
        ("keyboard", &[0xAD, 0x00, 0xC0, 0xE6, 0x06]),
        (
            "speaker and video",
            &[0xAD, 0x30, 0xC0, 0x8D, 0x55, 0xC0, 0x65, 0x06, 0x85, 0x06],
        ),
        (
            "paddle",
            &[0x2C, 0x70, 0xC0, 0xC8, 0xBD, 0x64, 0xC0, 0x30, 0xFA],
        ),
        (
            "disk",
            &[
                0xA2, 0x60, 0xBD, 0x89, 0xC0, 0xBD, 0x8C, 0xC0, 0x10, 0xFB, 0xC8, 0x99, 0x00, 0x40,
            ],
        ),
        (
            "empty drive",
            &[
                0xAD, 0xEB, 0xC0, 0xAD, 0xE9, 0xC0, 0xAD, 0xEC, 0xC0, 0x10, 0xFB, 0x99, 0x00, 0x40,
                0xC8, 0xD0, 0xF5,
            ],
        ),
        ("stopped drive", &[0xAD, 0xEC, 0xC0, 0x10, 0xFB]),
        (
            "paddle's timer",
            &[0x2C, 0x70, 0xC0, 0x2C, 0x64, 0xC0, 0x30, 0xFB, 0xE6, 0x06],
        ),
        ("card stores", &[0xAD, 0x83, 0xC0, 0xE8, 0xFE, 0x00, 0xD0]),
        (
            "card switches",
            &[
                0xAD, 0x8B, 0xC0, 0xAD, 0x8B, 0xC0, 0xEE, 0x00, 0xD0, 0xAD, 0x82, 0xC0, 0x6D, 0x00,
                0xD0,
            ],
        ),
        ("decimal", &[0xF8, 0x69, 0x07, 0xE5, 0x06, 0x85, 0x06]),
    ];
    let image = Image::read(&disk::data_disk(&[]).unwrap(), "dsk").unwrap();
    for (name, body) in loops {
        let mut machines = machines();
        for machine in &mut machines {
            machine.insert_disk(0, image.disk().clone());
            start(machine, &[body, &[0x4C], &ORIGIN.to_le_bytes()].concat());
        }
        run(&mut machines, 3_000_000);
        let share = run(&mut machines, 500_000);
        assert!(share > 0.99, "{name}: {share}");
    }
}

#[test]
fn waiting_loops_end_on_the_very_cycle() {
    // Waits for a key, has the Monitor wait by its code, and sums two paddles.
    let code = [
        0xAD, 0x00, 0xC0, 0x10, 0xFB, 0x8D, 0x10, 0xC0, 0x20, 0xA8, 0xFC, 0xA2, 0x01, 0x20, 0x1E,
        0xFB, 0x98, 0x65, 0x06, 0x85, 0x06, 0xCA, 0x10, 0xF5, 0x30, 0xE6,
    ];
    let mut machines = machines();
    machines
        .iter_mut()
        .for_each(|machine| start(machine, &code));
    for round in 0..=255 {
        for machine in &mut machines {
            machine.set_paddle(0, Some(round));
            machine.set_paddle(1, (round % 5 > 0).then_some(!round));
            machine.press_key(round % 128);
        }
        run(&mut machines, 170_000 + 37 * u64::from(round));
    }
    assert!(machines[1].translation_statistics().waiting_loops >= 3);
}

#[test]
fn code_that_has_had_its_day_is_not_translated_again() {
    let mut machines = machines();
    for machine in &mut machines {
        machine.type_keys("10 S = S + SQR(RND(1)): GOTO 10\nRUN\n");
    }
    run(&mut machines, 15_000_000);
    let basic = machines[1].translation_statistics().instructions;
    for machine in &mut machines {
        start(machine, &[0xE6, 0x06, 0xCA, 0xD0, 0xFB, 0x4C, 0x00, 0x09]);
    }
    run(&mut machines, 5_000_000);
    assert!(run(&mut machines, 500_000) > 0.99);
    let added = machines[1].translation_statistics().instructions - basic;
    assert!(basic > 500 && added < basic / 4, "{basic}, then {added}");
}

#[test]
fn a_short_run_translates_nothing() {
    let mut machines = machines();
    for machine in &mut machines {
        machine.type_keys("FOR I = 1 TO 20: PRINT SQR(I): NEXT\n");
        assert_eq!(machine.run_for(10_000_000), Stop::WaitingForKey);
    }
    assert_eq!(machines[1].translation_statistics().translations, 0);
}

#[test]
fn a_translated_jump_is_seen_to_stray() {
    let [_, mut machine] = machines();
    // Calls the Monitor's WAIT, for ever.
    start(
        &mut machine,
        &[0xA9, 0x02, 0x20, 0xA8, 0xFC, 0x4C, 0x00, 0x09],
    );
    machine.run_for(3_000_000);
    assert!(machine.translation_statistics().translated_cycles > 0);
    machine.stop_on_stray(Some(|address| address == 0xFCA8));
    assert_eq!(machine.run_for(100_000), Stop::Strayed);
    assert_eq!(machine.registers().pc, 0xFCA8);
}

#[test]
fn a_devices_panic_unwinds_past_translated_code() {
    struct Fragile;
    impl Devices for Fragile {
        fn read(&mut self, access: Access, _: &mut Memory) -> u8 {
            assert!(access.cycle < 3_000_000, "worn out");
            0
        }
        fn write(&mut self, _: Access, _: u8, _: &mut Memory) {}
    }
    let mut cpu = Cpu::new(&[0; HIGH_SIZE], Fragile, Core::Fast);
    cpu.hardware_mut().1.ram_mut()[..6].copy_from_slice(&[0xAD, 0x30, 0xC0, 0x4C, 0x00, 0x00]);
    let panic = catch_unwind(AssertUnwindSafe(|| cpu.run(4_000_000))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"worn out"));
    assert!(cpu.translation_statistics().translations > 0);
}
