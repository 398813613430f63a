//! What rooms are lived in with.

use glam::Vec3;

use super::kit::{Kit, Paint, spoke, turn};
use super::relics::candle;
use super::{
    BLUE, BOARD, BORDER, BRAID, BRASS, CLOTH, DARK_OAK, GREEN, IRON, LINEN, OAK, OCHRE, RED, STEEL, matte,
};

const LEATHER: Paint = matte(0.17, 0.075, 0.03);

/// A board on two splayed legs.
fn trestle(kit: &mut Kit, z: f32, [length, height, depth]: [f32; 3]) {
    kit.paint(BOARD).cuboid([0.0, height - 0.06, z], [length, 0.06, depth]).paint(BOARD.shade(0.55));
    for x in [-0.36, 0.36] {
        kit.tapered([x * length, 0.0, z], [0.12, height - 0.06, depth * 0.8], 0.025);
    }
}

pub(super) fn table(kit: &mut Kit) {
    trestle(kit, 0.0, [2.2, 0.78, 0.9]);
    trestle(kit, -0.72, [2.0, 0.45, 0.3]);
    trestle(kit, 0.72, [2.0, 0.45, 0.3]);
    kit.cuboid([0.0, 0.28, 0.0], [1.7, 0.1, 0.06]);
    kit.paint(CLOTH).cuboid([0.0, 0.775, 0.0], [2.0, 0.01, 0.26]);
    for (x, z) in [(-0.65, 0.28), (0.55, 0.29), (0.1, -0.29), (-0.7, -0.28)] {
        kit.paint(STEEL).turned([x, 0.78, z], &[(0.13, 0.025), (0.08, 0.008), (0.0, 0.008)], 7);
        kit.paint(LEATHER).turned([x + 0.24, 0.78, z * 0.85], &[(0.048, 0.0), (0.04, 0.12), (0.0, 0.1)], 5);
    }
    kit.paint(OCHRE).spindle(
        [0.35, 0.82, 0.02],
        [0.7, 0.82, -0.03],
        &[(0.0, 0.0), (0.07, 0.2), (0.07, 0.8), (0.0, 1.0)],
        5,
    );
    candle(kit, [-0.15, 0.78, 0.0], 0.2);
}

pub(super) fn pew(kit: &mut Kit) {
    kit.paint(BOARD)
        .cuboid([0.0, 0.4, 0.02], [1.76, 0.05, 0.44])
        .cuboid([0.0, 0.56, -0.21], [1.76, 0.34, 0.05]);
    kit.paint(CLOTH).tapered([0.0, 0.45, 0.04], [1.6, 0.04, 0.36], 0.025).paint(BOARD.shade(0.55));
    for x in [-0.91, 0.91] {
        kit.cuboid([x, 0.0, 0.05], [0.07, 0.62, 0.42]).cuboid([x, 0.0, -0.21], [0.075, 0.98, 0.11]);
    }
}

pub(super) fn desk(kit: &mut Kit) {
    trestle(kit, -0.25, [1.5, 0.78, 0.76]);
    kit.paint(DARK_OAK).turned([0.1, 0.0, 0.42], &[(0.17, 0.0), (0.05, 0.1), (0.05, 0.4)], 6);
    kit.paint(RED).turned([0.1, 0.4, 0.42], &[(0.0, 0.0), (0.21, 0.0), (0.21, 0.05), (0.0, 0.08)], 8);
    kit.posed([0.05, 0.78, -0.14], turn(Vec3::Y, 0.02), |kit| {
        kit.paint(LEATHER).cuboid([0.0; 3], [0.52, 0.015, 0.36]).paint(LINEN);
        kit.tapered([-0.12, 0.015, 0.0], [0.24, 0.03, 0.32], 0.02).tapered(
            [0.12, 0.015, 0.0],
            [0.24, 0.03, 0.32],
            0.02,
        );
    });
    for (paint, y) in [(BLUE, 0.78), (RED, 0.84), (GREEN, 0.9)] {
        let askew = turn(Vec3::Y, kit.any(-0.08, 0.08));
        kit.paint(paint).posed([-0.5, y, -0.38], askew, |kit| _ = kit.cuboid([0.0; 3], [0.22, 0.06, 0.3]));
    }
    candle(kit, [0.55, 0.78, -0.42], 0.18);
}

