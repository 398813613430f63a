//! The window on a desktop: whether it can open, where Bevy would only panic, how large it is, and how it ends.

use std::panic::{self, AssertUnwindSafe};

use bevy::app::PluginGroupBuilder;
use bevy::ecs::system::NonSendMarker;
use bevy::prelude::*;
use bevy::tasks::block_on;
use bevy::winit::WINIT_WINDOWS;

use super::files::system::finish_writing;
use super::keeper::Keeper;
use super::{Launch, USUAL_SIZE, watch};
use crate::base::error::{Error, Result};

/// How much of a monitor's width and height a window takes at most, beside its frame and a task bar.
const MOST_OF_MONITOR: Vec2 = Vec2::new(0.94, 0.85);

pub(super) fn plugin(app: &mut App) {
    let (keeper, launch) = (app.world().get_resource::<Keeper>().cloned(), app.world().resource::<Launch>());
    if launch.size.is_none() {
        app.add_systems(First, fit_monitor);
    }
    app.insert_resource(Farewell(keeper)).add_plugins(watch::plugin);
}

/// Finishes what is being written. On macOS, Cmd+Q ends the process before `App::run` returns, but after Bevy has
/// dropped its resources.
#[derive(Resource)]
struct Farewell(Option<Keeper>);

impl Drop for Farewell {
    fn drop(&mut self) {
        self.0.iter().for_each(Keeper::finish);
        finish_writing();
    }
}

/// Wayland tells a window's monitor only once it is shown.
fn fit_monitor(mut window: Single<&mut Window>, mut is_done: Local<bool>, _main_thread: NonSendMarker) {
    if *is_done {
        return;
    }
    let Some(monitor) = WINIT_WINDOWS.with_borrow(|all| all.windows.values().next()?.current_monitor())
    else {
        return;
    };
    let room = UVec2::new(monitor.size().width, monitor.size().height).as_vec2() / window.scale_factor();
    let (usual, most) = (UVec2::from(USUAL_SIZE).as_vec2(), room * MOST_OF_MONITOR);
    if most.min_element() > 0.0 && most.cmplt(usual).any() {
        let size = usual.min(most).floor();
        window.resolution.set(size.x, size.y);
        let corner = IVec2::new(monitor.position().x, monitor.position().y);
        window.position = WindowPosition::At(
            corner + ((room - size) * window.scale_factor() / Vec2::new(2.0, 3.0)).as_ivec2(),
        );
    }
    *is_done = true;
}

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
