//! Runs the lints on the bundled packs. Needs no GL context.

use shadebox::base::vfs::FileTree;
use shadebox::glsl::ROOT;
use shadebox::lint::{self, LintedPlan};
use shadebox::pack::OptionValues;
use shadebox::project::manifest::Manifest;
use shadebox::project::{Request, list_scene_objects};

#[test]
fn bundled_packs_have_only_the_lints_that_they_allow() {
    for files in FileTree::iter_bundled(ROOT) {
        let request = Request { pack: files.name().into(), ..Default::default() };
        let (files, scene) = request.open().unwrap();
        let allowed_codes = Manifest::read(&files).unwrap().lint_levels.allowed;
        let pack = request.load_pack(files, &scene, &Default::default()).unwrap();
        let configured = pack.configure(OptionValues::new());
        let build_plan = |dimension| LintedPlan::new(&configured, dimension, &list_scene_objects(&scene));
        let plans: Vec<_> = pack.list_distinct_dimensions(None).into_iter().map(build_plan).collect();
        let mut diagnostics = lint::check_pack(&configured, &plans);
        diagnostics.extend(
            plans.into_iter().flat_map(|linted| linted.plan.diagnostics).filter(|diagnostic| diagnostic.is_error()),
        );
        diagnostics.retain(|diagnostic| !allowed_codes.contains(&diagnostic.code.unwrap()));
        assert_eq!(diagnostics, [], "{}", pack.files.name());
    }
}
