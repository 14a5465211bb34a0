import assert from "node:assert/strict";
import { test } from "node:test";
import { idsOf, matricesOf, positionsOf, World } from "sward";
import { Matrix4, Quaternion, Vector3 } from "three";
import { assertNear, distance, FLORA, inCheckout, namesOf, onMap, plantsOf, ramp, SIDE } from "./support.js";

test("a scene gives the tufts that the program wrote for it", () => {
  const data = (extension) => inCheckout(`crates/sward-cli/tests/data/version-1.${extension}`);
  const terrain = {
    size: [12, 6],
    heights: Uint16Array.from(data("r8"), (height) => 257 * height),
    heightRange: [0, 2],
    origin: [-1003.5, 10, 2000],
    componentQuads: 7,
  };
  const rows = String(data("csv"))
    .split("\n")
    .filter((row) => row.startsWith("tuft,"));
  const recorded = new Map(
    rows.map((row) => row.split(",")).map(([name, id, ...rest]) => [`${name} ${id}`, rest.map(Number)]),
  );

  const batches = new World({ terrain, flora: String(data("toml")) }).bake({ varieties: ["tuft"] });
  assert.deepEqual(namesOf(plantsOf(batches)), [...recorded.keys()].sort());
  for (const batch of batches) {
    idsOf(batch).forEach((id, index) => {
      const numbers = recorded.get(`${batch.variety} ${id}`);
      assertNear(positionsOf(batch).subarray(3 * index, 3 * index + 3), numbers.slice(0, 3), 0.0002);
      const position = new Vector3().fromArray(numbers).sub(new Vector3(...batch.origin));
      const matrix = new Matrix4().compose(
        position,
        new Quaternion().fromArray(numbers, 3),
        new Vector3().fromArray(numbers, 7),
      );
      assertNear(matricesOf(batch).subarray(16 * index, 16 * index + 16), matrix.elements, 0.0002);
    });
  }
});

test("plants stand on the heights, under their layer, at their density", () => {
  const tufts = plantsOf(ramp().bake({ varieties: ["tuft"] }));
  assertNear(tufts.length, 2 * 63.5 * 128, 100);
  for (const { position } of tufts) {
    assert.ok(position[0] < 64);
    assertNear(position[1], 0.1 * position[0], 0.001);
  }
});

test("regions share out a bake", () => {
  const world = ramp();
  const half = (from, to) => plantsOf(world.bake({ region: { min: [0, from], max: [128, to] } }));
  assert.ok(half(0, 50).every(({ position }) => position[2] < 50));
  assert.deepEqual(namesOf([...half(0, 50), ...half(50, 128)]), namesOf(plantsOf(world.bake())));
});

test("a batch outlives its world, the growth of the memory, and a structured clone", () => {
  const world = ramp();
  const [batch] = world.bake();
  const before = positionsOf(batch);
  world.free();
  new World({ terrain: { size: [3000, 3000], heights: new Uint16Array(9e6) }, flora: "" }).free();
  assert.equal(batch.instances.length, 32 * batch.count);
  assert.deepEqual(positionsOf(structuredClone(batch)), before);
});

test("nothing grows in a hole", () => {
  const holes = Uint8Array.from({ length: 128 * 128 }, (_, index) => index < 128 * 100);
  const world = ramp({ holes });
  const plants = plantsOf(world.bake());
  assert.equal(world.heightAt(5, 5), undefined);
  assert.ok(plants.length > 1000 && plants.every(({ position }) => position[2] >= 100));
});

test("tiles that come one by one give the plants of the whole terrain", () => {
  const layout = { componentQuads: 32, heightRange: [0, 20] };
  const full = (side) => ({
    heights: new Float32Array(side * side).fill(3),
    layers: { lush: new Uint8Array(side * side).fill(200) },
  });
  const whole = new World({
    terrain: { ...layout, size: [SIDE, SIDE], firstSample: [-64, 0], ...full(SIDE) },
    flora: FLORA,
  });
  const tiled = new World({ terrain: { ...layout, layers: { lush: null } }, flora: FLORA });
  for (const x of [-64, 0])
    for (const z of [0, 64]) tiled.insertTile({ firstSample: [x, z], size: [65, 65], ...full(65) });
  const expected = plantsOf(whole.bake());
  assert.ok(expected.length > 1000);
  assert.deepEqual(plantsOf(tiled.bake()), expected);

  tiled.removeTile([-64, 64]);
  assert.deepEqual(
    plantsOf(tiled.bake()),
    expected.filter(({ position }) => position[0] >= 0 || position[2] < 64),
  );
});

test("a flora's files give its hand-placed plants", () => {
  const files = { "rocks.foliage": inCheckout("tests/recorded/scenes/wood.foliage") };
  const flora = `foliage = "rocks.foliage"\n[[foliage_variety]]\nname = "rock"`;
  const world = new World({
    terrain: { size: [201, 201], spacing: 2, origin: [500_000, 120, -3_000_000], firstSample: [-10, -6] },
    flora,
    files,
  });
  const rocks = plantsOf(world.bake());
  assert.ok(rocks.length >= 10);
  for (const rock of rocks) assert.deepEqual(world.plant("rock", rock.id).position, rock.position);
});

test("varieties and meshes are as the flora says", () => {
  const world = ramp({}, { flora: FLORA.replace("density = 2", "density = 2\ncolor = [1, 0.5, 0]") });
  const [tuft, oak] = world.varieties();
  assert.deepEqual([tuft.name, tuft.lod, tuft.cull, tuft.user], ["tuft", [10], [30, 30], null]);
  assert.deepEqual([oak.name, oak.lod, oak.cull, oak.user], ["oak", [], undefined, { wood: "hard" }]);
  const levels = world.meshes("tuft");
  assert.deepEqual(
    levels.map(([part]) => part.indices.length / 3),
    [65, 24],
  );
  assert.equal(levels[0][0].color[2], 0);
});

test("a doubtful flora gets a note", () => {
  assert.deepEqual(ramp().notes, []);
  assert.match(ramp({}, { flora: FLORA.replace('"oak"', '"old\u00a0oak"') }).notes.join(), /old/);
});

test("a name in decomposed Unicode gets a note, and its composed twin gets none", () => {
  const notesOn = (name) => ramp({}, { flora: FLORA.replace('"oak"', `"${name}"`) }).notes;
  assert.match(notesOn("che\u0302ne").join(), /looks like "ch\u00eane", but has another Unicode form/);
  assert.deepEqual(notesOn("ch\u00eane"), []);
});

test("a path that moves takes its plants along", () => {
  const flora = `
    paths.road.points = [[0, 10], [100, 10]]
    grass = [{ name = "verge", variety = [{ name = "post", sampler = "path", along = "road", spacing = 10 }] }]`;
  const world = ramp({}, { flora });
  world.setPath("road", {
    points: [
      [20, 5],
      [20, 50],
    ],
  });
  const posts = plantsOf(world.bake())
    .map(onMap)
    .sort((a, b) => a[1] - b[1]);
  assert.equal(posts.length, 5);
  posts.forEach((post, index) => assert.ok(distance(post, [20, 5 + 10 * index]) < 0.001));
});
