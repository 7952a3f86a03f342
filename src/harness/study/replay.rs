//! Collyer's 1986 study, on the machine and on the twin.

use itertools::{Itertools, iproduct};
use serde::Serialize;

use super::block::{Block, Layout, Played, Player};
use super::{FreshSeeds, Listing, Precision, Rig, StudyError, Verdict};
use crate::Cancel;
use crate::applesoft::{Real, Repeats, Rnd};
use crate::harness::recording::{Labels, RndStart, Rows, Spool, Table};
use crate::machine::Machine;
use crate::machine::video::Picture;
use crate::stats::{
    Cell, Design, Fits, Fitter, Model, Posterior, Scalar, Scores, Specimen, Tally, Twin,
};

/// A hundred times the paper's study. Only a run without seeding can be as large.
const MAX_SUBJECTS: u64 = 1_000_000;
/// Cycles allowed for a subject: some fifty times the need, which leaves room for edited listings.
const MAX_CYCLES_A_SUBJECT: u64 = 200_000_000;

const LAYOUT: Layout<11> = Layout {
    record: "subject",
    quantities: [
        ("LS", "line's slope"),
        ("LI", "line's intercept"),
        ("TK", "threshold model's level"),
        ("TT", "threshold"),
        ("TS", "threshold model's slope"),
        ("TI", "threshold model's intercept"),
        ("L1", "line's conventional fit"),
        ("T1", "threshold model's conventional fit"),
        ("L2", "line's cross-validation fit"),
        ("T2", "threshold model's cross-validation fit"),
        ("R", "correlation of the sets"),
    ],
};

/// The same in a table of subjects, named as a simulation names them.
const HEADINGS: [&str; 11] = [
    "linear_slope",
    "linear_intercept",
    "threshold_level",
    "threshold",
    "threshold_slope",
    "threshold_intercept",
    "conv_linear",
    "conv_threshold",
    "cv_linear",
    "cv_threshold",
    "set_r",
];
/// The arrays of a subject's times, from element 1 on, and their headings.
const TIMES: [(&str, &str); 2] = [("E()", "estimator"), ("C()", "criterion")];

/// The twin's results in the order of [`LAYOUT`].
fn record(
    Fits {
        linear,
        threshold,
        scores,
        ..
    }: Fits<Real>,
) -> [Real; 11] {
    [
        linear.slope,
        linear.intercept,
        threshold.level,
        threshold.threshold,
        threshold.slope,
        threshold.intercept,
        scores.conv_linear,
        scores.conv_threshold,
        scores.cv_linear,
        scores.cv_threshold,
        scores.set_r,
    ]
}

fn scores(
    &[
        ..,
        conv_linear,
        conv_threshold,
        cv_linear,
        cv_threshold,
        set_r,
    ]: &[Real; 11],
) -> Scores {
    Scores {
        conv_linear,
        conv_threshold,
        cv_linear,
        cv_threshold,
        set_r,
    }
    .map(Real::to_f64)
}

/// What to replay. The default is the paper's whole study.
///
/// ```
/// use xval::harness::study::{ReplayOptions, Rig};
///
/// let options = ReplayOptions { noise: vec![425.0], blocks: 1, subjects: 3, ..Default::default() };
/// let replay = options.run(&Rig::default(), || ())?;
/// assert_eq!((replay.verdict.compared, replay.verdict.differing), (66, 0));
/// # Ok::<(), xval::harness::study::StudyError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct ReplayOptions {
    /// The source models, each with the listing to run for it. The twin never sees the listing.
    pub sources: Vec<(Model, Listing)>,
    /// The standard deviations of the noise. They are run in ascending order, each once.
    pub noise: Vec<f64>,
    /// Blocks in each cell.
    pub blocks: u64,
    /// Subjects in each block.
    pub subjects: u64,
    /// Where the random numbers come from.
    pub seeding: Seeding,
}

