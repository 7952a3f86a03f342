//! Uniform and normal variates, made many at a time and the same on every CPU.
//!
//! The bits come from eight xoshiro256++ generators in SIMD lanes (Blackman and Vigna, ACM TOMS 47,
//! article 36), and normals from the Box-Muller transform. A variate has single precision, which
//! halves its cost: its logarithm, sine and cosine are good to 1e-6, and the tails end at 6.66 SD.

use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_4, LN_2};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i32x16, u32x16, u64x8};
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::lanes::LANES;

/// One variate for each lane.
pub(crate) type Draw = [f32; LANES];

/// Buffers hold a multiple of this many draws.
pub(crate) const DRAWS_AT_ONCE: usize = 4;

/// Names an independent stream of random numbers: a seed, and the path from it to one piece of work.
/// Work that takes its stream from its name gives the same result on any thread, in any order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stream(u64);

impl Stream {
    pub fn new(seed: u64) -> Self {
        Stream(SplitMix64::seed_from_u64(seed).next_u64())
    }

    #[must_use]
    pub fn branch(self, name: u64) -> Self {
        Stream::new(self.0 ^ name)
    }

    pub fn rng(self) -> Xoshiro256PlusPlus {
        Xoshiro256PlusPlus::seed_from_u64(self.0)
    }
}

pub(crate) struct Variates {
    level: Level,
    state: [[u64; LANES]; 4],
}

impl Variates {
    pub fn new(level: Level, stream: Stream) -> Self {
        let mut rng = stream.rng();
        Variates {
            level,
            state: [(); 4].map(|()| [(); LANES].map(|()| rng.next_u64())),
        }
    }

    /// Room for at least this many draws.
    pub fn buffer(draws: usize) -> Vec<Draw> {
        vec![[0.0; LANES]; draws.next_multiple_of(DRAWS_AT_ONCE)]
    }

    /// Uniform on [0, 1), in steps of 2⁻²⁴.
    pub fn fill_uniform(&mut self, draws: &mut [Draw]) {
        dispatch!(self.level, simd => {
            let mut generators = Generators::load(simd, &self.state);
            for values in draws.as_flattened_mut().chunks_exact_mut(16) {
                (to_float((generators.next() >> 8).bitcast()) * 2f32.powi(-24)).store_slice(values);
            }
            generators.store(&mut self.state);
        });
    }

    /// Standard normal.
    pub fn fill_normal(&mut self, draws: &mut [Draw]) {
        debug_assert!(draws.len().is_multiple_of(DRAWS_AT_ONCE));
        let values = draws.as_flattened_mut();
        // Three short loops overlap in the CPU far better than one long one.
        dispatch!(self.level, simd => {
            let mut generators = Generators::load(simd, &self.state);
            for bits in values.chunks_exact_mut(16) {
                generators.next().bitcast::<f32x16<_>>().store_slice(bits);
            }
            generators.store(&mut self.state);
            let (firsts, seconds) = values.split_at_mut(values.len() / 2);
            for first in firsts.chunks_exact_mut(16) {
                minus_log_uniform(f32x16::from_slice(simd, first).bitcast()).store_slice(first);
            }
            for (first, second) in firsts.chunks_exact_mut(16).zip(seconds.chunks_exact_mut(16)) {
                let radius = f32x16::from_slice(simd, first).sqrt();
                let (x, y) = point_on_circle(f32x16::from_slice(simd, second).bitcast());
                (radius * x).store_slice(first);
                (radius * y).store_slice(second);
            }
        });
    }
}

struct Generators<S: Simd>([u64x8<S>; 4]);

impl<S: Simd> Generators<S> {
    #[inline(always)]
    fn load(simd: S, state: &[[u64; LANES]; 4]) -> Self {
        Generators(state.map(|word| u64x8::load_array(simd, word)))
    }

    #[inline(always)]
    fn store(self, state: &mut [[u64; LANES]; 4]) {
        *state = self.0.map(|word| word.to_array());
    }

    #[inline(always)]
    fn next(&mut self) -> u32x16<S> {
        let [a, b, c, d] = self.0;
        let (sum, c, d) = (a + d, c ^ a, d ^ b);
        self.0 = [a ^ d, b ^ c, c ^ (b << 17), (d << 45) | (d >> 19)];
        (((sum << 23) | (sum >> 41)) + a).bitcast()
    }
}

#[inline(always)]
fn to_float<S: Simd>(whole: i32x16<S>) -> f32x16<S> {
    whole.to_float()
}

/// The polynomial with these coefficients, lowest power first.
#[inline(always)]
fn polynomial<S: Simd, const N: usize>(x: f32x16<S>, coefficients: [f32; N]) -> f32x16<S> {
    let mut sum = f32x16::splat(x.simd, coefficients[N - 1]);
    for power in (0..N - 1).rev() {
        sum = sum * x + coefficients[power];
    }
    sum
}

