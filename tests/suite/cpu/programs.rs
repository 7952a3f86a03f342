//! Random 6502 programs that keep running, made of the things that the fast core treats specially.

use rand::prelude::*;
use rand_xoshiro::Xoshiro256PlusPlus;

/// These make the test devices pause.
pub const PAUSE_SWITCHES: std::ops::Range<u16> = 0xC010..0xC060;
/// The low three bits of these are those of a `HighMap`.
pub const HIGH_SWITCHES: std::ops::Range<u16> = 0xC080..0xC088;
/// This makes the devices read and write page zero.
pub const SCRIBBLE_SWITCH: u16 = 0xC0F8;
/// Reads of this have their top bit set only now and then.
pub const POLLED: u16 = 0xC0C4;
/// Reads of this keep their top bit for a while.
pub const TIMER: u16 = 0xC0C8;
/// Even addresses from here hold pointers, which programs seldom store to.
pub const POINTERS: u8 = 0x60;
/// Programs read this byte but leave it alone, so changing it makes them do what no profile has seen.
pub const DIAL: u8 = 0x50;
pub const ZERO_PAGE_ROUTINE: u16 = 0x00B0;

pub const STACK_PAGE_ROUTINE: u16 = 0x0130;
/// Where BRK leads.
pub const HANDLER: u16 = 0x0700;

const JSR: u8 = 0x20;
const JMP: u8 = 0x4C;
const RTS: u8 = 0x60;

