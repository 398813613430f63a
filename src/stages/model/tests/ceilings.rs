//! Ceilings under another level.

use super::few_rooms;

fn warnings(settings: &[&str]) -> Vec<String> {
    let all = few_rooms(1, &[&["levels.count=3", "shell.relief=0"], settings].concat())
        .generate()
        .unwrap()
        .warnings();
    all.into_iter().filter(|warning| warning.starts_with("shell.")).collect()
}

#[test]
fn a_height_that_does_not_fit_under_the_level_above_is_named_with_a_remedy_that_works() {
    assert_eq!(
        warnings(&["shell.room_rise=3"]),
        ["shell.room_rise: levels 2, 3: made 1.6 m of 3 m, to fit under the level above; \
          levels.height = 7.4 leaves room for it"]
    );
    assert_eq!(warnings(&["shell.room_rise=3", "levels.height=7.4"]), [""; 0]);
    assert_eq!(
        warnings(&["level.3.shell.wall_height=7", "level.3.shell.room_rise=4"]),
        [
            "shell.wall_height: level 3: made 5.4 m of 7 m, to fit under the level above; \
             levels.height = 7.6 leaves room for it",
            "shell.room_rise: level 3: made 0 m of 4 m, to fit under the level above; \
             no levels.height leaves room for it"
        ]
    );
}

#[test]
fn heights_that_fit_or_were_left_alone_are_not_named() {
    for settings in
        ["levels.height=3.6", "shell.room_rise=1.6", "shell.wall_height=5", "level.1.shell.room_rise=8"]
    {
        assert_eq!(warnings(&[settings]), [""; 0], "{settings}");
    }
}
