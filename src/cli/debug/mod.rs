//! `xval debug`: the debugger as a prompt, or on a pipe.

mod lines;

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{bail, ensure};

use self::lines::Lines;
use super::debuggee::{AttachedFiles, DebuggeeOptions, is_saved_machine};
use super::exit::{Failed, note, with_advice};
use super::output::{self, print};
use super::signals;
use crate::debugger::{Command, Debugger, Event, Goal, Level, Reply};
use crate::harness::{Cause, End};
use crate::text::{count, printable};
use crate::tui::Files;

/// Characters that are kept of a line of output, to stand as the prompt for its reply.
const MAX_QUESTION: usize = 255;
const PROMPT: &str = "(xval) ";
/// Cycles between looks at Ctrl-C and the output.
const SLICE: u64 = 8_000_000;

/// Debug a program at a prompt, or with commands from a pipe
#[derive(clap::Args)]
#[command(
    after_help = "Type `help` at the prompt for the commands.\n\nExamples:\n  xval debug sums.bas\n  printf 'break 120 if S=7\\nrun\\nprint X\\nback\\nvars\\n' | xval debug sums.bas"
)]
pub(super) struct Args {
    /// Show each command from a pipe before its answer
    #[arg(long)]
    echo: bool,
    /// Stop any one command after this many cycles
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_cycles: Option<u64>,
    #[command(flatten)]
    debuggee: DebuggeeOptions,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let (mut debugger, attached) = args.debuggee.open()?;
    if args.debuggee.file.is_none() && debugger.machine().disk(0).is_none() {
        debugger.await_prompt()?;
    }
    debugger.word_ends_with(with_advice);
    debugger.take_output();
    let interactive = io::stdin().is_terminal();
    let mut prompt = Prompt {
        is_asking: debugger.machine().is_waiting_for_key() && !debugger.is_at_prompt(),
        debugger,
        attached,
        interactive,
        echo: args.echo,
        max_cycles: args.max_cycles.unwrap_or(u64::MAX),
        lines: Lines::open()?,
        open_line: String::new(),
        skips_echo: false,
        bad_commands: 0,
        failure: None,
    };
    signals::catch()?;
    let outcome = match prompt.converse() {
        _ if signals::is_ending() => Ok(()),
        _ if signals::is_interrupted() && !interactive => Err(Failed("interrupted".into()).into()),
        outcome => outcome,
    };
    prompt
        .attached
        .close(prompt.debugger.machine())
        .and(outcome)?;
    match (prompt.bad_commands, prompt.failure) {
        _ if prompt.interactive => Ok(()),
        (1, _) => bail!("a command was not carried out"),
        (bad @ 2.., _) => bail!("{} commands were not carried out", count(bad)),
        (_, Some(failure)) => Err(Failed(failure).into()),
        (_, None) => Ok(()),
    }
}

struct Prompt {
    debugger: Debugger,
    attached: AttachedFiles,
    interactive: bool,
    echo: bool,
    max_cycles: u64,
    lines: Lines,
    /// The program is waiting for input, so the next line is its reply unless it is clearly a command.
    is_asking: bool,
    /// The end of the output, since its last line end.
    open_line: String,
    /// The terminal has shown the reply that the machine is about to echo.
    skips_echo: bool,
    bad_commands: u64,
    failure: Option<String>,
}

impl Prompt {
    fn converse(&mut self) -> anyhow::Result<()> {
        let mut repeatable: Option<Command> = None;
        if self.interactive {
            self.say(&format!(
                "{}\nType `help` for the commands.",
                self.debugger.position()
            ))?;
        }
        for number in 1_u64.. {
            let Some(line) = self.read_line()? else { break };
            let command = if self.is_asking && !Command::is_spelt_out(&line) {
                self.skips_echo = self.interactive && self.debugger.is_reading_line();
                Command::typing(&line)
            } else if line.trim().is_empty() || line.trim_start().starts_with('#') {
                let Some(command) = repeatable.clone().filter(|_| self.interactive) else {
                    continue;
                };
                Ok(command)
            } else {
                self.acknowledge(&line)?;
                let command = line.parse::<Command>();
                repeatable = command
                    .as_ref()
                    .ok()
                    .filter(|command| command.repeats())
                    .cloned();
                command
            };
            let done = match command.and_then(|command| self.debugger.execute(&command)) {
                Ok(Reply::Quit) => return Ok(()),
                Ok(Reply::Resumed) => Ok(self.run_on()?),
                Ok(Reply::Text(text)) => Ok(self.say(&text)?),
                Ok(Reply::Save(path)) => self.save(&path),
                Err(error) => Err(error.into()),
            };
            self.is_asking &= self.debugger.is_waiting();
            if let Err(error) = done {
                self.bad_commands += 1;
                let place = if self.interactive {
                    String::new()
                } else {
                    format!("line {number} of the commands: ")
                };
                note(format_args!(
                    "error: {place}{}",
                    printable(&format!("{error:#}"))
                ));
            }
            if is_over() || signals::is_interrupted() && !self.interactive {
                return Ok(());
            }
        }
        if self.interactive {
            Ok(())
        } else {
            self.leave_question()
        }
    }

