//! The command line of `sward bake`.

use std::path::PathBuf;

use clap::ValueEnum;
use clap::builder::{PathBufValueParser, TypedValueParser};
use sward_files::Format;
use sward_runtime::Region;
use sward_runtime::scatter::Simd;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  sward bake --out meadow.png
  sward bake scene.toml --out plants.sward --out map.png
  sward bake scene.toml --only oak,birch --out trees.csv
  sward bake scene.toml --region -100,-100,100,100 --with-terrain --out part.glb")]
pub struct Args {
    /// The scene file [default: the built-in scene]
    pub scene: Option<PathBuf>,

    /// A file to write: .sward, .csv, .glb, .usda, .tscn, or .png for a map. May be given several times
    #[arg(short, long, value_name = "FILE", required = true, value_parser = PathBufValueParser::new().try_map(output))]
    pub out: Vec<Output>,

    /// Grow only this rectangle, in world metres; its upper edges are left out
    #[arg(long, value_name = "X0,Z0,X1,Z1", allow_hyphen_values = true, value_parser = region)]
    pub region: Option<Region>,

    /// Grow only this variety or grass type, with the same plants as in a whole bake. Repeat it, or use commas
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,

    /// Leave out this variety or grass type; the others still avoid its plants. Repeat it, or use commas
    #[arg(long, value_name = "NAME")]
    pub skip: Vec<String>,

    /// Add the ground to .glb, .usda and .tscn files
    #[arg(long)]
    pub with_terrain: bool,

    /// Refuse a bake of more plants than this
    #[arg(long, value_name = "N", default_value = "500000000", value_parser = count)]
    pub max_instances: u64,

    /// Threads that grow plants; 0 is one for each processor
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
    pub threads: u16,

    /// The instructions that grow plants: auto, scalar, or a level by name, such as avx2
    #[arg(long, value_name = "LEVEL", default_value = "auto", value_parser = simd)]
    pub simd: Simd,

    /// Where grass maps are drawn. The plants are the same either way
    #[arg(long, value_name = "WHERE", value_enum, ignore_case = true, default_value_t = BackEnd::Auto)]
    pub grassmap: BackEnd,

    /// Write counts and the seconds of each stage
    #[arg(long, value_name = "FILE.json")]
    pub stats: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Output {
    pub path: PathBuf,
    pub format: Format,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum BackEnd {
    /// On a hardware GPU if there is one, else on the CPU
    Auto,
    /// On any graphics adapter, a software one included
    Gpu,
    /// On the CPU, with no graphics driver loaded
    Cpu,
}

fn output(path: PathBuf) -> Result<Output, sward_files::ExportError> {
    Ok(Output { format: Format::from_path(&path)?, path })
}

fn region(text: &str) -> Result<Region, String> {
    let number = |part: &str| {
        let number = part.trim().parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("{part:?} is not a number of metres"))
    };
    let numbers = text.split(',').map(number).collect::<Result<Vec<_>, _>>()?;
    let [x0, z0, x1, z1] = numbers[..] else {
        return Err(format!("it takes four numbers with commas between them, not {}", numbers.len()));
    };
    if x0 >= x1 || z0 >= z1 {
        return Err("it has no area: X1 must be greater than X0, and Z1 than Z0".into());
    }
    Ok(Region { min: [x0, z0], max: [x1, z1] })
}

/// Takes a count as messages print it, and in the short form `2e9`.
fn count(text: &str) -> Result<u64, &'static str> {
    let digits = text.replace([',', '_'], "");
    let short = || digits.parse().ok().filter(|n: &f64| *n >= 0.0 && n.fract() == 0.0).map(|n| n as u64);
    digits.parse().ok().or_else(short).ok_or("it takes a whole number, such as 2000000000 or 2e9")
}

fn simd(text: &str) -> Result<Simd, String> {
    if text.eq_ignore_ascii_case("auto") {
        return Ok(Simd::best());
    }
    let levels = Simd::available();
    let names: Vec<_> = levels.iter().map(|level| level.name()).collect();
    let level = levels.into_iter().find(|level| text.eq_ignore_ascii_case(level.name()));
    level.ok_or_else(|| format!("this processor has auto, {}", names.join(", ")))
}
