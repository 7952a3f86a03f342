//! Lines and statements.

use super::expressions::{ADDRESS, BLOCK, BYTE};
use super::{
    Device, Expression, Failure, Item, Jump, Kind, Loop, Number, Parsed, Parser, Role, Statement,
    Variable, Whole,
};
use crate::applesoft::token;

const HIRES_COLUMN: Whole = Whole::Address(279);
const HIRES_ROW: Whole = Whole::Byte(0, 191);
/// More IFs in a row than a line can hold.
const MAX_CONDITIONS: usize = 100;
const END_OF_STATEMENT: &str = "the end of the statement";

impl Parser<'_> {
    /// Every statement of the line, empty ones included.
    pub fn line(&mut self) -> Vec<Parsed> {
        let mut statements = Vec::new();
        loop {
            let (start, site) = (self.at, self.site());
            self.operands = 0;
            let statement = self.statement(0).unwrap_or_else(Statement::Fail);
            let has_remainder = !self.at_end();
            if has_remainder {
                self.fault(END_OF_STATEMENT);
            }
            if std::mem::take(&mut self.has_failed) {
                self.at = start;
                self.skip_statement();
            }
            statements.push(Parsed {
                site,
                statement,
                has_remainder,
            });
            if !self.eat(":") {
                return statements;
            }
        }
    }

    fn skip_statement(&mut self) {
        self.skip_until(|_| false);
    }

    /// Skips what Applesoft never reads. A remark in it takes the rest of the line.
    fn skip_unread(&mut self) {
        self.skip_until(|byte| byte == token::REM);
        if self.byte() == token::REM {
            self.go_to(self.bytes.len());
        }
    }

    fn skip_until(&mut self, is_wanted: fn(u8) -> bool) {
        while !self.at_end() && !is_wanted(self.byte()) {
            match self.byte() {
                b'"' => drop(self.quoted()),
                _ => self.advance(),
            }
        }
    }

    fn require(&mut self, word: &'static str) -> Result<(), Failure> {
        self.expect(word).then_some(()).ok_or(Failure::syntax([]))
    }

    /// A statement that does nothing at all if there is text after it.
    fn alone(&mut self, statement: Statement) -> Result<Statement, Failure> {
        if self.at_end() {
            return Ok(statement);
        }
        self.fault(END_OF_STATEMENT);
        Err(Failure::syntax([]))
    }

    /// One statement, after this many IFs.
    fn statement(&mut self, conditions: usize) -> Result<Statement, Failure> {
        self.statement = self.at;
        if self.at_end() {
            return Ok(Statement::Nothing);
        }
        if self.byte().is_ascii_uppercase() {
            return Ok(self.assignment());
        }
        let keyword = self.word();
        self.advance();
        Ok(match keyword {
            "LET" => self.assignment(),
            "PRINT" => Statement::Print(self.items()),
            "IF" if conditions < MAX_CONDITIONS => self.condition(conditions + 1)?,
            "GOTO" => Statement::Goto(self.final_jump()),
            "GOSUB" => {
                let jump = self.jump();
                self.skip_statement();
                Statement::Gosub(jump)
            }
            "ON" => self.choice()?,
            "RETURN" => self.alone(Statement::Return)?,
            "POP" => self.alone(Statement::Pop)?,
            "FOR" => self.for_loop()?,
            "NEXT" if self.at_end() => Statement::Next([].into()),
            "NEXT" => {
                let mut variables = vec![self.variable()];
                while self.eat(",") {
                    variables.push(self.variable());
                }
                Statement::Next(variables.into())
            }
            "DIM" => Statement::Dim(self.variables()),
            "READ" => Statement::Read(self.variables()),
            "GET" => Statement::Get(self.variables()),
            "INPUT" if self.byte() == b'"' => {
                let prompt = self.quoted();
                self.require(";")?;
                Statement::Input(Some(prompt), self.variables())
            }
            "INPUT" => Statement::Input(None, self.variables()),
            "RESTORE" => Statement::Restore,
            "DATA" => {
                self.skip_statement();
                Statement::Nothing
            }
            "REM" => {
                self.go_to(self.bytes.len());
                Statement::Nothing
            }
            "DEF" => self.definition()?,
            "ONERR" => {
                self.require("GOTO")?;
                Statement::OnErr(self.final_jump())
            }
            "RESUME" => Statement::Resume,
            "END" | "STOP" | "NEW" => self.alone(Statement::End)?,
            "DEL" => self.deletion()?,
            "LIST" => self.listing()?,
            "CLEAR" => self.alone(Statement::Clear)?,
            "CONT" => self.alone(Statement::Cont)?,
            "RUN" if self.at_end() => Statement::Run(None),
            "RUN" => Statement::Run(Some(self.final_jump())),
            "HIMEM:" => Statement::Himem(self.whole(ADDRESS)),
            "LOMEM:" => Statement::Lomem(self.whole(ADDRESS)),
            "POKE" => Statement::Poke(Box::new([self.whole(ADDRESS), self.whole_after(",", BYTE)])),
            "CALL" => self.machine_call(),
            "&" => self.hand_over(None),
            _ => {
                let (device, arguments) = self.device(keyword)?;
                Statement::Device(device, arguments.into())
            }
        })
    }

    fn final_jump(&mut self) -> Jump {
        let jump = self.jump();
        self.skip_unread();
        jump
    }

    fn assignment(&mut self) -> Statement {
        let variable = self.variable();
        self.expect("=");
        let value = self.expression();
        match variable.name.kind() {
            Kind::String => Statement::LetText(variable, value.into_text()),
            _ => Statement::LetNumber(variable, value.into_number()),
        }
    }

    /// A list that runs to the statement's end.
    fn variables(&mut self) -> Box<[Variable]> {
        let mut variables = vec![self.variable()];
        while !self.at_end() {
            if !self.eat(",") {
                self.fault(END_OF_STATEMENT);
            }
            variables.push(self.variable());
        }
        variables.into()
    }

    fn items(&mut self) -> Box<[Item]> {
        let mut items = Vec::new();
        let mut ends_line = true;
        while !self.at_end() {
            let (word, site) = (self.word(), self.site());
            ends_line = !matches!(word, ";" | "," | "TAB(" | "SPC(");
            if !ends_line {
                self.advance();
            }
            items.push(match word {
                ";" => continue,
                "," => Item::Comma,
                "TAB(" => Item::Tab(self.spaces()),
                "SPC(" => Item::Spaces(self.spaces()),
                _ => match self.expression() {
                    Expression::Number(number) => Item::Number(site, number),
                    Expression::Text(text) => Item::Text(text),
                },
            });
        }
        items.extend(ends_line.then_some(Item::NewLine));
        items.into()
    }

    fn spaces(&mut self) -> Number {
        let count = self.whole(BYTE);
        self.closed(count.into()).into_number()
    }

    fn condition(&mut self, conditions: usize) -> Result<Statement, Failure> {
        let start = self.at;
        let condition = match self.expression() {
            Expression::Number(number) => number,
            Expression::Text(text) => {
                let bytes = start..self.at;
                self.note(|notes| notes.text_conditions.push(bytes));
                Number::Length(Box::new(text))
            }
        };
        if self.word() != "GOTO" && !self.expect("THEN") {
            return Err(Failure::syntax([condition.into()]));
        }
        let then = match self.byte() {
            b'0'..=b'9' => Statement::Goto(self.final_jump()),
            _ => self.statement(conditions).unwrap_or_else(Statement::Fail),
        };
        Ok(Statement::If(condition, Box::new(then)))
    }

    fn choice(&mut self) -> Result<Statement, Failure> {
        let selector = self.whole(BYTE);
        let is_gosub = self.eat("GOSUB");
        if !is_gosub && !self.eat("GOTO") {
            self.fault("GOTO or GOSUB");
            return Err(Failure::syntax([selector.into()]));
        }
        let mut jumps = vec![self.jump()];
        while self.eat(",") {
            jumps.push(self.jump());
        }
        Ok(Statement::On {
            selector,
            jumps: jumps.into(),
            is_gosub,
        })
    }

    fn for_loop(&mut self) -> Result<Statement, Failure> {
        let name = self.real_name(Role::Simple)?;
        self.expect("=");
        let first = self.number();
        self.expect("TO");
        let last = self.number();
        let step = self.eat("STEP").then(|| self.number());
        Ok(Statement::For(Box::new(Loop {
            name,
            first,
            last,
            step,
        })))
    }

    /// The formula is not read until the function is called, so its faults are not the statement's.
    fn definition(&mut self) -> Result<Statement, Failure> {
        self.require("FN")?;
        let name = self.real_name(Role::Function)?;
        self.require("(")?;
        let parameter = self.real_name(Role::Simple)?;
        self.require(")")?;
        self.require("=")?;
        let (start, was_sound) = (self.at, self.notes.fault.is_none());
        let mut formula = self.number();
        if !self.at_end() {
            self.fault(END_OF_STATEMENT);
            formula = Failure::syntax([formula.into()]).into();
        }
        if let Some(fault) = self.notes.fault.as_mut().filter(|_| was_sound) {
            fault.function = Some(name);
        }
        (self.at, self.has_failed) = (start, false);
        self.skip_statement();
        Ok(Statement::Def {
            name,
            parameter,
            formula,
        })
    }

    fn bound(&mut self) -> Result<u16, Failure> {
        let start = self.at;
        self.line_number().ok_or_else(|| {
            self.at = start;
            self.fault("a line number below 64000");
            Failure::syntax([])
        })
    }

    fn deletion(&mut self) -> Result<Statement, Failure> {
        if !self.byte().is_ascii_digit() {
            self.fault("a line number");
        }
        let first = self.bound()?;
        self.require(",")?;
        let last = self.bound()?;
        if first <= last {
            self.skip_unread();
        }
        Ok(Statement::Del(first, last))
    }

    fn listing(&mut self) -> Result<Statement, Failure> {
        self.bound()?;
        if self.eat("-") || self.eat(",") {
            self.bound()?;
        }
        Ok(Statement::Device(Device::Other, [].into()))
    }

    fn machine_call(&mut self) -> Statement {
        let start = self.at;
        let address = self.number();
        if let Some(Ok(constant)) = address.constant().map(|number| number.to_address()) {
            let bytes = start..self.at;
            self.note(|notes| notes.calls.push((constant, bytes)));
        }
        self.hand_over(Some(Number::Whole(ADDRESS, Box::new(address))))
    }

    /// Machine code may read arguments of its own.
    fn hand_over(&mut self, routine: Option<Number>) -> Statement {
        let has_arguments = !self.at_end();
        self.skip_statement();
        Statement::Call(routine, has_arguments)
    }

    fn dot(&mut self) -> [Number; 2] {
        [self.whole(HIRES_COLUMN), self.whole_after(",", HIRES_ROW)]
    }

    fn device(&mut self, keyword: &str) -> Result<(Device, Vec<Number>), Failure> {
        Ok(match keyword {
            "TEXT" | "GR" | "TRACE" | "NOTRACE" | "NORMAL" | "INVERSE" | "FLASH" | "SAVE" => {
                (Device::Other, Vec::new())
            }
            "COLOR=" | "ROT=" | "SCALE=" | "SPEED=" => (Device::Other, vec![self.whole(BYTE)]),
            "HCOLOR=" => (Device::Other, vec![self.whole(Whole::Byte(0, 7))]),
            "HOME" => (Device::Row, Vec::new()),
            "VTAB" => (Device::Row, vec![self.whole(Whole::Byte(1, 24))]),
            "HTAB" => (Device::Column, vec![self.whole(BYTE)]),
            "PR#" | "IN#" => (Device::Peripheral, vec![self.whole(BYTE)]),
            "LOAD" | "SHLOAD" => (Device::Peripheral, Vec::new()),
            "STORE" | "RECALL" => {
                self.name(Role::Array).ok_or(Failure::syntax([]))?;
                (Device::Peripheral, Vec::new())
            }
            "WAIT" => {
                let mut arguments = vec![self.whole(ADDRESS), self.whole_after(",", BYTE)];
                arguments.extend(self.eat(",").then(|| self.whole(BYTE)));
                (Device::Other, arguments)
            }
            "PLOT" | "HLIN" | "VLIN" => {
                let mut arguments = vec![self.whole(BLOCK), self.whole_after(",", BLOCK)];
                arguments.extend((keyword != "PLOT").then(|| self.whole_after("AT", BLOCK)));
                let columns = match keyword {
                    "PLOT" => Device::Blocks(0, 0),
                    "HLIN" => Device::Blocks(0, 1),
                    _ => Device::Blocks(2, 2),
                };
                (columns, arguments)
            }
            "HGR" | "HGR2" => (Device::Hires, Vec::new()),
            "HPLOT" => {
                self.eat("TO");
                let mut arguments = Vec::from(self.dot());
                while self.eat("TO") {
                    arguments.extend(self.dot());
                }
                (Device::Hires, arguments)
            }
            "DRAW" | "XDRAW" => {
                let mut arguments = vec![self.whole(BYTE)];
                if self.eat("AT") {
                    arguments.extend(self.dot());
                }
                (Device::Shape, arguments)
            }
            _ => {
                self.at = self.statement;
                self.fault("a statement");
                return Err(Failure::syntax([]));
            }
        })
    }
}
