//! Bevy's `StandardMaterial`, extended to take its vertices' places from sward's instances.

use bevy::asset::uuid_handle;
use bevy::mesh::{MeshVertexAttribute, MeshVertexBufferLayoutRef, VertexBufferLayout, VertexFormat};
use bevy::pbr::{ExtendedMaterial, MaterialExtension, MaterialExtensionKey, MaterialExtensionPipeline};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, FragmentState, RenderPipelineDescriptor, SpecializedMeshPipelineError,
};
use bevy::shader::{ShaderDefVal, ShaderRef};
use sward_render::{
    IMPOSTOR_WGSL, INSTANCE_LAYOUT, INSTANCE_WGSL, LEVELS_WGSL, TRAMPLE_WGSL, VARIATION_WGSL, WIND_WGSL,
};

use super::bindings;

const LIBRARY: Handle<Shader> = uuid_handle!("0b0a6a3e-5d0c-4d55-9a43-6f1f1c7c5a01");
const PLANT: Handle<Shader> = uuid_handle!("0b0a6a3e-5d0c-4d55-9a43-6f1f1c7c5a02");
const MESH: Handle<Shader> = uuid_handle!("0b0a6a3e-5d0c-4d55-9a43-6f1f1c7c5a03");
const IMPOSTOR: Handle<Shader> = uuid_handle!("0b0a6a3e-5d0c-4d55-9a43-6f1f1c7c5a04");

/// No mesh has it. The only way to refuse a mesh is to miss an attribute, and Bevy then logs that attribute's name.
const UNCOMPRESSED: MeshVertexAttribute = MeshVertexAttribute::new(
    "uncompressed vertices, which sward's plants need",
    0x5_3a2d,
    VertexFormat::Float32,
);

pub type PlantMaterial<E> = ExtendedMaterial<StandardMaterial, E>;

pub fn plugin(app: &mut App) {
    let library =
        [INSTANCE_WGSL, LEVELS_WGSL, WIND_WGSL, TRAMPLE_WGSL, IMPOSTOR_WGSL, VARIATION_WGSL].concat();
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    for (handle, name, source) in [
        (LIBRARY, "library", library.as_str()),
        (PLANT, "plant", include_str!("shaders/plant.wesl")),
        (MESH, "mesh", include_str!("shaders/mesh.wesl")),
        (IMPOSTOR, "impostor", include_str!("shaders/impostor.wesl")),
    ] {
        // Bevy makes the module's name, such as `bevy_sward::plant`, of this path.
        let shader = Shader::from_wesl(source.to_owned(), format!("embedded://bevy_sward/{name}.wesl"));
        shaders.insert(&handle, shader).expect("a UUID is always a valid id");
    }
    app.add_plugins((
        MaterialPlugin::<PlantMaterial<MeshExtension>>::default(),
        MaterialPlugin::<PlantMaterial<ImpostorExtension>>::default(),
    ));
}

/// Draws plants as meshes. The fragment shaders are Bevy's own.
#[derive(Asset, TypePath, AsBindGroup, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[bind_group_data(MeshExtension)]
pub struct MeshExtension {
    /// Whether the variety has more than one level. A shader that may discard loses the early depth test.
    pub cross_fades: bool,
}

impl From<&Self> for MeshExtension {
    fn from(extension: &Self) -> Self {
        *extension
    }
}

impl MaterialExtension for MeshExtension {
    // With this, Bevy binds the material in every pass, and never asks for a draw function that leaves it out.
    fn prepass_vertex_shader() -> ShaderRef {
        MESH.into()
    }

    fn specialize(
        _: &MaterialExtensionPipeline,
        pipeline: &mut RenderPipelineDescriptor,
        vertices: &MeshVertexBufferLayoutRef,
        key: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if !vertices.0.get_attribute_compression().is_empty() {
            vertices.0.get_layout(&[UNCOMPRESSED.at_shader_location(0)])?;
        }
        take_instances(pipeline, MESH);
        if key.bind_group_data.cross_fades {
            // Where a pass writes only depth, Bevy does not dither, and each level would leave holes in the other.
            let shader_defs = pipeline.vertex.shader_defs.clone();
            if shader_defs.contains(&"PREPASS_PIPELINE".into())
                && !shader_defs.contains(&"PREPASS_FRAGMENT".into())
            {
                pipeline.fragment = Some(FragmentState { shader: MESH, shader_defs, ..default() });
            }
            define(pipeline, "VISIBILITY_RANGE_DITHER".into());
        }
        Ok(())
    }
}

/// Draws plants as quads, with the pictures of a [`sward_mesh::Impostor`].
#[derive(Asset, TypePath, AsBindGroup, Clone, Debug, PartialEq)]
pub struct ImpostorExtension {
    #[uniform(100)]
    pub center: Vec3,
    #[uniform(100)]
    pub radii: Vec3,
    #[texture(101, dimension = "2d_array")]
    #[sampler(102)]
    pub colors: Handle<Image>,
    #[texture(103, dimension = "2d_array")]
    pub surfaces: Handle<Image>,
    #[texture(104, dimension = "2d_array")]
    pub sheets: Handle<Image>,
}

impl MaterialExtension for ImpostorExtension {
    fn specialize(
        _: &MaterialExtensionPipeline,
        pipeline: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialExtensionKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        take_instances(pipeline, IMPOSTOR);
        if let Some(fragment) = &mut pipeline.fragment {
            fragment.shader = IMPOSTOR;
        }
        define(pipeline, "VISIBILITY_RANGE_DITHER".into());
        define(pipeline, ShaderDefVal::UInt("IMPOSTOR_SAMPLES".into(), pipeline.multisample.count));
        Ok(())
    }
}

fn take_instances(pipeline: &mut RenderPipelineDescriptor, vertex_shader: Handle<Shader>) {
    pipeline.layout[bindings::GROUP] = bindings::layout();
    pipeline.vertex.shader = vertex_shader;
    pipeline.vertex.buffers.push(VertexBufferLayout {
        array_stride: INSTANCE_LAYOUT.array_stride,
        step_mode: INSTANCE_LAYOUT.step_mode,
        attributes: INSTANCE_LAYOUT.attributes.to_vec(),
    });
}

fn define(pipeline: &mut RenderPipelineDescriptor, definition: ShaderDefVal) {
    if let Some(fragment) = &mut pipeline.fragment {
        fragment.shader_defs.push(definition.clone());
    }
    pipeline.vertex.shader_defs.push(definition);
}
