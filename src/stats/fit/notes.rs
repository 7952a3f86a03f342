//! What a reader should know about the data and their treatment.

use super::{PAPERS_PARAMETERS, Sample, SubjectFit};
use crate::text::{count, counted, short_number};

fn those_that_apply<const N: usize>(notes: [(bool, String); N]) -> Vec<String> {
    notes
        .into_iter()
        .filter_map(|(applies, note)| applies.then_some(note))
        .collect()
}

pub(super) const COMPLETED: &str = "Not every subject has every angle. In the overall means, a subject's own line plus the bend that all share stands in for a missing one.";

pub(super) fn of_folding(samples: &[Sample]) -> Option<String> {
    let folded: usize = samples.iter().map(|sample| sample.folded).sum();
    (folded > 0).then(|| {
        format!(
            "Angles past 180° or below 0° were folded, so that 270° counts as 90° ({}).",
            counted(folded as u64, "trial")
        )
    })
}

pub(super) fn of_trials(samples: &[Sample], folds: bool) -> Vec<String> {
    let times = || samples.iter().flat_map(Sample::times).copied();
    let largest = samples
        .iter()
        .fold(0.0, |largest, sample| sample.largest_angle.max(largest));
    let not_positive = times().filter(|&time| time <= 0.0).count();

    // A natural spread of times thins out towards its top, where a deadline heaps them up.
    let top = times().fold(0.0, f64::max);
    let within = |share: f64| times().filter(|&time| time > (1.0 - share) * top).count();
    let (heap, all) = (within(0.01), times().count());
    let is_heaped = heap >= (all / 100).max(5) && heap > within(0.05) - heap && 4 * heap < 3 * all;
    let usual_top = || {
        let mut tops: Vec<f64> = times().filter(|&time| time > 0.99 * top).collect();
        if is_heaped {
            *tops.select_nth_unstable_by(heap / 2, f64::total_cmp).1
        } else {
            top
        }
    };
    those_that_apply([
        (
            folds && (3.1..=6.3).contains(&largest) && largest.fract() != 0.0,
            "The angles were taken as degrees. If they are radians, say so in their heading, as in \"angle (rad)\".".into(),
        ),
        (not_positive > 0, format!("Times of zero or less were fitted as they stand (trials: {not_positive}).")),
        (
            is_heaped,
            format!(
                "Times pile up at {} ({} of {}). If that is a deadline, it bends the means down and makes the slope too shallow.",
                short_number(usual_top()),
                count(heap as u64),
                count(all as u64)
            ),
        ),
    ])
}

pub(super) fn of_fits(fits: &[SubjectFit]) -> Vec<String> {
    let whose =
        |applies: fn(&SubjectFit) -> bool| match fits.iter().filter(|fit| applies(fit)).count() {
            0 => None,
            count if count == fits.len() => Some(String::new()),
            count => Some(format!(" for {count} of {} subjects", fits.len())),
        };
    let unsplit = whose(|fit| fit.cross_validated_angles == 0)
        .map(|whom| format!("Cross-validation can't be done{whom}: it needs a row for each of two halves at {PAPERS_PARAMETERS} angles or more, and at half of them."));
    let partly_split = whose(|fit| (1..fit.means.len()).contains(&fit.cross_validated_angles))
        .map(|whom| format!("Angles without a row for each half were fitted, but left out of cross-validation{whom}."));
    unsplit.into_iter().chain(partly_split).collect()
}
