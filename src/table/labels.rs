//! The words in a column, numbered.

use rustc_hash::FxHashMap;

use super::{Problem, quoted};

/// Numbers the labels of a column in order of appearance, without regard to case.
#[derive(Default)]
pub(super) struct Labels {
    pub names: Vec<String>,
    by_spelling: FxHashMap<String, usize>,
    by_lower_case: FxHashMap<String, usize>,
    latest: usize,
    /// A spelling that was taken for an earlier label.
    merged: Option<(String, usize)>,
}

impl Labels {
    pub fn number(&mut self, label: &str) -> Result<usize, Problem> {
        if self
            .names
            .get(self.latest)
            .is_some_and(|name| name == label)
        {
            return Ok(self.latest);
        }
        self.latest = match self.by_spelling.get(label) {
            Some(&number) => number,
            None => self.learn(label)?,
        };
        Ok(self.latest)
    }

    fn learn(&mut self, label: &str) -> Result<usize, Problem> {
        // Two names that differ only in letters that were lost would become one.
        if label.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Problem::NotUtf8(label.into()));
        }
        let number = *self
            .by_lower_case
            .entry(label.to_lowercase())
            .or_insert(self.names.len());
        if number == self.names.len() {
            self.names.push(label.to_owned());
        } else {
            self.merged
                .get_or_insert_with(|| (label.to_owned(), number));
        }
        self.by_spelling.insert(label.to_owned(), number);
        Ok(number)
    }

    pub fn note(&self) -> Option<String> {
        let (spelling, number) = self.merged.as_ref()?;
        Some(format!(
            "Labels that differ only in case, such as {} and {}, were taken as one.",
            quoted(&self.names[*number]),
            quoted(spelling)
        ))
    }
}

/// A column that has no part in the fit, kept track of for as long as it has only a few values.
pub(super) struct Factor {
    pub heading: String,
    /// Number 0 is an empty cell, or a file without the column.
    pub labels: Vec<String>,
    /// It is given up once it has more labels than this.
    pub most: u8,
}

impl Factor {
    pub fn new(heading: &str, most: u8) -> Self {
        Factor {
            heading: heading.into(),
            labels: vec![String::new()],
            most,
        }
    }

    pub fn is_given_up(&self) -> bool {
        self.labels.len() > usize::from(self.most)
    }

    pub fn number(&mut self, label: &str) -> u8 {
        let known = self
            .labels
            .iter()
            .position(|known| known.eq_ignore_ascii_case(label));
        known.unwrap_or_else(|| {
            self.labels.push(label.into());
            self.labels.len() - 1
        }) as u8
    }
}
