//! The numbers by which C knows a world's varieties. A name keeps its number through every change of the flora.

use crate::boundary::{Failure, In, Result, c_string};
use crate::{SwardStatus, SwardVariety};
use foldhash::HashMap;
use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ffi::CString;
use std::sync::Arc;
use sward_mesh::Mesh;
use sward_runtime::{Flora, Variety};

pub type Meshes = BTreeMap<String, Vec<Arc<Mesh>>>;

#[derive(Default)]
pub struct Varieties {
    known: Vec<Known>,
    numbers: HashMap<String, SwardVariety>,
}

/// A variety as the last flora that had it describes it.
pub struct Known {
    pub variety: Variety,
    pub is_in_flora: bool,
    pub name: CString,
    pub user: CString,
    pub meshes: Vec<Arc<Mesh>>,
}

impl Varieties {
    pub fn follow(&mut self, flora: &Flora, meshes: &Meshes) {
        self.known.iter_mut().for_each(|known| known.is_in_flora = false);
        for variety in flora.varieties() {
            let known = Known {
                variety: variety.clone(),
                is_in_flora: true,
                name: c_string(&variety.name),
                user: c_string(&variety.user.to_string()),
                meshes: meshes.get(&variety.name).cloned().unwrap_or_default(),
            };
            let next = self.known.len() as SwardVariety;
            match self.known.get_mut(*self.numbers.entry(variety.name.clone()).or_insert(next) as usize) {
                Some(old) => *old = known,
                None => self.known.push(known),
            }
        }
    }

    pub fn len(&self) -> usize {
        self.known.len()
    }

    pub fn get(&self, number: SwardVariety) -> Result<&Known> {
        self.known.get(number as usize).ok_or_else(|| {
            let message = format!("there is no variety {number}, since this world has {}", self.len());
            Failure::new(SwardStatus::SwardNotFound, message)
        })
    }

    pub fn find(&self, name: &str) -> Option<SwardVariety> {
        self.numbers.get(name).copied()
    }

    /// Of a name that the world itself gave.
    pub fn number(&self, name: &str) -> SwardVariety {
        self.numbers[name]
    }

    pub fn name(&self, number: SwardVariety) -> Result<&str> {
        Ok(&self.get(number)?.variety.name)
    }

    pub fn names(&self, numbers: In<SwardVariety>, count: usize) -> Result<SmallVec<[&str; 16]>> {
        numbers.slice(count, "varieties")?.iter().map(|number| self.name(*number)).collect()
    }

    pub fn meshes(&self) -> Meshes {
        let current = self.known.iter().filter(|known| known.is_in_flora);
        current.map(|known| (known.variety.name.clone(), known.meshes.clone())).collect()
    }
}
