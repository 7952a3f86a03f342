//! Replicates drawn with the random numbers that R gave in 2011, in the order of the post's script.

use rand_mt::Mt;
use statrs::distribution::{ContinuousCDF, Normal};

use super::Options;
use super::regression::Replicate;
use super::votes::Votes;
use crate::{Cancel, Cancelled};

/// R's default generator, after `set.seed`.
pub(super) struct Generator(Mt);

impl Generator {
    pub fn new(seed: u32) -> Self {
        let mut scrambled =
            std::iter::successors(Some(seed), |s| Some(s.wrapping_mul(69_069).wrapping_add(1)))
                .skip(52);
        // `Mt` is built from 624 outputs, and so from the state's words as they would leave it.
        Generator(Mt::from(std::array::from_fn::<u32, 624, _>(|_| {
            temper(scrambled.next().unwrap_or_default())
        })))
    }

    fn uniform(&mut self) -> f64 {
        // R never gives 0, whose normal quantile is infinite.
        f64::from(self.0.next_u32()).max(0.5) * 2f64.powi(-32)
    }

    fn normal(&mut self) -> f64 {
        let steps = 2f64.powi(27);
        let coarse = f64::from((steps * self.uniform()) as u32);
        Normal::standard().inverse_cdf((coarse + self.uniform()) / steps)
    }

    /// Deals each row a fold, as `sample` did before R 3.6.
    fn deal(&mut self, folds: usize, pool: &mut Vec<usize>, dealt: &mut [usize]) {
        pool.extend((0..folds).cycle().take(dealt.len()));
        dealt.fill_with(|| pool.swap_remove((pool.len() as f64 * self.uniform()) as usize));
    }

    pub fn votes(
        &mut self,
        n: usize,
        options: &Options,
        cancel: &Cancel,
        progress: &impl Fn(u64),
    ) -> Result<Votes, Cancelled> {
        let (mut x1, mut x2, mut noise) = (vec![0.0; n], vec![0.0; n], vec![0.0; n]);
        let (mut pool, mut first, mut second) = (Vec::new(), vec![0; n], vec![0; n]);
        let (mut replicate, mut votes) = (Replicate::new(0.0, options.folds), Votes::new(n));
        let training_rows = options.training_rows(n);
        for _ in 0..options.replicates {
            cancel.check()?;
            x1.fill_with(|| self.uniform());
            x2.fill_with(|| self.uniform());
            noise.fill_with(|| self.normal());
            self.deal(options.folds, &mut pool, &mut first);
            self.deal(options.folds, &mut pool, &mut second);
            for row in 0..n {
                let y = x1[row] + options.effect * x2[row] + noise[row];
                replicate.add_row(
                    [x1[row], x2[row], y],
                    [first[row], second[row]],
                    row >= training_rows,
                );
            }
            votes.count(&replicate.finish());
            progress(n as u64);
        }
        Ok(votes)
    }
}

/// The Mersenne Twister's output function (Matsumoto and Nishimura, ACM TOMACS 8, 3).
fn temper(mut word: u32) -> u32 {
    word ^= word >> 11;
    word ^= (word << 7) & 0x9D2C_5680;
    word ^= (word << 15) & 0xEFC6_0000;
    word ^ (word >> 18)
}

#[cfg(test)]
mod tests {
    #[test]
    fn seed_1_starts_as_it_does_in_r() {
        let mut generator = super::Generator::new(1);
        let first = [(); 3].map(|()| format!("{:.8}", generator.uniform()));
        assert_eq!(first, ["0.26550866", "0.37212390", "0.57285336"]);
    }
}
