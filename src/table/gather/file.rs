//! Reads one file's rows.

use csv::StringRecord;

use super::{Done, Gathered, Layout, MANY_SETS, RawKind, Reason};
use crate::Cancel;
use crate::stats::MAX_VALUE;
use crate::table::columns::{Columns, names};
use crate::table::filter::Outcome;
use crate::table::header::is_blank;
use crate::table::labels::Factor;
use crate::table::numbers::{self, Evidence, Number, is_error, is_number};
use crate::table::roles::{ANGLE, has_word};
use crate::table::source::Opened;
use crate::table::trials::Row;
use crate::table::{
    ColumnNames, DecimalMark, Error, Options, Problem, Rows, Setting, WideColumns, rules, tidy,
};

const MAX_CONDITIONS: usize = 100;
/// Past this many kinds of trial, the factors that no rule could use are given up.
const MANY_KINDS: usize = 50_000;
const MAX_KINDS: usize = 1_000_000;

#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub name: &'a str,
    /// Whose rows they are, if no column says.
    pub owner: &'a str,
    pub is_one_of_several: bool,
}

struct FileReader<'a> {
    all: &'a mut Gathered,
    owner: &'a str,
    header: &'a StringRecord,
    options: &'a Options,
    columns: Columns,
    is_in_radians: bool,
    /// The columns that are still kept track of, each with its factor.
    watched: Vec<(usize, usize)>,
    kind: RawKind,
    evidence: Evidence,
    /// For each decimal mark, the line and text of the first number that leaves it in doubt.
    first_doubts: [Option<(usize, String)>; 2],
}

impl Gathered {
    pub(super) fn add_file(
        &mut self,
        file: Named,
        table: Opened,
        options: &Options,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let Opened {
            rows,
            header,
            separator,
            sheet,
            ..
        } = table;
        let (long_names, options) = (header.long_names(), header.adapt(options));
        let wide = header
            .wide
            .as_ref()
            .map(|wide| wide.ends(&header.names))
            .transpose()?;
        let columns = Columns::choose(&long_names, &options, file.is_one_of_several)?;
        self.adopt(Layout::new(&long_names, &columns, sheet, wide))?;

        let mut row = StringRecord::new();
        for _ in 0..header.rows {
            rows.next(&mut row)?;
        }
        let checked = &mut Checked {
            rows,
            headings: header.names.len(),
            separator: separator.into(),
            cancel,
        };
        let rows: &mut dyn Rows = match &header.wide {
            Some(wide) => &mut wide.lengthen(checked, &header.names),
            None => checked,
        };
        let lines_before = self.lines;
        let mut reader = FileReader::new(self, file.owner, &long_names, &options, columns);
        while let Some(line) = rows.next(&mut row)? {
            reader.all.lines = lines_before.saturating_add(line as u32);
            if let Some(reason) = reader.add(&row, line).map_err(|problem| problem.at(line))? {
                reader.all.left_out[reason as usize].add(reader.all.lines);
            }
        }
        let grouping = reader.grouping(separator)?;
        self.files.push(Done {
            name: file.name.into(),
            lines_before,
            grouping,
        });
        Ok(())
    }

    /// Other headings in a later file might mean other units.
    fn adopt(&mut self, layout: Layout) -> Result<(), Problem> {
        let here = layout.columns.clone();
        let first = &self.layout.get_or_insert(layout).columns;
        for (setting, first, here) in [
            (Setting::Angle, &first.angle, here.angle),
            (Setting::Rt, &first.rt, here.rt),
        ] {
            if first.to_lowercase() != here.to_lowercase() {
                return Err(Problem::FilesDiffer {
                    setting,
                    here,
                    first: first.clone(),
                });
            }
        }
        Ok(())
    }
}

impl Layout {
    fn new(
        header: &StringRecord,
        columns: &Columns,
        sheet: Option<String>,
        wide: Option<WideColumns>,
    ) -> Self {
        let headings = names(header);
        let name = |column: usize| headings[column].clone();
        let angle = columns.less.map_or_else(
            || name(columns.angle),
            |less| format!("{}-{}", name(columns.angle), name(less)),
        );
        Layout {
            sheet,
            wide,
            is_named_as_angle: ANGLE.suits(&headings[columns.angle])
                || has_word(
                    &angle,
                    &[
                        "orientation",
                        "ori",
                        "rot",
                        "deg",
                        "degree",
                        "theta",
                        "tilt",
                    ],
                ),
            has_own_accuracy: (0..header.len()).any(|column| {
                columns.uses(column) && rules::names_accuracy(&headings[column]).is_some()
            }),
            columns: ColumnNames {
                angle,
                rt: name(columns.rt),
                subject: columns.subject.map(name),
                set: columns.set.map(name),
                by: columns.by.map(name),
            },
            headings,
        }
    }
}

/// Rows that aren't blank, and whose cells can be trusted to lie under their headings.
struct Checked<'a> {
    rows: &'a mut dyn Rows,
    headings: usize,
    separator: char,
    cancel: &'a Cancel,
}

