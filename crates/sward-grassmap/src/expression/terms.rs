//! What the words of an expression mean.

use std::sync::Arc;

use sward_terrain::Layout;

use super::node::{self, Op, Ramp, Value, node};
use super::scope::{Scope, help, nearest, only_in_distance};
use super::{Mistake, Result};
use crate::Noise;
use crate::noise::NoiseField;

/// The terms that take no brackets.
const PLAIN: [&str; 2] = ["height", "slope"];

const TERMS: [Term; 12] = [
    Term { usage: "layer(\"name\")", counts: [1, 1], build: layer },
    Term { usage: "min(a, b)", counts: [2, usize::MAX], build: |call| call.fold(node::min) },
    Term { usage: "max(a, b)", counts: [2, usize::MAX], build: |call| call.fold(node::max) },
    Term { usage: "mix(a, b, t)", counts: [3, 3], build: mix },
    Term { usage: "ramp(v, a, b)", counts: [3, 3], build: |call| ramp(call, false) },
    Term { usage: "smooth(v, a, b)", counts: [3, 3], build: |call| ramp(call, true) },
    Term { usage: "facing(bearing)", counts: [1, 1], build: facing },
    Term { usage: "relief(r)", counts: [1, 1], build: relief },
    Term { usage: "noise(size, n)", counts: [1, 2], build: noise },
    Term {
        usage: "blur(v, r)",
        counts: [2, 2],
        build: |call| Ok(blur(call, call.value(0)?, call.metres(1)?)),
    },
    Term { usage: "distance(v, most)", counts: [2, 2], build: distance },
    Term { usage: "uphill(v, d)", counts: [2, 2], build: uphill },
];

/// The most values in one `min` or `max`, which keeps their chain short.
const MOST_VALUES: usize = 256;

pub(super) enum Argument {
    Value(Value),
    Quoted(String),
    Path(Arc<str>),
}

pub(super) struct Term {
    usage: &'static str,
    /// The fewest and the most arguments.
    counts: [usize; 2],
    build: fn(&Call<'_>) -> Result<Value>,
}

struct Call<'a> {
    usage: &'static str,
    /// Each with its place in the text.
    arguments: &'a [(Argument, usize)],
    scope: Scope<'a>,
}

pub(super) fn words() -> impl Iterator<Item = &'static str> {
    PLAIN.into_iter().chain(TERMS.iter().map(Term::word))
}

/// Whether a word has a meaning of its own.
pub(super) fn is_reserved(word: &str) -> bool {
    words().any(|own| own == word)
}

/// The value of a term that takes no brackets.
pub(super) fn plain(word: &str, layout: &Layout) -> Option<Value> {
    match word {
        "height" => Some(node::affine(&height(), layout.height_step(), layout.height_to_metres(0))),
        "slope" => Some(node(Op::Slope, &gradients().each_ref(), [0.0, 90.0])),
        _ => None,
    }
}

/// How a term that takes brackets is written.
pub(super) fn usage(word: &str) -> Option<&'static str> {
    TERMS.iter().find(|term| term.word() == word).map(|term| term.usage)
}

/// The term of a word that a bracket follows.
pub(super) fn find(word: &str, at: usize, scope: Scope<'_>) -> Result<&'static Term> {
    TERMS.iter().find(|term| term.word() == word).ok_or_else(|| {
        let problem = match scope.value(word, at) {
            Ok(_) => format!("`{word}` takes no brackets; to multiply, write `*`"),
            Err(_) => format!("unknown term `{word}`{}", help(nearest(word, TERMS.iter().map(Term::word)))),
        };
        Mistake::new(at, problem)
    })
}

impl Term {
    fn word(&self) -> &'static str {
        self.usage.split('(').next().unwrap_or_default()
    }

    pub fn call(&self, at: usize, arguments: &[(Argument, usize)], scope: Scope<'_>) -> Result<Value> {
        if arguments.len() > MOST_VALUES {
            return Err(Mistake::new(at, format!("a term may have at most {MOST_VALUES} values")));
        }
        if !(self.counts[0]..=self.counts[1]).contains(&arguments.len()) {
            let values = if arguments.len() == 1 { "value" } else { "values" };
            let problem = format!("this has {} {values}, but is written `{}`", arguments.len(), self.usage);
            return Err(Mistake::new(at, problem));
        }
        (self.build)(&Call { usage: self.usage, arguments, scope })
    }
}

impl Call<'_> {
    fn mistake(&self, index: usize, problem: impl std::fmt::Display) -> Mistake {
        Mistake::new(self.arguments[index].1, format!("in `{}`, {problem}", self.usage))
    }

    fn value(&self, index: usize) -> Result<&Value> {
        match &self.arguments[index].0 {
            Argument::Value(value) => Ok(value),
            Argument::Quoted(name) => {
                Err(self.mistake(index, format!("write `layer({name:?})` for a name in quotes")))
            }
            Argument::Path(name) => Err(self.mistake(index, only_in_distance(name))),
        }
    }

    fn constant(&self, index: usize) -> Result<f64> {
        self.value(index)?.as_constant().ok_or_else(|| self.mistake(index, "this must be a constant"))
    }

    fn metres(&self, index: usize) -> Result<f64> {
        let metres = self.constant(index)?;
        if metres >= 0.0 { Ok(metres) } else { Err(self.mistake(index, "this must not be negative")) }
    }

    fn fold(&self, combine: fn(&Value, &Value) -> Value) -> Result<Value> {
        let first = self.value(0)?.clone();
        (1..self.arguments.len()).try_fold(first, |so_far, index| Ok(combine(&so_far, self.value(index)?)))
    }
}

