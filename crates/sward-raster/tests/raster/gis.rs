//! What GDAL says about an image, in the file or beside it. `fixtures/make_gis.py` wrote the files.

use std::fs;

use sward_raster::{Channel, HeightReader, HeightRequest, Raster, WeightRequest, read_weights};
use tempfile::TempDir;

use crate::support::*;

fn gis(name: &str) -> Raster {
    open(&fixture("gis").join(name)).unwrap()
}

fn band(raster: &Raster, band: usize) -> Vec<f64> {
    metres_in(raster, Some(Channel::Band(band))).unwrap()
}

fn weights(name: &str, change: impl FnOnce(&mut WeightRequest)) -> Vec<u8> {
    let mut request = WeightRequest::default();
    change(&mut request);
    read_weights(&gis(name), &[request]).unwrap()[0].plane.values().to_vec()
}

fn scaled(channel: usize, scale: f64, offset: f64) -> Vec<f64> {
    grid(SIZE, |x, y| f64::from(byte(x, y, channel)) * scale + offset)
}

fn in_gap(x: usize, y: usize) -> bool {
    x < 18 && y < 5
}

/// A copy of a fixture, with one file beside it.
fn with_beside(name: &str, beside: &str, content: impl AsRef<[u8]>) -> (TempDir, Raster) {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("copy.tif");
    fs::copy(fixture(name), &path).unwrap();
    fs::write(folder.path().join(beside), content).unwrap();
    (folder, open(&path).unwrap())
}

#[test]
fn a_scale_and_an_offset_are_found_wherever_gdal_puts_them() {
    for name in ["-bands.tif", "-beside.tif", "-vertical.tif", "-vertical-1.0.tif", "-no-map.tif", ".asc"] {
        assert_metres(&band(&gis(&format!("scale{name}")), 1), &scaled(0, 0.5, 100.0), name);
    }
}

#[test]
fn each_band_has_its_own_scale_and_offset() {
    for name in ["scale-bands.tif", "scale-beside.tif"] {
        assert_metres(&band(&gis(name), 2), &scaled(1, 2.0, -30.0), name);
    }
}

#[test]
fn a_scale_beside_the_file_wins_over_one_inside_it() {
    let aux = r#"<PAMDataset><PAMRasterBand band="1"><Offset>7</Offset><Scale>3</Scale></PAMRasterBand></PAMDataset>"#;
    let (_folder, raster) = with_beside("gis/scale-bands.tif", "copy.tif.aux.xml", aux);
    assert_metres(&band(&raster, 1), &scaled(0, 3.0, 7.0), "band 1");
    assert_metres(&band(&raster, 2), &scaled(1, 2.0, -30.0), "band 2");
}

