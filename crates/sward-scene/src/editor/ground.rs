//! The keys of the terrain and its layers. They say how images are read, so a change has the images read again.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use sward_runtime::{Terrain, World};
use toml_edit::{DocumentMut, Item, Table, Value};

use super::unsaved_paint::carried_over;
use super::values::{Values, inline_table};
use super::{EditError, Result, SceneEditor, SceneKey, ScenePart};
use crate::document::{self, Node, Text};
use crate::keys::{self, LAYER};
use crate::{Inputs, Scene, Store};

/// A layer's colour is no matter of its image, and is held in [`SceneEditor::colors`] alone.
const COLOR: &str = "color";

/// `[terrain]` and `[layers]`, and what they load as.
#[derive(Clone)]
pub(crate) struct Ground {
    /// `None` for a scene with no file.
    pub tables: Option<GroundTables>,
    /// What their paths are relative to.
    pub folder: PathBuf,
    /// With no paint that is not in an image.
    pub terrain: Terrain,
    pub inputs: Inputs,
    /// That of the scene that it came from.
    pub load: Arc<()>,
    /// Its address changes with each edit of a key. A save keeps it, though it may name new images.
    pub edition: Arc<()>,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct GroundTables {
    pub terrain: Values,
    /// In the terrain's order. A layer with no image yet has no values.
    pub layers: Vec<(String, Values)>,
}

impl GroundTables {
    pub fn of_text(text: &str) -> Option<Self> {
        let document = document::parse(text, keys::takes_paths).ok()?;
        let top = Node::root(document.as_table());
        let values = |node: Node<'_>| match node.json().ok()? {
            Json::Object(values) => Some(values),
            file => Some(Values::from_iter([("file".into(), file)])),
        };
        let mut layers = Vec::new();
        for layer in top.get("layers").map_or(Ok(Vec::new()), Node::entries).ok()? {
            let mut values = values(layer)?;
            values.remove(COLOR);
            layers.push((layer.key.into(), values));
        }
        Some(Self { terrain: values(top.get("terrain")?)?, layers })
    }

    pub fn layer(&self, name: &str) -> Option<&Values> {
        self.layers.iter().find(|(own, _)| own == name).map(|(_, values)| values)
    }

    /// A scene of nothing but the terrain and the layers that have images.
    fn text(&self) -> Result<String> {
        let mut layers = Table::new();
        for (name, values) in self.layers.iter().filter(|(_, values)| !values.is_empty()) {
            layers.insert(name, Value::InlineTable(inline_table(values)?).into());
        }
        let mut document = DocumentMut::new();
        document.insert("terrain", Item::Table(inline_table(&self.terrain)?.into_table()));
        document.insert("layers", Item::Table(layers));
        Ok(document.to_string())
    }
}

impl Ground {
    /// As the scene was last loaded or saved.
    pub fn of(scene: &Scene) -> Self {
        let saved = scene.saved.as_ref();
        Self {
            tables: scene.path().and_then(|_| GroundTables::of_text(&scene.inputs.text)),
            folder: scene.folder().into(),
            terrain: saved.map_or(&scene.world, |saved| &saved.world).terrain().clone(),
            inputs: Inputs { edits: Default::default(), ..scene.inputs.clone() },
            load: scene.inputs.edits.load.clone(),
            edition: scene.inputs.edits.edition.clone(),
        }
    }

    /// The next edition, with another list of layers.
    fn with_layers(&self, names: &[String]) -> Result<Self> {
        let mut ground = Self {
            terrain: self.terrain.with_layers(names.into())?,
            edition: Arc::default(),
            ..self.clone()
        };
        let before = self.terrain.layout();
        let images = names.iter().map_while(|name| self.inputs.layers.get(before.layer(name)?).cloned());
        ground.inputs.layers = images.collect();
        let was_cropped = |index: &usize| {
            before.layer(&names[*index]).is_some_and(|old| self.inputs.cropped.layers.contains(&old))
        };
        ground.inputs.cropped.layers = (0..names.len()).filter(was_cropped).collect();
        if let Some(tables) = &mut ground.tables {
            let values = |name: &String| (name.clone(), tables.layer(name).cloned().unwrap_or_default());
            tables.layers = names.iter().map(values).collect();
        }
        Ok(ground)
    }
}

