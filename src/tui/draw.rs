//! The window's layout: the screen, and beside it the keys or the debugger's panes.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Padding, Paragraph, Wrap};

use super::console::Console;
use super::dialog::Dialog;
use super::keys::{self, Function};
use super::screen::{self, Abilities, Image, TEXT_HEIGHT, TEXT_WIDTH};
use super::{panes, rows};
use crate::debugger::LiveMachine;
use crate::machine::{DiskActivity, clock};
use crate::text::{count, printable};

const MIN_WIDTH: u16 = 80;
const SIDEBAR: u16 = 24;
/// From this height on, the console and the keys go under the screen.
const TALL: u16 = 32;

/// All that the window shows.
pub(super) struct Scene<'a> {
    pub live: &'a LiveMachine,
    pub console: &'a Console,
    pub dialog: Option<&'a Dialog>,
    pub shows_panes: bool,
    pub message: &'a str,
}

/// Draws the window. Returns the picture that is still to be shown in true pixels, if any.
pub(super) fn window(frame: &mut Frame, scene: &Scene, abilities: Abilities) -> Option<Image> {
    let area = frame.area();
    if area.width < MIN_WIDTH || area.height < TEXT_HEIGHT {
        let text = format!(
            "The window is too small: it is {} by {}, and xval needs {MIN_WIDTH} by {TEXT_HEIGHT}.",
            area.width, area.height
        );
        frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: true }), area);
        return None;
    }
    let room = if scene.shows_panes {
        with_panes(frame, scene)
    } else {
        with_sidebar(frame, scene)
    };
    let abilities = Abilities {
        largest_image: abilities.largest_image.filter(|_| scene.dialog.is_none()),
        ..abilities
    };
    let image = screen::draw(frame, room, scene.live.debugger.machine(), abilities);
    scene.dialog.iter().for_each(|dialog| dialog.draw(frame));
    image
}

/// Returns the room left for the screen.
fn with_sidebar(frame: &mut Frame, scene: &Scene) -> Rect {
    let [room, sidebar] = frame
        .area()
        .layout(&Layout::horizontal([Fill(1), Length(SIDEBAR)]));
    let mut lines = vec![
        Line::from(format!("Apple II+  {}", drive(scene.live)).bold()),
        Line::raw(speed(scene.live)),
        Line::raw(period_time(scene.live)),
        Line::default(),
    ];
    let functions = keys::bindings(scene.live).map(|own| match own.function {
        Function::Quit => (format!("F{} ^Q", own.number), own.name),
        _ => (format!("F{}", own.number), own.name),
    });
    let others = [
        ("Ctrl-C", "Break"),
        ("Shift-←→", "Paddle 0"),
        ("↑ ↓", "Paddle 1"),
        ("Home End", "Buttons"),
    ];
    let keys = [("Ctrl-O".to_owned(), "Menu")].into_iter().chain(functions);
    let keys = keys.chain(others.map(|(key, name)| (key.to_owned(), name)));
    let block = Block::new()
        .borders(Borders::LEFT)
        .padding(Padding::left(1));
    let inner = block.inner(sidebar);
    let message = scene
        .message
        .lines()
        .flat_map(|line| rows::wrap(&printable(line), inner.width));
    let message: Vec<_> = message.map(Line::yellow).collect();
    // A long message takes the place of the last keys.
    let key_rows = usize::from(inner.height).saturating_sub(lines.len() + message.len() + 1);
    let row = |(key, name)| Line::from(vec![format!("{key:9}").bold(), Span::raw(name)]);
    lines.extend(keys.take(key_rows).map(row));
    lines.push(Line::default());
    lines.extend(message);
    frame.render_widget(block, sidebar);
    rows::draw(frame, inner, lines);
    room
}

/// Returns the room left for the screen.
fn with_panes(frame: &mut Frame, scene: &Scene) -> Rect {
    let area = frame.area();
    let is_tall = area.height >= TALL;
    let left = if is_tall {
        (area.width * 2 / 5).max(TEXT_WIDTH + 2)
    } else {
        TEXT_WIDTH
    };
    let columns = Layout::horizontal([Length(left), Fill(1)]).spacing(1);
    let status = Line::from(
        format!(
            "{}  {}  {}",
            speed(scene.live),
            period_time(scene.live),
            drive(scene.live)
        )
        .bold(),
    );
    let keys = key_bar(
        scene.live,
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
    rows::draw(frame, status_row, vec![status]);
    panes::views(frame, views, &scene.live.debugger);
    panes::pane(frame, console, "Commands (try help)", |room| {
        scene.console.rows(room, scene.live.is_paused())
    });
    frame.render_widget(Paragraph::new(keys), key_rows);
    room
}

/// The keys in rows. A narrow bar has only those from Pause to Quit, and the menu's.
fn key_bar(live: &LiveMachine, width: u16) -> Vec<Line<'static>> {
    let bindings = keys::bindings(live);
    let shown = if width < MIN_WIDTH {
        &bindings[3..9]
    } else {
        &bindings
    };
    let keys = shown
        .iter()
        .map(|own| (format!("F{}", own.number), own.name));
    let mut rows = vec![Line::default()];
    for (key, name) in keys.chain([("^O".to_owned(), "Menu")]) {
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

fn speed(live: &LiveMachine) -> String {
    if live.is_paused() {
        "Paused".into()
    } else if live.is_hurrying() && live.megahertz() >= 2.0 {
        format!("{} MHz", count(live.megahertz() as u64))
    } else if live.full_speed {
        "Full speed".into()
    } else {
        "1.02 MHz".into()
    }
}

/// How long a real II+ would have been on.
fn period_time(live: &LiveMachine) -> String {
    let seconds = clock::seconds(live.debugger.machine().cycles()) as u64;
    format!(
        "Period time {}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

fn drive(live: &LiveMachine) -> &'static str {
    if live.debugger.machine().disk_activity() == DiskActivity::Stopped {
        ""
    } else {
        "● disk"
    }
}
