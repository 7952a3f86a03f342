//! The integration tests, as one binary.

mod audit;
mod browser;
mod check;
mod cpu;
mod debug_command;
mod debugger;
mod disk_boot;
mod disk_files;
mod disk_support;
mod docs;
mod dos;
mod fit;
mod fitter;
mod following;
mod fuzzing;
mod grammar;
mod host_files;
#[cfg(unix)]
mod interactive;
mod lost_work;
mod native_commands;
mod output_files;
mod picture;
mod printer;
mod program_files;
#[cfg(unix)]
mod pty;
mod random_roms;
mod real;
mod replay;
mod replay_command;
mod report_support;
mod reports;
mod rom_arithmetic;
mod rom_basic;
#[cfg(unix)]
mod rom_build;
mod rom_calls;
mod rom_cassette;
mod rom_files;
mod rom_hires;
mod rom_monitor;
mod rom_numbers;
mod run_command;
mod run_terminal;
mod running;
mod saved_machine;
mod selection;
mod selection_emulated;
mod simulate;
mod study;
mod support;
mod syntax;
mod table;
mod twin;
