//! The machines that a study's blocks run on.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;

use super::StudyError;
use super::block::{Block, Layout, Played};
use crate::applesoft::address::RND_SEED;
use crate::cpu::Core;
use crate::harness::prompt::{PATIENCE, await_prompt};
use crate::machine::{Config, Machine, Rom};

/// The 48K II+ that a study runs on.
#[derive(Clone)]
pub struct Rig {
    /// Its ROM.
    pub rom: Rom,
    /// The processor core, which changes nothing but the speed.
    pub core: Core,
}

impl Default for Rig {
    fn default() -> Self {
        Rig {
            rom: Rom::built_in(),
            core: Core::default(),
        }
    }
}

impl Rig {
    /// Gives each block a freshly booted machine, on rayon's current threads.
    pub(super) fn play_apart<P: Sync, T: Send, const N: usize>(
        &self,
        blocks: &[Block<P>],
        layout: &Layout<N>,
        progress: &(impl Fn() + Sync),
        digest: impl Fn(&Block<P>, Played<N>) -> T + Sync,
    ) -> Result<Vec<T>, StudyError> {
        let booted = self.boot(0)?;
        // Only blocks after a failure are skipped, so the same one is reported for any number of threads.
        let first_failure = AtomicUsize::new(usize::MAX);
        let outcomes: Vec<_> = blocks
            .par_iter()
            .with_max_len(1)
            .filter(|block| block.number < first_failure.load(Relaxed))
            .map(|block| {
                let played = block.play(&mut booted.clone(), layout, progress);
                if played.is_err() {
                    first_failure.fetch_min(block.number, Relaxed);
                }
                Ok(digest(block, played?))
            })
            .collect();
        outcomes.into_iter().collect()
    }

    /// Runs the blocks one after another on one machine, so that they share a stream of `RND`.
    pub(super) fn play_in_turn<P, T, const N: usize>(
        &self,
        last_seed_byte: u8,
        blocks: &[Block<P>],
        layout: &Layout<N>,
        progress: &impl Fn(),
        digest: impl Fn(&Block<P>, Played<N>) -> T,
    ) -> Result<Vec<T>, StudyError> {
        let mut machine = self.boot(last_seed_byte)?;
        let play = |block: &Block<P>| {
            let played = block.play(&mut machine, layout, progress)?;
            await_prompt(&mut machine, PATIENCE)?;
            Ok(digest(block, played))
        };
        blocks.iter().map(play).collect()
    }

    /// A cold start leaves the last byte of `RND`'s seed as RAM had it.
    fn boot(&self, last_seed_byte: u8) -> Result<Machine, StudyError> {
        let mut machine = Machine::new(
            &self.rom,
            Config {
                core: self.core,
                ..Config::default()
            },
        );
        machine.poke(RND_SEED + 4, &[last_seed_byte]);
        await_prompt(&mut machine, PATIENCE)?;
        Ok(machine)
    }
}
