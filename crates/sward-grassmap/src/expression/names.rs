//! The named masks and paths that expressions can use.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sward_terrain::Layout;

use super::node::{self, Value};
use super::parser::parse;
use super::scope::Scope;
use super::terms;
use super::token::{Kind, is_word, tokens};
use super::{Mistake, Result};
use crate::{Mask, MaskError};

/// A terrain's layers, with the named masks and paths that expressions may use. The three share one set of names.
///
/// ```
/// use sward_grassmap::{Mask, MaskNames, MaskSettings};
/// use sward_terrain::Layout;
///
/// let layout = Layout::new(Default::default())?;
/// let names = MaskNames::new(&layout, 7, [("cliff", "ramp(slope, 35, 45)")], ["road"])?;
/// let scree = MaskSettings::from_expression("uphill(cliff, 10) * ramp(distance(road, 5), 3, 5)");
/// let mask = Mask::with_names(&scree, &names, "scree")?;
/// assert!(mask.margin() >= 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct MaskNames {
    pub(crate) layout: Layout,
    pub(crate) seed: u64,
    pub(super) masks: BTreeMap<String, Value>,
    pub(super) paths: BTreeSet<Arc<str>>,
    /// Those of all the masks, even while they are being parsed.
    mask_names: Vec<String>,
}

impl MaskNames {
    /// Checks the named masks, each a name and an expression, which may use each other in any order. `seed` keys their
    /// noise. Where the paths run is told when a mask is drawn, by [`Surroundings`](crate::cpu::Surroundings).
    pub fn new<'a>(
        layout: &Layout,
        seed: u64,
        masks: impl IntoIterator<Item = (&'a str, &'a str)>,
        paths: impl IntoIterator<Item = &'a str>,
    ) -> std::result::Result<Self, MaskError> {
        let mut names = Self::of_layers(layout, seed);
        for path in paths {
            names.check_unused("paths", path)?;
            names.paths.insert(path.into());
        }
        let mut texts = BTreeMap::new();
        for (name, text) in masks {
            names.check_unused("masks", name)?;
            if !is_word(name) || terms::is_reserved(name) {
                let rule = "must be one word of letters, digits and `_`, and not a term such as `slope`";
                return Err(MaskError::name("masks", name, rule));
            }
            if texts.insert(name, text).is_some() {
                return Err(MaskError::name("masks", name, "is given twice"));
            }
            names.mask_names.push(name.into());
        }
        names.parse_masks(&texts)?;
        Ok(names)
    }

    pub(crate) fn of_layers(layout: &Layout, seed: u64) -> Self {
        Self {
            layout: layout.clone(),
            seed,
            masks: BTreeMap::new(),
            paths: BTreeSet::new(),
            mask_names: Vec::new(),
        }
    }

    /// The layer or the named mask of this name.
    pub fn mask(&self, name: &str) -> Option<Mask> {
        let value =
            self.layout.layer(name).map(terms::layer_value).or_else(|| self.masks.get(name).cloned())?;
        Some(Mask::of_value(&value, &self.layout))
    }

    /// `owner` is the grass type that the text is written in.
    pub(crate) fn parse(&self, text: &str, owner: &str) -> Result<Value> {
        parse(Scope { names: self, owner, text })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &str> {
        let layers_and_masks = self.layout.settings().layers.iter().chain(&self.mask_names);
        layers_and_masks.map(String::as_str).chain(self.paths.iter().map(|name| &**name))
    }

    fn check_unused(&self, field: &'static str, name: &str) -> std::result::Result<(), MaskError> {
        let other = match name {
            "" => return Err(MaskError::name(field, name, "must not be empty")),
            _ if self.layout.layer(name).is_some() => "layer",
            _ if self.paths.contains(name) => "path",
            _ => return Ok(()),
        };
        Err(MaskError::name(
            field,
            name,
            format!("is a {other}'s too; layers, masks and paths share one set of names"),
        ))
    }

    /// Parses each mask after those that it uses. A chain of them may be longer than a thread's stack is deep.
    fn parse_masks(&mut self, texts: &BTreeMap<&str, &str>) -> std::result::Result<(), MaskError> {
        let fault = |name: &str, mistake: Mistake| MaskError::in_expression(Some(name), texts[name], mistake);
        let uses = |name: &str| match tokens(texts[name]) {
            Ok(tokens) => Ok(tokens.into_iter()),
            Err(mistake) => Err(fault(name, mistake)),
        };
        let mut begun = BTreeSet::new();
        for &root in texts.keys() {
            let mut chain = Vec::new();
            if begun.insert(root) {
                chain.push((root, uses(root)?));
            }
            while let Some((name, rest)) = chain.last_mut() {
                let name = *name;
                let unparsed = rest.find_map(|token| match token.kind {
                    Kind::Word(word) if texts.contains_key(word) && !self.masks.contains_key(word) => {
                        Some((word, token.at))
                    }
                    _ => None,
                });
                match unparsed {
                    Some((used, _)) if begun.insert(used) => chain.push((used, uses(used)?)),
                    Some((used, at)) => {
                        let cycle = chain.iter().map(|(name, _)| *name).skip_while(|name| *name != used);
                        let cycle = cycle.chain([used]).collect::<Vec<_>>().join(" uses ");
                        return Err(fault(
                            name,
                            Mistake::new(at, format!("the masks go round in a cycle: {cycle}")),
                        ));
                    }
                    None => {
                        let value = self.parse(texts[name], name).map_err(|mistake| fault(name, mistake))?;
                        self.masks.insert(name.into(), node::named(&value));
                        chain.pop();
                    }
                }
            }
        }
        Ok(())
    }
}
