//! A project outside the checkout that has installed the packed package, as a user's would.

use crate::cargo;
use crate::platforms::debian;
use anyhow::{Context, Result};
use std::path::Path;
use tempfile::TempDir;
use xshell::{Shell, cmd};

/// These are linked from the package's own folder, so they have the versions of its lock file.
const TOOLS: [&str; 5] = ["three", "@types/three", "playwright-core", "typescript", "vite"];

pub struct Trial {
    shell: Shell,
    _folder: TempDir,
}

impl Trial {
    pub fn install(shell: &Shell, package: &Path, archive: &Path) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("sward-web-").tempdir()?;
        let shell = shell.clone();
        shell.change_dir(folder.path());
        shell.write_file("package.json", r#"{ "private": true, "type": "module" }"#)?;
        let tools = TOOLS.map(|name| package.join("node_modules").join(name));
        cmd!(shell, "npm install --no-audit --no-fund --ignore-scripts {archive} {tools...}").run()?;
        for part in ["bench", "demo", "tests"] {
            let copy = shell.create_dir(part)?;
            for file in shell.read_dir(package.join(part))? {
                shell.copy_file(file, &copy)?;
            }
        }
        Ok(Self { shell, _folder: folder })
    }

    /// Makes a folder that any web server can serve.
    pub fn build_demo(&self, out: &Path) -> Result<()> {
        Ok(cmd!(self.shell, "npx --no -- vite build demo --outDir {out} --emptyOutDir").run()?)
    }

    /// `out` has the demo, and gets its pictures.
    pub fn test(&self, out: &Path) -> Result<()> {
        let shell = &self.shell;
        if shell.var_os("CHROMIUM").is_none() {
            debian::provide(shell, "chromium", &["chromium"])?;
            shell.set_var("CHROMIUM", debian::find("chromium").context("chromium is not on the path")?);
        }
        shell.set_var("SWARD_CHECKOUT", cargo::root());
        shell.set_var("SWARD_OUT", out);
        // The demo uses most of the API, so this checks the types as a user gets them.
        cmd!(shell, "npx --no -- tsc --project demo").run()?;
        let mut tests = shell.read_dir("tests")?;
        tests.retain(|path| path.to_string_lossy().ends_with(".test.js"));
        Ok(cmd!(shell, "node --test --test-reporter=spec {tests...}").run()?)
    }

    /// The nanoseconds that the package takes to grow a plant.
    pub fn time(&self) -> Result<f64> {
        Ok(cmd!(self.shell, "node bench/scatter.js").read()?.parse()?)
    }
}
