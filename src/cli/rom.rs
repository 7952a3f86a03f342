//! `xval rom`: the built-in ROM as files, and as a listing.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::bail;
use clap::Subcommand;

use super::gate::{OutputFile, OutputFolder, read_file};
use super::output::print;
use crate::machine::Rom;
use crate::rom;

/// Each chip's socket on the main board, and the number of Apple's part for it.
const CHIPS: [(&str, &str); 6] = [
    ("d0", "341-0011"),
    ("d8", "341-0012"),
    ("e0", "341-0013"),
    ("e8", "341-0014"),
    ("f0", "341-0015"),
    ("f8", "341-0020"),
];

/// Export xval's own ROM, or print its source
#[derive(clap::Args)]
#[command(after_help = "Example:\n  xval rom export xval.rom")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Write the ROM for another emulator or for EPROMs
    #[command(
        after_help = "Examples:\n  xval rom export xval.rom\n  xval rom export --chips eproms"
    )]
    Export {
        /// Where to write the 12,288 bytes of $D000-$FFFF
        #[arg(required_unless_present = "chips")]
        file: Option<PathBuf>,
        /// Write the six 2K chips into this folder, named for their sockets
        #[arg(long, value_name = "DIR")]
        chips: Option<PathBuf>,
        /// Replace the files even if they hold something else
        #[arg(long)]
        force: bool,
    },
    /// Print the source with its addresses and bytes, and the space left
    #[command(after_help = "Example:\n  xval rom listing | less")]
    Listing,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    match args.action {
        Action::Export { file, chips, force } => export(file, chips, force),
        Action::Listing => print(listing()?),
    }
}

fn export(file: Option<PathBuf>, chips: Option<PathBuf>, force: bool) -> anyhow::Result<()> {
    let mut outputs = Vec::new();
    if let Some(folder) = chips {
        let folder = OutputFolder::check(&folder)?;
        for ((socket, _), bytes) in CHIPS.iter().zip(rom::IMAGE.chunks(Rom::CHIP_SIZE)) {
            outputs.push((folder.file(&format!("xval-{socket}.bin"))?, bytes));
        }
    }
    if let Some(file) = file {
        outputs.push((OutputFile::check(&file)?, &rom::IMAGE[..]));
    }
    for (file, bytes) in &outputs {
        file.spare_other_contents(bytes, force)?;
    }
    outputs
        .iter()
        .try_for_each(|(file, bytes)| file.write(bytes))
}

fn listing() -> anyhow::Result<String> {
    let mut text = String::new();
    for lines in rom::listing().chunk_by(|a, b| a.file == b.file) {
        writeln!(text, "======== roms/{}\n", lines[0].file)?;
        lines.iter().try_for_each(|line| writeln!(text, "{line}"))?;
        text.push('\n');
    }
    writeln!(
        text,
        "======== Space\n\n{}\nSHA-256 {}",
        rom::USAGE,
        Rom::built_in().sha256()
    )?;
    Ok(text)
}

/// Joins the six chips in `folder`, each known by its socket, address or part number in its name.
pub(super) fn read_chips(folder: &Path) -> anyhow::Result<Vec<u8>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if fs::metadata(&path).is_ok_and(|file| file.len() == Rom::CHIP_SIZE as u64) {
            files.push((
                path.file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .to_lowercase(),
                path,
            ));
        }
    }
    let mut image = Vec::new();
    for (socket, part) in CHIPS {
        let is_socket = |word: &str| word.strip_suffix("00").unwrap_or(word) == socket;
        let is_chip = |name: &str| {
            name.contains(part) || name.split(|c: char| !c.is_alphanumeric()).any(is_socket)
        };
        match &files
            .iter()
            .filter(|(name, _)| is_chip(name))
            .collect::<Vec<_>>()[..]
        {
            [(_, path)] => image.extend(read_file(path, Rom::CHIP_SIZE as u64)?),
            found => bail!(
                "it is a folder with {} files of 2,048 bytes named for {socket} or {part}, and needs one",
                found.len()
            ),
        }
    }
    Ok(image)
}
