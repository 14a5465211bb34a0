//! Fields for a number, a text and an expression. Only an expression applies while it is being typed.

use eframe::egui::text::{LayoutJob, TextFormat};
use eframe::egui::{
    Color32, ComboBox, DragValue, Id, Key, Slider, SliderClamping, TextBuffer, TextEdit, TextStyle, Ui,
};

use super::named;

const MISTAKE: Color32 = Color32::from_rgb(150, 40, 30);

/// The one expression that the panel shows.
pub fn expression_id() -> Id {
    Id::unique("expression")
}

/// In full, since a field gives back the text that it showed.
fn exact(value: f64, _: std::ops::RangeInclusive<usize>) -> String {
    value.to_string()
}

/// Dragging keeps to the range. A typed value does not, so that it is refused with its reason.
pub fn number(ui: &mut Ui, name: &str, old: f64, range: Option<[f64; 2]>, is_whole: bool) -> Option<f64> {
    let mut value = old;
    let speed = if old == 0.0 { 0.02 } else { (0.01 * old.abs()).min(2.0) };
    let field = DragValue::new(&mut value).speed(if is_whole { 0.2 } else { speed });
    let field = named(ui.add(field.custom_formatter(exact).update_while_editing(false)), name);
    if let Some([least, most]) = range.filter(|_| field.dragged() && value != old) {
        value = value.clamp(least, most);
    }
    if is_whole {
        value = value.round();
    }
    (value != old).then_some(value)
}

/// From 0 to 1.
pub fn share(ui: &mut Ui, name: &str, old: f64) -> Option<f64> {
    let mut value = old;
    let rail =
        Slider::new(&mut value, 0.0..=1.0).clamping(SliderClamping::Never).show_value(false).max_decimals(2);
    let is_moved = named(ui.add(rail), &format!("{name} slider")).changed();
    number(ui, name, old, Some([0.0, 1.0]), false).or(is_moved.then_some(value))
}

/// Gives the text once the typing has ended, unless Escape ended it.
pub fn text(ui: &mut Ui, name: &str, old: &str, hint: &str, width: f32) -> Option<String> {
    let id = ui.make_persistent_id(("text", name));
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| old.into());
    let field =
        named(ui.add(TextEdit::singleline(&mut text).id(id).hint_text(hint).desired_width(width)), name);
    if field.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text));
        return None;
    }
    (text != old && !ui.input(|input| input.key_pressed(Key::Escape))).then_some(text)
}

/// Gives the text at each keystroke. The word that starts at the byte `mistake` is marked.
pub fn expression(ui: &mut Ui, name: &str, old: &str, mistake: Option<usize>) -> Option<String> {
    let mut text = old.to_owned();
    let mut layouter = |ui: &Ui, text: &dyn TextBuffer, width: f32| {
        let mut job = marked(ui, text.as_str(), mistake.filter(|_| text.as_str() == old));
        job.wrap.max_width = width;
        ui.fonts_mut(|fonts| fonts.layout_job(job))
    };
    let field = TextEdit::multiline(&mut text).id(expression_id()).return_key(None).desired_rows(2);
    let field =
        field.font(TextStyle::Monospace).hint_text("ramp(slope, 35, 25)").desired_width(f32::INFINITY);
    let field = named(ui.add(field.layouter(&mut layouter)), name);
    if field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        field.surrender_focus();
    }
    (text != old).then_some(text)
}

fn marked(ui: &Ui, text: &str, mistake: Option<usize>) -> LayoutJob {
    let plain =
        TextFormat::simple(TextStyle::Monospace.resolve(ui.style()), ui.visuals().strong_text_color());
    let is_in_word = |character: char| character.is_alphanumeric() || character == '_';
    // What is missing at the end shows on the last character.
    let last = text.trim_end().char_indices().next_back().map_or(0, |(at, _)| at);
    let (before, rest) = text.split_at(mistake.map_or(text.len(), |at| at.min(last)));
    let first = rest.chars().next().map_or(0, char::len_utf8);
    let (word, after) =
        rest.split_at(rest.find(|character| !is_in_word(character)).unwrap_or(rest.len()).max(first));
    let mut job = LayoutJob::default();
    job.append(before, 0.0, plain.clone());
    job.append(word, 0.0, TextFormat { background: MISTAKE, ..plain.clone() });
    job.append(after, 0.0, plain);
    job
}

/// Gives the place of the option that was chosen.
pub fn choice(ui: &mut Ui, name: &str, shown: &str, options: &[String]) -> Option<usize> {
    let menu = ComboBox::from_id_salt(name).selected_text(shown).width(0.0).show_ui(ui, |ui| {
        let mut chosen = None;
        for (place, option) in options.iter().enumerate() {
            if named(ui.selectable_label(option == shown, option), &format!("{name}: {option}")).clicked() {
                chosen = Some(place).filter(|_| option != shown);
            }
        }
        chosen
    });
    named(menu.response, name);
    menu.inner.flatten()
}
