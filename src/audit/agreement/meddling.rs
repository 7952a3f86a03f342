//! What POKE, machine code, a disk system or a drawing does to BASIC behind its back.

use std::ops::Range;

use super::compare;
use crate::applesoft::address::{self, word};
use crate::applesoft::twin::{Changes, Code, Reach, StackChange, Store};
use crate::applesoft::{Real, Rnd, Variables};
use crate::machine::Machine;

/// The zero page and the stack.
const LOW_MEMORY: usize = 0x200;
const STACK: usize = 0x100;
const HIRES_PAGE_SIZE: usize = 0x2000;
const SEED: Range<u16> = address::RND_SEED..address::RND_SEED + 5;
/// The cells that the interpreter relies on, and whose effects the twin does not model.
const WORKING_CELLS: [Range<u16>; 5] = [
    address::TEMPORARIES_END..address::RND_SEED,
    address::ERROR_TEXT..address::ERROR_TEXT + 2,
    address::ERROR_STACK..address::ERROR_STACK + 1,
    address::FLASH_BIT + 1..address::STATEMENT_STACK + 1,
    STACK as u16..LOW_MEMORY as u16,
];

/// What has had the run of memory during a statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meddler {
    Poke(u16),
    Drawing,
    MachineCode,
    DiskCommand,
}

/// The machine as a statement began.
pub(super) struct Before {
    low_memory: [u8; LOW_MEMORY],
    pub stack: u8,
}

impl Before {
    pub fn new() -> Self {
        Self {
            low_memory: [0; LOW_MEMORY],
            stack: 0,
        }
    }

    #[inline]
    pub fn note(&mut self, machine: &Machine) {
        self.low_memory
            .copy_from_slice(&machine.memory()[..LOW_MEMORY]);
        self.stack = machine.registers().s;
    }

    fn differs(&self, machine: &Machine, cells: Range<usize>) -> bool {
        self.low_memory[cells.clone()] != machine.memory()[cells]
    }

    /// The pairs at two pointers, if either has changed.
    fn moved(&self, machine: &Machine, pointers: [u16; 2]) -> Option<[u16; 2]> {
        let now = pointers.map(|pointer| machine.peek_word(pointer));
        (now != pointers.map(|pointer| word(&self.low_memory, pointer))).then_some(now)
    }
}

pub(super) fn rnd_of(machine: &Machine) -> Rnd {
    Rnd::from_packed(std::array::from_fn(|at| {
        machine.peek(SEED.start + at as u16)
    }))
}

pub(super) fn is_program_changed(machine: &Machine, code: &Code) -> bool {
    // Of the final link, only the high byte counts.
    let (lines, link) = code.image.split_at(code.image.len() - 2);
    let memory = &machine.memory()[Code::ORIGIN.into()..];
    !memory.starts_with(lines) || memory[lines.len() + 1] != link[1]
}

impl Meddler {
    pub fn of(reach: Reach) -> Option<Self> {
        match reach {
            Reach::Poke(address) => Some(Self::Poke(address)),
            Reach::Hires => Some(Self::Drawing),
            Reach::MachineCode => Some(Self::MachineCode),
            Reach::Undefined(_) => None,
        }
    }

    /// As the subject of a sentence.
    pub fn name(self) -> String {
        match self {
            Self::Poke(address) => format!("POKE {address}"),
            Self::Drawing => "drawing on the hi-res page".into(),
            Self::MachineCode => "machine code".into(),
            Self::DiskCommand => "a disk command".into(),
        }
    }

    /// Whether it runs code that may do anything.
    pub fn is_code(self) -> bool {
        matches!(self, Self::MachineCode | Self::DiskCommand)
    }

    fn range(self, machine: &Machine) -> Range<usize> {
        let page = usize::from(machine.peek(address::HIRES_PAGE)) << 8;
        match self {
            Self::Poke(address) => address.into()..usize::from(address) + 1,
            Self::Drawing => page..page + HIRES_PAGE_SIZE,
            Self::MachineCode | Self::DiskCommand => 0..address::RAM_END.into(),
        }
    }

    fn overlaps(self, machine: &Machine, cells: &Range<u16>) -> bool {
        let range = self.range(machine);
        range.start < cells.end.into() && usize::from(cells.start) < range.end
    }

    /// What it has changed of the program or its variables, if anything.
    pub fn damage(self, machine: &Machine, code: &Code, store: &Store<Real>) -> Option<String> {
        let pointer = |at| machine.peek_word(at);
        let regions = [
            address::PROGRAM_START..address::CURRENT_LINE,
            Code::ORIGIN..Code::ORIGIN + code.image.len() as u16,
            pointer(address::VARIABLES_START)..pointer(address::ARRAYS_END),
            pointer(address::STRINGS_START)..pointer(address::HIMEM),
        ];
        if !regions.iter().any(|region| self.overlaps(machine, region)) {
            None
        } else if is_program_changed(machine, code) {
            Some("the program's text".into())
        } else {
            compare::any_variable(store, Variables::new(machine.memory()), &[])
        }
    }

    /// Whether it may have changed how the interpreter works, in a way that shows only later.
    pub fn may_have_upset_basic(self, machine: &Machine, before: &Before) -> bool {
        if !self.is_code() {
            return WORKING_CELLS
                .iter()
                .any(|cells| self.overlaps(machine, cells));
        }
        let [chrget, pointer, seed, start, temporaries] = [
            address::CHRGET,
            address::TEXT_POINTER,
            address::RND_SEED,
            address::PROGRAM_START,
            address::TEMPORARIES_END,
        ]
        .map(usize::from);
        // The byte above the stack pointer is the last one pushed.
        let frames = STACK + 1 + usize::from(before.stack.max(machine.registers().s))..LOW_MEMORY;
        let cells = [
            chrget..pointer,
            pointer + 2..seed,
            start..start + 2,
            temporaries..temporaries + 1,
            frames,
        ];
        cells
            .into_iter()
            .any(|cells| before.differs(machine, cells))
            || before
                .moved(machine, [address::VARIABLES_START, address::HIMEM])
                .is_some()
    }

    /// The settings that it has changed, which the twin can take over. These are the twin's own.
    pub fn changes(
        self,
        machine: &Machine,
        before: &Before,
        is_trapping: bool,
        rnd: Rnd,
    ) -> Changes {
        let is_armed = machine.peek(address::ONERR_FLAG) >= 0x80;
        let data = before.moved(machine, [address::DATA_POINTER, address::DATA_LINE]);
        Changes {
            is_trapping: Some(is_armed).filter(|_| self.is_code() && is_armed != is_trapping),
            data: data.map(|[pointer, line]| (pointer, line)),
            memory: before.moved(machine, [address::VARIABLES_START, address::HIMEM]),
            stack: None,
            rnd: self
                .overlaps(machine, &SEED)
                .then(|| rnd_of(machine))
                .filter(|now| *now != rnd),
        }
    }
}

/// What machine code has done that moved the stack pointer, if it is a known thing. `empty` is its value under RUN.
pub(super) fn stack_change(machine: &Machine, before: &Before, empty: u8) -> Option<StackChange> {
    match machine.registers().s {
        stack if stack == machine.peek(address::ERROR_STACK) => Some(StackChange::Repaired),
        stack if stack >= empty => Some(StackChange::Emptied),
        stack if stack < before.stack => Some(StackChange::Littered),
        _ => None,
    }
}