pub(super) fn shelves(kit: &mut Kit) {
    kit.paint(OAK.shade(0.3)).cuboid([0.0, 0.0, -0.19], [1.38, 1.74, 0.03]).paint(DARK_OAK);
    kit.cuboid([-0.72, 0.0, -0.01], [0.06, 1.74, 0.39]).cuboid([0.72, 0.0, -0.01], [0.06, 1.74, 0.39]);
    kit.paint(OAK).tapered([0.0, 1.73, 0.0], [1.52, 0.06, 0.38], -0.015);
    for y in [0.1, 0.52, 0.94, 1.34] {
        kit.paint(OAK).cuboid([0.0, y - 0.04, 0.0], [1.38, 0.04, 0.35]);
        let mut left = -0.68;
        while left < 0.55 {
            let (right, top, front) =
                (left + kit.any(0.07, 0.14), y + kit.any(0.21, 0.33), kit.any(0.09, 0.15));
            let paint = [RED, BLUE, GREEN, LEATHER, OCHRE.shade(0.6), LEATHER, LINEN.shade(0.7)]
                [kit.any(0.0, 6.99) as usize];
            // Only what can be seen of a book: its spine, and its two covers as wedges.
            let [a, b, c, d] =
                [(left, y), (right, y), (right, top), (left, top)].map(|(x, y)| Vec3::new(x, y, front));
            let back = Vec3::new((left + right) / 2.0, top, -0.17);
            kit.paint(paint).face(&[a, b, c, d]).face(&[b, back, c]).face(&[a, d, back]);
            kit.paint(LINEN).face(&[d, c, back]);
            left = right + if kit.any(0.0, 1.0) < 0.12 { 0.14 } else { 0.006 };
        }
    }
}

pub(super) fn bed(kit: &mut Kit) {
    kit.paint(BOARD).cuboid([0.0, 0.2, 0.0], [0.94, 0.14, 1.88]);
    for (z, height) in [(-0.95, 0.92), (0.95, 0.62)] {
        kit.paint(BOARD).cuboid([0.0, 0.3, z], [0.84, height - 0.4, 0.04]).paint(BOARD.shade(0.55));
        kit.cuboid([-0.45, 0.0, z], [0.09, height, 0.09]).cuboid([0.45, 0.0, z], [0.09, height, 0.09]);
    }
    kit.paint(LINEN.shade(0.8)).tapered([0.0, 0.34, -0.6], [0.88, 0.12, 0.64], 0.03);
    kit.paint(LINEN).tapered([0.0, 0.46, -0.68], [0.6, 0.09, 0.34], 0.05).tapered(
        [0.0, 0.3, -0.29],
        [0.99, 0.21, 0.22],
        0.045,
    );
    kit.paint(BORDER).tapered([0.0, 0.28, 0.33], [0.99, 0.215, 1.16], 0.05);
}

pub(super) fn bedroll(kit: &mut Kit) {
    kit.paint(matte(0.36, 0.25, 0.09)).tapered([0.0; 3], [0.76, 0.05, 1.8], 0.04);
    kit.paint(GREEN).tapered([0.0, 0.05, 0.22], [0.68, 0.06, 1.2], 0.06);
    let roll = [(0.0, 0.0), (0.1, 0.04), (0.08, 0.5), (0.1, 0.96), (0.0, 1.0)];
    kit.paint(LINEN.shade(0.6)).spindle([-0.3, 0.13, -0.64], [0.3, 0.13, -0.68], &roll, 6);
}

pub(super) fn rack(kit: &mut Kit) {
    for x in [-0.75, 0.75] {
        kit.paint(DARK_OAK)
            .cuboid([x, 0.0, -0.13], [0.08, 1.35, 0.08])
            .cuboid([x, 0.0, 0.0], [0.09, 0.09, 0.46]);
    }
    kit.paint(OAK)
        .cuboid([0.0, 1.12, -0.13], [1.44, 0.09, 0.06])
        .cuboid([0.0, 0.04, 0.05], [1.42, 0.08, 0.24]);
    let lean = turn(Vec3::X, -0.02);
    for x in [-0.58, -0.4] {
        kit.posed([x, 0.12, 0.06], lean, |kit| {
            kit.paint(OAK).rod([0.0; 3], [0.0, 1.4, 0.0], 0.018, 4);
            kit.paint(STEEL).turned([0.0, 1.38, 0.0], &[(0.015, 0.0), (0.05, 0.08), (0.0, 0.29)], 4);
        });
    }
    for x in [-0.16, 0.1] {
        kit.posed([x, 0.12, 0.06], lean, |kit| {
            kit.paint(STEEL).tapered([0.0; 3], [0.03, 1.02, 0.004], -0.015);
            kit.paint(BRASS).cuboid([0.0, 1.02, 0.0], [0.22, 0.035, 0.04]);
            kit.paint(LEATHER).turned(
                [0.0, 1.05, 0.0],
                &[(0.02, 0.0), (0.02, 0.16), (0.04, 0.19), (0.0, 0.23)],
                4,
            );
        });
    }
    let (back, front) = ([0.44, 0.88, -0.08], [0.44, 0.89, 0.03]);
    kit.paint(IRON).spindle(back, front, &[(0.0, 0.0), (0.29, 0.0), (0.29, 0.3), (0.25, 0.4)], 10);
    kit.paint(RED).spindle(back, front, &[(0.25, 0.4), (0.07, 0.6)], 10);
    kit.paint(BRASS).spindle(back, front, &[(0.07, 0.6), (0.0, 1.0)], 10);
}

