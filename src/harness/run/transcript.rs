//! Turns characters placed on the screen into lines of text.

/// Where a character is placed.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub row: u8,
    pub column: u8,
    pub window_width: u8,
}

/// Text that reads as the screen does, except that rows which wrap are joined.
#[derive(Default)]
pub(super) struct Transcript {
    /// What has not been released yet, and so can still be changed.
    text: Vec<u8>,
    /// How much of `text` there was at the last `release_older`.
    older: usize,
    mid_line: bool,
    /// The screen row being written. Unknown until its first character, since the screen may scroll.
    row: Option<u8>,
    /// How many columns of that row the text covers.
    length: u8,
    /// The length of `text` when the bell last rang.
    bell: Option<usize>,
}

impl Transcript {
    #[inline]
    pub fn put(&mut self, character: u8, cursor: Cursor) {
        let behind = usize::from(self.length.saturating_sub(cursor.column));
        if self.row.is_some_and(|row| row != cursor.row) || behind > self.text.len() {
            self.new_line();
        }
        if cursor.column < self.length {
            let at = self.text.len() - behind;
            self.text[at] = character;
        } else {
            self.text.resize(
                self.text.len() + usize::from(cursor.column - self.length),
                b' ',
            );
            self.text.push(character);
            self.length = cursor.column.saturating_add(1);
        }
        (self.mid_line, self.row) = (true, Some(cursor.row));
        if cursor.column.saturating_add(1) >= cursor.window_width {
            (self.row, self.length) = (None, 0);
        }
    }

    pub fn new_line(&mut self) {
        self.text.push(b'\n');
        self.assume_new_line();
    }

    /// Someone else has ended the line.
    pub fn assume_new_line(&mut self) {
        (self.mid_line, self.row, self.length) = (false, None, 0);
    }

    pub fn finish_line(&mut self) {
        if self.mid_line {
            self.new_line();
        }
    }

    pub fn ring(&mut self) {
        self.bell = Some(self.text.len());
    }

    /// Removes BASIC's report of STOP or Ctrl-C, if the text ends with one, and returns whether it did.
    pub fn retract_break(&mut self) -> bool {
        let Some((before, after)) = self.bell.and_then(|bell| self.text.split_at_checked(bell))
        else {
            return false;
        };
        let line_number = after.strip_prefix(b" IN ").unwrap_or(after);
        let Some(kept) = before
            .strip_suffix(b"\nBREAK")
            .filter(|_| line_number.iter().all(u8::is_ascii_digit))
        else {
            return false;
        };
        self.text.truncate(kept.len());
        true
    }

    /// Gives up the text that was there at the previous call.
    pub fn release_older(&mut self) -> Vec<u8> {
        let newer = self.text.split_off(self.older);
        self.bell = self.bell.and_then(|bell| bell.checked_sub(self.older));
        self.older = newer.len();
        std::mem::replace(&mut self.text, newer)
    }

    pub fn release_all(&mut self) -> Vec<u8> {
        (self.older, self.bell) = (0, None);
        std::mem::take(&mut self.text)
    }
}
