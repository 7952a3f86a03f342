//! Weighted sums for fitting a line, kept about their means so that nothing large is subtracted.

use crate::stats::Line;

/// The total weight, the means, and the sums of squares and products about them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub weight: f64,
    pub x: f64,
    pub y: f64,
    pub xx: f64,
    pub xy: f64,
    pub yy: f64,
}

impl Moments {
    /// Of points given as x, y and weight.
    pub fn of(points: impl IntoIterator<Item = [f64; 3]>) -> Self {
        points.into_iter().fold(Self::default(), Self::with)
    }

    /// Of some values, as y.
    pub fn of_values(values: impl IntoIterator<Item = f64>) -> Self {
        Self::of(values.into_iter().map(|value| [0.0, value, 1.0]))
    }

    /// The standard error of the mean y of two or more points of weight 1, and its degrees of freedom.
    pub fn error_of_mean(&self) -> (f64, f64) {
        (
            (self.yy / self.weight / (self.weight - 1.0)).sqrt(),
            self.weight - 1.0,
        )
    }

    /// Of no points, of the first, of the first two, and so on.
    pub fn running(points: impl Iterator<Item = [f64; 3]>) -> Vec<Self> {
        let mut all = Vec::with_capacity(points.size_hint().0 + 1);
        all.push(Self::default());
        for point in points {
            all.push(all[all.len() - 1].with(point));
        }
        all
    }

    /// West's update (Communications of the ACM 22, 532).
    #[must_use]
    pub fn with(self, [x, y, weight]: [f64; 3]) -> Self {
        let total = self.weight + weight;
        let (dx, dy, share) = (x - self.x, y - self.y, weight / total);
        let gain = self.weight * share;
        Moments {
            weight: total,
            x: self.x + share * dx,
            y: self.y + share * dy,
            xx: self.xx + gain * dx * dx,
            xy: self.xy + gain * dx * dy,
            yy: self.yy + gain * dy * dy,
        }
    }

    /// 0 if every x is the same.
    pub fn slope(&self) -> f64 {
        if self.xx > 0.0 {
            self.xy / self.xx
        } else {
            0.0
        }
    }

    pub fn line(&self) -> Line {
        let slope = self.slope();
        Line {
            slope,
            intercept: self.y - slope * self.x,
        }
    }

    /// The weighted squared error of the line.
    pub fn misfit(&self) -> f64 {
        (self.yy - self.slope() * self.xy).max(0.0)
    }
}
