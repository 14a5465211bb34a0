// The visitor, who walks on the ground and cannot pass through a trunk.
import type { World } from "sward";
import { MathUtils, PerspectiveCamera, Vector3 } from "three";
import { pathX, WIDTH } from "./land";

const EYE_HEIGHT = 1.8;
const BODY_RADIUS = 0.4;
/** In metres a second. */
const WALKING = 4;
const RUNNING = 14;
/** In radians a second. */
const TURNING = 1.6;
const UP = new Vector3(0, 1, 0);

export class Walker {
  readonly camera = new PerspectiveCamera(55, 1, 0.1, 800);
  /** The codes of the keys that are down. */
  readonly keys = new Set<string>();
  readonly #world: World;

  constructor(world: World) {
    this.#world = world;
    this.camera.rotation.set(-0.08, 0.05, 0, "YXZ");
    this.camera.position.set(pathX(62) + 1.5, 0, 62);
    this.#standOnGround();
  }

  /** By radians to the left and upwards. */
  turn(left: number, up: number): void {
    const { rotation } = this.camera;
    rotation.y += left;
    rotation.x = MathUtils.clamp(rotation.x + up, -1.4, 1.4);
  }

  /** Follows the keys for so long, and says whether any steered. */
  advance(seconds: number): boolean {
    const down = (...codes: string[]): number => Number(codes.some((code) => this.keys.has(code)));
    const turn = down("ArrowLeft") - down("ArrowRight");
    const step = new Vector3(
      down("KeyD") - down("KeyA"),
      0,
      down("KeyS", "ArrowDown") - down("KeyW", "ArrowUp"),
    );
    this.turn(turn * TURNING * seconds, 0);
    step.applyAxisAngle(UP, this.camera.rotation.y);
    step.setLength(seconds * (down("ShiftLeft", "ShiftRight") ? RUNNING : WALKING));
    if (step.length() > 0) this.#walk(step);
    return turn !== 0 || step.length() > 0;
  }

  #walk(step: Vector3): void {
    const { position } = this.camera;
    const impact = this.#world.cast({
      origin: position.toArray(),
      direction: step.toArray(),
      maxDistance: step.length(),
      radius: BODY_RADIUS,
    });
    if (impact) {
      // Slide round the trunk.
      const normal = new Vector3(...impact.normal);
      step.addScaledVector(normal, Math.max(0, -step.dot(normal)));
    }
    const edge = WIDTH / 2 - 20;
    position.add(step).clampScalar(-edge, edge);
    this.#standOnGround();
  }

  #standOnGround(): void {
    const { position } = this.camera;
    position.y = (this.#world.heightAt(position.x, position.z) ?? 0) + EYE_HEIGHT;
  }
}
