//! The limits of a world's cache, and how much of them is in use.

/// How much memory a world's queries may keep, in bytes. No setting changes an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryBudgets {
    /// For the plants that they have grown. With 0, each query grows just what it covers. Default 128 MiB.
    pub plant_memory: usize,
    /// For the tiles that they have had from the terrain source. The last four are kept whatever their size.
    /// Default 128 MiB.
    pub tile_memory: usize,
    /// For the tiles of queries that still wait for others, which are held apart so that every query gets its answer. The
    /// query that was tried last keeps its tiles whatever their size. Default 128 MiB.
    pub awaited_tile_memory: usize,
}

impl Default for QueryBudgets {
    fn default() -> Self {
        Self { plant_memory: 128 << 20, tile_memory: 128 << 20, awaited_tile_memory: 128 << 20 }
    }
}

/// What a world's queries hold, and what they have done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct QueryCounters {
    /// The memory that counts against [`QueryBudgets::plant_memory`].
    pub plant_bytes: usize,
    /// The memory that counts against [`QueryBudgets::tile_memory`].
    pub tile_bytes: usize,
    /// The memory that counts against [`QueryBudgets::awaited_tile_memory`].
    pub awaited_tile_bytes: usize,
    /// How many times a variety has been grown on a square of ground. If it keeps rising while the players stay where they
    /// are, the budget for plants is too small.
    pub plots_grown: u64,
}
