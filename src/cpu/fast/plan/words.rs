//! Which bytes form multi-byte numbers, judged by how carries pass between them, and which form pointers.
//!
//! This only guides the packing of host registers: any packing gives the right results.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::graph::Node;
use crate::cpu::fast::cell::Cell;
use crate::cpu::fast::instruction::{Mode, Op};

/// One bit of a host register is left for the carry.
const MAX_BYTES: usize = 7;
/// More would not fit in the host's registers.
const MAX_WORDS: usize = 4;

/// What produced the carry.
#[derive(Clone, Copy)]
enum Carry {
    Unknown,
    LeftShift(Option<Cell>),
    RightShift(Option<Cell>),
    Sum(Option<Cell>, Option<Cell>),
}

/// The words in a loop's nodes, which are in address order, and the weight of the carries and counts in them.
pub(super) fn infer(nodes: &[&Node]) -> (Vec<Vec<Cell>>, f32) {
    let links = carry_links(nodes);
    let mut words: Vec<(Vec<Cell>, f32)> = Vec::new();
    for ((low, high), weight) in links.into_iter().sorted_by(|a, b| b.1.total_cmp(&a.1)) {
        let [below, above] = [low, high].map(|cell| {
            words
                .iter()
                .position(|(word, _)| word.contains(&cell))
                .unwrap_or_else(|| {
                    words.push((vec![cell], 0.0));
                    words.len() - 1
                })
        });
        let ends_meet =
            words[below].0.last() == Some(&low) && words[above].0.first() == Some(&high);
        if below != above && ends_meet && words[below].0.len() + words[above].0.len() <= MAX_BYTES {
            let (cells, carries) = std::mem::take(&mut words[above]);
            words[below].0.extend(cells);
            words[below].1 += carries + weight;
        }
    }
    words.retain(|(word, _)| word.len() > 1);
    // A counter in memory makes each pass wait for the last one's store.
    let counts = nodes
        .iter()
        .filter(|node| matches!(node.instruction.op, Op::INC | Op::DEC));
    for (cell, weight) in counts.filter_map(|node| Some((node.instruction.cell()?, node.weight))) {
        match words.iter_mut().find(|(word, _)| word.contains(&cell)) {
            Some((_, carries)) => *carries += weight,
            None => words.push((vec![cell], weight)),
        }
    }
    words.sort_by(|a, b| b.1.total_cmp(&a.1));
    words.truncate(MAX_WORDS);
    let carries = words.iter().map(|(_, carries)| carries).sum();
    (words.into_iter().map(|(word, _)| word).collect(), carries)
}

/// Pairs of a byte and the next more significant one, each with the weight of the evidence.
fn carry_links(nodes: &[&Node]) -> BTreeMap<(Cell, Cell), f32> {
    let mut links = BTreeMap::new();
    // The cell from which each register's value came.
    let [mut a, mut x, mut y] = [Cell::A, Cell::X, Cell::Y].map(Some);
    let mut carry = Carry::Unknown;
    for copies in nodes.chunk_by(|one, other| one.instruction.pc == other.instruction.pc) {
        let instruction = copies[0].instruction;
        let weight: f32 = copies.iter().map(|node| node.weight).sum();
        let mut link = |low: Option<Cell>, high: Option<Cell>| {
            if let Some(pair) = low.zip(high) {
                *links.entry(pair).or_default() += weight;
            }
        };
        let operand = if matches!(instruction.mode, Mode::Accumulator) {
            a
        } else {
            instruction.cell()
        };
        if let Some([low, high]) = instruction.pointer() {
            link(Some(low), Some(high));
        }
        match (instruction.op, carry) {
            (Op::ROL, Carry::LeftShift(low)) => link(low, operand),
            (Op::ROR, Carry::RightShift(high)) => link(operand, high),
            (Op::ADC | Op::SBC, Carry::Sum(left, right)) => {
                link(left, a);
                link(right, operand);
            }
            _ => {}
        }
        match instruction.op {
            Op::ASL | Op::ROL => carry = Carry::LeftShift(operand),
            Op::LSR | Op::ROR => carry = Carry::RightShift(operand),
            Op::ADC | Op::SBC | Op::CMP => carry = Carry::Sum(a, operand),
            Op::CPX => carry = Carry::Sum(x, operand),
            Op::CPY => carry = Carry::Sum(y, operand),
            Op::CLC | Op::SEC | Op::PLP => carry = Carry::Unknown,
            Op::LDA | Op::PLA => a = operand,
            Op::LDX => x = operand,
            Op::LDY => y = operand,
            Op::TAX => x = a,
            Op::TAY => y = a,
            Op::TXA => a = x,
            Op::TYA => a = y,
            _ => {}
        }
    }
    links
}