/// How `RND` is started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Seeding {
    /// Each block gets the lowest seed whose numbers are all fresh.
    InOrder,
    /// The same, with the seeds tried in an order that this number decides.
    Shuffled(u64),
    /// No seeding: the blocks share one stream, from a cold start with this last byte in the seed.
    PowerOn(u8),
}

/// The result of a replay.
#[derive(Clone, Debug, PartialEq)]
pub struct Replay {
    /// For a replay from power-on, the cycle that its random numbers fell into, unless an edited listing broke their sequence.
    pub repeats: Option<Repeats>,
    /// The machine's results for each source and noise level.
    pub cells: Vec<Cell>,
    /// The paper's Figure 2, where both sources were run.
    pub posteriors: Vec<Posterior>,
    /// The comparison with the twin.
    pub verdict: Verdict,
    /// What 40-bit arithmetic costs the twin. No format shows it if a listing was edited.
    pub precision: Precision,
    /// Blocks in each cell.
    pub blocks: u64,
    /// Subjects in each block.
    pub subjects: u64,
    /// How `RND` was started.
    pub seeding: Seeding,
    /// Each block's answer to `SEED?`, with which it can be run again by hand.
    pub block_seeds: Vec<u32>,
    /// A subject and a screen to show.
    pub example: Example,
}

/// The first subject of one block, and the screen at that block's end.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Example {
    /// The subject, as the twin drew it. No format shows it if a listing was edited.
    #[serde(flatten)]
    pub subject: Specimen,
    /// The 24 rows of the Apple's screen.
    pub screen: Vec<String>,
    /// The same screen as pixels.
    #[serde(skip)]
    pub picture: Picture,
}

/// What the twin is told of a block.
struct TwinInput {
    source: Model,
    noise: f64,
    seed: u32,
    start: Rnd,
}

/// What is kept of a block.
struct BlockSummary {
    tally: Option<Tally>,
    verdict: Verdict,
    precision: Precision,
    example: Option<Example>,
    rows: Option<Rows>,
}

impl Default for ReplayOptions {
    fn default() -> Self {
        ReplayOptions {
            sources: Model::BOTH
                .map(|source| (source, Listing::replay(source)))
                .into(),
            noise: Design::default().noise,
            blocks: 10,
            subjects: 100,
            seeding: Seeding::InOrder,
        }
    }
}

impl ReplayOptions {
    /// Runs the study on rayon's current threads. `progress` is called after each subject.
    pub fn run(&self, rig: &Rig, progress: impl Fn() + Sync) -> Result<Replay, StudyError> {
        self.run_watched(rig, &Cancel::default(), |_| progress())
    }

    /// The same, unless it is cancelled first. `watch` sees the machine after each subject.
    pub fn run_watched(
        &self,
        rig: &Rig,
        cancel: &Cancel,
        watch: impl Fn(&Machine) + Sync,
    ) -> Result<Replay, StudyError> {
        let (replay, _) = self.run_recorded(rig, None, cancel, watch)?;
        Ok(replay)
    }

    /// The same. Given a spool, it also makes a table of each subject's values and times, as the machine had them.
    pub fn run_recorded(
        &self,
        rig: &Rig,
        spool: Option<Spool>,
        cancel: &Cancel,
        watch: impl Fn(&Machine) + Sync,
    ) -> Result<(Replay, Option<Table>), StudyError> {
        self.check()?;
        let blocks = self.plan()?;
        let shown = blocks
            .iter()
            .min_by_key(|block| {
                Specimen::remoteness(block.twin_input.source, block.twin_input.noise)
            })
            .map(|block| block.number);
        let times = TIMES.map(|(array, _)| array);
        let probes = LAYOUT.probes(if spool.is_some() { &times } else { &[] });
        let player = Player {
            rig,
            layout: &LAYOUT,
            probes: &probes,
            spool: spool.as_ref(),
            cancel,
            watch: &watch,
        };
        let keep = |block: &Block<TwinInput>, played| {
            BlockSummary::of(block, played, shown == Some(block.number))
        };
        let (mut summaries, rnd) = match self.seeding {
            Seeding::PowerOn(byte) => player.in_turn(RndStart::PowerOn(byte), &blocks, keep)?,
            _ => player.apart(&blocks, keep)?,
        };
        let table = spool.map(|spool| {
            let rows = summaries
                .iter_mut()
                .filter_map(|summary| summary.rows.take());
            let runs = blocks.iter().map(Block::labels).zip(rows).collect();
            let headings = Labels {
                before: ["source", "noise", "block", "seed"]
                    .map(String::from)
                    .into(),
                after: Vec::new(),
            };
            Table::new(&probes, spool, headings, runs, subject_heading)
        });
        let verdicts = summaries.iter().map(|summary| &summary.verdict);
        let verdict = Verdict::of_study(
            verdicts,
            rig,
            self.sources.iter().map(|(_, listing)| listing),
            rnd,
        );
        Ok((self.summarise(&blocks, summaries, verdict), table))
    }

