//! What the panel on the right edits, and the handles in the picture belong to.

use sward_files::ScenePart;
use sward_runtime::World;

use super::document::Document;
use super::figure::Figure;
use super::plant::PlantId;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Selection {
    #[default]
    None,
    Part(ScenePart),
    /// One point of a path or an exclusion.
    Point(ScenePart, usize),
    Plant(PlantId),
}

impl Selection {
    pub fn part(&self) -> Option<&ScenePart> {
        if let Self::Part(part) | Self::Point(part, _) = self { Some(part) } else { None }
    }

    pub fn figure(&self, world: &World) -> Option<Figure> {
        Figure::of(world, self.part()?)
    }

    /// Lets go of what an edit or an undo has taken away.
    pub fn follow(&mut self, world: &World) {
        match &*self {
            Self::Part(part) | Self::Point(part, _) if !part.is_in(world) => *self = Self::None,
            Self::Point(part, point)
                if self.figure(world).is_none_or(|own| *point >= own.handles().len()) =>
            {
                *self = Self::Part(part.clone());
            }
            Self::Plant(plant) if !plant.is_in(world) => *self = Self::None,
            _ => {}
        }
    }

    pub fn delete(&mut self, document: &mut Document) -> anyhow::Result<()> {
        match (&*self, self.figure(document.world())) {
            (Self::None, _) => {}
            (Self::Plant(plant), _) => plant.remove(document)?,
            (Self::Point(part, point), Some(figure)) if figure.has_points() => {
                let shorter = figure.with_points(|points| _ = points.remove(*point))?;
                shorter.store(document, "removing a point of")?;
                // The next press takes a neighbour, and never the whole figure.
                *self = Self::Point(part.clone(), point.saturating_sub(1));
            }
            (Self::Part(part) | Self::Point(part, _), _) => {
                document.edit(&format!("removing the {part}"), |editor, world| editor.remove(world, part))?;
            }
        }
        Ok(())
    }
}
