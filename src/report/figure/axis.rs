//! Scales, and round numbers to mark on them.

use itertools::Itertools;

use crate::report::text::short_number;

/// Room beyond the outermost values, as a share of their span, so that markers clear the axes.
const MARGIN: f64 = 0.045;
/// Positive values that span a larger ratio than this get a logarithmic scale.
const WIDE_RATIO: f64 = 25.0;
const MOST_STEPS: f64 = 6.0;

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub label: String,
    pub(super) ticks: Vec<(f64, String)>,
    is_logarithmic: bool,
    /// The two ends, as logarithms on such a scale.
    span: [f64; 2],
}

impl Axis {
    /// From the round number below the values to the one above them.
    pub fn around(label: &str, values: impl IntoIterator<Item = f64>) -> Self {
        let [low, high] = widened(extent(values));
        let step = round_step(high - low, &[1.0, 2.0, 5.0]);
        // A value within rounding of a tick needs no further one.
        let ends = [
            (low / step + 1e-6).floor() * step,
            (high / step - 1e-6).ceil() * step,
        ];
        Self::stepped(label, ends, step)
    }

    /// For angles, which are read in multiples of 30°.
    pub fn degrees(angles: impl IntoIterator<Item = f64>) -> Self {
        let [low, high] = widened(extent(angles));
        Self::stepped(
            "Angle (degrees)",
            [low, high],
            round_step(high - low, &[1.0, 2.0, 3.0, 5.0]),
        )
    }

    /// For the levels of a condition: logarithmic if they are far apart, and otherwise from zero.
    pub fn levels(label: &str, levels: impl IntoIterator<Item = f64>) -> Self {
        match extent(levels) {
            [only, high] if only == high => {
                let ticks = vec![(only, short_number(only))];
                Axis {
                    ticks,
                    ..Self::stepped(label, widened([only, only]), f64::INFINITY)
                }
            }
            [low, high] if low > 0.0 && high / low > WIDE_RATIO => {
                Self::logarithmic(label, low, high)
            }
            [low, high] => {
                let low = if low < high / 3.0 { 0.0 } else { low };
                let [low, high] = widened([low, high]);
                Self::stepped(label, [low, high], round_step(high - low, &[1.0, 2.0, 5.0]))
            }
        }
    }

    /// Named places at 0, 1 and so on.
    pub fn categories(label: &str, names: &[&str]) -> Self {
        Axis {
            label: label.into(),
            ticks: (0..)
                .map(f64::from)
                .zip(names.iter().map(|&name| name.into()))
                .collect(),
            is_logarithmic: false,
            span: [-0.5, names.len() as f64 - 0.5],
        }
    }

    /// The values at the very ends.
    pub fn ends(&self) -> [f64; 2] {
        self.span.map(|end| {
            if self.is_logarithmic {
                10f64.powf(end)
            } else {
                end
            }
        })
    }

