//! Rescues the comments of keys and values that a save removes or replaces.

use toml_edit::{Decor, Item, RawString, Table, Value};

/// Comments as whole lines, in the order that they were found in.
#[derive(Default)]
pub struct Comments(String);

impl Comments {
    /// Those above, beside and inside a key of `table`.
    pub fn of_key(table: &Table, key: &str) -> Self {
        let mut comments = Self::default();
        comments.add_key(table, key);
        comments
    }

    /// Those between a value's brackets.
    pub fn inside(value: &Value) -> Self {
        let mut comments = Self::default();
        comments.add_inside(value);
        comments
    }

    /// Takes those between a value's brackets out of it.
    pub fn strip(value: &mut Value) {
        if Self::inside(value).0.is_empty() {
            return;
        }
        match value {
            Value::Array(array) => {
                array.iter_mut().for_each(Self::strip);
                array.fmt();
            }
            Value::InlineTable(table) => {
                table.iter_mut().for_each(|(_, member)| Self::strip(member));
                table.fmt();
                table.set_trailing("");
            }
            _ => {}
        }
    }

    /// Puts them directly above a key that holds a value.
    pub fn put_above(self, table: &mut Table, key: &str) {
        if let Some(mut key) = table.key_mut(key).filter(|_| !self.0.is_empty()) {
            let decor = key.leaf_decor_mut();
            let prefix = text(decor.prefix());
            let (lines, indent) = prefix.split_at(prefix.rfind('\n').map_or(0, |end| end + 1));
            decor.set_prefix(format!("{lines}{}{indent}", self.0));
        }
    }

    /// Puts them where a key stood that had `index` keys before it.
    pub fn put_at(self, table: &mut Table, index: usize) {
        if self.0.is_empty() {
            return;
        }
        let next = table.iter_mut().skip(index).find(|(_, item)| item.is_value());
        if let Some((mut key, _)) = next {
            let decor = key.leaf_decor_mut();
            return decor.set_prefix(self.0 + text(decor.prefix()));
        }
        let append = |decor: &mut Decor| {
            decor.set_suffix(format!("{}\n{}", text(decor.suffix()), self.0.trim_end()));
        };
        if let Some(last) = table.iter_mut().filter_map(|(_, item)| item.as_value_mut()).last() {
            return append(last.decor_mut());
        }
        // Only the header is left to hold them, so it must show.
        table.set_implicit(false);
        table.set_dotted(false);
        append(table.decor_mut());
    }

    fn add_key(&mut self, table: &Table, key: &str) {
        let Some((key, item)) = table.get_key_value(key) else { return };
        self.add(key.leaf_decor().prefix());
        match item {
            Item::None => {}
            Item::Value(value) => self.add_value(value),
            Item::Table(table) => self.add_table(table),
            Item::ArrayOfTables(tables) => tables.iter().for_each(|table| self.add_table(table)),
        }
    }

    fn add_table(&mut self, table: &Table) {
        self.add(table.decor().prefix());
        self.add(table.decor().suffix());
        table.iter().for_each(|(key, _)| self.add_key(table, key));
    }

    fn add_value(&mut self, value: &Value) {
        self.add(value.decor().prefix());
        self.add_inside(value);
        self.add(value.decor().suffix());
    }

    fn add_inside(&mut self, value: &Value) {
        match value {
            Value::Array(array) => {
                array.iter().for_each(|member| self.add_value(member));
                self.add(Some(array.trailing()));
            }
            Value::InlineTable(table) => {
                for (key, member) in table {
                    self.add(table.key(key).and_then(|key| key.leaf_decor().prefix()));
                    self.add_value(member);
                }
                self.add(Some(table.trailing()));
            }
            _ => {}
        }
    }

    /// `between` holds only white space and comments.
    fn add(&mut self, between: Option<&RawString>) {
        for comment in text(between).lines().map(str::trim).filter(|line| !line.is_empty()) {
            self.0.extend([comment, "\n"]);
        }
    }
}

fn text(raw: Option<&RawString>) -> &str {
    raw.and_then(RawString::as_str).unwrap_or_default()
}
