//! The `xval` command: a file per subcommand, over the library.

mod audit;
mod check;
mod choices;
mod command_line;
mod compare;
mod completions;
mod debug;
mod debuggee;
mod disk;
mod drives;
mod emulated;
mod exit;
mod fit;
mod gate;
mod list;
mod machine;
mod man;
mod options;
mod output;
mod printer;
mod program_file;
mod progress;
mod recording;
mod replay;
mod reporting;
mod rnd;
mod rom;
mod run;
mod selection;
mod setup;
mod signals;
mod simulate;
mod study_file;
mod wav;

use std::process::ExitCode;

use clap::{FromArgMatches, Parser, Subcommand};

/// Replays Collyer's 1986 cross-validation study on an emulated Apple II+, and offers its method natively
#[derive(Parser)]
#[command(
    name = "xval",
    version,
    max_term_width = 100,
    after_help = "Example:\n  xval replay"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(arg = program_file::keep_case())]
    Replay(replay::Args),
    Compare(compare::Args),
    Rnd(rnd::Args),
    #[command(arg = program_file::keep_case())]
    Run(run::Args),
    #[command(arg = program_file::keep_case())]
    Machine(machine::Args),
    #[command(arg = program_file::keep_case())]
    Debug(debug::Args),
    #[command(arg = program_file::keep_case())]
    Check(check::Args),
    #[command(arg = program_file::keep_case())]
    Audit(audit::Args),
    #[command(arg = program_file::keep_case())]
    List(list::Args),
    Disk(disk::Args),
    Rom(rom::Args),
    Simulate(simulate::Args),
    Fit(fit::Args),
    Selection(selection::Args),
    Completions(completions::Args),
    Man(man::Args),
}

/// Runs the command line.
pub fn main() -> ExitCode {
    let cli = Cli::from_arg_matches(&command_line::MATCHES).unwrap_or_else(|error| error.exit());
    let outcome = run(cli.command);
    if let Some(reason) = crate::cpu::translation_failure() {
        exit::note(format_args!(
            "note: fell back on the slower reference core, since code could not be translated: {reason}"
        ));
    }
    exit::code(outcome)
}

fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Replay(args) => replay::run(args),
        Command::Compare(args) => compare::run(args),
        Command::Rnd(args) => rnd::run(args),
        Command::Run(args) => run::run(args),
        Command::Machine(args) => machine::run(args),
        Command::Debug(args) => debug::run(args),
        Command::Audit(args) => audit::run(args),
        Command::Check(args) => check::run(args),
        Command::List(args) => list::run(args),
        Command::Disk(args) => disk::run(args),
        Command::Rom(args) => rom::run(args),
        Command::Simulate(args) => simulate::run(args),
        Command::Fit(args) => fit::run(args),
        Command::Selection(args) => selection::run(args),
        Command::Completions(args) => completions::run(args),
        Command::Man(args) => man::run(args),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn check_help(command: &clap::Command, path: &str) {
        let examples = command
            .get_after_help()
            .map(ToString::to_string)
            .unwrap_or_default();
        assert!(
            examples.contains("Example") && examples.contains(path),
            "`{path} --help` has no example"
        );
        for subcommand in command.get_subcommands() {
            check_help(subcommand, &format!("{path} {}", subcommand.get_name()));
        }
    }

    #[test]
    fn every_help_has_an_example() {
        check_help(&Cli::command(), "xval");
    }
}
