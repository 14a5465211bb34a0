//! ESRI's ASCII grids, as tools and people write them.

use sward_raster::RasterError;
use tempfile::TempDir;

use crate::support::*;

const GRID: &str =
    "ncols 3\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 5\nNODATA_value -1\n1.5 2 3\n4 -1 600\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<f64>, RasterError> {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("grid.txt");
    std::fs::write(&path, bytes).unwrap();
    metres_in(&open(&path)?, None)
}

#[test]
fn every_spelling_of_a_grid_gives_the_same_heights() {
    let spellings = [
        GRID.into(),
        GRID.to_uppercase(),
        GRID.replace('\n', "\r\n"),
        GRID.replace(' ', " \t "),
        GRID.replace("3\n4", "3 4").replace("1.5 ", "1.5\n"),
        GRID.replace("corner", "center").replace("cellsize 5", "dx 5\ndy 4"),
        GRID.replace("1.5", "1,5").replace("600", "6.0E+02"),
        GRID.replace("NODATA_value -1\n", "").replace("-1", "-9999"),
        GRID.replace("-1", "nan"),
        format!("\u{feff}\n{}", GRID.trim_end()),
    ];
    let expected = [1.5, 2.0, 3.0, 4.0, f64::NAN, 600.0];
    for text in spellings {
        assert_metres(&read(&text).unwrap(), &expected, &text);
    }
    let utf16: Vec<u8> = format!("\u{feff}{GRID}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_metres(&read(utf16).unwrap(), &expected, "UTF-16");
}

#[test]
fn a_grid_that_disagrees_with_its_header_is_refused() {
    let cases = [
        (GRID.replace(" 600", ""), "cut off"),
        (GRID.replace("600", "600 7"), "more than the 3 × 2 numbers"),
        (GRID.replace("600", "high"), "\"high\" where a number should be"),
        (GRID.replace("nrows 2\n", ""), "no whole number for `nrows`"),
        (GRID.replace("nrows 2", "nrows 60000"), "cannot hold the 3 × 60000 samples"),
    ];
    for (text, cause) in cases {
        assert_mentions(&read(text).unwrap_err().to_string(), cause);
    }
}
