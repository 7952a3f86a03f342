//! Takes out a difference in level between two sets, such as practice makes between two sittings.
//! Cross-validation would otherwise count it against both models, and the verdict would take it for noise.

use itertools::Itertools;
use statrs::distribution::ContinuousCDF;

use super::shape::student;
use super::{Moments, Sample, Summary};

/// Sets that differ by no more than this p value allows are left as they are, as in the paper.
const SIGNIFICANT: f64 = 0.01;

/// Moves the sets together for each subject in whom they differ, or for all if they differ in the group.
pub(super) fn align(samples: &mut [Sample]) -> Option<String> {
    let gaps = samples.iter_mut().map(gap).collect_vec();
    let group = Moments::of_values(gaps.iter().flatten().map(|(gap, _)| *gap));
    let is_general = group.weight > 1.0 && is_significant(group.y, group.error_of_mean());
    let mut sizes = Vec::new();
    for (sample, gap) in samples.iter_mut().zip(gaps) {
        let Some((gap, _)) = gap.filter(|&(_, is_own)| is_own || is_general) else {
            continue;
        };
        let in_second: usize = sample.sets().map(|[_, second]| second.len()).sum();
        let share = in_second as f64 / sample.times().len() as f64;
        for [first, second] in sample.sets() {
            first.iter_mut().for_each(|time| *time -= share * gap);
            second
                .iter_mut()
                .for_each(|time| *time += (1.0 - share) * gap);
        }
        sizes.push(gap.abs());
    }
    let size = crate::text::significant(Moments::of_values(sizes.iter().copied()).y, 3);
    let by = match (sizes.len(), samples.len()) {
        (0, _) => return None,
        (_, 1) => format!("by {size}"),
        (moved, all) => format!("in {moved} of {all} subjects, by {size} on average"),
    };
    Some(format!(
        "The two sets' times differ in level {by}, so both sets were moved to their common level."
    ))
}

/// How much slower the first set is, over the angles that have both, and whether that is more than noise.
fn gap(sample: &mut Sample) -> Option<(f64, bool)> {
    let both = sample
        .sets()
        .filter(|sets| sets.iter().all(|set| !set.is_empty()));
    let pairs = both
        .map(|sets| sets.map(|set| Summary::of(0.0, set)))
        .collect_vec();
    let gaps = Moments::of_values(pairs.iter().map(|[first, second]| first.mean - second.mean));
    let sum = |of: fn(&Summary) -> f64| pairs.as_flattened().iter().map(of).sum::<f64>();
    let freedom = sum(|set| set.freedom);
    let error = match freedom >= gaps.weight {
        true => (
            (sum(|set| set.squares) / freedom * sum(|set| 1.0 / set.count)).sqrt() / gaps.weight,
            freedom,
        ),
        false => gaps.error_of_mean(),
    };
    (pairs.len() > 1).then(|| (gaps.y, is_significant(gaps.y, error)))
}

fn is_significant(gap: f64, (error, freedom): (f64, f64)) -> bool {
    gap.abs() > error * student(freedom).inverse_cdf(1.0 - SIGNIFICANT / 2.0)
}
