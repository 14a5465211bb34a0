//! The shortcuts, and the list that teaches them.

use eframe::egui::{Context, Event, Grid, Id, InputState, Key, Modifiers, Popup, Ui};

use crate::viewer::action::Action;
use crate::viewer::history::Direction;
use crate::viewer::tools::{TOOLS, Tools};

const BINDINGS: [(&str, &str); 16] = [
    ("Left drag", "use the tool"),
    ("Shift + drag", "its opposite"),
    ("1 to 9, V X R P O", "choose a tool"),
    ("[  ]", "smaller, larger brush"),
    ("Delete", "what is selected"),
    ("Escape", "select nothing"),
    ("Right drag", "look; or Alt + drag"),
    ("Middle drag", "pan"),
    ("Wheel", "nearer, farther"),
    ("W A S D", "fly; Shift is faster"),
    ("Q  E", "down, up"),
    ("T", "from above"),
    ("F", "back to the start"),
    ("Ctrl+Z", "undo"),
    ("Ctrl+Y", "redo"),
    ("Ctrl+S", "save"),
];

/// Changes the tool, and gives what else the keys ask for. A field that is being typed in keeps all but the keys for
/// files, and those have it apply its value first.
pub fn read(ctx: &Context, tools: &mut Tools) -> Vec<Action> {
    let command = Modifiers::COMMAND;
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    // egui lets a shortcut match with Shift held too, so those with Shift come first.
    let for_files = [
        (shifted, Key::S, Action::AskForPath),
        (command, Key::S, Action::Save),
        (command, Key::Q, Action::Close),
        (Modifiers::NONE, Key::F5, Action::Reload),
    ];
    let for_editing = [
        (shifted, Key::Z, Action::Step(Direction::Redo)),
        (command, Key::Z, Action::Step(Direction::Undo)),
        (command, Key::Y, Action::Step(Direction::Redo)),
        (Modifiers::NONE, Key::Delete, Action::DeleteSelected),
        (Modifiers::NONE, Key::Backspace, Action::DeleteSelected),
        (Modifiers::NONE, Key::Enter, Action::EndSketch),
        (Modifiers::NONE, Key::Escape, Action::Escape),
        (Modifiers::NONE, Key::T, Action::FromAbove),
        (Modifiers::NONE, Key::F, Action::GoHome),
    ];
    // Escape has taken the focus away by now, and is still the field's.
    let was_typing = ctx.data_mut(|data| data.remove_temp::<bool>(typing_id())).unwrap_or(false);
    let is_taken = was_typing || ctx.text_edit_focused() || Popup::is_any_open(ctx);
    let actions: Vec<Action> = ctx.input_mut(|input| {
        if !is_taken {
            change_tool(input, tools);
        }
        let presses = |(modifiers, key, action)| vec![action; input.count_and_consume_key(modifiers, key)];
        for_files.into_iter().chain(for_editing.into_iter().filter(|_| !is_taken)).flat_map(presses).collect()
    });
    if !actions.is_empty() {
        ctx.memory_mut(|memory| memory.stop_text_input());
    }
    actions
}

/// Call it at the end of a frame.
pub fn note_typing(ctx: &Context) {
    let is_typing = ctx.text_edit_focused();
    ctx.data_mut(|data| data.insert_temp(typing_id(), is_typing));
}

fn typing_id() -> Id {
    Id::unique("typing")
}

fn change_tool(input: &InputState, tools: &mut Tools) {
    // A slow frame can hold several of these keys, and the last one counts.
    for event in &input.events {
        if let Event::Key { key, pressed: true, modifiers, .. } = event
            && let Some(about) = TOOLS.iter().find(|about| about.key == *key && !modifiers.command)
        {
            tools.tool = about.tool;
        }
    }
    let notches = input.num_presses(Key::CloseBracket) as i32 - input.num_presses(Key::OpenBracket) as i32;
    tools.radius *= 1.25_f64.powi(notches);
}

pub fn show(ui: &mut Ui) {
    Grid::new("keys").min_row_height(0.0).spacing([10.0, 3.0]).show(ui, |ui| {
        for (keys, effect) in BINDINGS {
            ui.strong(if cfg!(target_os = "macos") { keys.replace("Ctrl", "Cmd") } else { keys.into() });
            ui.label(effect);
            ui.end_row();
        }
    });
}
