//! The reference core on the address space: the loop in which all untranslated code runs.

use super::address_set::AddressSet;
use super::address_space::{AddressSpace, Devices};
use super::processor::Pause;
use super::reference::{Chip, Outcome};
use super::stops::Stops;

#[derive(Clone)]
pub(super) struct Interpreter<D> {
    pub chip: Chip,
    pub jammed: bool,
    pub space: Box<AddressSpace<D>>,
    pub stops: Box<Stops>,
}

impl<D: Devices> Interpreter<D> {
    /// Executes one instruction, and goes on until cycle `until`, a pause, or an address in `marks`,
    /// which are by default the traps. The processor must not be jammed.
    #[inline(never)]
    pub fn run(&mut self, until: u64, marks: Option<&AddressSet>) -> Option<Pause> {
        let (mut chip, space) = (self.chip, &mut *self.space);
        let marks = marks.unwrap_or(&self.stops.traps);
        space.limit = until;
        let pause = loop {
            space.instruction = chip.pc;
            match chip.step(space) {
                Outcome::Jumped
                    if self.stops.is_stray(space.instruction, chip.pc)
                        && space.memory.shows_rom() =>
                {
                    break Some(Pause::Strayed);
                }
                Outcome::Jammed => {
                    self.jammed = true;
                    break Some(Pause::Jammed);
                }
                _ if chip.cycles >= space.limit || marks.contains(chip.pc) => break None,
                _ => {}
            }
        };
        self.chip = chip;
        if space.take_pause() {
            Some(Pause::Device)
        } else {
            pause
        }
    }
}
