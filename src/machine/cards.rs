//! The printer and the file card, as the board and the host meet them. Each has its registers in its own page.

use std::sync::Arc;

use super::Machine;
use super::board::Board;
use super::files::{Changes, OUTPUT, Storage, TROUBLE};
use super::printer::PRINT_HEAD;
use crate::applesoft::address::OUTPUT_HOOK;
use crate::cpu::{Memory, Registers};

const PRINTER_PAGE: u8 = 0xC1;
const FILE_CARD_PAGE: u8 = 0xC6;

impl Board {
    pub fn read_card(&self, address: u16) -> Option<u8> {
        match address.to_be_bytes() {
            [PRINTER_PAGE, offset] => Some(self.printer.as_ref()?.read(offset)),
            [FILE_CARD_PAGE, offset] => Some(self.file_card.as_ref()?.read(offset)),
            _ => None,
        }
    }

    pub fn write_card(&mut self, address: u16, value: u8, memory: &mut Memory) {
        match (
            address.to_be_bytes(),
            &mut self.printer,
            &mut self.file_card,
        ) {
            ([PRINTER_PAGE, offset], Some(printer), _) => printer.write(offset, value),
            ([FILE_CARD_PAGE, offset], _, Some(card)) => card.write(offset, value, memory),
            _ => {}
        }
    }
}

impl Machine {
    /// Puts a printer card in slot 1. A [`Follower`](crate::harness::Follower) reports what it prints.
    pub fn insert_printer(&mut self) {
        self.cpu.hardware_mut().0.printer.get_or_insert_default();
    }

    /// Whether there is a language card.
    pub fn has_language_card(&self) -> bool {
        self.cpu.devices().language_card.is_some()
    }

    /// Whether there is a printer.
    pub fn has_printer(&self) -> bool {
        self.cpu.devices().printer.is_some()
    }

    /// Whether the printer is about to print the character in A, at the cursor's column.
    #[inline]
    pub fn is_printing(&self) -> bool {
        self.registers().pc == PRINT_HEAD && self.has_printer()
    }

    /// Puts the [file card](super::files) in slot 6, before the first run, or gives a restored card its files again.
    pub fn insert_files(&mut self, storage: Arc<dyn Storage>) {
        let card = &mut self.cpu.hardware_mut().0.file_card;
        card.get_or_insert_default().connect(storage);
    }

    /// Whether there is a file card.
    pub fn has_file_card(&self) -> bool {
        self.cpu.devices().file_card.is_some()
    }

    /// Whether there is a file card, and it has the output hook.
    pub(crate) fn is_file_card_listening(&self) -> bool {
        self.has_file_card() && self.peek_word(OUTPUT_HOOK) == OUTPUT
    }

    /// Gives the character that is about to be shown to the file card instead, as the first of a line.
    pub(crate) fn divert_to_file_card(&mut self) {
        if let Some(card) = &mut self.cpu.hardware_mut().0.file_card {
            card.begin_line();
            self.cpu.set_registers(Registers {
                pc: OUTPUT,
                ..self.registers()
            });
        }
    }

    /// What has been written through the file card.
    pub fn changed_files(&self) -> Changes {
        let card = self.cpu.devices().file_card.as_ref();
        card.map(|card| card.changes()).unwrap_or_default()
    }

    /// Takes the files as the storage has them again, but for any that are open.
    pub fn forget_changed_files(&mut self) {
        if let Some(card) = &mut self.cpu.hardware_mut().0.file_card {
            card.forget_changes();
        }
    }

    /// If the file card has just been asked for what it can't do, why not. Going on gives an I/O ERROR.
    pub(crate) fn file_trouble(&self) -> Option<&str> {
        let card = self.cpu.devices().file_card.as_ref()?;
        (self.registers().pc == TROUBLE).then(|| card.trouble())
    }
}
