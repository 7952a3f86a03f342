//! From a profile to a plan: what to translate, in what shape, and what to keep in host registers.

mod builder;
mod graph;
mod if_conversion;
mod inlining;
mod liveness;
mod loops;
mod pairing;
mod program;
mod reach;
mod unrolling;
mod waits;
mod words;

pub(super) use graph::{Edge, Flow, Graph, IfConversion, NodeId, postorder};
pub(super) use loops::Loop;
pub(super) use waits::{Counter, Until, Wait};

use rustc_hash::FxHashMap;

use super::cell::RegisterSet;
use super::instruction::{Instruction, Op};
use super::profile::{Profile, Site};
use super::statistics::TranslationStatistics;
use crate::cpu::address_set::AddressSet;
use crate::cpu::modes::Modes;
use crate::cpu::stops::Stops;
use program::Program;

/// The most cycles that translated code runs without looking at its budget.
const UNCHECKED_CYCLES: i64 = 640;
/// Translated code stops at least this far short of a cycle limit. The reference core then runs the
/// rest, and in doing so overwrites any register that was left stale for being dead.
pub(super) const OVERRUN: i64 =
    UNCHECKED_CYCLES + 8 * (liveness::LOOKAHEAD + if_conversion::MAX_NODES + 2) as i64;

pub(super) struct Plan {
    pub graph: Graph,
    /// For each node, the registers that must be right when it starts.
    pub live: Vec<RegisterSet>,
    /// For each node, whether more than one path leads to it.
    pub joins: Vec<bool>,
    /// For each node, whether it looks at the budget first.
    pub checks_budget: Vec<bool>,
    pub loops: Vec<Loop>,
    /// For each node, its place in `loops`.
    pub loop_of: Vec<Option<usize>>,
    /// The modes that suit every node to which a paired call expects a return.
    pub landing_modes: Modes,
    /// The loops that only pass the time, by the node at which passes are skipped.
    pub waits: FxHashMap<NodeId, Wait>,
    /// The bytes of code in RAM that the translation assumes, and so must check.
    pub assumed: AddressSet,
    /// Their values, unless code has been loaded over code, when neighbours may not belong together.
    pub code: FxHashMap<u16, u8>,
}

impl Plan {
    /// A plan for `sites`, each of which is expected to run `future` times as often as it has lately.
    pub fn new(profile: &Profile, sites: &[&Site], future: f64, stops: &Stops) -> Self {
        let program = Program::new(profile, sites, future, stops);
        let mut graph = builder::build(&program);
        pairing::mark(&mut graph);
        let Program { assumed, code, .. } = program;
        let live = liveness::analyse(&graph);
        let (loops, loop_of) = loops::find(&graph);
        if_conversion::mark(&mut graph, &assumed);
        let (joins, checks_budget) = joins_and_checks(&graph);
        let landings = graph.nodes.iter().filter_map(|node| node.landing());
        Self {
            landing_modes: landings.fold(Modes(u8::MAX), |modes, node| {
                modes & graph.accepted_modes(node)
            }),
            waits: waits::find(&graph, &joins, &assumed),
            graph,
            live,
            joins,
            checks_budget,
            loops,
            loop_of,
            assumed,
            code,
        }
    }

    pub fn count_in(&self, statistics: &mut TranslationStatistics) {
        let nodes = &self.graph.nodes;
        let count = |test: fn(&Instruction) -> bool| {
            nodes.iter().filter(|node| test(&node.instruction)).count() as u64
        };
        statistics.translations += 1;
        statistics.instructions += nodes.len() as u64;
        statistics.inlined_calls += self.graph.inlined_calls;
        statistics.unrolled_loops += self.graph.unrolled_loops;
        statistics.if_conversions += nodes
            .iter()
            .filter(|node| node.if_conversion.is_some())
            .count() as u64;
        statistics.paired_calls += nodes.iter().filter_map(|node| node.landing()).count() as u64;
        let conversions = nodes.iter().filter_map(|node| node.if_conversion.as_ref());
        statistics.merged_returns += conversions
            .map(|one| one.early_returns.len() as u64)
            .sum::<u64>();
        statistics.packed_loops += self.loops.len() as u64;
        statistics.polling_loops += (0..nodes.len())
            .filter_map(|node| self.graph.polling_branch(node))
            .count() as u64;
        statistics.waiting_loops += self.waits.len() as u64;
        statistics.bus_accesses += count(Instruction::uses_bus);
        statistics.decimal_sums +=
            count(|one| matches!(one.op, Op::ADC | Op::SBC) && one.modes.meets(Modes::DECIMAL));
        statistics.variants += nodes.iter().filter(|node| node.variant.is_some()).count() as u64;
    }
}

/// Walks the graph as it will be emitted. The budget is checked in every cycle and on every long path.
fn joins_and_checks(graph: &Graph) -> (Vec<bool>, Vec<bool>) {
    let size = graph.nodes.len();
    let successors = |node| graph.emitted_successors(node);
    let (mut arrivals, mut checks) = (vec![0; size], vec![false; size]);
    // The most cycles from a node to the next check, once its successors are all known.
    let mut unchecked: Vec<Option<i64>> = vec![None; size];
    graph.entries.iter().for_each(|&entry| arrivals[entry] = 2);
    for node in postorder(size, graph.entries.iter().copied(), successors) {
        let mut longest = 0;
        for next in successors(node) {
            arrivals[next] += 1 + usize::from(graph[node].is_paired);
            match unchecked[next] {
                Some(cycles) if cycles < UNCHECKED_CYCLES && !checks[next] => {
                    longest = longest.max(cycles)
                }
                _ => checks[next] = true,
            }
        }
        let inside = graph[node]
            .if_conversion
            .iter()
            .flat_map(|conversion| &conversion.nodes[1..]);
        let own = inside
            .chain([&node])
            .map(|&node| graph[node].instruction)
            .map(|instruction| {
                instruction.cycles()
                    + if instruction.is_branch() {
                        2
                    } else {
                        instruction.has_varying_address().into()
                    }
            });
        unchecked[node] = Some(longest + own.sum::<i64>());
    }
    (arrivals.iter().map(|&count| count > 1).collect(), checks)
}
