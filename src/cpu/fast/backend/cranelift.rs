//! The host's own code, from Cranelift's JIT.

use std::sync::Mutex;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{
    self, AbiParam, BlockArg, Endianness, InstBuilder, JumpTableData, MemFlagsData, SigRef,
    Signature, StackSlotData, StackSlotKind, TrapCode,
};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_entity::SecondaryMap;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use super::{Callable, Costs, Failure, Linkage};
use crate::cpu::fast::code::{
    ARGUMENTS, Block, Ending, Function, Operation, Operator, Relation, Span, Value,
};
use crate::cpu::fast::emit;
use crate::cpu::fast::plan::Plan;

const TRAP: TrapCode = TrapCode::unwrap_user(1);
const FLAGS: MemFlagsData = MemFlagsData::new()
    .with_notrap()
    .with_endianness(Endianness::Little);

pub(in crate::cpu::fast) const COSTS: Costs = Costs {
    instruction: 4500.0,
    unit: 300_000.0,
    largest_unit: 6000,
};

pub struct Compiled {
    function: Callable,
    /// Owns the function's memory. The mutex only makes it `Sync`.
    module: Mutex<Option<JITModule>>,
}

impl Compiled {
    pub(in crate::cpu::fast) fn new(plan: &Plan, linkage: Linkage) -> Result<Self, Failure> {
        let mut flags = settings::builder();
        // `emit` has already folded and pruned; Cranelift's optimiser only adds time and spills.
        flags.set("opt_level", "none")?;
        flags.set("enable_verifier", &cfg!(debug_assertions).to_string())?;
        flags.set("unwind_info", "false")?;
        let host = cranelift_native::builder()?.finish(settings::Flags::new(flags))?;
        let mut module = JITModule::new(JITBuilder::with_isa(host, default_libcall_names()));
        let (mut context, mut scratch) = (module.make_context(), FunctionBuilderContext::new());
        context.func.signature.params = vec![AbiParam::new(I64); 2];
        let builder = FunctionBuilder::new(&mut context.func, &mut scratch);
        lower(&emit::function(plan, linkage), builder).finalize(module.target_config());
        let id = module.declare_anonymous_function(&context.func.signature)?;
        module.define_function(id, &mut context)?;
        module.finalize_definitions()?;
        // SAFETY: the function has this signature, in the host's C convention.
        let function = unsafe {
            std::mem::transmute::<*const u8, Callable>(module.get_finalized_function(id))
        };
        Ok(Self {
            function,
            module: Mutex::new(Some(module)),
        })
    }

    /// Valid for as long as `self` is.
    #[inline(always)]
    pub fn function(&self) -> Callable {
        self.function
    }
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Ok(Some(module)) = self.module.get_mut().map(Option::take) {
            // SAFETY: the function is only called while `self` is borrowed, so no call is in progress or can follow.
            unsafe { module.free_memory() };
        }
    }
}

struct Lowering<'a> {
    function: &'a Function,
    builder: FunctionBuilder<'a>,
    values: SecondaryMap<Value, Option<ir::Value>>,
    call: SigRef,
}

fn lower<'a>(function: &'a Function, mut builder: FunctionBuilder<'a>) -> FunctionBuilder<'a> {
    let mut call = Signature::new(builder.func.signature.call_conv);
    (call.params, call.returns) = (
        vec![AbiParam::new(I64); ARGUMENTS],
        vec![AbiParam::new(I64)],
    );
    let (call, mut values) = (builder.import_signature(call), SecondaryMap::new());
    for (block, data) in &function.blocks {
        let made = builder.create_block();
        let first = (block == function.order[0]).then_some(Function::MEMORY);
        for parameter in first.into_iter().chain(function.parameters(block)) {
            values[parameter] = Some(builder.append_block_param(made, I64));
        }
        if data.is_cold {
            builder.set_cold_block(made);
        }
    }
    // Cranelift would spill a value that lasts the whole function, and reload it at every use. Loaded
    // afresh after each join, the memory's address stays in a register.
    let slot =
        builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 8, 3));
    let mut inherited = SecondaryMap::<Block, Option<ir::Value>>::new();
    let (mut lowering, uses) = (
        Lowering {
            function,
            builder,
            values,
            call,
        },
        function.uses(),
    );
    for &block in &function.order {
        let (builder, memory) = (
            &mut lowering.builder,
            &mut lowering.values[Function::MEMORY],
        );
        builder.switch_to_block(counterpart(block));
        match *memory {
            Some(argument) if block == function.order[0] => {
                _ = builder.ins().stack_store(I64, argument, slot, 0)
            }
            _ if function.parameters(block).next().is_none() => *memory = inherited[block],
            _ => *memory = Some(builder.ins().stack_load(I64, I64, slot, 0)),
        }
        for &exit in function.exits(block) {
            inherited[exit] = inherited[exit].or(*memory);
        }
        for value in function.operations(block, &uses) {
            lowering.values[value] = lowering.operation(value);
        }
        lowering.ending(block);
    }
    lowering.builder.seal_all_blocks();
    lowering.builder
}

