//! An impostor as Bevy's assets: a quad, and three arrays of pictures.

use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureFormat};
use sward_mesh::Impostor;

use super::Part;
use super::convert::{matte, mesh_of, with_mipmaps};
use crate::render::ImpostorExtension;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ImpostorLook {
    pub quad: Part,
    pub pictures: ImpostorExtension,
}

impl ImpostorLook {
    pub fn bake(mesh: &sward_mesh::Mesh, server: &AssetServer) -> Self {
        let impostor = Impostor::bake(mesh, Impostor::USUAL_SIZE);
        let side = impostor.size();
        let layers = Impostor::AZIMUTHS * Impostor::ELEVATIONS;
        let size = Extent3d { width: side, height: side, depth_or_array_layers: layers };
        let array = |format: TextureFormat, pixels: &[u8]| {
            server.add(with_mipmaps(size, side.ilog2() + 1, format, pixels.to_vec()))
        };
        let pictures = ImpostorExtension {
            center: impostor.center().into(),
            radii: impostor.radii().into(),
            colors: array(TextureFormat::Rgba8UnormSrgb, impostor.colors().as_flattened()),
            surfaces: array(TextureFormat::Rgba8Snorm, bytemuck::cast_slice(impostor.surfaces())),
            sheets: array(TextureFormat::Rgba8Snorm, bytemuck::cast_slice(impostor.sheets())),
        };
        let (corners, indices) = Impostor::quad();
        let quad = mesh_of(&corners, &indices);
        // The shader dithers the cut-out itself. The mask only has Bevy run that shader for shadows too.
        let material = StandardMaterial { alpha_mode: AlphaMode::Mask(0.0), cull_mode: None, ..matte() };
        Self { quad: (server.add(quad), server.add(material)), pictures }
    }
}
