use serde::{Deserialize, Serialize};
use sward_terrain::Layout;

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
    /// Layers and their factors, negative for `minus`, never zero.
    pub(crate) terms: Vec<(usize, i32)>,
    pub(crate) times: Vec<usize>,
    pub(crate) remap: Option<Remap>,
    pub(crate) noise: Option<NoiseField>,
}

impl Mask {
    /// Checks the settings. `seed` and `name`, the grass type's, choose the noise and nothing else.
    pub fn new(settings: &MaskSettings, layout: &Layout, seed: u64, name: &str) -> Result<Self, MaskError> {
        let mut terms = factors("layers", &settings.layers, layout)?;
        terms.extend(factors("minus", &settings.minus, layout)?.into_iter().map(|(layer, by)| (layer, -by)));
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
        let mut factors = self.terms.iter().map(|&(_, factor)| factor);
        factors.next().is_none_or(|first| first.abs() == UNIT) && factors.all(|factor| factor == -UNIT)
    }

    pub(crate) fn layers(&self) -> impl Iterator<Item = usize> {
        self.terms.iter().map(|&(layer, _)| layer).chain(self.times.iter().copied())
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

fn factors(
    field: &'static str,
    list: &[(String, f32)],
    layout: &Layout,
) -> Result<Vec<(usize, i32)>, MaskError> {
    let mut terms = Vec::new();
    let mut total = 0.0;
    for (name, factor) in list {
        let layer = find(field, name, layout)?;
        total += factor;
        if !(*factor >= 0.0 && total <= MAX_TOTAL_FACTOR) {
            let rule = format!("factors must be 0 or more, and add up to at most {MAX_TOTAL_FACTOR}");
            return Err(MaskError::invalid(field, format_args!("{name:?} = {factor:?}"), rule));
        }
        if terms.iter().any(|&(earlier, _)| earlier == layer) {
            return Err(MaskError::invalid(
                field,
                format_args!("{name:?} twice"),
                "a layer may appear only once",
            ));
        }
        terms.push((layer, (factor * UNIT as f32).round() as i32));
    }
    terms.retain(|&(_, factor)| factor != 0);
    Ok(terms)
}

/// Stretches `low..=high` over `0..=FULL` with one 16-bit multiplication, exactly at both ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Remap {
    pub low: u16,
    pub high: u16,
    /// Brings `high - low` up to the top bit.
    pub shift: u32,
    pub gain: u16,
}

impl Remap {
    fn new(range: [f32; 2]) -> Result<Option<Self>, MaskError> {
        if !(0.0 <= range[0] && range[0] < range[1] && range[1] <= 1.0) {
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

    #[inline]
    pub fn apply(self, value: u16) -> u16 {
        let above = value.min(self.high).saturating_sub(self.low);
        high_product(above.wrapping_mul(1 << self.shift), self.gain) << 1
    }
}

/// The upper half of a product, which is one instruction for a whole vector.
#[inline]
pub(crate) fn high_product(a: u16, b: u16) -> u16 {
    (u32::from(a).wrapping_mul(u32::from(b)) >> 16) as u16
}

/// `value` times `factor / 65535`, exact where the factor is 0 or 1.
#[inline]
pub(crate) fn scaled(value: u16, factor: u16) -> u16 {
    high_product(value.wrapping_add(1), factor)
}
