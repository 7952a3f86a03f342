//! A report as one page that needs nothing else: no script, and no request for a font or a picture.

use std::fmt::{self, Display};

use itertools::Itertools;

use super::block::{Block, MarkedRow, Table};
use super::figure::{font, svg};
use super::text::{count, markup};
use super::{Figure, Report};

/// A browser lays out a table of this many rows in a moment; a longer one is cut.
const MAX_ROWS: usize = 2400;
/// A longer table starts folded.
const OPEN_ROWS: usize = 36;
/// Even if a user's text got through as markup, it could neither run nor fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; font-src data:";

pub(super) struct Html<'a, T>(pub &'a T);

impl Display for Html<'_, Report> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Report {
            title,
            blocks,
            provenance,
        } = self.0;
        write!(
            f,
            r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="xval {version}">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>
{style}@media screen and (prefers-color-scheme: dark) {{{dark}}}
{font}
</style>
</head>
<body>
<main>
<h1>{title}</h1>
{blocks}
</main>
</body>
</html>
"#,
            version = provenance.version,
            title = markup(title),
            style = include_str!("page.css"),
            dark = svg::dark_css(),
            font = font::css(),
            blocks = blocks
                .iter()
                .chain(&provenance.blocks())
                .map(Html)
                .format("\n"),
        )
    }
}

impl Display for Html<'_, Block> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let paragraphs = |text: &str| {
            text.lines()
                .map(|line| format!("<p>{}</p>", markup(line)))
                .join("\n")
        };
        match self.0 {
            Block::Heading(text) => write!(f, "<h2>{}</h2>", markup(text)),
            Block::Text(text) => f.write_str(&paragraphs(text)),
            Block::Finding(text) => write!(f, r#"<div class="finding">{}</div>"#, paragraphs(text)),
            Block::Code(text) => write!(
                f,
                r#"<pre tabindex="0">{}</pre>"#,
                text.lines().map(markup).format("\n")
            ),
            Block::Marked(rows) => write!(
                f,
                r#"<pre tabindex="0">{}</pre>"#,
                rows.iter().map(Html).format("\n")
            ),
            Block::Folded(summary, blocks) => {
                folded(f, summary, blocks.iter().map(Html).format("\n"))
            }
            Block::Figure(figure) => Html(figure).fmt(f),
            Block::Table(table) => Html(table).fmt(f),
        }
    }
}

impl Display for Html<'_, MarkedRow> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let MarkedRow { text, marks, notes } = self.0;
        let mut done = 0;
        for mark in marks {
            let [before, marked] = [done..mark.start, mark.clone()].map(|part| markup(&text[part]));
            write!(f, "{before}<mark>{marked}</mark>")?;
            done = mark.end;
        }
        f.write_str(&markup(&text[done..]))?;
        notes
            .iter()
            .try_for_each(|note| write!(f, "\n<em>{}</em>", markup(note)))
    }
}

fn folded(f: &mut fmt::Formatter, summary: &str, content: impl Display) -> fmt::Result {
    write!(
        f,
        "<details><summary>{}</summary>\n{content}\n</details>",
        markup(summary)
    )
}

impl Display for Html<'_, Figure> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Figure {
            name,
            title,
            caption,
            ..
        } = self.0;
        let [key, panels] = svg::inline(self.0);
        write!(
            f,
            r#"<figure id="{name}"><div class="key">{key}</div><div class="panels">{panels}</div><figcaption><b><bdi>{}</bdi>.</b> {}</figcaption></figure>"#,
            markup(title),
            markup(caption),
        )
    }
}

impl Display for Html<'_, Table> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Table {
            title,
            labels,
            header,
            rows,
            note,
        } = self.0;
        let cell = |tag: &str, column: usize, text: &str| match markup(text.trim()) {
            text if column < *labels => {
                format!(r#"<{tag} class="label"><bdi>{text}</bdi></{tag}>"#)
            }
            text if text.ends_with('*') => {
                format!("<{tag}><mark>{}</mark></{tag}>", text.replace(' ', ""))
            }
            text => format!(
                "<{tag}>{}</{tag}>",
                text.replace('-', "−").replace("± ", "±\u{a0}")
            ),
        };
        let row = |tag, cells: &[String]| {
            format!(
                "<tr>{}</tr>",
                cells
                    .iter()
                    .enumerate()
                    .map(|(column, text)| cell(tag, column, text))
                    .format("")
            )
        };
        let body = rows
            .iter()
            .take(MAX_ROWS)
            .map(|cells| row("td", cells))
            .format("\n");
        let table = format!(
            r#"<div class="scroll" tabindex="0"><table><thead>{}</thead><tbody>{body}</tbody></table></div>"#,
            row("th", header)
        );
        let cut = (rows.len() > MAX_ROWS).then(|| {
            format!(
                "Only the first {} rows are shown; --format csv gives them all.",
                count(MAX_ROWS as u64)
            )
        });
        let notes = note
            .iter()
            .chain(&cut)
            .map(|note| format!(r#"<p class="note">{}</p>"#, markup(note)))
            .format("");

        write!(
            f,
            r#"<figure class="table"><figcaption>{}</figcaption>"#,
            markup(title)
        )?;
        if rows.len() > OPEN_ROWS {
            folded(
                f,
                &format!("{} rows", count(rows.len() as u64)),
                format_args!("{table}{notes}"),
            )?;
        } else {
            write!(f, "{table}{notes}")?;
        }
        f.write_str("</figure>")
    }
}
