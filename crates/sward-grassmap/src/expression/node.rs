//! An expression as a graph of operations. Each node knows its range and its reach, and constants are folded as it is made.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use crate::noise::NoiseField;

/// What a node does with its inputs, at each layer sample.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Op {
    Constant(f64),
    Layer(usize),
    /// In stored steps.
    Height,
    /// The rise in a metre along an axis.
    Gradient(usize),
    Noise(NoiseField),
    /// The metres to a path.
    Path {
        name: Arc<str>,
        most: f64,
    },

    /// Its input, which is a named mask and so is worth keeping.
    Named,
    Affine {
        scale: f64,
        offset: f64,
    },
    Clamp([f64; 2]),
    Ramp(Ramp),
    Add,
    Multiply,
    Min,
    Max,
    /// Of the two gradients.
    Slope,
    /// Of the two gradients. It holds the bearing's x and z.
    Facing([f64; 2]),

    /// These three read their first input up to `reach` samples away along x and z.
    Blur {
        reach: [i32; 2],
        range: [f64; 2],
    },
    Distance {
        reach: [i32; 2],
        most: f64,
    },
    /// Its other inputs are the two gradients. `step` is in samples.
    Uphill {
        reach: [i32; 2],
        step: [f64; 2],
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Ramp {
    pub zero: f64,
    pub one: f64,
    pub is_smooth: bool,
}

impl Op {
    /// How many samples away it reads its first input, if it reads it elsewhere than at the sample itself.
    pub fn reach(&self) -> Option<[i32; 2]> {
        match self {
            Self::Blur { reach, .. } | Self::Distance { reach, .. } | Self::Uphill { reach, .. } => {
                Some(*reach)
            }
            _ => None,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Node {
    pub op: Op,
    pub inputs: Vec<Value>,
    /// No value lies outside this.
    pub range: [f64; 2],
    /// How many samples away any of it reads, along x and z.
    pub reach: [i32; 2],
    /// The operations in its longest chain.
    pub depth: usize,
    /// Equal for nodes that do the same.
    pub key: u128,
}

pub(crate) type Value = Arc<Node>;

pub(super) fn node(op: Op, inputs: &[&Value], range: [f64; 2]) -> Value {
    let own = op.reach().unwrap_or_default();
    let reach =
        [0, 1].map(|k| inputs.iter().map(|input| input.reach[k]).max().unwrap_or(0).saturating_add(own[k]));
    // The text of a float names it exactly.
    let text = format!("{op:?}");
    let halves = [0, 1].map(|half| {
        let mut hasher = DefaultHasher::new();
        (half, &text).hash(&mut hasher);
        inputs.iter().for_each(|input| input.key.hash(&mut hasher));
        u128::from(hasher.finish())
    });
    Arc::new(Node {
        op,
        inputs: inputs.iter().copied().cloned().collect(),
        range,
        reach,
        depth: inputs.iter().map(|input| input.depth + 1).max().unwrap_or(0),
        key: halves[0] << 64 | halves[1],
    })
}

impl Node {
    pub fn as_constant(&self) -> Option<f64> {
        if let Op::Constant(value) = self.op { Some(value) } else { None }
    }
}

pub(super) fn constant(value: f64) -> Value {
    node(Op::Constant(value), &[], [value; 2])
}

pub(super) fn affine(value: &Value, scale: f64, offset: f64) -> Value {
    match value.op {
        _ if scale == 0.0 => constant(offset),
        Op::Constant(inner) => constant(inner * scale + offset),
        Op::Affine { scale: inner, offset: shift } => {
            affine(&value.inputs[0], inner * scale, shift * scale + offset)
        }
        _ if scale == 1.0 && offset == 0.0 => value.clone(),
        _ => node(Op::Affine { scale, offset }, &[value], hull(value.range.map(|end| end * scale + offset))),
    }
}

pub(super) fn add(a: &Value, b: &Value) -> Value {
    match (a.as_constant(), b.as_constant()) {
        (Some(offset), _) => affine(b, 1.0, offset),
        (_, Some(offset)) => affine(a, 1.0, offset),
        _ => node(Op::Add, &[a, b], [0, 1].map(|end| a.range[end] + b.range[end])),
    }
}

pub(super) fn subtract(a: &Value, b: &Value) -> Value {
    add(a, &affine(b, -1.0, 0.0))
}

pub(super) fn multiply(a: &Value, b: &Value) -> Value {
    match (a.as_constant(), b.as_constant()) {
        (Some(scale), _) => affine(b, scale, 0.0),
        (_, Some(scale)) => affine(a, scale, 0.0),
        _ => {
            node(Op::Multiply, &[a, b], hull([0, 1, 2, 3].map(|ends| a.range[ends / 2] * b.range[ends % 2])))
        }
    }
}

pub(super) fn min(a: &Value, b: &Value) -> Value {
    match (a.as_constant(), b.as_constant()) {
        (Some(most), _) => clamp(b, [f64::NEG_INFINITY, most]),
        (_, Some(most)) => clamp(a, [f64::NEG_INFINITY, most]),
        _ => node(Op::Min, &[a, b], [0, 1].map(|end| a.range[end].min(b.range[end]))),
    }
}

pub(super) fn max(a: &Value, b: &Value) -> Value {
    match (a.as_constant(), b.as_constant()) {
        (Some(least), _) => clamp(b, [least, f64::INFINITY]),
        (_, Some(least)) => clamp(a, [least, f64::INFINITY]),
        _ => node(Op::Max, &[a, b], [0, 1].map(|end| a.range[end].max(b.range[end]))),
    }
}

pub(super) fn clamp(value: &Value, [least, most]: [f64; 2]) -> Value {
    let range = value.range.map(|end| end.max(least).min(most));
    match range {
        [low, high] if low == high => constant(low),
        _ if range == value.range => value.clone(),
        _ => node(Op::Clamp([least, most]), &[value], range),
    }
}

pub(super) fn ramp(value: &Value, ramp: Ramp) -> Value {
    match value.op {
        Op::Constant(value) => {
            let t = ((value - ramp.zero) / (ramp.one - ramp.zero)).clamp(0.0, 1.0);
            constant(if ramp.is_smooth { t * t * (3.0 - 2.0 * t) } else { t })
        }
        _ if (ramp.zero, ramp.one, ramp.is_smooth) == (0.0, 1.0, false) => clamp(value, [0.0, 1.0]),
        _ => node(Op::Ramp(ramp), &[value], [0.0, 1.0]),
    }
}

/// A named mask's value.
pub(super) fn named(value: &Value) -> Value {
    let value = clamp(value, [0.0, 1.0]);
    match value.op {
        Op::Constant(_) | Op::Layer(_) | Op::Named => value,
        _ => node(Op::Named, &[&value], value.range),
    }
}

fn hull<const N: usize>(values: [f64; N]) -> [f64; 2] {
    values.iter().fold([f64::MAX, f64::MIN], |[least, most], &value| [least.min(value), most.max(value)])
}
