//! The replay of the 1986 study.

use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::{Context, ensure};
use js_sys::{Date, Function, Uint8Array};
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::JsValue;
use wasm_bindgen::prelude::wasm_bindgen;
use xval::harness::study::{Listing, ReplayOptions, Rig, Seeding};
use xval::machine::video::Picture;
use xval::machine::{Config, Machine, Rom};
use xval::report::{Provenance, Recorded, Report};
use xval::stats::Model;
use xval::{Cancel, harness};

use crate::files::NamedFile;
use crate::{Outcome, Result, command, rgba};

/// Milliseconds between pictures of the machine at work.
const GLIMPSE: u64 = 100;

/// A study as the form writes it. An empty source is both, and an empty seed is none.
#[derive(Serialize, Deserialize, Tsify)]
pub struct Design {
    source: String,
    noise: String,
    blocks: String,
    subjects: String,
    seed: String,
}

#[derive(Serialize, Tsify)]
pub struct Replayed {
    agrees: bool,
    verdict: String,
    /// The screen at the end of one block.
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pixels: Vec<u8>,
    outcome: Outcome,
}

fn parse<T: FromStr>(text: &str, demand: &str) -> anyhow::Result<T> {
    let parsed = text.trim().parse().ok();
    parsed.with_context(|| format!("{demand}, not {text:?}"))
}

impl Design {
    fn options(&self) -> anyhow::Result<ReplayOptions> {
        let mut options = ReplayOptions {
            blocks: parse(&self.blocks, "the blocks must be a whole number")?,
            subjects: parse(&self.subjects, "the subjects must be a whole number")?,
            ..ReplayOptions::default()
        };
        match self.source.as_str() {
            "linear" => options
                .sources
                .retain(|(source, _)| *source == Model::Linear),
            "threshold" => options
                .sources
                .retain(|(source, _)| *source == Model::Threshold),
            _ => {}
        }
        let levels = self
            .noise
            .split([' ', ';'])
            .map(|level| level.trim_end_matches(','));
        let level = |text: &str| {
            // 42,5 may be one number or two.
            ensure!(
                !text.contains(','),
                "write the noise levels with decimal points, and with a space after each comma"
            );
            parse(text, "the noise must be a number")
        };
        options.noise = levels
            .filter(|text| !text.is_empty())
            .map(level)
            .collect::<anyhow::Result<_>>()?;
        if !self.seed.trim().is_empty() {
            options.seeding =
                Seeding::Shuffled(parse(&self.seed, "the seed must be a whole number")?);
        }
        Ok(options)
    }

    fn of(options: &ReplayOptions) -> Self {
        Self {
            source: match options.sources[..] {
                [(Model::Linear, _)] => "linear".into(),
                [(Model::Threshold, _)] => "threshold".into(),
                _ => String::new(),
            },
            noise: Vec::from_iter(options.noise.iter().map(f64::to_string)).join(", "),
            blocks: options.blocks.to_string(),
            subjects: options.subjects.to_string(),
            seed: match options.seeding {
                Seeding::Shuffled(seed) => seed.to_string(),
                _ => String::new(),
            },
        }
    }

    fn settings(self) -> [(&'static str, String); 5] {
        [
            ("--source", self.source),
            ("--noise", self.noise.replace(' ', "")),
            ("--blocks", self.blocks),
            ("--subjects", self.subjects),
            ("--seed", self.seed),
        ]
    }
}

#[wasm_bindgen(js_name = papersDesign)]
pub fn papers_design() -> Result<Ts<Design>> {
    Ok(Design::of(&ReplayOptions::default()).into_ts()?)
}

fn pixels(machine: &Machine) -> Vec<u8> {
    rgba(&Picture::new(
        machine.memory(),
        machine.video_switches(),
        false,
    ))
}

/// The screen of a machine that has listed the part of the program that fits the models.
#[wasm_bindgen]
pub fn poster() -> Result<Vec<u8>> {
    let mut machine = harness::boot(&Rom::built_in(), Config::default())?;
    harness::load(&mut machine, &Listing::replay(Model::Linear).program)?;
    machine.type_keys("HOME\nLIST 4040,4130\n");
    machine.run_for(10_000_000);
    Ok(pixels(&machine))
}

fn run(options: &ReplayOptions, watch: impl Fn(&Machine) + Sync) -> Result<Ts<Replayed>> {
    let rig = Rig::default();
    let replay = options.run_watched(&rig, &Cancel::default(), watch)?;
    let defaults = Design::of(&ReplayOptions::default()).settings();
    let changed = Design::of(options)
        .settings()
        .into_iter()
        .filter(|setting| !defaults.contains(setting));
    let mut words = vec!["replay".to_owned()];
    words.extend(changed.flat_map(|(option, value)| [option.to_owned(), value]));
    let provenance = Provenance::replay(command(&words)?, options, &rig.rom);
    let listings = Vec::from_iter(options.sources.iter().map(|(_, listing)| listing.clone()));
    let report = Report::replay(&replay, &listings, provenance.clone());
    let disagreement = replay.verdict.disagreement();
    let replayed = Replayed {
        agrees: disagreement.is_none(),
        verdict: disagreement.unwrap_or_else(|| replay.verdict.to_string()),
        pixels: rgba(&replay.example.picture),
        outcome: Outcome::new(
            &Recorded {
                results: &replay,
                provenance,
            },
            &report,
        ),
    };
    Ok(replayed.into_ts()?)
}

/// Now and then it calls `show` with the subjects done, their total, and the Apple's screen.
#[wasm_bindgen]
pub fn replay(design: Ts<Design>, show: &Function) -> Result<Ts<Replayed>> {
    let options = design.to_rust()?.options()?;
    let total = options.total_subjects();
    let (done, shown_at) = (AtomicU64::new(0), AtomicU64::new(0));
    run(&options, |machine| {
        let (done, now) = (done.fetch_add(1, Relaxed) + 1, Date::now() as u64);
        if done == total || now.abs_diff(shown_at.load(Relaxed)) >= GLIMPSE {
            shown_at.store(now, Relaxed);
            let [done, total] = [done, total].map(|count| JsValue::from(count as f64));
            _ = show.call3(
                &JsValue::NULL,
                &done,
                &total,
                &Uint8Array::from(&pixels(machine)[..]),
            );
        }
    })
}

/// One block of the linear source, with the machine running this listing in place of ours.
#[wasm_bindgen(js_name = replayListing)]
pub fn replay_listing(file: Ts<NamedFile>) -> Result<Ts<Replayed>> {
    let listing = Listing {
        program: file.to_rust()?.source()?.into_program(),
        ..Listing::replay(Model::Linear)
    };
    let options = ReplayOptions {
        sources: vec![(Model::Linear, listing)],
        noise: vec![425.0],
        blocks: 1,
        ..ReplayOptions::default()
    };
    run(&options, |_| ())
}