    fn summarise(
        &self,
        blocks: &[Block<TwinInput>],
        summaries: Vec<BlockSummary>,
        verdict: Verdict,
    ) -> Replay {
        let per_cell = self.blocks as usize;
        let cell = |(block, summaries): (&Block<TwinInput>, &[BlockSummary])| {
            let tallies = summaries.iter().filter_map(|summary| summary.tally);
            Some(
                tallies
                    .reduce(Tally::merge)?
                    .summarise(block.twin_input.source, block.twin_input.noise),
            )
        };
        let cells = blocks
            .iter()
            .step_by(per_cell)
            .zip(summaries.chunks(per_cell));
        let cells = cells.filter_map(cell).collect_vec();
        let repeats = match self.seeding {
            Seeding::PowerOn(byte) if verdict.rnd.seedings == 0 => {
                Some(Rnd::power_on(byte).repeats(verdict.rnd.draws))
            }
            _ => None,
        };
        Replay {
            repeats: repeats.filter(|repeats| repeats.repeated == verdict.rnd.repeated),
            posteriors: Posterior::of(&cells),
            cells,
            verdict,
            precision: (summaries.iter().map(|summary| summary.precision))
                .fold(Precision::default(), Precision::merge),
            blocks: self.blocks,
            subjects: self.subjects,
            seeding: self.seeding,
            block_seeds: blocks.iter().map(|block| block.twin_input.seed).collect(),
            example: (summaries.into_iter().find_map(|summary| summary.example))
                .expect("one block is shown"),
        }
    }

    /// The subjects in the whole study.
    pub fn total_subjects(&self) -> u64 {
        self.total_blocks().saturating_mul(self.subjects)
    }

    fn total_blocks(&self) -> u64 {
        self.blocks
            .saturating_mul((self.sources.len() * self.noise_levels().len()) as u64)
    }

    fn noise_levels(&self) -> Vec<f64> {
        self.noise
            .iter()
            .copied()
            .sorted_by(f64::total_cmp)
            .dedup()
            .collect()
    }

    fn check(&self) -> Result<(), StudyError> {
        let refuse = |reason: String| Err(StudyError::Options(reason));
        for &noise in &self.noise {
            if !(noise > 0.0 && noise.is_finite()) {
                return refuse(format!(
                    "the noise must be a number above zero, not {noise}"
                ));
            }
            if Real::from_constant(noise)
                .checked()
                .ok()
                .is_none_or(Real::is_zero)
            {
                return refuse(format!(
                    "a noise of {noise:E} is outside Applesoft's range, 3E-39 to 1.7E38"
                ));
            }
        }
        match self.total_subjects() {
            0 => refuse("a study needs at least one source, noise level, block and subject".into()),
            total if total > MAX_SUBJECTS && matches!(self.seeding, Seeding::PowerOn(_)) => {
                refuse(format!(
                    "a replay from power-on is limited to {MAX_SUBJECTS} subjects in all, not {total}"
                ))
            }
            _ => Ok(()),
        }
    }

