//! Moves a stair with its two landings, and joins those to what is nearest.

use super::gates::Gate;
use super::join::LooseDoor;
use super::mend::Remedy;
use super::quarry::{Quarry, Worked, require};
use crate::base::geom::{Point, metres};
use crate::stages::sketch::{Ground, Patch};
use crate::stages::stack::quad;

pub(super) fn shift(upper: &mut Quarry, lower: &mut Quarry, stair: usize, by: Point) -> Worked {
    let treads = upper.patches_of(stair);
    let shadows = Vec::from_iter(
        treads.iter().filter_map(|&tread| lower.owner([upper.outline(tread)[0], upper.outline(tread)[1]])),
    );
    require(
        shadows.len() == treads.len() && upper.patch(treads[0]).is_carved,
        "only a stair between two levels that no map draws can be moved",
    )?;
    upper.shift_flight(&treads, (0, 0), by)?;
    upper.check_fixtures()?;
    lower.attempt(|lower| {
        lower.shift_flight(&shadows, (shadows.len() - 1, 2), by)?;
        lower.check_fixtures()
    })
}

impl Quarry {
    /// `end` is the tread that has this level's landing, and its edge to that.
    fn shift_flight(&mut self, treads: &[usize], (end, edge): (usize, usize), by: Point) -> Worked {
        let mouth = [edge, edge + 1].map(|corner| self.outline(treads[end])[corner]);
        let landing = self.behind(mouth).filter(|&patch| self.label_of(patch).tags.contains(&"landing"));
        let space = self.patch(landing.ok_or("a map draws its landing")?).space;
        let old = self.patches_of(space);
        let door = old.iter().find(|&&patch| self.is_door(patch)).copied().map(|door| self.unhang(door));
        let door = door.map(|door| LooseDoor { is_optional: false, ..door });
        let (mut severed, landing) = self.soundly(|quarry| {
            let moved = Vec::from_iter(treads.iter().map(|&tread| Patch {
                outline: quarry.outline(tread).iter().map(|&it| it + by).collect(),
                ..*quarry.patch(tread)
            }));
            let severed = quarry.remove(&[treads, &old].concat());
            let severed = quarry.trim(severed, true);
            let gate = Gate::whole(0, mouth.map(|corner| corner + by));
            let outline = quad(gate.ends, gate.section(metres(quarry.cell))).to_vec();
            require(
                moved.iter().map(|tread| &tread.outline).chain([&outline]).all(|it| quarry.is_solid(it)),
                "stairs need solid rock on both levels",
            )?;
            moved.into_iter().try_for_each(|tread| quarry.add(tread).map(drop))?;
            Ok((severed, quarry.add(Patch { is_carved: true, ..Patch::dry(space, Ground::Floor, outline) })?))
        })?;
        let from = self.gates([landing], &[], metres(self.cell));
        self.join_nearest(
            &from,
            (|quarry: &Self, patch| quarry.patch(patch).space != space, &[]),
            space,
            &[None, door],
            2,
        )?;
        severed.push(landing);
        self.mend(severed, Remedy::Join)
    }
}
