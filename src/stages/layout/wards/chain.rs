//! The notation of a ward, such as `nave(row oratory) crossing !sanctum`.

use super::kinds::{Contour, RoomKind};
use crate::base::error::nearest;

/// The most words in one ward, and the most brackets inside each other.
const MOST_WORDS: usize = 40;
const DEEPEST: usize = 6;
const PLACES: [(&str, SlotPlace); 6] = [
    ("mid", SlotPlace::Mid),
    ("far", SlotPlace::Far),
    ("one", SlotPlace::One),
    ("row", SlotPlace::Row),
    ("corner", SlotPlace::Corner),
    ("in", SlotPlace::In),
];

/// One space of a chain.
#[derive(Debug)]
pub(super) struct ChainWord {
    /// It is one of these, which are indices into the kinds.
    pub kinds: Vec<usize>,
    /// The fewest rooms of a map that has it.
    pub least: u32,
    pub is_aside: bool,
    pub is_goal: bool,
    pub is_secret: bool,
    pub slots: Vec<WardSlot>,
}

/// A chain that starts at the walls of a space.
#[derive(Debug)]
pub(super) struct WardSlot {
    pub place: SlotPlace,
    pub least: u32,
    pub chain: Vec<ChainWord>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum SlotPlace {
    Mid,
    Far,
    One,
    Row,
    Corner,
    In,
}

struct ChainReader<'a> {
    rest: &'a str,
    keys: &'a [String],
    kinds: &'a [RoomKind],
    words: usize,
}

/// `keys` has the key of each of `kinds`. Only a core has a goal.
pub(super) fn parse(
    text: &str,
    keys: &[String],
    kinds: &[RoomKind],
    is_core: bool,
) -> Result<Vec<ChainWord>, String> {
    let mut reader = ChainReader { rest: text, keys, kinds, words: 0 };
    let mut chain = reader.chain(0, None)?;
    if !reader.rest.is_empty() {
        return Err(format!("{:.20} is outside any brackets", reader.rest));
    }
    let is_room = |word: &ChainWord| word.kinds.iter().all(|&kind| kinds[kind].is_room());
    match (is_core, &Vec::from_iter((0..chain.len()).filter(|&index| chain[index].is_goal))[..]) {
        (false, []) => return Ok(chain),
        (false, _) => return Err("only a core has a goal; leave the ! out".to_owned()),
        (true, &[goal])
            if goal > 0 && chain[goal].least == 0 && is_room(&chain[goal]) && is_room(&chain[0]) =>
        {
            if chain[..=goal].iter().any(|word| word.is_secret) {
                return Err("no secret door may be on the way to the goal; leave the ~ out".to_owned());
            }
        }
        (true, _) => {
            return Err(
                "a core starts with a room, and has one later room marked as its goal, with ! and without @"
                    .to_owned(),
            );
        }
    }
    // It is the entrance, which every map needs.
    chain[0].least = 0;
    Ok(chain)
}

impl<'a> ChainReader<'a> {
    fn take(&mut self, sign: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(sign).map(|rest| self.rest = rest).is_some()
    }

    fn name(&mut self) -> &'a str {
        let rest = self.rest.trim_start();
        let (name, rest) = rest.split_at(
            rest.find(|sign: char| !sign.is_alphanumeric() && !"_-".contains(sign)).unwrap_or(rest.len()),
        );
        self.rest = rest;
        name
    }

    fn least(&mut self) -> Result<u32, String> {
        if self.take('@') {
            self.name().parse().map_err(|_| "@ needs a number of rooms after it, as in hall@30".to_owned())
        } else {
            Ok(0)
        }
    }

    fn kind(&mut self) -> Result<usize, String> {
        let name = self.name();
        self.keys.iter().position(|key| key == name).ok_or_else(|| match (name, self.rest) {
            ("", "") => "a kind is missing at its end".to_owned(),
            ("", rest) => format!("a kind is missing before {rest:.20}"),
            _ => format!(
                "there is no kind {name:?} in [kinds]; the nearest is {}",
                nearest(name, self.keys.iter().map(String::as_str)).unwrap_or_default()
            ),
        })
    }

    /// Up to a semicolon, a closing bracket or the end.
    fn chain(&mut self, depth: usize, place: Option<SlotPlace>) -> Result<Vec<ChainWord>, String> {
        let mut chain: Vec<ChainWord> = Vec::new();
        loop {
            let word = self.word(depth)?;
            let find = |word: &ChainWord, is_it: fn(&RoomKind) -> bool| {
                word.kinds.iter().find(|&&kind| is_it(&self.kinds[kind])).map(|&kind| &self.keys[kind])
            };
            if let Some(key) =
                find(&word, |kind| kind.width.is_empty()).filter(|_| place != Some(SlotPlace::In))
            {
                return Err(format!("{key} has no width, so it can only stand in a ring"));
            }
            if let Some(key) = chain
                .last()
                .and_then(|last| find(last, |kind| kind.shape == Contour::Apse))
                .filter(|_| !word.is_aside)
            {
                return Err(format!(
                    "{key} ends in an apse, which has no door; enter the next from its side, with >"
                ));
            }
            chain.push(word);
            self.rest = self.rest.trim_start();
            if self.rest.is_empty() || self.rest.starts_with([';', ')']) {
                return Ok(chain);
            }
        }
    }

    fn word(&mut self, depth: usize) -> Result<ChainWord, String> {
        self.words += 1;
        if self.words > MOST_WORDS || depth > DEEPEST {
            return Err(format!(
                "a ward may have {MOST_WORDS} words, and {DEEPEST} brackets inside each other"
            ));
        }
        let [is_aside, is_goal, is_secret] = ['>', '!', '~'].map(|mark| self.take(mark));
        if is_goal && depth > 0 {
            return Err("the goal has to be on the main axis, outside any brackets".to_owned());
        }
        let mut kinds = vec![self.kind()?];
        while self.take('|') {
            kinds.push(self.kind()?);
        }
        let (least, mut slots) = (self.least()?, Vec::new());
        if self.take('(') {
            while !self.take(')') {
                slots.push(self.slot(&kinds, depth)?);
                if !self.take(';') && self.rest.is_empty() {
                    return Err("a bracket is not closed".to_owned());
                }
            }
        }
        Ok(ChainWord { kinds, least, is_aside, is_goal, is_secret, slots })
    }

    fn slot(&mut self, hosts: &[usize], depth: usize) -> Result<WardSlot, String> {
        let name = self.name();
        let &(_, place) = PLACES.iter().find(|(known, _)| *known == name).ok_or_else(|| {
            format!(
                "a slot starts with its place, which is one of {}, and not {name:?}",
                PLACES.map(|(name, _)| name).join(", ")
            )
        })?;
        let slot = WardSlot { place, least: self.least()?, chain: self.chain(depth + 1, Some(place))? };
        let is_wide_ring = |&kind: &usize| {
            self.kinds[kind].shape == Contour::Ring && self.kinds[kind].width.iter().all(|&width| width >= 7)
        };
        match place {
            SlotPlace::In if !hosts.iter().all(is_wide_ring) => {
                Err("the slot `in` needs a ring that is at least 7 wide".to_owned())
            }
            SlotPlace::In | SlotPlace::Corner if slot.chain.len() > 1 || !slot.chain[0].slots.is_empty() => {
                Err(format!("the slot `{name}` takes one kind, with no slots of its own"))
            }
            _ => Ok(slot),
        }
    }
}
