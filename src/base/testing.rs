//! Helpers for unit tests.

use proptest::test_runner::{Config, RngSeed};

/// Returns a proptest configuration that generates the same cases on every run, and writes no regression files.
pub fn create_seeded_config() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
