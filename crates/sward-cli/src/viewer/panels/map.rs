//! A map of the whole terrain, with north at the top. A click or a drag takes the camera there.

use eframe::egui::{
    Button, Color32, ColorImage, Context, Painter, Pos2, Rect, Rgba, Sense, Shape, Stroke, TextureHandle,
    TextureOptions, Ui, pos2, vec2,
};
use glam::{DVec2, DVec3, Vec3, Vec3Swizzles};
use sward_files::Palette;
use sward_runtime::Terrain;

use super::named;
use crate::stage::footprint;
use crate::viewer::action::Action;
use crate::viewer::camera::{Camera, SPREAD};
use crate::viewer::compare::terrains_differ;
use crate::viewer::document::Document;
use crate::viewer::figure::Figure;
use crate::viewer::marks::color_of;
use crate::viewer::mask_view::{self, MaskView};

/// In points.
const MOST_HEIGHT: f32 = 170.0;
/// Along the longer side of its pictures.
const PIXELS: f64 = 192.0;

#[derive(Default)]
pub struct Map {
    /// The revision that was last looked at.
    revision: Option<u64>,
    relief: Option<(Terrain, Palette, TextureHandle)>,
    /// With the version of the mask.
    mask: Option<(u64, TextureHandle)>,
    figures: Vec<(Color32, Vec<DVec2>)>,
}

/// Between the map's place in the window and the world.
#[derive(Clone, Copy)]
struct Frame {
    rect: Rect,
    min: DVec2,
    size: DVec2,
}

impl Frame {
    fn point(self, place: DVec2) -> Pos2 {
        let share = ((place - self.min) / self.size).as_vec2();
        self.rect.lerp_inside(vec2(share.x, share.y))
    }

    fn place(self, point: Pos2) -> DVec2 {
        let share = (self.rect.clamp(point) - self.rect.min) / self.rect.size();
        self.min + self.size * DVec2::new(share.x.into(), share.y.into())
    }

    fn picture(self, ctx: &Context, color: impl Fn(DVec2) -> Rgba) -> TextureHandle {
        let sides = (self.size / self.size.max_element() * PIXELS).ceil();
        let [width, height] = sides.to_array().map(|side| side as usize);
        let pixel = |index: usize| DVec2::new((index % width) as f64, (index / width) as f64);
        let pixels = (0..width * height)
            .map(|index| color(self.min + (pixel(index) + 0.5) / sides * self.size).into());
        ctx.load_texture("map", ColorImage::new([width, height], pixels.collect()), TextureOptions::LINEAR)
    }
}

impl Map {
    /// While `is_editing`, the map is left as it was.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        camera: &mut Camera,
        mask: &MaskView,
        is_editing: bool,
    ) -> Option<Action> {
        let terrain = document.world().terrain();
        let [min, max] = footprint(terrain)?;
        let size = max - min;
        let room = vec2(ui.available_width(), MOST_HEIGHT.min(0.25 * ui.available_height()));
        let shape = vec2(size.x as f32, size.y as f32);
        let points = (shape * (room / shape).min_elem()).max(vec2(8.0, 8.0));
        ui.add_space(4.0);
        let (row, _) = ui.allocate_exact_size(vec2(room.x, points.y), Sense::hover());
        let frame = Frame { rect: Rect::from_center_size(row.center(), points), min, size };
        let map = named(ui.allocate_rect(frame.rect, Sense::click_and_drag()), "Map");
        if let Some(point) = map.interact_pointer_pos() {
            camera.go_to(terrain, frame.place(point), 0.0);
        }
        if !is_editing {
            self.update(ui.ctx(), frame, document, mask);
        }

        let painter = ui.painter_at(row);
        let textures = self
            .relief
            .iter()
            .map(|(.., texture)| texture)
            .chain(self.mask.iter().map(|(_, texture)| texture));
        for texture in textures {
            painter.image(
                texture.id(),
                frame.rect,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        }
        for (color, line) in &self.figures {
            painter.line(line.iter().map(|&place| frame.point(place)).collect(), Stroke::new(1.2, *color));
        }
        draw_camera(&painter, frame, camera, terrain);

        let row = ui.horizontal(|ui| {
            let button =
                ui.add(Button::new("From above").selected(camera.is_from_above())).on_hover_text("Key T");
            let place = map.hover_pos().map_or(camera.eye.xz(), |point| frame.place(point));
            ui.weak(format!("x {:.0}, z {:.0}", place.x, place.y));
            button.clicked()
        });
        row.inner.then_some(Action::FromAbove)
    }

    fn update(&mut self, ctx: &Context, frame: Frame, document: &Document, mask: &MaskView) {
        if self.mask.as_ref().is_none_or(|(version, _)| *version != mask.version) {
            let [red, green, blue, opacity] = mask_view::COLOR;
            self.mask = mask.picture.as_ref().map(|picture| {
                (
                    mask.version,
                    frame.picture(ctx, |at| {
                        Rgba::from_rgba_unmultiplied(red, green, blue, opacity * picture.at(at))
                    }),
                )
            });
        }
        if self.revision.replace(document.revision()) == self.revision {
            return;
        }
        let world = document.world();
        let terrain = world.terrain();
        let palette = Palette::new(world, &document.editor.colors);
        if self
            .relief
            .as_ref()
            .is_none_or(|(drawn, colors, _)| *colors != palette || terrains_differ(drawn, terrain))
        {
            let texture = frame.picture(ctx, |at| relief(terrain, &palette, at));
            self.relief = Some((terrain.clone(), palette, texture));
        }
        let figures = Figure::near(world, frame.min + frame.size / 2.0);
        self.figures = figures.iter().rev().map(|figure| (color_of(figure), figure.line(f64::MAX))).collect();
    }
}

/// Lit from the north-west, as maps are.
fn relief(terrain: &Terrain, palette: &Palette, at: DVec2) -> Rgba {
    let Some(normal) = terrain.normal_at(at.x, at.y).map(DVec3::from) else { return Rgba::TRANSPARENT };
    let light = 0.15 + 1.4 * normal.dot(DVec3::new(-0.55, 0.63, -0.55)).max(0.0);
    let color = Vec3::from(palette.color(terrain, at.into(), normal.y as f32)) * light as f32;
    Rgba::from_rgb(color.x, color.y, color.z)
}

fn draw_camera(painter: &Painter, frame: Frame, camera: &Camera, terrain: &Terrain) {
    let eye = painter.clip_rect().shrink(3.0).clamp(frame.point(camera.eye.xz()));
    let outline = Stroke::new(1.0, Color32::WHITE);
    let corners: Vec<Pos2> = if camera.is_from_above() {
        let half = SPREAD * camera.clearance(terrain) / 2.0;
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|side| frame.point(camera.eye.xz() + DVec2::from(side) * half))
            .into()
    } else {
        let ahead = |angle: f64| (DVec2::from_angle(angle).rotate(camera.heading()) * 22.0).as_vec2();
        [DVec2::ZERO.as_vec2(), ahead(-0.45), ahead(0.45)].map(|offset| eye + vec2(offset.x, offset.y)).into()
    };
    painter.add(Shape::convex_polygon(corners, Color32::from_white_alpha(40), outline));
    painter.circle(eye, 3.0, Color32::WHITE, Stroke::new(1.0, Color32::BLACK));
}
