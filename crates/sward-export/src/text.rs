//! Numbers and names in the text formats.

use std::collections::{HashMap, HashSet};

/// A count with its thousands set apart, for messages.
pub fn grouped(count: u64) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", grouped(count / 1000), count % 1000),
    }
}

pub fn push_integer(text: &mut Vec<u8>, value: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(value).as_bytes());
}

/// Appends a number with exactly `DECIMALS` decimals, never as a negative zero.
///
/// Rounding to a scaled integer is several times as fast as `{:.4}`, which is exact to the last bit.
pub fn push_fixed<const DECIMALS: usize>(text: &mut Vec<u8>, value: f64) {
    let unit = 10_u64.pow(DECIMALS as u32);
    let scaled = value.abs() * unit as f64 + 0.5;
    if !(..9e15).contains(&scaled) {
        return text.extend_from_slice(format!("{value:.DECIMALS$}").as_bytes());
    }
    let scaled = scaled as i64 as u64;
    if value < 0.0 && scaled != 0 {
        text.push(b'-');
    }
    push_integer(text, scaled / unit);
    // Adding the unit keeps the fraction's leading zeros, behind a 1 that becomes the point.
    let point = text.len();
    push_integer(text, scaled % unit + unit);
    text[point] = b'.';
}

/// Appends numbers to six decimals, without trailing zeros, each followed by a comma and a space.
pub fn push_list(text: &mut Vec<u8>, values: impl IntoIterator<Item: Into<f64>>) {
    for value in values {
        push_fixed::<6>(text, value.into());
        while text.pop_if(|last| *last == b'0').is_some() {}
        text.pop_if(|last| *last == b'.');
        text.extend_from_slice(SEPARATOR);
    }
}

/// What follows each item of a list while it is being built.
pub const SEPARATOR: &[u8] = b", ";

/// A list without the separator after its last item.
pub fn closed(list: &[u8]) -> &[u8] {
    list.strip_suffix(SEPARATOR).unwrap_or(list)
}

/// Numbers as [`push_list`] writes them, with commas only between them.
pub fn list(values: impl IntoIterator<Item: Into<f64>>) -> String {
    let mut text = Vec::new();
    push_list(&mut text, values);
    String::from_utf8_lossy(closed(&text)).into_owned()
}

/// A string in double quotes, with backslash escapes. `control` writes the rarer ASCII control characters.
pub fn quoted(string: &str, control: impl Fn(u8) -> String) -> String {
    let mut text = String::from('"');
    for character in string.chars() {
        match character {
            '"' | '\\' => text.extend(['\\', character]),
            '\n' => text.push_str("\\n"),
            _ if character.is_ascii_control() => text.push_str(&control(character as u8)),
            _ => text.push(character),
        }
    }
    text + "\""
}

/// A C identifier that is as like the name as can be.
pub fn identifier(name: &str) -> String {
    let stem: String = name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect();
    if stem.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return stem;
    }
    format!("variety_{}", stem.trim_start_matches('_'))
}

/// A distinct C identifier for each name, none of them `reserved`, for formats where names form paths.
pub fn identifiers<'a>(names: impl IntoIterator<Item = &'a str>, reserved: &str) -> Vec<String> {
    let mut taken = HashSet::from([reserved.to_owned()]);
    // The last number of each stem. Names in another script all have a few stems.
    let mut numbers = HashMap::new();
    let distinct = |name: &str| {
        let stem = identifier(name);
        let number = numbers.entry(stem.clone()).or_insert(1);
        let mut candidate = stem.clone();
        while !taken.insert(candidate.clone()) {
            *number += 1;
            candidate = format!("{stem}_{number}");
        }
        candidate
    };
    names.into_iter().map(distinct).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fixed_numbers_agree_with_the_standard_library() {
        for value in [0.0, 1.0, -1.0, 0.99996, 0.0003, -12.00714, 5_000_000.123_44, 1e13, -3e20] {
            let mut text = Vec::new();
            push_fixed::<4>(&mut text, value);
            assert_eq!(String::from_utf8(text).unwrap(), format!("{value:.4}"));
        }
    }

    #[test]
    fn lists_drop_only_the_zeros_that_say_nothing() {
        assert_eq!(list([100.0, 0.0, -1e-9, -0.25, 10.000_01]), "100, 0, 0, -0.25, 10.00001");
    }

    #[test]
    fn identifiers_are_distinct_and_never_paths() {
        let names = ["a/b", "a.b", "a_b_2", "9", "草", "", "Terrain"];
        let expected = ["a_b", "a_b_2", "a_b_2_2", "variety_9", "variety_", "variety__2", "Terrain_2"];
        assert_eq!(identifiers(names, "Terrain"), expected);
    }
}
