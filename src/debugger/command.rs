//! The debugger's language.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, bail, ensure};
use itertools::Itertools;

use super::expression::Expression;
use super::goal::{Goal, Level};
use super::live::TypingError;
use crate::applesoft::{Assignment, QueryError, typed};
use crate::text::{count, printable};

/// The most steps, bytes or instructions that one command takes.
const MAX_COUNT: usize = 1_000_000;

/// Each command's name, short forms, arguments and purpose.
#[rustfmt::skip]
const COMMANDS: [(&str, &[&str], &str, &str); 26] = [
    ("break", &["b"], "[LINE | ADDRESS] [if TEST]", "Stop there; alone, list all the stops"),
    ("watch", &["w"], "EXPRESSION | ADDRESS", "Stop when it changes"),
    ("delete", &["d"], "[NUMBER]", "Remove a breakpoint or watch, or all"),
    ("run", &["r"], "", "Run the program from the top"),
    ("start", &[], "", "The same, stopping at its first statement"),
    ("continue", &["c", "cont"], "", "Run on"),
    ("step", &["s"], "[N]", "Run one statement"),
    ("next", &["n"], "[N]", "The same, through a whole GOSUB"),
    ("finish", &[], "", "Run until this subroutine has returned"),
    ("stepi", &["si"], "[N]", "Run one 6502 instruction"),
    ("nexti", &["ni"], "[N]", "The same, through a whole JSR"),
    ("back", &[], "[N]", "Step back, at the level of the last stop"),
    ("backs", &["bs"], "[N]", "Go back one statement"),
    ("backi", &["bi"], "[N]", "Go back one instruction"),
    ("print", &["p"], "EXPRESSION | ARRAY(), ...", "Show values, with their bytes and every digit"),
    ("let", &[], "VARIABLE = EXPRESSION", "Give a variable a value; back undoes it"),
    ("vars", &["v"], "", "Show the variables and arrays"),
    ("stack", &["bt"], "", "Show the open FOR loops and GOSUBs"),
    ("list", &["l"], "[LINE]", "Show the program around a line"),
    ("regs", &[], "", "Show the registers and the cycle count"),
    ("mem", &["m"], "ADDRESS [N]", "Show N bytes of memory"),
    ("dis", &[], "[ADDRESS] [N]", "Show N instructions, as source if possible"),
    ("screen", &[], "", "Show the text screen"),
    ("type", &[], "[TEXT]", "Type on the Apple's keyboard"),
    ("save", &[], "FILE", "Save the whole machine"),
    ("quit", &["q", "exit"], "", "Leave"),
];
const HELP_NOTES: &str = "
An ADDRESS is $FDED, a name from the ROM such as COUT, or (not in break) 768.
Expressions are Applesoft's, with $FF for hex and registers @A @X @Y @S @P @PC";

/// Why a command was not understood, or not carried out, in words that are fit for a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct CommandError(String);

impl CommandError {
    pub(super) fn new(error: anyhow::Error) -> Self {
        Self(format!("{error:#}"))
    }
}

