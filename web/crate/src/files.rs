//! The files that users bring and take away.

use std::path::Path;

use anyhow::{Context, anyhow};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;
use xval::applesoft::{Diagnostic, Program, Severity, Source};
use xval::debugger::SavedMachine;
use xval::disk::{self, Image};
use xval::machine::Rom;

use crate::Result;

#[derive(Serialize, Deserialize, Tsify)]
pub struct NamedFile {
    pub name: String,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub bytes: Vec<u8>,
}

impl NamedFile {
    pub fn stem(&self) -> &str {
        self.name
            .rsplit_once('.')
            .map_or(&self.name, |(stem, _)| stem)
    }

    fn extension(&self) -> String {
        let extension = Path::new(&self.name).extension().unwrap_or_default();
        extension.to_string_lossy().to_lowercase()
    }

    /// A fault in this file, with its place underlined.
    pub fn fault(&self, diagnostic: &Diagnostic) -> anyhow::Error {
        anyhow!(diagnostic.render(&self.name, Severity::Error, false))
    }

    pub fn source(&self) -> anyhow::Result<Source> {
        Source::read(&self.bytes).map_err(|error| self.fault(&error))
    }

    pub fn image(&self) -> anyhow::Result<Image> {
        Image::read(&self.bytes, &self.extension())
            .with_context(|| format!("can't use {} as a disk", self.name))
    }

    pub fn rom(&self) -> anyhow::Result<Rom> {
        Rom::from_dump(&self.bytes).with_context(|| format!("can't use {} as the ROM", self.name))
    }
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum FileKind {
    Program,
    Disk,
    Machine,
    Rom,
    Table,
}

/// What a file is meant to be, from its name and its first bytes.
#[wasm_bindgen(js_name = kindOf)]
pub fn kind_of(start: Ts<NamedFile>) -> Result<Ts<FileKind>> {
    let start = start.to_rust()?;
    let kind = match start.extension().as_str() {
        _ if SavedMachine::is_one(&start.bytes) => FileKind::Machine,
        "xval" => FileKind::Machine,
        "dsk" | "do" | "po" | "nib" | "2mg" | "woz" => FileKind::Disk,
        "rom" => FileKind::Rom,
        "csv" | "tsv" | "xlsx" | "xls" | "ods" => FileKind::Table,
        _ => FileKind::Program,
    };
    Ok(kind.into_ts()?)
}

/// A program's file, for the editor.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Opened {
    text: String,
    /// Whether the text reads back as the very same program.
    is_exact: bool,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    bytes: Vec<u8>,
}

impl Opened {
    /// Plain text stays as it was written, and any other form is listed.
    pub fn new(program: &Program, bytes: Vec<u8>) -> Self {
        let is_exact =
            |text: &str| Program::read(text.as_bytes()).is_ok_and(|read| read == *program);
        let written = str::from_utf8(&bytes)
            .ok()
            .filter(|text| !text.contains('\0'));
        let text = written
            .map(|text| {
                text.trim_start_matches('\u{FEFF}')
                    .replace("\r\n", "\n")
                    .replace('\r', "\n")
            })
            .filter(|text| is_exact(text))
            .unwrap_or_else(|| program.to_string());
        Self {
            is_exact: is_exact(&text),
            text,
            bytes,
        }
    }
}

#[wasm_bindgen(js_name = readProgram)]
pub fn read_program(file: Ts<NamedFile>) -> Result<Ts<Opened>> {
    let file = file.to_rust()?;
    Ok(Opened::new(file.source()?.program(), file.bytes).into_ts()?)
}

/// A .dsk image that holds only this program.
#[wasm_bindgen(js_name = programOnDisk)]
pub fn program_on_disk(file: Ts<NamedFile>) -> Result<Vec<u8>> {
    let file = file.to_rust()?;
    let image = file.source()?.program().image();
    Ok(disk::data_disk(&[(&file.stem().to_uppercase(), &image)])?)
}
