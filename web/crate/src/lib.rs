//! What xval's page calls of the library. It turns values to and from JavaScript's, and computes nothing.

mod apple;
mod editing;
mod files;
mod inspection;
mod reruns;
mod study;
mod tables;

use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::{JsError, JsValue};
use xval::machine::video::{PALETTE, Picture};
use xval::report::{Report, Results};

/// Any error, which JavaScript catches with the message that the command would print.
pub struct Problem(anyhow::Error);

type Result<T> = std::result::Result<T, Problem>;

impl<E: Into<anyhow::Error>> From<E> for Problem {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<Problem> for JsValue {
    fn from(Problem(error): Problem) -> Self {
        JsError::new(&format!("{error:#}")).into()
    }
}

/// A result in each of its forms.
#[derive(Serialize, Tsify)]
pub struct Outcome {
    text: String,
    html: String,
    csv: String,
    json: String,
}

impl Outcome {
    fn new(results: &impl Results, report: &Report) -> Self {
        Self {
            text: results.text(),
            html: report.to_html(),
            csv: results.to_csv(),
            json: results.to_json() + "\n",
        }
    }
}

/// A picture as a canvas takes it.
fn rgba(picture: &Picture) -> Vec<u8> {
    let colours = PALETTE.map(|[red, green, blue]| [red, green, blue, u8::MAX]);
    let pixels = picture.lines().as_flattened().iter();
    Vec::from_iter(pixels.map(|&colour| colours[usize::from(colour)])).into_flattened()
}

/// The command line that repeats a result, from its words.
fn command(words: &[String]) -> Result<String> {
    let quoted = shlex::try_join(words.iter().map(String::as_str))?;
    Ok(format!("xval {quoted}"))
}