/// One line of the debugger's language, parsed. [`Debugger::execute`](super::Debugger::execute) carries it out.
#[derive(Clone, Debug, PartialEq)]
pub struct Command(pub(super) Action);

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Action {
    ListPoints,
    BreakLine(u16, Option<Expression>),
    BreakAddress(Address, Option<Expression>),
    /// The text reads as an address, an expression or both.
    Watch(Option<Address>, Option<Expression>),
    Delete(Option<usize>),
    Run(Goal),
    Go(Goal),
    Finish,
    Back(Option<Level>, usize),
    Print(Vec<Expression>),
    Let(Assignment),
    Variables,
    Stack,
    List(Option<u16>),
    Registers,
    Memory(Address, usize),
    Disassemble(Option<Address>, usize),
    Screen,
    Type(Vec<u8>),
    Save(PathBuf),
    Help(String),
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Address {
    Number(u16),
    Name(String),
}

impl Command {
    /// The most characters in a command.
    pub const MAX_LENGTH: usize = 1000;

    /// Whether `line` starts with the full name of a command in lower case, which the II+ lacks.
    pub fn is_spelt_out(line: &str) -> bool {
        let word = line.split_whitespace().next().unwrap_or_default();
        word == "help" || COMMANDS.iter().any(|&(name, ..)| name == word)
    }

    /// Whether it is a step of some kind, which an empty line repeats.
    pub fn repeats(&self) -> bool {
        matches!(
            self.0,
            Action::Go(Goal::Step(..) | Goal::Next(..)) | Action::Back(..)
        )
    }

    /// The command that types `text`, as `type` does.
    pub fn typing(text: &str) -> Result<Self, CommandError> {
        let keys = text
            .chars()
            .map(|c| typed(c).ok_or_else(|| CommandError(TypingError::NoKey(c).to_string())));
        Ok(Self(Action::Type(keys.try_collect()?)))
    }
}

impl FromStr for Command {
    type Err = CommandError;

    fn from_str(line: &str) -> Result<Self, CommandError> {
        Self::parse(line).map_err(CommandError::new)
    }
}

impl Command {
    fn parse(line: &str) -> anyhow::Result<Self> {
        ensure!(
            line.chars().count() <= Self::MAX_LENGTH,
            "a command has at most {} characters",
            count(Self::MAX_LENGTH as u64)
        );
        let line = line.trim();
        let (word, rest) = match line.find(|c: char| !c.is_ascii_alphabetic()) {
            Some(0) if line.starts_with('?') => {
                (if line == "?" { "help" } else { "print" }, &line[1..])
            }
            Some(0) => first_word(line),
            end => line.split_at(end.unwrap_or(line.len())),
        };
        let rest = rest.trim_start();
        if ["help", "h"]
            .iter()
            .any(|name| word.eq_ignore_ascii_case(name))
        {
            return Ok(Self(Action::Help(help(rest)?)));
        }
        let (name, _, arguments, _) = entry(word)?;
        ensure!(
            !arguments.is_empty() || rest.is_empty(),
            "`{name}` takes nothing after it"
        );
        ensure!(
            arguments.is_empty() || arguments.starts_with('[') || !rest.is_empty(),
            "usage: {name} {arguments}"
        );
        action(name, rest).map(Self)
    }
}

fn entry(
    word: &str,
) -> anyhow::Result<(
    &'static str,
    &'static [&'static str],
    &'static str,
    &'static str,
)> {
    let lower = word.to_ascii_lowercase();
    let found = COMMANDS
        .into_iter()
        .find(|(name, short, ..)| *name == lower || short.contains(&&*lower));
    found.with_context(|| format!("there is no command `{}`; try `help`", printable(word)))
}

fn help(topic: &str) -> anyhow::Result<String> {
    if !topic.is_empty() {
        let (name, short, arguments, purpose) = entry(topic)?;
        let short = if short.is_empty() {
            String::new()
        } else {
            format!("\nFor short: {}", short.join(", "))
        };
        return Ok(format!(
            "{}\n{purpose}.{short}",
            format!("{name} {arguments}").trim_end()
        ));
    }
    let rows = COMMANDS.iter().map(|(name, _, arguments, purpose)| {
        format!("{:33}{purpose}\n", format!("{name} {arguments}"))
    });
    Ok(rows.collect::<String>() + HELP_NOTES)
}

