use glam::{Vec2, Vec3A};
use image::RgbImage;

use super::patterns::Painter;
use super::*;
use crate::theme::{Family, Library, Stain, StainKind};

const ALL: [Surface; 5] = [Surface::Wall, Surface::Floor, Surface::Ceiling, Surface::Trim, Surface::Hewn];

fn mean(map: &RgbImage, left: u32, top: u32, side: u32) -> Vec3A {
    let places =
        (top..top + side).step_by(3).flat_map(|y| (left..left + side).step_by(3).map(move |x| (x, y)));
    places.map(|at| Vec3A::from(map[at].0.map(f32::from))).sum::<Vec3A>() / side.div_ceil(3).pow(2) as f32
}

#[test]
fn every_pattern_and_stain_repeats_after_its_span_at_any_size() {
    use Pattern::*;
    let stains = [StainKind::Damp, StainKind::Moss, StainKind::Slime].into_iter().cycle();
    let patterns = [Blocks, Bricks, Cobbles, Planks, Dressed, Rock, Flowstone, Earth].into_iter();
    let cases =
        patterns.flat_map(|pattern| [[0.7, 0.45], [4.0, 0.06], [4.0, 4.0]].map(|size| (pattern, size)));
    for ((pattern, size), kind) in cases.zip(stains) {
        let stain = Some(Stain { kind, colour: Colour([40, 80, 20]), cover: 0.4 });
        let finish = Finish { pattern, size, stain, ..OAK.clone() };
        let painter = Painter::new(&finish, Seed::new("test"));
        for step in 0..400 {
            let at = Vec2::new(step as f32 * 0.0101 - 0.0203, (step * 7 % 400) as f32 * 0.0101 - 0.0211);
            for shift in [Vec2::X, Vec2::Y] {
                let [near, far] = [at, at + shift * SPAN].map(|at| painter.at(at));
                assert!(near.colour.distance(far.colour) < 0.01, "{pattern:?} {size:?} at {at}");
                assert!((near.height - far.height).abs() < 1e-3, "{pattern:?} {size:?} at {at}");
            }
        }
    }
}

#[test]
fn shipped_maps_are_even_and_small_and_no_two_walls_are_alike() {
    let (mut bytes, mut walls) = (0, Vec::<Vec3A>::new());
    for (theme, surface) in
        Family::all().map(ThemeId::from).flat_map(|theme| ALL.map(|surface| (theme, surface)))
    {
        let material = &Library::default()[MaterialId::of(theme, surface)];
        let maps = material.maps().unwrap();
        assert!(maps.iter().all(|map| map.width() == map.height() && map.width().is_power_of_two()));
        bytes += maps.files().iter().map(Vec::len).sum::<usize>();
        // A square metre that stands out would give the repeat away.
        let (whole, metre) = (mean(&maps[0], 0, 0, maps[0].width()), maps[0].width() / 4);
        for square in (0..16).map(|index| mean(&maps[0], index % 4 * metre, index / 4 * metre, metre)) {
            assert!(square.distance(whole) < 0.12 * whole.length(), "{}", material.name);
        }
        if surface == Surface::Wall {
            assert!(walls.iter().all(|other| other.distance(whole) > 20.0), "{}", material.name);
            walls.push(whole);
        }
    }
    assert!(bytes < 4_200_000, "{bytes}");
}
