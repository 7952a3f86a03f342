//! The subjects that `basic/xval-*-source.bas` draw and fit, worked out from the seed alone.

use std::sync::LazyLock;

use super::{Design, Fits, Fitter, Model, Scalar};
use crate::applesoft::{Real, Rnd};

/// The native twin of one cell of the 1986 study, in Applesoft's arithmetic.
#[derive(Clone, Debug)]
pub struct Twin {
    fitter: Fitter<Real>,
    means: Vec<Real>,
    noise: Real,
    /// The latest subject's estimator and criterion.
    sets: [Vec<Real>; 2],
}

impl Twin {
    /// The calls of `RND` that one subject takes: two at each of the paper's 16 angles.
    pub const DRAWS_PER_SUBJECT: u64 = 32;

    /// The twin of the program for `source`, given this standard deviation of the noise.
    pub fn new(source: Model, noise: f64) -> Twin {
        let design = Design::default();
        let means = design.means(source);
        Twin {
            fitter: design.fitter().expect("the paper's design can be fitted"),
            noise: Real::from_constant(noise),
            sets: [means.clone(), means.clone()],
            means,
        }
    }

    /// Draws the next subject and fits both models.
    pub fn next_subject(&mut self, rnd: &mut Rnd) -> Fits<Real> {
        self.subject_from(|| Polar::draw(rnd).factors())
    }

    /// Fits a subject whose noise at each angle comes from `draw`, as [`Polar::factors`].
    pub(super) fn subject_from(&mut self, mut draw: impl FnMut() -> [Real; 3]) -> Fits<Real> {
        let [estimator, criterion] = &mut self.sets;
        for ((&mean, e), c) in self.means.iter().zip(&mut *estimator).zip(&mut *criterion) {
            let [radius, cosine, sine] = draw();
            let radius = (self.noise * radius).rounded();
            *e = (mean + radius * cosine).rounded();
            *c = (mean + radius * sine).rounded();
        }
        self.fitter.fit(estimator, criterion)
    }

    /// The exact times of the latest subject's estimator and criterion sets.
    pub fn sets(&self) -> [Vec<f64>; 2] {
        self.sets
            .each_ref()
            .map(|set| set.iter().map(|time| time.to_f64()).collect())
    }
}

/// A point whose two coordinates are independent standard normals, by Box and Muller's method
/// (Annals of Mathematical Statistics 29, 610). Neither number is rounded yet.
pub(super) struct Polar {
    pub radius: Real,
    pub direction: Real,
}

impl Polar {
    #[inline]
    pub fn draw(rnd: &mut Rnd) -> Polar {
        static FULL_TURN: LazyLock<Real> = LazyLock::new(|| Real::parse("6.28318531"));
        Polar {
            radius: (Real::from(-2) * rnd.draw().ln()).sqrt(),
            direction: *FULL_TURN * rnd.draw(),
        }
    }

    /// The radius, and the cosine and sine of the direction once that is in a variable.
    #[inline]
    pub fn factors(self) -> [Real; 3] {
        let direction = self.direction.rounded();
        [self.radius, direction.cos(), direction.sin()]
    }
}
