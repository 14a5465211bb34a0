//! Keeps clicks and keys in their order when frames are slow.
//!
//! A frame handles its keys, its panels and its picture in a fixed order. If it were given a stroke and then the key
//! for another tool, the stroke would be made with that tool.

use eframe::egui::Event;

#[derive(Default)]
pub struct Pacing {
    waiting: Vec<Event>,
}

impl Pacing {
    /// Cuts a frame's events before any press that follows a click, and any click that follows a key.
    /// The rest go to the next frames. Says whether there are any.
    pub fn pace(&mut self, events: &mut Vec<Event>) -> bool {
        self.waiting.append(events);
        let mut clicked = false;
        let mut typed = false;
        let cut = self.waiting.iter().position(|event| match *event {
            Event::PointerButton { pressed, .. } => {
                let follows_another = std::mem::replace(&mut clicked, true) || typed;
                pressed && follows_another
            }
            Event::Key { pressed: true, .. } => {
                typed = true;
                clicked
            }
            _ => false,
        });
        events.extend(self.waiting.drain(..cut.unwrap_or(self.waiting.len())));
        cut.is_some()
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{Key, Modifiers, PointerButton, Pos2};

    use super::*;

    #[test]
    fn each_click_and_each_run_of_keys_gets_a_frame_of_its_own() {
        let modifiers = Modifiers::NONE;
        let button = |pressed| Event::PointerButton {
            pos: Pos2::ZERO,
            button: PointerButton::Primary,
            pressed,
            modifiers,
        };
        let key = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
        let stroke = vec![button(true), Event::PointerMoved(Pos2::ZERO), button(false)];
        let frames = [stroke.clone(), vec![key(Key::Num3), key(Key::CloseBracket)], stroke.clone(), stroke];

        let (mut pacing, mut events) = (Pacing::default(), frames.concat());
        for (index, expected) in frames.iter().enumerate() {
            assert_eq!(pacing.pace(&mut events), index + 1 < frames.len());
            assert_eq!(std::mem::take(&mut events), *expected);
        }
    }
}
