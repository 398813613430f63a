//! The summary of an audit of random recipes.

use std::collections::BTreeMap;
use std::fmt;

use super::Verdict;
use crate::recipe::Recipe;

/// How many recipes were sound, were refused and failed.
type Counts = [u64; 3];

#[derive(Default)]
pub(super) struct Tally {
    by_layout: BTreeMap<&'static str, Counts>,
    /// By the power of ten of their size.
    by_size: BTreeMap<u32, Counts>,
    /// By the cause, with `N` for each number in it.
    refusals: BTreeMap<String, u64>,
}

impl Tally {
    pub fn add(&mut self, recipe: &Recipe, verdict: &Verdict) {
        let column = match verdict {
            Verdict::Sound => 0,
            Verdict::Refused(error) => {
                *self.refusals.entry(without_numbers(&error.to_string())).or_default() += 1;
                1
            }
            Verdict::Failed(..) => 2,
        };
        let top = recipe.layout(Some(1)).name;
        let is_mixed = recipe.levels().any(|level| recipe.layout(level).name != top);
        self.by_layout.entry(if is_mixed { "mixed" } else { top }).or_default()[column] += 1;
        self.by_size.entry(recipe.whole_size().max(1).ilog10()).or_default()[column] += 1;
    }

    pub fn total(&self) -> Counts {
        [0, 1, 2].map(|column| self.by_size.values().map(|counts| counts[column]).sum())
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layouts = self.by_layout.iter().map(|(name, &counts)| (name.to_string(), counts));
        table(f, "layout", layouts.chain([("all".to_owned(), self.total())]))?;
        writeln!(f)?;
        let span = |power| format!("{} to {}", 10_u64.pow(power), 10_u64.pow(power + 1) - 1);
        table(f, "size in tiles", self.by_size.iter().map(|(&power, &counts)| (span(power), counts)))?;
        self.refusals.iter().try_for_each(|(cause, count)| write!(f, "\n{count} refused: {cause}"))
    }
}

fn without_numbers(text: &str) -> String {
    let masked = |word: &str| match word.starts_with(|letter: char| letter.is_ascii_digit()) {
        true => format!("N{}", &word[word.trim_end_matches([',', ';', ':', '"']).len()..]),
        false => word.to_owned(),
    };
    Vec::from_iter(text.split(' ').map(masked)).join(" ")
}

fn table(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    rows: impl Iterator<Item = (String, Counts)>,
) -> fmt::Result {
    writeln!(f, "{title:20}{:>10}{:>10}{:>10}", "accepted", "refused", "failed")?;
    for (name, [sound, refused, failed]) in rows {
        writeln!(f, "{name:20}{:>10}{refused:>10}{failed:>10}", sound + failed)?;
    }
    Ok(())
}
