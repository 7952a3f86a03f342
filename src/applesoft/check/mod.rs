//! Finds Applesoft's traps in a program before it runs.

mod keywords;
mod syntax;

use std::collections::{HashMap, HashSet};

use self::keywords::{Reading, Suspect};
use self::syntax::{Name, Role};
use super::file::{Row, Typed};
use super::tokenise::Context;
use super::{Diagnostic, Line, Source, address, stored_name, token, tokenise};

/// The kinds of trap that [`check`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Trap {
    /// A keyword inside a name, or across a space.
    HiddenKeyword,
    /// Two names that agree in their first two characters, and so are one variable.
    AlikeNames,
    /// A jump to a line that does not exist.
    MissingLine,
    /// HGR or HGR2 in a program that reaches into the page that it clears.
    Overwritten,
    /// A statement that Applesoft will refuse.
    Syntax,
    /// A line number that is used twice.
    RepeatedLine,
    /// Unseen spaces that become part of a DATA item.
    TrailingSpace,
}

/// One trap in a program.
#[derive(Clone, Debug)]
pub struct Finding {
    /// Its kind.
    pub trap: Trap,
    /// Its place and explanation.
    pub diagnostic: Diagnostic,
}

/// Every trap in `source`, in the order of its rows.
///
/// ```
/// use xval::applesoft::{Source, Trap, check};
///
/// let findings = check(&Source::read(b"10 IF 1<LE THEN 10")?);
/// assert_eq!(findings[0].trap, Trap::HiddenKeyword);
/// # Ok::<(), xval::applesoft::Diagnostic>(())
/// ```
pub fn check(source: &Source) -> Vec<Finding> {
    let lines: Vec<_> = source
        .lines()
        // Only a tool can have made a longer line, and it is as likely to hold machine code as BASIC.
        .filter(|(line, _)| line.tokens.len() <= Line::MAX_TOKENS)
        .map(|(line, row)| Parsed {
            line,
            row,
            reading: Reading::new(Typed::new(row)),
        })
        .collect();
    let mut findings = Vec::new();
    for (trap, diagnostics) in [
        (Trap::RepeatedLine, source.warnings().to_vec()),
        (Trap::HiddenKeyword, hidden_keywords(&lines)),
        (
            Trap::Syntax,
            lines.iter().filter_map(syntax_error).collect(),
        ),
        (Trap::AlikeNames, alike_names(&lines)),
        (Trap::MissingLine, missing_lines(source, &lines)),
        (Trap::Overwritten, overwritten(source, &lines)),
        (
            Trap::TrailingSpace,
            lines.iter().filter_map(trailing_space).collect(),
        ),
    ] {
        findings.extend(
            diagnostics
                .into_iter()
                .map(|diagnostic| Finding { trap, diagnostic }),
        );
    }
    findings.sort_by_key(|finding| {
        finding
            .diagnostic
            .marks
            .first()
            .map(|mark| (mark.row, mark.columns.start))
    });
    findings
}

struct Parsed<'a> {
    line: &'a Line,
    row: &'a Row,
    reading: Reading,
}

impl Parsed<'_> {
    /// The names that hide no keyword.
    fn names(&self) -> impl Iterator<Item = &Name> {
        let masked = |name: &Name| {
            self.reading
                .fatal
                .iter()
                .any(|suspect| suspect.word.contains(&name.columns.start))
        };
        let split = |name: &Name| {
            self.reading
                .silent
                .iter()
                .any(|suspect| suspect.word.contains(&name.columns.start))
        };
        self.reading
            .outline
            .names
            .iter()
            .filter(move |name| !masked(name) && !split(name))
    }
}

fn hidden_keywords(lines: &[Parsed]) -> Vec<Diagnostic> {
    // An author who leaves out spaces means `AORB` as three words.
    let crunched: usize = lines.iter().map(|parsed| parsed.reading.crunched).sum();
    let spaced = 4 * crunched <= lines.iter().map(|parsed| parsed.reading.free).sum();
    let mut diagnostics = Vec::new();
    for parsed in lines {
        let silent = parsed.reading.silent.iter().filter(|_| spaced);
        diagnostics.extend(
            parsed
                .reading
                .fatal
                .iter()
                .chain(silent)
                .map(|suspect| hidden_keyword(parsed, suspect)),
        );
        for name in parsed.names().filter(|name| name.role == Role::Simple) {
            if let [_] = tokenise(format!("{}=", name.spelling).as_bytes())[..] {
                let message = format!(
                    "{0} cannot be given a value, because {0}= is a keyword",
                    name.spelling
                );
                diagnostics.push(
                    Diagnostic::new(message)
                        .at(parsed.row.mark(name.columns.clone(), ""))
                        .help("rename it"),
                );
            }
        }
    }
    diagnostics
}

fn hidden_keyword(parsed: &Parsed, suspect: &Suspect) -> Diagnostic {
    let keyword = suspect.keyword;
    let word =
        String::from_utf8_lossy(&Typed::new(parsed.row).codes[suspect.word.clone()]).into_owned();
    let (message, help) = match suspect.across_space {
        true => (
            format!("Applesoft ignores spaces, and finds the keyword {keyword} here"),
            format!("put {word} in brackets, or rename it"),
        ),
        false => (
            format!("the name {word} hides the keyword {keyword}"),
            format!("rename {word}"),
        ),
    };
    let label = format!("Applesoft reads: {}", parsed.line);
    Diagnostic::new(message)
        .at(parsed.row.mark(suspect.columns.clone(), label))
        .help(help)
}

