//! The Monitor's cassette routines, on a processor wired to a tape recorder.

use xval::cpu::{Access, Core, Cpu, Devices, Memory, Pause, Registers};
use xval::rom;

const DATA: [u8; 6] = [0x00, 0xFF, 0xA5, 0x01, 0x80, 0x7E];

/// The cycles at which the signal changes, as recorded or to be played.
#[derive(Clone)]
struct Tape(Vec<u64>);

impl Devices for Tape {
    fn read(&mut self, Access { address, cycle }: Access, _: &mut Memory) -> u8 {
        if address == 0xC020 {
            self.0.push(cycle);
        }
        (self.0.partition_point(|&edge| edge <= cycle) << 7) as u8
    }

    fn write(&mut self, _: Access, _: u8, _: &mut Memory) {}
}

/// Runs a routine on the six bytes at $10FE until it reports, and says whether all was well.
fn transfer(routine: &str, tape: Tape, data: [u8; 6]) -> (bool, Tape, Vec<u8>) {
    let [pc, bell, error] = [routine, "BELL", "PRERR"].map(|name| rom::address_of(name).unwrap());
    // The routines need nothing below the Monitor, so that is filled with an opcode that jams.
    let mut image = *rom::IMAGE;
    image[..0x2800].fill(0x02);
    let mut cpu = Cpu::new(&image, tape, Core::Reference);
    let ram = cpu.hardware_mut().1.ram_mut();
    ram[0x3C..0x40].copy_from_slice(&[0xFE, 0x10, 0x03, 0x11]);
    ram[0x10FE..0x1104].copy_from_slice(&data);
    cpu.set_registers(Registers {
        pc,
        s: 0xFF,
        ..cpu.registers()
    });
    cpu.set_trap(bell, true);
    cpu.set_trap(error, true);
    assert_eq!(cpu.run(20_000_000), Pause::Trap);
    (
        cpu.registers().pc == bell,
        cpu.devices().clone(),
        cpu.memory().bytes()[0x10FE..0x1104].to_vec(),
    )
}

/// The format's half-cycles after the tone, in microseconds.
fn half_cycles(sum: u8) -> Vec<u64> {
    let bits = DATA
        .into_iter()
        .chain([sum])
        .flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1));
    [200, 250]
        .into_iter()
        .chain(bits.flat_map(|bit| [250 << bit; 2]))
        .collect()
}

fn right_sum() -> u8 {
    DATA.iter().fold(0xFF, |sum, byte| sum ^ byte)
}

#[test]
fn what_is_written_has_the_formats_timing_and_reads_back() {
    let (_, tape, _) = transfer("WRITE", Tape(Vec::new()), DATA);
    let lengths: Vec<_> = tape.0.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let expected = half_cycles(right_sum());
    let (tone, record) = lengths.split_at(lengths.len() - expected.len());
    assert!(tone.len() > 15_000 && tone.iter().all(|length| (650..680).contains(length)));
    assert!(
        record
            .iter()
            .zip(&expected)
            .all(|(length, wanted)| length.abs_diff(*wanted) < 90),
        "{record:?}"
    );
    let (good, _, data) = transfer("READ", tape, [0; 6]);
    assert_eq!((good, &data[..]), (true, &DATA[..]));
}

#[test]
fn a_tape_is_read_at_any_usual_speed_and_a_wrong_sum_is_reported() {
    for (percent, sum) in [(92, right_sum()), (112, right_sum()), (102, !right_sum())] {
        let mut now = 0;
        let lengths = [650; 1001].into_iter().chain(half_cycles(sum));
        let edges = lengths.map(|length| {
            now += length * percent / 100;
            now
        });
        let (good, _, data) = transfer("READ", Tape(edges.collect()), [0; 6]);
        assert_eq!((good, &data[..]), (sum == right_sum(), &DATA[..]));
    }
}
