//! Moves the camera with the keyboard and the mouse: [`FlyCamera::handle_input`].

use egui::{Key, Pos2, Response};
use glam::{Quat, Vec3};

use crate::minecraft::Camera;

const DEGREES_PER_POINT: f32 = 0.2;
/// The scroll distance, in points, that doubles the speed.
const SCROLL_PER_SPEED_DOUBLING: f32 = 150.0;
/// In seconds. It bounds the camera's movement after a stall.
const MAX_TIME_STEP: f32 = 0.25;
/// The direction of each key for a camera that faces south.
const MOVEMENT_KEYS: [(Key, Vec3); 6] = [
    (Key::W, Vec3::Z),
    (Key::S, Vec3::NEG_Z),
    (Key::A, Vec3::X),
    (Key::D, Vec3::NEG_X),
    (Key::E, Vec3::Y),
    (Key::Q, Vec3::NEG_Y),
];

pub struct FlyCamera {
    /// In blocks per second.
    pub speed: f32,
    /// The pointer position in the previous UI frame, if a drag was in progress.
    last_drag_position: Option<Pos2>,
}

impl Default for FlyCamera {
    fn default() -> Self {
        Self { speed: 10.0, last_drag_position: None }
    }
}

impl FlyCamera {
    /// Rotates `camera` by a drag in `viewport`, changes the speed by scrolling, and moves `camera` by the held keys.
    pub fn handle_input(&mut self, camera: &mut Camera, viewport: &Response) {
        let egui = &viewport.ctx;
        // egui's drag delta is wrong for a slow frame that contains both a press and a move.
        let drag_position = if viewport.dragged() { viewport.interact_pointer_pos() } else { None };
        let previous_position = self.last_drag_position.or(egui.input(|input| input.pointer.press_origin()));
        self.last_drag_position = drag_position;
        if let Some(start) = previous_position
            && let Some(end) = drag_position
            && start != end
        {
            let rotation = (end - start) * DEGREES_PER_POINT;
            camera.yaw = (camera.yaw + rotation.x + 180.0).rem_euclid(360.0) - 180.0;
            camera.pitch = (camera.pitch + rotation.y).clamp(-90.0, 90.0);
        }
        if viewport.hovered() {
            let scroll_delta = egui.input(|input| input.smooth_scroll_delta.y);
            self.speed = (self.speed * (scroll_delta / SCROLL_PER_SPEED_DOUBLING).exp2()).clamp(0.25, 200.0);
        }
        let held_keys = MOVEMENT_KEYS.iter().filter(|(key, _)| egui.input(|input| input.key_down(*key)));
        if let Some(direction) = held_keys.map(|(_, direction)| *direction).sum::<Vec3>().try_normalize()
            && !egui.egui_wants_keyboard_input()
        {
            let time_step = egui.input(|input| input.stable_dt.min(MAX_TIME_STEP));
            let speed_factor = if egui.input(|input| input.modifiers.shift) { 4.0 } else { 1.0 };
            let distance = self.speed * time_step * speed_factor;
            camera.position += (Quat::from_rotation_y(-camera.yaw.to_radians()) * direction * distance).as_dvec3();
            egui.request_repaint();
        }
    }
}
