//! Gives a part a new name, and has all that uses it follow.

use std::collections::BTreeMap;

use sward_runtime::{Exclusion, Flora, Shape, Variety, World};

use super::members::unused;
use super::{Result, SceneEditor, ScenePart};

/// The names that renamed parts had when the scene was loaded, by which a save finds their tables and comments.
#[derive(Clone, Default)]
pub(crate) struct FirstNames(BTreeMap<ScenePart, String>);

impl FirstNames {
    /// The part under its first name.
    pub fn of(&self, part: &ScenePart) -> ScenePart {
        self.0.get(part).map_or_else(|| part.clone(), |name| part.with_name(name))
    }

    fn follow(&mut self, old: &ScenePart, new: &ScenePart) {
        let first = self.0.remove(old).or_else(|| old.name().map(String::from));
        self.0.extend(first.map(|first| (new.clone(), first)));
    }
}

impl SceneEditor {
    pub(super) fn rename(&mut self, world: &mut World, part: &ScenePart, new: &str) -> Result<ScenePart> {
        let old = part.name().unwrap_or_default();
        if old == new {
            return Ok(part.clone());
        }
        let renamed = unused(world, part.with_name(new))?;
        let followers: Vec<_> = (world.exclusions())
            .filter(|(_, own, _)| matches!(part, ScenePart::Path(_)) && own.path_name() == Some(old))
            .map(|(id, own, _)| (id, own.clone()))
            .collect();
        world.set_flora(with_new_name(world.flora().clone(), part, new))?;

        for (id, exclusion) in followers {
            let Shape::Path { width, .. } = exclusion.shape() else { continue };
            let along = Exclusion::along(new, &world.flora().paths[new], *width, exclusion.fade());
            world.set_exclusion(id, along.expect("only its path's name has changed"));
        }
        if let ScenePart::Variety(_) = part {
            if world.flora().foliage.iter().any(|variety| variety.name == new) {
                world
                    .edit_foliage(|foliage, _| foliage.rename_variety(old, new))
                    .expect("the name is not empty");
            }
            move_key(&mut self.meshes, old, new);
        }
        self.first_names.follow(part, &renamed);
        Ok(renamed)
    }
}

fn with_new_name(mut flora: Flora, part: &ScenePart, new: &str) -> Flora {
    let old = part.name().unwrap_or_default();
    let follow = |name: &mut String| {
        if name == old {
            new.clone_into(name);
        }
    };
    match part {
        ScenePart::Path(_) => {
            move_key(&mut flora.paths, old, new);
            grown(&mut flora).for_each(|variety| follow(&mut variety.placement.along));
            rename_in_expressions(&mut flora, old, new);
        }
        ScenePart::Mask(_) => {
            move_key(&mut flora.masks, old, new);
            rename_in_expressions(&mut flora, old, new);
        }
        ScenePart::Grass(_) => flora.grass.iter_mut().for_each(|grass| follow(&mut grass.name)),
        ScenePart::Variety(_) => {
            for variety in grown(&mut flora) {
                if variety.name == old {
                    // The lattice keeps its name, so that no plant moves.
                    variety.lattice =
                        variety.lattice.take().or(Some(old.into())).filter(|lattice| lattice != new);
                }
                follow(&mut variety.name);
                variety.avoid.iter_mut().for_each(|other| follow(&mut other.variety));
                variety.near.iter_mut().for_each(|other| follow(&mut other.variety));
            }
            flora.foliage.iter_mut().for_each(|variety| follow(&mut variety.name));
        }
        _ => {}
    }
    flora
}

pub(crate) fn move_key<T>(map: &mut BTreeMap<String, T>, old: &str, new: &str) {
    let value = map.remove(old);
    map.extend(value.map(|value| (new.into(), value)));
}

fn grown(flora: &mut Flora) -> impl Iterator<Item = &mut Variety> {
    flora.grass.iter_mut().flat_map(|grass| &mut grass.varieties)
}

fn rename_in_expressions(flora: &mut Flora, old: &str, new: &str) {
    let of_grass = flora.grass.iter_mut().filter_map(|grass| grass.mask.expression.as_mut());
    of_grass.chain(flora.masks.values_mut()).for_each(|text| *text = with_new_word(text, old, new));
}

/// Replaces a name in an expression. What stands in quotes is the name of a layer, and stays.
fn with_new_word(expression: &str, old: &str, new: &str) -> String {
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    let mut result = String::new();
    let mut rest = expression;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '"' | '\'' => rest[1..].find(first).map_or(rest.len(), |end| end + 2),
            _ if is_in_word(first) => rest.find(|own| !is_in_word(own)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        let (token, after) = rest.split_at(length);
        result += if token == old { new } else { token };
        rest = after;
    }
    result
}
