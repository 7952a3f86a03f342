//! The verdict in plain words.

use super::{ANGLES_FOR_A_THRESHOLD, Shape, ShapeVerdict};

/// An angle to three figures or the nearest whole one, with its sign if it is in degrees.
pub(crate) fn degrees(angle: f64, in_degrees: bool) -> String {
    let text = crate::text::significant(angle, 3);
    let is_padded = text.contains('.') && !text.contains('e');
    let text = if is_padded {
        text.trim_end_matches('0').trim_end_matches('.')
    } else {
        &text
    };
    format!("{text}{}", if in_degrees { "°" } else { "" })
}

/// `p = 0.032`, or `p < 0.001`.
pub(crate) fn p_statement(p: f64) -> String {
    match p {
        ..0.001 => "p < 0.001".into(),
        _ => format!("p = {p:.3}"),
    }
}

pub(super) fn sentence(shape: &Shape, angles: usize, in_degrees: bool) -> String {
    let noun = if in_degrees { "angles" } else { "levels" };
    let p = shape.p_value.map(p_statement).unwrap_or_default();
    if let Some((threshold, [low, high])) = shape.threshold.zip(shape.threshold_interval) {
        let [threshold, low, high] = [threshold, low, high].map(|angle| degrees(angle, in_degrees));
        let smooth = match shape.smooth_ruled_out {
            true => "A smooth upward curve fits clearly worse.",
            false => "They do not rule out a smooth upward curve, with no threshold in it.",
        };
        return format!(
            "These data favour a threshold at {threshold} (interval {low} to {high}): a level and then a rise describe them, and neither a line nor a curve that only bends down does ({p}). {smooth}"
        );
    }
    match shape.verdict {
        ShapeVerdict::BendsUp if angles < ANGLES_FOR_A_THRESHOLD => {
            format!(
                "The times bend upwards ({p}), but four {noun} are too few to say whether that is a threshold."
            )
        }
        ShapeVerdict::BendsUp => format!(
            "The times bend upwards ({p}), but neither model fits: they are not a line, and show no level followed by a straight rise."
        ),
        ShapeVerdict::BendsDown => {
            format!("The times bend downwards ({p}), which is the opposite of a threshold.")
        }
        ShapeVerdict::TooFewAngles if shape.p_value.is_some() => {
            format!(
                "Four {noun} are too few to show a threshold, and these show no bend ({p}): they measure only the slope."
            )
        }
        ShapeVerdict::TooFewAngles => {
            let number = if angles == 2 { "Two" } else { "Three" };
            format!("{number} {noun} are too few to show a threshold: they measure only the slope.")
        }
        _ => format!(
            "These data show no bend ({p}). They cannot rule out one that is small beside the noise, or that falls between the {noun} tested."
        ),
    }
}
