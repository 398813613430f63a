//! Names on the paper map, in any script and of any length.

use super::paper::texts;
use super::{CRYPT, typed, written};
use crate::export::{ExportOptions, notes, picture};
use crate::recipe::Recipe;

const HALL: &str = "\
############
#aaaaaaaaaa#
#aaaaaaaaaa#
#aaaaaaaaaa#
#aaaaaaaaaa#
############
";

/// Cells with no rock to spare between them, one of them a single tile.
const WARREN: &str = "\
###########
#bbb#c#ddd#
#bbb#+#ddd#
#bbb+a+ddd#
#bbb#+#ddd#
#bbb#e#ddd#
###########
";

/// Of a map at full size, in pixels. Its floor starts in the second column, and gets two more on each side.
fn width(map: &str) -> usize {
    (map.lines().filter_map(|row| row.rfind(|tile| tile != '#')).max().unwrap() + 4) * 25
}

/// One grey for each pixel.
fn greys(map: &str, names: &[&str]) -> Vec<u8> {
    picture(&typed(Recipe::default(), &[map], names), 0, width(map) as u32)
        .pixels
        .into_iter()
        .step_by(4)
        .collect()
}

/// How many pixels differ by more than a rounding.
fn difference(one: &str, other: &str) -> usize {
    let [one, other] = [one, other].map(|name| greys(HALL, &[name]));
    one.iter().zip(other).filter(|(a, b)| a.abs_diff(*b) > 60).count()
}

#[test]
#[ignore = "needs the Noto fonts"]
fn letters_of_other_scripts_are_not_boxes() {
    for [one, other] in [
        ["אולם", "מקדש"],
        ["قاعة", "معبد"],
        ["보물창고", "지하감옥"],
        ["宝物の間", "地下ろう"],
        ["หอคอย", "ทางลง"],
        ["महल", "कमल"],
        ["Hall 宝物 कक्ष אולם", "Hall 宝物 कक्ष מקדש"],
    ] {
        assert!(difference(one, other) > 20, "{one} looks like {other}");
    }
}

#[test]
#[ignore = "needs the Noto fonts"]
fn letters_join_and_run_their_own_way() {
    let left_to_right = |text: &str| format!("\u{202D}{text}\u{202C}");
    assert_eq!(difference("אולם!", &left_to_right("!םלוא")), 0);
    assert!(difference("אולם!", &left_to_right("אולם!")) > 20);
    assert!(difference("معبد", "م\u{200C}ع\u{200C}ب\u{200C}د") > 20);
    assert!(difference("Hall कक्ष", "Hall कक्\u{200C}ष") > 20);
}

#[test]
fn no_name_erases_a_wall() {
    const WORDS: [&str; 6] = ["W", "Hall of ", "王の宝物庫", "ห้องเก็บสมบัติ", "قاعة الملك ", "राजा का कक्ष "];
    for map in [WARREN, CRYPT] {
        let rows: Vec<&[u8]> = map.lines().map(str::as_bytes).collect();
        let width = width(map);
        // The picture has one more tile of paper on each side than the map has of rock.
        let is_floor = |x: usize, y: usize| {
            let row = (y / 25).checked_sub(1).and_then(|row| rows.get(row));
            row.and_then(|row| row.get((x / 25).checked_sub(1)?)).is_some_and(|&tile| tile != b'#')
        };
        let is_wall = |x: usize, y: usize| {
            let beside = [(x + 1, y), (x, y + 1), (x.saturating_sub(1), y), (x, y.saturating_sub(1))];
            beside.into_iter().any(|(other_x, other_y)| is_floor(other_x, other_y) != is_floor(x, y))
        };
        // A sign may stand on a wall.
        let plain = greys(map, &[]);
        let walls: Vec<usize> =
            (0..plain.len()).filter(|&at| is_wall(at % width, at / width) && plain[at] == 0).collect();
        assert!(walls.len() > 1000);
        for word in WORDS {
            let named = greys(map, &[word.repeat(60).as_str(); 5]);
            let erased = walls.iter().filter(|&&at| named[at] > 128).map(|at| [at % width, at / width]);
            assert_eq!(erased.collect::<Vec<_>>(), [[0; 2]; 0], "{word}");
        }
    }
}

#[test]
fn a_name_without_spaces_is_broken_into_lines_and_one_that_is_too_long_is_cut_between_letters() {
    let lines = |name: &str| {
        let all = texts(&written(&typed(Recipe::default(), &[HALL], &[name]), "a.svg"));
        all.into_iter().filter(|line| line.starts_with(|letter| name.contains(letter))).collect::<Vec<_>>()
    };
    let name = "忘れられた王の宝物庫へ続く長い長い石の回廊と地下の礼拝堂";
    assert!(lines(name).len() > 1 && lines(name).concat() == name, "{:?}", lines(name));
    let cut = lines(&"कि".repeat(99)).concat();
    assert!(cut.ends_with("कि…"), "{cut}");
}

fn said(name: &str, file: &str) -> String {
    notes(&typed(Recipe::default(), &[HALL], &[name]), file.as_ref(), &ExportOptions::default()).concat()
}

#[test]
fn a_letter_that_no_font_has_is_told_of() {
    assert!(said("Hall \u{50000}", "a.png").contains("(U+50000), which no installed font can draw"));
    assert_eq!([said("Hall \u{50000}", "a.svg"), said("Hall אולם", "a.png")], ["", ""]);
}

#[test]
#[ignore = "needs the Noto fonts"]
fn letters_that_an_installed_font_has_are_not() {
    assert_eq!(said("Hall 宝物 कक्ष אולם", "a.png"), "");
}

#[test]
fn any_jumble_of_scripts_marks_and_controls_is_drawn() {
    let letters: Vec<char> =
        "a אب宝क्िหั1(\u{301}\u{202E}\u{2067}\u{2069}\u{200D}\u{1C}\u{2029}\u{AD}\u{FE0F}😀\n\t"
            .chars()
            .collect();
    for start in 0..40 {
        let name: String =
            (0..1 + start).map(|at| letters[(start + at * at * (start + 1)) % letters.len()]).collect();
        let lines = texts(&written(&typed(Recipe::default(), &[HALL], &[&name]), "a.svg")).concat();
        assert_eq!(lines.matches('宝').count(), name.matches('宝').count(), "{name:?}");
    }
}
