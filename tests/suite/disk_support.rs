//! Disks for the tests. Those with Apple's code are made when needed by the `a2kit` program, and never kept.

use std::process;

use crate::support::Folder;

pub const IMAGE_SIZE: usize = 143_360;

impl Folder {
    /// A folder for a test that needs `a2kit`, or `None` with a note when that is not installed.
    pub fn with_a2kit() -> Option<Self> {
        let is_installed = process::Command::new("a2kit")
            .arg("--version")
            .output()
            .is_ok();
        if !is_installed {
            crate::support::leave_out("DOS 3.3, which `cargo install a2kit` supplies");
        }
        is_installed.then(Self::new)
    }

    pub fn a2kit(&self, arguments: &str, input: impl Into<Vec<u8>>) -> Vec<u8> {
        assert_cmd::Command::from_std(self.program("a2kit", arguments))
            .write_stdin(input)
            .assert()
            .success()
            .get_output()
            .stdout
            .clone()
    }

    /// Formats a disk that boots DOS 3.3. `kind` is a2kit's name for the format.
    pub fn dos_disk(&self, name: &str, kind: &str) {
        self.a2kit(&format!("mkdsk -o dos33 -v 254 -b -t {kind} -d {name}"), "");
    }
}

/// Bytes that differ from sector to sector.
pub fn pattern(size: usize) -> Vec<u8> {
    (0..size)
        .map(|index| (index * 7 + index / 256 * 13) as u8)
        .collect()
}

/// A 2IMG file around `data`.
pub fn two_img(format: u8, flags: u32, data: &[u8]) -> Vec<u8> {
    let mut header = [0; 64];
    header[..4].copy_from_slice(b"2IMG");
    (header[0x0C], header[0x18]) = (format, 64);
    header[0x10..0x14].copy_from_slice(&flags.to_le_bytes());
    header[0x1C..0x20].copy_from_slice(&(data.len() as u32).to_le_bytes());
    [&header, data, b"a comment"].concat()
}

/// The same disk with its sectors in ProDOS's order rather than DOS's, or back.
pub fn reordered(image: &[u8]) -> Vec<u8> {
    let mut image = image.to_vec();
    image
        .as_chunks_mut::<256>()
        .0
        .chunks_mut(16)
        .for_each(|track| track[1..15].reverse());
    image
}
