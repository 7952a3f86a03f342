//! A listing's rows as people publish them, sorted into program lines and the rest.

use super::Row;
use crate::applesoft::Diagnostic;
use crate::applesoft::tokenise::Context;

/// LIST starts a new row once it has reached this column, and indents it.
const LIST_WIDTH: usize = 33;
const LIST_INDENT: usize = 5;
/// The lengths of a row that LIST broke: less any spaces that were trimmed, or with a last keyword.
const FULL_ROW: std::ops::RangeInclusive<usize> = 30..=41;
/// More are not reported.
const MAX_NOTES: usize = 10;

/// The rows of a text, with any kind of line end.
pub(in crate::applesoft) fn split_rows(text: &str) -> impl Iterator<Item = &str> {
    text.lines()
        .flat_map(|text| text.split('\r'))
        // Files that were joined together keep their byte-order marks.
        .map(|text| text.trim_start_matches('\u{FEFF}'))
}

/// One row for each program line, with its continuations joined on, and notes on what was in doubt.
pub(super) fn program_rows(text: &str) -> Result<(Vec<Row>, Vec<Diagnostic>), Diagnostic> {
    let texts = || split_rows(text);
    let is_wrapped = texts()
        .zip(texts().skip(1))
        .any(|(above, text)| is_laid_out_as_wrapped(above, text) && !could_stand_alone(text));
    let (mut rows, mut notes) = (Vec::<Row>::new(), Vec::new());
    let (mut above, mut has_joined) = ("", false);
    for (position, text) in (1..).zip(texts()) {
        let row = Row {
            position,
            text: text.to_owned(),
        };
        let previous = std::mem::replace(&mut above, text);
        let words = text.trim().to_ascii_uppercase();
        let may_continue = is_laid_out_as_wrapped(previous, text)
            && rows.last().is_some_and(|line| indent(&line.text) <= 1);
        match rows.last_mut() {
            Some(line) if may_continue && is_wrapped => {
                if !std::mem::replace(&mut has_joined, true) {
                    notes.push(
                        Diagnostic::new("rows that LIST wrapped have been joined, and a space at a break may have been lost or gained")
                            .at(row.mark_all("the first of them")),
                    );
                }
                line.text.extend(std::iter::repeat_n(
                    ' ',
                    LIST_WIDTH.saturating_sub(previous.chars().count()),
                ));
                line.text.push_str(&text[LIST_INDENT..]);
            }
            Some(line) if words.starts_with(':') => continue_line(line, &row)?,
            Some(_) if words == "NEW" => {
                return Err(Diagnostic::new("NEW would erase the lines above it")
                    .at(row.mark_all(""))
                    .help("keep one program in a file"));
            }
            _ if is_not_program(&words) => above = "",
            _ => {
                let is_digits = words.bytes().all(|code| code.is_ascii_digit());
                let follows_full_row = previous.chars().count() >= *FULL_ROW.start();
                if (may_continue || is_digits && follows_full_row)
                    && starts_with_digit(text)
                    && notes.len() < MAX_NOTES
                {
                    notes.push(
                        Diagnostic::new("this row is taken for a new line")
                            .at(row.mark_all(""))
                            .help("if it is the end of the row above, join them"),
                    );
                }
                rows.push(row);
            }
        }
    }
    Ok((rows, notes))
}

fn indent(text: &str) -> usize {
    text.bytes().take_while(|&code| code == b' ').count()
}

fn starts_with_digit(text: &str) -> bool {
    text.trim_start().starts_with(|c: char| c.is_ascii_digit())
}

fn is_laid_out_as_wrapped(above: &str, text: &str) -> bool {
    let is_line = starts_with_digit(above) && indent(above) <= 1;
    (is_line || indent(above) >= LIST_INDENT)
        && FULL_ROW.contains(&above.chars().count())
        && indent(text) >= LIST_INDENT
        && text.chars().count() <= *FULL_ROW.end()
        && !text.trim().is_empty()
}

/// Whether the row makes sense in a listing that was never wrapped.
fn could_stand_alone(text: &str) -> bool {
    let words = text.trim().to_ascii_uppercase();
    let statement = words.trim_start_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let is_line = starts_with_digit(text)
        && statement.starts_with(|c: char| c.is_ascii_alphabetic() || "?&".contains(c));
    is_line || words.starts_with(':') || is_not_program(&words)
}

/// Comments, and the commands typed around a program that don't change it.
fn is_not_program(words: &str) -> bool {
    let is_comment = words.starts_with(['#', '\'']) || words.starts_with("REM");
    is_comment || matches!(words, "" | "NEW" | "RUN" | "LIST") || words.starts_with("SAVE ")
}

/// Joins on a row that starts with a colon, unless the line would take it for text.
fn continue_line(line: &mut Row, row: &Row) -> Result<(), Diagnostic> {
    let more = row.text.trim_start();
    let end = line.text.trim_end().len();
    // A line of this length is refused later, and reading it at every row would take long.
    if end < super::text::MAX_ROW {
        let context = super::Typed::new(line)
            .pieces()
            .last()
            .map(|piece| piece.context.after(piece.byte));
        let is_remark = more[1..]
            .trim_start()
            .to_ascii_uppercase()
            .starts_with("REM");
        let swallower = match context {
            Some(Context::Remark) if !is_remark => Some("remark"),
            Some(Context::Quoted | Context::QuotedData) => Some("unclosed quotation"),
            _ => None,
        };
        if let Some(swallower) = swallower {
            return Err(Diagnostic::new(format!(
                "this row would become part of the {swallower} above it"
            ))
            .at(row.mark_all(""))
            .help("give it a line number, or join it to that line"));
        }
    }
    line.text.truncate(end);
    line.text.push_str(more);
    Ok(())
}
