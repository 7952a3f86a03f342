//! A DOS file's name and type, as the name of a host's file: `NAME`, `NAME#06AAAA` or `NAME#FC0801`.

use std::path::Path;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use super::command::MAX_NAME;

/// Besides control characters, those that some host gives a meaning in a name. They are spelt `%xx`.
const ESCAPED: &str = "/\\:*?\"<>|%#";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    /// As the machine wrote it.
    Text,
    Applesoft,
    /// With its address.
    Binary(u16),
    /// A host's file with no other type in its name. It is text, unless it is loaded as something else.
    Plain,
    Other,
}

/// What a name is looked up by, since letter case doesn't count.
pub(super) fn key(name: &str) -> String {
    name.to_ascii_uppercase()
}

/// The host's name for a new file. It has no separator, and like every DOS name it starts with no dot.
pub(super) fn for_host(name: &str, kind: Kind) -> String {
    let spell = |c: char| match c.is_ascii_control() || ESCAPED.contains(c) {
        true => format!("%{:02X}", c as u8),
        false => c.to_string(),
    };
    let suffix = match kind {
        Kind::Applesoft => "#FC0801".to_owned(),
        Kind::Binary(address) => format!("#06{address:04X}"),
        Kind::Other => "#000000".to_owned(),
        Kind::Text | Kind::Plain => String::new(),
    };
    name.chars().map(spell).collect::<String>() + &suffix
}

/// The DOS name and the type of a host's file, if a command could name it.
pub(super) fn from_host(host_name: &str) -> Option<(String, Kind)> {
    Path::new(host_name)
        .file_name()
        .filter(|&last| last == host_name)?;
    let typed = host_name.rsplit_once('#').and_then(|(stem, suffix)| {
        let [_, kind, high, low] = hexadecimal(suffix, 6)?.to_be_bytes();
        let kind = match kind {
            0x04 => Kind::Plain,
            0x06 => Kind::Binary(u16::from_be_bytes([high, low])),
            0xFC => Kind::Applesoft,
            _ => Kind::Other,
        };
        Some((stem, kind))
    });
    let (stem, kind) = typed.unwrap_or((host_name, Kind::Plain));
    let mut pieces = stem.split('%');
    let mut name = pieces.next()?.to_owned();
    for piece in pieces {
        match piece.get(..2).and_then(|digits| hexadecimal(digits, 2)) {
            Some(code) => name.extend(
                [char::from(code as u8)]
                    .into_iter()
                    .chain(piece[2..].chars()),
            ),
            None => name.extend(["%", piece]),
        }
    }
    if !name.is_ascii() || name.contains(',') || !name.starts_with(|first| first >= '@') {
        return None;
    }
    name.truncate(MAX_NAME);
    Some((name.trim_end_matches(' ').to_owned(), kind))
}

/// A saved machine may come from anyone, and must not name a file that no command could.
pub(super) fn saved_host_name<'de, D: Deserializer<'de>>(saved: D) -> Result<String, D::Error> {
    let name = String::deserialize(saved)?;
    match from_host(&name) {
        Some(_) => Ok(name),
        None => Err(D::Error::custom("it names a file that is not the card's")),
    }
}

fn hexadecimal(digits: &str, length: usize) -> Option<u32> {
    let is_whole = digits.len() == length && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    u32::from_str_radix(digits, 16).ok().filter(|_| is_whole)
}
