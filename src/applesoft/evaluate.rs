//! Works out expressions, in any arithmetic and over any store of variables.

use std::io::Write;

use super::BasicError;
use super::arithmetic::Arithmetic;
use super::syntax::{
    Expression, Failure, Name, Number, Probe, Site, Text, Variable, Whole, numeral,
};

pub(crate) type Result<T> = std::result::Result<T, BasicError>;

/// How many strings that no variable owns can wait at once.
const MAX_TEMPORARIES: usize = 3;
/// VAL copies a string of this length or more into free memory.
const LONG_NUMERAL: usize = 16;

/// The strings of the expression in hand, end to end, and what they would take of the machine.
#[derive(Clone, Debug, Default)]
pub(crate) struct Strings {
    pub codes: Vec<u8>,
    temporaries: usize,
    /// The bytes of string space that the temporaries hold.
    held: usize,
}

/// A string just worked out, which runs from `start` to the end of [`Strings::codes`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub start: usize,
    is_temporary: bool,
    /// The bytes of string space that it takes: none if it lies in the program.
    pub size: usize,
}

impl Strings {
    /// Forgets what a statement that failed has left.
    pub fn clear(&mut self) {
        self.codes.clear();
        (self.temporaries, self.held) = (0, 0);
    }

    pub fn held(&self) -> usize {
        self.held
    }

    pub fn of(&self, operand: Operand) -> &[u8] {
        &self.codes[operand.start..]
    }

    fn temporary(&mut self, start: usize, size: usize) -> Result<Operand> {
        if self.temporaries == MAX_TEMPORARIES {
            return Err(BasicError::FORMULA_TOO_COMPLEX);
        }
        self.temporaries += 1;
        self.held += size;
        Ok(Operand {
            start,
            is_temporary: true,
            size,
        })
    }

    /// Gives up an operand's claim on the machine, but not its characters.
    fn release(&mut self, operand: Operand) {
        if operand.is_temporary {
            self.temporaries -= 1;
            self.held -= operand.size;
        }
    }

    pub fn discard(&mut self, operand: Operand) {
        self.release(operand);
        self.codes.truncate(operand.start);
    }
}

/// Where an expression's variables live, and all else that it can ask for.
pub(crate) trait Scope: Sized {
    type Number: Arithmetic;

    fn strings(&mut self) -> &mut Strings;
    fn simple(&mut self, name: Name) -> Self::Number;
    fn element(&mut self, name: Name, subscripts: &[u16]) -> Result<Self::Number>;
    /// Appends a variable's string to [`strings`](Self::strings), and gives the string space that it takes.
    fn string(&mut self, name: Name, subscripts: &[u16]) -> Result<usize>;
    /// Fails unless this many bytes are free.
    fn need(&mut self, bytes: usize) -> Result<()>;
    fn random(&mut self, argument: Self::Number) -> Result<Self::Number>;
    /// FN.
    fn call(&mut self, name: Name, argument: &Number) -> Result<Self::Number>;
    /// `argument` is the last one, or zero if that is no number.
    fn probe(&mut self, probe: Probe, site: Site, argument: Self::Number) -> Result<Self::Number>;

    /// Sees each sum or difference, with its left operand.
    #[inline(always)]
    fn summed(&mut self, _left: Self::Number, _sum: Self::Number) {}
}

/// Evaluation, which is the same in every scope.
pub(crate) trait Evaluate: Scope {
    #[inline(always)]
    fn number(&mut self, node: &Number) -> Result<Self::Number> {
        // Most operands are leaves, which need no call.
        match node {
            Number::Simple(name) => Ok(self.simple(*name)),
            Number::Literal(literal) => Ok(Self::Number::literal(literal)),
            _ => operation(self, node),
        }
    }

    /// The value of a [`Number::Whole`].
    fn whole(&mut self, node: &Number) -> Result<u16> {
        Ok(self.number(node)?.to_f64() as u16)
    }

    /// Gives `then` the values of a variable's subscripts.
    #[inline(always)]
    fn subscripted<T>(
        &mut self,
        variable: &Variable,
        then: impl FnOnce(&mut Self, Name, &[u16]) -> Result<T>,
    ) -> Result<T> {
        let (mut few, mut many) = ([0; 4], Vec::new());
        let count = variable.subscripts.len();
        let values = few.get_mut(..count).unwrap_or_else(|| {
            many.resize(count, 0);
            &mut many
        });
        for (value, node) in values.iter_mut().zip(&variable.subscripts) {
            *value = self.number(node)?.to_subscript()?;
        }
        then(self, variable.name, values)
    }

