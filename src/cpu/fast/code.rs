//! A function as `emit` writes it and a back end reads it: blocks of operations on 64-bit integers.
//!
//! A block may use the values of the blocks that lead to it, which come before it. A jump backwards
//! carries nothing but its arguments.

use std::ops::Range;

use cranelift_entity::{PrimaryMap, SecondaryMap, entity_impl};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value(u32);
entity_impl!(Value);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Block(u32);
entity_impl!(Block);

/// A block has at most this many parameters with lanes.
pub const LANES: usize = 13;
/// The arguments of every call.
pub const ARGUMENTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    And,
    Or,
    Xor,
    /// These shift by a constant.
    ShiftLeft,
    ShiftRight,
    ShiftRightSigned,
}

/// Less and greater take their operands as signed, below and above as unsigned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    NotLess,
    Greater,
    NotGreater,
    Below,
    NotBelow,
    Above,
    NotAbove,
}

impl std::ops::Not for Relation {
    type Output = Self;

    fn not(self) -> Self {
        use Relation::*;
        let pairs = [
            [Equal, NotEqual],
            [Less, NotLess],
            [Greater, NotGreater],
            [Below, NotBelow],
            [Above, NotAbove],
        ];
        pairs.as_flattened()[self as usize ^ 1]
    }
}

/// So many bytes, the lowest first, at an offset from an address.
#[derive(Clone, Copy)]
#[repr(Rust, packed)]
pub struct Span {
    pub offset: i32,
    pub size: u8,
}

/// What gives a value. A condition holds if it isn't zero.
#[derive(Clone, Copy)]
pub enum Operation {
    Constant(i64),
    /// The function's first argument.
    Memory,
    /// Parameters in one lane tend to carry the same value from block to block.
    Parameter {
        lane: Option<u8>,
    },
    Binary(Operator, [Value; 2]),
    Compare(Relation, [Value; 2]),
    /// A condition, the value if it holds, and the value if not.
    Select([Value; 3]),
    Load(Span, Value),
    /// The address, then the value.
    Store(Span, [Value; 2]),
    /// Where the callee and then its arguments are in the function's lists.
    Call(u32),
    TrapIf(Value),
}

#[derive(Clone, Default)]
pub enum Ending {
    #[default]
    Trap,
    Return,
    Jump {
        to: Block,
        arguments: Range<u32>,
        hint: Hint,
    },
    /// Goes to the first block if the condition holds. The second is the likelier.
    Branch(Value, [Block; 2]),
    /// The first case is also for any number that is no case's.
    Table(Value, Box<[Block]>),
}

/// What a back end may make of a jump, or ignore.
#[derive(Clone, Copy)]
pub enum Hint {
    None,
    /// The next return is likely to be for this *landing*, to which nothing else leads.
    Call(Block),
    /// Any landing would do in place of the jump's own block: they all take the same parameters.
    Return,
}

#[derive(Clone, Default)]
pub struct BlockData {
    parameters: Range<u32>,
    operations: Range<u32>,
    pub ending: Ending,
    pub is_cold: bool,
}

pub struct Function {
    pub values: PrimaryMap<Value, Operation>,
    pub blocks: PrimaryMap<Block, BlockData>,
    /// The blocks as they were written. The first has the function's second argument as its parameter.
    pub order: Vec<Block>,
    lists: Vec<Value>,
}

/// Reading.
impl Function {
    pub const MEMORY: Value = Value(0);

    pub fn parameters(&self, block: Block) -> impl DoubleEndedIterator<Item = Value> + use<> {
        self.blocks[block].parameters.clone().map(Value)
    }

    /// A value's place among a block's parameters.
    pub fn parameter_number(&self, block: Block, value: Value) -> Option<usize> {
        let parameters = &self.blocks[block].parameters;
        (parameters.contains(&value.0)).then(|| (value.0 - parameters.start) as usize)
    }

    /// The numbers of the values that were made while a block was written.
    pub fn span(&self, block: Block) -> Range<usize> {
        let Range { start, end } = self.blocks[block].operations;
        start as usize..end as usize
    }

    /// The values that a block must work out, given the [`Self::uses`] of each.
    pub fn operations(&self, block: Block, uses: &Uses) -> impl DoubleEndedIterator<Item = Value> {
        let all = self.blocks[block].operations.clone().map(Value);
        all.filter(|&value| match self.values[value] {
            Operation::Constant(_) | Operation::Parameter { .. } => false,
            operation => uses[value] > 0 || operation.has_effect(),
        })
    }

