//! The oracle: a world's plants, baked anew and drawn as one ordinary entity each.

use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::VisibilityRange;
use bevy::image::{ImageAddressMode, ImageSampler};
use bevy::light::NotShadowCaster;
use bevy::math::DVec3;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy::render::render_resource::{Face, TextureFormat};
use bevy_sward::sward_runtime::{BakeSettings, Region, Variety};
use bevy_sward::{PlantMeshes, sward_mesh as mesh};

use crate::stage::{Picture, Stage};

pub type Parts = Vec<(Handle<Mesh>, Handle<StandardMaterial>)>;

/// The share of pixels that may differ. Positions are rounded in another order, which moves a few edges.
const TOLERANCE: f64 = 0.002;

/// Compares a camera's picture of a world with that of its entities. `own` takes the place of every variety's meshes.
#[track_caller]
pub fn assert_matches(stage: &mut Stage, sward: Entity, camera: Entity, own: Option<&Parts>) -> Picture {
    stage.settle(sward);
    let ours = stage.picture(camera);
    stage.insert(sward, Visibility::Hidden);
    stage.steps(2);
    let bare = stage.picture(camera);
    let entities = spawn_entities(stage, sward, camera, own);
    stage.steps(4);
    let theirs = stage.picture(camera);
    stage.world_mut().despawn(entities);
    stage.insert(sward, Visibility::Inherited);

    let paths = [ours.keep("ours"), theirs.keep("entities")];
    assert!(theirs.difference(&bare) > 0.05, "few plants are in sight: {paths:?}");
    let difference = ours.difference(&theirs);
    println!("{:.4}% of the pixels differ", 100.0 * difference);
    assert!(difference < TOLERANCE, "{difference} of the pixels differ: {paths:?}");
    ours
}

/// Gives their parent.
pub fn spawn_entities(stage: &mut Stage, sward: Entity, camera: Entity, own: Option<&Parts>) -> Entity {
    let eye = stage.world().get::<Transform>(camera).unwrap().translation.as_dvec3();
    let world = stage.sward(sward).world().clone();
    let meshes = stage.world().get::<PlantMeshes>(sward).cloned().unwrap_or_default();
    let parent = stage.spawn((Transform::IDENTITY, Visibility::default()));
    for variety in world.flora().varieties() {
        let levels = own.map(|parts| vec![parts.clone()]).unwrap_or_else(|| {
            let lods = meshes.0[&variety.name].iter().take(variety.lod.len() + 1);
            let tinted =
                |lod: &mesh::Mesh| variety.color.map_or_else(|| lod.clone(), |color| lod.tinted(color));
            lods.map(|lod| parts_of(stage, &tinted(lod))).collect()
        });
        let reach = f64::from(variety.cull.unwrap()[1]);
        let mut settings = BakeSettings::default().with_varieties([variety.name.clone()]);
        settings.region = Some(Region::new((eye.xz() - reach).into(), (eye.xz() + reach).into()));
        for batch in world.bake(&settings).unwrap().map(Result::unwrap) {
            for instance in batch.instances() {
                let root = DVec3::from(batch.position(instance));
                let size = size_at(variety, instance.rank, root.distance(eye) as f32);
                let pose = Transform {
                    translation: root.as_vec3(),
                    rotation: Quat::from_array(instance.quaternion()).normalize(),
                    scale: Vec3::from(instance.scales()) * size,
                };
                for (lod, parts) in levels.iter().enumerate().filter(|_| size > 0.0) {
                    for (mesh, material) in parts.clone() {
                        let plant = (ChildOf(parent), pose, Mesh3d(mesh), MeshMaterial3d(material));
                        (stage.world_mut().commands().spawn(plant))
                            .insert_if(NotShadowCaster, || variety.bounds[1][1] <= 0.8)
                            .insert_if(range_of(variety, lod), || levels.len() > 1);
                    }
                }
            }
        }
    }
    stage.world_mut().flush();
    parent
}

/// As the manual has it: a plant shrinks, and is gone where its rank's turn comes.
fn size_at(variety: &Variety, rank: u8, distance: f32) -> f32 {
    let [start, end] = variety.cull.unwrap();
    let gone = end.lerp(start, f32::from(rank) / 256.0);
    ((gone - distance) / ((end - start) / 4.0).max(end / 20.0)).clamp(0.0, 1.0)
}

/// A level comes in from its distance to 20% beyond.
fn range_of(variety: &Variety, lod: usize) -> VisibilityRange {
    let margin = |start: f32| start..1.2 * start;
    VisibilityRange {
        start_margin: margin(lod.checked_sub(1).map_or(0.0, |before| variety.lod[before])),
        end_margin: margin(variety.lod.get(lod).copied().unwrap_or(1e6)),
        use_aabb: false,
    }
}

fn parts_of(stage: &mut Stage, plant: &mesh::Mesh) -> Parts {
    let part = |part: &mesh::Part| {
        let vertices = || part.vertices().iter();
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(
                Mesh::ATTRIBUTE_POSITION,
                Vec::from_iter(vertices().map(|it| it.position)),
            )
            .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, Vec::from_iter(vertices().map(|it| it.normal)))
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, Vec::from_iter(vertices().map(|it| it.color)))
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, Vec::from_iter(vertices().map(|it| it.uv)))
            .with_inserted_indices(Indices::U32(part.indices().into()));
        let cutoff = part.material().alpha_cutoff;
        let material = StandardMaterial {
            base_color_texture: part.material().texture.as_ref().map(|it| stage.add(image_of(it, cutoff))),
            alpha_mode: cutoff.map_or(AlphaMode::Opaque, AlphaMode::Mask),
            base_color: LinearRgba::from_f32_array(part.material().base_color).into(),
            cull_mode: if part.material().double_sided { None } else { Some(Face::Back) },
            perceptual_roughness: 1.0,
            reflectance: 0.0,
            ..default()
        };
        (stage.add(mesh), stage.add(material))
    };
    plant.parts().iter().map(part).collect()
}

fn image_of(texture: &mesh::Texture, cutoff: Option<f32>) -> Image {
    let levels = texture.mipmaps_to_draw(cutoff, 4096);
    let mut image =
        Image::new_target_texture(texture.width(), texture.height(), TextureFormat::Rgba8UnormSrgb, None);
    image.data = Some(levels.iter().flat_map(|level| level.pixels().to_vec()).collect());
    image.texture_descriptor.mip_level_count = levels.len() as u32;
    image.sampler = ImageSampler::linear();
    image.sampler.get_or_init_descriptor().set_address_mode(ImageAddressMode::Repeat);
    image
}
