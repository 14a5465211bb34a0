import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, distance, EYE, namesOf, plantsOf, ramp } from "./support.js";

const ALL = plantsOf(ramp().bake());
const OAK = ALL.filter(({ variety }) => variety === "oak").sort(
  (a, b) => distance(a.position, EYE) - distance(b.position, EYE),
)[0];

/** Each with a test of whether a point is inside it. */
const SHAPES = [
  [{ circle: { center: [30, 40], radius: 9 } }, (x, z) => Math.hypot(x - 30, z - 40) < 9],
  [
    { box: { center: [30, 40], size: [20, 4], yaw: 90 } },
    (x, z) => Math.abs(x - 30) < 2 && Math.abs(z - 40) < 10,
  ],
  [
    {
      polygon: [
        [0, 0],
        [20, 0],
        [0, 20],
      ],
    },
    (x, z) => x + z < 20,
  ],
  [
    {
      path: {
        points: [
          [-9, 40],
          [140, 40],
        ],
        width: 5,
      },
    },
    (_, z) => Math.abs(z - 40) < 2.5,
  ],
];
const outside = (isInside) => namesOf(ALL.filter(({ position }) => !isInside(position[0], position[2])));
const standing = (world) => namesOf(plantsOf(world.bake()));

test("queries find what a search of a bake finds", () => {
  const world = ramp();
  const inBox = ({ position: [x, , z] }) => x >= 10 && x <= 20 && z >= 5 && z <= 9;
  assert.deepEqual(
    namesOf(world.inSphere(EYE, 7)),
    namesOf(ALL.filter(({ position }) => distance(position, EYE) <= 7)),
  );
  assert.deepEqual(namesOf(world.inBox([10, -Infinity, 5], [20, Infinity, 9])), namesOf(ALL.filter(inBox)));
  assert.equal(world.nearest(EYE, Infinity, ["oak"]).id, OAK.id);
  assert.equal(world.nearest([40, 100, 64], 1), undefined);
  assert.deepEqual(world.plant("oak", OAK.id).position, OAK.position);
});

test("a sphere stops at a trunk, and a ray at the ground", () => {
  const world = ramp();
  const [x, y, z] = OAK.position;
  const impact = world.cast({
    origin: [x - 1, y + 2, z],
    direction: [1, 0, 0],
    maxDistance: 5,
    radius: 0.25,
  });
  assert.equal(impact.plant.id, OAK.id);
  assertNear([impact.distance, ...impact.normal], [0.5, -1, 0, 0], 0.001);

  const down = { origin: [x - 1, 30, z], direction: [0, -1, 0], maxDistance: 50 };
  assert.equal(world.cast(down), undefined);
  assertNear(world.cast({ ...down, stopsAtTerrain: true }).point, [x - 1, y - 0.1, z], 0.001);
  assertNear(world.groundHit(down).point, [x - 1, y - 0.1, z], 0.001);
});

test("a metre inside a plant blocks its cover", () => {
  const [x, y, z] = OAK.position;
  const world = ramp();
  for (const { id } of world.inSphere(OAK.position, 30, ["oak"]).slice(1)) world.removePlant("oak", id);
  assertNear(world.cover([x, y + 2, z], [x, y + 3, z]), 0.1, 1e-6);
});

test("an exclusion clears its shape as it moves, until it is removed", () => {
  const world = ramp();
  const id = world.addExclusion(SHAPES[0][0]);
  for (const [shape, isInside] of SHAPES) {
    assert.equal(world.setExclusion(id, shape), true);
    assert.deepEqual(standing(world), outside(isInside));
  }
  assert.deepEqual([world.removeExclusion(id), world.removeExclusion(id)], [true, false]);
  assert.deepEqual(standing(world), namesOf(ALL));
});

test("mowing reaches another world through a delta or a save, and can be undone", () => {
  const [server, client, loaded] = [ramp(), ramp(), ramp()];
  const [shape, isInside] = SHAPES[0];
  server.mow(shape);
  client.applyDelta(server.takeDelta());
  assert.equal(server.takeDelta(), undefined);
  assert.deepEqual(loaded.loadRemovals(server.saveRemovals()), []);
  for (const world of [server, client, loaded]) assert.deepEqual(standing(world), outside(isInside));
  server.restorePlants(shape);
  assert.deepEqual(standing(server), namesOf(ALL));
});

test("one plant is felled and brought back by its id", () => {
  const world = ramp();
  assert.equal(world.removePlant("oak", OAK.id), true);
  assert.equal(world.plant("oak", OAK.id), undefined);
  assert.equal(world.restorePlant("oak", OAK.id), true);
  assert.equal(world.plant("oak", OAK.id).id, OAK.id);
});
