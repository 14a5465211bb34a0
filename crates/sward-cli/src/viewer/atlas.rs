//! A window on one component's atlas, as the GPU drew it.

use anyhow::Context as _;
use eframe::egui::{self, Color32, ColorImage, Context, Rect, TextureHandle, TextureOptions, Ui, pos2, vec2};
use glam::DVec2;
use sward_runtime::grassmap::Mask;
use sward_runtime::grassmap::gpu::{Atlas, Drawer, Readback};
use sward_runtime::{Gpu, World};

/// The side of a picture of one channel, in points.
const THUMBNAIL: f32 = 68.0;
const COLUMNS: usize = 4;

pub struct AtlasWindow {
    pub open: bool,
    gpu: Gpu,
    drawer: Option<Drawer>,
    /// The component that was last pointed at.
    component: Option<[i32; 2]>,
    /// The component and revision that were last sent to the GPU.
    requested: Option<([i32; 2], u64)>,
    drawing: Option<Drawing>,
    shown: Option<Result<Pictures, String>>,
}

/// An atlas that the GPU has not finished.
struct Drawing {
    readback: Readback,
    component: [i32; 2],
    mask_names: Vec<String>,
}

struct Pictures {
    caption: String,
    whole: TextureHandle,
    /// The height, then each mask.
    channels: Vec<(String, TextureHandle)>,
}

impl AtlasWindow {
    pub fn new(gpu: &Gpu) -> Self {
        let gpu = gpu.clone();
        Self { open: false, gpu, drawer: None, component: None, requested: None, drawing: None, shown: None }
    }

    /// Shows the component at `pointed`, or the last one that was pointed at, inside `area`.
    pub fn show(&mut self, ctx: &Context, area: Rect, world: &World, revision: u64, pointed: Option<DVec2>) {
        let layout = world.terrain().layout();
        let under = |point: DVec2| layout.component_of(layout.quads_under(point.into(), point.into()).min);
        self.component = pointed.map(under).or(self.component);
        if !self.open {
            return;
        }
        if let Err(error) = self.update(ctx, world, revision) {
            self.shown = Some(Err(format!("Cannot draw the atlas: {error}")));
        }
        let window =
            egui::Window::new("Grass map atlas").open(&mut self.open).resizable(false).constrain_to(area);
        window.default_pos(area.left_top() + vec2(8.0, 8.0)).show(ctx, |ui| match &self.shown {
            None => _ = ui.label("Point at the ground."),
            Some(Err(error)) => _ = ui.label(error),
            Some(Ok(pictures)) => pictures.show(ui, area.height() - 80.0),
        });
    }

    fn update(&mut self, ctx: &Context, world: &World, revision: u64) -> anyhow::Result<()> {
        if let Some(mut drawing) = self.drawing.take() {
            ctx.request_repaint();
            if drawing.readback.poll()?.is_none() {
                self.drawing = Some(drawing);
                return Ok(());
            }
            let atlas = drawing.readback.atlases()?.pop().context("the GPU gave none")?;
            self.shown = Some(Ok(Pictures::new(ctx, &atlas, drawing.component, drawing.mask_names)?));
        }
        let Some(component) = self.component.filter(|&wanted| self.requested != Some((wanted, revision)))
        else {
            return Ok(());
        };
        self.requested = Some((component, revision));
        let terrain = world.terrain();
        let flora = world.flora();
        let square = terrain.layout().component_rect(component);
        let quads = terrain.tiles_over(square).find_map(|tile| tile.rect().intersection(square));
        let masks =
            flora.grass.iter().filter_map(|grass| Some((grass.name.clone(), world.grass_mask(&grass.name)?)));
        let (mask_names, masks): (Vec<String>, Vec<Mask>) =
            masks.filter(|(_, mask)| !mask.needs_cpu()).unzip();
        let drawer = match &mut self.drawer {
            Some(drawer) => drawer,
            none => none.insert(Drawer::new(&self.gpu)?),
        };
        let readback = drawer.submit(terrain, &masks, &[quads.context("there is no ground here")?])?;
        self.drawing = Some(Drawing { readback, component, mask_names });
        ctx.request_repaint();
        Ok(())
    }
}

impl Pictures {
    fn new(ctx: &Context, atlas: &Atlas, [x, z]: [i32; 2], masks: Vec<String>) -> anyhow::Result<Self> {
        let layout = atlas.layout();
        let [size, pass_size] =
            [layout.size(), layout.pass_size()].map(|size| size.map(|side| side as usize));
        let [width, height] = size;
        let [pass_width, pass_height] = pass_size;
        let pixels = atlas.pixels().as_chunks::<4>().0;
        let limit = ctx.input(|input| input.max_texture_side);
        anyhow::ensure!(width.max(height) <= limit, "it is over {limit} pixels a side");
        let texture =
            |size, colors| ctx.load_texture("atlas", ColorImage::new(size, colors), TextureOptions::LINEAR);

        // One byte of each pixel of a pass. Bytes are counted through all the passes.
        let bytes = |byte: usize| {
            let [left, top] = layout.pass_origin(byte as u32 / 4).map(|pixel| pixel as usize);
            let rows = pixels.chunks(width).skip(top).take(pass_height);
            rows.flat_map(move |row| row[left..][..pass_width].iter().map(move |pixel| pixel[byte % 4]))
        };
        let heights: Vec<u16> =
            bytes(0).zip(bytes(1)).map(|(low, high)| u16::from_le_bytes([low, high])).collect();
        let (lowest, highest) =
            heights.iter().fold((u16::MAX, 0), |(a, b), &height| (a.min(height), b.max(height)));
        let stretched =
            |&height: &u16| (u32::from(height - lowest) * 255 / u32::from(highest - lowest).max(1)) as u8;
        let greys = heights.iter().map(stretched).map(Color32::from_gray);
        let mut channels = vec![("height".into(), texture(pass_size, greys.collect()))];
        for (name, byte) in masks.into_iter().zip(2..) {
            channels.push((name, texture(pass_size, bytes(byte).map(Color32::from_gray).collect())));
        }
        let colors = pixels.iter().map(|&[blue, green, red, _]| Color32::from_rgb(red, green, blue));
        Ok(Self {
            caption: format!("Component {x}, {z}: {width} × {height} pixels. Passes: {}", layout.passes()),
            whole: texture(size, colors.collect()),
            channels,
        })
    }

    fn show(&self, ui: &mut Ui, max_height: f32) {
        let width = COLUMNS as f32 * (THUMBNAIL + ui.spacing().item_spacing.x);
        let picture = |ui: &mut Ui, texture: &TextureHandle, most: egui::Vec2| {
            let size = texture.resolution_vec2() * (most / texture.resolution_vec2()).min_elem();
            let (_, rect) = ui.allocate_space(size);
            ui.painter().image(
                texture.id(),
                rect,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            );
        };
        ui.set_width(width);
        ui.label(&self.caption);
        egui::ScrollArea::vertical().max_height(max_height).min_scrolled_height(max_height).show(ui, |ui| {
            picture(ui, &self.whole, vec2(width, 2.0 * THUMBNAIL));
            for row in self.channels.chunks(COLUMNS) {
                ui.horizontal_top(|ui| {
                    for (name, texture) in row {
                        ui.vertical(|ui| {
                            ui.set_width(THUMBNAIL);
                            picture(ui, texture, vec2(THUMBNAIL, THUMBNAIL));
                            ui.add(egui::Label::new(name).truncate());
                        });
                    }
                });
            }
        });
    }
}
