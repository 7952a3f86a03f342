//! The record of what is needed to repeat a run.

use itertools::Itertools;
use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::block::{Block, Table};
use crate::harness::study::Listing;
use crate::machine::Rom;

/// What is needed to repeat a run, and nothing of where or when it was made.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Provenance {
    /// The version of xval.
    pub version: &'static str,
    /// A command that gives the same results.
    pub command: String,
    /// The seed, unless the run has none.
    pub seed: Option<u64>,
    /// Every setting that the results depend on, defaults included.
    pub design: Value,
    /// The ROM, if the machine was used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rom: Option<Fingerprint>,
    /// The BASIC programs that it ran.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub listings: Vec<Fingerprint>,
    /// The table of trials, design file or study file, if one was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Fingerprint>,
    /// A study's disks and files.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub inputs: Vec<Fingerprint>,
}

/// An input's name and hash.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fingerprint {
    /// Its name, without a folder.
    pub name: String,
    /// The SHA-256 of its bytes, in hexadecimal.
    pub sha256: String,
    /// The whole of a listing that xval doesn't have built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
}

impl Fingerprint {
    /// Hashes an input.
    pub fn new(name: impl Into<String>, bytes: &[u8]) -> Self {
        Self::of_hash(name.into(), Sha256::new_with_prefix(bytes))
    }

    /// Of an input that was hashed as it was read.
    pub(super) fn of_hash(name: String, hash: Sha256) -> Self {
        Fingerprint {
            name,
            sha256: format!("{:02x}", hash.finalize().iter().format("")),
            text: None,
        }
    }

    /// Hashes a text, and keeps it.
    pub fn with_text(name: impl Into<String>, text: String) -> Self {
        Fingerprint {
            text: Some(text.clone()),
            ..Fingerprint::new(name, text.as_bytes())
        }
    }
}

impl Provenance {
    /// The record of a native run that read no file.
    pub fn new(command: impl Into<String>, seed: Option<u64>, design: Value) -> Self {
        Provenance {
            version: env!("CARGO_PKG_VERSION"),
            command: command.into(),
            seed,
            design,
            rom: None,
            listings: Vec::new(),
            data: None,
            inputs: Vec::new(),
        }
    }

    /// Adds the hashes of a ROM's 12,288 bytes and of some programs' text, as `xval list` prints it, with that text if it was edited.
    pub fn on_machine(self, rom: &Rom, listings: &[Listing]) -> Self {
        let name = if *rom == Rom::built_in() {
            "built-in"
        } else {
            "another dump"
        };
        let hashed = |listing: &Listing| {
            let mut hashed = Fingerprint::with_text(listing.name, listing.program.to_string());
            hashed.text.take_if(|_| !listing.is_edited());
            hashed
        };
        Provenance {
            rom: Some(Fingerprint::new(name, rom.bytes())),
            listings: listings.iter().map(hashed).collect(),
            ..self
        }
    }

    pub(super) fn blocks(&self) -> Vec<Block> {
        let seed = self.seed.map_or("none".into(), |seed| seed.to_string());
        let run = [
            ["version".into(), format!("xval {}", self.version)],
            ["seed".into(), seed],
        ];
        let settings = self
            .design
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(name, value)| *name != "seed" && !value.is_null());
        let inputs = [
            ("ROM", self.rom.as_slice()),
            ("listing", &self.listings),
            ("data", self.data.as_slice()),
            ("input", &self.inputs),
        ];
        let hashes = inputs.into_iter().flat_map(|(kind, inputs)| {
            inputs.iter().map(move |input| {
                [
                    kind.into(),
                    format!("{}, SHA-256 {}", input.name, input.sha256),
                ]
            })
        });
        let rows = run
            .into_iter()
            .chain(settings.map(|(name, value)| [name.replace('_', " "), spelt(value)]))
            .chain(hashes);
        let texts = (self.listings.iter())
            .filter_map(|listing| Some(Block::listing(&listing.name, listing.text.clone()?)));
        [
            Block::Heading("To repeat this".into()),
            Block::Code(self.command.clone()),
            Block::Table(Table::new(
                "What the results depend on",
                2,
                &["Item", "Value"],
                rows,
            )),
        ]
        .into_iter()
        .chain(texts)
        .collect()
    }
}

fn spelt(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) if items.iter().any(Value::is_array) => {
            items.iter().map(spelt).join("; ")
        }
        Value::Array(items) => items.iter().map(spelt).join(", "),
        Value::Object(fields) => fields
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(name, value)| format!("{name}: {}", spelt(value)))
            .join(", "),
        Value::Bool(_) | Value::Null => value.to_string(),
    }
}
