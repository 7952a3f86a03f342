//! The grammar of DOS 3.3's commands. Spaces count only within a name.

use std::ops::RangeInclusive;

use super::error::DosError;

pub(super) const MAX_NAME: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Append,
    Bload,
    Brun,
    Bsave,
    Catalog,
    Close,
    Delete,
    Exec,
    Fp,
    InSlot,
    Init,
    Int,
    Load,
    Lock,
    MaxFiles,
    Mon,
    NoMon,
    /// Ctrl-D alone, which ends a READ or a WRITE.
    Nothing,
    Open,
    Position,
    PrSlot,
    Read,
    Rename,
    Run,
    Save,
    Unlock,
    Verify,
    Write,
}

/// What comes between a command's word and its options.
#[derive(Clone, Copy)]
enum Operand {
    None,
    Name,
    OptionalName,
    TwoNames,
    Number(u16, u16),
    Letters,
}

/// Each command's word, operand, and the letters of its options.
const GRAMMAR: [(&str, Verb, Operand, &str); 28] = [
    ("APPEND", Verb::Append, Operand::Name, "SDV"),
    ("BLOAD", Verb::Bload, Operand::Name, "ASDV"),
    ("BRUN", Verb::Brun, Operand::Name, "ASDV"),
    ("BSAVE", Verb::Bsave, Operand::Name, "ALSDV"),
    ("CATALOG", Verb::Catalog, Operand::None, "SDV"),
    ("CHAIN", Verb::Run, Operand::Name, "SDV"),
    ("CLOSE", Verb::Close, Operand::OptionalName, ""),
    ("DELETE", Verb::Delete, Operand::Name, "SDV"),
    ("EXEC", Verb::Exec, Operand::Name, "RSDV"),
    ("FP", Verb::Fp, Operand::None, "SDV"),
    ("IN#", Verb::InSlot, Operand::Number(0, 7), ""),
    ("INIT", Verb::Init, Operand::Name, "SDV"),
    ("INT", Verb::Int, Operand::None, ""),
    ("LOAD", Verb::Load, Operand::Name, "SDV"),
    ("LOCK", Verb::Lock, Operand::Name, "SDV"),
    ("MAXFILES", Verb::MaxFiles, Operand::Number(1, 16), ""),
    ("MON", Verb::Mon, Operand::Letters, ""),
    ("NOMON", Verb::NoMon, Operand::Letters, ""),
    ("OPEN", Verb::Open, Operand::Name, "LSDV"),
    ("POSITION", Verb::Position, Operand::Name, "R"),
    ("PR#", Verb::PrSlot, Operand::Number(0, 7), ""),
    ("READ", Verb::Read, Operand::Name, "RB"),
    ("RENAME", Verb::Rename, Operand::TwoNames, "SDV"),
    ("RUN", Verb::Run, Operand::Name, "SDV"),
    ("SAVE", Verb::Save, Operand::Name, "SDV"),
    ("UNLOCK", Verb::Unlock, Operand::Name, "SDV"),
    ("VERIFY", Verb::Verify, Operand::Name, "SDV"),
    ("WRITE", Verb::Write, Operand::Name, "RB"),
];

/// MON's letters, as bits: commands, input from files and output to them.
pub(super) const MON_COMMANDS: u8 = 1;
pub(super) const MON_INPUT: u8 = 2;
pub(super) const MON_OUTPUT: u8 = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Command {
    pub verb: Verb,
    /// Empty if there is none.
    pub(super) name: String,
    pub(super) new_name: String,
    /// A slot, a count of buffers, or MON's bits.
    pub number: u16,
    options: Vec<(char, u16)>,
}

impl Command {
    /// What a program has printed after Ctrl-D, as 7-bit text.
    pub fn printed(text: &str) -> Result<Self, DosError> {
        match Self::word(text) {
            Some((rule, rest)) => Self::parse(rule, rest),
            None if text.is_empty() => Ok(Self::bare(Verb::Nothing)),
            None => Err(DosError::Syntax),
        }
    }

