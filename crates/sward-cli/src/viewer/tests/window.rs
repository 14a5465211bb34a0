//! A window with no screen, on a small scene in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use eframe::App as _;
use eframe::egui::{
    Color32, Event, Key, Modifiers, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, RawInput, Rect,
    Shape, TouchPhase, ViewportCommand, ViewportEvent, ViewportId, pos2, vec2,
};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::DVec3;
use image::{GrayImage, Luma, RgbaImage};
use sward_files::Scene;
use sward_runtime::{Adapters, Gpu, Runtime, RuntimeSettings, Variety, World};
use tempfile::TempDir;

use crate::stage::Shot;
use crate::viewer::app::{App, Start};
use crate::viewer::compare::Parts;
use crate::viewer::document::Document;
use crate::viewer::lens::Lens;
use crate::viewer::memory::Memory;
use crate::viewer::viewport::Effects;

/// 40 m square and level, at [`GROUND`]. Tufts grow where x < 8.
pub const SCENE: &str = r#"# The artist's comment.
[terrain]
heightmap = "height.png"
height_range = [0.0, 25.5]
component_quads = 20

[layers]
lush = { file = "lush.png" }

[[grass]]
name = "meadow"
layers = ["lush"]

[[grass.variety]]
name = "tuft"
density = 2.0 # a thin sward
"#;

pub const GROUND: f64 = 5.0;

pub const SHOT: Shot = Shot { eye: DVec3::new(20.0, 50.0, 55.0), look_at: DVec3::new(20.0, 0.0, 20.0) };

/// A coarse screen has room for the same panels, and its pictures cost less to draw.
const PIXELS_PER_POINT: f32 = 0.5;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// While it is kept, the driver is not loaded again for each test.
static GPU: LazyLock<Result<Gpu, String>> =
    LazyLock::new(|| Gpu::request(Adapters::Any).map_err(|error| error.to_string()));

pub struct Folder(TempDir);

impl Folder {
    /// `None` skips the test, where there is no adapter.
    pub fn new() -> Option<Self> {
        if let Err(error) = &*GPU {
            assert!(std::env::var_os("CI").is_none(), "CI is set, and {error}");
            eprintln!("skipped: {error}");
            return None;
        }
        let folder = Self(TempDir::new().unwrap());
        GrayImage::from_pixel(41, 41, Luma([50])).save(folder.path("height.png")).unwrap();
        folder.write_layer("lush.png", 8);
        folder.write_scene(SCENE);
        Some(folder)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// An image that is white where x < `edge`.
    pub fn write_layer(&self, name: &str, edge: u32) {
        GrayImage::from_fn(41, 41, |x, _| Luma([if x < edge { 255 } else { 0 }]))
            .save(self.path(name))
            .unwrap();
    }

    pub fn write_scene(&self, text: &str) {
        fs::write(self.path("scene.toml"), text).unwrap();
    }

    pub fn scene_text(&self) -> String {
        fs::read_to_string(self.path("scene.toml")).unwrap()
    }

    pub fn contents(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        let paths = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// The tufts that grow from the files, without the cost of another window.
    pub fn saved_tufts(&self) -> Plants {
        let world = Scene::load(self.path("scene.toml")).unwrap().world;
        let mut runtime = Runtime::new(world, RuntimeSettings::default()).unwrap();
        runtime.flush(&[SHOT.eye.into()]).unwrap().for_each(drop);
        live_plants(&runtime, "tuft")
    }

    pub fn open(&self) -> Window {
        Window::open(&self.path("scene.toml"))
    }
}

/// Upwards, by so many points.
pub fn wheel(points: f32) -> Event {
    Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, points),
        phase: TouchPhase::Move,
        source: MouseWheelSource::Trackpad,
        modifiers: Modifiers::NONE,
    }
}

/// A key's press and its release.
pub fn tapped(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
}

/// As a keyboard sends it: each letter is a key too.
pub fn typed(text: &str) -> impl Iterator<Item = Event> {
    text.chars().flat_map(|character| {
        let key = Key::from_name(&character.to_string()).map(|key| tapped(Modifiers::NONE, key));
        key.into_iter().flatten().chain([Event::Text(character.into())])
    })
}

/// Positions in the world, in a fixed order.
pub type Plants = Vec<[f64; 3]>;

fn live_plants(runtime: &Runtime, variety: &str) -> Plants {
    let batches = runtime.batches().filter(|batch| batch.variety().name == variety);
    let mut plants: Plants =
        batches.flat_map(|batch| batch.instances().iter().map(|plant| batch.position(plant))).collect();
    plants.sort_by(|a, b| a.partial_cmp(b).unwrap());
    plants
}

pub struct Window {
    pub harness: Harness<'static, App>,
    /// Whether the app has asked to be closed.
    pub closed: bool,
}

