//! Random programs and edits, against plain models of what they mean.

use std::collections::BTreeMap;

use proptest::prelude::*;
use xval::applesoft::address;

use super::Console;
use crate::support::seeded;

/// An expression's text, its value, and the rank of its loosest operator.
type Term = (String, i32, u8);

fn combine(operator: usize, left: Term, right: Term) -> Term {
    let (a, b) = (left.1, right.1);
    let (sign, rank, value) = [
        (" OR ", 1, i32::from(a != 0 || b != 0)),
        (" AND ", 2, i32::from(a != 0 && b != 0)),
        ("<", 3, i32::from(a < b)),
        ("=", 3, i32::from(a == b)),
        ("=>", 3, i32::from(a >= b)),
        ("><", 3, i32::from(a != b)),
        ("+", 4, a + b),
        ("-", 4, a - b),
        ("*", 5, a * b),
    ][operator];
    let text = enclosed(left, rank) + sign + &enclosed(right, rank + 1);
    (text, value, rank)
}

/// The text, in parentheses only if it binds more loosely than `rank`.
fn enclosed((text, _, loosest): Term, rank: u8) -> String {
    if loosest < rank {
        format!("({text})")
    } else {
        text
    }
}

fn expression() -> impl Strategy<Value = Term> {
    const TIGHTEST: u8 = 9;
    let operands = [("0", 0), ("2", 2), ("X", 3), ("N%", -4), ("V(1)", 5)];
    let operand = prop::sample::select(operands.to_vec());
    let operand = operand.prop_map(|(text, value)| (text.to_owned(), value, TIGHTEST));
    operand.prop_recursive(3, 12, 2, |inner| {
        let prefixed = |prefix: &'static str, apply: fn(i32) -> i32| {
            move |term: Term| {
                let value = apply(term.1);
                (
                    prefix.to_owned() + &enclosed(term, TIGHTEST),
                    value,
                    TIGHTEST,
                )
            }
        };
        prop_oneof![
            6 => (0..9usize, inner.clone(), inner.clone()).prop_map(|(op, a, b)| combine(op, a, b)),
            1 => inner.clone().prop_map(prefixed("-", |value| -value)),
            1 => inner.prop_map(prefixed("NOT ", |value| i32::from(value == 0))),
        ]
    })
}

/// Scalars and elements of two arrays, with numbers stored among them.
const STRINGS: [&str; 6] = ["A$", "B$", "CD$", "E$(0)", "E$(2)", "F$(1,1)"];

/// An expression of the given kind over two of the strings, and its value.
fn string_step(kind: u8, [a, b]: [usize; 2], n: usize, values: &[String]) -> (String, String) {
    let (left, right) = (STRINGS[a], STRINGS[b]);
    let joined = format!("{}{}", values[a], values[b]);
    let part = |skip: usize, take: usize| joined.chars().skip(skip).take(take).collect();
    match kind {
        0 => (left.into(), values[a].clone()),
        1 => (format!("LEFT$({left}+{right},{n})"), part(0, n)),
        2 => (
            format!("RIGHT$({left}+{right},{n})"),
            part(joined.len().saturating_sub(n), n),
        ),
        3 => (format!("MID$({left}+{right},{n},9)"), part(n - 1, 9)),
        4 => (
            format!("CHR$({n}+64)+(STR$({left}<{right})+MID$({left},4))"),
            format!(
                "{}{}{}",
                char::from(n as u8 + 64),
                u8::from(values[a] < values[b]),
                values[a].get(3..).unwrap_or_default()
            ),
        ),
        _ => (format!("\"WORD\"+STR$(VAL(\"{n}\"))"), format!("WORD{n}")),
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn operators_bind_by_rank_and_from_the_left(terms in prop::collection::vec(expression(), 12)) {
        let mut console = Console::with("X=3:N%=-4:V(1)=5");
        for (text, value, _) in terms {
            prop_assert_eq!(console.enter(&format!("?{text}")), value.to_string(), "{}", text);
        }
    }

    #[test]
    fn strings_survive_collection_at_any_moment(
        room in 150..220,
        steps in prop::collection::vec((0..6usize, 0..6u8, [0..6usize, 0..6usize], 1..15usize), 40),
    ) {
        // So little room that most steps collect, many of them in mid-expression.
        let mut console = Console::with(&format!(
            "HIMEM:{}\nA$=\"\":X=1:B$=\"\":N%=1:CD$=\"\":DIM E$(2),G%(1),F$(1,1)",
            2051 + 35 + 48 + room
        ));
        let mut values = vec![String::new(); STRINGS.len()];
        let free: usize = console.enter("?FRE(0)").parse().unwrap();
        for (target, kind, sources, n) in steps {
            let (text, value) = string_step(kind, sources, n, &values);
            prop_assert_eq!(console.enter(&format!("{}={text}", STRINGS[target])), "", "{}", text);
            values[target] = value;
        }
        for (name, value) in STRINGS.iter().zip(&values) {
            prop_assert_eq!(&console.enter(&format!("?{name}")), value);
        }
        prop_assert_eq!(console.enter("?FRE(0)"), (free - values.concat().len()).to_string());
    }

    #[test]
    fn elements_lie_with_the_first_subscript_fastest(
        dimensions in prop::collection::vec((0..9u16).prop_flat_map(|n| (Just(n), 0..=n)), 1..5),
        (suffix, size) in prop::sample::select(vec![("", 5), ("%", 2), ("$", 3)]),
    ) {
        let (bounds, subscripts): (Vec<_>, Vec<_>) =
            dimensions.iter().map(|(n, i)| (n.to_string(), i.to_string())).unzip();
        let element = format!("A{suffix}({})", subscripts.join(","));
        let console = Console::with(&format!("DIM A{suffix}({}):{element}={element}", bounds.join(",")));
        let word = |cell| console.machine.peek_word(cell);
        let first = word(address::ARRAYS_START) + 5 + 2 * dimensions.len() as u16;
        let index = dimensions.iter().rfold(0, |index, (n, i)| index * (n + 1) + i);
        let count: u16 = dimensions.iter().map(|(n, _)| n + 1).product();
        prop_assert_eq!(word(0x83), first + size * index);
        prop_assert_eq!(word(address::ARRAYS_END), first + size * count);
    }

    #[test]
    fn edits_leave_the_lines_in_order_and_linked(
        edits in prop::collection::vec((0..12u16, 0..12u16, "[A-Z ]{0,120}", 0..8), 20),
    ) {
        let mut console = Console::new();
        let mut lines = BTreeMap::new();
        for (first, last, text, kind) in edits {
            let (first, last) = (first * 85, last * 85);
            if kind == 0 {
                console.enter(&format!("DEL {first},{last}"));
                lines.retain(|number, _| !(first..=last).contains(number));
            } else if kind == 1 {
                console.enter(&first.to_string());
                lines.remove(&first);
            } else {
                console.enter(&format!("{first} REM{text}"));
                lines.insert(first, text);
            }
        }
        let mut image = Vec::new();
        for (number, text) in lines {
            let link = address::PROGRAM + (image.len() + text.len() + 6) as u16;
            image.extend([link, number].map(u16::to_le_bytes).concat());
            image.extend([&[0xB2], text.as_bytes(), &[0]].concat());
        }
        image.extend([0, 0]);
        prop_assert_eq!(console.bytes(address::PROGRAM, image.len()), &image);
        for end in [address::PROGRAM_END, address::VARIABLES_START, address::ARRAYS_END] {
            prop_assert_eq!(console.machine.peek_word(end), address::PROGRAM + image.len() as u16);
        }
    }
}
