//! Builds the graph, copying the subroutines that are inlined and the loops that are unrolled.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use itertools::Itertools;

use super::graph::{Edge, Flow, Graph, Link, Node, NodeId};
use super::inlining::Inliner;
use super::program::{Program, Step};
use super::unrolling::{self, CountedLoop};
use crate::cpu::address_set::AddressSet;
use crate::cpu::fast::instruction::Op;
use crate::cpu::fast::profile::{Followers, SiteId};

/// No more copies are made once they have this many nodes.
const MAX_COPIED: usize = 3000;
/// A return compares its address with at most this many destinations, each with at least this share,
/// before it looks the address up.
const MAX_LIKELY: usize = 12;
const MIN_LIKELY_SHARE: f32 = 0.005;

/// In instructions.
const ENTRY_SPACING: usize = 100;

type CopyId = usize;
const ORIGINAL: CopyId = 0;

/// A set of nodes that belong together.
#[derive(Clone, Copy)]
struct Copy {
    kind: Kind,
    parent: CopyId,
    /// The share of its instructions' executions that fall to it.
    share: f32,
}

#[derive(Clone, Copy)]
enum Kind {
    Original,
    Call {
        returns_to: u16,
    },
    /// One pass of a loop, counted from 1. The first includes what precedes the loop.
    Pass {
        of: CountedLoop,
        number: usize,
    },
}

struct Builder<'a> {
    program: &'a Program<'a>,
    inliner: Inliner<'a>,
    graph: Graph,
    copies: Vec<Copy>,
    /// The nodes that are not in the original.
    copied: usize,
    /// By address, the first of a chain of variants, or else one variant alone.
    ids: FxHashMap<(CopyId, u16, Option<SiteId>), NodeId>,
    /// Nodes whose flow is still to be filled in.
    pending: Vec<(NodeId, CopyId, Step<'a>)>,
    /// Addresses that have a node in some copy.
    covered: AddressSet,
    entries: BTreeSet<u16>,
}

pub(super) fn build(program: &Program) -> Graph {
    let mut builder = Builder {
        program,
        inliner: Inliner::new(program),
        graph: Graph::default(),
        copies: vec![Copy {
            kind: Kind::Original,
            parent: ORIGINAL,
            share: 1.0,
        }],
        copied: 0,
        ids: FxHashMap::default(),
        pending: Vec::new(),
        covered: AddressSet::default(),
        entries: BTreeSet::new(),
    };
    for pc in builder.resumption_points() {
        builder.enter_at(pc);
    }
    for &step in &program.trapped {
        let node = builder.add_node(ORIGINAL, step, None);
        builder.graph.resumptions.push(node);
        builder.complete();
    }
    // What remains was running when the profile began.
    for step in &program.steps {
        if !builder.covered.contains(step.instruction.pc) {
            builder.enter_at(step.instruction.pc);
        }
    }
    builder.enter_long_runs();
    let entries = builder
        .entries
        .iter()
        .sorted_by_key(|&&pc| Reverse(program.weight(pc) as u64));
    builder.graph.entries = entries
        .map(|&pc| builder.ids[&(ORIGINAL, pc, None)])
        .collect();
    builder.graph.entries.extend(&builder.graph.resumptions);
    builder.graph
}

impl<'a> Builder<'a> {
    /// Where the reference core, or a return that wasn't foreseen, is likely to want to get in.
    fn resumption_points(&mut self) -> Vec<u16> {
        let program = self.program;
        let inlined = program
            .steps
            .iter()
            .filter(|&&step| self.inliner.inlines(step));
        let foreseen: BTreeSet<u16> = inlined.map(|step| step.instruction.end()).collect();
        let mut points = Vec::new();
        for site in program
            .profile
            .sites
            .iter()
            .filter(|site| site.lately.count > 0)
        {
            let targets = site.lately.targets.iter().map(|target| target.0);
            points.extend(site.lately.needs_entry.then_some(site.pc));
            match program
                .at(site.pc)
                .iter()
                .find(|step| step.site.id == site.id)
            {
                Some(step) if step.instruction.has_computed_target() => {
                    points.extend(targets.filter(|pc| !foreseen.contains(pc)))
                }
                Some(_) => {}
                _ => points.extend(targets.chain([site.end()])),
            }
        }
        points
    }

