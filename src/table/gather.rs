//! Turns the rows under a header into subjects' trials, and accounts for every row.

use std::collections::HashMap;

use csv::StringRecord;

use super::columns::{Columns, Header};
use super::numbers::{self, DecimalMark, Evidence, Number};
use super::{ColumnNames, Error, LeftOut, Options, Reading, Rows, listed, quoted, tidy};
use crate::stats::fit::{Set, Subject, Trial};

pub(super) fn trials(
    mut rows: impl Rows,
    header: &Header,
    separator: u8,
    options: &Options,
) -> Result<(Vec<Subject>, Reading), Error> {
    let mut gathered = Gathered::new(&header.names, separator, options)?;
    let mut row = StringRecord::new();
    for _ in 0..header.rows {
        rows.next(&mut row)?;
    }
    while let Some(place) = rows.next(&mut row)? {
        gathered
            .add(&row, place)
            .map_err(|message| Error::at(rows.line(place), message))?;
    }
    gathered.finish(&rows)
}

/// Numbers the labels of a column in order of appearance, without regard to case.
#[derive(Default)]
struct Labels {
    names: Vec<String>,
    by_spelling: HashMap<String, usize>,
    by_lower_case: HashMap<String, usize>,
    latest: usize,
    /// A spelling that was taken for an earlier label.
    merged: Option<(String, usize)>,
}

impl Labels {
    fn number(&mut self, label: &str) -> Result<usize, String> {
        if self
            .names
            .get(self.latest)
            .is_some_and(|name| name == label)
        {
            return Ok(self.latest);
        }
        self.latest = match self.by_spelling.get(label) {
            Some(&number) => number,
            None => self.learn(label)?,
        };
        Ok(self.latest)
    }

    fn learn(&mut self, label: &str) -> Result<usize, String> {
        // Two names that differ only in letters that were lost would become one.
        if label.contains(char::REPLACEMENT_CHARACTER) {
            return Err(format!(
                "{} is not UTF-8: save the file as UTF-8, or give its encoding, as in --encoding windows-1252",
                quoted(label)
            ));
        }
        let number = *self
            .by_lower_case
            .entry(label.to_lowercase())
            .or_insert(self.names.len());
        if number == self.names.len() {
            self.names.push(label.to_owned());
        } else {
            self.merged
                .get_or_insert_with(|| (label.to_owned(), number));
        }
        self.by_spelling.insert(label.to_owned(), number);
        Ok(number)
    }

    fn note(&self) -> Option<String> {
        let (spelling, number) = self.merged.as_ref()?;
        Some(format!(
            "Labels that differ only in case, such as {} and {}, were taken as one.",
            quoted(&self.names[*number]),
            quoted(spelling)
        ))
    }
}

#[derive(Clone, Copy)]
enum Reason {
    Filtered,
    HeaderAgain,
    Total,
    NoAngle,
    NoTime,
    NoSubject,
    NoSet,
}

/// In the order of [`Reason`].
const REASONS: [&str; 7] = [
    "not chosen by --where",
    "the header again",
    "a total",
    "no angle",
    "no response time",
    "no subject",
    "no set",
];

struct Row {
    subject: usize,
    set: Option<usize>,
    /// The angle and the time, each with its mark if that may group thousands.
    values: [f64; 2],
    doubts: [Option<DecimalMark>; 2],
}

struct Gathered<'a> {
    header: &'a StringRecord,
    separator: u8,
    options: &'a Options,
    columns: Columns,
    rows: Vec<Row>,
    subjects: Labels,
    sets: Labels,
    evidence: Evidence,
    /// For each decimal mark, the place and text of the first number that leaves it in doubt.
    first_doubts: [Option<(usize, String)>; 2],
    /// For each reason, the count and the first place.
    left_out: [(usize, usize); REASONS.len()],
    /// A few of the values that `--where` turned down, to show if it keeps nothing.
    turned_down: Vec<String>,
}

impl<'a> Gathered<'a> {
    fn new(header: &'a StringRecord, separator: u8, options: &'a Options) -> Result<Self, Error> {
        Ok(Self {
            header,
            separator,
            options,
            columns: Columns::choose(header, options)?,
            rows: Vec::new(),
            subjects: Labels::default(),
            sets: Labels::default(),
            evidence: Evidence::default(),
            first_doubts: Default::default(),
            left_out: Default::default(),
            turned_down: Vec::new(),
        })
    }

