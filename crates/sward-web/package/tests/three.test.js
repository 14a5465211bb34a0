import assert from "node:assert/strict";
import { test } from "node:test";
import { Plants } from "sward/three";
import { BoxGeometry, Frustum, Group, Matrix4, Mesh, PerspectiveCamera, Scene, Vector3 } from "three";
import { distance, EYE, FLORA, plantsOf, ramp } from "./support.js";

function cameraAt(eye) {
  const camera = new PerspectiveCamera(60, 1.5, 0.1, 500);
  camera.position.set(...eye);
  camera.lookAt(eye[0] + 3, eye[1] - 2, eye[2] + 10);
  return camera;
}

function settle(plants, world, camera) {
  do plants.update(camera);
  while (!world.status().complete);
}

/** Where three.js would draw the plants of a variety, in the scene. */
function drawn(plants, variety) {
  plants.updateMatrixWorld();
  const meshes = plants.getObjectByName(variety).children.filter((mesh) => mesh.visible);
  // The parts of a plant share their matrices.
  return [...new Map(meshes.map((mesh) => [mesh.instanceMatrix, mesh])).values()].flatMap((mesh) =>
    Array.from({ length: mesh.count }, (_, index) => {
      const matrix = new Matrix4();
      mesh.getMatrixAt(index, matrix);
      return new Vector3().setFromMatrixPosition(matrix).applyMatrix4(mesh.matrixWorld).toArray();
    }),
  );
}

function assertShowsTheTufts(plants, world, camera) {
  const toClip = new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse);
  const frustum = new Frustum().setFromProjectionMatrix(toClip);
  const all = plantsOf(world.bake({ varieties: ["tuft"] })).map(({ position }) =>
    new Vector3(...position).add(plants.position),
  );
  const visible = all.filter(
    (point) => frustum.containsPoint(point) && point.distanceTo(camera.position) < 30,
  );
  const shown = drawn(plants, "tuft");
  assert.ok(
    visible.length > 300 && shown.length < 2 * visible.length,
    `${shown.length} for ${visible.length}`,
  );
  const matches = (point, among) =>
    among.filter((other) => Math.abs(other[0] - point[0]) < 1e-4 && distance(other, point) < 1e-4).length;
  const grown = all.map((point) => point.toArray());
  assert.ok(
    visible.every((point) => matches(point.toArray(), shown) === 1),
    "a plant is missing or doubled",
  );
  assert.ok(
    shown.every((point) => matches(point, grown) === 1),
    "a plant is shown that does not grow",
  );
}

test("the meshes keep in step as the camera moves, the ground is painted and the flora changes", () => {
  const world = ramp();
  const plants = new Plants(world);
  const steps = [
    [EYE, () => {}],
    [EYE, () => world.paint("lush", { center: [43, 74], radius: 6 }, 0)],
    [[10, 3, 5], () => {}],
    [[10, 3, 5], () => world.setFlora(FLORA.replace("density = 2", "density = 2\namount = 0.7"))],
  ];
  for (const [eye, change] of steps) {
    const camera = cameraAt(eye);
    change();
    settle(plants, world, camera);
    assertShowsTheTufts(plants, world, camera);
  }
});

test("plants are exact far from the origin, and in a group that was moved", () => {
  const world = ramp({ origin: [5e6, 0, -5e6] });
  const plants = new Plants(world);
  for (const shift of [0, 5e6]) {
    plants.position.set(-shift, 0, shift);
    const camera = cameraAt([5e6 - shift + 40, 6, shift - 5e6 + 64]);
    settle(plants, world, camera);
    assertShowsTheTufts(plants, world, camera);
  }
});

test("it starts from the batches that are live already, and says if it misses later ones", () => {
  const world = ramp();
  const early = new Plants(world);
  world.flush([EYE]);
  const [late, camera] = [new Plants(world), cameraAt(EYE)];
  late.show(camera);
  assertShowsTheTufts(late, world, camera);
  assert.throws(() => early.show(camera), /missed events/);
});

test("a tree behind the camera is drawn for its shadow", () => {
  const world = ramp();
  const [plants, camera] = [new Plants(world), cameraAt(EYE)];
  settle(plants, world, camera);
  const behind = (variety) => drawn(plants, variety).filter(([, , z]) => z < EYE[2] - 15).length;
  assert.ok(behind("oak") > 0);
  assert.equal(behind("tuft"), 0);
});

test("a host's own meshes are drawn, and are not disposed of", () => {
  const world = ramp();
  const [plants, camera, box] = [new Plants(world), cameraAt(EYE), new Mesh(new BoxGeometry())];
  box.geometry.addEventListener("dispose", () => assert.fail("the host's geometry was disposed of"));
  plants.setLook("tuft", { levels: [[box]] });
  settle(plants, world, camera);
  assert.deepEqual(
    plants.getObjectByName("tuft").children.map(({ geometry }) => geometry),
    [box.geometry],
  );
  assertShowsTheTufts(plants, world, camera);
  assert.throws(() => plants.setLook("elm", { levels: [[box]] }), /no variety "elm"/);
  plants.dispose();
  assert.equal(plants.children.length, 0);
});

function shown() {
  const world = ramp();
  const [plants, camera] = [new Plants(world), cameraAt(EYE)];
  settle(plants, world, camera);
  return { world, plants, camera };
}

test("a look of the wrong shape is refused, and the old one stays", () => {
  const { world, plants, camera } = shown();
  const box = new Mesh(new BoxGeometry());
  assert.throws(() => plants.setLook("tuft", box), /`look.levels` must be an array/);
  assert.throws(() => plants.setLook("tuft", { levels: [[box]], castshadow: true }), /no key "castshadow"/);
  assert.throws(() => plants.setLook("tuft", { levels: [box] }), /`look.levels\[0\]` must be an array/);
  assert.throws(
    () => plants.setLook("tuft", { levels: [[box, new Group()]] }),
    /`look.levels\[0\]\[1\]` must have/,
  );
  plants.show(camera);
  assertShowsTheTufts(plants, world, camera);
});

test("a new look frees the variety's built-in one, and leaves the other varieties alone", () => {
  const { world, plants, camera } = shown();
  const disposed = [];
  for (const variety of ["tuft", "oak"]) {
    const { material } = plants.getObjectByName(variety).children[0];
    material.addEventListener("dispose", () => disposed.push(variety));
  }
  const box = new Mesh(new BoxGeometry());
  plants.setLook("tuft", { levels: [[box]] });
  plants.show(camera);
  assert.deepEqual(disposed, ["tuft"]);
  assert.equal(plants.getObjectByName("tuft").children[0].geometry, box.geometry);
  assertShowsTheTufts(plants, world, camera);
});

test("the meshes are on the group's layers", () => {
  const { plants, camera } = shown();
  plants.layers.set(3);
  plants.show(camera);
  const masks = plants.getObjectsByProperty("isInstancedMesh", true).map(({ layers }) => layers.mask);
  assert.deepEqual(new Set(masks), new Set([8]));
});

test("a scene with plants can be cloned", () => {
  const { world, plants, camera } = shown();
  const box = new Mesh(new BoxGeometry());
  plants.setLook("tuft", { levels: [[box]] });
  const [twin] = new Scene().add(plants).clone().children;
  twin.show(camera);
  assert.equal(twin.getObjectByName("tuft").children[0].geometry, box.geometry);
  assertShowsTheTufts(twin, world, camera);
});
