//! `xval disk put`: a host's file onto a DOS 3.3 disk.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::ValueEnum;

use crate::applesoft::{Source, Trap, check};
use crate::cli::drives::parse_image;
use crate::cli::exit::note;
use crate::cli::gate::{UpdatedFile, read_file};
use crate::cli::program_file::{ProgramFile, keep_case};
use crate::disk::{Image, NewFile, Volume};
use crate::report::text::printable;

/// Add a program or a text file to a DOS 3.3 disk
#[derive(clap::Args)]
#[command(after_help = "Example:\n  xval disk put work.dsk hello.bas", arg = keep_case())]
pub(super) struct Args {
    /// A .dsk, .do, .po, .2mg, .nib, .nb2 or .woz file
    image: PathBuf,
    /// A listing, a tokenised program, or ASCII text
    file: PathBuf,
    /// Its name on the disk [default: the file's, in capitals and without its extension]
    name: Option<String>,
    /// What to store it as [default: a program if it is named .bas or reads as one]
    #[arg(long = "type", value_enum, value_name = "TYPE")]
    kind: Option<Kind>,
    /// Replace a file of that name
    #[arg(long)]
    force: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Kind {
    Program,
    Text,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let contents = read_file(&args.file, Source::MAX_FILE_SIZE as u64)?;
    let name = args.name.clone().unwrap_or_else(|| {
        let stem = args.file.file_stem().unwrap_or_default().to_string_lossy();
        // What follows # is a ProDOS type.
        stem.split('#').next().unwrap_or_default().into()
    });
    let name = name.trim().to_ascii_uppercase();
    let what = match args
        .kind
        .unwrap_or_else(|| likely_kind(&args.file, &contents))
    {
        Kind::Program => {
            let file = ProgramFile::read(args.file.display().to_string(), &contents)?;
            file.warn(file.source.warnings());
            file.warn(file.source.notes());
            add(
                &args,
                &name,
                NewFile::Program(&file.source.program().image()),
            )?;
            "an Applesoft program"
        }
        Kind::Text => {
            add(
                &args,
                &name,
                NewFile::Text(&encoding_rs::UTF_8.decode(&contents).0),
            )?;
            "a text file"
        }
    };
    note(printable(&format!(
        "{name} is on {} as {what}",
        args.image.display()
    )));
    Ok(())
}

/// Rows of numbers read as a listing too, but not as one that Applesoft could run.
fn likely_kind(path: &Path, contents: &[u8]) -> Kind {
    let is_basic = |source: Source| {
        let findings = check(&source).into_iter();
        let faults =
            findings.filter(|finding| matches!(finding.trap, Trap::Syntax | Trap::HiddenKeyword));
        2 * faults.count() < source.program().lines().len().min(100)
    };
    let is_named = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("bas"));
    if is_named || Source::read(contents).is_ok_and(is_basic) {
        Kind::Program
    } else {
        Kind::Text
    }
}

fn add(args: &Args, name: &str, file: NewFile) -> anyhow::Result<()> {
    let mut stored = UpdatedFile::open(&args.image, Image::MAX_FILE_SIZE as u64)?;
    let image = parse_image(&args.image, stored.contents())?;
    let mut updated = || {
        ensure!(
            args.force || Volume::read(image.disk())?.find(name).is_err(),
            "it already has a file called {name}; --force replaces it"
        );
        stored.replace(image.with_disk(&image.disk().with_file(name, file)?)?)
    };
    updated().with_context(|| {
        format!(
            "can't put {} on {}",
            args.file.display(),
            args.image.display()
        )
    })
}
