//! `undercroft kit`.

use std::path::PathBuf;

use clap::Args;

use super::say;
use crate::base::error::Result;
use crate::recipe::write_kit;

#[derive(Args)]
pub(super) struct KitCommand {
    /// A folder of .glb and .gltf models, or some such models
    #[arg(required = true, value_name = "FOLDER")]
    models: Vec<PathBuf>,
    /// The theme to write, for --set look.theme_file=THEME.toml
    #[arg(short, long, value_name = "THEME.toml")]
    output: PathBuf,
    /// Replace that file if it is there
    #[arg(long)]
    force: bool,
}

impl KitCommand {
    pub fn run(&self) -> Result<()> {
        let (_, unused) = write_kit(&self.models, &self.output, self.force)?;
        unused.iter().for_each(|why| say(format_args!("note: not used: {why}")));
        say(format_args!(
            "Wrote {0}. Try it with: undercroft view --set look.theme_file={0}",
            self.output.display()
        ));
        Ok(())
    }
}
