//! Turns the host's text into the II+'s key codes.

use encoding_rs::{Decoder, UTF_8};

use crate::applesoft::typed;

pub(super) const CTRL_C: u8 = 0x03;

pub(super) struct Typist {
    decoder: Decoder,
    after_return: bool,
    ended: bool,
    /// The first character that has no key. Nothing after it is typed.
    pub untypable: Option<char>,
    pub has_typed_ctrl_c: bool,
}

impl Typist {
    pub fn new() -> Self {
        Self {
            decoder: UTF_8.new_decoder(),
            after_return: false,
            ended: false,
            untypable: None,
            has_typed_ctrl_c: false,
        }
    }

    /// Whether a RETURN may be added now that the input has ended: once, and only if all of it was typed.
    pub fn end_last_line(&mut self) -> bool {
        !std::mem::replace(&mut self.ended, true) && self.untypable.is_none()
    }

    /// The keys for the next stretch of input, which may end in the middle of a character or of a line end.
    pub fn keys(&mut self, input: &[u8]) -> Vec<u8> {
        let mut text = String::with_capacity(
            self.decoder
                .max_utf8_buffer_length(input.len())
                .unwrap_or(0),
        );
        let _ = self.decoder.decode_to_string(input, &mut text, false);
        let mut keys = Vec::with_capacity(text.len());
        for character in text.chars() {
            let ends_same_line =
                std::mem::replace(&mut self.after_return, character == '\r') && character == '\n';
            match typed(character) {
                Some(_) if ends_same_line => {}
                Some(key) => keys.push(key),
                None => {
                    self.untypable = Some(character);
                    break;
                }
            }
        }
        self.has_typed_ctrl_c |= keys.contains(&CTRL_C);
        keys
    }
}
