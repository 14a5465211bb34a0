//! The borrowed heights, mask and holes that plants grow on.

use crate::Probe;
use crate::axes::both;
use crate::error::{SettingError, range_within, within};

/// The shape of the ground between four samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Surface {
    /// A smooth patch.
    #[default]
    Bilinear,
    /// Two triangles, with the diagonal from (0, 0) to (1, 1).
    Triangles,
    /// Two triangles, with the diagonal from (1, 0) to (0, 1).
    TrianglesFlipped,
}

/// How a terrain's samples map to the world. Lattices are anchored to its sample (0, 0).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub(crate) origin: [f64; 3],
    pub(crate) spacing: [f64; 2],
    height_range: [f64; 2],
    pub(crate) surface: Surface,
}

impl Frame {
    /// The height that instances are measured from. It is fixed, so that a sculpt rounds no other plant anew.
    pub(crate) const MIDDLE: f32 = 32768.0;

    /// Sample (0, 0) lies at `origin`, and the samples are `spacing` metres apart in x and z.
    /// `height_range` holds the metres at heights 0 and 65535, to which the origin's y is added.
    pub fn new(origin: [f64; 3], spacing: [f64; 2], height_range: [f64; 2]) -> Result<Self, SettingError> {
        origin.iter().try_for_each(|&part| within("origin", part, -1e12, 1e12))?;
        spacing.iter().try_for_each(|&part| within("spacing", part, 1e-3, 1e6))?;
        range_within("height_range", height_range, -1e9, 1e9)?;
        Ok(Self { origin, spacing, height_range, surface: Surface::Bilinear })
    }

    /// Stands plants on another surface than the bilinear one.
    #[must_use]
    pub fn with_surface(self, surface: Surface) -> Self {
        Self { surface, ..self }
    }

    /// The world x and z of sample (0, 0).
    pub(crate) fn corner(&self) -> glam::DVec2 {
        glam::DVec2::new(self.origin[0], self.origin[2])
    }

    /// The least and greatest world x and z of a range of quads in x and one in z.
    pub(crate) fn area_of(&self, quads: [[i32; 2]; 2]) -> [[f64; 2]; 2] {
        both(|end| both(|k| self.origin[2 * k] + f64::from(quads[k][end]) * self.spacing[k]))
    }

    pub(crate) fn metres_per_step(&self) -> f64 {
        (self.height_range[1] - self.height_range[0]) / f64::from(u16::MAX)
    }

    pub(crate) fn middle_height(&self) -> f64 {
        self.origin[1] + self.height_range[0] + f64::from(Self::MIDDLE) * self.metres_per_step()
    }
}

/// A rectangle of terrain: slices that run along the rows with no padding.
#[derive(Clone, Copy, Debug)]
pub struct Ground<'a> {
    pub(crate) frame: Frame,
    pub(crate) min: [i32; 2],
    pub(crate) max: [i32; 2],
    /// How many times as fine the mask is as the heights.
    pub(crate) detail: u32,
    pub(crate) source: Source<'a>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Grids(Grids<'a>),
    Probe(&'a dyn Probe),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grids<'a> {
    pub(crate) heights: Samples<'a, u16>,
    pub(crate) mask: Option<Samples<'a, u8>>,
    holes: &'a [u8],
}

/// A grid of at least 2 × 2 values, with `detail` steps to a quad.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Samples<'a, T> {
    pub(crate) values: &'a [T],
    pub(crate) stride: usize,
    pub(crate) detail: u32,
    /// The quad that it starts at.
    pub(crate) min: [i32; 2],
}

impl<'a> Ground<'a> {
    /// The quads `min..max`, with a height for each of the samples `min..=max`. The mask starts full.
    pub fn new(frame: Frame, min: [i32; 2], max: [i32; 2], heights: &'a [u16]) -> Result<Self, SettingError> {
        check_quads(min, max)?;
        let grids = Grids { heights: samples("heights", heights, min, max, 1)?, mask: None, holes: &[] };
        Ok(Self { frame, min, max, detail: 1, source: Source::Grids(grids) })
    }

    /// The quads `min..max`, which are read only where candidates stand. It gives the same plants as slices of the same
    /// values do. The probe's mask is `detail` (1, 2 or 4) times as fine as its heights.
    #[doc(hidden)]
    pub fn probed(
        frame: Frame,
        min: [i32; 2],
        max: [i32; 2],
        detail: u32,
        probe: &'a dyn Probe,
    ) -> Result<Self, SettingError> {
        check_quads(min, max)?;
        check_detail(detail)?;
        if [min, max].as_flattened().iter().any(|quad| quad.checked_mul(detail as i32).is_none()) {
            let problem = format!("must have mask samples that fit 32 bits, but run from {min:?} to {max:?}");
            return Err(SettingError::new("quads", problem));
        }
        Ok(Self { frame, min, max, detail, source: Source::Probe(probe) })
    }

