use crate::base::tiles::Side;
use crate::stages::layout::tile_rules::{lawful, maps, with};

#[test]
fn the_room_graph_is_a_path_with_leaves_and_the_path_is_tagged() {
    let crowded = "branch_chance=100 corridor_max_length=2 side_room_max_size=9";
    for (settings, seed) in
        ["", crowded].into_iter().flat_map(|settings| (0..20).map(move |seed| (settings, seed)))
    {
        let plan = lawful(with("chain", settings).set_seed(seed)).plan;
        let passages = plan.passages();
        let route: Vec<_> = plan.rooms().filter(|&room| plan.spaces[room].has_tag("spine")).collect();
        assert_eq!(route[0], plan.entrance);
        for room in plan.rooms() {
            let (exits, place) = (plan.openings(room), route.iter().position(|&other| other == room));
            assert!(place.is_some() || exits.len() == 1 && plan.spaces[room].has_tag("branch"));
            for exit in exits {
                let (to, corridor) = (plan.destination(&passages, room, &exit), &plan.spaces[exit.to]);
                match (place, exit.compass()) {
                    (Some(place), "east") => assert_eq!(to, Some(route[place + 1])),
                    (Some(place), "west") => assert_eq!(to, place.checked_sub(1).map(|last| route[last])),
                    _ => assert_eq!(route.contains(&to.unwrap()), place.is_none()),
                }
                let along = ["east", "west"].contains(&exit.compass());
                assert_eq!(corridor.label.tags, [if along { "spine" } else { "branch" }]);
                assert!(exit.doorway.is_some());
            }
        }
    }
}

#[test]
fn it_runs_from_the_west_edge_until_nothing_more_fits() {
    for map in maps("chain", "", 100) {
        assert!(map.is_floor([1, 15]));
        let mut end = 1;
        for room in map.rooms() {
            let on_route = room.doors(Side::West).count() == 1;
            assert!(room.size().iter().all(|side| if on_route { 3..=6 } else { 2..=5 }.contains(side)));
            if on_route {
                assert!((2..=5).contains(&(room.rect.x - end)));
                end = room.rect.right();
            }
        }
        assert!(end + 5 + 6 > 45);
    }
}

#[test]
fn side_rooms_come_by_their_chance() {
    for chance in [0, 50, 100] {
        let maps = maps("chain", &format!("height=200 branch_chance={chance}"), 100);
        let rooms = || maps.iter().flat_map(|map| map.rooms());
        let on_route = rooms().filter(|room| room.doors(Side::West).count() == 1).count();
        let percent = 50 * (rooms().count() - on_route) / on_route;
        assert!(percent.abs_diff(chance) <= chance / 8, "{percent}% for {chance}%");
    }
}
