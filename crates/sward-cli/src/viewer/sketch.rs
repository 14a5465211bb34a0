//! Drawing a path, a polygon or a strip, a click for each point.

use glam::DVec2;
use sward_files::ScenePart;
use sward_runtime::{Exclusion, Path, Shape, World};

use super::document::Document;
use super::figure::{Figure, point};
use super::tools::{Outline, Tool, Tools};

/// In metres.
pub const STRIP_WIDTH: f64 = 5.0;

#[derive(Default)]
pub struct Sketch {
    /// What the next path is called. Empty for any name that is free.
    pub name: String,
    /// The first points, while they are too few for a figure.
    pub points: Vec<[f64; 2]>,
    /// The figure, from then on. It is in the world, so the plants follow each click.
    pub part: Option<ScenePart>,
}

impl Sketch {
    pub fn is_begun(&self) -> bool {
        self.part.is_some() || !self.points.is_empty()
    }

    pub fn end(&mut self) {
        self.points.clear();
        self.part = None;
    }

    /// The point that the next one is joined to.
    pub fn last(&self, world: &World) -> Option<DVec2> {
        let figure = self.part.as_ref().and_then(|part| Figure::of(world, part));
        figure.map_or(self.points.last().copied().map(DVec2::from), |figure| figure.handles().pop())
    }

    pub fn add(&mut self, document: &mut Document, tools: &Tools, place: DVec2) -> anyhow::Result<()> {
        let new = point(place);
        if self.last(document.world()) == Some(new.into()) {
            return Ok(());
        }
        if let Some(figure) = self.part.as_ref().and_then(|part| Figure::of(document.world(), part)) {
            let longer = figure.with_points(|points| points.push(new))?;
            return longer.store(document, "adding a point to");
        }
        let points = [&self.points[..], &[new]].concat();
        let shape = match (tools.tool, tools.outline) {
            (Tool::Path, _) if points.len() == 2 => return self.add_path(document, points),
            (Tool::Exclude, Outline::Strip) if points.len() == 2 => {
                Shape::Path { points, width: STRIP_WIDTH }
            }
            (Tool::Exclude, Outline::Polygon) if points.len() == 3 => Shape::Polygon(points),
            _ => {
                self.points = points;
                return Ok(());
            }
        };
        let exclusion = Exclusion::new(shape, 0.0)?;
        let id = document.edit("drawing an exclusion", |_, world| world.add_exclusion(exclusion, &[]))?;
        self.points.clear();
        self.part = Some(ScenePart::Exclusion(id));
        Ok(())
    }

    fn add_path(&mut self, document: &mut Document, points: Vec<[f64; 2]>) -> anyhow::Result<()> {
        let name = match self.name.trim() {
            "" => free_name(document.world(), &ScenePart::Path("path".into())),
            name => name.into(),
        };
        let path = Path::new(points).curved();
        self.part =
            Some(document.edit("drawing a path", |editor, world| editor.add_path(world, &name, path))?);
        self.points.clear();
        self.name.clear();
        Ok(())
    }
}

/// The part's own name, or that with the first number that makes it free.
pub fn free_name(world: &World, part: &ScenePart) -> String {
    let stem = part.name().unwrap_or_default();
    let mut names = [stem.to_owned()].into_iter().chain((2..).map(|number| format!("{stem}_{number}")));
    names.find(|name| !part.with_name(name).is_in(world)).unwrap_or_default()
}
