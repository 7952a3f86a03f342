//! What Applesoft's arithmetic costs the study.

use serde::Serialize;

use crate::stats::Fits;

/// How the same fits in `f64` differ from the 40-bit ones, on the same data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Precision {
    /// The largest difference in a fit or a correlation.
    pub largest_difference: f64,
    /// Subjects for whom another threshold fits best.
    pub threshold_changes: u64,
    /// Subjects for whom the other model wins conventionally.
    pub conv_winner_changes: u64,
    /// Subjects for whom the other model wins in cross-validation.
    pub cv_winner_changes: u64,
}

impl Precision {
    pub(super) fn of(narrow: &Fits, wide: &Fits) -> Precision {
        let (a, b) = (narrow.scores, wide.scores);
        let differences = [
            a.conv_linear - b.conv_linear,
            a.conv_threshold - b.conv_threshold,
            a.cv_linear - b.cv_linear,
            a.cv_threshold - b.cv_threshold,
            a.set_r - b.set_r,
        ];
        Precision {
            largest_difference: differences.map(f64::abs).into_iter().fold(0.0, f64::max),
            threshold_changes: (narrow.threshold.threshold != wide.threshold.threshold).into(),
            conv_winner_changes: (a.threshold_wins_conv() != b.threshold_wins_conv()).into(),
            cv_winner_changes: (a.threshold_wins_cv() != b.threshold_wins_cv()).into(),
        }
    }

    pub(super) fn merge(self, other: Precision) -> Precision {
        Precision {
            largest_difference: self.largest_difference.max(other.largest_difference),
            threshold_changes: self.threshold_changes + other.threshold_changes,
            conv_winner_changes: self.conv_winner_changes + other.conv_winner_changes,
            cv_winner_changes: self.cv_winner_changes + other.cv_winner_changes,
        }
    }
}
