//! The two cores, against outside tests and against each other.

mod agreement;
mod functional;
mod high_memory;
mod programs;
mod single_step;
mod translation;
