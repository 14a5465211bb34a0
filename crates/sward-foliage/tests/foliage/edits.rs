//! Random histories, beside a model that keeps a whole copy for each stroke.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use sward_foliage::{Foliage, FoliageError, Plant, Snapshot};

use crate::seeded;

const VARIETIES: [&str; 2] = ["fern", "oak"];

type Plants = BTreeMap<u32, (&'static str, Plant)>;

#[derive(Clone, Debug)]
enum Step {
    /// A row of so many plants, which can overfill a run of the storage.
    Place(usize, [f64; 2], u32),
    Move(u32, [f64; 2]),
    Turn(u32),
    Remove(u32),
    Begin,
    End,
    Undo,
    Redo,
    Snapshot([f64; 2], [f64; 2]),
    TakeChanges,
}

fn step() -> impl Strategy<Value = Step> {
    // Whole numbers, so that plants often stand on the edges of buckets and snapshots.
    let point = || [-5..5, -5..5].prop_map(|point: [i32; 2]| point.map(|at| f64::from(at) * 16.0));
    prop_oneof![
        4 => (0..2usize, point(), prop_oneof![9 => 1..4u32, 1 => 200..600u32]).prop_map(|(variety, at, count)| Step::Place(variety, at, count)),
        3 => (any::<u32>(), point()).prop_map(|(pick, to)| Step::Move(pick, to)),
        1 => any::<u32>().prop_map(Step::Turn),
        2 => any::<u32>().prop_map(Step::Remove),
        1 => Just(Step::Begin),
        1 => Just(Step::End),
        3 => Just(Step::Undo),
        2 => Just(Step::Redo),
        2 => (point(), point()).prop_map(|(min, max)| Step::Snapshot(min, max.map(|at| at + 48.0))),
        1 => Just(Step::TakeChanges),
    ]
}

#[derive(Default)]
struct Model {
    plants: Plants,
    next_id: u32,
    undo: Vec<Plants>,
    redo: Vec<Plants>,
    /// Whether the open stroke has an edit yet.
    stroke: Option<bool>,
}

impl Model {
    fn set(&mut self, id: u32, plant: Option<(&'static str, Plant)>) {
        if self.plants.get(&id) == plant.as_ref() {
            return;
        }
        if self.stroke != Some(true) {
            self.undo.push(self.plants.clone());
        }
        self.stroke = self.stroke.map(|_| true);
        self.redo.clear();
        match plant {
            Some(plant) => self.plants.insert(id, plant),
            None => self.plants.remove(&id),
        };
    }

    fn travel(&mut self, back: bool) -> bool {
        self.stroke = None;
        let (from, to) =
            if back { (&mut self.undo, &mut self.redo) } else { (&mut self.redo, &mut self.undo) };
        from.pop().map(|plants| to.push(std::mem::replace(&mut self.plants, plants))).is_some()
    }

    fn update(&mut self, id: u32, new: impl Fn(Plant) -> Plant) -> Result<(), FoliageError> {
        let &(variety, plant) = self.plants.get(&id).ok_or(FoliageError::NoSuchPlant(id))?;
        self.set(id, Some((variety, new(plant))));
        Ok(())
    }
}

fn listed(snapshot: &Snapshot) -> Vec<(u32, Plant)> {
    snapshot.iter().map(|(id, plant)| (id, *plant)).collect()
}

fn assert_matches(foliage: &Foliage, model: &Model) {
    assert!(foliage.iter().eq(model.plants.iter().map(|(&id, (variety, plant))| (id, *variety, plant))));
    assert_eq!((foliage.can_undo(), foliage.can_redo()), (!model.undo.is_empty(), !model.redo.is_empty()));
    for name in VARIETIES {
        let places: Vec<_> =
            model.plants.values().filter(|plant| plant.0 == name).map(|plant| plant.1.position()).collect();
        assert_eq!(foliage.len(name), places.len());
        assert_eq!(foliage.varieties().any(|variety| variety == name), !places.is_empty());
        assert_eq!(foliage.bounds(name).is_some(), !places.is_empty());
        if let Some([min, max]) = foliage.bounds(name) {
            assert!(places.iter().all(|at| (0..2).all(|axis| (min[axis]..=max[axis]).contains(&at[axis]))));
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn edits_undo_snapshots_and_changes_match_the_model(steps in vec(step(), 1..60)) {
        let (mut foliage, mut model) = (Foliage::default(), Model::default());
        let (mut reported, mut held) = (Plants::new(), Vec::new());
        for step in steps {
            let pick = |pick: u32| pick % (model.next_id + 1);
            match step {
                Step::Place(variety, [x, z], count) => {
                    if count > 3 {
                        foliage.begin_stroke();
                        model.stroke = Some(false);
                    }
                    for plant in (0..count).map(|along| Plant::new([x + f64::from(along) / 64.0, z])) {
                        prop_assert_eq!(foliage.place(VARIETIES[variety], plant), Ok(model.next_id));
                        model.set(model.next_id, Some((VARIETIES[variety], plant)));
                        model.next_id += 1;
                    }
                }
                Step::Move(id, to) => {
                    let id = pick(id);
                    prop_assert_eq!(foliage.move_to(id, to), model.update(id, |plant| plant.with_position(to)));
                }
                Step::Turn(id) => {
                    let id = pick(id);
                    let turned = foliage.get(id).map_or(Plant::new([0.0; 2]), |(_, plant)| plant.with_yaw(30.0));
                    prop_assert_eq!(foliage.replace(id, turned), model.update(id, |_| turned));
                }
                Step::Remove(id) => {
                    let id = pick(id);
                    prop_assert_eq!(foliage.remove(id), model.plants.get(&id).map(|plant| plant.1));
                    model.set(id, None);
                }
                Step::Begin => {
                    foliage.begin_stroke();
                    model.stroke = Some(false);
                }
                Step::End => prop_assert_eq!(foliage.end_stroke(), model.stroke.take() == Some(true)),
                Step::Undo => prop_assert_eq!(foliage.undo(), model.travel(true)),
                Step::Redo => prop_assert_eq!(foliage.redo(), model.travel(false)),
                Step::Snapshot(min, max) => {
                    let inside = |plant: &Plant| (0..2).all(|axis| min[axis] <= plant.position()[axis] && plant.position()[axis] < max[axis]);
                    let oaks = model.plants.iter().filter(|(_, (variety, plant))| *variety == "oak" && inside(plant));
                    let snapshot = foliage.snapshot("oak", min, max);
                    // A reloaded set has the same plants by another history.
                    let reloaded = Foliage::from_bytes(&foliage.to_bytes()).unwrap();
                    prop_assert_eq!(listed(&snapshot), listed(&reloaded.snapshot("oak", min, max)));
                    held.push((snapshot, oaks.map(|(&id, &(_, plant))| (id, plant)).collect::<Vec<_>>()));
                }
                Step::TakeChanges => {
                    let changes = foliage.take_changes();
                    for (one, other) in [(&reported, &model.plants), (&model.plants, &reported)] {
                        for (_, (variety, plant)) in one.iter().filter(|(id, plant)| other.get(id) != Some(plant)) {
                            prop_assert!(changes.contains(&((*variety).into(), plant.position())));
                        }
                    }
                    prop_assert!(changes.len() <= reported.len() + model.plants.len());
                    prop_assert_eq!(foliage.take_changes(), []);
                    reported = model.plants.clone();
                }
            }
            assert_matches(&foliage, &model);
        }
        for (snapshot, expected) in held {
            let mut plants = listed(&snapshot);
            plants.sort_by_key(|&(id, _)| id);
            prop_assert_eq!(plants, expected);
        }
    }
}

#[test]
fn a_dragged_plant_reports_only_where_it_was_and_where_it_is() {
    let mut foliage = Foliage::default();
    let ids = [0.0, 500.0].map(|z| foliage.place("oak", Plant::new([0.0, z])).unwrap());
    assert_eq!(foliage.take_changes().len(), 2);
    for x in 1..=5000 {
        foliage.move_to(ids[0], [f64::from(x), 0.0]).unwrap();
    }
    assert_eq!(foliage.take_changes(), [("oak".into(), [0.0, 0.0]), ("oak".into(), [5000.0, 0.0])]);
    assert_eq!(std::iter::from_fn(|| foliage.undo().then_some(())).count(), Foliage::MAX_UNDO);
}

#[test]
fn a_snapshot_of_everything_finds_plants_at_the_ends_of_the_world() {
    let mut foliage = Foliage::default();
    for position in [[-1e10, 1e10], [1e10, -1e10], [0.0, 0.0]] {
        foliage.place("oak", Plant::new(position)).unwrap();
    }
    let everything = foliage.snapshot("oak", [f64::NEG_INFINITY; 2], [f64::INFINITY; 2]);
    assert_eq!(std::thread::spawn(move || everything.iter().count()).join().unwrap(), 3);
    assert!(foliage.snapshot("oak", [f64::NAN; 2], [1.0; 2]).is_empty());
    assert!(foliage.snapshot("elm", [-1.0; 2], [1.0; 2]).is_empty());
}

#[test]
fn a_bad_plant_is_refused_by_its_field() {
    let (mut foliage, good) = (Foliage::default(), Plant::new([0.0; 2]));
    let id = foliage.place("oak", good).unwrap();
    for (field, plant) in [
        ("position", Plant::new([f64::NAN, 0.0])),
        ("position", Plant::new([0.0, 1e11])),
        ("height", good.with_height(f64::INFINITY)),
        ("rotation", good.with_rotation([0.0; 4])),
        ("rotation", good.with_yaw(f32::NAN)),
        ("scale", good.with_scale([1.0, -1.0, 1.0])),
        ("align", good.with_align(2.0)),
        ("footprint", good.with_footprint(-1.0)),
    ] {
        assert_eq!(foliage.place("oak", plant).unwrap_err().field(), Some(field));
        assert_eq!(foliage.replace(id, plant).unwrap_err().field(), Some(field));
    }
    assert_eq!(foliage.place("", good).unwrap_err().field(), Some("variety"));
    assert!(foliage.iter().eq([(id, "oak", &good)]));
}

#[test]
fn renaming_or_removing_a_variety_is_one_stroke_and_keeps_the_ids() {
    let mut foliage = Foliage::default();
    let ids = ["oak", "fern", "oak"].map(|variety| foliage.place(variety, Plant::new([1.0, 2.0])).unwrap());
    let before = foliage.clone();
    let varieties = |foliage: &Foliage| ids.map(|id| foliage.get(id).map(|(variety, _)| variety.to_owned()));
    foliage.rename_variety("oak", "elm").unwrap();
    assert_eq!(varieties(&foliage), ["elm", "fern", "elm"].map(|name| Some(name.to_owned())));
    foliage.remove_variety("elm");
    assert_eq!(varieties(&foliage), [None, Some("fern".to_owned()), None]);
    assert!(foliage.undo() && foliage.undo() && foliage == before);
    assert_eq!((foliage.len("oak"), foliage.len("elm")), (2, 0));
}
