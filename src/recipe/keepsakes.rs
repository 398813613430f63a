//! Writes down a room as it is, for a pin.

use crate::base::geom::{self, Bounds, Point, angle_of};
use crate::stages::edit::{FLOORS, Keepsake};
use crate::stages::furnish::{Contents, MarkerKind, TORCH};
use crate::stages::plan::Plan;
use crate::stages::sketch::{Ground, WAY_IN};

/// Pieces of floor are joined up to this many corners.
const MOST_CORNERS: usize = 240;

fn pair(Point { x, z }: Point) -> [i32; 2] {
    [x, z]
}

impl Keepsake {
    pub(crate) fn of(plan: &Plan, contents: &Contents, room: usize) -> Self {
        let (space, furnished, threshold) =
            (&plan.spaces[room], &contents.spaces[room], plan.threshold(room));
        let (origin, Bounds { min, .. }) = (plan.levels[space.level].origin, plan.bounds_of(room));
        let within = |at| pair(Point::near(at) - min);
        let torches =
            furnished.torches.iter().map(|torch| (TORCH.to_owned(), within(torch.at), 0.0, 0, String::new()));
        let markers = contents.markers_in(room).map(|(_, marker)| marker).filter(|marker| {
            !matches!(marker.kind, MarkerKind::Key | MarkerKind::Exit)
                && plan.sectors[marker.spot.sector].ground.is_walkable()
        });
        let markers = markers.map(|marker| {
            let text = marker.trap.map(|trap| trap.name().to_owned()).or(marker.note.clone());
            (
                marker.kind.name().to_owned(),
                within(marker.spot.at),
                0.0,
                marker.rank.unwrap_or(0),
                text.unwrap_or_default(),
            )
        });
        let props = furnished.props.iter().map(|prop| {
            let turn = (angle_of(prop.along).to_degrees() * 100.0).round() / 100.0 + 0.0;
            (contents.library[prop.kind].name.clone(), within(prop.at), turn, 0, String::new())
        });
        let floors = floors(plan, room).into_iter().map(|((kind, height), outline)| {
            (kind, height - threshold, outline.into_iter().map(|corner| pair(corner - origin)).collect())
        });
        Self {
            name: furnished.name.clone(),
            purpose: furnished.purpose.map(|purpose| purpose.name.clone()).unwrap_or_default(),
            note: space.label.note.clone(),
            usual_theme: space.label.theme.clone(),
            theme: space.label.hand().theme.clone(),
            is_entrance: room == plan.entrance,
            is_exit: room == plan.sectors[contents.exit.sector].space,
            height: space.label.floor,
            centre: within(furnished.centre.at),
            floors: floors.collect(),
            doors: doors(plan, contents, room, origin),
            things: torches.chain(markers).chain(props).collect(),
        }
    }
}

/// Each with its kind and its height. A pit belongs to two levels, and is left out.
fn floors(plan: &Plan, room: usize) -> Vec<((String, i32), Vec<Point>)> {
    let mut floors: Vec<((String, i32), Vec<Point>)> = Vec::new();
    for index in plan.spaces[room].sectors.clone() {
        let sector = &plan.sectors[index];
        let ground = FLOORS
            [usize::from(sector.ground == Ground::Step) + 2 * usize::from(sector.ground == Ground::Pillar)];
        let words = [Some(ground), sector.is_wet.then_some("wet"), sector.is_railed.then_some("railed")];
        let kind = (Vec::from_iter(words.into_iter().flatten()).join(" "), plan.ground_level(index));
        let mut outline = plan.outline(index).to_vec();
        let united = |outline: &[Point], (other, (its, far)): (usize, &(_, Vec<Point>))| {
            let may_join = *its == kind && ground == FLOORS[0] && far.len() + outline.len() <= MOST_CORNERS;
            Some((
                other,
                (may_join && far.iter().any(|corner| outline.contains(corner)))
                    .then(|| geom::united(outline, far))??,
            ))
        };
        while let Some((other, both)) = floors.iter().enumerate().find_map(|floor| united(&outline, floor)) {
            floors.remove(other);
            outline = both;
        }
        floors.push((kind, outline));
    }
    floors
}

fn doors(
    plan: &Plan,
    contents: &Contents,
    room: usize,
    origin: Point,
) -> Vec<([[i32; 2]; 2], String, String)> {
    let behind = |edge: usize| plan.across(edge).map(|sector| plan.sectors[sector].space);
    let (openings, mut doors) = (plan.openings(room), Vec::new());
    for run in plan.spaces[room]
        .rings
        .iter()
        .flat_map(|ring| ring.chunk_by(|&one, &other| behind(one) == behind(other)))
    {
        let ends = [plan.points[run[0]], plan.ends(run[run.len() - 1])[1]];
        if behind(run[0]).is_some_and(|space| !plan.spaces[space].has_tag(WAY_IN)) {
            let middle = ends[0].metres().midpoint(ends[1].metres());
            let door = openings
                .iter()
                .find(|opening| opening.at.distance(middle) < 1.0)
                .and_then(|opening| opening.doorway);
            let (uid, kind) = door
                .map(|door| {
                    (plan.doorways[door].uid.to_string(), contents.doors[door].kind.name().to_owned())
                })
                .unwrap_or_default();
            doors.push((ends.map(|end| pair(end - origin)), uid, kind));
        }
    }
    doors
}
