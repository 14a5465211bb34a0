//! Dragging a path, an exclusion, a hand-placed plant, or one of their handles.

use std::collections::BTreeSet;

use eframe::egui::Pos2;
use glam::{DVec2, DVec3, Vec3Swizzles};
use sward_files::ScenePart;
use sward_runtime::foliage::Plant;
use sward_runtime::{Exclusion, ExclusionId, Shape, Variety, World};

use super::document::Document;
use super::figure::{Figure, point, rounded};
use super::lens::{Lens, on_ground};
use super::plant::{Handle, PlantId, Ring};
use super::selection::Selection;
use super::tools::Outline;

/// A handle or a line is hit within so many points of the window.
const REACH: f32 = 9.0;
/// A press moves nothing until the pointer has gone so many points, so that a click only selects.
const SLACK: f32 = 3.0;

/// What is dragged, as it was at the press.
enum Held {
    Handle(Figure, usize),
    Figure(Figure),
    Plant(PlantId, Plant),
    PlantHandle(PlantId, Plant, Ring, Handle),
    /// A circle or a box that is being drawn, and its id once it has a size.
    New(Outline, Option<ExclusionId>),
}

pub struct Drag {
    held: Held,
    pressed_at: Pos2,
    /// Where the pointer was when it last moved anything.
    last: Option<Pos2>,
}

impl Drag {
    fn new(held: Held, pressed_at: Pos2) -> Self {
        Self { held, pressed_at, last: None }
    }

    pub fn of_new(outline: Outline, at: Pos2) -> Self {
        Self::new(Held::New(outline, None), at)
    }

    /// Takes the handle at a point of the window, if one of these figures has one there.
    pub fn of_handle(
        figures: &[Figure],
        world: &World,
        lens: &Lens,
        at: Pos2,
        selection: &mut Selection,
    ) -> Option<Self> {
        let handles = figures.iter().flat_map(|figure| {
            let handles = figure.handles().into_iter().enumerate();
            handles.map(move |(index, place)| ((figure, index), on_ground(world.terrain(), place)))
        });
        let (figure, index) = nearest(handles, lens, at)?;
        *selection = Selection::Point(figure.part(), index);
        Some(Self::new(Held::Handle(figure.clone(), index), at))
    }

    /// Selects what is at a point of the window, and takes hold of it if it can be dragged. Handles come first, then
    /// lines, hand-placed plants and grown ones.
    pub fn of_anything(
        document: &Document,
        lens: &Lens,
        at: Pos2,
        hidden: &BTreeSet<String>,
        selection: &mut Selection,
    ) -> Option<Self> {
        let world = document.world();
        if let Selection::Plant(id) = selection
            && let Some((ring, (_, plant))) = id.ring(world, lens).zip(id.placed(world))
            && let Some(handle) = nearest(ring.handles().into_iter(), lens, at)
        {
            return Some(Self::new(Held::PlantHandle(id.clone(), plant, ring, handle), at));
        }
        // The selected one wins where two have a handle in one place.
        let figures: Vec<Figure> =
            selection.figure(world).into_iter().chain(Figure::near(world, lens.eye.xz())).collect();
        if let Some(drag) = Self::of_handle(&figures, world, lens, at, selection) {
            return Some(drag);
        }
        if let Some(figure) = figure_at(figures, world, lens, at) {
            let was_selected = selection.part() == Some(&figure.part());
            *selection = Selection::Part(figure.part());
            return (was_selected && !figure.handles().is_empty())
                .then(|| Self::new(Held::Figure(figure), at));
        }
        let flora = world.flora();
        let shown = |variety: &&Variety| !hidden.contains(&variety.name);
        let placed = PlantId::under(&document.runtime, lens, at, flora.foliage.iter().filter(shown));
        let id =
            placed.or_else(|| PlantId::under(&document.runtime, lens, at, flora.varieties().filter(shown)));
        *selection = id.clone().map_or(Selection::None, Selection::Plant);
        let id = id?;
        let (_, plant) = id.placed(world)?;
        Some(Self::new(Held::Plant(id, plant), at))
    }

