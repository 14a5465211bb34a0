//! Expressions that are wrong, damaged or too large.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sward_grassmap::{Mask, MaskError, MaskNames, MaskSettings};
use sward_terrain::Layout;

use crate::expressions::{hills, whole};

fn layout() -> Layout {
    static LAYOUT: std::sync::LazyLock<Layout> =
        std::sync::LazyLock::new(|| hills(1, [1.0; 2]).layout().clone());
    LAYOUT.clone()
}

fn parse(text: &str) -> Result<Mask, MaskError> {
    let names = MaskNames::new(&layout(), 1, [("shade", "facing(0)")], ["road"])?;
    Mask::with_names(&MaskSettings::from_expression(text), &names, "meadow")
}

#[test]
fn a_mistake_gets_its_line_its_column_and_its_cause() {
    let cases = [
        ("wood * shdae", "line 1, column 8: unknown name `shdae`; the nearest is `shade`"),
        ("wood *\n  rmap(slope, 1, 2)", "line 2, column 3: unknown term `rmap`; the nearest is `ramp`"),
        ("layer('dry gras')", "column 7: unknown layer \"dry gras\"; the nearest is `dry grass`"),
        ("1 - dry grass", "column 5: unknown name `dry`; the nearest is `layer(\"dry grass\")`"),
        ("dry_grass", "unknown name `dry_grass`; the nearest is `layer(\"dry grass\")`"),
        ("distance('raod', 5)", "column 10: unknown path \"raod\"; the nearest is `road`"),
        ("distance('dry grass', 5)", "write `layer(\"dry grass\")`"),
        ("wood / shade", "column 6: `/` needs a constant"),
        ("wood / (2 - 2)", "column 6: this divides by zero"),
        ("ramp(wood, shade, 1)", "column 12: in `ramp(v, a, b)`, this must be a constant"),
        ("ramp(wood, 1, 1)", "a and b must differ"),
        ("blur(wood)", "column 1: this has 1 value, but is written `blur(v, r)`"),
        ("blur(wood, -1)", "must not be negative"),
        ("wood * road", "column 8: `road` is a path"),
        ("(wood", "column 6: expected an operator or `)`, but found the end"),
        ("wood shade", "column 6: expected an operator or the end, but found `shade`"),
        ("slope > 30", "a threshold is a ramp"),
        ("noise(1)", "two layer samples"),
        ("noise(9, 0.5)", "whole number"),
        ("slope(3)", "takes no brackets"),
        ("1e999", "not a finite number"),
        ("", "expected a number, a name or `(`"),
    ];
    for (text, expected) in cases {
        let message = parse(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?}: {message}");
    }
}

#[test]
fn each_limit_is_met_and_one_more_is_refused() {
    type OfSize = fn(usize) -> String;
    let texts: [(OfSize, usize, &str); 4] = [
        (|n| format!("{}1", " ".repeat(n - 1)), 10_000, "at most 10000 characters"),
        (|n| format!("{}1{}", "(".repeat(n), ")".repeat(n)), 64, "at most 64 deep"),
        (|n| format!("wood{}", "*wood".repeat(n)), 512, "at most 512 long"),
        (|n| format!("blur(distance(wood, 1000), {})", n - 1000), 1024, "the limit is 1024"),
    ];
    for (text, limit, expected) in texts {
        assert!(parse(&text(limit)).is_ok(), "{expected}");
        assert!(parse(&text(limit + 1)).unwrap_err().to_string().contains(expected));
    }
    assert!(parse("height * 1e9 * height * 1e9").unwrap_err().to_string().contains("limit for any value"));
}

#[test]
fn names_that_clash_or_go_round_are_refused() {
    let refusal = |masks: &[(&str, &str)]| {
        MaskNames::new(&layout(), 1, masks.to_vec(), ["road"]).unwrap_err().to_string()
    };
    assert!(refusal(&[("a", "b"), ("b", "1 - c"), ("c", "wood * b")]).ends_with("cycle: b uses c uses b"));
    assert!(refusal(&[("wood", "1")]).contains("is a layer's too"));
    assert!(refusal(&[("road", "1")]).contains("is a path's too"));
    assert!(refusal(&[("slope", "1")]).contains("not a term"));
    assert!(refusal(&[("a", "forrest"), ("forest", "1")]).ends_with("the nearest is `forest`"));
}

