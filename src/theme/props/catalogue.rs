//! The props that there are: the floor that each takes, its light and its mesh.

use std::sync::LazyLock;

use glam::{DVec2, Vec3};
use serde::{Deserialize, Deserializer};

use super::kit::{Kit, Paint};
use super::{COLUMN_RADIUS, furniture, masonry, nature, pillars, relics, ruins, stores};
use crate::base::files::typed::checked;
use crate::base::geom::metres;
use crate::theme::mesh::{CUT, Mesh};
use crate::theme::texture::MaterialId;
use crate::theme::{Colour, Family};

/// How a prop meets whoever walks by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Bulk {
    /// It may lie in a lane.
    Flat,
    /// One steps over it.
    Low,
    Solid,
    /// Solid, and high enough to reach a torch.
    Tall,
    /// It hangs on a wall.
    Hung,
    /// It hangs from the ceiling.
    Overhead,
}

/// How a shipped prop is modelled.
#[derive(Clone, Copy, Debug)]
pub(in crate::theme) enum Modelling {
    Fixed(fn(&mut Kit)),
    /// It is made to measure, from the height of the cut, its own height and the radius of its foot.
    Pillar(fn(&mut Kit, f32, f32, f32)),
}

/// A shipped prop. Its footprint is half the width and depth of a box, and how far it reaches beyond that.
#[derive(Clone, Copy)]
struct Listing {
    name: &'static str,
    bulk: Bulk,
    footprint: [f64; 3],
    modelling: Modelling,
    light: Option<f32>,
    water_level: Option<f32>,
}

impl Listing {
    const fn new(name: &'static str, bulk: Bulk, footprint: [f64; 3], modelling: Modelling) -> Self {
        Self { name, bulk, footprint, modelling, light: None, water_level: None }
    }

    const fn lit(self, height: f32) -> Self {
        Self { light: Some(height), ..self }
    }

    const fn wet(self, height: f32) -> Self {
        Self { water_level: Some(height), ..self }
    }
}

const SHIPPED: &[Listing] = {
    use Bulk::*;
    use Modelling::*;
    &[
        Listing::new("altar", Tall, [1.4, 0.95, 0.0], Fixed(masonry::altar)),
        Listing::new("anvil", Solid, [0.0, 0.0, 0.45], Fixed(stores::anvil)),
        Listing::new("banner", Hung, [0.46, 0.05, 0.0], Fixed(relics::banner)),
        Listing::new("barrel", Solid, [0.0, 0.0, 0.36], Fixed(stores::barrel)),
        Listing::new("bed", Solid, [0.5, 1.0, 0.0], Fixed(furniture::bed)),
        Listing::new("bedroll", Low, [0.38, 0.9, 0.0], Fixed(furniture::bedroll)),
        Listing::new("bones", Low, [0.0, 0.0, 0.52], Fixed(relics::bones)),
        Listing::new("boulder", Solid, [0.0, 0.0, 0.75], Fixed(nature::boulder)),
        Listing::new("brazier", Tall, [0.0, 0.0, 0.4], Fixed(relics::brazier)).lit(1.7),
        Listing::new("cage", Tall, [0.6, 0.6, 0.0], Fixed(relics::cage)),
        Listing::new("campfire", Solid, [0.0, 0.0, 0.68], Fixed(nature::campfire)).lit(1.0),
        Listing::new("candles", Tall, [0.0, 0.0, 0.28], Fixed(relics::candles)),
        Listing::new("carpet", Flat, [3.2, 1.7, 0.0], Fixed(furniture::carpet)),
        Listing::new("cart", Solid, [1.3, 0.52, 0.0], Fixed(stores::cart)),
        Listing::new("cask", Solid, [0.55, 0.72, 0.0], Fixed(stores::cask)),
        Listing::new("chest", Solid, [0.47, 0.32, 0.0], Fixed(stores::chest)),
        Listing::new("coins", Flat, [0.0, 0.0, 0.4], Fixed(stores::coins)),
        Listing::new("column", Tall, [0.0, 0.0, COLUMN_RADIUS], Pillar(pillars::column)),
        Listing::new("crate", Solid, [0.36, 0.36, 0.0], Fixed(stores::one_crate)),
        Listing::new("crates", Solid, [0.78, 0.44, 0.0], Fixed(stores::crates)),
        Listing::new("crystals", Solid, [0.0, 0.0, 0.5], Fixed(nature::crystals)),
        Listing::new("desk", Solid, [0.75, 0.65, 0.0], Fixed(furniture::desk)),
        Listing::new("fallen_stones", Solid, [0.0, 0.0, 0.72], Fixed(ruins::fallen)),
        Listing::new("glowstones", Tall, [0.0, 0.0, 0.8], Fixed(nature::glowstones)).lit(1.9),
        Listing::new("mushrooms", Low, [0.0, 0.0, 0.52], Fixed(nature::mushrooms)),
        Listing::new("pew", Solid, [0.95, 0.27, 0.0], Fixed(furniture::pew)),
        Listing::new("pond", Solid, [0.0, 0.0, 1.55], Fixed(nature::pond)).wet(0.13),
        Listing::new("pool", Solid, [0.0, 0.0, 1.3], Fixed(masonry::pool)).wet(0.3),
        Listing::new("post", Tall, [0.0, 0.0, 0.4], Pillar(pillars::post)),
        Listing::new("rack", Tall, [0.8, 0.24, 0.0], Fixed(furniture::rack)),
        Listing::new("rock_column", Tall, [0.0, 0.0, 0.9], Pillar(pillars::rock_column)),
        Listing::new("round_rug", Flat, [0.0, 0.0, 1.4], Fixed(furniture::round_rug)),
        Listing::new("rubble", Low, [0.0, 0.0, 0.58], Fixed(nature::rubble)),
        Listing::new("rug", Flat, [1.7, 1.05, 0.0], Fixed(furniture::rug)),
        Listing::new("sacks", Solid, [0.0, 0.0, 0.52], Fixed(stores::sacks)),
        Listing::new("sarcophagus", Solid, [0.5, 1.08, 0.0], Fixed(masonry::sarcophagus)),
        Listing::new("shelves", Tall, [0.78, 0.21, 0.0], Fixed(furniture::shelves)),
        Listing::new("skulls", Solid, [0.6, 0.3, 0.0], Fixed(relics::skulls)),
        Listing::new("stalagmite", Tall, [0.0, 0.0, 0.58], Fixed(nature::stalagmite)),
        Listing::new("statue", Tall, [0.42, 0.42, 0.0], Fixed(masonry::statue)),
        Listing::new("broken_column", Solid, [1.15, 0.5, 0.0], Fixed(ruins::stump)),
        Listing::new("table", Solid, [1.1, 0.88, 0.0], Fixed(furniture::table)),
        Listing::new("throne", Tall, [1.4, 1.05, 0.0], Fixed(masonry::throne)),
        Listing::new("urn", Solid, [0.0, 0.0, 0.29], Fixed(relics::urn)),
        Listing::new("well", Tall, [0.0, 0.0, 0.95], Fixed(masonry::well)).wet(0.45),
    ]
};

