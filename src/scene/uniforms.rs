//! Computes the value of each per-frame uniform: [`compute_value`].

use glam::{IVec2, IVec3, Vec3, Vec4};

use super::atmosphere::{FogType, SCREEN_BRIGHTNESS};
use super::clock::SKY_RADIUS;
use super::frame_state::FrameState;
use crate::gpu_types::Value;
use crate::minecraft::NEAR_PLANE;
use crate::minecraft::uniforms::FrameUniformId;

/// The value of `dhNearPlane` and `dhFarPlane` when Distant Horizons is not installed.
const ABSENT_DH_PLANE: f32 = 0.01;

/// Returns the value of the uniform `id` in `frame`, with the type that its row declares.
pub fn compute_value(id: FrameUniformId, frame: &FrameState) -> Value {
    use FrameUniformId::*;

    match id {
        // The screen and the frame.
        viewWidth => Value::Float(frame.viewport_size.x as f32),
        viewHeight => Value::Float(frame.viewport_size.y as f32),
        aspectRatio => Value::Float(frame.viewport_size.x as f32 / frame.viewport_size.y as f32),
        screenBrightness => Value::Float(SCREEN_BRIGHTNESS),
        hideGUI => Value::Bool(frame.is_gui_hidden),
        frameCounter => Value::Int(frame.frame_counter),
        frameTime => Value::Float(frame.frame_time),
        frameTimeCounter => Value::Float(frame.elapsed_seconds as f32),
        currentColorSpace => Value::Int(0),
        textureFilteringMode => Value::Int(0),
        currentDate => Value::IVec3(IVec3::new(2025, 6, 15)),
        currentTime => Value::IVec3(IVec3::new(12, 0, 0)),
        currentYearTime => Value::IVec2(IVec2::new(165, 199) * 86_400 + 43_200),
        terrainTextureSize => Value::IVec2(IVec2::ZERO),
        terrainIconSize => Value::Int(0),
        pi => Value::Float(std::f32::consts::PI),

        // The camera.
        near => Value::Float(NEAR_PLANE),
        far => Value::Float(frame.far),
        cameraPosition => Value::Vec3((frame.camera_position - frame.origin_offset).as_vec3()),
        previousCameraPosition => Value::Vec3((frame.previous.camera_position - frame.origin_offset).as_vec3()),
        cameraPositionInt => Value::IVec3(frame.camera_position.floor().as_ivec3()),
        cameraPositionFract => Value::Vec3(frame.camera_position.fract_gl().as_vec3()),
        previousCameraPositionInt => Value::IVec3(frame.previous.camera_position.floor().as_ivec3()),
        previousCameraPositionFract => Value::Vec3(frame.previous.camera_position.fract_gl().as_vec3()),
        eyeAltitude => Value::Float(frame.camera_position.y as f32),
        eyePosition => Value::Vec3(frame.camera_position.as_vec3()),
        relativeEyePosition => Value::Vec3(Vec3::ZERO),
        playerLookVector => Value::Vec3(frame.camera.forward()),
        playerBodyVector => Value::Vec3(frame.camera.forward()),
        firstPersonCamera => Value::Bool(true),
        centerDepthSmooth => Value::Float(frame.center_depth.unwrap_or(1.0)),

        // Matrices.
        gbufferModelView => Value::Mat4(frame.model_view),
        gbufferModelViewInverse => Value::Mat4(frame.model_view.transpose()),
        gbufferPreviousModelView => Value::Mat4(frame.previous.model_view),
        gbufferProjection => Value::Mat4(frame.projection),
        gbufferProjectionInverse => Value::Mat4(frame.get_projection_inverse()),
        gbufferPreviousProjection => Value::Mat4(frame.previous.projection),
        shadowModelView => Value::Mat4(frame.shadow_model_view),
        shadowModelViewInverse => Value::Mat4(frame.shadow_model_view.inverse()),
        shadowProjection => Value::Mat4(frame.uniform_shadow_projection),
        shadowProjectionInverse => Value::Mat4(frame.uniform_shadow_projection.inverse()),

        // Distant Horizons.
        dhRenderDistance => Value::Int((frame.far / 16.0) as i32),
        dhNearPlane => Value::Float(ABSENT_DH_PLANE),
        dhFarPlane => Value::Float(ABSENT_DH_PLANE),
        dhProjection => Value::Mat4(frame.projection),
        dhProjectionInverse => Value::Mat4(frame.get_projection_inverse()),
        dhPreviousProjection => Value::Mat4(frame.previous.projection),

        // The sky.
        worldTime => Value::Int(frame.atmosphere.clock.get_time_of_day()),
        worldDay => Value::Int(frame.atmosphere.clock.get_day()),
        moonPhase => Value::Int(frame.atmosphere.clock.get_moon_phase()),
        sunAngle => Value::Float(frame.atmosphere.clock.get_sun_angle()),
        shadowAngle => Value::Float(frame.atmosphere.clock.get_shadow_angle()),
        sunPosition => Value::Vec3(frame.model_view.transform_vector3(frame.atmosphere.clock.get_sun_position())),
        moonPosition => Value::Vec3(frame.model_view.transform_vector3(-frame.atmosphere.clock.get_sun_position())),
        shadowLightPosition => {
            Value::Vec3(frame.model_view.transform_vector3(frame.atmosphere.clock.get_shadow_light_position()))
        }
        upPosition => Value::Vec3(frame.model_view.transform_vector3(Vec3::Y * SKY_RADIUS)),
        skyColor => Value::Vec3(frame.atmosphere.compute_sky_color()),
        cloudHeight => Value::Float(frame.atmosphere.get_dimension_type().cloud_height.unwrap_or(f32::NAN)),
        cloudTime => Value::Float(frame.atmosphere.clock.get_cloud_offset() as f32),
        endFlashPosition => Value::Vec3(Vec3::ZERO),
        endFlashIntensity => Value::Float(0.0),
        previousEndFlashIntensity => Value::Float(0.0),

        // Weather and fog.
        rainStrength => Value::Float(frame.atmosphere.rain),
        wetness => Value::Float(frame.wetness),
        thunderStrength => Value::Float(0.0),
        lightningBoltPosition => Value::Vec4(frame.lightning_position.map_or(Vec4::ZERO, |base| base.extend(1.0))),
        fogColor => Value::Vec3(frame.fog.color),
        fogStart => Value::Float(frame.fog.start),
        fogEnd => Value::Float(frame.fog.end),
        fogDensity => Value::Float(frame.fog.density),
        fogMode => Value::Int(frame.fog.mode),
        fogShape => Value::Int(frame.fog.shape),

        // The environment at the camera.
        isEyeInWater => Value::Int(frame.atmosphere.fog_type as i32),
        eyeBrightness => Value::IVec2(frame.eye_light.map(i32::from).into()),
        eyeBrightnessSmooth => Value::IVec2(frame.eye_light_smooth.as_ivec2()),
        biome => Value::Int(frame.biome.index() as i32),
        biome_category => Value::Int(frame.atmosphere.biome.category as i32),
        biome_precipitation => Value::Int(frame.atmosphere.biome.precipitation as i32),
        temperature => Value::Float(frame.atmosphere.biome.temperature),
        rainfall => Value::Float(frame.atmosphere.biome.rainfall),
        ambientLight => Value::Float(frame.atmosphere.get_dimension_type().ambient_light),
        hasCeiling => Value::Bool(frame.atmosphere.get_dimension_type().has_ceiling),
        hasSkylight => Value::Bool(frame.atmosphere.get_dimension_type().has_skylight),
        bedrockLevel => Value::Int(frame.atmosphere.get_dimension_type().min_y),
        heightLimit => Value::Int(frame.atmosphere.get_dimension_type().height),
        logicalHeightLimit => Value::Int(frame.atmosphere.get_dimension_type().logical_height),
        bossBattle => Value::Int(0),

        // The held items and the target block.
        heldItemId => Value::Int(frame.held_item_ids[0]),
        heldItemId2 => Value::Int(frame.held_item_ids[1]),
        heldBlockLightValue => Value::Int(frame.held_light_levels[0].into()),
        heldBlockLightValue2 => Value::Int(frame.held_light_levels[1].into()),
        heldBlockLightColor => Value::Vec3(Vec3::ONE),
        heldBlockLightColor2 => Value::Vec3(Vec3::ONE),
        currentSelectedBlockId => Value::Int(frame.target_block.map_or(0, |(_, id)| id)),
        currentSelectedBlockPos => Value::Vec3(frame.target_block.map_or(Vec3::splat(-256.0), |(center, _)| center)),

        // The player.
        nightVision => Value::Float(0.0),
        blindness => Value::Float(0.0),
        darknessFactor => Value::Float(0.0),
        darknessLightFactor => Value::Float(0.0),
        playerMood => Value::Float(0.0),
        constantMood => Value::Float(0.0),
        currentPlayerHealth => Value::Float(1.0),
        maxPlayerHealth => Value::Float(20.0),
        currentPlayerHunger => Value::Float(1.0),
        maxPlayerHunger => Value::Float(20.0),
        currentPlayerAir => Value::Float(1.0),
        maxPlayerAir => Value::Float(300.0),
        currentPlayerArmor => Value::Float(0.0),
        maxPlayerArmor => Value::Float(50.0),
        isRightHanded => Value::Bool(true),
        isSpectator => Value::Bool(false),
        isElytraFlying => Value::Bool(false),
        inSwimmingAnimation => Value::Bool(false),
        feetInWater => Value::Bool(frame.feet_fog_type == FogType::Water),
        isRiding => Value::Bool(false),
        vehicleId => Value::Int(0),
        vehicleInWater => Value::Bool(false),
        vehicleLookVector => Value::Vec3(Vec3::ZERO),
        relativeVehiclePosition => Value::Vec3(Vec3::ZERO),
        is_on_ground => Value::Bool(frame.atmosphere.fog_type == FogType::Air),
        is_burning => Value::Bool(false),
        is_hurt => Value::Bool(false),
        is_invisible => Value::Bool(false),
        is_sneaking => Value::Bool(false),
        is_sprinting => Value::Bool(false),
        is_alive => Value::Bool(true),
        is_child => Value::Bool(false),
        is_glowing => Value::Bool(false),
        is_ridden => Value::Bool(false),
        is_riding => Value::Bool(false),
        is_in_water => Value::Bool(frame.is_player_in(FogType::Water)),
        is_in_lava => Value::Bool(frame.is_player_in(FogType::Lava)),
        is_wet => Value::Bool(frame.is_player_in(FogType::Water) || frame.is_player_in_rain()),
    }
}
