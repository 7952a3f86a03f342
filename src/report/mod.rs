//! Results as people read them: tables, plots and pages.

pub(crate) mod text;
