//! Runs the commands in the README and the lessons, and checks the output that they show.
//!
//! In a `console` block, `$ ` starts a command and `> ` continues it. The other lines are what it prints,
//! on either stream; a line of `...` stands for any number of lines.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::{Folder, XVAL};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

struct Example<'a> {
    command: String,
    shown: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    let blocks = page.split("```console\n").skip(1);
    for line in blocks.flat_map(|rest| rest.lines().take_while(|&line| line != "```")) {
        match (line.split_at_checked(2), examples.last_mut()) {
            (Some(("$ ", command)), _) => examples.push(Example {
                command: command.into(),
                shown: Vec::new(),
            }),
            (Some(("> ", more)), Some(last)) if last.shown.is_empty() => {
                last.command += &format!("\n{more}")
            }
            (_, last) => last
                .expect("a block starts with a command")
                .shown
                .push(line),
        }
    }
    examples
}

fn matches(shown: &[&str], printed: &[&str]) -> bool {
    match shown {
        [] => printed.is_empty(),
        ["...", rest @ ..] => (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..])),
        [line, rest @ ..] => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

/// Runs a page's commands in turn, in a folder that has what they use of a clone.
fn check(page: &str) {
    let text = std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap();
    let folder = Folder::new();
    let shell = |script: &str| {
        let binary = Path::new(XVAL);
        let path = format!(
            "{}:{}",
            binary.parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut shell = Command::new("sh");
        shell
            .args(["-c", &format!("exec 2>&1\n{script}")])
            .env("PATH", path)
            .env("ROOT", ROOT);
        shell
            .current_dir(folder.root())
            .stdin(Stdio::null())
            .output()
            .unwrap()
    };
    assert!(
        shell(r#"cp -R "$ROOT/basic" "$ROOT/docs" ."#)
            .status
            .success()
    );
    let examples = examples(&text);
    assert!(!examples.is_empty(), "{page} has no commands");
    for Example { command, shown } in examples {
        let output = shell(&command);
        let printed = String::from_utf8(output.stdout).unwrap();
        let lines: Vec<_> = printed.lines().map(str::trim_end).collect();
        assert!(
            matches(&shown, &lines),
            "{page}: `{command}` prints:\n{printed}"
        );
        let shows_error = shown.iter().any(|line| line.starts_with("error"));
        assert!(
            output.status.success() || shows_error,
            "{page}: `{command}` fails:\n{printed}"
        );
    }
}

macro_rules! pages {
    ($($test:ident: $page:literal,)*) => {
        $(#[test] fn $test() { check($page) })*
    };
}

pages! {
    readme: "README.md",
    first_program: "docs/lessons/1-first-program.md",
    rounding: "docs/lessons/2-rounding.md",
    random_numbers: "docs/lessons/3-random-numbers.md",
    overfitting: "docs/lessons/4-overfitting.md",
    down_to_the_6502: "docs/lessons/5-down-to-the-6502.md",
    checking_a_port: "docs/lessons/6-checking-a-port.md",
}

#[test]
fn wrong_output_is_noticed() {
    assert!(matches(&["a", "...", "d"], &["a", "b", "c", "d"]));
    assert!(!matches(&["a", "...", "c"], &["a", "b", "c", "d"]));
    assert!(!matches(&["a", "b"], &["a", "B"]));
}
