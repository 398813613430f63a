//! What an export would hold, before it is written.

use std::io::{self, Write};
use std::path::Path;

use super::{ExportOptions, Summary, addon, extension, gltf, vtt};
use crate::base::error::{Error, Result};
use crate::base::files::write::cannot_write;
use crate::dungeon::Dungeon;

struct Meter(u64);

impl Write for Meter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Dungeon {
    /// It fails where the export would, for any cause but the disk.
    pub(crate) fn summary(&self, name: &Path, options: &ExportOptions) -> Result<Summary> {
        options.check_levels(self.plan.levels.len())?;
        options.check_target(&extension(name))?;
        match &*extension(name) {
            format @ ("glb" | "gltf") => {
                let model =
                    gltf::summary(&self.for_export(name, options), options, format).map_err(Error::input)?;
                let beside: usize = addon::files(name, options).iter().map(|(_, text)| text.len()).sum();
                Ok(Summary { bytes: model.bytes + beside as u64, ..model })
            }
            "dd2vtt" => vtt::summary(self, options),
            _ => {
                let sizes = self.write_each(name, options, |name, fill| {
                    let mut meter = Meter(0);
                    fill(&mut meter).map(|()| meter.0).map_err(|cause| cannot_write(name, &cause))
                })?;
                Ok(Summary { bytes: sizes.iter().sum(), ..Summary::default() })
            }
        }
    }
}
