//! Which labels of which columns plainly mark a practice trial or a wrong answer.

use itertools::Itertools;

use super::filter::same_value;
use super::labels::Factor;
use super::numbers::is_missing;
use super::roles::{FILLER, PRACTICE, has_word, words};
use super::{listed, quoted};

/// Headings of columns that say which part of an experiment a trial is in.
const PARTS: &[&str] = &[
    "block",
    "phase",
    "procedure",
    "running",
    "part",
    "stage",
    "task",
    "type",
    "trialtype",
    "blocktype",
    "session",
    "condition",
    "cond",
    "run",
    "section",
    "mode",
    "list",
    "sender",
    "display",
];
const ACCURACY: &[&str] = &[
    "correct",
    "corr",
    "acc",
    "accuracy",
    "accurate",
    "correctness",
    "iscorrect",
];
const INACCURACY: &[&str] = &["error", "err", "incorrect", "wrong", "iserror"];
/// Words that make a heading tell of other trials than its own.
const OTHER_TRIALS: &[&str] = &[
    "prev", "previou", "last", "lag", "next", "post", "after", "total", "percent", "n",
];
const RIGHT_WORDS: &[&str] = &["correct", "accurate"];
const WRONG_WORDS: &[&str] = &[
    "incorrect",
    "wrong",
    "error",
    "inaccurate",
    "timeout",
    "too slow",
    "no response",
];
const YES: &[&str] = &["1", "yes", "y", "t"];
const NO: &[&str] = &["0", "no", "n", "f", "-1"];

/// Some labels of one factor, whose rows are to be left out.
pub(super) struct Rule {
    pub factor: usize,
    /// For each label.
    pub applies: Vec<bool>,
    pub reason: String,
}

/// The most labels worth keeping track of under a heading. Blocks may be many.
pub(super) fn most_labels(heading: &str) -> u8 {
    if has_word(heading, PARTS) { 64 } else { 8 }
}

pub(super) fn may_have_a_rule(heading: &str) -> bool {
    [PRACTICE, PARTS, ACCURACY, INACCURACY]
        .iter()
        .any(|words| has_word(heading, words))
}

/// Whether a heading names accuracy (true) or errors (false). `correct_key` names neither.
pub(super) fn names_accuracy(heading: &str) -> Option<bool> {
    let last = words(heading)
        .into_iter()
        .rfind(|word| !FILLER.contains(&word.as_str()))?;
    [(ACCURACY, true), (INACCURACY, false)]
        .into_iter()
        .find(|(words, _)| words.contains(&last.as_str()))
        .map(|(_, is_right)| is_right)
}

fn is_one_of(label: &str, values: &[&str]) -> bool {
    values.iter().any(|value| same_value(label, value))
}

/// A factor, with the number of rows that have each label.
pub(super) struct Counted<'a> {
    pub number: usize,
    pub factor: &'a Factor,
    pub rows: Vec<usize>,
}

impl Counted<'_> {
    fn present(&self) -> impl Iterator<Item = &str> {
        self.factor
            .labels
            .iter()
            .zip(&self.rows)
            .filter(|(_, rows)| **rows > 0)
            .map(|(label, _)| label.as_str())
    }

    fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        let rows = self
            .factor
            .labels
            .iter()
            .zip(&self.rows)
            .filter(|(label, _)| test(label));
        rows.map(|(_, rows)| rows).sum::<usize>() as f64 / self.rows.iter().sum::<usize>() as f64
    }

    fn rule(&self, what: &str, test: impl Fn(&str) -> bool) -> Rule {
        let labels = listed(self.present().filter(|label| test(label)));
        Rule {
            factor: self.number,
            applies: self.factor.labels.iter().map(|label| test(label)).collect(),
            reason: format!("{what}, where {} is {labels}", quoted(&self.factor.heading)),
        }
    }

    /// Where half the trials or more are "practice", that is a condition of the experiment.
    pub fn practice(&self) -> Option<Rule> {
        let heading = &self.factor.heading;
        let is_a_flag = words(heading).iter().all(|word| {
            PRACTICE.contains(&word.as_str())
                || ["is", "trial", "block", "up"].contains(&word.as_str())
        });
        let is_a_flag = is_a_flag
            && has_word(heading, PRACTICE)
            && self
                .present()
                .all(|label| is_missing(label) || !is_number_past_one(label));
        // Before and after training there are tests, but before a main part it is practice.
        let precedes_one_part = self.present().filter(|label| !label.is_empty()).count() == 2;
        let is_practice = |label: &str| {
            let lower = label.to_lowercase();
            let says_so = has_word(label, PRACTICE)
                && !has_word(label, &["no", "non", "not", "post", "after"])
                && lower != "warm"
                || ["practice", "practise"]
                    .iter()
                    .any(|word| lower.starts_with(word))
                || precedes_one_part && ["training", "train"].contains(&lower.as_str());
            is_a_flag && is_one_of(label, YES) || (is_a_flag || has_word(heading, PARTS)) && says_so
        };
        let share = self.share(is_practice);
        (share > 0.0 && share < 0.5 && !self.factor.is_given_up())
            .then(|| self.rule("practice", is_practice))
    }

    fn wrong_answers(&self) -> Option<Rule> {
        let says_right = names_accuracy(&self.factor.heading);
        let (right, wrong) = match says_right {
            Some(true) => (YES, NO),
            Some(false) => (NO, YES),
            None => (&[][..], &[][..]),
        };
        let is_right = |label: &str| is_one_of(label, RIGHT_WORDS) || is_one_of(label, right);
        let is_wrong = |label: &str| is_one_of(label, WRONG_WORDS) || is_one_of(label, wrong);
        let is_plain = self
            .present()
            .all(|label| is_right(label) || is_wrong(label) || is_missing(label));
        // Under "correct", a column of y and n in equal numbers is the key that should have been pressed.
        let may_be_a_key = self
            .present()
            .any(|label| is_one_of(label, &["y", "n", "yes", "no", "t", "f"]))
            && self.share(is_right) < 0.55;
        (is_plain && !may_be_a_key && self.share(is_right) > 0.0 && !self.factor.is_given_up())
            .then(|| self.rule("a wrong answer", is_wrong))
    }
}

fn is_number_past_one(label: &str) -> bool {
    label.parse::<f64>().is_ok_and(|number| number > 1.0)
}

/// The rule from the column most like the times' own accuracy, or else a note on one that isn't plain.
pub(super) fn wrong_answers(factors: &[Counted], rt: &str) -> Result<Option<Rule>, String> {
    let own = factors
        .iter()
        .filter(|counted| !has_word(&counted.factor.heading, OTHER_TRIALS));
    let closeness = |counted: &&Counted| {
        let words = words(&counted.factor.heading);
        let shared = words.iter().filter(|word| has_word(rt, &[word])).count();
        (
            words.len() - shared,
            names_accuracy(&counted.factor.heading).is_none(),
        )
    };
    let candidates = own.sorted_by_key(closeness).collect_vec();
    match (
        candidates
            .iter()
            .find_map(|counted| counted.wrong_answers()),
        candidates
            .iter()
            .find(|counted| names_accuracy(&counted.factor.heading).is_some()),
    ) {
        (None, Some(unclear)) => Err(format!(
            "Column {} does not plainly say which answers were wrong, so none was left out for that.",
            quoted(&unclear.factor.heading)
        )),
        (rule, _) => Ok(rule),
    }
}
