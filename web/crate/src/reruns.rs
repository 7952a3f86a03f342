//! Runs a program from power-on, to profile or audit it.

use std::io;

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;
use xval::debugger::Profiler;
use xval::harness::{self, Batch, End, Host, Input, Request};
use xval::machine::{Config, Machine, Rom, Stop};
use xval::report::{Provenance, Recorded, Report};
use xval::{Cancel, audit};

use crate::files::NamedFile;
use crate::{Outcome, Result, command};

/// Each takes some seconds, so that an endless program still gets an answer.
const PROFILE_CYCLES: u64 = 300_000_000;
const AUDIT_CYCLES: u64 = 20_000_000_000;

#[derive(Serialize, Tsify)]
pub struct Profiled {
    text: String,
    /// Each line's number, and its share of the cycles.
    shares: Vec<(u16, f64)>,
}

struct Profiling {
    replies: Batch,
    profiler: Profiler,
}

impl Host for Profiling {
    fn write(&mut self, _: &[u8]) -> io::Result<()> {
        Ok(())
    }

    fn read(&mut self, request: Request) -> io::Result<Input> {
        self.replies.read(request)
    }

    fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        Ok(self.profiler.run_until(machine, until))
    }
}

#[wasm_bindgen]
pub fn profile(file: Ts<NamedFile>, replies: String) -> Result<Ts<Profiled>> {
    let program = file.to_rust()?.source()?.into_program();
    let rom = Rom::built_in();
    let mut machine = harness::boot(&rom, Config::default())?;
    harness::load(&mut machine, &program)?;
    harness::start(&mut machine)?;
    let mut host = Profiling {
        replies: Batch::new(replies),
        profiler: Profiler::new(&rom),
    };
    let end = harness::run(&mut machine, &mut host, PROFILE_CYCLES)?;
    let profile = host.profiler.profile();
    let tables = profile.tables(&program);
    let share = |cycles: u64| cycles as f64 / profile.cycles as f64;
    let shares = profile
        .lines
        .iter()
        .filter_map(|line| Some((line.line?, share(line.cycles))));
    let profiled = Profiled {
        text: match end {
            End::Finished => tables,
            end => format!("The run ended early: {end}.\n\n{tables}"),
        },
        shares: shares.collect(),
    };
    Ok(profiled.into_ts()?)
}

#[wasm_bindgen]
pub fn audit(file: Ts<NamedFile>, replies: String) -> Result<Ts<Outcome>> {
    let file = file.to_rust()?;
    let source = file.source()?;
    let options = audit::Options {
        replies,
        max_cycles: AUDIT_CYCLES,
        ..audit::Options::default()
    };
    let audit = options.run(&source, &Cancel::default())?;
    let words = [
        "audit",
        &file.name,
        "--max-cycles",
        &AUDIT_CYCLES.to_string(),
    ]
    .map(str::to_owned);
    let provenance = Provenance::audit(
        command(&words)?,
        &options,
        &Rom::built_in(),
        &file.name,
        source.program(),
    );
    let report = Report::audit(&audit, &file.name, provenance.clone());
    Ok(Outcome::new(
        &Recorded {
            results: &audit,
            provenance,
        },
        &report,
    )
    .into_ts()?)
}
