//! The paper's closing advice, applied to the verdict: simulate the study before running it.

mod pilot;

use itertools::Itertools;
use rand::RngExt;
use serde::Serialize;

use super::{ANGLES_FOR_A_THRESHOLD, Cohort, Error, ShapeVerdict, judge_all};
use crate::stats::parallel::reduce_chunks;
use crate::stats::random::Stream;
use crate::{Cancel, Cancelled};
use pilot::Person;

const POWER: f64 = 0.8;
/// No more trials an angle, or people, than this are tried.
const MOST: usize = 1000;
/// Nor a study with more trials in all, unless the pilot has half as many.
const MOST_TRIALS: usize = 100_000;
/// The work for each rate, counted in simulated trials, and shared among 100 to 1,000 studies.
const BUDGET: usize = 20_000_000;

/// What to plan for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct PlanOptions {
    /// The threshold to be found. The default is the pilot's own, or else the angle nearest a quarter of the way up.
    pub threshold: Option<f64>,
}

/// A curve that might be the truth. Each starts at the pilot's level and rises at the pilot's rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum TrueShape {
    /// A straight line.
    Line,
    /// Level up to the threshold, then rising from that corner.
    Hinge,
    /// Level up to the threshold, then on the line.
    Step,
    /// A parabola that starts level and ends where the line does.
    BendsUp,
    /// A parabola that ends level, where the line ends.
    BendsDown,
}

/// What a study like the pilot would find.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Forecast {
    /// The threshold that was planned for.
    pub threshold: f64,
    /// The pilot's people whose noise could be measured.
    pub people: usize,
    /// Their mean number of trials at an angle.
    pub trials: f64,
    /// Studies simulated for each rate at the pilot's size.
    pub simulations: usize,
    /// For each true shape, at the pilot's size.
    pub rates: Vec<VerdictRates>,
    /// How often the hinge is to be found.
    pub power: f64,
    /// Trials an angle, with the pilot's people. `None` if there are too few angles for any number to do.
    pub trials_needed: Option<Needed>,
    /// People, with the pilot's trials.
    pub people_needed: Option<Needed>,
}

/// The share of studies that get each verdict.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct VerdictRates {
    /// What was true.
    pub truth: TrueShape,
    /// [`ShapeVerdict::Threshold`].
    pub threshold: f64,
    /// [`ShapeVerdict::BendsUp`].
    pub bends_up: f64,
    /// [`ShapeVerdict::BendsDown`].
    pub bends_down: f64,
    /// [`ShapeVerdict::Line`].
    pub line: f64,
    /// [`ShapeVerdict::TooFewAngles`].
    pub too_few_angles: f64,
}

/// The least size that finds the hinge often enough, or the largest that was tried.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Needed {
    /// Trials an angle, or people.
    pub count: usize,
    /// How often that many found it.
    pub power: f64,
    /// Whether that is often enough.
    pub is_enough: bool,
}

impl TrueShape {
    const ALL: [Self; 5] = [
        Self::Line,
        Self::Hinge,
        Self::Step,
        Self::BendsUp,
        Self::BendsDown,
    ];

    /// As it is written in JSON and CSV.
    pub fn name(self) -> &'static str {
        ["line", "hinge", "step", "bends-up", "bends-down"][self as usize]
    }

    fn height(self, angle: f64, threshold: f64, [low, high]: [f64; 2]) -> f64 {
        let run = angle - low;
        match self {
            Self::Line => run,
            Self::Hinge => (angle - threshold).max(0.0),
            Self::Step => {
                if angle > threshold {
                    run
                } else {
                    0.0
                }
            }
            Self::BendsUp => run * run / (high - low),
            Self::BendsDown => run * (2.0 - run / (high - low)),
        }
    }
}

impl VerdictRates {
    /// The share that get this verdict.
    pub fn of(&self, verdict: ShapeVerdict) -> f64 {
        [
            self.threshold,
            self.bends_up,
            self.bends_down,
            self.line,
            self.too_few_angles,
        ][verdict as usize]
    }
}

struct Simulator<'a> {
    people: Vec<Person>,
    threshold: f64,
    range: [f64; 2],
    /// How many different ones there are.
    angles: usize,
    stream: Stream,
    cancel: &'a Cancel,
}

/// What differs from the pilot.
#[derive(Clone, Copy)]
enum Size {
    Pilots,
    Trials(usize),
    People(usize),
}

