//! One frame of the window.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Context as _;
use eframe::egui::{self, CentralPanel, Context, Panel, ScrollArea, Sense, Ui, ViewportCommand};
use glam::Vec3Swizzles;
use sward_files::Scene;
use sward_runtime::{Gpu, RuntimeSettings};

use super::action::Action;
use super::atlas::AtlasWindow;
use super::camera::Camera;
use super::disk::{Disk, Outcome, POLL_INTERVAL};
use super::document::Document;
use super::lens::Lens;
use super::overlays::{self, Overlays};
use super::pacing::Pacing;
use super::panels::{self, Dialog, Messages};
use super::stroke::{self, Stroke};
use super::tools::Tools;
use super::viewport::Viewport;
use crate::stage::Shot;

pub struct App {
    pub document: Document,
    pub disk: Disk,
    pub camera: Camera,
    pub tools: Tools,
    pub viewport: Viewport,
    pub overlays: Overlays,
    pub atlas: AtlasWindow,
    pub messages: Messages,
    pub dialog: Option<Dialog>,
    /// Where the picture was in the last frame.
    pub picture: egui::Rect,
    stroke: Option<Stroke>,
    pacing: Pacing,
    close_once_saved: bool,
    may_close: bool,
    title: String,
    gpu_errors: Receiver<String>,
}

impl App {
    pub fn new(context: &eframe::CreationContext<'_>, scene: Scene, shot: Shot) -> anyhow::Result<Self> {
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
        Ok(Self {
            disk: Disk::new(&scene),
            camera: Camera::above(shot),
            tools: Tools::new(&scene.world),
            document: Document::new(scene, settings)?,
            viewport: Viewport::new(egui, &gpu, is_software)?,
            overlays: Overlays::default(),
            atlas: AtlasWindow::new(&gpu),
            messages,
            dialog: None,
            picture: egui::Rect::ZERO,
            stroke: None,
            pacing: Pacing::default(),
            close_once_saved: false,
            may_close: false,
            title: String::new(),
            gpu_errors,
        })
    }

    fn act(&mut self, ctx: &Context, action: Action) {
        stroke::finish(&mut self.stroke, &mut self.document);
        self.document.end_tuning();
        self.dialog = None;
        ctx.request_repaint();
        match action {
            Action::Step(direction) => self.messages.check(self.document.step(direction)),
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
        }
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

    fn show_picture(&mut self, ui: &mut Ui) {
        let ctx = &ui.ctx().clone();
        let (rect, picture) = ui.allocate_exact_size(ui.available_size(), Sense::drag());
        self.picture = rect;
        let has_keys = self.dialog.is_none() && !ctx.text_edit_focused();
        if self.camera.steer(&picture, self.document.world().terrain(), has_keys) {
            ctx.request_repaint();
        }
        let shot = self.camera.shot();
        let lens = Lens::new(&shot, rect);

        self.tools.follow(self.document.world());
        if self.dialog.is_none() && !egui::Popup::is_any_open(ctx) {
            let outcome =
                stroke::follow_pointer(&mut self.stroke, &mut self.document, &self.tools, &picture, &lens);
            self.messages.check(outcome);
        }
        if self.stroke.is_some() {
            self.viewport.invalidate();
            self.atlas.invalidate();
            ctx.request_repaint();
        }
        self.messages.check(self.viewport.update(&mut self.document, &shot));
        self.viewport.show(ui, rect, &self.document, &shot);

        let painter = ui.painter_at(rect);
        let world = self.document.world();
        self.overlays.show(&painter, &lens, &self.document.runtime);
        let (tools, aimed_at) = match &self.stroke {
            Some(stroke) => (stroke.tools.clone(), &stroke.before),
            None if ctx.input(|input| input.modifiers.shift) => {
                (Tools { tool: self.tools.tool.opposite(), ..self.tools.clone() }, world.terrain())
            }
            None => (self.tools.clone(), world.terrain()),
        };
        let pointed = picture.hover_pos().and_then(|at| lens.pick(aimed_at, at));
        if let Some(center) = pointed.filter(|_| self.stroke.is_some() || !picture.dragged()) {
            overlays::brush(&painter, &lens, world.terrain(), &tools, center);
        }
        let focus =
            pointed.or_else(|| lens.pick(world.terrain(), rect.center()).filter(|_| !self.atlas.open));
        self.atlas.show(ctx, rect, world, self.document.history.revision(), focus.map(Vec3Swizzles::xz));
    }

    /// A still scene costs only a look at the files.
    fn plan_next_frame(&self, ctx: &Context) {
        let runtime = &self.document.runtime;
        let growing = runtime.counters().tasks_in_flight > 0 || !runtime.status().is_complete();
        let busy = growing || self.disk.is_loading() || self.disk.is_saving();
        ctx.request_repaint_after(if busy { Duration::ZERO } else { Duration::from_secs_f64(POLL_INTERVAL) });
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, ctx: &Context, input: &mut egui::RawInput) {
        if self.pacing.pace(&mut input.events) {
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
        if self.stroke.is_none() {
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
        let mut actions = Vec::new();
        if self.dialog.is_none() {
            actions.extend(panels::keys::read(ctx, &mut self.tools));
        }
        Panel::top("menu").show(ui, |ui| actions.extend(panels::bars::menu(ui, &self.document, &self.disk)));
        Panel::bottom("counters").show(ui, |ui| panels::bars::counters(ui, &self.document, &self.viewport));
        Panel::left("tools").resizable(false).exact_size(250.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.messages.check(panels::brush::show(ui, &mut self.tools, &mut self.document));
                panels::keys::show(ui);
            });
        });
        Panel::right("plants").resizable(false).exact_size(284.0).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                self.messages.check(panels::varieties::show(ui, &mut self.document));
                panels::display::overlays(
                    ui,
                    &mut self.overlays,
                    &mut self.atlas.open,
                    self.document.world(),
                );
                let effects = &mut self.viewport.effects;
                self.messages.check(panels::display::quality(ui, effects, &mut self.document.runtime));
            });
        });
        CentralPanel::no_frame().show(ui, |ui| self.show_picture(ui));
        actions.extend(self.messages.show(ctx, self.picture, &mut self.disk));
        actions.extend(self.dialog.as_mut().and_then(|dialog| dialog.show(ctx, &self.document)));
        for action in actions {
            self.act(ctx, action);
        }
        self.plan_next_frame(ctx);
    }
}