fn aux_of_first_band(content: &str) -> String {
    format!(r#"<PAMDataset><PAMRasterBand band="1">{content}</PAMRasterBand></PAMDataset>"#)
}

fn in_unit(unit: &str) -> (TempDir, Raster) {
    with_beside(
        "gis/scale-bands.tif",
        "copy.tif.aux.xml",
        aux_of_first_band(&format!("<UnitType>{unit}</UnitType>")),
    )
}

#[test]
fn a_unit_is_converted_however_it_is_spelt() {
    let us_foot = 1200.0 / 3937.0;
    for (unit, metres) in
        [("cm", 0.01), ("Decimeters", 0.1), ("US_survey_foot", us_foot), ("Foot_US", us_foot)]
    {
        assert_metres(&band(&in_unit(unit).1, 1), &scaled(0, 0.5 * metres, 100.0 * metres), unit);
    }
}

#[test]
fn heights_in_an_unknown_unit_get_a_note() {
    for (unit, is_noted) in [("fathom", true), ("metres", false), ("", false)] {
        let (_folder, raster) = in_unit(unit);
        let mut request = HeightRequest::default();
        request.channel = Some(Channel::Band(1));
        let notes = HeightReader::new(&raster, &request).unwrap().read().unwrap().notes;
        assert_eq!(notes.concat().contains("does not know the unit"), is_noted, "{unit}");
    }
}

#[test]
fn what_is_said_of_a_pictures_values_is_not_passed_over_in_silence() {
    let notes = |content: &str| {
        let (_folder, raster) =
            with_beside("gis/layer-larger.png", "copy.tif.aux.xml", aux_of_first_band(content));
        raster.header().notes.concat()
    };
    assert_mentions(&notes("<Scale>0.01</Scale>"), "does not use the scale and offset");
    assert_mentions(&notes("<NoDataValue>7</NoDataValue>"), "does not use the no-data value");
    assert_eq!(notes("<Scale>1</Scale><Offset>0</Offset>"), "");
}

#[test]
fn a_layer_takes_its_scale_unless_it_has_a_range() {
    let expected = scaled(0, 0.005, 0.2);
    let found = weights("weights-scaled.tif", |_| {});
    assert!(found.iter().zip(expected).all(|(&own, share)| (f64::from(own) - share * 255.0).abs() < 0.51));
    let as_stored = weights("weights-scaled.tif", |request| request.range = Some([0.0, 255.0 / 32767.0]));
    assert_eq!(as_stored, grid(SIZE, |x, y| byte(x, y, 0)));
}

const VOIDS: [&str; 9] = [
    "void-alpha.tif",
    "void-alpha-planar-float.tif",
    "void-alpha.png",
    "void-mask.tif",
    "void-mask.png",
    "void-mask.asc",
    "void-value-beside.tif",
    "void-value.asc",
    "void-lerc.tif",
];

#[test]
fn no_data_in_each_of_gdals_forms_is_a_void() {
    let expected = grid(SIZE, |x, y| if in_gap(x, y) { f64::NAN } else { byte(x, y, 0).into() });
    for name in VOIDS {
        assert_metres(&band(&gis(name), 1), &expected, name);
    }
}

#[test]
fn no_data_in_a_layer_weighs_nothing_even_inverted() {
    for name in VOIDS {
        let found = weights(name, |request| {
            request.range = Some([0.0, 1000.0]);
            request.invert = true;
        });
        assert_eq!(Vec::from_iter(found.iter().map(|&weight| weight == 0)), grid(SIZE, in_gap), "{name}");
    }
}

#[test]
fn the_fourth_layer_of_a_splat_map_hides_no_other() {
    let red = weights("splat.tif", |request| request.channel = Some(Channel::Band(1)));
    assert_eq!(red, grid(SIZE, |x, y| byte(x, y, 0)));
}

#[test]
fn the_files_beside_an_image_are_among_its_files() {
    let raster = gis("void-mask.asc");
    let names: Vec<_> = raster.files().map(|path| path.file_name().unwrap()).collect();
    assert_eq!(names, ["void-mask.asc", "void-mask.asc.msk", "void-mask.prj"]);
}

#[test]
fn a_file_beside_an_image_that_cannot_be_used_is_named() {
    let small = fs::read(fixture("gis/map-web.tif")).unwrap();
    let cases: [(&str, &[u8], &str); 3] = [
        ("copy.tif.aux.xml", b"<PAMDataset><PAMRasterBand", "it is damaged"),
        ("copy.tif.msk", b"II*\0", "the file is cut off"),
        ("copy.tif.msk", &small, "it is 2 × 2"),
    ];
    for (beside, content, cause) in cases {
        let (_folder, raster) = with_beside("gis/heights.tif", beside, content);
        assert_mentions(
            &raster.header().notes.concat(),
            &format!("{beside} beside it was not used: {cause}"),
        );
    }
}

#[test]
fn a_world_file_gives_the_spacing() {
    let (_folder, raster) =
        with_beside("images/8-1-packbits.tif", "copy.tfw", "2,5\r\n0\r\n0\r\n-4\r\n100\r\n200\r\n");
    let spacing = raster.header().spacing.unwrap();
    assert_eq!((spacing.metres, spacing.unit_unknown), ([2.5, 4.0], true));
}

fn in_each_form(map: &str) -> [String; 3] {
    [".tif", "-pe.tif", ".asc"].map(|form| format!("map-{map}{form}"))
}

#[test]
fn every_mercator_has_its_true_spacing() {
    // From PROJ. Web Mercator is taken on its own sphere, which differs from the Earth by 0.2% here.
    let cases = [
        ("web", 12.0365, 3e-3),
        ("web-esri", 12.0365, 3e-3),
        ("world", 11.9849, 1e-4),
        ("caspian", 11.6566, 1e-4),
        ("parallel-56", 9.8443, 1e-4),
        ("scaled-feet", 13.8793, 1e-4),
    ];
    for (map, metres, tolerance) in cases {
        for name in in_each_form(map) {
            let spacing = gis(&name).header().spacing.unwrap();
            assert!(
                spacing.metres.iter().all(|own| (own / metres - 1.0).abs() < tolerance),
                "{name}: {spacing:?}"
            );
            assert!(!spacing.distorted && !spacing.unit_unknown, "{name}");
        }
    }
}

#[test]
fn the_spacing_of_another_world_map_is_marked() {
    for name in ["plate-carree", "mollweide"].into_iter().flat_map(in_each_form) {
        assert!(gis(&name).header().spacing.unwrap().distorted, "{name}");
    }
}
