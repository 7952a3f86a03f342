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

/// A paragraph, broken between words to fit 80 columns.
pub(crate) fn wrapped(paragraph: &str) -> String {
    textwrap::fill(
        paragraph,
        textwrap::Options::new(80).word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}