pub struct Generator {
    pub random: Xoshiro256PlusPlus,
    origin: u16,
    code: Vec<u8>,
    /// Routines written so far, which later ones may call.
    routines: Vec<u16>,
    /// Addresses of harmless operands and opcodes, which later code may rewrite.
    operands: Vec<u16>,
    opcodes: Vec<u16>,
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(seed);
        Self {
            random,
            origin: 0,
            code: Vec::new(),
            routines: Vec::new(),
            operands: Vec::new(),
            opcodes: Vec::new(),
        }
    }

    /// A character fetcher of BASIC's kind, which steps its own operand.
    pub fn zero_page_routine(&mut self) -> Vec<u8> {
        self.routines.push(ZERO_PAGE_ROUTINE);
        vec![
            0xE6, 0xB7, 0xD0, 0x02, 0xE6, 0xB8, 0xAD, 0x00, 0xBF, 0xC9, 0x80, 0xB0, 0x01, 0x0A, RTS,
        ]
    }

    /// A routine in the stack page that pushes an opcode into its own path.
    pub fn stack_page_routine(&mut self) -> Vec<u8> {
        self.routines.push(STACK_PAGE_ROUTINE);
        let target = STACK_PAGE_ROUTINE as u8 + 13;
        vec![
            0xBA, 0x86, 0x41, 0xA2, target, 0x9A, 0xA5, DIAL, 0x29, 0x60, 0x09, 0x09, 0x48, 0x09,
            0x55, 0x65, 0x40, 0x85, 0x40, 0xA6, 0x41, 0x9A, RTS,
        ]
    }

    /// What BRK calls, to lie at `HANDLER`.
    pub fn handler(&mut self) -> Vec<u8> {
        self.origin = HANDLER;
        self.simple();
        self.emit(&[0x65, 0x01, 0x85, 0x02, 0x40]);
        std::mem::take(&mut self.code)
    }

    /// Subroutines to lie at `origin`.
    pub fn routines(&mut self, origin: u16, count: usize) -> Vec<u8> {
        self.origin = origin;
        for _ in 0..count {
            let start = self.here();
            self.statements(0);
            self.code.push(RTS);
            self.routines.push(start);
        }
        std::mem::take(&mut self.code)
    }

    /// An endless loop that calls every routine, to lie at `origin`.
    pub fn main_loop(&mut self, origin: u16) -> Vec<u8> {
        self.origin = origin;
        let stack_pointer = self.pick(&[0xFF, 0xF0, 0x80, 0x80, 0x0C, 0x01]);
        self.emit(&[0xA2, stack_pointer, 0x9A, 0xD8]);
        for routine in self.routines.clone() {
            self.absolute(JSR, routine);
            self.statement(2);
        }
        self.absolute(JMP, origin);
        std::mem::take(&mut self.code)
    }

    /// An endless loop of many calls, to short routines that now and then return to the wrong place.
    pub fn many_calls(&mut self, origin: u16) -> Vec<u8> {
        self.origin = origin;
        self.absolute(JMP, 0);
        let leaves = [(); 12].map(|()| self.leaf());
        let start = self.here();
        self.code[1..3].copy_from_slice(&start.to_le_bytes());
        for _ in 0..700 {
            let leaf = self.pick(&leaves);
            self.absolute(JSR, leaf);
        }
        self.emit(&[0xEA; 3]);
        self.absolute(JMP, start);
        std::mem::take(&mut self.code)
    }

    /// A subroutine that calls none. Returns its address.
    fn leaf(&mut self) -> u16 {
        let start = self.here();
        match self.random.random_range(0..12) {
            0 => self.emit(&[
                0x68, 0xD8, 0x18, 0x69, 0x03, 0xAA, 0x68, 0x69, 0x00, 0x48, 0x8A, 0x48,
            ]),
            1 => self.emit(&[0xF8]),
            2 => self.device(),
            3..8 => {
                let branch = self.random.random_range(0..8) << 5 | 0x10;
                self.emit(&[0x65, 0x01, 0x85, 0x01, branch, 0x01, RTS]);
                self.simple();
            }
            _ => self.simple(),
        }
        self.emit(&[RTS]);
        start
    }

    fn here(&self) -> u16 {
        self.origin + self.code.len() as u16
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        *choices.choose(&mut self.random).unwrap()
    }

    fn emit(&mut self, bytes: &[u8]) {
        self.code.extend(bytes);
    }

    fn absolute(&mut self, opcode: u8, address: u16) {
        self.code.push(opcode);
        self.code.extend(address.to_le_bytes());
    }

    fn variable(&mut self) -> u8 {
        self.random.random_range(0..12)
    }

    fn with_any_byte(&mut self, opcodes: &[u8]) {
        let bytes = [self.pick(opcodes), self.random.random()];
        self.emit(&bytes);
    }

    fn statements(&mut self, depth: u8) {
        for _ in 0..self.random.random_range(1..=6 - depth) {
            self.statement(depth + 1);
        }
    }

    fn statement(&mut self, depth: u8) {
        match self
            .random
            .random_range(if depth < 3 { 0..48 } else { 12..48 })
        {
            0..4 => self.skipping(|generator| generator.statements(depth)),
            4..7 => self.counted_loop(depth),
            7..9 => self.arithmetic_loop(),
            9..12 if !self.routines.is_empty() => {
                let routine = self.pick(&self.routines.clone());
                self.absolute(JSR, routine);
            }
            12..15 => self.multi_byte(),
            15..21 => self.indexed(),
            21..23 => self.stack_trick(),
            23 | 40 => self.device(),
            45..48 => self.waiting_loop(),
            41 => self.emit(&[0x00, 0xEA]),
            42 => self.undocumented(),
            43 => self.steered(),
            44 => {
                self.emit(&[0xF8]);
                self.statement(depth.max(2));
                self.multi_byte();
                self.emit(&[0xD8]);
            }
            28 => self.skipping(|generator| generator.emit(&[0x24, DIAL, 0x65, DIAL])),
            // An indexed read that is now and then a device's, between two writes of every flag.
            29 => self.emit(&[
                0x65, 0x01, 0x90, 0x01, 0xE8, 0xBD, 0x20, 0xBF, 0x18, 0x65, 0x02,
            ]),
            24..26 => self.rewrite(),
            26 => {
                let mode = self.pick(&[0xF8, 0xD8, 0xD8]);
                self.emit(&[mode, 0x65, 0x01, 0xE5, 0x02, 0xD8]);
            }
            27 => self.with_any_byte(&[0x04, 0xA7, 0x0B, 0x4B, 0x6B, 0xCB, 0x80, 0xEB]),
            _ => self.simple(),
        }
    }

    fn simple(&mut self) {
        let bytes = match self.random.random_range(0..3) {
            0 => {
                self.operands.push(self.here() + 1);
                self.opcodes.push(self.here());
                let constant = self.random.random();
                vec![
                    self.pick(&[
                        0x09, 0x29, 0x49, 0x69, 0xA9, 0xC9, 0xE9, 0xA0, 0xA2, 0xC0, 0xE0,
                    ]),
                    self.pick(&[0, 1, 0x80, 0xFF, constant]),
                ]
            }
            1 => vec![self.pick(&[
                0x0A, 0x2A, 0x4A, 0x6A, 0x18, 0x38, 0x58, 0x78, 0xB8, 0xAA, 0xA8, 0x8A, 0x98, 0xE8,
                0xC8, 0xCA, 0x88, 0xEA, 0xBA,
            ])],
            _ => {
                let opcode = self.random.random_range(0..8) << 5 | self.pick(&[5, 5, 6]);
                vec![
                    self.pick(&[opcode, opcode, opcode, 0x24, 0x84, 0xA4, 0xC4, 0xE4]),
                    self.variable(),
                ]
            }
        };
        self.emit(&bytes);
    }

    fn indexed(&mut self) {
        let operation = self.random.random_range(0..8) << 5;
        let base = self.pick(&[
            0x0000, 0x00F0, 0x01C0, 0x4080, 0x4100, 0xBF80, 0xC0E8, 0xCF80, 0xD0C0, 0xFFC0,
        ]);
        let pointer = POINTERS + 2 * self.pick(&[0, 1, 2, 3, 4, 5, 6, 7, 9]);
        let stores_anywhere = operation == 0x80 && base < 0x4000;
        match self.random.random_range(0..7) {
            0 | 1 => self.emit(&[operation | 0x11, pointer]),
            2 => self.emit(&[0xA2, 0x02, operation | 0x01, pointer]),
            3 => self.emit(&[
                0x29,
                0x07,
                0xAA,
                operation | (0x15 + (base >> 7 & 1) as u8),
                0xFE,
            ]),
            4 => self.absolute(operation | 0x0D, base),
            _ if stores_anywhere => self.absolute(0xFE, 0x4080),
            5 => self.absolute(operation | 0x1D, base),
            _ => self.absolute(operation | 0x19, base),
        }
    }

    /// A shift, sum or difference of several bytes.
    fn multi_byte(&mut self) {
        let (length, [left, right]) = (
            self.random.random_range(2..6),
            self.pick(&[[0, 6], [6, 0], [1, 7]]),
        );
        match self.pick(&[0x26, 0x66, 0x65, 0xE5]) {
            0x26 => (0..length).for_each(|byte| self.emit(&[0x26, left + byte])),
            0x66 => (0..length)
                .rev()
                .for_each(|byte| self.emit(&[0x66, left + byte])),
            opcode => {
                let carry = self.pick(&[0x18, 0x38, 0xEA]);
                self.emit(&[carry]);
                (0..length).for_each(|byte| {
                    self.emit(&[0xA5, left + byte, opcode, right + byte, 0x85, left + byte])
                });
            }
        }
    }

    /// A forward branch over whatever `body` writes, or two such paths.
    fn skipping(&mut self, body: impl FnOnce(&mut Self)) {
        let branch = self.random.random_range(0..8) << 5 | 0x10;
        let start = self.code.len() + 2;
        self.emit(&[branch, 0]);
        body(self);
        let has_other_side = self.random.random_bool(0.3);
        if has_other_side {
            self.absolute(JMP, 0);
        }
        let end = self.code.len();
        self.code[start - 1] = i8::try_from(end - start).unwrap_or(0).cast_unsigned();
        if has_other_side {
            self.simple();
            let join = self.here().to_le_bytes();
            self.code[end - 2..end].copy_from_slice(&join);
        }
    }

    fn close_loop(&mut self, count: &[u8], branch: u8, start: usize) {
        self.emit(count);
        let back = i8::try_from(start as isize - self.code.len() as isize - 2).unwrap_or(0);
        self.emit(&[branch, back.cast_unsigned()]);
    }

    fn counted_loop(&mut self, depth: u8) {
        let (counter, passes) = (0x20 + depth, self.random.random_range(1..6));
        self.emit(&[0xA9, passes, 0x85, counter]);
        let start = self.code.len();
        self.statements(depth);
        self.close_loop(&[0xC6, counter], 0xD0, start);
    }

    /// The shape of multiplication and division, or of copying a number.
    fn arithmetic_loop(&mut self) {
        let (passes, branch) = (self.pick(&[3, 8, 8, 24]), self.pick(&[0xD0, 0x10]));
        self.emit(&[0xA2, passes]);
        let start = self.code.len();
        for _ in 0..self.random.random_range(1..4) {
            match self.random.random_range(0..7) {
                0 => self.emit(&[0xB5, 0x30, 0x75, 0x00, 0x95, 0x30]),
                1 => self.skipping(|generator| generator.skipping(Self::multi_byte)),
                2 | 3 => self.skipping(Self::multi_byte),
                _ => self.multi_byte(),
            }
        }
        self.close_loop(&[0xCA], branch, start);
    }

    /// A loop that only passes the time, or very nearly one.
    fn waiting_loop(&mut self) {
        let (count, carry) = (
            self.pick(&[1, 2, 3, 5, 17, 40]),
            self.pick(&[0x38, 0x38, 0x18]),
        );
        let (up, [low, high]) = (0u8.wrapping_sub(count), TIMER.to_le_bytes());
        let counters: [(&[u8], &[u8]); 7] = [
            (&[0xA2, count], &[0xCA]),
            (&[0xA0, count], &[0x88]),
            (&[0xA2, up], &[0xE8]),
            (&[0xA0, up], &[0xC8]),
            (&[carry, 0xA5, DIAL, 0x29, count], &[0xE9, 0x01]),
            (&[0xA9, count, 0x85, 0x28], &[0xC6, 0x28]),
            (&[0xA9, up, 0x85, 0x28], &[0xE6, 0x28]),
        ];
        let (start, step) = self.pick(&counters);
        let looks: [&[u8]; 12] = [
            &[0xAD, low, high],
            &[0x2C, low, high],
            &[0xBD, low, high],
            &[0xAD, 0x00, 0xC0],
            &[0xA5, DIAL],
            &[0x24, DIAL],
            &[0xA5, DIAL, 0x29, 0x81],
            &[0xA5, 0x28],
            &[0xE4, DIAL],
            &[0x2A, 0x24, DIAL],
            &[0x38, 0x24, DIAL],
            &[0xEA],
        ];
        let (look, leaves) = (
            self.pick(&looks),
            self.pick(&[0x10, 0x30, 0x10, 0x30, 0xF0]),
        );
        let padding = &[0xEA; 2][..self.pick(&[0, 0, 1, 2])];
        self.emit(start);
        let head = self.code.len();
        match self.random.random_range(0..20) {
            0..8 => self.emit(padding),
            8..16 => self.emit(
                &[
                    look,
                    &[leaves, (padding.len() + step.len() + 2) as u8],
                    padding,
                ]
                .concat(),
            ),
            // The way in is halfway round.
            16..19 => {
                self.absolute(JMP, self.here() + 5 + step.len() as u16);
                self.emit(&[step, &[0xF0, look.len() as u8 + 2]].concat());
                return self.close_loop(look, leaves, head + 3);
            }
            _ => return self.close_loop(look, leaves, head),
        }
        self.close_loop(step, 0xD0, head);
    }

    fn stack_trick(&mut self) {
        let [low, high] = (self.here() + 6).to_le_bytes();
        match self.random.random_range(0..6) {
            0 => self.emit(&[0xA9, high, 0x48, 0xA9, low, 0x48, RTS]),
            1 => self.emit(&[0x48, 0xBA, 0xFE, 0x01, 0x01, 0x68]),
            2 => self.emit(&[0x48, 0x28, 0xD8]),
            3 => self.emit(&[0x08, 0x68, 0x85, 0x03]),
            4 => {
                let [low, high] = (self.here() + 11).to_le_bytes();
                self.emit(&[
                    0xA9, low, 0x85, 0xFF, 0xA9, high, 0x85, 0x00, 0x6C, 0xFF, 0x00,
                ]);
            }
            _ => {
                self.emit(&[0x08]);
                self.simple();
                self.emit(&[0x28]);
            }
        }
    }

    fn device(&mut self) {
        let opcode = self.pick(&[0xAD, 0xAD, 0x2C, 0x8D, 0xEE]);
        let switch = HIGH_SWITCHES.start + self.pick(&[0, 0, 0, 1, 2, 3, 3, 3, 6, 7]);
        let address = self.pick(&[
            0xC000,
            0xC000,
            0xC070,
            PAUSE_SWITCHES.start,
            SCRIBBLE_SWITCH,
            switch,
            switch,
            0xC600,
        ]);
        if self.random.random_bool(0.15) {
            let (read, index) = self.pick(&[
                (0xAD, 0),
                (0x2C, 0),
                (0xBD, 0x60),
                (0xBC, 0x60),
                (0xBD, 0xF0),
            ]);
            self.emit(&[0xA2, index]);
            let (polled, branch) = self.pick(&[
                (POLLED, 0x10),
                (POLLED, 0x10),
                (POLLED, 0x30),
                (TIMER, 0x10),
                (TIMER, 0x30),
            ]);
            self.absolute(read, polled - u16::from(index));
            self.emit(&[branch, 0xFB]);
        } else if self.random.random_bool(0.2) {
            // A glance at the second bank, too short for it to be copied in.
            self.absolute(0x2C, HIGH_SWITCHES.end - 1);
            self.indexed();
            self.absolute(0x2C, switch);
        } else if self.random.random_bool(0.3) {
            self.emit(&[0xA2, 0x60]);
            let indexed = self.pick(&[0xBD, 0x9D, 0xFE]);
            self.absolute(indexed, address - 0x60);
        } else {
            self.absolute(opcode, address);
        }
    }

    fn undocumented(&mut self) {
        let (operation, variable) = (self.random.random_range(0..8) << 5, self.variable());
        let base = self.pick(&[0x4080, 0xBF80, 0xD0C0]);
        match self.random.random_range(0..4) {
            0 => self.emit(&[operation | 0x07, variable]),
            1 if operation != 0x80 => self.absolute(operation | 0x1B, base),
            2 => self.absolute(0x1C, base),
            _ => self.absolute(operation | 0x0F, base),
        }
    }

    /// A branch whose distance, or a call whose address, the program sets.
    fn steered(&mut self) {
        if self.random.random() || self.routines.is_empty() {
            self.emit(&[0xA5, DIAL, 0x29, 0x03]);
            self.absolute(0x8D, self.here() + 4);
            return self.emit(&[0x10, 0x00, 0xE8, 0xC8, 0x0A]);
        }
        let routines = self.routines.clone();
        let [first, second] = [(); 2].map(|()| self.pick(&routines).to_le_bytes());
        self.emit(&[
            0xA9, first[0], 0xA2, first[1], 0x24, DIAL, 0x10, 0x04, 0xA9, second[0], 0xA2,
            second[1],
        ]);
        let jump = self.here() + 6;
        self.absolute(0x8D, jump + 1);
        self.absolute(0x8E, jump + 2);
        self.absolute(JSR, u16::from_le_bytes(first));
    }

    /// Changes an operand, or turns one immediate instruction into another.
    fn rewrite(&mut self) {
        // Some instruction that is already there, or the very next.
        if self.random.random_bool(0.3) {
            self.emit(&[0xA5, DIAL, 0x29, 0x60, 0x09, 0x09, 0xA0, 0x00]);
            let store = self.pick(&[0x8D, 0x99]);
            self.absolute(store, self.here() + 3);
            // A running sum keeps one wrong result visible.
            return self.emit(&[0x09, 0x55, 0x65, 0x40, 0x85, 0x40]);
        }
        let Some(index) = (0..self.operands.len()).choose(&mut self.random) else {
            return;
        };
        if self.random.random() {
            let store = self.pick(&[0x8D, 0xEE]);
            self.absolute(store, self.operands[index]);
        } else {
            self.emit(&[0x29, 0x60, 0x09, 0x09, 0xA0, 0x00]);
            let store = self.pick(&[0x8D, 0x99]);
            self.absolute(store, self.opcodes[index]);
        }
    }
}
