//! A paragraph for a paper's methods section, which says only what this run did.

use itertools::Itertools;

use super::{Part, account};
use crate::report::text::{count, counted, printable};
use crate::stats::fit::ANGLES_FOR_A_THRESHOLD;

impl Part<'_> {
    pub(super) fn methods(&self, version: &str) -> String {
        let (analysis, units, is_group) = (self.analysis, self.units, self.people() > 1);
        let (overall, noun) = (&analysis.overall, units.noun());
        let [first, last] =
            [0, overall.means.len() - 1].map(|index| units.angle(overall.means[index].angle));
        let data = format!(
            "{} response times{} from {}, at {} from {first} to {last}, were analysed with xval {version}.",
            count(overall.means.iter().map(|mean| mean.trials as u64).sum()),
            self.title()
                .map_or(String::new(), |title| format!(" ({title})")),
            counted(self.people() as u64, "participant"),
            counted(overall.means.len() as u64, noun),
        );
        let left_out = self
            .input
            .left_out
            .iter()
            .map(|left| format!("{} ({})", left.reason, count(left.rows as u64)));
        let whole = if self.condition.is_some() {
            "Over all conditions, the"
        } else {
            "The"
        };
        let excluded = (!self.input.left_out.is_empty()).then(|| {
            format!(
                "{whole} {}s left out were: {}.",
                account::noun(self.input),
                left_out.format("; ")
            )
        });
        let unused = analysis.subjects_left_out.len() + analysis.subjects_not_in_overall.len();
        let unused = (unused > 0).then(|| {
            format!(
                "Not included: {} with too narrow a range of {noun}s.",
                counted(unused as u64, "further participant")
            )
        });
        let treatments = analysis.treatments.iter().cloned();

        let (means, interval) = match is_group {
            true => (
                "the mean of the participants' mean times",
                "Student's t across the participants' slopes",
            ),
            false => (
                "the mean time",
                "Student's t, with the variance modelled as a power of the mean",
            ),
        };
        let interval = overall.linear.slope_interval.map_or(String::new(), |_| {
            format!(", and its interval comes from {interval}")
        });
        let slope = format!(
            "The slope is that of a least-squares line through {means} at each {noun}{interval}. It was {}.",
            self.slope()
        );
        let test = overall.shape.p_value.map(|_| {
            let scatter = match overall.means.iter().any(|mean| mean.trials > 1) {
                _ if is_group => "the differences between participants' curves, after their own levels and slopes",
                true => "the scatter of the trials and of their means",
                false => "the scatter of the means",
            };
            format!(
                "Departure from a line was tested at the 5% level with precision-weighted contrasts for a bend at each {noun} (at most 32), \
                 corrected for their number by Hunter's (1976) bound, with the error taken from {scatter}."
            )
        });
        let rule = (overall.means.len() >= ANGLES_FOR_A_THRESHOLD).then(|| {
            "A threshold was accepted only if an upward bend was significant, a level followed by a straight rise (with or without a jump) fitted better \
             than a line, and a parabola did not fit clearly better. If repeats showed a lack of fit at the 1% level, that misfit had to be \
             modest, and the threshold had to hold with the misfit taken as the error."
                .to_owned()
        });
        let sentences = [data]
            .into_iter()
            .chain(excluded)
            .chain(unused)
            .chain(treatments)
            .chain([slope])
            .chain(test)
            .chain(rule);
        printable(&sentences.chain([overall.conclusion.clone()]).join(" "))
    }
}
