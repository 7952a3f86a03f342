//! `xval list`: a program as text.

use std::path::PathBuf;

use super::exit::note;
use super::output::print;
use super::program_file::ProgramFile;

/// Print a tokenised Applesoft program as text
#[derive(clap::Args)]
#[command(after_help = "Example:\n  xval list 'HELLO#FC0801' > hello.bas")]
pub(super) struct Args {
    /// The program, tokenised or already a listing
    file: PathBuf,
}

pub(super) fn run(args: Args) -> anyhow::Result<()> {
    let file = ProgramFile::open(&args.file)?;
    let program = file.source.program();
    print(program.to_string())?;
    let appendix = program.appendix();
    // Editors and DOS leave a stray byte or two, and some tools pad with zeros.
    if appendix.len() > 2 && appendix.iter().any(|&byte| byte != 0) {
        note(format_args!(
            "note: the {} bytes after the last line, perhaps machine code, are not listed",
            appendix.len()
        ));
    }
    Ok(())
}
