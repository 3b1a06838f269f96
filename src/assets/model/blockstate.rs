//! A file in `blockstates`, which selects the models for a block state: [`Definition::select_parts`].

use std::collections::BTreeMap;

use glam::Mat3;
use serde::Deserialize;
use serde_json::Value;

use crate::minecraft::block::BlockState;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definition {
    /// Keyed by conditions such as `facing=east,half=top`.
    variants: BTreeMap<String, VariantList>,
    multipart: Vec<MultipartCase>,
}

#[derive(Deserialize)]
struct MultipartCase {
    when: Option<Condition>,
    apply: VariantList,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum VariantList {
    Single(Variant),
    Weighted(Vec<Variant>),
}

#[derive(Deserialize)]
struct Condition {
    #[serde(rename = "OR")]
    any_of: Option<Vec<Condition>>,
    #[serde(rename = "AND", default)]
    all_of: Vec<Condition>,
    #[serde(flatten)]
    properties: BTreeMap<String, Value>,
}

/// A model and its rotation.
#[derive(Default, Deserialize)]
pub struct Variant {
    pub model: String,
    #[serde(default)]
    x: f32,
    #[serde(default)]
    y: f32,
    #[serde(default)]
    z: f32,
    /// Whether the textures keep their world-space orientation when the model is rotated.
    #[serde(default)]
    pub uvlock: bool,
    pub weight: Option<u32>,
}

impl Definition {
    /// Returns the parts that are drawn together for `state`. Each part is a list of variants, from which the block's
    /// position selects one. Returns `None` if the file does not define `state`.
    pub fn select_parts(&self, state: &BlockState) -> Option<Vec<&[Variant]>> {
        let candidates = self.variants.iter().filter_map(|(key, list)| Some((compute_match_cost(key, state)?, list)));
        let best_match = candidates.min_by_key(|(cost, _)| *cost).map(|(_, list)| list);
        if best_match.is_none() && self.multipart.is_empty() {
            return None;
        }
        let mut parts = Vec::new();
        if let Some(list) = best_match {
            parts.push(list.as_slice());
        }
        for case in &self.multipart {
            if case.when.as_ref().is_none_or(|condition| condition.matches_state(state)) {
                parts.push(case.apply.as_slice());
            }
        }
        Some(parts)
    }
}

/// Returns `None` if a condition in `variant_key` contradicts `state`. A property that `state` lacks matches any value,
/// and adds 1 to the cost unless that value is a common default.
fn compute_match_cost(variant_key: &str, state: &BlockState) -> Option<u32> {
    let mut cost = 0;
    for (property, expected) in variant_key.split(',').filter_map(|pair| pair.split_once('=')) {
        match state.get_property(property) {
            Some(actual) if actual == expected => {}
            Some(_) => return None,
            None => cost += u32::from(!is_common_default(expected)),
        }
    }
    Some(cost)
}

/// Returns whether `value` is the default in nearly every block property that accepts it.
fn is_common_default(value: &str) -> bool {
    "false none 0 1 y north bottom lower straight left north_south foot wall normal single"
        .split(' ')
        .any(|default_value| default_value == value)
}

impl VariantList {
    fn as_slice(&self) -> &[Variant] {
        match self {
            Self::Single(variant) => std::slice::from_ref(variant),
            Self::Weighted(variants) => variants,
        }
    }
}

impl Condition {
    fn matches_state(&self, state: &BlockState) -> bool {
        let matches_property = |(property, expected): (&String, &Value)| {
            // Booleans and numbers may be unquoted.
            let expected = expected.as_str().map_or_else(|| expected.to_string(), str::to_owned);
            let has_value =
                |value| state.get_property(property).map_or(is_common_default(value), |actual| actual == value);
            let is_listed = expected.trim_start_matches('!').split('|').any(has_value);
            is_listed != expected.starts_with('!')
        };
        self.any_of.as_ref().is_none_or(|any_of| any_of.iter().any(|condition| condition.matches_state(state)))
            && self.all_of.iter().all(|condition| condition.matches_state(state))
            && self.properties.iter().all(matches_property)
    }
}

impl Variant {
    /// Returns the rotation about the block's center in multiples of 90°: clockwise as seen from +X, then from +Y, and
    /// then from +Z.
    pub fn get_rotation(&self) -> Mat3 {
        let snap_to_radians = |degrees: f32| -((degrees as i32 / 90 % 4 * 90) as f32).to_radians();
        let rotation = Mat3::from_rotation_z(snap_to_radians(self.z))
            * Mat3::from_rotation_y(snap_to_radians(self.y))
            * Mat3::from_rotation_x(snap_to_radians(self.x));
        Mat3::from_cols_array(&rotation.to_cols_array().map(f32::round))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn select_model_names(json: &str, state: &str) -> String {
        let definition: Definition = serde_json::from_str(json).unwrap();
        definition
            .select_parts(&state.parse().unwrap())
            .into_iter()
            .flatten()
            .flatten()
            .map(|variant| &*variant.model)
            .collect()
    }

    #[test]
    fn variant_requires_all_of_its_properties_to_match() {
        let json = r#"{"variants": {"a=1,b=1": {"model": "p"}, "a=1,b=2": [{"model": "q"}, {"model": "r"}]}}"#;
        assert_eq!(["x[a=1,b=2,c=3]", "x[a=2,b=2]", "x"].map(|state| select_model_names(json, state)), ["qr", "", "p"]);
        let log_json = r#"{"variants": {"axis=x": {"model": "lying"}, "axis=y": {"model": "standing"}}}"#;
        assert_eq!(select_model_names(log_json, "x"), "standing");
    }

    #[test]
    fn every_matching_multipart_case_applies() {
        let json = r#"{"multipart": [
            {"apply": {"model": "p"}},
            {"when": {"a": "1|2", "b": true}, "apply": {"model": "q"}},
            {"when": {"OR": [{"a": 3}, {"AND": [{"a": "!1"}, {"b": "true"}]}]}, "apply": {"model": "r"}}]}"#;
        let states = ["x[a=1,b=true]", "x[a=2,b=true]", "x[a=3,b=false]", "x[a=2,b=false]"];
        assert_eq!(states.map(|state| select_model_names(json, state)), ["pq", "pqr", "pr", "p"]);
    }
}
