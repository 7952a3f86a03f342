//! Seeded random Applesoft, mostly sound and sometimes damaged.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

/// Gives a value to every variable that the grammar uses.
pub const VARIABLES: &str = "A=.1:B=-3:C=16777217:X1=2:K%=-7:A$=\"HI\":B$=\"1E2\"+\"X\":\
    DIM V(4),W%(2,3),S$(3):V(1)=1/3:V(2)=-2.5:W%(1,2)=9:S$(1)=\"  -.5\"";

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
    /// operator, `r` a relation and `f` a function.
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
            _ => c.to_string(),
        }
        };
        form.chars().map(part).collect()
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
