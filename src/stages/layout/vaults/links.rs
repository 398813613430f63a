//! Decides which rooms are joined, and in what order.

use glam::IVec2;

use super::Vaults;
use super::dig::{Digger, OldCorridors};
use super::place::Vault;
use crate::base::geom::{Bounds, Buckets, Point};
use crate::base::seed::Seed;
use crate::stages::layout::shapes::PieceRole;
use crate::stages::sketch::Dice;

pub(super) const LINKINGS: [&str; 3] = ["sequence", "entrance", "exit"];

/// Finds the room nearest to another without looking at all of them.
struct Neighbourhood {
    centres: Vec<IVec2>,
    buckets: Buckets,
}

impl Neighbourhood {
    /// Makes a node as wide as suits the buckets.
    const SCALE: i32 = 512;

    fn around(centre: IVec2, reach: i32) -> Bounds {
        Bounds::of([Point::new(centre.x * Self::SCALE, centre.y * Self::SCALE)]).grown(reach * Self::SCALE)
    }

    fn new(rooms: &[Vault]) -> Self {
        let centres: Vec<IVec2> = rooms.iter().map(Vault::centre).collect();
        Self { buckets: centres.iter().map(|&centre| Self::around(centre, 0)).collect(), centres }
    }

    /// The nearest other room that is `wanted`, if one is within `2^doublings` nodes.
    fn nearest(&self, room: usize, doublings: u32, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let centre = self.centres[room];
        (3..=doublings).map(|doubling| 1 << doubling).find_map(|reach| {
            let near = self.buckets.meeting(Self::around(centre, reach));
            let others = near.filter(|&other| other != room && wanted(other));
            let (squared, other) =
                others.map(|other| (self.centres[other].distance_squared(centre), other)).min()?;
            (squared <= reach * reach).then_some(other)
        })
    }
}

impl Vaults {
    /// Puts a set piece that is the exit last.
    pub(super) fn order(&self, rooms: Vec<Vault>) -> Vec<Vault> {
        let (exit, others): (Vec<_>, _) =
            rooms.into_iter().partition(|room| room.role == Some(PieceRole::Exit));
        self.order_from_entrance(others).into_iter().chain(exit).collect()
    }

    /// The entrance is a set piece, or the room nearest to the map's north-west corner. A sequence
    /// goes on to the nearest room that is left, and otherwise the farthest comes last.
    fn order_from_entrance(&self, mut rooms: Vec<Vault>) -> Vec<Vault> {
        let entrance = rooms
            .iter()
            .min_by_key(|room| (room.role.is_none(), room.centre().element_sum()))
            .map(Vault::centre);
        rooms.sort_by_key(|room| room.centre().distance_squared(entrance.unwrap_or_default()));
        if self.linking != "sequence" {
            return rooms;
        }
        let near = Neighbourhood::new(&rooms);
        let mut left: Vec<Option<Vault>> = rooms.into_iter().map(Some).collect();
        let (mut ordered, mut next) = (Vec::new(), (!left.is_empty()).then_some(0));
        while let Some(room) = next {
            ordered.extend(left[room].take());
            // 2^10 nodes reach across the largest map.
            let more = ordered.len() < left.len();
            next = more.then(|| near.nearest(room, 10, |other| left[other].is_some())).flatten();
        }
        ordered
    }

    /// `rooms` are in their [order](Self::order).
    pub(super) fn link(&self, rooms: &[Vault], digger: &mut Digger, seed: Seed, dice: Dice) {
        let last = rooms.len().saturating_sub(1);
        if self.linking == "sequence" {
            // No corridor leads to the next room yet.
            (0..last).for_each(|room| digger.join(room, room + 1, OldCorridors::Follow));
        } else {
            // Every corridor leads to the goal. Near rooms go first, so each search soon meets one.
            let goal = if self.linking == "exit" { last } else { 0 };
            let mut others: Vec<usize> = (0..rooms.len()).filter(|&room| room != goal).collect();
            others.sort_by_key(|&room| rooms[room].centre().distance_squared(rooms[goal].centre()));
            others.into_iter().for_each(|room| digger.join(room, goal, OldCorridors::StopAt));
        }
        let (near, seed) = (Neighbourhood::new(rooms), seed.child("vaults.loop"));
        let mut looped = Vec::from_iter(
            (0..rooms.len()).filter(|&room| dice.seed(seed, rooms[room].uid, room).unit() < self.loops),
        );
        dice.line_up(&mut looped, |&room| rooms[room].uid);
        for room in looped {
            let is_linked = |other: usize| self.linking == "sequence" && room.abs_diff(other) == 1;
            let other = near.nearest(room, 4, |other| digger.has_spare_exit(other) && !is_linked(other));
            if let Some(other) = other.filter(|_| digger.has_spare_exit(room)) {
                digger.join(room, other, OldCorridors::Avoid);
            }
        }
        for (room, vault) in rooms.iter().enumerate() {
            for _ in &vault.ports {
                if let Some(other) =
                    digger.owes_exit(room).then(|| near.nearest(room, 10, |_| true)).flatten()
                {
                    digger.join(room, other, OldCorridors::StopAt);
                }
            }
        }
    }
}
