//! A program as one list of statements, with its jumps looked up.

use crate::applesoft::syntax::{Failure, Jump, Parsed, Parser, Probe, Site, Statement};
use crate::applesoft::{BasicError, Line, Program, address};

/// A line's link and number.
const HEADER: u16 = 4;

pub(crate) struct Code {
    pub steps: Vec<Step>,
    /// The program's memory, from the zero before its first line to its final link.
    pub image: Vec<u8>,
    /// Every call that only the machine can answer, in the order of their sites.
    pub probes: Vec<(Site, Probe)>,
    /// Only a tool can have made such a line.
    pub has_overlong_line: bool,
}

pub(crate) struct Step {
    pub statement: Statement,
    pub site: Site,
    pub line: u16,
    pub opens_line: bool,
    /// Text left over after a statement. Applesoft refuses it without beginning a new one.
    pub is_remainder: bool,
    /// The index of the next line's first step.
    pub(super) next_line: usize,
}

impl Code {
    /// The address of the image's first byte.
    pub const ORIGIN: u16 = address::PROGRAM - 1;

    pub fn new(program: &Program) -> Self {
        let (mut steps, mut probes, mut starts) = (Vec::new(), Vec::new(), Vec::new());
        let mut address = address::PROGRAM;
        for line in program.lines() {
            let mut parser = Parser::new(&line.tokens, address + HEADER);
            let start = steps.len();
            for parsed in parser.line() {
                push_steps(&mut steps, line, parsed);
            }
            let next_line = steps.len();
            steps[start].opens_line = true;
            steps[start..]
                .iter_mut()
                .for_each(|step| step.next_line = next_line);
            probes.extend(parser.notes.probes);
            starts.push((line.number, start));
            address += line.size() as u16;
        }
        probes.sort_by_key(|&(site, _)| site);
        let is_sorted = starts.is_sorted();
        for (index, step) in steps.iter_mut().enumerate() {
            let later = &starts[starts.partition_point(|&(_, start)| start <= index)..];
            for jump in step.statement.jumps_mut() {
                // Applesoft seeks a line in a later block of 256 from here on.
                let is_later = jump.line.is_some_and(|line| line >> 8 > step.line >> 8);
                link(jump, if is_later { later } else { &starts }, is_sorted);
            }
        }
        let mut image = [&[0], &program.image()[..]].concat();
        image.truncate(image.len() - program.appendix().len());
        Self {
            steps,
            image,
            probes,
            has_overlong_line: program
                .lines()
                .iter()
                .any(|line| line.tokens.len() > Line::MAX_TOKENS),
        }
    }

    pub fn probe_at(&self, site: Site) -> Option<Probe> {
        let index = self.probes.binary_search_by_key(&site, |&(site, _)| site);
        Some(self.probes[index.ok()?].1)
    }
}

/// The search ends at the first line that is not below the one sought.
fn link(jump: &mut Jump, lines: &[(u16, usize)], is_sorted: bool) {
    let is_below = |&(number, _): &(u16, usize)| Some(number) < jump.line;
    let found = match is_sorted {
        true => lines.get(lines.partition_point(is_below)),
        false => lines.iter().find(|line| !is_below(line)),
    };
    let found = found.filter(|&&(number, _)| Some(number) == jump.line);
    jump.target = found.map(|&(_, start)| start as u32);
}

fn push_steps(steps: &mut Vec<Step>, line: &Line, parsed: Parsed) {
    let step = |statement: Statement, is_remainder| Step {
        statement,
        site: parsed.site,
        line: line.number,
        opens_line: false,
        is_remainder,
        next_line: 0,
    };
    let remainder = Statement::Fail(Failure {
        before: Vec::new(),
        error: BasicError::SYNTAX,
    });
    steps.push(step(parsed.statement, false));
    steps.extend(parsed.has_remainder.then(|| step(remainder, true)));
}

impl Step {
    /// Whether it may INPUT a line.
    pub fn reads_lines(&self) -> bool {
        matches!(self.statement.consequence(), Statement::Input(..))
    }

    /// Whether it may GET a key.
    pub fn reads_keys(&self) -> bool {
        matches!(self.statement.consequence(), Statement::Get(_))
    }

    /// Whether it may be a CALL or an `&`.
    pub fn calls(&self) -> bool {
        matches!(self.statement.consequence(), Statement::Call(..))
    }

    /// Whether it may end a loop.
    pub fn is_next(&self) -> bool {
        matches!(self.statement.consequence(), Statement::Next(_))
    }
}
