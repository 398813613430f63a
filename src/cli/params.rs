//! `undercroft params`.

use clap::Args;
use serde_json::{Value, json};

use super::print;
use crate::base::error::Result;
use crate::base::params::{Kind, Param};
use crate::recipe::{Recipe, all_params, params_of};

#[derive(Args)]
pub(super) struct Params {
    /// List only those that have an effect on this layout
    #[arg(long, value_name = "NAME")]
    layout: Option<String>,
    /// Print JSON: [{"name", "default", "min", "max", "choices", "unit", "help"}]
    #[arg(long)]
    json: bool,
}

impl Params {
    pub fn run(&self) -> Result<()> {
        let params: Vec<&Param> = match &self.layout {
            Some(layout) => params_of(Recipe::new(layout)?.layout(None)).collect(),
            None => all_params().collect(),
        };
        if self.json {
            return print(format_args!("{:#}", params.into_iter().map(entry).collect::<Value>()));
        }
        params.into_iter().try_for_each(|param| {
            print(format_args!(
                "{} = {}  ({})\n    {}",
                param.name,
                json!((param.default)()),
                param.allowed(),
                param.help()
            ))
        })
    }
}

fn entry(param: &Param) -> Value {
    let [min, max] = param.range().map_or([None, None], |ends| ends.map(Some));
    let choices = match param.kind {
        Kind::Choice(choices) | Kind::Name(choices) | Kind::Choices(choices) => Some(choices),
        _ => None,
    };
    json!({
        "name": param.name,
        "default": (param.default)(),
        "min": min,
        "max": max,
        "choices": choices,
        "unit": param.unit(),
        "help": param.help(),
    })
}
