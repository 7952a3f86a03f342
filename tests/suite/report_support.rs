//! Making reports, and some awkward material for them.

use std::fmt::Write;

use crate::support::Folder;

pub const SMALL_REPLAY: &str = "replay --blocks 1 --subjects 4 --noise 200,650";
pub const AWKWARD_NAMES: [&str; 7] = [
    "<script>alert(1)</script>",
    "=1+1",
    "\"></svg><img src=x onerror=alert(1)> &amp; ]]>",
    "../../up",
    "参加者一号 مرحبا 🙂",
    "bell\u{7}\u{202e}\u{ffff}",
    "A-very-long-name-from-a-laboratory's-export-with-the-date-2024-01-02-and-session-number-and-condition-17",
];

impl Folder {
    /// The command's report, without its embedded font.
    pub fn page(&self, words: &str) -> String {
        self.run(&format!("{words} --report page.html"));
        let page = self.text("page.html");
        let mut parts = page.split(";base64,");
        let first = parts.next();
        first
            .into_iter()
            .chain(parts.map(|part| part.trim_start_matches(|c| c != ')')))
            .collect()
    }

    /// A table with two trials at each of eight angles, timed by `time(angle, trial)`.
    pub fn write_trials(
        &self,
        name: &str,
        subjects: impl IntoIterator<Item = impl AsRef<str>>,
        time: impl Fn(f64, usize) -> f64,
    ) {
        let mut table = "subject,angle,rt\n".to_owned();
        let angles = [0.0, 10.0, 20.0, 40.0, 60.0, 90.0, 135.0, 180.0];
        for (place, subject) in subjects.into_iter().enumerate() {
            for (trial, angle) in angles.into_iter().chain(angles).enumerate() {
                writeln!(
                    table,
                    "\"{}\",{angle},{}",
                    subject.as_ref().replace('"', "\"\""),
                    time(angle, 16 * place + trial)
                )
                .unwrap();
            }
        }
        self.write(name, table);
    }
}

/// A threshold after 20°, with scatter.
pub fn bent(angle: f64, trial: usize) -> f64 {
    (if angle <= 20.0 {
        900.0
    } else {
        1100.0 + 9.0 * angle
    }) + (trial * trial * 37 % 301) as f64
}