/// Bands of colour, each from its own distance inside a rectangle to that of the next.
fn weave(kit: &mut Kit, [length, width]: [f32; 2], bands: &[(f32, Paint)]) {
    let outline = [(1.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (-1.0, 1.0)]
        .map(|(x, z)| Vec3::new(x * length, 0.012, z * width));
    let ring =
        |inset: f32| outline.iter().map(move |&at| at - at.signum().with_y(0.0) * inset).collect::<Vec<_>>();
    for (index, &(inset, paint)) in bands.iter().enumerate() {
        let (outer, inner) = (ring(inset), bands.get(index + 1).map(|band| ring(band.0)));
        let Some(inner) = inner else {
            kit.paint(paint).face(&outer);
            return;
        };
        for side in 0..outline.len() {
            let next = (side + 1) % outline.len();
            kit.paint(paint).face(&[outer[side], outer[next], inner[next], inner[side]]);
        }
    }
}

/// A star of `points` that lies on a rug.
fn medallion(kit: &mut Kit, middle: Vec3, radius: f32, points: u32) {
    for point in 0..points {
        let at =
            |turns: f32, reach: f32| middle + spoke((point as f32 + turns) / points as f32) * reach * radius;
        kit.paint(BRAID).face(&[middle, at(-0.5, 0.45), at(0.0, 1.0)]);
        kit.paint(LINEN.shade(0.7)).face(&[middle, at(0.0, 1.0), at(0.5, 0.45)]);
    }
}

fn is_rustic(kit: &mut Kit) -> bool {
    matches!(kit.theme(), "mine" | "cavern")
}

/// The skin of a beast, where nobody weaves.
fn hide(kit: &mut Kit, [length, width]: [f32; 2]) {
    let reaches = [1.0, 0.62, 0.98, 0.66, 0.72, 0.66, 0.98, 0.62];
    let corner = |index: usize, share: f32| {
        spoke(index as f32 / 16.0) * reaches[index % 8] * Vec3::new(length, 0.0, width) * share
            + Vec3::Y * 0.012
    };
    for index in 0..16 {
        let [[a, b], [c, d]] = [0.55, 1.0].map(|share| [index, index + 1].map(|index| corner(index, share)));
        kit.paint(BORDER).face(&[Vec3::Y * 0.012, a, b]).paint(CLOTH).face(&[a, c, d, b]);
    }
}

pub(super) fn rug(kit: &mut Kit) {
    if is_rustic(kit) {
        return hide(kit, [1.7, 1.05]);
    }
    weave(
        kit,
        [1.7, 1.05],
        &[(0.0, CLOTH.shade(0.6)), (0.07, BRAID), (0.12, BORDER), (0.28, BRAID), (0.32, CLOTH)],
    );
    for (x, radius, points) in [(-0.95, 0.3, 4), (0.0, 0.55, 8), (0.95, 0.3, 4)] {
        medallion(kit, Vec3::new(x, 0.02, 0.0), radius, points);
    }
}

pub(super) fn carpet(kit: &mut Kit) {
    if is_rustic(kit) {
        return hide(kit, [3.2, 1.7]);
    }
    weave(
        kit,
        [3.2, 1.7],
        &[(0.0, BORDER.shade(0.6)), (0.1, BRAID), (0.17, CLOTH), (0.45, BRAID), (0.5, BORDER)],
    );
    for (x, radius) in [(-1.85, 0.6), (0.0, 1.0), (1.85, 0.6)] {
        medallion(kit, Vec3::new(x, 0.02, 0.0), radius, 8);
    }
}

pub(super) fn round_rug(kit: &mut Kit) {
    if is_rustic(kit) {
        return hide(kit, [1.38; 2]);
    }
    let radii = [1.4, 1.33, 1.28, 1.1, 1.06, 0.0];
    for (band, paint) in radii.windows(2).zip([CLOTH.shade(0.6), BRAID, BORDER, BRAID, CLOTH]) {
        kit.paint(paint).turned([0.0, 0.012, 0.0], &[(band[0], 0.0), (band[1], 0.0)], 20);
    }
    medallion(kit, Vec3::Y * 0.02, 0.8, 8);
}
