//! Finds Applesoft's traps in a program before it runs.

mod dialects;
mod findings;
mod keywords;
mod outline;

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use self::dialects::{Foreign, foreign_word};
pub use self::findings::Findings;
use self::keywords::{Reading, Suspect};
use super::file::{Row, Typed};
use super::syntax::{Kind, Mention, Notes, Role};
use super::tokenise::Context;
use super::{Diagnostic, Line, Mark, Source, address, token, tokenise};
use crate::cpu::HIGH_START;
use crate::rom;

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
    /// A statement of another BASIC, such as LPRINT.
    OtherBasic,
    /// `IF A$ THEN`, which Apple's ROM can take as true of an empty string.
    StringCondition,
    /// A CALL to an address in the ROM that xval's ROM does not offer.
    UnknownCall,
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
    let lines: Vec<_> = parsed_lines(source).collect();
    let mut findings = Vec::new();
    for (trap, diagnostics) in [
        (Trap::RepeatedLine, source.warnings().to_vec()),
        (Trap::HiddenKeyword, hidden_keywords(&lines)),
        (
            Trap::Syntax,
            lines.iter().filter_map(syntax_error).collect(),
        ),
        (
            Trap::OtherBasic,
            lines.iter().filter_map(other_basic).collect(),
        ),
        (
            Trap::StringCondition,
            lines.iter().flat_map(string_conditions).collect(),
        ),
        (Trap::UnknownCall, unknown_calls(&lines)),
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

/// Why the line with this number stops with ?SYNTAX ERROR, if its text or that of a function it calls shows why.
///
/// ```
/// use xval::applesoft::{Source, explain_syntax_error};
///
/// let explanation = explain_syntax_error(&Source::read(b"10 SCORE = 1")?, 10).unwrap();
/// assert_eq!(explanation.message, "the name SCORE hides the keyword OR");
/// # Ok::<(), xval::applesoft::Diagnostic>(())
/// ```
pub fn explain_syntax_error(source: &Source, line: u16) -> Option<Diagnostic> {
    let explain = |parsed: &Parsed| {
        let hidden = parsed.reading.fatal.first();
        (hidden.map(|suspect| hidden_keyword(parsed, suspect)))
            .or_else(|| other_basic(parsed))
            .or_else(|| syntax_error(parsed))
    };
    let lines: Vec<_> = parsed_lines(source).collect();
    let parsed = lines.iter().find(|parsed| parsed.line.number == line)?;
    let is_called = |other: &&Parsed| {
        let function = other
            .notes()
            .fault
            .as_ref()
            .and_then(|fault| fault.function);
        let mut called = parsed.names().filter(|name| name.role == Role::Function);
        called.any(|name| Some(name.name.with_kind(Kind::Function)) == function)
    };
    explain(parsed).or_else(|| explain(lines.iter().find(is_called)?))
}

struct Parsed<'a> {
    line: &'a Line,
    row: &'a Row,
    reading: Reading,
    foreign: Option<Foreign>,
}

fn parsed_lines(source: &Source) -> impl Iterator<Item = Parsed<'_>> {
    source
        .lines()
        // Only a tool can have made a longer line, and it is as likely to hold machine code as BASIC.
        .filter(|(line, _)| line.tokens.len() <= Line::MAX_TOKENS)
        .map(|(line, row)| {
            let typed = Typed::new(row);
            let foreign = foreign_word(&typed);
            let reading = match foreign {
                Some(_) => Reading::literal(typed),
                None => Reading::new(typed),
            };
            Parsed {
                line,
                row,
                reading,
                foreign,
            }
        })
}

