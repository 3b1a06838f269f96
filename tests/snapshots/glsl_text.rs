//! Formats the emitted GLSL of plans. A stage whose text has already been printed is replaced by a reference to it.

use std::collections::{HashMap, HashSet};

use shadebox::glsl::Shader;
use shadebox::plan::Plan;

use crate::cases::Defaults;

#[derive(Default)]
pub struct GlslWriter {
    output: String,
    /// The heading under which each text was printed.
    headings: HashMap<String, String>,
    /// Each stage name and text that is already listed.
    listed_stages: HashSet<(String, String)>,
}

pub fn format_defaults(defaults: &Defaults) -> String {
    GlslWriter::with_defaults(defaults).finish()
}

impl GlslWriter {
    /// Creates an empty writer that omits the stages of `defaults`.
    pub fn new(defaults: &Defaults) -> Self {
        Self { output: String::new(), ..Self::with_defaults(defaults) }
    }

    fn with_defaults(defaults: &Defaults) -> Self {
        let mut writer = Self::default();
        for plan in &defaults.plans {
            writer.write_programs(plan);
        }
        writer
    }

    pub fn write_programs(&mut self, plan: &Plan) {
        for program in &plan.programs {
            for shader in &program.translation.shaders {
                self.write_stage(plan, &program.label, shader);
            }
            if let Some(shader) = &program.translation.spilled {
                self.write_stage(plan, &format!("spilled {}", program.label), shader);
            }
        }
    }

    fn write_stage(&mut self, plan: &Plan, label: &str, shader: &Shader) {
        let name = format!("{label}.{}", shader.stage.get_file_extension());
        if !self.listed_stages.insert((name.clone(), shader.text.clone())) {
            return;
        }
        let heading = format!("{name} ({})", plan.settings.loader);
        if let Some(first_heading) = self.headings.get(&shader.text) {
            self.output += &format!("//// {heading} = {first_heading}\n");
        } else {
            self.output += &format!("//// {heading}\n{}", shader.text);
            self.headings.insert(shader.text.clone(), heading);
        }
    }

    pub fn finish(self) -> String {
        self.output
    }
}
