//! Klaus Dormann's functional test, from the copy in the `mos6502` package.

use std::path::Path;
use std::process::Command;

use xval::cpu::{Access, Core, Cpu, Devices, HIGH_START, IO_START, Memory, Pause, Registers};

const START: u16 = 0x0400;
const SUCCESS: u16 = 0x331C;
const CYCLE_LIMIT: u64 = 200_000_000;

#[derive(Clone)]
struct NoDevices;

impl Devices for NoDevices {
    fn read(&mut self, access: Access, _: &mut Memory) -> u8 {
        panic!("unexpected read: {access:?}")
    }

    fn write(&mut self, access: Access, _: u8, _: &mut Memory) {
        panic!("unexpected write: {access:?}")
    }
}

fn image() -> Vec<u8> {
    let arguments = [
        "metadata",
        "--format-version=1",
        "--locked",
        "--filter-platform=host-tuple",
    ];
    let metadata = Command::new(env!("CARGO"))
        .args(arguments)
        .output()
        .unwrap();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout).unwrap();
    let package = metadata["packages"]
        .as_array()
        .unwrap()
        .iter()
        .find(|package| package["name"] == "mos6502")
        .unwrap();
    let manifest = Path::new(package["manifest_path"].as_str().unwrap());
    std::fs::read(manifest.with_file_name("tests/assets/6502_functional_test.bin")).unwrap()
}

fn loaded(image: &[u8], core: Core) -> Cpu<NoDevices> {
    let mut cpu = Cpu::new(
        image[usize::from(HIGH_START)..].try_into().unwrap(),
        NoDevices,
        core,
    );
    cpu.hardware_mut()
        .1
        .ram_mut()
        .copy_from_slice(&image[..usize::from(IO_START)]);
    cpu.set_registers(Registers {
        pc: START,
        ..Registers::default()
    });
    cpu.set_trap(SUCCESS, true);
    cpu
}

#[test]
fn both_cores_pass_in_the_same_number_of_cycles() {
    let image = image();
    let [mut reference, mut warming] =
        [Core::Reference, Core::Fast].map(|core| loaded(&image, core));
    // Most of the test runs only once, so it takes a second run to put that through translated code.
    let mut translated = warming.clone();
    for cpu in [&mut reference, &mut warming] {
        assert_eq!(
            cpu.run(CYCLE_LIMIT),
            Pause::Trap,
            "stuck at {:04X}",
            cpu.registers().pc
        );
    }
    translated.translate_now();
    assert_eq!(
        translated.run(CYCLE_LIMIT),
        Pause::Trap,
        "stuck at {:04X}",
        translated.registers().pc
    );
    let share =
        translated.translation_statistics().translated_cycles as f64 / translated.cycles() as f64;
    assert!(share > 0.99, "only {share} of the cycles were translated");
    for fast in [warming, translated] {
        assert_eq!(
            (fast.registers(), fast.cycles()),
            (reference.registers(), reference.cycles())
        );
        assert!(fast.memory().bytes() == reference.memory().bytes());
    }
}