    pub fn move_to(
        &mut self,
        document: &mut Document,
        lens: &Lens,
        to: Pos2,
        selection: &mut Selection,
    ) -> anyhow::Result<()> {
        if self.last.map_or(self.pressed_at.distance(to) < SLACK, |last| last == to) {
            return Ok(());
        }
        self.last = Some(to);
        let terrain = document.world().terrain();
        let ends = [self.pressed_at, to];
        let on_level = |height: f64| both(ends.map(|end| lens.on_level(height, end)));
        let ground = both(ends.map(|end| lens.pick(terrain, end).map(Vec3Swizzles::xz)));
        match (&mut self.held, ground) {
            (Held::Handle(figure, index), _) => {
                // A handle may lie behind a hill or off the terrain, so the press need not be on its ground.
                let handle = on_ground(terrain, figure.handles()[*index]);
                let aim = lens.project(handle).map_or(to, |shown| shown + (to - self.pressed_at));
                let place = lens.pick(terrain, aim).map(Vec3Swizzles::xz).or(lens.on_level(handle.y, aim));
                place.map_or(Ok(()), |place| figure.with_handle(*index, place)?.store(document, "moving"))
            }
            (Held::Figure(figure), Some([from, to])) => figure.shifted(to - from)?.store(document, "moving"),
            (Held::Plant(id, plant), _) => {
                // The root follows the pointer over the ground, wherever the plant was taken hold of.
                let root = lens.project(on_ground(terrain, plant.position().into()));
                let place = lens.pick(terrain, root.map_or(to, |root| root + (to - self.pressed_at)));
                place.map_or(Ok(()), |place| {
                    id.replace(document, "moving", plant.with_position(place.xz().into()))
                })
            }
            (Held::PlantHandle(id, plant, ring, handle), _) => {
                let verb = if *handle == Handle::Turn { "turning" } else { "scaling" };
                on_level(ring.center.y)
                    .map_or(Ok(()), |ends| id.replace(document, verb, ring.dragged(*plant, *handle, ends)))
            }
            (Held::New(outline, id), Some(ends)) => document.edit("drawing an exclusion", |_, world| {
                let exclusion = Exclusion::new(spanned(*outline, ends), 0.0)?;
                match *id {
                    Some(id) => _ = world.set_exclusion(id, exclusion),
                    None => *id = Some(world.add_exclusion(exclusion, &[])?),
                }
                *selection = id.map_or(Selection::None, |id| Selection::Part(ScenePart::Exclusion(id)));
                Ok(())
            }),
            (_, None) => Ok(()),
        }
    }
}

fn both<T>([first, second]: [Option<T>; 2]) -> Option<[T; 2]> {
    Some([first?, second?])
}

/// A circle is drawn from its centre, and a box from corner to corner.
fn spanned(outline: Outline, [from, to]: [DVec2; 2]) -> Shape {
    match outline {
        Outline::Box => {
            Shape::Box { center: point(from.midpoint(to)), size: point((to - from).abs()), yaw: 0.0 }
        }
        _ => Shape::Circle { center: point(from), radius: rounded(from.distance(to)) },
    }
}

/// Of things at points of the world, the first that shows nearest to a point of the window, if any is within reach.
fn nearest<T>(things: impl Iterator<Item = (T, DVec3)>, lens: &Lens, at: Pos2) -> Option<T> {
    closest(things.filter_map(|(thing, point)| Some((thing, lens.project(point)?.distance(at)))))
}

fn closest<T>(things: impl Iterator<Item = (T, f32)>) -> Option<T> {
    things
        .filter(|(_, distance)| *distance <= REACH)
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .map(|(thing, _)| thing)
}

fn figure_at(figures: Vec<Figure>, world: &World, lens: &Lens, at: Pos2) -> Option<Figure> {
    closest(figures.into_iter().map(|figure| {
        let mut least = f32::MAX;
        for [from, to] in lens.segments_of(&figure, world.terrain()) {
            let share = ((at - from).dot(to - from) / (to - from).length_sq().max(1e-6)).clamp(0.0, 1.0);
            least = least.min(from.lerp(to, share).distance(at));
        }
        (figure, least)
    }))
}
