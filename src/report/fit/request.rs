//! The one call from files to results.

use std::io::{self, Read};

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::{ConditionFit, TableFit};
use crate::Cancel;
use crate::report::{Fingerprint, Provenance};
use crate::stats::fit::{self, PlanOptions};
use crate::table::{self, Reading, quoted};

/// What to read, how to fit it, and whether to plan from it.
///
/// ```
/// use xval::Cancel;
/// use xval::report::{FitRequest, Provenance, Report, Results};
/// use xval::stats::fit::ShapeVerdict;
///
/// let file = "angle,rt\n0,800\n30,810\n60,795\n90,1100\n120,1410\n150,1690\n180,2005\n";
/// let request = FitRequest::default();
/// let results = request.run([("means.csv", file.as_bytes())], &Cancel::default())?;
/// assert_eq!(results.conditions[0].analysis.overall.shape.verdict, ShapeVerdict::Threshold);
/// assert!(results.text().starts_with("Verdict: threshold"));
///
/// let provenance = Provenance::fit("xval fit means.csv", &request, &results);
/// assert!(Report::table_fit(&results, provenance).to_html().contains("Residuals"));
/// # Ok::<(), xval::report::FitError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct FitRequest {
    /// What to read.
    pub table: table::Options,
    /// How to fit it.
    pub fit: fit::Options,
    /// Takes the table for a pilot.
    pub plan: Option<PlanOptions>,
}

/// Why files can't be fitted.
#[derive(Debug, thiserror::Error)]
pub enum FitError {
    /// They can't be read.
    #[error(transparent)]
    Table(#[from] table::Error),
    /// Folding would make nonsense of what may be distances or sizes.
    #[error(
        "column {} runs to {largest} and is not named as an angle, so it can't be folded as one",
        quoted(column)
    )]
    NotAngles {
        /// Its heading.
        column: String,
        /// Its largest value.
        largest: f64,
    },
    /// They were read, but the trials can't be fitted.
    #[error("{problem}")]
    Trials {
        /// Why not.
        problem: fit::Error,
        /// What was read.
        input: Box<Reading>,
    },
}

struct Hashed<R>(R, Sha256);

impl<R: Read> Read for Hashed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0
            .read(buffer)
            .inspect(|&read| self.1.update(&buffer[..read]))
    }
}

impl FitRequest {
    /// Reads named files as one table and fits it, on rayon's current threads. Of several files, each
    /// that has no column of subjects is one subject's. Text is streamed, and never held whole.
    pub fn run<Name: AsRef<str>>(
        &self,
        files: impl IntoIterator<Item = (Name, impl Read)>,
        cancel: &Cancel,
    ) -> Result<TableFit, FitError> {
        let (names, mut readers): (Vec<_>, Vec<_>) = files
            .into_iter()
            .map(|(name, file)| (name, Hashed(file, Sha256::new())))
            .unzip();
        let paths = names.iter().map(AsRef::as_ref).collect_vec();
        let (trials, mut input) = table::read_files(
            paths.iter().copied().zip(&mut readers).collect(),
            &self.table,
            cancel,
        )?;
        let fingerprint = |(name, Hashed(_, hash))| Fingerprint::of_hash(name, hash);
        let files = table::short_names(&paths)
            .into_iter()
            .zip(readers)
            .map(fingerprint)
            .collect();

        let largest = trials.largest_angle();
        if self.fit.fold && largest > 360.0 && !trials.is_named_as_angle {
            return Err(FitError::NotAngles {
                column: input.columns.angle,
                largest,
            });
        }
        input.splits = trials.splits(self.fit.fold);
        let (mut conditions, mut too_thin) = (Vec::new(), None);
        for (condition, samples) in trials.into_samples(self.fit.fold) {
            let fitted = self.fit.cohort(samples).and_then(|cohort| {
                let plan = self
                    .plan
                    .map(|plan| cohort.plan(&plan, cancel))
                    .transpose()?;
                Ok((cohort.analyse(cancel)?, plan))
            });
            match (fitted, condition) {
                (Ok((analysis, plan)), condition) => conditions.push(ConditionFit {
                    condition,
                    analysis,
                    plan,
                }),
                (Err(problem @ fit::Error::TooFewAngles(_)), Some(condition)) => {
                    input.notes.push(format!(
                        "Condition {} was not fitted: {problem}.",
                        quoted(&condition)
                    ));
                    too_thin = Some(problem);
                }
                (Err(problem), _) => {
                    return Err(FitError::Trials {
                        problem,
                        input: input.into(),
                    });
                }
            }
        }
        match too_thin.filter(|_| conditions.is_empty()) {
            Some(problem) => Err(FitError::Trials {
                problem,
                input: input.into(),
            }),
            None => Ok(TableFit {
                input,
                files,
                conditions,
            }),
        }
    }
}

impl Provenance {
    /// The record of a fit.
    pub fn fit(command: impl Into<String>, request: &FitRequest, results: &TableFit) -> Self {
        let (table, only) = (&request.table, results.files.iter().exactly_one().ok());
        let filters = table
            .filters
            .iter()
            .map(|(column, value)| format!("{column}={value}"));
        let filters = filters
            .chain(table.comparisons.iter().map(ToString::to_string))
            .collect_vec();
        let settings = serde_json::json!({
            "columns": results.input.columns, "sheet": results.input.sheet, "where": filters,
            "keep_all": table.keep_all, "fold": request.fit.fold, "simulations": request.fit.simulations,
            "halvings": results.conditions.first().and_then(|first| first.analysis.halvings),
            "files": only.is_none().then_some(&results.files),
        });
        Provenance {
            data: only.cloned(),
            ..Provenance::new(command, Some(request.fit.seed), settings)
        }
    }
}
