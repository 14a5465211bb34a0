use serde::{Deserialize, Serialize};
use sward_terrain::Layout;

use crate::fixed_point::high_product;
use crate::noise::NoiseField;
use crate::{DrawError, MaskError, Noise};

/// A full mask while it is worked out: a weight of 255 with eight more bits below it.
pub(crate) const FULL: u16 = 255 << 8;
/// A layer's factor of 1. It has four more bits than the working value.
pub(crate) const UNIT: i32 = 1 << 12;
/// Keeps the weighted sum within an `i32`.
const MAX_TOTAL_FACTOR: f32 = 2000.0;

/// A grass type's weight at each sample: the sum of `layers`, less `minus`, clamped to 0 to 1, times
/// `times`, remapped, times `noise`. The default is full everywhere.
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
}

impl Default for MaskSettings {
    fn default() -> Self {
        Self { layers: Vec::new(), minus: Vec::new(), times: Vec::new(), remap: [0.0, 1.0], noise: None }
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
}

impl std::hash::Hash for Mask {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let Self { layout: _, start, terms, times, remap, noise } = self;
        (start, terms, times, remap, noise).hash(state);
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
        })
    }

    /// Whether painting this layer can change the mask.
    pub fn reads_layer(&self, layer: usize) -> bool {
        self.layers().any(|read| read == layer)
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
