//! `--report` and `--figures`, and the delivery of a study's results in every form asked for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use rayon::prelude::*;

use super::command_line;
use super::options::Jobs;
use super::output::FormatOption;
use super::output_file::OutputFile;
use super::progress;
use crate::report::{Provenance, Recorded, Report, Results};

const CAPTIONS: &str = "captions.txt";

#[derive(Args)]
pub(super) struct ReportOptions {
    /// Also write the tables and figures as one page that can be sent to a colleague
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    /// Also write each figure as SVG and PNG into this folder, with the captions
    #[arg(long, value_name = "DIR")]
    figures: Option<PathBuf>,
}

/// Places known to be writable.
pub(super) struct Destinations {
    page: Option<OutputFile>,
    /// The folder, and the file of captions in it.
    figures: Option<(PathBuf, OutputFile)>,
}

impl ReportOptions {
    /// Call this before the work starts.
    pub fn check(&self) -> anyhow::Result<Destinations> {
        let folder = |path: &PathBuf| {
            ensure!(
                path.is_dir() || !path.exists(),
                "can't write the figures to {}: it is not a folder",
                path.display()
            );
            fs::create_dir_all(path)
                .with_context(|| format!("can't make the folder {}", path.display()))?;
            Ok((path.clone(), OutputFile::check(&path.join(CAPTIONS))?))
        };
        // The folder comes first, since the page may be meant to go in it.
        let figures = self.figures.as_ref().map(folder).transpose()?;
        let page = |path: &Path| {
            let place = |path: &Path| {
                fs::canonicalize(path)
                    .or_else(|_| std::path::absolute(path))
                    .ok()
            };
            let uses = command_line::paths()
                .iter()
                .filter(|other| place(other) == place(path))
                .count();
            ensure!(
                uses <= 1,
                "can't write the report to {}: the command already uses that file",
                path.display()
            );
            OutputFile::check(path)
        };
        Ok(Destinations {
            page: self.report.as_deref().map(page).transpose()?,
            figures,
        })
    }
}

impl Destinations {
    /// Writes the files and prints the results. Neither is lost if the other fails.
    pub fn deliver<R: Results>(
        &self,
        output: &FormatOption,
        jobs: &Jobs,
        results: &R,
        provenance: Provenance,
        report: impl FnOnce(Provenance) -> Report,
    ) -> anyhow::Result<()> {
        let saved = match self {
            Destinations {
                page: None,
                figures: None,
            } => Ok(()),
            _ => self.save(&report(provenance.clone()), jobs),
        };
        saved.and(output.print(&Recorded {
            results,
            provenance,
        }))
    }

    fn save(&self, report: &Report, jobs: &Jobs) -> anyhow::Result<()> {
        if let Some(page) = &self.page {
            page.write(report.to_html())?;
        }
        let Some((folder, captions)) = &self.figures else {
            return Ok(());
        };
        let figures = report.figures();
        let bar = progress::bar(figures.len() as u64, "figures");
        let write =
            |name: String, contents: &[u8]| OutputFile::check(&folder.join(name))?.write(contents);
        jobs.install(|| {
            figures.par_iter().try_for_each(|figure| {
                write(format!("{}.svg", figure.name), figure.to_svg().as_bytes())?;
                write(format!("{}.png", figure.name), &figure.to_png()).map(|()| bar.inc(1))
            })
        })??;
        captions.write(report.captions())
    }
}
