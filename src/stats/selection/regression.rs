//! One replicate's regressions, from running sums, so that no row need be kept.

use crate::stats::Number;

/// Sums over some rows of x1, x2, y and their products.
#[derive(Clone, Copy)]
struct Sums<T> {
    rows: usize,
    /// x1, x2, y, x1², x1 x2, x2², x1 y, x2 y, y².
    terms: [T; 9],
}

impl<T: Number> Sums<T> {
    #[inline(always)]
    fn none(zero: T) -> Self {
        Sums {
            rows: 0,
            terms: [zero; 9],
        }
    }

    #[inline(always)]
    fn of_row(x1: T, x2: T, y: T) -> Self {
        let product = |left: T, right: T| (left * right).stored();
        let terms = [
            x1,
            x2,
            y,
            product(x1, x1),
            product(x1, x2),
            product(x2, x2),
            product(x1, y),
            product(x2, y),
            product(y, y),
        ];
        Sums { rows: 1, terms }
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.rows += other.rows;
        for (sum, &term) in self.terms.iter_mut().zip(&other.terms) {
            *sum = (*sum + term).stored();
        }
    }

    #[inline(always)]
    fn without(mut self, part: &Self) -> Self {
        self.rows -= part.rows;
        for (sum, &term) in self.terms.iter_mut().zip(&part.terms) {
            *sum = (*sum - term).stored();
        }
        self
    }

    /// Fits both models to these rows, and gives their squared errors on the rows of `test`.
    #[inline(always)]
    fn errors_on(&self, test: &Self) -> Pair<T> {
        let [a, b, y, aa, ab, bb, ay, by, _] = self.terms;
        let rows = a.whole(self.rows);
        let (mean_a, mean_b, mean_y) = (
            (a / rows).stored(),
            (b / rows).stored(),
            (y / rows).stored(),
        );
        let (aa, ab, bb) = (
            (aa - mean_a * a).stored(),
            (ab - mean_a * b).stored(),
            (bb - mean_b * b).stored(),
        );
        let (ay, by) = ((ay - mean_a * y).stored(), (by - mean_b * y).stored());
        // x2's coefficient comes from the part of x2 that x1 does not predict.
        let (slope, overlap) = ((ay / aa).stored(), (ab / aa).stored());
        let extra = ((by - overlap * ay) / (bb - overlap * ab)).stored();
        let adjusted = (slope - overlap * extra).stored();
        Pair {
            smaller: test.error((mean_y - slope * mean_a).stored(), slope, a.whole(0)),
            larger: test.error(
                (mean_y - adjusted * mean_a - extra * mean_b).stored(),
                adjusted,
                extra,
            ),
        }
    }

    /// The sum over these rows of (y − c − p x1 − q x2)².
    #[inline(always)]
    fn error(&self, c: T, p: T, q: T) -> T {
        let [a, b, y, aa, ab, bb, ay, by, yy] = self.terms;
        let two = c.whole(2);
        let with_c = (c * c.whole(self.rows) + two * (p * a + q * b - y)).stored();
        let with_p = (p * aa + two * (q * ab - ay)).stored();
        let with_q = (q * bb - two * by).stored();
        (yy + c * with_c + p * with_p + q * with_q).stored()
    }
}

/// Sums of squared errors of y ~ x1 and y ~ x1 + x2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pair<T> {
    pub smaller: T,
    pub larger: T,
}

/// All that the seven methods need to know of a replicate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Errors<T> {
    /// Cross-validated on the first set of folds.
    pub first_folds: Pair<T>,
    /// The larger model's, cross-validated on the second set.
    pub second_folds: T,
    /// On the rows held out for validation.
    pub held_out: Pair<T>,
    /// On all the rows, fitted to all the rows.
    pub residual: Pair<T>,
}

/// The running sums of one replicate, or of one in each lane.
pub(crate) struct Replicate<T> {
    zero: T,
    folds: [Vec<Sums<T>>; 2],
    held_out: Sums<T>,
}

impl<T: Number> Replicate<T> {
    #[inline(always)]
    pub fn new(zero: T, folds: usize) -> Self {
        let none = Sums::none(zero);
        Replicate {
            zero,
            folds: [vec![none; folds], vec![none; folds]],
            held_out: none,
        }
    }

    /// Adds a row that is in these folds of the two sets, counting from 0.
    #[inline(always)]
    pub fn add_row(&mut self, [x1, x2, y]: [T; 3], folds: [usize; 2], held_out: bool) {
        let row = Sums::of_row(x1, x2, y);
        self.folds[0][folds[0]].add(&row);
        self.folds[1][folds[1]].add(&row);
        if held_out {
            self.held_out.add(&row);
        }
    }

    /// Fits and scores the models, and empties the sums for the next replicate.
    #[inline(always)]
    pub fn finish(&mut self) -> Errors<T> {
        let none = Sums::none(self.zero);
        let mut whole = none;
        for fold in &self.folds[0] {
            whole.add(fold);
        }
        let errors = Errors {
            first_folds: self.cross_validate(&whole, 0),
            second_folds: self.cross_validate(&whole, 1).larger,
            held_out: whole.without(&self.held_out).errors_on(&self.held_out),
            residual: whole.errors_on(&whole),
        };
        self.folds[0].fill(none);
        self.folds[1].fill(none);
        self.held_out = none;
        errors
    }

    #[inline(always)]
    fn cross_validate(&self, whole: &Sums<T>, set: usize) -> Pair<T> {
        let mut total = Pair {
            smaller: self.zero,
            larger: self.zero,
        };
        for fold in &self.folds[set] {
            let errors = whole.without(fold).errors_on(fold);
            total.smaller = (total.smaller + errors.smaller).stored();
            total.larger = (total.larger + errors.larger).stored();
        }
        total
    }
}

impl<T: Copy> Errors<T> {
    /// Converts each error, to take one SIMD lane out for instance.
    #[inline(always)]
    pub fn map<U>(&self, convert: impl Fn(T) -> U) -> Errors<U> {
        let pair = |pair: Pair<T>| Pair {
            smaller: convert(pair.smaller),
            larger: convert(pair.larger),
        };
        Errors {
            first_folds: pair(self.first_folds),
            second_folds: convert(self.second_folds),
            held_out: pair(self.held_out),
            residual: pair(self.residual),
        }
    }
}
