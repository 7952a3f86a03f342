//! Pairs two tables' columns by their names.

use std::collections::HashSet;

use itertools::Itertools;

use super::Error;

/// Stands for the heading that R and pandas leave empty, over the rows' numbers.
pub(super) const ROW_NUMBERS: &str = "(row numbers)";

/// Ever looser spellings of a name. The last makes one of `R(0)`, Python's `r[0]` and R's `R.0.`.
const SPELLINGS: [fn(&str) -> String; 3] = [str::to_owned, folded, |name| {
    folded(name).replace(['(', ')', '[', ']', ',', '$', '%'], ".")
}];

pub(super) fn folded(name: &str) -> String {
    // NumPy starts a header with #.
    name.trim_start_matches('#')
        .to_lowercase()
        .split_whitespace()
        .collect()
}

pub(super) struct Matching {
    /// The places of each shared column, in the first table's order.
    pub pairs: Vec<[usize; 2]>,
    pub unmatched: [Vec<String>; 2],
    pub left_out: Vec<String>,
}

pub(super) fn pair(names: [&[String]; 2], ignore: &[String]) -> Result<Matching, Error> {
    let known: HashSet<_> = names
        .into_iter()
        .flatten()
        .map(|name| folded(name))
        .collect();
    if let Some(unknown) = ignore.iter().find(|name| !known.contains(&folded(name))) {
        return Err(Error::NothingToIgnore(unknown.clone()));
    }
    let ignore: HashSet<_> = ignore.iter().map(|name| folded(name)).collect();
    let is_ignored = |name: &str| name == ROW_NUMBERS || ignore.contains(&folded(name));
    let mut is_free = names.map(|names| names.iter().map(|name| !name.is_empty()).collect_vec());
    let mut pairs = Vec::new();
    for spell in SPELLINGS {
        let [ours, theirs] = [0, 1].map(|side| {
            let free = is_free[side].iter().positions(|&is_free| is_free);
            free.into_group_map_by(|&place| spell(&names[side][place]))
        });
        for (spelling, places) in ours {
            if let (&[a], Some(&[b])) = (&places[..], theirs.get(&spelling).map(Vec::as_slice)) {
                (is_free[0][a], is_free[1][b]) = (false, false);
                pairs.push([a, b]);
            }
        }
    }
    pairs.sort();
    let ignored = pairs.extract_if(.., |&mut [a, b]| {
        is_ignored(&names[0][a]) || is_ignored(&names[1][b])
    });
    let mut left_out = ignored.map(|[a, _]| names[0][a].clone()).collect_vec();
    let unmatched = [0, 1].map(|side| {
        let alone = is_free[side].iter().positions(|&is_free| is_free);
        let (excused, missed): (Vec<_>, _) = alone
            .map(|place| names[side][place].clone())
            .partition(|name| is_ignored(name) || is_label(name));
        left_out.extend(excused);
        missed
    });
    Ok(Matching {
        pairs,
        unmatched,
        left_out,
    })
}

/// Whether a heading is one that xval adds to say where a row is from, and so names no value of a program's.
pub(crate) fn is_label(heading: &str) -> bool {
    let is_number = |text: &str| text.parse::<u32>().is_ok();
    ["run", "line", "hit", "program", "seed", "power_on"].contains(&heading)
        || heading.strip_prefix("reply").is_some_and(is_number)
}

/// Whether BASIC would call this a string, in which `007` is not `7`.
pub(super) fn is_string(name: &str) -> bool {
    name.split('(')
        .next()
        .is_some_and(|stem| stem.trim_end().ends_with('$'))
}
