//! The plants that the instancers draw, each written once in a class beside the root. Readers draw nothing in a class.
//!
//! The class holds the vertices of each shape. For each look it holds a plant, which refers to those and adds its
//! materials. A variety's prototype refers to its look's plant.

use std::collections::HashMap;
use std::io::{self, Write};

use sward_mesh::Part;

use super::mesh::Prim;
use crate::shapes::{Look, Shapes};
use crate::side_files::TextureFiles;
use crate::{Source, text};

const CLASS: &str = "/Meshes";

pub struct Prototypes {
    shapes: Shapes,
    textures: TextureFiles,
    /// Each look, with the name of its plant.
    plants: Vec<(Look, String)>,
    places: HashMap<Look, usize>,
}

impl Prototypes {
    pub fn new(source: &Source) -> Self {
        Self {
            shapes: Shapes::default(),
            textures: TextureFiles::new(source),
            plants: Vec::new(),
            places: HashMap::new(),
        }
    }

    /// The path of a variety's plant. The first variety of a look names it, by its own prim's `name`.
    pub fn path(&mut self, source: &Source, variety: usize, name: &str) -> io::Result<String> {
        let look = self.shapes.look(source, variety)?;
        let place = *self.places.entry(look).or_insert_with(|| {
            self.plants.push((look, name.into()));
            self.plants.len() - 1
        });
        Ok(format!("{CLASS}/Plants/{}", self.plants[place].1))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\nclass Scope \"{}\"\n{{", &CLASS[1..])?;
        for shape in 0..self.shapes.count() {
            for (index, part) in self.shapes.untinted(shape).parts().iter().enumerate() {
                Prim { parent: CLASS, name: &shared_name(shape, index), part }.write_shared(out)?;
            }
        }
        writeln!(out, "    def Scope \"Plants\"\n    {{")?;
        self.plants.iter().try_for_each(|(look, name)| self.plant(out, *look, name))?;
        writeln!(out, "    }}\n}}")
    }

    fn plant(&self, out: &mut dyn Write, look: Look, name: &str) -> io::Result<()> {
        writeln!(out, "        def Xform \"{name}\"\n        {{")?;
        let path = format!("{CLASS}/Plants/{name}");
        let tinted = self.shapes.tinted(look);
        for (index, (part, untinted)) in
            tinted.parts().iter().zip(self.shapes.untinted(look.shape).parts()).enumerate()
        {
            let shared = Prim { parent: CLASS, name: &shared_name(look.shape, index), part: untinted };
            let own = Prim { parent: &path, name: &format!("part_{index}"), part };
            own.write_reference(out, &shared, &material_name(name, part), &self.textures)?;
        }
        writeln!(out, "        }}")
    }
}

fn shared_name(shape: usize, part: usize) -> String {
    format!("mesh_{shape}_part_{part}")
}

/// Blender lists a file's materials by their names alone, so each says whose it is.
fn material_name(plant: &str, part: &Part) -> String {
    let own = Some(&*part.material().name).filter(|name| !name.is_empty()).unwrap_or("material");
    text::identifier(&format!("{plant}_{own}"))
}
