//! Makes JavaScript's plain objects and arrays.

use js_sys::{Array, Object, Reflect};
use wasm_bindgen::JsValue;

pub fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        Reflect::set(&object, &(*key).into(), value).expect("a new object takes any key");
    }
    object.into()
}

pub fn array<T: Into<JsValue>>(items: impl IntoIterator<Item = T>) -> JsValue {
    items.into_iter().map(Into::<JsValue>::into).collect::<Array>().into()
}
