//! What each command does.

use super::bus::Bus;
use super::command::{Command, MON_COMMANDS, Verb};
use super::error::{DosError, Failure};
use super::hooks::{Flow, RETURN, leave_prompt};
use super::name::{self, Kind};
use super::storage::Bytes;
use super::store::Entry;
use super::text_file::TextFile;
use super::{FileCard, Next, RTS, program};
use crate::applesoft::address::{COUT1, NEXT_STATEMENT, ONERR_FLAG, REWIND};
use crate::machine::KEYIN;

/// Applesoft links the program's lines, clears the variables and prompts.
const RELINK: u16 = 0xD4F2;
/// Where DOS leaves the length and the address of what it last loaded, and where programs look for them.
const LOADED_LENGTH: u16 = 0xAA60;
const LOADED_ADDRESS: u16 = 0xAA72;

impl FileCard {
    /// Whether the RETURN that ends a printed command is shown.
    pub(super) fn shows_return_of(&self, command: Option<&Command>) -> bool {
        let is_mon = |command: &&Command| matches!(command.verb, Verb::Mon | Verb::NoMon);
        let letters = command
            .filter(is_mon)
            .map_or(0, |command| command.number as u8);
        (self.monitored | letters) & MON_COMMANDS != 0
    }

    pub(super) fn execute(
        &mut self,
        command: &Command,
        is_direct: bool,
        bus: &mut Bus,
    ) -> Result<Next, Failure> {
        let (name, number) = (&*command.name, command.number);
        let slot = |own| {
            if number == 0 {
                own
            } else {
                0xC000 | number << 8
            }
        };
        self.flow = Flow::Console;
        match command.verb {
            Verb::Nothing => {}
            Verb::PrSlot => self.devices[0] = slot(COUT1),
            Verb::InSlot => self.devices[1] = slot(KEYIN),
            Verb::Mon => self.monitored |= number as u8,
            Verb::NoMon => self.monitored &= !number as u8,
            Verb::MaxFiles => {
                self.close_all();
                self.set_buffers(number as u8, bus);
            }
            Verb::Fp => return self.start(),
            Verb::Int => return Err(DosError::LanguageNotAvailable.into()),
            Verb::Init => {
                let reason = "INIT would erase all the files, and is carried out only on a disk";
                return Err(Failure::Trouble(reason.into()));
            }
            Verb::Close if name.is_empty() => self.close_all(),
            Verb::Close => self.close(name),
            Verb::Open | Verb::Append | Verb::Position | Verb::Read | Verb::Write => {
                DosError::NotDirect.unless(!is_direct)?;
                self.use_text(command)?;
            }
            Verb::Load | Verb::Run => {
                self.close_all();
                program::load(&self.store, name, bus)?;
                if command.verb == Verb::Load {
                    return Ok(Next::Jump(RELINK));
                }
                leave_prompt(bus);
                bus.set(ONERR_FLAG, 0);
                return Ok(Next::CallThenJump(REWIND, NEXT_STATEMENT));
            }
            _ => {
                self.free_buffer(name)?;
                return self.use_whole_file(command, bus);
            }
        }
        Ok(Next::Return)
    }

    fn use_text(&mut self, command: &Command) -> Result<(), Failure> {
        let (name, key) = (&*command.name, name::key(&command.name));
        let open = self.open.iter().position(|file| file.entry.key == key);
        let index = match (command.verb, open) {
            (Verb::Position | Verb::Read | Verb::Write, Some(index)) => index,
            _ => {
                self.free_buffer(name)?;
                if command.verb == Verb::Open && self.store.find(name)?.is_none() {
                    self.save(name, Kind::Text, Bytes::default())?;
                }
                self.open
                    .push(TextFile::open(self.store.existing(name)?, &self.store)?);
                self.open.len() - 1
            }
        };
        let file = &mut self.open[index];
        match command.verb {
            Verb::Open => file.record_length = command.option('L').unwrap_or(1),
            Verb::Append => file.seek_end(),
            Verb::Position => {
                self.record = 0;
                file.skip_lines(command.option('R').unwrap_or(0))?;
            }
            verb => {
                let (record, byte) = (command.option('R'), command.option('B'));
                self.record = record.unwrap_or(self.record);
                file.seek(record.or(byte).map(|_| (self.record, byte.unwrap_or(0))));
                self.flow = if verb == Verb::Read {
                    Flow::Reading(key)
                } else {
                    Flow::Writing(key)
                };
            }
        }
        Ok(())
    }