    fn heading(&self, column: usize) -> &'a str {
        tidy(&self.header[column])
    }

    fn add(&mut self, row: &StringRecord, place: usize) -> Result<(), String> {
        if row.iter().all(|cell| cell.trim().is_empty()) {
            return Ok(());
        }
        self.check_shape(row)?;
        match self.parse(row, place)? {
            Ok(row) => self.rows.push(row),
            Err(reason) => {
                let (count, first) = &mut self.left_out[reason as usize];
                *first = if *count == 0 { place } else { *first };
                *count += 1;
            }
        }
        Ok(())
    }

    /// Refuses a row whose cells can't be trusted to lie under their headings.
    fn check_shape(&self, row: &StringRecord) -> Result<(), String> {
        let (width, separator) = (self.header.len(), char::from(self.separator));
        if row.len() > width && row.iter().skip(width).any(|cell| !cell.trim().is_empty()) {
            return Err(format!(
                "this row has {} cells, but the header has {width}. Give each column a heading, and quote any cell that holds {separator:?}",
                row.len()
            ));
        }
        let holds_a_row = |cell: &str| {
            cell.split(['\n', '\r'])
                .skip(1)
                .any(|line| line.split(separator).count() >= width)
        };
        if row.as_slice().bytes().fold(false, |found, byte| {
            found | (byte == b'\n') | (byte == b'\r')
        }) && row.iter().any(holds_a_row)
        {
            return Err(
                "a quotation mark opens here and swallows the rows below: close or remove it"
                    .into(),
            );
        }
        Ok(())
    }

    /// The row's trial, or the reason for leaving it out.
    fn parse(&mut self, row: &StringRecord, place: usize) -> Result<Result<Row, Reason>, String> {
        let cell = |column| tidy(row.get(column).unwrap_or_default());
        let Columns {
            angle,
            rt,
            subject,
            set,
            ..
        } = self.columns;
        if [angle, rt]
            .iter()
            .all(|&column| cell(column) == self.heading(column))
        {
            return Ok(Err(Reason::HeaderAgain));
        }
        let turns_down = |(column, values): &&(usize, Vec<String>)| {
            !values.iter().any(|value| same_value(cell(*column), value))
        };
        if let Some(&(column, _)) = self.columns.filters.iter().find(turns_down) {
            if self.rows.is_empty() && self.turned_down.len() < 12 {
                let seen = format!("{}={}", self.heading(column), cell(column));
                self.turned_down
                    .extend((!self.turned_down.contains(&seen)).then_some(seen));
            }
            return Ok(Err(Reason::Filtered));
        }
        if ["total", "totals", "grand total"]
            .iter()
            .any(|word| cell(0).eq_ignore_ascii_case(word))
        {
            return Ok(Err(Reason::Total));
        }
        let (degrees, time) = (
            self.number(cell(angle), angle, place)?,
            self.number(cell(rt), rt, place)?,
        );
        let Some(degrees) = degrees else {
            return Ok(Err(Reason::NoAngle));
        };
        let Some(time) = time else {
            return Ok(Err(Reason::NoTime));
        };
        // Any other word may be somebody's name.
        let label = |column: usize| {
            Some(cell(column)).filter(|label| !matches!(*label, "" | "NA" | "#N/A"))
        };
        let set = match set.map(label) {
            Some(Some(label)) => Some(self.sets.number(label)?),
            Some(None) if self.options.set.is_some() => return Ok(Err(Reason::NoSet)),
            _ => None,
        };
        let subject = match subject.map(label) {
            Some(Some(label)) => self.subjects.number(label)?,
            Some(None) => return Ok(Err(Reason::NoSubject)),
            None => 0,
        };
        Ok(Ok(Row {
            subject,
            set,
            values: [degrees.0, time.0],
            doubts: [degrees.1, time.1],
        }))
    }

    fn number(
        &mut self,
        cell: &str,
        column: usize,
        place: usize,
    ) -> Result<Option<(f64, Option<DecimalMark>)>, String> {
        match numbers::parse(cell) {
            Some(Number::Missing) => Ok(None),
            Some(Number::Certain(value, mark)) => {
                self.evidence.note(value, mark, column == self.columns.rt);
                Ok(Some((value, None)))
            }
            Some(Number::Doubtful(value, mark)) => {
                self.first_doubts[mark as usize].get_or_insert_with(|| (place, cell.to_owned()));
                Ok(Some((value, Some(mark))))
            }
            None => Err(format!(
                "{} in column {} is not a number between -1e12 and 1e12. For a missing value, write NA or nothing",
                quoted(cell),
                quoted(self.heading(column))
            )),
        }
    }

    /// For each mark, whether it groups thousands in the numbers that leave that in doubt.
    fn grouping(&self, rows: &impl Rows, notes: &mut Vec<String>) -> Result<[bool; 2], Error> {
        let mut grouping = [false; 2];
        for mark in [DecimalMark::Point, DecimalMark::Comma] {
            let Some((place, text)) = &self.first_doubts[mark as usize] else {
                continue;
            };
            let (small, large) = (text.replace(',', "."), text.replace([',', '.'], ""));
            let is_decimal = self
                .options
                .decimal
                .map(|given| given == mark)
                .or_else(|| self.evidence.is_decimal(mark, self.separator));
            grouping[mark as usize] = !is_decimal.ok_or_else(|| {
                Error::at(rows.line(*place), format!("{} could be {small} or {large}: say which with --decimal point or --decimal comma", quoted(text)))
            })?;
            if grouping[mark as usize] {
                notes.push(format!("Numbers such as {text} were read as {large}."));
            }
        }
        Ok(grouping)
    }

    /// Whether the set column splits the rows in two. One that the user named must.
    fn has_two_sets(&self, notes: &mut Vec<String>) -> Result<bool, Error> {
        let Some(column) = self.columns.set else {
            return Ok(false);
        };
        let (name, values) = (quoted(self.heading(column)), &self.sets.names);
        if values.len() == 2 && self.rows.iter().all(|row| row.set.is_some()) {
            return Ok(true);
        }
        if self.options.set.is_some() {
            return Err(Error::new(format!(
                "--set needs a column with two values, but {name} has {}: {}",
                values.len(),
                listed(values)
            )));
        }
        notes.push(format!(
            "Column {name} does not split the rows in two, so it was not used."
        ));
        Ok(false)
    }

    fn finish(self, rows: &impl Rows) -> Result<(Vec<Subject>, Reading), Error> {
        let counted = REASONS
            .iter()
            .zip(self.left_out)
            .filter(|(_, (count, _))| *count > 0);
        let left_out: Vec<_> = counted
            .map(|(reason, (count, first))| LeftOut {
                reason: reason.to_string(),
                rows: count,
                first_line: rows.line(first),
            })
            .collect();
        if self.rows.is_empty() {
            let why: String = left_out
                .iter()
                .map(|left| format!("; {}: {}", left.reason, left.rows))
                .collect();
            let seen = if self.turned_down.is_empty() {
                String::new()
            } else {
                format!(". The rows have {}", listed(&self.turned_down))
            };
            return Err(Error::new(format!("no rows to fit{why}{seen}")));
        }
        let mut notes = Vec::from_iter(self.subjects.note());
        let grouping = self.grouping(rows, &mut notes)?;
        let has_sets = self.has_two_sets(&mut notes)?;
        let name = |column| self.heading(column).to_owned();
        let Columns {
            angle,
            rt,
            subject,
            set,
            ..
        } = self.columns;
        let columns = ColumnNames {
            angle: name(angle),
            rt: name(rt),
            subject: subject.map(name),
            set: set.filter(|_| has_sets).map(name),
        };

        let names = if subject.is_some() {
            self.subjects.names
        } else {
            vec!["all".to_owned()]
        };
        let mut subjects: Vec<_> = names
            .into_iter()
            .map(|name| Subject {
                name,
                trials: Vec::new(),
            })
            .collect();
        for row in &self.rows {
            let [angle, time] = [0, 1].map(|i| match row.doubts[i] {
                Some(mark) if grouping[mark as usize] => (row.values[i] * 1000.0).round(),
                _ => row.values[i],
            });
            let set = row
                .set
                .filter(|_| has_sets)
                .map(|set| [Set::First, Set::Second][set]);
            subjects[row.subject]
                .trials
                .push(Trial { angle, time, set });
        }
        Ok((
            subjects,
            Reading {
                sheet: None,
                columns,
                rows_used: self.rows.len(),
                left_out,
                notes,
            },
        ))
    }
}

/// Whether a cell holds the value that `--where` asks for: the same word in any case, or the same number.
fn same_value(cell: &str, wanted: &str) -> bool {
    if cell.eq_ignore_ascii_case(wanted)
        || !cell.is_ascii() && cell.to_lowercase() == wanted.to_lowercase()
    {
        return true;
    }
    let number = |text: &str| match text.parse() {
        Err(_) if text.contains(',') => text.replace(',', ".").parse::<f64>().ok(),
        plain => plain.ok(),
    };
    number(wanted).is_some_and(|wanted| number(cell) == Some(wanted))
}
