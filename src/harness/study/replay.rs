//! Collyer's 1986 study, on the machine and on the twin.

use itertools::{Itertools, iproduct};
use serde::Serialize;

use super::block::{Block, Layout, Played};
use super::{FreshSeeds, Listing, Precision, Rig, StudyError, Verdict};
use crate::applesoft::{Real, Repeats, Rnd};
use crate::machine::video::Picture;
use crate::stats::{
    Cell, Design, Fits, Fitter, Model, Posterior, Scalar, Scores, Specimen, Tally, Twin,
};

/// A hundred times the paper's study. Only a run without seeding can be as large.
const MAX_SUBJECTS: u64 = 1_000_000;
/// Cycles allowed for a subject: some fifty times the need, which leaves room for edited listings.
const PATIENCE: u64 = 200_000_000;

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
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Replay {
    /// For a replay from power-on, how many of its random numbers were repeats.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<Repeats>,
    /// The machine's results for each source and noise level.
    pub cells: Vec<Cell>,
    /// The paper's Figure 2, where both sources were run.
    pub posteriors: Vec<Posterior>,
    /// The comparison with the twin.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// What 40-bit arithmetic costs.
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
    /// The subject, as the twin drew it.
    #[serde(flatten)]
    pub subject: Specimen,
    /// The 24 rows of the Apple's screen.
    pub screen: Vec<String>,
    /// The same screen as pixels.
    #[serde(skip)]
    pub picture: Picture,
}

/// What the twin is told of a block.
struct Plan {
    source: Model,
    noise: f64,
    seed: u32,
    start: Rnd,
}

/// What is kept of a block.
struct Digest {
    tally: Option<Tally>,
    verdict: Verdict,
    precision: Precision,
    example: Option<Example>,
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
        self.check()?;
        let blocks = self.plan()?;
        let shown = blocks
            .iter()
            .min_by_key(|block| Specimen::remoteness(block.plan.source, block.plan.noise))
            .map(|block| block.number);
        let digest =
            |block: &Block<Plan>, played| Digest::of(block, played, shown == Some(block.number));
        let (digests, repeats) = match self.seeding {
            Seeding::PowerOn(byte) => (
                rig.play_in_turn(byte, &blocks, &LAYOUT, &progress, digest)?,
                Some(Rnd::power_on(byte).repeats(self.total_subjects() * Twin::DRAWS_PER_SUBJECT)),
            ),
            _ => (rig.play_apart(&blocks, &LAYOUT, &progress, digest)?, None),
        };
        let per_cell = self.blocks as usize;
        let cells: Vec<Cell> = (blocks
            .iter()
            .step_by(per_cell)
            .zip(digests.chunks(per_cell)))
        .filter_map(|(Block { plan, .. }, digests)| {
            let tally = digests
                .iter()
                .filter_map(|digest| digest.tally)
                .reduce(Tally::merge)?;
            Some(tally.summarise(plan.source, plan.noise))
        })
        .collect();
        Ok(Replay {
            repeats,
            posteriors: Posterior::of(&cells),
            cells,
            verdict: digests
                .iter()
                .map(|digest| &digest.verdict)
                .fold(Verdict::default(), Verdict::followed_by),
            precision: digests
                .iter()
                .map(|digest| digest.precision)
                .fold(Precision::default(), Precision::merge),
            blocks: self.blocks,
            subjects: self.subjects,
            seeding: self.seeding,
            block_seeds: blocks.iter().map(|block| block.plan.seed).collect(),
            example: digests
                .into_iter()
                .find_map(|digest| digest.example)
                .expect("one block is shown"),
        })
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

    fn plan(&self) -> Result<Vec<Block<'_, Plan>>, StudyError> {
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
                    answers: vec![
                        Real::literal(noise),
                        self.subjects.to_string(),
                        seed.to_string(),
                    ],
                    records: self.subjects,
                    patience: PATIENCE,
                    plan: Plan {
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

impl Digest {
    fn of(block: &Block<Plan>, played: Played<11>, is_shown: bool) -> Digest {
        let Plan {
            source,
            noise,
            start: mut rnd,
            ..
        } = block.plan;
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
        Digest {
            tally: Tally::of(played.records.iter().map(scores)),
            verdict,
            precision,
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
