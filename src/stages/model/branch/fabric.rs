//! What is built into a space after its shell: arches, rails and a shaft of daylight.

use glam::{DVec2, Vec3};

use super::{BranchBuilder, numbered};
use crate::base::geom::{self, Point};
use crate::stages::model::arcades::{Arcade, ArchSize};
use crate::stages::model::shared::Shared;
use crate::stages::model::shell::lift;
use crate::stages::model::{Light, Node, Role, Terrain};
use crate::stages::sketch::Ground;
use crate::stages::walk::Spot;
use crate::theme::Make;
use crate::theme::props::PropId;
use crate::theme::texture::{MaterialId, Surface};

/// What falls through a shaft, with its height over the floor.
const SHAFT: (Light, f32) = (Light { colour: [0.42, 0.62, 1.0], candela: 30.0, range: 11.0 }, 2.4);

impl BranchBuilder<'_> {
    /// Gives the height at which the room's columns end, if they carry arches.
    pub(super) fn arcade(&mut self, space: usize, id: &str, parent: Option<usize>) -> Option<i32> {
        let (plan, furnished) = (self.plan, &self.contents.spaces[space]);
        let (library, sectors) = (&*self.contents.library, plan.spaces[space].sectors.clone());
        (self.extruded.has_trim(space) && library[furnished.theme].architecture.make() == Make::Built)
            .then_some(())?;
        let planned = sectors
            .filter(|&sector| plan.sectors[sector].ground == Ground::Pillar)
            .map(|sector| (sector, geom::centroid(plan.outline(sector))));
        let put_up = furnished
            .props
            .iter()
            .filter(|prop| library[prop.kind].like == PropId::COLUMN)
            .map(|prop| (prop.sector, prop.at));
        let role = if planned.clone().next().is_some() { Role::Arch } else { Role::Trim };
        let (sectors, places): (Vec<usize>, Vec<DVec2>) = planned.chain(put_up).unzip();
        let heights = [self.extruded.springs(), self.extruded.ceilings()]
            .map(|heights| Some(heights[*sectors.first()?]));
        let (columns, ceiling) = (
            Vec::from_iter(
                places.iter().copied().zip(sectors.iter().map(|&sector| plan.sectors[sector].floor)),
            ),
            heights[1]?,
        );
        let Arcade { arches, spring, crown } = Arcade::over(&columns, [heights[0]?, ceiling])?;
        let (materials, mut ways) = (
            [Surface::Wall, Surface::Trim].map(|surface| MaterialId::of(furnished.theme, surface)),
            vec![DVec2::X; places.len()],
        );
        for (number, [one, other]) in (1..).zip(arches) {
            let [from, to] = [places[one], places[other]];
            let size = ArchSize {
                span: (from.distance(to) * 100.0).round() as i32,
                rise: (crown - spring) / 10,
                height: (ceiling - spring) / 10,
            };
            let node = Node::new(numbered(id, "arch", number), role, parent)
                .at(lift(from.midpoint(to), spring))
                .along(to - from);
            self.place(Shared::Arch(materials, size), node);
            (ways[one], ways[other]) = (to - from, to - from);
        }
        for (number, (&at, way)) in (1..).zip(places.iter().zip(ways)) {
            let node = Node::new(numbered(id, "pier", number), role, parent).at(lift(at, spring)).along(way);
            self.place(Shared::Pier(materials[1], ceiling - spring), node);
        }
        Some(spring)
    }

    pub(super) fn rails(&mut self, space: usize, id: &str, parent: Option<usize>) {
        let (plan, library, theme) = (self.plan, &*self.contents.library, self.contents.spaces[space].theme);
        let material = if library[theme].architecture.make() == Make::Built {
            library.stone_of(theme)
        } else {
            MaterialId::OAK
        };
        let railed =
            plan.sectors[plan.spaces[space].sectors.clone()].iter().filter(|sector| sector.is_railed);
        for (number, edge) in
            (1..).zip(railed.flat_map(|sector| sector.edges.clone()).filter(|&edge| plan.has_rail(edge)))
        {
            let [from, to] = plan.ends(edge).map(Point::metres);
            let foot = lift(
                from.midpoint(to) + (to - from).normalize().perp() * 0.11,
                plan.sectors[plan.sector_of(edge)].floor,
            );
            let node = Node::new(numbered(id, "rail", number), Role::Rail, parent).at(foot).along(to - from);
            self.place(Shared::Rail(material, (from.distance(to) * 100.0) as i32), node);
        }
    }

    /// The least height of the ceiling at a spot, and `reach` metres to each side of it.
    pub(super) fn ceiling_over(&mut self, spot: Spot, reach: f64) -> Option<f32> {
        let theme = self.contents.spaces[self.plan.sectors[spot.sector].space].theme;
        let (bay, material) = (self.extruded.bay_at(spot.sector), MaterialId::of(theme, Surface::Ceiling));
        self.ceiling.take_if(|known| known.0 != bay);
        let (_, ceiling) = self
            .ceiling
            .get_or_insert_with(|| (bay, Terrain::of(&self.extruded.with_ceiling(bay), material)));
        let places =
            [DVec2::ZERO, DVec2::X, DVec2::NEG_X, DVec2::Y, DVec2::NEG_Y].map(|way| spot.at + way * reach);
        places.into_iter().filter_map(|at| Some(ceiling.at(at)?.0)).reduce(f32::min)
    }

    /// Daylight that falls through a grate in the ceiling.
    pub(super) fn shaft(&mut self, spot: Spot, id: &str, parent: Option<usize>) {
        let foot = self.ground(spot);
        let Some(top) = self.ceiling_over(spot, 0.8) else { return };
        let node = Node::new([id, "_daylight"].concat(), Role::Trim, parent).at(foot);
        let beam = self.place(Shared::Daylight(((top - foot.y) * 10.0) as i32), node);
        self.add(
            Node::new([id, "_daylight_light"].concat(), Role::Light(SHAFT.0), Some(beam))
                .at(Vec3::Y * SHAFT.1),
        );
    }
}
