//! Measures a dungeon without building it: on one thread, and through only the stages that the figures need.

use crate::base::error::Result;
use crate::dungeon::figures::{Figure, Figures, Need, Wish};
use crate::recipe::Recipe;
use crate::stages::furnish;
use crate::stages::plan::Plan;
use crate::stages::sketch::SpaceKind;

impl Recipe {
    /// The same as [`Dungeon::figures`](crate::Dungeon::figures), but far sooner, since it builds no meshes.
    pub fn figures(&self) -> Result<Figures> {
        self.check()?;
        self.survey(Figure::ALL)
    }

    /// Whether its dungeon grants all wishes. It runs only the stages that those need.
    ///
    /// ```
    /// let wishes = ["rooms=25".parse()?, "dead_ends=10-".parse()?];
    /// let mut recipe = undercroft::Recipe::new("wards")?;
    /// let seed = (0..100).find(|&seed| recipe.set_seed(seed).grants(&wishes) == Ok(true));
    /// assert!(seed.is_some() && recipe.generate()?.rooms().count() == 25);
    /// # Ok::<(), undercroft::Error>(())
    /// ```
    pub fn grants(&self, wishes: &[Wish]) -> Result<bool> {
        self.check()?;
        let figures = self.survey(wishes.iter().map(Wish::figure))?;
        Ok(wishes.iter().all(|wish| wish.holds(&figures)))
    }

    /// Figures that are not `wanted` are 0. The recipe must have been checked.
    pub(crate) fn survey(&self, wanted: impl IntoIterator<Item = Figure> + Clone) -> Result<Figures> {
        let (need, mut figures) = (wanted.clone().into_iter().map(Figure::need).max(), Figures::default());
        let (plan, contents) = if need >= Some(Need::Doors) || self.risks_vetoes() {
            let (plan, contents) =
                self.filled(|plan| furnish::rig(plan, &self.terms(), need == Some(Need::Markers)))?;
            super::vouch_for(&contents)?;
            (plan, Some(contents))
        } else {
            let sketches = self.sketched()?;
            if need <= Some(Need::Sketches) {
                let spaces = sketches.iter().flat_map(|sketch| &sketch.spaces);
                figures.0[Figure::Rooms as usize] =
                    spaces.filter(|space| space.kind == SpaceKind::Room).count() as u32;
                return Ok(figures);
            }
            // Relief changes no outline.
            (Plan::new(&sketches), None)
        };
        wanted
            .into_iter()
            .for_each(|figure| figures.0[figure as usize] = figure.of(&plan, contents.as_ref()));
        Ok(figures)
    }
}
