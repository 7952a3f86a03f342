//! Assembles the ROMs. Fixed entry points cut the system ROM into many gaps, so its source is
//! measured first, then packed, then assembled at the addresses found.

mod assemble;
mod check;
mod layout;
mod output;
mod pack;
mod routine;
mod source;

use std::ops::Range;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, thread};

use assemble::Assembly;
use layout::Layout;
use routine::Routine;
use source::Source;

const SYSTEM_ROM: Range<usize> = 0xD000..0x1_0000;
/// The other folders, which each make one page.
const PAGES: [(&str, usize); 4] = [
    ("disk2", 0xC600),
    ("data-disk", 0x0800),
    ("printer", 0xC100),
    ("file-card", 0xC600),
];

fn main() -> ExitCode {
    println!("cargo::rerun-if-changed=roms");
    // Tests run this program on sources with faults.
    if let Ok(program) = env::current_exe() {
        println!("cargo::rustc-env=XVAL_ROM_BUILDER={}", program.display());
    }
    match build_system_rom().and_then(|()| PAGES.into_iter().try_for_each(build_page)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

fn build_system_rom() -> Result<(), String> {
    let source = Source::read("system")?;
    let sizes = assemble::measure(&source)?;
    let layout = Layout::new(&source, &sizes, SYSTEM_ROM).map_err(|fault| {
        format!(
            "{fault}\n{}",
            output::usage(&source, sizes, SYSTEM_ROM.len())
        )
    })?;
    let (assembly, repacked) = thread::scope(|scope| {
        let repacked = scope.spawn(|| assemble::assemble(&source, &layout.other_origins()));
        (assemble_checked(&source, &layout), repacked.join())
    });
    let (assembly, repacked) = (assembly?, repacked.expect("the assembler does not panic")?);

    let sizes = assembly.lines.iter().map(|line| line.bytes.len());
    let usage = output::usage(&source, sizes, SYSTEM_ROM.len());
    write("system.rom", output::image(&assembly, SYSTEM_ROM))?;
    write("system-repacked.rom", output::image(&repacked, SYSTEM_ROM))?;
    write("system-listing.tsv", output::listing(&source, &assembly))?;
    write("system-symbols.tsv", output::symbols(&assembly))?;
    write("system-entries.tsv", output::entries(&source))?;
    write("system-usage.txt", usage)
}

fn build_page((folder, start): (&str, usize)) -> Result<(), String> {
    let source = Source::read(folder)?;
    let page = start..start + 0x100;
    let layout = Layout::new(&source, &assemble::measure(&source)?, page.clone())?;
    let image = output::image(&assemble_checked(&source, &layout)?, page);
    write(&format!("{folder}.rom"), image)
}

fn assemble_checked(source: &Source, layout: &Layout) -> Result<Assembly, String> {
    let assembly = assemble::assemble(source, &layout.origins())?;
    check::all(source, &Routine::all(source), &assembly)?;
    Ok(assembly)
}

fn write(name: &str, contents: impl AsRef<[u8]>) -> Result<(), String> {
    let folder = env::var_os("OUT_DIR").ok_or("OUT_DIR must name the folder to write to")?;
    let path = Path::new(&folder).join(name);
    fs::write(&path, contents).map_err(|error| format!("{}: {error}", path.display()))
}
