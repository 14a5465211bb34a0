//! Gives the shared library a name of its own, so that a program does not record the path that it was linked from.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| std::env::var(name).unwrap_or_default();
    if setting("CARGO_CFG_TARGET_VENDOR") == "apple" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libsward_c.dylib");
    } else if setting("CARGO_CFG_TARGET_OS") == "linux" {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libsward_c.so");
    }
}
