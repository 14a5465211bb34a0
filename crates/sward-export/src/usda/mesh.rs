//! A part as a USD mesh.

use std::io::{self, Write};

use glam::{DVec3, Vec3};
use sward_mesh::Part;

use super::{material, push_tuple, translate};
use crate::color::vertex_colors;
use crate::side_files::TextureFiles;
use crate::text;

const BINDING: &str = r#"prepend apiSchemas = ["MaterialBindingAPI"]"#;

/// A mesh prim, and where it lies.
pub struct Prim<'a> {
    /// The path of its parent.
    pub parent: &'a str,
    pub name: &'a str,
    pub part: &'a Part,
}

/// Each vertex's whole colour, with any texture sampled there, for readers that show no materials.
pub struct Colors(Vec<[f32; 3]>);

impl Colors {
    fn of(part: &Part) -> Self {
        Self(part.vertices().iter().map(vertex_colors(part.material())).collect())
    }

    pub fn uniform(&self) -> Option<[f32; 3]> {
        self.0.first().copied().filter(|first| self.0.iter().all(|color| color == first))
    }

    fn primvar(&self) -> String {
        let (list, interpolation) = match self.uniform() {
            Some(color) => (tuples([color]), "constant"),
            None => (tuples(self.0.iter().copied()), "vertex"),
        };
        format!("color3f[] primvars:displayColor = [{list}] (interpolation = \"{interpolation}\")\n")
    }
}

impl Prim<'_> {
    /// Writes its vertices with no material, for other prims to refer to.
    pub fn write_shared(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write(out, "", DVec3::ZERO, &[&geometry(self.part), &Colors::of(self.part).primvar()])
    }

    /// Writes it as a reference to `shared`, with a material of its own.
    pub fn write_reference(
        &self,
        out: &mut dyn Write,
        shared: &Prim,
        material: &str,
        files: &TextureFiles,
    ) -> io::Result<()> {
        let metadata = format!(" ({BINDING}; prepend references = <{}/{}>)", shared.parent, shared.name);
        let colors = Colors::of(self.part);
        let is_tinted = self.part.material().base_color != shared.part.material().base_color;
        let own_colors = if is_tinted { colors.primvar() } else { String::new() };
        self.write(out, &metadata, DVec3::ZERO, &[&own_colors, &self.material(material, &colors, files)])
    }

    /// Writes it whole.
    pub fn write_alone(&self, out: &mut dyn Write, material: &str, offset: DVec3) -> io::Result<()> {
        let colors = Colors::of(self.part);
        let body = [
            &*geometry(self.part),
            &colors.primvar(),
            &self.material(material, &colors, &TextureFiles::default()),
        ];
        self.write(out, &format!(" ({BINDING})"), offset, &body)
    }

    fn material(&self, name: &str, colors: &Colors, files: &TextureFiles) -> String {
        let path = format!("{}/{}/{name}", self.parent, self.name);
        format!("rel material:binding = <{path}>\n{}", material::prim(name, &path, self.part, colors, files))
    }

    fn write(&self, out: &mut dyn Write, metadata: &str, offset: DVec3, body: &[&str]) -> io::Result<()> {
        let outer = "    ".repeat(self.parent.matches('/').count());
        let indent = format!("{outer}    ");
        writeln!(out, "{outer}def Mesh \"{}\"{metadata}\n{outer}{{", self.name)?;
        translate(out, &indent, offset)?;
        body.iter().flat_map(|text| text.lines()).try_for_each(|line| writeln!(out, "{indent}{line}"))?;
        writeln!(out, "{outer}}}")
    }
}

fn geometry(part: &Part) -> String {
    let vertices = || part.vertices().iter();
    let positions = vertices().map(|vertex| Vec3::from(vertex.position));
    let extent = [positions.clone().fold(Vec3::MAX, Vec3::min), positions.fold(Vec3::MIN, Vec3::max)];
    let extent = tuples(extent.map(|corner| corner.to_array()));
    let counts = text::list(std::iter::repeat_n(3, part.indices().len() / 3));
    let indices = text::list(part.indices().iter().copied());
    let points = tuples(vertices().map(|vertex| vertex.position));
    let normals = tuples(vertices().map(|vertex| vertex.normal));
    // USD measures texture coordinates from the bottom.
    let coordinates = tuples(vertices().map(|vertex| [vertex.uv[0], 1.0 - vertex.uv[1]]));
    let double_sided = u8::from(part.material().double_sided);
    let opacities = material::opacities(part).map_or_else(String::new, |alphas| {
        format!("float[] primvars:displayOpacity = [{}] (interpolation = \"vertex\")", text::list(alphas))
    });
    format!(
        r#"uniform token subdivisionScheme = "none"
uniform bool doubleSided = {double_sided}
float3[] extent = [{extent}]
int[] faceVertexCounts = [{counts}]
int[] faceVertexIndices = [{indices}]
point3f[] points = [{points}]
normal3f[] normals = [{normals}] (interpolation = "vertex")
texCoord2f[] primvars:st = [{coordinates}] (interpolation = "vertex")
{opacities}"#
    )
}

fn tuples<const N: usize>(values: impl IntoIterator<Item = [f32; N]>) -> String {
    let mut list = Vec::new();
    values.into_iter().for_each(|value| push_tuple(&mut list, value));
    String::from_utf8_lossy(text::closed(&list)).into_owned()
}
