//! The tools and their settings.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use eframe::egui::Key;
use serde::{Deserialize, Serialize};
use sward_runtime::World;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Tool {
    Paint,
    Erase,
    Raise,
    Lower,
    Flatten,
    Smooth,
    Scatter,
    Place,
    Remove,
    Select,
    Fell,
    Regrow,
    Path,
    Exclude,
}

/// What a tool works on.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Layer,
    Ground,
    Foliage,
    Plant,
    Figure,
}

/// How the panel shows a tool.
pub struct About {
    pub tool: Tool,
    pub name: &'static str,
    pub subject: Subject,
    pub key: Key,
    pub hint: &'static str,
}

const fn about(tool: Tool, name: &'static str, subject: Subject, key: Key, hint: &'static str) -> About {
    About { tool, name, subject, key, hint }
}

/// In the order of [`Tool`].
#[rustfmt::skip]
pub const TOOLS: [About; 14] = [
    about(Tool::Paint, "Paint", Subject::Layer, Key::Num1, "Drag on the ground to paint the layer. Its plants follow."),
    about(Tool::Erase, "Erase", Subject::Layer, Key::Num2, "Drag on the ground to erase the layer."),
    about(Tool::Raise, "Raise", Subject::Ground, Key::Num3, "Drag or hold to raise the ground."),
    about(Tool::Lower, "Lower", Subject::Ground, Key::Num4, "Drag or hold to lower the ground."),
    about(Tool::Flatten, "Flatten", Subject::Ground, Key::Num5, "Drag to level the ground with where you began."),
    about(Tool::Smooth, "Smooth", Subject::Ground, Key::Num9, "Drag or hold to even out the ground."),
    about(Tool::Scatter, "Scatter", Subject::Foliage, Key::Num6, "Drag to scatter plants at the variety's density."),
    about(Tool::Place, "Place", Subject::Foliage, Key::Num7, "Click to place one plant."),
    about(Tool::Remove, "Remove", Subject::Foliage, Key::Num8, "Drag to remove the variety's hand-placed plants."),
    about(Tool::Select, "Select", Subject::Plant, Key::V,
        "Click a plant, a path or an exclusion, and drag it or its handles. Shift + click adds a point."),
    about(Tool::Fell, "Fell", Subject::Plant, Key::X, "Click a grown plant to fell it."),
    about(Tool::Regrow, "Regrow", Subject::Plant, Key::R, "Drag to bring back the plants that were felled."),
    about(Tool::Path, "Path", Subject::Figure, Key::P, "Click each point of a new path. Enter ends it."),
    about(Tool::Exclude, "Exclude", Subject::Figure, Key::O,
        "Drag out a circle or a box. For the others, click each point, and Enter ends it."),
];

impl Tool {
    pub fn about(self) -> &'static About {
        &TOOLS[self as usize]
    }

    /// Whether it works on a round patch of ground.
    pub fn has_radius(self) -> bool {
        self.has_strength() || matches!(self, Self::Scatter | Self::Remove | Self::Regrow)
    }

    pub fn has_strength(self) -> bool {
        matches!(self.about().subject, Subject::Layer | Subject::Ground)
    }

    /// The tool that Shift turns it into.
    pub fn opposite(self) -> Self {
        match self {
            Self::Paint => Self::Erase,
            Self::Erase => Self::Paint,
            Self::Raise => Self::Lower,
            Self::Lower => Self::Raise,
            Self::Scatter | Self::Place => Self::Remove,
            Self::Remove => Self::Scatter,
            Self::Fell => Self::Regrow,
            _ => self,
        }
    }
}

/// The shape of a new exclusion.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Outline {
    Circle,
    Box,
    Polygon,
    Strip,
}

/// The tool in hand and its settings. Layers and varieties go by name, which outlasts a reload.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Tools {
    pub tool: Tool,
    pub layer: Option<String>,
    pub variety: Option<String>,
    /// Metres.
    pub radius: f64,
    pub strength: f64,
    pub falloff: f64,
    /// Whether the other layers give way to the one that is painted.
    pub blends: bool,
    /// The layers that never do, nor make others give way.
    pub unblended: BTreeSet<String>,
    pub outline: Outline,
}

impl Tools {
    pub const RADII: RangeInclusive<f64> = 0.25..=2000.0;

    /// Starts with a brush several samples wide, on a layer that clears plants if there is one: the camera starts
    /// among plants, so that is where a first stroke shows.
    pub fn new(world: &World) -> Self {
        let settings = world.terrain().layout().settings();
        let masks = || world.flora().grass.iter().map(|grass| &grass.mask);
        let layer = masks().flat_map(|mask| &mask.minus).chain(masks().flat_map(|mask| &mask.layers)).next();
        Self {
            tool: if settings.layers.is_empty() { Tool::Raise } else { Tool::Paint },
            layer: layer.map(|(name, _)| name.clone()),
            variety: None,
            radius: (2.0 * settings.spacing[0].max(settings.spacing[1])).clamp(3.0, *Self::RADII.end()),
            strength: 0.6,
            falloff: 0.5,
            blends: false,
            unblended: BTreeSet::new(),
            outline: Outline::Circle,
        }
    }

    /// Falls back on the first layer or variety where the chosen one is gone.
    pub fn follow(&mut self, world: &World) {
        let layers = &world.terrain().layout().settings().layers;
        self.layer =
            self.layer.take().filter(|name| layers.contains(name)).or_else(|| layers.first().cloned());
        let varieties = || world.flora().foliage.iter().map(|variety| &variety.name);
        let is_there = |name: &String| varieties().any(|own| own == name);
        self.variety = self.variety.take().filter(is_there).or_else(|| varieties().next().cloned());
        self.radius = self.radius.clamp(*Self::RADII.start(), *Self::RADII.end());
    }

    /// As they are while Shift is held, or not.
    pub fn shifted(&self, shift: bool) -> Self {
        Self { tool: if shift { self.tool.opposite() } else { self.tool }, ..self.clone() }
    }

    /// What undo calls a stroke.
    pub fn label(&self) -> String {
        let About { name, subject, .. } = self.tool.about();
        let target = match subject {
            Subject::Layer => self.layer.as_deref(),
            Subject::Foliage => self.variety.as_deref(),
            Subject::Plant => Some("plants"),
            Subject::Ground | Subject::Figure => None,
        };
        format!("{} {}", name.to_lowercase(), target.unwrap_or("the ground"))
    }
}
