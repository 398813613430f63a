//! `view --bench=changes`: what an edit and a slider cost until their scene is ready, against a full build. It needs no window.

use bevy::prelude::*;
use bevy::tasks::block_on;

use super::prepare::{BuildOrder, Prepared, prepare};
use crate::base::error::{Error, Result};
use crate::base::params::Value;
use crate::dungeon::pipeline::Generator;
use crate::plugin::{CHUNK_WIDTH, cell_at};
use crate::recipe::{Recipe, params_of};

const TURNS: usize = 5;
/// How far the view reaches from the room that is edited, in metres.
const IN_VIEW: f32 = 100.0;

/// The time of each step, in milliseconds.
type StepTimes = Vec<(&'static str, f64)>;

fn build(generator: &mut Generator, order: &BuildOrder, makes_all: bool) -> Result<(Prepared, StepTimes)> {
    let (dungeon, mut steps) = (generator.generate(&order.recipe)?, StepTimes::new());
    steps.extend(dungeon.timings().iter().map(|&(stage, time)| (stage, time.as_secs_f64() * 1e3)));
    let mut end = |step| {
        let so_far: f64 = steps.iter().map(|step| step.1).sum();
        steps.push((step, order.began.elapsed().as_secs_f64() * 1e3 - so_far));
    };
    end("between");
    if makes_all {
        dungeon.make_meshes();
    }
    end("all meshes");
    let prepared =
        block_on(prepare(dungeon, order, &default())).ok_or_else(|| Error::failed("it was cancelled"))?;
    end("prepare");
    Ok((prepared, steps))
}

/// With a slider that moves every wall a hundredth on.
fn nudged(recipe: &Recipe) -> Result<Recipe> {
    let moves_walls =
        |name: &str| ["spine.corridor_width", "rows.corridor_width", "shell.cell_size"].contains(&name);
    let slider = params_of(recipe.layout(None)).find(|param| moves_walls(param.name));
    let Some((name, Value::Real(now))) = slider.map(|param| (param.name, recipe.get(None, param))) else {
        return Err(Error::input("this layout has no slider that moves every wall"));
    };
    recipe.clone().set(name, now + 0.01).cloned()
}

pub(super) fn report(recipe: &Recipe) -> Result<String> {
    let (mut times, mut rooms): ([Vec<StepTimes>; 3], usize) = default();
    for turn in 1..=TURNS {
        let mut generator = Generator::default();
        let (mut shown, steps) = build(&mut generator, &BuildOrder::new(recipe.clone()), true)?;
        times[0].push(steps);
        let dungeon = shown.scene.dungeon();
        rooms = dungeon.rooms().count();
        let room =
            dungeon.rooms().nth(rooms * turn / (TURNS + 1)).ok_or_else(|| Error::input("it has no room"))?;
        let (level, focus) = (dungeon.plan.spaces[room.space].level, glam::DVec3::from(room.centre()));
        let (middle, reach) = (cell_at(focus.xz().as_vec2()), (IN_VIEW / CHUNK_WIDTH).ceil() as i32);
        let steps = (-reach..=reach).flat_map(|x| (-reach..=reach).map(move |z| IVec2::new(x, z)));
        let in_view = Vec::from_iter(steps.map(|step| (level, middle + step)));
        let mut edited = recipe.clone();
        edited.edit(&format!("do = 'move'\ntarget = '{}'\nby = [1, 0]", room.uid()))?;
        for (times, recipe) in times[1..].iter_mut().zip([edited, nudged(recipe)?]) {
            let order = BuildOrder {
                before: shown.scene.prints.clone(),
                in_view: in_view.clone(),
                focus: Some(focus),
                ..BuildOrder::new(recipe)
            };
            let (next, steps) = build(&mut generator, &order, false)?;
            times.push(steps);
            shown = next;
        }
    }
    Ok(table(rooms, times))
}

fn table(rooms: usize, times: [Vec<StepTimes>; 3]) -> String {
    let total = |steps: &StepTimes| steps.iter().map(|step| step.1).sum::<f64>();
    let medians = times.map(|mut turns| {
        turns.sort_by(|one, other| total(one).total_cmp(&total(other)));
        turns.swap_remove(TURNS / 2)
    });
    let names = Vec::from_iter(medians[0].iter().map(|step| step.0));
    let (heads, rules) = (names.join(" | "), "--:|".repeat(names.len() + 2));
    let mut lines =
        vec![format!("{rooms} rooms, in ms\n\n| | {heads} | In all | Of a full build |\n|---|{rules}")];
    for (work, steps) in ["A full build", "An edit", "A slider"].into_iter().zip(&medians) {
        let cell = |name: &&str| steps.iter().find(|it| it.0 == *name).map(|it| format!("{:.0}", it.1));
        let cells = Vec::from_iter(names.iter().map(|name| cell(name).unwrap_or_default())).join(" | ");
        lines.push(format!(
            "| {work} | {cells} | {:.0} | {:.2} |",
            total(steps),
            total(steps) / total(&medians[0])
        ));
    }
    lines.join("\n")
}
