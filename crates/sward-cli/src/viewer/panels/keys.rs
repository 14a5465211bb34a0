//! The shortcuts, and the list that teaches them.

use eframe::egui::{Context, Grid, InputState, Key, Modifiers, Ui};

use super::heading;
use crate::viewer::action::Action;
use crate::viewer::history::Direction;
use crate::viewer::tools::{Tool, Tools};

const TOOL_KEYS: [Key; Tool::ALL.len()] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8];

const BINDINGS: [(&str, &str); 13] = [
    ("Left drag", "use the tool"),
    ("Shift + drag", "its opposite"),
    ("1 to 8", "choose a tool"),
    ("[  ]", "smaller, larger brush"),
    ("Right drag", "look; or Alt + drag"),
    ("Middle drag", "pan"),
    ("Wheel", "nearer, farther"),
    ("W A S D", "fly; Shift is faster"),
    ("Q  E", "down, up"),
    ("F", "back to the start"),
    ("Ctrl+Z", "undo"),
    ("Ctrl+Y", "redo"),
    ("Ctrl+S", "save"),
];

/// Changes the tool, and gives what else the keys ask for. A field that is being typed in keeps the tool keys,
/// undo and redo for itself.
pub fn read(ctx: &Context, tools: &mut Tools) -> Vec<Action> {
    let command = Modifiers::COMMAND;
    let shifted = Modifiers::COMMAND | Modifiers::SHIFT;
    // egui lets a shortcut match with Shift held too, so those with Shift come first.
    let shortcuts = [
        (shifted, Key::Z, Action::Step(Direction::Redo)),
        (shifted, Key::S, Action::AskForPath),
        (command, Key::Z, Action::Step(Direction::Undo)),
        (command, Key::Y, Action::Step(Direction::Redo)),
        (command, Key::S, Action::Save),
        (command, Key::Q, Action::Close),
        (Modifiers::NONE, Key::F5, Action::Reload),
    ];
    let typing = ctx.text_edit_focused();
    let shortcuts =
        shortcuts.into_iter().filter(|(.., action)| !(typing && matches!(action, Action::Step(_))));
    ctx.input_mut(|input| {
        if !typing {
            change_tool(input, tools);
        }
        let presses = |(modifiers, key, action)| vec![action; input.count_and_consume_key(modifiers, key)];
        shortcuts.flat_map(presses).collect()
    })
}

fn change_tool(input: &InputState, tools: &mut Tools) {
    if let Some(index) = TOOL_KEYS.iter().position(|&key| input.key_pressed(key)) {
        tools.tool = Tool::ALL[index];
    }
    let notches = input.num_presses(Key::CloseBracket) as i32 - input.num_presses(Key::OpenBracket) as i32;
    tools.radius = (tools.radius * 1.25_f64.powi(notches)).clamp(*Tools::RADII.start(), *Tools::RADII.end());
}

pub fn show(ui: &mut Ui) {
    heading(ui, "Keys");
    Grid::new("keys").min_row_height(0.0).spacing([10.0, 3.0]).show(ui, |ui| {
        for (keys, effect) in BINDINGS {
            ui.strong(if cfg!(target_os = "macos") { keys.replace("Ctrl", "Cmd") } else { keys.into() });
            ui.label(effect);
            ui.end_row();
        }
    });
}
