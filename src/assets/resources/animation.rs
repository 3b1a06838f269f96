//! The frames of a texture and their timing: [`SpriteAnimation`].

use serde::Deserialize;

use crate::base::image::Image;

/// The frames of a static or animated texture. There is at least one frame and one keyframe.
#[derive(Clone, Debug, PartialEq)]
pub struct SpriteAnimation {
    pub frames: Vec<Image>,
    keyframes: Vec<Keyframe>,
    /// Whether each frame is blended with the next.
    is_interpolated: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Keyframe {
    frame_index: usize,
    /// The first tick at which the frame is no longer shown.
    end_tick: u64,
}

/// The two frames that an animation shows at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FrameBlend {
    pub frame_index: usize,
    pub next_frame_index: usize,
    /// The weight of the next frame, out of 256.
    pub next_weight: u8,
}

/// The `animation` object of a texture's `.mcmeta` file. Durations are floats, which the game truncates to integers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct AnimationMetadata {
    width: Option<u32>,
    height: Option<u32>,
    frametime: Option<f32>,
    interpolate: bool,
    frames: Vec<FrameEntry>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum FrameEntry {
    Index(usize),
    Timed { index: usize, time: Option<f32> },
}

impl SpriteAnimation {
    /// Creates a static animation whose only frame is `image`.
    pub fn from_image(image: Image) -> Self {
        Self { frames: vec![image], keyframes: vec![Keyframe { frame_index: 0, end_tick: 1 }], is_interpolated: false }
    }

    pub fn is_animated(&self) -> bool {
        self.keyframes.len() > 1
    }

    /// Returns the frame that is shown at tick 0.
    pub fn get_first_frame(&self) -> &Image {
        &self.frames[self.keyframes[0].frame_index]
    }

    pub fn get_frame_blend(&self, tick: u64) -> FrameBlend {
        let tick = tick % self.keyframes[self.keyframes.len() - 1].end_tick;
        let index = self.keyframes.partition_point(|keyframe| keyframe.end_tick <= tick);
        let Keyframe { frame_index, end_tick } = self.keyframes[index];
        if !self.is_interpolated {
            return FrameBlend { frame_index, next_frame_index: frame_index, next_weight: 0 };
        }
        let start_tick = if index == 0 { 0 } else { self.keyframes[index - 1].end_tick };
        FrameBlend {
            frame_index,
            next_frame_index: self.keyframes[(index + 1) % self.keyframes.len()].frame_index,
            next_weight: (256 * (tick - start_tick) / (end_tick - start_tick)) as u8,
        }
    }
}

impl AnimationMetadata {
    /// Splits the sprite sheet `sheet` into frames. As in the game, listed frames that are outside `sheet` are skipped.
    /// Returns `None` if no frame remains.
    pub fn split_frames(&self, sheet: &Image) -> Option<SpriteAnimation> {
        const MAX_FRAME_COUNT: u32 = 1 << 16;
        let (width, height) = match (self.width, self.height) {
            (None, None) => (sheet.width.min(sheet.height), sheet.width.min(sheet.height)),
            (width, height) => (width.unwrap_or(sheet.width), height.unwrap_or(sheet.height)),
        };
        let column_count = sheet.width.checked_div(width)?;
        let row_count = sheet.height.checked_div(height)?;
        let extract_frame = |index| {
            let left = index % column_count * width;
            let top = index / column_count * height;
            Image::from_fn(width, height, |x, y| sheet.pixel(left + x, top + y))
        };
        let frames: Vec<_> = (0..MAX_FRAME_COUNT.min(column_count * row_count)).map(extract_frame).collect();

        let default_entries: Vec<_> = (0..frames.len()).map(FrameEntry::Index).collect();
        let entries = if self.frames.is_empty() { &default_entries } else { &self.frames };
        let mut keyframes = Vec::new();
        let mut end_tick = 0;
        for entry in entries {
            let (frame_index, duration) = match *entry {
                FrameEntry::Index(index) => (index, None),
                FrameEntry::Timed { index, time } => (index, time),
            };
            if frame_index < frames.len() {
                end_tick += u64::from(duration.or(self.frametime).map_or(1, |ticks| ticks as u32).max(1));
                keyframes.push(Keyframe { frame_index, end_tick });
            }
        }
        if keyframes.is_empty() {
            return None;
        }
        Some(SpriteAnimation { frames, keyframes, is_interpolated: self.interpolate })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_animation(json: &str) -> SpriteAnimation {
        let sheet = Image::from_fn(1, 3, |_, _| [0; 4]);
        serde_json::from_str::<AnimationMetadata>(json).unwrap().split_frames(&sheet).unwrap()
    }

    #[test]
    fn frames_follow_the_listed_order_and_durations() {
        let reordered = parse_animation(r#"{"frametime": 2, "frames": [2, 9, {"index": 0, "time": 3}]}"#);
        assert_eq!([0, 1, 2, 4, 5].map(|tick| reordered.get_frame_blend(tick).frame_index), [2, 2, 0, 0, 2]);
        let interpolated = parse_animation(r#"{"frametime": 4.0, "interpolate": true}"#);
        assert_eq!(
            interpolated.get_frame_blend(11),
            FrameBlend { frame_index: 2, next_frame_index: 0, next_weight: 192 }
        );
    }
}
