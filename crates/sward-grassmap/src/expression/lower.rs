//! Recognises the expressions that say no more than `layers`, `minus`, `times`, `remap` and `noise` can. Those get the
//! same integer arithmetic, so they cost the same, and the GPU can draw them.

use sward_terrain::Layout;

use super::node::{Node, Op, Ramp};
use crate::noise::NoiseField;
use crate::{Mask, MaskSettings};

/// A named mask may stand for a sum of any length, so the search gives up after so many nodes.
const MOST_NODES: usize = 2048;
/// What folding constants may leave of a difference.
const TINY: f64 = 1e-9;

pub(crate) fn lower(root: &Node, layout: &Layout) -> Option<Mask> {
    let mut search = Search { layers: &layout.settings().layers, nodes_left: MOST_NODES };
    let Product { mut factors, mut scale } = search.product(unclamped(root))?;
    let noise =
        factors.iter().position(|factor| noise_of(factor).is_some()).map(|index| factors.remove(index));

    let mut settings = MaskSettings::default();
    if let [only] = factors[..]
        && let Node { op: Op::Ramp(Ramp { zero, one, is_smooth: false }), inputs, .. } = unnamed(only)
        && scale == 1.0
    {
        settings.remap = [*zero as f32, *one as f32];
        Product { factors, scale } = search.product(unclamped(&inputs[0]))?;
    }
    let (layers, sums): (Vec<&Node>, Vec<&Node>) =
        factors.iter().partition(|factor| matches!(factor.op, Op::Layer(_)));
    let (sum, times) = match (&sums[..], &layers[..]) {
        ([], []) if scale == 1.0 => (None, &[][..]),
        ([sum], times) | ([], [sum, times @ ..]) => (Some(*sum), times),
        _ => return None,
    };
    if let Some(sum) = sum {
        // The settings scale the sum, then clamp it, and then multiply it.
        let is_multiplied = !times.is_empty() || noise.is_some() && settings.remap == [0.0, 1.0];
        let is_clamped_first = scale != 1.0 && unclamped(sum).range[1] > sum.range[1];
        if is_clamped_first || is_multiplied && sum.range[1] * scale > 1.0 + TINY {
            return None;
        }
        search.sum(unclamped(sum), scale, &mut settings)?;
    }
    settings.times = times.iter().map(|layer| search.layer_name(layer)).collect::<Option<_>>()?;

    let mut mask = Mask::new(&settings, layout, 0, "").ok()?;
    mask.noise = noise.and_then(noise_of).filter(|noise| noise.strength > 0);
    Some(mask)
}

fn unnamed(node: &Node) -> &Node {
    if node.op == Op::Named { &node.inputs[0] } else { node }
}

/// Leaves out the clamps that one to 0 and 1 makes needless.
fn unclamped(mut node: &Node) -> &Node {
    loop {
        node = match node.op {
            Op::Named => &node.inputs[0],
            Op::Clamp([least, most]) if least <= 0.0 && most >= 1.0 => &node.inputs[0],
            _ => return node,
        }
    }
}

/// The noise of `1 - strength + strength * noise(size)`, however that is written.
fn noise_of(node: &Node) -> Option<NoiseField> {
    match (&node.op, node.inputs.first().map(|input| &input.op)) {
        (Op::Noise(field), _) => Some(field.clone()),
        (&Op::Affine { scale, offset }, Some(Op::Noise(field)))
            if (0.0..=1.0).contains(&scale) && (scale + offset - 1.0).abs() < TINY =>
        {
            Some(NoiseField { strength: (scale as f32 * 65535.0).round() as u16, ..field.clone() })
        }
        _ => None,
    }
}

struct Product<'a> {
    factors: Vec<&'a Node>,
    /// The constant factors, which are positive.
    scale: f64,
}

struct Search<'a> {
    layers: &'a [String],
    nodes_left: usize,
}

impl Search<'_> {
    fn layer_name(&self, node: &Node) -> Option<String> {
        if let Op::Layer(layer) = node.op { Some(self.layers[layer].clone()) } else { None }
    }

    fn product<'a>(&mut self, node: &'a Node) -> Option<Product<'a>> {
        let mut product = Product { factors: Vec::new(), scale: 1.0 };
        let mut waiting = vec![node];
        while let Some(node) = waiting.pop() {
            self.nodes_left = self.nodes_left.checked_sub(1)?;
            match node.op {
                Op::Multiply => waiting.extend(node.inputs.iter().rev().map(|input| &**input)),
                Op::Affine { scale, offset: 0.0 } if scale > 0.0 => {
                    product.scale *= scale;
                    waiting.push(&node.inputs[0]);
                }
                // Only one factor can be negative, so a clamp to 0 may as well come last.
                _ if let inner @ Node { op: Op::Multiply, range: [_, ..=1.0], .. } = unclamped(node) => {
                    let inner = self.product(inner)?;
                    // A named mask with noise is better worked out once than anew for each mask that uses it.
                    if inner.factors.iter().any(|factor| noise_of(factor).is_some()) {
                        return None;
                    }
                    product.scale *= inner.scale;
                    product.factors.extend(inner.factors);
                }
                _ => product.factors.push(node),
            }
        }
        Some(product)
    }

    /// Sets `layers` and `minus`.
    fn sum(&mut self, sum: &Node, scale: f64, settings: &mut MaskSettings) -> Option<()> {
        let mut start = 0.0;
        let mut weights = vec![0.0; self.layers.len()];
        let mut waiting = vec![(sum, scale)];
        while let Some((node, factor)) = waiting.pop() {
            self.nodes_left = self.nodes_left.checked_sub(1)?;
            match node.op {
                Op::Constant(value) => start += factor * value,
                Op::Layer(layer) => weights[layer] += factor,
                Op::Add | Op::Named => waiting.extend(node.inputs.iter().map(|input| (&**input, factor))),
                Op::Affine { scale, offset } => {
                    start += factor * offset;
                    waiting.push((&node.inputs[0], factor * scale));
                }
                _ => return None,
            }
        }
        for (name, weight) in self.layers.iter().zip(weights).filter(|(_, weight)| *weight != 0.0) {
            let list = if weight > 0.0 { &mut settings.layers } else { &mut settings.minus };
            list.push((name.clone(), weight.abs() as f32));
        }
        // With no layers to add, the settings start full.
        let wanted = if settings.layers.is_empty() { 1.0 } else { 0.0 };
        ((start - wanted).abs() < TINY).then_some(())
    }
}
