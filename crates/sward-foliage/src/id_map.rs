use std::sync::Arc;

/// Entries in a run when it is sealed. Edits among its ids may grow it to twice that.
const RUN: usize = 32;

/// Values in order of id, in short runs that clones share.
///
/// A new plant has the highest id so far, so it goes into the tail, which is never shared. That is one
/// write to cold memory, however long the map is and whoever holds a clone.
#[derive(Clone, Debug)]
pub(crate) struct IdMap<T> {
    /// None is empty.
    runs: Vec<Run<T>>,
    /// Shorter than a run.
    tail: Vec<(u32, T)>,
    /// Every id in the runs is below this, and none in the tail is.
    tail_start: u32,
    /// Every id in the map is below this.
    end: u32,
}

#[derive(Clone, Debug)]
struct Run<T> {
    /// Every id here is below this, and none in a later run is.
    end: u32,
    entries: Arc<Vec<(u32, T)>>,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { runs: Vec::new(), tail: Vec::new(), tail_start: 0, end: 0 }
    }
}

impl<T: Copy> IdMap<T> {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.tail.is_empty()
    }

    pub fn get(&self, id: u32) -> Option<&T> {
        let entries = self.runs.get(self.run_of(id)).map_or(&self.tail, |run| &run.entries);
        Some(&entries[search(entries, id).ok()?].1)
    }

    /// `id` must not be in the map, and must be below `u32::MAX`.
    pub fn insert(&mut self, id: u32, value: T) {
        let at = self.run_of(id);
        if let Some(run) = self.runs.get_mut(at) {
            let entries = Arc::make_mut(&mut run.entries);
            entries.insert(entries.partition_point(|&(other, _)| other < id), (id, value));
            if entries.len() >= 2 * RUN {
                let lower = Run { end: entries[RUN].0, entries: Arc::new(entries.drain(..RUN).collect()) };
                self.runs.insert(at, lower);
            }
            return;
        }

        let place = if id >= self.end {
            self.tail.len()
        } else {
            self.tail.partition_point(|&(other, _)| other < id)
        };
        self.tail.insert(place, (id, value));
        self.end = self.end.max(id + 1);
        if self.tail.len() == RUN {
            self.runs.push(Run { end: self.end, entries: Arc::new(std::mem::take(&mut self.tail)) });
            self.tail_start = self.end;
        }
    }

    pub fn remove(&mut self, id: u32) -> Option<T> {
        let at = self.run_of(id);
        let Some(run) = self.runs.get_mut(at) else {
            return search(&self.tail, id).ok().map(|place| self.tail.remove(place).1);
        };
        let place = search(&run.entries, id).ok()?;
        let (_, value) = Arc::make_mut(&mut run.entries).remove(place);
        if run.entries.is_empty() {
            self.runs.remove(at);
            self.tail_start = self.runs.last().map_or(0, |run| run.end);
        }
        Some(value)
    }

    /// The entries from `first` on.
    pub fn iter_from(&self, first: u32) -> impl Iterator<Item = &(u32, T)> {
        let runs = self.runs[self.run_of(first)..].iter().flat_map(|run| run.entries.iter());
        runs.chain(&self.tail).skip_while(move |&&(id, _)| id < first)
    }

    /// The run that holds `id` or would, or the number of runs if that is the tail.
    fn run_of(&self, id: u32) -> usize {
        if id >= self.tail_start { self.runs.len() } else { self.runs.partition_point(|run| run.end <= id) }
    }
}

fn search<T>(entries: &[(u32, T)], id: u32) -> Result<usize, usize> {
    entries.binary_search_by_key(&id, |&(id, _)| id)
}
