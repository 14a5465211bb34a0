//! Where a glTF scene puts its meshes: by their nodes, their instances and their skins.

use std::collections::{HashMap, HashSet};

use glam::{Mat4, Quat, Vec3};
use gltf::json::Node;
use serde_json::Value;

use super::accessor;
use super::document::{Document, get};
use crate::read::{Reading, Result, levels};

/// One use of a mesh.
pub struct Placed<'a> {
    pub mesh: usize,
    pub transform: Mat4,
    /// The level of detail that the node's name gives, or else its nearest ancestor's.
    pub level: Option<u32>,
    pub node: Option<&'a Node>,
}

/// The default scene, walked.
#[derive(Default)]
pub struct Nodes<'a> {
    pub placed: Vec<Placed<'a>>,
    /// From each node's space to the scene's.
    transforms: HashMap<usize, Mat4>,
}

impl<'a> Nodes<'a> {
    pub fn walk(document: &'a Document, reading: &mut Reading) -> Result<Self> {
        let mut nodes = Self::default();
        // Each node with its parent's transform, level and visibility.
        let mut pending: Vec<_> = roots(document, reading)?
            .into_iter()
            .rev()
            .map(|root| (root, Mat4::IDENTITY, None, true))
            .collect();
        while let Some((index, parent, level, is_visible)) = pending.pop() {
            let node = get(&document.nodes, "node", index)?;
            let transform = parent * local_transform(node);
            if nodes.transforms.insert(index, transform).is_some() {
                return Err(format!("node {index} has two parents, or is its own ancestor"));
            }
            let level = node.name.as_deref().and_then(levels::named).or(level);
            let is_visible = is_visible && extension(node, "KHR_node_visibility")["visible"] != false;
            if let Some(mesh) = node.mesh.filter(|_| is_visible) {
                nodes.placed.push(Placed { mesh: mesh.value(), transform, level, node: Some(node) });
            }
            let children = node.children.iter().flatten().rev();
            pending.extend(children.map(|child| (child.value(), transform, level, is_visible)));
        }
        // Such a file is a library of meshes.
        if nodes.placed.is_empty() && (document.scenes.is_empty() || document.nodes.is_empty()) {
            let alone = |mesh| Placed { mesh, transform: Mat4::IDENTITY, level: None, node: None };
            nodes.placed = (0..document.meshes.len()).map(alone).collect();
        }
        Ok(nodes)
    }

    /// What each joint of a skin does to a vertex, in the pose that the nodes are stored in.
    pub fn joints(&self, document: &Document, skin: usize, reading: &mut Reading) -> Result<Vec<Mat4>> {
        let skin = get(&document.skins, "skin", skin)?;
        let mut unbinding = Vec::new();
        if let Some(index) = skin.inverse_bind_matrices.map(|index| index.value()) {
            let matrix = |numbers: [f64; 16]| Mat4::from_cols_array(&numbers.map(|number| number as f32));
            unbinding = accessor::read(document, index, skin.joints.len(), reading, matrix)?;
        }
        let joint = |(index, node): (usize, &gltf::json::Index<Node>)| {
            let unbind = unbinding.get(index).copied().unwrap_or(Mat4::IDENTITY);
            // A joint outside the scene leaves its vertices as they were bound.
            self.transforms.get(&node.value()).map_or(Mat4::IDENTITY, |pose| *pose * unbind)
        };
        Ok(skin.joints.iter().enumerate().map(joint).collect())
    }
}

fn roots(document: &Document, reading: &mut Reading) -> Result<Vec<usize>> {
    let default = document.scene.map(|index| index as usize);
    for index in default.into_iter().chain(0..document.scenes.len()) {
        let scene = get(&document.scenes, "scene", index)?;
        if scene.nodes.is_empty() {
            continue;
        }
        if default.is_some_and(|default| default != index) {
            reading.note(&format!("its default scene is empty, so scene {index} was read"));
        }
        return Ok(scene.nodes.clone());
    }
    let mut children = HashSet::new();
    for index in 0..document.nodes.len() {
        children.extend(
            get(&document.nodes, "node", index)?.children.iter().flatten().map(|child| child.value()),
        );
    }
    Ok((0..document.nodes.len()).filter(|index| !children.contains(index)).collect())
}

fn local_transform(node: &Node) -> Mat4 {
    match &node.matrix {
        Some(matrix) => Mat4::from_cols_array(matrix),
        None => Mat4::from_scale_rotation_translation(
            node.scale.map_or(Vec3::ONE, Vec3::from),
            node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            node.translation.map_or(Vec3::ZERO, Vec3::from),
        ),
    }
}

fn extension<'a>(node: &'a Node, name: &str) -> &'a Value {
    node.extensions.as_ref().and_then(|extensions| extensions.others.get(name)).unwrap_or(&Value::Null)
}

impl Placed<'_> {
    /// The accessors of its instances' translations, rotations and scales.
    fn instancing(&self) -> [Option<usize>; 3] {
        ["TRANSLATION", "ROTATION", "SCALE"].map(|name| {
            Some(extension(self.node?, "EXT_mesh_gpu_instancing")["attributes"][name].as_u64()? as usize)
        })
    }

    /// How many instances it has, which is 1 for an ordinary node.
    pub fn count(&self, document: &Document) -> Result<usize> {
        self.instancing().into_iter().flatten().next().map_or(Ok(1), |index| accessor::count(document, index))
    }

    /// The transform of each instance.
    pub fn instances(&self, document: &Document, reading: &mut Reading) -> Result<Vec<Mat4>> {
        let [translations, rotations, scales] = self.instancing();
        if translations.or(rotations).or(scales).is_none() {
            return Ok(vec![self.transform]);
        }
        let count = self.count(document)?;
        let translations =
            translations.map(|at| accessor::floats(document, at, count, reading)).transpose()?;
        let rotations = rotations.map(|at| accessor::floats(document, at, count, reading)).transpose()?;
        let scales = scales.map(|at| accessor::floats(document, at, count, reading)).transpose()?;
        let instance = |index: usize| {
            // Quantised rotations are not quite of unit length.
            let rotation =
                rotations.as_ref().and_then(|all| glam::Vec4::from_array(all[index]).try_normalize());
            Mat4::from_scale_rotation_translation(
                scales.as_ref().map_or(Vec3::ONE, |all| Vec3::from_array(all[index])),
                rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
                translations.as_ref().map_or(Vec3::ZERO, |all| Vec3::from_array(all[index])),
            )
        };
        Ok((0..count).map(|index| self.transform * instance(index)).collect())
    }
}
