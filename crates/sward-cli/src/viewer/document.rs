//! The scene as it is being edited.

use std::mem;

use sward_files::{Scene, SceneEditor};
use sward_runtime::{Runtime, RuntimeSettings, World};

use super::compare::{Parts, shares_a_texture};
use super::history::{Direction, History, Other, OtherFoliage, Step};

pub struct Document {
    /// Its world is the one being edited.
    pub runtime: Runtime,
    pub editor: SceneEditor,
    /// The scene as it was last loaded or saved.
    pub stored: Scene,
    /// The revision that `stored` holds, if any does.
    stored_revision: Option<u64>,
    history: History,
    /// The step that further edits can still join.
    open: Option<Step>,
    revision: u64,
    last_revision: u64,
}

impl Document {
    pub fn new(scene: Scene, settings: RuntimeSettings) -> anyhow::Result<Self> {
        Ok(Self {
            runtime: Runtime::new(scene.world.clone(), settings)?,
            editor: scene.editor(),
            stored: scene,
            stored_revision: Some(0),
            history: History::default(),
            open: None,
            revision: 0,
            last_revision: 0,
        })
    }

    pub fn world(&self) -> &World {
        self.runtime.world()
    }

    /// Names the document's state: undo returns to an earlier number, and an edit takes a new one.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.stored_revision != Some(self.revision)
    }

    /// What the title and the prompts call it.
    pub fn name(&self) -> String {
        let file = self.stored.path().and_then(|path| path.file_name());
        file.map_or("the built-in scene".into(), |name| name.display().to_string())
    }

    /// Makes an edit, which must change nothing if it fails. Those with one label are one step, until
    /// [`Document::end_step`].
    pub fn edit<T, E>(
        &mut self,
        label: &str,
        edit: impl FnOnce(&mut SceneEditor, &mut World) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.open.as_ref().is_none_or(|step| step.label != label) {
            self.end_step();
            self.open = Some(self.step_from_here(label));
            self.runtime.world_mut().edit_foliage(|foliage, _| foliage.begin_stroke());
        }
        let outcome = edit(&mut self.editor, self.runtime.world_mut());
        if outcome.is_ok() {
            self.revise();
        }
        outcome
    }

    fn revise(&mut self) {
        self.last_revision += 1;
        self.revision = self.last_revision;
    }

    fn step_from_here(&self, label: &str) -> Step {
        let checkpoint = self.world().checkpoint();
        let other = Other { checkpoint, editor: self.editor.clone(), foliage: OtherFoliage::Same };
        Step { label: label.into(), other, revision: self.revision, has_own_terrain: false }
    }

    /// Puts the open step in the history, if it has changed anything.
    pub fn end_step(&mut self) {
        let Some(mut step) = self.open.take() else { return };
        if self.runtime.world_mut().edit_foliage(|foliage, _| foliage.end_stroke()) {
            step.other.foliage = OtherFoliage::AStrokeAway;
        } else if self.world().is_at(&step.other.checkpoint) && self.editor.is_like(&step.other.editor) {
            self.revision = step.revision;
            return;
        }
        self.record(step);
    }

    fn record(&mut self, mut step: Step) {
        step.has_own_terrain = !shares_a_texture(step.other.checkpoint.terrain(), self.world().terrain());
        self.history.push(step);
    }

    /// What undo or redo would do.
    pub fn next_step(&self, direction: Direction) -> Option<&str> {
        let open = self.open.as_ref().filter(|_| direction == Direction::Undo);
        open.or(self.history.next(direction)).map(|step| step.label.as_str())
    }

    /// Undoes or redoes one step, if there is one.
    pub fn step(&mut self, direction: Direction) {
        self.end_step();
        let Some(Step { other, revision, .. }) = self.history.step(direction) else { return };
        let world = self.runtime.world_mut();
        let checkpoint = mem::replace(&mut other.checkpoint, world.checkpoint());
        world.restore(&checkpoint);
        match &mut other.foliage {
            OtherFoliage::Same => {}
            OtherFoliage::AStrokeAway if direction == Direction::Undo => {
                _ = world.edit_foliage(|foliage, _| foliage.undo())
            }
            OtherFoliage::AStrokeAway => _ = world.edit_foliage(|foliage, _| foliage.redo()),
            OtherFoliage::Whole(whole) => world.edit_foliage(|foliage, _| mem::swap(foliage, whole)),
        }
        mem::swap(&mut other.editor, &mut self.editor);
        mem::swap(revision, &mut self.revision);
        self.editor.catch_up(&self.stored);
    }

    /// Takes the scene that a save has made of some revision.
    pub fn saved(&mut self, stored: Scene, revision: u64) {
        self.stored = stored;
        self.stored_revision = Some(revision);
        self.editor.catch_up(&self.stored);
    }

    /// Puts what was loaded in place of the world, as a step that can be undone, unless the two are the same.
    pub fn reload(&mut self, stored: Scene, world: World, editor: SceneEditor, is_stored: bool) {
        self.end_step();
        let mut step = self.step_from_here("the reload");
        let changed = Parts::between((self.world(), &self.editor), (&world, &editor));
        if changed.any() {
            let own = self.runtime.world_mut();
            own.restore(&world.checkpoint());
            if changed.foliage {
                let foliage = own.edit_foliage(|foliage, _| mem::replace(foliage, world.foliage().clone()));
                step.other.foliage = OtherFoliage::Whole(Box::new(foliage));
            }
            self.record(step);
            self.revise();
        }
        if is_stored {
            self.stored_revision = Some(self.revision);
        } else if Parts::between_scenes(&self.stored, &stored).any() {
            self.stored_revision = None;
        }
        self.stored = stored;
        self.editor = editor;
    }
}
