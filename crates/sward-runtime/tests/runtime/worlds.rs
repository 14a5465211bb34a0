//! Worlds to test with.

use glam::DVec3;
use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use sward_runtime::foliage::Plant;
use sward_runtime::*;

pub const LUSH: usize = 0;
pub const DIRT: usize = 1;

/// Hills with `lush` painted everywhere, and a `dirt` layer that is empty.
pub fn hills(rect: Rect, component_quads: u32) -> Terrain {
    let mut settings = TerrainSettings::default();
    (settings.component_quads, settings.detail, settings.height_range) = (component_quads, 2, [0.0, 64.0]);
    settings.layers = vec!["lush".into(), "dirt".into()];
    let samples = (rect.min[1]..=rect.max[1])
        .flat_map(|z| (rect.min[0]..=rect.max[0]).map(move |x| (f64::from(x), f64::from(z))));
    let heights: Vec<u16> =
        samples.map(|(x, z)| (20_000.0 + 4000.0 * (x * 0.1).sin() * (z * 0.08).cos()) as u16).collect();
    let mut terrain = Terrain::from_heights(Layout::new(settings).unwrap(), rect, &heights).unwrap();
    terrain.write_layer(LUSH, rect, &vec![230; rect.samples(2).iter().product()]).unwrap();
    terrain
}

pub fn meadow(tuft: Variety) -> Flora {
    let mut meadow = GrassType::new("meadow").with_layer("lush").with_variety(tuft);
    meadow.mask.minus.push(("dirt".into(), 1.0));
    Flora::new(7).with_grass(meadow)
}

/// Tufts of 1 to the m², seen to 40 m, on 8 × 8 components of 31 quads.
pub fn lawn() -> World {
    World::new(hills(Rect::new([0, 0], [248, 248]), 31), meadow(Variety::new("tuft").with_cull(30.0, 40.0)))
        .unwrap()
}

/// Every rule: tufts avoid shrubs, which avoid a mixed wood, which avoids rocks that are placed by hand.
pub fn wood_flora(tufts: f64) -> Flora {
    let mut tuft = Variety::new("tuft")
        .with_density(tufts)
        .with_cull(8.0, 12.0)
        .avoiding("shrub", 0.8)
        .avoiding("oak", 1.5);
    (tuft.placement.scale_by_mask, tuft.placement.mask_range, tuft.placement.random_tilt) =
        (0.5, [0.1, 1.0], 10.0);
    let mut shrub = Variety::new("shrub")
        .with_density(0.1)
        .with_cull(15.0, 20.0)
        .avoiding("oak", 2.0)
        .avoiding("birch", 1.0);
    (shrub.placement.sampler, shrub.placement.slope, shrub.placement.align) =
        (Sampler::Halton, Limits::new(0.0, 20.0, 5.0), 0.5);
    shrub.placement.scale = Scale::Upright { xz: [0.8, 1.5], y: [0.6, 1.0] };
    let tree = |name: &str, share: f32| {
        let mut tree = Variety::new(name)
            .with_placement(PlacementSettings::with_min_distance(4.0))
            .avoiding("rock", 3.0);
        (tree.lattice, tree.share, tree.cull, tree.essential) = (Some("wood".into()), share, None, true);
        (tree.placement.altitude, tree.placement.footprint, tree.placement.y_offset) =
            (Limits::new(16.0, 30.0, 1.0), 0.4, [-0.1, 0.0]);
        tree.with_bounds([[-1.0, 0.0, -1.0], [1.0, 6.0, 1.0]])
    };
    let mut wood = GrassType::new("wood")
        .with_layer("lush")
        .with_variety(tree("oak", 3.0))
        .with_variety(tree("birch", 1.0));
    wood.mask.noise = Some(Noise::new(12.0, 0.6));
    let heath = GrassType::new("heath").with_variety(shrub);
    meadow(tuft).with_grass(wood).with_grass(heath).with_foliage(Variety::new("rock").with_cull(20.0, 25.0))
}

