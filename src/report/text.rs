//! Plain text: tables, numbers, durations, and users' words made safe to show.

use std::borrow::Cow;

use comfy_table::{CellAlignment, Table, presets};

/// A borderless table. The first `labels` columns are set to the left, the rest to the right.
pub(crate) fn table<Row>(
    labels: usize,
    header: &[&str],
    rows: impl IntoIterator<Item = Row>,
) -> String
where
    Row: IntoIterator<Item = String>,
{
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(header);
    table.add_rows(rows.into_iter().map(Vec::from_iter));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        column.set_cell_alignment(if index < labels {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}

/// A count with its thousands marked: `12,288`.
pub(crate) fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A count of things: `1 row`, `2,000 rows`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(number),
        if number == 1 { "" } else { "s" }
    )
}

/// A length of time in the unit that suits it: `13.6 hours`.
pub(crate) fn duration(seconds: f64) -> String {
    let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    match units
        .into_iter()
        .find(|(_, length)| seconds >= 2.0 * length)
    {
        Some((unit, length)) => format!("{:.1} {unit}", seconds / length),
        None => format!("{seconds:.2} seconds"),
    }
}

/// Which ROM a real machine's time is for.
pub(crate) fn rom_in_use(is_built_in: bool) -> &'static str {
    if is_built_in {
        "xval's ROM"
    } else {
        "the given ROM"
    }
}

/// A user's text with its control characters spelt out, so that it can't command a terminal.
pub(crate) fn printable(text: &str) -> String {
    spelt_out(text, &[], |c| c.escape_default().collect())
}

/// The same for a table as text, whose line ends and tabs stay.
pub(crate) fn printable_rows(text: &str) -> String {
    spelt_out(text, &['\n', '\t'], |c| c.escape_default().collect())
}

/// The same for JSON, whose meaning is unchanged.
pub(crate) fn printable_json(text: &str) -> String {
    spelt_out(text, &['\n'], |c| format!("\\u{:04x}", u32::from(c)))
}

fn spelt_out(text: &str, kept: &[char], spell: fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        // The others reverse the text around them, or are forbidden in XML.
        let is_command = c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if is_command && !kept.contains(&c) {
            safe += &spell(c);
        } else {
            safe.push(c);
        }
    }
    safe
}

/// A user's text as it may stand in HTML or SVG, in an element or an attribute.
pub(crate) fn markup(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

/// A setting such as a noise level or an angle, to at most seven digits.
pub(crate) fn short_number(value: f64) -> String {
    let text = if value == 0.0 || (1e-4..1e7).contains(&value.abs()) {
        (value as f32).to_string()
    } else {
        format!("{:e}", value as f32)
    };
    text.replace('-', "−")
}

/// A user's text as a CSV field that a spreadsheet won't take for a formula.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_number = text.parse::<f64>().is_ok_and(f64::is_finite);
    if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Stands in a table for a figure that the data can't give.
pub(crate) const NOT_DEFINED: &str = "not defined";

/// A number to `digits` significant figures, or to the nearest whole one if it is larger: `14.40`, `10342`.
pub(crate) fn significant(value: f64, digits: i32) -> String {
    match digits - 1 - value.abs().log10().floor().max(-400.0) as i32 {
        _ if value == 0.0 => "0".into(),
        decimals if decimals > 8 => format!("{value:.1e}"),
        decimals => format!("{value:.*}", decimals.max(0) as usize),
    }
}

/// A paragraph, broken between words to fit 80 columns.
pub(crate) fn wrapped(paragraph: &str) -> String {
    textwrap::fill(
        paragraph,
        textwrap::Options::new(80).word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}
