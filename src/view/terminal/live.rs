//! Watches a run as it happens.

use std::io;

use tokio::sync::mpsc::Receiver;

use super::pace::Pace;
use super::{Caption, Leaving, Viewer, Wish};
use crate::view::Scene;

/// Shows `scenes` at a person's pace, which holds the run back, until they end or the person leaves.
pub async fn watch_live(mut scenes: Receiver<Scene>) -> io::Result<Leaving> {
    let (mut viewer, mut pace, mut scene) = (Viewer::open()?, Pace::default(), None);
    while !(scenes.is_closed() && scenes.is_empty()) {
        match viewer.tick().await? {
            Wish::Keys(keys) => keys.into_iter().for_each(|key| pace.take(key)),
            Wish::Leave(leaving) => return Ok(leaving),
        }
        scene = (0..pace.tick()).map_while(|_| scenes.try_recv().ok()).last().or(scene);
        let caption =
            Caption { status: pace.describe(), bindings: &Pace::BINDINGS, timeline: None };
        viewer.show(scene.as_ref(), &caption)?;
    }
    if let Some(finale) = &scene {
        viewer.linger(finale).await?;
    }
    Ok(Leaving::Quit)
}
