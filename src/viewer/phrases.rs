//! Numbers and values in the words that the window uses.

use crate::base::params::{Kind, Param, Value};
use crate::base::words::capital;
use crate::dungeon::figures::{Figure, Figures};
use crate::recipe::all_params;
use crate::stages::edit::{Change, Edit, aim_of};

/// Choices whose names need the manual.
const CHOICES: [(&str, &str, &str); 16] = [
    ("wards.plan", "auto", "Any"),
    ("play.way_in", "auto", "Automatic"),
    ("play.way_in", "gate", "An outer gate"),
    ("play.way_in", "stair", "A stair from above"),
    ("play.way_in", "none", "None"),
    ("vaults.linking", "sequence", "The next room"),
    ("vaults.linking", "entrance", "The entrance"),
    ("vaults.linking", "exit", "The exit"),
    ("map.doors", "drawn", "As on the map"),
    ("map.doors", "rolled", "By the sliders"),
    ("map.contents", "drawn", "As on the map"),
    ("map.contents", "rolled", "By the sliders"),
    ("shell.ceilings", "theme", "Vaulted or rough"),
    ("look.theme", "auto", "Automatic"),
    ("play.dice", "uid", "Contents stay"),
    ("play.dice", "number", "Contents reroll"),
];

/// `12345` as `12,345`.
pub(super) fn grouped(number: usize) -> String {
    if number < 1000 {
        number.to_string()
    } else {
        format!("{},{:03}", grouped(number / 1000), number % 1000)
    }
}

pub(super) fn counted(count: usize, thing: &str) -> String {
    format!("{} {thing}{}", grouped(count), if count == 1 { "" } else { "s" })
}

pub(super) fn figure_text(figures: &Figures, figure: Figure) -> String {
    let count = figures.get(figure) as usize;
    match figure {
        Figure::Depth => counted(count, "room") + " deep",
        Figure::Walk => grouped(count) + " m to walk",
        Figure::Width => grouped(count) + " m wide",
        Figure::Height => grouped(count) + " m long",
        _ => counted(count, &figure.name().trim_end_matches('s').replace('_', " ")),
    }
}

/// All of them, with the width and the height as one.
pub(super) fn figures_text(figures: &Figures) -> String {
    let [width, height] = [Figure::Width, Figure::Height].map(|side| grouped(figures.get(side) as usize));
    let others = Figure::ALL.into_iter().filter(|figure| !matches!(figure, Figure::Width | Figure::Height));
    Vec::from_iter(others.map(|figure| figure_text(figures, figure)).chain([format!("{width} × {height} m")]))
        .join("  ·  ")
}

pub(super) fn file_size(bytes: u64) -> String {
    match bytes as f64 {
        bytes @ ..1e6 => format!("{:.0} kB", (bytes / 1e3).ceil()),
        bytes @ ..1e9 => format!("{:.1} MB", bytes / 1e6),
        bytes => format!("{:.2} GB", bytes / 1e9),
    }
}

/// A chance or a share is shown, and typed, in percent.
pub(super) fn is_share(param: &Param) -> bool {
    matches!(param.kind, Kind::Real(_, most, _) if most <= 1.0)
}

/// What follows the number. It is empty where the label says what is counted.
pub(super) fn unit_of(param: &Param) -> &'static str {
    match param.unit() {
        _ if is_share(param) => "%",
        unit @ ("m" | "%" | "cd" | "tiles" | "points" | "passes") => unit,
        unit if unit.starts_with('×') => "×",
        _ => "",
    }
}

/// Without its unit.
pub(super) fn number_text(param: &Param, number: f64) -> String {
    let number = if is_share(param) { number * 100.0 } else { number };
    ((number * 1000.0).round() / 1000.0).to_string()
}

pub(super) fn value_text(param: &Param, value: &Value) -> String {
    match (value.number(), value, param.kind) {
        (Some(number), ..) => {
            format!("{} {}", number_text(param, number), unit_of(param)).trim_end().to_owned()
        }
        (_, &Value::Switch(is_on), _) => if is_on { "on" } else { "off" }.to_owned(),
        (_, Value::Text(choice), Kind::Choice(_) | Kind::Name(_)) => CHOICES
            .iter()
            .find(|known| (known.0, known.1) == (param.name, choice))
            .map_or_else(|| capital(choice), |known| known.2.to_owned()),
        _ if value.to_string().is_empty() => "none".to_owned(),
        _ => format!("{:.40}", value.to_string()),
    }
}

