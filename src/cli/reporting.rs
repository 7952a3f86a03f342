//! `--report` and `--figures`, and the delivery of a study's results in every form asked for.

use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;

use super::gate::{OutputFile, OutputFolder};
use super::options::Jobs;
use super::output::FormatOption;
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
    figures: Option<(OutputFolder, OutputFile)>,
}

impl ReportOptions {
    /// Call this before the work starts.
    pub fn check(&self) -> anyhow::Result<Destinations> {
        let folder = |path| {
            let folder = OutputFolder::check(path)?;
            let captions = folder.file(CAPTIONS)?;
            anyhow::Ok((folder, captions))
        };
        // The folder comes first, since the page may be meant to go in it.
        let figures = self.figures.as_deref().map(folder).transpose()?;
        Ok(Destinations {
            page: self.report.as_deref().map(OutputFile::check).transpose()?,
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
        let saved = self.save(|| report(provenance.clone()), jobs);
        saved.and(output.print(&Recorded {
            results,
            provenance,
        }))
    }

    /// Writes the files, if any are wanted.
    pub fn save(&self, report: impl FnOnce() -> Report, jobs: &Jobs) -> anyhow::Result<()> {
        if self.page.is_none() && self.figures.is_none() {
            return Ok(());
        }
        let report = report();
        if let Some(page) = &self.page {
            page.write(report.to_html())?;
        }
        let Some((folder, captions)) = &self.figures else {
            return Ok(());
        };
        let figures = report.figures();
        let files = |name: &str| {
            let file = |extension| folder.file(&format!("{name}.{extension}"));
            anyhow::Ok([file("svg")?, file("png")?])
        };
        let claimed = figures.iter().map(|figure| files(&figure.name));
        let claimed = claimed.collect::<anyhow::Result<Vec<_>>>()?;
        // The gate refuses the names that were just claimed, and any other that is not ours to delete.
        let earlier = folder.earlier_text(CAPTIONS).unwrap_or_default();
        let outdated = Report::figure_names(&earlier).flat_map(files);
        outdated.flatten().try_for_each(|file| file.remove())?;

        let bar = progress::bar(figures.len() as u64, "figures");
        jobs.install(|| {
            let pairs = figures.par_iter().zip(&claimed);
            pairs.try_for_each(|(figure, [svg, png])| {
                svg.write(figure.to_svg())?;
                png.write(figure.to_png()).map(|()| bar.inc(1))
            })
        })??;
        captions.write(report.captions())
    }
}
