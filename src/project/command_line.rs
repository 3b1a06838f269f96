//! Builds a POSIX shell command line that reproduces a request.

use std::fmt;
use std::path::Path;

use super::Request;
use crate::minecraft::Loader;
use crate::scene::{SceneRequest, SceneSource};

pub struct CommandLine(Vec<String>);

impl CommandLine {
    /// Creates `shadebox <subcommand>` with the pack, loader and scene of `request`, but without its option values.
    pub fn new(subcommand: &str, request: &Request) -> Self {
        let starts_with_dash = request.pack.to_string_lossy().starts_with('-');
        let path = if starts_with_dash { Path::new(".").join(&request.pack) } else { request.pack.clone() };
        let mut command = Self(["shadebox", subcommand, &path.to_string_lossy()].map(str::to_owned).to_vec());
        let SceneRequest { source, dimension, world, resources, .. } = &request.scene;
        if request.loader != Loader::default() {
            command.push_flag("loader", request.loader);
        }
        if let Some(dimension) = dimension {
            command.push_flag("dimension", dimension);
        }
        if let SceneSource::Named(name) = source {
            command.push_flag("scene", name);
        }
        if let Some(path) = world {
            command.push_flag("world", path.display());
        }
        command.push_flags("resources", resources.iter().map(|path| path.display()));
        command
    }

    pub fn push_arguments<'a>(&mut self, arguments: impl IntoIterator<Item = &'a str>) {
        self.0.extend(arguments.into_iter().map(str::to_owned));
    }

    /// Appends `--name value`, or `--name=value` if `value` could be mistaken for a flag.
    pub fn push_flag(&mut self, name: &str, value: impl fmt::Display) {
        let value = value.to_string();
        if value.starts_with('-') {
            self.0.push(format!("--{name}={value}"));
        } else {
            self.0.extend([format!("--{name}"), value]);
        }
    }

    /// Appends the flag `name` once for each of `values`.
    pub fn push_flags(&mut self, name: &str, values: impl IntoIterator<Item: fmt::Display>) {
        for value in values {
            self.push_flag(name, value);
        }
    }

    /// Appends `--set name=value` for each pair in `values`.
    pub fn push_option_values(&mut self, values: impl IntoIterator<Item = (impl fmt::Display, impl fmt::Display)>) {
        self.push_flags("set", values.into_iter().map(|(name, value)| format!("{name}={value}")));
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = self.0.iter().map(|argument| shell_escape::unix::escape(argument.into()));
        f.write_str(&quoted.collect::<Vec<_>>().join(" "))
    }
}
