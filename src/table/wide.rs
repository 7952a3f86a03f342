//! Tables with a column of times for each angle, or for each subject, read as if each time had a row.

use csv::StringRecord;
use itertools::Itertools;

use super::header::is_blank;
use super::numbers::{self, Number};
use super::roles::{ANGLE, FILLER, RT, SUBJECT, named, words};
use super::{Error, Options, Problem, Rows, Setting, WideColumns, tidy};

/// The columns of times.
pub(super) struct Wide {
    /// What differs between them: angles or subjects.
    varies: Setting,
    /// Each with its angle or its subject.
    times: Vec<(usize, String)>,
    /// What their headings share, then what any rival columns' do.
    stems: Vec<String>,
    others: Vec<usize>,
}

/// A heading's one number, and the rest of it: `45` and `rt` for `rt_45`.
fn numbered(heading: &str) -> Option<(f64, String)> {
    let (first, last) = (
        heading.find(|c: char| c.is_ascii_digit())?,
        heading.rfind(|c: char| c.is_ascii_digit())?,
    );
    // A hyphen after a word only joins.
    let is_negative = heading[..first]
        .strip_suffix('-')
        .is_some_and(|before| !before.ends_with(char::is_alphanumeric));
    let start = first - usize::from(is_negative);
    let (Number::Certain(number, _) | Number::Doubtful(number, _)) =
        numbers::parse(&heading[start..=last])?
    else {
        return None;
    };
    Some((
        number,
        stem(&format!("{} {}", &heading[..start], &heading[last + 1..])),
    ))
}

fn stem(text: &str) -> String {
    words(text).join("_")
}

impl Wide {
    pub fn find(header: &StringRecord, options: &Options) -> Option<Self> {
        let headings = header.iter().map(tidy).enumerate();
        let numbered = headings.filter_map(|(column, heading)| {
            numbered(heading).map(|(number, stem)| (stem, (column, number)))
        });
        let has_angles = !ANGLE.candidates(header, &options.angle).is_empty();
        let suits = |stem: &str, columns: &[(usize, f64)]| {
            let numbers = || columns.iter().map(|(_, number)| *number);
            let is_bare = words(stem)
                .iter()
                .all(|word| word == "x" || FILLER.contains(&word.as_str()));
            if has_angles {
                return columns.len() > 1 && (SUBJECT.suits(stem) || ["s", "p"].contains(&stem));
            }
            // Numbers that count up by one are trials or blocks.
            let are_angles = numbers().map(f64::to_bits).all_unique()
                && !numbers()
                    .tuple_windows()
                    .all(|(one, next)| next == one + 1.0);
            are_angles
                && match &options.rt {
                    Some(wanted) => stem == self::stem(wanted),
                    None if is_bare => {
                        columns.len() > 2
                            && numbers().is_sorted()
                            && numbers().all(|number| number.abs() <= 360.0)
                    }
                    None => RT.suits(stem) || ANGLE.suits(stem),
                }
        };
        let groups = numbered
            .into_group_map()
            .into_iter()
            .filter(|(stem, columns)| suits(stem, columns));
        let (stems, groups): (Vec<_>, Vec<_>) =
            groups.sorted_by_key(|(_, columns)| columns[0].0).unzip();
        let label = |&(column, number): &(usize, f64)| {
            (
                column,
                if has_angles {
                    tidy(&header[column]).to_owned()
                } else {
                    format!("{number:e}")
                },
            )
        };
        let times = groups.first()?.iter().map(label).collect_vec();
        Some(Wide {
            varies: if has_angles {
                Setting::Subject
            } else {
                Setting::Angle
            },
            others: (0..header.len())
                .filter(|column| {
                    times
                        .binary_search_by_key(column, |(time, _)| *time)
                        .is_err()
                })
                .collect(),
            times,
            stems,
        })
    }

    pub fn columns(&self) -> Vec<usize> {
        self.times.iter().map(|(column, _)| *column).collect()
    }

    /// The first and last heading of the times, unless other columns could as well be those.
    pub fn ends(&self, header: &StringRecord) -> Result<WideColumns, Problem> {
        if self.stems.len() > 1 {
            return Err(Problem::SeveralCandidates {
                setting: Setting::Rt,
                candidates: self.stems.clone(),
                columns: super::columns::names(header),
            });
        }
        let [first, last] =
            [0, self.times.len() - 1].map(|index| tidy(&header[self.times[index].0]).to_owned());
        Ok(WideColumns {
            first,
            last,
            headings_hold: self.varies.to_string(),
        })
    }

    fn new_names(&self) -> [&str; 2] {
        [
            if self.varies == Setting::Angle {
                "angle"
            } else {
                "subject"
            },
            if RT.suits(&self.stems[0]) {
                &self.stems[0]
            } else {
                "rt"
            },
        ]
    }

    /// The other columns, then the two that the times become. A first column without a heading names the rows.
    pub fn long_names(&self, header: &StringRecord) -> StringRecord {
        let needs_subject = self.varies == Setting::Angle
            && SUBJECT.candidates(header, &None).is_empty()
            && named(header, "id").is_empty();
        let heading = |&column: &usize| match tidy(&header[column]) {
            "" if column == 0 && needs_subject => "subject",
            heading if self.new_names().contains(&heading) => "",
            heading => heading,
        };
        self.others
            .iter()
            .map(heading)
            .chain(self.new_names())
            .collect()
    }

    pub fn adapt(&self, options: &Options) -> Options {
        let [varying, rt] = self.new_names().map(|name| Some(name.to_owned()));
        match self.varies {
            Setting::Angle => Options {
                angle: varying,
                rt,
                ..options.clone()
            },
            _ => Options {
                subject: varying,
                rt,
                ..options.clone()
            },
        }
    }

    pub fn lengthen<'a>(
        &'a self,
        rows: &'a mut dyn Rows,
        header: &'a StringRecord,
    ) -> impl Rows + 'a {
        Lengthened {
            wide: self,
            rows,
            header,
            row: StringRecord::new(),
            line: 0,
            done: self.times.len(),
        }
    }
}

struct Lengthened<'a> {
    wide: &'a Wide,
    rows: &'a mut dyn Rows,
    header: &'a StringRecord,
    row: StringRecord,
    line: usize,
    /// How many of this row's times have been given.
    done: usize,
}

impl Rows for Lengthened<'_> {
    fn next(&mut self, long: &mut StringRecord) -> Result<Option<usize>, Error> {
        while self.done == self.wide.times.len() {
            let Some(line) = self.rows.next(&mut self.row)? else {
                return Ok(None);
            };
            if !is_blank(&self.row) && self.row != *self.header {
                (self.line, self.done) = (line, 0);
            }
        }
        let (column, label) = &self.wide.times[self.done];
        let cell = |column: &usize| self.row.get(*column).unwrap_or_default();
        long.clear();
        long.extend(
            self.wide
                .others
                .iter()
                .map(cell)
                .chain([label.as_str(), cell(column)]),
        );
        self.done += 1;
        Ok(Some(self.line))
    }
}
