//! Inspects the buffers of a frame between its passes, and traces NaN to the pass that produced it.

pub mod display_transform;
pub mod nan;
mod search;
pub mod trace;
