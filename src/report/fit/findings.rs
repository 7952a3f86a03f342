//! The verdict and the slope, which come first, and the sentence that comes last.

use itertools::Itertools;

use super::Part;
use crate::report::text::{count, printable, significant};
use crate::stats::fit::{ShapeVerdict, SubjectFit, p_statement};

/// `2 threshold, 1 line`.
pub(crate) fn verdict_tally(fits: &[SubjectFit]) -> String {
    let counts = fits.iter().counts_by(|fit| fit.shape.verdict);
    ShapeVerdict::ALL
        .iter()
        .filter_map(|verdict| Some(format!("{} {verdict}", count(*counts.get(verdict)? as u64))))
        .join(", ")
}

impl Part<'_> {
    /// `trial_type = same`, if this is one condition of several.
    pub(super) fn title(&self) -> Option<String> {
        Some(printable(&format!(
            "{} = {}",
            self.input.columns.by.as_ref()?,
            self.condition?
        )))
    }

    pub(super) fn labelled(&self, text: &str) -> String {
        self.title().into_iter().chain([text.to_owned()]).join(": ")
    }

    /// `14.22 ms per degree (95% interval 13.3 to 15.1, across subjects)`.
    pub(super) fn slope(&self) -> String {
        let line = self.analysis.overall.linear;
        let interval = line.slope_interval.map_or(
            "no interval, since nothing measures the noise".into(),
            |[low, high]| {
                let across = if self.people() > 1 {
                    ", across subjects"
                } else {
                    ""
                };
                format!(
                    "95% interval {} to {}{across}",
                    significant(low, 4),
                    significant(high, 4)
                )
            },
        );
        format!(
            "{} {} ({interval})",
            significant(line.model.slope, 4),
            self.units.of_slope()
        )
    }

    pub(super) fn headline(&self) -> String {
        let (shape, subjects) = (self.analysis.overall.shape, &self.analysis.subjects);
        let place = shape.threshold.map_or(String::new(), |threshold| {
            format!(" at {}", self.units.angle(threshold))
        });
        let gloss = match shape.verdict {
            ShapeVerdict::Threshold if !shape.smooth_ruled_out => {
                Some("a smooth curve is not ruled out")
            }
            ShapeVerdict::BendsUp | ShapeVerdict::BendsDown => Some("no threshold shown"),
            ShapeVerdict::Line => Some("no bend shown"),
            _ => None,
        };
        let interval = shape.threshold_interval.map(|ends| {
            format!(
                "interval {}",
                ends.map(|end| self.units.angle(end)).join(" to ")
            )
        });
        let details = interval
            .into_iter()
            .chain(gloss.map(Into::into))
            .chain(shape.p_value.map(p_statement))
            .join("; ");
        let details = if details.is_empty() {
            details
        } else {
            format!(" ({details})")
        };
        let whose = if subjects.len() > 1 {
            "Overall verdict"
        } else {
            "Verdict"
        };
        let each = (subjects.len() > 1)
            .then(|| format!("Subject by subject: {}", verdict_tally(subjects)));
        let lines = [
            format!("{whose}: {}{place}{details}", shape.verdict),
            format!("Slope: {}", self.slope()),
        ];
        self.title().into_iter().chain(lines).chain(each).join("\n")
    }

    pub(super) fn closing(&self) -> String {
        let label = if self.analysis.subjects.len() > 1 {
            "Overall: "
        } else {
            ""
        };
        self.labelled(&format!("{label}{}", self.analysis.overall.conclusion))
    }
}
