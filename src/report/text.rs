//! Plain text: tables, numbers, and users' words made safe for pages and spreadsheets.

use std::borrow::Cow;

use comfy_table::{CellAlignment, Table, presets};

pub(crate) use crate::text::*;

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

/// Which ROM a real machine's time is for.
pub(crate) fn rom_in_use(is_built_in: bool) -> &'static str {
    if is_built_in {
        "xval's ROM"
    } else {
        "the given ROM"
    }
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
    // 9.9999 rounds up into the next decade, where it needs a decimal fewer.
    let size = value.abs() / (1.0 - 0.5 * 10f64.powi(-digits));
    match digits - 1 - size.log10().floor().max(-400.0) as i32 {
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
