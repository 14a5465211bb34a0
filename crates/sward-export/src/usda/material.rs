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
    let mut opacity = None;
    if let Some(file) = file {
        shaders += &texture(path, file, part);
        shaders += &reader("Coordinates", "float2", "st");
        inputs.push(format!("color3f inputs:diffuseColor.connect = <{path}/Texture.outputs:rgb>"));
        opacity = Some(format!("{path}/Texture.outputs:a"));
    } else if let Some(color) = colors.uniform() {
        inputs.push(format!("color3f inputs:diffuseColor = ({})", text::list(color)));
    } else {
        shaders += &reader("Color", "float3", "displayColor");
        inputs.push(format!("color3f inputs:diffuseColor.connect = <{path}/Color.outputs:result>"));
    }
    if opacity.is_none() && opacities(part).is_some() {
        shaders += &reader("Opacity", "float", "displayOpacity");
        opacity = Some(format!("{path}/Opacity.outputs:result"));
    }
    // With a threshold of 0, USD blends instead.
    if let Some((opacity, cutoff)) = opacity.zip(material.alpha_cutoff.filter(|&cutoff| cutoff > 0.0)) {
        inputs.push(format!("float inputs:opacity.connect = <{opacity}>"));
        inputs.push(format!("float inputs:opacityThreshold = {}", text::list([cutoff])));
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

fn texture(path: &str, file: &SideFile, part: &Part) -> String {
    // The preview shaders cannot multiply a texture by a primvar, so the vertices' mean colour stands for them.
    let sum: DVec4 = part.vertices().iter().map(|vertex| Vec4::from(vertex.color).as_dvec4()).sum();
    let scale = (sum / part.vertices().len() as f64).as_vec4() * Vec4::from(part.material().base_color);
    let (name, scale) = (file.name(), text::list(scale.to_array()));
    let body = format!(
        r#"asset inputs:file = @./{name}@
token inputs:sourceColorSpace = "sRGB"
token inputs:wrapS = "repeat"
token inputs:wrapT = "repeat"
float4 inputs:scale = ({scale})
float2 inputs:st.connect = <{path}/Coordinates.outputs:result>
float3 outputs:rgb
float outputs:a"#
    );
    shader("Texture", "UsdUVTexture", &body)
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
