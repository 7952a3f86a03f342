//! The library's enums as the values of options.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use crate::cpu::Core;
use crate::stats::Model;
use crate::table::DecimalMark;

macro_rules! choices {
    ($kind:ident { $($variant:ident: $name:literal, $help:literal;)+ }) => {
        impl ValueEnum for $kind {
            fn value_variants<'a>() -> &'a [Self] {
                &[$(Self::$variant),+]
            }

            fn to_possible_value(&self) -> Option<PossibleValue> {
                Some(match self {
                    $(Self::$variant => PossibleValue::new($name).help($help)),+
                })
            }
        }
    };
}

choices!(Core {
    Reference: "reference", "Interpret every instruction";
    Fast: "fast", "Translate hot code to host code";
});

choices!(Model {
    Linear: "linear", "A straight line in the angle";
    Threshold: "threshold", "Flat up to a threshold, then a straight line";
});

choices!(DecimalMark {
    Point: "point", "1,034.5";
    Comma: "comma", "1.034,5";
});
