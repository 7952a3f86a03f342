//! The whole computer, as the host drives it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::board::Board;
use super::disk::DiskActivity;
use super::keyboard::Keyboard;
use super::language_card::LanguageCard;
use super::rom::Rom;
use super::switches::VideoSwitches;
use super::text;
use crate::cpu::{
    Access, Core, Cpu, Devices, HIGH_START, IO_START, Pause, Registers, TranslationStatistics,
};
use crate::disk::Disk;

/// The Monitor routine through which every Apple II+ ROM waits for a key.
pub const KEYIN: u16 = 0xFD1B;
/// A fifth of a second from power-on, in which a ROM starts up and a tiny program ends.
const START_UP_CYCLES: u64 = 200_000;

/// How a machine is built. The default is the paper's: 48K and no cards.
#[derive(Clone, Copy, Debug, Default)]
pub struct Config {
    /// The processor core.
    pub core: Core,
    /// Adds the 16K language card.
    pub language_card: bool,
    /// Makes the game port and the floating bus read as 0, as they do in recorded test cases.
    pub quiet_io: bool,
}

/// Why [`Machine::run_until`] returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The cycles are used up.
    CycleLimit,
    /// The next instruction is at an address given to [`Machine::stop_at`]. Running again passes it.
    Address(u16),
    /// The ROM is about to wait for a key, and none is typed. Running again lets it wait.
    WaitingForKey,
    /// A program has just looked for a key in vain. See [`Machine::stop_on_poll`].
    KeyboardPolled,
    /// A JAM opcode has halted the processor.
    Jammed,
    /// The next instruction is where a stray jump has led. See [`Machine::stop_on_stray`].
    Strayed,
}

/// One moment of a machine: everything but its ROM and the host's stops.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MachineState {
    registers: Registers,
    cycles: u64,
    jammed: bool,
    ram: Vec<u8>,
    board: Board,
}

impl MachineState {
    /// Cycles since power-on.
    pub fn cycles(&self) -> u64 {
        self.cycles
    }

    /// Whether a state read from outside is one that [`Machine::restore`] can take.
    pub fn is_whole(&self) -> bool {
        self.ram.len() == usize::from(IO_START)
            && self.cycles < 1 << 62
            && self
                .board
                .language_card
                .as_ref()
                .is_none_or(LanguageCard::is_whole)
    }
}

/// An Apple II+. Cloning one is cheap, and clones share their translated code across threads.
#[derive(Clone)]
pub struct Machine {
    pub(super) cpu: Cpu<Board>,
    stops: BTreeSet<u16>,
    rom: Rom,
}

impl Machine {
    /// A machine just switched on, with zeroed RAM.
    pub fn new(rom: &Rom, config: Config) -> Self {
        let board = Board {
            language_card: config.language_card.then(LanguageCard::default),
            quiet_io: config.quiet_io,
            ..Board::default()
        };
        let mut cpu = Cpu::new(rom.bytes(), board, config.core);
        let (board, memory) = cpu.hardware_mut();
        board.connect(memory);
        cpu.set_trap(KEYIN, true);
        cpu.reset();
        cpu.expect_cold(START_UP_CYCLES);
        Self {
            cpu,
            stops: BTreeSet::new(),
            rom: rom.clone(),
        }
    }

    /// Runs until something stops it, or to the first instruction boundary at or after `cycle`.
    ///
    /// The last thousand cycles or so before a limit are interpreted, so long runs are the quickest.
    pub fn run_until(&mut self, cycle: u64) -> Stop {
        loop {
            let pause = self.cpu.run(cycle);
            if let Some(stop) = self.stop_for(pause) {
                return stop;
            }
        }
    }

    /// Runs for at most `cycles` more cycles, finishing the last instruction.
    pub fn run_for(&mut self, cycles: u64) -> Stop {
        self.run_until(self.cycles().saturating_add(cycles))
    }

    /// Executes exactly one instruction, whatever stops are set.
    pub fn step(&mut self) {
        if self.registers().pc == KEYIN {
            self.with_keyboard(Keyboard::begin_wait);
        }
        self.cpu.step();
    }

    fn stop_for(&mut self, pause: Pause) -> Option<Stop> {
        let pc = self.registers().pc;
        match pause {
            Pause::CycleLimit => Some(Stop::CycleLimit),
            Pause::Device => Some(Stop::KeyboardPolled),
            Pause::Jammed => Some(Stop::Jammed),
            Pause::Strayed => Some(Stop::Strayed),
            Pause::Trap if pc != KEYIN => Some(Stop::Address(pc)),
            Pause::Trap => {
                let began_waiting = self.with_keyboard(Keyboard::begin_wait);
                let asked_for = self.stops.contains(&pc).then_some(Stop::Address(pc));
                asked_for.or(began_waiting.then_some(Stop::WaitingForKey))
            }
        }
    }

