//! Puts the pieces of code in order, the cold ones last, and writes the jumps between them.

use std::ops::Range;

use cranelift_codegen::ir::condcodes::{CondCode, IntCC};

use super::assembler::Assembler;

pub type PieceId = usize;

#[derive(Clone, Default)]
pub enum Ending {
    #[default]
    None,
    Jump(PieceId),
    /// The second is the likelier.
    Branch(IntCC, [PieceId; 2]),
    Table(Vec<PieceId>),
}

/// Code without a jump.
#[derive(Clone, Default)]
pub struct Piece {
    pub bytes: Range<usize>,
    pub ending: Ending,
    pub is_cold: bool,
}

struct Jump {
    condition: Option<IntCC>,
    to: PieceId,
    is_short: bool,
}

/// `order` has the pieces that can be reached: the function's first, and hotter ones sooner.
pub fn link(mut pieces: Vec<Piece>, order: &[PieceId], bytes: &[u8]) -> Vec<u8> {
    skip_empty(&mut pieces, order);
    let order = chained(&pieces, order);
    let following = order.iter().skip(1).map(Some).chain([None]);
    let mut jumps: Vec<_> = (order.iter().zip(following))
        .map(|(&piece, next)| jumps(&pieces[piece].ending, next.copied()))
        .collect();
    let place = |jumps: &[[Option<Jump>; 2]]| {
        let (mut starts, mut end) = (vec![0; pieces.len()], 0);
        for (&id, jumps) in order.iter().zip(jumps) {
            starts[id] = end;
            end += pieces[id].bytes.len() + jumps.iter().flatten().map(Jump::length).sum::<usize>();
            if let Ending::Table(cases) = &pieces[id].ending {
                end += 4 * cases.len();
            }
        }
        starts
    };
    // Shortening one jump brings nothing further from any other.
    let starts = place(&jumps);
    for (&id, jumps) in order.iter().zip(&mut jumps) {
        let start = starts[id] + pieces[id].bytes.len();
        for jump in jumps.iter_mut().flatten() {
            jump.is_short = (-112..128).contains(&(starts[jump.to] as isize - start as isize));
        }
    }
    let (starts, mut code) = (place(&jumps), Assembler::default());
    let distance = |from: usize, to: PieceId| starts[to] as i32 - from as i32;
    for (&id, jumps) in order.iter().zip(&jumps) {
        code.bytes.extend(&bytes[pieces[id].bytes.clone()]);
        let end = code.bytes.len();
        if let Ending::Table(cases) = &pieces[id].ending {
            code.bytes.extend(
                cases
                    .iter()
                    .flat_map(|&case| distance(end, case).to_le_bytes()),
            );
        }
        for jump in jumps.iter().flatten() {
            let distance = distance(code.bytes.len() + jump.length(), jump.to);
            code.jump(jump.condition, distance, jump.is_short);
        }
    }
    code.bytes
}

impl Jump {
    fn length(&self) -> usize {
        Assembler::jump_length(self.condition, self.is_short)
    }
}

impl Ending {
    fn targets(&mut self) -> &mut [PieceId] {
        match self {
            Self::None => &mut [],
            Self::Jump(to) => std::slice::from_mut(to),
            Self::Branch(_, sides) => sides,
            Self::Table(cases) => cases,
        }
    }
}

/// Leads every jump past the pieces that only jump on. Every loop has code, to check the budget.
fn skip_empty(pieces: &mut [Piece], order: &[PieceId]) {
    for &id in order {
        let mut ending = pieces[id].ending.clone();
        for target in ending.targets() {
            while let Ending::Jump(next) = pieces[*target].ending
                && pieces[*target].bytes.is_empty()
            {
                *target = next;
            }
        }
        pieces[id].ending = ending;
    }
}

/// After each piece comes the likeliest to follow it, if that has no place yet.
fn chained(pieces: &[Piece], order: &[PieceId]) -> Vec<PieceId> {
    let is_skipped =
        |piece: &Piece| piece.bytes.is_empty() && matches!(piece.ending, Ending::Jump(_));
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
                choices = match pieces[id].ending {
                    Ending::Jump(to) => [to; 2],
                    Ending::Branch(_, [rarer, likelier]) => [likelier, rarer],
                    _ => [id; 2],
                };
            }
        }
    }
    chained
}

fn jumps(ending: &Ending, next: Option<PieceId>) -> [Option<Jump>; 2] {
    let jump = |condition, to| {
        (Some(to) != next).then_some(Jump {
            condition,
            to,
            is_short: false,
        })
    };
    match *ending {
        Ending::Jump(to) => [jump(None, to), None],
        Ending::Branch(_, [then, otherwise]) if then == otherwise => [jump(None, then), None],
        Ending::Branch(condition, [then, otherwise]) if Some(otherwise) != next => [
            jump(Some(condition.complement()), otherwise),
            jump(None, then),
        ],
        Ending::Branch(condition, [then, _]) => [jump(Some(condition), then), None],
        _ => [None, None],
    }
}
