//! A single-entry cache: [`Memo`].

use std::sync::Arc;

use parking_lot::Mutex;

use crate::minecraft::Quad;

/// The most recently built value and its key. A cache hit returns the same allocation, so the renderer skips the
/// upload.
pub struct Memo<K, V: ?Sized = [Quad]>(Mutex<Option<(K, Arc<V>)>>);

impl<K, V: ?Sized> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::new(None))
    }
}

impl<K: Copy + PartialEq, V: ?Sized> Memo<K, V> {
    /// Returns the cached value if its key equals `key`, and otherwise replaces it with `build_value(key)`.
    pub fn get_or_build<B: Into<Arc<V>>>(&self, key: K, build_value: impl FnOnce(K) -> B) -> Arc<V> {
        let mut entry = self.0.lock();
        if entry.as_ref().is_some_and(|(cached_key, _)| *cached_key != key) {
            *entry = None;
        }
        let (_, value) = entry.get_or_insert_with(|| (key, build_value(key).into()));
        value.clone()
    }
}
