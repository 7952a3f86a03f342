//! The reference core: the `mos6502` crate, corrected to make every bus access of the real chip.
//!
//! Addresses are resolved here, with their dummy accesses, and the crate does the operation.
//! Each access is one cycle.

use mos6502::Variant;
use mos6502::cpu::CPU;
use mos6502::instruction::{AddressingMode as Mode, Instruction as Op, Nmos6502, OpInput};
use mos6502::registers::{StackPointer, Status};

use super::decimal;
use super::registers::{Registers, branch_condition, flag};

const STACK_PAGE: u16 = 0x0100;
const RESET_CYCLES: u64 = 7;
/// Chips differ in what ANE and LXA mix into the accumulator; this is the commonest value.
const UNSTABLE_BITS: u8 = 0xEE;

/// Whatever the processor's address and data lines are wired to.
pub trait Bus {
    /// The byte at `address`, read when `cycle` cycles have gone by.
    fn read(&mut self, address: u16, cycle: u64) -> u8;
    /// Writes `value` when `cycle` cycles have gone by.
    fn write(&mut self, address: u16, value: u8, cycle: u64);
}

/// Counts the accesses to a bus.
#[derive(Clone)]
struct Clocked<B> {
    bus: B,
    cycles: u64,
    /// The last byte on the data lines.
    data: u8,
    /// A read-modify-write instruction writes the old value before the new.
    write_twice: bool,
    /// That old value.
    replaced: u8,
}

impl<B: Bus> Clocked<B> {
    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.data = self.bus.read(address, self.cycles);
        self.cycles += 1;
        self.data
    }

    #[inline(always)]
    fn write(&mut self, address: u16, value: u8) {
        self.bus.write(address, value, self.cycles);
        self.cycles += 1;
        self.data = value;
    }
}

impl<B: Bus> mos6502::memory::Bus for Clocked<B> {
    #[inline(always)]
    fn get_byte(&mut self, address: u16) -> u8 {
        self.read(address)
    }

    #[inline(always)]
    fn set_byte(&mut self, address: u16, value: u8) {
        if std::mem::take(&mut self.write_twice) {
            self.replaced = self.data;
            self.write(address, self.data);
        }
        self.write(address, value);
    }
}

/// An NMOS 6502 that interprets one instruction at a time, on any [`Bus`].
#[derive(Clone)]
pub struct Reference<B: Bus> {
    chip: CPU<Clocked<B>, Nmos6502>,
    jammed: bool,
}

impl<B: Bus> Reference<B> {
    /// A processor with cleared registers, not yet reset.
    pub fn new(bus: B) -> Self {
        let bus = Clocked {
            bus,
            cycles: 0,
            data: 0,
            write_twice: false,
            replaced: 0,
        };
        let mut core = Self {
            chip: CPU::new(bus, Nmos6502),
            jammed: false,
        };
        core.set_registers(Registers::default());
        core
    }

    /// The bus.
    #[inline]
    pub fn bus(&self) -> &B {
        &self.chip.memory.bus
    }

    /// The bus, to change.
    #[inline]
    pub fn bus_mut(&mut self) -> &mut B {
        &mut self.chip.memory.bus
    }

    /// Cycles since power-on.
    #[inline]
    pub fn cycles(&self) -> u64 {
        self.chip.memory.cycles
    }

    #[inline]
    pub(super) fn set_cycles(&mut self, cycles: u64) {
        self.chip.memory.cycles = cycles;
    }

    /// Whether a JAM opcode has halted the processor. Only a reset releases it.
    #[inline]
    pub fn is_jammed(&self) -> bool {
        self.jammed
    }

    pub(super) fn set_jammed(&mut self, jammed: bool) {
        self.jammed = jammed;
    }

    /// The registers.
    #[inline]
    pub fn registers(&self) -> Registers {
        let chip = &self.chip.registers;
        Registers {
            pc: chip.program_counter,
            a: chip.accumulator,
            x: chip.index_x,
            y: chip.index_y,
            s: chip.stack_pointer.0,
            p: chip.status.bits(),
        }
    }

    /// Loads the registers. The two status bits that the chip doesn't store are ignored.
    #[inline]
    pub fn set_registers(&mut self, registers: Registers) {
        let chip = &mut self.chip.registers;
        chip.program_counter = registers.pc;
        chip.accumulator = registers.a;
        chip.index_x = registers.x;
        chip.index_y = registers.y;
        chip.stack_pointer = StackPointer(registers.s);
        self.set_status(registers.p);
    }

