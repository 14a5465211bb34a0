// Prints the nanoseconds that growing one plant takes, on the workload of `cargo xtask bench-scatter`.
// As there, every batch keeps its own buffer and the best round counts. Here the time also includes the grass maps.
import { init, World } from "sward";

const SIDE = 1009;
const ROUNDS = 7;
const flora = `
  [[grass]]
  name = "meadow"
  layers = ["mask"]

  [[grass.variety]]
  name = "tuft"
  density = 10
  scale = [0.8, 1.2]
  cull = "never"
`;

const height = (x, z) =>
  256 + 40 * Math.sin(0.011 * x) * Math.cos(0.013 * z) + 3 * Math.sin(0.13 * x + 0.09 * z);

function weight(x, z) {
  const across = Math.sin(0.043 * x + 2 * Math.sin(0.021 * z));
  const along = Math.cos(0.037 * z + Math.cos(0.017 * x));
  return 255 * Math.min(Math.max(0.5 + 2.2 * across * along, 0), 1);
}

const sample = (Samples, field) =>
  Samples.from({ length: SIDE * SIDE }, (_, index) => field(index % SIDE, Math.floor(index / SIDE)));

await init();
const terrain = {
  size: [SIDE, SIDE],
  heightRange: [0, 512],
  heights: sample(Float32Array, height),
  layers: { mask: sample(Uint8Array, weight) },
};
let best = Infinity;
for (let round = 0; round < ROUNDS; round++) {
  const world = new World({ terrain, flora });
  world.flush([[0, 256, 0]]);
  const { buildTime, instances } = world.counters();
  best = Math.min(best, (1e6 * buildTime) / instances);
  world.free();
}
process.stdout.write(String(best));
