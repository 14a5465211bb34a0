//! Turns sward's meshes into Bevy's assets, off the frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use bevy::asset::RenderAssetUsages;
use bevy::image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, Face, TextureDimension, TextureFormat};
use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task};
use sward_mesh::{Material, Texture, Vertex};

use super::{ImpostorLook, Look, Looks, PlantMeshes, Varieties};

/// Pixels along a texture's side. Every device with compute shaders takes this many.
const LARGEST_TEXTURE: u32 = 8192;

/// All that a converted look depends on. Varieties with equal sources share their assets.
#[derive(Clone, PartialEq)]
struct Source {
    meshes: Vec<Arc<sward_mesh::Mesh>>,
    tint: Option<[f32; 3]>,
    has_impostor: bool,
}

type ByVariety = BTreeMap<String, (Source, Look)>;

impl Source {
    /// Unlike `==`, it never looks into a mesh.
    fn is(&self, other: &Self) -> bool {
        let meshes = |source: &Self| Vec::from_iter(source.meshes.iter().map(Arc::as_ptr));
        (self.tint, self.has_impostor) == (other.tint, other.has_impostor) && meshes(self) == meshes(other)
    }
}

/// The looks that an entity's [`PlantMeshes`] have become.
#[derive(Component, Default)]
pub(super) struct Converted {
    looks: ByVariety,
    task: Option<Task<ByVariety>>,
    /// Whether the sources may have changed since the last task started.
    is_outdated: bool,
}

impl Converted {
    pub fn get(&self, variety: &str) -> Option<&Look> {
        self.looks.get(variety).map(|(_, look)| look)
    }

    pub fn is_busy(&self) -> bool {
        self.task.is_some()
    }

    fn is_made_of(&self, sources: &[(String, Source)]) -> bool {
        let is_known =
            |(name, source): &(String, Source)| self.looks.get(name).is_some_and(|it| it.0.is(source));
        sources.len() == self.looks.len() && sources.iter().all(is_known)
    }
}

/// It marks `Converted` as changed whenever anything that a variety's look depends on has.
pub(super) fn convert(
    entities: Query<(Entity, Ref<Varieties>, Option<Ref<PlantMeshes>>, Option<Ref<Looks>>, &mut Converted)>,
    mut lost_meshes: RemovedComponents<PlantMeshes>,
    mut lost_looks: RemovedComponents<Looks>,
    server: Res<AssetServer>,
) {
    let bereft = Vec::from_iter(lost_meshes.read().chain(lost_looks.read()));
    for (entity, varieties, meshes, looks, mut converted) in entities {
        if varieties.is_changed()
            || meshes.as_ref().is_some_and(Ref::is_changed)
            || looks.as_ref().is_some_and(Ref::is_changed)
            || bereft.contains(&entity)
        {
            converted.is_outdated = true;
        }
        if let Some(looks) = converted.bypass_change_detection().task.as_mut().and_then(check_ready) {
            converted.looks = looks;
            converted.task = None;
        }
        // A running task is left to finish, or a variety that changes in every frame would never be seen.
        if !converted.is_outdated || converted.is_busy() {
            continue;
        }
        converted.is_outdated = false;
        let sources = sources(&varieties, meshes.as_deref(), looks.as_deref());
        if !converted.is_made_of(&sources) {
            let known = converted.looks.values().cloned().collect();
            let converter = Converter { server: server.clone(), known, textures: Vec::new() };
            converted.task =
                Some(AsyncComputeTaskPool::get().spawn(async { converter.convert_all(sources) }));
        }
    }
}

/// For the varieties to which the game has given no look.
fn sources(
    varieties: &Varieties,
    meshes: Option<&PlantMeshes>,
    looks: Option<&Looks>,
) -> Vec<(String, Source)> {
    (varieties.0.iter())
        .filter(|variety| looks.is_none_or(|looks| looks.get(&variety.name).is_none()))
        .filter_map(|variety| {
            let source = Source {
                meshes: meshes?.0.get(&variety.name).filter(|meshes| !meshes.is_empty())?.clone(),
                tint: sward_scene::tint_of(variety),
                has_impostor: variety.impostor.is_some(),
            };
            Some((variety.name.clone(), source))
        })
        .collect()
}

struct Converter {
    server: AssetServer,
    known: Vec<(Source, Look)>,
    /// Each with the cutoff that its mipmaps were made for.
    textures: Vec<(Arc<Texture>, Option<f32>, Handle<Image>)>,
}

