//! The numbers that a model's accessors stand for. The `gltf` crate's own iterators panic on a file that
//! lies about its lengths, and read no quantized positions.

use gltf::json::accessor::{Accessor, ComponentType};
use gltf::json::buffer::View;
use gltf::json::validation::{Checked, USize64};
use gltf::json::{Index, Root};

use super::{MOST_TRIANGLES, damaged};
use crate::base::error::{Error, Result};

pub(super) fn item<T>(list: &[T], index: Index<T>) -> Result<&T> {
    list.get(index.value()).ok_or_else(|| {
        let kind = std::any::type_name::<T>().rsplit(':').next().unwrap_or_default().to_lowercase();
        damaged(format_args!("it has no {kind} {}", index.value()))
    })
}

pub(super) fn known<T: Copy>(value: &Checked<T>, what: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(*value),
        Checked::Invalid => Err(damaged(format_args!("it has {what} that glTF does not know"))),
    }
}

pub(super) fn too_large() -> Error {
    Error::input(format_args!("has more than the limit of {MOST_TRIANGLES} triangles; simplify it"))
}

fn size(number: USize64) -> usize {
    usize::try_from(number.0).unwrap_or(usize::MAX)
}

/// A model's JSON and its buffers.
pub(super) struct GltfData<'a> {
    pub root: &'a Root,
    pub buffers: Vec<Vec<u8>>,
}

/// How the elements of an accessor lie in their view.
#[derive(Clone, Copy)]
struct Spacing {
    offset: usize,
    count: usize,
    kind: ComponentType,
    width: usize,
    is_normalized: bool,
}

impl Spacing {
    fn number(self, bytes: &[u8]) -> f64 {
        let (number, most) = match (self.kind, bytes) {
            (ComponentType::I8, &[a]) => (f64::from(a as i8), 127.0),
            (ComponentType::I16, &[a, b]) => (f64::from(i16::from_le_bytes([a, b])), 32_767.0),
            (ComponentType::F32, &[a, b, c, d]) => return f32::from_le_bytes([a, b, c, d]).into(),
            _ => {
                let whole = bytes.iter().rev().fold(0, |whole, &byte| whole << 8 | u32::from(byte));
                (f64::from(whole), f64::from(u32::MAX >> (32 - 8 * bytes.len())))
            }
        };
        if self.is_normalized { (number / most).max(-1.0) } else { number }
    }
}

impl GltfData<'_> {
    pub fn view(&self, index: Index<View>) -> Result<&[u8]> {
        let view = item(&self.root.buffer_views, index)?;
        item(&self.root.buffers, view.buffer)?;
        let rest = self.buffers[view.buffer.value()].get(view.byte_offset.map_or(0, size)..);
        rest.and_then(|rest| rest.get(..size(view.byte_length)))
            .ok_or_else(|| damaged(format_args!("view {} runs past the end of its buffer", index.value())))
    }

    /// Each element, with 1 for the components that it lacks.
    fn elements(&self, view: Index<View>, spacing: Spacing) -> Result<Vec<[f64; 4]>> {
        let (bytes, length) = (self.view(view)?, spacing.kind.size() * spacing.width);
        let stride =
            item(&self.root.buffer_views, view)?.byte_stride.map_or(0, |stride| stride.0).max(length);
        let element = |index: usize| {
            let own = bytes.get(index.checked_mul(stride)?.checked_add(spacing.offset)?..)?.get(..length)?;
            let mut numbers = own.chunks(spacing.kind.size()).map(|bytes| spacing.number(bytes));
            Some(std::array::from_fn(|_| numbers.next().unwrap_or(1.0)))
        };
        let all: Option<_> = (0..spacing.count).map(element).collect();
        all.ok_or_else(|| damaged(format_args!("an accessor runs past the end of view {}", view.value())))
    }

    /// The elements of an accessor that has at least `least` components to each. All are finite.
    pub fn numbers(&self, index: Index<Accessor>, least: usize) -> Result<Vec<[f64; 4]>> {
        let accessor = item(&self.root.accessors, index)?;
        let spacing = Spacing {
            offset: accessor.byte_offset.map_or(0, size),
            count: size(accessor.count),
            kind: known(&accessor.component_type, "a type of number")?.0,
            width: known(&accessor.type_, "a type of accessor")?.multiplicity(),
            is_normalized: accessor.normalized,
        };
        if spacing.count > 3 * MOST_TRIANGLES {
            return Err(too_large());
        } else if !(least..=4).contains(&spacing.width) {
            return Err(damaged(format_args!("accessor {} has the wrong type for its use", index.value())));
        }
        let mut all = match accessor.buffer_view {
            Some(view) => self.elements(view, spacing)?,
            None => vec![[0.0; 4]; spacing.count],
        };
        if let Some(sparse) = &accessor.sparse {
            let values = Spacing {
                offset: size(sparse.values.byte_offset),
                count: size(sparse.count).min(spacing.count),
                ..spacing
            };
            let places = Spacing {
                offset: size(sparse.indices.byte_offset),
                kind: known(&sparse.indices.component_type, "a type of number")?.0,
                width: 1,
                is_normalized: false,
                ..values
            };
            let places = self.elements(sparse.indices.buffer_view, places)?;
            for ([place, ..], value) in
                places.into_iter().zip(self.elements(sparse.values.buffer_view, values)?)
            {
                *all.get_mut(place as usize).ok_or_else(|| damaged("a sparse index is out of range"))? =
                    value;
            }
        }
        if all.as_flattened().iter().any(|number| !number.is_finite()) {
            return Err(damaged(format_args!(
                "accessor {} holds a number that is not finite",
                index.value()
            )));
        }
        Ok(all)
    }
}
