//! `xval replay STUDY.toml`: anyone's study.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;

use super::drives::read_image;
use super::exit::{Failed, note};
use super::gate::{OutputFile, read_file};
use super::options::Jobs;
use super::output::{Format, FormatOption, print};
use super::program_file::ProgramFile;
use super::recording::{save, spool};
use super::reporting::ReportOptions;
use super::setup::scratch_equipment;
use super::{command_line, progress};
use crate::Cancel;
use crate::harness::study::{Listing, Rig, Study, StudyFile};
use crate::machine::Rom;
use crate::machine::files::{Listed, Storage};
use crate::report::text::printable;
use crate::report::{Fingerprint, Provenance, Report};

/// A study with all that its file names.
pub(super) struct OpenStudy {
    pub study: Study,
    file: Fingerprint,
    disks: Vec<Fingerprint>,
    folder: Option<Arc<Fingerprinted>>,
}

pub(super) fn open(path: &Path) -> anyhow::Result<OpenStudy> {
    let bytes = read_file(path, StudyFile::MAX_BYTES)?;
    let StudyFile {
        programs,
        disks,
        files,
        mut study,
    } = StudyFile::read(&bytes)
        .with_context(|| format!("can't use {} as a study", path.display()))?;
    let beside = |written: &String| path.with_file_name(written);
    for written in &programs {
        let program = ProgramFile::open(&beside(written))?.source.into_program();
        let name = shortest_name(written, &programs);
        study.programs.push(Listing { name, program });
    }
    let images = Vec::from_iter(disks.iter().map(beside));
    let equipment = scratch_equipment(&images, files.as_ref().map(beside).as_deref())?;
    let folder = equipment
        .files
        .map(|files| Arc::new(Fingerprinted(files, Mutex::default())));
    study.equipment.disks = equipment.disks;
    study.equipment.files = folder.clone().map(|folder| folder as Arc<dyn Storage>);
    study.disk_names = disks
        .iter()
        .map(|written| shortest_name(written, &disks))
        .collect();
    study.folder_name = files.map(|written| shortest_name(&written, &[]));
    let hashed =
        |(path, name): (&PathBuf, &String)| Ok(Fingerprint::new(name, read_image(path)?.file()));
    Ok(OpenStudy {
        file: command_line::fingerprint(path, &bytes),
        disks: images
            .iter()
            .zip(&study.disk_names)
            .map(hashed)
            .collect::<anyhow::Result<_>>()?,
        folder,
        study,
    })
}

impl OpenStudy {
    /// Call this after the runs, since it names the files that they read.
    pub fn provenance(&self, rom: &Rom) -> Provenance {
        let files = self
            .folder
            .iter()
            .flat_map(|folder| folder.noted().clone().into_values());
        Provenance {
            data: Some(self.file.clone()),
            inputs: self.disks.iter().cloned().chain(files).collect(),
            ..Provenance::study(command_line::repeatable(), &self.study, rom)
        }
    }
}

/// A folder, and the fingerprint of each file that has been read from it.
struct Fingerprinted(Arc<dyn Storage>, Mutex<BTreeMap<String, Fingerprint>>);

impl Fingerprinted {
    fn noted(&self) -> MutexGuard<'_, BTreeMap<String, Fingerprint>> {
        self.1.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Storage for Fingerprinted {
    fn list(&self) -> Vec<Listed> {
        self.0.list()
    }

    fn read(&self, name: &str) -> Result<Arc<Vec<u8>>, String> {
        let contents = self.0.read(name)?;
        self.noted()
            .entry(name.to_owned())
            .or_insert_with(|| Fingerprint::new(name, &contents));
        Ok(contents)
    }
}

/// A file's name without its folders, which say who and where the user is, unless another of `all` has it too.
fn shortest_name(written: &str, all: &[String]) -> String {
    let file_name = |path: &str| Path::new(path).file_name().map(ToOwned::to_owned);
    let namesakes = all
        .iter()
        .filter(|other| *other != written && file_name(other) == file_name(written));
    match (file_name(written), namesakes.count()) {
        (Some(name), 0) => name.to_string_lossy().into_owned(),
        _ => written.to_owned(),
    }
}

pub(super) fn run(
    path: &Path,
    to: Option<&Path>,
    rig: &Rig,
    jobs: &Jobs,
    output: &FormatOption,
    reporting: &ReportOptions,
) -> anyhow::Result<()> {
    let opened = open(path)?;
    let study = &opened.study;
    let (table, destinations) = (to.map(OutputFile::check).transpose()?, reporting.check()?);
    let bar = progress::bar(study.total_runs(), "runs");
    let results = jobs.install(|| study.run(rig, spool(), &Cancel::default(), || bar.inc(1)))??;
    drop(bar);
    let saved = table.iter().try_for_each(|file| save(&results.table, file));
    let provenance = opened.provenance(&rig.rom);
    let report = |provenance| Report::study(&results, study, provenance);
    let delivered = match output.format {
        // The table may be far too long for memory.
        Format::Csv => (destinations.save(|| report(provenance), jobs))
            .and(results.table.write(Printed).map_err(Into::into)),
        _ => destinations.deliver(output, jobs, &results, provenance, report),
    };
    for warning in results.warnings() {
        note(format_args!("note: {}", printable(&warning)));
    }
    if table.is_none() && output.format != Format::Csv && results.table.rows() > 0 {
        note("note: the recorded rows were not kept; --to FILE.csv writes them");
    }
    saved.and(delivered)?;
    results
        .failures()
        .map_or(Ok(()), |failures| Err(Failed(failures).into()))
}

/// Standard output, as [`print`] writes to it.
struct Printed;

impl Write for Printed {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        print(bytes).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