/// A prop's place in a library, which starts with the shipped ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PropId(u16);

impl PropId {
    pub const COLUMN: Self = Self::shipped("column").unwrap();
    pub const POST: Self = Self::shipped("post").unwrap();
    pub const ROCK_COLUMN: Self = Self::shipped("rock_column").unwrap();
    pub const CHEST: Self = Self::shipped("chest").unwrap();
    pub const COINS: Self = Self::shipped("coins").unwrap();
    pub const RUG: Self = Self::shipped("rug").unwrap();
    pub const ROUND_RUG: Self = Self::shipped("round_rug").unwrap();
    pub const CARPET: Self = Self::shipped("carpet").unwrap();
    pub const BOULDER: Self = Self::shipped("boulder").unwrap();
    pub const RUBBLE: Self = Self::shipped("rubble").unwrap();
    pub const FALLEN: Self = Self::shipped("fallen_stones").unwrap();
    pub const STUMP: Self = Self::shipped("broken_column").unwrap();
    pub const GLOWSTONES: Self = Self::shipped("glowstones").unwrap();
    pub const CAMPFIRE: Self = Self::shipped("campfire").unwrap();
    pub const BEDROLL: Self = Self::shipped("bedroll").unwrap();

    pub const fn shipped(name: &str) -> Option<Self> {
        let mut index = 0;
        while index < SHIPPED.len() {
            if SHIPPED[index].name.eq_ignore_ascii_case(name) {
                return Some(Self(index as u16));
            }
            index += 1;
        }
        None
    }

    /// One of the user's.
    pub(in crate::theme) fn own(index: usize) -> Self {
        Self((SHIPPED.len() + index) as u16)
    }

