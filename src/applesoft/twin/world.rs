//! What a twin asks of the outside, and what it lets the outside see.

use super::{Cell, Probe, Site};
use crate::applesoft::{BasicError, Real, Rnd};

/// The source of all that a listing does not decide.
pub(crate) trait World {
    /// `RND(argument)`.
    fn random(&mut self, argument: Real) -> Real;
    /// The program has written RND's seed itself.
    fn reseed(&mut self, rnd: Rnd);
    /// What the machine gave for this call, if it got there. Only USR can give an error.
    fn probe(&mut self, probe: Probe, site: Site) -> Option<Result<Real, BasicError>>;
    /// The next line for INPUT or key for GET, or the error that a disk gives in its place.
    fn reply(&mut self) -> Option<Result<&[u8], BasicError>>;
}

/// Sees a twin work. What is not overridden costs nothing.
#[allow(unused_variables)]
pub(crate) trait Observer<N> {
    #[inline(always)]
    fn loaded(&mut self, cell: Cell, value: N) {}
    #[inline(always)]
    fn summed(&mut self, left: N, sum: N) {}
    #[inline(always)]
    fn assigned(&mut self, cell: Cell) {}
    /// An IF or an ON has taken this way, where 0 is on past it.
    #[inline(always)]
    fn chose(&mut self, way: u8) {}
    /// A loop has ended after this many passes.
    #[inline(always)]
    fn left_loop(&mut self, passes: u64) {}
    #[inline(always)]
    fn show(&mut self, shown: Shown<N, &[u8]>) {}
    #[inline(always)]
    fn reached(&mut self, reach: Reach) {}
    /// The line is `None` for a bad key, which Applesoft blames on no line.
    #[inline(always)]
    fn raised(&mut self, error: BasicError, line: Option<u16>) {}
}

/// Something that appears on the text screen, or moves its cursor.
#[derive(Clone, Debug)]
pub(crate) enum Shown<N, T> {
    Number(Site, N),
    Text(T),
    /// A prompt, a reply or a remark of INPUT's.
    Dialogue(T),
    Spaces(u8),
    /// TAB or HTAB, with the column counted from 0.
    Column(u8),
    Comma,
    NewLine,
    /// HOME or VTAB.
    Row,
}

/// A way in which a statement acts on the machine that the twin has no model of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Poke(u16),
    Hires,
    /// CALL, `&`, USR, a card or a cassette.
    MachineCode,
    /// It leaves the interpreter in a state that depends on the ROM's insides, as this clause says.
    Undefined(&'static str),
}

/// What has been done to the interpreter behind its back.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Changes {
    pub is_trapping: Option<bool>,
    /// The DATA pointer and its line.
    pub data: Option<(u16, u16)>,
    /// LOMEM and HIMEM.
    pub memory: Option<[u16; 2]>,
    pub stack: Option<StackChange>,
    pub rnd: Option<Rnd>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StackChange {
    /// The loops and subroutines that were open at the last error are so again.
    Repaired,
    Emptied,
    /// Something has been left on top, which hides them all.
    Littered,
}
