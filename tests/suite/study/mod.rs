//! Recording, study files, and the comparison of tables.

mod compare;
mod edited;
mod files;
mod recording;
