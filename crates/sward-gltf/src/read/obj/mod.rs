//! Reads a Wavefront OBJ file, with the materials of its MTL files.

mod libraries;
mod material;
mod text;

use std::cell::Cell;
use std::collections::hash_map::{Entry, HashMap};
use std::io::Read;

use glam::{Affine2, Vec2, Vec3};
use sward_mesh::{Material, Part, Vertex, srgb_to_linear};

use super::shape::{Size, flat_shaded};
use super::{Reading, Result, levels};
use libraries::Libraries;

/// Cutting a concave face into triangles takes time by the square of its corners.
const MAX_FACE_CORNERS: usize = 4096;

/// Each part, with its level of detail if its name gives one.
pub fn read(text: &str, reading: &mut Reading) -> Result<Vec<(Option<u32>, Part)>> {
    let text = text::plain(text);
    measure(&text)?;
    if text.lines().any(|line| line == text::NO_FACE) {
        reading.note("its points and lines were left out");
    }
    let Libraries { materials: sources, places } = Libraries::read(&text, reading);
    let models = parse(&text, places)?;
    let mut plain = Material::default();
    plain.double_sided = true;
    let mut materials = HashMap::from([(None, (plain, Affine2::IDENTITY))]);
    let mut parts = Vec::new();
    for model in models.into_iter().filter(|model| !model.mesh.indices.is_empty()) {
        let (material, mapping) = match materials.entry(model.mesh.material_id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let source = &sources[new.key().unwrap_or_default()];
                let read = material::read(source, reading);
                new.insert(read.map_err(|cause| format!("material {:?}: {cause}", source.material.name))?)
            }
        };
        parts.push((levels::named(&model.name), part(&model.mesh, material, *mapping, reading)?));
    }
    Ok(parts)
}

/// Checks that the text is OBJ, that its faces name what exists, and that it is within the limits.
fn measure(text: &str) -> Result<()> {
    if !text.lines().any(|line| line.starts_with("v ")) {
        return Err("it is not glTF, GLB or OBJ, which are the mesh formats that sward reads".into());
    }
    let mut size = Size::default();
    // The positions, texture coordinates and normals so far, in the order in which a corner names them.
    let mut counts = [0_u64; 3];
    for (line, number) in text::own_lines(text).zip(1_u64..) {
        match line.split_once(' ') {
            Some(("v", _)) => counts[0] += 1,
            Some(("vt", _)) => counts[1] += 1,
            Some(("vn", _)) => counts[2] += 1,
            Some(("f", face)) => {
                let triangles = corners(face, counts).map_err(|cause| format!("line {number}: {cause}"))? - 2;
                size.add(3 * triangles, triangles, 1)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// Counts a face's corners, and checks their indices, which `tobj` would overflow on.
fn corners(face: &str, counts: [u64; 3]) -> Result<usize> {
    let corners = face.split_whitespace().count();
    if !(3..=MAX_FACE_CORNERS).contains(&corners) {
        return Err(format!("a face must have from 3 to {MAX_FACE_CORNERS} corners"));
    }
    for (index, count) in face.split_whitespace().flat_map(|corner| corner.split('/').zip(counts)) {
        // `tobj` passes over the indices of a list that is empty.
        let allowed = if count == 0 { 0..=u64::from(u32::MAX) } else { 1..=count };
        if index
            .parse()
            .is_ok_and(|index: i64| !allowed.contains(&index.unsigned_abs()) || index < 0 && count == 0)
        {
            return Err(format!("a face has the index {index}, but its list has {count} entries"));
        }
    }
    Ok(corners)
}

/// `places` gives the number that a model has for each name of a material.
fn parse(text: &str, places: HashMap<String, usize>) -> Result<Vec<tobj::Model>> {
    let options = tobj::LoadOptions {
        single_index: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    // An added first line makes `tobj` ask for the places before any face, and later lines get none.
    let places = Cell::new(places);
    let mut lines = b"mtllib all\n".chain(text.as_bytes());
    let loaded = tobj::load_obj_buf(&mut lines, &options, |_| Ok((Vec::new(), places.take())));
    let lines_read = || text::own_lines(&text[..text.len() - lines.get_ref().1.len()]).count();
    Ok(loaded.map_err(|error| format!("line {}: {error}", lines_read()))?.0)
}

fn part(mesh: &tobj::Mesh, material: &Material, mapping: Affine2, reading: &mut Reading) -> Result<Part> {
    let positions = mesh.positions.as_chunks::<3>().0;
    let mut vertices: Vec<Vertex> =
        positions.iter().map(|&position| Vertex::new(position, Vec3::Y.into())).collect();
    let uvs = mesh.texcoords.as_chunks::<2>().0;
    if uvs.len() == vertices.len() {
        for (vertex, &uv) in vertices.iter_mut().zip(uvs) {
            // OBJ measures from the image's bottom.
            let uv = mapping.transform_point2(uv.into());
            vertex.uv = [uv.x, 1.0 - uv.y];
        }
    } else if material.texture.is_some() {
        reading.note(&format!("some faces of the material {:?} have no texture coordinates", material.name));
    }
    // Scanners write bytes where modelling programs write shares.
    let full = if mesh.vertex_color.iter().any(|&channel| channel > 1.5) { 255.0 } else { 1.0 };
    for (vertex, color) in vertices.iter_mut().zip(mesh.vertex_color.as_chunks::<3>().0) {
        vertex.color[..3].copy_from_slice(&color.map(|channel| srgb_to_linear(channel / full)));
    }

    let mut triangles = triangles(mesh, positions);
    let normals = mesh.normals.as_chunks::<3>().0;
    if normals.len() == vertices.len() {
        for (vertex, &normal) in vertices.iter_mut().zip(normals) {
            vertex.normal = Vec3::from(normal).normalize_or(Vec3::Y).into();
        }
    } else {
        (vertices, triangles) = flat_shaded(&vertices, &triangles);
    }
    Part::new(vertices, triangles.into_flattened(), material.clone()).map_err(|error| error.to_string())
}

/// Cuts each face into triangles. A fan would fill in the notches of a concave leaf.
fn triangles(mesh: &tobj::Mesh, positions: &[[f32; 3]]) -> Vec<[u32; 3]> {
    if mesh.face_arities.is_empty() {
        return mesh.indices.as_chunks().0.to_vec();
    }
    let mut triangles = Vec::new();
    let mut earcut = earcut::Earcut::new();
    let mut cut: Vec<u32> = Vec::new();
    let mut rest = &mesh.indices[..];
    for &corners in &mesh.face_arities {
        let face;
        (face, rest) = rest.split_at(corners as usize);
        let point = |corner: usize| {
            Vec3::from(positions[face[corner] as usize]) - Vec3::from(positions[face[0] as usize])
        };
        let fan = || (2..face.len()).map(|corner| point(corner - 1).cross(point(corner)));
        let normal = fan().sum::<Vec3>().normalize_or_zero();
        cut.clear();
        if fan().any(|piece| piece.dot(normal) < 0.0) {
            let (right, up) = normal.any_orthonormal_pair();
            let flat = |corner: usize| Vec2::new(point(corner).dot(right), point(corner).dot(up)).to_array();
            earcut.earcut((0..face.len()).map(flat), &[], &mut cut);
        }
        if cut.is_empty() {
            cut.extend((2..corners).flat_map(|corner| [0, corner - 1, corner]));
        }
        triangles.extend(
            cut.as_chunks::<3>().0.iter().map(|triangle| triangle.map(|corner| face[corner as usize])),
        );
    }
    triangles
}
