//! One pass through a program's steps, for a part of one patch.
//!
//! It first goes back from the result, to find where each step is read and which planes are remembered. So a step runs at most
//! once, however many others read it and however little the memory holds.

use std::sync::Arc;

use super::Runner;
use super::plane::{Plane, Window};
use crate::expression::Op;

pub(super) struct Pass<'a> {
    runner: Runner<'a>,
    /// One for each step.
    needs: Vec<Need>,
}

#[derive(Clone, Default)]
struct Need {
    /// Holds all that the later steps read of it. `None` if they read none.
    window: Option<Window>,
    /// How often it has still to be read.
    readers: usize,
    plane: Option<Arc<Plane>>,
    is_kept: bool,
}

impl<'a> Pass<'a> {
    /// A plane that holds the result over `part`. With a patch, the named masks and wide terms are worked out for all of
    /// that, and kept.
    pub fn run(runner: Runner<'a>, part: Window, patch: Option<Window>) -> Arc<Plane> {
        let steps = runner.program.steps.len();
        let mut pass = Self { runner, needs: vec![Need::default(); steps] };
        pass.needs[steps - 1].ask(part);
        (0..steps).rev().for_each(|index| pass.plan(index, patch));
        pass.read(steps - 1)
    }

    /// All later steps must have been planned.
    fn plan(&mut self, index: usize, patch: Option<Window>) {
        let program = self.runner.program;
        let step = &program.steps[index];
        let need = &mut self.needs[index];
        let Some(mut window) = need.window else { return };
        let is_root = index == program.steps.len() - 1;
        if step.op == Op::Named || step.op.reach().is_some() || is_root && program.is_wide {
            need.plane = self.runner.recall(step, window);
            if need.plane.is_some() {
                return;
            }
            window = patch.map_or(window, |patch| patch.union(window));
            need.window = Some(window);
            need.is_kept = patch.is_some();
        }
        for (place, &input) in step.inputs.iter().enumerate() {
            self.needs[input].ask(if place == 0 { self.runner.window_read(step, window) } else { window });
        }
    }

    /// A step's plane, which is let go once its last reader has it.
    fn read(&mut self, index: usize) -> Arc<Plane> {
        let plane = self.needs[index].plane.take().unwrap_or_else(|| self.work_out(index));
        let need = &mut self.needs[index];
        need.readers -= 1;
        need.plane = (need.readers > 0).then(|| plane.clone());
        plane
    }

    fn work_out(&mut self, index: usize) -> Arc<Plane> {
        let runner = self.runner;
        let step = &runner.program.steps[index];
        let window = self.needs[index].window.expect("a step that is read has been planned");
        let is_kept = self.needs[index].is_kept;
        let mut run = || {
            let mut inputs = Vec::new();
            for &input in &step.inputs {
                inputs.push(self.read(input));
            }
            Arc::new(runner.run(step, &inputs, window))
        };
        if is_kept { runner.remember(step, window, run) } else { run() }
    }
}

impl Need {
    fn ask(&mut self, window: Window) {
        self.window = Some(self.window.map_or(window, |other| other.union(window)));
        self.readers += 1;
    }
}
