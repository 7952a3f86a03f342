//! `--report`, `--figures`, provenance and the plots at a terminal, as a user meets them.

use std::fs;

use itertools::Itertools;
use quick_xml::events::Event;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::report_support::{AWKWARD_NAMES, SMALL_REPLAY, bent};
use crate::support::Folder;

fn figures_in(page: &str) -> Vec<&str> {
    page.split("<figure id=\"")
        .skip(1)
        .map(|rest| rest.split_once('"').unwrap().0)
        .collect()
}

fn caption<'a>(page: &'a str, figure: &str) -> &'a str {
    let rest = page
        .split_once(&format!("<figure id=\"{figure}\""))
        .unwrap()
        .1;
    rest.split_once("</b> ")
        .unwrap()
        .1
        .split_once("</figcaption>")
        .unwrap()
        .0
}

/// The names of an SVG file's elements. It must be well formed.
fn elements(svg: &str) -> Vec<String> {
    assert!(!svg.contains(|c: char| c.is_control() && c != '\n' || c == '\u{ffff}'));
    let mut reader = quick_xml::Reader::from_str(svg);
    let mut names = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => names.push(tag.name().as_ref().to_owned()),
            Event::Eof => return names.into_iter().unique().sorted().collect(),
            _ => {}
        }
    }
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:02x}", Sha256::digest(bytes).iter().format(""))
}

