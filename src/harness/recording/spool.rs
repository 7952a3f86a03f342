//! Holds rows outside memory until their table can be written: its columns are known only once every array has been seen.

use std::io::{self, Cursor, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::recorder::{Row, Shape, Value};
use crate::report::text::spreadsheet_text;

/// The bytes that a run gathers before it takes its turn at the store.
const CHUNK: usize = 1 << 16;
/// No cell has a control character.
const CELL_END: u8 = b'\t';
const ROW_END: u8 = b'\n';

/// Somewhere to keep rows, such as an empty temporary file.
pub trait Store: Read + Write + Seek + Send {}
impl<T: Read + Write + Seek + Send> Store for T {}

/// The rows of any number of runs, which may be made at once. Clones share them. The default keeps them in memory.
#[derive(Clone)]
pub struct Spool(Arc<Mutex<Contents>>);

struct Contents {
    store: Box<dyn Store>,
    /// Each shape that a row has had, and the number that stands for it in the store.
    shapes: FxHashMap<Shape, usize>,
}

/// Takes one run's rows.
pub struct RowWriter {
    spool: Spool,
    rows: Rows,
    buffer: Vec<u8>,
    /// Each shape that this run's rows have had, with its number and its moment's cell.
    shapes: FxHashMap<Shape, (usize, String)>,
}

/// Where one run's rows are in a [`Spool`].
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// How many there are.
    pub count: u64,
    pub(super) shapes: Vec<usize>,
    chunks: Vec<Range<u64>>,
}

impl Default for Spool {
    fn default() -> Self {
        Spool::new(Cursor::new(Vec::new()))
    }
}

impl Spool {
    /// Keeps the rows in `store`.
    pub fn new(store: impl Store + 'static) -> Self {
        Spool(Arc::new(Mutex::new(Contents {
            store: Box::new(store),
            shapes: FxHashMap::default(),
        })))
    }

    /// Starts a run's rows.
    pub fn writer(&self) -> RowWriter {
        RowWriter {
            spool: self.clone(),
            rows: Rows::default(),
            buffer: Vec::new(),
            shapes: FxHashMap::default(),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Contents> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn shapes(&self) -> FxHashMap<Shape, usize> {
        self.lock().shapes.clone()
    }

    /// Gives `take` each row's shape number and cells: its moment, its hit and its values.
    pub(super) fn read<E: From<io::Error>>(
        &self,
        rows: &Rows,
        mut take: impl FnMut(usize, &[&[u8]]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut bytes = Vec::new();
        for chunk in &rows.chunks {
            bytes.resize((chunk.end - chunk.start) as usize, 0);
            let store = &mut self.lock().store;
            store.seek(SeekFrom::Start(chunk.start))?;
            store.read_exact(&mut bytes)?;
            let (mut rest, mut cells) = (&bytes[..], Vec::new());
            while let Some((shape, text)) = rest.split_first_chunk() {
                let end = text
                    .iter()
                    .position(|&byte| byte == ROW_END)
                    .ok_or(io::Error::from(io::ErrorKind::InvalidData))?;
                cells.clear();
                cells.extend(text[..end].split(|&byte| byte == CELL_END));
                take(u32::from_le_bytes(*shape) as usize, &cells)?;
                rest = &text[end + 1..];
            }
        }
        Ok(())
    }
}

impl RowWriter {
    /// Adds a row. Each number becomes the shortest decimal that reads back as the same `f64`.
    pub fn push(&mut self, row: &Row) -> io::Result<()> {
        if !self.shapes.contains_key(&row.shape) {
            let known = &mut self.spool.lock().shapes;
            let next = known.len();
            let number = *known.entry(row.shape.clone()).or_insert(next);
            self.shapes
                .insert(row.shape.clone(), (number, row.when.cell()));
            self.rows.shapes.push(number);
        }
        let ((shape, moment), buffer) = (&self.shapes[&row.shape], &mut self.buffer);
        buffer.extend((*shape as u32).to_le_bytes());
        buffer.extend(moment.as_bytes());
        buffer.push(CELL_END);
        buffer.extend(itoa::Buffer::new().format(row.hit).as_bytes());
        for value in &row.values {
            buffer.push(CELL_END);
            match value {
                Value::Number(number) => {
                    let mut digits = zmij::Buffer::new();
                    let digits = digits.format(number.to_f64());
                    buffer.extend(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
                }
                Value::Text(text) => buffer.extend(spreadsheet_text(text).as_bytes()),
                Value::Unset => buffer.push(b'0'),
                Value::Blank => {}
            }
        }
        buffer.push(ROW_END);
        self.rows.count += 1;
        if buffer.len() < CHUNK {
            Ok(())
        } else {
            self.flush()
        }
    }

    /// Ends the run's rows.
    pub fn finish(mut self) -> io::Result<Rows> {
        self.flush()?;
        Ok(self.rows)
    }

    fn flush(&mut self) -> io::Result<()> {
        let store = &mut self.spool.lock().store;
        let stored = store.seek(SeekFrom::End(0)).and_then(|start| {
            store.write_all(&self.buffer)?;
            Ok(start..start + self.buffer.len() as u64)
        });
        let explained = |error| {
            io::Error::other(format!(
                "can't keep the recorded rows in a temporary file: {error}"
            ))
        };
        self.rows.chunks.push(stored.map_err(explained)?);
        self.buffer.clear();
        Ok(())
    }
}
