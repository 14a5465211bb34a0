//! Keeps clicks and keys in their order, and in their places, when frames are slow.
//!
//! A frame handles its keys, its panels and its picture in a fixed order. If it were given a stroke and then the key
//! for another tool, the stroke would be made with that tool. And egui looks for a clicked control where the pointer is
//! at the end of the frame, so a click would be lost if the pointer had moved on.

use eframe::egui::{Event, Key};

#[derive(Default)]
pub struct Pacing {
    waiting: Vec<Event>,
    /// The effect of this on the panels is yet to be drawn.
    last: Given,
    /// How many events were handed on for a frame that has not run yet, and what they hold.
    handed: Option<(usize, Given)>,
}

/// What a frame has been given so far.
#[derive(Default)]
struct Given {
    /// A press, a release, a shortcut, or a key that ends the typing in a field.
    ending: bool,
    release: bool,
    key: bool,
    wheel: bool,
}

impl Pacing {
    /// Cuts a frame's events after each press and release, at the end of some typing, and where the pointer leaves the
    /// place of a turn of the wheel. A press also waits until the panels show what came before it. The rest go to the
    /// next frames.
    pub fn pace(&mut self, events: &mut Vec<Event>) {
        // eframe skips a frame that is overdue, and offers its events again before the new ones.
        let offered_again = self.handed.take().map_or(0, |(count, _)| count.min(events.len()));
        self.waiting.splice(..0, events.drain(..offered_again));
        self.waiting.append(events);
        let mut given = Given::default();
        let cut = self.waiting.iter().position(|event| !given.admits(event, &self.last));
        events.extend(self.waiting.drain(..cut.unwrap_or(self.waiting.len())));
        self.handed = Some((events.len(), given));
    }

    /// Call it in each frame that does run.
    pub fn note_frame(&mut self) {
        if let Some((_, given)) = self.handed.take() {
            self.last = given;
        }
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }
}

impl Given {
    fn has_acted(&self) -> bool {
        self.release || self.key || self.wheel
    }

    fn admits(&mut self, event: &Event, last: &Self) -> bool {
        match event {
            Event::Key { pressed: false, .. } => {}
            _ if self.ending => return false,
            Event::PointerButton { pressed: true, .. } if last.has_acted() || self.has_acted() => {
                return false;
            }
            // A click may have opened a dialog, whose field has yet to take the keys.
            Event::Key { .. } | Event::Text(_) if last.release => return false,
            // A shortcut is handled before the fields are, so it would miss what was typed before it.
            Event::Key { modifiers, .. } if modifiers.command && self.key => return false,
            Event::PointerMoved(_) if self.wheel => return false,
            Event::PointerButton { pressed, .. } => {
                self.ending = true;
                self.release = !pressed;
            }
            Event::Key { key, repeat: false, modifiers, .. } => {
                self.ending = modifiers.command || matches!(key, Key::Enter | Key::Tab | Key::Escape);
                self.key = true;
            }
            Event::Text(_) => self.key = true,
            Event::MouseWheel { .. } => self.wheel = true,
            _ => {}
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use eframe::egui::{Modifiers, PointerButton, Pos2};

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
        let moved = Event::PointerMoved(Pos2::ZERO);
        let frames = [
            vec![moved.clone(), button(true)],
            vec![moved.clone(), moved.clone(), button(false)],
            vec![],
            vec![key(Key::Num3), key(Key::CloseBracket), moved.clone()],
            vec![],
            vec![button(true)],
            vec![button(false)],
            vec![],
            vec![Event::Text("5".into()), key(Key::Enter)],
            vec![key(Key::Num1)],
        ];

        let (mut pacing, mut events) = (Pacing::default(), frames.concat());
        for (index, expected) in frames.iter().enumerate() {
            pacing.pace(&mut events);
            // The first try at each frame is skipped.
            pacing.pace(&mut events);
            pacing.note_frame();
            assert_eq!(pacing.is_waiting(), index + 1 < frames.len());
            assert_eq!(std::mem::take(&mut events), *expected);
        }
    }
}
