//! Namespaced ids, such as `minecraft:stone`.

/// The namespace of an unqualified id.
pub const DEFAULT_NAMESPACE: &str = "minecraft";

/// Splits `id` into its namespace and path: `minecraft` and `stone` for both `stone` and `minecraft:stone`.
pub fn split_id(id: &str) -> (&str, &str) {
    id.split_once(':').unwrap_or((DEFAULT_NAMESPACE, id))
}

/// Returns `id` with an explicit namespace.
pub fn qualify_id(id: &str) -> String {
    let (namespace, path) = split_id(id);
    format!("{namespace}:{path}")
}