    /// Stops before each instruction at `address`. A new stop in hot code means translating it again.
    pub fn stop_at(&mut self, address: u16) {
        self.stops.insert(address);
        self.cpu.set_trap(address, true);
    }

    /// Whether [`Machine::stop_at`] is in force at `address`.
    pub fn has_stop(&self, address: u16) -> bool {
        self.stops.contains(&address)
    }

    /// Undoes [`Machine::stop_at`].
    pub fn clear_stop(&mut self, address: u16) {
        self.stops.remove(&address);
        self.cpu.set_trap(address, address == KEYIN);
    }

    /// Stops with [`Stop::Strayed`] when a JMP or JSR in the 48K of RAM has landed on a ROM address that
    /// `strays` is true of. It costs no speed.
    pub fn stop_on_stray(&mut self, strays: Option<fn(u16) -> bool>) {
        self.cpu.set_strays(strays);
    }

    /// Stops when a program, by PEEK, WAIT or machine code, finds no key. The ROM's own looks for
    /// Ctrl-C and Ctrl-S don't count.
    pub fn stop_on_poll(&mut self, on: bool) {
        let (board, memory) = self.cpu.hardware_mut();
        board.probes.stop_on_poll = on;
        board.show_latch(memory);
    }

    /// Translates all the code that the fast core has seen run, hot or not. It translates what is hot
    /// unasked; tests and benchmarks use this to know that it has.
    pub fn translate_now(&mut self) {
        self.cpu.translate_now();
    }

    /// What the fast core has done. All zeros on the reference core.
    pub fn translation_statistics(&self) -> TranslationStatistics {
        self.cpu.translation_statistics()
    }

    /// Presses RESET.
    pub fn reset(&mut self) {
        self.with_keyboard(Keyboard::reset);
        let cycle = self.cycles();
        if let Some(card) = &mut self.cpu.hardware_mut().0.disk_card {
            card.reset(cycle);
        }
        self.cpu.reset();
    }

    /// Puts a disk in drive 0 or 1, with a Disk II controller in slot 6. Before the first run, drive 0 then boots.
    pub fn insert_disk(&mut self, drive: usize, disk: Disk) {
        let card = &mut self.cpu.hardware_mut().0.disk_card;
        card.get_or_insert_default().insert(drive, disk);
    }

    /// The disk in drive 0 or 1, with all that has been written to it.
    pub fn disk(&self, drive: usize) -> Option<&Disk> {
        self.cpu.devices().disk_card.as_ref()?.disk(drive)
    }

    /// What the disk controller is doing.
    pub fn disk_activity(&self) -> DiskActivity {
        let card = self.cpu.devices().disk_card.as_ref();
        card.map_or(DiskActivity::Stopped, |card| card.activity(self.cycles()))
    }

    fn with_keyboard<T>(&mut self, change: impl FnOnce(&mut Keyboard) -> T) -> T {
        let (board, memory) = self.cpu.hardware_mut();
        board.with_keyboard(memory, change)
    }

    /// Types 7-bit codes, a newline as RETURN. Each key waits until the ROM or a program asks for
    /// one, so none is lost.
    pub fn type_keys(&mut self, keys: impl AsRef<[u8]>) {
        let codes = keys
            .as_ref()
            .iter()
            .map(|&key| if key == b'\n' { b'\r' } else { key });
        self.with_keyboard(|keyboard| keyboard.type_ahead(codes));
    }

    /// Presses a key this instant, replacing any in the latch: the way to deliver Ctrl-C or Ctrl-S.
    pub fn press_key(&mut self, key: u8) {
        self.with_keyboard(|keyboard| keyboard.press(key));
    }

    /// Forgets the typed keys that haven't reached the latch.
    pub fn discard_typed_keys(&mut self) {
        self.with_keyboard(Keyboard::discard_typed_ahead);
    }

    /// How many keys the machine has yet to take, the one in the latch included.
    pub fn keys_pending(&self) -> usize {
        self.cpu.devices().keyboard.keys_pending()
    }

    /// Whether the ROM is waiting for a key.
    pub fn is_waiting_for_key(&self) -> bool {
        self.cpu.devices().keyboard.is_awaited()
    }

