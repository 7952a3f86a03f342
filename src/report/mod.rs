//! Results as people read them: tables, figures and pages.
//!
//! ```
//! use xval::report::{Provenance, Report, Results};
//! use xval::stats::simulate::Options;
//!
//! let options = Options { subjects: 500, ..Options::default() };
//! let simulation = options.run(|_subjects| ())?;
//! assert!(simulation.text().contains("Table 2") && simulation.to_csv().starts_with("source,noise"));
//!
//! let provenance = Provenance::simulation("xval simulate --subjects 500", &options);
//! let report = Report::simulation(&simulation, provenance);
//! assert!(report.to_html().contains("Table 2"));
//! let figure = report.figures().into_iter().find(|figure| figure.name == "figure-1").unwrap();
//! assert!(figure.to_png().starts_with(b"\x89PNG"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod block;
mod charts;
mod figure;
pub(crate) mod fit;
mod html;
mod pages;
mod provenance;
mod results;
pub(crate) mod tables;
pub(crate) mod text;

use block::Block;
pub use figure::Figure;
pub use fit::{ConditionFit, FitError, FitRequest, TableFit};
pub use provenance::{Fingerprint, Provenance};
pub use results::{Csv, Recorded, Results};

/// A run's tables and figures, with the record of how to repeat it.
pub struct Report {
    title: String,
    blocks: Vec<Block>,
    provenance: Provenance,
}

impl Report {
    /// One self-contained page.
    pub fn to_html(&self) -> String {
        html::Html(self).to_string()
    }

    /// The page's figures, in order.
    pub fn figures(&self) -> Vec<&Figure> {
        self.blocks.iter().flat_map(Block::figures).collect()
    }

    /// Each figure's name, title and caption, then how to repeat the run, as plain text.
    pub fn captions(&self) -> String {
        let caption = |figure: &Figure| {
            Block::Text(format!(
                "[{}]\n{}. {}",
                figure.name, figure.title, figure.caption
            ))
        };
        block::plain(
            self.figures()
                .into_iter()
                .map(caption)
                .chain(self.provenance.blocks()),
        ) + "\n"
    }

    /// The names of the figures that a text from [`captions`](Self::captions) describes.
    pub fn figure_names(captions: &str) -> impl Iterator<Item = &str> {
        let is_name = |name: &&str| name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'-');
        captions
            .lines()
            .filter_map(|line| line.strip_prefix('[')?.strip_suffix(']'))
            .filter(is_name)
    }
}
