//! The studies' BASIC programs.

use std::sync::LazyLock;

use crate::applesoft::Program;
use crate::stats::Model;

/// A BASIC program, and the name of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Listing<Name = &'static str> {
    /// The file's name, without a directory.
    pub name: Name,
    /// The program. It displays as its text.
    pub program: Program,
}

macro_rules! built_in {
    ($name:literal) => {
        Listing {
            name: $name,
            program: Program::read(include_bytes!(concat!("../../../basic/", $name)))
                .expect("the built-in listings are valid"),
        }
    };
}

impl Listing {
    /// The reconstruction of Collyer's program for this source model.
    pub fn replay(source: Model) -> Listing {
        match source {
            Model::Linear => built_in!("xval-linear-source.bas"),
            Model::Threshold => built_in!("xval-threshold-source.bas"),
        }
    }

    /// The program for the 2011 comparison of model-selection methods.
    pub fn selection() -> Listing {
        built_in!("model-selection.bas")
    }

    /// Whether it is other than the built-in listing of its name, which is the one that a twin describes.
    pub fn is_edited(&self) -> bool {
        static BUILT_IN: LazyLock<[Listing; 3]> = LazyLock::new(|| {
            let [linear, threshold] = Model::BOTH.map(Listing::replay);
            [linear, threshold, Listing::selection()]
        });
        !BUILT_IN.contains(self)
    }
}
