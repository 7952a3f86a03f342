//! The four soft switches that choose what the screen shows.

use serde::{Deserialize, Serialize};

/// The video mode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VideoSwitches {
    /// Text rather than graphics.
    pub text: bool,
    /// Four rows of text under the graphics.
    pub mixed: bool,
    /// The second page rather than the first.
    pub page2: bool,
    /// Hi-res rather than lo-res graphics.
    pub hires: bool,
}

impl VideoSwitches {
    /// An access to $C050-$C057: even addresses turn a switch off, odd ones on.
    pub(super) fn touch(&mut self, address: u16) {
        let switch = match address & 6 {
            0 => &mut self.text,
            2 => &mut self.mixed,
            4 => &mut self.page2,
            _ => &mut self.hires,
        };
        *switch = address & 1 != 0;
    }
}
