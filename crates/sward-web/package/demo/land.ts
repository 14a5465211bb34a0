// The terrain's shape and its first paint, from formulas.
import type { Terrain } from "sward";
import { MathUtils } from "three";

/** The terrain's side, in metres. Its middle is the world's origin. */
export const WIDTH = 504;
export const HEIGHT_SAMPLES = 253;
export const LAYER_SAMPLES = 505;

export function land(): Terrain {
  const layer = (weight: (x: number, z: number) => number): Uint8Array =>
    Uint8Array.from(sample(LAYER_SAMPLES, weight), (share) => Math.round(255 * share));
  return {
    size: [HEIGHT_SAMPLES, HEIGHT_SAMPLES],
    origin: [-WIDTH / 2, 0, -WIDTH / 2],
    spacing: WIDTH / (HEIGHT_SAMPLES - 1),
    heightRange: [-20, 80],
    detail: 2,
    surface: "triangles_flipped",
    // Without threads, a tick can overrun by one task, and small components keep the tasks short.
    componentQuads: 21,
    tileComponents: 6,
    heights: sample(HEIGHT_SAMPLES, height),
    layers: { wood: layer(wood), flowers: layer(flowers), dirt: layer(dirt) },
  };
}

/** The x or z of a column or a row, in a grid of so many samples a side. */
export function placeOf(index: number, samples: number): number {
  return WIDTH * (index / (samples - 1) - 0.5);
}

/** Where the path crosses a line of constant z. */
export function pathX(z: number): number {
  return 9 * Math.sin(z / 31) + 3 * Math.sin(z / 13 + 1);
}

function sample(samples: number, field: (x: number, z: number) => number): Float32Array {
  return Float32Array.from({ length: samples * samples }, (_, index) =>
    field(placeOf(index % samples, samples), placeOf(Math.floor(index / samples), samples)),
  );
}

/** Swells from -1 to 1, which are about `size` metres wide. */
function swell(x: number, z: number, size: number): number {
  const u = (3 * x) / size;
  const v = (3 * z) / size;
  return Math.sin(u + 1.3 * Math.sin(0.7 * v + 2)) * Math.cos(v + 1.1 * Math.sin(0.6 * u));
}

function height(x: number, z: number): number {
  const hills = MathUtils.smoothstep(Math.hypot(x, z), 70, 270);
  const rise = 5 * MathUtils.smoothstep(z, -10, 90);
  return rise + 1.4 * swell(x, z, 55) + hills * (34 + 10 * swell(x, z, 120));
}

function wood(x: number, z: number): number {
  const left = 1 - MathUtils.smoothstep(x + 0.3 * z + 14 * swell(x, z, 40), -16, -6);
  const hills = MathUtils.smoothstep(Math.hypot(x, z) + 30 * swell(z, x, 70), 150, 175);
  return Math.max(left, hills) * MathUtils.smoothstep(Math.abs(x - pathX(z)), 3, 7);
}

function flowers(x: number, z: number): number {
  return MathUtils.smoothstep(swell(z, x, 24), -0.3, 0.5);
}

function dirt(x: number, z: number): number {
  return 1 - MathUtils.smoothstep(Math.abs(x - pathX(z)), 0.4, 1.8);
}