/// The ranges start from the terrain's own.
pub fn terrain_keys(mut keys: Vec<SceneKey>, world: &World) -> Vec<SceneKey> {
    for key in keys.iter_mut().filter(|key| matches!(key.name, "height_range" | "height_limits")) {
        key.example = json!(world.terrain().layout().settings().height_range);
    }
    keys
}

/// The keys of an image come with its file.
pub fn layer_keys(mut keys: Vec<SceneKey>, values: &Values) -> Vec<SceneKey> {
    keys.retain(|key| values.contains_key("file") || key.name == "file" || key.name == COLOR);
    keys
}

impl SceneEditor {
    pub(super) fn ground_values(&self, part: &ScenePart) -> Values {
        let tables = self.ground.tables.as_ref();
        let Some(name) = part.name() else {
            return tables.map(|tables| tables.terrain.clone()).unwrap_or_default();
        };
        let mut values = tables.and_then(|tables| tables.layer(name)).cloned().unwrap_or_default();
        values.extend(self.colors.layers.get(name).map(|color| (COLOR.into(), color_value(*color))));
        values
    }

    pub(super) fn replace_ground(
        &mut self,
        world: &mut World,
        part: &ScenePart,
        old: &Values,
        mut new: Values,
    ) -> Result<()> {
        if let Some(name) = part.name() {
            let color = new.remove(COLOR);
            if old.get(COLOR) != color.as_ref() {
                return self.set_color(name, color);
            }
        }
        let tables = self.ground.tables.clone().filter(|_| self.ground.folder == self.folder);
        let mut tables = tables.ok_or_else(|| {
            EditError::new("the terrain has no images of its own yet; save the scene first")
        })?;
        let table = match part.name() {
            None => &mut tables.terrain,
            Some(name) => {
                let layer = tables.layers.iter_mut().find(|(own, _)| own == name);
                &mut layer
                    .ok_or_else(|| {
                        EditError::new(format_args!(
                            "the {part} is not in the file yet; save the scene first"
                        ))
                    })?
                    .1
            }
        };
        // The other keys stay as they are spelt.
        table.retain(|key, _| new.contains_key(key));
        table.extend(new.into_iter().filter(|(key, value)| old.get(key) != Some(value)));
        if Some(&tables) == self.ground.tables.as_ref() {
            return Ok(());
        }

        let names = world.terrain().layout().settings().layers.clone();
        let ground = self.load(tables)?.with_layers(&names)?;
        let terrain =
            carried_over(&self.ground.terrain.with_layers(names)?, world.terrain(), &ground.terrain)?;
        world.set_terrain(terrain, world.flora().clone())?;
        self.colors.image.clone_from(&ground.inputs.colors.image);
        self.ground = Arc::new(ground);
        Ok(())
    }

    fn load(&self, tables: GroundTables) -> Result<Ground> {
        let text = Text { text: tables.text()?, crlf: false, note: None };
        let loaded = Scene::from_text(text, &Store::disk(), &self.folder.join("scene"));
        let mut ground = Ground::of(&loaded.map_err(|error| EditError::new(error.message()))?);
        ground.inputs.files.remove(0);
        ground.tables = Some(tables);
        ground.load = self.ground.load.clone();
        Ok(ground)
    }

    fn set_color(&mut self, layer: &str, color: Option<Json>) -> Result<()> {
        let table =
            [("file".into(), json!("unread"))].into_iter().chain(color.map(|color| (COLOR.into(), color)));
        let read = LAYER.read(Node::root(&inline_table(&table.collect())?.into_table()))?;
        match read.color {
            Some(color) => self.colors.layers.insert(layer.into(), color),
            None => self.colors.layers.remove(layer),
        };
        Ok(())
    }

    pub(super) fn set_layers(&mut self, world: &mut World, names: Vec<String>) -> Result<()> {
        let mut ground = self.ground.with_layers(&names)?;
        // By default the finest layer decides the detail, and it may be the one that goes.
        let detail = ground.terrain.layout().settings().detail;
        if let Some(tables) = ground.tables.as_mut().filter(|_| detail > 1) {
            tables.terrain.insert("detail".into(), detail.into());
        }
        world.set_terrain(world.terrain().with_layers(names)?, world.flora().clone())?;
        self.ground = Arc::new(ground);
        Ok(())
    }
}

/// With the fewest digits that read back the same.
fn color_value(color: [f32; 3]) -> Json {
    json!(color.map(|channel| channel.to_string().parse::<f64>().unwrap_or_default()))
}
