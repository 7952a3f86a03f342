//! Recording, study files, and the comparison of tables.

mod compare;
