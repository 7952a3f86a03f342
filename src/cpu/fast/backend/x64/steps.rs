//! Instruction selection: from the function's instructions to steps that are each about one of x86-64's.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, Function, Inst, InstructionData, Opcode, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Operand {
    Value(Value),
    Constant(i64),
    /// The function's first argument, which has a register to itself.
    Memory,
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
    Operate(Opcode),
    /// These two set the flags for the step after them.
    Compare,
    Test,
    Flag(IntCC),
    Select(IntCC),
    Trap(Option<IntCC>),
    /// The callee is the first operand.
    Call,
    Jump(Block),
    Branch(IntCC, [Block; 2]),
    Table,
    Return,
}

pub struct Selector<'a> {
    function: &'a Function,
    memory: Value,
    /// How often each value is used, up to 2.
    uses: SecondaryMap<Value, u8>,
}

impl<'a> Selector<'a> {
    /// In `postorder`, each value's uses come before its definition.
    pub fn new(function: &'a Function, postorder: &[Block]) -> Self {
        let dfg = &function.dfg;
        let mut uses = SecondaryMap::<Value, u8>::with_capacity(dfg.num_values());
        for &block in postorder {
            for instruction in function.layout.block_insts(block).rev() {
                if is_needed(function, instruction, |value| uses[value] > 0) {
                    dfg.inst_values(instruction)
                        .for_each(|value| uses[value] = 2.min(uses[value] + 1));
                }
            }
        }
        Self {
            function,
            memory: dfg.block_params(postorder[postorder.len() - 1])[0],
            uses,
        }
    }

    fn definition(&self, value: Value) -> Option<InstructionData> {
        let dfg = &self.function.dfg;
        Some(dfg.insts[dfg.value_def(value).inst()?])
    }

    fn operand(&self, value: Value) -> Operand {
        match self.definition(value) {
            Some(InstructionData::UnaryImm { imm, .. }) => Operand::Constant(imm.bits()),
            _ if value == self.memory => Operand::Memory,
            _ => Operand::Value(value),
        }
    }

    /// The arguments of a value's operation, if that is as given and nothing else needs its result.
    fn absorb(&self, value: Value, operation: Opcode) -> Option<[Value; 2]> {
        match self.definition(value)? {
            InstructionData::Binary { opcode, args } if opcode == operation => {
                (self.uses[value] == 1 || args[0] == self.memory).then_some(args)
            }
            _ => None,
        }
    }

    fn small(&self, value: Value) -> Option<i32> {
        match self.operand(value) {
            Operand::Constant(constant @ -0xFF_FFFF..=0xFF_FFFF) => Some(constant as i32),
            _ => None,
        }
    }

    fn sum(&self, [left, right]: [Value; 2], offset: i32, operands: &mut Vec<Operand>) -> Sum {
        if let Some(more) = self.small(right) {
            return self.address(left, offset + more, operands);
        }
        let scaled = self.absorb(right, Opcode::Ishl).and_then(|[index, count]| {
            Some((
                index,
                self.small(count).filter(|count| (0..4).contains(count))? as u8,
            ))
        });
        let (index, shift) = scaled.unwrap_or((right, 0));
        operands.extend([left, index].map(|value| self.operand(value)));
        Sum {
            shift: Some(shift),
            offset,
        }
    }

    fn address(&self, value: Value, offset: i32, operands: &mut Vec<Operand>) -> Sum {
        match self
            .absorb(value, Opcode::Iadd)
            .filter(|_| offset.unsigned_abs() < 1 << 28)
        {
            Some(terms) => self.sum(terms, offset, operands),
            None => {
                operands.push(self.operand(value));
                Sum {
                    shift: None,
                    offset,
                }
            }
        }
    }

