//! What each statement does.

use super::items::Supply;
use super::{Arithmetic, Cell, Code, Function, Observer, Probe, Reach, Shown, Step, Twin, World};
use crate::applesoft::evaluate::{Evaluate, Result, Scope};
use crate::applesoft::syntax::{Device, Item, Kind, Number, Statement, Variable};
use crate::applesoft::{BasicError, address};

/// The two well-known CALLs that work on the stack of loops and subroutines.
const REPAIR_STACK: u16 = 0xF328;
const EMPTY_STACK: u16 = 0xD683;
const BLOCK_COLUMNS: u16 = 40;

impl<'c, N: Arithmetic, W: World, O: Observer<N>> Twin<'c, N, W, O> {
    /// Runs `statement`, which is that of `step` or follows a THEN in it.
    #[inline(always)]
    pub(super) fn execute(&mut self, mut statement: &'c Statement, step: &Step) -> Result<()> {
        loop {
            return match statement {
                Statement::LetNumber(variable, value) => {
                    let cell = self.locate(variable)?;
                    let value = self.number(value)?;
                    self.assign(cell, value)
                }
                Statement::If(condition, then) => {
                    let holds = !self.number(condition)?.is_zero();
                    self.observer.chose(holds.into());
                    if holds {
                        statement = then;
                        continue;
                    }
                    self.next = step.next_line;
                    Ok(())
                }
                Statement::Next(variables) => self.next_of(variables),
                Statement::Goto(jump) => self.go_to(*jump),
                Statement::Gosub(jump) => self.go_sub(*jump),
                Statement::Return => self.drop_subroutine().map(|back| self.next = back),
                Statement::Nothing => Ok(()),
                _ => self.execute_other(statement, step),
            };
        }
    }

    #[inline(never)]
    fn execute_other(&mut self, statement: &'c Statement, step: &Step) -> Result<()> {
        match statement {
            Statement::LetText(variable, value) => {
                let cell = self.locate(variable)?;
                let text = self.owned_text(value)?;
                self.store
                    .set_string(cell, self.strings.of(text), text.size);
                self.strings.discard(text);
                self.observer.assigned(cell);
            }
            Statement::Print(items) => items.iter().try_for_each(|item| self.print(item))?,
            Statement::On {
                selector,
                jumps,
                is_gosub,
            } => {
                let way = self.whole(selector)?;
                self.choose(way, jumps, *is_gosub)?;
            }
            Statement::Pop => drop(self.drop_subroutine()?),
            Statement::For(parts) => self.open_loop(parts)?,
            Statement::Dim(variables) => {
                for variable in variables {
                    self.subscripted(variable, |twin, name, bounds| match bounds {
                        [] => twin.store.create(name, 0),
                        _ => twin.store.dimension(name, bounds, 0),
                    })?;
                }
            }
            Statement::Read(variables) => self.fill(Supply::Data, variables)?,
            Statement::Get(variables) => self.fill(Supply::Keys, variables)?,
            Statement::Input(prompt, variables) => {
                self.observer
                    .show(Shown::Dialogue(prompt.as_deref().unwrap_or(b"?")));
                self.fill(Supply::Lines, variables)?;
            }
            Statement::Restore => self.data.0 = Code::ORIGIN,
            &Statement::Def {
                name,
                parameter,
                ref formula,
            } => {
                self.store.create(name, 0)?;
                self.store.create(parameter, 0)?;
                self.functions.retain(|function| function.name != name);
                self.functions.push(Function {
                    name,
                    parameter,
                    formula,
                });
            }
            Statement::OnErr(handler) => {
                (self.trap.is_armed, self.trap.handler) = (true, Some(*handler));
                self.next = step.next_line;
            }
            Statement::Resume => self.resume()?,
            Statement::End => self.finish(),
            &Statement::Del(first, last) => {
                // With its numbers reversed and a line between them, it does nothing.
                if !self
                    .code
                    .steps
                    .iter()
                    .any(|step| last < step.line && step.line < first)
                {
                    self.finish();
                }
            }
            Statement::Clear => self.clear(),
            Statement::Run(jump) => {
                self.clear();
                self.next = 0;
                if let Some(Err(error)) = jump.map(|jump| self.go_to(jump)) {
                    self.observer
                        .reached(Reach::Undefined("RUN fails after emptying the stack"));
                    return Err(error);
                }
            }
            Statement::Cont => return Err(self.give_up("CONT is used within the program")),
            Statement::Himem(top) => self.set_himem(top)?,
            Statement::Lomem(bottom) => {
                let (bottom, [old, top]) = (self.whole(bottom)?, self.store.bounds);
                if !(old..top).contains(&bottom) {
                    return Err(BasicError::OUT_OF_MEMORY);
                }
                self.store.bounds[0] = bottom;
                self.clear();
            }
            Statement::Poke(parts) => {
                let (address, value) = (self.whole(&parts[0])?, self.whole(&parts[1])?);
                if address == address::ONERR_FLAG {
                    self.trap.is_armed = value >= 0x80;
                }
                self.observer.reached(Reach::Poke(address));
            }
            Statement::Call(routine, has_arguments) => {
                match routine.as_ref().map(|at| self.whole(at)).transpose()? {
                    Some(REPAIR_STACK) if !has_arguments => self.repair_stack(),
                    Some(EMPTY_STACK) if !has_arguments => self.empty_stack(),
                    _ => self.observer.reached(Reach::MachineCode),
                }
            }
            Statement::Device(device, arguments) => self.work(*device, arguments, step)?,
            Statement::Fail(failure) => return Err(self.fail(failure)),
            Statement::LetNumber(..)
            | Statement::If(..)
            | Statement::Next(_)
            | Statement::Goto(_)
            | Statement::Gosub(_)
            | Statement::Return
            | Statement::Nothing => unreachable!("`execute` runs these itself"),
        }
        Ok(())
    }

