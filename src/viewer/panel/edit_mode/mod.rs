//! What the panel shows in edit mode. It only records orders, which `editing/` carries out.

mod portraits;
mod tools;
mod marks;
mod inspector;
mod list;

pub(super) use self::tools::Palette;
