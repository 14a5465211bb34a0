//! Adding parts to a scene, and removing them.

use serde_json::json;
use sward_mesh::Mesh;
use sward_runtime::{Bounds, GrassType, Path, PlacementSettings, Scale, Variety, World};

use super::values::{self, Values};
use super::varieties::rounded;
use super::{EditError, Result, SceneEditor, ScenePart, exclusions};

/// Adding. Each returns the new part. An exclusion is added by [`World::add_exclusion`].
impl SceneEditor {
    /// Adds a layer with no paint. Its key `file` can give it an image, or a save writes one.
    pub fn add_layer(&mut self, world: &mut World, name: &str) -> Result<ScenePart> {
        let part = unused(world, ScenePart::Layer(name.into()))?;
        let mut layers = world.terrain().layout().settings().layers.clone();
        layers.push(name.into());
        self.set_layers(world, layers).map(|()| part)
    }

    /// Adds a named mask.
    pub fn add_mask(&mut self, world: &mut World, name: &str, expression: &str) -> Result<ScenePart> {
        let part = unused(world, ScenePart::Mask(name.into()))?;
        world.set_flora(world.flora().clone().with_mask(name, expression))?;
        Ok(part)
    }

    /// Adds a path.
    pub fn add_path(&mut self, world: &mut World, name: &str, path: Path) -> Result<ScenePart> {
        let part = unused(world, ScenePart::Path(name.into()))?;
        world.set_path(name, path)?;
        Ok(part)
    }

    /// Adds a grass type with a full mask and no varieties.
    pub fn add_grass(&mut self, world: &mut World, name: &str) -> Result<ScenePart> {
        let part = unused(world, ScenePart::Grass(name.into()))?;
        world.set_flora(world.flora().clone().with_grass(GrassType::new(name)))?;
        Ok(part)
    }

    /// Adds a variety to a grass type, or with `None` one to place by hand. `mesh` is a value of that key. The variety's
    /// spacing and distances suit the mesh's size.
    pub fn add_variety(
        &mut self,
        world: &mut World,
        grass: Option<&str>,
        name: &str,
        mesh: &str,
    ) -> Result<ScenePart> {
        let part = unused(world, ScenePart::Variety(name.into()))?;
        // The distances only say how many levels to read.
        let keys = [("name", json!(name)), ("mesh", json!(mesh)), ("lod", json!([1, 2]))];
        let keys: Values = keys.into_iter().map(|(key, value)| (key.into(), value)).collect();
        let loaded = self.load_meshes(&values::read_one(world, "foliage_variety", keys)?)?;
        let mut variety = suited(name, Mesh::bounds_around(&loaded.meshes), grass.is_some());
        variety.lod.truncate(loaded.meshes.len() - 1);
        if mesh.starts_with("builtin:") {
            variety.placement.scale = Scale::Uniform([0.8, 1.3]);
        }

        let mut flora = world.flora().clone();
        let list = match grass {
            None => Some(&mut flora.foliage),
            Some(grass) => flora.grass.iter_mut().find(|own| own.name == grass).map(|own| &mut own.varieties),
        };
        let missing =
            || EditError::new(format_args!("there is no grass type {:?}", grass.unwrap_or_default()));
        list.ok_or_else(missing)?.push(variety);
        world.set_flora(flora)?;
        self.keep_meshes(name, loaded);
        Ok(part)
    }

    /// Removes a part, unless another one uses it. A grass type takes its varieties along, and a variety its
    /// hand-placed plants and the exclusions that apply to it alone.
    pub fn remove(&mut self, world: &mut World, part: &ScenePart) -> Result<()> {
        if !part.is_in(world) {
            return Err(EditError::new(format_args!("there is no {part}")));
        }
        let in_use =
            |cause: EditError| EditError::new(format_args!("the {part} is in use. Without it, {cause}"));
        let mut flora = world.flora().clone();
        match part {
            ScenePart::Top | ScenePart::Terrain => {
                return Err(EditError::new(format_args!("the {part} cannot be removed")));
            }
            ScenePart::Exclusion(id) => {
                world.remove_exclusion(*id);
                return Ok(());
            }
            ScenePart::Layer(name) => {
                let layers = world.terrain().layout().settings().layers.iter().filter(|own| *own != name);
                self.set_layers(world, layers.cloned().collect()).map_err(in_use)?;
                self.colors.layers.remove(name);
                return Ok(());
            }
            ScenePart::Path(name) if world.exclusions().any(|(_, own, _)| own.path_name() == Some(name)) => {
                return Err(EditError::new(format_args!("the {part} is in use: an exclusion runs along it")));
            }
            ScenePart::Path(name) => drop(flora.paths.remove(name)),
            ScenePart::Mask(name) => drop(flora.masks.remove(name)),
            ScenePart::Grass(name) => flora.grass.retain(|own| own.name != *name),
            ScenePart::Variety(name) => {
                let lists =
                    flora.grass.iter_mut().map(|grass| &mut grass.varieties).chain([&mut flora.foliage]);
                lists.for_each(|list| list.retain(|own| own.name != *name));
            }
        }
        world.set_flora(flora).map_err(|error| in_use(error.into()))?;
        exclusions::forget_varieties(world);
        if let ScenePart::Variety(name) = part {
            world.edit_foliage(|foliage, _| foliage.remove_variety(name));
        }
        self.meshes.retain(|name, _| world.flora().varieties().any(|variety| variety.name == *name));
        Ok(())
    }
}

/// Fails unless a part can be given this name.
pub fn unused(world: &World, part: ScenePart) -> Result<ScenePart> {
    if part.name() == Some("") {
        return Err(EditError::new("a name must not be empty"));
    }
    if part.is_in(world) {
        return Err(EditError::new(format_args!("there is a {part} already")));
    }
    Ok(part)
}

/// Larger plants stand farther apart, and are seen from farther off. Tall ones stand upright.
fn suited(name: &str, [min, max]: Bounds, is_grown: bool) -> Variety {
    let width = f64::from((max[0] - min[0]).max(max[2] - min[2]));
    let height = f64::from(max[1] - min[1]);
    let size = width.max(height);
    let spacing = rounded(width.max(size / 2.0).clamp(0.3, 800.0));
    let mut placement = if is_grown {
        PlacementSettings::with_density(rounded(0.3 / (spacing * spacing)).max(1e-6))
    } else {
        PlacementSettings::with_min_distance(spacing)
    };
    if height > 3.0 {
        placement.align = 0.0;
    }
    let tens = |metres: f64| ((metres / 10.0).ceil() * 10.0) as f32;
    let cull = (200.0 * size).clamp(80.0, 2000.0);
    let mut variety = Variety::new(name).with_placement(placement).with_cull(tens(0.75 * cull), tens(cull));
    variety.lod = vec![tens(0.06 * cull), tens(0.15 * cull)];
    variety.with_bounds([min, max])
}
