//! Runs customasm over the source, with each piece at a given address.

use std::collections::HashMap;
use std::fmt::Write;

use customasm::util::{FileServer, FileServerMock, SymbolKind};
use customasm::{asm, diagn};

use crate::source::{Entry, Source};

/// Where pieces lie end to end while they are measured: anywhere above the zero page serves.
const MEASURING_ORIGIN: usize = 0x1000;

#[derive(Clone, Default)]
pub struct Emitted {
    pub address: usize,
    pub bytes: Vec<u8>,
}

impl Emitted {
    /// The address after its last byte.
    pub fn end(&self) -> usize {
        self.address + self.bytes.len()
    }

    /// The operand, if it is an instruction of three bytes.
    pub fn absolute_operand(&self) -> Option<usize> {
        match self.bytes[..] {
            [_, low, high] => Some(u16::from_le_bytes([low, high]).into()),
            _ => None,
        }
    }
}

pub struct Symbol {
    pub name: String,
    pub value: u16,
    pub is_label: bool,
}

pub struct Assembly {
    /// What each source line became.
    pub lines: Vec<Emitted>,
    pub symbols: Vec<Symbol>,
}

/// The bytes that each line takes. No placement changes that, since no piece lies in the zero page.
pub fn measure(source: &Source) -> Result<Vec<usize>, String> {
    let lines = run(source, None)?.lines;
    Ok(lines.iter().map(|line| line.bytes.len()).collect())
}

/// Assembles each piece at its origin. One without bytes needs none.
pub fn assemble(source: &Source, origins: &[Option<usize>]) -> Result<Assembly, String> {
    run(source, Some(origins))
}

fn run(source: &Source, origins: Option<&[Option<usize>]>) -> Result<Assembly, String> {
    let input = Input::new(source, origins);
    let mut server = input.server;
    let mut report = diagn::Report::new();
    let options = asm::AssemblyOptions::new();
    let result = asm::assemble(&mut report, &options, &mut server, &input.roots);
    let (Some(output), Some(decls), Some(defs)) = (result.output, result.decls, result.defs) else {
        let mut message = Vec::new();
        report.print_all(&mut message, &server, false);
        return Err(String::from_utf8_lossy(&message).into_owned());
    };

    let mut lines = vec![Emitted::default(); source.lines.len()];
    for item in output.spans.iter().filter(|item| item.size > 0) {
        let (first_line, starts) = &input.line_starts[server.get_filename(item.span.file_handle)];
        let position = item.span.location().map_or(0, |(start, _)| start);
        let index = first_line + starts.partition_point(|&start| start <= position) - 1;
        let (Some(offset), 0) = (item.offset, item.size % 8) else {
            return Err(format!("{}: not whole bytes", source.place(index)));
        };
        let line = &mut lines[index];
        if line.bytes.is_empty() {
            line.address = item.addr.maybe_into().unwrap_or_default();
        }
        let byte =
            |at| (at..at + 8).fold(0, |byte, bit| byte << 1 | u8::from(output.read_bit(bit)));
        line.bytes
            .extend((offset..offset + item.size).step_by(8).map(byte));
    }

    let mut symbols = Vec::new();
    decls
        .symbols
        .format(&decls, &defs, &mut |_, declaration, name, value| {
            let value = value
                .maybe_into::<usize>()
                .and_then(|value| value.try_into().ok());
            symbols.extend(value.map(|value| Symbol {
                name: name.to_owned(),
                value,
                is_label: matches!(declaration.kind, SymbolKind::Label),
            }));
        });
    Ok(Assembly { lines, symbols })
}

/// The files as the assembler sees them. Our directives are replaced line for line, so that its
/// messages point at the right place.
struct Input {
    server: FileServerMock,
    roots: Vec<String>,
    /// For each file, the index of its first line and where each line starts in its text.
    line_starts: HashMap<String, (usize, Vec<usize>)>,
}

impl Input {
    fn new(source: &Source, origins: Option<&[Option<usize>]>) -> Self {
        let mut input = Self {
            server: FileServerMock::new(),
            roots: Vec::new(),
            line_starts: HashMap::new(),
        };
        let measuring = origins.is_none();
        input.add(
            "roms/build/rules.asm".into(),
            include_str!("rules.asm").into(),
        );
        input.add(
            "mode".into(),
            format!("MEASURING = {measuring}\n#addr {MEASURING_ORIGIN}\n"),
        );
        let constant =
            |entry: &Entry| Some(format!("{} = {}\n", entry.name.as_ref()?, entry.address));
        input.add(
            "entries".into(),
            source.entries.iter().filter_map(constant).collect(),
        );
        let move_to = |piece: usize| match origins.and_then(|origins| origins[piece]) {
            Some(origin) => format!("#addr {origin}"),
            None => String::new(),
        };
        for file in source.files.iter().filter(|file| !file.lines.is_empty()) {
            let lines = &source.lines[file.lines.clone()];
            let (mut text, mut starts) = (String::new(), Vec::new());
            for line in lines {
                starts.push(text.len());
                let _ = match line.operation() {
                    "#piece" => writeln!(text, "{}", move_to(line.piece)),
                    "#at" | "#entry" => writeln!(text),
                    _ => writeln!(text, "{}", line.text),
                };
            }
            let name = format!("roms/{}", file.name);
            input.add(format!("{name}.origin"), move_to(lines[0].piece));
            input
                .line_starts
                .insert(name.clone(), (file.lines.start, starts));
            input.add(name, text);
        }
        input
    }

    fn add(&mut self, name: String, text: String) {
        self.server.add(name.clone(), text);
        self.roots.push(name);
    }
}
