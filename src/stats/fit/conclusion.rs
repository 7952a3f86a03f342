//! What the numbers come to, in plain words.

use super::{MIN_ANGLES, Subject, SubjectFit};
use crate::stats::Model;

/// A winner is believed only if it would be right this often.
const CONVINCING: f64 = 0.75;
/// A threshold is believed only if a line would seldom mimic it.
const SELDOM: f64 = 0.05;

pub(super) fn sentence(fit: &SubjectFit) -> String {
    let Some(identification) = &fit.identification else {
        return "The mean time is the same at every angle, so neither model has anything to explain, and these data cannot decide between them.".into();
    };
    if fit.means.len() <= MIN_ANGLES {
        return "Four angles are too few to show a threshold, since that model has four parameters: these data can measure the slope, but cannot decide between a line and a threshold.".into();
    }
    let (method, winner) = match fit.winners.cross_validation {
        Some(winner) => ("cross-validation", winner),
        None => ("BIC", fit.winners.criteria.bic.unwrap_or(Model::Linear)),
    };
    let (lowest, threshold) = (fit.means[0].angle, fit.threshold.model.threshold);
    let is_clear = identification.corrected.chance >= CONVINCING;
    let is_rare = identification.p_value.is_some_and(|p| p <= SELDOM);
    match winner {
        Model::Threshold if fit.level_on_one_angle => format!(
            "The threshold model wins by {method}, but its level rests on one angle, which is no evidence of a threshold: these data cannot decide more than whether {lowest}° lies off the line."
        ),
        Model::Threshold if is_clear && is_rare => format!(
            "These data favour a threshold after {threshold}° over a straight line, by {method} and by more than noise explains; they cannot rule out other curves that bend."
        ),
        Model::Threshold => format!(
            "The threshold model wins by {method}, but not clearly enough at this noise: these data cannot decide between a line and a threshold."
        ),
        Model::Linear if is_rare && !fit.level_on_one_angle => format!(
            "The line wins by {method}, yet a true line seldom lets the threshold model fit so much better: these data hint at a bend, but cannot decide."
        ),
        Model::Linear => format!(
            "The line wins by {method}: these data give no good evidence of a threshold, and cannot rule out one that is small beside the noise or falls between the angles tested."
        ),
    }
}

pub(super) fn notes(subjects: &[Subject], fits: &[SubjectFit], balanced: bool) -> Vec<String> {
    let trials = || subjects.iter().flat_map(|subject| &subject.trials);
    let folded = trials()
        .filter(|trial| !(0.0..=180.0).contains(&trial.angle))
        .count();
    let not_positive = trials().filter(|trial| trial.time <= 0.0).count();
    let unsplit = fits
        .iter()
        .filter(|fit| fit.cross_validated_angles == 0)
        .count();
    let partly_split = fits
        .iter()
        .filter(|fit| (1..fit.means.len()).contains(&fit.cross_validated_angles))
        .count();
    let in_radians = trials().all(|trial| trial.angle.abs() <= 6.3)
        && trials().any(|trial| trial.angle > 3.2 && trial.angle.fract() != 0.0);
    let whom = |count: usize| {
        if count == fits.len() {
            String::new()
        } else {
            format!(" for {count} of {} subjects", fits.len())
        }
    };
    [
        (folded > 0, format!("Angles past 180° or below 0° were folded, so that 270° counts as 90° (rows: {folded}).")),
        (in_radians, "The angles were taken as degrees. If they are radians, convert them, or those past π won't be folded.".into()),
        (not_positive > 0, format!("Times of zero or less were fitted as they stand (rows: {not_positive}). If they stand for no response, replace them with NA.")),
        (
            unsplit > 0,
            format!("Cross-validation can't be done{}: too few angles have a row for each of two halves. The noise level comes from the line's residuals instead.", whom(unsplit)),
        ),
        (partly_split > 0, format!("Angles without a row for each half were fitted, but left out of cross-validation{}.", whom(partly_split))),
        (!balanced, "Not every subject has every angle, so differences between subjects can bend the overall means.".into()),
    ]
    .into_iter()
    .filter_map(|(applies, note)| applies.then_some(note))
    .collect()
}
