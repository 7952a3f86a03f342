//! The fast core against the reference, on random programs and on random bytes.

use rand::prelude::*;
use rayon::prelude::*;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen::prelude::wasm_bindgen as test;
use xval::cpu::{
    Access, Core, Cpu, Devices, HIGH_SIZE, HIGH_START, HighMap, IO_START, Memory, Pause, Registers,
    TranslationStatistics,
};

use super::programs::{
    DIAL, Generator, HANDLER, HIGH_SWITCHES, PAUSE_SWITCHES, POINTERS, POLLED, SCRIBBLE_SWITCH,
    STACK_PAGE_ROUTINE, TIMER, ZERO_PAGE_ROUTINE,
};

const ROM_ROUTINES: u16 = 0xD400;
const HIGH_RAM_ROUTINES: u16 = 0xE400;
const RAM_ROUTINES: u16 = 0x0800;
const MAIN: u16 = 0x3000;
const TIMER_PHASE: u64 = 211;
const SLICES: usize = 120;

/// Devices that remember every access, switch high memory, and change RAM.
#[derive(Clone, Default)]
struct Recorder {
    log: Vec<(Access, Option<u8>)>,
    pausing: bool,
}

impl Recorder {
    fn touch(&mut self, access: Access, value: Option<u8>, memory: &mut Memory) {
        let Access { address, cycle } = access;
        self.log.push((access, value));
        self.pausing |= PAUSE_SWITCHES.contains(&address);
        if HIGH_SWITCHES.contains(&address) {
            let [reads_ram, writes_ram, second_bank] = [1, 2, 4].map(|bit| address & bit != 0);
            memory.map_high(HighMap {
                reads_ram,
                writes_ram,
                second_bank,
            });
        } else if address == SCRIBBLE_SWITCH {
            let ram = memory.ram_mut();
            ram[cycle as usize % 12] = ram[1].wrapping_add(ram[2]);
        }
        if cycle % 3 == 0 {
            memory.set_latch(cycle as u8);
        } else {
            memory.set_quiet_latch(cycle as u8);
        }
    }
}

fn is_ready(cycle: u64) -> bool {
    cycle % 61 >= 40
}

impl Devices for Recorder {
    fn read(&mut self, access: Access, memory: &mut Memory) -> u8 {
        if access.address == POLLED && !is_ready(access.cycle) {
            return access.cycle as u8 & 0x7F;
        } else if access.address == POLLED {
            return access.cycle as u8 | 0x80;
        } else if access.address == TIMER {
            return (access.cycle / TIMER_PHASE * 0x80 + access.cycle % 0x80) as u8;
        } else if access.address < IO_START + 0x100 {
            self.touch(access, None, memory);
        }
        (access.cycle * 37) as u8
    }

    fn write(&mut self, access: Access, value: u8, memory: &mut Memory) {
        self.touch(access, Some(value), memory);
    }

    fn poll(&mut self, first: Access, period: u32, patience: u32) -> Option<(u8, u32)> {
        let mut looks = (0..=patience)
            .step_by(period as usize)
            .map(|waited| (first.cycle + u64::from(waited), waited));
        let (cycle, waited) = looks
            .find(|look| is_ready(look.0))
            .filter(|_| first.address == POLLED)?;
        Some((cycle as u8 | 0x80, waited))
    }

    fn steady(&self, Access { address, cycle }: Access, top_bit: bool) -> u32 {
        let is_so = address == TIMER && (cycle / TIMER_PHASE % 2 == 1) == top_bit;
        u32::from(is_so) * (TIMER_PHASE - cycle % TIMER_PHASE) as u32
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
        STACK_PAGE_ROUTINE,
        &generator.stack_page_routine(),
    );
    place(&mut image, HANDLER, &generator.handler());
    place(
        &mut image,
        ROM_ROUTINES,
        &generator.routines(ROM_ROUTINES, 4),
    );
    place(
        &mut image,
        HIGH_RAM_ROUTINES,
        &generator.routines(HIGH_RAM_ROUTINES, 3),
    );
    place(
        &mut image,
        RAM_ROUTINES,
        &generator.routines(RAM_ROUTINES, 3),
    );
    place(&mut image, MAIN, &generator.main_loop(MAIN));
    let pointers = [
        0x4000, 0x40F0, 0x5080, 0x4800, 0x6000, 0xBFC0, 0xCFC0, 0xFFF0, 0x0004_u16, 0xC0F0,
    ];
    place(
        &mut image,
        POINTERS.into(),
        pointers.map(u16::to_le_bytes).as_flattened(),
    );
    place(
        &mut image,
        0xFFFC,
        [MAIN, HANDLER].map(u16::to_le_bytes).as_flattened(),
    );
    image
}