impl Parsed<'_> {
    fn notes(&self) -> &Notes {
        &self.reading.outline.notes
    }

    fn spelling(&self, bytes: &Range<usize>) -> String {
        self.reading.outline.spelling(bytes)
    }

    fn mark(&self, bytes: &Range<usize>, label: &str) -> Mark {
        self.row.mark(self.reading.outline.columns(bytes), label)
    }

    /// The names that hide no keyword, and stand before any word of another BASIC.
    fn names(&self) -> impl Iterator<Item = &Mention> {
        self.notes().names.iter().filter(|name| {
            let columns = self.reading.outline.columns(&name.bytes);
            let mut suspects = self.reading.fatal.iter().chain(&self.reading.silent);
            !suspects.any(|suspect| suspect.word.contains(&columns.start))
                && self
                    .foreign
                    .as_ref()
                    .is_none_or(|word| columns.end <= word.columns.start)
        })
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
            let spelling = parsed.spelling(&name.bytes);
            if let [_] = tokenise(format!("{spelling}=").as_bytes())[..] {
                let message =
                    format!("{spelling} cannot be given a value, because {spelling}= is a keyword");
                diagnostics.push(
                    Diagnostic::new(message)
                        .at(parsed.mark(&name.bytes, ""))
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
    let outline = &parsed.reading.outline;
    let fault = outline
        .notes
        .fault
        .as_ref()
        .filter(|_| parsed.foreign.is_none())?;
    let found = (outline.pieces.get(fault.at))
        .and_then(|piece| token::keyword(piece.byte))
        .filter(|keyword| keyword.len() > 1)
        .map(|keyword| format!(", not the keyword {keyword}"))
        .unwrap_or_default();
    let number = parsed.line.number;
    let message = match fault.function {
        _ if fault.is_too_large() => format!("line {number} is more than Applesoft can work out"),
        Some(name) => format!("a line that calls {name} will stop with ?SYNTAX ERROR"),
        None => format!("line {number} will stop with ?SYNTAX ERROR"),
    };
    let label = format!("expected {}{found}", fault.expected);
    Some(Diagnostic::new(message).at(parsed.row.mark(outline.fault_columns()?, label)))
}

fn other_basic(parsed: &Parsed) -> Option<Diagnostic> {
    let Foreign {
        name,
        advice,
        columns,
    } = parsed.foreign.as_ref()?;
    let label = format!("Applesoft reads: {}", parsed.line);
    let message = format!("{name} belongs to another BASIC; Applesoft stops with ?SYNTAX ERROR");
    Some(
        Diagnostic::new(message)
            .at(parsed.row.mark(columns.clone(), label))
            .help(*advice),
    )
}

fn string_conditions<'a>(parsed: &'a Parsed) -> impl Iterator<Item = Diagnostic> + 'a {
    parsed.notes().text_conditions.iter().map(|bytes| {
        Diagnostic::new("this condition is a string")
            .at(parsed.mark(bytes, "Apple's ROM can take an empty one as true"))
            .help("compare it with <> \"\"")
    })
}

fn unknown_calls(lines: &[Parsed]) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    for parsed in lines {
        for (address, bytes) in &parsed.notes().calls {
            if *address >= HIGH_START && !rom::is_entry_point(*address) {
                let message = format!("xval's ROM has no entry point at ${address:04X}");
                diagnostics.push(
                    Diagnostic::new(message)
                        .at(parsed.mark(bytes, ""))
                        .help("unless the program has its own code there, in a language card, it needs a dump of Apple's ROM"),
                );
            }
        }
    }
    diagnostics
}

fn alike_names(lines: &[Parsed]) -> Vec<Diagnostic> {
    let mut first_uses = HashMap::new();
    let mut seen = HashSet::new();
    let mut diagnostics = Vec::new();
    let mentions = lines
        .iter()
        .flat_map(|parsed| parsed.names().map(move |name| (parsed, name)));
    for (parsed, name) in mentions {
        let &mut (first_line, first) = first_uses
            .entry((name.name, name.role))
            .or_insert((parsed, name));
        let (spelling, first_spelling) = (
            parsed.spelling(&name.bytes),
            first_line.spelling(&first.bytes),
        );
        if seen.insert((spelling.clone(), name.role)) && first_spelling != spelling {
            let thing = match name.role {
                Role::Simple => "variable",
                Role::Array => "array",
                Role::Function => "function",
            };
            let label = format!("stored as {}", name.name);
            diagnostics.push(
                Diagnostic::new(format!(
                    "{first_spelling} and {spelling} are the same {thing}"
                ))
                .at(parsed.mark(&name.bytes, &label))
                .at(first_line.mark(&first.bytes, &label))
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
        for jump in &parsed.notes().jumps {
            let digits = parsed.spelling(jump);
            let (target, label) = match &digits[..] {
                "" => ("0", "with no number after it, this means line 0"),
                digits => (digits, "this jump will fail"),
            };
            if !target.parse().is_ok_and(|number| numbers.contains(&number)) {
                let mark = parsed.mark(jump, label);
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
