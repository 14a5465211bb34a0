// The brushes.
import type { Pair, World } from "sward";
import { type Camera, Raycaster, type Vector2 } from "three";
import type { Ground } from "./ground";

/** Each brush's radius, and the weights that it moves the layers to. */
const BRUSHES: Record<string, { radius: number; weights: Record<string, number> }> = {
  wood: { radius: 8, weights: { wood: 1, dirt: 0 } },
  flowers: { radius: 4, weights: { flowers: 1, wood: 0, dirt: 0 } },
  dirt: { radius: 2, weights: { dirt: 1 } },
  meadow: { radius: 6, weights: { wood: 0, flowers: 0, dirt: 0 } },
};

export class Painter {
  readonly #world: World;
  readonly #ground: Ground;

  constructor(world: World, ground: Ground) {
    this.#world = world;
    this.#ground = ground;
  }

  /** Paints the ground under a point of the screen, whose axes run from -1 to 1. */
  dab(brush: string, pointer: Vector2, camera: Camera): void {
    const raycaster = new Raycaster();
    raycaster.setFromCamera(pointer, camera);
    const { origin, direction } = raycaster.ray;
    const hit = this.#world.groundHit({
      origin: origin.toArray(),
      direction: direction.toArray(),
      maxDistance: 500,
    });
    if (!hit) return;
    const center: Pair = [hit.point[0], hit.point[2]];
    const { radius, weights } = BRUSHES[brush];
    for (const [layer, weight] of Object.entries(weights))
      this.#world.paint(layer, { center, radius }, weight);
    this.#ground.recolor(center, radius);
  }
}
