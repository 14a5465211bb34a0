//! One frame of the window.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Context as _;
use eframe::egui::{self, CentralPanel, Context, Panel, ScrollArea, Ui, ViewportCommand};
use sward_files::{Scene, ScenePart};
use sward_runtime::{Exclusion, Gpu, RuntimeSettings};

use super::action::Action;
use super::atlas::AtlasWindow;
use super::camera::Camera;
use super::disk::{Disk, Outcome, POLL_INTERVAL};
use super::document::Document;
use super::hand::Hand;
use super::mask_view::MaskView;
use super::memory::{Memory, Visit};
use super::overlays::Overlays;
use super::pacing::Pacing;
use super::panels::{self, Addition, Dialog, Inspector, Map, Messages};
use super::selection::Selection;
use super::sketch::STRIP_WIDTH;
use super::tools::Tools;
use super::viewport::Viewport;
use super::visibility::Visibility;
use crate::stage::Shot;

/// Where the camera begins.
pub struct Start {
    pub shot: Shot,
    /// Whether the command line gave the shot, which then wins over the last visit's.
    pub is_asked_for: bool,
    pub memory: Memory,
}

pub struct App {
    pub document: Document,
    pub disk: Disk,
    pub camera: Camera,
    pub tools: Tools,
    pub hand: Hand,
    pub viewport: Viewport,
    pub overlays: Overlays,
    pub mask: MaskView,
    pub visibility: Visibility,
    pub atlas: AtlasWindow,
    pub messages: Messages,
    pub dialog: Option<Dialog>,
    /// Where the picture was in the last frame.
    pub picture: egui::Rect,
    /// What the list is searched for.
    sought: String,
    inspector: Inspector,
    map: Map,
    memory: Memory,
    pub pacing: Pacing,
    close_once_saved: bool,
    may_close: bool,
    title: String,
    gpu_errors: Receiver<String>,
}

impl App {
    pub fn new(context: &eframe::CreationContext<'_>, scene: Scene, start: Start) -> anyhow::Result<Self> {
        let egui = context.wgpu_render_state.as_ref().context("the window has no wgpu device")?;
        let gpu = Gpu::new(egui.device.clone(), egui.queue.clone());
        // Left alone, wgpu panics over such things as running out of memory, and unsaved work would go with it.
        let (sender, gpu_errors) = mpsc::sync_channel(1);
        egui.device.on_uncaptured_error(Arc::new(move |error| _ = sender.try_send(error.to_string())));
        panels::set_style(&context.egui_ctx);

        let is_software = egui.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let mut settings = RuntimeSettings::default();
        settings.gpu = Some(gpu.clone());
        if is_software {
            // The default budgets suit 60 frames a second. At a few, plants would take minutes to come.
            settings.budgets.tick_time = Duration::from_millis(40);
            settings.budgets.tasks_in_flight = 512;
        }
        let mut messages = Messages::default();
        if !scene.notes.is_empty() {
            messages
                .tell(scene.notes.iter().map(|note| format!("Note: {note}")).collect::<Vec<_>>().join("\n"));
        }
        let Start { shot, is_asked_for, memory } = start;
        let mut camera = if is_asked_for { Camera::new(shot) } else { Camera::above(shot) };
        let visit = scene.path().and_then(|path| memory.recall(path));
        if let Some(visit) = visit.as_ref().filter(|_| !is_asked_for) {
            camera.set_pose(visit.camera);
        }
        Ok(Self {
            disk: Disk::new(&scene),
            camera,
            tools: visit.map_or_else(|| Tools::new(&scene.world), |visit| visit.tools),
            hand: Hand::default(),
            document: Document::new(scene, settings)?,
            viewport: Viewport::new(egui, &gpu, is_software)?,
            overlays: Overlays { figures: true, ..Overlays::default() },
            mask: MaskView::default(),
            visibility: Visibility::default(),
            atlas: AtlasWindow::new(&gpu),
            messages,
            dialog: None,
            picture: egui::Rect::ZERO,
            sought: String::new(),
            inspector: Inspector::default(),
            map: Map::default(),
            memory,
            pacing: Pacing::default(),
            close_once_saved: false,
            may_close: false,
            title: String::new(),
            gpu_errors,
        })
    }

