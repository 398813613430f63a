//! Parameters that are each in range but cannot work together.

use std::fmt;

use super::{Field, Value};

/// Says what clashes and which changes would mend it. The panel applies a remedy by itself, which
/// is how paired sliders push each other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Conflict {
    pub problem: String,
    /// Parameters with the nearest value that would do. Any one of them is enough.
    pub remedies: Vec<(&'static str, Value)>,
}

impl Conflict {
    pub fn new(problem: impl Into<String>) -> Self {
        Self { problem: problem.into(), remedies: Vec::new() }
    }

    pub fn or_set(mut self, param: &'static str, value: impl Field) -> Self {
        self.remedies.push((param, value.into_value()));
        self
    }

    /// Fails if a minimum is above its maximum.
    pub fn ordered<T: Field + PartialOrd + Copy + fmt::Display>(
        (low_name, low): (&'static str, T),
        (high_name, high): (&'static str, T),
    ) -> Result<(), Self> {
        if low <= high {
            return Ok(());
        }
        let problem = format!("{low_name} = {low} is above {high_name} = {high}");
        Err(Self::new(problem).or_set(low_name, high).or_set(high_name, low))
    }
}
