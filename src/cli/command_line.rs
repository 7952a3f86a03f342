//! The command that is running, as a colleague would need to type it.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, CommandFactory};
use itertools::Itertools;

use super::Cli;
use crate::report::Fingerprint;
use crate::report::text::printable;

pub(super) static MATCHES: LazyLock<ArgMatches> = LazyLock::new(|| Cli::command().get_matches());

/// These change where the results go or how soon they come, and not what they are.
const INCIDENTAL: [&str; 7] = [
    "jobs",
    "core",
    "format",
    "report",
    "figures",
    "per_subject",
    "to",
];

/// The command without its incidental options, and with no folder named: those say who and where the user is.
pub(super) fn repeatable() -> String {
    let (name, given, matches) = subcommand();
    let essential = given
        .iter()
        .filter(|arg| !INCIDENTAL.contains(&arg.get_id().as_str()));
    let words = essential.flat_map(|arg| words(arg, &matches));
    ["xval".into(), name].into_iter().chain(words).join(" ")
}

/// Whether the command was given this flag.
pub(super) fn has(flag: &str) -> bool {
    std::iter::successors(Some(&*MATCHES), |matches| Some(matches.subcommand()?.1))
        .any(|matches| matches!(matches.try_get_one(flag), Ok(Some(true))))
}

/// The hash of a file's contents, under its name alone.
pub(super) fn fingerprint(path: &Path, contents: &[u8]) -> Fingerprint {
    Fingerprint::new(last_part(path), contents)
}

/// Its name, the arguments that were given to it, and their values.
fn subcommand() -> (String, Vec<Arg>, ArgMatches) {
    let mut cli = Cli::command();
    cli.build();
    let (name, matches) = MATCHES
        .clone()
        .remove_subcommand()
        .expect("a subcommand is running");
    let arguments = cli
        .find_subcommand(&name)
        .into_iter()
        .flat_map(|command| command.get_arguments());
    let given = arguments.filter(|arg| {
        matches.value_source(arg.get_id().as_str()) == Some(ValueSource::CommandLine)
    });
    (name, given.cloned().collect(), matches)
}

fn paths_in<'a>(arg: &Arg, matches: &'a ArgMatches) -> impl Iterator<Item = &'a PathBuf> + use<'a> {
    matches
        .try_get_many(arg.get_id().as_str())
        .ok()
        .flatten()
        .into_iter()
        .flatten()
}

pub(super) fn last_part(path: &Path) -> String {
    match path.file_name() {
        Some(name) if !path.is_dir() => name.to_string_lossy().into(),
        _ => "DIR".into(),
    }
}

fn words(arg: &Arg, matches: &ArgMatches) -> Vec<String> {
    let is_path = paths_in(arg, matches).next().is_some();
    let text = |value: &OsStr| {
        if is_path {
            last_part(Path::new(value))
        } else {
            value.to_string_lossy().into()
        }
    };
    let quoted = |value: String| {
        shlex::try_quote(&printable(&value))
            .unwrap_or_default()
            .into_owned()
    };
    let occurrence = |value: String| {
        // A value that starts with a hyphen must not pass for an option.
        match (
            arg.get_long(),
            value.trim_start_matches(['\'', '"']).starts_with('-'),
        ) {
            (Some(long), _) if !arg.get_action().takes_values() => format!("--{long}"),
            (Some(long), true) => format!("--{long}={value}"),
            (Some(long), false) => format!("--{long} {value}"),
            (None, true) if value != "-" => format!("./{value}"),
            (None, _) => value,
        }
    };
    matches
        .get_raw_occurrences(arg.get_id().as_str())
        .into_iter()
        .flatten()
        .map(|values| values.map(text).map(quoted))
        .map(|mut values| match arg.is_positional() {
            true => values.map(occurrence).join(" "),
            false => occurrence(values.join(",")),
        })
        .collect()
}
