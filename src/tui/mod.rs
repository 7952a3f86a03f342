//! The II+ in a terminal, with the debugger in panes beside it.
//!
//! `terminal` gives keys to `app`, which alone changes anything, and has `draw` show the result.
//! The other modules are parts of those, and know nothing of them.

mod app;
mod blocks;
mod console;
mod dialog;
mod document;
mod draw;
mod editor;
mod keys;
mod panes;
mod picker;
mod pixels;
mod rows;
mod screen;
mod terminal;

pub(crate) use app::{App, Files};
pub(crate) use pixels::Graphics;
pub(crate) use terminal::run;
