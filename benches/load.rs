//! Compares the time to a pack's first frame with a serial cold load: `scripts/bench load [PACK...]`.

mod common;

use std::sync::Arc;
use std::time::Instant;

use common::{Result, measure_seconds, run_command, sample_medians};
use shadebox::gl::Device;
use shadebox::plan::Plan;
use shadebox::project::{Request, list_scene_objects};
use shadebox::render::Renderer;
use shadebox::scene::{FrameState, World};

fn main() -> Result<()> {
    let arguments = common::get_arguments();
    if let [flag, pack_path] = &arguments[..]
        && flag == "--phases"
    {
        return print_phase_times(pack_path);
    }
    common::print_table_header(&[
        "Pack",
        "Front end",
        "Compilation",
        "First frame",
        "Peak memory",
        "`--jobs 1`, cold",
        "Cold",
        "Warm",
    ]);
    for pack_path in &arguments {
        let temp_directory = tempfile::tempdir()?;
        let create_command = || common::create_first_frame_command(pack_path, temp_directory.path());
        let run_cached = || run_command(&mut common::with_shader_cache(create_command(), temp_directory.path()), false);
        run_cached()?;
        let peak_memory = common::measure_peak_memory(&create_command())?;
        let [front_end_time, compile_time, frame_time, serial_time, cold_time, warm_time] = sample_medians(11, || {
            let mut phases_command =
                common::create_uncached_command(std::env::current_exe()?, &["--phases", pack_path]);
            let [front_end_time, compile_time, frame_time] =
                serde_json::from_slice(&run_command(&mut phases_command, false)?)?;
            let serial_time = measure_seconds(|| run_command(create_command().args(["--jobs", "1"]), false))?;
            let cold_time = measure_seconds(|| run_command(&mut create_command(), false))?;
            let warm_time = measure_seconds(run_cached)?;
            Ok([front_end_time, compile_time, frame_time, serial_time, cold_time, warm_time])
        })?;
        println!(
            "| {} | {:.0} ms | {compile_time:.2} s | {:.0} ms | {peak_memory:.0} MB | {serial_time:.2} s \
             | {cold_time:.2} s ({:.2}×) | {warm_time:.2} s ({:.3}×) |",
            common::get_pack_name(pack_path),
            front_end_time * 1e3,
            frame_time * 1e3,
            cold_time / serial_time,
            warm_time / serial_time,
        );
    }
    Ok(())
}

/// Prints a JSON array of the seconds spent in the front end, in compilation and warm-up, and in the first frame.
fn print_phase_times(pack_path: &str) -> Result<()> {
    let device = Arc::new(Device::open(std::thread::available_parallelism()?.get())?);
    let request = Request { pack: pack_path.into(), ..Request::default() };
    let start = Instant::now();
    let (files, scene) = request.open()?;
    let pack = request.load_pack(files, &scene, device.driver())?;
    let configured_pack = request.configure(&pack)?;
    let plan = Plan::new(&configured_pack, scene.dimension, &list_scene_objects(&scene))?;
    let ids = configured_pack.read_id_maps(&scene.resources)?;
    let front_end_time = start.elapsed().as_secs_f64();

    let world = Arc::new(World::build(scene)?);
    let frame_input = world.get_initial_input();
    let mut renderer = Renderer::new(device, Arc::new(plan), ids, world, common::FIRST_FRAME_SIZE, None)?;
    let compile_time = measure_seconds(|| Ok(renderer.prepare_programs(&frame_input, &())?))?;
    let frame_time =
        measure_seconds(|| Ok(renderer.draw_frame(&frame_input, FrameState::HEADLESS_FRAME_TIME, |_| {})?))?;
    println!("{:?}", [front_end_time, compile_time, frame_time]);
    Ok(())
}
