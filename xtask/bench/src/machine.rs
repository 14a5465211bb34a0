//! What the figures were measured on.

use std::process::Command;
use sward_scatter::Simd;

/// One line to print above any figures.
pub fn describe() -> String {
    let processor = processor().unwrap_or_else(|| std::env::consts::ARCH.to_owned());
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let build = if cfg!(debug_assertions) { ", DEBUG BUILD" } else { "" };
    format!("{}, {threads} hardware threads, {}{build}", processor.trim(), Simd::best().name())
}

fn processor() -> Option<String> {
    if cfg!(target_os = "macos") {
        let output = Command::new("sysctl").args(["-n", "machdep.cpu.brand_string"]).output().ok()?;
        String::from_utf8(output.stdout).ok()
    } else if cfg!(windows) {
        std::env::var("PROCESSOR_IDENTIFIER").ok()
    } else {
        let info = std::fs::read_to_string("/proc/cpuinfo").ok()?;
        info.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.to_owned()))
    }
}
