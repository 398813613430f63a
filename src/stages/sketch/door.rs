//! The kinds of door.

/// What stands in a doorway.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum DoorKind {
    /// A door that anyone can open.
    Plain,
    /// A frame with nothing in it.
    Arch,
    /// A grate that anyone can raise.
    Portcullis,
    /// A door that needs a key.
    Locked,
    /// A door that looks like wall.
    Secret,
    /// A door that opens from one side only, and then stays open.
    OneWay,
}

impl DoorKind {
    pub(crate) const ALL: [Self; 6] =
        [Self::Plain, Self::Arch, Self::Portcullis, Self::Locked, Self::Secret, Self::OneWay];

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
    /// The name that exports give it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Arch => "arch",
            Self::Portcullis => "portcullis",
            Self::Locked => "locked",
            Self::Secret => "secret",
            Self::OneWay => "one_way",
        }
    }
}
