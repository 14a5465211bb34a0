//! The names that an expression can use, and what to say when it uses another.

use super::node::Value;
use super::token::is_word;
use super::{MaskNames, Mistake, Result, terms};

/// Where an expression is written.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub names: &'a MaskNames,
    /// The mask or the grass type, whose name keys the noise.
    pub owner: &'a str,
    pub text: &'a str,
}

impl Scope<'_> {
    pub fn is_path(self, word: &str) -> bool {
        self.names.paths.contains(word) && !terms::is_reserved(word)
    }

    /// The value of a word that no bracket follows.
    pub fn value(self, word: &str, at: usize) -> Result<Value> {
        let layout = &self.names.layout;
        let problem = match layout.layer(word) {
            _ if let Some(value) = terms::plain(word, layout) => return Ok(value),
            layer if let Some(usage) = terms::usage(word) => {
                let help = layer.map(|_| format!(", and the layer is `layer({word:?})`")).unwrap_or_default();
                format!("`{word}` is written `{usage}`{help}")
            }
            Some(layer) => return Ok(terms::layer_value(layer)),
            _ if let Some(mask) = self.names.masks.get(word) => return Ok(mask.clone()),
            _ if self.is_path(word) => only_in_distance(word),
            _ => format!("unknown name `{word}`{}", self.nearest_name(word, at)),
        };
        Err(Mistake::new(at, problem))
    }

    /// The end of a message about an unknown word, with the nearest name as it must be written.
    fn nearest_name(self, word: &str, at: usize) -> String {
        let goes_on = |name: &&str| name.len() > word.len() && self.text[at..].starts_with(name);
        let unquoted = self.names.all().filter(goes_on).max_by_key(|name| name.len());
        let known = terms::words().map(|word| -> &str { word }).chain(self.names.all());
        let written = unquoted.or_else(|| nearest(word, known)).map(|name| match is_word(name) {
            true => name.to_owned(),
            false if self.names.paths.contains(name) => format!("{name:?}"),
            false => format!("layer({name:?})"),
        });
        help(written.as_deref())
    }

    /// The metres between layer samples.
    pub fn spacing(self) -> [f64; 2] {
        let settings = self.names.layout.settings();
        settings.spacing.map(|metres| metres / f64::from(settings.detail))
    }

    /// How many samples lie within so many metres, along x and z.
    pub fn samples_within(self, metres: f64) -> [i32; 2] {
        self.spacing().map(|spacing| (metres / spacing + 1e-9) as i32)
    }
}

pub(super) fn only_in_distance(path: &str) -> String {
    format!("`{path}` is a path, which has no value; write `distance({path}, most)`")
}

/// The known word that `word` most resembles.
pub(super) fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let start = |word: &str| word.chars().take(100).collect::<String>().to_lowercase();
    let word = start(word);
    let likeness = |known: &str| {
        strsim::normalized_damerau_levenshtein(&word, known) + strsim::jaro_winkler(&word, known)
    };
    let best = known.map(|known| (likeness(&start(known)), known)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.map(|(_, name)| name)
}

/// The end of a message about an unknown word.
pub(super) fn help(nearest: Option<&str>) -> String {
    nearest.map_or(String::new(), |name| format!("; the nearest is `{name}`"))
}
