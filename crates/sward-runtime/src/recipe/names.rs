//! Checks a flora's paths, its named masks and the masks of its grass types.

use super::SharedMask;
use crate::{Flora, FloraError, Layout};
use foldhash::HashSet;
use sward_grassmap::{Mask, MaskError, MaskNames};

pub(super) fn names(flora: &Flora, layout: &Layout) -> Result<MaskNames, FloraError> {
    for (name, path) in &flora.paths {
        path.outline().map_err(|error| FloraError {
            name: Some(name.as_str().into()),
            ..FloraError::new("paths", format!("path {name:?}: {error}"))
        })?;
    }
    let masks = flora.masks.iter().map(|(name, text)| (name.as_str(), text.as_str()));
    MaskNames::new(layout, flora.seed, masks, flora.paths.keys().map(String::as_str)).map_err(|error| {
        let name = match &error {
            MaskError::Name { name, .. } | MaskError::Expression { mask: Some(name), .. } => {
                Some(name.as_str().into())
            }
            _ => None,
        };
        FloraError { name, ..of_mask(error, "") }
    })
}

/// One for each grass type.
pub(super) fn masks(flora: &Flora, names: &MaskNames) -> Result<Vec<SharedMask>, FloraError> {
    let mut seen = HashSet::default();
    let mut masks = Vec::new();
    for (index, grass) in flora.grass.iter().enumerate() {
        let owner = format!("grass type {:?}: ", grass.name);
        let mask = if seen.insert(grass.name.as_str()) {
            Mask::with_names(&grass.mask, names, &grass.name).map_err(|error| of_mask(error, &owner))
        } else {
            Err(FloraError::new("name", owner + "another grass type has this name; each needs its own"))
        };
        masks.push(SharedMask::new(mask.map_err(|error| FloraError { grass_type: Some(index), ..error })?));
    }
    Ok(masks)
}

fn of_mask(error: MaskError, owner: &str) -> FloraError {
    let plain = FloraError::new(error.field(), format!("{owner}{error}"));
    FloraError { mask_error: Some(Box::new(error)), ..plain }
}
