//! Tables of named figures, as text or as JSON.

/// A name, what was measured, and the target if there is one.
pub type Figure<Name = &'static str> = (Name, f64, &'static str);

/// Each table comes with a line that says what it is about.
pub fn print(tables: &[(&str, Vec<Figure<impl AsRef<str>>>)], as_json: bool) {
    if as_json {
        let number = |value: f64| if value.fract() == 0.0 { (value as u64).into() } else { value.into() };
        let figures = tables.iter().flat_map(|(_, figures)| figures);
        let object = figures.map(|(key, value, _)| (key.as_ref().to_owned(), number(*value))).collect();
        println!("{}", serde_json::Value::Object(object));
        return;
    }
    println!("{}", crate::machine::describe());
    for (about, figures) in tables {
        println!("\n{about}\n\n{:32} {:>12}  target", "", "measured");
        for (key, value, target) in figures {
            println!("{:32} {value:12.*}  {target}", key.as_ref(), if value.fract() == 0.0 { 0 } else { 3 });
        }
    }
}

/// The value that this share of them do not exceed.
pub fn percentile(values: &mut [f64], share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).ceil() as usize]
}
