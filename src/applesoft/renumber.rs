//! Gives a listing's lines new numbers, and changes nothing else in its text.

use std::collections::HashMap;
use std::ops::Range;

use super::file::{MAX_LINE_NUMBER, Row, Typed, split_rows};
use super::tokenise::Context;
use super::{Diagnostic, Source, token};

/// The keywords that line numbers may follow.
const JUMPS: [&str; 6] = ["GOTO", "GOSUB", "THEN", "RUN", "LIST", "DEL"];

/// The listing with its lines numbered in tens, or by ones if tens run out.
///
/// It refuses a program that would then do something else, or lose a row.
///
/// ```
/// let listing = xval::applesoft::renumber("3 if x then 7\n\n7 on x goto 3, 7: rem 7")?;
/// assert_eq!(listing, "10 if x then 20\n\n20 on x goto 10, 20: rem 7\n");
/// # Ok::<(), xval::applesoft::Diagnostic>(())
/// ```
pub fn renumber(listing: &str) -> Result<String, Diagnostic> {
    let source = Source::read(listing.as_bytes())?;
    if let Some(repeat) = source.warnings().first() {
        return Err(repeat.clone().help("remove one of them before renumbering"));
    }
    let lines = source.program().lines();
    let step = match lines.len() as u32 * 10 {
        ..=MAX_LINE_NUMBER => 10,
        _ => 1,
    };
    let numbers: HashMap<u32, u32> = (lines.iter().zip(1..))
        .map(|(line, place)| (line.number.into(), place * step))
        .collect();
    let mut rows: Vec<String> = split_rows(listing).map(str::to_owned).collect();
    for (line, row) in source.lines() {
        match rows.get_mut(row.position - 1) {
            Some(text) if *text == row.text => *text = renumbered(row, &numbers)?,
            _ => {
                let message = format!("line {} is spread over several rows", line.number);
                return Err(Diagnostic::new(message)
                    .at(row.mark_all(""))
                    .help("join them before renumbering"));
            }
        }
    }
    let listing = rows.join("\n") + "\n";
    // Longer numbers may overfill a line, or memory.
    Source::read(listing.as_bytes())?;
    Ok(listing)
}

fn renumbered(row: &Row, numbers: &HashMap<u32, u32>) -> Result<String, Diagnostic> {
    let typed = Typed::new(row);
    let mut text: Vec<char> = row.text.chars().collect();
    for columns in line_numbers(&typed).into_iter().rev() {
        let digits = text[columns.clone()].iter().filter(|c| c.is_ascii_digit());
        let old: String = digits.collect();
        let Some(new) = old.parse().ok().and_then(|old| numbers.get(&old)) else {
            return Err(Diagnostic::new(format!("there is no line {old}"))
                .at(row.mark(columns, ""))
                .help("mend this before renumbering, which could give that number to a line"));
        };
        text.splice(columns, new.to_string().chars());
    }
    Ok(text.into_iter().collect())
}

/// The columns of the row's own number, and of each that it refers to.
fn line_numbers(typed: &Typed) -> Vec<Range<usize>> {
    let mut found = Vec::from_iter(typed.number_columns());
    let (mut after_jump, mut in_number) = (false, false);
    for piece in typed.pieces() {
        let is_number = after_jump && piece.byte.is_ascii_digit();
        match found.last_mut() {
            Some(number) if is_number && in_number => number.end = piece.span.end,
            _ if is_number => found.push(piece.span),
            _ => {}
        }
        let keyword = token::keyword(piece.byte).filter(|_| piece.context == Context::Code);
        let goes_on = is_number || after_jump && (piece.byte == b',' || keyword == Some("-"));
        after_jump = goes_on || keyword.is_some_and(|keyword| JUMPS.contains(&keyword));
        in_number = is_number;
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(listing: &str) -> Result<String, String> {
        renumber(listing).map_err(|error| error.message)
    }

    #[test]
    fn only_line_numbers_change() {
        assert_eq!(
            of("12 ? \"GOTO 5\": GO TO 1 2: DATA GOTO 5\n 5 IF A THEN A = 5: LIST 5-12: REM é GOTO 5"),
            Ok("20 ? \"GOTO 5\": GO TO 20: DATA GOTO 5\n 10 IF A THEN A = 5: LIST 10-20: REM é GOTO 5\n".into())
        );
    }

    #[test]
    fn what_would_change_or_be_lost_is_refused() {
        assert_eq!(of("1 GOTO 10"), Err("there is no line 10".into()));
        assert_eq!(of("1 END\n1 STOP"), Err("line 1 is given twice".into()));
        assert_eq!(
            of("1 END\n: GOTO 1"),
            Err("line 1 is spread over several rows".into())
        );
        let full = format!("1 ON X GOTO 1{}", ",1".repeat(110));
        assert_eq!(of(&full), Err("line 10 is too long".into()));
    }

    #[test]
    fn too_many_lines_for_tens_go_by_ones() {
        let listing: String = (1..=6400)
            .map(|line| format!("{} END\n", 2 * line))
            .collect();
        assert!(of(&listing).unwrap().ends_with("\n6400 END\n"));
    }
}
