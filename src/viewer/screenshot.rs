//! Screenshots. `view --screenshot` waits until the picture is final, saves it, and quits.

use std::io::Cursor;
use std::path::Path;
use std::sync::mpsc::{self, Sender};

use bevy::camera::Viewport;
use bevy::prelude::*;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::window::RequestRedraw;

use super::builder::Builder;
use super::files::{Files, system};
use super::redraw::{Redraw, keep_drawing};
use super::{Launch, USUAL_SIZE};
use crate::base::error::{Error, Result};
use crate::base::files::write_whole;

/// While it waits, frames are drawn this many times smaller, since in software each takes seconds.
const SHRINK: u32 = 8;
/// Frames at full size before the picture, for what the renderer carries from frame to frame.
const WARM_UP: u32 = 2;

#[derive(Resource)]
struct Shot {
    result: Sender<Result<Image>>,
    /// Frames since the picture settled.
    frames: u32,
}

pub(super) fn run(mut app: App, path: &Path) -> Result<()> {
    let (result, receiver) = mpsc::channel();
    app.insert_resource(Shot { result, frames: 0 })
        .add_systems(Last, shoot.after(keep_drawing))
        .add_observer(deliver)
        .run();
    let image = receiver
        .try_recv()
        .map_err(|_| Error::failed("the window was closed before the picture was taken"))??;
    let png = png_of(image, URect::new(0, 0, u32::MAX, u32::MAX))?;
    write_whole(path, |out| out.write_all(&png))
}

/// Saves a part of the window.
pub(super) fn snap(commands: &mut Commands, part: URect) {
    commands.spawn(Screenshot::primary_window()).observe(
        move |captured: On<ScreenshotCaptured>, mut files: ResMut<Files>, mut redraw: ResMut<Redraw>| {
            files.message =
                Some(png_of(captured.image.clone(), part).and_then(|png| system::keep_picture(&png)));
            redraw.request();
        },
    );
}

fn png_of(image: Image, part: URect) -> Result<Vec<u8>> {
    let (whole, mut png) = (image.try_into_dynamic().map_err(Error::failed)?, Cursor::new(Vec::new()));
    let pixels = whole.crop_imm(part.min.x, part.min.y, part.width(), part.height()).to_rgb8();
    pixels.write_to(&mut png, image::ImageFormat::Png).map_err(Error::failed)?;
    Ok(png.into_inner())
}

fn shoot(
    mut commands: Commands,
    mut shot: ResMut<Shot>,
    redraw: Res<Redraw>,
    (builder, launch): (Res<Builder>, Res<Launch>),
    mut camera: Single<&mut Camera>,
) {
    if let Some(error) = &builder.error {
        _ = shot.result.send(Err(error.clone()));
        commands.write_message(AppExit::Success);
    }
    shot.frames += u32::from(shot.frames > 0 || redraw.is_settled());
    let is_full_size = (1..=WARM_UP + 1).contains(&shot.frames);
    camera.viewport = (!is_full_size).then(|| Viewport {
        physical_size: UVec2::from(launch.size.unwrap_or(USUAL_SIZE)) / SHRINK,
        ..default()
    });
    if shot.frames == WARM_UP {
        commands.spawn(Screenshot::primary_window());
    }
    commands.write_message(RequestRedraw);
}

fn deliver(captured: On<ScreenshotCaptured>, shot: Res<Shot>, mut exit: MessageWriter<AppExit>) {
    _ = shot.result.send(Ok(captured.image.clone()));
    exit.write(AppExit::Success);
}
