//! Instruction selection: from the function's operations to steps that are each about one of x86-64's.

use cranelift_entity::EntityRef;

use crate::cpu::fast::code::{
    Block, Ending, Function, Operation, Operator, Relation, Span, Uses, Value,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Value(Value),
    Constant(i64),
    /// The function's first argument, which has a register to itself.
    Memory,
}

impl Operand {
    #[inline]
    pub fn of(function: &Function, value: Value) -> Self {
        match function.values[value] {
            Operation::Constant(constant) => Self::Constant(constant),
            Operation::Memory => Self::Memory,
            _ => Self::Value(value),
        }
    }
}

/// How the first operand or two make a sum: `first + (second << shift) + offset`.
#[derive(Clone, Copy)]
pub struct Sum {
    pub shift: Option<u8>,
    pub offset: i32,
}

#[derive(Clone, Copy)]
pub enum Action {
    Add(Sum),
    Load(Sum, u8),
    /// Stores so many bytes of the last operand.
    Store(Sum, u8),
    /// Keeps so many low bytes.
    Truncate(u8),
    Operate(Operator),
    /// These two set the flags for the step after them.
    Compare,
    Test,
    /// The same, of so many bytes in memory and a constant.
    CompareMemory(Span),
    TestMemory(Span),
    Flag(Relation),
    Select(Relation),
    TrapIf(Relation),
    /// The callee is the first operand.
    Call,
    /// Ends the block, on this condition if it is a branch.
    End(Relation),
}

/// The step that sets the flags, and its operands.
pub type Test = (Action, [Value; 2]);

pub struct Selector<'a> {
    pub function: &'a Function,
    pub uses: &'a Uses,
    /// The number of the first value in the block at hand.
    pub block_start: usize,
}

