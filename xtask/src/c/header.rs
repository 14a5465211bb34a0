//! Writes `sward.h` from the Rust source. cbindgen reads one file at a time, so that each becomes a section.

use super::CRATE;
use anyhow::{Context, Result};
use cbindgen::{Config, DocumentationStyle, Language, RenameRule, Style};
use xshell::Shell;

const WIDTH: usize = 120;

pub fn generate(shell: &Shell, version: &str) -> Result<String> {
    let library = shell.read_file(format!("{CRATE}/src/lib.rs"))?;
    let files = library.lines().filter_map(|line| line.strip_prefix("pub use api::")?.strip_suffix("::*;"));
    let sections = files.map(|file| {
        section(shell, &shell.read_file(format!("{CRATE}/src/api/{file}.rs"))?)
            .with_context(|| format!("in {file}.rs"))
    });
    let sections = sections.collect::<Result<Vec<_>>>()?.join("\n");
    let frame = shell.read_file(format!("{CRATE}/package/sward.h.in"))?;
    Ok(frame.replace("@VERSION@", version).replace("@DECLARATIONS@", &sections))
}

fn section(shell: &Shell, source: &str) -> Result<String> {
    let title =
        source.lines().next().and_then(|line| line.strip_prefix("//! ")).context("it has no title")?;
    let scratch = shell.create_temp_dir()?;
    let path = scratch.path().join("section.rs");
    // These have the layout of the library's checked pointers, and cbindgen knows them as `const T *` and `T *`.
    shell.write_file(&path, source.replace("In<", "Option<&").replace("Out<", "Option<&mut "))?;

    let mut declarations = Vec::new();
    cbindgen::Builder::new().with_config(config(source)).with_src(path).generate()?.write(&mut declarations);
    Ok(format!(
        "/* {:=<1$} */\n\n{2}\n",
        format!("==== {title} "),
        WIDTH - 6,
        String::from_utf8(declarations)?.trim()
    ))
}

fn config(source: &str) -> Config {
    let mut config = Config {
        language: Language::C,
        style: Style::Type,
        no_includes: true,
        usize_is_size_t: true,
        line_length: WIDTH,
        tab_width: 4,
        documentation_style: DocumentationStyle::Cxx,
        ..Config::default()
    };
    config.enumeration.rename_variants = RenameRule::ScreamingSnakeCase;
    config.enumeration.prefix_with_name = true;
    // Otherwise it would leave out the types that none of this file's functions takes.
    config.export.include = source.lines().filter_map(declared_type).map(String::from).collect();
    config
}

fn declared_type(line: &str) -> Option<&str> {
    ["pub struct ", "pub enum ", "pub type "]
        .iter()
        .find_map(|start| line.strip_prefix(start))?
        .split(' ')
        .next()
}
