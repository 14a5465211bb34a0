use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sward_terrain::Layout;

use crate::expression::{Node, Op, Program, lower};
use crate::fixed_point::high_product;
use crate::noise::NoiseField;
use crate::{DrawError, MaskError, MaskNames, Noise};

/// A full mask while it is worked out: a weight of 255 with eight more bits below it.
pub(crate) const FULL: u16 = 255 << 8;
/// A layer's factor of 1. It has four more bits than the working value.
pub(crate) const UNIT: i32 = 1 << 12;
/// Keeps the weighted sum within an `i32`.
const MAX_TOTAL_FACTOR: f32 = 2000.0;

/// A grass type's weight at each sample: the sum of `layers`, less `minus`, clamped to 0 to 1, times
/// `times`, remapped, times `noise`. Or else an `expression`. The default is full everywhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct MaskSettings {
    /// Layers to add up, each with a factor. With none, the mask starts full.
    pub layers: Vec<(String, f32)>,
    /// Layers to subtract, each with a factor.
    pub minus: Vec<(String, f32)>,
    /// Layers to multiply by.
    pub times: Vec<String>,
    /// At or below the first the mask becomes 0, and at or above the second 1. Default 0 and 1.
    pub remap: [f32; 2],
    /// Breaks the mask into clumps.
    pub noise: Option<Noise>,
    /// Takes the place of all the above, which must then keep their defaults. `docs/rules.md` gives its terms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expression: Option<String>,
}

impl MaskSettings {
    /// A mask such as `"wood * ramp(slope, 35, 25)"`.
    pub fn from_expression(text: impl Into<String>) -> Self {
        Self { expression: Some(text.into()), ..Self::default() }
    }
}

impl Default for MaskSettings {
    fn default() -> Self {
        Self {
            layers: Vec::new(),
            minus: Vec::new(),
            times: Vec::new(),
            remap: [0.0, 1.0],
            noise: None,
            expression: None,
        }
    }
}

/// [`MaskSettings`] checked against a layout and turned into integers. Equal masks draw equal bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Mask {
    layout: Layout,
    /// What the sum starts from, in weights times [`UNIT`].
    pub(crate) start: i32,
    pub(crate) terms: Vec<Term>,
    pub(crate) times: Vec<usize>,
    pub(crate) remap: Option<Remap>,
    pub(crate) noise: Option<NoiseField>,
    /// Takes the place of all the above, for an expression that says more than they can.
    pub(crate) program: Option<Arc<Program>>,
}

impl std::hash::Hash for Mask {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let Self { layout: _, start, terms, times, remap, noise, program } = self;
        (start, terms, times, remap, noise, program).hash(state);
    }
}

/// One layer's part in a mask's sum.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) struct Term {
    pub layer: usize,
    /// In parts of [`UNIT`]. Negative for `minus`, and never zero.
    pub factor: i32,
}

impl Mask {
    /// Checks the settings. `seed` and `name`, the grass type's, choose the noise and nothing else.
    pub fn new(settings: &MaskSettings, layout: &Layout, seed: u64, name: &str) -> Result<Self, MaskError> {
        if settings.expression.is_some() {
            return Self::with_names(settings, &MaskNames::of_layers(layout, seed), name);
        }
        let mut terms = factors("layers", &settings.layers, layout)?;
        let minus = factors("minus", &settings.minus, layout)?;
        terms.extend(minus.into_iter().map(|term| Term { factor: -term.factor, ..term }));
        let times = settings.times.iter().map(|name| find("times", name, layout));
        let noise = settings.noise.map(|noise| NoiseField::new(noise, layout, seed, name)).transpose()?;
        Ok(Self {
            layout: layout.clone(),
            start: if settings.layers.is_empty() { 255 * UNIT } else { 0 },
            terms,
            times: times.collect::<Result<_, _>>()?,
            remap: Remap::new(settings.remap)?,
            noise: noise.filter(|noise| noise.strength > 0),
            program: None,
        })
    }

    /// As [`Mask::new`], for settings whose expression may use named masks and paths.
    pub fn with_names(settings: &MaskSettings, names: &MaskNames, name: &str) -> Result<Self, MaskError> {
        let Some(text) = &settings.expression else {
            return Self::new(settings, &names.layout, names.seed, name);
        };
        if *settings != MaskSettings::from_expression(text) {
            let rule = "an expression takes the place of `layers`, `minus`, `times`, `remap` and `noise`";
            return Err(MaskError::invalid("mask", format_args!("other settings beside it"), rule));
        }
        let value =
            names.parse(text, name).map_err(|mistake| MaskError::in_expression(None, text, mistake))?;
        Ok(Self::of_value(&value, &names.layout))
    }

