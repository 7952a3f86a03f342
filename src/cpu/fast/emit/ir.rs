//! Turns wiring and recorded arithmetic into operations, each at most once on any path.

use cranelift_entity::SecondaryMap;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::bits::{self, Bit, SourceId};
use super::values::{Logic, Source, Values};
use crate::cpu::fast::code::{Block, Function, Operation, Operator, Relation, Value};

/// Bits of one source that all move the same distance left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Field {
    source: SourceId,
    shift: i64,
    /// Where they end up.
    mask: u64,
}

type Fields = SmallVec<[Field; 2]>;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Source(SourceId),
    Wiring(Fields, u64),
}

/// A block's place in its tree.
#[derive(Clone, Copy, Default)]
struct Kinship {
    /// The block whose values it may use, if it has one predecessor.
    parent: Option<Block>,
    has_children: bool,
    /// The last path that it has been on.
    path: u32,
}

/// A host value that is non-zero when a bit is set, or when it is clear.
#[derive(Clone, Copy)]
pub(super) struct Condition {
    pub value: Value,
    pub inverted: bool,
}

pub(super) struct Ir {
    pub code: Function,
    pub values: Values,
    family: SecondaryMap<Block, Kinship>,
    /// The number of the path that is being emitted.
    path: u32,
    emitted: FxHashMap<Key, SmallVec<[(Block, Value); 2]>>,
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
fn wiring(bits: &[Bit]) -> (Fields, u64) {
    let (mut fields, mut flipped) = (Fields::new(), 0);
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

impl Ir {
    /// Room that is never used costs nothing, where growing would copy.
    pub fn new(nodes: usize) -> Self {
        Self {
            code: Function::with_capacity(32 * nodes),
            values: Values::with_capacity(12 * nodes),
            family: SecondaryMap::with_capacity(4 * nodes),
            path: 0,
            emitted: FxHashMap::default(),
        }
    }

    /// A block that is reached only through the current one.
    pub fn child_block(&mut self) -> Block {
        let block = self.code.new_block();
        self.family[block].parent = Some(self.code.current());
        self.family[self.code.current()].has_children = true;
        block
    }

    /// No block that is still to come will use what has been worked out so far.
    pub fn forget_trees(&mut self) {
        if !self.emitted.is_empty() {
            self.emitted.clear();
            self.emitted.shrink_to(64);
        }
    }

    /// Goes on in another block.
    pub fn begin(&mut self, block: Block) {
        let parent = self.family[block].parent;
        if parent.is_none() || parent != self.code.order.last().copied() {
            self.path += 1;
        }
        let mut ancestor = Some(block);
        while let Some(kinship) = ancestor.map(|block| &mut self.family[block])
            && kinship.path != self.path
        {
            (kinship.path, ancestor) = (self.path, kinship.parent);
        }
        self.code.begin(block);
    }

    pub fn plus(&mut self, value: Value, amount: i64) -> Value {
        self.code.with_constant(Operator::Add, value, amount)
    }

    /// A positive `factor` is made of a few powers of two.
    pub fn times(&mut self, value: Value, factor: i64) -> Value {
        let top = self
            .code
            .with_constant(Operator::ShiftLeft, value, factor.ilog2().into());
        match factor - (1 << factor.ilog2()) {
            0 => top,
            rest => {
                let rest = self.times(value, rest);
                self.code.binary(Operator::Add, rest, top)
            }
        }
    }

    pub fn masked(&mut self, value: Value, mask: u64) -> Value {
        self.code
            .with_constant(Operator::And, value, mask.cast_signed())
    }

    pub fn compare(&mut self, value: Value, relation: Relation, constant: i64) -> Condition {
        let constant = self.code.constant(constant);
        self.compare_values(value, relation, constant)
    }

    pub fn compare_values(&mut self, left: Value, relation: Relation, right: Value) -> Condition {
        Condition {
            value: self.code.add(Operation::Compare(relation, [left, right])),
            inverted: false,
        }
    }

    /// A value that is zero exactly when `value` isn't.
    pub fn negated(&mut self, value: Value) -> Value {
        match self.code.values[value] {
            Operation::Compare(relation, operands) => {
                self.code.add(Operation::Compare(!relation, operands))
            }
            _ => self.compare(value, Relation::Equal, 0).value,
        }
    }

    pub fn select(&mut self, condition: Bit, then: Value, otherwise: Value) -> Value {
        let Condition { value, inverted } = self.condition(condition);
        let (then, otherwise) = if inverted {
            (otherwise, then)
        } else {
            (then, otherwise)
        };
        self.code.add(Operation::Select([value, then, otherwise]))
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
        // Most often, a register is passed on as it came.
        if let [first, ..] = *bits
            && first.source() != 0
            && self.values.width(first.source()) == bits.len()
            && (0..)
                .zip(bits)
                .all(|(index, &bit)| bit == Bit::of(first.source(), index))
        {
            return self.source(first.source());
        }
        let (mut fields, flipped) = wiring(bits);
        if fields.is_empty() {
            return self.code.constant(flipped.cast_signed());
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
                ir.code.binary(Operator::Or, whole, part)
            });
            ir.code
                .with_constant(Operator::Xor, whole, flipped.cast_signed())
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
        let value = self.source(source);
        let mut value = self
            .code
            .with_constant(Operator::ShiftRight, value, (-shift).max(0));
        // Masking while the bits are at their lowest keeps the constant small.
        if mask != u64::MAX {
            value = self.masked(value, mask >> shift.max(0));
        }
        self.code
            .with_constant(Operator::ShiftLeft, value, shift.max(0))
    }

    fn once(&mut self, key: Key, emit: impl FnOnce(&mut Self) -> Value) -> Value {
        let (current, family) = (self.code.current(), &self.family);
        if let Some(places) = self.emitted.get_mut(&key) {
            // What a finished leaf has emitted is of no more use.
            places.retain(|&mut (block, _)| block == current || family[block].has_children);
            if let Some(&(_, value)) = places
                .iter()
                .rfind(|place| family[place.0].path == self.path)
            {
                return value;
            }
        }
        let value = emit(self);
        self.emitted.entry(key).or_default().push((current, value));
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
                    self.code.binary(Operator::Xor, total, operand)
                });
                self.code.binary(Operator::And, left, right)
            }
            Source::Logic(operation, operands) => {
                let [left, right] = operands.map(|operand| self.number(&operand));
                match operation {
                    Logic::And => self.code.binary(Operator::And, left, right),
                    Logic::Or => self.code.binary(Operator::Or, left, right),
                    Logic::Xor => self.code.binary(Operator::Xor, left, right),
                }
            }
            Source::IsZero(value) => self.zero_test(&value, Relation::Equal),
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
            self.code.binary(Operator::Add, total, term)
        });
        self.plus(total, constant)
    }

    /// A test of one bit, as a plain comparison where the bit came from one.
    pub fn condition(&mut self, bit: Bit) -> Condition {
        let relation = |when_set: Relation| {
            if bit.is_inverted() {
                !when_set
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
            self.zero_test(&value, relation(Relation::Equal))
        } else if let Some((left, right)) = self
            .comparison(bit.source())
            .filter(|(left, _)| left.len() == bit.index())
        {
            self.compare_bits(&left, relation(Relation::NotBelow), &right)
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

    fn zero_test(&mut self, value: &[Bit; 8], relation: Relation) -> Value {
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
        Some((left.to_vec(), right.iter().map(|&bit| !bit).collect()))
    }

    fn compare_bits(&mut self, left: &[Bit], relation: Relation, right: &[Bit]) -> Value {
        let (left, right) = (self.number(left), self.number(right));
        self.compare_values(left, relation, right).value
    }
}
