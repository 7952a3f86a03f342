//! `xval compare`: a port's table against the machine's.

use std::path::PathBuf;

use super::exit::{Failed, note};
use super::gate;
use super::output::{Format, FormatOption};
use crate::Cancel;
use crate::table::compare::Options;

/// Compare two tables, such as values recorded on the machine and those of your port
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  xval compare machine.csv port.csv\n  xval compare machine.csv port.csv --tolerance 1e-7 --ignore 'R(0)'"
)]
pub(super) struct Args {
    /// The table to go by
    #[arg(value_name = "MACHINE.csv")]
    machine: PathBuf,
    /// The table to check; columns are matched by name, and rows in order
    #[arg(value_name = "PORT.csv")]
    port: PathBuf,
    /// Let two numbers differ by this share of the larger
    #[arg(
        long,
        value_name = "X",
        default_value_t = 0.0,
        allow_hyphen_values = true
    )]
    tolerance: f64,
    /// Leave this column out; may be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore: Vec<String>,
    #[command(flatten)]
    output: FormatOption,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let [machine, port] = [&args.machine, &args.port].map(|path| path.to_string_lossy());
    let tables = [
        (&*machine, gate::open(&args.machine)?),
        (&*port, gate::open(&args.port)?),
    ];
    let options = Options {
        tolerance: args.tolerance,
        ignore: args.ignore,
    };
    let comparison = options.compare(tables, &Cancel::default())?;
    args.output.print(&comparison)?;
    if args.output.format == Format::Csv && !comparison.left_out.is_empty() {
        let columns = crate::report::text::printable(&comparison.left_out.join(", "));
        note(format_args!("note: not compared: {columns}"));
    }
    match comparison.agrees {
        true => Ok(()),
        false => Err(Failed(comparison.faults().join("; ")).into()),
    }
}
