//! The open world: endless highlands whose tiles stream in, with 30 varieties seen from 50 m to 8 km.

use anyhow::Result;
use std::cell::{Cell, RefCell};
use std::collections::{HashMap, VecDeque};
use sward_runtime::{
    Collider, Flora, GrassType, Layout, Limits, Noise, PlacementSettings, TerrainSettings, TerrainSource,
    Tile, TileState, Variety, World,
};

/// The loader finishes at most so many tiles in a frame.
const TILES_PER_FRAME: usize = 12;
const LAYERS: [&str; 3] = ["pasture", "woodland", "scree"];
pub const TREES: [&str; 5] = ["rowan", "birch", "oak", "larch", "pine"];

pub struct Highlands {
    layout: Layout,
    /// `None` makes each tile when it is asked for.
    loader: Option<RefCell<Loader>>,
    pub loads: Cell<u64>,
}

/// It keeps no tile once that has been handed over.
#[derive(Default)]
struct Loader {
    queue: VecDeque<[i32; 2]>,
    /// `None` while it is in the queue.
    tiles: HashMap<[i32; 2], Option<Tile>>,
}

impl Highlands {
    pub fn streamed() -> Result<World<Self>> {
        Self::world(Some(RefCell::default()))
    }

    pub fn at_once() -> Result<World<Self>> {
        Self::world(None)
    }

    fn world(loader: Option<RefCell<Loader>>) -> Result<World<Self>> {
        let mut settings = TerrainSettings::default();
        settings.height_range = [0.0, 400.0];
        settings.layers = LAYERS.map(String::from).into();
        Ok(World::new(Self { layout: Layout::new(settings)?, loader, loads: Cell::new(0) }, flora())?)
    }

    /// One frame's work of the loader.
    pub fn load_some(&self) {
        let Some(mut loader) = self.loader.as_ref().map(RefCell::borrow_mut) else { return };
        for _ in 0..TILES_PER_FRAME {
            let Some(index) = loader.queue.pop_front() else { return };
            loader.tiles.insert(index, Some(self.make(index)));
        }
    }

    fn make(&self, index: [i32; 2]) -> Tile {
        self.loads.set(self.loads.get() + 1);
        let rect = self.layout.tile_rect(index);
        let [columns, rows] =
            [0, 1].map(|k| (rect.min[k]..=rect.max[k]).map(|at| swells(at.into())).collect::<Vec<_>>());
        let samples = || rows.iter().flat_map(|row| columns.iter().map(move |column| (column, row)));
        let heights: Vec<u16> = samples().map(|(x, z)| (height(x, z) / 400.0 * 65_535.0) as u16).collect();
        let mut tile = Tile::new(&self.layout, rect, &heights).expect("there is a height for each sample");
        for layer in 0..LAYERS.len() {
            let weights: Vec<u8> = samples().map(|(x, z)| weight(layer, x, z)).collect();
            tile = tile.with_layer(layer, &weights).expect("there is a weight for each sample");
        }
        tile
    }
}

impl TerrainSource for Highlands {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn tile(&self, index: [i32; 2]) -> TileState {
        let Some(mut loader) = self.loader.as_ref().map(RefCell::borrow_mut) else {
            return TileState::Ready(self.make(index));
        };
        match loader.tiles.remove(&index) {
            Some(Some(tile)) => return TileState::Ready(tile),
            Some(None) => {}
            None => loader.queue.push_back(index),
        }
        loader.tiles.insert(index, None);
        TileState::Pending
    }

    fn cancel_tile(&self, index: [i32; 2]) {
        let Some(mut loader) = self.loader.as_ref().map(RefCell::borrow_mut) else { return };
        loader.queue.retain(|queued| *queued != index);
        loader.tiles.remove(&index);
    }
}

/// Waves of four lengths along one axis. The ground multiplies those of x and z, so a tile needs few sines.
type Swells = [f32; 4];

fn swells(metres: f64) -> Swells {
    [4700.0, 530.0, 1900.0, 1100.0]
        .map(|length| (metres / length * std::f64::consts::TAU + length).sin() as f32)
}

fn height(x: &Swells, z: &Swells) -> f32 {
    150.0 + 90.0 * x[0] * z[0] + 7.0 * (x[1] + z[1])
}