    fn use_whole_file(&mut self, command: &Command, bus: &mut Bus) -> Result<Next, Failure> {
        let name = &*command.name;
        match command.verb {
            Verb::Catalog => self.catalog(),
            Verb::Save => self.save(name, Kind::Applesoft, program::in_memory(bus).into())?,
            Verb::Bsave => {
                let given = command.option('A').zip(command.option('L'));
                let (address, length) = given.ok_or(DosError::Syntax)?;
                let bytes = (0..length).map(|offset| bus.get(address.wrapping_add(offset)));
                self.save(name, Kind::Binary(address), Vec::from_iter(bytes).into())?;
            }
            Verb::Bload => _ = self.load_binary(command, bus)?,
            Verb::Brun => return Ok(Next::CallThenJump(self.load_binary(command, bus)?, RTS)),
            Verb::Exec => {
                let mut file = TextFile::open(self.store.existing(name)?, &self.store)?;
                file.skip_lines(command.option('R').unwrap_or(0))?;
                self.exec = Some(file);
            }
            Verb::Delete => self.store.delete(&self.unlocked(name)?),
            Verb::Rename => self.rename(name, &command.new_name)?,
            Verb::Lock | Verb::Unlock => {
                let (entry, locked) = (self.store.existing(name)?, command.verb == Verb::Lock);
                if entry.locked != locked {
                    self.store.allow_change(&entry)?;
                    let contents = self.store.contents(&entry)?;
                    self.store.put(Entry { locked, ..entry }, contents);
                }
            }
            _ => _ = self.store.existing(name)?,
        }
        Ok(Next::Return)
    }

    /// Every command needs a buffer. If the file is open, it is closed and its own is used.
    fn free_buffer(&mut self, name: &str) -> Result<(), DosError> {
        self.close(name);
        let in_use = self.open.len() + usize::from(self.exec.is_some());
        DosError::NoBuffers.unless(in_use < self.buffers.into())
    }

    fn close(&mut self, name: &str) {
        let key = name::key(name);
        self.close_if(|file| file.entry.key == key);
    }

    pub(super) fn close_all(&mut self) {
        self.flow = Flow::Console;
        self.close_if(|_| true);
    }

    fn close_if(&mut self, is_meant: impl FnMut(&mut TextFile) -> bool) {
        for file in self
            .open
            .extract_if(.., is_meant)
            .filter(|file| file.is_written)
        {
            self.store.put(file.entry, file.text);
        }
    }

    /// A file that is there, and can be changed.
    fn unlocked(&self, name: &str) -> Result<Entry, Failure> {
        let entry = self.store.existing(name)?;
        DosError::FileLocked.unless(!entry.locked)?;
        self.store.allow_change(&entry)?;
        Ok(entry)
    }

    fn save(&mut self, name: &str, kind: Kind, contents: Bytes) -> Result<(), Failure> {
        if let Some(old) = self.store.find(name)? {
            let is_alike = std::mem::discriminant(&old.kind) == std::mem::discriminant(&kind);
            DosError::TypeMismatch.unless(is_alike)?;
            DosError::FileLocked.unless(!old.locked)?;
        }
        let entry = self.store.new_entry(name, kind);
        self.store.allow_writing(&entry)?;
        self.store.put(entry, contents);
        Ok(())
    }

    fn rename(&mut self, name: &str, new_name: &str) -> Result<(), Failure> {
        let old = self.unlocked(name)?;
        if name::key(new_name) == old.key {
            return Ok(());
        } else if self.store.find(new_name)?.is_some() {
            return Err(Failure::Trouble(format!(
                "{name} can't be renamed {new_name}, since only a disk holds two files of one name"
            )));
        }
        self.save(new_name, old.kind, self.store.contents(&old)?)?;
        self.store.delete(&old);
        Ok(())
    }

    /// Returns the address.
    fn load_binary(&self, command: &Command, bus: &mut Bus) -> Result<u16, Failure> {
        let entry = self.store.find_to_load(&command.name, ".BIN")?;
        let address = match (entry.kind, command.option('A')) {
            (Kind::Binary(_) | Kind::Plain, Some(address)) | (Kind::Binary(address), None) => {
                address
            }
            _ => return Err(DosError::TypeMismatch.into()),
        };
        let contents = self.store.contents(&entry)?.0;
        let place = usize::from(address)..usize::from(address) + contents.len();
        bus.set_word(LOADED_LENGTH, contents.len() as u16);
        bus.set_word(LOADED_ADDRESS, address);
        let Some(ram) = bus.memory.ram_mut().get_mut(place) else {
            return Err(Failure::Trouble(format!(
                "{} does not fit between ${address:04X} and the end of the 48K of memory",
                entry.host_name
            )));
        };
        ram.copy_from_slice(&contents);
        Ok(address)
    }

    fn catalog(&mut self) {
        const SECTOR: usize = 256;
        const SECTORS_IN_LIST: usize = 122;
        let line = |entry: &Entry| {
            let (letter, header) = match entry.kind {
                Kind::Applesoft => ('A', 2),
                Kind::Plain if entry.key.ends_with(program::EXTENSION) => ('A', 2),
                Kind::Binary(_) => ('B', 4),
                Kind::Text | Kind::Plain => ('T', 0),
                Kind::Other => ('S', 0),
            };
            let data = entry.size.saturating_add(header).div_ceil(SECTOR);
            let sectors = (data + data.div_ceil(SECTORS_IN_LIST).max(1)).min(999);
            let lock = if entry.locked { '*' } else { ' ' };
            format!("{lock}{letter} {sectors:03} {:30}", entry.key)
        };
        let lines = Vec::from_iter(self.store.entries().into_iter().map(line));
        self.to_show.extend([RETURN, RETURN]);
        self.show_line("DISK VOLUME 254");
        self.to_show.push_back(RETURN);
        lines.iter().for_each(|line| self.show_line(line));
    }
}
