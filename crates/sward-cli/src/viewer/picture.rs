//! The middle of the window: the scene, what the pointer does to it, and the lines over it.

use eframe::egui::{
    Align2, Area, Context, Frame, Id, Label, Order, Painter, Popup, Response, Sense, Ui, vec2,
};
use glam::{DVec3, Vec3Swizzles};

use super::app::App;
use super::hand::Work;
use super::lens::Lens;
use super::marks::Marks;
use super::overlays;
use super::tools::{Subject, Tool};

impl App {
    pub(super) fn show_picture(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let (rect, picture) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        self.picture = rect;
        let has_keys = self.dialog.is_none() && !ctx.text_edit_focused();
        if self.camera.steer(&picture, self.document.world().terrain(), has_keys) {
            ctx.request_repaint();
        }
        let shot = self.camera.shot();
        let lens = Lens::new(&shot, rect);

        let hidden = self.visibility.not_drawn(self.document.world().flora());
        if self.dialog.is_none() && !Popup::is_any_open(ctx) {
            let work =
                Work { document: &mut self.document, tools: &self.tools, lens: &lens, hidden: &hidden };
            self.messages.check(self.hand.follow_pointer(work, &picture));
        }
        if self.hand.is_busy() {
            ctx.request_repaint();
        }
        self.mask.update(&self.document, shot.eye.xz());
        self.messages.check(self.viewport.update(&mut self.document, &shot));
        self.viewport.dress(hidden, &self.mask);
        self.viewport.show(ui, rect, &self.document, &shot, self.pacing.is_waiting());

        let pointed = self.draw_lines(&ui.painter_at(rect), &lens, &picture);
        if let Some(point) = pointed {
            self.show_coordinates(ctx, point);
        }
        let world = self.document.world();
        let focus =
            pointed.or_else(|| lens.pick(world.terrain(), rect.center()).filter(|_| !self.atlas.open));
        self.atlas.show(ctx, rect, world, self.document.revision(), focus.map(Vec3Swizzles::xz));
    }

    /// Gives the ground under the pointer.
    fn draw_lines(&mut self, painter: &Painter, lens: &Lens, picture: &Response) -> Option<DVec3> {
        let world = self.document.world();
        self.overlays.show(painter, lens, &self.document.runtime);
        let (tools, aimed_at) = match self.hand.stroke() {
            Some(stroke) => (stroke.tools.clone(), &stroke.before),
            None => (self.tools.shifted(picture.ctx.input(|input| input.modifiers.shift)), world.terrain()),
        };
        let pointed = picture.hover_pos().and_then(|at| lens.pick(aimed_at, at));

        let marks = Marks { painter, lens, world };
        let selects = tools.tool == Tool::Select;
        if self.overlays.figures || selects || tools.tool.about().subject == Subject::Figure {
            marks.figures(&self.hand.selection, selects);
        }
        marks.selection(&self.hand.selection);
        marks.sketch(&self.hand.sketch, pointed);
        if let Some(center) =
            pointed.filter(|_| !selects && (self.hand.stroke().is_some() || !picture.dragged()))
        {
            overlays::brush(painter, lens, world.terrain(), &tools, center);
        }
        pointed
    }

    /// In a corner of the picture, with the slope and the mask that is shown.
    fn show_coordinates(&self, ctx: &Context, point: DVec3) {
        let terrain = self.document.world().terrain();
        let DVec3 { x, y, z } = point;
        let mut text = format!("x {x:.1}   y {:.1}   z {z:.1}", terrain.height_at(x, z).unwrap_or(y));
        if let Some([_, level, _]) = terrain.normal_at(x, z) {
            text += &format!("   slope {:.0}°", level.min(1.0).acos().to_degrees());
        }
        if let Some((name, picture)) =
            self.mask.shown.as_ref().and_then(|part| part.name()).zip(self.mask.picture.as_ref())
        {
            text += &format!("   {name} {:.2}", picture.at(point.xz()));
        }
        let corner = self.picture.right_top() + vec2(-6.0, 6.0);
        let area =
            Area::new(Id::unique("coordinates")).order(Order::Background).interactable(false).fade_in(false);
        area.pivot(Align2::RIGHT_TOP).fixed_pos(corner).show(ctx, |ui| {
            Frame::popup(ui.style())
                .shadow(Default::default())
                .show(ui, |ui| ui.add(Label::new(text).extend()));
        });
    }
}
