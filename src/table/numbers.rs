//! Numbers as people write them: either decimal mark, grouped thousands, and words for "missing".

/// The character before a number's fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DecimalMark {
    /// 1,034.5
    Point,
    /// 1.034,5
    Comma,
}

#[derive(Debug, PartialEq)]
pub(super) enum Number {
    Missing,
    /// Its value, and the decimal mark that it proves.
    Certain(f64, Option<DecimalMark>),
    /// Like `1,034`: this value if its mark is the decimal one, or else a thousand times as much.
    Doubtful(f64, DecimalMark),
}

/// What a spreadsheet shows for a formula that failed.
pub(super) fn is_error(cell: &str) -> bool {
    const ERRORS: &[&str] = &[
        "#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#SPILL!", "#CALC!",
    ];
    cell.starts_with('#') && ERRORS.iter().any(|error| cell.eq_ignore_ascii_case(error))
}

pub(super) fn is_missing(cell: &str) -> bool {
    const WORDS: &[&str] = &[
        "",
        "na",
        "n/a",
        "[n/a]",
        "<na>",
        "n.a.",
        "nan",
        "null",
        "none",
        "undefined",
        "missing",
        "timeout",
        "no response",
        "[]",
        ".",
        "-",
        "--",
        "–",
        "—",
    ];
    is_error(cell) || WORDS.iter().any(|word| cell.eq_ignore_ascii_case(word))
}

pub(super) fn is_number(cell: &str) -> bool {
    parse(cell).is_some_and(|number| number != Number::Missing)
}

/// Whether digits and marks are grouped as thousands are: one to three digits, then threes.
fn is_grouped(text: &str, marks: &[char]) -> bool {
    let mut groups = text.trim_start_matches(['-', '+']).split(marks);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups.next().is_some_and(|first| {
        (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0')
    }) && groups.all(|group| group.len() == 3 && digits(group))
}

pub(super) fn could_be_thousands(text: &str) -> bool {
    text.len() > 4
        && matches!(text.as_bytes()[text.len() - 4], b'.' | b',')
        && is_grouped(text, &['.', ','])
}

/// `None` for text that is no number.
pub(super) fn parse(cell: &str) -> Option<Number> {
    let (value, mark) = match cell.parse::<f64>() {
        Ok(value) if !value.is_nan() => (value, cell.contains('.').then_some(DecimalMark::Point)),
        _ if is_missing(cell) => return Some(Number::Missing),
        _ if cell.contains(['−', '°', 'º']) => return parse_decorated(cell),
        // PsychoPy keeps a time in a list.
        _ if cell.starts_with('[') && cell.ends_with(']') => (
            cell[1..cell.len() - 1].parse().ok()?,
            Some(DecimalMark::Point),
        ),
        _ => parse_local(cell)?,
    };
    value.is_finite().then(|| match mark {
        Some(mark) if value.abs() < 1000.0 && could_be_thousands(cell) => {
            Number::Doubtful(value, mark)
        }
        _ => Number::Certain(value, mark),
    })
}

fn parse_decorated(cell: &str) -> Option<Number> {
    let plain = cell.replace('−', "-");
    let plain = plain.strip_suffix(['°', 'º']).unwrap_or(&plain).trim_end();
    if plain.contains(['°', 'º']) {
        None
    } else {
        parse(plain)
    }
}

/// A number with a decimal comma or grouped thousands.
fn parse_local(cell: &str) -> Option<(f64, Option<DecimalMark>)> {
    const GROUPING: &[char] = &['.', ',', ' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
    let (whole, fraction, mark) = match cell
        .rfind(['.', ','])
        .map(|at| (at, char::from(cell.as_bytes()[at])))
    {
        None => (cell, "", None),
        // A mark that comes twice groups thousands, which proves that the other is the decimal mark.
        Some((at, ',')) if cell[..at].contains(',') => (cell, "", Some(DecimalMark::Point)),
        Some((at, '.')) if cell[..at].contains('.') => (cell, "", Some(DecimalMark::Comma)),
        Some((at, mark)) => (
            &cell[..at],
            &cell[at + 1..],
            Some(if mark == ',' {
                DecimalMark::Comma
            } else {
                DecimalMark::Point
            }),
        ),
    };
    if whole.contains(GROUPING) && !is_grouped(whole, GROUPING) {
        return None;
    }
    let mut plain = String::with_capacity(cell.len() + 1);
    plain.extend(whole.split(GROUPING).chain([".", fraction]));
    Some((plain.parse().ok()?, mark))
}

/// The value of a [`Number::Doubtful`] whose mark turns out to group thousands.
pub(super) fn as_thousands(value: f64) -> f64 {
    (value * 1000.0).round()
}

/// What a table's certain numbers say about its doubtful ones.
#[derive(Default)]
pub(super) struct Evidence {
    point: bool,
    comma: bool,
    /// Whole times in the hundreds, beside which `1.034` looks like a thousand and thirty-four.
    hundreds: bool,
}

impl Evidence {
    pub fn note(&mut self, value: f64, mark: Option<DecimalMark>, is_time: bool) {
        match mark {
            Some(DecimalMark::Point) => self.point = true,
            Some(DecimalMark::Comma) => self.comma = true,
            None => self.hundreds |= is_time && (100.0..1000.0).contains(&value),
        }
    }

    /// Whether `mark`, in a doubtful number, is the decimal mark. `None` if nothing settles it.
    pub fn is_decimal(&self, mark: DecimalMark, separator: u8) -> Option<bool> {
        let is_point = mark == DecimalMark::Point;
        // Semicolons separate cells where the comma is the decimal mark.
        let is_usual = is_point != (separator == b';');
        match (self.point, self.comma) {
            (true, true) => None,
            (true, false) => Some(is_point),
            (false, true) => Some(!is_point),
            _ if is_point && separator == b',' => Some(true),
            _ if self.hundreds => (!is_usual).then_some(false),
            _ => (is_usual || is_point).then_some(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::DecimalMark::{Comma, Point};
    use super::Number::{Certain, Doubtful, Missing};
    use super::*;

    #[test]
    fn numbers_are_read_as_people_write_them() {
        for (cell, expected) in [
            ("1034", Certain(1034.0, None)),
            ("1034,5", Certain(1034.5, Some(Comma))),
            ("1.034,5", Certain(1034.5, Some(Comma))),
            ("1,034.5", Certain(1034.5, Some(Point))),
            ("1\u{a0}034", Certain(1034.0, None)),
            ("1,034,500", Certain(1_034_500.0, Some(Point))),
            ("0,034", Certain(0.034, Some(Comma))),
            ("1,5E+03", Certain(1500.0, Some(Comma))),
            ("−30°", Certain(-30.0, None)),
            ("1,034", Doubtful(1.034, Comma)),
            ("1.034", Doubtful(1.034, Point)),
            ("NaN", Missing),
            ("#N/A", Missing),
        ] {
            assert_eq!(parse(cell), Some(expected), "{cell}");
        }
    }

    #[test]
    fn other_text_is_no_number() {
        for cell in [
            "slow", "inf", "1,2,3", "12 34", "1.2.2020", "3°4", ",", "0x10", "1:30", "5%",
        ] {
            assert_eq!(parse(cell), None, "{cell}");
        }
    }
}
