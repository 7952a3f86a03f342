//! Bin packing: which gap between pinned pieces takes which floating piece.
//!
//! Best fit, largest first, makes a start. Then pairs of gaps are emptied and refilled by exact
//! subset sums, from their own pieces and those left over. That gathers the odd free bytes into
//! fewer gaps, until the leftovers fit.

use std::cmp::Reverse;
use std::mem;

/// Refills to try without placing another byte before giving up.
const PATIENCE: usize = 12_000;

#[derive(Clone)]
pub struct Packing {
    sizes: Vec<usize>,
    capacities: Vec<usize>,
    /// The items in each gap.
    pub gaps: Vec<Vec<usize>>,
    pub left_over: Vec<usize>,
    random: u64,
}

impl Packing {
    /// Packs `items`, which index `sizes`. The same arguments always give the same packing.
    pub fn new(sizes: &[usize], mut items: Vec<usize>, capacities: Vec<usize>) -> Self {
        let mut packing = Self {
            sizes: sizes.to_vec(),
            gaps: vec![Vec::new(); capacities.len()],
            capacities,
            left_over: Vec::new(),
            random: 1,
        };
        items.sort_by_key(|&item| Reverse(sizes[item]));
        let mut room = packing.capacities.clone();
        for &item in &items {
            let fitting = (0..room.len()).filter(|&gap| room[gap] >= sizes[item]);
            if let Some(gap) = fitting.min_by_key(|&gap| room[gap]) {
                room[gap] -= sizes[item];
                packing.gaps[gap].push(item);
            } else {
                packing.left_over.push(item);
            }
        }

        let can_fit = packing.total(&items) <= packing.capacities.iter().sum();
        let mut fruitless = 0;
        while can_fit && !packing.left_over.is_empty() && fruitless < PATIENCE {
            let before = packing.shortfall();
            packing.refill_a_pair();
            fruitless = if packing.shortfall() < before {
                0
            } else {
                fruitless + 1
            };
        }
        packing
    }

    /// Another packing, no worse, with many items in other gaps.
    pub fn stirred(mut self) -> Self {
        for _ in 0..10 * self.gaps.len() {
            self.refill_a_pair();
        }
        self
    }

    /// The bytes that found no place.
    pub fn shortfall(&self) -> usize {
        self.total(&self.left_over)
    }

    fn total(&self, items: &[usize]) -> usize {
        items.iter().map(|&item| self.sizes[item]).sum()
    }

    /// Lower is better: first the bytes left over, then how scattered the pair's free bytes are.
    fn cost(&self, pair: [usize; 2]) -> (usize, usize) {
        let [a, b] = pair.map(|gap| self.capacities[gap] - self.total(&self.gaps[gap]));
        (self.shortfall(), a.min(b))
    }

    fn refill_a_pair(&mut self) {
        let pair = [(); 2].map(|()| self.random_below(self.gaps.len()));
        if pair[0] == pair[1] {
            return;
        }
        let old_cost = self.cost(pair);
        let old_gaps = pair.map(|gap| mem::take(&mut self.gaps[gap]));
        let old_left_over = mem::take(&mut self.left_over);

        // Large items are offered first, give or take, since small ones are easier to house.
        let mut pool = [&old_gaps[0][..], &old_gaps[1], &old_left_over].concat();
        pool.sort_by_cached_key(|&item| Reverse(self.sizes[item] * (1 + self.random_below(8))));
        for gap in pair {
            self.gaps[gap] = self.take_best_fill(&mut pool, self.capacities[gap]);
        }
        self.left_over = pool;

        if self.cost(pair) > old_cost {
            [self.gaps[pair[0]], self.gaps[pair[1]]] = old_gaps;
            self.left_over = old_left_over;
        }
    }

    /// Removes from `pool` the items that best fill `capacity`, preferring early ones.
    fn take_best_fill(&self, pool: &mut Vec<usize>, capacity: usize) -> Vec<usize> {
        // For each sum that can be made, the position of the item that first completed it.
        let mut completed_by = vec![None; capacity + 1];
        let mut sums = vec![0];
        let mut best = 0;
        for (position, &item) in pool.iter().enumerate() {
            for index in 0..sums.len() {
                let sum = sums[index] + self.sizes[item];
                if sum <= capacity && completed_by[sum].is_none() {
                    completed_by[sum] = Some(position);
                    sums.push(sum);
                    best = best.max(sum);
                }
            }
            if best == capacity {
                break;
            }
        }
        // The positions come in falling order, so removing one leaves the others valid.
        let mut taken = Vec::new();
        while let Some(position) = completed_by[best] {
            best -= self.sizes[pool[position]];
            taken.push(pool.remove(position));
        }
        taken
    }

    /// A generator of our own, so that no update to a dependency moves the ROM's routines.
    fn random_below(&mut self, bound: usize) -> usize {
        self.random = self
            .random
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (self.random >> 33) as usize % bound.max(1)
    }
}
