//! The parts of a scene that have keys.

use std::fmt::{self, Display};

use sward_runtime::{ExclusionId, World};

/// A table of a scene, or a named mask.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum ScenePart {
    /// The keys before the first table.
    Top,
    /// `[terrain]`.
    Terrain,
    /// One of `[layers]`.
    Layer(String),
    /// One of `[paths]`. Its name is edited as the key `name`.
    Path(String),
    /// One of `[masks]`. It is edited as the keys `name` and `mask`.
    Mask(String),
    /// A `[[grass]]`, without its varieties.
    Grass(String),
    /// A `[[grass.variety]]` or a `[[foliage_variety]]`.
    Variety(String),
    /// An `[[exclude]]`.
    Exclusion(ExclusionId),
}

impl ScenePart {
    /// Whether a world has it.
    pub fn is_in(&self, world: &World) -> bool {
        let flora = world.flora();
        match self {
            Self::Top | Self::Terrain => true,
            Self::Layer(name) => world.terrain().layout().layer(name).is_some(),
            Self::Path(name) => flora.paths.contains_key(name),
            Self::Mask(name) => flora.masks.contains_key(name),
            Self::Grass(name) => flora.grass.iter().any(|grass| grass.name == *name),
            Self::Variety(name) => flora.varieties().any(|variety| variety.name == *name),
            Self::Exclusion(id) => world.exclusions().any(|(own, ..)| own == *id),
        }
    }

    /// Its name, if it is of a kind that has one.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Layer(name)
            | Self::Path(name)
            | Self::Mask(name)
            | Self::Grass(name)
            | Self::Variety(name) => Some(name),
            Self::Top | Self::Terrain | Self::Exclusion(_) => None,
        }
    }

    /// The part of the same kind with another name.
    #[must_use]
    #[doc(hidden)]
    pub fn with_name(&self, name: &str) -> Self {
        match self {
            Self::Layer(_) => Self::Layer(name.into()),
            Self::Path(_) => Self::Path(name.into()),
            Self::Mask(_) => Self::Mask(name.into()),
            Self::Grass(_) => Self::Grass(name.into()),
            Self::Variety(_) => Self::Variety(name.into()),
            Self::Top | Self::Terrain | Self::Exclusion(_) => self.clone(),
        }
    }
}

/// As in `grass type "meadow"`.
impl Display for ScenePart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Top => "scene",
            Self::Terrain => "terrain",
            Self::Layer(_) => "layer",
            Self::Path(_) => "path",
            Self::Mask(_) => "mask",
            Self::Grass(_) => "grass type",
            Self::Variety(_) => "variety",
            Self::Exclusion(_) => "exclusion",
        })?;
        self.name().map_or(Ok(()), |name| write!(f, " {name:?}"))
    }
}
