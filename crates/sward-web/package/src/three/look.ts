// What a variety is drawn as.
import { BufferAttribute, BufferGeometry, Color, type Material, MeshLambertMaterial } from "three";
import type { MeshPart, Variety } from "../../types.js";

/** Any `Mesh` is one. Its transform is not used. */
export interface Part {
  geometry: BufferGeometry;
  material: Material | Material[];
}

export interface Look {
  /** The parts at each level of detail, from the finest on. Any further level uses the last. */
  levels: readonly (readonly Part[])[];
  /** Default false. */
  castShadow?: boolean;
}

/** A built-in plant that is taller than this casts shadows, unless its `user.cast_shadow` says otherwise. */
const SHADOW_HEIGHT = 0.8;

export function builtInLook(variety: Variety, levels: MeshPart[][]): Look {
  const user = variety.user as { cast_shadow?: unknown } | null;
  const castShadow =
    typeof user?.cast_shadow === "boolean" ? user.cast_shadow : variety.bounds[1][1] > SHADOW_HEIGHT;
  return { levels: levels.map((parts) => parts.map(toPart)), castShadow };
}

/** three.js would draw nothing for a `Group`, such as a glTF file's scene, and would not say why. */
export function checkLook(look: Look): void {
  const levels: unknown = (look as Partial<Look> | undefined)?.levels;
  if (!Array.isArray(levels) || levels.length === 0) {
    throw new Error("`look.levels` must be an array with at least one level of detail");
  }
  const unknown = Object.keys(look).find((key) => key !== "levels" && key !== "castShadow");
  if (unknown !== undefined) {
    throw new Error(`\`look\` has no key "${unknown}"; its keys are levels, castShadow`);
  }
  levels.forEach((parts: unknown, lod) => {
    if (!Array.isArray(parts)) throw new Error(`\`look.levels[${lod}]\` must be an array of meshes`);
    const index = parts.findIndex(
      (part?: Partial<Part>) => !part?.geometry?.isBufferGeometry || !part.material,
    );
    if (index >= 0) throw new Error(`\`look.levels[${lod}][${index}]\` must have a geometry and a material`);
  });
}

export function disposeLook(look: Look): void {
  for (const { geometry, material } of look.levels.flat()) {
    geometry.dispose();
    for (const each of [material].flat()) each.dispose();
  }
}

function toPart({ positions, normals, colors, indices, color, doubleSided }: MeshPart): Part {
  // three.js would turn a back face's normal round, and a blade would be dark from behind. So it gets a second front.
  const faces = doubleSided ? Uint32Array.from([...indices, ...indices.slice().reverse()]) : indices;
  const geometry = new BufferGeometry()
    .setAttribute("position", new BufferAttribute(positions, 3))
    .setAttribute("normal", new BufferAttribute(normals, 3))
    .setAttribute("color", new BufferAttribute(colors, 3))
    .setIndex(new BufferAttribute(faces, 1));
  return { geometry, material: new MeshLambertMaterial({ color: new Color(...color), vertexColors: true }) };
}
