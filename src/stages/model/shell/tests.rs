//! Every architecture on every layout, also those that no shipped theme has.

use std::sync::Arc;

use glam::Vec3Swizzles;
use rayon::prelude::*;

use super::build::{BayMeshes, Fabric, build};
use super::floor::{WATER_DEPTH, is_wet};
use super::form::{Form, Style};
use super::{CUT, Dressing, ROUGHEST};
use crate::base::geom::{self, Bounds, Point, metres, nearest_on};
use crate::base::seed::Seed;
use crate::dungeon::Dungeon;
use crate::dungeon::audit::Flaw;
use crate::stages::layout::LAYOUTS;
use crate::stages::model::{Layer, Mesh, Part, Role, Vertex};
use crate::tests::{any_recipe, recipe, sound};
use crate::theme::{Architecture, Ceiling, Family, Ribs, ThemeId};

const MASONRY: Architecture = Architecture {
    corridor_ceiling: Ceiling::Vaulted,
    room_ceiling: Ceiling::Vaulted,
    roughness: 0.0,
    ribs: Ribs::Stone,
    skirting: true,
    flooded: false,
};
const ROCK: Architecture = Architecture {
    corridor_ceiling: Ceiling::Rough,
    room_ceiling: Ceiling::Rough,
    roughness: 1.0,
    ribs: Ribs::Timber,
    skirting: false,
    flooded: false,
};

fn form(dungeon: &Dungeon, built: impl Fn(usize) -> Architecture) -> Form {
    let style = |(index, space): (usize, &crate::stages::plan::Space)| {
        Style::new(dungeon.contents.spaces[index].theme, built(index), space.is_room(), false)
    };
    let styles = dungeon.plan.spaces.iter().enumerate().map(style).collect();
    let shells = Vec::from_iter(dungeon.recipe.levels().map(|level| dungeon.recipe.group(level)));
    Form::styled(&dungeon.plan, &Dressing::of(&dungeon.contents), &shells, || styles)
}

fn all(form: &Form) -> Vec<BayMeshes> {
    (0..form.styles.len()).map(|space| build(form, space, None)).collect()
}

fn vertices(mesh: &Mesh) -> impl Iterator<Item = &Vertex> {
    mesh.solid_parts().flat_map(|part| &part.vertices)
}

fn wall_distance(dungeon: &Dungeon, vertex: &Vertex) -> f64 {
    let (plan, at) = (&dungeon.plan, vertex.position.xz().as_dvec2());
    let near = plan.sectors_near(Bounds::of([Point::near(at)]).grown(500));
    let walls =
        near.flat_map(|sector| plan.sectors[sector].edges.clone()).filter(|&edge| plan.twin(edge).is_none());
    walls.map(|wall| nearest_on(plan.ends(wall).map(Point::metres), at).distance(at)).fold(f64::MAX, f64::min)
}

fn is_in_air(dungeon: &Dungeon, vertex: &Vertex) -> bool {
    dungeon.plan.sectors_at(Point::near(vertex.position.xz().as_dvec2())).next().is_some()
}

fn small(layout: &str) -> Dungeon {
    let size: &[&str] = if layout == "spine" { &["spine.columns=4", "spine.rows=4"] } else { &[] };
    sound(recipe(layout, size).set("shell.relief", 0).unwrap())
}

