//! Turns the floats of an attribute into fewer bits.

use optimesh::vertexfilter::encode_filter_oct8;

use crate::export::gltf::{BYTE, FLOAT, UNSIGNED_SHORT};

/// How the values of a view are stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Coding {
    /// What the decoder does to them last.
    pub filter: Option<&'static str>,
    /// What they then are.
    pub component: u32,
    /// The bytes of one element.
    pub stride: usize,
}

/// Floats that are mostly multiples of 2 to the power of `-bits`, in elements of `width`. They stay floats
/// for the reader, so no node needs a scale and no texture a transform. Not a bit of them is lost.
pub(super) fn multiples(values: &[f32], width: usize, bits: i32) -> (Coding, Vec<u8>) {
    let words: Option<Vec<u32>> = values.iter().map(|&value| with_exponent(value, bits)).collect();
    let filter = words.is_some().then_some("EXPONENTIAL");
    let words = words.unwrap_or_else(|| values.iter().map(|value| value.to_bits()).collect());
    let bytes = words.into_iter().flat_map(u32::to_le_bytes).collect();
    (Coding { filter, component: FLOAT, stride: width * 4 }, bytes)
}

/// A whole number of 24 bits under an exponent of 8, if the value can be written so.
fn with_exponent(value: f32, bits: i32) -> Option<u32> {
    let scaled = (bits..63).map(|bits| (bits, f64::from(value) * (1u64 << bits) as f64));
    let mut fitting = scaled.take_while(|(_, whole)| whole.abs() < f64::from(1 << 23));
    let (bits, whole) = fitting.find(|(_, whole)| whole.fract() == 0.0)?;
    Some((-bits << 24 | whole as i32 & 0xff_ffff) as u32)
}

/// Normals, or tangents with their sign, in elements of `width`. They are true to about a degree.
pub(super) fn directions(values: &[f32], width: usize) -> (Coding, Vec<u8>) {
    let padded = |way: &[f32]| [way[0], way[1], way[2], way.get(3).copied().unwrap_or_default()];
    let padded: Vec<f32> = values.chunks_exact(width).flat_map(padded).collect();
    let mut coded = vec![0; padded.len()];
    encode_filter_oct8(&mut coded, 8, &padded);
    let bytes = coded.into_iter().map(i8::cast_unsigned).collect();
    (Coding { filter: Some("OCTAHEDRAL"), component: BYTE, stride: 4 }, bytes)
}

/// Pairs of numbers from 0 to 1.
pub(super) fn shares(values: &[f32]) -> (Coding, Vec<u8>) {
    let bytes = values.iter().flat_map(|share| ((share * 65535.0 + 0.5) as u16).to_le_bytes()).collect();
    (Coding { filter: None, component: UNSIGNED_SHORT, stride: 4 }, bytes)
}
