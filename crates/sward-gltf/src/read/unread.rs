//! Files that are known by their first bytes to be no mesh that we read.

/// The start of each format's files, and its name.
const FORMATS: [(&[u8], &str); 7] = [
    (b"Kaydara FBX Binary", "an FBX file"),
    (b"; FBX ", "an FBX file"),
    (b"BLENDER", "a Blender file"),
    (b"PXR-USDC", "a USD file"),
    (b"#usda ", "a USD file"),
    (b"ply\n", "a PLY file"),
    (b"ply\r", "a PLY file"),
];

/// What such a file is, and what to do about it.
pub fn explain(bytes: &[u8]) -> Option<String> {
    if bytes.is_empty() {
        return Some("the file is empty".into());
    }
    if bytes.starts_with(b"version https://git-lfs") {
        return Some("it is a Git LFS pointer; run `git lfs pull` to get the mesh".into());
    }
    let (_, name) = FORMATS.iter().find(|(start, _)| bytes.starts_with(start))?;
    Some(format!("it is {name}, which sward does not read; export it as glTF 2.0, as Blender can"))
}
