//! Tracks which contexts are in use, so that compilation does not block frames: [`ContextPool::lease_least_used`].

use std::sync::Arc;

use parking_lot::Mutex;

/// Marks a context as in use, by a program that draws in it or by a job. Holds the context's index.
#[derive(Clone)]
pub struct ContextLease(Arc<usize>);

/// One lease for each context. A context's use count is the number of clones of its lease.
pub struct ContextPool(Mutex<Vec<ContextLease>>);

impl ContextLease {
    pub fn get_context_index(&self) -> usize {
        *self.0
    }

    /// Returns the number of clones outside the pool.
    fn get_use_count(&self) -> usize {
        Arc::strong_count(&self.0) - 1
    }
}

impl ContextPool {
    pub fn new(context_count: usize) -> Self {
        Self(Mutex::new((0..context_count).map(|index| ContextLease(Arc::new(index))).collect()))
    }

    pub fn lease_context(&self, context_index: usize) -> ContextLease {
        self.0.lock()[context_index].clone()
    }

    /// Leases the `count` least used contexts. Every frame begins in context 0, so that context is a candidate only
    /// while no context is in use.
    pub fn lease_least_used(&self, count: usize) -> Vec<ContextLease> {
        let leases = self.0.lock();
        let is_any_in_use = leases.iter().any(|lease| lease.get_use_count() > 0);
        let first_index = if is_any_in_use { 1 } else { 0 };
        let mut candidates: Vec<_> = leases[first_index..].iter().collect();
        candidates.sort_by_cached_key(|lease| lease.get_use_count());
        candidates.into_iter().take(count).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get_indices(leases: &[ContextLease]) -> Vec<usize> {
        leases.iter().map(ContextLease::get_context_index).collect()
    }

    #[test]
    fn unused_contexts_are_leased_first_and_context_0_only_from_an_idle_pool() {
        let pool = ContextPool::new(4);
        let mut initial_leases = pool.lease_least_used(2);
        assert_eq!(get_indices(&initial_leases), [0, 1]);
        initial_leases.remove(0);
        assert_eq!(get_indices(&pool.lease_least_used(1)), [2]);
        assert_eq!(get_indices(&pool.lease_least_used(3)), [2, 3, 1]);
    }
}