    fn text(&mut self, node: &Text) -> Result<Operand> {
        let start = self.strings().codes.len();
        match node {
            Text::Literal(codes) => {
                self.strings().codes.extend(codes);
                self.strings().temporary(start, 0)
            }
            Text::Variable(variable) => Ok(Operand {
                start,
                is_temporary: false,
                size: self.subscripted(variable, Self::string)?,
            }),
            Text::Join(parts) => {
                let parts = [self.text(&parts[0])?, self.text(&parts[1])?];
                if self.strings().codes.len() - start > usize::from(u8::MAX) {
                    return Err(BasicError::STRING_TOO_LONG);
                }
                self.made(start, &parts)
            }
            Text::Left(call) => {
                let text = self.text(&call.0)?;
                let count = self.whole(&call.1)?;
                substring(self, text, 0, count)
            }
            Text::Right(call) => {
                let text = self.text(&call.0)?;
                let count = self.whole(&call.1)?;
                let length = self.strings().of(text).len();
                substring(self, text, length.saturating_sub(count.into()), count)
            }
            Text::Middle(call) => {
                let text = self.text(&call.0)?;
                let (first, count) = (self.whole(&call.1)?, self.whole(&call.2)?);
                substring(self, text, usize::from(first) - 1, count)
            }
            Text::Character(code) => {
                let code = self.whole(code)?;
                self.strings().codes.push(code as u8);
                self.made(start, &[])
            }
            Text::Numeral(number) => {
                let number = self.number(number)?;
                write_number(number, &mut self.strings().codes)?;
                self.made(start, &[])
            }
            Text::Fail(failure) => Err(self.fail(failure)),
        }
    }

    /// The characters from `start` on as a new string, which is allocated before its sources are given up.
    fn made(&mut self, start: usize, sources: &[Operand]) -> Result<Operand> {
        let size = self.strings().codes.len() - start;
        let held = self.strings().held;
        self.need(held + size)?;
        let strings = self.strings();
        sources.iter().for_each(|&source| strings.release(source));
        strings.temporary(start, size)
    }

    /// A string that a variable can keep: another variable's is copied.
    fn owned_text(&mut self, node: &Text) -> Result<Operand> {
        match self.text(node)? {
            text if text.is_temporary || text.size == 0 => Ok(text),
            text => self.made(text.start, &[]),
        }
    }

    /// Works out what stands before a fault, which may itself fail first.
    #[cold]
    fn fail(&mut self, failure: &Failure) -> BasicError {
        let before = failure.before.iter().try_for_each(|node| match node {
            Expression::Number(number) => self.number(number).map(drop),
            Expression::Text(text) => self.text(text).map(drop),
        });
        before.err().unwrap_or(failure.error)
    }
}

impl<S: Scope> Evaluate for S {}

/// Appends a number as PRINT writes it.
pub(crate) fn write_number(number: impl Arithmetic, codes: &mut Vec<u8>) -> Result<()> {
    let real = number.to_real();
    real.rounded().checked()?;
    write!(codes, "{real}").expect("memory can be written to");
    Ok(())
}

fn substring(scope: &mut impl Scope, text: Operand, skip: usize, count: u16) -> Result<Operand> {
    let codes = &mut scope.strings().codes;
    let first = codes.len().min(text.start + skip);
    codes.truncate(first + usize::from(count));
    codes.drain(text.start..first);
    scope.made(text.start, &[text])
}

#[inline(always)]
fn both<S: Scope>(scope: &mut S, [a, b]: &[Number; 2]) -> Result<(S::Number, S::Number)> {
    Ok((scope.number(a)?, scope.number(b)?))
}

#[inline(always)]
fn truth<N: Arithmetic>(holds: bool) -> Result<N> {
    Ok(i32::from(holds).into())
}

/// Each common operation is a function of its own, so that none pays for another's stack frame.
#[inline(always)]
fn operation<S: Scope>(scope: &mut S, node: &Number) -> Result<S::Number> {
    match node {
        Number::Element(variable) => element(scope, variable),
        Number::Add(pair) => sum::<S, false>(scope, pair),
        Number::Subtract(pair) => sum::<S, true>(scope, pair),
        Number::Multiply(pair) => product(scope, pair),
        _ => other_operation(scope, node),
    }
}

