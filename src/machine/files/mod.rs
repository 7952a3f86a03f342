//! The file card: DOS 3.3's commands with no DOS, over a [`Storage`] of the host's files.
//!
//! The card sits in slot 6 and takes the Monitor's hooks as DOS does, so it serves any compatible ROM. It only
//! ever reads its storage. What a program writes stays in the machine, and so is cloned, saved and stepped
//! back with it, until the host copies it out.
//!
//! ```
//! use std::collections::BTreeMap;
//! use std::sync::Arc;
//!
//! use xval::applesoft::Program;
//! use xval::harness::{self, Batch, Equipment};
//! use xval::machine::{Config, Rom};
//!
//! let files = BTreeMap::from([("data".to_owned(), b"21\n".to_vec())]);
//! let equipment = Equipment { files: Some(Arc::new(files)), ..Equipment::default() };
//! let mut machine = equipment.machine(&Rom::built_in(), Config::default());
//! harness::await_prompt(&mut machine, 1_000_000)?;
//! harness::load(&mut machine, &Program::read(br#"
//!     10 D$ = CHR$(4): PRINT D$"OPEN DATA": PRINT D$"READ DATA": INPUT N
//!     20 PRINT D$"OPEN RESULT": PRINT D$"WRITE RESULT": PRINT 2 * N: PRINT D$"CLOSE""#)?)?;
//! harness::start(&mut machine)?;
//! harness::run(&mut machine, &mut Batch::default(), u64::MAX)?;
//! let changes = machine.changed_files();
//! assert_eq!(changes["RESULT"].as_ref().unwrap().contents(), b"42\n");
//! # Ok::<(), anyhow::Error>(())
//! ```

mod bus;
mod command;
mod error;
mod execute;
mod hooks;
mod name;
mod program;
mod storage;
mod store;
mod text_file;

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::bus::Bus;
pub(crate) use self::command::{Command, Verb};
pub(crate) use self::error::MESSAGES;
use self::error::{DosError, Failure};
use self::hooks::{Flow, Position};
pub use self::storage::{ChangedFile, Changes, Listed, MAX_FILE_SIZE, Storage};
use self::store::Store;
use self::text_file::TextFile;
use crate::applesoft::address::{
    COLD_START, COUT1, DISK_ERROR, HIMEM, INPUT_HOOK, OUTPUT_HOOK, STRINGS_START, WARM_PROMPT,
};
use crate::cpu::Memory;
use crate::machine::KEYIN;

const ROM: &[u8; 256] = include_bytes!(concat!(env!("OUT_DIR"), "/file-card.rom"));
/// Where in the card's page its registers lie: A, X, Y, S and the address to go on from.
const PORTS: usize = 0xF0;
const PORT_S: usize = 3;

// The ROM's entries.
const BOOT: u16 = 0xC608;
pub(super) const OUTPUT: u16 = 0xC60B;
const INPUT: u16 = 0xC60E;
const RESUME: u16 = 0xC611;
const RECONNECT: u16 = 0xC614;
const WARM_START: u16 = 0xC617;
const DOS_ROUTINE: u16 = 0xC61A;
/// The card can't do what was asked, for a reason that no DOS error would tell.
pub(crate) const TROUBLE: u16 = 0xC61D;
const RTS: u16 = 0xC620;

const RESET_VECTOR: u16 = 0x03F2;
/// DOS's vectors in page 3.
const VECTORS: [(u16, u16); 7] = [
    (0x03D0, WARM_START),
    (0x03D3, BOOT),
    (0x03D6, DOS_ROUTINE),
    (0x03D9, DOS_ROUTINE),
    (0x03DC, DOS_ROUTINE),
    (0x03E3, DOS_ROUTINE),
    (0x03EA, RECONNECT),
];
const USUAL_BUFFERS: u8 = 3;

/// What to do once the card has shown what it has to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Next {
    /// Return to the hook's caller, with its registers.
    #[default]
    Return,
    Jump(u16),
    /// Call the first address, then jump to the second.
    CallThenJump(u16, u16),
    /// Have BASIC trap or report this error.
    Raise(u8),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct FileCard {
    ports: [u8; 6],
    /// The devices behind the card, for output and input.
    devices: [u16; 2],
    /// BASIC is making its cold start, after which memory is set aside as DOS would have it.
    is_starting: bool,
    position: Position,
    flow: Flow,
    /// MON's letters, as bits.
    monitored: u8,
    buffers: u8,
    /// The record that a command last named. As under DOS, B without R counts from there, in any file.
    record: u16,
    open: Vec<TextFile>,
    exec: Option<TextFile>,
    store: Store,
    /// Characters on their way to the output device, what follows them, and the caller's A, X and Y.
    to_show: VecDeque<u8>,
    next: Next,
    caller: [u8; 3],
    trouble: String,
}

