//! Counts and durations in words, and users' text made safe for a terminal.

/// A count with its thousands marked: `12,288`.
pub(crate) fn count(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A count of things: `1 row`, `2,000 rows`.
pub(crate) fn counted(number: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(number),
        if number == 1 { "" } else { "s" }
    )
}

/// A length of time in the unit that suits it: `13.6 hours`.
pub(crate) fn duration(seconds: f64) -> String {
    let units = [("days", 86_400.0), ("hours", 3600.0), ("minutes", 60.0)];
    match units
        .into_iter()
        .find(|(_, length)| seconds >= 2.0 * length)
    {
        Some((unit, length)) => format!("{:.1} {unit}", seconds / length),
        None => format!("{seconds:.2} seconds"),
    }
}

/// A user's text with its control characters spelt out, so that it can't command a terminal.
pub(crate) fn printable(text: &str) -> String {
    spelt_out(text, &[], |c| c.escape_default().collect())
}

/// The same for a table as text, whose line ends and tabs stay.
pub(crate) fn printable_rows(text: &str) -> String {
    spelt_out(text, &['\n', '\t'], |c| c.escape_default().collect())
}

/// The same for JSON, whose meaning is unchanged.
pub(crate) fn printable_json(text: &str) -> String {
    spelt_out(text, &['\n'], |c| format!("\\u{:04x}", u32::from(c)))
}

fn spelt_out(text: &str, kept: &[char], spell: fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        // The others reverse the text around them, or are forbidden in XML.
        let is_command = c.is_control()
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if is_command && !kept.contains(&c) {
            safe += &spell(c);
        } else {
            safe.push(c);
        }
    }
    safe
}

/// A setting such as a noise level or an angle, to at most seven digits.
pub(crate) fn short_number(value: f64) -> String {
    let text = if value == 0.0 || (1e-4..1e7).contains(&value.abs()) {
        (value as f32).to_string()
    } else {
        format!("{:e}", value as f32)
    };
    text.replace('-', "−")
}

/// A number to `digits` significant figures, or to the nearest whole one if it is larger: `14.40`, `10342`.
pub(crate) fn significant(value: f64, digits: i32) -> String {
    // 9.9999 rounds up into the next decade, where it needs a decimal fewer.
    let size = value.abs() / (1.0 - 0.5 * 10f64.powi(-digits));
    match digits - 1 - size.log10().floor().max(-400.0) as i32 {
        _ if value == 0.0 => "0".into(),
        decimals if decimals > 8 => format!("{value:.1e}"),
        decimals => format!("{value:.*}", decimals.max(0) as usize),
    }
}
