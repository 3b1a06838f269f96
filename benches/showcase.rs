//! Compares the frame time of the bundled `deferred` pack with other packs: `scripts/bench showcase [PACK...]`.

mod common;

use common::Result;

const IMAGE_SIZE: &str = "1280x720";

fn main() -> Result<()> {
    common::print_table_header(&["Pack", "Frame time", "Frame time of `deferred`"]);
    for pack_path in common::get_arguments() {
        let pack_ms = measure_frame_ms(&pack_path)?;
        let deferred_ms = measure_frame_ms("deferred")?;
        let pack_name = common::get_pack_name(&pack_path);
        println!("| {pack_name} | {pack_ms:.0} ms | {deferred_ms:.0} ms ({:.2}×) |", deferred_ms / pack_ms);
    }
    Ok(())
}

fn measure_frame_ms(pack: &str) -> Result<f64> {
    let mut command =
        common::create_shadebox_command(&["profile", pack, "--scene", "valley", "--size", IMAGE_SIZE, "--frames", "5"]);
    Ok(common::run_json_command(&mut command, false)?["frame_ms"].as_f64().ok_or("the profile has no `frame_ms`")?)
}