    pub(crate) fn of_value(value: &Node, layout: &Layout) -> Self {
        lower(value, layout).unwrap_or_else(|| Self {
            layout: layout.clone(),
            start: 0,
            terms: Vec::new(),
            times: Vec::new(),
            remap: None,
            noise: None,
            program: Some(Arc::new(Program::new(value))),
        })
    }

    /// Whether only the CPU can draw it. That holds for an expression that says more than the other settings can.
    pub fn needs_cpu(&self) -> bool {
        self.program.is_some()
    }

    /// How many quads beyond a rectangle are read to draw it. So an edit changes the mask no farther away than this.
    pub fn margin(&self) -> u32 {
        let Some(program) = &self.program else { return 0 };
        let [x, z] = program.root().reach;
        (x.max(z) as u32).div_ceil(self.layout.settings().detail) + program.rim as u32
    }

    /// How many metres from a path the mask can change when that moves. `None` if it does not read it.
    #[doc(hidden)]
    pub fn reach_from_path(&self, path: &str) -> Option<f64> {
        let distances = self.ops().filter_map(|op| match op {
            Op::Path { name, most } if **name == *path => Some(*most),
            _ => None,
        });
        let [x, z] = self.layout.settings().spacing;
        distances.reduce(f64::max).map(|most| most + f64::from(self.margin() + 1) * (x * x + z * z).sqrt())
    }

    fn ops(&self) -> impl Iterator<Item = &Op> {
        self.program.iter().flat_map(|program| program.ops())
    }

    /// Whether painting this layer can change the mask.
    pub fn reads_layer(&self, layer: usize) -> bool {
        self.layers().any(|read| read == layer) || self.ops().any(|op| *op == Op::Layer(layer))
    }

    /// Whether the sum is at most one whole layer, less whole layers, which eight bits hold exactly.
    pub(crate) fn sums_in_bytes(&self) -> bool {
        let mut factors = self.terms.iter().map(|term| term.factor);
        factors.next().is_none_or(|first| first.abs() == UNIT) && factors.all(|factor| factor == -UNIT)
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|term| term.layer).chain(self.times.iter().copied())
    }
}

pub(crate) fn check_layout(masks: &[Mask], layout: &Layout) -> Result<(), DrawError> {
    let other = masks.iter().position(|mask| mask.layout != *layout);
    other.map_or(Ok(()), |mask| Err(DrawError::OtherLayout { mask }))
}

fn find(field: &'static str, name: &str, layout: &Layout) -> Result<usize, MaskError> {
    layout.layer(name).ok_or_else(|| MaskError::UnknownLayer {
        field,
        layer: name.into(),
        known: layout.settings().layers.clone(),
    })
}

fn factors(field: &'static str, list: &[(String, f32)], layout: &Layout) -> Result<Vec<Term>, MaskError> {
    let mut terms = Vec::<Term>::new();
    let mut total = 0.0;
    for (name, factor) in list {
        let layer = find(field, name, layout)?;
        total += factor;
        if !(*factor >= 0.0 && total <= MAX_TOTAL_FACTOR) {
            let rule = format!("factors must be 0 or more, and add up to at most {MAX_TOTAL_FACTOR}");
            return Err(MaskError::invalid(field, format_args!("{name:?} = {factor:?}"), rule));
        }
        if terms.iter().any(|earlier| earlier.layer == layer) {
            return Err(MaskError::invalid(
                field,
                format_args!("{name:?} twice"),
                "a layer may appear only once",
            ));
        }
        terms.push(Term { layer, factor: (factor * UNIT as f32).round() as i32 });
    }
    terms.retain(|term| term.factor != 0);
    Ok(terms)
}

/// Stretches `low..=high` over `0..=FULL` with one 16-bit multiplication, exactly at both ends.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub(crate) struct Remap {
    pub low: u16,
    pub high: u16,
    /// Brings `high - low` up to the top bit.
    pub shift: u32,
    pub gain: u16,
}

impl Remap {
    fn new(range: [f32; 2]) -> Result<Option<Self>, MaskError> {
        let [low, high] = range;
        if !(0.0 <= low && low < high && high <= 1.0) {
            return Err(MaskError::invalid(
                "remap",
                range,
                "both must be from 0 to 1, the first below the second",
            ));
        }
        let [low, high] = range.map(|share| (share * f32::from(FULL)).round() as u16);
        let low = low.min(FULL - 1);
        let high = high.max(low + 1);
        let shift = (high - low).leading_zeros();
        let gain = (u32::from(FULL) << 15).div_ceil(u32::from(high - low) << shift) as u16;
        Ok(((low, high) != (0, FULL)).then_some(Self { low, high, shift, gain }))
    }

    #[inline(always)]
    pub fn apply(self, value: u16) -> u16 {
        let above = value.min(self.high).saturating_sub(self.low);
        high_product(above.wrapping_mul(1 << self.shift), self.gain) << 1
    }
}
