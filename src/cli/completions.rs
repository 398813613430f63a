//! `undercroft completions`.

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args, Command};
use clap_complete::Shell;

use super::print;
use crate::base::error::Result;
use crate::recipe::{PRESETS, all_layouts, all_params};

#[derive(Args)]
pub(super) struct Completions {
    /// The shell that is to complete commands
    #[arg(ignore_case = true)]
    shell: Shell,
}

/// The program reads these values itself, for better messages, so only the script is told of them.
fn with_values(flag: Arg) -> Arg {
    let values: Vec<String> = match flag.get_id().as_str() {
        "preset" => PRESETS.iter().map(|preset| preset.0.to_owned()).collect(),
        "layout" => all_layouts().map(|layout| layout.name.to_owned()).collect(),
        "set" => all_params().map(|param| format!("{}=", param.name)).collect(),
        _ => return flag,
    };
    flag.value_parser(PossibleValuesParser::new(values.into_iter().map(|value| &*value.leak())))
}

impl Completions {
    pub fn run(&self, program: Command) -> Result<()> {
        let (mut program, mut script) =
            (program.mut_subcommands(|command| command.mut_args(with_values)), Vec::new());
        clap_complete::generate(self.shell, &mut program, "undercroft", &mut script);
        print(String::from_utf8_lossy(&script))
    }
}
