// The sky, the haze, and a sun whose shadows follow the visitor.
import { Color, DirectionalLight, Fog, HemisphereLight, type Scene, Vector3 } from "three";

const SKY = new Color("#b9d3e8");
const TOWARDS_SUN = new Vector3(0.6, 0.7, 0.4).normalize();
/** Shadows are drawn within so many metres. */
const SHADOW_RANGE = 70;
const SHADOW_TEXELS = 2048;

export class Daylight {
  readonly #sun = new DirectionalLight("#fff2d9", 2.8);

  constructor(scene: Scene) {
    scene.background = SKY;
    scene.fog = new Fog(SKY, 30, 700);
    scene.add(new HemisphereLight("#cfe2ff", "#6b7448", 1.3), this.#sun, this.#sun.target);

    const { shadow } = this.#sun;
    this.#sun.castShadow = true;
    shadow.mapSize.setScalar(SHADOW_TEXELS);
    shadow.bias = -0.001;
    shadow.camera.left = shadow.camera.bottom = -SHADOW_RANGE;
    shadow.camera.right = shadow.camera.top = SHADOW_RANGE;
  }

  follow(eye: Vector3): void {
    // Moving by whole texels keeps the shadows' edges from crawling.
    const texel = (2 * SHADOW_RANGE) / SHADOW_TEXELS;
    const across = new Vector3(0, 1, 0).cross(TOWARDS_SUN).normalize();
    const target = this.#sun.target.position.copy(eye);
    for (const axis of [across, TOWARDS_SUN.clone().cross(across)]) {
      target.addScaledVector(axis, -(eye.dot(axis) % texel));
    }
    this.#sun.position.copy(target).addScaledVector(TOWARDS_SUN, 200);
  }
}
