use crate::support::*;

const PATTERN: &str = "'h_x{x}_y{y}.png'";

fn hills(x: usize, y: usize) -> u16 {
    (400 * x + 9 * y * y + 300 * y) as u16
}

/// Three by two tiles of `side` samples that start `step` apart.
fn cut(side: usize, step: usize, name: impl Fn(usize, usize) -> String) -> Folder {
    let folder = Folder::new();
    for (column, row) in grid([3, 2], |column, row| (column, row)) {
        folder.png16(&name(column, row), [side; 2], |x, y| hills(column * step + x, row * step + y));
    }
    folder
}

#[test]
fn tiles_join_with_or_without_shared_edges_from_0_or_1() {
    for (side, step, first) in [(17, 16, 0), (16, 15, 1), (16, 16, 0), (17, 17, 1)] {
        let folder = cut(side, step, |x, y| format!("H_X{:02}_y{}.PNG", x + first, y + first));
        let scene = folder.load(over(PATTERN));
        assert_eq!(heights(&scene), grid([2 * step + side, step + side], hills), "{side}, {step}");
        assert_eq!((scene.files().len(), scene.notes.len()), (7, 0));
    }
}

#[test]
fn the_last_row_and_column_of_tiles_may_be_smaller() {
    let folder = Folder::new();
    for (column, row) in grid([2, 2], |column, row| (column, row)) {
        let size = [[16, 5][column], [16, 9][row]];
        folder.png16(&format!("h_x{column}_y{row}.png"), size, |x, y| hills(column * 16 + x, row * 16 + y));
    }
    assert_eq!(heights(&folder.load(over(PATTERN))), grid([21, 25], hills));
}

#[test]
fn rows_numbered_from_the_bottom_are_noticed() {
    let folder = cut(17, 16, |x, y| format!("h_x{x}_y{}.png", 1 - y));
    assert_mentions(&folder.load(over(PATTERN)).notes.concat(), "tile_order = \"bottom_up\"");
    let scene = folder.load(over(&format!("{{ file = {PATTERN}, tile_order = 'bottom_up' }}")));
    assert_eq!(heights(&scene), grid([49, 33], hills));
}

#[test]
fn a_missing_or_odd_tile_is_named() {
    let folder = cut(16, 16, |x, y| format!("h_x{x}_y{y}.png"));
    folder.png16("h_x1_y1.png", [16, 15], hills);
    assert_mentions(&folder.error(over(PATTERN)), "tile h_x1_y1.png: it is 16 × 15");
    folder.png8("h_x1_y1.png", [16, 16], |_, _| 0);
    assert_mentions(&folder.error(over(PATTERN)), "tile h_x1_y1.png: it is 8-bit");
    std::fs::remove_file(folder.path("h_x1_y1.png")).unwrap();
    assert_mentions(&folder.error(over(PATTERN)), "tile h_x1_y1.png is missing");
}