    /// The command that `text` begins as, be it well formed or not.
    pub fn verb_of(text: &str) -> Option<Verb> {
        Self::word(text).map(|(rule, _)| GRAMMAR[rule].1)
    }

    /// A line typed at the prompt, unless it is for BASIC.
    pub(super) fn typed(text: &str) -> Option<Result<Self, DosError>> {
        let (rule, rest) = Self::word(text)?;
        let is_basics_too = matches!(GRAMMAR[rule].1, Verb::Load | Verb::Save | Verb::Run);
        (!is_basics_too || name(rest).is_ok()).then(|| Self::parse(rule, rest))
    }

    pub(super) fn option(&self, letter: char) -> Option<u16> {
        let given = self.options.iter().rfind(|(given, _)| *given == letter);
        given.map(|(_, value)| *value)
    }

    fn bare(verb: Verb) -> Self {
        Self {
            verb,
            name: String::new(),
            new_name: String::new(),
            number: 0,
            options: Vec::new(),
        }
    }

    /// The rule whose word `text` begins with, and the rest.
    fn word(text: &str) -> Option<(usize, &str)> {
        let after = |word: &str| {
            word.chars().try_fold(text, |rest, letter| {
                let is_letter = |c: char| c.eq_ignore_ascii_case(&letter);
                rest.trim_start_matches(' ').strip_prefix(is_letter)
            })
        };
        let mut words = GRAMMAR.iter().map(|(word, ..)| word).enumerate();
        words.find_map(|(rule, word)| Some((rule, after(word)?)))
    }

    fn parse(rule: usize, rest: &str) -> Result<Self, DosError> {
        let (_, verb, operand, letters) = GRAMMAR[rule];
        let (mut command, mut fields) = (Self::bare(verb), rest.split(','));
        let mut field = || fields.next().unwrap_or_default();
        match operand {
            Operand::None => {}
            Operand::OptionalName if squeezed(rest).is_empty() => {}
            Operand::Name | Operand::OptionalName => command.name = name(field())?,
            Operand::TwoNames => {
                (command.name, command.new_name) = (name(field())?, name(field())?)
            }
            Operand::Number(least, most) => {
                command.number = number(&squeezed(field()), least..=most)?;
            }
            Operand::Letters => {
                for letter in fields
                    .by_ref()
                    .flat_map(|field| squeezed(field).into_bytes())
                {
                    command.number |= u16::from(match letter {
                        b'C' => MON_COMMANDS,
                        b'I' => MON_INPUT,
                        b'O' => MON_OUTPUT,
                        _ => return Err(DosError::Syntax),
                    });
                }
            }
        }
        for option in fields.map(squeezed) {
            let Some(letter) = option.chars().next() else {
                continue;
            };
            DosError::Syntax.unless(letters.contains(letter))?;
            let range = match letter {
                'A' => 0..=u16::MAX,
                'D' => 1..=2,
                'L' => 1..=0x7FFF,
                'S' => 1..=7,
                'V' => 0..=254,
                _ => 0..=0x7FFF,
            };
            command.options.push((letter, number(&option[1..], range)?));
        }
        Ok(command)
    }
}

fn squeezed(text: &str) -> String {
    text.replace(' ', "").to_ascii_uppercase()
}

fn name(field: &str) -> Result<String, DosError> {
    let name: String = field
        .trim_start_matches(' ')
        .chars()
        .take(MAX_NAME)
        .collect();
    DosError::Syntax.unless(name.starts_with(|first| first >= '@'))?;
    Ok(name.trim_end_matches(' ').to_owned())
}

/// Decimal, or hexadecimal after `$`. No digits make 0.
fn number(text: &str, range: RangeInclusive<u16>) -> Result<u16, DosError> {
    let (digits, radix) = text.strip_prefix('$').map_or((text, 10), |hex| (hex, 16));
    let value = u16::from_str_radix(&format!("0{digits}"), radix).map_err(|_| DosError::Syntax)?;
    DosError::Range.unless(range.contains(&value))?;
    Ok(value)
}
