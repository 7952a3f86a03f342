//! The NTSC machine's time.

/// The processor's mean rate: 65 cycles take 912 ticks of the 14.318 MHz crystal.
pub const CYCLES_PER_SECOND: f64 = 14_318_181.8 * 65.0 / 912.0;
/// Cycles in one scan line.
pub const CYCLES_PER_LINE: u64 = 65;
/// Cycles in one frame of 262 lines.
pub const CYCLES_PER_FRAME: u64 = CYCLES_PER_LINE * 262;

/// How long a real II+ takes over `cycles`, in seconds.
pub fn seconds(cycles: u64) -> f64 {
    cycles as f64 / CYCLES_PER_SECOND
}
