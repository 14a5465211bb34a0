// Draws a world's plants with three.js.
import { type Camera, Frustum, Group, Matrix4, Vector3 } from "three";
import type { Batch, Point, View, WorldEvent } from "../types.js";
import { matricesOf, type World } from "./index.js";
import { builtInLook, checkLook, disposeLook, type Look } from "./three/look.js";
import { Stand } from "./three/stand.js";

export type { Look, Part } from "./three/look.js";

interface LiveBatch {
  batch: Batch;
  /** Decoded when the batch is first seen. */
  matrices?: Float32Array;
}

/**
 * A world's plants, as an `InstancedMesh` for each part of each variety at each level of detail.
 *
 * Add it to your scene, and call `update` before each render. Its own space is the world's, so it may be moved.
 * Its `layers` hold for all of its meshes.
 */
export class Plants extends Group {
  /** Plants that cast shadows are drawn up to so many metres outside the view, since their shadows reach into it. */
  shadowReach = 30;

  readonly #world: World;
  readonly #batches = new Map<number, LiveBatch>();
  readonly #stands = new Map<string, Stand>();
  readonly #ownLooks = new Map<string, Look>();
  readonly #builtInLooks = new Map<string, Look>();
  /** Of the flora that the stands were made for. */
  #floraVersion: number | undefined;

  /** From here on, it must get all of the world's events, through `update` or `apply`. */
  constructor(world: World) {
    super();
    this.#world = world;
    for (const batch of world.batches()) this.#batches.set(batch.id, { batch });
  }

  /** Draws a variety with meshes of your own, which stay yours to dispose of. Give it `bounds` in the flora too. */
  setLook(variety: string, look: Look): void {
    if (!this.#world.varieties().some(({ name }) => name === variety)) {
      throw new Error(`the flora has no variety ${JSON.stringify(variety)}`);
    }
    checkLook(look);
    this.#ownLooks.set(variety, look);
    if (this.#floraVersion !== undefined) {
      this.#dropStand(variety);
      this.#addStand(variety, look);
    }
  }

  /** Another `Plants` of the same world, with the same looks. It needs the events too, and is empty until it is shown. */
  override clone(): this {
    const twin = new Plants(this.#world).copy(this, false);
    twin.shadowReach = this.shadowReach;
    for (const [variety, look] of this.#ownLooks) twin.#ownLooks.set(variety, look);
    return twin as this;
  }

  /** Ticks the world with the camera as its viewer, and shows what the camera sees. It gives the tick's events. */
  update(camera: Camera): WorldEvent[] {
    const events = this.#world.tick([this.#eyeOf(camera)]);
    this.apply(events);
    this.show(camera);
    return events;
  }

  /** Takes the events of a `tick` or a `flush` that you called yourself. */
  apply(events: readonly WorldEvent[]): void {
    for (const event of events) {
      if (event.type === "removed") this.#batches.delete(event.id);
      else if (event.type === "failed") console.error(`sward cannot grow ${event.variety}: ${event.message}`);
      else this.#batches.set(event.batch.id, { batch: event.batch });
    }
  }

  /** Fills the instanced meshes with the plants that a camera sees. */
  show(camera: Camera): void {
    if (this.#floraVersion !== this.#world.floraVersion) this.#makeStands();
    const eye = this.#eyeOf(camera);
    const stands = [...this.#stands.values()];
    for (const stand of stands) stand.begin(eye);
    for (const castsShadow of [false, true]) {
      const varieties = stands.filter((stand) => stand.castShadow === castsShadow).map(({ name }) => name);
      const planes = this.#planesOf(camera, castsShadow ? this.shadowReach : 0);
      if (varieties.length > 0) this.#gather(this.#world.cull({ eye, planes, varieties }));
    }
    for (const stand of stands) stand.end(this.layers);
  }

  /** Frees the GPU's buffers. The world stays yours to free. */
  dispose(): void {
    for (const variety of this.#stands.keys()) this.#dropStand(variety);
    this.#floraVersion = undefined;
  }

  #makeStands(): void {
    this.dispose();
    for (const variety of this.#world.varieties()) {
      let look = this.#ownLooks.get(variety.name);
      if (!look) {
        look = builtInLook(variety, this.#world.meshes(variety.name));
        this.#builtInLooks.set(variety.name, look);
      }
      this.#addStand(variety.name, look);
    }
    this.#floraVersion = this.#world.floraVersion;
  }

  #addStand(variety: string, look: Look): void {
    const stand = new Stand(variety, look);
    this.#stands.set(variety, stand);
    this.add(stand);
  }

  #dropStand(variety: string): void {
    this.#stands.get(variety)?.removeFromParent().dispose();
    this.#stands.delete(variety);
    const look = this.#builtInLooks.get(variety);
    if (look) disposeLook(look);
    this.#builtInLooks.delete(variety);
  }

  #gather(ranges: Uint32Array): void {
    for (let at = 0; at < ranges.length; at += 4) {
      const [id, first, count, lod] = ranges.subarray(at, at + 4);
      const live = this.#batches.get(id);
      if (!live || first + count > live.batch.count) {
        throw new Error("Plants has missed events: pass those of each `tick` and `flush` to `apply`");
      }
      live.matrices ??= matricesOf(live.batch);
      const matrices = live.matrices.subarray(16 * first, 16 * (first + count));
      this.#stands.get(live.batch.variety)?.append(lod, matrices, live.batch.origin);
    }
  }

  #eyeOf(camera: Camera): Point {
    return this.worldToLocal(camera.getWorldPosition(new Vector3())).toArray();
  }

  #planesOf(camera: Camera, margin: number): View["planes"] {
    const toClip = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
    toClip.multiply(this.matrixWorld);
    const { planes } = new Frustum().setFromProjectionMatrix(
      toClip,
      camera.coordinateSystem,
      camera.reversedDepth,
    );
    // A far plane at infinity has no normal.
    const finite = planes.filter(({ constant }) => Number.isFinite(constant));
    return finite.map(({ normal, constant }) => [normal.x, normal.y, normal.z, constant + margin] as const);
  }
}