/// −ln u, for u = (the top 31 bits + ½) / 2³¹.
#[inline(always)]
fn minus_log_uniform<S: Simd>(bits: u32x16<S>) -> f32x16<S> {
    const FRACTION_BITS: u32 = f32::MANTISSA_DIGITS - 1;
    let u: i32x16<S> = ((to_float((bits >> 1).bitcast()) + 0.5) * 2f32.powi(-31)).bitcast();
    // u = m × 2^e with m between √½ and √2, where ln m = 2 artanh((m − 1) / (m + 1)) converges quickly.
    let e = (u - FRAC_1_SQRT_2.to_bits().cast_signed()) >> FRACTION_BITS;
    let m: f32x16<S> = (u - (e << FRACTION_BITS)).bitcast();
    let s = (m - 1.0) / (m + 1.0);
    to_float(e) * -LN_2 - s * polynomial(s * s, [2.0, 2.0 / 3.0, 2.0 / 5.0, 2.0 / 7.0])
}

/// A point on the circle of radius √2. The low 30 bits place it in a quadrant, and the top two give the signs.
#[inline(always)]
fn point_on_circle<S: Simd>(bits: u32x16<S>) -> (f32x16<S>, f32x16<S>) {
    const SIGN: u32 = 1 << 31;
    // Taylor's series suffice within 45° of the quadrant's diagonal.
    let turn = to_float((bits << 2).bitcast()) * (FRAC_PI_4 * 2f32.powi(-31));
    let square = turn * turn;
    let sin = turn * polynomial(square, [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0]);
    let cos = polynomial(
        square,
        [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40320.0],
    );
    let x = (cos - sin).bitcast::<u32x16<S>>() ^ (bits & SIGN);
    let y = (cos + sin).bitcast::<u32x16<S>>() ^ ((bits << 1) & SIGN);
    (x.bitcast(), y.bitcast())
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::super::lanes::levels;
    use super::*;

    fn normals(level: Level, draws: usize) -> Vec<f32> {
        let mut buffer = Variates::buffer(draws);
        Variates::new(level, Stream::new(1)).fill_normal(&mut buffer);
        buffer.into_flattened()
    }

    #[test]
    fn each_lane_is_xoshiro256_plus_plus() {
        let state = Variates::new(Level::new(), Stream::new(7)).state;
        let seed = |lane: usize| {
            state
                .map(|word| word[lane].to_le_bytes())
                .as_flattened()
                .try_into()
                .unwrap()
        };
        let mut theirs: [_; LANES] =
            std::array::from_fn(|lane| Xoshiro256PlusPlus::from_seed(seed(lane)));
        dispatch!(Level::new(), simd => {
            let mut ours = Generators::load(simd, &state);
            for _ in 0..100 {
                assert_eq!(ours.next().bitcast::<u64x8<_>>().to_array(), theirs.each_mut().map(|rng| rng.next_u64()));
            }
        });
    }

    #[test]
    fn the_series_match_the_library_functions() {
        let edges = [0, 1, 2, u32::MAX, u32::MAX - 200, 1 << 29, 1 << 31];
        for word in (0..u32::MAX).step_by(99_991).chain(edges) {
            let (log, x, y) = dispatch!(Level::new(), simd => {
                let bits = u32x16::splat(simd, word);
                let (x, y) = point_on_circle(bits);
                (f64::from(minus_log_uniform(bits)[0]), f64::from(x[0]), f64::from(y[0]))
            });
            let exact = -((f64::from(word >> 1) + 0.5) / 2f64.powi(31)).ln();
            assert!(
                log >= 0.0 && (log - exact).abs() < 2e-7 * (1.0 + exact),
                "{word}: {log}"
            );
            let angle = std::f64::consts::FRAC_PI_4
                * (1.0 + f64::from((word << 2).cast_signed()) / 2f64.powi(31));
            let error =
                (x.abs() - 2f64.sqrt() * angle.cos()).hypot(y.abs() - 2f64.sqrt() * angle.sin());
            assert!(error < 1e-6, "{word}: {error}");
        }
    }

    #[test]
    fn normals_pass_kolmogorov_smirnov_and_pairs_are_uncorrelated() {
        let mut values = normals(Level::new(), 40_000);
        let count = values.len() as f64;
        let products: f64 = values
            .iter()
            .zip(&values[values.len() / 2..])
            .map(|(x, y)| f64::from(x * y))
            .sum();
        assert!(products.abs() < 4.0 * (count / 2.0).sqrt());
        values.sort_by(f32::total_cmp);
        let gap = |(rank, &z): (usize, &f32)| {
            (Normal::standard().cdf(z.into()) - rank as f64 / count).abs()
        };
        assert!(values.iter().enumerate().map(gap).fold(0.0, f64::max) < 1.95 / count.sqrt());
    }

    #[test]
    fn draws_are_pinned_at_every_simd_level() {
        for level in levels() {
            assert_eq!(normals(level, 400), normals(Level::new(), 400));
            assert_eq!(
                normals(level, 4)[..3],
                [0.071760625, 0.042043272, -0.104537405]
            );
        }
    }
}
