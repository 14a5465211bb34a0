// Validates a .glb, loads it with three.js, and prints its plants in world space as JSON.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import { Box3, Matrix4, Quaternion, Texture, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const bytes = new Uint8Array(readFileSync(process.argv[2]));

const { issues } = await validator.validateBytes(bytes, { maxIssues: 0 });
if (issues.numErrors > 0 || issues.numWarnings > 0) {
  console.error(issues.messages.filter((message) => message.severity < 2).slice(0, 20));
  process.exit(1);
}

// Node cannot decode images; the validator has checked them.
const blankTextures = () => ({ name: "blank_textures", loadTexture: async () => new Texture() });
const { scene } = await new GLTFLoader().register(blankTextures).parseAsync(bytes.buffer, "");
scene.updateMatrixWorld(true);

const plants = {};
const ground = new Box3();
for (const group of scene.children[0].children) {
  const variety = group.userData.variety;
  if (!variety) {
    ground.expandByObject(group, true);
    continue;
  }
  plants[variety.name] = [];
  for (const batch of group.children) {
    // A mesh with several materials loads as a group of instanced meshes, all with the same instances.
    const mesh = batch.isInstancedMesh ? batch : batch.children[0];
    for (let index = 0; index < mesh.count; index++) {
      const [matrix, position, rotation, scale] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];
      mesh.getMatrixAt(index, matrix);
      matrix.premultiply(mesh.matrixWorld).decompose(position, rotation, scale);
      plants[variety.name].push({ position: [...position], rotation: [...rotation], scale: [...scale] });
    }
  }
}
console.log(JSON.stringify({ plants, ground: [[...ground.min], [...ground.max]] }));
