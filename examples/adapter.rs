//! Says which graphics adapter sward would draw its grass maps on. `cargo xtask test` asks this too.

use sward_grassmap::{Adapters, Gpu};

fn main() {
    match Gpu::request(Adapters::Any) {
        Ok(gpu) => println!("adapter: {}", gpu.description()),
        Err(error) => println!("The CPU twin would draw the grass maps: {error}"),
    }
}