fn counterpart(block: Block) -> ir::Block {
    ir::Block::from_u32(block.as_u32())
}

impl Lowering<'_> {
    /// A comparison's result has eight bits.
    fn condition(&mut self, value: Value) -> ir::Value {
        match self.function.values[value] {
            Operation::Constant(constant) => self.builder.ins().iconst(I64, constant),
            _ => self.values[value].expect("it comes before its use"),
        }
    }

    fn number(&mut self, value: Value) -> ir::Value {
        let narrow = self.condition(value);
        match self.function.values[value] {
            Operation::Compare(..) => self.builder.ins().uextend(I64, narrow),
            _ => narrow,
        }
    }

    fn operation(&mut self, value: Value) -> Option<ir::Value> {
        let operation = self.function.values[value];
        let is_conditional = matches!(operation, Operation::Select(_) | Operation::TrapIf(_));
        let mut operands = [ir::Value::from_u32(0); 1 + ARGUMENTS];
        for (place, &operand) in self.function.operands(value).iter().enumerate() {
            operands[place] = if is_conditional && place == 0 {
                self.condition(operand)
            } else {
                self.number(operand)
            };
        }
        let ([first, second, third, ..], code) = (operands, self.builder.ins());
        Some(match operation {
            Operation::Binary(operator, _) => match operator {
                Operator::Add => code.iadd(first, second),
                Operator::Subtract => code.isub(first, second),
                Operator::And => code.band(first, second),
                Operator::Or => code.bor(first, second),
                Operator::Xor => code.bxor(first, second),
                Operator::ShiftLeft => code.ishl(first, second),
                Operator::ShiftRight => code.ushr(first, second),
                Operator::ShiftRightSigned => code.sshr(first, second),
            },
            Operation::Compare(relation, _) => code.icmp(condition_code(relation), first, second),
            Operation::Select(_) => code.select(first, second, third),
            Operation::Load(Span { offset, size }, _) => match size {
                1 => code.uload8(I64, FLAGS, first, offset),
                2 => code.uload16(I64, FLAGS, first, offset),
                4 => code.uload32(FLAGS, first, offset),
                _ => code.load(I64, FLAGS, first, offset),
            },
            Operation::Store(Span { offset, size }, _) => {
                match size {
                    1 => code.istore8(FLAGS, second, first, offset),
                    2 => code.istore16(FLAGS, second, first, offset),
                    _ => code.store(FLAGS, second, first, offset),
                };
                return None;
            }
            Operation::Call(_) => {
                let call = code.call_indirect(self.call, first, &operands[1..]);
                self.builder.inst_results(call)[0]
            }
            Operation::TrapIf(_) => {
                code.trapnz(first, TRAP);
                return None;
            }
            Operation::Constant(_) | Operation::Memory | Operation::Parameter { .. } => {
                return None;
            }
        })
    }

    fn ending(&mut self, block: Block) {
        let function = self.function;
        match &function.blocks[block].ending {
            Ending::Trap => self.builder.ins().trap(TRAP),
            Ending::Return => self.builder.ins().return_(&[]),
            Ending::Jump { to, .. } => {
                let arguments = function.ending_operands(block).iter();
                let arguments: Vec<_> = arguments
                    .map(|&value| BlockArg::Value(self.number(value)))
                    .collect();
                self.builder.ins().jump(counterpart(*to), &arguments)
            }
            Ending::Branch(condition, sides) => {
                let (condition, [then, otherwise]) =
                    (self.condition(*condition), sides.map(counterpart));
                self.builder
                    .ins()
                    .brif(condition, then, &[], otherwise, &[])
            }
            Ending::Table(number, cases) => {
                let (number, builder) = (self.number(*number), &mut self.builder);
                let case = |&case| builder.func.dfg.block_call(counterpart(case), &[]);
                let cases: Vec<_> = cases.iter().map(case).collect();
                let cases = builder.create_jump_table(JumpTableData::new(cases[0], &cases));
                let number = builder.ins().ireduce(I32, number);
                builder.ins().br_table(number, cases)
            }
        };
    }
}

fn condition_code(relation: Relation) -> IntCC {
    match relation {
        Relation::Equal => IntCC::Equal,
        Relation::NotEqual => IntCC::NotEqual,
        Relation::Less => IntCC::SignedLessThan,
        Relation::NotLess => IntCC::SignedGreaterThanOrEqual,
        Relation::Greater => IntCC::SignedGreaterThan,
        Relation::NotGreater => IntCC::SignedLessThanOrEqual,
        Relation::Below => IntCC::UnsignedLessThan,
        Relation::NotBelow => IntCC::UnsignedGreaterThanOrEqual,
        Relation::Above => IntCC::UnsignedGreaterThan,
        Relation::NotAbove => IntCC::UnsignedLessThanOrEqual,
    }
}
