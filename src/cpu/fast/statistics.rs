//! What the fast core has done, for tests and benchmarks.

/// Counts of what has been translated, for a processor and all its clones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TranslationStatistics {
    /// The cycles that this processor has run in translated code.
    pub translated_cycles: u64,
    /// Functions made.
    pub translations: u64,
    /// Instructions in them, copies included.
    pub instructions: u64,
    /// Calls that got their own copy of the subroutine.
    pub inlined_calls: u64,
    /// Calls that the host makes as its own, so that it can predict their returns.
    pub paired_calls: u64,
    /// Loops that got a copy for each pass.
    pub unrolled_loops: u64,
    /// Branches that became selections.
    pub if_conversions: u64,
    /// Early returns that those selections took in.
    pub merged_returns: u64,
    /// Loops that hold counters or multi-byte numbers in host registers.
    pub packed_loops: u64,
    /// Instructions that reach devices or switched memory without leaving translated code.
    pub bus_accesses: u64,
    /// Loops that wait for a device in one call.
    pub polling_loops: u64,
    /// Loops that only pass the time, whose passes are worked out together.
    pub waiting_loops: u64,
    /// Additions and subtractions that can be done in decimal mode.
    pub decimal_sums: u64,
    /// Instructions with another to try when their bytes have changed.
    pub variants: u64,
}
