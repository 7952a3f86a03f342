//! Finds the header among a table's first rows, and the columns in it.

use csv::StringRecord;
use itertools::Itertools;

use super::numbers::is_number;
use super::{Error, Options, Rows, listed, quoted, tidy};

/// The header is looked for in this many rows.
pub(super) const HEADER_WITHIN: usize = 200;

/// What a column is for, and the headings that give it away.
struct Role {
    what: &'static str,
    option: &'static str,
    /// Whole headings, once case, punctuation and filler are gone.
    names: &'static [&'static str],
    /// Words of a longer heading, such as `key_resp.rt`, which count if no whole heading does.
    words: &'static [&'static str],
}

const ANGLE: Role = Role {
    what: "angles",
    option: "--angle",
    names: &[
        "angle",
        "rotation",
        "rotationangle",
        "disparity",
        "angulardisparity",
        "orientation",
        "degree",
        "deg",
        "theta",
    ],
    words: &["angle", "rotation", "disparity"],
};
const RT: Role = Role {
    what: "response times",
    option: "--rt",
    names: &[
        "rt",
        "time",
        "responsetime",
        "reactiontime",
        "resptime",
        "latency",
        "meanrt",
        "rtms",
    ],
    words: &["rt", "latency"],
};
const SUBJECT: Role = Role {
    what: "subjects",
    option: "--subject",
    names: &[
        "subject",
        "subjectid",
        "subj",
        "subjid",
        "sub",
        "subid",
        "participant",
        "participantid",
        "person",
        "observer",
        "pid",
        "pp",
        "ppt",
    ],
    words: &["subject", "participant", "subj"],
};
const SET: Role = Role {
    what: "sets",
    option: "--set",
    names: &["set", "half", "session"],
    words: &[],
};

/// Units and the like, which don't change what a heading means.
const FILLER: &[&str] = &[
    "ms",
    "msec",
    "millisecond",
    "s",
    "sec",
    "second",
    "deg",
    "degree",
    "in",
    "of",
    "mean",
    "average",
    "avg",
    "id",
    "no",
    "nr",
    "num",
    "number",
    "code",
    "name",
];

/// The words of a heading in lower case and in the singular: `meanRTs (ms)` has `mean`, `rt` and `ms`.
fn words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for c in heading.chars() {
        if after_lower_case && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lower_case = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    let singular = |word: &str| {
        word.strip_suffix('s')
            .filter(|stem| stem.len() > 1)
            .unwrap_or(word)
            .to_owned()
    };
    spaced
        .to_lowercase()
        .split_whitespace()
        .map(singular)
        .collect()
}

fn positions(header: &StringRecord, matches: impl Fn(&str) -> bool) -> Vec<usize> {
    header.iter().map(tidy).positions(matches).collect()
}

/// The columns with a name that the user gave: exactly, or failing that in any case.
fn named(header: &StringRecord, name: &str) -> Vec<usize> {
    let exact = positions(header, |heading| heading == name.trim());
    let folded = name.trim().to_lowercase();
    if exact.is_empty() {
        positions(header, |heading| heading.to_lowercase() == folded)
    } else {
        exact
    }
}

impl Role {
    fn candidates(&self, header: &StringRecord, given: &Option<String>) -> Vec<usize> {
        if let Some(name) = given {
            return named(header, name);
        }
        let whole = positions(header, |heading| {
            let words = words(heading);
            let telling: String = words
                .iter()
                .map(String::as_str)
                .filter(|word| !FILLER.contains(word))
                .collect();
            self.names.contains(&telling.as_str()) || self.names.contains(&words.concat().as_str())
        });
        if !whole.is_empty() {
            return whole;
        }
        positions(header, |heading| {
            words(heading)
                .iter()
                .any(|word| self.words.contains(&word.as_str()))
        })
    }

    fn optional(
        &self,
        header: &StringRecord,
        given: &Option<String>,
    ) -> Result<Option<usize>, Error> {
        if let Some(name) = given {
            return the_column(header, name, self.option).map(Some);
        }
        match self.candidates(header, given)[..] {
            [] => Ok(None),
            [only] => Ok(Some(only)),
            ref several => {
                let names = listed(several.iter().map(|&column| tidy(&header[column])));
                Err(doubt(
                    header,
                    format!(
                        "any of {names} could hold the {}: choose with {}",
                        self.what, self.option
                    ),
                ))
            }
        }
    }

