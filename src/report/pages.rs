//! What each command's report holds, and in what order.

use super::block::Block::{self, Code, Finding, Folded, Heading, Text};
use super::charts;
use super::{Provenance, Report, tables};
use crate::harness::study::{EmulatedSelection, Listing, Replay, Verdict};
use crate::stats::selection::Selection;
use crate::stats::simulate::Simulation;
use crate::stats::{Cell, Specimen};

pub(super) const METHOD: &str = "People take longer to compare two shapes the further one is rotated. Is response time a straight line in the \
    angle, or flat up to a threshold? The threshold model contains the line, so it fits the data that it was estimated from at least \
    as well, whichever is true. Cross-validation scores both models on fresh data instead.";
const SIMULATED: &str = "Each simulated subject gives two sets of times from a known source, with normal noise. Both models are fitted \
    to the first set, the estimator, and scored on it (the conventional fit) and on the second, the criterion (the cross-validation fit).";
pub(super) const PAPER: &str = "The method is from C. E. Collyer, “Goodness-of-fit patterns in a computer cross-validation procedure comparing a linear \
    and a threshold model”, Behavior Research Methods, Instruments, & Computers 18, 618 (1986), doi:10.3758/BF03201437.";
const POST: &str = "x1 and x2 are uniform on (0, 1), and y is x1, plus any effect of x2, plus standard normal noise. The design is that of the \
    blog post “Comparing model selection methods” (2 December 2011). As there, cv draws new folds for each model; cv-shared gives both the same folds.";

impl Report {
    /// The report of a replay that ran these listings.
    pub fn replay(replay: &Replay, listings: &[Listing], provenance: Provenance) -> Report {
        let example = &replay.example;
        let screen = format!(
            "The screen after the first block of the {} source at SD {}, as the emulated machine displayed it.",
            example.subject.source,
            super::text::short_number(example.subject.noise),
        );
        let mut blocks = Vec::from_iter(tables::replay::reuse(replay).map(Finding));
        blocks.push(Text(tables::replay::size(replay)));
        blocks.extend(verdict(&replay.verdict));
        blocks.extend(study(&replay.cells, true, replay.specimen()));
        blocks.extend([
            Heading("On the Apple II+".into()),
            Block::Figure(charts::screen(&example.picture, screen)),
        ]);
        blocks.extend(tables::replay::precision(replay).map(Text));
        blocks.push(Text(
            "The paper prints no listing, so the built-in programs are reconstructions.".into(),
        ));
        blocks.extend(listings.iter().filter_map(built_in_listing));
        Report {
            title: tables::replay::title(replay).into(),
            blocks,
            provenance,
        }
    }

    /// The report of a simulation.
    pub fn simulation(simulation: &Simulation, provenance: Provenance) -> Report {
        let design = &simulation.options.design;
        let mut blocks = vec![Text(tables::simulation::size(simulation))];
        blocks.extend(
            simulation
                .scan
                .as_ref()
                .map(|scan| Finding(tables::simulation::scan(scan))),
        );
        blocks.extend(study(
            &simulation.paper_cells(),
            design.is_papers(),
            Some(&simulation.example),
        ));
        blocks.extend([
            Heading("Beside other methods".into()),
            Block::Figure(charts::simulation::methods(simulation)),
            tables::simulation::methods(simulation),
        ]);
        if let Some(scan) = &simulation.scan {
            blocks.extend([
                Heading("How little noise is enough".into()),
                Block::Figure(charts::simulation::scan(scan)),
            ]);
        }
        if let Some(versus) = &simulation.versus_paper {
            blocks.extend(tables::versus_paper::blocks(versus, true));
        }
        if !design.is_papers() {
            let file = toml::to_string(design).expect("a design is a table of numbers");
            blocks.extend([
                Heading("The design, as a file for --design".into()),
                Code(file),
            ]);
        }
        Report {
            title: "Can cross-validation tell a threshold from a line?".into(),
            blocks,
            provenance,
        }
    }

    /// The report of a comparison of selection methods.
    pub fn selection(selection: &Selection, provenance: Provenance) -> Report {
        Report::of_selection(selection, false, provenance)
    }

    fn of_selection(selection: &Selection, is_edited: bool, provenance: Provenance) -> Report {
        let [heading, table] = tables::selection::blocks(selection, is_edited);
        let mut blocks = vec![heading];
        blocks.extend((!is_edited).then(|| Text(POST.into())));
        blocks.extend([
            Block::Figure(charts::selection::rates(selection, is_edited)),
            table,
        ]);
        Report {
            title: "Comparing model selection methods".into(),
            blocks,
            provenance,
        }
    }

    /// The same, for a comparison that ran this listing on the machine.
    pub fn emulated_selection(
        emulated: &EmulatedSelection,
        program: &Listing,
        provenance: Provenance,
    ) -> Report {
        let mut report = Report::of_selection(&emulated.selection, program.is_edited(), provenance);
        let screen = "The screen after the first block, as the emulated machine displayed it.";
        let reuse = tables::selection::reuse(emulated).map(Finding);
        report
            .blocks
            .splice(1..1, reuse.into_iter().chain(verdict(&emulated.verdict)));
        report.blocks.extend([
            Heading("On the Apple II+".into()),
            Block::Figure(charts::screen(&emulated.picture, screen.into())),
        ]);
        report.blocks.extend(built_in_listing(program));
        report
    }
}

/// What a replay and a simulation share. Without an example, nothing is claimed of how subjects were drawn.
fn study(cells: &[Cell], beside_paper: bool, example: Option<&Specimen>) -> Vec<Block> {
    let mut blocks = vec![Heading("The question".into()), Text(METHOD.into())];
    blocks.extend(example.map(|_| Text(SIMULATED.into())));
    blocks.push(Text(PAPER.into()));
    blocks.extend(example.map(|example| Block::Figure(charts::study::specimen(example))));
    blocks.push(Heading("Mean fits".into()));
    blocks.extend(tables::study::fits(cells, beside_paper));
    blocks.push(Heading("Which model wins".into()));
    let figures = charts::study::against_noise(cells)
        .into_iter()
        .chain([charts::study::fit_patterns(cells)]);
    blocks.extend(figures.map(Block::Figure));
    blocks.push(Folded(
        "The numbers behind the figures".into(),
        tables::study::behind_figures(cells),
    ));
    blocks
}

fn verdict(verdict: &Verdict) -> impl Iterator<Item = Block> {
    let first = verdict
        .first_difference
        .as_ref()
        .map(|first| Code(format!("The first is in {first}")));
    (tables::replay::edits(verdict).map(Finding).into_iter())
        .chain([Finding(tables::replay::verdict(verdict))])
        .chain(first)
}

/// An edited listing is in the provenance.
fn built_in_listing(listing: &Listing) -> Option<Block> {
    (!listing.is_edited()).then(|| Block::listing(listing.name, listing.program.to_string()))
}
