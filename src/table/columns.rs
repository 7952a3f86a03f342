//! Chooses the columns in a header.

use csv::StringRecord;
use itertools::Itertools;

use super::filter::Filter;
use super::header::is_blank;
use super::roles::{ANGLE, RT, Role, SET, SUBJECT, difference, named};
use super::{Options, Problem, Setting, tidy};

/// Where each thing is in a row.
pub(super) struct Columns {
    pub angle: usize,
    /// The column to take from the angle.
    pub less: Option<usize>,
    pub rt: usize,
    pub subject: Option<usize>,
    pub set: Option<usize>,
    pub by: Option<usize>,
    pub filter: Filter,
}

pub(super) fn names(header: &StringRecord) -> Vec<String> {
    header
        .iter()
        .map(|heading| tidy(heading).to_owned())
        .collect()
}

pub(super) fn the_column(
    header: &StringRecord,
    name: &str,
    setting: Setting,
) -> Result<usize, Problem> {
    match named(header, name)[..] {
        [only] => Ok(only),
        [] => Err(Problem::NoSuchColumn {
            setting,
            name: name.into(),
            columns: names(header),
        }),
        _ => Err(Problem::SameHeading(name.into())),
    }
}

pub(super) fn optional(
    role: &Role,
    header: &StringRecord,
    given: &Option<String>,
) -> Result<Option<usize>, Problem> {
    if let Some(name) = given {
        return the_column(header, name, role.setting).map(Some);
    }
    role.candidates(header, given)
        .into_iter()
        .at_most_one()
        .map_err(|several| Problem::SeveralCandidates {
            setting: role.setting,
            candidates: several
                .map(|column| tidy(&header[column]).to_owned())
                .collect(),
            columns: names(header),
        })
}

fn required(role: &Role, header: &StringRecord, given: &Option<String>) -> Result<usize, Problem> {
    optional(role, header, given)?.ok_or_else(|| Problem::NoCandidate {
        setting: role.setting,
        columns: names(header),
    })
}

impl Columns {
    pub fn choose(
        header: &StringRecord,
        options: &Options,
        is_one_of_several: bool,
    ) -> Result<Self, Problem> {
        if is_blank(header) {
            return Err(Problem::Empty);
        }
        let (angle, less) = match options
            .angle
            .as_ref()
            .and_then(|name| difference(header, name))
        {
            Some([angle, less]) => (angle, Some(less)),
            None => (required(&ANGLE, header, &options.angle)?, None),
        };
        let rt = required(&RT, header, &options.rt)?;
        let by = options
            .by
            .as_ref()
            .map(|name| the_column(header, name, Setting::By))
            .transpose()?;
        let subject = Self::subject(header, options, is_one_of_several)?;
        // A column that was found unaided gives way to one that was named.
        let subject = subject.filter(|_| options.subject.is_some() || subject != by);
        let set = optional(&SET, header, &options.set)?;
        let set = set.filter(|_| options.set.is_some() || ![by, subject].contains(&set));
        let roles = [
            (Some(angle), Setting::Angle),
            (Some(rt), Setting::Rt),
            (subject, Setting::Subject),
            (set, Setting::Set),
            (by, Setting::By),
        ];
        for (index, &(column, second)) in roles.iter().enumerate() {
            if let Some((column, &(_, first))) =
                column.zip(roles[..index].iter().find(|(other, _)| *other == column))
            {
                return Err(Problem::TwoRoles {
                    name: tidy(&header[column]).into(),
                    settings: [first, second],
                });
            }
        }
        Ok(Self {
            angle,
            less,
            rt,
            subject,
            set,
            by,
            filter: Filter::new(header, options)?,
        })
    }

    /// A bare "ID" or "Name" is the subject only when nothing else is, not even the file.
    pub fn subject(
        header: &StringRecord,
        options: &Options,
        is_one_of_several: bool,
    ) -> Result<Option<usize>, Problem> {
        if options.pool {
            return Ok(None);
        }
        let bare = || {
            ["id", "name"]
                .iter()
                .find_map(|name| named(header, name).pop())
                .filter(|_| !is_one_of_several)
        };
        Ok(optional(&SUBJECT, header, &options.subject)?.or_else(bare))
    }

    /// Whether the user or the fit already has a use for this column.
    pub fn uses(&self, column: usize) -> bool {
        [
            Some(self.angle),
            self.less,
            Some(self.rt),
            self.subject,
            self.by,
        ]
        .contains(&Some(column))
            || self.filter.chooses_by(column)
    }
}
