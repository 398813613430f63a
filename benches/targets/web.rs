//! The default's rebuild in WebAssembly, on Node.js, against that on one native thread.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::report::Report;
use crate::{Result, median, sliders};

const WORK: &str = "The default's rebuild in WebAssembly";
const TARGET: &str = "3 times";

pub fn measure(report: &mut Report) -> Result {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    if !root.join("target/web/index.html").exists() {
        report.unmeasured(WORK, "run `web/build` first", TARGET);
        return Ok(());
    }
    let (one_thread, mut pairs) = (rayon::ThreadPoolBuilder::new().num_threads(1).build()?, Vec::new());
    for _ in 0..3 {
        let native = one_thread.install(|| sliders::default_rebuild().map_err(|error| error.to_string()))?;
        let node =
            Command::new("node").arg(root.join("web/tests/rebuild.js")).stderr(Stdio::inherit()).output();
        let printed = node.map_err(|cause| format!("node does not run: {cause}"))?.stdout;
        pairs.push([native, String::from_utf8(printed)?.trim().parse()?]);
    }
    let [native, web] = [0, 1].map(|side| median(pairs.iter().map(|pair| pair[side])));
    let measured = format!("{:.2} times that on one thread ({web:.1} ms and {native:.1} ms)", web / native);
    report.target(WORK, measured, TARGET, web <= 3.0 * native);
    Ok(())
}