#[test]
fn any_mix_of_architectures_is_sealed() {
    let rounds = 2 * std::env::var("UNDERCROFT_SWEEP").map_or(1, |factor| factor.parse().unwrap());
    (0..rounds * LAYOUTS.len()).into_par_iter().for_each(|round| {
        let seed = Seed::new("architecture").nth(round);
        let mut recipe = any_recipe(LAYOUTS[round % LAYOUTS.len()].name, &mut seed.stream());
        // They would be seated on the floors that are replaced.
        recipe.set("look.props", 0).unwrap();
        let mut dungeon = recipe.generate().unwrap();
        let form = form(&dungeon, |space| {
            let mut random = seed.nth(space).stream();
            let ceiling = [Ceiling::Flat, Ceiling::Vaulted, Ceiling::Rough][random.below(3)];
            Architecture {
                corridor_ceiling: ceiling,
                room_ceiling: ceiling,
                roughness: random.real(-1.0, 1.0).max(0.0),
                ribs: [Ribs::None, Ribs::Stone, Ribs::Timber][random.below(3)],
                skirting: random.chance(0.5),
                flooded: random.chance(0.5),
            }
        });
        let (built, springs) = (all(&form), form.tops);
        let meshes = built.iter().flatten();
        for vertex in meshes.flat_map(|mesh| vertices(mesh)) {
            let is_unit = vertex.normal.is_normalized() && vertex.tangent.is_normalized();
            let is_colour = vertex.colour.min_element() > 0.0 && vertex.colour.max_element() <= 1.001;
            assert!(
                is_unit && is_colour && vertex.uv.is_finite() && vertex.position.is_finite(),
                "{vertex:?}"
            );
        }
        let model = Arc::make_mut(&mut dungeon.model);
        for node in &model.nodes {
            if let (Role::Shell(space), Some(mesh)) = (node.role, node.mesh) {
                model.meshes[mesh] = Mesh::clone(&built[space][Fabric::Shell as usize]);
            }
        }
        // The audit goes by these for the volume that it expects, and any wall may be rough now.
        model.springs = springs;
        Arc::make_mut(&mut dungeon.plan).spaces.iter_mut().for_each(|space| space.label.tags.push("hewn"));
        let fault = dungeon.audit().into_iter().next();
        assert!(fault.is_none(), "round {round}: {fault:?}\n{}", recipe.arguments());
    });
}

#[test]
fn a_round_room_gets_a_dome_that_reaches_its_ceiling_in_one_point() {
    let dungeon = sound(&recipe("spine", &["spine.columns=3", "spine.rows=3", "spine.faceted_rooms=0"]));
    let (room, plan) = (dungeon.plan.entrance, &dungeon.plan);
    let [shell, ..] = build(&form(&dungeon, |_| MASONRY), room, None);
    let ceiling = metres(dungeon.model.ceilings[plan.spaces[room].sectors.start]) as f32;
    let middle = geom::centroid(&plan.rings(room)[0]).as_vec2();
    let mut highest = vertices(&shell).filter(|vertex| vertex.position.y >= ceiling).peekable();
    assert!(highest.peek().is_some());
    assert!(
        highest.all(|vertex| vertex.position.y == ceiling && vertex.position.xz().distance(middle) < 0.01)
    );
}

#[test]
fn the_texture_of_a_vault_does_not_stretch() {
    for dungeon in ["spine", "rooms", "maze"].map(small) {
        let (mut even, mut total) = (0.0, 0.0);
        for [shell, ..] in all(&form(&dungeon, |_| MASONRY)) {
            for [a, b, c] in
                shell.solid_parts().flat_map(Part::triangles).filter(|[a, ..]| a.position.y > 2.7)
            {
                let area = (b.position - a.position).cross(c.position - a.position).length();
                let scale =
                    (b.uv - a.uv).perp_dot(c.uv - a.uv).abs() * crate::theme::texture::SPAN.powi(2) / area;
                even += if (0.75..1.33).contains(&scale) { area } else { 0.0 };
                total += area;
            }
        }
        assert!(even / total > 0.97, "{}", even / total);
    }
}

#[test]
fn rough_walls_recede_only_into_the_rock() {
    for dungeon in ["spine", "cave"].map(small) {
        let (built, mut deepest) = (all(&form(&dungeon, |_| ROCK)), 0.0);
        let is_wall = |vertex: &&Vertex| (0.1..2.5).contains(&vertex.position.y);
        for vertex in built.iter().flat_map(|built| vertices(&built[Fabric::Shell as usize])).filter(is_wall)
        {
            let depth = wall_distance(&dungeon, vertex);
            assert!(
                depth < 0.003 || (depth <= ROUGHEST + 0.002 && !is_in_air(&dungeon, vertex)),
                "{vertex:?}"
            );
            deepest = depth.max(deepest);
        }
        assert!(deepest > ROUGHEST * 0.9);
    }
}

