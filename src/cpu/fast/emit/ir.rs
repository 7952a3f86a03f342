//! Turns wiring and recorded arithmetic into Cranelift instructions, each at most once on any path.

use rustc_hash::FxHashMap;

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::condcodes::{CondCode, IntCC};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    Block, InstBuilder, InstructionData, StackSlot, StackSlotData, StackSlotKind, Value,
};
use cranelift_frontend::FunctionBuilder;

use super::bits::{self, Bit, SourceId};
use super::values::{Logic, Source, Values};

/// Bits of one source that all move the same distance left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Field {
    source: SourceId,
    shift: i64,
    /// Where they end up.
    mask: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    BlockAddress,
    Source(SourceId),
    Wiring(Vec<Field>, u64),
}

/// A host value that is non-zero when a bit is set, or when it is clear.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub value: Value,
    pub inverted: bool,
}

pub(super) struct Ir<'a> {
    pub builder: FunctionBuilder<'a>,
    pub values: Values,
    /// For a block with one predecessor, a block whose values it may use.
    parents: SecondaryMap<Block, Option<Block>>,
    emitted: FxHashMap<Key, Vec<(Block, Value)>>,
    block_address: Value,
    /// Cranelift would spill a value that lasts the whole function, and reload it at every use. Loaded
    /// afresh after each join, it stays in a register.
    block_slot: Option<StackSlot>,
}

fn low_bits(count: usize) -> u64 {
    u64::MAX.checked_shr(64 - count as u32).unwrap_or(0)
}

fn shifted(value: u64, left: i64) -> u64 {
    if left < 0 {
        value >> -left
    } else {
        value << left
    }
}

/// The fields that make up some bits, and what to exclusive-or them with.
fn wiring(bits: &[Bit]) -> (Vec<Field>, u64) {
    let (mut fields, mut flipped) = (Vec::<Field>::new(), 0);
    for (position, bit) in bits.iter().enumerate() {
        flipped |= u64::from(bit.is_inverted()) << position;
        let (source, shift) = (bit.source(), position as i64 - bit.index() as i64);
        match fields
            .iter_mut()
            .find(|field| (field.source, field.shift) == (source, shift))
        {
            Some(field) => field.mask |= 1 << position,
            None if source != 0 => fields.push(Field {
                source,
                shift,
                mask: 1 << position,
            }),
            None => {}
        }
    }
    (fields, flipped)
}

impl<'a> Ir<'a> {
    pub fn new(mut builder: FunctionBuilder<'a>, block_address: Value, reloads_it: bool) -> Self {
        let block_slot = reloads_it.then(|| {
            let slot = builder.create_sized_stack_slot(StackSlotData::new(
                StackSlotKind::ExplicitSlot,
                8,
                3,
            ));
            builder.ins().stack_store(I64, block_address, slot, 0);
            slot
        });
        Self {
            builder,
            block_address,
            block_slot,
            values: Values::default(),
            parents: SecondaryMap::new(),
            emitted: FxHashMap::default(),
        }
    }

    /// A block that is reached only through the current one.
    pub fn child_block(&mut self) -> Block {
        let block = self.builder.create_block();
        self.parents[block] = self.builder.current_block();
        block
    }

    /// The host address of the memory block.
    pub fn block_address(&mut self) -> Value {
        match self.block_slot {
            Some(slot) => self.once(Key::BlockAddress, |ir| {
                ir.builder.ins().stack_load(I64, I64, slot, 0)
            }),
            None => self.block_address,
        }
    }

    pub fn integer(&mut self, value: i64) -> Value {
        self.builder.ins().iconst(I64, value)
    }

    pub fn plus(&mut self, value: Value, amount: i64) -> Value {
        if amount == 0 {
            value
        } else {
            self.builder.ins().iadd_imm_s(value, amount)
        }
    }

    pub fn masked(&mut self, value: Value, mask: u64) -> Value {
        self.builder.ins().band_imm_u(value, mask.cast_signed())
    }

