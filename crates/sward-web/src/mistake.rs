//! The errors that are thrown, with each argument under the name that JavaScript knows it by.

use wasm_bindgen::prelude::*;

/// How the library's messages begin, and how they begin here.
const NAMES: [(&str, &str); 10] = [
    ("`box`", "the box from `min` to `max`"),
    ("`component_quads`", "`componentQuads`"),
    ("`cull_scale`", "`cullScale`"),
    ("`density_scale`", "`densityScale`"),
    ("`guard_band`", "`guardBand`"),
    ("`height_range`", "`heightRange`"),
    ("`max_distance`", "`maxDistance`"),
    ("`rect`", "the area of `firstSample` and `size`"),
    ("`tile_components`", "`tileComponents`"),
    ("`viewer`", "each of `viewers`"),
];

#[derive(Clone)]
pub struct Mistake(pub String);

impl Mistake {
    /// For an argument whose name differs from call to call.
    pub fn renamed(self, from: &str, to: &str) -> Self {
        match self.0.strip_prefix(from) {
            Some(rest) => Self(format!("{to}{rest}")),
            None => self,
        }
    }

    fn translated(message: String) -> Self {
        NAMES.iter().fold(Self(message), |mistake, (from, to)| mistake.renamed(from, to))
    }
}

impl<E: std::error::Error> From<E> for Mistake {
    fn from(error: E) -> Self {
        Self::translated(error.to_string())
    }
}

impl From<Mistake> for JsValue {
    fn from(mistake: Mistake) -> Self {
        JsError::new(&mistake.0).into()
    }
}
