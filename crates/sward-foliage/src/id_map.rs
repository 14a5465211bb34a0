use std::sync::Arc;

/// The most that an edit moves, or copies from under a snapshot.
const MAX_RUN: usize = 256;
/// A new id starts a run of its own rather than copy a shared one that is longer than this.
const MAX_COPY_TO_APPEND: usize = 7;

pub(crate) type Run<T> = Arc<Vec<(u32, T)>>;

/// Values in order of id, in short runs that clones and snapshots share.
///
/// A new plant has the highest id so far, so adding it touches only the end, however long the map is.
#[derive(Clone, Debug)]
pub(crate) struct IdMap<T> {
    /// Never empty runs, each with an id that is at least its last and below the next run's first.
    runs: Vec<(u32, Run<T>)>,
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { runs: Vec::new() }
    }
}

impl<T: Copy> IdMap<T> {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn get(&self, id: u32) -> Option<&T> {
        let (_, run) = self.runs.get(self.run_of(id))?;
        Some(&run[search(run, id).ok()?].1)
    }

    /// `id` must not be in the map.
    pub fn insert(&mut self, id: u32, value: T) {
        let at = self.run_of(id);
        let Some((_, run)) = self.runs.get_mut(at) else { return self.append(id, value) };
        let entries = Arc::make_mut(run);
        entries.insert(entries.partition_point(|&(other, _)| other < id), (id, value));
        if entries.len() > MAX_RUN {
            let lower: Vec<_> = entries.drain(..MAX_RUN / 2).collect();
            self.runs.insert(at, (lower[lower.len() - 1].0, Arc::new(lower)));
        }
    }

    fn append(&mut self, id: u32, value: T) {
        let room = |run: &Run<T>| if Arc::strong_count(run) == 1 { MAX_RUN - 1 } else { MAX_COPY_TO_APPEND };
        match self.runs.last_mut() {
            Some((last, run)) if run.len() <= room(run) => {
                *last = id;
                Arc::make_mut(run).push((id, value));
            }
            _ => self.runs.push((id, Arc::new(vec![(id, value)]))),
        }
    }

    pub fn remove(&mut self, id: u32) -> Option<T> {
        let at = self.run_of(id);
        let (_, run) = self.runs.get_mut(at)?;
        let place = search(run, id).ok()?;
        let (_, value) = Arc::make_mut(run).remove(place);
        if run.is_empty() {
            self.runs.remove(at);
        }
        Some(value)
    }

    /// The entries from `first` on.
    pub fn iter_from(&self, first: u32) -> impl Iterator<Item = &(u32, T)> {
        let entries = self.runs[self.run_of(first)..].iter().flat_map(|(_, run)| run.iter());
        entries.skip_while(move |&&(id, _)| id < first)
    }

    pub fn runs(&self) -> impl Iterator<Item = &Run<T>> {
        self.runs.iter().map(|(_, run)| run)
    }

    /// The run that holds `id` or would, or the number of runs if it is past them all.
    fn run_of(&self, id: u32) -> usize {
        match self.runs.last() {
            Some(&(last, _)) if id <= last => self.runs.partition_point(|&(last, _)| last < id),
            _ => self.runs.len(),
        }
    }
}

fn search<T>(run: &[(u32, T)], id: u32) -> Result<usize, usize> {
    run.binary_search_by_key(&id, |&(id, _)| id)
}
