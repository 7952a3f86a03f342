//! What a heading says about its column.

use csv::StringRecord;
use itertools::Itertools;

use super::{Setting, tidy};

/// What a column is for, and the headings that give it away.
pub(super) struct Role {
    pub setting: Setting,
    /// Whole headings, once case, punctuation and filler are gone.
    names: &'static [&'static str],
    /// Words of a longer heading, such as `key_resp.rt`, which count if no whole heading does.
    words: &'static [&'static str],
}

pub(super) const ANGLE: Role = Role {
    setting: Setting::Angle,
    names: &[
        "angle",
        "rotation",
        "rotationangle",
        "disparity",
        "angulardisparity",
        "orientation",
        "degree",
        "deg",
        "theta",
    ],
    words: &["angle", "rotation", "disparity"],
};
pub(super) const RT: Role = Role {
    setting: Setting::Rt,
    names: &[
        "rt",
        "time",
        "responsetime",
        "reactiontime",
        "resptime",
        "latency",
        "meanrt",
        "rtms",
    ],
    words: &["rt", "latency"],
};
pub(super) const SUBJECT: Role = Role {
    setting: Setting::Subject,
    names: &[
        "subject",
        "subjectid",
        "subj",
        "subjid",
        "sub",
        "subid",
        "participant",
        "participantid",
        "person",
        "observer",
        "pid",
        "pp",
        "ppt",
    ],
    words: &["subject", "participant", "subj"],
};
pub(super) const SET: Role = Role {
    setting: Setting::Set,
    names: &["set", "half", "session"],
    words: &[],
};

pub(super) const PRACTICE: &[&str] = &[
    "practice", "practise", "prac", "pract", "warmup", "warm", "übung",
];

/// Units and the like, which don't change what a heading means.
pub(super) const FILLER: &[&str] = &[
    "ms",
    "msec",
    "millisecond",
    "s",
    "sec",
    "second",
    "deg",
    "degree",
    "rad",
    "radian",
    "in",
    "of",
    "mean",
    "average",
    "avg",
    "id",
    "no",
    "nr",
    "num",
    "number",
    "code",
    "name",
];

/// The words of a heading in lower case and in the singular: `meanRTs (ms)` has `mean`, `rt` and `ms`.
pub(super) fn words(heading: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_lower_case = false;
    for c in heading.chars() {
        if after_lower_case && c.is_uppercase() {
            spaced.push(' ');
        }
        after_lower_case = c.is_lowercase();
        spaced.push(if c.is_alphanumeric() { c } else { ' ' });
    }
    let singular = |word: &str| {
        word.strip_suffix('s')
            .filter(|stem| stem.len() > 1)
            .unwrap_or(word)
            .to_owned()
    };
    spaced
        .to_lowercase()
        .split_whitespace()
        .map(singular)
        .collect()
}

fn positions(header: &StringRecord, matches: impl Fn(&str) -> bool) -> Vec<usize> {
    header.iter().map(tidy).positions(matches).collect()
}

/// The columns with a name that the user gave: exactly, or failing that in any case.
pub(super) fn named(header: &StringRecord, name: &str) -> Vec<usize> {
    let exact = positions(header, |heading| heading == name.trim());
    let folded = name.trim().to_lowercase();
    if exact.is_empty() {
        positions(header, |heading| heading.to_lowercase() == folded)
    } else {
        exact
    }
}

pub(super) fn has_word(heading: &str, wanted: &[&str]) -> bool {
    words(heading)
        .iter()
        .any(|word| wanted.contains(&word.as_str()))
}

/// The two columns of a name such as `RotationB-RotationA`, unless a column has that very name.
pub(super) fn difference(header: &StringRecord, name: &str) -> Option<[usize; 2]> {
    let sides = |(at, sign): (usize, &str)| {
        let [one, other] = [&name[..at], &name[at + sign.len()..]]
            .map(|side| named(header, side).into_iter().exactly_one().ok());
        Some([one?, other?]).filter(|_| at > 0)
    };
    name.match_indices(['-', '−'])
        .find_map(sides)
        .filter(|_| named(header, name).is_empty())
}

impl Role {
    fn is_whole(&self, heading: &str) -> bool {
        let words = words(heading);
        let telling: String = words
            .iter()
            .map(String::as_str)
            .filter(|word| !FILLER.contains(word))
            .collect();
        self.names.contains(&telling.as_str()) || self.names.contains(&words.concat().as_str())
    }

    pub fn suits(&self, heading: &str) -> bool {
        self.is_whole(heading) || has_word(heading, self.words)
    }

    /// The columns with the given name, or else those whose headings suit best.
    pub fn candidates(&self, header: &StringRecord, given: &Option<String>) -> Vec<usize> {
        if let Some(name) = given {
            return difference(header, name)
                .filter(|_| self.setting == Setting::Angle)
                .map_or_else(|| named(header, name), Vec::from);
        }
        let whole = positions(header, |heading| self.is_whole(heading));
        if whole.is_empty() {
            positions(header, |heading| {
                has_word(heading, self.words) && !has_word(heading, PRACTICE)
            })
        } else {
            whole
        }
    }
}
