//! The assembly source, cut into the pieces that the packer places.
//!
//! Three directives are ours rather than the assembler's. `#piece` starts a unit that may go
//! anywhere, as does the top of each file.
//! `#at $FDED` pins the next byte, and with it the whole piece. `#entry $FDED [COUT]` does the same
//! and offers the address to programs, under its customary name if it has one.

use std::ops::Range;
use std::path::Path;
use std::{fs, io};

pub struct File {
    /// The path from `roms/`, with forward slashes.
    pub name: String,
    /// Indices into [`Source::lines`].
    pub lines: Range<usize>,
}

pub struct Line {
    pub file: usize,
    pub piece: usize,
    pub text: String,
}

impl Line {
    /// The line without its comment. A semicolon in a string cuts it short, which no caller minds.
    pub fn code(&self) -> &str {
        self.text.split(';').next().unwrap_or_default().trim()
    }

    /// The label that the line defines, and the rest of its code.
    pub fn label_and_statement(&self) -> (Option<&str>, &str) {
        let is_name = |name: &str| {
            name.chars()
                .all(|c| c.is_alphanumeric() || "._".contains(c))
        };
        match self.code().split_once(':') {
            Some((label, rest)) if is_name(label) => (Some(label), rest.trim()),
            _ => (None, self.code()),
        }
    }

    /// Whether it is code. Directives, constants and the rules that lay out data all look otherwise.
    pub fn is_instruction(&self) -> bool {
        let operation = self.operation();
        let is_mnemonic = operation.len() == 3 && operation.bytes().all(|c| c.is_ascii_lowercase());
        is_mnemonic || ["skip1", "skip2", "ora.long"].contains(&operation)
    }

    /// What follows the mnemonic or directive.
    pub fn operand(&self) -> &str {
        let statement = self.label_and_statement().1;
        statement.split_once(' ').map_or("", |(_, operand)| operand)
    }

    /// The mnemonic or directive.
    pub fn operation(&self) -> &str {
        let statement = self.label_and_statement().1;
        statement.split_whitespace().next().unwrap_or_default()
    }
}

pub struct Piece {
    pub lines: Range<usize>,
    /// The line and address of each `#at`.
    pub pins: Vec<(usize, usize)>,
}

/// An address that programs may call.
pub struct Entry {
    pub line: usize,
    pub address: usize,
    /// The customary name, which the source may use as a constant.
    pub name: Option<String>,
}

#[derive(Default)]
pub struct Source {
    pub files: Vec<File>,
    pub lines: Vec<Line>,
    pub pieces: Vec<Piece>,
    pub entries: Vec<Entry>,
}

impl Source {
    /// Reads every `.asm` file under `roms/FOLDER`.
    pub fn read(folder: &str) -> Result<Self, String> {
        let mut files = Vec::new();
        collect(folder, &mut files).map_err(|error| format!("roms/{folder}: {error}"))?;
        files.sort();
        let mut source = Self::default();
        for (name, text) in files {
            source.add_file(name, &text)?;
        }
        Ok(source)
    }

    fn add_file(&mut self, name: String, text: &str) -> Result<(), String> {
        let (file, first) = (self.files.len(), self.lines.len());
        let lines = first..first + text.lines().count();
        self.files.push(File { name, lines });
        self.start_piece();
        for text in text.lines() {
            let code = text.split(';').next().unwrap_or_default();
            let words: Vec<_> = code.split_whitespace().collect();
            let mut pin = None;
            let mut well_formed = true;
            match words[..] {
                ["#piece"] => self.start_piece(),
                ["#at", address] => {
                    pin = hexadecimal(address);
                    well_formed = pin.is_some();
                }
                ["#entry", address] | ["#entry", address, _] => {
                    let line = self.lines.len();
                    let name = words.get(2).map(|&name| name.to_owned());
                    let address = hexadecimal(address);
                    well_formed = address.is_some();
                    self.entries.extend(address.map(|address| Entry {
                        line,
                        address,
                        name,
                    }));
                    // Code for the zero page is copied there, so its image may lie anywhere.
                    pin = address.filter(|&address| address > 0xFF);
                }
                [
                    "#piece" | "#at" | "#entry" | "#addr" | "#align" | "#res",
                    ..,
                ] => well_formed = false,
                _ => {}
            }
            let (index, piece) = (self.lines.len(), self.pieces.len() - 1);
            let text = text.to_owned();
            self.lines.push(Line { file, piece, text });
            self.pieces[piece].lines.end = index + 1;
            self.pieces[piece].pins.extend(pin.map(|pin| (index, pin)));
            if !well_formed {
                return Err(format!(
                    "{}: place code with `#piece`, `#at $ADDRESS` and `#entry $ADDRESS [NAME]` only",
                    self.place(index)
                ));
            }
        }
        Ok(())
    }

    fn start_piece(&mut self) {
        self.pieces.push(Piece {
            lines: self.lines.len()..self.lines.len(),
            pins: Vec::new(),
        });
    }

    /// Whether a line is part of the Monitor.
    pub fn is_in_monitor(&self, line: usize) -> bool {
        self.files[self.lines[line].file]
            .name
            .starts_with("system/monitor/")
    }

    /// A line's file and number, for messages.
    pub fn place(&self, line: usize) -> String {
        let file = &self.files[self.lines[line].file];
        format!("roms/{}:{}", file.name, line - file.lines.start + 1)
    }

    /// A piece's first label and its place, for messages.
    pub fn describe(&self, piece: usize) -> String {
        let lines = self.pieces[piece].lines.clone();
        let mut labels = self.lines[lines.clone()].iter();
        let label = labels.find_map(|line| line.label_and_statement().0);
        format!(
            "{} ({})",
            label.unwrap_or("the piece"),
            self.place(lines.start)
        )
    }
}

pub fn hexadecimal(word: &str) -> Option<usize> {
    usize::from_str_radix(word.strip_prefix('$')?, 16).ok()
}

fn collect(folder: &str, files: &mut Vec<(String, String)>) -> io::Result<()> {
    for entry in fs::read_dir(Path::new("roms").join(folder))? {
        let entry = entry?;
        let name = format!("{folder}/{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            collect(&name, files)?;
        } else if name.ends_with(".asm") {
            files.push((name, fs::read_to_string(entry.path())?));
        }
    }
    Ok(())
}

/// The names and numbers in a text.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c))
        .filter(|word| !word.is_empty())
}
