//! Writes the JavaScript and the types for a WebAssembly module.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut bindgen = Bindgen::new();
    let [kind, module, folder] = &arguments[..] else { bail!("the arguments are: KIND MODULE.wasm FOLDER") };
    match kind.as_str() {
        "program" => bindgen.nodejs(true)?,
        "package" => bindgen.web(true)?.omit_default_module_path(false).typescript(true),
        _ => bail!("the kind is `program`, for node to run, or `package`"),
    };
    bindgen.input_path(module).remove_producers_section(true).generate(folder)
}
