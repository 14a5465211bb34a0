//! A coordinate system in Well-Known Text, as a `.prj` file, an `.aux.xml` file or ESRI's GeoTIFF keys hold it.

use super::{Map, Mercator, NOT_METRES, System, US_FOOT, number};

/// Deeper than any real system.
const MAX_DEPTH: usize = 16;
/// Parts of the names of projections that show the whole world.
const WORLD_MAPS: &[&str] = &[
    "behrmann",
    "cylindrical equal",
    "eckert",
    "equal earth",
    "equidistant cyl",
    "equirectangular",
    "miller",
    "mollweide",
    "plate carr",
    "robinson",
    "sinusoidal",
    "van der grinten",
    "winkel",
];

/// `KEYWORD["a word", 1.5, CHILD[…]]`, in lower case.
#[derive(Default)]
struct Node {
    keyword: String,
    words: Vec<String>,
    children: Vec<Node>,
}

/// `None` if the text names no map.
pub(crate) fn system(text: &str) -> Option<System> {
    let text = text.to_lowercase();
    let Some(root) = parse(&text) else { return arc_info_system(&text) };
    let projected = root.find(&["projcs", "projcrs"]);
    let horizontal = projected.or_else(|| root.find(&["geogcs", "geogcrs", "geodcrs", "local_cs"]))?;
    let is_degrees = horizontal.keyword.starts_with("geo");
    let unit = horizontal.unit().filter(|_| !is_degrees);
    let authority = horizontal.child(&["authority", "id"]).filter(|id| id.name() == "epsg");
    Some(System {
        code: authority.and_then(|id| id.words.get(1)?.parse().ok()),
        map: Some(if is_degrees { Map::Degrees } else { projection(horizontal, unit.unwrap_or(1.0)) }),
        unit,
        height_unit: root.find(&["vert_cs", "vertcs", "vertcrs"]).and_then(Node::unit),
        height_doubt: unit.is_some_and(|unit| unit != 1.0).then(|| NOT_METRES.into()),
    })
}

/// The kind of a map that is known only by a name, its own or its projection's.
pub(crate) fn map_named(name: &str) -> Map {
    let name = name.to_lowercase().replace('_', " ");
    if is_mercator(&name) || WORLD_MAPS.iter().any(|own| name.contains(own)) {
        Map::Distorted
    } else {
        Map::Regional
    }
}

fn is_mercator(name: &str) -> bool {
    name.contains("mercator") && !name.contains("transverse") && !name.contains("oblique")
}

fn projection(system: &Node, unit: f64) -> Map {
    let method = system.find(&["projection", "method"]).unwrap_or(system).name();
    if !is_mercator(&method) {
        return map_named(&method);
    }
    let parameters = &system.child(&["conversion"]).unwrap_or(system).children;
    let parameter = |names: &[&str]| {
        parameters
            .iter()
            .find(|own| own.keyword == "parameter" && names.contains(&own.name().as_str()))?
            .number(1)
    };
    let mut mercator = Mercator::WORLD;
    if let Some(ellipsoid) = system.find(&["spheroid", "ellipsoid"])
        && let (Some(radius), Some(inverse_flattening)) = (ellipsoid.number(1), ellipsoid.number(2))
    {
        mercator = mercator.on_ellipsoid(radius, inverse_flattening);
    }
    // GDAL writes Web Mercator as an ordinary one, and tells of its sphere only in a PROJ string.
    let proj = system.child(&["extension"]).and_then(|extension| extension.words.get(1));
    if ["auxiliary sphere", "pseudo", "spherical"].iter().any(|word| method.contains(word))
        || proj.is_some_and(|proj| proj.contains("+b=6378137"))
    {
        mercator.eccentricity_squared = 0.0;
    }
    mercator.scale_at_equator = parameter(&["scale factor", "scale factor at natural origin"]).unwrap_or(1.0);
    if let Some(latitude) = parameter(&["standard parallel 1", "latitude of 1st standard parallel"]) {
        mercator = mercator.true_at(latitude);
    }
    mercator.false_northing = parameter(&["false northing"]).unwrap_or(0.0) * unit;
    Map::Mercator(mercator)
}

/// ARC/INFO's older `.prj`, which has lines such as `Projection UTM` and `Zunits FEET`.
fn arc_info_system(text: &str) -> Option<System> {
    let value = |key: &str| {
        let mut lines = text.lines().map(str::split_whitespace);
        lines.find_map(|mut words| (words.next()? == key).then(|| words.next())?)
    };
    let length = |key: &str| match value(key)? {
        "meters" => Some(1.0),
        "feet" => Some(US_FOOT),
        _ => None,
    };
    let projection = value("projection")?;
    Some(System {
        code: None,
        map: Some(if projection == "geographic" { Map::Degrees } else { map_named(projection) }),
        unit: length("units"),
        height_unit: length("zunits"),
        height_doubt: (value("units") == Some("feet")).then(|| NOT_METRES.into()),
    })
}

/// A node that holds those at the top of the text, of which ESRI writes two for a map with heights.
fn parse(text: &str) -> Option<Node> {
    let mut open = vec![Node::default()];
    let mut word = String::new();
    let mut is_quoted = false;
    for c in text.chars() {
        match c {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => word.push(c),
            '[' | '(' if open.len() > MAX_DEPTH => return None,
            '[' | '(' => open.push(Node { keyword: std::mem::take(&mut word), ..Node::default() }),
            ',' | ']' | ')' => {
                open.last_mut()?.words.extend((!word.is_empty()).then(|| std::mem::take(&mut word)));
                if c != ',' {
                    let closed = open.pop()?;
                    open.last_mut()?.children.push(closed);
                }
            }
            _ if c.is_ascii_graphic() => word.push(c),
            _ => {}
        }
    }
    open.pop().filter(|root| open.is_empty() && !root.children.is_empty())
}

impl Node {
    fn name(&self) -> String {
        self.words.first().map(|name| name.replace('_', " ")).unwrap_or_default()
    }

    fn number(&self, index: usize) -> Option<f64> {
        number(self.words.get(index)?)
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| keywords.contains(&child.keyword.as_str()))
    }

    /// At any depth.
    fn find(&self, keywords: &[&str]) -> Option<&Self> {
        self.child(keywords).or_else(|| self.children.iter().find_map(|child| child.find(keywords)))
    }

    /// In metres. The second version of the text can put it in each axis.
    fn unit(&self) -> Option<f64> {
        const UNITS: &[&str] = &["unit", "lengthunit"];
        self.child(UNITS)
            .or_else(|| self.child(&["axis"])?.child(UNITS))?
            .number(1)
            .filter(|&unit| unit > 0.0)
    }
}