    /// Adds a mask on a grid that is `detail` (1, 2 or 4) times as fine as the heights'.
    pub fn with_mask(self, mask: &'a [u8], detail: u32) -> Result<Self, SettingError> {
        check_detail(detail)?;
        let mask = Some(samples("mask", mask, self.min, self.max, detail)?);
        Ok(Self { detail, source: Source::Grids(Grids { mask, ..self.grids("mask")? }), ..self })
    }

    /// Adds one bit for each quad, lowest bit first, which is set for a hole. An empty slice means no holes.
    pub fn with_holes(self, holes: &'a [u8]) -> Result<Self, SettingError> {
        let grids = self.grids("holes")?;
        let needed = (grids.width() * self.max[1].abs_diff(self.min[1]) as usize).div_ceil(8);
        if !holes.is_empty() && holes.len() < needed {
            return Err(SettingError::new(
                "holes",
                format!("must hold {needed} bytes, but holds {}", holes.len()),
            ));
        }
        Ok(Self { source: Source::Grids(Grids { holes, ..grids }), ..self })
    }

    fn grids(&self, field: &'static str) -> Result<Grids<'a>, SettingError> {
        match self.source {
            Source::Grids(grids) => Ok(grids),
            Source::Probe(_) => Err(SettingError::new(field, "must come from the ground's probe".to_owned())),
        }
    }

    pub(crate) fn probe(&self) -> &dyn Probe {
        match &self.source {
            Source::Grids(grids) => grids,
            Source::Probe(probe) => *probe,
        }
    }
}

impl Grids<'_> {
    pub(crate) fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    /// The quad is counted from the first.
    #[inline(always)]
    pub(crate) fn is_hole(&self, [x, z]: [usize; 2]) -> bool {
        debug_assert!(x < self.width(), "column {x} is off the ground");
        let bit = z * self.width() + x;
        self.holes[bit / 8] >> (bit % 8) & 1 == 1
    }

    fn width(&self) -> usize {
        self.heights.stride - 1
    }
}

impl Probe for Grids<'_> {
    fn masks(&self, places: &[[i32; 2]], corners: &mut [[u8; 4]]) {
        for (&place, corners) in places.iter().zip(corners) {
            let quad = match self.mask {
                Some(mask) => mask.locate(place).map(|sample| sample / mask.detail as usize),
                None => self.heights.locate(place),
            };
            let is_hole = self.has_holes() && self.is_hole(quad);
            *corners = if is_hole { [0; 4] } else { self.mask.map_or([255; 4], |mask| mask.around(place)) };
        }
    }

    fn heights(&self, quads: &[[i32; 2]], corners: &mut [[u16; 4]]) {
        quads.iter().zip(corners).for_each(|(&quad, corners)| *corners = self.heights.around(quad));
    }
}

impl<T: Copy> Samples<'_, T> {
    /// The column and row of a sample that is counted from the frame's first.
    fn locate(&self, sample: [i32; 2]) -> [usize; 2] {
        both(|k| sample[k].wrapping_sub(self.min[k].wrapping_mul(self.detail as i32)) as usize)
    }

    fn around(&self, sample: [i32; 2]) -> [T; 4] {
        let [x, z] = self.locate(sample);
        [0, 1, self.stride, self.stride + 1].map(|step| self.values[z * self.stride + x + step])
    }
}

fn check_quads(min: [i32; 2], max: [i32; 2]) -> Result<(), SettingError> {
    if min[0] >= max[0] || min[1] >= max[1] {
        return Err(SettingError::new(
            "quads",
            format!("must not be empty, but run from {min:?} to {max:?}"),
        ));
    }
    Ok(())
}

fn check_detail(detail: u32) -> Result<(), SettingError> {
    if ![1, 2, 4].contains(&detail) {
        return Err(SettingError::new("detail", format!("must be 1, 2 or 4, but is {detail}")));
    }
    Ok(())
}

fn samples<'a, T>(
    field: &'static str,
    values: &'a [T],
    min: [i32; 2],
    max: [i32; 2],
    detail: u32,
) -> Result<Samples<'a, T>, SettingError> {
    let [columns, rows] = [0, 1].map(|k| u64::from(max[k].abs_diff(min[k])) * u64::from(detail) + 1);
    // The kernel holds byte offsets in signed 32-bit lanes, and coordinates in f32.
    if columns.max(rows) > 1 << 24 || columns * rows >= 1 << 30 {
        let problem = format!("would be {columns} × {rows} samples: scatter a smaller rectangle at a time");
        return Err(SettingError::new(field, problem));
    }
    if values.len() as u64 != columns * rows {
        let problem = format!("must hold {columns} × {rows} samples, but holds {}", values.len());
        return Err(SettingError::new(field, problem));
    }
    Ok(Samples { values, stride: columns as usize, detail, min })
}
