//! Builds the examples, the tests and the manual's code against a copy of the folder, outside the checkout, and runs them
//! under valgrind. This needs Linux.

use super::folder::Folder;
use super::{CRATE, WARNINGS, released};
use crate::cargo;
use crate::platforms::debian;
use anyhow::{Context, Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// A leak fails it too. Blocks that are only "possibly lost" are none: Rust's hash tables and its handle to the main thread
/// point into the middle of theirs. Without fair scheduling, a frame loop could starve its own jobs.
const VALGRIND: [&str; 6] = [
    "--quiet",
    "--error-exitcode=1",
    "--leak-check=full",
    "--show-leak-kinds=definite,indirect",
    "--errors-for-leak-kinds=definite,indirect",
    "--fair-sched=yes",
];
/// With this, gcc links code that has the processor flush denormals to zero, as many engines do. valgrind ignores that.
const NO_DENORMALS: &str = "-funsafe-math-optimizations";
const MANUAL: [&str; 3] = ["README.md", "docs/c.md", "crates/sward-c/README.md"];
const SCENES: &str = "tests/recorded/scenes";

pub fn check_folder(checkout: &Shell, folder: &Folder) -> Result<()> {
    for program in ["g++", "make", "cmake", "pkg-config", "valgrind"] {
        debian::provide(checkout, program, &[program])?;
    }
    let scratch = tempfile::Builder::new().prefix("sward-c-").tempdir()?;
    let trial = Trial::new(checkout, folder, scratch.path())?;
    trial.exports()?;
    trial.examples()?;
    trial.manual()?;
    trial.tests()?;
    trial.bakes()?;
    trial.unloading()
}

struct Trial {
    shell: Shell,
    /// The copy of the folder.
    prefix: PathBuf,
    /// From pkg-config.
    flags: Vec<String>,
    scenes: Vec<PathBuf>,
    /// What Rust gives, by example or by scene.
    hashes: BTreeMap<String, String>,
    declarations: Vec<String>,
}

impl Trial {
    fn new(checkout: &Shell, Folder { path, reference }: &Folder, scratch: &Path) -> Result<Self> {
        let shell = checkout.clone();
        let mut scenes = shell.read_dir(SCENES)?;
        scenes.retain(|file| file.extension().is_some_and(|extension| extension == "toml"));
        let hashes = cmd!(shell, "{reference}").args(&scenes).read()?;
        let hashes = hashes.lines().filter_map(|line| line.rsplit_once(' '));
        let hashes = hashes.map(|(name, hash)| (name.into(), hash.into())).collect();

        let prefix = scratch.join("sward");
        cmd!(shell, "cp -R {path} {prefix}").run()?;
        shell.change_dir(scratch);
        shell.set_var("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig"));
        // cargo points this at its own folders, which hold the library too.
        shell.set_var("LD_LIBRARY_PATH", prefix.join("lib"));
        let flags = cmd!(shell, "pkg-config --cflags --libs sward").read()?;
        let flags = flags.split_whitespace().map(String::from).collect();
        let declarations = released::declarations(&shell.read_file(prefix.join("include/sward.h"))?);
        Ok(Self { shell, prefix, flags, scenes, hashes, declarations })
    }

    fn library(&self) -> PathBuf {
        self.prefix.join("lib/libsward_c.so")
    }

    fn exports(&self) -> Result<()> {
        let library = self.library();
        let exported =
            cmd!(self.shell, "nm --dynamic --defined-only --format=just-symbols {library}").read()?;
        let exported: BTreeSet<&str> = exported.lines().collect();
        let declared: BTreeSet<&str> =
            released::functions(&self.declarations).map(|(name, _)| name).collect();
        let odd: Vec<_> = exported.symmetric_difference(&declared).collect();
        ensure!(odd.is_empty(), "the library and its header disagree about {odd:?}");
        Ok(())
    }

    /// CMake links one with the static library and one with the shared.
    fn examples(&self) -> Result<()> {
        let Self { shell, prefix, .. } = self;
        let warnings = WARNINGS.join(" ");
        let configure = cmd!(
            shell,
            "cmake --log-level=WARNING -S {prefix}/examples -B build -DCMAKE_PREFIX_PATH={prefix}"
        );
        configure
            .args([format!("-DCMAKE_C_FLAGS={warnings}"), format!("-DCMAKE_CXX_FLAGS={warnings}")])
            .run()?;
        cmd!(shell, "cmake --build build").run()?;
        let _in_build = shell.push_dir("build");
        for example in ["meadow", "engine_loop"] {
            self.compare(example, &self.valgrind(example)?)?;
        }
        let program = self.compile(&prefix.join("examples/meadow.c"), "by_pkg_config", &[])?;
        self.compare("meadow", &cmd!(shell, "{program}").read()?)
    }

    fn manual(&self) -> Result<()> {
        for page in MANUAL {
            let text = self.shell.read_file(cargo::root().join(page))?;
            for block in text.split("```c\n").skip(1).filter_map(|rest| rest.split("```").next()) {
                self.shell.write_file("manual.c", block)?;
                let flags = &self.flags;
                let compile = cmd!(self.shell, "gcc -std=c99 {WARNINGS...} -c manual.c {flags...}");
                compile.quiet().run().with_context(|| format!("in {page}"))?;
            }
        }
        Ok(())
    }

    fn tests(&self) -> Result<()> {
        for test in ["misuse", "extremes", "frame", "threads", "gameplay", "alone"] {
            self.compile(&source_of(test), test, &[])?;
            self.valgrind(test)?;
            // A test may write files, which its second run must not find.
            let _apart = self.shell.push_dir(self.shell.create_dir(format!("{test}-again"))?);
            let program = self.compile(&source_of(test), test, &[NO_DENORMALS])?;
            cmd!(self.shell, "{program}").run()?;
        }
        self.shell.write_file("zeros.c", calls_with_zeros(&self.declarations))?;
        self.compile(Path::new("zeros.c"), "zeros", &[])?;
        self.valgrind("zeros").map(drop)
    }

    fn bakes(&self) -> Result<()> {
        for options in [&[][..], &[NO_DENORMALS]] {
            let bake = self.compile(&source_of("bake"), "bake", options)?;
            for scene in &self.scenes {
                self.compare(&scene.to_string_lossy(), &cmd!(self.shell, "{bake} {scene}").read()?)?;
            }
        }
        Ok(())
    }

    fn unloading(&self) -> Result<()> {
        let Self { shell, prefix, .. } = self;
        let source = source_of("unload");
        cmd!(
            shell,
            "gcc -std=gnu99 -Wall -Wextra -Werror -I{prefix}/include {source} -pthread -ldl -o unload"
        )
        .run()?;
        let unload = shell.current_dir().join("unload");
        let scene = cargo::root().join(SCENES).join("wood.toml");
        Ok(cmd!(shell, "{unload}").arg(self.library()).arg(scene).run()?)
    }

    fn compile(&self, source: &Path, name: &str, options: &[&str]) -> Result<PathBuf> {
        let Self { shell, flags, .. } = self;
        let program = shell.current_dir().join(name);
        let gcc = cmd!(shell, "gcc -std=c99 -g {WARNINGS...} {source} {flags...} -pthread -lm -o {program}");
        gcc.args(options).quiet().run()?;
        Ok(program)
    }

    fn valgrind(&self, program: &str) -> Result<String> {
        eprintln!("Running `{program}` under valgrind");
        Ok(cmd!(self.shell, "valgrind {VALGRIND...} ./{program}").read()?)
    }

    fn compare(&self, name: &str, output: &str) -> Result<()> {
        let found =
            output.lines().find_map(|line| line.strip_prefix("hash ")).context("it printed no hash")?;
        let expected = self.hashes.get(name).with_context(|| format!("Rust gave no hash for {name}"))?;
        ensure!(found == expected, "{name} gives the hash {found} through C, and {expected} in Rust");
        eprintln!("{name} gives {found}, as in Rust");
        Ok(())
    }
}

fn source_of(test: &str) -> PathBuf {
    cargo::root().join(format!("{CRATE}/tests/{test}.c"))
}

/// A program that gives every function null pointers and no handles, with 1 for each count, and expects it to refuse.
fn calls_with_zeros(declarations: &[String]) -> String {
    let mut program =
        format!("#include \"{}\"\nint main(void) {{\n", source_of("support").with_extension("h").display());
    for (name, parameters) in
        released::functions(declarations).filter(|(_, parameters)| !parameters.is_empty())
    {
        let argument = |parameter: &&str| match parameter
            .trim_end_matches(|c: char| c.is_alphanumeric() || c == '_')
            .trim()
        {
            "size_t" => "1".to_owned(),
            other => format!("({other}){{0}}"),
        };
        let call = format!("{name}({})", parameters.iter().map(argument).collect::<Vec<_>>().join(", "));
        let check = if name.ends_with("_destroy") { "OK" } else { "REFUSES" };
        program += &format!("    {check}({call});\n");
    }
    program + "    return 0;\n}\n"
}
