//! READ, INPUT and GET, which fill variables from items of text.

use std::borrow::Cow;
use std::ops::Range;

use super::{Arithmetic, Cell, Code, Observer, Shown, Twin, World};
use crate::applesoft::address::word;
use crate::applesoft::evaluate::Result;
use crate::applesoft::syntax::{Kind, Variable, numeral};
use crate::applesoft::{BasicError, Line, token};

/// What Applesoft blames a bad key on.
pub(super) const NO_LINE: u16 = u16::MAX;
const CTRL_C: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Supply {
    Data,
    Lines,
    Keys,
}

/// A place in some text. Between items it is at the comma, colon or zero before the next.
struct Cursor<'c> {
    text: Cow<'c, [u8]>,
    at: usize,
}

impl Cursor<'_> {
    fn rest(&self) -> &[u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    /// Moves on by `bytes` and then over any spaces, and gives the byte there.
    fn advance(&mut self, bytes: usize) -> u8 {
        self.at += bytes;
        self.at += self.rest().iter().take_while(|&&byte| byte == b' ').count();
        self.rest().first().copied().unwrap_or(0)
    }

    /// How many bytes there are before a zero or one of `ends`.
    fn length(&self, ends: &[u8]) -> usize {
        let bytes = self.rest().iter();
        bytes
            .take_while(|byte| **byte != 0 && !ends.contains(byte))
            .count()
    }

    /// Moves to a zero or one of `ends`, and gives the indices of the text passed.
    fn take(&mut self, ends: &[u8]) -> Range<usize> {
        let start = self.at.min(self.text.len());
        self.at = start + self.length(ends);
        start..self.at
    }

    /// From an opening quote, moves past the closing one, and gives the indices of the text between.
    fn quoted(&mut self) -> Range<usize> {
        self.at += 1;
        let text = self.take(b"\"");
        self.at += usize::from(self.rest().starts_with(b"\""));
        text
    }
}

impl<'c, N: Arithmetic, W: World, O: Observer<N>> Twin<'c, N, W, O> {
    pub(super) fn fill(&mut self, supply: Supply, variables: &[Variable]) -> Result<()> {
        let mut cursor = match supply {
            Supply::Data => Cursor {
                text: Cow::Borrowed(&self.code.image),
                at: self.data.0.wrapping_sub(Code::ORIGIN).into(),
            },
            Supply::Lines => self.ask(supply)?,
            Supply::Keys => Cursor {
                text: Cow::Borrowed(&[]),
                at: 0,
            },
        };
        if supply == Supply::Data && cursor.rest().is_empty() {
            return Err(self.give_up("the DATA pointer has been moved out of the program"));
        }
        for variable in variables {
            let cell = self.locate(variable)?;
            if matches!(cursor.advance(0), 0 | b':') {
                match supply {
                    Supply::Data => self.find_data(&mut cursor)?,
                    Supply::Keys => cursor = self.ask(supply)?,
                    Supply::Lines => {
                        self.observer.show(Shown::Dialogue(b"??"));
                        cursor = self.ask(supply)?;
                    }
                }
            }
            if !self.read_item(supply, &mut cursor, cell)? {
                self.blamed = match supply {
                    Supply::Data => Some(self.data.1),
                    Supply::Keys => Some(NO_LINE),
                    Supply::Lines => return Err(BasicError::BAD_REPLY),
                };
                return Err(BasicError::SYNTAX);
            }
        }
        if supply == Supply::Data {
            self.data.0 = Code::ORIGIN + cursor.at as u16;
        } else if cursor.advance(0) != 0 {
            self.observer.show(Shown::Dialogue(b"?EXTRA IGNORED\r"));
        }
        Ok(())
    }

    /// A reply or a key, after a comma.
    fn ask(&mut self, supply: Supply) -> Result<Cursor<'c>> {
        let Some(reply) = self.world.reply() else {
            return Err(self.give_up("it needs input that the machine did not read"));
        };
        let codes = reply?.iter().take(Line::MAX_TYPED).map(|code| code & 0x7F);
        let text: Vec<u8> = [b','].into_iter().chain(codes).collect();
        if supply == Supply::Lines {
            self.observer.show(Shown::Dialogue(&text[1..]));
            self.observer.show(Shown::Dialogue(b"\r"));
            if text.get(1) == Some(&CTRL_C) {
                return Err(BasicError::BREAK);
            }
        }
        Ok(Cursor {
            text: text.into(),
            at: 0,
        })
    }

    /// Moves from the end of a statement to the next DATA that begins one.
    fn find_data(&mut self, cursor: &mut Cursor) -> Result<()> {
        loop {
            if cursor.advance(0) == 0 {
                if word(cursor.rest(), 1) < 0x100 {
                    return Err(BasicError::OUT_OF_DATA);
                }
                self.data.1 = word(cursor.rest(), 3);
                cursor.at += 4;
            }
            if cursor.advance(1) == token::DATA {
                return Ok(());
            }
            while cursor.advance(cursor.length(b":\"")) == b'"' {
                cursor.quoted();
            }
        }
    }

    /// Returns whether the item is well formed. Its value is stored before that is known.
    fn read_item(&mut self, supply: Supply, cursor: &mut Cursor, cell: Cell) -> Result<bool> {
        if cell.name.kind() == Kind::String {
            let codes = if supply == Supply::Keys {
                cursor.at += 1;
                cursor.take(b"")
            } else if cursor.advance(1) == b'"' {
                cursor.quoted()
            } else {
                cursor.take(b",:")
            };
            let size = if supply == Supply::Data {
                0
            } else {
                codes.len()
            };
            if size > 0 {
                self.store.need(size)?;
            }
            self.store.set_string(cell, &cursor.text[codes], size);
            self.observer.assigned(cell);
        } else {
            // An empty reply is no number, though an empty item is 0.
            if supply == Supply::Lines && matches!(cursor.text.get(1), None | Some(0)) {
                return Ok(false);
            }
            cursor.advance(1);
            let (text, length) = numeral(cursor.rest());
            cursor.at += length;
            self.assign(cell, N::read(&text).checked()?)?;
        }
        Ok(matches!(cursor.advance(0), 0 | b':' | b','))
    }
}
