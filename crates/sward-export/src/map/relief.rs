//! The bare ground: its colour by height, its light by slope, and contour lines.

use glam::{FloatExt, Vec2, Vec3};
use sward_runtime::terrain::Terrain;

use super::Frame;
use super::canvas::rgb;

const LOW: Vec3 = rgb(0xc9b48c);
const HIGH: Vec3 = rgb(0xe4dac6);
const HOLE: Vec3 = rgb(0x2c3038);

/// From the top left, as readers of maps expect; lit from below, hills look like pits.
pub const SUN: Vec3 = Vec3::new(-0.5, std::f32::consts::FRAC_1_SQRT_2, -0.5);

pub struct Relief {
    frame: Frame,
    /// Metres above the terrain's origin at each pixel; NaN where there is no ground.
    heights: Vec<f32>,
    base: f64,
    range: [f32; 2],
    /// Pixels to either side over which a slope is measured, so that single quads do not show as facets.
    reach: usize,
    /// How much slopes are steepened, so that gentle land shows its shape too.
    exaggeration: f32,
    /// Metres between contour lines.
    interval: f32,
}

impl Relief {
    pub fn new(terrain: &Terrain, frame: Frame) -> Self {
        let settings = terrain.layout().settings();
        let base = settings.origin[1];
        let pixels = (0..frame.height).flat_map(|y| (0..frame.width).map(move |x| (x, y)));
        let height = |(x, y)| {
            // An area thinner than a pixel does not reach the pixel's centre.
            let place = frame.centre(x, y).min(frame.max);
            terrain.height_at(place.x, place.y).map_or(f32::NAN, |metres| (metres - base) as f32)
        };
        let heights: Vec<f32> = pixels.clone().map(height).collect();
        let range = [f32::min, f32::max].map(|pick| heights.iter().copied().fold(f32::NAN, pick));
        let reach =
            (settings.spacing[0].max(settings.spacing[1]) / frame.metres_per_pixel / 2.0).round() as usize;
        let mut relief = Self {
            frame,
            heights,
            base,
            range,
            reach: reach.clamp(1, 200),
            exaggeration: 1.0,
            interval: 0.0,
        };

        let (sum, count) = pixels
            .step_by(17)
            .map(|(x, y)| relief.gradient(x, y).length())
            .fold((0.0, 0.0), |(sum, count), slope| (sum + slope, count + 1.0));
        let mean_slope = sum / count;
        relief.exaggeration = (0.35 / mean_slope).clamp(0.5, 4.0);
        if mean_slope > 0.0 {
            // About 60 pixels between lines, and never more lines than the height range can use.
            let metres =
                (mean_slope * frame.metres_per_pixel as f32 * 60.0).max((range[1] - range[0]) / 20.0);
            relief.interval = round_length(metres.into()) as f32;
        }
        relief
    }

    /// The lowest and highest ground in world metres, if there is any.
    pub fn height_range(&self) -> Option<[f64; 2]> {
        self.range[0].is_finite().then(|| self.range.map(|metres| self.base + f64::from(metres)))
    }

    pub fn contour_interval(&self) -> Option<f32> {
        (self.interval > 0.0).then_some(self.interval)
    }

    pub fn ground(&self, x: usize, y: usize) -> Vec3 {
        let height = self.height(x, y);
        if height.is_nan() {
            return HOLE;
        }
        LOW.lerp(HIGH, (height - self.range[0]) / (self.range[1] - self.range[0]).max(1.0))
    }

    /// What to multiply a pixel's colour by: white on level ground, and cooler in the shade.
    pub fn light(&self, x: usize, y: usize) -> Vec3 {
        let gradient = self.gradient(x, y);
        let steepened = gradient * self.exaggeration;
        let sun = Vec3::new(-steepened.x, 1.0, -steepened.y).normalize().dot(SUN).max(0.0) / SUN.y;
        let light = Vec3::new(0.44, 0.48, 0.58).lerp(Vec3::ONE, sun.min(1.0)) + (sun - 1.0).max(0.0) * 0.3;
        light * 1.0.lerp(0.88, self.contour(x, y, gradient))
    }

    /// How much of a pixel a contour line covers.
    fn contour(&self, x: usize, y: usize, gradient: Vec2) -> f32 {
        let rise_per_pixel = gradient.length() * self.frame.metres_per_pixel as f32;
        if self.interval == 0.0 || rise_per_pixel == 0.0 {
            return 0.0;
        }
        let level = (self.base + f64::from(self.height(x, y))) / f64::from(self.interval);
        let pixels_away = (level - level.round()).abs() as f32 * self.interval / rise_per_pixel;
        (1.0 - pixels_away).max(0.0)
    }

    fn height(&self, x: usize, y: usize) -> f32 {
        self.heights[y * self.frame.width + x]
    }

    /// Rise over run along x and z; zero in a hole and beside one.
    fn gradient(&self, x: usize, y: usize) -> Vec2 {
        let ends = |at: usize, size: usize| (at.saturating_sub(self.reach), (at + self.reach).min(size - 1));
        let ((left, right), (top, bottom)) = (ends(x, self.frame.width), ends(y, self.frame.height));
        let rise = Vec2::new(
            self.height(right, y) - self.height(left, y),
            self.height(x, bottom) - self.height(x, top),
        );
        let run =
            Vec2::new((right - left) as f32, (bottom - top) as f32) * self.frame.metres_per_pixel as f32;
        let gradient = rise / run;
        Vec2::select(
            gradient.is_finite_mask() & glam::BVec2::splat(!self.height(x, y).is_nan()),
            gradient,
            Vec2::ZERO,
        )
    }
}

/// The largest of 1, 2 or 5 times a power of ten that is no more than `metres`.
pub fn round_length(metres: f64) -> f64 {
    let power = 10_f64.powf(metres.log10().floor());
    [5.0, 2.0].into_iter().map(|step| step * power).find(|&length| length <= metres).unwrap_or(power)
}
