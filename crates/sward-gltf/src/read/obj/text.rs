//! OBJ and MTL files as people save them, made plain enough for `tobj`. Every line keeps its number.

use crate::read::levels;

/// What stands for a statement of points or lines. `tobj` would take a line of three points for a face.
pub const NO_FACE: &str = "# points or lines";

/// What Blender calls the material of faces that have none.
pub const NO_MATERIAL: &str = "(null)";

/// Starts a line that the file does not have.
const ADDED: &str = "\t";

/// The keywords of an MTL file that we use, which exporters spell in any letter case.
pub const MATERIAL_KEYWORDS: [&str; 4] = ["newmtl", "Kd", "map_Kd", "map_d"];

/// The lines of a plain text that stand for the file's own.
pub fn own_lines(plain: &str) -> impl Iterator<Item = &str> {
    plain.lines().filter(|line| !line.starts_with(ADDED))
}

/// One statement to a line, which starts with its keyword and one space, and has no comment.
pub fn plain(text: &str) -> String {
    let mut plain = String::new();
    let mut statement = String::new();
    let mut object_level = None;
    let mut level = None;
    let mut last_form = None;
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let is_colored = |line: &str| {
        line.trim_start().starts_with('v') && without_comment(line).split_whitespace().count() > 6
    };
    let has_colors = text.lines().any(is_colored);
    for line in text.lines() {
        let line = without_comment(line).trim();
        if let Some(start) = line.strip_suffix('\\') {
            statement.extend([start, " "]);
            plain.push('\n');
            continue;
        }
        statement.push_str(line);
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((&statement, ""));
        let keyword =
            MATERIAL_KEYWORDS.into_iter().find(|own| own.eq_ignore_ascii_case(keyword)).unwrap_or(keyword);
        let rest = rest.trim();
        // Exporters write a decimal comma where their language has one.
        let has_commas = ["v", "vt", "vn", "Kd"].contains(&keyword) && rest.contains(',');
        let rest = if has_commas { &rest.replace(',', ".") } else { rest };
        let count = rest.split_whitespace().count();
        match keyword {
            "o" => {
                object_level = levels::named(rest);
                level = object_level;
                plain.push_str(&group(level));
            }
            "g" => {
                level = levels::named(rest).or(object_level);
                plain.push_str(&group(level));
            }
            "f" => {
                // A model of `tobj` has texture coordinates or normals for all of its vertices, or none that can be used.
                let form = form_of(rest);
                if last_form.replace(form).is_some_and(|last| last != form) {
                    plain.extend([ADDED, &group(level), "\n"]);
                }
                plain.extend(["f ", rest]);
            }
            "vt" if count == 1 => plain.extend(["vt ", rest, " 0"]),
            "Kd" if count == 1 => plain.extend(["Kd ", rest, " ", rest, " ", rest]),
            "l" | "p" => plain.push_str(NO_FACE),
            // `tobj` needs a colour for every vertex or for none, and a file may have them for only some objects.
            "v" if matches!(count, 3 | 4 | 7) => {
                // A fourth number is a weight for curves, and a seventh is an alpha.
                let used = if count == 3 {
                    rest
                } else {
                    rest.rsplit_once(char::is_whitespace).unwrap_or_default().0
                };
                plain.extend(["v ", used, if count < 7 && has_colors { " 1 1 1" } else { "" }]);
            }
            "usemtl" | "newmtl" if rest.is_empty() => plain.extend([keyword, " ", NO_MATERIAL]),
            _ => plain.extend([keyword, " ", rest]),
        }
        plain.push('\n');
        statement.clear();
    }
    plain
}

/// The statement that starts a new model. All that we need of its name is the level of detail.
fn group(level: Option<u32>) -> String {
    level.map_or("g ".into(), |level| format!("g LOD{level}"))
}

/// Whether a face's first corner has texture coordinates, and whether it has a normal.
fn form_of(face: &str) -> [bool; 2] {
    let mut indices = face.split_whitespace().next().unwrap_or_default().split('/').skip(1);
    [(); 2].map(|()| indices.next().is_some_and(|index| !index.is_empty()))
}

/// A `#` inside a name is part of it, as in 3ds Max's `Material #25`.
fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let keyword = before.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    let has_name = ["usemtl", "newmtl", "mtllib"].contains(&&*keyword) || keyword.starts_with("map_");
    if has_name && !after.starts_with(char::is_whitespace) { line } else { before }
}