/// A note, with the parameters that it names called as the panel calls them.
pub(super) fn with_labels(note: &str) -> String {
    let relabel = |word: &str| {
        let name = word.trim_end_matches([':', ',', ';', '.']);
        let param = all_params().find(|param| param.name == name);
        param.map_or(word.to_owned(), |param| format!("“{}”{}", param.label, &word[name.len()..]))
    };
    Vec::from_iter(note.split(' ').map(relabel)).join(" ")
}

/// A note that ends in such as `; levels.height = 7.1 leaves room for it`, without that, and what that advises.
pub(super) fn advice_in(note: &str) -> Option<(&str, &'static Param, Value)> {
    let (rest, advice) = note.rsplit_once("; ")?;
    let (name, value) = advice.split_once(" = ")?;
    let param = all_params().find(|param| param.name == name)?;
    Some((rest, param, param.parse(value.split(' ').next()?).ok()?))
}

/// Such as "Move the door".
pub(super) fn edit_text(edit: &Edit) -> String {
    let thing = aim_of(&edit.target).and_then(|aim| aim.1).map(|thing| thing.0.replace('_', " "));
    let kind = ["door", "pit", "stair", "corridor"]
        .into_iter()
        .find(|kind| edit.subject().is_some_and(|uid| uid.is(kind)));
    let what = thing.or(kind.map(String::from)).map_or(String::new(), |what| format!(" the {what}"));
    match &edit.change {
        Change::Move { by: [0.0, 0.0], turn: Some(_) } => format!("Turn{what}"),
        Change::Move { .. } => format!("Move{what}"),
        Change::Remove => format!("Remove{what}"),
        Change::Resize { .. } => "Resize".to_owned(),
        Change::Raise { height } => format!("Floor at {height:+.2} m"),
        Change::Draw { .. } => "Draw a room".to_owned(),
        Change::Link { .. } => "Link".to_owned(),
        Change::Dig { tiles } => format!("Dig {}", counted(tiles.len(), "tile")),
        Change::Fill { tiles } => format!("Fill {}", counted(tiles.len(), "tile")),
        Change::Door { at: Some(_), .. } => "Add a door".to_owned(),
        Change::Door { kind, .. } => {
            format!("Door: {}", kind.as_deref().unwrap_or_default().replace('_', "-"))
        }
        Change::Key { .. } => "Move the key".to_owned(),
        Change::Start { .. } => "Move the start".to_owned(),
        Change::Exit => "Move the exit".to_owned(),
        Change::Place { thing, .. } => format!("Place: {}", thing.replace('_', " ")),
        Change::Name { .. } => "Name".to_owned(),
        Change::Note { .. } => "Note".to_owned(),
        Change::Purpose { text } => format!("Purpose: {text}"),
        Change::Theme { text } => format!("Theme: {text}"),
        Change::Roll => "Roll the contents".to_owned(),
        Change::Pin { .. } => "Pin".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::recipe::{all_layouts, params_of};

    #[test]
    fn no_two_labels_of_a_layout_are_alike_and_values_read_plainly() {
        for layout in all_layouts() {
            for param in params_of(layout) {
                assert_eq!(
                    params_of(layout).filter(|other| other.label == param.label).count(),
                    1,
                    "{}",
                    param.name
                );
            }
        }
        let named = |name: &str| all_params().find(|param| param.name == name).unwrap();
        let usual = |name: &str| value_text(named(name), &(named(name).default)());
        assert_eq!(
            ["look.props", "spine.corridor_width", "play.monsters"].map(usual),
            ["50 %", "2.4 m", "3"]
        );
        assert_eq!(
            with_labels("levels.pits: raise levels.height."),
            "“Pits to the next level”: raise “Floor to floor”."
        );
        let mut low = crate::tests::recipe("chain", &["levels.count=2", "shell.room_rise=3"]);
        let warning = low
            .generate()
            .unwrap()
            .warnings()
            .into_iter()
            .find(|note| note.starts_with("shell.room_rise"))
            .unwrap();
        let (_, param, value) = advice_in(&warning).unwrap();
        low.put(None, param, value);
        assert!(low.generate().unwrap().warnings().iter().all(|note| !note.starts_with("shell.")));
        assert!(CHOICES.iter().all(|(name, choice, _)| named(name).parse(choice).is_ok()));
    }
}
