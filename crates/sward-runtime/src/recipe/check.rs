//! Checks a flora and makes its recipes.

use super::entry::Entry;
use super::{Growth, IdSpace, Lattice, Link, Planting, Recipe, SharedMask, Source, frame, links, names};
use crate::error::{LATTICE_END, require};
use crate::{
    Collider, Error, Flora, FloraError, Layout, PlacementSettings, Rect, Region, Sampler, Variety, YawFrom,
};
use foldhash::{HashMap, HashSet};
use std::sync::Arc;
use sward_grassmap::MaskNames;
use sward_scatter::{Placement, Proximity, SettingError};

/// A flora that has been checked.
pub(crate) struct Cooked {
    /// One for each of [`Flora::varieties`].
    pub(crate) recipes: Vec<Arc<Recipe>>,
    pub(crate) mask_names: Arc<MaskNames>,
}

/// `extent` is the terrain's, or `None` if it is endless.
pub(crate) fn cook(flora: &Flora, layout: &Layout, extent: Option<Rect>) -> Result<Cooked, FloraError> {
    let mask_names = names::names(flora, layout)?;
    let masks = names::masks(flora, &mask_names)?;
    let lists = flora.grass.iter().enumerate().map(|(i, grass)| (Some(i), &grass.varieties));
    let entries: Vec<Entry<'_>> = lists
        .chain([(None, &flora.foliage)])
        .flat_map(|(grass_type, list)| {
            (0..).zip(list).map(move |(index, variety)| Entry { variety, grass_type, index })
        })
        .collect();
    let mut names = HashSet::default();
    for entry in &entries {
        if !names.insert(entry.variety.name.as_str()) {
            return Err(entry.fault("name", "another variety has this name; each needs its own"));
        }
        entry.variety.placement.check().map_err(|error| entry.setting(error))?;
        check_variety(entry, extent.is_none()).map_err(|error| match error {
            Error::Invalid { field, .. } => entry.fault(field, error),
            _ => entry.fault("name", error),
        })?;
    }
    let shares = shares(&entries)?;
    let growths: Vec<Arc<Growth>> = (entries.iter().zip(shares))
        .map(|(entry, share)| {
            let mask = entry.grass_type.map(|index| masks[index].clone());
            growth(entry.variety, flora, layout, mask, share)
                .map(Arc::new)
                .map_err(|error| entry.setting(error))
        })
        .collect::<Result<_, _>>()?;
    if let Some(extent) = extent.filter(|extent| !extent.is_empty()) {
        entries
            .iter()
            .zip(&growths)
            .try_for_each(|(entry, growth)| check_lattice(entry, growth, layout, extent))?;
    }
    let reads = links::reads(&entries, &growths, layout)?;
    let recipes = entries.iter().zip(reads).map(|(&Entry { variety, .. }, reads)| {
        let [min, max] = variety.bounds;
        let padding = variety.bounds_padding;
        let mesh = [min.map(|edge| (edge - padding).min(0.0)), max.map(|edge| (edge + padding).max(0.0))];
        let planting = Arc::new(Planting { reads, mesh, density_scale: 1.0, span: 1 });
        Arc::new(Recipe { planting, variety: variety.clone(), cull: variety.cull, long_ranges: false })
    });
    Ok(Cooked { recipes: recipes.collect(), mask_names: Arc::new(mask_names) })
}

fn check_variety(entry: &Entry<'_>, endless: bool) -> Result<(), Error> {
    let Variety { name, share, bounds, bounds_padding, lod, cull, avoid, lattice, .. } = entry.variety;
    let is_distance = |metres: &f32| (0.0..=1e7).contains(metres);
    require(!name.is_empty(), "name", name, "must not be empty")?;
    require((0.0..=1e6).contains(share), "share", share, "must be from 0 to 1,000,000")?;
    let sound = (0..3).all(|k| -1e6 <= bounds[0][k] && bounds[0][k] <= bounds[1][k] && bounds[1][k] <= 1e6);
    require(sound, "mesh", bounds, "must have bounds that run from low to high, within 1,000 km")?;
    require(
        (0.0..=1e4).contains(bounds_padding),
        "bounds_padding",
        bounds_padding,
        "must be from 0 to 10,000",
    )?;
    let rising = lod.iter().all(is_distance) && lod.is_sorted_by(|near, far| near < far);
    require(rising, "lod", lod, "must be rising distances from 0 to 10,000,000")?;
    match cull {
        Some(ends @ [start, end]) => {
            let sound = ends.iter().all(is_distance) && start <= end && *end > 0.0;
            require(sound, "cull", ends, "must run from near to far, and end above 0 and within 10,000,000")?;
        }
        None => {
            let bounded = !endless || entry.grass_type.is_none();
            require(bounded, "cull", "never", "must be a distance on an endless terrain")?;
        }
    }
    let Variety { collider, cover, color, ground_tint, impostor, .. } = entry.variety;
    collider.iter().try_for_each(Collider::check)?;
    require((0.0..=1.0).contains(cover), "cover", cover, "must be from 0 to 1")?;
    require((0.0..=1.0).contains(ground_tint), "ground_tint", ground_tint, "must be from 0 to 1")?;
    if let Some(impostor) = impostor {
        require(is_distance(impostor), "impostor", impostor, "must be a distance from 0 to 10,000,000")?;
    }
    for channel in color.iter().flatten() {
        require((0.0..=1e3).contains(channel), "color", channel, "must be from 0 to 1,000 in each channel")?;
    }
    for radius in avoid.iter().map(|avoid| avoid.radius) {
        require((0.0..=1e3).contains(&radius), "avoid", radius, "must have a radius from 0 to 1,000")?;
    }
    let Variety { near, placement, .. } = entry.variety;
    for rule in near {
        require(
            (0.0..=1e3).contains(&rule.radius),
            "near",
            rule.radius,
            "must have a radius from 0 to 1,000",
        )?;
        require((0.0..=1e3).contains(&rule.fade), "near", rule.fade, "must have a fade from 0 to 1,000")?;
    }
    if entry.grass_type.is_none() {
        let rule = "must be left out of a hand-placed variety";
        require(avoid.is_empty(), "avoid", avoid, rule)?;
        require(near.is_empty(), "near", near, rule)?;
        require(placement.yaw_from == YawFrom::East, "yaw_from", placement.yaw_from, rule)?;
        let is_lined = matches!(placement.sampler, Sampler::Rows | Sampler::Path);
        require(
            !is_lined,
            "sampler",
            placement.sampler,
            "must be grid, halton or poisson in a hand-placed variety",
        )?;
        lattice.iter().try_for_each(|name| require(false, "lattice", name, rule))?;
    }
    Ok(())
}

