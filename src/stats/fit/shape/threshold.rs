//! Weighted fits of curves that are level and then rise, and of their smooth rivals.

use itertools::{Itertools, izip};

use super::curve::parabola;
use super::{Curve, Moments};

/// The powers of the angle that stand for smooth curves, besides the parabola.
const SMOOTH_POWERS: [f64; 4] = [1.5, 2.0, 3.0, 4.0];

/// The sums on each side of every gap between two angles.
pub(super) struct Splits<'a> {
    curve: &'a Curve,
    from_left: Vec<Moments>,
    from_right: Vec<Moments>,
    /// A misfit this small may be no more than rounding.
    pub rounding: f64,
}

/// A level, and then a rise.
#[derive(Clone, Copy)]
pub(super) struct Rise {
    /// Where the level ends. Before a jump, its last angle.
    pub threshold: f64,
    pub misfit: f64,
}

impl<'a> Splits<'a> {
    pub fn new(curve: &'a Curve) -> Self {
        let from_left = Moments::running(curve.points());
        let all = from_left[curve.len()];
        Splits {
            curve,
            from_left,
            from_right: Moments::running(curve.points().rev()),
            rounding: (1e-13 * all.yy + 1e-22 * all.weight * all.y * all.y).max(1e-200),
        }
    }

    pub fn all(&self) -> Moments {
        self.from_left[self.curve.len()]
    }

    /// The sums up to the angle at `last`, and beyond it.
    fn sides(&self, last: usize) -> (Moments, Moments) {
        (
            self.from_left[last + 1],
            self.from_right[self.curve.len() - last - 1],
        )
    }

    /// Of the paper's model: a level up to the angle at `last`, and any line beyond.
    pub fn step_misfit(&self, last: usize) -> f64 {
        let (level, rest) = self.sides(last);
        level.yy + rest.misfit()
    }

    /// The best curve whose level ends at `threshold`, which lies in the gap after `last`.
    /// A jump must be upwards, needs a level of two angles, and must gain `toll` over a corner.
    fn rise(&self, last: usize, threshold: f64, toll: f64) -> Rise {
        let (level, rest) = self.sides(last);
        let (between, run) = (
            level.weight * rest.weight / self.all().weight,
            rest.x - threshold,
        );
        let products = (rest.xy + between * run * (rest.y - level.y)).max(0.0);
        let corner =
            (self.all().yy - products * products / (rest.xx + between * run * run)).max(0.0);
        let slope = rest.slope().max(0.0);
        let step = (level.yy + rest.yy - slope * rest.xy).max(0.0) + toll;
        let jumps = last > 0 && rest.y - slope * run > level.y && step < corner;
        Rise {
            threshold,
            misfit: if jumps { step } else { corner },
        }
    }

    /// The ends of each gap that leaves two angles above it, and the best corner within it.
    fn candidates(&self, last: usize) -> [f64; 3] {
        let ((level, rest), angles) = (self.sides(last), &self.curve.angles);
        let meeting = rest.x - (rest.y - level.y) / rest.slope();
        [
            angles[last],
            meeting.max(angles[last]).min(angles[last + 1]),
            angles[last + 1],
        ]
    }

    /// The best of those that end their level at the angle at `first` or later.
    pub fn best_rise(&self, first: usize, toll: f64) -> Rise {
        let within = |last| {
            self.candidates(last)
                .map(|threshold| self.rise(last, threshold, toll))
        };
        let rises = (first..self.curve.len() - 2).flat_map(within);
        rises
            .min_by(|one, other| one.misfit.total_cmp(&other.misfit))
            .expect("there are enough angles")
    }

    /// The lowest and highest thresholds whose misfit is within `limit`, which must be no less than the best.
    pub fn thresholds_within(&self, limit: f64, toll: f64) -> [f64; 2] {
        let fits =
            |&(last, threshold): &(usize, f64)| self.rise(last, threshold, toll).misfit <= limit;
        let places = (0..self.curve.len() - 2)
            .flat_map(|last| self.candidates(last).map(|threshold| (last, threshold)));
        let (lowest, highest) = places
            .filter(fits)
            .minmax()
            .into_option()
            .expect("the best one fits");
        [(lowest, 0), (highest, 1)].map(|((last, mut inside), side)| {
            let mut outside = self.curve.angles[last + side];
            for _ in 0..40 {
                let middle = inside.midpoint(outside);
                *(if fits(&(last, middle)) {
                    &mut inside
                } else {
                    &mut outside
                }) = middle;
            }
            inside
        })
    }

    /// The weighted sum of the means that moves a corner at `threshold`.
    pub fn corner_terms(&self, threshold: f64) -> Vec<f64> {
        let shapes =
            |[x, _, weight]: [f64; 3]| [(x - threshold).max(0.0), f64::from(x > threshold), weight];
        let by_rise = Moments::of(self.curve.points().map(shapes)).line();
        let rest = self
            .curve
            .points()
            .map(shapes)
            .map(|[rise, step, _]| step - by_rise.at(rise))
            .collect_vec();
        let tilted =
            || izip!(self.curve.points(), &rest).map(|([x, _, weight], &rest)| [x, rest, weight]);
        let tilt = Moments::of(tilted()).line();
        tilted()
            .map(|[x, rest, weight]| weight * (rest - tilt.at(x)))
            .collect()
    }

    /// The misfit of the best parabola, and whether it bends up.
    pub fn parabola(&self) -> (f64, bool) {
        let (heights, curvature) = parabola(self.curve.points());
        let misfit = izip!(self.curve.points(), heights)
            .map(|([_, y, weight], height)| weight * (y - height).powi(2));
        (misfit.sum(), curvature > 0.0)
    }

    /// The least misfit of a level plus a power of the angle.
    pub fn power_misfit(&self) -> f64 {
        let (first, all) = (self.curve.angles[0], self.curve.points());
        let span = self.curve.angles[self.curve.len() - 1] - first;
        let misfit = |power| {
            Moments::of(
                all.clone()
                    .map(|[x, y, weight]| [((x - first) / span).powf(power), y, weight]),
            )
            .misfit()
        };
        SMOOTH_POWERS
            .map(misfit)
            .into_iter()
            .fold(f64::INFINITY, f64::min)
    }
}
