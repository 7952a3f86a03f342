//! The debugger's panes.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders};

use super::rows::{self, MORE};
use crate::debugger::view::{self, basic, code, processor, values};
use crate::debugger::{Debugger, Level};
use crate::text::count;

/// From this size on, both levels show at once.
const ROOMY: (u16, u16) = (56, 24);
/// Narrower than this, instructions show without their bytes.
const WIDE_CODE: u16 = 76;
const VARIABLE_WIDTH: usize = 19;

pub(super) fn views(frame: &mut Frame, area: Rect, debugger: &Debugger) {
    let stack = basic::stack(debugger).unwrap_or_else(|error| vec![error.to_string()]);
    let stack_height = if stack.is_empty() {
        0
    } else {
        (stack.len() as u16).min(area.height / 6) + 1
    };
    let basic_level = |frame: &mut Frame, area: Rect| {
        let [program, variables, frames] =
            area.layout(&Layout::vertical([Fill(3), Fill(2), Length(stack_height)]));
        pane(frame, program, "Program", |room| listing(debugger, room));
        pane(frame, variables, "Variables", |room| {
            variable_rows(debugger, room)
        });
        pane(frame, frames, "Loops and subroutines", |_| {
            stack.iter().cloned().map(Line::raw).collect()
        });
    };
    let processor_level = |frame: &mut Frame, area: Rect| {
        pane(frame, area, "6502", |room| instructions(debugger, room))
    };
    if area.width >= ROOMY.0 && area.height >= ROOMY.1 {
        let [above, below] = area.layout(&Layout::vertical([Fill(3), Fill(2)]));
        basic_level(frame, above);
        processor_level(frame, below);
    } else if debugger.level() == Level::Statement {
        basic_level(frame, area);
    } else {
        let [above, below] = area.layout(&Layout::vertical([Length(2), Fill(1)]));
        pane(frame, above, "Program", |room| listing(debugger, room));
        processor_level(frame, below);
    }
}

pub(super) fn pane(
    frame: &mut Frame,
    area: Rect,
    title: &str,
    lines: impl FnOnce(Rect) -> Vec<Line<'static>>,
) {
    let block = Block::new()
        .borders(Borders::TOP)
        .border_style(Style::new().dim())
        .title(format!("{title} ").cyan().not_dim());
    let room = block.inner(area);
    frame.render_widget(block, area);
    rows::draw(frame, room, lines(room));
}

fn listing(debugger: &Debugger, room: Rect) -> Vec<Line<'static>> {
    let height = usize::from(room.height);
    let line = |row: basic::Row| {
        let margin = row.margin().red().bold();
        let Some(marked) = row.current else {
            return Line::from(vec![margin, Span::raw(row.text)]);
        };
        let (before, statement, after) = (
            &row.text[..marked.start],
            &row.text[marked.clone()],
            &row.text[marked.end..],
        );
        // In a long line, what comes before the statement gives way to it.
        let is_cut = marked.end + 2 > room.width.into() && before.contains(':');
        let before = if is_cut {
            format!("{} {MORE} ", before.split(' ').next().unwrap_or_default())
        } else {
            before.to_owned()
        };
        Line::from(vec![
            margin,
            Span::raw(before),
            statement.to_owned().reversed(),
            Span::raw(after.to_owned()),
        ])
    };
    basic::rows(debugger, None, height.saturating_sub(1) / 2, height)
        .into_iter()
        .map(line)
        .collect()
}

/// The variables in columns, as far as they fit. If not all do, the current line's come first.
fn variable_rows(debugger: &Debugger, room: Rect) -> Vec<Line<'static>> {
    let mut variables = values::variables(debugger.machine());
    let mut rows = in_columns(&variables, room.width);
    if rows.len() > room.height.into() {
        let mentioned = basic::names_in_current_line(debugger);
        variables.sort_by_key(|row| !mentioned.contains(&row.name));
        rows = in_columns(&variables, room.width);
        rows.truncate(usize::from(room.height).saturating_sub(1));
        rows.push(format!("{MORE} `vars` shows all"));
    }
    rows.into_iter().map(Line::raw).collect()
}

fn in_columns(items: &[values::Row], width: u16) -> Vec<String> {
    let start = |row: &str| (row.chars().count() + 1).next_multiple_of(VARIABLE_WIDTH);
    let mut rows = Vec::<String>::new();
    for item in items.iter().map(ToString::to_string) {
        match rows
            .last_mut()
            .filter(|row| start(row) + item.chars().count() <= width.into())
        {
            Some(row) => *row = format!("{row:0$}{item}", start(row)),
            None => rows.push(item),
        }
    }
    rows
}

fn instructions(debugger: &Debugger, room: Rect) -> Vec<Line<'static>> {
    let machine = debugger.machine();
    let height = usize::from(room.height.saturating_sub(2));
    let start = code::earlier(debugger, machine.registers().pc, height / 3);
    let rows = code::rows(debugger, start, height);
    let current = rows.iter().position(|row| row.is_current).unwrap_or(0);
    let line = |row: &code::Row| {
        let text = match &row.code {
            _ if room.width >= WIDE_CODE => row.to_string(),
            Some((address, _)) => {
                let words: Vec<_> = row.text.split_whitespace().collect();
                format!(
                    "{}{address:04X} {}",
                    view::margin(row.has_breakpoint, row.is_current),
                    words.join(" ")
                )
            }
            None => format!("  {}", row.text.trim()),
        };
        let (code, comment) = text.split_at(text.find(';').unwrap_or(text.len()));
        let line = Line::from(vec![Span::raw(code.to_owned()), comment.to_owned().green()]);
        if row.is_current {
            line.reversed()
        } else {
            line
        }
    };
    let state = [
        processor::others(machine),
        format!(
            "PC={:04X}  cycle {}",
            machine.registers().pc,
            count(machine.cycles())
        ),
    ];
    state
        .into_iter()
        .map(Line::raw)
        .chain(
            rows[current.saturating_sub(height / 2)..]
                .iter()
                .take(height)
                .map(line),
        )
        .collect()
}
