//! A part as a USD mesh.

use std::io::{self, Write};

use glam::{DVec3, Vec3};
use sward_mesh::{Part, Vertex};

use super::{push_tuple, translate};
use crate::color::vertex_colors;
use crate::text;

/// Writes the prim `name` under the prim at `parent`, with a material that shows its vertex colours.
pub fn write(out: &mut dyn Write, parent: &str, name: &str, part: &Part, offset: DVec3) -> io::Result<()> {
    let outer = "    ".repeat(parent.matches('/').count());
    let indent = format!("{outer}    ");
    let material = format!("{parent}/{name}/Material");
    writeln!(out, "{outer}def Mesh \"{name}\" (prepend apiSchemas = [\"MaterialBindingAPI\"])\n{outer}{{")?;
    translate(out, &indent, offset)?;

    let positions = part.vertices().iter().map(|vertex| Vec3::from(vertex.position));
    let extent = [positions.clone().fold(Vec3::MAX, Vec3::min), positions.fold(Vec3::MIN, Vec3::max)];
    let [min, max] = extent.map(|corner| text::list(corner.to_array()));
    let counts = text::list(std::iter::repeat_n(3, part.indices().len() / 3));
    let indices = text::list(part.indices().iter().copied());
    let points = tuples(part, |vertex| vertex.position);
    let normals = tuples(part, |vertex| vertex.normal);
    // A text layer cannot hold an image.
    let colors = tuples(part, vertex_colors(part.material()));
    // USD measures texture coordinates from the bottom.
    let coordinates = tuples(part, |vertex| [vertex.uv[0], 1.0 - vertex.uv[1]]);
    let double_sided = u8::from(part.material().double_sided);

    let body = format!(
        r#"uniform token subdivisionScheme = "none"
uniform bool doubleSided = {double_sided}
float3[] extent = [({min}), ({max})]
int[] faceVertexCounts = [{counts}]
int[] faceVertexIndices = [{indices}]
point3f[] points = [{points}]
normal3f[] normals = [{normals}] (interpolation = "vertex")
color3f[] primvars:displayColor = [{colors}] (interpolation = "vertex")
texCoord2f[] primvars:st = [{coordinates}] (interpolation = "vertex")
rel material:binding = <{material}>
def Material "Material"
{{
    token outputs:surface.connect = <{material}/Surface.outputs:surface>
    def Shader "Surface"
    {{
        uniform token info:id = "UsdPreviewSurface"
        color3f inputs:diffuseColor.connect = <{material}/Color.outputs:result>
        float inputs:roughness = 1
        token outputs:surface
    }}
    def Shader "Color"
    {{
        uniform token info:id = "UsdPrimvarReader_float3"
        string inputs:varname = "displayColor"
        float3 outputs:result
    }}
}}"#
    );
    body.lines().try_for_each(|line| writeln!(out, "{indent}{line}"))?;
    writeln!(out, "{outer}}}")
}

fn tuples<const N: usize>(part: &Part, value: impl Fn(&Vertex) -> [f32; N]) -> String {
    let mut list = Vec::new();
    part.vertices().iter().for_each(|vertex| push_tuple(&mut list, value(vertex)));
    String::from_utf8_lossy(text::closed(&list)).into_owned()
}