    pub fn compare(&mut self, value: Value, relation: IntCC, constant: i64) -> Condition {
        Condition {
            value: self.builder.ins().icmp_imm_s(relation, value, constant),
            inverted: false,
        }
    }

    /// A value that is zero exactly when `value` isn't.
    pub fn negated(&mut self, value: Value) -> Value {
        let graph = &self.builder.func.dfg;
        match graph
            .value_def(value)
            .inst()
            .map(|instruction| graph.insts[instruction])
        {
            Some(InstructionData::IntCompare {
                cond,
                args: [left, right],
                ..
            }) => self.builder.ins().icmp(cond.complement(), left, right),
            _ => self.compare(value, IntCC::Equal, 0).value,
        }
    }

    pub fn select(&mut self, condition: Bit, then: Value, otherwise: Value) -> Value {
        let Condition { value, inverted } = self.condition(condition);
        let (then, otherwise) = if inverted {
            (otherwise, then)
        } else {
            (then, otherwise)
        };
        self.builder.ins().select(value, then, otherwise)
    }

    /// The number that the bits spell.
    pub fn number(&mut self, bits: &[Bit]) -> Value {
        self.assemble(bits, u64::MAX)
    }

    /// The same, but with anything above them: enough for a store.
    pub fn low_part(&mut self, bits: &[Bit]) -> Value {
        self.assemble(bits, low_bits(bits.len()))
    }

    /// A value that is right in the bits of `needed`.
    fn assemble(&mut self, bits: &[Bit], needed: u64) -> Value {
        let (mut fields, flipped) = wiring(bits);
        if fields.is_empty() {
            return self.integer(flipped.cast_signed());
        }
        for field in &mut fields {
            if shifted(low_bits(self.values.width(field.source)), field.shift)
                & needed
                & !field.mask
                == 0
            {
                field.mask = u64::MAX;
            }
        }
        self.once(Key::Wiring(fields.clone(), flipped), |ir| {
            let first = ir.field(fields[0]);
            let whole = fields[1..].iter().fold(first, |whole, &field| {
                let part = ir.field(field);
                ir.builder.ins().bor(whole, part)
            });
            if flipped == 0 {
                whole
            } else {
                ir.builder.ins().bxor_imm_u(whole, flipped.cast_signed())
            }
        })
    }

    fn field(
        &mut self,
        Field {
            source,
            shift,
            mask,
        }: Field,
    ) -> Value {
        let mut value = self.source(source);
        if shift < 0 {
            value = self.builder.ins().ushr_imm_u(value, -shift);
        }
        // Masking while the bits are at their lowest keeps the constant small.
        if mask != u64::MAX {
            value = self.masked(value, mask >> shift.max(0));
        }
        if shift > 0 {
            self.builder.ins().ishl_imm_u(value, shift)
        } else {
            value
        }
    }

    fn once(&mut self, key: Key, emit: impl FnOnce(&mut Self) -> Value) -> Value {
        let current = self.builder.current_block();
        let reaches = |block| {
            std::iter::successors(current, |&child| self.parents[child])
                .any(|ancestor| ancestor == block)
        };
        if let Some(&(_, value)) = self
            .emitted
            .get(&key)
            .and_then(|places| places.iter().rfind(|place| reaches(place.0)))
        {
            return value;
        }
        let value = emit(self);
        self.emitted
            .entry(key)
            .or_default()
            .extend(current.map(|block| (block, value)));
        value
    }

    /// Emits now what a bit comes from, so that its operands needn't stay in registers.
    pub fn settle(&mut self, bit: Bit) {
        if bit.constant().is_none() {
            self.source(bit.source());
        }
    }

    fn source(&mut self, id: SourceId) -> Value {
        if let Source::Host(value, _) = self.values.get(id) {
            return *value;
        }
        self.once(Key::Source(id), |ir| ir.compute(id))
    }

