//! Types raw keys from power-on and records the result, for comparison with another ROM or emulator.

use serde::{Deserialize, Serialize};

use super::follow::SLICE;
use crate::applesoft::address;
use crate::machine::{Machine, Stop, VideoSwitches, text};

const HIRES_PAGE_SIZE: usize = 0x2000;

/// What a machine did with some keys.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// Why the machine stopped.
    pub end: RecordEnd,
    /// The low seven bits of every character sent to the screen from the first key on, with RETURN as a newline.
    pub output: String,
    /// The rows of text page 1.
    pub screen: Vec<String>,
    /// CRC-32 of the 960 bytes of those rows, in hexadecimal.
    pub text_crc: String,
    /// CRC-32 of hi-res page 1.
    pub hires1_crc: String,
    /// CRC-32 of hi-res page 2.
    pub hires2_crc: String,
    /// The video mode.
    pub switches: VideoSwitches,
    /// Cycles from the last key to the end.
    pub cycles_after_last_key: u64,
}

/// Why a [`Record`] ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordEnd {
    /// The ROM awaits a key, and none is left.
    Waiting,
    /// The cycles ran out, or the processor jammed.
    Limit,
}

/// Presses the next of `keys` each time the ROM waits for one, until none is left or `max_cycles` have passed.
///
/// Records are comparable if the machine is new and built with [`quiet_io`](crate::machine::Config::quiet_io).
pub fn record(machine: &mut Machine, keys: &[u8], max_cycles: u64) -> Record {
    record_while(machine, keys, max_cycles, |_| true)
}

/// As [`record`], asking `goes_on` every few million cycles and at the caller's stops. If it says no, the record ends as at the limit.
pub fn record_while(
    machine: &mut Machine,
    keys: &[u8],
    max_cycles: u64,
    mut goes_on: impl FnMut(&mut Machine) -> bool,
) -> Record {
    let limit = machine.cycles().saturating_add(max_cycles);
    let mut keys = keys.iter();
    let mut last_key = None;
    let mut output = String::new();
    machine.stop_at(address::COUT1);
    let mut slice_end = machine.cycles() + SLICE;
    let end = loop {
        match machine.run_until(limit.min(slice_end)) {
            Stop::Address(address::COUT1) if last_key.is_some() => {
                match machine.registers().a & 0x7F {
                    b'\r' => output.push('\n'),
                    code => output.push(code.into()),
                }
            }
            Stop::WaitingForKey => {
                let Some(&key) = keys.next() else {
                    break RecordEnd::Waiting;
                };
                machine.type_keys([key]);
                last_key = Some(machine.cycles());
            }
            Stop::CycleLimit if machine.cycles() < limit && goes_on(machine) => slice_end += SLICE,
            Stop::Address(address) if address != address::COUT1 && !goes_on(machine) => {
                break RecordEnd::Limit;
            }
            Stop::CycleLimit | Stop::Jammed | Stop::Strayed => break RecordEnd::Limit,
            Stop::Address(_) | Stop::KeyboardPolled => {}
        }
    };
    machine.clear_stop(address::COUT1);
    let memory = machine.memory();
    let crc = |bytes: &[u8]| format!("{:08x}", crc32fast::hash(bytes));
    let hires_crc = |page: u16| crc(&memory[page.into()..][..HIRES_PAGE_SIZE]);
    Record {
        end,
        output,
        screen: text::lines(memory, false),
        text_crc: crc(&(0..text::ROWS)
            .map(|row| text::row(memory, row, false))
            .collect::<Vec<_>>()
            .concat()),
        hires1_crc: hires_crc(address::HIRES_PAGE_1),
        hires2_crc: hires_crc(address::HIRES_PAGE_2),
        switches: machine.video_switches(),
        cycles_after_last_key: machine.cycles() - last_key.unwrap_or(0),
    }
}
