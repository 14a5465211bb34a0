//! Reads JavaScript's values, and names the one at fault. The generated glue would coerce them without a word.

use crate::{Mistake, Result};
use js_sys::{Array, Object, Reflect, Uint8Array};
use wasm_bindgen::prelude::*;

/// A value from the caller, with its name for messages.
pub struct Argument {
    pub value: JsValue,
    name: String,
}

impl Argument {
    pub fn new(name: &str, value: JsValue) -> Self {
        Self { value, name: name.into() }
    }

    /// `None` if it is left out or null.
    pub fn given(self) -> Option<Self> {
        (!self.value.is_null_or_undefined()).then_some(self)
    }

    pub fn fault(&self, problem: &str) -> Mistake {
        Mistake(format!("`{}` {problem}", self.name))
    }

    pub fn must_be(&self, what: &str) -> Mistake {
        let value = &self.value;
        let found = if value.is_object() {
            tag_of(value)
        } else {
            format!("{value:?}").trim_start_matches("JsValue(").trim_end_matches(')').into()
        };
        self.fault(&format!("must be {what}, but is {found}"))
    }

    pub fn number(&self) -> Result<f64> {
        self.value.as_f64().filter(|number| !number.is_nan()).ok_or_else(|| self.must_be("a number"))
    }

    pub fn single(&self) -> Result<f32> {
        Ok(self.number()? as f32)
    }

    pub fn whole<T: TryFrom<i64>>(&self) -> Result<T> {
        let number = self.value.as_f64().filter(|number| number.fract() == 0.0);
        let number = number.ok_or_else(|| self.must_be("a whole number"))?;
        T::try_from(number as i64).map_err(|_| self.fault(&format!("is out of range, at {number}")))
    }

    pub fn plant_id(&self) -> Result<u64> {
        u64::try_from(self.value.clone()).map_err(|_| self.must_be("a bigint of 64 bits with no sign"))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.must_be("true or false"))
    }

    pub fn text(&self) -> Result<String> {
        self.value.as_string().ok_or_else(|| self.must_be("a string"))
    }

    /// `class` is the name of `T`. `instanceof` would refuse an array from a frame or from a test runner's sandbox.
    pub fn typed_array<T: JsCast>(&self, class: &str) -> Option<&T> {
        (tag_of(&self.value) == format!("[object {class}]")).then(|| self.value.unchecked_ref())
    }

    pub fn byte_array(&self) -> Result<&Uint8Array> {
        self.typed_array("Uint8Array").ok_or_else(|| self.must_be("a Uint8Array"))
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        let array = self.byte_array()?;
        self.check_attached()?;
        Ok(array.to_vec())
    }

    /// Copying a typed array whose buffer was transferred would throw through Rust, and leave the world borrowed for good.
    pub fn check_attached(&self) -> Result<()> {
        touch(&self.value).map(drop).map_err(|_| self.fault("has lost its buffer, which was transferred"))
    }

    pub fn list<T>(&self, read: impl Fn(&Self) -> Result<T>) -> Result<Vec<T>> {
        let array: &Array = self.value.dyn_ref().ok_or_else(|| self.must_be("an array"))?;
        let item = |index| Self { value: array.get(index), name: format!("{}[{index}]", self.name) };
        (0..array.length()).map(|index| read(&item(index))).collect()
    }

    pub fn numbers<const N: usize>(&self) -> Result<[f64; N]> {
        self.list(Self::number)?.try_into().map_err(|_| self.fault(&format!("must have {N} numbers")))
    }

    pub fn finite<const N: usize>(&self) -> Result<[f64; N]> {
        let numbers = self.numbers()?;
        if numbers.iter().all(|it| it.is_finite()) { Ok(numbers) } else { Err(self.fault("must be finite")) }
    }

    pub fn whole_pair(&self) -> Result<[i32; 2]> {
        self.list(Self::whole)?.try_into().map_err(|_| self.fault("must have 2 numbers"))
    }

    /// An object's own keys.
    pub fn keys(&self) -> Result<Vec<String>> {
        if tag_of(&self.value) != "[object Object]" {
            return Err(self.must_be("an object"));
        }
        Ok(Object::keys(self.value.unchecked_ref::<Object>())
            .iter()
            .filter_map(|key| key.as_string())
            .collect())
    }

    pub fn field(&self, key: &str) -> Self {
        let value = Reflect::get(&self.value, &key.into()).unwrap_or_default();
        Self { value, name: format!("{}.{key}", self.name) }
    }

    /// The fields of an object that may have no others.
    pub fn fields<const N: usize>(&self, known: [&str; N]) -> Result<[Self; N]> {
        self.allow_only(&known)?;
        Ok(known.map(|key| self.field(key)))
    }

    pub fn allow_only(&self, known: &[&str]) -> Result<()> {
        match self.keys()?.iter().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(self.fault(&format!("has no key {key:?}; its keys are {}", known.join(", ")))),
            None => Ok(()),
        }
    }

    /// Changes a setting if the object has the key.
    pub fn set<T>(&self, key: &str, setting: &mut T, read: fn(&Self) -> Result<T>) -> Result<()> {
        if let Some(field) = self.field(key).given() {
            *setting = read(&field)?;
        }
        Ok(())
    }
}

#[wasm_bindgen]
extern "C" {
    /// Such as `[object Float32Array]`.
    #[wasm_bindgen(js_namespace = ["Object", "prototype", "toString"], js_name = call)]
    fn tag_of(value: &JsValue) -> String;

    /// It throws if a typed array's buffer is detached. Node 20 has no `ArrayBuffer.prototype.detached`.
    #[wasm_bindgen(catch, js_namespace = ["Uint8Array", "prototype", "keys"], js_name = call)]
    fn touch(array: &JsValue) -> std::result::Result<JsValue, JsValue>;
}

/// A list of varieties that may be left out.
pub struct Varieties(pub Vec<String>);

impl Varieties {
    pub fn read(value: JsValue) -> Result<Self> {
        let given = Argument::new("varieties", value).given();
        Ok(Self(given.map_or(Ok(Vec::new()), |names| names.list(Argument::text))?))
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }
}
