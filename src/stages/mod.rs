//! The stages in the order in which they run, after the sketch that the first of them draws.

pub(crate) mod sketch;
pub(crate) mod layout;
pub(crate) mod import;
pub(crate) mod stack;
pub(crate) mod edit;
pub(crate) mod relief;
pub(crate) mod plan;
pub(crate) mod walk;
pub(crate) mod furnish;
pub(crate) mod model;
