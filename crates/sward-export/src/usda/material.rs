//! A part's material as a `UsdPreviewSurface`.

use std::fmt::Write;

use glam::{DVec4, Vec4};
use sward_mesh::Part;

use super::mesh::Colors;
use crate::side_files::TextureFiles;
use crate::{SideFile, text};

/// The text of the material prim `name`, whose path is `path`. Its texture is shown if it is among `files`.
pub fn prim(name: &str, path: &str, part: &Part, colors: &Colors, files: &TextureFiles) -> String {
    let material = part.material();
    let file = material.texture.as_ref().and_then(|texture| files.get(texture));
    let mut shaders = String::new();
    let mut inputs = Vec::new();
    // With a threshold of 0, USD blends instead.
    let cutoff = material.alpha_cutoff.filter(|&cutoff| cutoff > 0.0);
    if let Some(file) = file {
        let [red, green, blue, alpha] = mean_color(part);
        let scale = text::list([red, green, blue, 1.0]);
        shaders += &reader("Coordinates", "float2", "st");
        shaders +=
            &texture("Texture", path, file, &format!("float4 inputs:scale = ({scale})\nfloat3 outputs:rgb"));
        inputs.push(format!("color3f inputs:diffuseColor.connect = <{path}/Texture.outputs:rgb>"));
        if let Some(cutoff) = cutoff {
            // Blender takes the opacity from the colour of a texture that has a scale. So the cut-out has a shader
            // without one, and the alpha that would scale it goes into the threshold. Any above 1 cuts all away.
            shaders += &texture("CutOut", path, file, "float outputs:a");
            inputs.extend(cut_out(&format!("{path}/CutOut.outputs:a"), cutoff / alpha.max(cutoff / 2.0)));
        }
    } else {
        if let Some(color) = colors.uniform() {
            inputs.push(format!("color3f inputs:diffuseColor = ({})", text::list(color)));
        } else {
            shaders += &reader("Color", "float3", "displayColor");
            inputs.push(format!("color3f inputs:diffuseColor.connect = <{path}/Color.outputs:result>"));
        }
        if let Some(cutoff) = cutoff.filter(|_| opacities(part).is_some()) {
            shaders += &reader("Opacity", "float", "displayOpacity");
            inputs.extend(cut_out(&format!("{path}/Opacity.outputs:result"), cutoff));
        }
    }
    inputs.extend(["float inputs:roughness = 1".into(), "token outputs:surface".into()]);

    let surface = shader("Surface", "UsdPreviewSurface", &inputs.join("\n"));
    let body =
        format!("token outputs:surface.connect = <{path}/Surface.outputs:surface>\n{surface}{shaders}");
    block(&format!("def Material \"{name}\""), &body)
}

/// Each vertex's alpha, if that alone cuts some of the part out.
pub fn opacities(part: &Part) -> Option<impl Iterator<Item = f32>> {
    let material = part.material();
    let alphas = part.vertices().iter().map(|vertex| vertex.color[3] * material.base_color[3]);
    let cutoff = material.alpha_cutoff?;
    alphas.clone().any(|alpha| alpha < cutoff).then_some(alphas)
}

/// What multiplies a part's texture. The preview shaders cannot take a primvar for that, so it has the vertices' mean.
fn mean_color(part: &Part) -> [f32; 4] {
    let sum: DVec4 = part.vertices().iter().map(|vertex| Vec4::from(vertex.color).as_dvec4()).sum();
    ((sum / part.vertices().len() as f64).as_vec4() * Vec4::from(part.material().base_color)).into()
}

fn cut_out(opacity: &str, threshold: f32) -> [String; 2] {
    [
        format!("float inputs:opacity.connect = <{opacity}>"),
        format!("float inputs:opacityThreshold = {}", text::list([threshold])),
    ]
}

fn texture(name: &str, path: &str, file: &SideFile, last_lines: &str) -> String {
    let file = file.name();
    let body = format!(
        r#"asset inputs:file = @./{file}@
token inputs:sourceColorSpace = "sRGB"
token inputs:wrapS = "repeat"
token inputs:wrapT = "repeat"
float2 inputs:st.connect = <{path}/Coordinates.outputs:result>
{last_lines}"#
    );
    shader(name, "UsdUVTexture", &body)
}

fn reader(name: &str, kind: &str, primvar: &str) -> String {
    let body = format!("string inputs:varname = \"{primvar}\"\n{kind} outputs:result");
    shader(name, &format!("UsdPrimvarReader_{kind}"), &body)
}

fn shader(name: &str, id: &str, body: &str) -> String {
    block(&format!("def Shader \"{name}\""), &format!("uniform token info:id = \"{id}\"\n{body}"))
}

fn block(heading: &str, body: &str) -> String {
    let mut text = format!("{heading}\n{{\n");
    for line in body.lines() {
        let _ = writeln!(text, "    {line}");
    }
    text + "}\n"
}
