// The plain objects that the package takes and gives. Lengths are in metres, angles in degrees, and y is up.
/// <reference lib="esnext.disposable" />

/** x, y and z. */
export type Point = readonly [number, number, number];
/** Along x and z, or the two ends of a range. */
export type Pair = readonly [number, number];
/** The bytes of the `foliage` and `removals` files that a flora names, by their paths. */
export type Files = Readonly<Record<string, Uint8Array>>;

export interface WorldOptions {
  terrain: Terrain;
  /** The TOML of a scene. Its `[terrain]` and `[layers]` may be left out, and are passed over. */
  flora: string;
  files?: Files;
  settings?: Settings;
}

/** A rectangle of the height grid. Arrays over it run row by row, with x rising along a row. */
export interface Area {
  /** Its samples along x and z, at least 2 each. */
  size: Pair;
  /** The column and row of its first sample. Default `[0, 0]`. */
  firstSample?: Pair;
}

/** For each sample, its y in metres, or a number from 0 to 65,535 that spans the terrain's `heightRange`. */
export type Heights = Float32Array | Uint16Array;

/**
 * Weights from 0 to 255, by the layer's name. A side of n samples has (n − 1) × `detail` + 1 weights.
 * A layer that is null is not painted yet.
 */
export type Layers = Readonly<Record<string, Uint8Array | null>>;

/** The ground in one square of `componentQuads` × `tileComponents` quads, or in a part of that square. */
export interface Tile extends Area {
  heights: Heights;
  layers?: Layers;
  /** A byte for each quad. Any but 0 makes it a hole, where there is no ground. */
  holes?: Uint8Array;
}

/** Without a `size`, it starts with no ground, and gets that from `World.insertTile`. */
export interface Terrain extends Partial<Area> {
  /** One number makes it level. Default 0. */
  heights?: Heights | number;
  /** Every layer that the flora or a brush will use. */
  layers?: Layers;
  /** A byte for each quad. Any but 0 makes it a hole, where there is no ground. */
  holes?: Uint8Array;
  /** Where sample (0, 0) lies. Its y is added to `heightRange`. Default `[0, 0, 0]`. */
  origin?: Point;
  /** The distance between samples. Default 1. */
  spacing?: number | Pair;
  /** The heights that the 16 bits of a sample span. Default `[-256, 256]`. */
  heightRange?: Pair;
  /** How many times as fine the layers are as the heights. Default 1. */
  detail?: 1 | 2 | 4;
  /** The ground between samples. three.js's `PlaneGeometry` has `"triangles_flipped"`. Default `"bilinear"`. */
  surface?: "bilinear" | "triangles" | "triangles_flipped";
  /** The quads along a component's side, from 7 to 510. Default 126. */
  componentQuads?: number;
  /** The components along a tile's side, from 1 to 16. Default 2. */
  tileComponents?: number;
}

export interface Settings {
  /** After so many milliseconds, a tick leaves the rest for the next. It may overrun by one task. Default 1. */
  tickTime?: number;
  /** The bytes of instances that one tick hands over, or one batch if that is more. Default 16 MiB. */
  bytesPerTick?: number;
  /** The bytes of batches in the module's memory, past which the farthest are left out. Default 1 GiB. */
  memory?: number;
  /** Batches are built this share of their cull distance before they can be seen. Default 0.2. */
  guardBand?: number;
  /** Lets a batch of a sparse variety span several components. Default true. */
  wideBatches?: boolean;
  /** Leaves ground unbuilt while every viewer is too far above it to see its plants. Default true. */
  countHeight?: boolean;
  /** Has culling give fewer and longer ranges, which your shader must thin out with distance. Default false. */
  longRanges?: boolean;
}

export interface Quality {
  /** The share of the plants to keep, from 0 to 1. Less gives a subset of the same plants. */
  densityScale?: number;
  /** Multiplies the cull distances, by 0.01 to 100. */
  cullScale?: number;
}

export interface Variety {
  name: string;
  /** The lowest and the highest corner of the box that a plant is culled by, in its mesh's space. */
  bounds: [Point, Point];
  /** The distances at which each next level of detail starts. */
  lod: number[];
  /** Where it starts to thin out and where it is gone, unless it is never culled. */
  cull: Pair | undefined;
  /** Its `user` value in the flora, or null. */
  user: unknown;
}

