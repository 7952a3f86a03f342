//! A study as its author writes it, in TOML.

use std::num::NonZeroU32;

use itertools::Itertools;
use serde::Deserialize;
use toml::Value;

use super::{Seeds, Study, StudyError};
use crate::harness::Equipment;
use crate::harness::recording::RndStart;

/// A study's settings, and the names of the files that have yet to be read into it.
#[derive(Clone)]
pub struct StudyFile {
    /// The programs: each a file, or `IMAGE:NAME`.
    pub programs: Vec<String>,
    /// The disk images, in the order of the drives.
    pub disks: Vec<String>,
    /// The folder of files.
    pub files: Option<String>,
    /// Everything else.
    pub study: Study,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys {
    program: Value,
    replies: Option<Value>,
    seeds: Option<Value>,
    power_on: Option<Value>,
    record: Option<Value>,
    #[serde(alias = "disk")]
    disks: Option<Value>,
    files: Option<String>,
    #[serde(default)]
    language_card: bool,
    max_cycles: Option<Value>,
}

impl StudyFile {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: u64 = 4 << 20;

    /// Reads the bytes of a file.
    pub fn read(bytes: &[u8]) -> Result<StudyFile, StudyError> {
        let keys = toml::from_str::<Keys>(&encoding_rs::UTF_8.decode(bytes).0);
        (keys.map_err(|error| error.to_string()))
            .and_then(Keys::interpret)
            .map_err(StudyError::Options)
    }
}

impl Keys {
    fn interpret(self) -> Result<StudyFile, String> {
        let texts = |key: &str, value: Option<Value>| -> Result<Vec<String>, String> {
            let text = |value| match value {
                Value::String(text) if text.trim().is_empty() => {
                    Err(format!("`{key}` has nothing between its quotes"))
                }
                Value::String(text) => Ok(text),
                other => Err(format!("`{key}` takes text in quotes, not {other}")),
            };
            value.into_iter().flat_map(items).map(text).collect()
        };
        let default = Study::default();
        let max_cycles = self.max_cycles.map(|value| {
            let limit = whole(&value).filter(|&limit| limit > 0);
            limit.ok_or(format!(
                "`max_cycles` takes a whole number above 0, not {value}"
            ))
        });
        Ok(StudyFile {
            programs: texts("program", Some(self.program))?,
            disks: texts("disks", self.disks)?,
            files: self.files,
            study: Study {
                replies: self.replies.map_or(Ok(default.replies.clone()), replies)?,
                seeds: seeds(self.seeds, self.power_on)?,
                record: texts("record", self.record)?,
                equipment: Equipment {
                    language_card: self.language_card,
                    ..Equipment::default()
                },
                max_cycles: max_cycles.transpose()?.unwrap_or(default.max_cycles),
                ..default
            },
        })
    }
}

/// A list's items, or a single value.
fn items(value: Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items,
        single => vec![single],
    }
}

/// A number that may be written as `1e9`.
fn whole(value: &Value) -> Option<u64> {
    match *value {
        Value::Integer(number) => number.try_into().ok(),
        Value::Float(number) if number >= 0.0 && number.fract() == 0.0 => Some(number as u64),
        _ => None,
    }
}

fn replies(value: Value) -> Result<Vec<Vec<String>>, String> {
    let reply = |value| match value {
        Value::String(text) => Ok(text),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) if number.is_finite() => Ok(crate::applesoft::Real::literal(number)),
        other => Err(format!("a reply is text or a number, not {other}")),
    };
    let lists = items(value);
    if lists.len() > 1 && !lists.iter().all(Value::is_array) {
        return Err("`replies` takes a list for each run: [[\"425\", \"100\"]] is one run with two replies, \
                    and [[\"425\"], [\"100\"]] is two runs with one each"
            .into());
    }
    if lists.is_empty() {
        return Ok(Study::default().replies);
    }
    lists
        .into_iter()
        .map(|list| items(list).into_iter().map(reply).collect())
        .collect()
}

fn seeds(seeds: Option<Value>, power_on: Option<Value>) -> Result<Seeds, String> {
    let seed = |value: Value| {
        let seed = whole(&value).and_then(|seed| NonZeroU32::new(seed.try_into().ok()?));
        seed.map(RndStart::Seed).ok_or(format!(
            "a seed is a whole number from 1 to {}, not {value}",
            u32::MAX
        ))
    };
    let state = |value: Value| {
        let byte = whole(&value).and_then(|byte| byte.try_into().ok());
        byte.map(RndStart::PowerOn).ok_or(format!(
            "a power-on state is a whole number from 0 to 255, not {value}"
        ))
    };
    Ok(match (seeds, power_on) {
        (None, None) => Seeds::None,
        (Some(_), Some(_)) => return Err("give `seeds` or `power_on`, not both".into()),
        (Some(Value::Array(seeds)), None) => {
            Seeds::Each(seeds.into_iter().map(seed).try_collect()?)
        }
        (Some(count), None) => Seeds::Fresh(whole(&count).ok_or(format!(
            "`seeds` takes a list of seeds, or how many to choose, not {count}"
        ))?),
        (None, Some(states)) => Seeds::Each(items(states).into_iter().map(state).try_collect()?),
    })
}

impl Study {
    /// Its settings, as the keys of a file that gives the same study.
    pub fn to_toml(&self) -> toml::Table {
        let number = |number: u64| Value::Integer(number.try_into().unwrap_or(i64::MAX));
        let programs = self.programs.iter().map(|listing| listing.name.clone());
        let mut keys = vec![
            ("program", programs.collect_vec().into()),
            ("replies", self.replies.clone().into()),
            ("record", self.record.clone().into()),
            ("disks", self.disk_names.clone().into()),
            ("language_card", self.equipment.language_card.into()),
            ("max_cycles", number(self.max_cycles)),
        ];
        keys.extend(self.folder_name.clone().map(|name| ("files", name.into())));
        match &self.seeds {
            Seeds::None => {}
            Seeds::Fresh(count) => keys.push(("seeds", number(*count))),
            Seeds::Each(starts) => {
                let starts = starts.iter().map(|&start| match start {
                    RndStart::Seed(seed) => ("seeds", seed.get()),
                    RndStart::PowerOn(byte) => ("power_on", byte.into()),
                });
                keys.extend(
                    starts
                        .into_group_map()
                        .into_iter()
                        .map(|(key, list)| (key, list.into())),
                );
            }
        }
        keys.into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }
}
