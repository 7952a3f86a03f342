//! Between the host's characters and the II+'s seven-bit codes.

/// Unicode's Control Pictures block, where `␀` to `␟` depict the codes 0 to 31.
const CONTROL_PICTURES: u32 = 0x2400;
const DELETE_PICTURE: char = '␡';

/// The code that typing `character` gives: letters are folded to upper case, any kind of blank is a
/// space, and a control picture is the code that it depicts. `None` if the II+ has no such code.
pub fn typed(character: char) -> Option<u8> {
    match character {
        '\0'..='\x7F' => Some((character as u8).to_ascii_uppercase()),
        '␀'..='␟' => Some((u32::from(character) - CONTROL_PICTURES) as u8),
        DELETE_PICTURE => Some(0x7F),
        _ if character.is_whitespace() => Some(b' '),
        _ => None,
    }
}

/// `character` in a form that a terminal shows rather than obeys.
pub(crate) fn harmless(character: char) -> char {
    match character {
        '\0'..='\x1F' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or('?'),
        '\x7F' => DELETE_PICTURE,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Stored text, fit for a terminal: control codes become their pictures (`␄`), and codes with bit 7
/// set their value in hexadecimal (`⟨EB⟩`).
pub fn printable(codes: &[u8]) -> String {
    let mut text = String::with_capacity(codes.len());
    for &code in codes {
        match code {
            ..0x80 => text.push(harmless(code.into())),
            _ => text.push_str(&format!("⟨{code:02X}⟩")),
        }
    }
    text
}
