//! Which part of a layer lies on the heights, where both say what ground they cover.

use crate::{Flip, Header};

/// How a layer's image is laid over the heights.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Fit {
    /// Along each axis, the layer's samples that lie on the first and the last of the heights, for
    /// [`Resampled::cropped`](crate::Resampled::cropped). With `None`, the layer is stretched from edge to edge.
    pub window: Option<[[f64; 2]; 2]>,
    /// What is done about a layer that covers other ground than the heights. Show it to the user.
    pub note: Option<String>,
}

impl Fit {
    /// For a layer that is mirrored by `flip` as it is read.
    ///
    /// Extents that agree to within the coarser image's pixel count as the same, since tools differ on whether a
    /// sample is a point or a square.
    pub fn new(layer: &Header, flip: Flip, heights: &Header) -> Self {
        let [layer_size, height_size] = [layer, heights].map(|header| header.size.map(|side| side as f64));
        let in_layer = |pixel| layer.place.grid?.pixel(heights.place.grid?.point(pixel)?);
        let corners = [[0.0; 2], [height_size[0], 0.0], [0.0, height_size[1]]].map(in_layer);
        let [Some(corner), Some(row_end), Some(column_end)] = corners else { return Self::default() };

        // All of these are in the layer's pixels.
        let far = [row_end[0], column_end[1]];
        let low = [0, 1].map(|axis| corner[axis].min(far[axis]));
        let high = [0, 1].map(|axis| corner[axis].max(far[axis]));
        let height_pixel = [0, 1].map(|axis| (high[axis] - low[axis]) / height_size[axis]);
        let slack = height_pixel.map(|pixel| pixel.max(1.0) * 1.001);
        let skew = [column_end[0] - corner[0], row_end[1] - corner[1]];
        let on_both = |holds: &dyn Fn(usize) -> bool| holds(0) && holds(1);

        let is_aligned = on_both(&|axis| skew[axis].abs() <= slack[axis]);
        let is_same =
            on_both(&|axis| low[axis].abs().max((high[axis] - layer_size[axis]).abs()) <= slack[axis]);
        let overlaps = on_both(&|axis| low[axis] < layer_size[axis] && high[axis] > 0.0);
        let codes =
            [layer, heights].map(|header| header.place.system.as_ref().and_then(|system| system.code));
        match codes {
            _ if is_aligned && is_same => return Self::default(),
            [Some(own), Some(other)] if own != other => {
                return Self::stretched(&format!("it is in EPSG:{own} and the heights are in EPSG:{other}"));
            }
            _ if !is_aligned => return Self::stretched("its grid is turned against that of the heights"),
            [None, _] | [_, None] if !overlaps => {
                return Self::stretched(
                    "it lies apart from the heights, perhaps in another coordinate system",
                );
            }
            _ => {}
        }

        let window = [0, 1].map(|axis| {
            let half = height_pixel[axis] / 2.0;
            let [first, last] = [low[axis] + half, high[axis] - half];
            let is_mirrored = [flip.columns(), flip.rows()][axis];
            let ends =
                if is_mirrored { [last, first].map(|end| layer_size[axis] - end) } else { [first, last] };
            ends.map(|end| end - 0.5)
        });
        let note = if !overlaps {
            "it covers none of the heights' ground, so it is 0 everywhere"
        } else if on_both(&|axis| low[axis] >= -slack[axis] && high[axis] <= layer_size[axis] + slack[axis]) {
            "it covers more ground than the heights, and was cropped to their extent"
        } else {
            "it covers only part of the heights' ground, so it was cropped to their extent and is 0 on the rest"
        };
        Self { window: Some(window), note: Some(note.into()) }
    }

    fn stretched(cause: &str) -> Self {
        let help = "if it does not show the same ground, bring it onto their grid with `gdalwarp`";
        Self { window: None, note: Some(format!("{cause}, so it was stretched over them; {help}")) }
    }
}
