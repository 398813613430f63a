//! Recipes that once failed the audit.

use crate::program::Folder;

#[test]
fn a_long_slanting_tunnel_leaves_rock_beside_its_flight() {
    let levels = "levels.count=6 levels.height=3.65 levels.stairs=8 look.props=0";
    let spine = "spine.columns=4 spine.rows=2 spine.spacing=29.0514 spine.jitter=0.35 spine.warp=0 \
                 spine.loops=0 spine.corridor_width=7.26 spine.dead_end_rooms=0.1 spine.door_position=0.4 \
                 spine.faceted_rooms=0.5286 spine.room_radius_min=1.2 spine.room_radius_max=1.2";
    let settings: String =
        levels.split(' ').chain(spine.split(' ')).map(|setting| format!(" --set {setting}")).collect();
    Folder::new().succeeds(&format!("audit --seed 20288{settings}"));
}
