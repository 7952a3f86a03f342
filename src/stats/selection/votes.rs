//! The seven methods, and the count of each one's choices.

use std::fmt;

use serde::{Serialize, Serializer};

use super::regression::Errors;
use super::{Rate, published};
use crate::stats::{Criterion, Estimate};

/// A way to choose between y ~ x1 and y ~ x1 + x2.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Cross-validation with new folds for each model, as in the post.
    Cv,
    /// Cross-validation with the same folds for both.
    CvShared,
    /// One split into rows to fit and rows to score.
    Validation,
    /// A criterion worked out from all the rows.
    By(Criterion),
}

impl Method {
    /// All seven, in the order of the tables.
    pub const ALL: [Method; 7] = [
        Self::Cv,
        Self::CvShared,
        Self::Validation,
        Self::By(Criterion::AdjR2),
        Self::By(Criterion::Aic),
        Self::By(Criterion::Aicc),
        Self::By(Criterion::Bic),
    ];
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Cv => "cv",
            Self::CvShared => "cv-shared",
            Self::Validation => "validation",
            Self::By(Criterion::AdjR2) => "adj-r2",
            Self::By(Criterion::Aic) => "aic",
            Self::By(Criterion::Aicc) => "aicc",
            Self::By(Criterion::Bic) => "bic",
        })
    }
}

impl Serialize for Method {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How often each method picked the smaller model, at one number of rows.
#[derive(Clone, Copy)]
pub(crate) struct Votes {
    n: usize,
    /// Each criterion's break-even share.
    shares: [f64; 4],
    replicates: u64,
    for_smaller: [u64; 7],
}

impl Votes {
    pub fn new(n: usize) -> Self {
        let shares = Criterion::ALL.map(|criterion| {
            criterion
                .break_even(n, 2, 3)
                .expect("6 rows suffice for every criterion")
        });
        Votes {
            n,
            shares,
            replicates: 0,
            for_smaller: [0; 7],
        }
    }

    #[inline(always)]
    pub fn count(&mut self, errors: &Errors<f64>) {
        let Errors {
            first_folds,
            second_folds,
            held_out,
            residual,
        } = *errors;
        let [adj_r2, aic, aicc, bic] = self
            .shares
            .map(|share| residual.smaller * share < residual.larger);
        let (cv, shared) = (
            first_folds.smaller < second_folds,
            first_folds.smaller < first_folds.larger,
        );
        let picks = [
            cv,
            shared,
            held_out.smaller < held_out.larger,
            adj_r2,
            aic,
            aicc,
            bic,
        ];
        for (count, picked) in self.for_smaller.iter_mut().zip(picks) {
            *count += u64::from(picked);
        }
        self.replicates += 1;
    }

    pub fn merge(self, other: Votes) -> Votes {
        let for_smaller = std::array::from_fn(|i| self.for_smaller[i] + other.for_smaller[i]);
        Votes {
            replicates: self.replicates + other.replicates,
            for_smaller,
            ..self
        }
    }

    /// `comparable` says that the design is the post's, so that its figures belong beside these.
    pub fn rate(&self, index: usize, comparable: bool) -> Rate {
        let method = Method::ALL[index];
        let Estimate {
            value: rate,
            standard_error,
        } = Estimate::share(self.for_smaller[index] as f64, self.replicates as f64);
        Rate {
            method,
            n: self.n,
            replicates: self.replicates,
            rate,
            standard_error,
            post: published::rate(published::POST, method, self.n).filter(|_| comparable),
            comment: published::rate(published::COMMENT, method, self.n).filter(|_| comparable),
        }
    }
}
