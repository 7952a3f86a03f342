//! Every load and store that translated code makes, each held inside its region of the host's memory.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Endianness, InstBuilder, MemFlagsData, TrapCode, Value};

use super::Emitter;
use super::bits::{Bit, Byte};
use crate::cpu::memory::{ADDRESSES, Block};

const FLAGS: MemFlagsData = MemFlagsData::new().with_notrap();
const OUT_OF_BOUNDS: TrapCode = TrapCode::unwrap_user(2);

/// A host address that can only be made inside a region.
#[derive(Clone, Copy)]
pub(super) struct Address {
    /// `None` for the block itself.
    base: Option<Value>,
    displacement: i32,
    /// The bytes from the greatest address that it can be to the end of its region.
    room: usize,
    is_writable: bool,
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
            base: None,
            displacement: offset as i32,
            room: size_of::<Block>().saturating_sub(offset),
            is_writable: true,
        }
    }

    /// The 6502 address `offset + displacement`.
    pub(super) fn in_memory(&mut self, offset: Bounded, displacement: i32) -> Address {
        let block = self.ir.block_address();
        Address {
            is_writable: true,
            ..self.within(block, ADDRESSES, offset, displacement)
        }
    }

    /// An item of a table that lasts as long as the function.
    pub(super) fn in_table<T>(&mut self, table: &[T], index: Bounded) -> Address {
        let (base, shift) = (
            self.ir.integer(table.as_ptr().expose_provenance() as i64),
            size_of::<T>().ilog2(),
        );
        let value = self
            .ir
            .builder
            .ins()
            .ishl_imm_u(index.value, i64::from(shift));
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
                IntCC::UnsignedGreaterThan,
                (offset.most - offset.least).into(),
            );
            self.ir.builder.ins().trapnz(breach.value, OUT_OF_BOUNDS);
        }
        let base = Some(self.ir.builder.ins().iadd(base, offset.value));
        Address {
            base,
            displacement,
            room: size.saturating_sub(most as usize),
            is_writable: false,
        }
    }

    /// Loads 1, 2, 4 or 8 bytes, the lowest first.
    pub(super) fn load(
        &mut self,
        Address {
            base,
            displacement,
            room,
            ..
        }: Address,
        size: usize,
    ) -> Value {
        assert!(size <= room, "a load is inside its region");
        let base = base.unwrap_or_else(|| self.ir.block_address());
        let (code, flags) = (
            self.ir.builder.ins(),
            FLAGS.with_endianness(Endianness::Little),
        );
        match size {
            1 => code.uload8(I64, FLAGS, base, displacement),
            2 => code.uload16(I64, flags, base, displacement),
            4 => code.uload32(flags, base, displacement),
            8 => code.load(I64, flags, base, displacement),
            _ => unreachable!("no load has {size} bytes"),
        }
    }

    /// Stores a value's low 1, 2 or 8 bytes.
    pub(super) fn store(
        &mut self,
        Address {
            base,
            displacement,
            room,
            is_writable,
        }: Address,
        size: usize,
        value: Value,
    ) {
        assert!(is_writable && size <= room, "a store is inside the block");
        self.effects += 1;
        let base = base.unwrap_or_else(|| self.ir.block_address());
        let code = self.ir.builder.ins();
        match size {
            1 => code.istore8(FLAGS, value, base, displacement),
            2 => code.istore16(
                FLAGS.with_endianness(Endianness::Little),
                value,
                base,
                displacement,
            ),
            8 => code.store(
                FLAGS.with_endianness(Endianness::Little),
                value,
                base,
                displacement,
            ),
            _ => unreachable!("no store has {size} bytes"),
        };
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
