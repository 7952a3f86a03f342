//! Reports in headless Chromium, at phone and desktop widths, light and dark.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use itertools::{Itertools, iproduct};
use quick_xml::escape::escape;

use crate::report_support::{AWKWARD_NAMES, SMALL_REPLAY, bent};
use crate::support::Folder;

fn chromium() -> Option<PathBuf> {
    let folders = std::env::split_paths(&std::env::var_os("PATH")?).collect_vec();
    let names = ["chromium", "chromium-browser", "google-chrome"];
    iproduct!(names, &folders)
        .map(|(name, folder)| folder.join(name))
        .find(|path| path.is_file())
}

/// Chromium's sandbox refuses to start for root. A new folder belongs to whoever made it.
fn is_root(folder: &Folder) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::uid(&folder.root().metadata().unwrap()) == 0;
    #[cfg(not(unix))]
    false
}

#[test]
fn reports_fit_every_screen_with_no_console_errors() {
    let Some(chromium) = chromium() else {
        return crate::support::leave_out("chromium on PATH");
    };
    let folder = Folder::new();
    folder.write_trials("names.csv", AWKWARD_NAMES, bent);
    folder.write_trials("huge.csv", ["a"], |angle, trial| 9e11 + bent(angle, trial));
    let commands = [
        SMALL_REPLAY,
        "simulate --subjects 300 --target 0.75",
        "simulate --subjects 3 --source linear --noise 0.01,123456.789",
        "selection --replicates 20",
        "fit names.csv --simulations 99",
        "fit huge.csv --simulations 99",
    ];
    let pages = commands.map(|command| {
        folder.run(&format!("{command} --report page.html"));
        (command, escape(folder.text("page.html")).into_owned())
    });
    let inspector = concat!(env!("CARGO_MANIFEST_DIR"), "/web/tests/report-inspector.js");
    let inspector = std::fs::read_to_string(inspector).unwrap();
    let frames = iproduct!(&pages, [360, 1280], ["light", "dark"]).map(|((command, page), width, scheme)| {
        format!(r#"<iframe name="{command}, {width}, {scheme}" width="{width}" style="color-scheme: {scheme}" srcdoc="{page}"></iframe>"#)
    });
    folder.write(
        "frames.html",
        format!(
            r#"<!DOCTYPE html><meta charset="utf-8"><script>{inspector}</script>{}"#,
            frames.format("")
        ),
    );

    let mut browser = Command::new(chromium);
    browser
        .args([
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--hide-scrollbars",
        ])
        .args([
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ])
        .args(is_root(&folder).then_some("--no-sandbox"))
        .args(["--enable-logging=stderr", "--dump-dom"])
        .arg(format!(
            "--user-data-dir={}",
            folder.path("profile").display()
        ))
        .arg(folder.path("frames.html"));
    let output = assert_cmd::Command::from_std(browser)
        .timeout(Duration::from_secs(300))
        .output()
        .unwrap();
    let [page, log] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let findings = page
        .split_once("<body>")
        .and_then(|(_, rest)| rest.split_once("</body>"));
    assert_eq!(
        findings.map(|(findings, _)| findings),
        Some("inspected 24"),
        "{log}"
    );
    assert!(!log.contains(":CONSOLE"), "{log}");
}
