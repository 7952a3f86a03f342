//! What the editor asks about its text.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;
use xval::applesoft::{self, Diagnostic, HighlightKind, Source};

use crate::Result;
use crate::files::NamedFile;

/// More would only slow the editor.
const MAX_FINDINGS: usize = 200;

/// Rows count from 1, and columns from 0.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    row: usize,
    start: usize,
    end: usize,
    message: String,
    /// Whether the program can't be loaded.
    is_error: bool,
}

impl Finding {
    fn new(diagnostic: &Diagnostic, is_error: bool) -> Self {
        let mark = diagnostic.marks.first();
        let columns = mark.map(|mark| mark.columns.clone()).unwrap_or_default();
        let mut message = diagnostic.message.clone();
        if let Some(mark) = mark.filter(|mark| !mark.label.is_empty()) {
            message += &format!(" ({})", mark.label);
        }
        if let Some(help) = &diagnostic.help {
            message += &format!(". Help: {help}");
        }
        Self {
            row: mark.map_or(1, |mark| mark.row),
            start: columns.start,
            end: columns.end,
            message,
            is_error,
        }
    }
}

#[wasm_bindgen]
pub fn findings(text: &str) -> Result<Vec<Ts<Finding>>> {
    let found = match Source::read(text.as_bytes()) {
        _ if text.trim().is_empty() => Vec::new(),
        Err(error) => vec![Finding::new(&error, true)],
        Ok(source) => {
            let traps = applesoft::check(&source);
            let traps = traps.iter().map(|trap| &trap.diagnostic);
            let all = traps.chain(source.notes()).take(MAX_FINDINGS);
            all.map(|found| Finding::new(found, false)).collect()
        }
    };
    found.iter().map(|found| Ok(found.into_ts()?)).collect()
}

/// The row is an index into those that were given.
#[derive(Serialize, Tsify)]
pub struct Highlight {
    row: usize,
    start: usize,
    end: usize,
    #[tsify(type = r#""line-number" | "keyword" | "text" | "remark""#)]
    kind: HighlightKind,
    keyword: Option<String>,
}

#[wasm_bindgen]
pub fn highlights(rows: Vec<String>) -> Result<Vec<Ts<Highlight>>> {
    let found = rows.iter().enumerate().flat_map(|(row, text)| {
        applesoft::highlight(text)
            .into_iter()
            .map(move |found| Highlight {
                row,
                start: found.columns.start,
                end: found.columns.end,
                kind: found.kind,
                keyword: found.keyword.map(str::to_owned),
            })
    });
    found.map(|found| Ok(found.into_ts()?)).collect()
}

#[wasm_bindgen]
pub fn renumber(file: Ts<NamedFile>) -> Result<String> {
    let file = file.to_rust()?;
    Ok(applesoft::renumber(str::from_utf8(&file.bytes)?).map_err(|error| file.fault(&error))?)
}
