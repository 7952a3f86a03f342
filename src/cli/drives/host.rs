//! Saving the disks while a program runs.

use std::io;

use super::DiskFiles;
use crate::harness::{Host, Input, Request};
use crate::machine::{Machine, Stop};

/// A host that also saves the disks whenever their motor stops.
pub(in crate::cli) struct SavingHost<'a, H>(pub &'a mut H, pub &'a mut DiskFiles);

impl<H: Host> Host for SavingHost<'_, H> {
    fn advance(&mut self, machine: &mut Machine, until: u64) -> io::Result<Stop> {
        let stop = self.0.advance(machine, until)?;
        self.1.save_if_idle(machine, stop);
        Ok(stop)
    }

    fn write(&mut self, text: &[u8]) -> io::Result<()> {
        self.0.write(text)
    }

    fn read(&mut self, request: Request) -> io::Result<Input> {
        self.0.read(request)
    }

    fn prepare(&mut self, request: Request) {
        self.0.prepare(request);
    }

    fn echoes(&self) -> bool {
        self.0.echoes()
    }

    fn take_interrupt(&mut self) -> bool {
        self.0.take_interrupt()
    }
}