    pub fn operands(&self, value: Value) -> &[Value] {
        match &self.values[value] {
            Operation::Constant(_) | Operation::Memory | Operation::Parameter { .. } => &[],
            Operation::Binary(_, two) | Operation::Compare(_, two) | Operation::Store(_, two) => {
                two
            }
            Operation::Select(three) => three,
            Operation::Load(_, one) | Operation::TrapIf(one) => std::slice::from_ref(one),
            &Operation::Call(start) => &self.lists[start as usize..][..=ARGUMENTS],
        }
    }

    pub fn ending_operands(&self, block: Block) -> &[Value] {
        match &self.blocks[block].ending {
            Ending::Trap | Ending::Return => &[],
            Ending::Jump { arguments, .. } => {
                &self.lists[arguments.start as usize..arguments.end as usize]
            }
            Ending::Branch(one, _) | Ending::Table(one, _) => std::slice::from_ref(one),
        }
    }

    /// Where a block may lead.
    pub fn exits(&self, block: Block) -> &[Block] {
        match &self.blocks[block].ending {
            Ending::Trap | Ending::Return => &[],
            Ending::Jump { to, .. } => std::slice::from_ref(to),
            Ending::Branch(_, sides) => sides,
            Ending::Table(_, cases) => cases,
        }
    }

    pub fn uses(&self) -> Uses {
        let mut uses = Uses::with_capacity(self.values.len());
        let count = |uses: &mut Uses, values: &[Value]| {
            values
                .iter()
                .for_each(|&value| uses[value] = uses[value].saturating_add(1))
        };
        for &block in &self.order {
            count(&mut uses, self.ending_operands(block));
        }
        for (value, operation) in self.values.iter().rev() {
            if uses[value] > 0 || operation.has_effect() {
                count(&mut uses, self.operands(value));
            }
        }
        uses
    }
}

/// How often each value is needed.
pub type Uses = SecondaryMap<Value, u8>;

impl Operation {
    pub fn has_effect(&self) -> bool {
        matches!(self, Self::Store(..) | Self::Call(_) | Self::TrapIf(_))
    }
}

/// Writing. Each block is finished before the next is begun.
impl Function {
    pub fn with_capacity(size: usize) -> Self {
        let mut values = PrimaryMap::with_capacity(size);
        values.push(Operation::Memory);
        Self {
            values,
            blocks: PrimaryMap::with_capacity(size / 4),
            order: Vec::with_capacity(size / 4),
            lists: Vec::with_capacity(size),
        }
    }

    pub fn new_block(&mut self) -> Block {
        self.blocks.push(BlockData::default())
    }

    /// A block must be given all its parameters together.
    pub fn add_parameter(&mut self, block: Block, lane: Option<usize>) -> Value {
        let lane = lane.map(|lane| lane as u8);
        let (value, parameters) = (
            self.add(Operation::Parameter { lane }),
            &mut self.blocks[block].parameters,
        );
        let count = parameters.len() as u32;
        assert!(count == 0 || parameters.end == value.0);
        *parameters = value.0 - count..value.0 + 1;
        value
    }

    pub fn begin(&mut self, block: Block) {
        self.order.push(block);
        self.blocks[block].operations.start = self.values.len() as u32;
    }

    pub fn current(&self) -> Block {
        self.order[self.order.len() - 1]
    }

    pub fn end(&mut self, ending: Ending) {
        let current = self.current();
        let block = &mut self.blocks[current];
        (block.operations.end, block.ending) = (self.values.len() as u32, ending);
    }

    pub fn jump(&mut self, to: Block, arguments: &[Value], hint: Hint) {
        let arguments = self.list(arguments);
        self.end(Ending::Jump {
            to,
            arguments,
            hint,
        });
    }

    fn list(&mut self, values: &[Value]) -> Range<u32> {
        let start = self.lists.len() as u32;
        self.lists.extend(values);
        start..self.lists.len() as u32
    }

    pub fn add(&mut self, operation: Operation) -> Value {
        self.values.push(operation)
    }

    pub fn constant(&mut self, value: i64) -> Value {
        self.add(Operation::Constant(value))
    }

    /// Puts a constant on the right where it can, since only there can it be part of an instruction.
    pub fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        use Operator::*;
        let swaps = matches!(
            (operator, self.values[left]),
            (Add | And | Or | Xor, Operation::Constant(_))
        );
        self.add(Operation::Binary(
            operator,
            if swaps { [right, left] } else { [left, right] },
        ))
    }

    pub fn with_constant(&mut self, operator: Operator, left: Value, right: i64) -> Value {
        if right == 0 && operator != Operator::And {
            return left;
        }
        let right = self.constant(right);
        self.binary(operator, left, right)
    }

    pub fn call(&mut self, callee: Value, arguments: [Value; ARGUMENTS]) -> Value {
        let start = self.list(&[callee]).start;
        self.list(&arguments);
        self.add(Operation::Call(start))
    }
}