    /// Turns paddle 0-3 to a position, or unplugs it.
    pub fn set_paddle(&mut self, paddle: usize, position: Option<u8>) {
        self.cpu.hardware_mut().0.game_port.paddles[paddle] = position;
    }

    /// The position of paddle 0-3, if it is plugged in.
    pub fn paddle(&self, paddle: usize) -> Option<u8> {
        self.cpu.devices().game_port.paddles[paddle]
    }

    /// Presses or releases button 0-2.
    pub fn set_button(&mut self, button: usize, pressed: bool) {
        self.cpu.hardware_mut().0.game_port.buttons[button] = pressed;
    }

    /// The cycles at which the speaker has toggled since the last call. The first call starts recording.
    pub fn take_speaker_toggles(&mut self) -> Vec<u64> {
        self.cpu
            .hardware_mut()
            .0
            .probes
            .speaker_toggles
            .replace(Vec::new())
            .unwrap_or_default()
    }

    /// The video mode.
    pub fn video_switches(&self) -> VideoSwitches {
        self.cpu.devices().video
    }

    /// The 24 rows of the selected text page, without trailing spaces.
    pub fn screen_text(&self) -> Vec<String> {
        text::lines(self.memory(), self.video_switches().page2)
    }

    /// What the processor sees at every address, without touching any device.
    #[inline]
    pub fn memory(&self) -> &[u8; 0x10000] {
        self.cpu.memory().bytes()
    }

    /// The byte at `address`.
    #[inline]
    pub fn peek(&self, address: u16) -> u8 {
        self.memory()[usize::from(address)]
    }

    /// The two bytes at `address`, low first.
    #[inline]
    pub fn peek_word(&self, address: u16) -> u16 {
        u16::from_le_bytes([self.peek(address), self.peek(address.wrapping_add(1))])
    }

    /// Writes bytes from `address` on, as the processor would, soft switches included.
    pub fn poke(&mut self, address: u16, bytes: &[u8]) {
        let cycle = self.cycles();
        let (board, memory) = self.cpu.hardware_mut();
        for (address, &value) in (address..=u16::MAX).zip(bytes) {
            if !memory.write_ram(address, value) {
                board.write(Access { address, cycle }, value, memory);
            }
        }
        memory.settle();
    }

    /// Its ROM.
    pub fn rom(&self) -> &Rom {
        &self.rom
    }

    /// Whether `address` is in the ROM now, rather than in RAM, I/O or the language card.
    pub fn is_rom(&self, address: u16) -> bool {
        address >= HIGH_START && self.cpu.memory().shows_rom()
    }

    /// The processor's registers.
    #[inline]
    pub fn registers(&self) -> Registers {
        self.cpu.registers()
    }

    /// After [`Stop::Jammed`], the address of the opcode: the program counter has already passed it.
    pub(crate) fn jam_address(&self) -> u16 {
        self.registers().pc.wrapping_sub(1)
    }

    /// Loads the processor's registers.
    pub fn set_registers(&mut self, registers: Registers) {
        if registers.pc != self.registers().pc {
            self.with_keyboard(Keyboard::reset);
        }
        self.cpu.set_registers(registers);
    }

    /// Cycles since power-on.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.cpu.cycles()
    }

    /// This moment, to return to with [`Machine::restore`].
    pub fn state(&self) -> MachineState {
        let mut board = Board {
            probes: Default::default(),
            ..self.cpu.devices().clone()
        };
        if let Some(card) = &mut board.language_card {
            card.save_ram(self.cpu.memory());
        }
        if let Some(card) = &mut board.disk_card {
            card.settle();
        }
        MachineState {
            registers: self.registers(),
            cycles: self.cycles(),
            jammed: self.cpu.is_jammed(),
            ram: self.memory()[..usize::from(IO_START)].to_vec(),
            board,
        }
    }

    /// Returns to a moment, keeping the ROM, the stops and the translated code.
    /// A stop at that very instruction counts as already reported.
    ///
    /// # Panics
    /// Unless [`MachineState::is_whole`].
    pub fn restore(&mut self, state: &MachineState) {
        self.cpu
            .resume_from(state.registers, state.cycles, state.jammed);
        let (board, memory) = self.cpu.hardware_mut();
        *board = Board {
            probes: std::mem::take(&mut board.probes),
            ..state.board.clone()
        };
        memory.ram_mut().copy_from_slice(&state.ram);
        if let Some(card) = &mut board.language_card {
            card.restore_ram(memory);
        }
        board.connect(memory);
        // The state may date from just before the trap that offers KEYIN its key.
        if state.registers.pc == KEYIN {
            self.with_keyboard(Keyboard::begin_wait);
        }
    }
}
