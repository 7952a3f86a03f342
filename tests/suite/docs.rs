//! Runs the commands in the README and the lessons, and checks the output that they show.
//!
//! In a `console` block, `$ ` starts a command and `> ` continues it. The other lines are what it prints,
//! on either stream; a line of `...` stands for any number of lines. The lessons' other blocks, which the
//! page turns into buttons, are described in `docs/internals/page.md`.

use std::path::Path;
use std::process::{Command, Stdio};

use xval::applesoft::{self, Source, Trap, token};

use crate::support::{Folder, XVAL};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PROMPT: &str = "(xval) ";

struct Example<'a> {
    command: String,
    shown: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples = Vec::new();
    for block in page.split("\n```").skip(1).step_by(2) {
        let mut lines = block.lines();
        let heading: Vec<_> = lines.next().unwrap_or_default().split(' ').collect();
        match heading[..] {
            ["console"] => examples.extend(shell_session(lines)),
            [kind, file, ref words @ ..] => examples.push(step(kind, file, words, lines.collect())),
            _ => {}
        }
    }
    examples
}

fn shell_session<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<Example<'a>> {
    let mut examples: Vec<Example> = Vec::new();
    for line in lines {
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

/// The command for a lesson's block.
fn step<'a>(kind: &str, file: &str, words: &[&str], mut shown: Vec<&'a str>) -> Example<'a> {
    let fed =
        |command: &str, input: &[&str]| format!("{command} <<'INPUT'\n{}\nINPUT", input.join("\n"));
    let command = match (kind, words) {
        ("basic", []) => fed(&format!("cat > {file}"), &std::mem::take(&mut shown)),
        // Of the lines with one number, `sort` keeps the first.
        ("basic", ["from", base]) => fed(
            &format!("sort -nu -o {file} - {base}"),
            &std::mem::take(&mut shown),
        ),
        ("run" | "audit" | "check", _) => fed(&format!("xval {kind} {file}"), words),
        ("profile", _) => fed(&format!("xval run {file} --profile"), words),
        ("debug", []) => {
            let commands = shown.iter().filter_map(|line| line.strip_prefix(PROMPT));
            let command = fed(&format!("xval debug {file}"), &commands.collect::<Vec<_>>());
            shown.retain(|line| !line.starts_with(PROMPT));
            command
        }
        ("replay", []) => format!(
            "mkdir -p edited && cp basic/*.bas edited && cp {file} edited/xval-linear-source.bas &&
             xval replay --basic edited --source linear --noise 425 --blocks 1 > tables.txt &&
             grep 'bit for bit' tables.txt"
        ),
        _ => panic!("there is no block `{kind} {file} {}`", words.join(" ")),
    };
    Example { command, shown }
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
    studies: "docs/studies.md",
    first_program: "docs/lessons/1-first-program.md",
    rounding: "docs/lessons/2-rounding.md",
    random_numbers: "docs/lessons/3-random-numbers.md",
    overfitting: "docs/lessons/4-overfitting.md",
    down_to_the_6502: "docs/lessons/5-down-to-the-6502.md",
    graphics: "docs/lessons/8-graphics.md",
    machine_code: "docs/lessons/9-machine-code.md",
}

#[test]
fn audit() {
    check("docs/lessons/7-audit.md");
}

#[test]
fn checking_a_port() {
    let lesson = include_str!("../../docs/lessons/6-checking-a-port.md");
    assert!(lesson.contains(include_str!("../../docs/lessons/port.py")));
    match Command::new("python3").arg("--version").output() {
        Ok(_) => check("docs/lessons/6-checking-a-port.md"),
        Err(_) => crate::support::leave_out("python3"),
    }
}

#[test]
fn wrong_output_is_noticed() {
    assert!(matches(&["a", "...", "d"], &["a", "b", "c", "d"]));
    assert!(!matches(&["a", "...", "c"], &["a", "b", "c", "d"]));
    assert!(!matches(&["a", "b"], &["a", "B"]));
}

#[test]
fn the_reference_explains_every_keyword_with_a_sound_example() {
    let rows = include_str!("../../docs/applesoft.md").lines();
    let rows: Vec<Vec<_>> = rows
        .filter_map(|row| Some(row.strip_prefix("| `")?.split(" | ").collect()))
        .collect();
    for (_, keyword) in token::all() {
        let names = |row: &&Vec<&str>| row[0].split('`').any(|name| name == keyword);
        assert_eq!(rows.iter().filter(names).count(), 1, "{keyword}");
    }
    for row in rows {
        let listing = format!("10 {}\n100 END\n200 END", row[1].trim_matches('`'));
        let findings = applesoft::check(&Source::read(listing.as_bytes()).unwrap());
        let is_refused = findings.iter().any(|found| found.trap == Trap::Syntax);
        assert!(!is_refused, "{listing}");
    }
}
