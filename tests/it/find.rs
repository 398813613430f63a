//! `undercroft find`.

use serde_json::Value;

use crate::program::Folder;

const SOURCE: &str = "--layout wards --set play.locks=2";

#[test]
fn it_prints_the_lowest_seeds_that_fit_and_their_figures_are_those_of_the_export() {
    let folder = Folder::new();
    let find =
        format!("find {SOURCE} --want dead_ends=8-10 --want locks=2 --want secret_doors=1- --want walk=-400");
    let seeds = Vec::from_iter(
        folder
            .succeeds(&format!("{find} --seeds 5..10000 --count 3"))
            .lines()
            .map(|line| line.parse::<u64>().unwrap()),
    );
    let listed: Vec<Value> =
        serde_json::from_str(&folder.succeeds(&format!("{find} --seeds 5..{} --json", seeds[2] + 1)))
            .unwrap();
    folder.succeeds(&format!(
        "export {SOURCE} --set look.props=0 --seeds 5..{} -o {{seed}}.json",
        seeds[2] + 1
    ));
    let mut fitting = Vec::new();
    for seed in 5..=seeds[2] {
        let export = folder.json(&format!("{seed}.json"));
        let (level, mut figures) = (&export["levels"][0], export["figures"].clone());
        let count = |kind: &str, is_it: &dyn Fn(&Value) -> bool| {
            level[kind].as_array().unwrap().iter().filter(|thing| is_it(thing)).count()
        };
        let is_end = |room: &Value| ["start", "exit"].iter().any(|end| export[end]["room"] == room["id"]);
        let dead_ends = count("rooms", &|room| room["exits"].as_array().unwrap().len() == 1 && !is_end(room));
        let (keys, secrets) = (
            count("markers", &|marker| marker["kind"] == "key"),
            count("doors", &|door| door["kind"] == "secret"),
        );
        assert_eq!(
            ["rooms", "dead_ends", "locks", "secret_doors"].map(|name| figures[name].clone()),
            [count("rooms", &|_| true), dead_ends, keys, secrets]
        );
        if (8..=10).contains(&dead_ends) && keys == 2 && secrets > 0 && figures["walk"].as_u64() <= Some(400)
        {
            figures["seed"] = seed.into();
            fitting.push(figures);
        }
    }
    assert!(seeds[2] > 7 && seeds.len() == 3 && fitting.iter().map(|figures| &figures["seed"]).eq(&seeds));
    assert_eq!(listed, fitting);
}

#[test]
fn if_none_fits_it_names_the_wish_that_failed_most() {
    let folder = Folder::new();
    let message = "no seed in 0..30 fits; locks=3- failed most, in 30 of 30: locks was always 2, and is set by play.locks";
    folder.fails(&format!("find {SOURCE} --want depth=5 --want locks=3- --seeds 0..30"), 1, message);
    folder.fails(
        "find --want Dead-Ends=900-999 --seeds 0..30",
        1,
        "dead_ends=900-999 failed most, in 30 of 30: dead_ends ran from ",
    );
}

#[test]
fn a_wish_that_cannot_be_read_is_refused() {
    for (flags, message) in [
        ("--want room=3", "names no figure; the nearest is rooms"),
        ("--want rooms", "has no value"),
        ("--want rooms=20..25", "has no range; write 3 for just that, 2-5 with both ends"),
        ("--want rooms=-", "has no range"),
        ("--want rooms=nan", "has no range"),
        ("--want rooms=9-3", "has its higher end first"),
        ("--want rooms=3 --set seed=4", "give their range with --seeds"),
    ] {
        Folder::new().fails(&format!("find {flags}"), 2, message);
    }
    let typed = undercroft::Wish::parse_all(" Rooms = 20 – 25, secret doors=1-  walk=-300;").unwrap();
    assert_eq!(
        Vec::from_iter(typed.iter().map(ToString::to_string)),
        ["rooms=20-25", "secret_doors=1-", "walk=-300"]
    );
}
