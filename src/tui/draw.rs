//! The window's layout: the screen, and beside it the keys or the debugger's panes.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Padding, Paragraph, Wrap};

use super::app::App;
use super::keys::{FUNCTIONS, Function};
use super::panes;
use super::screen::{self, Abilities, Image, TEXT_HEIGHT, TEXT_WIDTH};
use crate::machine::{DiskActivity, clock};
use crate::report::text::{count, printable};

const MIN_WIDTH: u16 = 80;
const SIDEBAR: u16 = 24;
/// From this height on, the console and the keys go under the screen.
const TALL: u16 = 32;

/// Draws the window. Returns the picture that is still to be shown in true pixels, if any.
pub(super) fn window(frame: &mut Frame, app: &App, abilities: Abilities) -> Option<Image> {
    let area = frame.area();
    if area.width < MIN_WIDTH || area.height < TEXT_HEIGHT {
        let text = format!(
            "The window is too small: it is {} by {}, and xval needs {MIN_WIDTH} by {TEXT_HEIGHT}.",
            area.width, area.height
        );
        frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
        return None;
    }
    let room = if app.shows_panes {
        with_panes(frame, app)
    } else {
        with_sidebar(frame, app)
    };
    let abilities = Abilities {
        pixels: abilities.pixels && app.dialog.is_none(),
        ..abilities
    };
    let image = screen::draw(frame, room, app.debugger.machine(), abilities);
    app.dialog.iter().for_each(|dialog| dialog.draw(frame));
    image
}

/// Returns the room left for the screen.
fn with_sidebar(frame: &mut Frame, app: &App) -> Rect {
    let [room, sidebar] = frame
        .area()
        .layout(&Layout::horizontal([Fill(1), Length(SIDEBAR)]));
    let mut lines = vec![
        Line::from(format!("Apple II+  {}", drive(app)).bold()),
        Line::raw(speed(app)),
        Line::raw(period_time(app)),
        Line::default(),
    ];
    let others = [
        ("Ctrl-C", "Break"),
        ("Shift-←→", "Paddle 0"),
        ("↑ ↓", "Paddle 1"),
        ("Home End", "Buttons"),
    ];
    let keys = function_keys(app)
        .into_iter()
        .chain(others.map(|(key, name)| (key.to_owned(), name)));
    lines.extend(
        keys.map(|(key, name)| Line::from(vec![format!("{key:9}").bold(), Span::raw(name)])),
    );
    lines.push(Line::default());
    lines.extend(
        app.message
            .lines()
            .map(|line| Line::raw(printable(line)).yellow()),
    );
    let block = Block::new()
        .borders(Borders::LEFT)
        .padding(Padding::left(1));
    frame.render_widget(
        Paragraph::new(lines)
            .wrap(Wrap { trim: false })
            .block(block),
        sidebar,
    );
    room
}

/// Returns the room left for the screen.
fn with_panes(frame: &mut Frame, app: &App) -> Rect {
    let area = frame.area();
    let is_tall = area.height >= TALL;
    let left = if is_tall {
        (area.width * 2 / 5).max(TEXT_WIDTH + 2)
    } else {
        TEXT_WIDTH
    };
    let columns = Layout::horizontal([Length(left), Fill(1)]).spacing(1);
    let status = Line::from(format!("{}  {}  {}", speed(app), period_time(app), drive(app)).bold());
    let keys = key_bar(
        app,
        if is_tall {
            area.width
        } else {
            area.width - left - 1
        },
    );
    let keys_height = Length(keys.len() as u16);
    let (room, [status_row, views, console, key_rows]) = if is_tall {
        let console_height = (area.height - TEXT_HEIGHT - 4).min(area.height / 5);
        let [above, console, key_rows] = area.layout(&Layout::vertical([
            Fill(1),
            Length(console_height),
            keys_height,
        ]));
        let [room, right] = above.layout(&columns);
        let [status_row, views] = right.layout(&Layout::vertical([Length(1), Fill(1)]));
        (room, [status_row, views, console, key_rows])
    } else {
        let [room, right] = area.layout(&columns);
        (
            room,
            right.layout(&Layout::vertical([
                Length(1),
                Fill(1),
                Length(6),
                keys_height,
            ])),
        )
    };
    frame.render_widget(status, status_row);
    panes::views(frame, views, &app.debugger);
    panes::console(frame, console, app);
    frame.render_widget(Paragraph::new(keys), key_rows);
    room
}

/// Each function's key, and what it would do now.
fn function_keys(app: &App) -> [(String, &'static str); FUNCTIONS.len()] {
    FUNCTIONS.map(|(number, function, name)| match function {
        Function::Pause if app.paused => (format!("F{number}"), "Run on"),
        Function::Speed if app.pace.full_speed => (format!("F{number}"), "True speed"),
        Function::Debugger if app.paused => (format!("F{number}"), "Close"),
        Function::Quit if !app.shows_panes => (format!("F{number} ^Q"), name),
        _ => (format!("F{number}"), name),
    })
}

/// The keys in rows. A narrow bar has only those from Pause to Quit.
fn key_bar(app: &App, width: u16) -> Vec<Line<'static>> {
    let keys = function_keys(app);
    let mut rows = vec![Line::default()];
    for (key, name) in if width < MIN_WIDTH {
        &keys[3..9]
    } else {
        &keys[..]
    } {
        let spans = [key.clone().bold(), Span::raw(format!(" {name}  "))];
        match rows
            .last_mut()
            .filter(|row| row.width() + key.len() + name.len() < usize::from(width))
        {
            Some(row) => row.spans.extend(spans),
            None => rows.push(Line::from(spans.to_vec())),
        }
    }
    rows
}

fn speed(app: &App) -> String {
    if app.paused {
        "Paused".into()
    } else if app.is_hurrying() && app.pace.megahertz >= 2.0 {
        format!("{} MHz", count(app.pace.megahertz as u64))
    } else if app.pace.full_speed {
        "Full speed".into()
    } else {
        "1.02 MHz".into()
    }
}

/// How long a real II+ would have been on.
fn period_time(app: &App) -> String {
    let seconds = clock::seconds(app.debugger.machine().cycles()) as u64;
    format!(
        "Period time {}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

fn drive(app: &App) -> &'static str {
    if app.debugger.machine().disk_activity() == DiskActivity::Stopped {
        ""
    } else {
        "● disk"
    }
}

/// `text` in rows of at most `width` characters, broken at spaces where there are any.
pub(super) fn wrap(text: &str, width: u16) -> Vec<Line<'static>> {
    let rows = textwrap::wrap(text, usize::from(width)).into_iter();
    rows.map(|row| Line::raw(row.into_owned())).collect()
}
