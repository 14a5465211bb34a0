//! Saving and reloading, off the window's thread.

use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use sward_files::{Scene, SceneError};

use super::compare::Parts;
use super::document::Document;
use super::merge::merge;
use super::watch::{Watch, siblings};

/// Seconds between looks at the files.
pub const POLL_INTERVAL: f64 = 0.25;

struct Saved {
    scene: Scene,
    new_files: Vec<PathBuf>,
    revision: u64,
    watch: Watch,
}

/// A scene from disk that could only be taken by giving up unsaved work.
pub struct Conflict {
    loaded: Scene,
    /// What both sides changed.
    pub part: &'static str,
}

/// How a save or a reload ended.
pub enum Outcome {
    Saved(String),
    SaveFailed(String),
    Reloaded(String),
}

#[derive(Default)]
pub struct Disk {
    /// Why the files cannot be loaded as they are now.
    pub error: Option<String>,
    pub conflict: Option<Conflict>,
    watch: Watch,
    next_poll: f64,
    /// Whether the files hold a change that the stored scene lacks, and that the watch will not report again.
    behind: bool,
    loading: Option<JoinHandle<Result<(Scene, Parts), SceneError>>>,
    saving: Option<JoinHandle<Result<Saved, SceneError>>>,
}

impl Disk {
    pub fn new(scene: &Scene) -> Self {
        let mut disk = Self::default();
        disk.watch.follow(scene.files().iter().cloned());
        disk
    }

    pub fn is_saving(&self) -> bool {
        self.saving.is_some()
    }

    pub fn is_loading(&self) -> bool {
        self.loading.is_some()
    }

    /// Starts to save to the scene's own file, or as a new scene. Editing can go on meanwhile.
    pub fn save(&mut self, document: &Document, new_path: Option<PathBuf>) {
        if self.is_saving() {
            return;
        }
        // Both were compared with the stored scene that this save replaces. The files are read again after it.
        self.loading = None;
        self.conflict = None;
        let mut scene = document.stored.clone();
        let world = document.world().clone();
        scene.take_edits(&document.editor);
        let revision = document.revision();
        let mut watch = self.watch.clone();
        self.saving = Some(thread::spawn(move || {
            let _whole_save = crate::outputs::hold_off_interrupts();
            let edited_elsewhere = scene.path().is_some_and(|path| watch.has_changed(path));
            let new_files = match new_path {
                Some(path) => scene.save_as(path, &world)?,
                None => scene.save(&world)?,
            };
            watch.follow(scene.files().iter().cloned());
            if let Some(path) = scene.path().filter(|_| !edited_elsewhere) {
                watch.accept(path);
            }
            Ok(Saved { scene, new_files, revision, watch })
        }));
    }

    /// Starts to load the scene's files again, if it has any.
    pub fn reload(&mut self, document: &Document) {
        let Some(path) = document.stored.path().map(PathBuf::from).filter(|_| !self.is_saving()) else {
            return;
        };
        self.watch.accept_all();
        self.behind = true;
        let stored = document.stored.clone();
        self.loading = Some(thread::spawn(move || {
            let loaded = Scene::load(path)?;
            let theirs = Parts::between_scenes(&stored, &loaded);
            Ok((loaded, theirs))
        }));
    }

    /// Settles a conflict for the files. Undo brings the unsaved work back.
    pub fn take_theirs(&mut self, document: &mut Document) {
        if let Some(Conflict { loaded, .. }) = self.conflict.take() {
            let world = loaded.world.clone();
            let editor = loaded.editor();
            document.reload(loaded, world, editor, true);
            self.behind = false;
        }
    }

    /// Looks at the files, and takes in what has finished. Not to be called during a stroke.
    pub fn update(&mut self, document: &mut Document, now: f64) -> Option<Outcome> {
        if let Some(result) = finished(&mut self.saving) {
            let outcome = result.map_or_else(Outcome::SaveFailed, |saved| self.after_save(document, saved));
            if self.behind {
                self.reload(document);
            }
            return Some(outcome);
        }
        if let Some(result) = finished(&mut self.loading) {
            return self.after_load(document, result);
        }
        if now >= self.next_poll && !self.is_saving() && !self.is_loading() {
            self.next_poll = now + POLL_INTERVAL;
            if self.watch.poll() {
                self.reload(document);
            }
        }
        None
    }

    fn after_save(&mut self, document: &mut Document, saved: Saved) -> Outcome {
        document.saved(saved.scene, saved.revision);
        self.watch = saved.watch;
        let names = saved.new_files.iter().filter_map(|file| Some(file.file_name()?.display().to_string()));
        Outcome::Saved(match names.collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => format!("Saved {}.", document.name()),
            names => format!("Saved {}. New beside it: {names}.", document.name()),
        })
    }

    fn after_load(
        &mut self,
        document: &mut Document,
        result: Result<(Scene, Parts), String>,
    ) -> Option<Outcome> {
        self.conflict = None;
        self.error = result.as_ref().err().cloned();
        let Ok((loaded, theirs)) = result else {
            // The cure may be a file that the last good scene never named.
            let beside = document.stored.path().into_iter().flat_map(siblings);
            self.watch.follow(document.stored.files().iter().cloned().chain(beside));
            return None;
        };
        self.watch.follow(loaded.files().iter().cloned());
        match merge(document, &loaded, theirs) {
            Ok(merged) => {
                let kept = if merged.has_unsaved_work { ", and kept your unsaved work" } else { "" };
                let notes: String = loaded.notes.iter().map(|note| format!("\nNote: {note}")).collect();
                document.reload(loaded, merged.world, merged.editor, !merged.has_unsaved_work);
                self.behind = false;
                Some(Outcome::Reloaded(format!("Reloaded {}{kept}.{notes}", document.name())))
            }
            Err(part) => {
                self.conflict = Some(Conflict { loaded, part });
                None
            }
        }
    }
}

fn finished<T>(job: &mut Option<JoinHandle<Result<T, SceneError>>>) -> Option<Result<T, String>> {
    Some(match job.take_if(|job| job.is_finished())?.join() {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err("sward hit a bug of its own; the terminal has the details".into()),
    })
}
