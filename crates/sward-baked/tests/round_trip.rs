//! Whatever is written can be read.

use serde_json::{Value, json};
use sward_baked::hism::Tree;
use sward_baked::{BakedError, BakedHeader, BakedReader, BakedVariety, BakedWriter};

fn with_user(user: Value) -> BakedHeader {
    let mut variety = BakedVariety::new("tuft");
    variety.user = user;
    BakedHeader::new(u64::MAX, vec![variety])
}

fn read_back(header: &BakedHeader) -> BakedHeader {
    let mut file = Vec::new();
    BakedWriter::start(&mut file, header).unwrap();
    BakedReader::new(&file[..]).unwrap().header().clone()
}

/// Reads a file of version 1 whose header is this text.
fn read_json(json: &str) -> Result<BakedHeader, BakedError> {
    let sealed = |record: Vec<u8>| [&record[..], &crc32fast::hash(&record).to_le_bytes()].concat();
    let start = sealed(b"\x89SWARD\r\n\x01\0\0\0".to_vec());
    let chunk = [*b"HEAD", (json.len() as u32).to_le_bytes(), crc32fast::hash(json.as_bytes()).to_le_bytes()];
    let file = [start, sealed(chunk.concat()), json.into()].concat();
    BakedReader::new(&file[..]).map(|reader| reader.header().clone())
}

fn json_with_user(user: &str) -> String {
    serde_json::to_string(&with_user("USER".into())).unwrap().replace("\"USER\"", user)
}

#[test]
fn deep_user_values_come_back_equal() {
    for depth in [124, 125, 140, 1000] {
        let nest = |inner, level| match level % 2 {
            0 => Value::Array(vec![inner]),
            _ => Value::Object([("key".into(), inner)].into_iter().collect()),
        };
        let header = with_user((0..depth).fold(json!(7), nest));
        assert!(read_back(&header) == header, "at a depth of {depth}");
    }
}

#[test]
fn what_lies_deeper_than_a_thousand_levels_comes_back_as_its_json() {
    let nested = |depth: usize| format!("{}\"]\"{}", "[".repeat(depth), "]".repeat(depth));
    let header = read_json(&json_with_user(&nested(1_000_000))).unwrap();
    let innermost = (0..1000).fold(&header.varieties[0].user, |value, _| &value[0]);
    assert!(innermost.as_str() == Some(&nested(999_000)));
}

#[test]
fn awkward_user_values_come_back_equal() {
    let header = with_user(json!([
        { "$serde_json::private::RawValue": "not JSON" },
        { "$serde_json::private::Number": "1" },
        { "": "", "a\"]},:\\": [[], {}, null, true, false, "1.5", "[\u{0}🌿"] },
        [u64::MAX, i64::MIN, 1.0, f64::MAX, 5e-324],
    ]));
    assert_eq!(read_back(&header), header);
}

#[test]
fn floats_come_back_with_their_last_digit() {
    let floats: Vec<f64> = (1..2000).map(|number| 1.0 / f64::from(number)).collect();
    let mut header = with_user(json!(floats));
    header.region = Some([0.929_822_574_106_132_9, 0.0, 10.0, 10.0]);
    assert!(read_back(&header) == header);
}

#[test]
fn a_region_with_open_sides_comes_back_open() {
    let mut header = with_user(Value::Null);
    header.region = Some([f64::NEG_INFINITY, 2.0, 30.0, f64::INFINITY]);
    assert_eq!(read_back(&header), header);
}

#[test]
fn a_header_with_spaces_and_unknown_keys_is_read() {
    let header = with_user(json!({ "color": [1, 0.5, -0.0] }));
    let pretty =
        serde_json::to_string_pretty(&header).unwrap().replacen('{', " { \"later\" : [ { } , 1 ] ,", 1);
    assert_eq!(read_json(&pretty).unwrap(), header);
}

#[test]
fn a_header_that_is_not_ours_is_damaged() {
    let unclosed = "[".repeat(1_000_000);
    let users = ["[1 2]", "{1:2}", "[}", "1e999", "\"\\ud800\"", &unclosed].map(json_with_user);
    for json in users.iter().map(String::as_str).chain(["", "[]", "{}", r#"{"seed":1,"varieties":[7]}"#]) {
        assert!(matches!(read_json(json), Err(BakedError::Damaged { .. })), "{json:.200}");
    }
}

#[test]
fn a_header_that_could_not_be_read_is_refused_with_nothing_written() {
    let faults: [fn(&mut BakedHeader); 7] = [
        |header| header.varieties[0].lod = vec![f32::INFINITY],
        |header| header.varieties[0].cull = Some([0.0, f32::INFINITY]),
        |header| header.varieties[0].bounds[1][2] = f32::NAN,
        |header| header.varieties[0].bounds_padding = f32::NAN,
        |header| header.varieties[0].name = "x".repeat(16 << 20),
        |header| header.region = Some([0.0, 0.0, f64::NAN, 1.0]),
        |header| header.region = Some([f64::INFINITY, 0.0, 1.0, 1.0]),
    ];
    for (index, fault) in faults.iter().enumerate() {
        let (mut header, mut file) = (with_user(Value::Null), Vec::new());
        fault(&mut header);
        assert!(BakedWriter::start(&mut file, &header).is_err(), "fault {index}");
        assert!(file.is_empty(), "fault {index}");
    }
}

#[test]
fn a_batch_that_could_not_be_read_is_refused() {
    let mut file = Vec::new();
    let mut writer = BakedWriter::start(&mut file, &with_user(Value::Null)).unwrap();
    let (tree, plant) = (Tree::default(), [bytemuck::Zeroable::zeroed()]);
    assert!(writer.batch(&mut file, 1, [0.0; 3], None, &[], &tree).is_err());
    assert!(writer.batch(&mut file, 0, [f64::NAN; 3], None, &[], &tree).is_err());
    assert!(writer.batch(&mut file, 0, [0.0; 3], None, &plant, &tree).is_err());
    writer.batch(&mut file, 0, [0.0; 3], None, &[], &tree).unwrap();
    writer.finish(&mut file).unwrap();
    assert_eq!(BakedReader::new(&file[..]).unwrap().map(Result::unwrap).count(), 1);
}
