//! A valley that runs from west to east, with a flat floor, spurs and gullies, and a band of cliffs on its north side.

/// These three are the scene's.
const SIZE: [u32; 2] = [801, 601];
const SPACING: f64 = 2.0;
const HEIGHT_RANGE: [f64; 2] = [560.0, 1080.0];

/// Row by row. Both paths must run eastward.
pub fn heights(river: &[[f64; 2]], road: &[[f64; 2]]) -> Vec<u16> {
    let columns = (0..SIZE[0]).map(|column| f64::from(column) * SPACING);
    let columns: Vec<_> = columns.map(|x| (x, z_at(river, x), z_at(road, x))).collect();
    let mut heights = Vec::new();
    for z in (0..SIZE[1]).map(|row| f64::from(row) * SPACING) {
        for &(x, river, road) in &columns {
            let share =
                (metres(x, z, z - river, z - road) - HEIGHT_RANGE[0]) / (HEIGHT_RANGE[1] - HEIGHT_RANGE[0]);
            heights.push((share * 65535.0).round() as u16);
        }
    }
    heights
}

fn z_at(path: &[[f64; 2]], x: f64) -> f64 {
    let next = path.partition_point(|corner| corner[0] < x).clamp(1, path.len() - 1);
    let [from, to] = [path[next - 1], path[next]];
    from[1] + (to[1] - from[1]) * (x - from[0]) / (to[0] - from[0])
}

fn metres(x: f64, z: f64, from_river: f64, from_road: f64) -> f64 {
    let floor = 600.0 - 0.008 * x;
    let channel = 1.6 * smooth(from_river.abs(), 8.5, 3.0);
    let swell = 2.5
        * noise(x / 60.0, z / 60.0)
        * smooth(from_road.abs(), 6.0, 40.0)
        * smooth(from_river.abs(), 10.0, 50.0);

    // Spurs reach down between the gullies, which wander as they fall.
    let wander = 70.0 * noise(x / 260.0 + 9.0, z / 210.0);
    let spurs = 1.0 - 2.0 * noise((x + wander) / 210.0, z / 620.0 + 4.0).abs();
    let out = (z - 575.0).abs() - 135.0;
    let rise = smooth(out + 55.0 * spurs * smooth(out, -20.0, 120.0), -30.0, 640.0);
    let ridges: f64 = [(1.0, 30.0), (2.1, 13.0), (4.3, 5.0), (9.1, 1.8)]
        .map(|(times, metres)| {
            metres * (noise((x + wander) * times / 190.0, z * times / 240.0 + times).abs() - 0.3)
        })
        .iter()
        .sum();
    let side = rise * (330.0 + 70.0 * noise(x / 520.0 + 2.0, z / 700.0)) + ridges * smooth(rise, 0.0, 0.3);

    let band = side - 135.0 - 30.0 * noise(x / 170.0, 7.5) - 5.0 * noise(x / 23.0, z / 23.0);
    let cliff =
        46.0 * smooth(noise(x / 240.0, 3.3), -0.45, 0.05) * smooth(band, 0.0, 13.0) * smooth(z, 575.0, 500.0);
    floor + swell - channel + side + cliff
}

fn smooth(value: f64, zero: f64, one: f64) -> f64 {
    let t = ((value - zero) / (one - zero)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Gradient noise, from about −1 to 1.
fn noise(x: f64, z: f64) -> f64 {
    let [column, row] = [x.floor(), z.floor()];
    let corner = |column: f64, row: f64| {
        let key = (column as i64 * 7919 + row as i64 * 104_729 + 1) as u64;
        let bits = key.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let bits = (bits ^ bits >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        (f64::from((bits >> 56) as i8) * (x - column) + f64::from((bits >> 48) as i8) * (z - row)) / 70.0
    };
    let [across, down] = [smooth(x - column, 0.0, 1.0), smooth(z - row, 0.0, 1.0)];
    let along = |row: f64| corner(column, row) * (1.0 - across) + corner(column + 1.0, row) * across;
    along(row) * (1.0 - down) + along(row + 1.0) * down
}
