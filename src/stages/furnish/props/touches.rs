//! Places, moves and removes props, torches and markers by hand, after all else has been rolled.

use std::f64::consts::FRAC_PI_4;

use glam::DVec2;

use super::floor::{self, Border, OFF_WALL};
use super::settling::{self, Standing};
use super::{Prop, blockers_of, corridor, lanes};
use crate::base::geom::{self, Bounds, Point, heading};
use crate::base::seed::Seed;
use crate::base::words::legible;
use crate::stages::furnish::shape::Footprint;
use crate::stages::furnish::swings::is_swept;
use crate::stages::furnish::{Contents, Look, MarkerKind, PlacedMarker, Torch, TrapKind, traps};
use crate::stages::plan::Plan;
use crate::stages::sketch::{Belonging, GONE, Ground, Touch};
use crate::stages::walk::Spot;
use crate::theme::props::{Bulk, PropId};

/// Its name among those of props and markers.
pub(crate) const TORCH: &str = "torch";
/// How far from where it was put a thing finds a wall, in metres.
const TO_A_WALL: f64 = 2.0;
/// How far a prop gives way to a step, a wall or a lane, in metres.
const NUDGES: [f64; 3] = [0.3, 0.65, 1.1];
/// The floor around a marker, and the wall between two torches, in metres.
const MARGIN: f64 = 0.3;
const TORCHES_APART: f64 = 0.6;
/// The rank of a monster or a treasure that is given none.
const MIDDLING: u32 = 3;

type Placed<T = ()> = Result<T, &'static str>;

const NO_PLACE: &str = "it would stand in a wall, on a step, on something else or in the way";

struct Stager<'a> {
    plan: &'a Plan,
    contents: &'a mut Contents,
    space: usize,
    /// Of its torches, in candela.
    strength: f64,
    /// One for each of its props.
    standings: Vec<Standing>,
}

pub(in crate::stages::furnish) fn touch_up(plan: &Plan, contents: &mut Contents, looks: &[(Look, &str)]) {
    for (space, own) in plan.spaces.iter().enumerate().filter(|(_, own)| !own.label.hand().touches.is_empty())
    {
        let (standings, strength) =
            (vec![Standing::Rolled; contents.spaces[space].props.len()], looks[own.level].0.torch_strength);
        let mut stager = Stager { plan, contents, space, strength, standings };
        own.label.hand().touches.iter().for_each(|(edit, touch)| stager.attempt(*edit, touch));
        let Stager { standings, .. } = stager;
        for (prop, _) in contents.spaces[space]
            .props
            .clone()
            .into_iter()
            .zip(standings)
            .filter(|prop| prop.1 == Standing::InALane)
        {
            if contents.library[prop.kind].blocks() {
                settling::step_aside(plan, contents, space, prop);
            }
        }
        contents.spaces[space].blockers = blockers_of(&contents.library, &contents.spaces[space].props);
    }
}

fn marker_named(name: &str) -> Option<MarkerKind> {
    MarkerKind::ALL.into_iter().find(|kind| kind.name() == name)
}

