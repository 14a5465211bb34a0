//! The declarations that programs may rely on. A line of their listing is a function, a whole struct, an alias or one
//! value of an enum, so a release can add any of those, and change none.

use anyhow::{Result, ensure};
use xshell::Shell;

const LISTING: &str = "crates/sward-c/tests/released.txt";

pub fn check(shell: &Shell, header: &str) -> Result<()> {
    let listing = shell.read_file(LISTING)?;
    let lost = lost(&listing, header);
    ensure!(
        lost.is_empty(),
        "programs rely on these declarations, which are gone or changed:\n- {}\n\
         Put them back, and add new ones beside them. `--bless` cannot accept this.",
        lost.join("\n- ")
    );
    Ok(())
}

pub fn freeze(shell: &Shell, header: &str) -> Result<()> {
    Ok(shell.write_file(LISTING, declarations(header).join("\n") + "\n")?)
}

fn lost<'a>(listing: &'a str, header: &str) -> Vec<&'a str> {
    let declared = declarations(header);
    listing.lines().filter(|line| !declared.iter().any(|declaration| declaration == line)).collect()
}

/// Each on one line, with no comments.
pub fn declarations(header: &str) -> Vec<String> {
    let is_code = |line: &&str| {
        let not_code = ["//", "/*", "*", "#", "extern \"C\""];
        *line != "}" && !not_code.iter().any(|start| line.starts_with(start))
    };
    let mut declarations = Vec::new();
    let mut words: Vec<&str> = Vec::new();
    let mut is_in_braces = false;
    for line in header.lines().map(str::trim).filter(is_code) {
        words.extend(line.split_whitespace());
        is_in_braces = line.ends_with('{') || is_in_braces && !line.starts_with('}');
        if line.ends_with(';') && !is_in_braces {
            let declaration = std::mem::take(&mut words).join(" ");
            declarations.extend(enum_values(&declaration).unwrap_or(vec![declaration]));
        }
    }
    declarations
}

fn enum_values(declaration: &str) -> Option<Vec<String>> {
    let (values, name) = declaration.strip_prefix("typedef enum { ")?.split_once(", } ")?;
    Some(values.split(", ").map(|value| format!("typedef enum {{ {value}, ... }} {name}")).collect())
}

/// The name and the parameters of each function.
pub fn functions(declarations: &[String]) -> impl Iterator<Item = (&str, Vec<&str>)> {
    declarations.iter().filter(|declaration| !declaration.starts_with("typedef")).filter_map(|declaration| {
        let (start, parameters) = declaration.strip_suffix(");")?.split_once('(')?;
        Some((
            start.rsplit([' ', '*']).next()?,
            parameters.split(", ").filter(|parameter| *parameter != "void").collect(),
        ))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: &str = "typedef enum {\n  /// First.\n  A = 0,\n} Kind;\n\n\
                          typedef struct {\n  float x;\n  float y;\n} Point;\n\n\
                          void move(Point to,\n          Kind kind);\n";

    fn lost_after(old: &str, new: &str) -> usize {
        assert!(HEADER.contains(old));
        lost(&declarations(HEADER).join("\n"), &HEADER.replace(old, new)).len()
    }

    #[test]
    fn a_new_value_function_or_comment_breaks_nothing() {
        assert_eq!(lost_after("A = 0,\n", "A = 0,\n  B = 1,\n"), 0);
        assert_eq!(lost_after("void move", "void stop(void);\nvoid move"), 0);
        assert_eq!(lost_after("First.", "The first;"), 0);
    }

    #[test]
    fn another_value_layout_or_signature_is_caught() {
        assert_eq!(lost_after("A = 0", "A = 1"), 1);
        assert_eq!(lost_after("float y;", "float y;\n  float z;"), 1);
        assert_eq!(lost_after("float x;\n  float y;", "float y;\n  float x;"), 1);
        assert_eq!(lost_after("Point to", "const Point *to"), 1);
    }
}