/// Refuses a lattice that misses the whole terrain.
fn check_lattice(
    entry: &Entry<'_>,
    growth: &Growth,
    layout: &Layout,
    extent: Rect,
) -> Result<(), FloraError> {
    let ground = Region::of_quads(layout, extent);
    if growth.lattice().is_none_or(|lattice| lattice.area(layout).shared(ground).is_some()) {
        return Ok(());
    }
    let field = match entry.variety.placement.sampler {
        Sampler::Poisson => "min_distance",
        Sampler::Rows | Sampler::Path => "spacing",
        _ => "density",
    };
    Err(entry.fault(
        field,
        format!("nothing can grow, since the terrain starts at sample {:?} and {LATTICE_END}", extent.min),
    ))
}

/// Each variety's part of its lattice. Parts go in the order of the shares, and then of the names, so
/// reordering varieties moves nothing, and renaming one matters only among equal shares.
fn shares(entries: &[Entry<'_>]) -> Result<Vec<[f64; 2]>, FloraError> {
    let mut lattices: HashMap<&str, Vec<usize>> = HashMap::default();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.grass_type.is_some()) {
        let members = lattices.entry(entry.variety.lattice_name()).or_default();
        if let Some(first) = members.first().map(|&first| entries[first].variety)
            && let Some(field) = difference(&first.placement, &entry.variety.placement)
        {
            let (lattice, other) = (first.lattice_name(), &first.name);
            return Err(entry.fault(
                field,
                format!(
                    "it shares the lattice {lattice:?} with {other:?}, so `{field}` must be the same in both"
                ),
            ));
        }
        members.push(index);
    }
    let mut shares = vec![[0.0, 1.0]; entries.len()];
    for members in lattices.values_mut() {
        members.sort_by_key(|&index| {
            (entries[index].variety.share.abs().to_bits(), &entries[index].variety.name)
        });
        let share = |index: usize| f64::from(entries[index].variety.share);
        let (total, mut taken) =
            (members.iter().map(|&index| share(index)).sum::<f64>().max(f64::MIN_POSITIVE), 0.0);
        for &index in members.iter() {
            shares[index] = [taken / total, (taken + share(index)) / total];
            taken += share(index);
        }
    }
    Ok(shares)
}

/// The first field by which two placements would lay out different lattices.
fn difference(a: &PlacementSettings, b: &PlacementSettings) -> Option<&'static str> {
    let first = |fields: Vec<(&'static str, bool)>| {
        fields.into_iter().find_map(|(field, differs)| differs.then_some(field))
    };
    let jitter = ("jitter", a.jitter != b.jitter);
    match a.sampler {
        _ if a.sampler != b.sampler => Some("sampler"),
        Sampler::Poisson => (a.min_distance != b.min_distance).then_some("min_distance"),
        Sampler::Rows => {
            first([("spacing", a.spacing != b.spacing), ("angle", a.angle != b.angle), jitter].into())
        }
        Sampler::Path => {
            let spacing = ("spacing", a.spacing[0] != b.spacing[0]);
            first([("along", a.along != b.along), spacing, ("offset", a.offset != b.offset), jitter].into())
        }
        _ if a.density != b.density => Some("density"),
        sampler => (sampler == Sampler::Grid && a.jitter != b.jitter).then_some("jitter"),
    }
}

fn growth(
    variety: &Variety,
    flora: &Flora,
    layout: &Layout,
    mask: Option<SharedMask>,
    share: [f64; 2],
) -> Result<Growth, SettingError> {
    let (source, ids) = match mask {
        Some(mask) => {
            let path = flora.paths.get(&variety.placement.along);
            let placement = Placement::along(path, &variety.placement, flora.seed, variety.lattice_name())?;
            placement.check_frame(&frame(layout))?;
            let lattice = Lattice {
                margin: mask.margin() as i32,
                mask,
                placement: placement.with_share(share)?,
                density: variety.placement.points_per_square_metre(),
                share: share[1] - share[0],
            };
            (Source::Lattice(Box::new(lattice)), IdSpace::grown(variety, flora.seed))
        }
        None => (Source::Placed, IdSpace::placed(variety)),
    };
    let link = |variety: &str, radius, proximity| Link { variety: variety.into(), radius, proximity };
    let avoid = variety.avoid.iter().map(|rule| link(&rule.variety, rule.radius, Proximity::Avoid));
    let near =
        variety.near.iter().map(|rule| link(&rule.variety, rule.radius, Proximity::Near { fade: rule.fade }));
    Ok(Growth { name: variety.name.as_str().into(), source, ids, links: avoid.chain(near).collect() })
}