    /// Each block's seed, and the state of `RND` at its first draw.
    fn starts(&self) -> Result<Vec<(u32, Rnd)>, StudyError> {
        let draws = self.subjects.saturating_mul(Twin::DRAWS_PER_SUBJECT);
        let shuffle = match self.seeding {
            Seeding::InOrder => None,
            Seeding::Shuffled(seed) => Some(seed),
            Seeding::PowerOn(byte) => {
                let stream =
                    std::iter::successors(Some(Rnd::power_on(byte)), |rnd| Some(rnd.after(draws)));
                return Ok(stream
                    .take(self.total_blocks() as usize)
                    .map(|rnd| (0, rnd))
                    .collect());
            }
        };
        let seeds = FreshSeeds::new(shuffle).take(self.total_blocks(), draws)?;
        Ok(seeds
            .into_iter()
            .map(|seed| (seed.get(), Rnd::seeded(seed)))
            .collect())
    }

    fn plan(&self) -> Result<Vec<Block<'_, TwinInput>>, StudyError> {
        let conditions = iproduct!(&self.sources, self.noise_levels(), 0..self.blocks);
        let blocks = (1..).zip(self.starts()?).zip(conditions);
        Ok(blocks
            .map(
                |((number, (seed, start)), (&(source, ref listing), noise, _))| Block {
                    number,
                    listing,
                    conditions: format!(
                        "{source} source, noise {}, seed {seed}",
                        Real::literal(noise)
                    ),
                    replies: vec![
                        Real::literal(noise),
                        self.subjects.to_string(),
                        seed.to_string(),
                    ],
                    records: self.subjects,
                    max_cycles_a_record: MAX_CYCLES_A_SUBJECT,
                    twin_input: TwinInput {
                        source,
                        noise,
                        seed,
                        start,
                    },
                },
            )
            .collect())
    }
}

impl Block<'_, TwinInput> {
    fn labels(&self) -> Labels {
        let TwinInput {
            source,
            noise,
            seed,
            ..
        } = self.twin_input;
        Labels {
            before: vec![
                source.to_string(),
                noise.to_string(),
                self.number.to_string(),
                seed.to_string(),
            ],
            after: Vec::new(),
        }
    }
}

/// What the table of subjects calls a recorded column, if it has it.
fn subject_heading(recorded: String) -> Option<String> {
    let names = LAYOUT
        .quantities
        .iter()
        .map(|&(name, _)| name)
        .zip(HEADINGS);
    let value = names
        .chain([("hit", "subject")])
        .find(|&(name, _)| name == recorded);
    let time = TIMES.iter().find_map(|(array, heading)| {
        let index: u16 = recorded
            .strip_prefix(array.trim_end_matches(')'))?
            .trim_end_matches(')')
            .parse()
            .ok()?;
        (index > 0).then(|| format!("{heading}_{index}"))
    });
    value.map(|(_, heading)| heading.to_owned()).or(time)
}

impl BlockSummary {
    fn of(block: &Block<TwinInput>, played: Played<11>, is_shown: bool) -> BlockSummary {
        let TwinInput {
            source,
            noise,
            start: mut rnd,
            ..
        } = block.twin_input;
        let design = Design::default();
        let wide: Fitter = design.fitter().expect("the paper's design can be fitted");
        let mut twin = Twin::new(source, noise);
        let mut precision = Precision::default();
        let mut first = None;
        let verdict = Verdict::of(block, &LAYOUT, &played, || {
            let fits = twin.next_subject(&mut rnd);
            let [estimator, criterion] = twin.sets();
            let narrow = fits.map(Real::to_f64);
            precision = precision.merge(Precision::of(&narrow, &wide.fit(&estimator, &criterion)));
            first.get_or_insert((estimator, criterion, narrow));
            record(fits)
        });
        BlockSummary {
            tally: Tally::of(played.records.iter().map(scores)),
            verdict,
            precision,
            rows: played.rows,
            example: first
                .filter(|_| is_shown)
                .map(|(estimator, criterion, fits)| Example {
                    subject: Specimen {
                        source,
                        noise,
                        angles: design.angles,
                        estimator,
                        criterion,
                        fits,
                    },
                    picture: played.picture,
                    screen: played.screen,
                }),
        }
    }
}
