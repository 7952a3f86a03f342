//! Runs every side of an unpredictable branch, and selects the results that count.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Emitter;
use super::bits::{self, Bit};
use super::state::{Held, State};
use super::values::Logic;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::plan::{Flow, IfConversion, NodeId};

/// The state along one path, which is the real one if its bit is set.
type Path = (Bit, State);

/// Cells that are selected as one number.
#[derive(Default)]
struct Group {
    cells: Vec<Cell>,
    then: Vec<Bit>,
    otherwise: Vec<Bit>,
}

impl Emitter<'_> {
    /// The state at the if-conversion's join, or `None` if constants have sent every path elsewhere.
    pub(super) fn if_convert(&mut self, state: State, conversion: &IfConversion) -> Option<State> {
        let mut arriving =
            BTreeMap::<NodeId, Path>::from([(conversion.nodes[0], (Bit::ONE, state))]);
        for &id in &conversion.nodes {
            let Some((is_real, mut state)) = arriving.remove(&id) else {
                continue;
            };
            let node = &self.plan.graph[id];
            self.operate(&mut state, id);
            state.spent += node.instruction.cycles();
            let ways = match node.flow {
                Flow::Next(edge) => vec![(edge, Bit::ONE, state)],
                _ => self.branch_ways(state, id).into(),
            };
            for (edge, goes, state) in ways {
                let is_real = self.ir.values.logic_bit(Logic::And, is_real, goes);
                match edge.node().and_then(|next| conversion.within(next)) {
                    _ if is_real == Bit::ZERO => {}
                    Some(next) => {
                        let path = match arriving.remove(&next) {
                            Some(other) => self.merge(other, (is_real, state)),
                            None => (is_real, state),
                        };
                        arriving.insert(next, path);
                    }
                    None => {
                        let (leaves, rare) =
                            (self.ir.condition(is_real), self.side_path(state, edge, 0.0));
                        self.divert(leaves, rare);
                    }
                }
            }
        }
        let (_, state) = arriving.remove(&conversion.join)?;
        // V is seldom read or overwritten, so a run of if-conversions would otherwise hoard all their operands.
        if let Some(overflow) = state
            .cells
            .get(&Cell::OVERFLOW)
            .filter(|_| self.plan.live[conversion.join].contains(Cell::OVERFLOW))
        {
            self.ir.settle(overflow.value[0]);
        }
        Some(state)
    }

    fn merge(
        &mut self,
        (first_is_real, mut first): Path,
        (second_is_real, mut second): Path,
    ) -> Path {
        let mut differing = Vec::new();
        for cell in first
            .cells
            .keys()
            .merge(second.cells.keys())
            .copied()
            .dedup()
            .collect_vec()
        {
            let held = [&first, &second].map(|state| state.cells.get(&cell).copied());
            // No path has stored anything, so what one has only read is as good for the other.
            if let [Some(only), None] | [None, Some(only)] = held
                && !only.dirty
                && cell.is_zero_page()
            {
                second.cells.insert(cell, only);
                continue;
            }
            let [then, otherwise] = [&mut first, &mut second].map(|state| self.cell(state, cell));
            let dirty = held.iter().flatten().any(|held| held.dirty);
            second.cells.insert(
                cell,
                Held {
                    value: otherwise,
                    dirty,
                },
            );
            if then != otherwise {
                let width = cell.width();
                differing.push(Group {
                    cells: vec![cell],
                    then: then[..width].into(),
                    otherwise: otherwise[..width].into(),
                });
            }
        }
        let mut selections = BTreeMap::new();
        for Group {
            cells,
            then,
            otherwise,
        } in join_neighbours(differing)
        {
            // N and Z mostly come from the same byte.
            let mut selected = (selections.entry((then, otherwise)))
                .or_insert_with_key(|(then, otherwise)| {
                    self.ir
                        .values
                        .select(first_is_real, then.clone(), otherwise.clone())
                })
                .iter()
                .copied();
            for cell in cells {
                let mut value = bits::byte(0);
                value
                    .iter_mut()
                    .take(cell.width())
                    .zip(&mut selected)
                    .for_each(|(place, bit)| *place = bit);
                second
                    .cells
                    .entry(cell)
                    .and_modify(|held| held.value = value);
            }
        }
        self.rebase_budget(&mut first, second.spent);
        if first.budget != second.budget {
            second.budget = self.ir.select(first_is_real, first.budget, second.budget);
        }
        (
            self.ir
                .values
                .logic_bit(Logic::Or, first_is_real, second_is_real),
            second,
        )
    }
}

/// Joins the bytes that are neighbours in one number on both paths, and a carry that tops either.
fn join_neighbours(mut parts: Vec<Group>) -> Vec<Group> {
    parts.sort_by_key(|part| (part.then[0], part.cells[0]));
    let (carry, parts): (Vec<_>, Vec<_>) = parts
        .into_iter()
        .partition(|part| part.cells == [Cell::CARRY]);
    let mut groups: Vec<Group> = Vec::new();
    for part in parts.into_iter().chain(carry) {
        let suits = |group: &Group| {
            let sides = [
                bits::continues(&group.then, &part.then),
                bits::continues(&group.otherwise, &part.otherwise),
            ];
            let joins = if part.cells == [Cell::CARRY] {
                group.cells.len() > 1 && sides.contains(&true)
            } else {
                sides == [true; 2]
            };
            joins
                && group.then.len() + part.then.len() < 64
                && bits::constant(&part.then)
                    .and(bits::constant(&part.otherwise))
                    .is_none()
        };
        match groups.iter_mut().find(|group| suits(group)) {
            Some(group) => {
                group.cells.extend(part.cells);
                group.then.extend(part.then);
                group.otherwise.extend(part.otherwise);
            }
            None => groups.push(part),
        }
    }
    groups
}