impl Converter {
    fn convert_all(mut self, sources: Vec<(String, Source)>) -> ByVariety {
        let convert = |(name, source): (String, Source)| {
            let known = self.known.iter().find(|(known, _)| *known == source).map(|(_, look)| look.clone());
            let look = known.unwrap_or_else(|| self.look(&name, &source));
            (name, (source, look))
        };
        sources.into_iter().map(convert).collect()
    }

    fn look(&mut self, name: &str, source: &Source) -> Look {
        if let Err(error) = sward_mesh::decode_textures(source.meshes.iter().map(Arc::as_ref)) {
            error!("{name:?} is not drawn: {error}");
            return Look::default();
        }
        let mut look = Look::default();
        for (lod, mesh) in source.meshes.iter().enumerate() {
            let tinted = source.tint.map(|tint| mesh.tinted(tint));
            let mesh = tinted.as_ref().unwrap_or(mesh);
            if lod == 0 && source.has_impostor {
                look.impostor = Some(ImpostorLook::bake(mesh, &self.server));
            }
            let parts = mesh.parts().iter().filter(|part| !part.indices().is_empty());
            look = look.with_lod(parts.map(|part| {
                let material = self.material(part.material());
                (self.server.add(mesh_of(part.vertices(), part.indices())), self.server.add(material))
            }));
        }
        self.known.push((source.clone(), look.clone()));
        look
    }

    fn material(&mut self, material: &Material) -> StandardMaterial {
        let cutoff = material.alpha_cutoff;
        StandardMaterial {
            base_color: LinearRgba::from_f32_array(material.base_color).into(),
            base_color_texture: material.texture.as_ref().map(|texture| self.texture(texture, cutoff)),
            alpha_mode: cutoff.map_or(AlphaMode::Opaque, AlphaMode::Mask),
            // `double_sided` would turn a back face's normal round, and grass would be dark from behind.
            cull_mode: (!material.double_sided).then_some(Face::Back),
            ..matte()
        }
    }

    fn texture(&mut self, texture: &Arc<Texture>, cutoff: Option<f32>) -> Handle<Image> {
        let known = self.textures.iter().find(|known| Arc::ptr_eq(&known.0, texture) && known.1 == cutoff);
        known.map(|(_, _, image)| image.clone()).unwrap_or_else(|| {
            let image = self.server.add(image_of(&texture.mipmaps_to_draw(cutoff, LARGEST_TEXTURE)));
            self.textures.push((texture.clone(), cutoff, image.clone()));
            image
        })
    }
}

/// A scene's materials say nothing of gloss, and are lit diffusely everywhere else.
pub(crate) fn matte() -> StandardMaterial {
    StandardMaterial { perceptual_roughness: 1.0, reflectance: 0.0, ..default() }
}

pub(super) fn mesh_of(vertices: &[Vertex], indices: &[u32]) -> Mesh {
    fn each<T>(vertices: &[Vertex], field: fn(&Vertex) -> T) -> Vec<T> {
        vertices.iter().map(field).collect()
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, each(vertices, |vertex| vertex.position))
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, each(vertices, |vertex| vertex.normal))
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, each(vertices, |vertex| vertex.uv))
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, each(vertices, |vertex| vertex.color))
        .with_inserted_indices(Indices::U32(indices.to_vec()))
}

fn image_of(mipmaps: &[Texture]) -> Image {
    let size = Extent3d { width: mipmaps[0].width(), height: mipmaps[0].height(), depth_or_array_layers: 1 };
    let pixels = Vec::from_iter(mipmaps.iter().map(Texture::pixels)).concat();
    let mut sampler = ImageSamplerDescriptor::linear();
    sampler.set_address_mode(ImageAddressMode::Repeat);
    let image = with_mipmaps(size, mipmaps.len() as u32, TextureFormat::Rgba8UnormSrgb, pixels);
    Image { sampler: ImageSampler::Descriptor(sampler), ..image }
}

/// `pixels` holds each layer in turn, with all of its levels.
pub(super) fn with_mipmaps(size: Extent3d, levels: u32, format: TextureFormat, pixels: Vec<u8>) -> Image {
    let mut image = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    image.texture_descriptor.mip_level_count = levels;
    image.data = Some(pixels);
    image.sampler = ImageSampler::linear();
    image
}