    /// Pulls the reset line.
    pub fn reset(&mut self) {
        let finished = self.cycles() + RESET_CYCLES;
        self.chip.reset();
        self.set_cycles(finished);
        self.jammed = false;
    }

    /// Executes one instruction; while jammed, lets one cycle pass.
    #[inline]
    pub fn step(&mut self) {
        if self.jammed {
            self.chip.memory.cycles += 1;
            return;
        }
        let opcode = self.fetch();
        let Some((op, mode)) = Nmos6502::decode(opcode) else {
            return self.step_unstable(opcode);
        };
        match mode {
            Mode::Implied | Mode::Accumulator => self.step_implied(op, mode),
            Mode::Immediate => {
                let value = self.fetch();
                self.execute(op, mode, OpInput::UseImmediate(value));
            }
            Mode::Relative => self.step_branch(opcode, op),
            Mode::Absolute if op == Op::JSR => self.step_call(),
            _ => self.step_addressed(op, mode),
        }
    }

    #[inline(always)]
    fn set_status(&mut self, status: u8) {
        self.chip.registers.status =
            Status::from_bits_truncate(status & !flag::BREAK | flag::UNUSED);
    }

    #[inline(always)]
    fn read(&mut self, address: u16) -> u8 {
        self.chip.memory.read(address)
    }

    #[inline(always)]
    fn fetch(&mut self) -> u8 {
        let pc = self.chip.registers.program_counter;
        self.chip.registers.program_counter = pc.wrapping_add(1);
        self.read(pc)
    }

    #[inline(always)]
    fn fetch_address(&mut self) -> u16 {
        u16::from_le_bytes([self.fetch(), self.fetch()])
    }

    /// Reads a pointer, whose second byte never lies on the next page.
    #[inline(always)]
    fn read_pointer(&mut self, at: u16) -> u16 {
        u16::from_le_bytes([self.read(at), self.read(same_page(at, at.wrapping_add(1)))])
    }

    fn stack_address(&self) -> u16 {
        STACK_PAGE | u16::from(self.chip.registers.stack_pointer.0)
    }

    #[inline(always)]
    fn step_implied(&mut self, op: Op, mode: Mode) {
        self.read(self.chip.registers.program_counter);
        if matches!(op, Op::PLA | Op::PLP | Op::RTS | Op::RTI) {
            self.read(self.stack_address());
        }
        self.chip
            .execute_instruction((op, mode, OpInput::UseImplied));
        match op {
            Op::RTS => _ = self.read(self.chip.registers.program_counter.wrapping_sub(1)),
            Op::PLP | Op::RTI => self.set_status(self.registers().p),
            Op::JAM => self.jammed = true,
            _ => {}
        }
    }

    #[inline(always)]
    fn step_branch(&mut self, opcode: u8, op: Op) {
        let offset = self.fetch().cast_signed();
        let Registers { pc: next, p, .. } = self.registers();
        let (tested, when_set) = branch_condition(opcode);
        if (p & tested != 0) != when_set {
            return;
        }
        self.read(next);
        let distance = i16::from(offset).cast_unsigned();
        self.chip
            .execute_instruction((op, Mode::Relative, OpInput::UseRelative(distance)));
        let target = self.chip.registers.program_counter;
        if same_page(next, target) != target {
            self.read(same_page(next, target));
        }
    }

    /// JSR fetches its high byte last, after the push that may have overwritten it.
    #[inline(always)]
    fn step_call(&mut self) {
        let low = self.fetch();
        self.read(self.stack_address());
        for byte in self.chip.registers.program_counter.to_be_bytes() {
            self.chip.memory.write(self.stack_address(), byte);
            self.chip.registers.stack_pointer.decrement();
        }
        self.chip.registers.program_counter = u16::from_le_bytes([low, self.fetch()]);
    }

    #[inline(always)]
    fn step_addressed(&mut self, op: Op, mode: Mode) {
        use Op::*;
        let modifies = matches!(
            op,
            ASL | LSR | ROL | ROR | INC | DEC | SLO | SRE | RLA | RRA | DCP | ISC
        );
        let address = self.resolve(mode, modifies || op == STA);
        if matches!(op, NOPZ | NOPZX | NOPA | NOPAX) {
            self.read(address);
        } else {
            self.chip.memory.write_twice = modifies;
            self.execute(
                op,
                mode,
                OpInput::UseAddress {
                    address,
                    page_crossed: false,
                },
            );
        }
    }

