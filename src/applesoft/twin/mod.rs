//! Runs any program natively, from its syntax tree, in Applesoft's arithmetic or another.
//!
//! The twin knows nothing of the emulator. What no listing can tell, it asks of a [`World`].

mod code;
mod flow;
mod items;
mod statements;
mod store;
mod world;

pub(crate) use self::code::{Code, Step};
use self::flow::{Frame, Trap};
pub(crate) use self::store::{Cell, Held, Store};
pub(crate) use self::world::{Changes, Observer, Reach, Shown, StackChange, World};
pub(crate) use super::arithmetic::Arithmetic;
use super::evaluate::{Evaluate, Result, Scope, Strings};
use super::syntax::Number;
pub(crate) use super::syntax::{Kind, Name, Probe, Site};
use super::{BasicError, address};

/// Functions can't choose, so one that nests deeper calls itself for ever.
const MAX_CALLS: usize = 16;

/// A program under way.
pub(crate) struct Twin<'c, N, W, O> {
    pub world: W,
    pub observer: O,
    pub store: Store<N>,
    code: &'c Code,
    /// The index of the next step, which is past the last once the program is over.
    next: usize,
    frames: Vec<Frame<N>>,
    trap: Trap<N>,
    functions: Vec<Function<'c>>,
    calls: usize,
    strings: Strings,
    /// The address just after the last DATA item read, and its line.
    data: (u16, u16),
    /// The line that is blamed for the error being raised, if not the running one.
    blamed: Option<u16>,
    /// Why the twin has given up, if it has.
    lost: Option<&'static str>,
}

#[derive(Clone, Copy)]
struct Function<'c> {
    name: Name,
    parameter: Name,
    formula: &'c Number,
}

impl<'c, N: Arithmetic, W: World, O: Observer<N>> Twin<'c, N, W, O> {
    /// As RUN leaves it, with variables and strings between these two addresses.
    pub fn new(code: &'c Code, memory: [u16; 2], world: W, observer: O) -> Self {
        Self {
            world,
            observer,
            store: Store::new(memory),
            code,
            next: 0,
            frames: Vec::new(),
            trap: Trap::default(),
            functions: Vec::new(),
            calls: 0,
            strings: Strings::default(),
            data: (address::PROGRAM - 1, 0),
            blamed: None,
            lost: None,
        }
    }

    /// The index of the next step.
    #[inline]
    pub fn position(&self) -> usize {
        self.next
    }

    /// The next step, unless the program is over.
    #[inline]
    pub fn upcoming(&self) -> Option<&'c Step> {
        self.code.steps.get(self.next)
    }

    /// Why the program is over, if the twin could not tell what comes next.
    pub fn lost(&self) -> Option<&'static str> {
        self.lost
    }

    /// Runs the next step, if there is one, and deals with its error.
    #[inline(always)]
    pub fn step(&mut self) {
        let index = self.next;
        if let Some(step) = self.upcoming() {
            self.next += 1;
            if let Err(error) = self.execute(&step.statement, step) {
                self.raise(error, index);
            }
        }
    }

    /// Takes over what machine code or a POKE has done to the interpreter.
    pub fn adopt(&mut self, changes: &Changes) {
        self.trap.is_armed = changes.is_trapping.unwrap_or(self.trap.is_armed);
        self.data = changes.data.unwrap_or(self.data);
        self.store.bounds = changes.memory.unwrap_or(self.store.bounds);
        match changes.stack {
            Some(StackChange::Repaired) => self.repair_stack(),
            Some(StackChange::Emptied) => self.empty_stack(),
            Some(StackChange::Littered) => self.frames.clear(),
            None => {}
        }
        if let Some(rnd) = changes.rnd {
            self.world.reseed(rnd);
        }
    }

    fn give_up(&mut self, reason: &'static str) -> BasicError {
        self.lost = Some(reason);
        BasicError::UNKNOWABLE
    }
}

impl<N: Arithmetic, W: World, O: Observer<N>> Scope for Twin<'_, N, W, O> {
    type Number = N;

    #[inline]
    fn strings(&mut self) -> &mut Strings {
        &mut self.strings
    }

    #[inline(always)]
    fn simple(&mut self, name: Name) -> N {
        let value = self.store.simple(name);
        self.observer.loaded(Cell::simple(name), value);
        value
    }

    #[inline(always)]
    fn element(&mut self, name: Name, subscripts: &[u16]) -> Result<N> {
        let cell = self.store.element(name, subscripts, self.strings.held())?;
        let value = self.store.number(cell);
        self.observer.loaded(cell, value);
        Ok(value)
    }

    fn string(&mut self, name: Name, subscripts: &[u16]) -> Result<usize> {
        let cell = match subscripts {
            [] => Cell::simple(name),
            _ => self.store.element(name, subscripts, self.strings.held())?,
        };
        let (codes, size) = self.store.string(cell);
        self.strings.codes.extend(codes);
        Ok(size)
    }

    fn need(&mut self, bytes: usize) -> Result<()> {
        self.store.need(bytes)
    }

    #[inline]
    fn random(&mut self, argument: N) -> Result<N> {
        N::from_real(self.world.random(argument.to_real())).checked()
    }

    fn call(&mut self, name: Name, argument: &Number) -> Result<N> {
        self.store.create(name, self.strings.held())?;
        let argument = self.number(argument)?;
        let function = self.functions.iter().find(|function| function.name == name);
        let function = *function.ok_or(BasicError::UNDEFINED_FUNCTION)?;
        if self.calls == MAX_CALLS {
            return Err(BasicError::OUT_OF_MEMORY);
        }
        // An error in the formula leaves the parameter bound.
        let (parameter, outer) = (function.parameter, self.store.simple(function.parameter));
        self.store.set(Cell::simple(parameter), argument.stored()?);
        self.calls += 1;
        let value = self.number(function.formula)?;
        self.calls -= 1;
        self.store.set(Cell::simple(parameter), outer);
        Ok(value)
    }

    fn probe(&mut self, probe: Probe, site: Site, _argument: N) -> Result<N> {
        if probe == Probe::Usr {
            self.observer.reached(Reach::MachineCode);
        }
        match self.world.probe(probe, site) {
            Some(value) => value.map(N::from_real),
            None => Err(self.give_up("it needs a value that the machine did not give")),
        }
    }

    #[inline(always)]
    fn summed(&mut self, left: N, sum: N) {
        self.observer.summed(left, sum);
    }
}