impl Stager<'_> {
    fn markers(&self) -> std::ops::Range<usize> {
        let [first, end] = [0, 1]
            .map(|past| self.contents.markers.partition_point(|marker| marker.space < self.space + past));
        first..end
    }

    fn attempt(&mut self, edit: usize, touch: &Touch) {
        let (furnished, standings) = (self.contents.spaces[self.space].clone(), self.standings.clone());
        let (markers, exit) = (self.contents.markers[self.markers()].to_vec(), self.contents.exit);
        if let Err(why) = self.touch(touch) {
            (self.contents.spaces[self.space], self.standings, self.contents.exit) =
                (furnished, standings, exit);
            self.contents.markers.splice(self.markers(), markers);
            self.contents.lapses.push((edit, why.to_owned()));
        }
    }

    fn touch(&mut self, touch: &Touch) -> Placed {
        match touch {
            Touch::Put(thing) => self.put(thing, true)?,
            Touch::Shift { thing, number, by, turn } => {
                self.alter(thing, *number, Some((by.metres(), *turn)))?
            }
            Touch::Take { thing, number } => self.alter(thing, *number, None)?,
            Touch::Restock { size, things } => {
                self.restock(*size, things);
                return Ok(());
            }
        }
        self.settle().then_some(()).ok_or(NO_PLACE)
    }

    /// Takes away what no longer fits, and tells whether all stays that was put by hand.
    fn settle(&mut self) -> bool {
        let (furnished, library) = (&self.contents.spaces[self.space], &self.contents.library);
        let settled = if self.plan.spaces[self.space].is_room() {
            settling::settle(self.plan, self.contents, self.space, &self.standings)
        } else {
            let props = || furnished.props.iter().zip(&self.standings).enumerate();
            let stays = |(index, (prop, &standing)): (usize, (&Prop, &Standing))| {
                let (kind, shape) =
                    (&library[prop.kind], Footprint::of(&library[prop.kind], prop.at, prop.along));
                let is_lit = matches!(kind.bulk, Bulk::Tall | Bulk::Hung)
                    && furnished
                        .torches
                        .iter()
                        .any(|torch| shape.is_within(floor::TORCH, &Footprint::disc(torch.at, 0.0)));
                let is_near = |other: &Prop| {
                    other.at.distance(prop.at)
                        < corridor::APART
                            .max(kind.half().length() + library[other.kind].half().length() + 1.1)
                };
                let is_crowded = props()
                    .any(|(other, (near, &its))| other != index && its != Standing::Rolled && is_near(near));
                (!is_lit && !is_crowded).then_some(standing)
            };
            props().map(stays).collect()
        };
        let is_whole = settled
            .iter()
            .zip(&self.standings)
            .all(|(now, &before)| now.is_some() || before == Standing::Rolled);
        let mut stays = settled.iter();
        self.contents.spaces[self.space].props.retain(|_| stays.next().is_some_and(Option::is_some));
        self.standings = settled.into_iter().flatten().collect();
        is_whole
    }

    /// What no longer has a place, as when the room has another door, is left out.
    fn restock(&mut self, size: Point, things: &[Belonging]) {
        let Bounds { min, max } = self.plan.bounds_of(self.space);
        if max - min != size {
            return;
        }
        let furnished = &mut self.contents.spaces[self.space];
        (furnished.torches, furnished.props, self.standings) = Default::default();
        let mut markers = Vec::from_iter(self.contents.markers.drain(self.markers()));
        markers.retain(|marker| {
            matches!(marker.kind, MarkerKind::Key | MarkerKind::Exit)
                || !self.plan.sectors[marker.spot.sector].ground.is_walkable()
        });
        self.contents.markers.splice(self.markers(), markers);
        things
            .iter()
            .for_each(|thing| _ = self.put(&Belonging { at: min + thing.at, ..thing.clone() }, false));
        self.settle();
        self.standings
            .iter_mut()
            .filter(|standing| **standing == Standing::ByHand)
            .for_each(|standing| *standing = Standing::Rolled);
    }

    /// If it `snaps`, a prop that is too near a wall is stood against that, and one that has no place goes to the nearest.
    fn put(&mut self, Belonging { thing, at, turn, rank, text }: &Belonging, snaps: bool) -> Placed {
        if let Some(kind) =
            marker_named(thing).filter(|kind| !matches!(kind, MarkerKind::Key | MarkerKind::Exit))
        {
            let own = &self.contents.markers[self.markers()];
            let number = own
                .iter()
                .filter(|marker| marker.kind == kind)
                .map(|marker| marker.number)
                .max()
                .unwrap_or(0)
                + 1;
            let (mut marker, note) = (
                PlacedMarker { number, ..PlacedMarker::new(kind, self.space, self.spot(at.metres())?) },
                legible(text, true),
            );
            let trap = TrapKind::ROLLED.into_iter().find(|trap| text.eq_ignore_ascii_case(trap.name()));
            let any = || {
                note.is_none().then(|| {
                    traps::any_kind(
                        &mut Seed::new("trap")
                            .keyed(self.plan.spaces[self.space].uid.with(number.into()))
                            .stream(),
                    )
                })
            };
            marker.trap = trap.or_else(any).filter(|_| kind == MarkerKind::Trap);
            (marker.rank, marker.note) = (
                rank.or(Some(MIDDLING)).filter(|_| kind != MarkerKind::Trap),
                note.filter(|_| marker.trap.is_none()),
            );
            self.contents.markers.insert(self.markers().end, marker);
        } else if thing == TORCH {
            let torch = self.torch(at.metres())?;
            self.contents.spaces[self.space].torches.push(torch);
        } else {
            let kind = self
                .contents
                .library
                .prop_named(self.contents.spaces[self.space].theme, thing)
                .ok_or("neither its theme nor the shipped ones have a prop of that name")?
                .id;
            let prop = self.prop(kind, at.metres(), heading(turn.to_radians()), snaps)?;
            self.contents.spaces[self.space].props.push(prop);
            self.standings.push(Standing::ByHand);
        }
        Ok(())
    }

    /// Moves and turns a thing, or else removes it.
    fn alter(&mut self, thing: &str, number: u32, shift: Option<(DVec2, f64)>) -> Placed {
        let nth = (number as usize).checked_sub(1).ok_or(GONE)?;
        if let Some(kind) = marker_named(thing) {
            let index = self
                .markers()
                .find(|&index| {
                    (self.contents.markers[index].kind, self.contents.markers[index].number) == (kind, number)
                })
                .ok_or(GONE)?;
            let old = self.contents.markers[index].spot;
            match shift {
                Some(_) if !self.plan.sectors[old.sector].ground.is_walkable() => {
                    return Err("a lid goes with its pit");
                }
                Some((by, _)) => self.contents.markers[index].spot = self.spot(old.at + by)?,
                None if matches!(kind, MarkerKind::Key | MarkerKind::Exit) => {
                    return Err("the dungeon needs its keys and its exit");
                }
                None => _ = self.contents.markers.remove(index),
            }
            if kind == MarkerKind::Exit {
                self.contents.exit = self.contents.markers[index].spot;
            }
        } else if thing == TORCH {
            let torches = &mut self.contents.spaces[self.space].torches;
            let old = (nth < torches.len()).then(|| torches.remove(nth)).ok_or(GONE)?;
            if let Some((by, _)) = shift {
                let torch = self.torch(old.at + by)?;
                self.contents.spaces[self.space].torches.insert(nth, torch);
            }
        } else {
            let (props, library) = (&mut self.contents.spaces[self.space].props, &self.contents.library);
            let index = (0..props.len())
                .filter(|&index| library[props[index].kind].name == thing)
                .nth(nth)
                .ok_or(GONE)?;
            let old = props.remove(index);
            self.standings.remove(index);
            if let Some((by, turn)) = shift {
                let prop =
                    self.prop(old.kind, old.at + by, old.along.rotate(heading(turn.to_radians())), true)?;
                self.contents.spaces[self.space].props.insert(index, prop);
                self.standings.insert(index, Standing::ByHand);
            }
        }
        Ok(())
    }

    fn spot(&self, at: DVec2) -> Placed<Spot> {
        Ok(Spot {
            sector: self
                .plan
                .open_floor(self.space, at, MARGIN)
                .ok_or("it needs open floor, clear of walls and steps")?,
            at,
        })
    }

    /// The nearest plain wall, and the nearest point of that.
    fn wall(&self, at: DVec2) -> Placed<(usize, DVec2)> {
        let plan = self.plan;
        let edges = plan
            .sectors_near(Bounds::around(at, TO_A_WALL))
            .filter(|&it| plan.sectors[it].space == self.space && plan.sectors[it].ground == Ground::Floor);
        let walls = edges
            .flat_map(|sector| plan.sectors[sector].edges.clone())
            .filter(|&edge| plan.twin(edge).is_none())
            .filter_map(|edge| {
                let [from, to] = plan.ends(edge).map(Point::metres);
                (from.distance(to) >= MARGIN).then(|| {
                    (
                        edge,
                        geom::nearest_on(
                            [from.move_towards(to, MARGIN / 2.0), to.move_towards(from, MARGIN / 2.0)],
                            at,
                        ),
                    )
                })
            });
        walls
            .min_by_key(|&(edge, spot)| (geom::mm(spot.distance(at)), edge))
            .filter(|wall| wall.1.distance(at) < TO_A_WALL)
            .ok_or("it needs a wall")
    }

    fn is_screened(&self, shape: &Footprint) -> bool {
        self.contents
            .recesses
            .iter()
            .filter_map(|recess| recess.swing(self.plan))
            .any(|swing| swing.is_within(0.0, shape))
    }

    fn torch(&self, at: DVec2) -> Placed<Torch> {
        let (edge, at) = self.wall(at)?;
        if is_swept(self.plan, self.plan.sector_of(edge), at, 0.44)
            || self.is_screened(&Footprint::disc(at, 0.44))
        {
            return Err("a door would strike it");
        }
        let is_free = self.contents.spaces[self.space]
            .torches
            .iter()
            .all(|other| other.at.distance(at) >= TORCHES_APART);
        is_free.then_some(Torch { edge, at, strength: self.strength }).ok_or("another torch is there")
    }

    fn prop(&self, kind: PropId, at: DVec2, along: DVec2, snaps: bool) -> Placed<Prop> {
        let (plan, furnished, library) =
            (self.plan, &self.contents.spaces[self.space], &*self.contents.library);
        // A pillar is built to the ceiling, in the manner of the theme.
        let is_pillar = library[kind].like.is_pillar();
        let kind = if is_pillar { library.pillar_of(furnished.theme) } else { &library[kind] };
        let border = |edge: usize| Border {
            line: Footprint::line(plan.ends(edge).map(Point::metres), 0.0),
            sector: plan.sector_of(edge),
        };
        if !plan.spaces[self.space].is_room() {
            let ((edge, foot), mut torches) = (self.wall(at)?, furnished.torches.clone());
            torches.sort_by_key(|torch| torch.edge);
            let wall = border(edge);
            let shape = Footprint::of(
                kind,
                foot + wall.line.along.perp() * (kind.half().y + OFF_WALL + 0.02),
                wall.line.along,
            );
            let is_backed = kind.bulk != Bulk::Hung
                || wall.line.ends().iter().all(|end| end.distance(foot) >= kind.half().x);
            let fits = is_backed && !is_pillar && !self.is_screened(&shape);
            return corridor::fit(plan, library, &torches, wall, kind, &shape)
                .filter(|_| fits)
                .ok_or(NO_PLACE);
        }
        let (clear, is_hung) = (|| lanes::clear(plan, self.contents, self.space).0, kind.bulk == Bulk::Hung);
        // What hangs goes with its wall, which may have given way to other stairs since the room was pinned.
        if !snaps && (!is_hung || clear().holds(kind, at, along)) {
            let sector =
                plan.sectors_at(Point::near(at)).find(|&sector| plan.sectors[sector].space == self.space);
            return Ok(Prop { kind: kind.id, sector: sector.ok_or(NO_PLACE)?, at, along });
        }
        let mut floor = clear();
        let wall = floor.walls.iter().min_by_key(|wall| geom::mm(wall.line.nearest(at).distance(at)));
        let seated = wall
            .filter(|wall| {
                wall.line.nearest(at).distance(at)
                    < if is_hung { TO_A_WALL } else { kind.half().length() + 0.3 }
            })
            .and_then(|wall| {
                let leeway = (wall.line.half.x - kind.half().x - OFF_WALL - 0.01).max(0.0);
                floor.seat(kind, wall, wall.line.along.dot(at - wall.line.at).clamp(-leeway, leeway))
            });
        if is_hung {
            return seated.ok_or("it needs a free stretch of wall");
        }
        let mut stand = |at: DVec2| floor.allow(kind, at, along).map(|found| found.0);
        let mut around = NUDGES
            .into_iter()
            .flat_map(|far| (0..8).map(move |way| at + heading(f64::from(way) * FRAC_PI_4) * far));
        stand(at).or(seated).or_else(|| around.find_map(stand)).ok_or(NO_PLACE)
    }
}
