//! What each of the 256 opcodes is, for both cores and the disassembler.

use super::registers::flag;

/// An operation, documented or not.
#[rustfmt::skip]
#[allow(clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    ADC, AND, ASL, BCC, BCS, BEQ, BIT, BMI, BNE, BPL, BRK, BVC, BVS, CLC, CLD, CLI, CLV, CMP, CPX,
    CPY, DEC, DEX, DEY, EOR, INC, INX, INY, JMP, JSR, LDA, LDX, LDY, LSR, NOP, ORA, PHA, PHP, PLA,
    PLP, ROL, ROR, RTI, RTS, SBC, SEC, SED, SEI, STA, STX, STY, TAX, TAY, TSX, TXA, TXS, TYA,
    ALR, ANC, ANE, ARR, DCP, ISC, JAM, LAS, LAX, LXA, RLA, RRA, SAX, SBX, SHA, SHX, SHY, SLO, SRE, TAS,
}

/// An addressing mode.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    Implied,
    Accumulator,
    Immediate,
    Relative,
    ZeroPage,
    ZeroPageX,
    ZeroPageY,
    Absolute,
    AbsoluteX,
    AbsoluteY,
    Indirect,
    IndexedIndirectX,
    IndirectIndexedY,
}

#[rustfmt::skip]
const OPERATIONS: [Op; 256] = { use Op::*; [
    BRK, ORA, JAM, SLO, NOP, ORA, ASL, SLO, PHP, ORA, ASL, ANC, NOP, ORA, ASL, SLO,
    BPL, ORA, JAM, SLO, NOP, ORA, ASL, SLO, CLC, ORA, NOP, SLO, NOP, ORA, ASL, SLO,
    JSR, AND, JAM, RLA, BIT, AND, ROL, RLA, PLP, AND, ROL, ANC, BIT, AND, ROL, RLA,
    BMI, AND, JAM, RLA, NOP, AND, ROL, RLA, SEC, AND, NOP, RLA, NOP, AND, ROL, RLA,
    RTI, EOR, JAM, SRE, NOP, EOR, LSR, SRE, PHA, EOR, LSR, ALR, JMP, EOR, LSR, SRE,
    BVC, EOR, JAM, SRE, NOP, EOR, LSR, SRE, CLI, EOR, NOP, SRE, NOP, EOR, LSR, SRE,
    RTS, ADC, JAM, RRA, NOP, ADC, ROR, RRA, PLA, ADC, ROR, ARR, JMP, ADC, ROR, RRA,
    BVS, ADC, JAM, RRA, NOP, ADC, ROR, RRA, SEI, ADC, NOP, RRA, NOP, ADC, ROR, RRA,
    NOP, STA, NOP, SAX, STY, STA, STX, SAX, DEY, NOP, TXA, ANE, STY, STA, STX, SAX,
    BCC, STA, JAM, SHA, STY, STA, STX, SAX, TYA, STA, TXS, TAS, SHY, STA, SHX, SHA,
    LDY, LDA, LDX, LAX, LDY, LDA, LDX, LAX, TAY, LDA, TAX, LXA, LDY, LDA, LDX, LAX,
    BCS, LDA, JAM, LAX, LDY, LDA, LDX, LAX, CLV, LDA, TSX, LAS, LDY, LDA, LDX, LAX,
    CPY, CMP, NOP, DCP, CPY, CMP, DEC, DCP, INY, CMP, DEX, SBX, CPY, CMP, DEC, DCP,
    BNE, CMP, JAM, DCP, NOP, CMP, DEC, DCP, CLD, CMP, NOP, DCP, NOP, CMP, DEC, DCP,
    CPX, SBC, NOP, ISC, CPX, SBC, INC, ISC, INX, SBC, NOP, SBC, CPX, SBC, INC, ISC,
    BEQ, SBC, JAM, ISC, NOP, SBC, INC, ISC, SED, SBC, NOP, ISC, NOP, SBC, INC, ISC,
]};

#[inline]
pub(crate) const fn decode(opcode: u8) -> (Op, Mode) {
    const MODES: [Mode; 256] = {
        let (mut modes, mut opcode) = ([Mode::Implied; 256], 0);
        while opcode < 256 {
            modes[opcode] = mode(opcode as u8);
            opcode += 1;
        }
        modes
    };
    (OPERATIONS[opcode as usize], MODES[opcode as usize])
}

/// The low five bits of an opcode give its mode, with a few exceptions.
const fn mode(opcode: u8) -> Mode {
    let indexes_by_y = opcode & 0xC2 == 0x82;
    match opcode & 0x1F {
        0x00 if opcode == 0x20 => Mode::Absolute,
        0x00 | 0x02 if opcode >= 0x80 => Mode::Immediate,
        0x01 | 0x03 => Mode::IndexedIndirectX,
        0x04..=0x07 => Mode::ZeroPage,
        0x09 | 0x0B => Mode::Immediate,
        0x0A if opcode < 0x80 => Mode::Accumulator,
        0x0C if opcode == 0x6C => Mode::Indirect,
        0x0C..=0x0F => Mode::Absolute,
        0x10 => Mode::Relative,
        0x11 | 0x13 => Mode::IndirectIndexedY,
        0x14..=0x17 if indexes_by_y => Mode::ZeroPageY,
        0x14..=0x17 => Mode::ZeroPageX,
        0x19 | 0x1B => Mode::AbsoluteY,
        0x1C.. if indexes_by_y => Mode::AbsoluteY,
        0x1C.. => Mode::AbsoluteX,
        _ => Mode::Implied,
    }
}

/// The flag that a branch opcode tests, and whether it branches when that flag is set.
#[inline(always)]
pub(super) fn branch_condition(opcode: u8) -> (u8, bool) {
    let tested = [flag::NEGATIVE, flag::OVERFLOW, flag::CARRY, flag::ZERO];
    (tested[usize::from(opcode >> 6)], opcode & 0x20 != 0)
}

impl Op {
    /// If it changes its operand in place: how, and what it then does with the new value.
    #[inline(always)]
    pub fn modification(self) -> Option<(Self, Self)> {
        use Op::*;
        Some(match self {
            ASL | LSR | ROL | ROR | INC | DEC => (self, NOP),
            SLO => (ASL, ORA),
            RLA => (ROL, AND),
            SRE => (LSR, EOR),
            RRA => (ROR, ADC),
            DCP => (DEC, CMP),
            ISC => (INC, SBC),
            _ => return None,
        })
    }
}

impl Mode {
    /// The length in bytes of an instruction.
    pub fn length(self) -> u16 {
        match self {
            Self::Implied | Self::Accumulator => 1,
            Self::Absolute | Self::AbsoluteX | Self::AbsoluteY | Self::Indirect => 3,
            _ => 2,
        }
    }

    /// Whether its index can carry into the next page. The chip reads from the uncarried address first
    /// when it does, and before every write.
    #[inline(always)]
    pub fn can_cross_page(self) -> bool {
        matches!(
            self,
            Self::AbsoluteX | Self::AbsoluteY | Self::IndirectIndexedY
        )
    }
}
