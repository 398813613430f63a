//! Routes across about 10,000 rooms with loops, over the parts of the walk graph and by A* over the
//! same nodes in one flat graph.

use glam::DVec3;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::report::Report;
use crate::{Result, cases, median, timed};

const DUNGEONS: [(&str, &str, &str); 3] = [
    ("`spine`", "spine", "spine.columns=141 spine.rows=141 spine.loops=0.15"),
    (
        "`rooms`",
        "rooms",
        "rooms.width=1000 rooms.height=1000 rooms.max_rooms=10500 rooms.room_min_size=3 rooms.room_max_size=4",
    ),
    (
        "`spine`, 5 levels",
        "spine",
        "spine.columns=63 spine.rows=63 spine.loops=0.15 levels.count=5 levels.stairs=4",
    ),
];
const PAIRS: usize = 100;
/// Each search is run this often, and the fastest counts.
const RUNS: usize = 3;

/// The time of a search in milliseconds, and the length of its route in metres.
fn time(search: impl Fn() -> Option<Vec<[f64; 3]>>) -> Result<[f64; 2]> {
    let (mut fastest, mut length) = (f64::MAX, 0.0);
    for _ in 0..RUNS {
        let (route, ms) = timed(&search);
        let route = route.ok_or("two rooms have no route between them")?;
        fastest = fastest.min(ms);
        length = route.windows(2).map(|leg| DVec3::from(leg[0]).distance(leg[1].into())).sum();
    }
    Ok([fastest, length])
}

pub fn measure(report: &mut Report) -> Result {
    report.table(
        "Routes",
        "Layout | Rooms | Building the graph (ms) | Route (m) | Flat (ms) | In parts (ms) | Times as fast | Longer at worst",
    );
    for (name, layout, settings) in DUNGEONS {
        // Going around props costs the same after either search.
        let dungeon = cases::recipe(layout, settings)?.set("look.props", 0)?.generate()?;
        let rooms: Vec<[f64; 3]> = dungeon.rooms().map(|room| room.centre()).collect();
        let (_, building) = timed(|| dungeon.route(rooms[0], rooms[0]));
        let (mut random, mut runs) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
        for _ in 0..PAIRS {
            let [from, to] = [(); 2].map(|()| rooms[random.next_u32() as usize % rooms.len()]);
            runs.push([time(|| dungeon.route_flat(from, to))?, time(|| dungeon.route(from, to))?]);
        }
        let [flat, quick] = [0, 1].map(|search| median(runs.iter().map(|run| run[search][0])));
        let length = median(runs.iter().map(|[_, quick]| quick[1]));
        let excess = runs.iter().map(|[flat, quick]| quick[1] / flat[1] - 1.0).fold(0.0, f64::max) * 100.0;
        report.row(format_args!(
            "{name} | {} | {building:.0} | {length:.0} | {flat:.2} | {quick:.3} | {:.1} | {excess:.2}%",
            rooms.len(),
            flat / quick
        ));
    }
    Ok(())
}
