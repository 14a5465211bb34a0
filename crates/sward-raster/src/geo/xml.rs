//! GDAL's XML: the `.aux.xml` file beside an image, and the metadata in a TIFF.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Band, Description, FOOT, Grid, US_FOOT, number, wkt};

/// `None` if the text is no whole `PAMDataset`.
pub(crate) fn aux_file(xml: &str) -> Option<Description> {
    let mut description = Description::default();
    let mut has_root = false;
    let is_whole = each_element(xml, |open, text| match open {
        [root] => has_root |= name(root) == "pamdataset",
        [_, element] if name(element) == "srs" => description.place.system = wkt::system(text),
        [_, element] if name(element) == "geotransform" => description.place.grid = geo_transform(text),
        [_, band, element] if name(band) == "pamrasterband" => {
            if let Some(index) = index(band, "band").and_then(|number| number.checked_sub(1)) {
                set(description.bands.entry(index).or_default(), &name(element), text);
            }
        }
        _ => {}
    });
    (is_whole && has_root).then_some(description)
}

/// What the `GDAL_METADATA` tag says about each of `count` bands. An item that names no band is for all.
#[cfg(feature = "tiff")]
pub(crate) fn tiff_bands(xml: &str, count: usize) -> Vec<Band> {
    let mut bands = vec![Band::default(); count];
    let mut all = Band::default();
    each_element(xml, |open, text| {
        if let Some(item) = open.last()
            && let Some(role) = attribute(item, "role")
            && let Some(band) = index(item, "sample").map_or(Some(&mut all), |index| bands.get_mut(index))
        {
            set(band, &role, text);
        }
    });
    bands.into_iter().map(|band| band.or(all)).collect()
}

fn set(band: &mut Band, role: &str, text: &str) {
    let word = text.trim().to_ascii_lowercase();
    match role {
        "scale" => band.scale = number(text),
        "offset" => band.offset = number(text),
        "nodatavalue" => band.no_data = word.parse().ok(),
        "colorinterp" => band.is_alpha = word == "alpha",
        "unittype" => {
            band.unit = unit(&word);
            band.has_unknown_unit = band.unit.is_none() && !word.is_empty();
        }
        _ => {}
    }
}

/// The metres in a unit. GDAL takes any text for its name, so each tool spells it in its own way.
fn unit(name: &str) -> Option<f64> {
    let letters: String = name.chars().filter(|character| character.is_alphanumeric()).collect();
    match letters.replace("meter", "metre").replace("metres", "metre").replace("feet", "foot").as_str() {
        "m" | "metre" => Some(1.0),
        "mm" | "millimetre" => Some(0.001),
        "cm" | "centimetre" => Some(0.01),
        "dm" | "decimetre" => Some(0.1),
        "km" | "kilometre" => Some(1000.0),
        "ft" | "foot" | "internationalfoot" => Some(FOOT),
        "ussurveyfoot" | "usfoot" | "footus" | "ftus" | "usft" => Some(US_FOOT),
        _ => None,
    }
}

fn geo_transform(text: &str) -> Option<Grid> {
    let numbers: Vec<f64> = text.split(',').map(number).collect::<Option<_>>()?;
    let [east, column_east, row_east, north, column_north, row_north] = numbers[..] else { return None };
    Grid::new(Some([east, north]), [column_east, column_north], [row_east, row_north])
}

/// Gives `visit` each element as it ends, last among those that it lies in, with its text if it has no children.
/// Tells whether the XML was well formed to its end.
fn each_element(xml: &str, mut visit: impl FnMut(&[BytesStart<'_>], &str)) -> bool {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut open = Vec::new();
    let mut text = String::new();
    loop {
        match reader.read_event() {
            Ok(Event::Start(element)) => {
                open.push(element);
                text.clear();
            }
            Ok(Event::Text(part)) => text += &String::from_utf8_lossy(&part),
            Ok(Event::GeneralRef(entity)) => {
                text += &unescape(&format!("&{};", String::from_utf8_lossy(&entity))).unwrap_or_default();
            }
            Ok(Event::End(_)) => {
                visit(&open, &std::mem::take(&mut text));
                open.pop();
            }
            Ok(Event::Eof) => return open.is_empty(),
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}

/// In lower case, since GDAL takes any.
fn name(element: &BytesStart<'_>) -> String {
    String::from_utf8_lossy(element.name().as_ref()).to_ascii_lowercase()
}

fn attribute(element: &BytesStart<'_>, key: &str) -> Option<String> {
    Some(String::from_utf8_lossy(&element.try_get_attribute(key).ok()??.value).to_ascii_lowercase())
}

fn index(element: &BytesStart<'_>, key: &str) -> Option<usize> {
    attribute(element, key)?.trim().parse().ok()
}