#[test]
fn a_name_may_have_marks_and_a_minus_may_be_typeset() {
    for name in ["fore\u{302}t", "वृक्ष", "森"] {
        let names = MaskNames::new(&layout(), 1, [(name, "wood")], []).unwrap();
        let mask = |text: &str| Mask::with_names(&MaskSettings::from_expression(text), &names, "").unwrap();
        assert_eq!(mask(&format!("1 – {name} − rare")), mask("1 - wood - rare"));
    }
}

#[test]
fn an_expression_does_not_go_with_the_plain_settings() {
    let mut settings = MaskSettings::from_expression("wood");
    settings.times.push("wood".into());
    assert_eq!(Mask::new(&settings, &layout(), 1, "").unwrap_err().field(), "mask");
}

#[test]
fn masks_that_each_use_the_last_twice_take_no_time_by_a_power_of_their_number() {
    let terrain = hills(1, [1.0; 2]);
    let texts: Vec<_> = (1..=100).map(|i| (format!("m{i}"), format!("(m{0} + m{0}) / 2", i - 1))).collect();
    let masks = texts.iter().map(|(name, text)| (name.as_str(), text.as_str())).chain([("m0", "wood")]);
    let names = MaskNames::new(terrain.layout(), 1, masks, []).unwrap();
    assert_eq!(whole(&terrain, &names.mask("m100").unwrap()), whole(&terrain, &names.mask("wood").unwrap()));
}

const PIECES: [&str; 32] = [
    "wood",
    "shade",
    "road",
    "height",
    "slope",
    "ramp(",
    "smooth(",
    "mix(",
    "min(",
    "max(",
    "blur(",
    "relief(",
    "noise(",
    "facing(",
    "distance(",
    "uphill(",
    "layer(",
    "'rare'",
    "\"",
    "(",
    ")",
    ")",
    ",",
    ",",
    "+",
    "-",
    "*",
    "/",
    "0",
    "3",
    "1e17",
    "é\n",
];

fn expressions() -> impl Strategy<Value = String> {
    let leaves = [
        "wood",
        "shade",
        "height",
        "slope",
        "noise(5, 1)",
        "relief(2)",
        "distance(road, 4)",
        "0.5",
        "0",
        "1e-9",
        "1e9",
    ];
    let forms = [
        "(A + B)",
        "A - B",
        "A * B",
        "min(A, B)",
        "mix(A, B, A)",
        "smooth(A, 3, -1)",
        "blur(A, 2)",
        "distance(A, 3)",
        "uphill(A, 2)",
    ];
    prop::sample::select(leaves.to_vec()).prop_map(String::from).prop_recursive(3, 8, 2, move |inner| {
        (prop::sample::select(forms.to_vec()), inner.clone(), inner)
            .prop_map(|(form, a, b)| form.replace('A', &a).replace('B', &b))
    })
}

/// Either it draws, or its mistake lies in the text.
fn assert_is_handled(text: &str) {
    static TERRAIN: std::sync::LazyLock<sward_terrain::Terrain> =
        std::sync::LazyLock::new(|| hills(1, [1.0; 2]));
    match parse(text) {
        Ok(mask) => assert_eq!(whole(&TERRAIN, &mask).len(), 45 * 36),
        Err(MaskError::Expression { offset, line, .. }) => {
            assert_eq!(text[..offset].matches('\n').count() + 1, line)
        }
        Err(error) => panic!("{error}"),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn random_text_is_drawn_or_refused(pieces in prop::collection::vec(prop::sample::select(PIECES.to_vec()), 0..9), any: String) {
        assert_is_handled(&pieces.concat());
        assert_is_handled(&any);
    }

    #[test]
    fn damaged_text_is_drawn_or_refused(text in expressions(), at: prop::sample::Index, cut in 0..4usize, piece in prop::sample::select(PIECES.to_vec())) {
        assert_is_handled(&text);
        let at = at.index(text.len());
        assert_is_handled(&format!("{}{piece}{}", &text[..at], &text[(at + cut).min(text.len())..]));
    }
}
