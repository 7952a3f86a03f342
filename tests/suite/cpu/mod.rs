//! The two cores, against outside tests and against each other.

mod agreement;
mod functional;
mod programs;
mod single_step;
