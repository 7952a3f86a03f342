//! Times the stock `mos6502` crate's `single_step` on a flat bus.
//!
//! The argument is a number of cycles. Standard input has the 64K of memory, then PC (low byte first),
//! A, X, Y, S and P. It prints the seconds that the cycles took.

use std::error::Error;
use std::io::Read;
use std::time::Instant;

use mos6502::cpu::CPU;
use mos6502::instruction::Nmos6502;
use mos6502::memory::{Bus, Memory};
use mos6502::registers::{StackPointer, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let cycles: u64 = std::env::args().nth(1).ok_or("how many cycles?")?.parse()?;
    let mut state = [0; 0x10000 + 7];
    std::io::stdin().read_exact(&mut state)?;
    let [memory @ .., low, high, a, x, y, s, p] = state;

    let mut stock = CPU::new(Memory::new(), Nmos6502);
    for (address, byte) in (0..=u16::MAX).zip(memory) {
        stock.memory.set_byte(address, byte);
    }
    stock.registers.program_counter = u16::from_le_bytes([low, high]);
    stock.registers.accumulator = a;
    stock.registers.index_x = x;
    stock.registers.index_y = y;
    stock.registers.stack_pointer = StackPointer(s);
    stock.registers.status = Status::from_bits_truncate(p);

    let start = Instant::now();
    while stock.cycles < cycles {
        stock.single_step();
    }
    println!("{}", start.elapsed().as_secs_f64());
    std::hint::black_box(&stock);
    Ok(())
}