    fn act(&mut self, ctx: &Context, action: Action) {
        self.hand.let_go(&mut self.document);
        self.dialog = None;
        ctx.request_repaint();
        match action {
            Action::Step(direction) => self.document.step(direction),
            Action::Save if self.document.stored.path().is_some() => self.disk.save(&self.document, None),
            Action::Save | Action::AskForPath => self.dialog = Some(Dialog::save_as(&self.document, None)),
            Action::SaveAs(path) => self.disk.save(&self.document, Some(path)),
            Action::Reload => self.disk.reload(&self.document),
            Action::TakeTheirs => self.disk.take_theirs(&mut self.document),
            Action::Close if self.disk.is_saving() => self.close_once_saved = true,
            Action::Close if self.document.has_unsaved_work() => {
                self.close_once_saved = true;
                self.dialog = Some(Dialog::Close);
            }
            Action::Close | Action::CloseUnsaved => {
                self.may_close = true;
                ctx.send_viewport_cmd(ViewportCommand::Close);
            }
            Action::Cancel => self.close_once_saved = false,
            Action::Select(part) => self.select(part),
            Action::Escape if !self.hand.sketch.is_begun() => self.hand.selection = Selection::None,
            Action::Escape | Action::EndSketch => self.hand.sketch.end(),
            Action::Delete(selection) => {
                self.hand.selection = selection;
                self.delete_selected();
            }
            Action::DeleteSelected => self.delete_selected(),
            Action::GoThere => {
                let world = self.document.world();
                if let Some((center, radius)) =
                    self.hand.selection.figure(world).map(|figure| figure.extent())
                {
                    self.camera.go_to(world.terrain(), center, radius);
                }
            }
            Action::FromAbove => self.camera.toggle_from_above(self.document.world().terrain()),
            Action::GoHome => self.camera.go_home(),
            Action::AskToAdd(addition) => self.dialog = Some(Dialog::Add(addition)),
            Action::Add(addition) => match addition.add_to(&mut self.document) {
                Ok(part) => self.select(part),
                Err(error) => {
                    self.dialog = Some(Dialog::Add(Addition { error: Some(error.to_string()), ..addition }))
                }
            },
            Action::ClearAlong(path) => match self.clear_along(&path) {
                Ok(part) => self.select(part),
                Err(error) => self.messages.check(Err(error)),
            },
        }
        self.document.end_step();
    }

    fn delete_selected(&mut self) {
        self.hand.selection.follow(self.document.world());
        if let Selection::Part(part) = &self.hand.selection {
            self.messages.tell(format!("Deleted the {part}. Undo brings it back."));
        }
        self.messages.check(self.hand.selection.delete(&mut self.document));
    }

    /// A layer or a hand-placed variety also becomes that of the brushes.
    fn select(&mut self, part: ScenePart) {
        match &part {
            ScenePart::Layer(name) => self.tools.layer = Some(name.clone()),
            ScenePart::Variety(name)
                if self.document.world().flora().foliage.iter().any(|own| own.name == *name) =>
            {
                self.tools.variety = Some(name.clone());
            }
            _ => {}
        }
        self.hand.sketch.end();
        self.hand.selection = Selection::Part(part);
    }

    fn clear_along(&mut self, name: &str) -> anyhow::Result<ScenePart> {
        self.document.edit("adding an exclusion", |_, world| {
            let path = world.flora().paths.get(name).context("The path is gone.")?;
            Ok(ScenePart::Exclusion(
                world.add_exclusion(Exclusion::along(name, path, STRIP_WIDTH, 0.0)?, &[])?,
            ))
        })
    }

    fn follow_disk(&mut self, ctx: &Context) {
        match self.disk.update(&mut self.document, ctx.input(|input| input.time)) {
            None => {}
            Some(Outcome::Reloaded(message)) => self.messages.tell(message),
            Some(Outcome::SaveFailed(error)) => {
                self.dialog = Some(Dialog::save_as(&self.document, Some(error)))
            }
            Some(Outcome::Saved(message)) => {
                self.messages.tell(message);
                if self.close_once_saved {
                    self.act(ctx, Action::Close);
                }
            }
        }
    }