/// [`wood_flora`] with every term of an expression, a path, rows and a chain of companions.
pub fn ruled_flora(tufts: f64) -> Flora {
    let road = Path::new([[-45.0, -30.0], [-12.0, -8.0], [3.0, 11.0], [20.0, 5.0], [70.0, 60.0]]).curved();
    let mut flora = wood_flora(tufts)
        .with_path("road", road)
        .with_mask("bank", "smooth(slope, 6, 16)")
        .with_mask("damp", "max(ramp(relief(4), 0.1, -0.1), blur(dirt, 3))");
    flora.grass[1].mask = MaskSettings::from_expression("lush * mix(noise(12), 1, ramp(facing(0), -1, 1))");

    let mut post =
        Variety::new("post").with_placement(PlacementSettings::on_path("road", 1.1)).with_cull(20.0, 30.0);
    (post.placement.offset, post.placement.yaw, post.placement.yaw_from) =
        (vec![-2.0, 2.0], Some([0.0; 2]), YawFrom::Path);
    let mut vine = Variety::new("vine")
        .with_placement(PlacementSettings::in_rows([1.0, 2.5], 30.0))
        .with_cull(20.0, 25.0);
    (vine.placement.yaw, vine.placement.yaw_from) = (Some([-10.0, 10.0]), YawFrom::Downhill);
    let small = |name: &str| Variety::new(name).with_density(0.5).with_cull(10.0, 14.0);
    let mushroom = small("mushroom").near("oak", 2.5, 1.5).near("rock", 3.0, 0.0);
    let reed = small("reed").avoiding("post", 1.0).avoiding("vine", 0.5);
    let grass = [
        GrassType::new("lines")
            .with_variety(post)
            .with_variety(small("snail").near("mushroom", 1.0, 0.5).near("post", 1.0, 0.0)),
        GrassType::new("vineyard")
            .with_mask("ramp(distance(road, 5), 3, 5) * min(1, uphill(bank, 3) + 0.3)")
            .with_variety(vine),
        GrassType::new("floor").with_mask("ramp(height, 30, 20)").with_variety(mushroom),
        GrassType::new("marsh").with_mask("ramp(distance(damp, 5), 5, 0)").with_variety(reed),
    ];
    grass.into_iter().fold(flora, Flora::with_grass)
}

/// [`wood`] with the [`ruled_flora`], and its path cleared.
pub fn ruled_wood(component_quads: u32) -> World {
    let mut world = wood(component_quads);
    world.set_flora(ruled_flora(0.5)).unwrap();
    clear_road(&mut world);
    world
}

pub fn clear_road(world: &mut World<impl TerrainSource>) {
    let road = Exclusion::along("road", &world.flora().paths["road"], 2.0, 1.0).unwrap();
    world.add_exclusion(road, &["oak", "birch", "shrub"]).unwrap();
}

/// Gives [`wood_flora`] a collider of each shape, two of which reach outside their bounds, and some cover.
pub fn solid(mut flora: Flora) -> Flora {
    let shapes = [
        ("tuft", None, 0.05),
        ("shrub", Some(Collider::Sphere { radius: 0.6, center: [0.9, 0.7, 0.0] }), 0.4),
        ("oak", Some(Collider::Cylinder { radius: 0.5, height: 5.0 }), 0.1),
        ("birch", Some(Collider::Cylinder { radius: 1.6, height: 8.0 }), 0.0),
        ("rock", Some(Collider::Box { min: [-0.4, -0.1, -0.2], max: [0.3, 0.8, 0.5] }), 1.0),
    ];
    for (name, collider, cover) in shapes {
        let variety = flora.variety_mut(name).unwrap();
        variety.collider = collider;
        variety.cover = cover;
    }
    flora
}

/// [`wood`], made [`solid`].
pub fn solid_wood(component_quads: u32) -> World {
    let mut world = wood(component_quads);
    world.set_flora(solid(world.flora().clone())).unwrap();
    world
}

pub fn change_variety(world: &mut World<impl TerrainSource>, name: &str, change: impl FnOnce(&mut Variety)) {
    let mut flora = world.flora().clone();
    change(flora.variety_mut(name).unwrap());
    world.set_flora(flora).unwrap();
}

pub fn circle(center: [f64; 2], radius: f64) -> Exclusion {
    Exclusion::new(Shape::Circle { center, radius }, 0.0).unwrap()
}

