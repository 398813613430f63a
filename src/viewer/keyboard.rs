//! The keys. Shortcuts go by the letter on a key, and those that move the camera by their place.
//!
//! Strokes are replayed in their order, since in a slow frame Ctrl may be let go before the frame ends.

use std::collections::HashMap;

use bevy::input::InputSystems;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;

use super::intent::{Intent, Jump, Mode};
use crate::base::limits::IS_WEB;

/// While it is held, the dungeon is shown as it was before the last step.
pub(super) const BEFORE: &str = "B";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shortcut {
    Jump(Jump),
    Map,
    Rooms,
    Screenshot,
    Dismiss,
    Help,
    NewSeed,
    Undo,
    Redo,
    Search,
    Open,
    Save,
    SaveAs,
    Export,
    ExportAgain,
    Quit,
    Edit,
    Remove,
    Turn,
    Duplicate,
    Pin,
    Finish,
}

/// So many of the last of the [`SHORTCUTS`] are for editing.
pub(super) const FOR_EDITING: usize = 6;

/// The keys of each, as the help lists them, and what it does.
pub(super) const SHORTCUTS: [(&[&str], Shortcut, &str); 29] = [
    (&["1"], Shortcut::Jump(Jump::Mode(Mode::Overview)), "Overview"),
    (&["2"], Shortcut::Jump(Jump::Mode(Mode::Top)), "Straight down, like a plan"),
    (&["3"], Shortcut::Jump(Jump::Mode(Mode::Fly)), "Fly"),
    (&["4", "V"], Shortcut::Jump(Jump::Mode(Mode::Walk)), "Walk"),
    (&["5", "T"], Shortcut::Jump(Jump::Mode(Mode::Tour)), "Tour"),
    (&["F"], Shortcut::Jump(Jump::Frame), "Frame the selection, or everything"),
    (&["Home"], Shortcut::Jump(Jump::Everything), "Frame everything"),
    (&["G"], Shortcut::Jump(Jump::Entrance), "Go to the entrance"),
    (&["L"], Shortcut::Rooms, "List the rooms"),
    (&["M"], Shortcut::Map, "Small map, large map, no map"),
    (&["Escape"], Shortcut::Dismiss, "Close a dialog, a card or a gallery"),
    (&["N"], Shortcut::NewSeed, "New seed"),
    (&["Ctrl+Z"], Shortcut::Undo, "Undo"),
    (&["Ctrl+Shift+Z", "Ctrl+Y"], Shortcut::Redo, "Redo"),
    (&["Ctrl+F"], Shortcut::Search, "Search the parameters"),
    (&["Ctrl+O"], Shortcut::Open, "Open"),
    (&["Ctrl+S"], Shortcut::Save, "Save"),
    (&["Ctrl+Shift+S"], Shortcut::SaveAs, "Save under another name"),
    (&["Ctrl+Shift+E"], Shortcut::Export, "Export"),
    (&["Ctrl+E"], Shortcut::ExportAgain, "Repeat the last export"),
    (&["F12"], Shortcut::Screenshot, "Save a picture of the view"),
    (&["?", "F1"], Shortcut::Help, "This list"),
    (&["Ctrl+Q"], Shortcut::Quit, "Quit"),
    (&["6"], Shortcut::Edit, "Edit mode"),
    (&["Delete", "Backspace"], Shortcut::Remove, "Remove what is selected"),
    (&["R"], Shortcut::Turn, "Turn a prop"),
    (&["Ctrl+D"], Shortcut::Duplicate, "Duplicate a room"),
    (&["P"], Shortcut::Pin, "Pin a room, or let it go"),
    (&["Enter"], Shortcut::Finish, "Close a polygon"),
];

/// Those that a browser has a use for. Each has a button too.
const BROWSERS_OWN: [&str; 8] =
    ["Ctrl+F", "Ctrl+D", "Ctrl+E", "Ctrl+Shift+E", "Ctrl+Shift+S", "Ctrl+Q", "F1", "F12"];

pub(super) fn is_ours(keys: &str) -> bool {
    !IS_WEB || !BROWSERS_OWN.contains(&keys)
}

/// A tooltip that ends in a shortcut, without that if a browser keeps it.
pub(super) fn true_tip(tip: &str) -> String {
    match tip.strip_suffix(").").and_then(|tip| tip.rsplit_once(" (")) {
        Some((words, keys)) if !is_ours(keys) => format!("{words}."),
        _ => tip.to_owned(),
    }
}

impl Shortcut {
    /// Whether it works while a field is typed in, which has its own undo.
    pub fn works_while_typing(self) -> bool {
        use Shortcut::*;
        matches!(self, Search | Open | Save | SaveAs | Export | ExportAgain | Screenshot | Quit)
    }
}

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Keyboard>().add_systems(PreUpdate, read.after(InputSystems));
}

pub(super) fn read(
    mut keyboard: ResMut<Keyboard>,
    mut strokes: MessageReader<KeyboardInput>,
    keys: Res<ButtonInput<KeyCode>>,
) {
    keyboard.replay(strokes.read());
    // A window that loses the focus is not told of keys that are let go.
    keyboard.held.retain(|place, _| keys.pressed(*place));
}

#[derive(Resource, Default)]
pub(super) struct Keyboard {
    /// Each key that is down, with the name of its stroke. One that only moves the camera has none.
    held: HashMap<KeyCode, Option<String>>,
    /// Those without a name that were pressed in this frame, and may be up again.
    tapped: Vec<KeyCode>,
    /// Those that were pressed with Ctrl in this frame.
    pub chorded: Vec<KeyCode>,
    pub shortcuts: Vec<Shortcut>,
}

