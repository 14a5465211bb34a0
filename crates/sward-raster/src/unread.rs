//! Formats that sward knows but does not read, each with a way to convert it.

use std::path::Path;

use crate::RasterError;

/// How a file becomes one that is read.
#[derive(Clone, Copy)]
enum Way {
    Gdal,
    Say(&'static str),
}

use Way::{Gdal, Say};

pub(crate) const DEFLATE: &str = "-co COMPRESS=DEFLATE";
const EDITOR: Way = Say("export it as a PNG, with 16 bits if it holds heights");
const UNPACK: Way = Say("unpack it, and name the image inside");
const KTX: Way = Say("convert it to a PNG, as with `ktx extract`, or use the image that it was made from");

/// The first bytes of each format.
const SIGNATURES: &[(&[u8], &str, Way)] = &[
    (b"binterr", "a VTP Binary Terrain (.bt)", Gdal),
    (b"TERRAGEN", "a Terragen terrain (.ter)", Gdal),
    (b"HF2\0", "an L3DT heightfield (.hf2)", Gdal),
    (b"EHFA_HEADER_TAG", "an ERDAS Imagine image (.img)", Gdal),
    (b"UHL1", "a DTED elevation file", Gdal),
    (b"DSAA", "a Surfer grid", Gdal),
    (b"DSBB", "a Surfer grid", Gdal),
    (b"DSRB", "a Surfer grid", Gdal),
    (b"north:", "a GRASS ASCII grid", Gdal),
    (b"GRID1.2", "part of an ESRI binary grid (.adf)", Gdal),
    (b"<VRTDataset", "a GDAL virtual raster (.vrt)", Gdal),
    (b"CDF\x01", "a NetCDF file", Gdal),
    (b"CDF\x02", "a NetCDF file", Gdal),
    (b"\x89HDF", "an HDF5 or NetCDF file", Gdal),
    (b"\x0e\x03\x13\x01", "an HDF4 file", Gdal),
    (b"SQLite format 3", "a GeoPackage or MBTiles database", Gdal),
    (b"\0\0\0\x0cjP  ", "a JPEG 2000 image", Gdal),
    (b"\xff\x4f\xff\x51", "a JPEG 2000 image", Gdal),
    (b"LASF", "a LAS point cloud", Say("make a GeoTIFF of its ground, as with PDAL's `writers.gdal`")),
    (b"8BPS", "a Photoshop document (.psd)", EDITOR),
    (b"gimp xcf", "a GIMP document (.xcf)", EDITOR),
    (b"GIF8", "a GIF", EDITOR),
    (b"qoif", "a QOI image", EDITOR),
    (b"\0\0\0\x0cJXL ", "a JPEG XL image", EDITOR),
    (b"#?RADIANCE", "a Radiance HDR image", Say("export it as an EXR")),
    (b"#?RGBE", "a Radiance HDR image", Say("export it as an EXR")),
    (b"\xabKTX ", "a KTX texture", KTX),
    (b"\x93NUMPY", "a NumPy array", Say("write it as a .r32 file, with `array.astype('<f4').tofile(name)`")),
    (b"\xc1\x83\x2a\x9e", "an Unreal asset", Say("export the landscape or the texture from Unreal as a PNG")),
    (b"BLENDER", "a Blender file", Say("save the image from Blender as a PNG or an EXR")),
    (b"PK\x03\x04", "a ZIP archive", UNPACK),
    (b"\x1f\x8b\x08", "a gzip archive", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
];

/// For formats with no signature, or with one that others share.
const EXTENSIONS: &[(&[&str], &str, Way)] = &[
    (&["dem"], "a USGS DEM", Gdal),
    (&["xyz"], "a list of XYZ points", Gdal),
    (&["adf"], "part of an ESRI binary grid (.adf)", Gdal),
    (&["bil", "bip", "bsq", "flt"], "a raster whose header is in a .hdr file", Gdal),
    (&["sdat"], "a SAGA grid", Gdal),
    (&["hfz"], "an L3DT heightfield (.hfz)", Gdal),
    (&["ecw", "sid"], "an ECW or MrSID image", Gdal),
    (&["pgm", "ppm", "pnm"], "a Netpbm image", Gdal),
    (&["pfm"], "a portable float map", Say("export it as an EXR")),
    (&["jxl"], "a JPEG XL image", EDITOR),
    (&["avif", "heic", "heif"], "an AVIF or HEIC image", EDITOR),
    (&["kra", "ora"], "a Krita or OpenRaster document", EDITOR),
    (&["asset"], "a Unity asset", Say("export the heightmap from Unity's terrain settings as RAW")),
];

/// The error for a file at `path` that begins with `start`, if its format is known.
pub(crate) fn explain(path: &Path, extension: &str, start: &[u8]) -> Option<RasterError> {
    let by_extension = EXTENSIONS.iter().find(|(extensions, ..)| extensions.contains(&extension));
    let by_content = SIGNATURES.iter().find(|(signature, ..)| start.starts_with(signature));
    let (name, way) = by_extension.map(|row| (row.1, row.2)).or(by_content.map(|row| (row.1, row.2)))?;
    let advice = match way {
        Gdal => gdal_advice(path, DEFLATE),
        Say(advice) => advice.into(),
    };
    Some(RasterError(format!("it is {name}, which sward does not read; {advice}")))
}

/// The command that makes a TIFF which sward reads. A name that a shell would take apart is left for the user.
pub(crate) fn gdal_advice(path: &Path, options: &str) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c)) && !name.starts_with('-');
    let name = if is_plain { &name } else { "FILE" };
    format!("convert it with `gdal_translate {options} {name} converted.tif`")
}
