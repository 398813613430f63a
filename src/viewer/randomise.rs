//! Rolls the parameters that are not locked.

use std::collections::HashSet;

use crate::base::params::{Kind, Param, Scope, Value};
use crate::base::seed::Stream;
use crate::recipe::{Recipe, params_of};

/// A value around the default, where the good dungeons are.
fn roll(param: &Param, random: &mut Stream) -> Option<Value> {
    let usual = (param.default)().number().unwrap_or_default();
    let mut around = |min: f64, max: f64| {
        // A range may reach far past what is usual, for the sake of huge dungeons.
        let far = if random.chance(0.5) { min.max(usual * 0.4) } else { max.min(usual * 1.8 + 1.0) };
        usual + (far - usual) * random.unit()
    };
    Some(match param.kind {
        Kind::Whole(min, max, _) => Value::Whole(around(min as f64, max as f64).round() as i64),
        Kind::Real(min, max, _) => Value::Real((around(min, max) * 100.0).round() / 100.0),
        Kind::Switch => Value::Switch(random.chance(0.5)),
        Kind::Choice(choices) | Kind::Name(choices) => {
            Value::Text((*choices.get(random.below(choices.len()))?).to_owned())
        }
        _ => return None,
    })
}

/// Leaves out any roll that cannot work with the rest, or only by pushing a locked parameter.
pub(super) fn randomise(recipe: &mut Recipe, scope: Scope, locked: &HashSet<&str>, random: &mut Stream) {
    let params: Vec<&'static Param> = params_of(recipe.layout(scope))
        .filter(|param| scope.is_none() || crate::recipe::varies_by_level(param))
        .collect();
    for &param in params.iter().filter(|param| !locked.contains(param.name)) {
        let Some(value) = roll(param, random) else { continue };
        let mut rolled = recipe.clone();
        rolled.put_and_suit(scope, param, value);
        let mut fixed = params.iter().filter(|other| locked.contains(other.name));
        if rolled.check().is_ok() && fixed.all(|other| rolled.get(scope, other) == recipe.get(scope, other)) {
            *recipe = rolled;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::seed::Seed;
    use crate::stages::layout::LAYOUTS;

    #[test]
    fn locked_parameters_stay_and_the_rest_move_within_their_ranges() {
        let mut random = Seed::new("randomise").stream();
        for layout in LAYOUTS.iter().flat_map(|layout| [layout; 10]) {
            let before = Recipe::new(layout.name).unwrap();
            let (mut after, locked) = (
                before.clone(),
                params_of(layout).map(|param| param.name).filter(|_| random.chance(0.4)).collect(),
            );
            randomise(&mut after, None, &locked, &mut random);
            assert_ne!(after, before);
            assert!(params_of(layout).all(
                |param| !locked.contains(param.name) || after.get(None, param) == before.get(None, param)
            ));
            assert_eq!(Recipe::from_toml(&after.to_toml()).unwrap(), after);
            after.check().unwrap();
        }
    }
}
