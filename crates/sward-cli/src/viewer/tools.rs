//! The brushes, and what one dab of each does.

use anyhow::Context;
use glam::{DVec3, Vec3Swizzles};
use sward_runtime::foliage::FoliageBrush;
use sward_runtime::{Brush, Variety, World};

/// The share of the radius by which a dab at full strength raises the ground.
const RISE: f64 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tool {
    Paint,
    Erase,
    Raise,
    Lower,
    Flatten,
    Scatter,
    Place,
    Remove,
}

/// What a tool works on.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Layer,
    Ground,
    Foliage,
}

impl Tool {
    /// In the order of their number keys.
    pub const ALL: [Self; 8] = [
        Self::Paint,
        Self::Erase,
        Self::Raise,
        Self::Lower,
        Self::Flatten,
        Self::Scatter,
        Self::Place,
        Self::Remove,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Paint => "Paint",
            Self::Erase => "Erase",
            Self::Raise => "Raise",
            Self::Lower => "Lower",
            Self::Flatten => "Flatten",
            Self::Scatter => "Scatter",
            Self::Place => "Place",
            Self::Remove => "Remove",
        }
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Paint => "Drag on the ground to paint the layer. Its plants follow.",
            Self::Erase => "Drag on the ground to erase the layer.",
            Self::Raise => "Drag or hold to raise the ground.",
            Self::Lower => "Drag or hold to lower the ground.",
            Self::Flatten => "Drag to level the ground with where you began.",
            Self::Scatter => "Drag to scatter plants at the variety's density.",
            Self::Place => "Click to place one plant.",
            Self::Remove => "Drag to remove the variety's hand-placed plants.",
        }
    }

    pub fn subject(self) -> Subject {
        match self {
            Self::Paint | Self::Erase => Subject::Layer,
            Self::Raise | Self::Lower | Self::Flatten => Subject::Ground,
            Self::Scatter | Self::Place | Self::Remove => Subject::Foliage,
        }
    }

    /// The tool that Shift turns it into.
    pub fn opposite(self) -> Self {
        match self {
            Self::Paint => Self::Erase,
            Self::Erase => Self::Paint,
            Self::Raise => Self::Lower,
            Self::Lower => Self::Raise,
            Self::Flatten => Self::Flatten,
            Self::Scatter | Self::Place => Self::Remove,
            Self::Remove => Self::Scatter,
        }
    }
}

/// The tool in hand and its settings. Layers and varieties go by name, which outlasts a reload.
#[derive(Clone)]
pub struct Tools {
    pub tool: Tool,
    pub layer: Option<String>,
    pub variety: Option<String>,
    /// Metres.
    pub radius: f64,
    pub strength: f64,
    pub falloff: f64,
}

impl Tools {
    pub const RADII: std::ops::RangeInclusive<f64> = 0.25..=2000.0;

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
        }
    }

    /// Falls back on the first layer or variety where the chosen one is gone.
    pub fn follow(&mut self, world: &World) {
        let layers = &world.terrain().layout().settings().layers;
        self.layer =
            self.layer.take().filter(|name| layers.contains(name)).or_else(|| layers.first().cloned());
        if self.chosen_variety(world).is_err() {
            self.variety = world.flora().foliage.first().map(|variety| variety.name.clone());
        }
    }

    /// What undo calls a stroke.
    pub fn label(&self) -> String {
        let target = match self.tool.subject() {
            Subject::Layer => self.layer.as_deref(),
            Subject::Ground => None,
            Subject::Foliage => self.variety.as_deref(),
        };
        format!("{} {}", self.tool.name().to_lowercase(), target.unwrap_or("the ground"))
    }

    /// Applies one dab at a point of the ground, for a stroke that began at the height `level`.
    /// An error is worth telling, but leaves the stroke whole.
    pub fn dab(&self, world: &mut World, at: DVec3, level: f64) -> anyhow::Result<()> {
        let brush = Brush::new(at.xz().into(), self.radius).with_falloff(self.falloff);
        let eased = brush.with_strength(self.strength);
        let layout = world.terrain().layout().clone();
        // Less than one stored step would round to nothing.
        let rise = (RISE * self.radius * self.strength).max(layout.height_step());
        let change = match self.tool {
            Tool::Paint | Tool::Erase => {
                let layer = self.layer.as_deref().and_then(|name| layout.layer(name));
                let layer = layer.context("This scene has no layers to paint.")?;
                world.edit_terrain(|terrain| {
                    terrain.paint(layer, &eased, f32::from(self.tool == Tool::Paint))
                })?
            }
            Tool::Raise => world.edit_terrain(|terrain| terrain.sculpt(&brush, rise))?,
            Tool::Lower => world.edit_terrain(|terrain| terrain.sculpt(&brush, -rise))?,
            Tool::Flatten => world.edit_terrain(|terrain| terrain.flatten(&eased, level))?,
            Tool::Scatter | Tool::Place | Tool::Remove => return self.dab_foliage(world, brush.center),
        };
        let [lowest, highest] = [0, u16::MAX].map(|height| layout.height_to_metres(height));
        anyhow::ensure!(
            !change.clamped(),
            "The ground has reached the scene's limits, {lowest:.1} m to {highest:.1} m. \
             `height_limits` under [terrain] widens them."
        );
        Ok(())
    }

    fn dab_foliage(&self, world: &mut World, center: [f64; 2]) -> anyhow::Result<()> {
        let Variety { name, placement, .. } = self.chosen_variety(world)?.clone();
        let brush = FoliageBrush::new(center, self.radius, &placement);
        world.edit_foliage(|foliage, terrain| match self.tool {
            Tool::Scatter => foliage.paint(&name, &brush, terrain).map(drop),
            Tool::Remove => foliage.erase(&name, &brush).map(drop),
            _ => foliage.place(&name, brush.single()).map(drop),
        })?;
        Ok(())
    }

    fn chosen_variety<'a>(&self, world: &'a World) -> anyhow::Result<&'a Variety> {
        let found = world.flora().foliage.iter().find(|variety| Some(&variety.name) == self.variety.as_ref());
        found.context("Add a variety to place first, in the panel on the left.")
    }
}