    /// After a cycle limit the reference core runs on to an entry, so there must always be one near.
    fn enter_long_runs(&mut self) {
        let mut since_entry = 0;
        for &Step { instruction, .. } in &self.program.steps {
            since_entry = if self.entries.contains(&instruction.pc) {
                0
            } else {
                since_entry + 1
            };
            // The values in host registers are mostly stored before a branch in any case.
            let most = if instruction.is_branch() {
                ENTRY_SPACING
            } else {
                2 * ENTRY_SPACING
            };
            if since_entry >= most && self.ids.contains_key(&(ORIGINAL, instruction.pc, None)) {
                self.entries.insert(instruction.pc);
                since_entry = 0;
            }
        }
    }

    fn add_entry(&mut self, pc: u16) -> Option<NodeId> {
        let node = self.edge(ORIGINAL, pc).node()?;
        self.entries.insert(pc);
        Some(node)
    }

    /// Adds an entry, and all the nodes that it leads to.
    fn enter_at(&mut self, pc: u16) {
        self.add_entry(pc);
        self.complete();
    }

    fn complete(&mut self) {
        while let Some((node, copy, step)) = self.pending.pop() {
            self.graph.nodes[node].flow = self.flow(node, copy, step);
        }
    }

    /// The way to an address from within a copy, with new nodes if need be.
    fn edge(&mut self, copy: CopyId, pc: u16) -> Edge {
        self.edge_to_variant(copy, pc, None)
    }

    /// The way to the next instruction in memory. Where code has been loaded over code, each keeps to its own.
    fn onward(&mut self, copy: CopyId, step: Step) -> Edge {
        let pc = step.instruction.end();
        let only = match (step.site.lately.followers, self.program.at(pc)) {
            (Followers::One(id), all @ [_, _, ..]) if all.iter().any(|step| step.site.id == id) => {
                Some(id)
            }
            _ => None,
        };
        self.edge_to_variant(copy, pc, only)
    }

    fn edge_to_variant(&mut self, mut copy: CopyId, pc: u16, only: Option<SiteId>) -> Edge {
        while let Kind::Pass { of, number } = self.copies[copy].kind
            && (pc > of.closing || number > 1 && pc < of.start)
        {
            copy = self.copies[copy].parent;
        }
        if let Some(&node) = self.ids.get(&(copy, pc, only)) {
            return Edge::To(node);
        }
        let mut variant = None;
        let variants = self.program.at(pc).iter().rev();
        for &step in variants.filter(|step| only.is_none_or(|id| id == step.site.id)) {
            let node = self.add_node(copy, step, variant);
            self.covered.set(pc, true);
            self.ids.insert((copy, pc, only), node);
            variant = Some(node);
        }
        variant.map_or(Edge::Exit(pc), Edge::To)
    }

    fn add_node(&mut self, copy: CopyId, step: Step<'a>, variant: Option<NodeId>) -> NodeId {
        let (node, instruction) = (self.graph.nodes.len(), step.instruction);
        let weight = step.weight * self.copies[copy].share;
        self.graph.nodes.push(Node {
            instruction,
            flow: Flow::Computed(Vec::new()),
            weight,
            variant,
            if_conversion: None,
            link: Link::None,
            is_paired: false,
        });
        self.pending.push((node, copy, step));
        self.copied += usize::from(copy != ORIGINAL);
        node
    }

    fn new_copy(&mut self, kind: Kind, parent: CopyId, share: f32) -> CopyId {
        self.copies.push(Copy {
            kind,
            parent,
            share,
        });
        self.copies.len() - 1
    }