    /// Where a value lies, from 0 to 1.
    pub(super) fn position(&self, value: f64) -> f64 {
        let [low, high] = self.span;
        let value = if self.is_logarithmic {
            value.log10()
        } else {
            value
        };
        ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// The value, or the outermost tick if it lies beyond the axis.
    pub(super) fn cut_off(&self, value: f64) -> f64 {
        let ([start, end], [low, high]) = (
            self.ends(),
            extent(self.ticks.iter().map(|&(tick, _)| tick)),
        );
        if (start..=end).contains(&value) {
            value
        } else {
            value.clamp(low, high)
        }
    }

    /// Every first, second or third tick, or fewer: the most for which each neighbouring pair `has_room`,
    /// given their two labels and the share of the axis between them.
    pub(super) fn spaced_ticks(
        &self,
        has_room: impl Fn(&str, &str, f64) -> bool,
    ) -> Vec<&(f64, String)> {
        let all_have_room = |ticks: &Vec<&(f64, String)>| {
            ticks.iter().tuple_windows().all(|((a, left), (b, right))| {
                has_room(left, right, self.position(*b) - self.position(*a))
            })
        };
        (1..=self.ticks.len())
            .map(|step| self.ticks.iter().step_by(step).collect())
            .find(all_have_room)
            .unwrap_or_default()
    }

    fn stepped(label: &str, [low, high]: [f64; 2], step: f64) -> Self {
        let steps = (low / step - 1e-6).ceil() as i64..=(high / step + 1e-6).floor() as i64;
        let (size, place) = (decade(low.abs().max(high.abs())), decade(step));
        // An exponent is used only where it saves several digits.
        let text = |value: f64| match value {
            _ if size > -5 && size < 7.max(size - place + 4) => {
                format!("{value:.*}", (-place).max(0) as usize)
            }
            0.0 => "0".into(),
            _ => format!("{value:.*e}", (decade(value.abs()) - place).max(0) as usize),
        };
        let ticks = steps
            .map(|index| index as f64 * step)
            .filter(|value| value.is_finite());
        Axis {
            label: label.into(),
            ticks: ticks
                .map(|value| (value, text(value).replace('-', "−")))
                .collect(),
            is_logarithmic: false,
            span: padded([low, high]),
        }
    }

    fn logarithmic(label: &str, low: f64, high: f64) -> Self {
        let span = padded([low.log10(), high.log10()]);
        let multiples: &[u8] = if span[1] - span[0] < 2.5 {
            &[1, 2, 5]
        } else {
            &[1]
        };
        let ticks = (decade(low) - 1..=decade(high) + 1)
            .cartesian_product(multiples)
            .filter_map(|(power, multiple)| format!("{multiple}e{power}").parse::<f64>().ok())
            .filter(|value| (span[0]..=span[1]).contains(&value.log10()));
        Axis {
            label: format!("{label}, log scale"),
            ticks: ticks.map(|value| (value, short_number(value))).collect(),
            is_logarithmic: true,
            span,
        }
    }
}

fn extent(values: impl IntoIterator<Item = f64>) -> [f64; 2] {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.minmax().into_option().unwrap_or((0.0, 1.0)).into()
}

/// Values that differ by no more than rounding are given some room.
fn widened([low, high]: [f64; 2]) -> [f64; 2] {
    let size = low.abs().max(high.abs());
    match size {
        ..1e-290 => [-1.0, 1.0],
        _ if high - low <= 1e-11 * size => [low - 0.1 * size, high + 0.1 * size],
        _ => [low, high],
    }
}

fn padded([low, high]: [f64; 2]) -> [f64; 2] {
    let margin = MARGIN * (high - low);
    [low - margin, high + margin]
}

/// The least of these multiples of a power of ten that crosses `span` in few enough steps.
fn round_step(span: f64, multiples: &[f64]) -> f64 {
    let least = span / MOST_STEPS * (1.0 - 1e-9);
    let unit = 10f64.powi(decade(least));
    multiples
        .iter()
        .map(|multiple| multiple * unit)
        .find(|&step| step >= least)
        .unwrap_or(10.0 * unit)
}

fn decade(value: f64) -> i32 {
    (value.log10() + 1e-9).floor().clamp(-400.0, 400.0) as i32
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn labels(axis: Axis) -> String {
        axis.ticks.iter().map(|(_, label)| label).join(" ")
    }

    #[test]
    fn ticks_are_round_numbers() {
        assert_eq!(
            labels(Axis::around("", [-0.33, 0.04])),
            "−0.4 −0.3 −0.2 −0.1 0.0 0.1"
        );
        assert_eq!(
            labels(Axis::around("", [500.0, 500.0])),
            "440 460 480 500 520 540 560"
        );
        assert_eq!(
            labels(Axis::degrees([0.0, 180.0])),
            "0 30 60 90 120 150 180"
        );
        assert_eq!(labels(Axis::levels("", [42.5, 850.0])), "0 200 400 600 800");
        assert_eq!(
            labels(Axis::levels("", [10.0, 10_000.0])),
            "10 100 1000 10000"
        );
        assert_eq!(labels(Axis::levels("", [42.5])), "42.5");
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1986), failure_persistence: None, ..Config::with_cases(2000) })]

        #[test]
        fn any_values_lie_inside_an_axis_with_different_labels(size in -30..30, spread in -18..3, sign in -1..=1, share in 0.1..1.0) {
            let unit = 10f64.powi(size);
            let low = f64::from(sign) * share * unit;
            let values = [low, low + share * unit * 10f64.powi(spread)];
            for axis in [Axis::around("", values), Axis::degrees(values), Axis::levels("", values.map(f64::abs))].into_iter().take(if sign < 0 { 2 } else { 3 }) {
                prop_assert!(values.iter().all(|&value| (0.01..0.99).contains(&axis.position(value))), "{axis:?}");
                prop_assert!((1..=9).contains(&axis.ticks.len()), "{axis:?}");
                prop_assert!(axis.ticks.iter().map(|(_, label)| label).all_unique(), "{axis:?}");
            }
        }
    }
}
