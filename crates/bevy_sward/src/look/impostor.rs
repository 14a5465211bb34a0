//! An impostor as Bevy's assets: a quad, and three arrays of pictures.

use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureFormat};
use sward_mesh::{Impostor, Vertex};

use super::Part;
use super::convert::{matte, mesh_of, with_mipmaps};
use crate::render::ImpostorExtension;

/// The pixels along a side of each picture.
const SIZE: u32 = 64;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct ImpostorLook {
    pub quad: Part,
    pub pictures: ImpostorExtension,
}

impl ImpostorLook {
    pub fn bake(mesh: &sward_mesh::Mesh, server: &AssetServer) -> Self {
        let impostor = Impostor::bake(mesh, SIZE);
        let layers = Impostor::AZIMUTHS * Impostor::ELEVATIONS;
        let size = Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: layers };
        let array = |format: TextureFormat, pixels: &[u8]| {
            server.add(with_mipmaps(size, SIZE.ilog2() + 1, format, pixels.to_vec()))
        };
        let pictures = ImpostorExtension {
            center: impostor.center().into(),
            radii: impostor.radii().into(),
            colors: array(TextureFormat::Rgba8UnormSrgb, impostor.colors().as_flattened()),
            surfaces: array(TextureFormat::Rgba8Snorm, bytemuck::cast_slice(impostor.surfaces())),
            sheets: array(TextureFormat::Rgba8Snorm, bytemuck::cast_slice(impostor.sheets())),
        };
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]];
        let quad = mesh_of(&corners.map(|[x, y]| Vertex::new([x, y, 0.0], [0.0; 3])), &[0, 1, 2, 0, 2, 3]);
        // The shader dithers the cut-out itself. The mask only has Bevy run that shader for shadows too.
        let material = StandardMaterial { alpha_mode: AlphaMode::Mask(0.0), cull_mode: None, ..matte() };
        Self { quad: (server.add(quad), server.add(material)), pictures }
    }
}
