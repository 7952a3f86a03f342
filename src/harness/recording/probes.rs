//! What to record, and when: `490: D, R(), N$`.

use std::fmt;

use itertools::Itertools;

use crate::applesoft::{Program, Query, QueryError};
use crate::report::text::printable;
use crate::table::compare::is_label;

/// The moment at which a row is recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// This line is about to run.
    Line(u16),
    /// The program has called this address.
    Call(u16),
    /// The program has ended, by END, STOP or its last line.
    End,
}

/// The values to record, and their moments. The default records nothing.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    /// Each different expression, in order of appearance.
    pub(super) columns: Vec<Column>,
    pub(super) points: Vec<Point>,
}

#[derive(Clone, Debug)]
pub(super) struct Column {
    /// As typed.
    pub name: String,
    pub source: Source,
}

#[derive(Clone, Debug)]
pub(super) enum Source {
    /// A simple variable, by its stored name.
    Variable(String),
    /// Every element of the array with this name.
    Array(String),
    Formula(Query),
}

#[derive(Clone, Debug)]
pub(super) struct Point {
    pub when: When,
    /// Indexes of [`Probes::columns`].
    pub columns: Vec<usize>,
}

/// Why something can't be recorded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProbeError {
    /// It doesn't start with a moment and a colon.
    #[error(
        "can't record \"{0}\": start with a line number or `end`, and a colon, as in \"490: D, R()\""
    )]
    NoMoment(String),
    /// It has something that is no expression.
    #[error("can't record \"{expression}\" at {when}: {cause}")]
    Expression {
        /// The moment.
        when: When,
        /// As typed.
        expression: String,
        /// What is wrong with it.
        cause: QueryError,
    },
    /// The program lacks the line.
    #[error("can't record at line {0}: the program has no such line")]
    NoLine(u16),
}

impl Probes {
    /// Reads texts such as `490: D, R(), N$`, `CALL 768: X` and `end: S / N`. Those with one moment share its row.
    pub fn parse(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Probes, ProbeError> {
        let mut probes = Probes::default();
        texts
            .into_iter()
            .try_for_each(|text| probes.add(text.as_ref()))?;
        Ok(probes)
    }

    /// Whether nothing is to be recorded.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    /// Fails unless each line that is named is in one of these programs.
    pub fn check<'a>(
        &self,
        programs: impl Iterator<Item = &'a Program> + Clone,
    ) -> Result<(), ProbeError> {
        let is_absent = |&line: &u16| programs.clone().all(|program| program.line(line).is_none());
        self.lines()
            .find(is_absent)
            .map(ProbeError::NoLine)
            .map_or(Ok(()), Err)
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = u16> {
        self.points.iter().filter_map(|point| match point.when {
            When::Line(line) => Some(line),
            _ => None,
        })
    }

    fn add(&mut self, text: &str) -> Result<(), ProbeError> {
        let (when, list) = (text.split_once(':'))
            .and_then(|(moment, list)| Some((When::parse(moment)?, list)))
            .ok_or_else(|| ProbeError::NoMoment(printable(text)))?;
        let point = index_of(
            &mut self.points,
            |point| point.when == when,
            Point {
                when,
                columns: Vec::new(),
            },
        );
        for typed in expressions(list) {
            let source = Source::parse(typed).map_err(|cause| ProbeError::Expression {
                when,
                expression: printable(typed),
                cause,
            })?;
            let name = if is_label(typed) {
                typed.to_uppercase()
            } else {
                printable(typed)
            };
            let column = Column {
                name: name.clone(),
                source,
            };
            let column = index_of(&mut self.columns, |column| column.name == name, column);
            index_of(
                &mut self.points[point].columns,
                |&other| other == column,
                column,
            );
        }
        Ok(())
    }
}

/// Where the item that `is_it` picks is, once `new` has been added if there was none.
fn index_of<T>(items: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: T) -> usize {
    items.iter().position(is_it).unwrap_or_else(|| {
        items.push(new);
        items.len() - 1
    })
}

/// The parts between commas that are outside brackets and quotes.
fn expressions(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    let parts = list.split(move |character| {
        match character {
            '"' => is_quoted = !is_quoted,
            '(' if !is_quoted => depth += 1,
            ')' if !is_quoted => depth -= 1,
            _ => {}
        }
        character == ',' && depth <= 0 && !is_quoted
    });
    parts.map(str::trim).filter(|part| !part.is_empty())
}

impl Source {
    fn parse(typed: &str) -> Result<Source, QueryError> {
        let query: Query = typed.parse()?;
        Ok(match (query.as_variable(), query.as_array()) {
            (Some(name), _) => Source::Variable(name),
            (_, Some(name)) if query.is_array() => Source::Array(name),
            _ => Source::Formula(query),
        })
    }
}

impl When {
    fn parse(text: &str) -> Option<When> {
        let text = text.to_ascii_lowercase().split_whitespace().join("");
        match text.strip_prefix("call") {
            // BASIC takes an address past 32767 as a negative number too.
            Some(address) => (address.parse().ok())
                .or_else(|| Some(address.parse::<i16>().ok()?.cast_unsigned()))
                .map(When::Call),
            None if text == "end" => Some(When::End),
            None => text.parse().ok().map(When::Line),
        }
    }

    /// As the table's `line` column has it.
    pub(super) fn cell(self) -> String {
        match self {
            When::Line(line) => line.to_string(),
            When::Call(_) => self.to_string(),
            When::End => "end".into(),
        }
    }
}

impl fmt::Display for When {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            When::Line(line) => write!(f, "line {line}"),
            When::Call(address) => write!(f, "CALL {address}"),
            When::End => f.write_str("the program's end"),
        }
    }
}
