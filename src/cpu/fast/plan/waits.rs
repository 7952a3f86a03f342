//! Loops that only pass the time, so that the effect of many passes can be worked out at once.

use rustc_hash::FxHashMap;

use super::graph::{Edge, Flow, Graph, NodeId};
use crate::cpu::address_set::AddressSet;
use crate::cpu::fast::cell::{Cell, RegisterSet};
use crate::cpu::fast::instruction::{Instruction, Mode, Op};
use crate::cpu::modes::Modes;

const MAX_NODES: usize = 10;

/// A byte that each pass steps, until it is zero.
#[derive(Clone, Copy)]
pub(in crate::cpu::fast) struct Counter {
    pub cell: Cell,
    pub goes_up: bool,
}

#[derive(Clone, Copy)]
pub(in crate::cpu::fast) enum Until {
    /// The node steps the counter, and the rest of the pass is the same each time.
    Counted(Counter),
    /// The node reads a device, and the loop counts while the top bit is as given.
    Timed(Counter, bool),
    /// The node closes a loop that only the host can end, by changing memory or pressing a key.
    /// If it is a branch, this says whether the loop takes it.
    Interrupted(bool),
}

pub(in crate::cpu::fast) struct Wait {
    pub until: Until,
    /// One pass, from the node at which passes are skipped, and its cycles.
    pub nodes: Vec<NodeId>,
    pub period: i64,
}

/// By the node at which passes can be skipped.
pub(super) fn find(graph: &Graph, joins: &[bool], assumed: &AddressSet) -> FxHashMap<NodeId, Wait> {
    let heads = (0..graph.nodes.len()).filter(|&node| joins[node]);
    let waits = heads.filter_map(|head| wait_from(graph, head, joins, assumed));
    waits.map(|wait| (wait.nodes[0], wait)).collect()
}

/// Whether a node's likelier way is a taken branch, and where that way leads.
fn onward(graph: &Graph, node: NodeId) -> Option<(bool, NodeId)> {
    match graph[node].flow {
        _ if graph[node].variant.is_some() || graph[node].if_conversion.is_some() => None,
        Flow::Branch {
            taken,
            taken_share: 0.5..,
            ..
        } => Some((true, taken.node()?)),
        Flow::Next(Edge::To(next))
        | Flow::Branch {
            not_taken: Edge::To(next),
            ..
        } => Some((false, next)),
        _ => None,
    }
}

fn counter(instruction: &Instruction) -> Option<Counter> {
    let (cell, goes_up) = match (instruction.op, instruction.mode) {
        (Op::INX | Op::DEX, _) => (Cell::X, instruction.op == Op::INX),
        (Op::INY | Op::DEY, _) => (Cell::Y, instruction.op == Op::INY),
        (Op::INC | Op::DEC, _) => (instruction.cell()?, instruction.op == Op::INC),
        (Op::SBC, Mode::Immediate)
            if instruction.bytes[1] == 1 && !instruction.modes.meets(Modes::DECIMAL) =>
        {
            (Cell::A, false)
        }
        _ => return None,
    };
    Some(Counter { cell, goes_up })
}

fn is_padding(instruction: &Instruction) -> bool {
    matches!(
        (instruction.op, instruction.mode),
        (Op::NOP, Mode::Implied) | (Op::JMP, Mode::Absolute)
    )
}

fn wait_from(graph: &Graph, head: NodeId, joins: &[bool], assumed: &AddressSet) -> Option<Wait> {
    let (mut pass, mut node) = (Vec::new(), head);
    while pass.is_empty() || node != head {
        let (is_taken, next) = onward(graph, node).filter(|_| pass.len() < MAX_NODES)?;
        pass.push((node, &graph[node].instruction, is_taken));
        node = next;
    }
    let modes = graph[head].instruction.modes;
    if pass
        .iter()
        .any(|(_, one, _)| one.modes != modes || one.rewritten != 0)
    {
        return None;
    }
    let cycles = |&(_, one, is_taken): &(_, &Instruction, bool)| {
        one.cycles() + i64::from(is_taken) * one.taken_cycles()
    };
    let period = pass.iter().map(cycles).sum();
    let counting = pass
        .iter()
        .enumerate()
        .find_map(|(place, step)| Some((place, counter(step.1)?)));
    let until = match counting {
        Some((place, counter)) => {
            pass.rotate_left(place);
            let is_code =
                counter.cell.is_zero_page() && assumed.contains(counter.cell.home() as u16);
            counted(&mut pass, counter, joins).filter(|_| !is_code)?
        }
        None => {
            let (_, closing, is_taken) = pass[pass.len() - 1];
            if !(closing.is_branch() || is_padding(closing)) || !repeats(&pass, None, joins) {
                return None;
            }
            pass.rotate_right(1);
            Until::Interrupted(is_taken)
        }
    };
    let nodes = pass.iter().map(|step| step.0).collect();
    Some(Wait {
        until,
        nodes,
        period,
    })
}

/// A node, its instruction, and whether that is a branch that the pass takes.
type Step<'a> = (NodeId, &'a Instruction, bool);

/// Takes a pass that begins with its counter, and leaves it beginning where passes can be skipped.
fn counted(pass: &mut [Step], counter: Counter, joins: &[bool]) -> Option<Until> {
    let [(node, stepping, _), (_, test, is_taken), rest @ ..] = &*pass else {
        return None;
    };
    if !matches!((test.op, is_taken), (Op::BNE, true) | (Op::BEQ, false)) {
        return None;
    }
    let padding = rest.iter().take_while(|step| is_padding(step.1)).count();
    match rest[padding..] {
        [] => Some(Until::Counted(counter)),
        [(_, read, _), (_, test, is_taken), ref rest @ ..] if read.uses_bus() => {
            let is_apart = counter.cell.is_zero_page()
                || !read.reads().with(read.writes()).contains(counter.cell);
            let is_alone = stepping.op != Op::SBC && rest.iter().all(|step| is_padding(step.1));
            let top_bit = (test.op == Op::BMI) == is_taken;
            let is_timed =
                read.reads_switch() && matches!(test.op, Op::BMI | Op::BPL) && is_apart && is_alone;
            pass.rotate_left(2 + padding);
            is_timed.then_some(Until::Timed(counter, top_bit))
        }
        ref rest => (!joins[*node] && repeats(rest, Some(stepping), joins))
            .then_some(Until::Counted(counter)),
    }
}

/// Whether steps that have just run from first to last are sure to do the very same next time, after `between`.
fn repeats(steps: &[Step], between: Option<&Instruction>, joins: &[bool]) -> bool {
    let instructions = || steps.iter().map(|step| step.1);
    let written = |set: RegisterSet, one: &Instruction| set.with(one.writes());
    let mut changing = instructions()
        .chain(between)
        .fold(RegisterSet::NONE, written);
    let counter = between.and_then(counter).map(|counter| counter.cell);
    let is_same = |one: &Instruction| {
        let reads_changing = one.reads().without(changing) != one.reads();
        changing = changing.without(one.writes());
        let meets_counter = counter.is_some_and(|cell| {
            one.cell() == Some(cell) || !cell.is_zero_page() && one.writes().contains(cell)
        });
        let has_effects =
            one.uses_stack() || one.writes_memory() || one.has_varying_address() || one.uses_bus();
        !reads_changing && !meets_counter && !has_effects && !matches!(one.op, Op::SED | Op::CLD)
    };
    instructions().all(is_same) && steps[1..].iter().all(|step| !joins[step.0])
}