impl FileCard {
    pub fn connect(&mut self, storage: Arc<dyn Storage>) {
        self.store.connect(storage);
    }

    pub fn forget_changes(&mut self) {
        self.store.forget_changes();
    }

    pub fn begin_line(&mut self) {
        self.position = Position::LineStart;
    }

    pub fn changes(&self) -> Changes {
        self.store.changes(&self.open)
    }

    /// Why the machine has come to [`TROUBLE`].
    pub fn trouble(&self) -> &str {
        &self.trouble
    }

    pub fn read(&self, offset: u8) -> u8 {
        let offset = usize::from(offset);
        *self
            .ports
            .get(offset.wrapping_sub(PORTS))
            .unwrap_or(&ROM[offset])
    }

    pub fn write(&mut self, offset: u8, value: u8, memory: &mut Memory) {
        let port = usize::from(offset).wrapping_sub(PORTS);
        if let Some(cell) = self.ports.get_mut(port) {
            *cell = value;
        }
        if port == PORT_S {
            let [a, x, y, s, ..] = self.ports;
            let mut bus = Bus { memory, a, x, y, s };
            let entry = bus.pull_return_address().wrapping_sub(3);
            let [low, high] = self.serve(entry, &mut bus).to_le_bytes();
            self.ports = [bus.a, bus.x, bus.y, bus.s, low, high];
        }
    }

    /// Does an entry's work, and returns the address to go on from.
    fn serve(&mut self, entry: u16, bus: &mut Bus) -> u16 {
        if entry != RESUME {
            self.caller = [bus.a, bus.x, bus.y];
            self.to_show.clear();
            self.take_hooks(bus);
        }
        let outcome = match entry {
            BOOT => self.start(),
            OUTPUT => self.output(bus),
            INPUT => self.input(bus),
            RESUME => Ok(self.next),
            WARM_START => Ok(self.warm_start()),
            DOS_ROUTINE => Err(Failure::Trouble(
                "the program calls DOS's own routines, which only a disk with DOS has".into(),
            )),
            TROUBLE => Err(DosError::Io.into()),
            _ => Ok(Next::Return),
        };
        self.next = outcome.unwrap_or_else(|failure| self.fail(failure, bus));
        self.go_on(bus)
    }

    fn go_on(&mut self, bus: &mut Bus) -> u16 {
        [bus.a, bus.x, bus.y] = self.caller;
        if let Some(code) = self.to_show.pop_front() {
            let is_last = self.to_show.is_empty() && self.next == Next::Return && code == bus.a;
            if !is_last {
                bus.push_return_address(RESUME);
            }
            bus.a = code;
            return self.devices[0];
        }
        match self.next {
            Next::Return => RTS,
            Next::Jump(address) => address,
            Next::CallThenJump(routine, address) => {
                bus.push_return_address(address);
                routine
            }
            Next::Raise(code) => {
                (bus.a, bus.x) = (3, code);
                DISK_ERROR
            }
        }
    }

    /// Puts the card in front of whatever devices the hooks have been given.
    fn take_hooks(&mut self, bus: &mut Bus) {
        let hooks = [(OUTPUT_HOOK, OUTPUT), (INPUT_HOOK, INPUT)];
        for (device, (hook, entry)) in self.devices.iter_mut().zip(hooks) {
            if bus.word(hook) != entry {
                *device = bus.word(hook);
                bus.set_word(hook, entry);
            }
        }
    }

    fn start(&mut self) -> Result<Next, Failure> {
        self.close_all();
        (self.is_starting, self.monitored, self.exec) = (true, 0, None);
        (self.devices, self.position) = ([COUT1, KEYIN], Position::LineStart);
        Ok(Next::Jump(COLD_START))
    }

    fn finish_starting(&mut self, bus: &mut Bus) {
        const JMP: u8 = 0x4C;
        for (vector, entry) in VECTORS {
            bus.set(vector, JMP);
            bus.set_word(vector + 1, entry);
        }
        bus.set_word(RESET_VECTOR, WARM_START);
        bus.set(RESET_VECTOR + 2, (WARM_START >> 8) as u8 ^ 0xA5);
        self.set_buffers(USUAL_BUFFERS, bus);
    }

    fn warm_start(&mut self) -> Next {
        (self.flow, self.position, self.exec) = (Flow::Console, Position::LineStart, None);
        Next::Jump(WARM_PROMPT)
    }

    /// Leaves BASIC the memory that it would have under DOS with this many file buffers.
    fn set_buffers(&mut self, buffers: u8, bus: &mut Bus) {
        const BUFFERS_END: u16 = 0x9CF9;
        const BUFFER_SIZE: u16 = 595;
        self.buffers = buffers;
        for pointer in [HIMEM, STRINGS_START] {
            bus.set_word(pointer, BUFFERS_END - BUFFER_SIZE * u16::from(buffers));
        }
    }
}
