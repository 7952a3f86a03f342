//! The fast core against the reference, on random programs and on random bytes.

use rand::prelude::*;
use rayon::prelude::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen as test;
use xval::cpu::{
    Access, Core, Cpu, Devices, HIGH_SIZE, HIGH_START, IO_START, Memory, Pause, Registers,
};

use super::programs::{
    DIAL, Generator, PAUSE_SWITCHES, POINTERS, RAM_SWITCH, ROM_SWITCH, ZERO_PAGE_ROUTINE,
};

const ROM_ROUTINES: u16 = 0xD400;
const RAM_ROUTINES: u16 = 0x0800;
const MAIN: u16 = 0x3000;
const SLICES: usize = 120;

/// Devices that remember every access, and can switch RAM into high memory.
#[derive(Clone)]
struct Recorder {
    log: Vec<(Access, Option<u8>)>,
    high_ram: Vec<u8>,
    pausing: bool,
}

impl Devices for Recorder {
    fn read(&mut self, access: Access, memory: &mut Memory) -> u8 {
        match access.address {
            ROM_SWITCH => memory.show_rom(),
            RAM_SWITCH => memory.high_ram_mut().copy_from_slice(&self.high_ram),
            address => self.pausing |= PAUSE_SWITCHES.contains(&address),
        }
        if access.address < IO_START + 0x100 {
            self.log.push((access, None));
            memory.set_latch(access.cycle as u8);
        }
        (access.cycle * 37) as u8
    }

    fn write(&mut self, access: Access, value: u8, memory: &mut Memory) {
        self.log.push((access, Some(value)));
        if let Some(offset) = access.address.checked_sub(HIGH_START).map(usize::from) {
            self.high_ram[offset] = value;
            if !memory.shows_rom() {
                memory.high_ram_mut()[offset] = value;
            }
        }
    }

    fn wants_pause(&mut self) -> bool {
        std::mem::take(&mut self.pausing)
    }
}

fn place(image: &mut [u8], address: u16, bytes: &[u8]) {
    image[usize::from(address)..][..bytes.len()].copy_from_slice(bytes);
}

fn random_bytes(generator: &mut Generator) -> Vec<u8> {
    (0..0x10000).map(|_| generator.random.random()).collect()
}

fn random_program(generator: &mut Generator) -> Vec<u8> {
    let mut image = random_bytes(generator);
    place(
        &mut image,
        ZERO_PAGE_ROUTINE,
        &generator.zero_page_routine(),
    );
    place(
        &mut image,
        ROM_ROUTINES,
        &generator.routines(ROM_ROUTINES, 7),
    );
    place(
        &mut image,
        RAM_ROUTINES,
        &generator.routines(RAM_ROUTINES, 3),
    );
    place(&mut image, MAIN, &generator.main_loop(MAIN));
    let pointers = [
        0x4000, 0x40F0, 0x5080, 0x4800, 0x6000, 0xBFC0, 0xCFC0, 0xFFF0, 0x0004_u16,
    ];
    place(
        &mut image,
        POINTERS.into(),
        pointers.map(u16::to_le_bytes).as_flattened(),
    );
    place(&mut image, 0xFFFC, [MAIN.to_le_bytes(); 2].as_flattened());
    image
}

/// Runs both cores in slices of random length, with translations, traps and reloads between them.
fn compare_cores(seed: u64, make: fn(&mut Generator) -> Vec<u8>) {
    let mut generator = Generator::new(seed);
    let image = make(&mut generator);
    let overlay = make(&mut Generator::new(!seed));
    let random = &mut generator.random;
    let rom: &[u8; HIGH_SIZE] = image[usize::from(HIGH_START)..].try_into().unwrap();
    let load = |cpu: &mut Cpu<Recorder>, image: &[u8], pc| {
        cpu.hardware_mut()
            .1
            .ram_mut()
            .copy_from_slice(&image[..usize::from(IO_START)]);
        cpu.reset();
        cpu.set_registers(Registers {
            pc,
            ..cpu.registers()
        });
    };
    let devices = Recorder {
        log: Vec::new(),
        high_ram: rom.to_vec(),
        pausing: false,
    };
    let mut cpus = [Core::Reference, Core::Fast].map(|core| Cpu::new(rom, devices.clone(), core));
    cpus.iter_mut().for_each(|cpu| load(cpu, &image, MAIN));
    for slice in 0..SLICES {
        let until = cpus[0].cycles() + random.random_range(1..6000);
        let pause = loop {
            let [reference, fast] = cpus.each_mut().map(|cpu| {
                let pause = cpu.run(until);
                (
                    pause,
                    cpu.registers(),
                    cpu.cycles(),
                    std::mem::take(&mut cpu.hardware_mut().0.log),
                )
            });
            assert_eq!(fast, reference, "seed {seed}, slice {slice}");
            if matches!(fast.0, Pause::CycleLimit | Pause::Jammed) {
                break fast.0;
            }
        };
        let [reference, fast] = cpus.each_ref().map(|cpu| cpu.memory().bytes());
        if fast != reference {
            let first = (0..0x10000).find(|&address| fast[address] != reference[address]);
            panic!("seed {seed}, slice {slice}: memory differs at {first:04X?}");
        }
        let (pc, event) = (cpus[0].registers().pc, random.random_range(0..100));
        for cpu in &mut cpus {
            match event {
                _ if slice == 20 || slice == 70 => cpu.translate_now(),
                0 => cpu.set_trap(pc, true),
                1 => load(cpu, &overlay, MAIN),
                10..20 if slice > 70 => {
                    cpu.hardware_mut().1.ram_mut()[usize::from(DIAL)] = pc as u8
                }
                _ if event < 10 || pause == Pause::Jammed => load(cpu, &image, MAIN),
                _ => {}
            }
        }
    }
    assert_eq!(xval::cpu::translation_failure(), None);
}

/// `XVAL_SEEDS=100000 cargo test --release agreement` fuzzes for longer.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("XVAL_SEEDS").map_or(80, |count| count.parse().unwrap())
}

#[test]
pub fn on_random_programs() {
    seeds()
        .into_par_iter()
        .for_each(|seed| compare_cores(seed, random_program));
}

#[test]
pub fn on_random_bytes() {
    // Without the opcodes that jam, random bytes run for long enough to be translated.
    let without_jams = |generator: &mut Generator| {
        let unjammed = |byte: u8| {
            if byte & 0x0F == 0x02 && byte != 0xA2 {
                byte ^ 0x07
            } else {
                byte
            }
        };
        random_bytes(generator).into_iter().map(unjammed).collect()
    };
    seeds()
        .into_par_iter()
        .for_each(|seed| compare_cores(seed, without_jams));
}