impl Selector<'_> {
    fn operand(&self, value: Value) -> Operand {
        Operand::of(self.function, value)
    }

    /// A value's operands, if its operator is as given and nothing else needs its result.
    fn absorb(&self, value: Value, wanted: Operator) -> Option<[Value; 2]> {
        match self.function.values[value] {
            Operation::Binary(operator, operands) if operator == wanted => {
                (self.uses[value] == 1 || operands[0] == Function::MEMORY).then_some(operands)
            }
            _ => None,
        }
    }

    /// Where in the block of memory a value is loaded from, if the load can as well be made at `reader`.
    fn absorb_load(&self, value: Value, reader: usize) -> Option<Span> {
        let Operation::Load(span, Function::MEMORY) = self.function.values[value] else {
            return None;
        };
        let between = &self.function.values.as_values_slice()[value.index()..reader];
        let is_near = value.index() >= self.block_start && between.len() < 8;
        (self.uses[value] == 1 && is_near && !between.iter().any(Operation::has_effect))
            .then_some(span)
    }

    fn small(&self, value: Value) -> Option<i32> {
        match self.operand(value) {
            Operand::Constant(constant @ -0xFF_FFFF..=0xFF_FFFF) => Some(constant as i32),
            _ => None,
        }
    }

    fn sum(&self, [left, right]: [Value; 2], offset: i32, operands: &mut Vec<Value>) -> Sum {
        if let Some(more) = self.small(right) {
            return self.address(left, offset + more, operands);
        }
        let scaled = self
            .absorb(right, Operator::ShiftLeft)
            .and_then(|[index, count]| {
                Some((
                    index,
                    self.small(count).filter(|count| (0..4).contains(count))? as u8,
                ))
            });
        let (index, shift) = scaled.unwrap_or((right, 0));
        operands.extend([left, index]);
        Sum {
            shift: Some(shift),
            offset,
        }
    }

    fn address(&self, value: Value, offset: i32, operands: &mut Vec<Value>) -> Sum {
        match self
            .absorb(value, Operator::Add)
            .filter(|_| offset.unsigned_abs() < 1 << 28)
        {
            Some(terms) => self.sum(terms, offset, operands),
            None => {
                operands.push(value);
                Sum {
                    shift: None,
                    offset,
                }
            }
        }
    }

    /// The test, and the condition that then says that `value` isn't zero.
    fn test(&self, value: Value, reader: usize) -> (Test, Relation) {
        let (value, relation) = match self.function.values[value] {
            Operation::Compare(
                relation @ (Relation::Equal | Relation::NotEqual),
                [left, right],
            ) if self.small(right) == Some(0) => (left, relation),
            Operation::Compare(relation, operands) => {
                return (
                    self.fused(Action::Compare, operands, relation, reader),
                    relation,
                );
            }
            _ => (value, Relation::NotEqual),
        };
        let (action, operands) = match (
            self.absorb(value, Operator::Xor),
            self.absorb(value, Operator::And),
        ) {
            (Some(operands), _) => (Action::Compare, operands),
            (_, operands) => (Action::Test, operands.unwrap_or([value; 2])),
        };
        (self.fused(action, operands, relation, reader), relation)
    }

    /// A test that reads its first operand from memory, if it can.
    fn fused(
        &self,
        action: Action,
        operands: [Value; 2],
        relation: Relation,
        reader: usize,
    ) -> Test {
        let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
        let fused = match (
            self.absorb_load(operands[0], reader)
                .filter(|_| is_equality),
            self.operand(operands[1]),
        ) {
            (Some(span), Operand::Constant(constant))
                if span.size == 8 || constant >> (8 * span.size) == 0 =>
            {
                match action {
                    Action::Compare => Some(Action::CompareMemory(span)),
                    _ => (span.size == 1).then_some(Action::TestMemory(span)),
                }
            }
            _ => None,
        };
        fused.map_or((action, operands), |fused| (fused, [operands[1]; 2]))
    }

    /// An operation's step, with its operands added to `operands`, and any test that must come first.
    pub fn operation(&self, value: Value, operands: &mut Vec<Value>) -> (Action, Option<Test>) {
        let (all, mut test) = (self.function.operands(value), None);
        let mut condition = |tested| {
            let (found, relation) = self.test(tested, value.index());
            test = Some(found);
            relation
        };
        let (action, rest) = match self.function.values[value] {
            Operation::Binary(Operator::Add, terms) => {
                (Action::Add(self.sum(terms, 0, operands)), &[][..])
            }
            Operation::Binary(operator, [_, right]) => match (operator, self.small(right)) {
                (Operator::And, Some(0xFF)) => (Action::Truncate(1), &all[..1]),
                (Operator::And, Some(0xFFFF)) => (Action::Truncate(2), &all[..1]),
                _ => (Action::Operate(operator), all),
            },
            Operation::Load(span, base) => (
                Action::Load(self.address(base, span.offset, operands), span.size),
                &[][..],
            ),
            Operation::Store(span, [base, _]) => (
                Action::Store(self.address(base, span.offset, operands), span.size),
                &all[1..],
            ),
            Operation::Compare(..) => (Action::Flag(condition(value)), &[][..]),
            Operation::Select(_) => (Action::Select(condition(all[0])), &all[1..]),
            Operation::TrapIf(_) => (Action::TrapIf(condition(all[0])), &[][..]),
            Operation::Call(_) => (Action::Call, all),
            Operation::Constant(_) | Operation::Memory | Operation::Parameter { .. } => {
                unreachable!("it takes no work")
            }
        };
        operands.extend(rest);
        (action, test)
    }

    /// The same for a block's ending.
    pub fn ending(&self, block: Block, operands: &mut Vec<Value>) -> (Action, Option<Test>) {
        if let Ending::Branch(condition, _) = self.function.blocks[block].ending {
            let (test, relation) = self.test(condition, self.function.span(block).end);
            return (Action::End(relation), Some(test));
        }
        operands.extend(self.function.ending_operands(block));
        (Action::End(Relation::Equal), None)
    }
}
