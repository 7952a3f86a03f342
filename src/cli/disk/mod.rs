//! `xval disk`: the files on a disk image, and a disk of our own programs.

mod put;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use clap::Subcommand;

use super::drives::read_image;
use super::exit::{Failed, note};
use super::gate::OutputFile;
use super::output::{FormatOption, print};
use crate::applesoft::Program;
use crate::disk::{self, Entry, Kind, Volume};
use crate::harness::study::Listing;
use crate::report::text::printable;
use crate::stats::Model;

/// Read or add to a disk image without booting it, or make a disk of xval's programs
#[derive(clap::Args)]
#[command(after_help = "Example:\n  xval disk list found.dsk")]
pub(super) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Print the catalog
    #[command(after_help = "Example:\n  xval disk list found.woz")]
    List {
        /// A .dsk, .do, .po, .2mg, .nib, .nb2 or .woz file
        image: PathBuf,
        #[command(flatten)]
        format: FormatOption,
    },
    /// Print a file: an Applesoft program as a listing, text as text, anything else as it is
    #[command(after_help = "Example:\n  xval disk get found.dsk HELLO > hello.bas")]
    Get {
        /// A .dsk, .do, .po, .2mg, .nib, .nb2 or .woz file
        image: PathBuf,
        /// The file's name, as `xval disk list` shows it
        name: String,
        /// Give the stored bytes, even of a program or text
        #[arg(long)]
        raw: bool,
        /// Give all of its sectors, whatever length it states; this implies --raw
        #[arg(long)]
        whole: bool,
    },
    Put(put::Args),
    /// Write a DOS 3.3 data disk that holds xval's three BASIC programs
    #[command(after_help = "Example:\n  xval disk export xval.dsk")]
    Export {
        /// The image to make
        #[arg(value_name = "FILE.dsk")]
        file: PathBuf,
        /// Replace the file even if it holds something else
        #[arg(long)]
        force: bool,
    },
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    match args.action {
        Action::List { image, format } => list(&image, &format),
        Action::Get {
            image,
            name,
            raw,
            whole,
        } => get(&image, &name, raw || whole, whole),
        Action::Put(args) => put::run(args),
        Action::Export { file, force } => export(&file, force),
    }
}

fn read_volume(image: &Path) -> anyhow::Result<Volume> {
    Volume::read(read_image(image)?.disk())
        .with_context(|| format!("can't read the files on {}", image.display()))
}

fn with_entry(
    image: &Path,
    name: &str,
    read: impl FnOnce(&Volume, &Entry) -> Result<Vec<u8>, disk::Error>,
) -> anyhow::Result<(Kind, Vec<u8>)> {
    let volume = read_volume(image)?;
    let file = volume
        .find(name)
        .and_then(|entry| Ok((entry.kind, read(&volume, entry)?)));
    file.with_context(|| format!("can't get {name} from {}", image.display()))
}

/// The program that `path` names, if it is no file itself but has the form `IMAGE:NAME`.
pub(super) fn program_on_disk(path: &Path) -> Option<anyhow::Result<Vec<u8>>> {
    let text = path.to_str().filter(|_| !path.exists())?;
    // Either part may have colons of its own.
    let mut splits = text
        .match_indices(':')
        .map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    let (image, name) = splits.find(|(image, _)| image.is_file())?;
    Some(
        with_entry(image, name, Volume::contents).and_then(|(kind, bytes)| match kind {
            Kind::Applesoft | Kind::Text => Ok(bytes),
            _ => Err(anyhow!(
                "{text} is not an Applesoft program: its type is {kind}"
            )),
        }),
    )
}

fn list(image: &Path, format: &FormatOption) -> anyhow::Result<()> {
    let volume = read_volume(image)?;
    format.print(&volume)?;
    match volume.damage {
        Some(damage) => Err(Failed(format!(
            "the catalog of {} is damaged: {damage}",
            image.display()
        ))
        .into()),
        None => Ok(()),
    }
}

/// The stored bytes. A binary file's stated length is often wrong on purpose, so a note says when it is.
fn read_raw(image: &Path, name: &str, whole: bool) -> anyhow::Result<(Kind, Vec<u8>)> {
    with_entry(image, name, |volume, entry| {
        if whole {
            return volume.all_sectors(entry);
        }
        match (volume.contents(entry), volume.all_sectors(entry)) {
            (Ok(stated), Ok(all))
                if entry.kind == Kind::Binary && all.len() > stated.len() + 256 =>
            {
                note(format_args!(
                    "note: the file states a length of {} bytes, but its sectors hold {}; --whole gives them all",
                    stated.len(),
                    all.len()
                ));
                Ok(stated)
            }
            (Err(fault), Ok(all)) => {
                note(format_args!(
                    "note: {fault}; these are all {} bytes that they hold",
                    all.len()
                ));
                Ok(all)
            }
            (stated, _) => stated,
        }
    })
}

fn get(image: &Path, name: &str, raw: bool, whole: bool) -> anyhow::Result<()> {
    let (kind, mut bytes) = match raw {
        true => read_raw(image, name, whole)?,
        false => with_entry(image, name, Volume::contents)?,
    };
    match kind {
        _ if raw => {}
        Kind::Applesoft if bytes.iter().all(|&byte| byte == 0) => bytes.clear(),
        Kind::Applesoft => {
            let program = Program::read(&bytes)
                .with_context(|| format!("can't list {name}; --raw gives its bytes"))?;
            bytes = program.to_string().into_bytes();
        }
        Kind::Text => bytes.iter_mut().for_each(|byte| {
            *byte = if *byte & 0x7F == b'\r' {
                b'\n'
            } else {
                *byte & 0x7F
            }
        }),
        Kind::Integer => note(format_args!(
            "{name} is in Integer BASIC, which xval cannot list; these are its bytes"
        )),
        _ => {}
    }
    if io::stdout().is_terminal() {
        ensure!(
            !raw && matches!(kind, Kind::Applesoft | Kind::Text),
            "{name} is not text; send it to a file with `> FILE`"
        );
        let lines = String::from_utf8_lossy(&bytes)
            .lines()
            .map(printable)
            .collect::<Vec<_>>();
        return print(lines.join("\n") + "\n");
    }
    print(bytes)
}

fn export(path: &Path, force: bool) -> anyhow::Result<()> {
    let is = |wanted: &str| {
        path.extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
    };
    ensure!(
        !["po", "2mg", "nib", "nb2"].into_iter().any(is),
        "{} names another format; use .dsk, .do or .woz",
        path.display()
    );
    let output = OutputFile::check(path)?;

    let listings = [
        Listing::replay(Model::Linear),
        Listing::replay(Model::Threshold),
        Listing::selection(),
    ];
    let dos_name = |file: &str| {
        file.trim_end_matches(".bas")
            .replace('-', " ")
            .to_uppercase()
    };
    let programs = listings.map(|listing| (dos_name(listing.name), listing.program.image()));
    let mut file = disk::data_disk(
        &programs
            .each_ref()
            .map(|(name, image)| (name.as_str(), image.as_slice())),
    )?;
    if is("woz") {
        file = disk::Image::read(&file, "dsk")?.disk().to_woz();
    }
    // An earlier export may since have had work saved on it.
    output.spare_other_contents(&file, force)?;
    output.write(file)
}
