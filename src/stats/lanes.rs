//! Eight `f64`s side by side, so that one pass through a fit serves eight subjects.
//!
//! The count is eight on every CPU, whatever its registers hold, and only operations that IEEE 754
//! defines exactly are used (no fused multiply-add). Results are therefore the same bits everywhere.
//!
//! Code reaches a CPU's wider instructions only if it is inlined into `dispatch!`: mark all of it
//! `#[inline(always)]`.

use std::ops::{Add, Div, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use super::Number;

pub(crate) const LANES: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Lanes<S: Simd>(f64x8<S>);

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn all(simd: S, value: f64) -> Self {
        Lanes(f64x8::splat(simd, value))
    }

    #[inline(always)]
    pub fn load(simd: S, values: [f64; LANES]) -> Self {
        Lanes(f64x8::load_array(simd, values))
    }

    #[inline(always)]
    pub fn widen(simd: S, values: &[f32; LANES]) -> Self {
        Self::load(simd, std::array::from_fn(|lane| f64::from(values[lane])))
    }

    #[inline(always)]
    pub fn to_array(self) -> [f64; LANES] {
        self.0.to_array()
    }

    /// With 0 in all but the first `count` lanes.
    #[inline(always)]
    pub fn first(self, count: usize) -> Self {
        Self::load(
            self.0.simd,
            std::array::from_fn(|lane| if lane < count { self.0[lane] } else { 0.0 }),
        )
    }

    #[inline(always)]
    pub fn lane(self, lane: usize) -> f64 {
        self.0[lane]
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd> $name for Lanes<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Lanes($name::$method(self.0, other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul, Div div);

impl<S: Simd> Number for Lanes<S> {
    type Scalar = f64;
    type Mask = mask64x8<S>;

    #[inline(always)]
    fn splat(self, value: f64) -> Self {
        Self::all(self.0.simd, value)
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        Lanes(self.0.sqrt())
    }

    #[inline(always)]
    fn at_least(self, other: Self) -> Self::Mask {
        self.0.simd_ge(other.0)
    }

    #[inline(always)]
    fn select(mask: Self::Mask, chosen: Self, otherwise: Self) -> Self {
        Lanes(mask.select(chosen.0, otherwise.0))
    }
}

/// Every SIMD level that this CPU runs, for tests that they agree.
#[cfg(test)]
pub(crate) fn levels() -> Vec<fearless_simd::Level> {
    use fearless_simd::Level;
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let between = [
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_avx2().map(Level::Avx2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let between = [None];
    [Level::baseline(), best]
        .into_iter()
        .chain(between.into_iter().flatten())
        .collect()
}