fn action(name: &str, rest: &str) -> anyhow::Result<Action> {
    use Level::{Instruction, Statement};
    let steps = || amount(rest, 1);
    let (first, others) = first_word(rest);
    Ok(match name {
        "break" if rest.is_empty() => Action::ListPoints,
        "break" if first.eq_ignore_ascii_case("if") => {
            bail!("`break` needs a line or an address before `if`; `watch` stops anywhere")
        }
        "break"
            if first.starts_with(|c: char| c.is_ascii_digit()) && hexadecimal(first).is_none() =>
        {
            Action::BreakLine(line_number(first)?, condition(others)?)
        }
        "break" => Action::BreakAddress(first.parse()?, condition(others)?),
        "watch" => match (rest.parse(), rest.parse()) {
            (Ok(address @ Address::Number(_)), _) => Action::Watch(Some(address), None),
            (Err(problem), _) if rest.bytes().all(|byte| byte.is_ascii_digit()) => {
                return Err(problem);
            }
            (Err(_), Err(problem)) => return Err(QueryError::into(problem)),
            (address, expression) => Action::Watch(address.ok(), expression.ok()),
        },
        "delete" => Action::Delete((!rest.is_empty()).then(steps).transpose()?),
        "run" => Action::Run(Goal::Continue),
        "start" => Action::Run(Goal::Step(Statement, 1)),
        "continue" => Action::Go(Goal::Continue),
        "step" => Action::Go(Goal::Step(Statement, steps()?)),
        "next" => Action::Go(Goal::Next(Statement, steps()?)),
        "finish" => Action::Finish,
        "stepi" => Action::Go(Goal::Step(Instruction, steps()?)),
        "nexti" => Action::Go(Goal::Next(Instruction, steps()?)),
        "back" => Action::Back(None, steps()?),
        "backs" => Action::Back(Some(Statement), steps()?),
        "backi" => Action::Back(Some(Instruction), steps()?),
        "print" => Action::Print(Expression::list(rest)?),
        "let" => Action::Let(rest.parse()?),
        "vars" => Action::Variables,
        "stack" => Action::Stack,
        "list" => Action::List((!rest.is_empty()).then(|| line_number(rest)).transpose()?),
        "regs" => Action::Registers,
        "mem" => Action::Memory(first.parse()?, amount(others, 64)?),
        "dis" => Action::Disassemble(
            (!first.is_empty()).then(|| first.parse()).transpose()?,
            amount(others, 10)?,
        ),
        "screen" => Action::Screen,
        "type" => Command::typing(rest)?.0,
        "save" => Action::Save(Path::new(rest.trim_matches('"')).to_owned()),
        _ => Action::Quit,
    })
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace)
        .map_or((text, ""), |(first, rest)| (first, rest.trim_start()))
}

fn hexadecimal(word: &str) -> Option<&str> {
    ["$", "0x", "0X"]
        .into_iter()
        .find_map(|prefix| word.strip_prefix(prefix))
}

fn amount(word: &str, default: usize) -> anyhow::Result<usize> {
    let amount = match hexadecimal(word) {
        _ if word.is_empty() => Ok(default),
        Some(digits) => usize::from_str_radix(digits, 16),
        None => word.parse(),
    };
    let amount = amount
        .ok()
        .filter(|amount| (1..=MAX_COUNT).contains(amount));
    amount.with_context(|| {
        format!(
            "`{}` is not a number from 1 to {}",
            printable(word),
            count(MAX_COUNT as u64)
        )
    })
}

fn line_number(word: &str) -> anyhow::Result<u16> {
    word.parse()
        .ok()
        .with_context(|| format!("`{}` is not a line number", printable(word)))
}

fn condition(text: &str) -> anyhow::Result<Option<Expression>> {
    match text.split_at_checked(2) {
        _ if text.is_empty() => Ok(None),
        Some((word, test)) if word.eq_ignore_ascii_case("if") => Ok(Some(test.parse()?)),
        _ => bail!("expected `if` at `{}`", printable(text)),
    }
}

impl FromStr for Address {
    type Err = anyhow::Error;

    fn from_str(word: &str) -> anyhow::Result<Self> {
        let is_name = word.starts_with(|c: char| c.is_ascii_alphabetic())
            && word
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || "_.".contains(c));
        if is_name {
            return Ok(Self::Name(word.to_owned()));
        }
        let number = match hexadecimal(word) {
            Some(digits) => u16::from_str_radix(digits, 16).ok(),
            // As in BASIC, a negative address counts down from 65536.
            None => word
                .parse::<i32>()
                .ok()
                .filter(|number| number.unsigned_abs() <= 0xFFFF)
                .map(|number| number as u16),
        };
        number.map(Self::Number).with_context(|| {
            format!(
                "`{}` is not an address from $0000 to $FFFF",
                printable(word)
            )
        })
    }
}
