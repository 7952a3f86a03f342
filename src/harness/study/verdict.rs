//! The comparison of the machine's results with the twin's, byte for byte.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::block::{Block, Layout, Played};
use super::{Listing, Rig};
use crate::applesoft::{DrawCount, Real};
use crate::report::text::count;

/// How the machine's results compare with the twin's, and what they cost.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Verdict {
    /// The values compared.
    pub compared: u64,
    /// Those whose five packed bytes differ.
    pub differing: u64,
    /// The first of them, in the study's order.
    pub first_difference: Option<Difference>,
    /// The processor's cycles, from typing `RUN` to the end of the program, over all blocks.
    pub cycles: u64,
    /// Whether they are those of xval's own ROM.
    pub built_in_rom: bool,
    /// The machine's random numbers, over all blocks. One that two blocks had is a repeat.
    pub rnd: DrawCount,
    /// The listings that were not the built-in ones. The twin knows nothing of their edits.
    pub edited: Vec<&'static str>,
}

/// A value on which the machine and the twin disagree. It displays as a message.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// The block, counted from 1 over the whole study.
    pub block: usize,
    /// What that block was given.
    pub conditions: String,
    /// What the study's records are: `subject` or `replicate`.
    pub record: &'static str,
    /// Which one, counted from 1 within the block.
    pub index: usize,
    /// What the value means.
    pub quantity: &'static str,
    /// The variable that holds it in BASIC.
    pub variable: &'static str,
    /// The machine's value.
    pub machine: PackedValue,
    /// The twin's value.
    pub twin: PackedValue,
}

/// One side of a [`Difference`].
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PackedValue {
    /// The number, or NaN where the calculation failed.
    pub value: f64,
    /// Its five bytes in hexadecimal, or the name of the error.
    pub packed: String,
}

impl Verdict {
    /// Compares a block's records with those that `twin` gives, one for each call.
    pub(super) fn of<P, const N: usize>(
        block: &Block<P>,
        layout: &Layout<N>,
        played: &Played<N>,
        mut twin: impl FnMut() -> [Real; N],
    ) -> Verdict {
        let mut verdict = Verdict {
            cycles: played.cycles,
            ..Verdict::default()
        };
        for (index, record) in (1..).zip(&played.records) {
            for ((machine, twin), (variable, quantity)) in
                record.iter().zip(twin()).zip(layout.quantities)
            {
                verdict.compared += 1;
                if machine.to_packed() != twin.to_packed() {
                    verdict.differing += 1;
                    verdict.first_difference.get_or_insert_with(|| Difference {
                        block: block.number,
                        conditions: block.conditions.clone(),
                        record: layout.record,
                        index,
                        quantity,
                        variable,
                        machine: PackedValue::of(*machine),
                        twin: PackedValue::of(twin),
                    });
                }
            }
        }
        verdict
    }

    /// Of a whole study, from its blocks' verdicts in order.
    pub(super) fn of_study<'a>(
        blocks: impl Iterator<Item = &'a Verdict> + Clone,
        rig: &Rig,
        listings: impl IntoIterator<Item = &'a Listing>,
        rnd: DrawCount,
    ) -> Verdict {
        let total = |part: fn(&Verdict) -> u64| blocks.clone().map(part).sum();
        let edited = listings.into_iter().filter(|listing| listing.is_edited());
        Verdict {
            compared: total(|block| block.compared),
            differing: total(|block| block.differing),
            first_difference: blocks
                .clone()
                .find_map(|block| block.first_difference.clone()),
            cycles: total(|block| block.cycles),
            built_in_rom: rig.rom.is_built_in(),
            rnd,
            edited: edited.map(|listing| listing.name).collect(),
        }
    }

    /// A message that names the first difference, unless the machine and the twin agree.
    pub fn disagreement(&self) -> Option<String> {
        let first = self.first_difference.as_ref()?;
        let (differing, compared) = (count(self.differing), count(self.compared));
        Some(format!(
            "the machine and the twin disagree on {differing} of {compared} values; the first is in\n{first}"
        ))
    }
}

impl PackedValue {
    fn of(number: Real) -> PackedValue {
        let hex = |bytes: [u8; 5]| format!("{:02X}", bytes.iter().format(" "));
        PackedValue {
            value: number.to_f64(),
            packed: number
                .to_packed()
                .map_or_else(|error| error.to_string(), hex),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Difference {
            block,
            conditions,
            record,
            index,
            quantity,
            variable,
            ..
        } = self;
        write!(
            f,
            "block {block} ({conditions}), {record} {index}, {quantity} ({variable})"
        )?;
        for (side, stored) in [("Apple II+", &self.machine), ("twin", &self.twin)] {
            write!(f, "\n  {side:<10} {}  {}", stored.packed, stored.value)?;
        }
        Ok(())
    }
}
