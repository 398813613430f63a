//! Finds out whether this machine can show a window, where Bevy would only panic.

use std::panic::{self, AssertUnwindSafe};

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::tasks::block_on;

use crate::error::{Error, Result};

fn lacking(what: impl std::fmt::Display) -> Error {
    Error::failed(format_args!(
        "{what}, so the viewer cannot open; `undercroft export -o dungeon.glb` works without it"
    ))
}

pub(super) fn app_with(plugins: PluginGroupBuilder) -> Result<App> {
    let uses_x11 = cfg!(all(unix, not(target_os = "macos")));
    if uses_x11 && std::env::var_os("DISPLAY").is_none_or(|display| display.is_empty()) {
        return Err(lacking("there is no display (DISPLAY is not set)"));
    }
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    if block_on(instance.request_adapter(&default())).is_err() {
        return Err(lacking("there is no graphics adapter for Vulkan, Metal or DirectX 12"));
    }
    drop(instance);
    // Only trying tells whether the display answers and its libraries are there.
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let app = panic::catch_unwind(AssertUnwindSafe(|| {
        let mut app = App::new();
        app.add_plugins(plugins);
        app
    }));
    panic::set_hook(hook);
    app.map_err(|cause| {
        let cause = cause
            .downcast_ref::<String>()
            .and_then(|text| text.rsplit("error: ").next())
            .unwrap_or("no reason given");
        lacking(format_args!(
            "there is no display that answers ({})",
            cause.trim_end_matches([' ', '}', ')']).rsplit('(').next().unwrap_or(cause)
        ))
    })
}
