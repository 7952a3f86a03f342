//! Calling the ROM's routines as machine code would.

use std::sync::LazyLock;

use xval::applesoft::ArithmeticError;
use xval::applesoft::address::ERROR;
use xval::cpu::{Core, Registers};
use xval::machine::{Config, Machine, Rom, Stop};

const CALLER: u16 = 0x0300;
const CYCLE_LIMIT: u64 = 50_000_000;

/// A machine at the BASIC prompt that stops at errors.
pub fn at_prompt(core: Core) -> Machine {
    let config = Config {
        core,
        ..Config::default()
    };
    let mut machine = Machine::new(&Rom::built_in(), config);
    machine.stop_at(ERROR);
    assert_eq!(machine.run_for(CYCLE_LIMIT), Stop::WaitingForKey);
    machine
}

/// A machine for [`call`].
pub fn ready() -> Machine {
    static READY: LazyLock<Machine> = LazyLock::new(|| {
        let mut machine = at_prompt(Core::Reference);
        machine.stop_at(CALLER + 3);
        machine
    });
    READY.clone()
}

/// The address of a label in the ROM's source.
pub fn label(name: &str) -> u16 {
    let symbols = include_str!(concat!(env!("OUT_DIR"), "/system-symbols.tsv"));
    let line = symbols
        .lines()
        .find(|line| line.rsplit('\t').next() == Some(name));
    let address = line.and_then(|line| line.split('\t').next()?.parse().ok());
    address.unwrap_or_else(|| panic!("the ROM has no label {name}"))
}

/// Runs the subroutine at `address` with these A, X and Y, and gives the registers it returns.
pub fn call(
    machine: &mut Machine,
    address: u16,
    [a, x, y]: [u8; 3],
) -> Result<Registers, ArithmeticError> {
    let [low, high] = address.to_le_bytes();
    machine.poke(CALLER, &[0x20, low, high]);
    let (pc, s, p) = (CALLER, 0xF0, machine.registers().p);
    machine.set_registers(Registers { pc, a, x, y, s, p });
    finish(machine, Stop::Address(CALLER + 3))?;
    assert_eq!(machine.registers().s, s, "the stack is unbalanced");
    Ok(machine.registers())
}

/// Types a line and runs until BASIC asks for the next.
pub fn enter(machine: &mut Machine, line: &str) -> Result<(), ArithmeticError> {
    machine.type_keys(format!("{line}\n"));
    finish(machine, Stop::WaitingForKey).inspect_err(|_| {
        assert_eq!(machine.run_for(CYCLE_LIMIT), Stop::WaitingForKey);
    })
}

fn finish(machine: &mut Machine, end: Stop) -> Result<(), ArithmeticError> {
    match (machine.run_for(CYCLE_LIMIT), machine.registers().x) {
        (stop, _) if stop == end => Ok(()),
        (Stop::Address(ERROR), 53) => Err(ArithmeticError::IllegalQuantity),
        (Stop::Address(ERROR), 69) => Err(ArithmeticError::Overflow),
        (Stop::Address(ERROR), 133) => Err(ArithmeticError::DivisionByZero),
        (stop, x) => panic!("{stop:X?} with X = {x}: {:?}", machine.screen_text()),
    }
}
