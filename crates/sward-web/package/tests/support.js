// `cargo xtask web` runs these tests in an empty project that has installed the packed package.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { idsOf, init, positionsOf, World } from "sward";

await init();

export const inCheckout = (path) => readFileSync(join(process.env.SWARD_CHECKOUT, path));

export const FLORA = `
  seed = 3

  [[grass]]
  name = "meadow"
  layers = ["lush"]

  [[grass.variety]]
  name = "tuft"
  density = 2
  scale = { xz = [0.8, 1.2], y = [0.5, 1.5] }
  lod = [10]
  cull = [30, 30]

  [[grass]]
  name = "wood"

  [[grass.variety]]
  name = "oak"
  mesh = "builtin:tree"
  density = 0.01
  align = 0
  cull = "never"
  cover = 0.1
  collider = { cylinder = { radius = 0.25, height = 5 } }
  user = { wood = "hard" }
`;

export const SIDE = 129;
export const EYE = [40, 6, 64];

/** A ramp that rises by 0.1 m for each metre of x. Tufts grow where x < 64, and oaks everywhere. */
export function ramp(terrain = {}, options = {}) {
  const byColumn = (Samples, value) =>
    Samples.from({ length: SIDE * SIDE }, (_, index) => value(index % SIDE));
  return new World({
    terrain: {
      size: [SIDE, SIDE],
      componentQuads: 32,
      heightRange: [0, 20],
      heights: byColumn(Float32Array, (x) => 0.1 * x),
      layers: { lush: byColumn(Uint8Array, (x) => (x < 64 ? 255 : 0)) },
      ...terrain,
    },
    flora: FLORA,
    ...options,
  });
}

export function plantsOf(batches) {
  return [...batches].flatMap((batch) => {
    const positions = positionsOf(batch);
    const position = (index) => [...positions.subarray(3 * index, 3 * index + 3)];
    return Array.from(idsOf(batch), (id, index) => ({
      variety: batch.variety,
      id,
      position: position(index),
    }));
  });
}

export const namesOf = (plants) => plants.map(({ variety, id }) => `${variety} ${id}`).sort();
export const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));
export const onMap = ({ position }) => [position[0], position[2]];

export function assertNear(actual, expected, tolerance) {
  const [a, b] = [actual, expected].map((value) => (typeof value === "number" ? [value] : [...value]));
  assert.ok(a.length === b.length && distance(a, b) <= tolerance, `${a} is not within ${tolerance} of ${b}`);
}
