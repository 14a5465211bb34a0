//! Formats that are known, but not read.

use tempfile::TempDir;

use crate::support::*;

fn error(name: &str, start: &[u8]) -> String {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, [start, &[7; 300]].concat()).unwrap();
    open(&path).unwrap_err().to_string()
}

#[test]
fn a_known_format_is_named_with_a_way_to_convert_it() {
    let cases: [(&str, &[u8], &str, &str); 6] = [
        ("a.bt", b"binterr1.3", "Binary Terrain", "`gdal_translate -co COMPRESS=DEFLATE a.bt converted.tif`"),
        ("a.ter", b"TERRAGENTERRAIN ", "Terragen", "gdal_translate"),
        ("a.psd", b"8BPS\0\x01", "Photoshop", "export it as a PNG"),
        ("renamed.png", b"8BPS\0\x01", "Photoshop", "export it as a PNG"),
        ("N44W072.hgt", b"PK\x03\x04", "ZIP archive", "unpack it"),
        ("a.flt", b"", ".hdr file", "gdal_translate"),
    ];
    for (name, start, format, way) in cases {
        let error = error(name, start);
        assert_mentions(&error, format);
        assert_mentions(&error, way);
        assert!(!error.contains("`size`"), "{error}");
    }
}

#[test]
fn a_command_never_has_a_name_that_a_shell_would_take_apart() {
    assert_mentions(&error("my $map.bt", b"binterr1.3"), "DEFLATE FILE converted.tif`");
}

#[test]
fn a_compression_that_is_not_read_comes_with_its_command() {
    let error = open(&fixture("tiff/lzma.tif")).unwrap_err().to_string();
    assert_mentions(
        &error,
        "LZMA compression; convert it with `gdal_translate -co COMPRESS=DEFLATE lzma.tif",
    );
}