/// Such as "Z". Where a layout has no Latin letter or no digit, a key has that of its place.
fn name_of(stroke: &KeyboardInput) -> String {
    let place = format!("{:?}", stroke.key_code);
    match &stroke.logical_key {
        Key::Character(sign) if sign == "?" || sign.chars().all(|sign| sign.is_ascii_alphanumeric()) => {
            sign.to_uppercase()
        }
        Key::Character(sign) if sign.is_ascii() && place.starts_with("Key") => sign.to_string(),
        _ => place.trim_start_matches("Key").trim_start_matches("Digit").to_owned(),
    }
}

impl Keyboard {
    fn holds(&self, places: [KeyCode; 2]) -> bool {
        places.iter().any(|place| self.held.contains_key(place))
    }

    fn replay<'a>(&mut self, strokes: impl Iterator<Item = &'a KeyboardInput>) {
        use KeyCode::*;
        (self.tapped, self.chorded, self.shortcuts) = default();
        for stroke in strokes {
            if !stroke.state.is_pressed() {
                self.held.remove(&stroke.key_code);
                continue;
            }
            // With Alt it is how some keyboards type signs.
            let is_command = self.holds([ControlLeft, ControlRight]) && !self.holds([AltLeft, AltRight])
                || self.holds([SuperLeft, SuperRight]);
            let name = match (is_command, self.holds([ShiftLeft, ShiftRight])) {
                (true, true) => format!("Ctrl+Shift+{}", name_of(stroke)),
                (true, false) => format!("Ctrl+{}", name_of(stroke)),
                (false, _) => name_of(stroke),
            };
            // Whatever their letters, the four that travel do only that.
            let is_travel = !is_command && matches!(stroke.key_code, KeyW | KeyA | KeyS | KeyD);
            let shortcut =
                SHORTCUTS.iter().find(|known| !is_travel && known.0.contains(&&*name)).map(|known| known.1);
            let is_named = is_command || shortcut.is_some() || name == BEFORE && !is_travel;
            self.shortcuts.extend(
                shortcut.filter(|it| !stroke.repeat || matches!(it, Shortcut::Undo | Shortcut::Redo)),
            );
            self.tapped.extend((!is_named && !stroke.repeat).then_some(stroke.key_code));
            self.chorded.extend(is_command.then_some(stroke.key_code));
            self.held.insert(stroke.key_code, is_named.then_some(name));
        }
    }

    pub fn holds_before(&self) -> bool {
        self.held.values().flatten().any(|name| name == BEFORE)
    }

    pub fn steer(&self, intent: &mut Intent) {
        use KeyCode::*;
        let down = |place| f32::from(self.held.get(&place) == Some(&None) || self.tapped.contains(&place));
        let rise = down(KeyE).max(down(PageUp)) - down(KeyQ).max(down(PageDown));
        intent.travel = Vec3::new(down(KeyD) - down(KeyA), rise, down(KeyS) - down(KeyW));
        intent.turn = Vec2::new(down(ArrowLeft) - down(ArrowRight), down(ArrowUp) - down(ArrowDown));
        intent.tries = down(Space) > 0.0;
        intent.pauses |= self.tapped.contains(&Space);
        intent.fast = self.holds([ShiftLeft, ShiftRight]);
    }
}

#[cfg(test)]
mod tests {
    use KeyCode::*;
    use bevy::input::ButtonState::{Pressed, Released};

    use super::*;

    /// Presses keys, each a place and its letter, and lets them go within one frame.
    fn chord(keys: &[(KeyCode, &str)]) -> (Vec<Shortcut>, Vec3) {
        let strokes = [Pressed, Released].map(|state| {
            keys.iter().map(move |&(key_code, letter)| KeyboardInput {
                key_code,
                logical_key: Key::Character(letter.into()),
                state,
                text: None,
                repeat: false,
                window: Entity::PLACEHOLDER,
            })
        });
        let (mut keyboard, mut intent) = (Keyboard::default(), Intent::default());
        keyboard.replay(Vec::from_iter(strokes.into_iter().flatten()).iter());
        keyboard.steer(&mut intent);
        (keyboard.shortcuts, intent.travel)
    }

    #[test]
    fn shortcuts_go_by_letter_and_travel_by_place_on_any_layout() {
        let only = |shortcut| (vec![shortcut], Vec3::ZERO);
        // French.
        assert_eq!(chord(&[(KeyW, "z")]), (vec![], Vec3::NEG_Z));
        assert_eq!(chord(&[(ControlLeft, "^"), (KeyW, "z")]), only(Shortcut::Undo));
        assert_eq!(chord(&[(Semicolon, "m")]), only(Shortcut::Map));
        assert_eq!(chord(&[(KeyM, ",")]), (vec![], Vec3::ZERO));
        assert_eq!(chord(&[(ShiftLeft, "^"), (KeyM, "?")]), only(Shortcut::Help));
        assert_eq!(chord(&[(Digit2, "é")]), only(Shortcut::Jump(Jump::Mode(Mode::Top))));
        // Colemak, Neo and Russian.
        assert_eq!(chord(&[(KeyE, "f")]), only(Shortcut::Jump(Jump::Frame)));
        assert_eq!(chord(&[(KeyW, "v")]), (vec![], Vec3::NEG_Z));
        assert_eq!(chord(&[(ControlLeft, "^"), (ShiftLeft, "^"), (KeyS, "Ы")]), only(Shortcut::SaveAs));
    }
}