fn syntax_error(parsed: &Parsed) -> Option<Diagnostic> {
    let fault = parsed.reading.outline.fault.as_ref()?;
    let piece = parsed
        .reading
        .typed
        .pieces()
        .find(|piece| piece.span == fault.columns);
    let found = piece
        .and_then(|piece| token::keyword(piece.byte))
        .filter(|keyword| keyword.len() > 1);
    let found = found
        .map(|keyword| format!(", not the keyword {keyword}"))
        .unwrap_or_default();
    let mark = parsed.row.mark(
        fault.columns.clone(),
        format!("expected {}{found}", fault.expected),
    );
    Some(
        Diagnostic::new(format!(
            "line {} will stop with ?SYNTAX ERROR",
            parsed.line.number
        ))
        .at(mark),
    )
}

fn alike_names(lines: &[Parsed]) -> Vec<Diagnostic> {
    let mut first_uses = HashMap::new();
    let mut seen = HashSet::new();
    let mut diagnostics = Vec::new();
    for (row, name) in lines
        .iter()
        .flat_map(|parsed| parsed.names().map(|name| (parsed.row, name)))
    {
        let stored = stored_name(&name.spelling);
        let &mut (first_row, first) = first_uses
            .entry((stored.clone(), name.role))
            .or_insert((row, name));
        if seen.insert((&name.spelling, name.role)) && first.spelling != name.spelling {
            let thing = match name.role {
                Role::Simple => "variable",
                Role::Array => "array",
                Role::Function => "function",
            };
            let label = format!("stored as {stored}");
            diagnostics.push(
                Diagnostic::new(format!(
                    "{} and {} are the same {thing}",
                    first.spelling, name.spelling
                ))
                .at(row.mark(name.columns.clone(), &label))
                .at(first_row.mark(first.columns.clone(), &label))
                .help("only the first two characters of a name count; rename one"),
            );
        }
    }
    diagnostics
}

fn missing_lines(source: &Source, lines: &[Parsed]) -> Vec<Diagnostic> {
    let numbers: HashSet<u16> = source
        .program()
        .lines()
        .iter()
        .map(|line| line.number)
        .collect();
    let mut diagnostics = Vec::new();
    for parsed in lines {
        for jump in &parsed.reading.outline.jumps {
            let (target, label) = match &jump.digits[..] {
                "" => ("0", "with no number after it, this means line 0"),
                digits => (digits, "this jump will fail"),
            };
            if !target.parse().is_ok_and(|number| numbers.contains(&number)) {
                let mark = parsed.row.mark(jump.columns.clone(), label);
                diagnostics.push(Diagnostic::new(format!("there is no line {target}")).at(mark));
            }
        }
    }
    diagnostics
}

fn overwritten(source: &Source, lines: &[Parsed]) -> Vec<Diagnostic> {
    // A program that pokes the high byte of its own address moves out of the way.
    let poke = tokenise(format!("POKE {},", address::PROGRAM_START + 1).as_bytes());
    if lines.iter().any(|parsed| {
        parsed
            .line
            .tokens
            .windows(poke.len())
            .any(|bytes| bytes == poke)
    }) {
        return Vec::new();
    }
    let size = source.program().image().len();
    let clearing = |keyword: &str, page: u16| {
        let room = usize::from(page - address::PROGRAM);
        let (row, columns) = lines.iter().filter(|_| size > room).find_map(|parsed| {
            let piece = parsed
                .reading
                .typed
                .pieces()
                .find(|piece| token::keyword(piece.byte) == Some(keyword))?;
            Some((parsed.row, piece.span))
        })?;
        let mut diagnostic = Diagnostic::new(format!("{keyword} will overwrite the program"))
            .at(row.mark(
                columns,
                format!("this clears the memory from ${page:04X} on"),
            ))
            .help(format!(
                "the program takes {size} bytes, and only {room} fit below that hi-res page"
            ));
        let mut end = 0;
        let first_lost = source.lines().find(|(line, _)| {
            end += line.size();
            end > room
        });
        diagnostic
            .marks
            .extend(first_lost.map(|(_, row)| row.mark_all("the damage starts here")));
        Some(diagnostic)
    };
    [
        clearing("HGR", address::HIRES_PAGE_1),
        clearing("HGR2", address::HIRES_PAGE_2),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn trailing_space(parsed: &Parsed) -> Option<Diagnostic> {
    let codes = &parsed.reading.typed.codes;
    let kept = codes.trim_ascii_end();
    let in_data = parsed.reading.typed.pieces().last()?.context == Context::Data;
    let ends_in_word = kept.last()?.is_ascii_uppercase() && !kept.ends_with(b"DATA");
    (in_data && ends_in_word && kept.len() < codes.len()).then(|| {
        Diagnostic::new("these spaces become part of the last DATA item")
            .at(parsed.row.mark(kept.len()..codes.len(), ""))
            .help("remove them, or put the item in quotes")
    })
}
