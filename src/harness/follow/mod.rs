//! Follows what BASIC is doing: a machine's state goes in, and events come out. It never blocks, and it
//! relies only on documented addresses, so any compatible ROM serves.

mod absent;
mod dos;
mod end;
mod event;
mod exits;
mod no_dos;
mod phase;
mod polling;
mod statement;
mod stray;

pub use self::dos::message as disk_error_message;
pub use self::end::{Cause, End, Ending};
pub use self::event::{Event, Request, Statements, Watch};
use self::no_dos::Unheard;
use self::phase::Voice;
pub(crate) use self::phase::{Phase, traps_errors};
use self::polling::Polling;
pub use self::statement::Statement;
use crate::applesoft::address::{COUT1, OUTPUT_HOOK, STATEMENT};
use crate::machine::{Machine, PRINT_HEAD, Stop};

/// The most cycles that a follower should run without a [`Stop::CycleLimit`], at which it takes stock.
pub(crate) const SLICE: u64 = 8_000_000;

/// Turns one machine's stops into [`Event`]s.
///
/// ```
/// use xval::applesoft::Program;
/// use xval::harness::{self, End, Event, Follower, Statements, Watch};
/// use xval::machine::{Config, Rom};
///
/// let mut machine = harness::boot(&Rom::built_in(), Config::default())?;
/// harness::load(&mut machine, &Program::read(b"10 FOR I = 1 TO 3\n20 NEXT")?)?;
/// harness::start(&mut machine)?;
/// let mut follower = Follower::running(&mut machine);
/// follower.watch(&mut machine, Watch { statements: Statements::Lines(vec![20]), ..Watch::default() });
/// let mut visits = 0;
/// let end = loop {
///     match follower.advance(&mut machine, u64::MAX) {
///         Event::Statement(_) => visits += 1,
///         Event::Prompt(end) | Event::Stuck(end) => break end,
///         _ => {}
///     }
/// };
/// assert_eq!((visits, end), (3, End::Finished));
/// follower.detach(&mut machine);
/// # Ok::<(), anyhow::Error>(())
/// ```
#[derive(Clone)]
pub struct Follower {
    phase: Phase,
    watch: Watch,
    /// The machine's stops that this follower has set.
    stops: Vec<u16>,
    /// Makes it quick to pass other addresses, for a caller that goes one instruction at a time.
    pages_with_stops: [bool; 256],
    /// The cycle and the address that were last looked at. A machine can stop twice in one place.
    seen: (u64, u16),
    polling: Polling,
    boot: absent::Boot,
    /// Where CALL jumps, in xval's ROM.
    call: Option<u16>,
}

impl Follower {
    /// Follows a machine that is running no program: one just switched on, or at a prompt.
    pub fn new(machine: &mut Machine) -> Self {
        Self::in_phase(machine, Phase::booting())
    }

    /// Follows a machine whose program has been started.
    pub fn running(machine: &mut Machine) -> Self {
        Self::in_phase(machine, Phase::default())
    }

    fn in_phase(machine: &mut Machine, phase: Phase) -> Self {
        let mut follower = Self {
            phase: Phase::default(),
            watch: Watch::default(),
            stops: Vec::new(),
            pages_with_stops: [false; 256],
            seen: (0, 0),
            polling: Polling::default(),
            boot: absent::Boot::default(),
            call: stray::guard(machine),
        };
        follower.restore(machine, phase);
        follower
    }

    /// Takes up a machine that has been put at another moment.
    pub(crate) fn restore(&mut self, machine: &mut Machine, phase: Phase) {
        (self.phase, self.seen) = (phase, place(machine));
        (self.polling, self.boot) = Default::default();
        machine.stop_on_poll(true);
        self.update_stops(machine);
    }

    /// Replaces what is watched.
    pub fn watch(&mut self, machine: &mut Machine, watch: Watch) {
        self.watch = watch;
        self.update_stops(machine);
    }

    /// Leaves the machine with only the stops that others have set.
    pub fn detach(self, machine: &mut Machine) {
        for address in self.stops {
            machine.clear_stop(address);
        }
        machine.stop_on_poll(false);
        machine.stop_on_stray(None);
    }

    fn update_stops(&mut self, machine: &mut Machine) {
        let at_statements = self.watch.statements != Statements::None || !self.phase.is_running();
        let wanted: Vec<u16> = (phase::PLACES.into_iter())
            .chain(absent::entries())
            .chain(self.call)
            .chain(at_statements.then_some(STATEMENT))
            .chain(self.watch.addresses.iter().copied())
            .collect();
        for address in self.stops.extract_if(.., |stop| !wanted.contains(stop)) {
            machine.clear_stop(address);
        }
        for address in wanted {
            if !machine.has_stop(address) {
                machine.stop_at(address);
                self.stops.push(address);
                self.pages_with_stops[usize::from(address >> 8)] = true;
            }
        }
    }

    /// Runs to the next event, which is [`Event::Tick`] if the cycle `until` comes first.
    #[inline]
    pub fn advance(&mut self, machine: &mut Machine, until: u64) -> Event {
        loop {
            let stop = machine.run_until(until.min(machine.cycles() + SLICE));
            match self.observe(machine, stop) {
                Some(Event::Tick) if machine.cycles() < until => {}
                Some(event) => return event,
                None => {}
            }
        }
    }