    fn read_line(&mut self) -> anyhow::Result<Option<String>> {
        if self.lines.may_wait() {
            self.attached.pause(self.debugger.machine());
        }
        let line = match &*self.open_line {
            _ if !self.is_asking => self.lines.read(PROMPT, false),
            "" => self.lines.read("(input) ", false),
            question => self.lines.read(question, true),
        };
        // A typed line has ended the row.
        if self.interactive {
            self.open_line.clear();
        }
        line
    }

    /// Shows what comes between a command and its answer.
    fn acknowledge(&mut self, line: &str) -> anyhow::Result<()> {
        if self.interactive {
            return Ok(());
        }
        if !self.open_line.is_empty() {
            self.leave_question()?;
        }
        if self.echo {
            self.say(&format!("{PROMPT}{}", printable(line)))
        } else {
            Ok(())
        }
    }

    fn leave_question(&mut self) -> anyhow::Result<()> {
        if self.is_asking {
            self.say(&self.debugger.headline(&Event::WaitingForKey))
        } else {
            Ok(())
        }
    }

    fn say(&mut self, text: &str) -> anyhow::Result<()> {
        let start = if !std::mem::take(&mut self.open_line).is_empty() {
            "\n"
        } else {
            ""
        };
        self.debugger.end_output_line();
        print(if text.is_empty() {
            start.to_owned()
        } else {
            format!("{start}{text}\n")
        })
    }

    fn run_on(&mut self) -> anyhow::Result<()> {
        if self.interactive {
            signals::take_interrupt();
        }
        let limit = self
            .debugger
            .machine()
            .cycles()
            .saturating_add(self.max_cycles);
        let steps_singly = matches!(self.debugger.goal(), Goal::Step(Level::Instruction, _));
        let (headline, shows_position) = loop {
            let machine = self.debugger.machine();
            let is_stuck = machine.is_waiting_for_key() && !steps_singly;
            let until = limit.min(machine.cycles() + SLICE);
            let event = if is_stuck {
                Some(Event::WaitingForKey)
            } else {
                self.debugger.advance(until)
            };
            self.attached.keep_up(&mut self.debugger)?;
            self.show_output()?;
            self.is_asking = event == Some(Event::WaitingForKey) && !self.debugger.is_at_prompt();
            match event {
                Some(Event::WaitingForKey) if self.is_asking => return Ok(()),
                Some(Event::WaitingForKey) => break (String::new(), false),
                Some(event) => {
                    let cause = self.debugger.end().and_then(End::cause);
                    if let (Event::Prompt(_), Some(Cause::Disk(words))) = (&event, cause) {
                        self.failure.get_or_insert(words.clone());
                    }
                    break (
                        self.debugger.headline(&event),
                        !matches!(event, Event::Prompt(_)),
                    );
                }
                None if is_over() => return Ok(()),
                None if signals::is_interrupted() => {
                    // The terminal has echoed ^C.
                    self.open_line.extend(self.interactive.then_some("^C"));
                    break ("Interrupted.".into(), true);
                }
                None if until == limit => {
                    self.failure = Some("a command reached the cycle limit".into());
                    break (
                        format!("Stopped after {} cycles.", count(self.max_cycles)),
                        true,
                    );
                }
                None => {}
            }
        };
        self.say(&headline)?;
        if shows_position {
            self.say(&self.debugger.position())
        } else {
            Ok(())
        }
    }

    fn show_output(&mut self) -> anyhow::Result<()> {
        let output = self.debugger.take_output();
        let mut shown = &output[..];
        if self.skips_echo {
            let after_echo = output.split_once('\n');
            (shown, self.skips_echo) = (after_echo.unwrap_or_default().1, after_echo.is_none());
        }
        if shown.is_empty() {
            return Ok(());
        }
        self.open_line += shown;
        let start = self.open_line.rfind('\n').map_or(0, |end| end + 1);
        self.open_line
            .drain(..start.max(self.open_line.len().saturating_sub(MAX_QUESTION)));
        print(shown)
    }

    fn save(&mut self, path: &Path) -> anyhow::Result<()> {
        let is_other = path
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() > 0)
            && !is_saved_machine(path);
        ensure!(
            !is_other,
            "{} exists and is not a saved machine, so it is left alone",
            path.display()
        );
        self.attached.save_machine(path, &self.debugger)?;
        self.say(&format!(
            "Saved the machine as {}.",
            printable(&path.display().to_string())
        ))
    }
}

/// Whether the process has been told to end, or has nobody left to answer.
fn is_over() -> bool {
    signals::is_ending() || output::is_closed()
}
