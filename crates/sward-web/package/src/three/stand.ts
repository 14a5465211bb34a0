// One variety's instanced meshes. WebGL cannot start a draw in the middle of the instances, so the ranges that are
// seen are copied together, and each part then takes one draw.
import {
  DynamicDrawUsage,
  Group,
  InstancedBufferAttribute,
  InstancedMesh,
  type Layers,
  Sphere,
  Vector3,
} from "three";
import type { Point } from "../../types.js";
import type { Look, Part } from "./look.js";

/** The numbers in a matrix. */
const MATRIX = 16;

interface Level {
  parts: readonly Part[];
  /** One for each part. They share their matrices. */
  meshes: InstancedMesh[];
  matrices: Float32Array;
  /** How many numbers of `matrices` are in use. */
  length: number;
}

export class Stand extends Group {
  readonly #levels: Level[];

  constructor(variety: string, look: Look) {
    super();
    this.name = variety;
    this.castShadow = look.castShadow ?? false;
    this.#levels = look.levels.map((parts) => ({
      parts,
      meshes: [],
      matrices: new Float32Array(),
      length: 0,
    }));
  }

  /** Empties it. It stands at the eye, so that its 32-bit matrices are exact there however far out that is. */
  begin(eye: Point): void {
    this.position.fromArray(eye);
    for (const level of this.#levels) level.length = 0;
  }

  append(lod: number, matrices: Float32Array, origin: Point): void {
    const level = this.#levels[Math.min(lod, this.#levels.length - 1)];
    const start = level.length;
    level.length += matrices.length;
    if (level.length > level.matrices.length) {
      const larger = new Float32Array(2 * level.length);
      larger.set(level.matrices);
      level.matrices = larger;
    }
    const all = level.matrices;
    all.set(matrices, start);
    const x = origin[0] - this.position.x;
    const y = origin[1] - this.position.y;
    const z = origin[2] - this.position.z;
    for (let at = start; at < level.length; at += MATRIX) {
      all[at + 12] += x;
      all[at + 13] += y;
      all[at + 14] += z;
    }
  }

  /** Hands what was appended to three.js. */
  end(layers: Layers): void {
    for (const level of this.#levels) {
      if (level.length > 0 && level.meshes[0]?.instanceMatrix.array !== level.matrices) this.#remake(level);
      for (const mesh of level.meshes) {
        mesh.count = level.length / MATRIX;
        mesh.visible = mesh.count > 0;
        mesh.layers.mask = layers.mask;
        mesh.instanceMatrix.clearUpdateRanges();
        mesh.instanceMatrix.addUpdateRange(0, level.length);
        mesh.instanceMatrix.needsUpdate = true;
      }
    }
  }

  dispose(): void {
    for (const mesh of this.#levels.flatMap((level) => level.meshes)) mesh.dispose();
  }

  /** A mesh's buffer cannot grow. */
  #remake(level: Level): void {
    for (const mesh of level.meshes) mesh.removeFromParent().dispose();
    const matrices = new InstancedBufferAttribute(level.matrices, MATRIX).setUsage(DynamicDrawUsage);
    level.meshes = level.parts.map(({ geometry, material }) => {
      const mesh = new InstancedMesh(geometry, material, 0);
      mesh.instanceMatrix = matrices;
      // The plants are culled already, and three.js would visit them all to find a sphere.
      mesh.frustumCulled = false;
      mesh.boundingSphere = new Sphere(new Vector3(), Number.MAX_SAFE_INTEGER);
      mesh.castShadow = this.castShadow;
      mesh.receiveShadow = true;
      this.add(mesh);
      return mesh;
    });
  }
}
