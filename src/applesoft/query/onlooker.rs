//! Works out a query from a machine that is only read.

use itertools::Itertools;

use super::{Answer, Inspect};
use crate::applesoft::evaluate::{Evaluate, Scope, Strings};
use crate::applesoft::syntax::{Expression, Name, Number, Probe, REGISTERS, Site};
use crate::applesoft::{BasicError, Real, Value, Variables};

pub(super) struct Onlooker<'m, M: ?Sized> {
    machine: &'m M,
    variables: Variables<'m>,
    strings: Strings,
}

impl<'m, M: Inspect + ?Sized> Onlooker<'m, M> {
    pub fn new(machine: &'m M) -> Self {
        Self {
            machine,
            variables: Variables::new(machine.memory()),
            strings: Strings::default(),
        }
    }

    /// The value, with its guard byte.
    pub fn exact(mut self, expression: &Expression) -> Result<Answer, BasicError> {
        Ok(match expression {
            Expression::Number(number) => Answer::Number(self.number(number)?),
            Expression::Text(text) => {
                self.text(text)?;
                Answer::Text(self.strings.codes)
            }
        })
    }

    pub fn answer(self, expression: &Expression) -> Result<Answer, BasicError> {
        match self.exact(expression)? {
            Answer::Number(number) => Ok(Answer::Number(number.rounded().checked()?)),
            text => Ok(text),
        }
    }

    fn find(&self, name: Name, subscripts: &[u16]) -> Result<Option<Value<'m>>, BasicError> {
        if subscripts.is_empty() {
            return Ok(self.variables.value(name));
        }
        let subscripts = subscripts.iter().map(|&at| at.into()).collect_vec();
        match self.variables.array_named(name) {
            Some(array) => array
                .get(&subscripts)
                .map(Some)
                .ok_or(BasicError::BAD_SUBSCRIPT),
            None if subscripts
                .iter()
                .all(|&at| at <= Variables::DEFAULT_BOUND.into()) =>
            {
                Ok(None)
            }
            None => Err(BasicError::BAD_SUBSCRIPT),
        }
    }
}

impl<M: Inspect + ?Sized> Scope for Onlooker<'_, M> {
    type Number = Real;

    fn strings(&mut self) -> &mut Strings {
        &mut self.strings
    }

    fn simple(&mut self, name: Name) -> Real {
        self.variables.value(name).map_or(Real::ZERO, Value::number)
    }

    fn element(&mut self, name: Name, subscripts: &[u16]) -> Result<Real, BasicError> {
        Ok(self
            .find(name, subscripts)?
            .map_or(Real::ZERO, Value::number))
    }

    fn string(&mut self, name: Name, subscripts: &[u16]) -> Result<usize, BasicError> {
        if let Some(Value::String(codes)) = self.find(name, subscripts)? {
            self.strings.codes.extend(codes);
        }
        Ok(0)
    }

    fn need(&mut self, _bytes: usize) -> Result<(), BasicError> {
        Ok(())
    }

    fn random(&mut self, _argument: Real) -> Result<Real, BasicError> {
        Err(BasicError::UNKNOWABLE)
    }

    fn call(&mut self, _name: Name, _argument: &Number) -> Result<Real, BasicError> {
        Err(BasicError::UNKNOWABLE)
    }

    fn probe(&mut self, probe: Probe, _site: Site, argument: Real) -> Result<Real, BasicError> {
        let value = match probe {
            Probe::Peek => Some(self.machine.peek(argument.to_address()?).into()),
            Probe::Register(index) => self.machine.register(REGISTERS[usize::from(index)]),
            _ => None,
        };
        Ok(i32::from(value.ok_or(BasicError::UNKNOWABLE)?).into())
    }
}
