//! Sums over subjects, in constant memory, that threads and SIMD lanes can merge.

use super::{Cell, Columns, Estimate, Model, Number, Scores};

/// The highest power of the margins that is summed: their correlation's standard error needs it.
const ORDER: usize = 4;

/// Sums over one cell's subjects.
///
/// Each value is measured from that of a typical subject, the origin, so the sums stay small and a
/// variance loses no digits to cancellation.
#[derive(Clone, Copy, Debug)]
pub struct Tally<T = f64> {
    origin: Scores<T>,
    sums: [T; 5],
    squares: [T; 5],
    /// `[i][j]` sums (conventional margin)^i × (cross-validation margin)^j, for i + j ≤ `ORDER`.
    margins: [[T; ORDER + 1]; ORDER + 1],
    conv_wins: T,
    cv_wins: T,
}

impl<T: Number> Tally<T> {
    /// An empty tally. Any subject of the cell will do as `origin`; it is not counted.
    #[inline(always)]
    pub fn about(origin: Scores<T>) -> Self {
        let zero = origin.set_r.whole(0);
        Tally {
            origin,
            sums: [zero; 5],
            squares: [zero; 5],
            margins: [[zero; ORDER + 1]; ORDER + 1],
            conv_wins: zero,
            cv_wins: zero,
        }
    }

    /// Counts a subject in each lane.
    #[inline(always)]
    pub fn push(&mut self, scores: &Scores<T>) {
        let (zero, one) = (scores.set_r.whole(0), scores.set_r.whole(1));
        let (offsets, conv, cv) = self.offsets(scores);
        for (index, offset) in offsets.into_iter().enumerate() {
            self.sums[index] = self.sums[index] + offset;
            self.squares[index] = self.squares[index] + offset * offset;
        }
        let mut conv_power = one;
        for i in 0..ORDER + 1 {
            let mut term = conv_power;
            for j in 0..ORDER + 1 - i {
                self.margins[i][j] = self.margins[i][j] + term;
                term = term * cv;
            }
            conv_power = conv_power * conv;
        }
        self.conv_wins = self.conv_wins + T::select(scores.threshold_wins_conv(), one, zero);
        self.cv_wins = self.cv_wins + T::select(scores.threshold_wins_cv(), one, zero);
    }

    /// Converts each sum, to take one SIMD lane out for instance.
    #[inline(always)]
    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Tally<U> {
        Tally {
            origin: self.origin.map(&convert),
            sums: self.sums.map(&convert),
            squares: self.squares.map(&convert),
            margins: self.margins.map(|row| row.map(&convert)),
            conv_wins: convert(self.conv_wins),
            cv_wins: convert(self.cv_wins),
        }
    }

    /// The five scores and the two margins, each measured from the origin's.
    #[inline(always)]
    fn offsets(&self, scores: &Scores<T>) -> ([T; 5], T, T) {
        let offsets = [
            scores.conv_linear - self.origin.conv_linear,
            scores.conv_threshold - self.origin.conv_threshold,
            scores.cv_linear - self.origin.cv_linear,
            scores.cv_threshold - self.origin.cv_threshold,
            scores.set_r - self.origin.set_r,
        ];
        (offsets, offsets[1] - offsets[0], offsets[3] - offsets[2])
    }
}

impl Tally {
    /// The tally of these subjects, if there are any.
    pub fn of(subjects: impl IntoIterator<Item = Scores>) -> Option<Tally> {
        let mut subjects = subjects.into_iter().peekable();
        let mut tally = Tally::about(*subjects.peek()?);
        subjects.for_each(|scores| tally.push(&scores));
        Some(tally)
    }

    /// Adds the subjects of `other`. The last digits depend on the order of merging.
    #[must_use]
    pub fn merge(mut self, other: Tally) -> Tally {
        let count = other.count();
        let (offsets, conv, cv) = self.offsets(&other.origin);
        for (index, offset) in offsets.into_iter().enumerate() {
            let sum = other.sums[index];
            self.sums[index] += sum + count * offset;
            self.squares[index] += other.squares[index] + offset * (2.0 * sum + count * offset);
        }
        let theirs = other.shifted_margins(conv, cv);
        for (mine, theirs) in self
            .margins
            .as_flattened_mut()
            .iter_mut()
            .zip(theirs.as_flattened())
        {
            *mine += theirs;
        }
        self.conv_wins += other.conv_wins;
        self.cv_wins += other.cv_wins;
        self
    }

    /// The means, rates and correlation of these subjects, with their standard errors.
    pub fn summarise(&self, source: Model, noise: f64) -> Cell {
        let count = self.count();
        let origin = self.origin;
        let mean = |index: usize, origin: f64| {
            let offset = self.sums[index] / count;
            let squares = (self.squares[index] - offset * self.sums[index]).max(0.0);
            (origin + offset, (squares / (count - 1.0) / count).sqrt())
        };
        let rate = |wins: f64| {
            let Estimate {
                value,
                standard_error,
            } = Estimate::share(wins, count);
            (value, standard_error)
        };
        let estimates = Columns {
            conv_linear: mean(0, origin.conv_linear),
            conv_threshold: mean(1, origin.conv_threshold),
            cv_linear: mean(2, origin.cv_linear),
            cv_threshold: mean(3, origin.cv_threshold),
            set_r: mean(4, origin.set_r),
            conv_wins: rate(self.conv_wins),
            cv_wins: rate(self.cv_wins),
            margin_r: self.margin_correlation(),
        };
        Cell {
            source,
            noise,
            subjects: count as u64,
            values: estimates.map(|(value, _)| value),
            standard_errors: estimates.map(|(_, error)| if count > 1.0 { error } else { f64::NAN }),
        }
    }

    fn count(&self) -> f64 {
        self.margins[0][0]
    }

    /// The sums of powers that would result from adding `conv` and `cv` to every subject's margins.
    fn shifted_margins(&self, conv: f64, cv: f64) -> [[f64; ORDER + 1]; ORDER + 1] {
        // Repeated passes of one step of Pascal's triangle expand each (x + shift)^n.
        let mut sums = self.margins;
        for pass in 1..=ORDER {
            for power in (pass..=ORDER).rev() {
                let lower = sums[power - 1];
                for (sum, lower) in sums[power].iter_mut().zip(&lower[..=ORDER - power]) {
                    *sum += conv * lower;
                }
            }
        }
        for (other, row) in sums.iter_mut().enumerate() {
            for pass in 1..=ORDER {
                for power in (pass..=ORDER - other).rev() {
                    row[power] += cv * row[power - 1];
                }
            }
        }
        sums
    }

    /// Pearson's r and its standard error. The margins are far from normal, so the error comes
    /// from their fourth moments by the delta method; (1 − r²)/√n would be a third too small.
    fn margin_correlation(&self) -> (f64, f64) {
        let count = self.count();
        if count < 3.0 {
            return (f64::NAN, f64::NAN);
        }
        let central =
            self.shifted_margins(-self.margins[1][0] / count, -self.margins[0][1] / count);
        let (conv_sd, cv_sd) = (
            (central[2][0] / count).sqrt(),
            (central[0][2] / count).sqrt(),
        );
        let moment = |i: usize, j: usize| {
            central[i][j] / count / (conv_sd.powi(i as i32) * cv_sd.powi(j as i32))
        };
        let r = moment(1, 1).clamp(-1.0, 1.0);
        let variance = (1.0 + r * r / 2.0) * moment(2, 2) - r * (moment(3, 1) + moment(1, 3))
            + r * r / 4.0 * (moment(4, 0) + moment(0, 4));
        (r, (variance.abs() / count).sqrt())
    }
}
