//! The table of targets, and the tables of figures behind it.

use std::fmt::{self, Display};

#[derive(Default)]
pub struct Report {
    targets: Vec<String>,
    details: Vec<String>,
}

impl Report {
    pub fn target(&mut self, work: impl Display, measured: impl Display, target: impl Display, is_met: bool) {
        let verdict = if is_met { "met" } else { "**not met**" };
        self.targets.push(format!("| {work} | {measured} | {target} | {verdict} |"));
    }

    pub fn unmeasured(&mut self, work: impl Display, measured: impl Display, target: impl Display) {
        self.targets.push(format!("| {work} | {measured} | {target} | not compared |"));
    }

    /// Starts a table of figures. Here and in each row, ` | ` parts the cells.
    pub fn table(&mut self, title: &str, heads: &str) {
        let figures = "--:|".repeat(heads.matches('|').count());
        self.details.push(format!("\n### {title}\n\n| {heads} |\n|---|{figures}"));
    }

    pub fn row(&mut self, cells: impl Display) {
        self.details.push(format!("| {cells} |"));
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.targets.is_empty() {
            writeln!(f, "| Work | Measured | Target | |\n|---|---|---|---|")?;
        }
        self.targets.iter().chain(&self.details).try_for_each(|line| writeln!(f, "{line}"))
    }
}