    fn compute(&mut self, id: SourceId) -> Value {
        match self.values.get(id).clone() {
            Source::Host(value, _) => value,
            Source::Sum { left, right, carry } => self.sum(&left, &right, carry),
            Source::Overflow(sum) => {
                let Source::Sum { left, right, .. } = self.values.get(sum).clone() else {
                    unreachable!("overflow of a sum")
                };
                let total = self.source(sum);
                let [left, right] = [left, right].map(|operand| {
                    let operand = self.number(&operand);
                    self.builder.ins().bxor(total, operand)
                });
                self.builder.ins().band(left, right)
            }
            Source::Logic(operation, left, right) => {
                let (left, right) = (self.number(&left), self.number(&right));
                match operation {
                    Logic::And => self.builder.ins().band(left, right),
                    Logic::Or => self.builder.ins().bor(left, right),
                    Logic::Xor => self.builder.ins().bxor(left, right),
                }
            }
            Source::IsZero(value) => {
                let is_zero = self.zero_test(&value, IntCC::Equal);
                self.builder.ins().uextend(I64, is_zero)
            }
            Source::Select {
                condition,
                then,
                otherwise,
            } => {
                let (then, otherwise) = (self.number(&then), self.number(&otherwise));
                self.select(condition, then, otherwise)
            }
            Source::SelectBit {
                condition,
                then,
                otherwise,
                position,
            } => {
                let [then, otherwise] = [then, otherwise].map(|bit| {
                    self.assemble(
                        &[vec![Bit::ZERO; position], vec![bit]].concat(),
                        1 << position,
                    )
                });
                self.select(condition, then, otherwise)
            }
        }
    }

    fn sum(&mut self, left: &[Bit], right: &[Bit], carry: Bit) -> Value {
        let (mut terms, mut constant) = (Vec::new(), 0);
        for bits in [left, right, &[carry]] {
            match bits::constant(bits) {
                Some(value) => constant += value.cast_signed(),
                None => terms.push(self.number(bits)),
            }
        }
        let total = terms[1..].iter().fold(terms[0], |total, &term| {
            self.builder.ins().iadd(total, term)
        });
        self.plus(total, constant)
    }

    /// A test of one bit, as a plain comparison where the bit came from one.
    pub fn condition(&mut self, bit: Bit) -> Condition {
        let relation = |when_set: IntCC| {
            if bit.is_inverted() {
                when_set.complement()
            } else {
                when_set
            }
        };
        if bit.constant().is_some() {
            return Condition {
                value: self.number(&[bit]),
                inverted: false,
            };
        }
        let value = if let Source::IsZero(value) = *self.values.get(bit.source()) {
            self.zero_test(&value, relation(IntCC::Equal))
        } else if let Some((left, right)) = self
            .comparison(bit.source())
            .filter(|(left, _)| left.len() == bit.index())
        {
            self.compare_bits(&left, relation(IntCC::UnsignedGreaterThanOrEqual), &right)
        } else {
            let value = self.source(bit.source());
            let alone = self.values.width(bit.source()) == 1;
            let value = if alone {
                value
            } else {
                self.masked(value, 1 << bit.index())
            };
            return Condition {
                value,
                inverted: bit.is_inverted(),
            };
        };
        Condition {
            value,
            inverted: false,
        }
    }

    fn zero_test(&mut self, value: &[Bit; 8], relation: IntCC) -> Value {
        let id = value[0].source();
        let is_difference = id != 0 && *value == bits::slice(id, 0, 8);
        match is_difference
            .then(|| self.comparison(id))
            .flatten()
            .filter(|(left, _)| left.len() == 8)
        {
            Some((left, right)) => self.compare_bits(&left, relation, &right),
            None => self.compare_bits(value, relation, &[]),
        }
    }

    /// The operands of a sum that is a subtraction without borrow.
    fn comparison(&self, id: SourceId) -> Option<(Vec<Bit>, Vec<Bit>)> {
        let Source::Sum {
            left,
            right,
            carry: Bit::ONE,
        } = self.values.get(id)
        else {
            return None;
        };
        Some((left.clone(), right.iter().map(|&bit| !bit).collect()))
    }

    fn compare_bits(&mut self, left: &[Bit], relation: IntCC, right: &[Bit]) -> Value {
        let (left, right) = (self.number(left), self.number(right));
        self.builder.ins().icmp(relation, left, right)
    }
}
