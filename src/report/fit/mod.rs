//! From the bytes of a researcher's files to the verdict, in every form.

mod account;
mod findings;
mod methods;
mod page;
mod plan;
mod request;
mod rows;
mod tables;

use serde::{Serialize, Serializer};

use super::block::{Block, plain};
use super::{Csv, Fingerprint, Results};
use crate::stats::fit::{Analysis, Forecast, SubjectFit, degrees};
use crate::table::Reading;
pub(crate) use account::reading;
pub(crate) use findings::verdict_tally;
pub use request::{FitError, FitRequest};

/// What was read from a table, and what came of it.
#[derive(Clone, Debug)]
pub struct TableFit {
    /// What was read.
    pub input: Reading,
    /// The files that it was read from.
    pub files: Vec<Fingerprint>,
    /// Each condition's fits. Unless a column of conditions was named, there is one, which has no name.
    pub conditions: Vec<ConditionFit>,
}

/// The fits to one condition's trials.
#[derive(Clone, Debug, Serialize)]
pub struct ConditionFit {
    /// Its label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    /// The fits.
    #[serde(flatten)]
    pub analysis: Analysis,
    /// What a study like it would find, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plan: Option<Forecast>,
}

/// A lone condition's fields stand beside `input`.
impl Serialize for TableFit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'a> {
            input: &'a Reading,
            #[serde(flatten)]
            only: Option<&'a ConditionFit>,
            #[serde(skip_serializing_if = "Option::is_none")]
            conditions: Option<&'a [ConditionFit]>,
        }
        let only = self
            .conditions
            .first()
            .filter(|first| first.condition.is_none());
        Fields {
            input: &self.input,
            only,
            conditions: only.is_none().then_some(&self.conditions),
        }
        .serialize(serializer)
    }
}

impl Results for TableFit {
    fn text(&self) -> String {
        let parts = self.parts();
        let opening = parts
            .iter()
            .map(|part| Block::Finding(part.headline()))
            .chain([Block::Text(self.account())]);
        let closing = parts.iter().map(|part| Block::Text(part.closing()));
        plain(
            opening
                .chain(parts.iter().flat_map(Part::tables))
                .chain(closing),
        )
    }

    fn write_csv(&self, csv: &mut Csv) -> csv::Result<()> {
        rows::write(self, csv)
    }
}

impl TableFit {
    /// Everything that was chosen, changed or left out on the way to the fits, a paragraph to a line.
    pub fn account(&self) -> String {
        account::whole(&self.input, &self.parts(), true)
    }

    fn parts(&self) -> Vec<Part<'_>> {
        let parts = self.conditions.iter().map(|fit| Part {
            condition: fit.condition.as_deref(),
            plan: fit.plan.as_ref(),
            ..Part::new(&self.input, &fit.analysis)
        });
        parts.collect()
    }
}

/// One condition's results, with all that is needed to word them.
struct Part<'a> {
    input: &'a Reading,
    analysis: &'a Analysis,
    condition: Option<&'a str>,
    plan: Option<&'a Forecast>,
    units: Units<'a>,
}

impl<'a> Part<'a> {
    fn new(input: &'a Reading, analysis: &'a Analysis) -> Self {
        let units = Units {
            in_degrees: analysis.options.fold,
            heading: &input.columns.angle,
            time: input.time_unit.map(|unit| unit.symbol),
        };
        Part {
            input,
            analysis,
            condition: None,
            plan: None,
            units,
        }
    }

    /// How many subjects are in the overall fit.
    fn people(&self) -> usize {
        self.analysis.subjects.len() - self.analysis.subjects_not_in_overall.len()
    }

    /// Each is made only when it is wanted, since it may have many thousands of rows.
    fn tables(&self) -> impl Iterator<Item = Block> {
        let all = tables::with_overall(self.analysis);
        let papers = self.papers_tables(&all);
        let verdicts = (all.len() > 1)
            .then_some(all)
            .into_iter()
            .map(|all| Block::Table(tables::verdicts(&all, self.units)));
        let plan = self
            .plan
            .into_iter()
            .flat_map(|forecast| plan::blocks(forecast, self.units));
        self.title()
            .map(Block::Heading)
            .into_iter()
            .chain(verdicts)
            .chain(papers)
            .chain(plan)
    }

    fn papers_tables(&self, fits: &[&'a SubjectFit]) -> impl Iterator<Item = Block> + use<'a> {
        let (fits, analysis, units) = (tables::comparable(fits), self.analysis, self.units);
        let table = move |is_first| match is_first {
            true => (!fits.is_empty()).then(|| tables::parameters(&fits, units)),
            false => tables::cross_validation(&fits, analysis),
        };
        [true, false]
            .into_iter()
            .filter_map(table)
            .map(Block::Table)
    }
}

/// What the angles and times are measured in.
#[derive(Clone, Copy)]
pub(crate) struct Units<'a> {
    /// Unfolded levels may be of anything.
    pub in_degrees: bool,
    /// Of the angles.
    pub heading: &'a str,
    time: Option<&'static str>,
}

impl Units<'_> {
    pub fn angle(&self, angle: f64) -> String {
        degrees(angle, self.in_degrees)
    }

    /// ` (ms)`, or nothing.
    pub fn of_time_in_brackets(&self) -> String {
        self.time.map_or(String::new(), |unit| format!(" ({unit})"))
    }

    /// `ms per degree`.
    fn of_slope(&self) -> String {
        let per = if self.in_degrees { "degree" } else { "unit" };
        format!("{} per {per}", self.time.unwrap_or_default())
            .trim_start()
            .into()
    }

    /// `in ms per degree`, or `per degree`.
    fn of_slope_in_words(&self) -> String {
        format!(
            "{}{}",
            if self.time.is_some() { "in " } else { "" },
            self.of_slope()
        )
    }

    fn noun(&self) -> &'static str {
        if self.in_degrees { "angle" } else { "level" }
    }
}
