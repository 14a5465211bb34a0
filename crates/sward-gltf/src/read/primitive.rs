//! One glTF primitive as a part of a mesh.

use glam::{Mat3, Mat4, Vec2, Vec3};
use gltf::mesh::Mode;
use gltf::{Primitive, Semantic};
use sward_mesh::{Part, Vertex};

use super::resources::Resources;
use super::{Result, accessor, material};

/// None for a primitive with no triangles.
pub(super) fn read(
    primitive: &Primitive<'_>,
    transform: Mat4,
    resources: &mut Resources<'_>,
) -> Result<Option<Part>> {
    if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
        resources.note("its points and lines were left out");
        return Ok(None);
    }
    let (material, mapping) = material::read(&primitive.material(), resources)?;
    let positions = attribute::<3>(primitive, Semantic::Positions, resources)?.unwrap_or_default();
    let normals = attribute::<3>(primitive, Semantic::Normals, resources)?;
    let uvs = attribute::<2>(primitive, Semantic::TexCoords(mapping.set), resources)?;
    let colors = attribute::<4>(primitive, Semantic::Colors(0), resources)?;
    let lengths = [normals.as_ref().map(Vec::len), uvs.as_ref().map(Vec::len), colors.as_ref().map(Vec::len)];
    if lengths.into_iter().flatten().any(|len| len != positions.len()) {
        return Err("its attributes differ in length".into());
    }

    let for_normals = Mat3::from_mat4(transform).inverse().transpose();
    let mut vertices: Vec<Vertex> = (0..positions.len())
        .map(|i| Vertex {
            position: transform.transform_point3(positions[i].into()).into(),
            normal: normals
                .as_ref()
                .map_or(Vec3::Y, |n| (for_normals * Vec3::from(n[i])).normalize_or(Vec3::Y))
                .into(),
            uv: uvs
                .as_ref()
                .map_or(Vec2::ZERO, |uvs| mapping.transform.transform_point2(uvs[i].into()))
                .into(),
            color: colors.as_ref().map_or([1.0; 4], |colors| colors[i]),
        })
        .collect();
    let order: Vec<u32> = match primitive.indices() {
        Some(indices) => {
            accessor::read(&indices, resources)?.into_iter().map(|[index]| index as u32).collect()
        }
        None => (0..vertices.len() as u32).collect(),
    };
    if let Some(index) = order.iter().find(|&&index| index as usize >= vertices.len()) {
        return Err(format!("index {index} is past the last of {} vertices", vertices.len()));
    }
    let mut triangles: Vec<[u32; 3]> = match primitive.mode() {
        Mode::TriangleStrip => (order.windows(3).enumerate())
            .map(|(i, run)| if i % 2 == 0 { [run[0], run[1], run[2]] } else { [run[0], run[2], run[1]] })
            .collect(),
        Mode::TriangleFan => order.windows(2).skip(1).map(|edge| [edge[0], edge[1], order[0]]).collect(),
        _ => order.as_chunks().0.to_vec(),
    };
    if triangles.is_empty() {
        return Ok(None);
    }
    // A mirroring transform turns front faces into back faces.
    if transform.determinant() < 0.0 {
        triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    }
    let mut indices = triangles.concat();
    if normals.is_none() {
        vertices =
            triangles.iter().flat_map(|triangle| flat(triangle.map(|i| vertices[i as usize]))).collect();
        indices = (0..vertices.len() as u32).collect();
    }
    Part::new(vertices, indices, material).map(Some).map_err(|error| error.to_string())
}

fn attribute<const N: usize>(
    primitive: &Primitive<'_>,
    name: Semantic,
    resources: &Resources<'_>,
) -> Result<Option<Vec<[f32; N]>>> {
    let Some(accessor) = primitive.get(&name) else { return Ok(None) };
    // Only a colour may lack a component.
    if accessor.dimensions().multiplicity() < N.min(3) {
        return Err(format!("its {} has too few components", name.to_string()));
    }
    Ok(Some(
        accessor::read::<N>(&accessor, resources)?.into_iter().map(|value| value.map(|n| n as f32)).collect(),
    ))
}

/// glTF prescribes flat shading where there are no normals.
fn flat(corners: [Vertex; 3]) -> [Vertex; 3] {
    let [a, b, c] = corners.map(|corner| Vec3::from(corner.position));
    let normal = (b - a).cross(c - a).normalize_or(Vec3::Y).into();
    corners.map(|corner| Vertex { normal, ..corner })
}
