//! What a twin did in one statement.

use std::ops::Range;

use crate::applesoft::BasicError;
use crate::applesoft::twin::{Arithmetic, Cell, Observer, Reach, Shown};

pub(super) struct Log<N> {
    pub loaded: Vec<(Cell, N)>,
    pub assigned: Vec<Cell>,
    /// Text is a range of `codes`.
    pub shown: Vec<Shown<N, Range<usize>>>,
    pub codes: Vec<u8>,
    pub reached: Vec<Reach>,
    pub raised: Vec<(BasicError, Option<u16>)>,
    /// The sum of the ways that its IFs and its ON took.
    pub way: u32,
    /// The passes of each loop that it ended.
    pub left_loops: Vec<u64>,
    /// Whether a sum was less than a quarter of its left operand.
    pub has_cancelled: bool,
}

impl<N> Default for Log<N> {
    fn default() -> Self {
        Self {
            loaded: Vec::new(),
            assigned: Vec::new(),
            shown: Vec::new(),
            codes: Vec::new(),
            reached: Vec::new(),
            raised: Vec::new(),
            way: 0,
            left_loops: Vec::new(),
            has_cancelled: false,
        }
    }
}

impl<N> Log<N> {
    #[inline]
    pub fn clear(&mut self) {
        self.loaded.clear();
        self.assigned.clear();
        self.shown.clear();
        self.codes.clear();
        self.reached.clear();
        self.raised.clear();
        self.left_loops.clear();
        (self.way, self.has_cancelled) = (0, false);
    }

    /// The strings that PRINT printed.
    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.shown.iter().filter_map(|shown| match shown {
            Shown::Text(range) => Some(&self.codes[range.clone()]),
            _ => None,
        })
    }

    fn keep(&mut self, codes: &[u8]) -> Range<usize> {
        self.codes.extend(codes);
        self.codes.len() - codes.len()..self.codes.len()
    }
}

impl<N: Arithmetic> Observer<N> for Log<N> {
    #[inline]
    fn loaded(&mut self, cell: Cell, value: N) {
        self.loaded.push((cell, value));
    }

    #[inline]
    fn summed(&mut self, left: N, sum: N) {
        self.has_cancelled |= 4.0 * sum.to_f64().abs() < left.to_f64().abs();
    }

    #[inline]
    fn assigned(&mut self, cell: Cell) {
        self.assigned.push(cell);
    }

    #[inline]
    fn chose(&mut self, way: u8) {
        self.way += u32::from(way);
    }

    fn left_loop(&mut self, passes: u64) {
        self.left_loops.push(passes);
    }

    fn show(&mut self, shown: Shown<N, &[u8]>) {
        let kept = match shown {
            Shown::Text(codes) => Shown::Text(self.keep(codes)),
            Shown::Dialogue(codes) => Shown::Dialogue(self.keep(codes)),
            Shown::Number(site, value) => Shown::Number(site, value),
            Shown::Spaces(count) => Shown::Spaces(count),
            Shown::Column(column) => Shown::Column(column),
            Shown::Comma => Shown::Comma,
            Shown::NewLine => Shown::NewLine,
            Shown::Row => Shown::Row,
        };
        self.shown.push(kept);
    }

    fn reached(&mut self, reach: Reach) {
        self.reached.push(reach);
    }

    fn raised(&mut self, error: BasicError, line: Option<u16>) {
        self.raised.push((error, line));
    }
}
