//! The II+ in a terminal, with the debugger in panes beside it.

mod app;
mod blocks;
mod console;
mod dialog;
mod draw;
mod editor;
mod keys;
mod pace;
mod panes;
mod pixels;
mod screen;
mod storage;
mod terminal;

pub(crate) use app::App;
pub(crate) use pixels::Graphics;
pub(crate) use storage::{Files, program_file};
pub(crate) use terminal::run;
