//! Which varieties are drawn. The others still grow, so that hiding one moves no plant of another.

use std::collections::BTreeSet;

use sward_runtime::Flora;

#[derive(Default)]
pub struct Visibility {
    pub hidden: BTreeSet<String>,
    /// If there are any, only these are drawn.
    pub solo: BTreeSet<String>,
}

impl Visibility {
    pub fn not_drawn(&self, flora: &Flora) -> BTreeSet<String> {
        let names = || flora.varieties().map(|variety| &variety.name);
        let has_solo = names().any(|name| self.solo.contains(name));
        let is_left_out =
            |name: &&String| if has_solo { !self.solo.contains(*name) } else { self.hidden.contains(*name) };
        names().filter(is_left_out).cloned().collect()
    }

    /// The old name keeps its marks too, for undo.
    pub fn rename(&mut self, old: &str, new: &str) {
        for set in [&mut self.hidden, &mut self.solo] {
            if set.contains(old) != set.contains(new) {
                toggle(set, new);
            }
        }
    }
}

/// Takes a name out of a set, or puts it in.
pub fn toggle(set: &mut BTreeSet<String>, name: &str) {
    if !set.remove(name) {
        set.insert(name.into());
    }
}
