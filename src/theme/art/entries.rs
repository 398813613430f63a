//! Fits the user's doorways and doors, which are then stretched to each opening.

use glam::{UVec2, Vec2, Vec3};

use super::pieces::Judged;
use crate::theme::mesh::{Layer, Mesh};
use crate::theme::scan::Scan;
use crate::theme::texture::MaterialId;

/// How far a frame reaches from the middle of its sill, in half widths and in heights of its opening.
const MARGIN: Vec2 = Vec2::new(1.34, 1.08);
/// In metres: the depth of a frame and the most of a leaf, and half the widest opening whose frame stays in the rock.
const FRAME_DEPTH: f32 = 0.44;
const LEAF_DEPTH: f32 = 0.13;
const WIDEST: f32 = 1.5;
/// Half the width and the height of a route, with a little to spare.
const ROUTE: Vec2 = Vec2::new(0.51, 2.22);
const RAYS: u32 = 160;

/// Its opening reaches from x = -1 to 1, and from y = 0 to 1.
#[derive(Clone, Debug)]
pub(crate) struct Surround {
    pub mesh: Mesh,
    /// How far from the middle the opening is free, at equal steps from its sill to its crown.
    free: Vec<f32>,
}

impl Surround {
    /// `colour` is that of the plain core which closes any chink in it.
    pub(super) fn new(mesh: Mesh, colour: Vec3) -> Judged<Self> {
        let mesh = mesh.stood();
        let scan = Scan::of(&mesh, UVec2::splat(RAYS));
        let (middle, start) = (RAYS / 2, RAYS / 4);
        let is_open = |x: u32, y: u32| scan.depth(x, y).is_none();
        let span = |y: u32| {
            let left = (0..middle).rev().take_while(|&x| is_open(x, y)).count() as u32;
            [middle - left, middle + (middle..RAYS).take_while(|&x| is_open(x, y)).count() as u32]
        };
        let sill = start - (0..start).rev().take_while(|&y| is_open(middle, y)).count() as u32;
        let (crown, [left, right]) =
            ((start..RAYS).find(|&y| !is_open(middle, y)).unwrap_or(RAYS), span(start));
        if right - left < RAYS / 8 || crown < sill + RAYS / 3 || left == 0 || crown == RAYS {
            return Err("has no opening in its middle, with stone on both sides and over it");
        }
        let [min, max] = [scan.place(left, sill), scan.place(right, crown)];
        let (centre, half) = (min.midpoint(max).x, (max.x - min.x) / 2.0);
        let free = (sill..crown).map(|y| {
            let [left, right] = span(y);
            (centre - scan.place(left + 1, y).x).min(scan.place(right - 1, y).x - centre) / half
        });
        let scale = Vec3::new(half, max.y - min.y, mesh.size().z.max(1e-6) / FRAME_DEPTH).recip();
        let sunk = if sill > 0 { scan.place(0, sill + 1).y } else { 0.0 };
        let mut mesh = mesh.shifted(Vec3::new(-centre, -sunk, 0.0)).scaled(scale);
        for (way, most) in
            [(Vec3::X, MARGIN.x), (Vec3::NEG_X, MARGIN.x), (Vec3::Y, MARGIN.y), (Vec3::NEG_Y, 0.0)]
        {
            mesh = mesh.beyond(-way, -most);
        }
        let core = mesh.part(MaterialId::MATTE, Layer::Low);
        core.block(Vec2::new(-MARGIN.x, 0.0), Vec2::new(-1.0, MARGIN.y), 0.06);
        core.block(Vec2::X, MARGIN, 0.06);
        core.block(Vec2::new(-1.0, 1.0), MARGIN.with_x(1.0), 0.06);
        core.vertices.iter_mut().for_each(|vertex| vertex.colour = colour);
        Ok(Self { mesh, free: free.collect() })
    }

    /// Whether it leaves a route through an opening of half this width, and of this height.
    pub fn suits(&self, opening: Vec2) -> bool {
        let rows = (self.free.len() as f32 * ROUTE.y / opening.y) as usize + 2;
        opening.x <= WIDEST
            && self.free.get(..rows).is_some_and(|free| free.iter().all(|free| free * opening.x >= ROUTE.x))
    }
}

/// A whole leaf and half of one, each from its hinge at x = 0 to 1, and from y = 0 to 1.
pub(super) fn leaves(mesh: Mesh, name: &str) -> [Mesh; 2] {
    let size = mesh.size().max(Vec3::splat(1e-6));
    let depth = (size.z * 2.4 / size.y).min(LEAF_DEPTH);
    let whole = mesh.stood().scaled(Vec3::new(1.0, 1.0, depth) / size).shifted(Vec3::X * 0.5);
    let mut half = whole.clone().beyond(Vec3::NEG_X, -0.5).scaled(Vec3::new(2.0, 1.0, 1.0));
    // An iron stile closes the cut.
    let cut = half.vertices().map(|vertex| vertex.position).filter(|at| at.x > 0.999);
    let [top, thick] =
        cut.fold([0.0_f32, 0.02], |[top, thick], at| [top.max(at.y), thick.max(at.z.abs() * 2.0)]);
    half.part(MaterialId::IRON, Layer::Low).block(
        Vec2::new(0.96, 0.0),
        Vec2::new(1.0, top.max(0.5)),
        thick + 0.01,
    );
    [Mesh { name: format!("{name}_leaf"), ..whole }, Mesh { name: format!("{name}_half"), ..half }]
}
