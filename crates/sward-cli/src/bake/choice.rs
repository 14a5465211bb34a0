//! `--only` and `--skip`: which varieties a bake grows.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use sward_runtime::Flora;

use crate::console::UsageError;

/// Asks for a grass type whose name a variety has too.
const GRASS_PREFIX: &str = "grass:";

/// For each of a flora's varieties, whether it is grown.
pub struct Choice(Vec<bool>);

impl Choice {
    pub fn new(flora: &Flora, only: &[String], skip: &[String]) -> Result<Self, UsageError> {
        let mut grown = vec![only.is_empty(); flora.varieties().count()];
        if only.is_empty() && skip.is_empty() {
            return Ok(Self(grown));
        }
        let names = Names::new(flora);
        for (flag, lists, is_grown) in [("--only", only, true), ("--skip", skip, false)] {
            let mut ranges = HashSet::new();
            for list in lists {
                ranges.extend(names.in_list(list).map_err(|cause| UsageError(format!("{flag}: {cause}")))?);
            }
            ranges.into_iter().for_each(|range| grown[range].fill(is_grown));
        }
        if !grown.contains(&true) {
            return Err(UsageError("--only and --skip leave no variety to grow".into()));
        }
        Ok(Self(grown))
    }

    /// Of some items, one for each variety, those of the grown ones.
    pub fn pick<T>(&self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().zip(&self.0).filter_map(|(item, &is_grown)| is_grown.then_some(item))
    }

    /// Each variety's plants, with none for those that are left out.
    pub fn zero_the_rest(&self, plants: &[f64]) -> Vec<f64> {
        plants.iter().zip(&self.0).map(|(&plants, &is_grown)| if is_grown { plants } else { 0.0 }).collect()
    }
}

/// Every name that the flags take, with the varieties that it stands for.
struct Names(HashMap<String, Range<usize>>);

impl Names {
    /// A later meaning of a name replaces an earlier one, so a variety wins over a grass type.
    fn new(flora: &Flora) -> Self {
        let mut names = HashMap::new();
        for prefix in ["", GRASS_PREFIX] {
            let mut start = 0;
            for grass in &flora.grass {
                let end = start + grass.varieties.len();
                names.insert(format!("{prefix}{}", grass.name), start..end);
                start = end;
            }
        }
        names.extend(
            flora.varieties().zip(0..).map(|(variety, index)| (variety.name.clone(), index..index + 1)),
        );
        Self(names)
    }

    /// Commas part the names, unless the whole list is one name.
    fn in_list(&self, list: &str) -> Result<Vec<Range<usize>>, String> {
        if let Some(range) = self.0.get(list) {
            return Ok(vec![range.clone()]);
        }
        let names: Vec<_> = list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
        if names.is_empty() {
            return Err("it needs the name of a variety or a grass type".into());
        }
        names.into_iter().map(|name| self.0.get(name).cloned().ok_or_else(|| self.unknown(name))).collect()
    }

    fn unknown(&self, name: &str) -> String {
        // Comparing two names takes the product of their lengths.
        let plain = |name: &str| name.to_lowercase().chars().take(100).collect::<String>();
        let wanted = plain(name);
        let likeness = |known: &str| {
            strsim::normalized_damerau_levenshtein(&wanted, known) + strsim::jaro_winkler(&wanted, known)
        };
        let known = self.0.keys().map(|known| (likeness(&plain(known)), known));
        let nearest = known.max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.cmp(a.1)));
        let hint = nearest.map_or(String::new(), |(_, nearest)| format!("; the nearest is {nearest:?}"));
        format!("the scene has no variety or grass type named {name:?}{hint}")
    }
}
