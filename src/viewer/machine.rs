//! Finds out whether this machine can show a window, where Bevy would only panic.

use std::panic::{self, AssertUnwindSafe};

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::tasks::block_on;

use crate::base::error::{Error, Result};

fn lacking(what: impl std::fmt::Display) -> Error {
    Error::failed(format_args!(
        "{what}, so the viewer cannot open; `undercroft export -o dungeon.glb` works without it"
    ))
}

pub(super) fn app_with(plugins: PluginGroupBuilder) -> Result<App> {
    #[cfg(all(unix, not(target_os = "macos")))]
    if std::env::var_os("WAYLAND_DISPLAY").is_none_or(|name| name.is_empty())
        && let Err(cause) = x11rb::connect(None)
    {
        return Err(lacking(format_args!("there is no display ({cause})")));
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    if block_on(instance.request_adapter(&default())).is_err() {
        return Err(lacking("there is no graphics adapter for Vulkan, Metal or DirectX 12"));
    }
    drop(instance);
    // Only trying tells whether the window system's libraries are there. The panic says which is not.
    panic::catch_unwind(AssertUnwindSafe(|| {
        let mut app = App::new();
        app.add_plugins(plugins);
        app
    }))
    .map_err(|_| lacking("the window system did not start"))
}
