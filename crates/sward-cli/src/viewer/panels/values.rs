//! Controls for any key of a scene, made from its kind. They know no key by name but `color`.

use std::path::Path;

use eframe::egui::{Align, Button, CollapsingHeader, Label, Layout, RichText, Ui, vec2};
use serde_json::{Value as Json, json};
use sward_files::{KeyKind, SceneKey};

use super::{fields, files, named};

/// In points, at the top level.
const LABEL_WIDTH: f32 = 110.0;
/// A longer list is folded away at first.
const SHORT_LIST: usize = 6;

/// A key's new value, or `None` to leave the key out.
pub type NewValue = Option<Json>;

#[derive(Clone, Copy)]
pub struct Form<'a> {
    /// The scene's.
    pub folder: &'a Path,
    /// The byte at which an expression has a mistake.
    pub mistake: Option<usize>,
}

/// Whether it fits on one line.
fn is_short(kind: &KeyKind) -> bool {
    match kind {
        KeyKind::Array(member, _) => matches!(**member, KeyKind::Number(_) | KeyKind::Whole(_)),
        KeyKind::Expression
        | KeyKind::List(_)
        | KeyKind::Map(..)
        | KeyKind::Table(_)
        | KeyKind::Either(_) => false,
        _ => true,
    }
}

/// What a menu calls one of a key's forms.
fn form_name(kind: &KeyKind) -> String {
    match kind {
        KeyKind::Words(words) => words.join(" or "),
        KeyKind::Array(..) => "a range".into(),
        KeyKind::Table(keys) => keys.iter().map(|key| key.name).collect::<Vec<_>>().join(", "),
        KeyKind::Text => "text".into(),
        _ => "a number".into(),
    }
}

fn small_button(ui: &mut Ui, text: &str, name: &str) -> bool {
    named(ui.add(Button::new(text).small()), name).on_hover_text(name).clicked()
}