pub(super) fn layer_value(layer: usize) -> Value {
    node(Op::Layer(layer), &[], [0.0, 1.0])
}

fn height() -> Value {
    node(Op::Height, &[], [0.0, u16::MAX.into()])
}

/// No user sees their range.
fn gradients() -> [Value; 2] {
    [0, 1].map(|axis| node(Op::Gradient(axis), &[], [0.0; 2]))
}

fn layer(call: &Call<'_>) -> Result<Value> {
    let Argument::Quoted(name) = &call.arguments[0].0 else {
        return Err(call.mistake(0, "the name must be in quotes"));
    };
    let layout = &call.scope.names.layout;
    layout.layer(name).map(layer_value).ok_or_else(|| {
        let help = help(nearest(name, layout.settings().layers.iter().map(String::as_str)));
        Mistake::new(call.arguments[0].1, format!("unknown layer {name:?}{help}"))
    })
}

fn mix(call: &Call<'_>) -> Result<Value> {
    let [a, b, t] = [call.value(0)?, call.value(1)?, call.value(2)?];
    Ok(node::add(&node::multiply(a, &node::affine(t, -1.0, 1.0)), &node::multiply(b, t)))
}

fn ramp(call: &Call<'_>, is_smooth: bool) -> Result<Value> {
    let ramp = Ramp { zero: call.constant(1)?, one: call.constant(2)?, is_smooth };
    if (ramp.one - ramp.zero).abs() < 1e-12 {
        return Err(call.mistake(2, "a and b must differ"));
    }
    Ok(node::ramp(call.value(0)?, ramp))
}

fn facing(call: &Call<'_>) -> Result<Value> {
    let (sin, cos) = libm::sincos((call.constant(0)? % 360.0).to_radians());
    Ok(node(Op::Facing([sin, -cos]), &gradients().each_ref(), [-1.0, 1.0]))
}

fn relief(call: &Call<'_>) -> Result<Value> {
    let steps = node::subtract(&height(), &blur(call, &height(), call.metres(0)?));
    Ok(node::affine(&steps, call.scope.names.layout.height_step(), 0.0))
}

fn noise(call: &Call<'_>) -> Result<Value> {
    let number = if call.arguments.len() == 2 { call.constant(1)? } else { 0.0 };
    if number != f64::from(number as u32) {
        return Err(call.mistake(1, format!("n must be a whole number from 0 to {}", u32::MAX)));
    }
    // With 0, these are the clumps that the `noise` setting gives.
    let Scope { names, owner, .. } = call.scope;
    let name = if number == 0.0 { owner.to_owned() } else { format!("{owner}\0{number}") };
    let field = NoiseField::new(Noise::new(call.constant(0)? as f32, 1.0), &names.layout, names.seed, &name);
    Ok(node(
        Op::Noise(field.map_err(|error| Mistake::new(call.arguments[0].1, error.to_string()))?),
        &[],
        [0.0, 1.0],
    ))
}

fn blur(call: &Call<'_>, value: &Value, metres: f64) -> Value {
    let reach = call.scope.samples_within(metres);
    if reach == [0; 2] || value.as_constant().is_some() {
        return value.clone();
    }
    node(Op::Blur { reach, range: value.range }, &[value], value.range)
}

fn distance(call: &Call<'_>) -> Result<Value> {
    let most = call.metres(1)?;
    let path = match &call.arguments[0].0 {
        Argument::Path(name) => Some(name.clone()),
        Argument::Quoted(name) if call.scope.names.layout.layer(name).is_none() => {
            Some(quoted_path(call, name)?)
        }
        _ => None,
    };
    Ok(match path {
        Some(_) if most > 1e6 => return Err(call.mistake(1, "this may be at most 1,000,000 m")),
        Some(name) => node(Op::Path { name, most }, &[], [0.0, most]),
        None => node(
            Op::Distance { reach: call.scope.samples_within(most), most },
            &[call.value(0)?],
            [0.0, most],
        ),
    })
}

fn quoted_path(call: &Call<'_>, name: &str) -> Result<Arc<str>> {
    let paths = &call.scope.names.paths;
    paths.get(name).cloned().ok_or_else(|| {
        let help = help(nearest(name, paths.iter().map(|path| &**path)));
        Mistake::new(call.arguments[0].1, format!("unknown path {name:?}{help}"))
    })
}

fn uphill(call: &Call<'_>) -> Result<Value> {
    let (value, metres) = (call.value(0)?, call.constant(1)?);
    let reach = call.scope.samples_within(metres.abs()).map(|samples| samples.saturating_add(1));
    let step = call.scope.spacing().map(|spacing| metres / spacing);
    let [along_x, along_z] = gradients();
    Ok(node(Op::Uphill { reach, step }, &[value, &along_x, &along_z], value.range))
}
