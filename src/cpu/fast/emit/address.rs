//! Every load and store that translated code makes, each held inside its region of the host's memory.

use super::Emitter;
use super::bits::{Bit, Byte};
use crate::cpu::fast::code::{Function, Operation, Operator, Relation, Span, Value};
use crate::cpu::memory::{ADDRESSES, Block};

/// A host address that can only be made inside a region.
#[derive(Clone, Copy)]
pub(super) struct Address {
    base: Value,
    displacement: i32,
    /// The bytes from the greatest address that it can be to the end of its region.
    room: usize,
    is_writable: bool,
}

impl Address {
    fn span(self, size: usize) -> Span {
        assert!(
            matches!(size, 1 | 2 | 4 | 8) && size <= self.room,
            "an access is inside its region"
        );
        Span {
            offset: self.displacement,
            size: size as u8,
        }
    }
}

/// A host value, and the least and the greatest that it is claimed to be.
#[derive(Clone, Copy)]
pub(super) struct Bounded {
    pub value: Value,
    pub least: u32,
    pub most: u32,
}

impl Emitter<'_> {
    /// A fixed place in the block: a 6502 address, or a register's home.
    pub(super) fn in_block(&self, offset: usize) -> Address {
        Address {
            base: Function::MEMORY,
            displacement: offset as i32,
            room: size_of::<Block>().saturating_sub(offset),
            is_writable: true,
        }
    }

    /// The 6502 address `offset + displacement`.
    pub(super) fn in_memory(&mut self, offset: Bounded, displacement: i32) -> Address {
        Address {
            is_writable: true,
            ..self.within(Function::MEMORY, ADDRESSES, offset, displacement)
        }
    }

    /// An item of a table that lasts as long as the function.
    pub(super) fn in_table<T>(&mut self, table: &[T], index: Bounded) -> Address {
        let (base, shift) = (
            self.ir
                .code
                .constant(table.as_ptr().expose_provenance() as i64),
            size_of::<T>().ilog2(),
        );
        let value = self
            .ir
            .code
            .with_constant(Operator::ShiftLeft, index.value, i64::from(shift));
        let offset = Bounded {
            value,
            least: index.least << shift,
            most: index.most << shift,
        };
        self.within(base, size_of_val(table), offset, 0)
    }

    fn within(&mut self, base: Value, size: usize, offset: Bounded, displacement: i32) -> Address {
        let [least, most] =
            [offset.least, offset.most].map(|bound| bound.checked_add_signed(displacement));
        let most = least.and(most).expect("an address is not below its region");
        if cfg!(debug_assertions) {
            let above_least = self.ir.plus(offset.value, -i64::from(offset.least));
            let breach = self.ir.compare(
                above_least,
                Relation::Above,
                (offset.most - offset.least).into(),
            );
            self.ir.code.add(Operation::TrapIf(breach.value));
        }
        let base = self.ir.code.binary(Operator::Add, base, offset.value);
        Address {
            base,
            displacement,
            room: size.saturating_sub(most as usize),
            is_writable: false,
        }
    }

    /// Loads 1, 2, 4 or 8 bytes, the lowest first.
    pub(super) fn load(&mut self, address: Address, size: usize) -> Value {
        self.ir
            .code
            .add(Operation::Load(address.span(size), address.base))
    }

    /// Stores a value's low 1, 2 or 8 bytes.
    pub(super) fn store(&mut self, address: Address, size: usize, value: Value) {
        assert!(address.is_writable && size != 4, "a store is to the block");
        self.effects += 1;
        self.ir
            .code
            .add(Operation::Store(address.span(size), [address.base, value]));
    }

    pub(super) fn load_byte(&mut self, address: Address) -> Byte {
        let value = self.load(address, 1);
        self.ir.values.host_byte(value)
    }

    /// Stores one byte or two. Above the bits given, it may store anything.
    pub(super) fn store_bits(&mut self, address: Address, bits: &[Bit]) {
        let value = self.ir.low_part(bits);
        self.store(address, bits.len().div_ceil(8), value);
    }

    /// The number that the bits spell.
    pub(super) fn bounded(&mut self, bits: &[Bit]) -> Bounded {
        let (least, most) = super::bits::bounds(bits);
        Bounded {
            value: self.ir.number(bits),
            least,
            most,
        }
    }
}
