//! Makes the user's edits on the sketches. It works on patches, so it knows no layout, and no edit clips a polygon.
//! One that would break the dungeon is taken back, and leaves a lapse.

mod change;
mod roster;
mod quarry;
mod walls;
mod gates;
mod bends;
mod lattice;
mod join;
mod mend;
mod cells;
mod way_in;
mod tethers;
mod reshape;
mod rooms;
mod doors;
mod stairs;
mod pins;
mod work;

use std::sync::Arc;

pub(crate) use self::change::{Change, Edit, FLOORS, Keepsake, aim_of};
use self::quarry::{Quarry, Worked, refuse, require};
#[cfg(any(test, feature = "viewer"))]
pub(crate) use self::rooms::first_door;
#[cfg(feature = "viewer")]
pub(crate) use self::rooms::outline_of;
pub(crate) use self::roster::{Agenda, Canvas};
use crate::stages::sketch::{CLAIMS, GONE, Ground, Sketch, SpaceKind, Uid};
use crate::stages::stack::{self, PitWish, STAIR_WIDTH, Stacking};

fn quarries(sketches: Vec<Sketch>, agenda: &Agenda, stacking: &Stacking, are_stacked: bool) -> Vec<Quarry> {
    let mut flights = Vec::new();
    let quarry = |(level, sketch): (usize, Sketch)| {
        let own = sketch.patches.iter().filter(|patch| patch.ground == Ground::Tread && patch.height < 0);
        let mut above = std::mem::replace(&mut flights, own.cloned().collect());
        if !are_stacked {
            // Only the levels of one map lie in register yet, and a map's flights up to another layout are still its own.
            above.retain(|_| sketch.is_joined);
            let upwards = sketch.shafts.iter().filter(|shaft| !shaft.leads_down);
            above.extend(upwards.flat_map(|shaft| shaft.treads.clone()));
        }
        Quarry::new(sketch, level, (stacking.cell.unwrap_or(STAIR_WIDTH), agenda.tiled[level]), above)
    };
    sketches.into_iter().enumerate().map(quarry).collect()
}

impl Quarry {
    /// All of it is made, or none.
    fn whole(&mut self, work: impl FnOnce(&mut Self) -> Worked) -> Worked {
        let outcome = self.attempt(|quarry| work(quarry).and_then(|()| quarry.check_fixtures()));
        self.commit();
        outcome
    }

    fn hold_exit(&mut self, room: Uid) {
        let Some(room) = self.space(room) else { return };
        let is_entrance = self.level == 0 && room == self.sketch.entrance;
        let hand = self.sketch.spaces[room].hand_mut();
        (hand.exit_claim, hand.has_both_ends) = (CLAIMS[0].max(hand.exit_claim), is_entrance);
    }
}

/// Stacks the levels, with the rooms that were pinned under other seeds carved into them.
pub(crate) fn stack_with(pins: &Agenda, drawn: &[Sketch], stacking: &Stacking) -> Vec<Sketch> {
    if pins.edits.is_empty() {
        return stack::stack(drawn, stacking);
    }
    let mut levels = quarries(drawn.to_vec(), pins, stacking, false);
    for level in &mut levels {
        let own = pins.edits.iter().filter(|(_, edit)| edit.level() == level.level);
        let own =
            Vec::from_iter(own.filter_map(|(index, edit)| Some((*index, edit.subject()?, edit.keepsake()?))));
        if !own.is_empty() {
            level.survey();
            // If they do not fit together, each has its turn.
            for pin in level.whole(|level| level.carve_pins(&own)).map_or(own, |()| Vec::new()) {
                let outcome = level.whole(|level| level.carve_pins(&[pin]));
                level.sketch.lapses.extend(outcome.err().map(|why| (pin.0, why)));
            }
        }
    }
    stack::stack(&Vec::from_iter(levels.into_iter().map(Quarry::into_sketch)), stacking)
}

/// Makes all other edits, and finishes the stacking. `exit` is the room that has the exit without them, and keeps it.
/// The sketches are copied only if they change, and another still has them.
pub(crate) fn apply(
    agenda: &Agenda,
    stacked: Arc<Vec<Sketch>>,
    stacking: &Stacking,
    exit: Option<Uid>,
) -> Arc<Vec<Sketch>> {
    if agenda.edits.is_empty() && agenda.lapses.is_empty() && stack::is_finished(&stacked) {
        return stacked;
    }
    let mut sketches = Arc::unwrap_or_clone(stacked);
    let mut wishes = Vec::from_iter(sketches.iter().map(|_| Vec::new()));
    if !agenda.edits.is_empty() {
        let mut levels = quarries(sketches, agenda, stacking, true);
        exit.into_iter().for_each(|exit| levels[exit.level()].hold_exit(exit));
        for (index, edit) in &agenda.edits {
            let outcome = make(&mut levels, *index, edit, &mut wishes);
            levels[edit.level()].sketch.lapses.extend(outcome.err().map(|why| (*index, why)));
        }
        sketches = levels.into_iter().map(Quarry::into_sketch).collect();
    }
    let mut sketches = stack::finish(sketches, stacking, &mut wishes);
    let unmet = wishes.into_iter().flatten().map(|wish| (wish.edit, GONE.to_owned()));
    sketches[0].lapses.extend(agenda.lapses.iter().cloned().chain(unmet));
    Arc::new(sketches)
}

/// Most edits concern one level only.
fn make(levels: &mut [Quarry], index: usize, edit: &Edit, wishes: &mut [Vec<PitWish>]) -> Worked {
    let (level, count, subject) = (edit.level(), levels.len(), edit.subject());
    let own = &mut levels[level];
    let tiles = |quarry: &Quarry, by| {
        (quarry.length(by).metres() * 1000.0 / f64::from(quarry.cell)).round().as_ivec2()
    };
    if edit.moves_ways()
        && !matches!(
            edit.change,
            Change::Door { at: None, .. } | Change::Raise { .. } | Change::Exit | Change::Key { .. }
        )
    {
        own.survey();
    }
    let stair = subject
        .and_then(|uid| own.space(uid))
        .filter(|&space| own.sketch.spaces[space].kind == SpaceKind::Stair);
    match (&edit.change, subject, stair) {
        (Change::Key { to }, Some(door), _) => {
            let room = Uid::parse(to)
                .filter(|room| room.level() < count)
                .ok_or("the room for its key is not in this dungeon")?;
            levels[room.level()].hide_key(index, door, room)
        }
        (change, Some(pit), _) if pit.is("pit") => {
            let by = match *change {
                Change::Move { by, .. } => Some(tiles(own, by)),
                Change::Remove => None,
                _ => return refuse("a pit can only be moved or removed"),
            };
            wishes[level].push(PitWish { edit: index, pit, by });
            Ok(())
        }
        (&Change::Move { by, .. }, _, Some(stair)) if edit.moves_ways() && level + 1 < count => {
            let by = own.square(tiles(own, by)).min;
            let [upper, lower, ..] = &mut levels[level..] else { return refuse(GONE) };
            lower.survey();
            let outcome = upper.whole(|upper| stairs::shift(upper, lower, stair, by));
            lower.commit();
            outcome
        }
        (change, ..) => {
            require(*change != Change::Exit || level + 1 == count, "the exit has to be on the last level")?;
            own.whole(|own| own.work(index, edit))
        }
    }
}