    fn show_tools(&mut self, ui: &mut Ui) -> Vec<Action> {
        let mut actions = Vec::from_iter(self.map.show(
            ui,
            &self.document,
            &mut self.camera,
            &self.mask,
            self.hand.is_busy(),
        ));
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            actions.extend(panels::brush::show(
                ui,
                &mut self.tools,
                &mut self.hand.sketch,
                self.document.world(),
            ));
            panels::display::overlays(ui, &mut self.overlays, &mut self.atlas.open, self.document.world());
            let effects = &mut self.viewport.effects;
            self.messages.check(panels::display::quality(ui, effects, &mut self.document.runtime));
        });
        actions
    }

    fn show_scene(&mut self, ui: &mut Ui) -> Vec<Action> {
        let mut actions = Vec::new();
        let list = Panel::top("list").resizable(true).default_size(0.38 * ui.available_height());
        list.show(ui, |ui| {
            let mut list = panels::List {
                selection: &self.hand.selection,
                shown_mask: &mut self.mask.shown,
                visibility: &mut self.visibility,
                tool: &mut self.tools.tool,
                sought: &mut self.sought,
                actions: &mut actions,
            };
            list.show(ui, self.document.world());
        });
        let selection = &mut self.hand.selection;
        let before = selection.part().cloned();
        match selection {
            Selection::Plant(plant) => {
                self.messages.check(panels::plant::show(ui, plant, &mut self.document, &mut actions))
            }
            _ => actions.extend(self.inspector.show(ui, selection, &mut self.document)),
        }
        if let Some((old, new)) = before.zip(selection.part().cloned()).filter(|(old, new)| old != new) {
            self.follow_rename(&old, new);
        }
        actions
    }

    /// A part that is shown, hidden or in the brush stays so under its new name.
    fn follow_rename(&mut self, old: &ScenePart, new: ScenePart) {
        if let (ScenePart::Variety(old), ScenePart::Variety(new)) = (old, &new) {
            self.visibility.rename(old, new);
            if self.tools.variety.as_ref() == Some(old) {
                self.tools.variety = Some(new.clone());
            }
        }
        if self.mask.shown.as_ref() == Some(old) {
            self.mask.shown = Some(new);
        }
    }

    /// A still scene costs only a look at the files.
    fn plan_next_frame(&self, ctx: &Context) {
        let runtime = &self.document.runtime;
        let growing = runtime.counters().tasks_in_flight > 0 || !runtime.status().is_complete();
        let busy = growing || self.mask.is_busy() || self.disk.is_loading() || self.disk.is_saving();
        ctx.request_repaint_after(if busy { Duration::ZERO } else { Duration::from_secs_f64(POLL_INTERVAL) });
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        self.pacing.pace(&mut input.events);
        if self.pacing.is_waiting() {
            ctx.request_repaint();
        }
    }

    /// This runs while the window is hidden too.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        if ctx.input(|input| input.viewport().close_requested()) && !self.may_close {
            self.act(ctx, Action::Close);
            if !self.may_close {
                ctx.send_viewport_cmd(ViewportCommand::CancelClose);
                ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            }
        }
        if !self.hand.is_busy() {
            self.follow_disk(ctx);
        }
        if let Ok(error) = self.gpu_errors.try_recv() {
            self.messages.warn(format!("The graphics adapter failed. Save your work. {error}"));
        }
        let mark = if self.document.has_unsaved_work() { " *" } else { "" };
        let title = format!("{}{mark} - sward", self.document.name());
        if self.title != title {
            ctx.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = &ui.ctx().clone();
        self.pacing.note_frame();
        let mut actions = Vec::new();
        if self.dialog.is_none() {
            actions.extend(panels::keys::read(ctx, &mut self.tools));
        }
        self.tools.follow(self.document.world());
        self.hand.follow(&self.document, &self.tools);
        Panel::top("menu").show(ui, |ui| actions.extend(panels::bars::menu(ui, &self.document, &self.disk)));
        Panel::bottom("counters").show(ui, |ui| panels::bars::counters(ui, &self.document, &self.viewport));
        Panel::left("tools")
            .resizable(false)
            .exact_size(262.0)
            .show(ui, |ui| actions.extend(self.show_tools(ui)));
        Panel::right("scene")
            .resizable(false)
            .exact_size(330.0)
            .show(ui, |ui| actions.extend(self.show_scene(ui)));
        CentralPanel::no_frame().show(ui, |ui| self.show_picture(ui));
        actions.extend(self.messages.show(ctx, self.picture, &mut self.disk));
        actions.extend(self.dialog.as_mut().and_then(|dialog| dialog.show(ctx, &self.document)));
        // A step lasts as long as a control is held, or an expression is being typed.
        if !ctx.input(|input| input.pointer.any_down()) && !self.inspector.is_typing(ctx) {
            self.document.end_step();
        }
        for action in actions {
            self.act(ctx, action);
        }
        if let Some(path) = self.document.stored.path() {
            let visit = Visit::new(path, self.camera.pose(), &self.tools);
            self.messages.check(self.memory.follow(visit, ctx.input(|input| input.time)));
        }
        panels::keys::note_typing(ctx);
        self.plan_next_frame(ctx);
    }

    fn on_exit(&mut self) {
        if let Err(error) = self.memory.write() {
            crate::console::say(format_args!("note: {error:#}"));
        }
    }
}
