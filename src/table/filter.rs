//! Keeps the rows that the user asks for.

use std::fmt;

use csv::StringRecord;

use super::columns::the_column;
use super::numbers::{self, DecimalMark, Number, as_thousands};
use super::rules::names_accuracy;
use super::{Options, Problem, Setting, tidy};

/// A test of one column's cell. A missing value passes only [`Relation::Unequal`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    /// The heading.
    pub column: String,
    /// How the cell must stand to the value.
    pub relation: Relation,
    /// A number; for [`Relation::Unequal`], any word.
    pub value: String,
}

/// How a cell stands to a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `<=`
    AtMost,
    /// `>=`
    AtLeast,
    /// `!=`
    Unequal,
    /// `<`
    Less,
    /// `>`
    Greater,
}

impl Relation {
    const ALL: [Self; 5] = [
        Self::AtMost,
        Self::AtLeast,
        Self::Unequal,
        Self::Less,
        Self::Greater,
    ];

    fn sign(self) -> &'static str {
        ["<=", ">=", "!=", "<", ">"][self as usize]
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.column, self.relation.sign(), self.value)
    }
}

impl Options {
    /// Adds a test such as `correct=1`, `rt<3000` or `block!=1`. False if the text has no such sign.
    #[must_use]
    pub fn add_filter(&mut self, text: &str) -> bool {
        let equals = text.find('=').unwrap_or(text.len());
        let found = Relation::ALL
            .into_iter()
            .filter_map(|relation| Some((text.find(relation.sign())?, relation)));
        match found
            .filter(|&(at, _)| at < equals)
            .min_by_key(|&(at, _)| at)
        {
            Some((at, relation)) => {
                let (column, value) =
                    (text[..at].into(), text[at + relation.sign().len()..].into());
                self.comparisons.push(Comparison {
                    column,
                    relation,
                    value,
                });
            }
            None if equals == text.len() => return false,
            None => {
                let value = &text[equals + 1..];
                self.filters.push((
                    text[..equals].into(),
                    value.strip_prefix('=').unwrap_or(value).into(),
                ));
            }
        }
        true
    }
}

enum Test {
    OneOf(Vec<String>),
    Not(String),
    Against(Relation, f64),
}

/// Each tested column, with its heading and its test.
pub(super) struct Filter(Vec<(usize, String, Test)>);

/// What becomes of a row.
pub(super) enum Outcome<'a> {
    Kept,
    /// By this column.
    TurnedDown(usize),
    /// It depends on whether the mark in this cell groups thousands.
    Depends {
        cell: &'a str,
        mark: DecimalMark,
        is_kept_if_grouping: bool,
    },
}

impl Filter {
    pub fn new(header: &StringRecord, options: &Options) -> Result<Self, Problem> {
        let mut tests: Vec<(usize, String, Test)> = Vec::new();
        for (name, value) in &options.filters {
            let (column, value) = (
                the_column(header, name, Setting::Filters)?,
                value.trim().to_owned(),
            );
            match tests.iter_mut().find(|(tested, ..)| *tested == column) {
                Some((.., Test::OneOf(values))) => values.push(value),
                _ => tests.push((column, name.clone(), Test::OneOf(vec![value]))),
            }
        }
        for Comparison {
            column,
            relation,
            value,
        } in &options.comparisons
        {
            let test = match (relation, numbers::parse(value.trim())) {
                (Relation::Unequal, _) => Test::Not(value.trim().into()),
                (
                    _,
                    Some(Number::Certain(limit, _) | Number::Doubtful(limit, DecimalMark::Point)),
                ) => Test::Against(*relation, limit),
                _ => return Err(Problem::BadComparison(value.clone())),
            };
            tests.push((
                the_column(header, column, Setting::Filters)?,
                column.trim().into(),
                test,
            ));
        }
        Ok(Filter(tests))
    }

    /// Whether the user has said which of this column's values to keep, or has asked for the wrong answers.
    pub fn chooses_by(&self, column: usize) -> bool {
        let chooses = |heading: &str, test: &Test| {
            matches!(test, Test::OneOf(_)) || names_accuracy(heading).is_some()
        };
        self.0
            .iter()
            .any(|(tested, heading, test)| *tested == column && chooses(heading, test))
    }

    pub fn apply<'a>(&self, row: &'a StringRecord) -> Result<Outcome<'a>, Problem> {
        // Whether the row passes if a doubtful mark is the decimal one, and if it groups thousands.
        let (mut passes, mut doubt, mut not_a_number) = ([true; 2], None, None);
        for (column, heading, test) in &self.0 {
            let cell = tidy(row.get(*column).unwrap_or_default());
            let [small, large] = match test {
                Test::OneOf(values) => [values.iter().any(|value| same_value(cell, value)); 2],
                Test::Not(value) => [!same_value(cell, value); 2],
                Test::Against(relation, limit) => {
                    let values = match numbers::parse(cell) {
                        Some(Number::Certain(value, _)) => [value; 2],
                        Some(Number::Missing) => [f64::NAN; 2],
                        Some(Number::Doubtful(value, mark)) => {
                            doubt = Some((cell, mark));
                            [value, as_thousands(value)]
                        }
                        None => {
                            not_a_number = Some(Problem::NotANumber {
                                cell: cell.into(),
                                column: heading.clone(),
                            });
                            continue;
                        }
                    };
                    values.map(|value| match relation {
                        Relation::AtMost => value <= *limit,
                        Relation::AtLeast => value >= *limit,
                        Relation::Less => value < *limit,
                        _ => value > *limit,
                    })
                }
            };
            passes = [passes[0] && small, passes[1] && large];
            if passes == [false; 2] {
                return Ok(Outcome::TurnedDown(*column));
            }
        }
        let depends = doubt.filter(|_| passes[0] != passes[1]);
        not_a_number.map_or(
            Ok(
                depends.map_or(Outcome::Kept, |(cell, mark)| Outcome::Depends {
                    cell,
                    mark,
                    is_kept_if_grouping: passes[1],
                }),
            ),
            Err,
        )
    }
}

/// The same word in any case, or the same number. TRUE is 1 and FALSE is 0.
pub(super) fn same_value(cell: &str, wanted: &str) -> bool {
    if cell.eq_ignore_ascii_case(wanted)
        || !cell.is_ascii() && cell.to_lowercase() == wanted.to_lowercase()
    {
        return true;
    }
    let number = |text: &str| match text.parse() {
        Err(_) if text.contains(',') => text.replace(',', ".").parse::<f64>().ok(),
        Err(_) => ["false", "true"]
            .iter()
            .position(|word| text.eq_ignore_ascii_case(word))
            .map(|truth| truth as f64),
        Ok(plain) => Some(plain),
    };
    number(wanted).is_some_and(|wanted| number(cell) == Some(wanted))
}
