//! Exports the current view as a `render` command or as a screenshot.

use super::session::Session;
use crate::base::diagnostic::{Error, Result};
use crate::base::image::Image;
use crate::base::vfs::create_atomically;
use crate::debug::trace::InspectionRequest;
use crate::minecraft::Camera;
use crate::pack::{self, Choices};
use crate::project::command_line::CommandLine;
use crate::scene::SceneRequest;

/// Returns the `render` command that reproduces the current view, quoted for a POSIX shell.
pub fn format_render_command(session: &Session, inspection: Option<&InspectionRequest>) -> Result<String> {
    let (Some(load), Some(size)) = (&session.active_load, session.render_size) else {
        return Err(Error::input("cannot copy a command: the pack has not loaded yet"));
    };
    let request = &session.request;
    let frame_input = &load.frame_input;
    let round_to_thousandths = |value: f64| (value * 1000.0).round() / 1000.0;
    let Camera { position, yaw, pitch, fov } = frame_input.camera;
    let [yaw, pitch] = [yaw, pitch].map(|angle| round_to_thousandths(angle.into()) as f32);
    let mut command = CommandLine::new("render", request);
    command.push_arguments(["-o", "view.png"]);
    command.push_flags("size", [format!("{}x{}", size.x, size.y)]);
    command.push_flags("camera", [Camera { position: position.map(round_to_thousandths), yaw, pitch, fov }]);
    command.push_flags("time", [frame_input.time]);
    command.push_flags("rain", [frame_input.rain]);
    if request.scene.distance != SceneRequest::default().distance {
        command.push_flags("distance", [request.scene.distance]);
    }
    // `render` applies the settings file, so a default value that overrides an entry of that file must be explicit.
    let saved_choices = Choices { settings_file: pack::get_settings_path(&request.pack), ..Choices::default() };
    let saved_values = load.pack.resolve_values(&saved_choices)?;
    let changed_options =
        load.pack.options.iter().filter(|(name, _)| saved_values.get(*name) != load.option_values.get(*name));
    command.push_option_values(
        changed_options.map(|(name, option)| (name, load.option_values.get(name).unwrap_or(&option.default))),
    );
    if let Some(InspectionRequest { buffer: Some(buffer), after_pass_group: after, .. }) = inspection {
        command.push_flags("buffer", [buffer.to_base_name()]);
        if let Some(group_id) = after {
            command.push_flags("after", [&group_id.name]);
        }
    }
    if !session.is_culling_enabled {
        command.push_arguments(["--no-culling"]);
    }
    Ok(command.to_string())
}

/// Writes `image` to the first unused `shadebox-N.png` in the working directory, and returns that file name.
pub fn save_screenshot(image: &Image) -> Result<String> {
    let mut file_names = (1..).map(|number: u64| format!("shadebox-{number}.png"));
    let file_name = file_names.find(|name| std::fs::symlink_metadata(name).is_err()).expect("the range is unbounded");
    create_atomically(file_name.as_ref(), &image.to_opaque_png())?;
    Ok(file_name)
}
