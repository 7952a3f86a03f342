//! Expressions to values, in Applesoft's own arithmetic.

use anyhow::{Context, bail};

use super::{Expression, Node, Operator, Outcome, Register};
use crate::applesoft::{Real, Value, Variables};
use crate::machine::Machine;

const TYPE_MISMATCH: &str = "TYPE MISMATCH";

impl Expression {
    /// The value, rounded as assignment would round it.
    pub fn outcome(&self, machine: &Machine) -> Outcome {
        let stored = |value| match value {
            Outcome::Number(number) => Ok(Outcome::Number(Real::rounded(number).checked()?)),
            text => Ok(text),
        };
        self.root
            .value(machine)
            .and_then(stored)
            .unwrap_or_else(|problem| Outcome::Failure(problem.to_string()))
    }

    pub fn holds(&self, machine: &Machine) -> anyhow::Result<bool> {
        Ok(!self.root.number(machine)?.is_zero())
    }
}

impl From<Value<'_>> for Outcome {
    fn from(value: Value<'_>) -> Self {
        match value {
            Value::Real(packed) => Self::Number(Real::from_packed(packed)),
            Value::Integer(whole) => Self::Number(i32::from(whole).into()),
            Value::String(text) => Self::Text(text.to_vec()),
            Value::Function(formula) => Self::Failure(format!("a formula at ${formula:04X}")),
        }
    }
}

impl Node {
    fn number(&self, machine: &Machine) -> anyhow::Result<Real> {
        match self.value(machine)? {
            Outcome::Number(number) => Ok(number),
            _ => bail!(TYPE_MISMATCH),
        }
    }

    fn value(&self, machine: &Machine) -> anyhow::Result<Outcome> {
        let variables = Variables::new(machine.memory());
        // As in BASIC, what was never set is 0 or empty.
        let unset = |name: &str| {
            if name.ends_with('$') {
                Outcome::Text(Vec::new())
            } else {
                Outcome::Number(Real::ZERO)
            }
        };
        let number = match self {
            Self::Constant(value) => return Ok(value.clone()),
            Self::Variable(name, key) => {
                return Ok(variables
                    .value(*key)
                    .map_or_else(|| unset(name), Outcome::from));
            }
            Self::Element(name, subscripts) => {
                let Some(array) = variables.array(name) else {
                    return Ok(unset(name));
                };
                let subscript =
                    |node: &Node| anyhow::Ok(usize::from(node.number(machine)?.to_subscript()?));
                let subscripts = subscripts
                    .iter()
                    .map(subscript)
                    .collect::<anyhow::Result<Vec<_>>>()?;
                return Ok(array.get(&subscripts).context("BAD SUBSCRIPT")?.into());
            }
            Self::Register(register) => i32::from(register.read(machine)).into(),
            Self::Unary(word, operand) => unary(word, operand.value(machine)?, machine)?,
            Self::Binary(operator, operands) => match (
                operator,
                operands[0].value(machine)?,
                operands[1].value(machine)?,
            ) {
                (_, Outcome::Number(left), Outcome::Number(right)) => {
                    operator.apply(left, right)?
                }
                (Operator::Add, Outcome::Text(left), Outcome::Text(right)) => {
                    return Ok(Outcome::Text([left, right].concat()));
                }
                (Operator::Relation(holds), Outcome::Text(left), Outcome::Text(right)) => {
                    relation(*holds, left.cmp(&right))
                }
                _ => bail!(TYPE_MISMATCH),
            },
        };
        Ok(Outcome::Number(number.checked()?))
    }
}

impl Register {
    fn read(self, machine: &Machine) -> u16 {
        let registers = machine.registers();
        match self {
            Self::A => registers.a.into(),
            Self::X => registers.x.into(),
            Self::Y => registers.y.into(),
            Self::S => registers.s.into(),
            Self::P => registers.p.into(),
            Self::Pc => registers.pc,
        }
    }
}

impl Operator {
    fn apply(self, left: Real, right: Real) -> anyhow::Result<Real> {
        Ok(match self {
            Self::Or => truth(!left.is_zero() || !right.is_zero()),
            Self::And => truth(!left.is_zero() && !right.is_zero()),
            Self::Relation(holds) => relation(holds, left.compare(right)?),
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => left.pow(right),
        })
    }
}

fn truth(holds: bool) -> Real {
    i32::from(holds).into()
}

fn relation(holds: [bool; 3], order: std::cmp::Ordering) -> Real {
    truth(holds[(order as i8 + 1) as usize])
}

fn unary(word: &str, operand: Outcome, machine: &Machine) -> anyhow::Result<Real> {
    Ok(match (word, operand) {
        ("LEN", Outcome::Text(text)) => (text.len() as i32).into(),
        ("ASC", Outcome::Text(text)) => {
            i32::from(*text.first().context("ILLEGAL QUANTITY")?).into()
        }
        ("VAL", Outcome::Text(text)) => Real::parse(&String::from_utf8_lossy(&text)),
        ("+", Outcome::Number(x)) => x,
        ("-", Outcome::Number(x)) => -x,
        ("NOT", Outcome::Number(x)) => truth(x.is_zero()),
        ("ABS", Outcome::Number(x)) => x.abs(),
        ("ATN", Outcome::Number(x)) => x.atan(),
        ("COS", Outcome::Number(x)) => x.cos(),
        ("EXP", Outcome::Number(x)) => x.exp(),
        ("INT", Outcome::Number(x)) => x.int(),
        ("LOG", Outcome::Number(x)) => x.ln(),
        ("PEEK", Outcome::Number(x)) => i32::from(machine.peek(x.to_address()?)).into(),
        ("SGN", Outcome::Number(x)) => x.signum(),
        ("SIN", Outcome::Number(x)) => x.sin(),
        ("SQR", Outcome::Number(x)) => x.sqrt(),
        ("TAN", Outcome::Number(x)) => x.tan(),
        _ => bail!(TYPE_MISMATCH),
    })
}
