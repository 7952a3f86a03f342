//! Fits to the user's own tables.

use anyhow::ensure;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;
use xval::Cancel;
use xval::report::{FitRequest, Provenance, Recorded, Report};
use xval::stats::fit;
use xval::table::{self, DecimalMark};

use crate::files::NamedFile;
use crate::{Outcome, Result, command};

/// The menus' values. An empty one leaves the choice to the library.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Choices {
    sheet: String,
    angle: String,
    rt: String,
    subject: String,
    set: String,
    by: String,
    decimal: String,
    encoding: String,
    /// Tests on columns, between semicolons.
    conditions: String,
    pool: bool,
    keep_all: bool,
    no_fold: bool,
    plan: bool,
}

impl Choices {
    fn conditions(&self) -> impl Iterator<Item = &str> {
        self.conditions
            .split(';')
            .map(str::trim)
            .filter(|test| !test.is_empty())
    }

    fn request(&self) -> anyhow::Result<FitRequest> {
        let chosen = |value: &String| Some(value.clone()).filter(|value| !value.is_empty());
        let mut table = table::Options {
            sheet: chosen(&self.sheet),
            angle: chosen(&self.angle),
            rt: chosen(&self.rt),
            subject: chosen(&self.subject),
            set: chosen(&self.set),
            by: chosen(&self.by),
            encoding: chosen(&self.encoding),
            decimal: match self.decimal.as_str() {
                "point" => Some(DecimalMark::Point),
                "comma" => Some(DecimalMark::Comma),
                _ => None,
            },
            pool: self.pool,
            keep_all: self.keep_all,
            ..table::Options::default()
        };
        for test in self.conditions() {
            ensure!(
                table.add_filter(test),
                "write {test:?} as a column, a sign and a value, such as Correct=1"
            );
        }
        Ok(FitRequest {
            table,
            plan: self.plan.then(Default::default),
            fit: fit::Options {
                fold: !self.no_fold,
                ..fit::Options::default()
            },
        })
    }

    /// The same choices, as the command's options.
    fn words(&self) -> impl Iterator<Item = String> {
        let menus = [
            ("--sheet", &self.sheet),
            ("--angle", &self.angle),
            ("--rt", &self.rt),
            ("--subject", &self.subject),
            ("--set", &self.set),
            ("--by", &self.by),
            ("--decimal", &self.decimal),
            ("--encoding", &self.encoding),
        ];
        let values = (menus
            .into_iter()
            .map(|(option, value)| (option, value.as_str())))
        .chain(self.conditions().map(|test| ("--where", test)))
        .filter(|(_, value)| !value.is_empty());
        let flags = [
            ("--pool", self.pool),
            ("--keep-all", self.keep_all),
            ("--no-fold", self.no_fold),
            ("--plan", self.plan),
        ];
        let flags = flags
            .into_iter()
            .filter_map(|(flag, is_on)| is_on.then_some(flag));
        values
            .flat_map(<[&str; 2]>::from)
            .chain(flags)
            .map(str::to_owned)
    }
}

#[derive(Serialize, Tsify)]
pub struct Headings {
    sheets: Vec<String>,
    columns: Vec<String>,
    angle: Option<String>,
    rt: Option<String>,
    subject: Option<String>,
    set: Option<String>,
}

/// What the menus can offer, if the table can be opened at all. If not, [`fit()`] says why.
#[wasm_bindgen]
pub fn headings(file: Ts<NamedFile>, choices: Ts<Choices>) -> Result<Option<Ts<Headings>>> {
    let request = choices.to_rust()?.request()?;
    let Ok(found) = table::headings(&file.to_rust()?.bytes, &request.table) else {
        return Ok(None);
    };
    let table::Headings {
        sheets,
        columns,
        angle,
        rt,
        subject,
        set,
        ..
    } = found;
    Ok(Some(
        Headings {
            sheets,
            columns,
            angle,
            rt,
            subject,
            set,
        }
        .into_ts()?,
    ))
}

#[wasm_bindgen]
pub fn fit(files: Vec<Ts<NamedFile>>, choices: Ts<Choices>) -> Result<Ts<Outcome>> {
    let choices = choices.to_rust()?;
    let request = choices.request()?;
    let files = files
        .iter()
        .map(|file| Ok(file.to_rust()?))
        .collect::<Result<Vec<_>>>()?;
    let named = files
        .iter()
        .map(|file| (file.name.as_str(), file.bytes.as_slice()));
    let results = request.run(named, &Cancel::default())?;
    let mut words = vec!["fit".to_owned()];
    words.extend(
        files
            .iter()
            .map(|file| file.name.clone())
            .chain(choices.words()),
    );
    let provenance = Provenance::fit(command(&words)?, &request, &results);
    let report = Report::table_fit(&results, provenance.clone());
    Ok(Outcome::new(
        &Recorded {
            results: &results,
            provenance,
        },
        &report,
    )
    .into_ts()?)
}
