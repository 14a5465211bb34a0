//! Plants made by code. Their bounds end up in baked files, so the arithmetic is IEEE basic
//! operations only, and every platform makes the same bytes.

mod builder;
mod dice;
mod herbs;
mod leaves;
mod woody;

use crate::Mesh;

/// A plant that needs no file. Each reaches a little below the ground, so that it stands on a slope.
///
/// ```
/// use sward_mesh::Builtin;
///
/// let tree = Builtin::from_name("tree").unwrap();
/// let triangles = |lod| tree.mesh(lod).parts().iter().map(|part| part.indices().len() / 3).sum::<usize>();
/// assert!(triangles(2) < triangles(0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Builtin {
    /// Grass, about 0.4 m tall.
    Tuft,
    /// Three daisies, about 0.55 m tall. The petals are white, in a part whose material is named `petal`.
    Flower,
    /// A bush, about 1.2 m tall.
    Shrub,
    /// A broadleaf tree, about 11 m tall.
    Tree,
}

impl Builtin {
    /// Every built-in plant.
    pub const ALL: &[Self] = &[Self::Tuft, Self::Flower, Self::Shrub, Self::Tree];

    /// How many levels of detail each plant has.
    pub const LODS: usize = 3;

    /// The plant with this [`name`](Self::name).
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|plant| plant.name() == name)
    }

    /// What follows `builtin:` in a scene file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Tuft => "tuft",
            Self::Flower => "flower",
            Self::Shrub => "shrub",
            Self::Tree => "tree",
        }
    }

    /// Makes the mesh. LOD 0 is the finest, and any past the coarsest gives the coarsest.
    pub fn mesh(self, lod: usize) -> Mesh {
        let lod = lod.min(Self::LODS - 1);
        match self {
            Self::Tuft => herbs::tuft(lod),
            Self::Flower => herbs::flower(lod),
            Self::Shrub => woody::shrub(lod),
            Self::Tree => woody::tree(lod),
        }
    }
}
