//! The sentence on what can be trusted.

use itertools::Itertools;

use super::{Audit, DIGITS, Printed, SOUND_DIGITS, Standing};
use crate::applesoft::DrawCount;
use crate::report::text::{count, counted};

/// Fewer repeats than one draw in this many don't count against a run.
const TOLERATED_REPEATS: u64 = 100;
/// The most lines that a clause names.
const NAMED: usize = 4;

/// `line 10`, or `lines 10, 20 and 30`.
fn lines(numbers: impl Iterator<Item = u16>) -> Option<String> {
    let numbers: Vec<u16> = numbers.unique().take(NAMED).sorted().collect();
    match numbers.split_last()? {
        (only, []) => Some(format!("line {only}")),
        (last, others) => Some(format!("lines {} and {last}", others.iter().format(", "))),
    }
}

pub(super) fn has_many_repeats(rnd: &DrawCount) -> bool {
    rnd.repeated > 0 && rnd.repeated * TOLERATED_REPEATS >= rnd.draws
}

pub(super) fn agreement_in_digits(least: Option<u8>) -> String {
    match least {
        None => "no numbers were printed".to_owned(),
        Some(DIGITS) => "every printed digit is the same in f64".to_owned(),
        Some(least) => format!("every printed number agrees with f64 to {least} digits or more"),
    }
}

impl Audit {
    /// The printed numbers that are unusual for a sound generator.
    pub fn unusual(&self) -> impl Iterator<Item = &Printed> {
        let printed = self.printed.iter();
        printed.filter(|number| number.spread.is_some_and(|spread| spread.unusual))
    }

    /// A clause for each reason not to trust the output.
    pub(super) fn doubts(&self) -> Vec<String> {
        let (numbers, rnd) = (&self.numbers, &self.rnd.count);
        let mut doubts = Vec::new();
        if numbers.weak > 0 {
            let culprits = self.losses.iter().filter(|loss| loss.reaches_output);
            let cause = lines(culprits.map(|loss| loss.line))
                .map(|lines| format!(", with accuracy lost in {lines}"));
            let subject = match (numbers.weak, numbers.count) {
                (1, 1) => "the printed number agrees".to_owned(),
                (1, all) => format!("1 of the {} printed numbers agrees", count(all)),
                (weak, all) => format!(
                    "{} of the {} printed numbers agree",
                    count(weak),
                    count(all)
                ),
            };
            doubts.push(format!(
                "{subject} with f64 to fewer than {SOUND_DIGITS} digits{}",
                cause.unwrap_or_default()
            ));
        }
        if numbers.unpaired + numbers.only_in_f64 > 0 {
            doubts.push("the run in f64 does not print the same list of numbers".into());
        } else if let Some(line) = self.other_text {
            doubts.push(format!(
                "from line {line} on, the run in f64 prints other text"
            ));
        }
        if let Some(lines) =
            lines(self.forks.iter().map(|fork| fork.line)).filter(|_| !doubts.is_empty())
        {
            doubts.push(format!("the run in f64 goes another way in {lines}"));
        }
        if has_many_repeats(rnd) {
            doubts.push(rnd.to_string());
        }
        if let Some(lines) = lines(self.unusual().map(|number| number.line)) {
            doubts.push(format!(
                "what is printed in {lines} lies outside the spread that a sound generator gives"
            ));
        }
        doubts
    }

    /// What was checked and held.
    fn assurance(&self) -> String {
        let mut clauses = vec![agreement_in_digits(self.numbers.least_digits)];
        if let Some(lines) = lines(self.forks.iter().map(|fork| fork.line)) {
            clauses[0] += &format!(", though that arithmetic goes another way in {lines}");
        }
        if self.printed.iter().any(|number| number.spread.is_some()) {
            clauses.push("no result is unusual for a sound random generator".into());
        } else if self.rnd.count.draws > 0 && self.rnd.count.repeated == 0 && self.rnd.count.exact {
            clauses.push("no random number came twice".into());
        }
        clauses.join(", and ")
    }

    pub(super) fn sentence(&self) -> String {
        let place = self.parting.as_ref().and_then(|parting| parting.line);
        let place = place
            .map(|line| format!(" in line {line}"))
            .unwrap_or_default();
        let doubts = self.doubts();
        let findings = if doubts.is_empty() {
            self.assurance()
        } else {
            doubts.join("; ")
        };
        let part = if self.is_whole {
            String::new()
        } else if self.numbers.count == 0 || self.analysed < 2 {
            " so far".to_owned()
        } else {
            format!(" of the first {}", counted(self.analysed, "statement"))
        };
        match self.twin {
            Standing::Disagrees => {
                format!("Nothing can be vouched for: the twin and the machine disagree{place}.")
            }
            Standing::Outside if self.numbers.count == 0 => {
                format!(
                    "Nothing can be vouched for: the program leaves what the twin can follow{place}."
                )
            }
            Standing::Outside => format!(
                "The run can't be vouched for, since it leaves what the twin can follow{place}; as far as it was followed, {findings}."
            ),
            Standing::Agrees if !doubts.is_empty() => {
                format!("Don't trust the output{part} as it stands: {findings}.")
            }
            Standing::Agrees if self.numbers.count == 0 => {
                format!("Nothing was found against the output{part}: {findings}.")
            }
            Standing::Agrees => format!("The output{part} can be trusted: {findings}."),
        }
    }
}