    /// The step that sets the flags, and the condition that then says that `value` isn't zero.
    fn test(&self, value: Value) -> (Action, [Operand; 2], IntCC) {
        let (value, relation) = match self.definition(value) {
            Some(InstructionData::IntCompare { cond, args, .. }) => {
                let is_zero_test = matches!(cond, IntCC::Equal | IntCC::NotEqual)
                    && self.operand(args[1]) == Operand::Constant(0);
                if !is_zero_test {
                    return (Action::Compare, args.map(|arg| self.operand(arg)), cond);
                }
                (args[0], cond)
            }
            _ => (value, IntCC::NotEqual),
        };
        let (action, args) = match self.absorb(value, Opcode::Bxor) {
            Some(args) => (Action::Compare, args),
            None => (
                Action::Test,
                self.absorb(value, Opcode::Band).unwrap_or([value; 2]),
            ),
        };
        (action, args.map(|arg| self.operand(arg)), relation)
    }

    /// An instruction's step, with its operands added to `operands`, and any step that must set the flags first.
    pub fn select(
        &self,
        instruction: Inst,
        operands: &mut Vec<Operand>,
    ) -> (Action, Option<(Action, [Operand; 2])>) {
        let dfg = &self.function.dfg;
        let (data, mut test) = (dfg.insts[instruction], None);
        let mut condition = |value| {
            let (action, operands, relation) = self.test(value);
            test = Some((action, operands));
            relation
        };
        let size = |opcode| match opcode {
            Opcode::Uload8 | Opcode::Istore8 => 1,
            Opcode::Uload16 | Opcode::Istore16 => 2,
            Opcode::Uload32 => 4,
            _ => 8,
        };
        let all = dfg.inst_args(instruction);
        let (action, rest) = match (data.opcode(), data) {
            (Opcode::Iadd, InstructionData::Binary { args, .. }) => {
                (Action::Add(self.sum(args, 0, operands)), &[][..])
            }
            (opcode, InstructionData::Binary { args, .. }) => match (opcode, self.operand(args[1]))
            {
                (Opcode::Band, Operand::Constant(mask @ (0xFF | 0xFFFF | 0xFFFF_FFFF))) => {
                    (Action::Truncate(mask.count_ones() as u8 / 8), &all[..1])
                }
                _ => (Action::Operate(opcode), all),
            },
            (opcode, InstructionData::Load { arg, offset, .. }) => {
                let from = self.address(arg, offset.into(), operands);
                (Action::Load(from, size(opcode)), &[][..])
            }
            (opcode, InstructionData::Store { args, offset, .. }) => {
                let to = self.address(args[1], offset.into(), operands);
                (Action::Store(to, size(opcode)), &all[..1])
            }
            // Only comparisons are extended, and only a table's index is reduced.
            (Opcode::Uextend, _) => (Action::Flag(condition(all[0])), &[][..]),
            (Opcode::Ireduce, _) => (Action::Truncate(4), all),
            (Opcode::Select, _) => (Action::Select(condition(all[0])), &all[1..]),
            (Opcode::Trapnz, _) => (Action::Trap(Some(condition(all[0]))), &[][..]),
            (Opcode::Trap, _) => (Action::Trap(None), all),
            (Opcode::CallIndirect, _) => (Action::Call, all),
            (_, InstructionData::Jump { destination, .. }) => {
                let arguments = destination.args(&dfg.value_lists);
                operands.extend(
                    arguments.filter_map(|argument| Some(self.operand(argument.as_value()?))),
                );
                (Action::Jump(destination.block(&dfg.value_lists)), all)
            }
            (_, InstructionData::Brif { arg, blocks, .. }) => {
                let sides = blocks.map(|side| side.block(&dfg.value_lists));
                (Action::Branch(condition(arg), sides), &[][..])
            }
            (Opcode::BrTable, _) => (Action::Table, all),
            (Opcode::Return, _) => (Action::Return, all),
            (opcode, _) => unreachable!("{opcode} is not emitted"),
        };
        operands.extend(rest.iter().map(|&value| self.operand(value)));
        (action, test)
    }
}

/// Whether an instruction has an effect, or a result that `is_used`.
#[inline]
pub fn is_needed(function: &Function, instruction: Inst, is_used: impl Fn(Value) -> bool) -> bool {
    match function.dfg.inst_results(instruction) {
        &[result] => is_used(result) || function.dfg.insts[instruction].opcode().is_call(),
        _ => true,
    }
}