impl Window {
    pub fn open(path: &Path) -> Self {
        Self::on(Scene::load(path).unwrap())
    }

    pub fn on(scene: Scene) -> Self {
        Self::starting(scene, Start { shot: SHOT, is_asked_for: true, memory: Memory::default() })
    }

    pub fn starting(scene: Scene, start: Start) -> Self {
        let builder = Harness::builder().with_size([1050.0, 720.0]).with_step_dt(0.05);
        let builder = builder.with_pixels_per_point(PIXELS_PER_POINT).wgpu();
        let harness = builder.build_eframe(|context| {
            let mut app = App::new(context, scene, start).unwrap();
            app.viewport.effects = Effects { wind: false, shadows: false, smooth_edges: false, draft: false };
            app
        });
        let mut window = Self { harness, closed: false };
        window.catch_up();
        window
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    pub fn frame(&mut self) {
        // A window does this before each frame, and the harness does not.
        let mut input =
            RawInput { events: std::mem::take(&mut self.harness.input_mut().events), ..RawInput::default() };
        let ctx = self.harness.ctx.clone();
        self.harness.state_mut().raw_input_hook(&ctx, &mut input);
        self.harness.input_mut().events = input.events;
        self.harness.step();
        self.closed |= self.was_sent(ViewportCommand::Close);
    }

    fn was_sent(&self, command: ViewportCommand) -> bool {
        self.harness.output().viewport_output[&ViewportId::ROOT].commands.contains(&command)
    }

    /// Gives one frame all these events, and runs until the app has taken them.
    pub fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        self.harness.input_mut().events.extend(events);
        self.frame();
        while self.app().pacing.is_waiting() {
            self.frame();
        }
    }

    #[track_caller]
    pub fn run_until(&mut self, done: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !done(self) {
            assert!(start.elapsed() < PATIENCE, "it never happened");
            self.rest();
            self.frame();
        }
    }

    /// Lets the other threads work, and ticks until the plants are grown. The panels, which cost the most, are left out.
    fn rest(&mut self) {
        let start = Instant::now();
        let App { viewport, document, camera, .. } = self.harness.state_mut();
        std::thread::sleep(Duration::from_millis(20));
        while !document.runtime.status().is_complete() {
            assert!(start.elapsed() < PATIENCE, "the plants never came");
            viewport.update(document, &camera.shot()).unwrap();
            std::thread::sleep(Duration::from_millis(5));
        }
    }

    /// Runs one frame that comes so many seconds after the last.
    pub fn wait(&mut self, seconds: f64) {
        self.harness.input_mut().time = Some(self.harness.ctx.input(|input| input.time) + seconds);
        self.frame();
    }

    /// Runs for long enough that a change on disk is noticed, and then until nothing is left to do.
    pub fn settle(&mut self) {
        (0..2).for_each(|_| self.wait(0.3));
        self.catch_up();
    }