impl Form<'_> {
    /// `name` names its controls: the key's own name, after those of any keys that it is in.
    pub fn key(self, ui: &mut Ui, key: &SceneKey, name: &str, value: Option<&Json>) -> Option<NewValue> {
        let is_given = value.is_some() && value != key.default.as_ref();
        // A table that needs none of its keys shows them all from the start.
        let is_open = matches!(&key.kind, KeyKind::Table(_)) && key.example == json!({});
        let shown = value.or(key.default.as_ref()).or(is_open.then_some(&key.example));
        let kind = match (&key.kind, shown) {
            (KeyKind::Either(kinds), Some(shown)) => {
                kinds.iter().find(|kind| kind.fits(shown)).unwrap_or(&key.kind)
            }
            (kind, _) => kind,
        };
        let mut new = None;
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().interact_size.x = 38.0;
            let text = if is_given { RichText::new(key.name).strong() } else { RichText::new(key.name) };
            let width = LABEL_WIDTH - (ui.cursor().left() - ui.clip_rect().left()).min(40.0);
            ui.allocate_ui_with_layout(vec2(width, 18.0), Layout::left_to_right(Align::Center), |ui| {
                ui.set_min_width(width);
                ui.add(Label::new(text)).on_hover_text(format!("{}\n{}", key.name, key.about));
            });
            new = match shown {
                Some(shown) if is_short(kind) => self.short(ui, kind, name, shown).map(Some),
                Some(Json::Array(members)) => self.appended(ui, kind, name, members).map(Some),
                Some(_) => None,
                None => self.absent(ui, key, name).map(Some),
            };
            if let (KeyKind::Either(kinds), Some(_)) = (&key.kind, shown) {
                new = other_form(ui, kinds, name).or(new.take());
            }
            if is_given
                && !key.is_required
                && !key.is_alternative
                && small_button(ui, "×", &format!("Reset {name}"))
            {
                new = Some(None);
            }
        });
        if *kind == KeyKind::Expression {
            let text =
                fields::expression(ui, name, shown.and_then(Json::as_str).unwrap_or_default(), self.mistake);
            new = text.map(|text| (!text.is_empty()).then(|| text.into())).or(new);
        } else if let Some(shown) = shown.filter(|_| !is_short(kind)) {
            new = ui.indent(name, |ui| self.long(ui, kind, name, shown)).inner.map(Some).or(new);
        }
        new
    }

    /// For a key with no value and no default.
    fn absent(self, ui: &mut Ui, key: &SceneKey, name: &str) -> Option<Json> {
        match &key.kind {
            KeyKind::Expression => None,
            KeyKind::Number(_) | KeyKind::Whole(_) => {
                let text = fields::text(ui, name, "", "none", 50.0)?;
                Some(
                    serde_json::from_str(&text)
                        .unwrap_or_else(|_| text.trim().parse::<f64>().map_or(json!(text), Json::from)),
                )
            }
            KeyKind::Text | KeyKind::File(_) | KeyKind::Words(_) | KeyKind::WholeAmong(_) | KeyKind::Any => {
                self.short(ui, &key.kind, name, &Json::Null)
            }
            // An image is given by naming its file.
            KeyKind::Table(keys)
                if matches!(keys.first().map(|first| &first.kind), Some(KeyKind::File(_))) =>
            {
                let file = self.short(ui, &keys[0].kind, name, &Json::Null)?;
                Some(Json::from_iter([(keys[0].name, file)]))
            }
            _ => small_button(ui, "+", &format!("Give {name}")).then(|| key.example.clone()),
        }
    }

    fn short(self, ui: &mut Ui, kind: &KeyKind, name: &str, value: &Json) -> Option<Json> {
        let text = value.as_str().unwrap_or_default();
        let as_json = if value.is_null() { String::new() } else { value.to_string() };
        match (kind, value.as_f64()) {
            (KeyKind::Boolean, _) => {
                let mut flag = *value == true;
                named(ui.checkbox(&mut flag, ""), name).changed().then(|| flag.into())
            }
            (KeyKind::Number(Some([0.0, 1.0])), Some(old)) => fields::share(ui, name, old).map(Json::from),
            (KeyKind::Number(_) | KeyKind::Whole(_), Some(old)) => number(ui, kind, name, old),
            (KeyKind::Words(words), _) => {
                fields::choice(ui, name, text, words).map(|place| json!(words[place]))
            }
            (KeyKind::WholeAmong(all), _) => {
                let words: Vec<String> = all.iter().map(i64::to_string).collect();
                fields::choice(ui, name, &as_json, &words).map(|place| all[place].into())
            }
            (KeyKind::Text, _) => fields::text(ui, name, text, "", 150.0).map(Json::from),
            (KeyKind::File(builtins), _) => {
                let typed = fields::text(ui, name, text, "a file", 130.0);
                files::choose(ui, &format!("Choose {name}"), self.folder, builtins).or(typed).map(Json::from)
            }
            (KeyKind::Array(member, _), _) => numbers(ui, member, name, value),
            // What is not JSON is taken as a string.
            _ => fields::text(ui, name, &as_json, "JSON", 150.0)
                .map(|text| serde_json::from_str(&text).unwrap_or(json!(text))),
        }
    }

    /// The list with one more member, which is like the last.
    fn appended(self, ui: &mut Ui, kind: &KeyKind, name: &str, members: &[Json]) -> Option<Json> {
        let KeyKind::List(member) = kind else { return None };
        small_button(ui, "+", &format!("Add to {name}")).then(|| {
            let unused =
                |words: &[String]| words.iter().map(|word| json!(word)).find(|word| !members.contains(word));
            let next = match (&**member, members.last()) {
                (KeyKind::Words(words), _) => unused(words),
                (KeyKind::Number(_), Some(last)) => {
                    last.as_f64().map(|last| json!(if last == 0.0 { 1.0 } else { 2.0 * last }))
                }
                (_, last) => last.cloned(),
            };
            [members, &[next.unwrap_or_else(|| member.example())]].concat().into()
        })
    }

    /// The lines below a key's name.
    fn long(self, ui: &mut Ui, kind: &KeyKind, name: &str, value: &Json) -> Option<Json> {
        let mut new = value.clone();
        match (kind, &mut new) {
            (KeyKind::Table(keys), Json::Object(table)) => {
                for key in keys {
                    match self.key(ui, key, &format!("{name} {}", key.name), table.get(key.name)) {
                        Some(Some(value)) => drop(table.insert(key.name.into(), value)),
                        Some(None) => drop(table.remove(key.name)),
                        None => {}
                    }
                }
            }
            (KeyKind::Map(names, member), Json::Object(table)) => {
                for own in names {
                    ui.horizontal(|ui| {
                        let mut is_in = table.contains_key(own);
                        if named(ui.checkbox(&mut is_in, own), &format!("{name} {own}")).changed() {
                            drop(if is_in {
                                table.insert(own.clone(), member.example())
                            } else {
                                table.remove(own)
                            });
                        } else if let Some(old) = table.get_mut(own) {
                            *old = self
                                .short(ui, member, &format!("{name} {own} factor"), old)
                                .unwrap_or_else(|| old.clone());
                        }
                    });
                }
            }
            (KeyKind::List(member), Json::Array(members)) if members.len() > SHORT_LIST => {
                let header = CollapsingHeader::new(format!("{} of them", members.len())).id_salt(name);
                header.show(ui, |ui| self.members(ui, member, name, members, true));
            }
            (KeyKind::List(member), Json::Array(members)) => self.members(ui, member, name, members, true),
            (KeyKind::Array(member, _), Json::Array(members)) => {
                self.members(ui, member, name, members, false)
            }
            _ => {}
        }
        (new != *value).then_some(new)
    }

    fn members(self, ui: &mut Ui, kind: &KeyKind, name: &str, members: &mut Vec<Json>, may_shrink: bool) {
        let mut removed = None;
        for (place, member) in members.iter_mut().enumerate() {
            let name = format!("{name} {}", place + 1);
            let mut new = None;
            ui.horizontal(|ui| {
                if is_short(kind) {
                    new = self.short(ui, kind, &name, member);
                } else {
                    ui.weak(&name);
                }
                if may_shrink && small_button(ui, "×", &format!("Remove {name}")) {
                    removed = Some(place);
                }
            });
            if !is_short(kind) {
                new = self.long(ui, kind, &name, member);
            }
            new.into_iter().for_each(|new| *member = new);
        }
        removed.into_iter().for_each(|place| drop(members.remove(place)));
    }
}