    /// For a caller that runs the machine itself: what the machine's latest stop means, if anything.
    // Statements and characters come by the million, so their events are built in place and never moved.
    #[inline(always)]
    pub fn observe(&mut self, machine: &mut Machine, stop: Stop) -> Option<Event> {
        match stop {
            Stop::Address(_) => self.arrive(machine),
            Stop::CycleLimit => self.take_stock(machine),
            Stop::WaitingForKey if self.phase.reading_line => Some(Event::Wants(Request::Line)),
            Stop::WaitingForKey => Some(Event::Wants(Request::Key)),
            Stop::KeyboardPolled => Some(Event::Wants(self.polling.note(machine))),
            Stop::Strayed => Some(self.stuck(machine, Cause::Strayed(machine.registers().pc))),
            Stop::Jammed => Some(self.stuck(machine, Cause::Jammed(machine.jam_address()))),
        }
    }

    #[inline(always)]
    fn take_stock(&mut self, machine: &mut Machine) -> Option<Event> {
        self.polling.listen(machine);
        let (_, address) = place(machine);
        // A limit can fall on a stop, which a machine that is restored to this moment won't report.
        if self.pages_with_stops[usize::from(address >> 8)]
            && self.stops.contains(&address)
            && let Some(event) = self.arrive(machine)
        {
            return Some(event);
        }
        if self.boot.has_failed(machine) {
            return Some(self.stuck(machine, absent::boot_failure(machine)));
        }
        Some(Event::Tick)
    }

    /// Looks at the instruction that is about to run.
    #[inline(always)]
    fn arrive(&mut self, machine: &mut Machine) -> Option<Event> {
        let (_, address) = place(machine);
        if std::mem::replace(&mut self.seen, place(machine)) == self.seen {
            return None;
        }
        match address {
            STATEMENT if phase::shows_basic(machine) => self.begin_statement(machine),
            COUT1 => self.show(machine),
            _ => self.pass(machine, address),
        }
    }

    #[inline(always)]
    fn begin_statement(&mut self, machine: &mut Machine) -> Option<Event> {
        if !self.phase.is_running() {
            self.phase.begin_running();
            self.update_stops(machine);
        }
        let (memory, watched) = (machine.memory(), &self.watch.statements);
        match Statement::current(memory) {
            Some(statement) if watched.include(statement, memory) => {
                Some(Event::Statement(statement))
            }
            _ if matches!(watched, Statements::None) => self.other_event(machine, STATEMENT),
            _ => None,
        }
    }

    #[inline(always)]
    fn show(&mut self, machine: &mut Machine) -> Option<Event> {
        let code = machine.registers().a;
        match self.phase.show(code, machine) {
            Voice::Echo => Some(Event::Echoed(code)),
            Voice::Error => Some(Event::Reported(code)),
            Voice::Program => {
                self.polling.reset();
                if code == no_dos::CONTROL_D
                    && let Some(event) = self.stand_in_for_dos(machine)
                {
                    return Some(event);
                }
                Some(Event::Printed(code))
            }
        }
    }

    fn pass(&mut self, machine: &mut Machine, address: u16) -> Option<Event> {
        if address == PRINT_HEAD && machine.has_printer() {
            return self.show(machine);
        }
        let was_running = self.phase.is_running();
        let event = self.phase.arrive(machine, address);
        if self.phase.is_running() != was_running {
            self.update_stops(machine);
        }
        event.or_else(|| self.other_event(machine, address))
    }

    fn stand_in_for_dos(&mut self, machine: &mut Machine) -> Option<Event> {
        match no_dos::command(machine)? {
            Unheard::Fails(text) => return Some(self.stuck(machine, Cause::NoDos(text))),
            Unheard::Selects(device) => machine.poke(OUTPUT_HOOK, &device.to_le_bytes()),
            Unheard::Idle => {}
            Unheard::Bypassed => {
                machine.divert_to_file_card();
                return None;
            }
        }
        self.phase.in_command = true;
        None
    }

    fn other_event(&self, machine: &Machine, address: u16) -> Option<Event> {
        if self.watch.addresses.contains(&address) {
            Some(Event::Address(address))
        } else if Some(address) == self.call {
            Some(self.stuck(machine, Cause::Strayed(stray::called(machine)?)))
        } else if let Some(cause) = absent::at(machine, address) {
            Some(self.stuck(machine, cause))
        } else {
            let is_callers = machine.has_stop(address) && !self.stops.contains(&address);
            is_callers.then_some(Event::Address(address))
        }
    }

    fn stuck(&self, machine: &Machine, cause: Cause) -> Event {
        Event::Stuck(self.end(machine, cause))
    }

    /// The end of a run that `cause` cuts short here.
    pub fn end(&self, machine: &Machine, cause: Cause) -> End {
        End::Early {
            cause,
            line: self.line(machine),
        }
    }

    /// The number of the line that is running, if BASIC is running a program.
    pub fn line(&self, machine: &Machine) -> Option<u16> {
        self.phase.line(machine)
    }

    /// Whether a program has polled the keyboard for very long, printing nothing and getting nowhere.
    pub fn is_stalling(&self) -> bool {
        self.polling.is_stalling()
    }

    /// Tells it that keys have been typed, so that a program which was polling has had its answer.
    pub fn note_keys(&mut self) {
        self.polling.reset();
    }

    /// Presses RESET.
    pub fn reset(&mut self, machine: &mut Machine) {
        machine.reset();
        self.phase.reset();
        self.update_stops(machine);
    }

    pub(crate) fn phase(&self) -> &Phase {
        &self.phase
    }

    /// The program in memory is another now, which has yet to run.
    pub(crate) fn forget_ending(&mut self) {
        self.phase.ending = None;
    }
}

#[inline]
fn place(machine: &Machine) -> (u64, u16) {
    (machine.cycles(), machine.registers().pc)
}
