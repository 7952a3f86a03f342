//! Each command's tables and sentences, for a terminal and a page alike, and its rows of CSV.

mod audit;
mod check;
mod compare;
mod disk;
mod profile;
pub(crate) mod replay;
mod rnd;
mod runs;
pub(crate) mod selection;
pub(crate) mod simulation;
pub(crate) mod study;
pub(crate) mod versus_paper;