/// A menu of the forms that a key takes.
fn other_form(ui: &mut Ui, kinds: &[KeyKind], name: &str) -> Option<NewValue> {
    let names: Vec<String> = kinds.iter().map(form_name).collect();
    let place = fields::choice(ui, &format!("Form of {name}"), "", &names)?;
    Some(Some(kinds[place].example()))
}

fn number(ui: &mut Ui, kind: &KeyKind, name: &str, old: f64) -> Option<Json> {
    match kind {
        KeyKind::Whole(range) => fields::number(ui, name, old, Some(range.map(|end| end as f64)), true)
            .map(|new| json!(new as i64)),
        KeyKind::Number(range) => fields::number(ui, name, old, *range, false).map(Json::from),
        _ => None,
    }
}

/// Side by side, and with a picker if they are a colour.
fn numbers(ui: &mut Ui, kind: &KeyKind, name: &str, value: &Json) -> Option<Json> {
    let old = value.as_array()?;
    let mut new = old.clone();
    if name == "color" {
        let mut color = [0, 1, 2].map(|channel| value[channel].as_f64().unwrap_or(1.0) as f32);
        if named(ui.color_edit_button_rgb(&mut color), "Pick the color").changed() {
            new = color.map(|channel| json!((f64::from(channel) * 1e3).round() / 1e3)).into();
        }
    }
    for (place, member) in new.iter_mut().enumerate() {
        let typed = number(ui, kind, &format!("{name} {}", place + 1), member.as_f64().unwrap_or_default());
        typed.into_iter().for_each(|typed| *member = typed);
    }
    (new != *old).then(|| new.into())
}
