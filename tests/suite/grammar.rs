//! Seeded random Applesoft, mostly sound and sometimes damaged.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Gives a value to every variable that the grammar uses.
pub const VARIABLES: &str = "A=.1:B=-3:C=16777217:X1=2:K%=-7:A$=\"HI\":B$=\"1E2\"+\"X\":\
    DIM V(4),W%(2,3),S$(3):V(1)=1/3:V(2)=-2.5:W%(1,2)=9:S$(1)=\"  -.5\"";

const LINES: usize = 12;
const STATEMENTS: &str = "v=n|v=n|v=m|v=v+m|LET v=n|w=s|w=s|w=w+w+w|PRINT n|PRINT s;n,m;|PRINT TAB(n)s SPC(i)n n|PRINT|\
    IF n THEN t|IF n r n THEN t|IF s THEN t|IF n GOTO l|IF n THEN l|GOTO l|GOSUB l|GOSUB l X|RETURN|RETURN|POP|\
    ON n GOTO l,l|ON i GOSUB l,l,l|FOR A=n TO n|FOR I=1 TO 3|FOR J=i TO n STEP n|NEXT|NEXT|NEXT I|NEXT J,I|\
    READ v|READ w,v|READ w,w|RESTORE|DATA 1, 2.5E1 ,X Y ,\"A:,B\" ,,-3|DATA 7|INPUT v|INPUT \"?\";w,v|GET w|GET v,w|\
    DIM U(n)|DIM T$(i,n),Z|DEF FN F(A)=A*n|DEF FN G(Q)=FN F(Q)+m|REM : t|CLEAR|CALL -3288|CALL -868|POKE 768,n|\
    POKE 216,0|PLOT n,n|HLIN n,n AT m|VLIN i,n AT n|HTAB n|VTAB n|COLOR=n|HCOLOR=n|SPEED=255|TRACE|NOTRACE|FLASH|\
    HIMEM:3300+i*40|LOMEM:30000|LIST l-l|STOP|RUN l|";
const REPLIES: &str = "1|-2.5|A|3,4|,|\" Q\",5|1E2X|7:8| 6 ||99999";

pub struct Grammar(Xoshiro256PlusPlus);

impl Grammar {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.random_range(0..bound)
    }

    /// One of the choices that `|` separates.
    fn pick(&mut self, choices: &'static str) -> &'static str {
        let choices: Vec<_> = choices.split('|').collect();
        choices[self.below(choices.len())]
    }

    /// Picks a form and fills it in: `n` is a number, `s` a string, `i` a small whole number, `o` an
    /// operator, `r` a relation and `f` a function. Only statements have `v`, a numeric variable, `w`, a
    /// string variable, `m`, a number that needs the machine, `l`, a line, and `t`, another statement.
    pub fn fill(&mut self, forms: &'static str, depth: u32) -> String {
        let form = self.pick(forms);
        let part = |c| {
            match (c, depth) {
            ('n', 0) => self.fill("A|B|C|X1|K%|Q|V(i)|W%(1,i)|i|i|7|.7|1 0|2.5E-3|255|1E9|.|3E|1E38|32767.5", 0),
            ('n', _) => self.fill(
                "n o n|n o n|n o n|(n o n)|n r n|s r s|-n|+n|NOT n|f(n)|f(n)|LEN(s)|ASC(s)|VAL(s)|n|n",
                depth - 1,
            ),
            ('s', 0) => self.fill("A$|B$|Q$|S$(i)|\"\"|\"A:B\"|\"-1.5E1\"", 0),
            ('s', _) => self.fill(
                "s+s|s+(s+s)|LEFT$(s,i)|RIGHT$(s,i+1)|MID$(s,i+1)|MID$(s,2,n)|STR$(n)|CHR$(i+48)|s",
                depth - 1,
            ),
            ('i', _) => self.fill("0|1|1|2|2|3|X1", 0),
            ('o', _) => self.fill("+|+|-|-|*|*|/|^|AND|OR", 0),
            ('r', _) => self.fill("<|=|>|<>|><|<=|=<|>=|<=>", 0),
            ('f', _) => self.fill("SGN|INT|ABS|SQR|LOG|EXP|COS|SIN|S IN|TAN|ATN", 0),
            ('v', _) => self.fill("A|B|X1|K%|Q|V(i)|W%(i,i)|U(n)", 0),
            ('w', _) => self.fill("A$|B$|Q$|S$(i)", 0),
            ('m', _) => self.fill(
                "RND(n)|RND(1)|FN F(n)|FN G(n)|PEEK(222)|PEEK(i=i)|POS(s)|FRE(0)|SCRN(i,i=i)|PDL(i)|n o m|m r m",
                0,
            ),
            ('l', _) => (10 * self.below(LINES + 2)).to_string(),
            ('t', _) => self.fill(STATEMENTS, 1),
            _ => c.to_string(),
        }
        };
        form.chars().map(part).collect()
    }

    /// A listing, most often with a handler that goes on after each error, and its replies.
    pub fn program(&mut self) -> (String, String) {
        let trap = self.pick("ONERR GOTO 900|ONERR GOTO 900|ONERR GOTO 900|REM");
        let mut listing = format!("1 {VARIABLES}\n2 DEF FN F(X1)=X1/3:{trap}\n");
        for number in (1..=LINES).map(|line| 10 * line) {
            let mut text = self.fill("t|t:t|t:t:t", 2);
            if self.below(8) == 0 && !text.is_empty() {
                text = self.damage(text);
            }
            // A digit would run on into the line's number.
            listing += &format!("{number} :{text:.200}\n");
        }
        let repair = self.pick("|CALL -3288:|IF E=3 THEN E=4:RESUME\n901 ");
        listing +=
            &format!("890 END\n900 {repair}E=E+1:ON E GOTO 20,30,40,50,60,70,80,90,100,110,120\n");
        (
            listing,
            (0..8)
                .map(|_| format!("{}\n", self.pick(REPLIES)))
                .collect(),
        )
    }

    /// `text` with one character dropped, or one piece put in.
    pub fn damage(&mut self, mut text: String) -> String {
        let at = self.below(text.len());
        match self.below(2) {
            0 => drop(text.remove(at)),
            _ => text.insert_str(at, self.pick("(|)|,|<|=|+|*|.|E|1|A|%|\"|NOT|TO|;| ")),
        }
        text
    }
}
