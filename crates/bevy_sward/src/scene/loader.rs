//! Reads a scene, and each file that it names, through Bevy's asset sources.
//!
//! sward reads files one after another and waits for each, while Bevy's sources are asynchronous. So the scene is read
//! on a thread that may block, and sends its questions to the loader's task.

use std::io::{self, ErrorKind};
use std::path::Path;

use async_channel::{Sender, bounded};
use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{
    AssetLoader, AssetPath, AssetServerMode, LoadContext, ReadAssetBytesError, UnapprovedPathMode,
};
use bevy::prelude::*;
use bevy::tasks::futures_lite::StreamExt;
use sward_scene::{Scene, SceneError, Vegetation};

use super::{SwardSceneAsset, SwardVegetationAsset};

pub fn plugin(app: &mut App) {
    let allows = |plugin: &&AssetPlugin| matches!(plugin.unapproved_path_mode, UnapprovedPathMode::Allow);
    let may_leave_the_source = app.get_added_plugins::<AssetPlugin>().iter().any(allows);
    let server = app.world().resource::<AssetServer>().clone();
    app.register_asset_loader(Loader::<SwardSceneAsset> {
        server: server.clone(),
        may_leave_the_source,
        extensions: &["sward.toml"],
        read: |files, path| Scene::load_from(files, path).map(Into::into),
    })
    .register_asset_loader(Loader::<SwardVegetationAsset> {
        server,
        may_leave_the_source,
        extensions: &["vegetation.toml"],
        read: |files, path| Vegetation::load_from(files, path).map(Into::into),
    });
}

/// Bevy picks it by the type of the handle, whatever the file is called.
#[derive(TypePath)]
struct Loader<A> {
    server: AssetServer,
    may_leave_the_source: bool,
    /// Bevy's asset processor goes by these instead. Plain `toml` is left to the game.
    extensions: &'static [&'static str],
    read: fn(&Files, &str) -> Result<A, SceneError>,
}

/// About a path, with the way back for its answer.
enum Question {
    Read(String, Sender<io::Result<Vec<u8>>>),
    List(String, Sender<io::Result<Vec<String>>>),
}

struct Files(Sender<Question>);

impl Files {
    fn ask<T>(&self, path: &str, question: fn(String, Sender<io::Result<T>>) -> Question) -> io::Result<T> {
        let (reply, answer) = bounded(1);
        self.0
            .send_blocking(question(path.into(), reply))
            .map_err(|_| io::Error::other("the load has ended"))?;
        answer.recv_blocking().map_err(io::Error::other)?
    }
}

impl sward_scene::Assets for Files {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        self.ask(path, Question::Read)
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        self.ask(folder, Question::List)
    }
}

impl<A: Asset> AssetLoader for Loader<A> {
    type Asset = A;
    type Settings = ();
    type Error = SceneError;

    fn extensions(&self) -> &[&str] {
        self.extensions
    }

    async fn load(
        &self,
        scene: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<A, SceneError> {
        let mut text = Vec::new();
        let text = scene.read_to_end(&mut text).await.map(|_| text).map_err(|error| error.to_string());
        let (sender, questions) = bounded(1);
        let path = context.path().path().to_string_lossy().into_owned();
        let read = self.read;
        let asset = blocking::unblock(move || read(&Files(sender), &path));
        while let Ok(question) = questions.recv().await {
            // A reply fails only if the reading has ended, and then its result says why.
            match question {
                // Read as the others are, the scene would depend on itself, and Bevy would never end its reload.
                Question::Read(path, reply) if Path::new(&path) == context.path().path() => {
                    _ = reply.try_send(text.clone().map_err(io::Error::other));
                }
                Question::Read(path, reply) => _ = reply.try_send(self.read_file(context, &path).await),
                Question::List(path, reply) => _ = reply.try_send(self.list_folder(context, &path).await),
            }
        }
        asset.await
    }
}

impl<A> Loader<A> {
    /// Bevy notes each file that is read in this way, and loads the scene again when one changes.
    async fn read_file(&self, context: &mut LoadContext<'_>, path: &str) -> io::Result<Vec<u8>> {
        let path = self.in_source(context, path)?;
        context.read_asset_bytes(path).await.map_err(|error| match error {
            ReadAssetBytesError::AssetReaderError(AssetReaderError::NotFound(_)) => {
                ErrorKind::NotFound.into()
            }
            other => io::Error::other(other.to_string()),
        })
    }

    async fn list_folder(&self, context: &LoadContext<'_>, folder: &str) -> io::Result<Vec<String>> {
        let folder = self.in_source(context, folder)?;
        let source = self.server.get_source(folder.source()).map_err(io::Error::other)?;
        let reader = match self.server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader().map_err(io::Error::other)?,
        };
        let paths = reader.read_directory(folder.path()).await.map_err(io::Error::other)?;
        Ok(paths.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect().await)
    }

    /// A path in the scene's own source. It is not parsed, so a `#` in it is part of a name.
    fn in_source(&self, context: &LoadContext<'_>, path: &str) -> io::Result<AssetPath<'static>> {
        let path = AssetPath::from_path(Path::new(path)).with_source(context.path().source()).into_owned();
        if path.is_unapproved() && !self.may_leave_the_source {
            let cause =
                "it lies outside the assets folder, which `AssetPlugin::unapproved_path_mode` forbids";
            return Err(io::Error::new(ErrorKind::PermissionDenied, cause));
        }
        Ok(path)
    }
}