#[test]
fn a_replays_report_holds_the_whole_study() {
    let folder = Folder::new();
    let page = folder.page(&format!("{SMALL_REPLAY} --figures out"));
    let figures = [
        "example-subject",
        "figure-1",
        "figure-2",
        "figure-3",
        "figure-4",
        "screen",
    ];
    assert_eq!(figures_in(&page), figures);
    for part in [
        "Table 1",
        "Table 2",
        ">Paper<",
        "agree bit for bit on all 176 values",
        "10 REM XVAL LINEAR SOURCE",
        "10 REM XVAL THRESHOLD SOURCE",
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(!page.contains("<script") && !page.contains("://"));

    let files = figures
        .iter()
        .flat_map(|name| [format!("{name}.png"), format!("{name}.svg")]);
    assert_eq!(
        folder.files("out"),
        ["captions.txt".into()]
            .into_iter()
            .chain(files)
            .collect_vec()
    );
    assert_eq!(
        elements(&folder.text("out/figure-4.svg")),
        ["desc", "g", "path", "rect", "style", "svg", "text", "title"]
    );
    assert!(
        folder
            .text("out/captions.txt")
            .contains("xval replay --noise 200,650 --blocks 1 --subjects 4")
    );
}

#[test]
fn a_disagreement_is_reported_on_the_page_too() {
    let folder = Folder::new();
    let listing = fs::read_to_string("basic/xval-linear-source.bas").unwrap();
    folder.write(
        "edited/xval-linear-source.bas",
        listing.replace("14.4", "14.5"),
    );
    folder.xval("replay --source linear --noise 200 --blocks 1 --subjects 2 --basic edited --report page.html", "", 1);
    let page = folder.text("page.html");
    assert!(page.contains("DISAGREE") && page.contains("subject 1") && page.contains("14.5"));
}

#[test]
fn the_page_flags_the_published_values_that_the_text_does() {
    let folder = Folder::new();
    let text = folder.run("simulate --subjects 20000 --report page.html");
    let flagged: usize = text
        .split("Figure 1")
        .next()
        .unwrap()
        .lines()
        .filter(|line| line.starts_with(['l', 't']))
        .map(|line| line.matches('*').count())
        .sum();
    assert!((1..20).contains(&flagged));
    assert_eq!(folder.text("page.html").matches("<mark>").count(), flagged);
}

#[test]
fn captions_follow_the_results() {
    let folder = Folder::new();
    let page = folder.page("simulate --subjects 20000 --seed 3");
    insta::assert_snapshot!(
        figures_in(&page)
            .iter()
            .map(|figure| caption(&page, figure))
            .join("\n\n")
    );

    // A threshold source that is the line itself can't be told from it at any noise.
    folder.write(
        "same.toml",
        "[threshold]\nlevel = 1034\nthreshold = 0\nslope = 14.4\nintercept = 1034\n",
    );
    let page = folder.page("simulate --subjects 20000 --design same.toml");
    assert!(!caption(&page, "figure-4").contains("own model leads"));
    assert_eq!(
        caption(&page, "figure-4")
            .matches("the line leads under both")
            .count(),
        2
    );
    assert!(!page.contains(">Paper<"));

    assert!(
        caption(
            &folder.page("selection --n 50 --replicates 50"),
            "selection"
        )
        .contains("higher is better")
    );
    assert!(
        caption(
            &folder.page("selection --n 50 --replicates 50 --effect 2"),
            "selection"
        )
        .contains("lower is better")
    );
}

#[test]
fn a_partial_study_gets_only_the_figures_that_it_can_fill() {
    let folder = Folder::new();
    let page = folder.page("simulate --source threshold --noise 300 --subjects 1 --figures out");
    assert_eq!(
        figures_in(&page),
        ["example-subject", "figure-1", "figure-4", "methods"]
    );
    assert!(!page.contains("NaN") && !page.contains("Linear source"));
}

#[test]
fn the_example_is_the_first_simulated_subject() {
    let folder = Folder::new();
    let example = &folder
        .json("simulate --source threshold --noise 200 --subjects 9 --per-subject rows.csv")["example"];
    let rows = folder.text("rows.csv");
    let slope: f64 = rows
        .lines()
        .nth(1)
        .unwrap()
        .split(',')
        .nth(3)
        .unwrap()
        .parse()
        .unwrap();
    assert!((example["fits"]["linear"]["slope"].as_f64().unwrap() - slope).abs() < 1e-9);
}

#[test]
fn a_png_has_ink_where_the_svg_has_a_marker() {
    let folder = Folder::new();
    folder.run("simulate --subjects 2000 --figures .");
    let mut reader = png::Decoder::new(std::io::Cursor::new(folder.read("figure-2.png")))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let width = reader.next_frame(&mut pixels).unwrap().width as usize;
    let pixel =
        |x: f64, y: f64| &pixels[3 * ((3.0 * y) as usize * width + (3.0 * x) as usize)..][..3];

    // The panel is the last group, and its triangles are the last path, each starting at its apex.
    let svg = folder.text("figure-2.svg");
    let pair = |text: &str| {
        text.split([' ', ')', 'L'])
            .take(2)
            .map(|number| number.parse::<f64>().unwrap())
            .collect_tuple::<(_, _)>()
            .unwrap()
    };
    let (left, top) = pair(svg.rsplit_once("translate(").unwrap().1);
    let apexes = svg
        .rsplit_once("<path d=\"M")
        .unwrap()
        .1
        .split('"')
        .next()
        .unwrap()
        .split('M')
        .map(pair)
        .collect_vec();
    assert_eq!(apexes.len(), 5);
    for (x, y) in apexes {
        assert_eq!(pixel(left + x, top + y + 5.0), [0xd5, 0x5e, 0x00]);
    }
    let is_dark = |(x, y)| pixel(f64::from(x), top + f64::from(y))[0] < 100;
    assert!(
        (5..22)
            .cartesian_product(30..200)
            .filter(|&at| is_dark(at))
            .count()
            > 100,
        "the axis label is drawn"
    );
}

#[test]
fn names_stay_text() {
    let folder = Folder::new();
    folder.write_trials("<b>.csv", AWKWARD_NAMES, bent);
    let page = folder.page("fit '<b>.csv' --figures out");
    assert!(page.contains("&lt;script&gt;alert(1)&lt;/script&gt;") && page.contains("参加者一号"));
    assert!(
        !page.contains("<script")
            && !page.contains("<img")
            && !page.contains("<b>.csv")
            && !page.contains(['\u{7}', '\u{202e}'])
    );
    for number in 1..=AWKWARD_NAMES.len() {
        let svg = folder.text(&format!("out/subject-{number:03}.svg"));
        assert_eq!(
            elements(&svg),
            ["desc", "g", "path", "rect", "style", "svg", "text", "title"]
        );
    }
    assert_eq!(folder.files("."), ["<b>.csv", "out", "page.html"]);
    assert!(
        folder
            .run("fit '<b>.csv' --format csv")
            .contains("\n'=1+1,")
    );
}

#[test]
fn flat_and_extreme_times_are_drawn() {
    let folder = Folder::new();
    let times: [fn(f64, usize) -> f64; 5] = [
        |_, _| 500.0,
        |_, _| 0.0,
        |angle, _| 3.0 * angle,
        |angle, trial| 1e-20 * bent(angle, trial),
        |angle, trial| 9e11 + bent(angle, trial),
    ];
    for time in times {
        folder.write_trials("trials.csv", ["a", "b"], time);
        let page = folder.page("fit trials.csv --keep-all --simulations 50 --figures out");
        assert!(figures_in(&page).contains(&"subject-002"));
        assert!(!page.contains("NaN") && !page.contains(">inf"));
    }
}

#[test]
fn a_thousand_subjects_are_all_drawn_in_a_page_that_can_be_mailed() {
    let folder = Folder::new();
    folder.write_trials(
        "many.csv",
        (1..=1000).map(|number| format!("s{number}")),
        bent,
    );
    let page = folder.page("fit many.csv --simulations 16");
    assert_eq!(page.matches(": Response time (ms) against").count(), 1001);
    assert!(page.len() < 6_000_000, "{}", page.len());
}

#[test]
fn provenance_holds_hashes_and_no_folder() {
    let folder = Folder::new();
    folder.write_trials("private/my trials.csv", ["a"], bent);
    let file = folder.path("private/my trials.csv");
    let command = format!(
        "fit '{}' --seed 5 --where subject=a --jobs 2 --figures private/out",
        file.display()
    );
    let (record, page) = (&folder.json(&command)["provenance"], folder.page(&command));
    assert_eq!(
        record["command"],
        "xval fit 'my trials.csv' --where 'subject=a' --seed 5"
    );
    assert_eq!(
        (&record["seed"], &record["version"]),
        (&json!(5), &json!(env!("CARGO_PKG_VERSION")))
    );
    let hash = sha256(fs::read(&file).unwrap());
    assert_eq!(
        record["data"],
        json!({"name": "my trials.csv", "sha256": hash})
    );
    assert!(page.contains(&hash));
    for shared in [
        page,
        folder.text("private/out/captions.txt"),
        folder.text("private/out/overall.svg"),
        record.to_string(),
    ] {
        assert!(!shared.contains("private") && !shared.contains(folder.root().to_str().unwrap()));
    }

    let record = &folder
        .json("replay --source linear --noise 200 --blocks 1 --subjects 2 --seed 4")["provenance"];
    assert_eq!(
        record["rom"]["sha256"],
        sha256(xval::machine::Rom::built_in().bytes())
    );
    assert_eq!(
        record["listings"][0]["sha256"],
        sha256(folder.run(&format!(
            "list '{}/basic/xval-linear-source.bas'",
            env!("CARGO_MANIFEST_DIR")
        )))
    );
    assert_eq!(
        (&record["seed"], &record["design"]["noise"]),
        (&json!(4), &json!([200.0]))
    );
}

#[test]
fn the_recorded_command_repeats_the_run() {
    let folder = Folder::new();
    folder.write_trials("-odd name.csv", ["a", "b"], bent);
    for command in [
        "fit './-odd name.csv' --where subject=a --where subject=b --pool --simulations 50",
        "selection --n 30,10 --effect -0.5 --replicates 40 --as-published -j 1",
        "selection --emulated --n 10 --replicates 2",
        "simulate --noise 300,100 --subjects 99 --seed 8 --per-subject rows.csv",
        "replay --power-on '$A5' --blocks 1 --subjects 2 --noise 425 --core reference",
    ] {
        let results = folder.json(command);
        let recorded = results["provenance"]["command"].as_str().unwrap();
        assert_eq!(
            folder.json(recorded.strip_prefix("xval ").unwrap()),
            results,
            "{recorded}"
        );
    }
}

#[test]
fn a_path_that_cannot_be_written_is_refused_before_the_work() {
    let folder = Folder::new();
    folder.write_trials("trials.csv", ["a"], bent);
    let trials = folder.text("trials.csv");
    // Each of these would run for hours.
    for command in [
        "simulate --subjects 100000000000",
        "selection --replicates 100000000000",
        "replay --power-on 0 --subjects 10000",
    ] {
        assert!(
            folder
                .refusal(&format!("{command} --report missing/page.html"))
                .contains("can't write missing/page.html")
        );
        assert!(
            folder
                .refusal(&format!("{command} --figures trials.csv"))
                .contains("not a folder")
        );
    }
    assert!(
        folder
            .refusal("fit trials.csv --report ./trials.csv")
            .contains("already uses")
    );
    assert!(
        folder
            .refusal("simulate --per-subject same --report same")
            .contains("already uses")
    );
    assert_eq!(folder.text("trials.csv"), trials);
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_the_old_report_whole() {
    let folder = Folder::new();
    folder.write("page.html", "the old report");
    let script =
        "TERM=xterm $XVAL simulate --subjects 100000000000 --report page.html; echo stopped";
    let mut terminal = crate::pty::Pty::shell(folder.root(), script);
    terminal.read_through("subjects");
    terminal.press("\x03");
    terminal.read_through("stopped");
    assert_eq!(folder.files("."), ["page.html"]);
    assert_eq!(folder.text("page.html"), "the old report");
}

#[cfg(unix)]
#[test]
fn plots_are_drawn_at_a_terminal_and_not_in_a_pipe() {
    let folder = Folder::new();
    let shown = |command: &str| {
        crate::pty::Pty::shell(
            folder.root(),
            &format!("$XVAL {command} 2>/dev/null; echo finished"),
        )
        .read_through("finished")
    };
    let simulation = shown("simulate --subjects 20000");
    insta::assert_snapshot!(
        simulation[simulation.find("The figures in outline").unwrap()..]
            .split("\n\n")
            .next()
            .unwrap()
    );
    for command in [
        SMALL_REPLAY,
        "simulate --subjects 2 --source linear --noise 0.01,1e6",
    ] {
        let screen = shown(command);
        let plots = screen
            .lines()
            .filter(|line| line.contains(['│', '┤', '└']))
            .collect_vec();
        assert!(
            !plots.is_empty() && plots.iter().all(|line| line.chars().count() <= 80),
            "{screen}"
        );
        assert!(!folder.run(command).contains(['│', '○']));
    }
}
