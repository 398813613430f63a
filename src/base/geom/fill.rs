//! Cuts outlines into triangles or convex pieces, using every corner and adding none.

use lyon::math::point;
use lyon::path::{EndpointId, Path};
use lyon::tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers};

use super::halfedges::HalfEdges;
use super::{Point, is_convex, turn};

/// Triangles with positive area that fill `outline`, as indices into it.
pub(crate) fn triangulate(outline: &[Point]) -> Vec<[u32; 3]> {
    fill(outline, &[outline]).triangles().to_vec()
}

/// The same for the first of `rings` less the others, as indices into all their corners.
pub(crate) fn triangulate_rings(rings: &[&[Point]]) -> Vec<[u32; 3]> {
    fill(&rings.concat(), rings).triangles().to_vec()
}

/// Convex outlines that fill the first of `rings`, less the others, which are its holes.
pub(crate) fn convex_pieces(rings: &[&[Point]]) -> Vec<Vec<Point>> {
    fill(&rings.concat(), rings).convex_pieces()
}

/// An outline that crosses itself gives no triangles, which the audit reports.
fn fill(points: &[Point], rings: &[&[Point]]) -> HalfEdges {
    let triangles = match rings {
        [outline] if is_convex(outline) => {
            (2..outline.len() as u32).map(|last| [0, last - 1, last]).collect()
        }
        _ => {
            // Lyon takes two edges for one where a corner lies almost in line with both, and that line is
            // across its sweep. The corner is then lost, and the sweep has to run another way.
            let whole = (points.len() + 2 * rings.len()).saturating_sub(4);
            let mut sweeps = [[1, 0], [0, 1], [1, 1]].into_iter().filter_map(|way| sweep(points, rings, way));
            match sweeps.next() {
                Some(first) if first.len() != whole => {
                    sweeps.find(|other| other.len() == whole).unwrap_or(first)
                }
                first => first.unwrap_or_default(),
            }
        }
    };
    let mut mesh = HalfEdges::new(points.to_vec(), triangles);
    mesh.improve();
    mesh
}

/// The points are first turned by the angle of `[cos, sin]`.
fn sweep(points: &[Point], rings: &[&[Point]], [cos, sin]: [i32; 2]) -> Option<Vec<[u32; 3]>> {
    // Whole millimetres from the first corner are exact in an f32.
    let origin = *points.first()?;
    let local = |p: &Point| {
        let (x, z) = (p.x - origin.x, p.z - origin.z);
        point((x * cos - z * sin) as f32, (x * sin + z * cos) as f32)
    };
    let mut path = Path::builder();
    let mut ids: Vec<EndpointId> = Vec::with_capacity(points.len());
    for ring in rings {
        let (first, rest) = ring.split_first()?;
        ids.push(path.begin(local(first)));
        ids.extend(rest.iter().map(|p| path.line_to(local(p))));
        path.close();
    }
    let path = path.build();
    let mut out: VertexBuffers<Option<u32>, u32> = VertexBuffers::new();
    let corner = |vertex: FillVertex| {
        let id = vertex.as_endpoint_id()?;
        ids.binary_search_by_key(&id.0, |id| id.0).ok().map(|index| index as u32)
    };
    let (options, mut builder) = (FillOptions::tolerance(0.001), BuffersBuilder::new(&mut out, corner));
    FillTessellator::new().tessellate_with_ids(path.id_iter(), &path, None, &options, &mut builder).ok()?;
    let indices: Option<Vec<u32>> = out.indices.iter().map(|&index| out.vertices[index as usize]).collect();
    let mut triangles = indices?.as_chunks::<3>().0.to_vec();
    // All of lyon's triangles wind one way, those with no area too.
    let doubled_area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|index| points[index as usize]);
        turn(a, b, c)
    };
    if triangles.iter().map(doubled_area).sum::<i64>() < 0 {
        triangles.iter_mut().for_each(|triangle| triangle.reverse());
    }
    Some(triangles)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::geom::{area, edges};
    use crate::base::seed::Seed;

    /// A skyline of tiles with a corner at every tile, so most corners lie on a straight line.
    fn skyline(heights: &[i32]) -> Vec<Point> {
        let width = heights.len() as i32;
        let mut ring: Vec<(i32, i32)> = (0..=width).map(|x| (x, 0)).collect();
        let mut z = 0;
        for (x, &height) in (0..=width).rev().zip(heights.iter().chain([&1])) {
            while z != height {
                z += (height - z).signum();
                ring.push((x, z));
            }
            ring.extend((x > 0).then_some((x - 1, z)));
        }
        ring.into_iter().map(|(x, z)| Point::new(x * 2000, z * 2000)).collect()
    }

    #[test]
    fn tile_outlines_get_no_flat_triangle_and_lose_no_corner() {
        let mut random = Seed::new("fill").stream();
        for _ in 0..500 {
            let heights: Vec<i32> = (0..random.between(1, 9)).map(|_| random.between(1, 5)).collect();
            let ring = skyline(&heights);
            let triangles = triangulate(&ring);
            let areas: Vec<f64> =
                triangles.iter().map(|t| area(&t.map(|index| ring[index as usize]))).collect();
            assert_eq!(triangles.len(), ring.len() - 2, "{heights:?}");
            assert!(areas.iter().all(|&area| area > 0.0), "{heights:?}");
            assert_eq!(areas.iter().sum::<f64>(), area(&ring), "{heights:?}");
        }
    }

    #[test]
    fn a_corner_that_is_a_hair_off_a_long_side_is_kept() {
        let outline = [(-3195, 23158), (23500, 23157), (23500, 24557), (17657, 24557), (-3195, 24558)];
        let outline = outline.map(|(x, z)| Point::new(x, z));
        assert_eq!(triangulate(&outline).len(), 3);
        assert!(convex_pieces(&[&outline]).concat().contains(&outline[3]));
    }

    #[test]
    fn pieces_around_a_hole_are_convex_and_keep_every_edge() {
        let outline = skyline(&[4, 4, 3, 3, 5]);
        let hole = [(3000, 1000), (3000, 3000), (5000, 3000), (5000, 1000)].map(|(x, z)| Point::new(x, z));
        let pieces = convex_pieces(&[&outline, &hole]);
        assert!(pieces.iter().all(|piece| is_convex(piece)));
        assert_eq!(pieces.iter().map(|piece| area(piece)).sum::<f64>(), area(&outline) - 4.0);
        for edge in edges(&outline).chain(edges(&hole)) {
            assert!(pieces.iter().any(|piece| edges(piece).any(|other| other == edge)));
        }
    }
}