/// Runs both cores in slices of random length, with translations, traps and reloads between them.
/// Returns what the fast core did, and the cycles that it did it in.
fn compare_cores(seed: u64, make: fn(&mut Generator) -> Vec<u8>) -> (TranslationStatistics, u64) {
    let mut generator = Generator::new(seed);
    let image = make(&mut generator);
    let overlay = make(&mut Generator::new(!seed));
    let random = &mut generator.random;
    let rom: &[u8; HIGH_SIZE] = image[usize::from(HIGH_START)..].try_into().unwrap();
    // The second bank has other code than the ROM, and the rest the same.
    let high_ram = [&rom[..0x1000], &overlay[0xD000..0xE000], &rom[0x1000..]].concat();
    let load = |cpu: &mut Cpu<Recorder>, image: &[u8], pc| {
        let memory = cpu.hardware_mut().1;
        memory
            .ram_mut()
            .copy_from_slice(&image[..usize::from(IO_START)]);
        memory.set_high_ram(high_ram[..].try_into().unwrap());
        memory.show_rom();
        cpu.reset();
        cpu.set_registers(Registers {
            pc,
            ..cpu.registers()
        });
    };
    let mut cpus =
        [Core::Reference, Core::Fast].map(|core| Cpu::new(rom, Recorder::default(), core));
    cpus.iter_mut().for_each(|cpu| load(cpu, &image, MAIN));
    let mut last_trap = 0;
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
        let [reference, fast] = cpus.each_ref().map(|cpu| cpu.memory().high_ram());
        assert!(
            fast == reference,
            "seed {seed}, slice {slice}: the RAM behind the ROM differs"
        );
        let (pc, event) = (cpus[0].registers().pc, random.random_range(0..100));
        for cpu in &mut cpus {
            match event {
                _ if slice == 20 || slice == 70 => cpu.translate_now(),
                2 => cpu.set_strays(Some(|address| address % 3 == 0)),
                3 => cpu.set_strays(None),
                4 => cpu.set_trap(last_trap, false),
                0 => cpu.set_trap(pc, true),
                1 => load(cpu, &overlay, MAIN),
                10..20 if slice > 70 => {
                    cpu.hardware_mut().1.ram_mut()[usize::from(DIAL)] = pc as u8
                }
                _ if event < 10 || pause == Pause::Jammed => load(cpu, &image, MAIN),
                _ => {}
            }
        }
        if event == 0 {
            last_trap = pc;
        }
    }
    assert_eq!(xval::cpu::translation_failure(), None);
    (cpus[1].translation_statistics(), cpus[1].cycles())
}

/// `XVAL_SEEDS=100000 cargo test --release agreement` fuzzes for longer.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("XVAL_SEEDS").map_or(80, |count| count.parse().unwrap())
}

/// Compares the cores for each seed, and checks that at least `share` of the cycles were translated.
fn fuzz(make: fn(&mut Generator) -> Vec<u8>, share: f64) -> Vec<TranslationStatistics> {
    let (runs, cycles): (Vec<_>, Vec<_>) = seeds()
        .into_par_iter()
        .map(|seed| compare_cores(seed, make))
        .unzip();
    let translated: u64 = runs.iter().map(|run| run.translated_cycles).sum();
    let found = translated as f64 / cycles.iter().sum::<u64>() as f64;
    assert!(found >= share, "only {found} of the cycles were translated");
    runs
}

#[test]
pub fn on_random_programs() {
    let runs = fuzz(random_program, 0.3);
    let features = |run: &TranslationStatistics| {
        [
            ("inlined calls", run.inlined_calls),
            ("unrolled loops", run.unrolled_loops),
            ("if-conversions", run.if_conversions),
            ("packed loops", run.packed_loops),
            ("bus accesses", run.bus_accesses),
            ("polling loops", run.polling_loops),
            ("waiting loops", run.waiting_loops),
            ("decimal sums", run.decimal_sums),
            ("variants", run.variants),
        ]
    };
    for (index, (name, _)) in features(&runs[0]).into_iter().enumerate() {
        let having = runs.iter().filter(|run| features(run)[index].1 > 0).count();
        assert!(having * 4 >= runs.len(), "only {having} runs had {name}");
    }
}

#[test]
pub fn on_many_calls() {
    let calling = |generator: &mut Generator| {
        let mut image = random_program(generator);
        place(&mut image, MAIN, &generator.many_calls(MAIN));
        image
    };
    let runs = fuzz(calling, 0.3);
    let paired = runs
        .iter()
        .filter(|run| run.paired_calls > 0 && run.merged_returns > 0)
        .count();
    assert!(
        paired * 2 >= runs.len(),
        "only {paired} runs paired calls and merged returns"
    );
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
    fuzz(without_jams, 0.1);
}
