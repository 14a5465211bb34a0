//! Remembers the camera and the tool of each scene, in one file among the user's own. The scene's folder gets nothing.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};
use sward_files::AtomicFile;

use super::camera::Pose;
use super::tools::Tools;

const MOST_SCENES: usize = 100;
/// A change is written once it has stood for so many seconds, so that little is lost if the program is killed.
const REST: f64 = 2.0;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Visit {
    scene: String,
    pub camera: Pose,
    pub tools: Tools,
}

impl Visit {
    pub fn new(scene: &Path, camera: Pose, tools: &Tools) -> Self {
        Self { scene: scene.display().to_string(), camera, tools: tools.clone() }
    }
}

/// The default remembers nothing.
#[derive(Default)]
pub struct Memory {
    file: Option<PathBuf>,
    /// The visit as it was in the last frame.
    latest: Option<Visit>,
    /// Since when it has been so, unless it has been written.
    unwritten_since: Option<f64>,
}

impl Memory {
    pub fn of_user() -> Self {
        let folders = etcetera::choose_base_strategy().ok();
        let folder = folders.map(|folders| folders.state_dir().unwrap_or_else(|| folders.data_dir()));
        folder.map_or_else(Self::default, |folder| Self::in_file(folder.join("sward").join("viewer.json")))
    }

    pub fn in_file(file: PathBuf) -> Self {
        Self { file: Some(file), ..Self::default() }
    }

    pub fn recall(&self, scene: &Path) -> Option<Visit> {
        let scene = canonical(scene);
        self.visits().into_iter().find(|visit| visit.scene == scene)
    }

    /// The latest first. A file that cannot be read holds none.
    fn visits(&self) -> Vec<Visit> {
        let bytes = self.file.as_ref().and_then(|file| std::fs::read(file).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    /// Takes this frame's state, and writes it once it has come to rest.
    pub fn follow(&mut self, visit: Visit, now: f64) -> anyhow::Result<()> {
        if self.latest.as_ref() != Some(&visit) {
            self.latest = Some(visit);
            self.unwritten_since = Some(now);
        }
        if self.unwritten_since.is_some_and(|since| now - since >= REST) { self.write() } else { Ok(()) }
    }

    /// After a failure it stops trying, so that the user hears of it only once.
    pub fn write(&mut self) -> anyhow::Result<()> {
        let Some(visit) = self.unwritten_since.take().and(self.latest.clone()) else { return Ok(()) };
        let visit = Visit { scene: canonical(visit.scene.as_ref()), ..visit };
        let mut visits = self.visits();
        visits.retain(|other| other.scene != visit.scene);
        visits.insert(0, visit);
        visits.truncate(MOST_SCENES);
        let Some(file) = self.file.take() else { return Ok(()) };
        replace(&file, &visits)
            .with_context(|| format!("Cannot remember the camera in {}", file.display()))?;
        self.file = Some(file);
        Ok(())
    }
}

fn canonical(scene: &Path) -> String {
    scene.canonicalize().as_deref().unwrap_or(scene).display().to_string()
}

fn replace(path: &Path, visits: &[Visit]) -> anyhow::Result<()> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    let mut file = AtomicFile::create(path)?;
    file.write_all(&serde_json::to_vec_pretty(visits)?)?;
    Ok(file.commit()?)
}
