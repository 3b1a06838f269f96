//! Splits a run across machines: [`Shard`].

use std::str::FromStr;

/// The shard with 0-based `index` out of `count` shards. The default is a single shard with all the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// Returns the `items` of this shard. Items are assigned to shards round-robin.
    pub fn select_items<T>(self, items: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        items.into_iter().skip(self.index).step_by(self.count)
    }

    /// Returns whether this is the first shard, which does the work that cannot be split.
    pub fn is_first(self) -> bool {
        self.index == 0
    }
}

impl Default for Shard {
    fn default() -> Self {
        Self { index: 0, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if let Some((number, count)) = text.split_once('/')
            && let Ok(number) = number.parse::<usize>()
            && let Ok(count) = count.parse::<usize>()
            && (1..=count).contains(&number)
        {
            return Ok(Self { index: number - 1, count });
        }
        Err("expected K/N, with K from 1 to N")
    }
}