#[test]
fn trim_keeps_to_the_walls_and_off_the_torches() {
    for (layout, architecture) in [("spine", MASONRY), ("spine", ROCK), ("rooms", MASONRY), ("maze", ROCK)] {
        let dungeon = small(layout);
        let built = all(&form(&dungeon, |_| architecture));
        assert!(dungeon.contents.spaces.iter().any(|furnished| !furnished.torches.is_empty()));
        assert!(
            built
                .iter()
                .flat_map(|built| vertices(&built[Fabric::Trim as usize]))
                .any(|vertex| vertex.position.y > 2.2)
        );
        for ([_, trim, _], furnished) in built.iter().zip(&dungeon.contents.spaces) {
            for vertex in vertices(trim).filter(|vertex| (0.1..2.2).contains(&vertex.position.y)) {
                let at = vertex.position.xz().as_dvec2();
                assert!(
                    !is_in_air(&dungeon, vertex) || wall_distance(&dungeon, vertex) < 0.152,
                    "{layout} {vertex:?}"
                );
                assert!(
                    vertex.position.y < 1.0
                        || furnished.torches.iter().all(|torch| torch.at.distance(at) > 0.2)
                );
            }
            let low =
                trim.parts.iter().filter(|part| part.layer == Layer::Low).flat_map(|part| &part.vertices);
            assert!(low.into_iter().all(|vertex| vertex.position.y <= metres(CUT) as f32));
        }
    }
}

#[test]
fn water_ends_at_a_kerb() {
    let dungeon = sound(&recipe("rooms", &["levels.count=2"]));
    let (plan, form) =
        (&dungeon.plan, form(&dungeon, |space| Architecture { flooded: space % 3 != 1, ..MASONRY }));
    let (built, mut shores) = (all(&form), 0);
    for edge in (0..plan.edges.len()).filter(|&edge| is_wet(&form, plan.sector_of(edge))) {
        let sector = &plan.sectors[plan.sector_of(edge)];
        let [_, trim, water] = &built[sector.space];
        let surface = super::lift(plan.points[edge].metres(), sector.floor + WATER_DEPTH);
        assert!(vertices(water).any(|vertex| vertex.position == surface));
        let is_open = |other: usize| !is_wet(&form, other) && plan.sectors[other].floor <= sector.floor;
        if plan.across(edge).is_some_and(is_open) {
            let is_over = |vertex: &Vertex| vertex.position.distance(surface + glam::Vec3::Y * 0.05) < 0.01;
            assert!(vertices(trim).any(is_over));
            shores += 1;
        }
    }
    assert!(shores > 5);
}

#[test]
fn a_threshold_lies_between_two_themes() {
    let dungeon = crate::tests::plain(small("spine").recipe).generate().unwrap();
    let mut form = form(&dungeon, |_| Architecture { ribs: Ribs::None, skirting: false, ..MASONRY });
    form.styles.iter_mut().for_each(|style| style.has_trim = false);
    assert!(all(&form).iter().all(|built| built[Fabric::Trim as usize].parts.is_empty()));
    form.styles[0].theme =
        Family::all().map(ThemeId::from).find(|&other| other != form.styles[0].theme).unwrap();
    assert_eq!(all(&form).iter().filter(|built| !built[Fabric::Trim as usize].parts.is_empty()).count(), 1);
}

#[test]
fn flat_ceilings_and_no_trim_override_every_theme() {
    for layout in ["spine", "cave"] {
        let usual = small(layout).model;
        assert!(usual.springs != usual.ceilings);
        assert!(layout == "cave" || usual.nodes.iter().any(|node| node.role == Role::Trim));
        let model = sound(&recipe(layout, &["shell.ceilings=flat", "shell.trim=false"])).model;
        assert!(
            model.springs == model.ceilings
                && model.nodes.iter().all(|node| node.role != Role::Trim || node.name.ends_with("_daylight"))
        );
    }
}

#[test]
fn the_audit_finds_a_vault_that_sags() {
    let mut dungeon = small("spine");
    let apex = metres(dungeon.model.ceilings[0]) as f32;
    let parts = Arc::make_mut(&mut dungeon.model).meshes[0].parts.iter_mut();
    let crown = parts.flat_map(|part| &mut part.vertices).filter(|vertex| vertex.position.y == apex);
    crown.for_each(|vertex| vertex.position.y = 2.1);
    assert!(dungeon.audit().iter().any(|fault| fault.flaw == Flaw::LowCeiling));
}
