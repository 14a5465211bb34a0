//! OBJ and MTL files as people save them, made plain enough for `tobj`. Every line keeps its number.

/// What stands for a statement of points or lines. `tobj` would take a line of three points for a face.
pub const NO_FACE: &str = "# points or lines";

/// What Blender calls the material of faces that have none.
pub const NO_MATERIAL: &str = "(null)";

/// One statement to a line, which starts with its keyword and one space, and has no comment.
pub fn plain(text: &str) -> String {
    let mut plain = String::new();
    let mut statement = String::new();
    let mut object = String::new();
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
        let rest = rest.trim();
        let count = rest.split_whitespace().count();
        match keyword {
            // `tobj` lets a group's name replace its object's, which may hold the level of detail.
            "o" => {
                object =
                    crate::read::levels::named(rest).map(|level| format!("LOD{level}")).unwrap_or_default();
                plain.extend(["o ", &object]);
            }
            "g" => plain.extend(["g ", &object, " ", rest]),
            "vt" if count == 1 => plain.extend(["vt ", rest, " 0"]),
            "Kd" if count == 1 => plain.extend(["Kd ", rest, " ", rest, " ", rest]),
            "l" | "p" => plain.push_str(NO_FACE),
            // `tobj` needs a colour for every vertex or for none, and a file may have them for only some objects.
            "v" if count == 3 && has_colors => plain.extend(["v ", rest, " 1 1 1"]),
            // The seventh number is an alpha.
            "v" if count == 7 => {
                plain.extend(["v ", rest.rsplit_once(char::is_whitespace).unwrap_or_default().0])
            }
            "usemtl" | "newmtl" if rest.is_empty() => plain.extend([keyword, " ", NO_MATERIAL]),
            _ => plain.extend([keyword, " ", rest]),
        }
        plain.push('\n');
        statement.clear();
    }
    plain
}

/// A `#` inside a name is part of it, as in 3ds Max's `Material #25`.
fn without_comment(line: &str) -> &str {
    let Some((before, after)) = line.split_once('#') else { return line };
    let keyword = before.split_whitespace().next().unwrap_or_default();
    let has_name = ["usemtl", "newmtl", "mtllib"].contains(&keyword) || keyword.starts_with("map_");
    if has_name && !after.starts_with(char::is_whitespace) { line } else { before }
}
