//! Workbooks of each format, and those that are larger than they look.

use std::io::{Cursor, Write};

use itertools::Itertools;
use xval::table::{self, Options, Problem};
use zip::write::SimpleFileOptions;

const CLEAN: &str = "subject,angle,rt\nann,0,987.5\nann,22.5,1034\nbob,0,1210.25\n";
/// `trials.xls` has the same two sheets, the first of them hidden.
const OLD: &str = "angle,rt\n0,1\n30,2";
const TRIALS: &str = "subject,angle,rt,correct\nann,0,987.5,true\nann,22.5,1034,true\nann,45,400,false\nbob,0,1210.25,true\n#DIV/0!,0,900,true";

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn rows(table: &str, tag: &str, cell: fn(&str) -> String) -> String {
    table
        .lines()
        .map(|line| format!("<{tag}>{}</{tag}>", line.split(',').map(cell).join("")))
        .join("")
}

fn xlsx() -> Vec<u8> {
    let cell = |text: &str| match text {
        "true" | "false" => format!(r#"<c t="b"><v>{}</v></c>"#, u8::from(text == "true")),
        "#DIV/0!" => format!(r#"<c t="e"><v>{text}</v></c>"#),
        _ if text.parse::<f64>().is_ok() => format!("<c><v>{text}</v></c>"),
        _ => format!(r#"<c t="str"><v>{text}</v></c>"#),
    };
    let [old, trials] = [OLD, TRIALS].map(|table| {
        format!(
            "<worksheet><sheetData>{}</sheetData></worksheet>",
            rows(table, "row", cell)
        )
    });
    const KINDS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link = |id, kind, target| {
        format!(r#"<Relationship Id="{id}" Type="{KINDS}/{kind}" Target="{target}"/>"#)
    };
    let sheets = r#"<sheet name="Old" state="hidden" r:id="a"/><sheet name="Trials" r:id="b"/>"#;
    zipped(&[
        (
            "_rels/.rels",
            &format!(
                "<Relationships>{}</Relationships>",
                link("w", "officeDocument", "xl/workbook.xml")
            ),
        ),
        (
            "xl/workbook.xml",
            &format!(r#"<workbook xmlns:r="{KINDS}"><sheets>{sheets}</sheets></workbook>"#),
        ),
        (
            "xl/_rels/workbook.xml.rels",
            &format!(
                "<Relationships>{}{}</Relationships>",
                link("a", "worksheet", "worksheets/a.xml"),
                link("b", "worksheet", "worksheets/b.xml")
            ),
        ),
        ("xl/worksheets/a.xml", &old),
        ("xl/worksheets/b.xml", &trials),
    ])
}

fn ods(more_rows: &str) -> Vec<u8> {
    let cell = |text: &str| match text {
        "true" | "false" => format!(
            r#"<table:table-cell office:value-type="boolean" office:boolean-value="{text}"></table:table-cell>"#
        ),
        _ if text.parse::<f64>().is_ok() => format!(
            r#"<table:table-cell office:value-type="float" office:value="{text}"></table:table-cell>"#
        ),
        _ => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let [old, trials] = [OLD, TRIALS].map(|table| rows(table, "table:table-row", cell));
    let content = format!(
        r#"<office:document-content><style:style style:name="hidden"><style:table-properties table:display="false"/></style:style>
        <table:table table:name="Old" table:style-name="hidden">{old}</table:table>
        <table:table table:name="Trials">{trials}{more_rows}</table:table></office:document-content>"#
    );
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest/>"),
        ("content.xml", &content),
    ])
}

/// A million rows of a thousand such cells, as a spreadsheet pads a sheet.
fn padding(attributes: &str) -> String {
    format!(
        r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="1000" {attributes}/></table:table-row>"#
    )
}

#[test]
fn every_format_gives_the_same_trials() {
    let mut only_right = Options::default();
    assert!(only_right.add_filter("correct=1"));
    for bytes in [
        xlsx(),
        ods(&padding("")),
        include_bytes!("../../data/trials.xls").into(),
    ] {
        for options in [&Options::default(), &only_right] {
            let (subjects, reading) = table::read(&bytes, options).unwrap();
            assert_eq!(
                subjects,
                table::read(CLEAN.as_bytes(), &Options::default())
                    .unwrap()
                    .0
            );
            assert!(
                reading
                    .left_out
                    .iter()
                    .any(|left| (&*left.reason, left.first_line) == ("no subject", 6))
            );
        }
        let hidden = Options {
            sheet: Some("old".into()),
            ..Options::default()
        };
        assert_eq!(table::read(&bytes, &hidden).unwrap().1.rows_used, 2);
    }
}

#[test]
fn a_workbook_that_is_larger_than_it_looks_is_refused() {
    let problem = |bytes: &[u8]| *table::read(bytes, &Options::default()).unwrap_err().problem;
    assert!(matches!(
        problem(&ods(&padding(r#"office:value="1""#))),
        Problem::TooManyCells
    ));
    let mut bytes = xlsx();
    let last_entry = bytes
        .windows(4)
        .rposition(|start| start == b"PK\x01\x02")
        .unwrap();
    bytes[last_entry + 24..][..4].copy_from_slice(&(700u32 << 20).to_le_bytes());
    assert!(matches!(problem(&bytes), Problem::ExpandsTooFar));
}

#[test]
fn damaged_workbooks_never_panic() {
    for whole in [
        xlsx(),
        ods(""),
        include_bytes!("../../data/trials.xls").into(),
    ] {
        let damaged = |at: usize| {
            let mut bytes = whole.clone();
            bytes[at] ^= 0xA5;
            table::read(&bytes, &Options::default())
        };
        assert!(
            (0..whole.len())
                .step_by(7)
                .filter(|&at| damaged(at).is_err())
                .count()
                > 10
        );
    }
}
