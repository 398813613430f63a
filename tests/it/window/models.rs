//! A user's own models in the window.

use std::fs;

use super::SMALL;
use super::driver::{Screen, Viewer};

#[test]
#[ignore = "needs Xvfb"]
fn a_folder_of_models_becomes_the_theme_and_a_saved_model_is_reloaded() {
    let (screen, files) = (Screen::new(), undercroft::kit_of_boxes());
    let bytes = |name: &str| &files.iter().find(|file| file.0 == name).unwrap().1;
    let [folder, barrel] = ["art", "art/barrel.glb"].map(|name| screen.folder.path(name));
    fs::create_dir(&folder).unwrap();
    fs::write(folder.join("wall.glb"), bytes("wall.glb")).unwrap();
    fs::write(&barrel, bytes("floor.glb")).unwrap();
    let mut viewer = Viewer::open_on(screen, SMALL);
    let plain = viewer.settle();
    viewer.click("Open");
    viewer.enter("path", "art");
    viewer.wait(|state| state["recipe"]["look"]["theme_file"]["models"]["art/wall.glb"].is_string());
    let clad = viewer.settle();
    assert!(clad["triangles"] != plain["triangles"] && folder.with_file_name("art-theme.toml").is_file());

    fs::write(&barrel, &bytes("floor.glb")[..200]).unwrap();
    let refused = viewer.wait(|state| {
        state["error"]
            .as_str()
            .is_some_and(|error| error.contains("barrel.glb: is a .glb that was cut short"))
    });
    assert_eq!(refused["recipe"], clad["recipe"]);
    fs::write(&barrel, bytes("stairs.glb")).unwrap();
    viewer.wait(|state| state["recipe"] != clad["recipe"] && state["error"].is_null());
}
