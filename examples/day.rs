// Renders a pack at four times of day: `cargo run --release --example day -- PACK`.

use shadebox::{Request, Studio};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pack = std::env::args_os().nth(1).unwrap_or("deferred".into());
    let mut request = Request { pack: pack.into(), ..Request::default() };
    let mut studio = Studio::open()?;

    for (name, ticks) in [("dawn", 0), ("noon", 6000), ("dusk", 12000), ("midnight", 18000)] {
        request.scene.time = Some(ticks);
        let picture = studio.render(&request, 640, 360)?;
        for warning in &picture.warnings {
            eprintln!("{warning}");
        }
        std::fs::write(format!("{name}.png"), picture.image.to_opaque_png())?;
    }
    Ok(())
}