    /// Finds a variable that is to be given a value, and creates it if need be.
    #[inline(always)]
    pub(super) fn locate(&mut self, variable: &Variable) -> Result<Cell> {
        if variable.subscripts.is_empty() {
            self.store.create(variable.name, 0)?;
            return Ok(Cell::simple(variable.name));
        }
        self.locate_element(variable)
    }

    #[inline(never)]
    fn locate_element(&mut self, variable: &Variable) -> Result<Cell> {
        self.subscripted(variable, |twin, name, at| twin.store.element(name, at, 0))
    }

    #[inline(always)]
    pub(super) fn assign(&mut self, cell: Cell, value: N) -> Result<()> {
        let kept = match cell.name.kind() {
            Kind::Integer => i32::from(value.to_integer()?).into(),
            _ => value.stored()?,
        };
        self.store.set(cell, kept);
        self.observer.assigned(cell);
        Ok(())
    }

    fn print(&mut self, item: &Item) -> Result<()> {
        let shown = match item {
            Item::Number(site, number) => {
                let value = self.number(number)?;
                // Writing a number begins by rounding it, which can overflow.
                value.stored()?;
                Shown::Number(*site, value)
            }
            Item::Text(text) => {
                let text = self.text(text)?;
                self.observer.show(Shown::Text(self.strings.of(text)));
                self.strings.discard(text);
                return Ok(());
            }
            Item::Tab(column) => Shown::Column((self.whole(column)? as u8).wrapping_sub(1)),
            Item::Spaces(count) => Shown::Spaces(self.whole(count)? as u8),
            Item::Comma => Shown::Comma,
            Item::NewLine => Shown::NewLine,
        };
        self.observer.show(shown);
        Ok(())
    }

    fn set_himem(&mut self, top: &Number) -> Result<()> {
        let top = self.whole(top)?;
        if usize::from(top) < self.store.end() {
            return Err(BasicError::OUT_OF_MEMORY);
        }
        if self.store.has_string_space() {
            self.observer
                .reached(Reach::Undefined("HIMEM: forgets strings that are in use"));
        } else if top > address::RAM_END {
            self.observer.reached(Reach::Undefined(
                "HIMEM: puts the strings where there is no RAM",
            ));
        }
        self.store.bounds[1] = top;
        Ok(())
    }

    /// Works out and checks the arguments of a statement whose effect is the machine's business.
    fn work(&mut self, device: Device, arguments: &[Number], step: &Step) -> Result<()> {
        let (mut last, mut is_off_screen) = (0, false);
        for (index, argument) in (0u16..).zip(arguments) {
            last = self.whole(argument)?;
            match device {
                Device::Blocks(first, end) if (first.into()..=end.into()).contains(&index) => {
                    is_off_screen |= last >= BLOCK_COLUMNS;
                }
                Device::Shape if index == 0 => {
                    let shapes = self.probe(Probe::Shapes, step.site, 0.into())?;
                    if f64::from(last) > shapes.to_f64() {
                        return Err(BasicError::ILLEGAL_QUANTITY);
                    }
                }
                // A later dot may fail, with this one already drawn.
                Device::Hires if index == 1 => self.observer.reached(Reach::Hires),
                _ => {}
            }
        }
        match device {
            Device::Blocks(..) if is_off_screen => return Err(BasicError::ILLEGAL_QUANTITY),
            Device::Hires | Device::Shape => self.observer.reached(Reach::Hires),
            Device::Column => self
                .observer
                .show(Shown::Column((last as u8).wrapping_sub(1))),
            Device::Row => self.observer.show(Shown::Row),
            Device::Peripheral => self.observer.reached(Reach::MachineCode),
            Device::Blocks(..) | Device::Other => {}
        }
        Ok(())
    }
}
