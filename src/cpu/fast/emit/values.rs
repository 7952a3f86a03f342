//! The arithmetic that a block does, recorded but not yet emitted, with constants folded.
//!
//! Only what is finally stored, tested or passed on gets emitted, so unused flags cost nothing.

use super::bits::{self, Bit, Byte, SourceId};
use crate::cpu::fast::code::Value;

/// A sum's operands leave room for its carry in a host register.
const MAX_SUM_WIDTH: usize = 56;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Logic {
    And,
    Or,
    Xor,
}

#[derive(Clone)]
pub(super) enum Source {
    /// A host value of which only this many bits can be set.
    Host(Value, usize),
    /// One bit wider than its operands.
    Sum {
        left: Box<[Bit]>,
        right: Box<[Bit]>,
        carry: Bit,
    },
    /// Its bit at the top of that sum's operands is the signed overflow.
    Overflow(SourceId),
    Logic(Logic, Box<[Byte; 2]>),
    IsZero(Byte),
    Select {
        condition: Bit,
        then: Box<[Bit]>,
        otherwise: Box<[Bit]>,
    },
    /// One of two bits, left at `position` with rubbish around it to save shifting and masking.
    SelectBit {
        condition: Bit,
        then: Bit,
        otherwise: Bit,
        position: usize,
    },
}

pub(super) struct Sum {
    pub result: Byte,
    pub carry: Bit,
    pub overflow: Bit,
    /// The narrower sum that this one extends and the new one, whose low bits can stand in for its result.
    pub replaces: Option<(SourceId, SourceId)>,
}

pub(super) struct Values(Vec<Source>);

impl Values {
    pub fn with_capacity(sources: usize) -> Self {
        Self(Vec::with_capacity(sources))
    }

    pub fn get(&self, id: SourceId) -> &Source {
        &self.0[id - 1]
    }

    pub fn add_source(&mut self, source: Source) -> SourceId {
        self.0.push(source);
        self.0.len()
    }

    /// How many low bits of a source can be set.
    pub fn width(&self, id: SourceId) -> usize {
        match self.get(id) {
            Source::Host(_, width) => *width,
            Source::Sum { left, .. } => left.len() + 1,
            Source::Overflow(sum) => self.width(*sum),
            Source::Logic(_, operands) => {
                let [left, right] = **operands;
                8 - (0..8)
                    .rev()
                    .take_while(|&bit| [left[bit], right[bit]] == [Bit::ZERO; 2])
                    .count()
            }
            Source::IsZero(_) => 1,
            Source::Select { then, .. } => then.len(),
            Source::SelectBit { .. } => 64,
        }
    }

    pub fn host_byte(&mut self, value: Value) -> Byte {
        bits::slice(self.add_source(Source::Host(value, 8)), 0, 8)
    }

    /// Adds two bytes. If they are the next bytes of the numbers whose sum gave the carry, that sum widens.
    pub fn add(&mut self, left: Byte, right: Byte, carry: Bit) -> Sum {
        if let (Some(left), Some(right), Some(carry)) = (
            bits::constant(&left),
            bits::constant(&right),
            carry.constant(),
        ) {
            let sum = left + right + u64::from(carry);
            let [carry, overflow] = [sum >> 8, ((left ^ sum) & (right ^ sum)) >> 7 & 1]
                .map(|bit| Bit::ZERO.inverted_if(bit != 0));
            return Sum {
                result: bits::byte(sum as u8),
                carry,
                overflow,
                replaces: None,
            };
        }
        let widened = self
            .widened(left, right, carry)
            .or_else(|| self.widened(right, left, carry));
        let extends = widened.is_some();
        let id = self.add_source(widened.unwrap_or_else(|| Source::Sum {
            left: left.into(),
            right: right.into(),
            carry,
        }));
        let width = self.width(id) - 1;
        Sum {
            result: bits::slice(id, width - 8, 8),
            carry: Bit::of(id, width),
            overflow: Bit::of(self.add_source(Source::Overflow(id)), width - 1),
            replaces: extends.then_some((carry.source(), id)),
        }
    }

    fn widened(&self, next_left: Byte, next_right: Byte, carry_in: Bit) -> Option<Source> {
        let id = Some(carry_in.source()).filter(|&id| id != 0)?;
        let Source::Sum { left, right, carry } = self.get(id) else {
            return None;
        };
        let is_its_carry = carry_in == Bit::of(id, left.len()) && left.len() < MAX_SUM_WIDTH;
        (is_its_carry && bits::continues(left, &next_left) && bits::continues(right, &next_right))
            .then(|| Source::Sum {
                left: [&left[..], &next_left[..]].concat().into(),
                right: [&right[..], &next_right[..]].concat().into(),
                carry: *carry,
            })
    }

    /// `value + amount`, modulo 256.
    pub fn offset(&mut self, value: Byte, amount: Byte) -> Byte {
        if amount == bits::byte(0) {
            value
        } else {
            self.add(value, amount, Bit::ZERO).result
        }
    }

    pub fn logic(&mut self, operation: Logic, left: Byte, right: Byte) -> Byte {
        let fold = |known: Bit, other: Bit| match (operation, known.constant()?) {
            (Logic::And, false) | (Logic::Or, true) => Some(known),
            (Logic::Xor, invert) => Some(other.inverted_if(invert)),
            _ => Some(other),
        };
        let folded =
            std::array::from_fn(|bit| fold(left[bit], right[bit]).or(fold(right[bit], left[bit])));
        if folded.iter().all(Option::is_some) {
            return folded.map(|bit| bit.unwrap_or(Bit::ZERO));
        }
        let id = self.add_source(Source::Logic(operation, Box::new([left, right])));
        bits::slice(id, 0, self.width(id))
    }

    pub fn logic_bit(&mut self, operation: Logic, left: Bit, right: Bit) -> Bit {
        self.logic(operation, left.as_byte(), right.as_byte())[0]
    }

    pub fn is_zero(&mut self, value: Byte) -> Bit {
        let mut unknown = value.into_iter().filter(|&bit| bit != Bit::ZERO);
        match (unknown.next(), unknown.next()) {
            _ if value.contains(&Bit::ONE) => Bit::ZERO,
            (None, _) => Bit::ONE,
            (Some(only), None) => !only,
            _ => Bit::of(self.add_source(Source::IsZero(value)), 0),
        }
    }

    pub fn select(&mut self, condition: Bit, then: Vec<Bit>, otherwise: Vec<Bit>) -> Vec<Bit> {
        match (&then[..], &otherwise[..]) {
            ([Bit::ONE], [Bit::ZERO]) => vec![condition],
            ([Bit::ZERO], [Bit::ONE]) => vec![!condition],
            (&[then], &[otherwise]) => {
                let position = then.index().max(otherwise.index());
                vec![Bit::of(
                    self.add_source(Source::SelectBit {
                        condition,
                        then,
                        otherwise,
                        position,
                    }),
                    position,
                )]
            }
            _ => {
                let width = then.len();
                let id = self.add_source(Source::Select {
                    condition,
                    then: then.into(),
                    otherwise: otherwise.into(),
                });
                (0..width).map(|index| Bit::of(id, index)).collect()
            }
        }
    }
}