    fn required(&self, header: &StringRecord, given: &Option<String>) -> Result<usize, Error> {
        self.optional(header, given)?.ok_or_else(|| {
            doubt(header, format!("can't tell which column holds the {}: name it with {}. The table needs a header, then a row for each trial or mean", self.what, self.option))
        })
    }
}

fn doubt(header: &StringRecord, problem: String) -> Error {
    Error::new(format!(
        "{problem}. The columns are {}",
        listed(header.iter().map(tidy))
    ))
}

fn the_column(header: &StringRecord, name: &str, option: &str) -> Result<usize, Error> {
    match named(header, name)[..] {
        [only] => Ok(only),
        [] => Err(doubt(
            header,
            format!("{option}: there is no column {}", quoted(name)),
        )),
        _ => Err(doubt(
            header,
            format!(
                "{option}: several columns are named {}; rename one",
                quoted(name)
            ),
        )),
    }
}

/// The row most like a header.
#[derive(Default)]
pub(super) struct Header {
    pub names: StringRecord,
    /// How many rows to read to be past it.
    pub rows: usize,
    /// Whether it has both angles and times, with a number beneath.
    pub convincing: bool,
}

impl Header {
    /// Takes the last row that names angles and times before the first number beneath them, since a
    /// title may use the same words. Failing that, takes the widest row, for a message to list.
    pub fn find(rows: &mut impl Rows, options: &Options) -> Result<Self, Error> {
        let (mut best, mut row) = (Self::default(), StringRecord::new());
        let mut numeric = Vec::new();
        for count in 1..=HEADER_WITHIN {
            if rows.next(&mut row)?.is_none() {
                break;
            }
            if numeric
                .iter()
                .any(|&column| row.get(column).is_some_and(|cell| is_number(tidy(cell))))
            {
                best.convincing = true;
                break;
            }
            let (angles, times) = (
                ANGLE.candidates(&row, &options.angle),
                RT.candidates(&row, &options.rt),
            );
            let names_both = !times.is_empty() && angles.iter().any(|angle| times != [*angle]);
            if names_both || numeric.is_empty() && filled(&row) > best.width() {
                best = Self {
                    names: row.clone(),
                    rows: count,
                    convincing: false,
                };
            }
            if names_both {
                numeric = [angles, times].concat();
            }
        }
        Ok(best)
    }

    pub fn width(&self) -> usize {
        filled(&self.names)
    }
}

fn filled(row: &StringRecord) -> usize {
    row.iter().filter(|cell| !tidy(cell).is_empty()).count()
}

/// Where each thing is in a row.
pub(super) struct Columns {
    pub angle: usize,
    pub rt: usize,
    pub subject: Option<usize>,
    pub set: Option<usize>,
    /// Each filtered column, with the values to keep.
    pub filters: Vec<(usize, Vec<String>)>,
}

impl Columns {
    pub fn choose(header: &StringRecord, options: &Options) -> Result<Self, Error> {
        if filled(header) == 0 {
            return Err(Error::new("the table is empty"));
        }
        let (angle, rt) = (
            ANGLE.required(header, &options.angle)?,
            RT.required(header, &options.rt)?,
        );
        let set = SET.optional(header, &options.set)?;
        let subject = match options.pool {
            true => None,
            // A bare "ID" or "Name" is the subject only when nothing else is.
            false => SUBJECT.optional(header, &options.subject)?.or_else(|| {
                ["id", "name"]
                    .iter()
                    .find_map(|name| named(header, name).pop())
            }),
        };
        if let Some(twice) = [Some(angle), Some(rt), subject, set]
            .into_iter()
            .flatten()
            .duplicates()
            .next()
        {
            return Err(doubt(
                header,
                format!(
                    "{} can't serve as two of --angle, --rt, --subject and --set",
                    quoted(&header[twice])
                ),
            ));
        }
        let mut filters: Vec<(usize, Vec<String>)> = Vec::new();
        for (name, value) in &options.filters {
            let (column, value) = (
                the_column(header, name, "--where")?,
                value.trim().to_owned(),
            );
            match filters.iter_mut().find(|(filtered, _)| *filtered == column) {
                Some((_, values)) => values.push(value),
                None => filters.push((column, vec![value])),
            }
        }
        Ok(Self {
            angle,
            rt,
            subject,
            set,
            filters,
        })
    }
}
