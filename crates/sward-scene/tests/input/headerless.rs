use crate::support::*;

fn hills(x: usize, y: usize) -> u16 {
    (30_000.0 + 9_000.0 * (x as f64 * 0.045).sin() + 7_000.0 * (y as f64 * 0.06).cos()) as u16
}

fn little(values: Vec<u16>) -> Vec<u8> {
    values.into_iter().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn a_square_file_needs_no_size_unless_two_depths_fit() {
    let folder = Folder::new();
    folder.write("deep.raw", little(grid([64, 64], hills)));
    assert_eq!(heights(&folder.load(over("'deep.raw'"))), grid([64, 64], hills));
    folder.write("odd.raw", [7; 33 * 33]);
    assert_eq!(heights(&folder.load(over("'odd.raw'"))), [7 * 257; 33 * 33]);
    folder.write("even.raw", [7; 32 * 32]);
    assert_mentions(
        &folder.error(over("'even.raw'")),
        "32 × 32 samples of 8 bits or 16 × 16 samples of 32 bits",
    );
    assert_eq!(heights(&folder.load(over("{ file = 'even.raw', bits = 8 }"))).len(), 32 * 32);
}

#[test]
fn the_wrong_byte_order_is_noticed_and_the_right_one_is_not() {
    let folder = Folder::new();
    let floats = |value: fn(u16) -> f32| {
        grid([64, 64], |x, y| value(hills(x, y))).into_iter().flat_map(f32::to_le_bytes).collect()
    };
    let files: [(&str, Vec<u8>, bool); 4] = [
        ("hills.r16", little(grid([64, 64], hills)), true),
        ("hills.r32", floats(|height| f32::from(height) / 65535.0), true),
        ("whole.r32", floats(|height| f32::from(height / 256)), true),
        // Eight bits widened to sixteen are as smooth either way.
        ("widened.r16", little(grid([64, 64], |x, y| hills(x, y) & 0xff00)), false),
    ];
    for (name, bytes, noticeable) in files {
        folder.write(name, bytes);
        let said =
            |order| match folder.try_load(over(&format!("{{ file = '{name}', byte_order = '{order}' }}"))) {
                Ok(scene) => scene.notes.concat(),
                Err(error) => error,
            };
        assert!(!said("little").contains("byte_order"), "{name}");
        assert_eq!(said("big").contains("try `byte_order = \"little\"`"), noticeable, "{name}");
    }
}

#[test]
fn voids_nans_and_no_data_become_holes() {
    let folder = Folder::new();
    let void = |x, y| [x, y] == [1, 0];
    folder
        .write("a.HGT", grid([5, 5], |x, y| if void(x, y) { i16::MIN } else { -20 }.to_be_bytes()).concat());
    folder.write(
        "b.r32",
        grid([5, 5], |x, y| if void(x, y) { f32::NAN } else { -20.0 }.to_le_bytes()).concat(),
    );
    folder.write(
        "c.r32",
        grid([5, 5], |x, y| if void(x, y) { -9999.0 } else { -20f32 }.to_le_bytes()).concat(),
    );
    for keys in [
        "{ file = 'a.HGT', flip = 'rows' }",
        "{ file = 'b.r32', flip = 'rows' }\nheight_range = [0, 1]",
        "{ file = 'c.r32', flip = 'rows', no_data = -9999 }\nheight_range = [0, 1]",
    ] {
        let scene = folder.load(format!("[terrain]\nheightmap = {keys}"));
        assert_eq!(holes(&scene), grid([4, 4], |x, y| x < 2 && y == 3), "{keys}");
        assert!((scene.world.terrain().height_at(3.0, 1.0).unwrap() + 20.0).abs() < 1e-4);
    }
}