    pub fn is_pillar(self) -> bool {
        [Self::COLUMN, Self::POST, Self::ROCK_COLUMN].contains(&self)
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl<'de> Deserialize<'de> for PropId {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        checked(from, "the name of a shipped prop", |name: String| Self::shipped(&name))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct PropKind {
    pub id: PropId,
    /// The shipped prop that it replaces, or else itself.
    pub like: PropId,
    pub name: String,
    pub bulk: Bulk,
    /// Half the width and depth of a box, and how far it reaches beyond that.
    pub footprint: (DVec2, f64),
    pub height: f32,
    /// Where its light is, if it has one.
    pub light: Option<Vec3>,
    /// The colour and the candela of that light, where they are not those of a fire.
    pub glow: (Option<Colour>, Option<f64>),
    /// How high the water stands in it, if it holds any.
    pub water_level: Option<f32>,
    /// Its stone is [`MaterialId::CUT`], which stands for that of a theme.
    pub mesh: Mesh,
    /// Whether it has stone, or anything else that differs from theme to theme.
    pub is_themed: bool,
    /// The variants of one of the user's. Those of a pillar are one metre high, and reach one from their middle.
    pub models: Vec<Mesh>,
    pub(in crate::theme) modelling: Modelling,
}

/// In the order of their ids.
pub(in crate::theme) fn shipped() -> &'static [PropKind] {
    static ALL: LazyLock<Vec<PropKind>> = LazyLock::new(catalogue);
    &ALL
}

fn catalogue() -> Vec<PropKind> {
    let kind = |(index, listing): (u16, &Listing)| {
        let Listing { name, bulk, footprint: [x, z, rounding], modelling, light, water_level } = *listing;
        let kit = modelling.kit(Kit::new(name), MaterialId::CUT, [3.0, rounding as f32]);
        let (is_themed, mesh) = (kit.is_themed, kit.finish());
        PropKind {
            id: PropId(index),
            like: PropId(index),
            glow: (None, None),
            models: Vec::new(),
            name: name.to_owned(),
            bulk,
            footprint: (DVec2::new(x, z), rounding),
            light: light.map(|height| Vec3::Y * height),
            water_level,
            is_themed,
            height: mesh
                .parts
                .iter()
                .flat_map(|part| &part.vertices)
                .map(|vertex| vertex.position.y)
                .fold(0.0, f32::max),
            mesh,
            modelling,
        }
    };
    (0..).zip(SHIPPED).map(kind).collect()
}

impl Modelling {
    fn kit(self, mut kit: Kit, stone: MaterialId, [height, radius]: [f32; 2]) -> Kit {
        match self {
            Self::Fixed(model) => model(&mut kit),
            Self::Pillar(model) => {
                model(kit.paint(Paint::Plain(stone, [1.0; 3])), metres(CUT) as f32, height, radius)
            }
        }
        kit
    }
}

impl PropKind {
    /// It is still to be measured.
    pub(in crate::theme) fn of_models(name: &str, models: Vec<Mesh>) -> Self {
        Self {
            id: PropId(0),
            like: PropId(0),
            name: name.to_owned(),
            bulk: Bulk::Solid,
            footprint: Default::default(),
            height: 0.0,
            light: None,
            glow: (None, None),
            water_level: None,
            mesh: models[0].clone(),
            is_themed: false,
            models,
            modelling: Modelling::Fixed(|_| {}),
        }
    }

    /// Whether it rests on the floor.
    pub fn stands(&self) -> bool {
        !matches!(self.bulk, Bulk::Hung | Bulk::Overhead)
    }

    pub fn blocks(&self) -> bool {
        matches!(self.bulk, Bulk::Solid | Bulk::Tall)
    }

    /// Half its whole width and depth.
    pub fn half(&self) -> DVec2 {
        self.footprint.0 + self.footprint.1
    }

    pub fn is_round(&self) -> bool {
        self.footprint.0 == DVec2::ZERO
    }

    /// Its mesh in the stone of a theme, and in the manner of that theme's kind.
    pub fn mesh_in(&self, look: Option<(MaterialId, Family)>) -> Mesh {
        let Some((stone, family)) = look else { return self.mesh.clone() };
        let mut mesh =
            self.modelling.kit(Kit::of(&self.name, family), stone, [3.0, self.footprint.1 as f32]).finish();
        mesh.parts
            .iter_mut()
            .filter(|part| part.material == MaterialId::CUT)
            .for_each(|part| part.material = stone);
        mesh
    }

    /// The mesh of a pillar with this height and this radius of its foot, in metres.
    pub fn pillar(&self, stone: MaterialId, size @ [height, radius]: [f32; 2], variant: usize) -> Mesh {
        match self.models.get(variant) {
            Some(model) => model.stretched(Vec3::new(radius, height, radius)).layered(),
            None => self.modelling.kit(Kit::new(&self.name), stone, size).finish(),
        }
    }

    /// The water that it holds, which ends inside the kerb.
    pub fn water(&self) -> Mesh {
        let mut kit = Kit::new(&format!("{}_water", self.name));
        kit.paint(Paint::Plain(MaterialId::WATER, [1.0; 3]));
        kit.turned(Vec3::ZERO, &[(self.footprint.1 as f32 - 0.22, 0.0), (0.0, 0.0)], 12);
        kit.finish()
    }
}
