//! Parameters. Each is declared once with [`parameters!`], beside the stage that reads it; the
//! panel, `--set`, recipe files and the reference page all come from that declaration.

mod folder;
mod bundle;
mod value;
mod conflict;
mod parse;

use std::collections::BTreeMap;

pub(crate) use bundle::{Bundle, ModelFile};
pub(crate) use conflict::Conflict;
pub(crate) use folder::{Folder, Place};
pub(crate) use parse::trimmed;
pub(crate) use value::{Field, Value};

/// What a parameter may hold. Ranges include both ends, and the text after them is the unit.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Whole(i64, i64, &'static str),
    Real(f64, f64, &'static str),
    Switch,
    /// One of these names.
    Choice(&'static [&'static str]),
    /// One of these names, or one that a file of the user's adds. Whoever reads it refuses any other.
    Name(&'static [&'static str]),
    /// One or more of these names.
    Choices(&'static [&'static str]),
    Text,
    /// Any number of texts.
    List,
    /// A folder of `.txt` files, which a saved recipe embeds.
    Folder,
    /// A text file and the images that it names, which a saved recipe embeds.
    File(bundle::Reader),
}

#[derive(Debug)]
pub(crate) struct Param {
    /// `group.name`.
    pub name: &'static str,
    /// What the panel calls it, in words that need no manual.
    #[cfg_attr(not(feature = "viewer"), expect(dead_code))]
    pub label: &'static str,
    pub kind: Kind,
    pub default: fn() -> Value,
    /// The declaration's doc comment.
    pub doc: &'static str,
}

impl Param {
    pub fn help(&self) -> &'static str {
        self.doc.trim()
    }

    /// The group and the name within it.
    #[cfg(any(test, feature = "viewer"))]
    pub fn split(&self) -> (&'static str, &'static str) {
        self.name.split_once('.').unwrap_or(("", self.name))
    }

    pub fn unit(&self) -> &'static str {
        match self.kind {
            Kind::Whole(.., unit) | Kind::Real(.., unit) => unit,
            _ => "",
        }
    }

    /// The least and the greatest value of a number.
    pub fn range(&self) -> Option<[Value; 2]> {
        match self.kind {
            Kind::Whole(min, max, _) => Some([min, max].map(Value::Whole)),
            Kind::Real(min, max, _) => Some([min, max].map(Value::Real)),
            _ => None,
        }
    }
}

/// Which levels a value is for: one, counted from 1, or all that have no value of their own.
pub(crate) type Scope = Option<u32>;

/// The values that were set. Any other parameter has its default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Values(pub BTreeMap<(Scope, &'static str), Value>);

impl Values {
    pub fn get(&self, scope: Scope, param: &Param) -> Value {
        self.set_for(scope, param.name).cloned().unwrap_or_else(param.default)
    }

    /// A level's own value, or that of all levels, unless it is the default.
    pub fn set_for(&self, scope: Scope, name: &'static str) -> Option<&Value> {
        self.0.get(&(scope, name)).or_else(|| self.0.get(&(None, name)))
    }
}

/// A struct of parameters, as [`parameters!`] makes it.
pub(crate) trait Group: Sized {
    const PARAMS: &'static [Param];

    fn read(values: &Values, scope: Scope) -> Self;
}

/// Something that the user should know about a dungeon, such as a value that had to be raised.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Note {
    /// The parameter that the panel shows it under.
    pub param: &'static str,
    pub text: String,
}

impl Note {
    /// Says so if fewer were made than a parameter asks for.
    pub fn shortfall(param: &'static str, made: usize, asked: u32, why: &str) -> Option<Self> {
        (made < asked as usize)
            .then(|| Self { param, text: format!("made {made} of {asked}, because {why}") })
    }

    /// The same for a count that many dungeons have no place for. Its default asks for nothing, and gives way in silence.
    pub fn shortfall_of(param: &Param, made: usize, asked: u32, why: &str) -> Option<Self> {
        Self::shortfall(param.name, made, asked, why)
            .filter(|_| (param.default)() != Value::Whole(asked.into()))
    }
}

/// Declares a group of parameters. A field's doc comment is its help and its tooltip.
///
/// ```text
/// parameters! {
///     pub(crate) struct Spine in "spine" {
///         /// Distance between neighbouring points.
///         spacing as "Grid spacing": f64 = 15.0, Real(6.0, 40.0, "m");
///     }
/// }
/// ```
macro_rules! parameters {
    ($(#[$meta:meta])* $vis:vis struct $group:ident in $prefix:literal {
        $($(#[doc = $doc:literal])+ $field:ident as $label:literal: $ty:ty = $default:expr, $kind:expr;)+
    }) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $vis struct $group {
            $($(#[doc = $doc])+ pub $field: $ty,)+
        }

        impl $crate::base::params::Group for $group {
            const PARAMS: &'static [$crate::base::params::Param] = {
                use $crate::base::params::Kind::*;
                &[$($crate::base::params::Param {
                    name: concat!($prefix, ".", stringify!($field)),
                    label: $label,
                    kind: $kind,
                    default: || <$ty as $crate::base::params::Field>::into_value($default),
                    doc: concat!($($doc),+),
                },)+]
            };

            fn read(values: &$crate::base::params::Values, scope: $crate::base::params::Scope) -> Self {
                let mut given = Self::PARAMS.iter().map(|param| values.get(scope, param));
                Self {
                    $($field: given.next().and_then($crate::base::params::Field::from_value).unwrap_or_else(|| $default),)+
                }
            }
        }
    };
}
pub(crate) use parameters;
