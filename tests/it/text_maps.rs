//! Text maps on their way in and out.

use crate::program::Folder;

#[test]
fn a_text_export_keeps_the_start_water_and_columns() {
    let (folder, typed) = (Folder::new(), include_str!("../faults/crypt.txt"));
    folder.write("crypt.txt", typed);
    folder.succeeds("export crypt.txt -o a.txt -o a.json");
    assert!(folder.text("a.txt").contains("#.@..+.O~~#"), "{}", folder.text("a.txt"));
    folder.succeeds("export a.txt -o b.txt -o b.json");
    assert_eq!(folder.text("a.txt"), folder.text("b.txt"));
    let [first, second] = ["a.json", "b.json"].map(|file| folder.json(file));
    assert_eq!([&first["start"], &first["levels"]], [&second["start"], &second["levels"]]);

    folder.write("tomb.json", include_str!("../../src/stages/import/tests/files/tomb.json"));
    for (source, signs) in [("tomb.json", "@~O"), ("--layout spine --set levels.count=2", "@")] {
        folder.succeeds(&format!("export {source} -o c.txt"));
        let text = folder.text("c.txt");
        assert!(signs.chars().all(|sign| text.contains(sign)) && text.matches('@').count() == 1, "{text}");
    }
}

#[test]
fn a_map_in_other_signs_gets_its_line_and_the_legend() {
    let folder = Folder::new();
    for (map, sign) in
        [(include_str!("../faults/crawl-style.txt"), 'x'), (include_str!("../faults/nethack-style.txt"), '-')]
    {
        folder.write("map.txt", map);
        let message = format!("map.txt: line 1, column 1: '{sign}' is no tile; use # or a space for rock");
        folder.fails("audit map.txt", 2, &message);
    }
    folder.write("typo.toml", "# ------\n# ------\nspine.rows = = 3\n");
    folder.fails("audit typo.toml", 2, "typo.toml:3: this is not valid TOML");
}