/// With rocks, a hole, a road and a mown patch.
pub fn wood(component_quads: u32) -> World {
    let mut world =
        World::new(hills(Rect::new([-50, -40], [75, 66]), component_quads), wood_flora(3.0)).unwrap();
    world.edit_terrain(|terrain| terrain.punch_holes(&Brush::new([20.0, -20.0], 4.0))).unwrap();
    world.edit_terrain(|terrain| terrain.paint(DIRT, &Brush::new([-20.0, 30.0], 15.0), 1.0)).unwrap();
    let road = Shape::Path { points: vec![[-60.0, 0.0], [10.0, 12.0], [80.0, 50.0]], width: 3.0 };
    world.add_exclusion(Exclusion::new(road, 2.0).unwrap(), &[]).unwrap();
    world.mow(&circle([31.0, 31.0], 6.0), &["tuft", "shrub"]).unwrap();
    world.edit_foliage(|foliage, _| {
        for i in 0..40 {
            let at = [f64::from(i * 37 % 125) - 50.0, f64::from(i * 53 % 106) - 40.0];
            foliage
                .place(
                    "rock",
                    Plant::new(at).with_yaw(i as f32 * 20.0).with_scale([1.0 + i as f32 / 10.0; 3]),
                )
                .unwrap();
        }
        foliage.place("rock", Plant::new([75.0, 66.0])).unwrap();
        foliage.place("rock", Plant::pinned([140.0, 50.0, -90.0])).unwrap();
    });
    world
}

pub fn bake_with(world: &World<impl TerrainSource>, change: impl FnOnce(&mut BakeSettings)) -> Vec<Batch> {
    let mut settings = BakeSettings::default();
    settings.threads = 1;
    change(&mut settings);
    world.bake(&settings).unwrap().map(Result::unwrap).collect()
}

pub fn bake(world: &World<impl TerrainSource>) -> Vec<Batch> {
    bake_with(world, |_| ())
}

pub type Plants = BTreeMap<(String, u64), (DVec3, Instance)>;

pub fn plants<'a>(batches: impl IntoIterator<Item = &'a Batch>) -> Plants {
    let mut plants = Plants::new();
    for batch in batches {
        for instance in batch.instances() {
            let name = (batch.variety().name.clone(), batch.plant_id(instance));
            assert!(
                plants.insert(name, (batch.position(instance).into(), *instance)).is_none(),
                "a plant is there twice"
            );
        }
    }
    plants
}

pub fn grown(world: &World<impl TerrainSource>) -> Plants {
    plants(&bake(world))
}

pub fn of<'a>(plants: &'a Plants, variety: &'a str) -> impl Iterator<Item = (u64, DVec3)> + 'a {
    plants.iter().filter(move |((name, _), _)| name == variety).map(|((_, id), (at, _))| (*id, *at))
}

/// A host's terrain, some of whose tiles are still loading.
#[derive(Clone)]
pub struct Streamed {
    pub terrain: Terrain,
    pub loading: RefCell<BTreeSet<[i32; 2]>>,
    pub asked: Cell<usize>,
    pub cancelled: RefCell<Vec<[i32; 2]>>,
}

impl Streamed {
    pub fn new(terrain: Terrain) -> Self {
        Self { terrain, loading: RefCell::default(), asked: Cell::new(0), cancelled: RefCell::default() }
    }
}

impl TerrainSource for Streamed {
    fn layout(&self) -> &Layout {
        self.terrain.layout()
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        self.asked.set(self.asked.get() + 1);
        if self.loading.borrow().contains(&tile) { TileState::Pending } else { self.terrain.tile(tile) }
    }

    fn extent(&self) -> Option<Rect> {
        TerrainSource::extent(&self.terrain)
    }

    fn cancel_tile(&self, tile: [i32; 2]) {
        self.cancelled.borrow_mut().push(tile);
    }
}

/// Flat and without end.
pub struct Endless(pub Layout);

impl TerrainSource for Endless {
    fn layout(&self) -> &Layout {
        &self.0
    }

    fn tile(&self, tile: [i32; 2]) -> TileState {
        let rect = self.0.tile_rect(tile);
        TileState::Ready(Tile::new(&self.0, rect, &vec![0; rect.samples(1).iter().product()]).unwrap())
    }
}

pub fn endless(variety: Variety) -> Result<World<Endless>, FloraError> {
    World::new(
        Endless(Layout::new(TerrainSettings::default()).unwrap()),
        Flora::new(1).with_grass(GrassType::new("all").with_variety(variety)),
    )
}
