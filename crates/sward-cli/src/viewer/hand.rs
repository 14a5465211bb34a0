//! What the left button does in the picture. From a press to its release is one step of undo.

use std::collections::BTreeSet;

use eframe::egui::{Event, PointerButton, Pos2, Response};
use glam::Vec3Swizzles;

use super::document::Document;
use super::drag::Drag;
use super::figure::point;
use super::lens::Lens;
use super::plant::PlantId;
use super::selection::Selection;
use super::sketch::Sketch;
use super::stroke::Stroke;
use super::tools::{Outline, Tool, Tools};

enum Gesture {
    Stroke(Stroke),
    Drag(Drag),
}

#[derive(Default)]
pub struct Hand {
    pub selection: Selection,
    pub sketch: Sketch,
    gesture: Option<Gesture>,
    pointer: Pos2,
    /// The tool that the sketch is made with.
    sketching: Option<(Tool, Outline)>,
    /// The revision of the document that the selection was last held against.
    revision: u64,
}

/// What the hand works with in one frame.
pub struct Work<'a> {
    pub document: &'a mut Document,
    pub tools: &'a Tools,
    pub lens: &'a Lens,
    /// The varieties that are not drawn, and so cannot be clicked.
    pub hidden: &'a BTreeSet<String>,
}

impl Hand {
    pub fn is_busy(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn stroke(&self) -> Option<&Stroke> {
        if let Some(Gesture::Stroke(stroke)) = &self.gesture { Some(stroke) } else { None }
    }

    pub fn let_go(&mut self, document: &mut Document) {
        self.gesture = None;
        document.end_step();
    }

    /// Drops what the document no longer has, and a sketch of another tool.
    pub fn follow(&mut self, document: &Document, tools: &Tools) {
        if std::mem::replace(&mut self.revision, document.revision()) != document.revision() {
            self.selection.follow(document.world());
        }
        let is_gone = self.sketch.part.as_ref().is_some_and(|part| !part.is_in(document.world()));
        if self.sketching.replace((tools.tool, tools.outline)) != self.sketching || is_gone {
            self.sketch.end();
        }
    }

    /// Follows this frame's events in their order, so that a slow frame loses neither a click nor a curve.
    pub fn follow_pointer(&mut self, mut work: Work<'_>, picture: &Response) -> anyhow::Result<()> {
        let ctx = &picture.ctx;
        let events = ctx.input(|input| input.events.clone());
        let now = ctx.input(|input| input.time);
        let on_picture = |at: Pos2| {
            picture.rect.contains(at) && ctx.layer_id_at(at).is_none_or(|layer| layer == picture.layer_id)
        };
        let mut outcome = Ok(());
        for event in events {
            match event {
                Event::PointerButton { button: PointerButton::Primary, pressed: true, pos, modifiers } => {
                    self.pointer = pos;
                    if !modifiers.alt && on_picture(pos) {
                        self.let_go(work.document);
                        outcome = outcome.and(self.press(&mut work, modifiers.shift));
                    }
                }
                Event::PointerButton { button: PointerButton::Primary, pos, .. }
                | Event::PointerMoved(pos) => self.pointer = pos,
                _ => continue,
            }
            // A stroke needs the whole way, and a drag only its end.
            if self.stroke().is_some() {
                outcome = outcome.and(self.go_on(&mut work, now));
            }
        }
        if ctx.input(|input| input.pointer.primary_down()) {
            return outcome.and(self.go_on(&mut work, now));
        }
        if self.is_busy() {
            outcome = outcome.and(self.go_on(&mut work, now));
            self.let_go(work.document);
        }
        outcome
    }

    fn go_on(&mut self, work: &mut Work<'_>, now: f64) -> anyhow::Result<()> {
        match &mut self.gesture {
            None => Ok(()),
            Some(Gesture::Stroke(stroke)) => stroke.move_to(work.document, work.lens, self.pointer, now),
            Some(Gesture::Drag(drag)) => {
                drag.move_to(work.document, work.lens, self.pointer, &mut self.selection)
            }
        }
    }

    fn press(&mut self, work: &mut Work<'_>, shift: bool) -> anyhow::Result<()> {
        let Work { document, lens, hidden, .. } = work;
        let at = self.pointer;
        let tools = work.tools.shifted(shift);
        let world = document.world();
        let ground = lens.pick(world.terrain(), at).map(Vec3Swizzles::xz);
        let selected = self.selection.figure(world);
        match tools.tool {
            Tool::Select | Tool::Path | Tool::Exclude if shift => {
                let Some((figure, place)) = selected.zip(ground) else { return Ok(()) };
                let index = figure.place_for(place);
                let longer = figure.with_points(|points| points.insert(index, point(place)))?;
                longer.store(document, "adding a point to")?;
                self.selection = Selection::Point(figure.part(), index);
            }
            Tool::Select => {
                self.gesture =
                    Drag::of_anything(document, lens, at, hidden, &mut self.selection).map(Gesture::Drag)
            }
            Tool::Path | Tool::Exclude => {
                let is_dragged_out =
                    tools.tool == Tool::Exclude && matches!(tools.outline, Outline::Circle | Outline::Box);
                let drag = Drag::of_handle(selected.as_slice(), world, lens, at, &mut self.selection);
                self.gesture =
                    drag.or(is_dragged_out.then(|| Drag::of_new(tools.outline, at))).map(Gesture::Drag);
                if let Some(place) = ground.filter(|_| self.gesture.is_none()) {
                    self.sketch.add(document, &tools, place)?;
                    self.selection = self.sketch.part.clone().map_or(Selection::None, Selection::Part);
                }
            }
            Tool::Fell => {
                let grown = world.flora().grass.iter().flat_map(|grass| &grass.varieties);
                let plant = PlantId::under(
                    &document.runtime,
                    lens,
                    at,
                    grown.filter(|own| !hidden.contains(&own.name)),
                );
                plant.map(|plant| plant.remove(document)).transpose()?;
            }
            _ => self.gesture = Some(Gesture::Stroke(Stroke::new(document, tools, at))),
        }
        Ok(())
    }
}
