//! The keyboard latch, and a typist who waits until the machine wants each key.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

const STROBE: u8 = 0x80;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Keyboard {
    latch: u8,
    /// The real keyboard has no buffer, so these are pressed one at a time, on demand.
    typed_ahead: VecDeque<u8>,
    /// The ROM is in its loop that waits for a key.
    awaited: bool,
}

impl Keyboard {
    pub fn latch(&self) -> u8 {
        self.latch
    }

    pub fn is_awaited(&self) -> bool {
        self.awaited
    }

    /// Whether a key is in the latch.
    pub fn has_key(&self) -> bool {
        self.latch & STROBE != 0
    }

    pub fn keys_pending(&self) -> usize {
        self.typed_ahead.len() + usize::from(self.has_key())
    }

    pub fn press(&mut self, key: u8) {
        self.latch = key | STROBE;
        self.awaited = false;
    }

    pub fn type_ahead(&mut self, keys: impl IntoIterator<Item = u8>) {
        self.typed_ahead.extend(keys);
        if self.awaited {
            self.offer_key();
        }
    }

    pub fn clear_strobe(&mut self) {
        self.latch &= !STROBE;
    }

    pub fn discard_typed_ahead(&mut self) {
        self.typed_ahead.clear();
    }

    /// Presses the next key unless one is in the latch. Returns whether one is there now.
    pub fn offer_key(&mut self) -> bool {
        if !self.has_key()
            && let Some(key) = self.typed_ahead.pop_front()
        {
            self.press(key);
        }
        self.has_key()
    }

    /// The ROM is about to wait for a key. Returns whether a wait has just begun.
    pub fn begin_wait(&mut self) -> bool {
        !self.offer_key() && !std::mem::replace(&mut self.awaited, true)
    }

    pub fn reset(&mut self) {
        self.awaited = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_stays_until_the_strobe_is_cleared() {
        let mut keyboard = Keyboard::default();
        keyboard.type_ahead(*b"AB");
        assert_eq!(keyboard.latch(), 0);
        assert!(keyboard.offer_key() && keyboard.offer_key());
        assert_eq!(keyboard.latch(), b'A' | STROBE);
        keyboard.clear_strobe();
        assert_eq!((keyboard.latch(), keyboard.keys_pending()), (b'A', 1));
    }

    #[test]
    fn a_waiting_machine_gets_a_typed_key_at_once() {
        let mut keyboard = Keyboard::default();
        assert!(keyboard.begin_wait());
        assert!(!keyboard.begin_wait());
        keyboard.type_ahead(*b"A");
        assert_eq!(
            (keyboard.latch(), keyboard.is_awaited()),
            (b'A' | STROBE, false)
        );
    }
}
