//! Moving an Applesoft program between a file and memory.

use super::bus::Bus;
use super::error::{DosError, Failure};
use super::name::Kind;
use super::store::Store;
use crate::applesoft::Program;
use crate::applesoft::address::{HIMEM, PROGRAM_END, PROGRAM_START, VARIABLES_START};

/// That of a listing, which a command need not give.
pub(super) const EXTENSION: &str = ".BAS";

pub(super) fn in_memory(bus: &Bus) -> Vec<u8> {
    let program = bus.word(PROGRAM_START)..bus.word(PROGRAM_END);
    program.map(|address| bus.get(address)).collect()
}

/// Puts the program wherever BASIC now expects one to start.
pub(super) fn load(store: &Store, name: &str, bus: &mut Bus) -> Result<(), Failure> {
    let entry = store.find_to_load(name, EXTENSION)?;
    let mut image = match entry.kind {
        Kind::Applesoft => store.contents(&entry)?.into(),
        Kind::Plain => match Program::read(&store.contents(&entry)?.0) {
            Ok(program) => program.image(),
            Err(fault) if entry.key.ends_with(EXTENSION) => {
                let (name, reason) = (entry.host_name, fault.message);
                return Err(Failure::Trouble(format!("can't load {name}: {reason}")));
            }
            Err(_) => return Err(DosError::TypeMismatch.into()),
        },
        _ => return Err(DosError::TypeMismatch.into()),
    };
    let start = bus.word(PROGRAM_START);
    let end = usize::from(start) + image.len();
    DosError::ProgramTooLarge.unless(end < bus.word(HIMEM).into())?;
    link(&mut image, start);
    (start..)
        .zip(image)
        .for_each(|(address, byte)| bus.set(address, byte));
    for pointer in [PROGRAM_END, VARIABLES_START] {
        bus.set_word(pointer, end as u16);
    }
    Ok(())
}

/// Makes each line lead to the next, in a program that lies at `start`.
fn link(image: &mut [u8], start: u16) {
    let mut line = 0;
    while let Some([_, 1..=u8::MAX, _, _, tokens @ ..]) = image.get(line..)
        && let Some(length) = tokens.iter().position(|&token| token == 0)
    {
        let next = line + 4 + length + 1;
        image[line..line + 2].copy_from_slice(&(start + next as u16).to_le_bytes());
        line = next;
    }
}