    /// The operand's address, after the accesses that the chip makes on the way to it.
    #[inline(always)]
    fn resolve(&mut self, mode: Mode, writes: bool) -> u16 {
        let Registers { x, y, .. } = self.registers();
        let (base, index) = match mode {
            Mode::ZeroPage => return self.fetch().into(),
            Mode::ZeroPageX => return self.zero_page_indexed(x),
            Mode::ZeroPageY => return self.zero_page_indexed(y),
            Mode::Absolute => return self.fetch_address(),
            Mode::AbsoluteX => (self.fetch_address(), x),
            Mode::AbsoluteY => (self.fetch_address(), y),
            Mode::IndirectIndexedY => {
                let pointer = self.fetch().into();
                (self.read_pointer(pointer), y)
            }
            Mode::IndexedIndirectX => {
                let pointer = self.zero_page_indexed(x);
                return self.read_pointer(pointer);
            }
            _ => {
                let pointer = self.fetch_address();
                return self.read_pointer(pointer);
            }
        };
        let address = base.wrapping_add(index.into());
        let uncarried = same_page(base, address);
        if writes || uncarried != address {
            self.read(uncarried);
        }
        address
    }

    #[inline(always)]
    fn zero_page_indexed(&mut self, index: u8) -> u16 {
        let base = self.fetch();
        self.read(base.into());
        base.wrapping_add(index).into()
    }

    #[inline(always)]
    fn execute(&mut self, op: Op, mode: Mode, input: OpInput) {
        if self.registers().p & flag::DECIMAL != 0 || op == Op::XAA {
            self.execute_corrected(op, mode, input);
        } else {
            self.chip.execute_instruction((op, mode, input));
        }
    }

    #[cold]
    fn execute_corrected(&mut self, op: Op, mode: Mode, input: OpInput) {
        let before = self.registers();
        self.chip.execute_instruction((op, mode, input));
        let (operand, mut after) = (self.chip.memory.data, self.registers());
        let carry = before.p & flag::CARRY;
        match op {
            Op::XAA => return self.load(Op::LDA, (before.a | UNSTABLE_BITS) & before.x & operand),
            Op::ADC => after.p = decimal::add_status(after.p, before.a, operand, carry),
            Op::RRA => {
                // The carry that went in is the bit that the rotation pushed out.
                let rotated_out = self.chip.memory.replaced & 1;
                after.p = decimal::add_status(after.p, before.a, operand, rotated_out);
            }
            Op::SBC | Op::USBC | Op::ISC => {
                after.p = decimal::subtract_status(after.p, before.a, operand, carry);
            }
            Op::ARR => decimal::adjust_rotated_and(&mut after, before.a & operand),
            _ => {}
        }
        self.set_registers(after);
    }

    fn load(&mut self, op: Op, value: u8) {
        self.chip
            .execute_instruction((op, Mode::Immediate, OpInput::UseImmediate(value)));
    }

    /// The six opcodes that the crate leaves out: LXA, and the stores masked by their own address.
    #[cold]
    fn step_unstable(&mut self, opcode: u8) {
        let Registers { a, x, y, .. } = self.registers();
        let (mode, index, value) = match opcode {
            0x93 => (Mode::IndirectIndexedY, y, a & x),
            0x9B | 0x9F => (Mode::AbsoluteY, y, a & x),
            0x9C => (Mode::AbsoluteX, x, y),
            0x9E => (Mode::AbsoluteY, y, x),
            _ => {
                let value = (a | UNSTABLE_BITS) & self.fetch();
                self.load(Op::LDA, value);
                return self.load(Op::LDX, value);
            }
        };
        if opcode == 0x9B {
            self.chip.registers.stack_pointer = StackPointer(value);
        }
        let address = self.resolve(mode, true);
        let [low, high] = address.to_le_bytes();
        let [_, base_high] = address.wrapping_sub(index.into()).to_le_bytes();
        let value = value & base_high.wrapping_add(1);
        let high = if high == base_high { high } else { value };
        self.chip
            .memory
            .write(u16::from_le_bytes([low, high]), value);
    }
}

/// `address` moved to the page of `page`: where the chip looks before it has added a carry.
#[inline(always)]
fn same_page(page: u16, address: u16) -> u16 {
    page & 0xFF00 | address & 0x00FF
}
