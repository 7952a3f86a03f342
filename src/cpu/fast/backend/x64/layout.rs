//! Puts the pieces of code in order, the cold ones last, and writes the jumps between them.

use std::ops::Range;

use super::assembler::Assembler;
use crate::cpu::fast::code::Relation;

pub type PieceId = usize;

#[derive(Clone, Default)]
pub enum Onward {
    #[default]
    None,
    Jump(PieceId),
    /// The second is the likelier.
    Branch(Relation, [PieceId; 2]),
    /// The callee, and the piece to which the return address leads.
    Call([PieceId; 2]),
    /// `reference` is where in the piece the distance to the table ends.
    Table {
        cases: Vec<PieceId>,
        reference: usize,
    },
}

/// Code without a jump.
#[derive(Clone, Default)]
pub struct Piece {
    pub bytes: Range<usize>,
    pub onward: Onward,
    pub is_cold: bool,
}

struct Jump {
    condition: Option<Relation>,
    to: PieceId,
    is_short: bool,
}

/// `order` has the pieces that can be reached: the function's first, and hotter ones sooner.
pub fn link(mut pieces: Vec<Piece>, order: &[PieceId], bytes: &[u8]) -> Vec<u8> {
    skip_empty(&mut pieces, order);
    let order = chained(&pieces, order);
    let following = order.iter().skip(1).map(Some).chain([None]);
    let mut jumps: Vec<_> = (order.iter().zip(following))
        .map(|(&piece, next)| jumps(&pieces[piece].onward, next.copied()))
        .collect();
    let place = |jumps: &[[Option<Jump>; 2]]| {
        let (mut starts, mut end) = (vec![0; pieces.len()], 0);
        for (&id, jumps) in order.iter().zip(jumps) {
            starts[id] = end;
            end += pieces[id].length() + jumps.iter().flatten().map(Jump::length).sum::<usize>();
        }
        starts
    };
    // Shortening one jump brings nothing further from any other.
    let starts = place(&jumps);
    for (&id, jumps) in order.iter().zip(&mut jumps) {
        let start = starts[id] + pieces[id].length();
        for jump in jumps.iter_mut().flatten() {
            jump.is_short = (-112..128).contains(&(starts[jump.to] as isize - start as isize));
        }
    }
    let (starts, mut code) = (place(&jumps), Assembler::default());
    let distance = |from: usize, to: PieceId| starts[to] as i32 - from as i32;
    for (&id, jumps) in order.iter().zip(&jumps) {
        code.bytes.extend(&bytes[pieces[id].bytes.clone()]);
        let end = starts[id] + pieces[id].length();
        if let Onward::Call([callee, _]) = pieces[id].onward {
            code.call_near(distance(end, callee));
        }
        for jump in jumps.iter().flatten() {
            let distance = distance(code.bytes.len() + jump.length(), jump.to);
            code.jump(jump.condition, distance, jump.is_short);
        }
    }
    let mut bytes = code.bytes;
    for &id in &order {
        if let Onward::Table { cases, reference } = &pieces[id].onward {
            // A line of the host's cache should hold code or data, not both.
            let (table, from) = (bytes.len().next_multiple_of(128), starts[id] + reference);
            bytes.resize(table, 0);
            bytes[from - 4..from].copy_from_slice(&((table - from) as u32).to_le_bytes());
            bytes.extend(
                cases
                    .iter()
                    .flat_map(|&case| (starts[case] as i32 - table as i32).to_le_bytes()),
            );
        }
    }
    bytes
}

impl Piece {
    /// Up to its jumps.
    fn length(&self) -> usize {
        let is_call = matches!(self.onward, Onward::Call(_));
        self.bytes.len() + usize::from(is_call) * Assembler::jump_length(None, false)
    }
}

impl Jump {
    fn length(&self) -> usize {
        Assembler::jump_length(self.condition, self.is_short)
    }
}

impl Onward {
    fn targets(&mut self) -> &mut [PieceId] {
        match self {
            Self::None => &mut [],
            Self::Jump(to) => std::slice::from_mut(to),
            Self::Branch(_, two) | Self::Call(two) => two,
            Self::Table { cases, .. } => cases,
        }
    }
}

/// Leads every jump past the pieces that only jump on. Every loop has code, to check the budget.
fn skip_empty(pieces: &mut [Piece], order: &[PieceId]) {
    for &id in order {
        let mut onward = pieces[id].onward.clone();
        for target in onward.targets() {
            while let Onward::Jump(next) = pieces[*target].onward
                && pieces[*target].bytes.is_empty()
            {
                *target = next;
            }
        }
        pieces[id].onward = onward;
    }
}

/// After each piece comes the likeliest to follow it, if that has no place yet.
fn chained(pieces: &[Piece], order: &[PieceId]) -> Vec<PieceId> {
    let is_skipped =
        |piece: &Piece| piece.bytes.is_empty() && matches!(piece.onward, Onward::Jump(_));
    let mut done: Vec<_> = pieces.iter().map(is_skipped).collect();
    let mut chained = Vec::with_capacity(order.len());
    for is_cold in [false, true] {
        for &first in order {
            let mut choices = [first; 2];
            while let Some(&id) = choices
                .iter()
                .find(|&&id| !done[id] && pieces[id].is_cold == is_cold)
            {
                done[id] = true;
                chained.push(id);
                choices = match pieces[id].onward {
                    Onward::Jump(to) | Onward::Call([_, to]) => [to; 2],
                    Onward::Branch(_, [rarer, likelier]) => [likelier, rarer],
                    _ => [id; 2],
                };
            }
        }
    }
    chained
}

fn jumps(onward: &Onward, next: Option<PieceId>) -> [Option<Jump>; 2] {
    let jump = |condition, to| {
        (Some(to) != next).then_some(Jump {
            condition,
            to,
            is_short: false,
        })
    };
    match *onward {
        Onward::Jump(to) | Onward::Call([_, to]) => [jump(None, to), None],
        Onward::Branch(_, [then, otherwise]) if then == otherwise => [jump(None, then), None],
        Onward::Branch(condition, [then, otherwise]) if Some(otherwise) != next => {
            [jump(Some(!condition), otherwise), jump(None, then)]
        }
        Onward::Branch(condition, [then, _]) => [jump(Some(condition), then), None],
        _ => [None, None],
    }
}
