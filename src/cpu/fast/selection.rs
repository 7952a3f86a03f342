//! Which sites are worth translating, and how they are divided among units.
//!
//! Costs are in interpreted instructions.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::backend::COSTS;
use super::instruction::Instruction;
use super::profile::{Profile, Site};
use crate::cpu::opcodes::{self, Op};

/// A call or a return, with its tests and its entry, costs as much as this many others.
const CALL_SIZE: usize = 3;
/// Leaving a unit and entering one again.
pub(super) const CROSSING_COST: f64 = 10.0;
/// A way round that rejoins hot code after this many instructions costs no more to translate than to leave out.
const MAX_DETOUR: usize = 4;

/// The sites to translate, for each unit, in address order.
pub(super) struct Selection<'a> {
    pub parts: Vec<Vec<&'a Site>>,
    /// What a count must be multiplied by to give the executions still to come.
    pub future: f64,
}

fn size(site: &Site) -> usize {
    if matches!(opcodes::decode(site.bytes[0]).0, Op::JSR | Op::RTS) {
        CALL_SIZE
    } else {
        1
    }
}

/// A site, and how often it is thought to have run lately.
type Candidate<'a> = (&'a Site, f64);

/// The sites that have run lately and can be translated, in address order.
///
/// Sampling is patchy, so each is taken to have run at least as often as the code before it suggests.
pub(super) fn candidates(profile: &Profile) -> Vec<Candidate<'_>> {
    let active = profile.sites.iter().filter(|site| site.lately.count > 0);
    let mut sites: Vec<_> = active
        .filter(|site| Instruction::decode(site, profile.modes).is_some())
        .map(|site| (site, site.lately.count as f64))
        .collect();
    sites.sort_unstable_by_key(|(site, _)| (site.pc, site.id));
    for place in 0..sites.len() {
        let (site, count) = sites[place];
        let is_call = opcodes::decode(site.bytes[0]).0 == Op::JSR;
        for (pc, seen) in site
            .ways()
            .chain(is_call.then_some((site.end(), site.lately.count)))
        {
            let near = sites[place + 1..].iter_mut().take(MAX_DETOUR + 1);
            if let Ok((_, later)) = near.filter(|(later, _)| later.pc == pc).exactly_one() {
                *later = later.max(count * seen as f64 / site.lately.count as f64);
            }
        }
    }
    sites
}

impl<'a> Selection<'a> {
    /// The candidates that have run at least so often.
    pub fn new(candidates: &[Candidate<'a>], least_count: f64, future: f64) -> Self {
        let (mut sites, mut detour) = (Vec::<&Site>::new(), 0);
        for &(site, count) in candidates.iter().rev() {
            let is_hot = count >= least_count;
            let mut above = sites.iter().rev().take_while(|next| next.pc <= site.end());
            if is_hot
                || detour < MAX_DETOUR
                    && site.lately.targets.is_empty()
                    && above.any(|next| next.pc == site.end())
            {
                detour = if is_hot { 0 } else { detour + 1 };
                sites.push(site);
            }
        }
        let total: usize = sites.iter().map(|site| size(site)).sum();
        let mut parts = vec![Vec::new(); total.div_ceil(COSTS.largest_unit)];
        let (count, mut before) = (parts.len(), 0);
        for site in sites.into_iter().rev() {
            parts[before * count / total].push(site);
            before += size(site);
        }
        Self { parts, future }
    }

    /// Those that will repay translation. If one unit can't hold them, the hottest alone may do better.
    pub fn best(candidates: &[Candidate<'a>], future: f64) -> (Self, f64) {
        let mut least_count = COSTS.instruction / future;
        let all = Self::new(candidates, least_count, future);
        let saving = all.saving(candidates);
        if all.parts.len() <= 1 {
            return (all, saving);
        }
        let hottest = loop {
            least_count *= 1.5;
            let hottest = Self::new(candidates, least_count, future);
            if hottest.parts.len() <= 1 {
                break hottest;
            }
        };
        match hottest.saving(candidates) {
            most if most >= 0.8 * saving => (hottest, most),
            _ => (all, saving),
        }
    }

    pub fn size(&self) -> usize {
        self.parts.iter().flatten().map(|site| size(site)).sum()
    }

    /// What the units would have saved lately: their instructions, less the new crossings that they make.
    fn saving(&self, candidates: &[Candidate]) -> f64 {
        let mut part_of: FxHashMap<_, _> =
            candidates.iter().map(|(site, _)| (site.pc, None)).collect();
        let numbered = || {
            self.parts
                .iter()
                .enumerate()
                .flat_map(|(part, sites)| sites.iter().map(move |site| (part, site)))
        };
        part_of.extend(numbered().map(|(part, site)| (site.pc, Some(part))));
        let saving = |(part, site): (usize, &&Site)| {
            let crossing = site
                .ways()
                .filter(|(pc, _)| part_of.get(pc).is_some_and(|&other| other != Some(part)));
            site.lately.count as f64 - CROSSING_COST * crossing.map(|way| way.1).sum::<u64>() as f64
        };
        numbered().map(saving).sum()
    }
}