#[inline(never)]
fn element<S: Scope>(scope: &mut S, variable: &Variable) -> Result<S::Number> {
    match &*variable.subscripts {
        [only] => {
            let subscript = scope.number(only)?.to_subscript()?;
            scope.element(variable.name, &[subscript])
        }
        _ => scope.subscripted(variable, S::element),
    }
}

#[inline(never)]
fn sum<S: Scope, const SUBTRACTS: bool>(scope: &mut S, pair: &[Number; 2]) -> Result<S::Number> {
    let (a, b) = both(scope, pair)?;
    let sum = if SUBTRACTS { a - b } else { a + b }.checked()?;
    scope.summed(a, sum);
    Ok(sum)
}

#[inline(never)]
fn product<S: Scope>(scope: &mut S, pair: &[Number; 2]) -> Result<S::Number> {
    let (a, b) = both(scope, pair)?;
    (a * b).checked()
}

#[inline(never)]
fn other_operation<S: Scope>(scope: &mut S, node: &Number) -> Result<S::Number> {
    match node {
        Number::Divide(pair) => match both(scope, pair)? {
            (_, divisor) if divisor.is_zero() => Err(BasicError::DIVISION_BY_ZERO),
            (a, b) => (a / b).checked(),
        },
        Number::Power(pair) => both(scope, pair).and_then(|(a, b)| a.power(b)),
        Number::And(pair) => {
            both(scope, pair).and_then(|(a, b)| truth(!a.is_zero() & !b.is_zero()))
        }
        Number::Or(pair) => both(scope, pair).and_then(|(a, b)| truth(!a.is_zero() | !b.is_zero())),
        Number::Compare(relation, pair) => {
            let (a, b) = both(scope, pair)?;
            truth(relation.holds(a.compare(b)?))
        }
        Number::Negate(operand) => Ok(-scope.number(operand)?),
        Number::Not(operand) => truth(scope.number(operand)?.is_zero()),
        Number::Apply(function, operand) => scope.number(operand)?.apply(*function),
        Number::Random(argument) => {
            let argument = scope.number(argument)?;
            scope.random(argument)
        }
        Number::Call(name, argument) => scope.call(*name, argument),
        Number::Whole(range, operand) => {
            let value = scope.number(operand)?;
            let (whole, least, most) = match *range {
                Whole::Byte(least, most) => (value.to_subscript()?, least.into(), most.into()),
                Whole::Address(most) => (value.to_address()?, 0, most),
            };
            match (least..=most).contains(&whole) {
                true => Ok(i32::from(whole).into()),
                false => Err(BasicError::ILLEGAL_QUANTITY),
            }
        }
        Number::CompareTexts(relation, pair) => {
            let (a, b) = (scope.text(&pair[0])?, scope.text(&pair[1])?);
            let strings = scope.strings();
            let order = strings.codes[a.start..b.start].cmp(strings.of(b));
            strings.release(b);
            strings.discard(a);
            truth(relation.holds(order))
        }
        Number::Length(text) => measure(scope, text, |_, codes| Ok((codes.len() as i32).into())),
        Number::Code(text) => measure(scope, text, |_, codes| {
            let first = codes.first().ok_or(BasicError::ILLEGAL_QUANTITY)?;
            Ok(i32::from(*first).into())
        }),
        Number::Value(text) => measure(scope, text, |scope, codes| {
            if codes.len() >= LONG_NUMERAL {
                let held = scope.strings().held;
                scope.need(held + codes.len() + 1)?;
            }
            S::Number::read(&numeral(codes).0).checked()
        }),
        Number::Probe(probe, site, arguments) => {
            let mut last = 0.into();
            for argument in arguments {
                last = match argument {
                    Expression::Number(number) => scope.number(number)?,
                    Expression::Text(text) => measure(scope, text, |_, _| Ok(0.into()))?,
                };
            }
            scope.probe(*probe, *site, last)
        }
        Number::Fail(failure) => Err(scope.fail(failure)),
        Number::Literal(_)
        | Number::Simple(_)
        | Number::Element(_)
        | Number::Add(_)
        | Number::Subtract(_)
        | Number::Multiply(_) => scope.number(node),
    }
}

/// A number that a string gives.
#[inline(never)]
fn measure<S: Scope>(
    scope: &mut S,
    text: &Text,
    of: impl FnOnce(&mut S, &[u8]) -> Result<S::Number>,
) -> Result<S::Number> {
    let text = scope.text(text)?;
    let codes = std::mem::take(&mut scope.strings().codes);
    let number = of(scope, &codes[text.start..]);
    scope.strings().codes = codes;
    scope.strings().discard(text);
    number
}