impl Rows for Checked<'_> {
    fn next(&mut self, row: &mut StringRecord) -> Result<Option<usize>, Error> {
        let Checked {
            headings,
            separator,
            ..
        } = *self;
        while let Some(line) = self.rows.next(row)? {
            self.cancel.check()?;
            if row.len() > headings
                && row
                    .iter()
                    .skip(headings)
                    .any(|cell| !cell.trim().is_empty())
            {
                return Err(Problem::TooManyCellsInRow {
                    cells: row.len(),
                    headings,
                    separator,
                }
                .at(line));
            }
            let is_a_row = |line: &str| {
                line.split(separator).count() >= headings
                    && line.split(separator).map(tidy).any(is_number)
            };
            let holds_a_row = |cell: &str| cell.split('\n').skip(1).any(is_a_row);
            if row
                .as_slice()
                .bytes()
                .fold(false, |found, byte| found | (byte == b'\n'))
                && row.iter().any(holds_a_row)
            {
                return Err(Problem::UnclosedQuote.at(line));
            }
            if !is_blank(row) {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

impl<'a> FileReader<'a> {
    fn new(
        all: &'a mut Gathered,
        owner: &'a str,
        header: &'a StringRecord,
        options: &'a Options,
        columns: Columns,
    ) -> Self {
        const MOST_FACTORS: usize = 500;
        let mut watched = Vec::new();
        for (column, heading) in header
            .iter()
            .map(tidy)
            .enumerate()
            .filter(|&(column, heading)| !columns.uses(column) && !heading.is_empty())
        {
            let known = all
                .factors
                .iter()
                .position(|factor| factor.heading.eq_ignore_ascii_case(heading));
            if known.is_none() && all.factors.len() < MOST_FACTORS {
                watched.push((column, all.factors.len()));
                all.factors
                    .push(Factor::new(heading, rules::most_labels(heading)));
            }
            watched.extend(
                known
                    .filter(|&known| {
                        !all.factors[known].is_given_up()
                            && watched.iter().all(|&(_, other)| other != known)
                    })
                    .map(|known| (column, known)),
            );
        }
        FileReader {
            kind: RawKind {
                labels: vec![0; all.factors.len()],
                ..RawKind::default()
            },
            is_in_radians: has_word(&header[columns.angle], &["rad", "radian"]),
            all,
            owner,
            header,
            options,
            columns,
            watched,
            evidence: Evidence::default(),
            first_doubts: Default::default(),
        }
    }

    fn heading(&self, column: usize) -> &'a str {
        tidy(&self.header[column])
    }

    /// Takes the row's trial, or gives the reason for leaving it out.
    fn add(&mut self, row: &StringRecord, line: usize) -> Result<Option<Reason>, Problem> {
        let cell = |column| tidy(row.get(column).unwrap_or_default());
        let Columns {
            angle,
            less,
            rt,
            subject,
            set,
            by,
            ..
        } = self.columns;
        let (first, angle_cell, time_cell) = (cell(0), cell(angle), cell(rt));
        if time_cell == self.heading(rt) && angle_cell == self.heading(angle) {
            return Ok(Some(Reason::HeaderAgain));
        }
        let starts_with =
            |words: &[&str]| words.iter().any(|word| first.eq_ignore_ascii_case(word));
        if starts_with(&["total", "totals", "grand total"])
            || (angle == 0 || subject == Some(0)) && starts_with(&["mean", "average", "grand mean"])
        {
            return Ok(Some(Reason::Total));
        }
        self.kind.kept_if = match self.columns.filter.apply(row)? {
            Outcome::Kept => None,
            Outcome::Depends {
                cell,
                mark,
                is_kept_if_grouping,
            } => {
                self.doubt(mark, line, cell);
                Some((mark, is_kept_if_grouping))
            }
            Outcome::TurnedDown(column) => {
                self.note_turned_down(column, cell(column), cell(rt));
                return Ok(Some(Reason::Filtered));
            }
        };

        let (mut degrees, time) = (
            self.number(angle_cell, angle, line)?,
            self.number(time_cell, rt, line)?,
        );
        if let Some(less) = less {
            degrees = degrees
                .zip(self.number(cell(less), less, line)?)
                .map(|((one, _), (other, _))| (one - other, None));
        }
        let Some((mut degrees, angle_doubt)) = degrees else {
            return Ok(Some(Reason::NoAngle));
        };
        let Some((time, time_doubt)) = time else {
            return Ok(Some(Reason::NoTime));
        };
        if self.is_in_radians {
            degrees = (degrees.to_degrees() * 10.0).round() / 10.0;
        }
        // Any other word may be somebody's name.
        let label = |column: usize| {
            Some(cell(column)).filter(|label| !matches!(*label, "" | "NA") && !is_error(label))
        };
        let Some(name) = subject.map_or(Some(self.owner), label) else {
            return Ok(Some(Reason::NoSubject));
        };
        self.kind.set = match set.and_then(label) {
            Some(label) => Some(self.all.sets.number(label)?.min(MANY_SETS.into()) as u8),
            None if self.options.set.is_some() => return Ok(Some(Reason::NoSet)),
            None => None,
        };
        if let Some(by) = by {
            let Some(label) = label(by) else {
                return Ok(Some(Reason::NoCondition));
            };
            self.kind.condition = self.all.conditions.number(label)?;
            if self.kind.condition == MAX_CONDITIONS {
                return Err(Problem::TooManyConditions {
                    name: self.heading(by).into(),
                    most: MAX_CONDITIONS,
                });
            }
        }
        (self.kind.angle_bytes, self.kind.doubts) = (
            degrees.to_le_bytes(),
            [angle_doubt.filter(|_| !self.is_in_radians), time_doubt],
        );
        let (subject, kind) = (self.all.subjects.number(name)?, self.number_of_kind(row)?);
        if subject == self.all.rows.len() {
            // In most files the subject before is now complete.
            self.all
                .rows
                .last_mut()
                .into_iter()
                .for_each(Vec::shrink_to_fit);
            self.all.rows.push(Vec::new());
        }
        self.all.rows[subject].push(Row {
            time,
            line: self.all.lines,
            kind,
        });
        Ok(None)
    }

    /// Even a row that isn't wanted shows how the file writes its numbers.
    fn note_turned_down(&mut self, column: usize, value: &str, time: &str) {
        if let Some(Number::Certain(value, mark)) = numbers::parse(time) {
            self.evidence.note(value, mark, true);
        }
        if self.all.rows.is_empty() && self.all.turned_down.len() < 12 {
            let seen = format!("{}={value}", self.heading(column));
            self.all
                .turned_down
                .extend((!self.all.turned_down.contains(&seen)).then_some(seen));
        }
    }

    fn number_of_kind(&mut self, row: &StringRecord) -> Result<u32, Problem> {
        let (
            Gathered {
                kinds,
                factors,
                files,
                ..
            },
            kind,
        ) = (&mut *self.all, &mut self.kind);
        self.watched.retain(|&(column, number)| {
            let factor = &mut factors[number];
            let label = factor.number(tidy(row.get(column).unwrap_or_default()));
            kind.labels[number] = if factor.is_given_up() { 0 } else { label };
            !factor.is_given_up()
        });
        kind.file = if kind.doubts == [None; 2] && kind.kept_if.is_none() {
            0
        } else {
            files.len()
        };
        if let Some(&number) = kinds.get(kind) {
            return Ok(number);
        }
        let number = kinds.len();
        kinds.insert(kind.clone(), number as u32);
        if number == MANY_KINDS {
            factors
                .iter_mut()
                .filter(|factor| !rules::may_have_a_rule(&factor.heading))
                .for_each(|factor| factor.most = 0);
        }
        if number < MAX_KINDS {
            Ok(number as u32)
        } else {
            Err(Problem::TooManyAngles)
        }
    }

    fn doubt(&mut self, mark: DecimalMark, line: usize, cell: &str) {
        self.first_doubts[mark as usize].get_or_insert_with(|| (line, cell.to_owned()));
    }

    /// A cell's value, with its mark if that may group thousands.
    fn number(
        &mut self,
        cell: &str,
        column: usize,
        line: usize,
    ) -> Result<Option<(f64, Option<DecimalMark>)>, Problem> {
        match numbers::parse(cell) {
            Some(Number::Missing) => Ok(None),
            Some(Number::Certain(value, mark)) if value.abs() <= MAX_VALUE => {
                self.evidence.note(value, mark, column == self.columns.rt);
                Ok(Some((value, None)))
            }
            Some(Number::Doubtful(value, mark)) => {
                self.doubt(mark, line, cell);
                Ok(Some((value, Some(mark))))
            }
            _ => Err(Problem::NotANumber {
                cell: cell.into(),
                column: self.heading(column).into(),
            }),
        }
    }

    /// For each mark, whether it groups thousands in the numbers that leave that in doubt.
    fn grouping(self, separator: u8) -> Result<[bool; 2], Error> {
        let mut grouping = [false; 2];
        for mark in [DecimalMark::Point, DecimalMark::Comma] {
            let Some((line, text)) = &self.first_doubts[mark as usize] else {
                continue;
            };
            let is_decimal = self
                .options
                .decimal
                .map(|given| given == mark)
                .or_else(|| self.evidence.is_decimal(mark, separator));
            grouping[mark as usize] =
                !is_decimal.ok_or_else(|| Problem::DoubtfulNumber(text.clone()).at(*line))?;
            if grouping[mark as usize]
                && self
                    .all
                    .files
                    .iter()
                    .all(|file| !file.grouping[mark as usize])
            {
                self.all.notes.push(format!(
                    "Numbers such as {text} were read as {}.",
                    text.replace([',', '.'], "")
                ));
            }
        }
        Ok(grouping)
    }
}
