//! Many people's means as one curve, whose precision comes from how those people differ.
//!
//! Each person is taken to be a line of their own plus a bend that all share. Where somebody lacks
//! an angle, that sum stands in, so that slow people who lack some angles don't bend the average.

use itertools::{Itertools, izip};

use super::{Curve, Moments, Summary, VarianceModel};

/// The spread of the people counts as much as the pooled noise once it has this many degrees of freedom.
const TRUST_IN_POOL: f64 = 6.0;
const MAX_ROUNDS: usize = 50;

/// The people's average.
pub(super) struct Group {
    pub curve: Curve,
    /// Each person's least-squares slope over all the angles. Their mean is the curve's slope.
    pub slopes: Vec<f64>,
}

/// For each person, the index of each of their angles, and what their time there adds to the mean's error.
#[derive(Clone)]
pub(super) struct Departures {
    people: Vec<Vec<(usize, f64)>>,
    freedom: f64,
}

impl Group {
    /// Of two or more people, each with two or more ascending angles.
    pub fn new(people: &[&[Summary]]) -> Self {
        let all = people.iter().copied().flatten();
        let angles = all
            .map(|at| at.angle.to_bits())
            .unique()
            .map(f64::from_bits)
            .sorted_by(f64::total_cmp)
            .collect_vec();
        let place = |at: &Summary| (angles.partition_point(|&angle| angle < at.angle), at.mean);
        let mut cells = people
            .iter()
            .map(|person| person.iter().map(place).collect_vec())
            .collect_vec();
        let blank = |&angle: &f64| Summary {
            angle,
            mean: 0.0,
            count: 0.0,
            squares: 0.0,
            freedom: 0.0,
        };
        let mut summaries = angles.iter().map(blank).collect_vec();
        for &(index, time) in cells.iter().flatten() {
            let at = &mut summaries[index];
            at.count += 1.0;
            at.mean += (time - at.mean) / at.count;
        }
        let weights = VarianceModel::new(&summaries)
            .spreads
            .into_iter()
            .map(f64::recip)
            .collect_vec();
        let (lines, bend) = separate(&cells, &summaries, &weights);

        let (size, plain) = (
            people.len() as f64,
            Moments::of(izip!(&angles, &bend).map(|(&x, &y)| [x, y, 1.0])),
        );
        let mut slopes = Vec::with_capacity(people.len());
        let mut shortfalls = vec![0.0; angles.len()];
        for (person, own) in izip!(&mut cells, &lines) {
            let (line, mut tilt) = (own.line(), 0.0);
            for (index, time) in person {
                let at = &mut summaries[*index];
                *time -= line.at(at.angle) + bend[*index];
                tilt += *time * (at.angle - plain.x) / plain.xx;
                shortfalls[*index] += *time / size;
                at.squares += *time * *time;
                at.freedom += left_by(own, at.angle, weights[*index]);
            }
            slopes.push(line.slope + plain.slope() + tilt);
        }
        let slope = lines.iter().map(Moments::slope).sum::<f64>() / size;
        let intercept = lines.iter().map(|own| own.line().intercept).sum::<f64>() / size;
        let whole =
            Moments::of(izip!(&angles, &weights).map(|(&angle, &weight)| [angle, 0.0, weight]));
        for (at, bend, shortfall, &weight) in izip!(&mut summaries, bend, shortfalls, &weights) {
            at.mean = intercept + slope * at.angle + bend + shortfall;
            // Somebody with few angles says less about the bend, and counts as less than a person.
            (at.count, at.freedom) = (
                at.freedom / left_by(&whole, at.angle, weight),
                at.freedom * (1.0 - 1.0 / at.count),
            );
        }
        cells
            .iter_mut()
            .flatten()
            .for_each(|(index, error)| *error /= summaries[*index].count);

        let mut curve = Curve::new(&summaries);
        let left: usize = cells.iter().map(|person| person.len() - 2).sum();
        curve.spent = (curve.pooled_freedom(2) - left as f64).max(0.0);
        let freedom = (size - 1.0).min(curve.freedom / (angles.len() as f64 - 2.0).max(1.0));
        curve.departures = (freedom > 0.5).then_some(Departures {
            people: cells,
            freedom,
        });
        Group { curve, slopes }
    }
}

/// The share of the error at one of its angles that a fitted line does not take up.
fn left_by(line: &Moments, angle: f64, weight: f64) -> f64 {
    (1.0 - weight * (1.0 / line.weight + (angle - line.x).powi(2) / line.xx)).max(1e-3)
}

/// Each person's line and the shared bend, fitted in turn until they settle. Until then, neighbouring
/// angles that few people have share one height, or else the bend could soak up those people's lines.
fn separate(
    cells: &[Vec<(usize, f64)>],
    summaries: &[Summary],
    weights: &[f64],
) -> (Vec<Moments>, Vec<f64>) {
    let mut counts = vec![0.0];
    let band = |at: &Summary| {
        if counts[counts.len() - 1] >= (cells.len() as f64 / 2.0).max(2.0) {
            counts.push(0.0);
        }
        let band = counts.len() - 1;
        counts[band] += at.count;
        band
    };
    let bands = summaries.iter().map(band).collect_vec();
    let size = summaries
        .iter()
        .fold(0.0, |size, at| at.mean.abs().max(size));
    let (mut lines, mut bend, mut heights) = (
        Vec::new(),
        vec![0.0; summaries.len()],
        vec![0.0; counts.len()],
    );
    for _ in 0..MAX_ROUNDS {
        let straightened = |&(index, time): &(usize, f64)| {
            [
                summaries[index].angle,
                time - heights[bands[index]],
                weights[index],
            ]
        };
        lines = cells
            .iter()
            .map(|person| Moments::of(person.iter().map(straightened)))
            .collect();
        bend.fill(0.0);
        for (person, line) in izip!(cells, lines.iter().map(Moments::line)) {
            for &(index, time) in person {
                bend[index] += (time - line.at(summaries[index].angle)) / summaries[index].count;
            }
        }
        let mut next = vec![0.0; counts.len()];
        izip!(&bands, &bend, summaries)
            .for_each(|(&band, bend, at)| next[band] += bend * at.count / counts[band]);
        if izip!(&heights, &next).all(|(old, new)| (old - new).abs() <= 1e-7 * size) {
            break;
        }
        heights = next;
    }
    (lines, bend)
}

impl Curve {
    /// How much more a weighted sum of the means varies than the weights say. People who each bend in
    /// their own way make neighbouring means err together. The sum must be 0 for any line.
    pub(super) fn inflation(&self, terms: &[f64]) -> f64 {
        let Some(Departures { people, freedom }) = &self.departures else {
            return 1.0;
        };
        let own = |person: &Vec<(usize, f64)>| {
            person
                .iter()
                .map(|&(index, error)| terms.get(index).map_or(0.0, |term| term * error))
                .sum::<f64>()
        };
        let squares: f64 = people.iter().map(|person| own(person).powi(2)).sum();
        (TRUST_IN_POOL + squares * (freedom + 1.0) / self.variance_of(terms))
            / (TRUST_IN_POOL + freedom)
    }

    /// The degrees of freedom of the noise, beside a shape with this many parameters.
    pub(super) fn freedom_beside(&self, parameters: usize) -> f64 {
        let pooled = self.pooled_freedom(parameters);
        self.departures
            .as_ref()
            .map_or(pooled, |people| pooled.min(TRUST_IN_POOL + people.freedom))
    }
}