    /// Runs until nothing is left to do.
    pub fn catch_up(&mut self) {
        self.frame();
        self.run_until(|window| {
            let App { disk, document, mask, .. } = window.app();
            !mask.is_busy()
                && !disk.is_saving()
                && !disk.is_loading()
                && document.runtime.status().is_complete()
        });
        self.frame();
    }

    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Where a control is, once the wheel has brought it into view.
    #[track_caller]
    pub fn find(&mut self, label: &str) -> Rect {
        for _ in 0..40 {
            let node =
                self.harness.query_all_by_label(label).last().unwrap_or_else(|| panic!("no {label:?}"));
            let (rect, id) = (node.rect(), node.accesskit_node().locate().0);
            let ctx = &self.harness.ctx;
            let widget = ctx.viewport(|viewport| {
                let mut widgets = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
                widgets.find(|widget| widget.id.accesskit_id() == id).copied()
            });
            let Some(shown) =
                widget.map(|widget| widget.interact_rect).filter(|shown| !shown.contains(rect.center()))
            else {
                return rect;
            };
            // A rectangle that is clipped away is turned inside out, with one side on the edge of its scroll area.
            let (edge, way) =
                if shown.max.y < rect.max.y { (shown.max.y - 12.0, -1.0) } else { (shown.min.y + 12.0, 1.0) };
            let turn = wheel(way * ((rect.center().y - edge).abs() + 30.0));
            self.send([Event::PointerMoved(pos2(rect.center().x, edge)), turn]);
            (0..4).for_each(|_| self.frame());
        }
        panic!("{label:?} never came into view");
    }

    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let at = self.find(label).center();
        self.drag_points(&[at], PointerButton::Primary, Modifiers::NONE);
    }

    /// Clicks a field and types over its text, a key to a frame.
    #[track_caller]
    pub fn type_into(&mut self, label: &str, text: &str) {
        self.click(label);
        self.tap(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    pub fn type_text(&mut self, text: &str) {
        text.chars().for_each(|character| self.send([Event::Text(character.into())]));
        self.catch_up();
    }

    /// Clicks a field, and then types over its text and presses Enter, all faster than the frames.
    #[track_caller]
    pub fn enter(&mut self, label: &str, text: &str) {
        self.click(label);
        self.send(
            tapped(Modifiers::COMMAND, Key::A)
                .into_iter()
                .chain(typed(text))
                .chain(tapped(Modifiers::NONE, Key::Enter)),
        );
        self.catch_up();
    }

    /// Opens a key's menu, and clicks a word in it.
    #[track_caller]
    pub fn choose(&mut self, key: &str, word: &str) {
        self.click(key);
        self.click(&format!("{key}: {word}"));
    }

    pub fn undo(&mut self) {
        self.press(Modifiers::COMMAND, Key::Z);
    }

    pub fn world(&self) -> &World {
        self.app().document.world()
    }

    pub fn variety(&self, name: &str) -> &Variety {
        self.world().flora().varieties().find(|variety| variety.name == name).unwrap()
    }

    /// Saves, checks that the files then hold the world, and gives the scene's text.
    #[track_caller]
    pub fn save(&mut self) -> String {
        self.press(Modifiers::COMMAND, Key::S);
        let Document { stored, editor, .. } = &self.app().document;
        let text = fs::read_to_string(stored.path().unwrap()).unwrap();
        let loaded = Scene::load(stored.path().unwrap()).unwrap();
        assert!(!Parts::between((&loaded.world, &loaded.editor()), (self.world(), editor)).any(), "{text}");
        assert!(text.contains("# The artist's comment.") && !self.has_unsaved_work(), "{text}");
        text
    }

    /// How many lines of a colour are drawn.
    pub fn lines(&self, color: Color32) -> usize {
        let shapes = self.harness.output().shapes.iter();
        shapes
            .filter(|at| matches!(at.shape, Shape::LineSegment { stroke, .. } if stroke.color == color))
            .count()
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.tap(modifiers, key);
        self.catch_up();
    }

    /// Presses a key for one frame, and does not wait for what follows.
    pub fn tap(&mut self, modifiers: Modifiers, key: Key) {
        self.send(tapped(modifiers, key));
    }

    /// Where a place on the level ground shows.
    pub fn point(&self, [x, z]: [f64; 2]) -> Pos2 {
        self.lens().project(DVec3::new(x, GROUND, z)).unwrap()
    }

    pub fn lens(&self) -> Lens {
        Lens::new(&self.app().camera.shot(), self.app().picture)
    }

    /// The picture's colour at a place on the level ground.
    pub fn color_at(&self, place: [f64; 2]) -> [u8; 4] {
        self.picture()[self.pixel(place)].0
    }

    /// Where a place on the level ground is in the picture.
    pub fn pixel(&self, place: [f64; 2]) -> (u32, u32) {
        let at = (self.point(place) - self.app().picture.min) * PIXELS_PER_POINT;
        (at.x as u32, at.y as u32)
    }

    pub fn click_at(&mut self, place: [f64; 2]) {
        self.drag(&[place], Modifiers::NONE);
    }

    /// Presses at the first place on the ground, and lets go at the last.
    pub fn drag(&mut self, places: &[[f64; 2]], modifiers: Modifiers) {
        let points: Vec<Pos2> = places.iter().map(|&place| self.point(place)).collect();
        self.drag_points(&points, PointerButton::Primary, modifiers);
    }

    pub fn drag_points(&mut self, points: &[Pos2], button: PointerButton, modifiers: Modifiers) {
        let event = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers };
        self.send([Event::PointerMoved(points[0]), event(points[0], true)]);
        points[1..].iter().for_each(|&point| self.send([Event::PointerMoved(point)]));
        self.send([event(points[points.len() - 1], false)]);
        self.harness.input_mut().events.push(Event::PointerGone);
        self.catch_up();
    }

    /// Paints across bare ground, from x = 18 to 30 along z = 20.
    pub fn paint(&mut self) {
        self.drag(&[[18.0, 20.0], [24.0, 20.0], [30.0, 20.0]], Modifiers::NONE);
    }

    /// Clicks the window's own close button, and says whether the app let it close.
    pub fn request_close(&mut self) -> bool {
        self.harness
            .input_mut()
            .viewports
            .entry(ViewportId::ROOT)
            .or_default()
            .events
            .push(ViewportEvent::Close);
        self.frame();
        let allowed = !self.was_sent(ViewportCommand::CancelClose);
        self.catch_up();
        allowed
    }

    /// The live plants of a variety.
    pub fn plants(&self, variety: &str) -> Plants {
        live_plants(&self.app().document.runtime, variety)
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.shows("unsaved changes")
    }

    /// The last picture of the scene, without the panels.
    pub fn picture(&self) -> RgbaImage {
        self.app().viewport.stage.read().unwrap()
    }
}
