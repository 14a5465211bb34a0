// The terrain's mesh, coloured by its layers.
import type { Pair, World } from "sward";
import {
  Color,
  DataTexture,
  LinearFilter,
  Mesh,
  MeshLambertMaterial,
  PlaneGeometry,
  SRGBColorSpace,
} from "three";
import { HEIGHT_SAMPLES, LAYER_SAMPLES, placeOf, WIDTH } from "./land";

const GRASS = new Color("#5d7d30");
const WOOD = new Color("#44522a");
const DIRT = new Color("#9b8360");

export class Ground extends Mesh<PlaneGeometry, MeshLambertMaterial> {
  readonly #world: World;
  readonly #pixels = new Uint8Array(4 * LAYER_SAMPLES * LAYER_SAMPLES).fill(255);
  readonly #texture = new DataTexture(this.#pixels, LAYER_SAMPLES, LAYER_SAMPLES);

  constructor(world: World) {
    const quads = HEIGHT_SAMPLES - 1;
    super(new PlaneGeometry(WIDTH, WIDTH, quads, quads).rotateX(-Math.PI / 2), new MeshLambertMaterial());
    this.#world = world;
    this.receiveShadow = true;

    const { position, uv } = this.geometry.attributes;
    // A texel's centre is its sample.
    const inTexture = (metres: number): number =>
      ((metres / WIDTH + 0.5) * (LAYER_SAMPLES - 1) + 0.5) / LAYER_SAMPLES;
    for (let index = 0; index < position.count; index++) {
      const x = position.getX(index);
      const z = position.getZ(index);
      position.setY(index, world.heightAt(x, z) ?? 0);
      uv.setXY(index, inTexture(x), inTexture(z));
    }
    this.geometry.computeVertexNormals();

    this.#texture.colorSpace = SRGBColorSpace;
    this.#texture.magFilter = this.#texture.minFilter = LinearFilter;
    this.material.map = this.#texture;
    this.recolor([0, 0], WIDTH);
  }

  /** Reads the layers again, within a distance of a point. */
  recolor(center: Pair, radius: number): void {
    const [columns, rows] = center.map((middle) => samplesBetween(middle - radius, middle + radius));
    const color = new Color();
    for (const row of rows) {
      for (const column of columns) {
        const weight = (layer: string): number =>
          this.#world.weightAt(layer, placeOf(column, LAYER_SAMPLES), placeOf(row, LAYER_SAMPLES)) ?? 0;
        color.lerpColors(GRASS, WOOD, weight("wood")).lerp(DIRT, weight("dirt")).convertLinearToSRGB();
        this.#pixels.set([255 * color.r, 255 * color.g, 255 * color.b], 4 * (row * LAYER_SAMPLES + column));
      }
    }
    this.#texture.needsUpdate = true;
  }
}

function samplesBetween(low: number, high: number): number[] {
  const all = Array.from({ length: LAYER_SAMPLES }, (_, index) => index);
  return all.filter((index) => placeOf(index, LAYER_SAMPLES) >= low && placeOf(index, LAYER_SAMPLES) <= high);
}