/// The height of the ground in metres.
pub fn height_at([x, z]: [f64; 2]) -> f64 {
    height(&swells(x), &swells(z)).into()
}

fn weight(layer: usize, x: &Swells, z: &Swells) -> u8 {
    let woodland = (0.5 + 1.5 * (x[2] + z[2])).clamp(0.0, 1.0);
    let share = match layer {
        0 => 1.0 - 0.7 * woodland,
        1 => woodland,
        _ => 2.5 * x[3] * z[3] - 0.3,
    };
    // The cast clamps.
    (share * 255.0) as u8
}

fn flora() -> Flora {
    let under_trees = |plant: Variety| TREES.into_iter().fold(plant, |plant, tree| plant.avoiding(tree, 1.5));
    let grasses =
        (1..=6).map(|n| plant(format!("grass {n}"), 9.0 / f64::from(n), 50.0 + 12.0 * n as f32, 0.4));
    let flowers =
        (1..=8).map(|n| plant(format!("flower {n}"), 0.06 * f64::from(n), 45.0 + 5.0 * n as f32, 0.3));
    let hiding = |mut plant: Variety, cover: f32| {
        plant.cover = cover;
        plant
    };
    let bracken = (1..=4).map(|n| hiding(under_trees(plant(format!("bracken {n}"), 0.4, 110.0, 0.8)), 0.3));
    let bushes = (1..=4).map(|n| hiding(under_trees(plant(format!("bush {n}"), 0.015, 350.0, 2.0)), 0.6));
    let stones = [("stone", 0.04, 160.0, 0.4), ("boulder", 0.003, 700.0, 1.5), ("crag", 0.0003, 2500.0, 5.0)];
    let stones = stones.map(|(name, density, cull, size)| {
        plant(name.into(), density, cull, size)
            .with_collider(Collider::Sphere { radius: size / 3.0, center: [0.0; 3] })
    });
    let trees = TREES.into_iter().zip([3000.0, 4500.0, 6000.0, 7000.0, 8000.0]).map(|(name, cull)| {
        let mut tree =
            plant(name.into(), 1.0, cull, 14.0).with_placement(PlacementSettings::with_min_distance(6.5));
        tree.lattice = Some("forest".into());
        tree.lod = vec![50.0, 150.0, 500.0];
        hiding(tree.with_collider(Collider::Cylinder { radius: 0.3, height: 10.0 }), 0.01)
    });
    let cover = |name: &str, layer: usize, clumps: f32, varieties: Vec<Variety>| {
        let mut grass = GrassType::new(name).with_layer(LAYERS[layer]);
        grass.mask.noise = Some(Noise::new(clumps, 0.5));
        grass.varieties = varieties;
        grass
    };
    Flora::new(11)
        .with_grass(cover("grass", 0, 10.0, grasses.collect()))
        .with_grass(cover("flowers", 0, 30.0, flowers.collect()))
        .with_grass(cover("undergrowth", 1, 18.0, bracken.chain(bushes).collect()))
        .with_grass(cover("forest", 1, 90.0, trees.collect()))
        .with_grass(cover("stones", 2, 40.0, stones.into()))
}

fn plant(name: String, density: f64, cull: f32, height: f32) -> Variety {
    let half = height / 3.0;
    let mut plant = Variety::new(name).with_density(density).with_cull(0.8 * cull, cull);
    plant.bounds = [[-half, 0.0, -half], [half, height, half]];
    plant.placement.slope = Limits::new(0.0, 35.0, 5.0);
    plant.lod = vec![cull / 4.0, cull / 2.0];
    plant
}

/// The planes of a camera that looks ahead, and of four shadow cascades.
pub fn views(eye: [f64; 3]) -> [[[f64; 4]; 4]; 5] {
    let plane = |[x, y, z]: [f64; 3], reach: f64| [x, y, z, reach - x * eye[0] - y * eye[1] - z * eye[2]];
    let camera = [[1.0, 0.0, 1.0], [1.0, 0.0, -1.0], [1.0, 1.8, 0.0], [1.0, -1.8, 0.0]];
    let cascade = [[0.8, 0.6, 0.0], [-0.8, -0.6, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];
    let all = [(camera, 0.0), (cascade, 20.0), (cascade, 60.0), (cascade, 200.0), (cascade, 600.0)];
    all.map(|(sides, reach)| sides.map(|side| plane(side, reach)))
}