    fn flow(&mut self, node: NodeId, copy: CopyId, step: Step<'a>) -> Flow {
        let instruction = step.instruction;
        let share = self.copies[copy].share;
        let may_copy = self.copied < MAX_COPIED;
        if instruction.has_computed_target() {
            self.computed_flow(node, copy, step)
        } else if instruction.is_branch() {
            self.branch_flow(copy, step)
        } else if let Some(callee) = step.callee() {
            let copy = if may_copy && self.inliner.inlines(step) {
                let share = share * step.weight / self.program.weight(callee).max(step.weight);
                self.graph.inlined_calls += 1;
                self.new_copy(
                    Kind::Call {
                        returns_to: instruction.end(),
                    },
                    copy,
                    share,
                )
            } else {
                if let Some(returns_to) = self.add_entry(instruction.end()) {
                    self.graph.nodes[node].link = Link::Call { returns_to };
                }
                ORIGINAL
            };
            Flow::Next(self.edge(copy, callee))
        } else if instruction.op == Op::JMP {
            Flow::Next(self.jump(copy, instruction.pc, instruction.operand()))
        } else {
            let in_loop = matches!(self.copies[copy].kind, Kind::Pass { .. });
            let copy = match unrolling::counted_from(self.program, step)
                .filter(|_| may_copy && !in_loop)
            {
                Some(of) => {
                    self.graph.unrolled_loops += 1;
                    self.new_copy(Kind::Pass { of, number: 1 }, copy, share / of.passes as f32)
                }
                None => copy,
            };
            Flow::Next(self.onward(copy, step))
        }
    }

    /// A loop can be entered at its head, so that a long one isn't left to the reference core.
    fn jump(&mut self, copy: CopyId, from: u16, to: u16) -> Edge {
        if to <= from {
            self.add_entry(to);
        }
        self.edge(copy, to)
    }

    fn branch_flow(&mut self, copy: CopyId, step: Step) -> Flow {
        let instruction = step.instruction;
        let (target, end) = (instruction.branch_target(), instruction.end());
        let (mut taken, mut not_taken, mut taken_share) =
            (Edge::Exit(target), Edge::Exit(end), step.taken_share());
        match self.copies[copy] {
            Copy {
                kind: Kind::Pass { of, number },
                parent,
                share,
            } if of.closing == instruction.pc => {
                if number < of.passes {
                    let next = self.new_copy(
                        Kind::Pass {
                            of,
                            number: number + 1,
                        },
                        parent,
                        share,
                    );
                    (taken, taken_share) = (self.edge(next, target), 1.0);
                } else {
                    (not_taken, taken_share) = (self.edge(parent, end), 0.0);
                }
            }
            // A direction never taken would drag cold code into every copy.
            _ => {
                if taken_share > 0.0 || copy == ORIGINAL {
                    taken = self.jump(copy, instruction.pc, target);
                }
                if taken_share < 1.0 || copy == ORIGINAL {
                    not_taken = self.onward(copy, step);
                }
            }
        }
        Flow::Branch {
            taken,
            not_taken,
            taken_share,
        }
    }

    fn computed_flow(&mut self, node: NodeId, copy: CopyId, step: Step) -> Flow {
        if let Copy {
            kind: Kind::Call { returns_to },
            parent,
            ..
        } = self.copies[copy]
            && step.instruction.op == Op::RTS
        {
            return Flow::Computed(
                self.edge(parent, returns_to)
                    .node()
                    .map(|node| (node, 1.0))
                    .into_iter()
                    .collect(),
            );
        }
        if step.instruction.op == Op::RTS {
            self.graph.nodes[node].link = Link::Return;
        }
        // Calls that are inlined don't return through the original.
        let mut targets = step.targets().to_vec();
        targets.retain(|&(pc, _)| {
            !self
                .program
                .only(pc.wrapping_sub(3))
                .is_some_and(|call| self.inliner.inlines(call))
        });
        targets.retain(|&(pc, _)| {
            !step.instruction.is_jump() || !self.program.stops.is_stray(step.site.pc, pc)
        });
        targets.sort_by_key(|&(pc, count)| (Reverse(count), pc));
        let total = targets.iter().map(|target| target.1).sum::<u64>() as f32;
        let shares = targets
            .into_iter()
            .map(|(pc, count)| (pc, count as f32 / total));
        let likely = shares
            .take(MAX_LIKELY)
            .filter(|&(_, share)| share >= MIN_LIKELY_SHARE);
        Flow::Computed(
            likely
                .filter_map(|(pc, share)| Some((self.edge(ORIGINAL, pc).node()?, share)))
                .collect(),
        )
    }
}