/** Triangles of one colour. A front face winds counter-clockwise. */
export interface MeshPart {
  positions: Float32Array;
  normals: Float32Array;
  /** Linear red, green and blue for each vertex, which multiply `color`. */
  colors: Float32Array;
  indices: Uint32Array;
  color: [number, number, number];
  /** Whether back faces are drawn too. They keep the front's normals. */
  doubleSided: boolean;
}

/** The plants of one variety on one piece of ground. It is a copy, which is yours to keep or to post to a worker. */
export interface Batch {
  /** No other live batch has it, and a replacement keeps it. It is used again once the batch has been removed. */
  id: number;
  variety: string;
  /** The point in the world that its instances are measured from. */
  origin: Point;
  /** How many plants it has, at least 1. */
  count: number;
  /** 32 bytes for each plant, ready to upload. `matricesOf`, `positionsOf` and `idsOf` decode them. */
  instances: Uint8Array;
  /** What `idsOf` needs. */
  idBase: Pair | undefined;
  /** The variety's cull distances, under the quality that the batch was built at. */
  cullDistances: Pair | undefined;
}

/** A change to the set of live batches. Apply them in order. After a failure, an older batch stays live. */
export type WorldEvent =
  | { type: "added" | "replaced"; batch: Batch }
  | { type: "removed"; id: number }
  | { type: "failed"; variety: string; message: string };

export interface View {
  /** The point that distances are measured from. */
  eye: Point;
  /** A point is inside the plane `[a, b, c, d]` where ax + by + cz + d ≥ 0. Default none. */
  planes?: readonly (readonly [number, number, number, number])[];
  /** Default all, as with an empty list. */
  varieties?: readonly string[];
  /** Multiplies the distances from the eye. A lens that magnifies twice passes 0.5. Default 1. */
  distanceScale?: number;
}

/** Counted in batches. */
export interface Status {
  /** Whether nothing in sight is missing or outdated. */
  complete: boolean;
  wanted: number;
  missing: number;
  outdated: number;
  /** Those that are left out for `Settings.memory`, or because a cull distance would need too many. */
  overBudget: number;
  failed: number;
}

export interface Counters {
  /** The live batches. */
  batches: number;
  /** Their plants. */
  instances: number;
  /** Their size in the module's memory. */
  liveBytes: number;
  /** The milliseconds that growing has taken since the start. */
  buildTime: number;
  /** The milliseconds of the last tick, without the copying of its batches. */
  lastTick: number;
}

export interface BakeOptions {
  /** A rectangle of the map. Regions that tile the terrain give exactly the plants of one whole bake. */
  region?: { min: Pair; max: Pair };
  /** Default all, as with an empty list. */
  varieties?: readonly string[];
}

/** One dab of a round brush. */
export interface Brush {
  center: Pair;
  radius: number;
  /** The outer share of the radius over which it eases to nothing. Default 0.5. */
  falloff?: number;
  /** How much of the edit is applied in its middle, from 0 to 1. Default 1. */
  strength?: number;
}

/** An area on the map, as in a scene's `[[exclude]]`. `fade` is the width of a band outside it, where it eases off. */
export type Shape = { fade?: number } & (
  | { circle: { center: Pair; radius: number } }
  | { box: { center: Pair; size: Pair; yaw?: number } }
  | { polygon: readonly Pair[] }
  | { path: { points: readonly Pair[]; width: number } }
);

export interface Path {
  points: readonly Pair[];
  /** Runs smoothly through the points. Default false. */
  curved?: boolean;
  /** Joins the last point to the first. Default false. */
  closed?: boolean;
}

/** A plant that a query found. Its variety and its id name it. */
export interface Plant {
  variety: string;
  id: bigint;
  position: [number, number, number];
  /** A unit quaternion: x, y, z and w. */
  rotation: [number, number, number, number];
  scale: [number, number, number];
  /** From the query's point or its box's centre, or along the cast. */
  distance: number;
}

export interface Ray {
  origin: Point;
  /** Of any length but zero. */
  direction: Point;
  maxDistance: number;
}

export interface Cast extends Ray {
  /** Makes it a moving sphere. Default 0. */
  radius?: number;
  /** Whether the ground is hit too. Default false. */
  stopsAtTerrain?: boolean;
  /** Whether a variety with no collider is hit by its bounds. Default false. */
  fallsBackToBounds?: boolean;
}

export interface Hit {
  distance: number;
  point: [number, number, number];
  /** The surface's unit normal. */
  normal: [number, number, number];
}

export interface Impact extends Hit {
  /** Undefined for the terrain. */
  plant: Plant | undefined;
}