impl Cohort {
    pub(crate) fn plan(&self, options: &PlanOptions, cancel: &Cancel) -> Result<Forecast, Error> {
        let (angles, found) = (&self.angles, self.judge().shape.threshold);
        let range @ [low, high] = [angles[0], angles[angles.len() - 1]];
        let from_quarter = |angle: f64| (angle - low - (high - low) / 4.0).abs();
        let inner = angles[1..angles.len() - 1].iter().copied();
        let usual = inner.min_by(|&one, &other| from_quarter(one).total_cmp(&from_quarter(other)));
        let threshold = options
            .threshold
            .or(found)
            .or(usual)
            .unwrap_or(low.midpoint(high));
        if !(low..high).contains(&threshold) {
            return Err(Error::ThresholdOutOfRange { threshold, range });
        }
        let pilots_shape = |angle| TrueShape::Hinge.height(angle, found.unwrap_or(low), range);
        let people = pilot::people(&self.in_overall().collect_vec(), pilots_shape);
        if people.is_empty() {
            return Err(Error::NoNoise);
        }
        let simulator = Simulator {
            people,
            threshold,
            range,
            angles: angles.len(),
            stream: Stream::new(self.options.seed),
            cancel,
        };

        let count = simulator.people.len();
        let trials =
            simulator.trials(Size::Pilots) as f64 / simulator.trials(Size::Trials(1)) as f64;
        let needed = |size, start| {
            (angles.len() >= ANGLES_FOR_A_THRESHOLD)
                .then(|| simulator.needed(size, start))
                .transpose()
        };
        Ok(Forecast {
            threshold,
            people: count,
            trials,
            simulations: simulator.studies(Size::Pilots),
            rates: TrueShape::ALL
                .iter()
                .map(|&truth| simulator.rates(truth, Size::Pilots))
                .try_collect()?,
            power: POWER,
            trials_needed: needed(Size::Trials, trials.round() as usize)?,
            people_needed: needed(Size::People, count)?,
        })
    }
}

impl Simulator<'_> {
    /// In a whole study.
    fn trials(&self, size: Size) -> usize {
        let sum = |of: fn(&Person) -> usize| self.people.iter().map(of).sum::<usize>();
        match size {
            Size::Pilots => sum(Person::trials),
            Size::Trials(each) => each * sum(Person::angles),
            Size::People(count) => {
                (count as f64 / self.people.len() as f64 * sum(Person::trials) as f64) as usize
            }
        }
    }

    fn studies(&self, size: Size) -> usize {
        // Judging takes time for each person's mean, and more for each different angle.
        let means = match size {
            Size::People(count) => count * self.people[0].angles(),
            _ => self.trials(Size::Trials(1)),
        };
        (BUDGET / (self.trials(size) + 10 * means + 100 * self.angles)).clamp(100, 1000)
    }

    fn rates(&self, truth: TrueShape, size: Size) -> Result<VerdictRates, Cancelled> {
        let (people, trials) = match size {
            Size::Pilots => (self.people.len(), None),
            Size::Trials(each) => (self.people.len(), Some(each)),
            Size::People(count) => (count, None),
        };
        let study = |number: u64, _| {
            let mut rng = self.stream.branch(number).rng();
            let shape = |angle| truth.height(angle, self.threshold, self.range);
            let person = |_| {
                self.people[rng.random_range(0..self.people.len())]
                    .simulate(shape, trials, &mut rng)
            };
            let verdict = judge_all(&(0..people).map(person).collect_vec())
                .shape
                .verdict;
            ShapeVerdict::ALL.map(|each| usize::from(each == verdict))
        };
        let add = |one: [usize; 5], other: [usize; 5]| {
            std::array::from_fn(|index| one[index] + other[index])
        };
        let studies = self.studies(size);
        let counts = reduce_chunks(studies as u64, 1, self.cancel, &study, &add)?;
        let [threshold, bends_up, bends_down, line, too_few_angles] =
            counts.map(|count| count as f64 / studies as f64);
        Ok(VerdictRates {
            truth,
            threshold,
            bends_up,
            bends_down,
            line,
            too_few_angles,
        })
    }

    /// Doubles from the pilot's size until it is enough, then halves the gap to within a twentieth.
    fn needed(&self, size: fn(usize) -> Size, start: usize) -> Result<Needed, Cancelled> {
        let attempt = |count| {
            let power = self.rates(TrueShape::Hinge, size(count))?.threshold;
            Ok(Needed {
                count,
                power,
                is_enough: power >= POWER,
            })
        };
        let most = (MOST_TRIALS / self.trials(size(1)))
            .min(MOST)
            .max(2 * start);
        let (mut too_few, mut best) = (0, attempt(start)?);
        while !best.is_enough && best.count < most {
            (too_few, best) = (best.count, attempt(most.min(2 * best.count))?);
        }
        while best.is_enough && best.count - too_few > (best.count / 20).max(1) {
            match attempt(too_few.midpoint(best.count))? {
                fewer if fewer.is_enough => best = fewer,
                fewer => too_few = fewer.count,
            }
        }
        Ok(best)
    }
}
