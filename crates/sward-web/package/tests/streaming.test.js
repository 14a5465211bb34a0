import assert from "node:assert/strict";
import { test } from "node:test";
import { assertNear, distance, EYE, FLORA, namesOf, onMap, plantsOf, ramp } from "./support.js";

/** Keeps the live batches from the events alone. */
class Host {
  live = new Map();
  ticks = 0;

  constructor(world = ramp()) {
    this.world = world;
    this.settle();
  }

  settle(eye = EYE) {
    do {
      assert.ok(++this.ticks < 10_000);
      for (const event of this.world.tick([eye])) {
        const id = event.batch?.id ?? event.id;
        assert.equal(this.live.has(id), event.type !== "added", event.type);
        if (event.batch) this.live.set(id, event.batch);
        else this.live.delete(id);
      }
    } while (!this.world.status().complete);
  }

  inSight(eye = EYE) {
    return near(plantsOf(this.live.values()), eye);
  }
}

const near = (plants, eye = EYE, radius = 30) =>
  plants.filter(({ position }) => distance(position, eye) < radius);

test("ticks bring the plants of a bake, and take them away again", () => {
  const host = new Host();
  assert.ok(host.inSight().length > 4000);
  assert.deepEqual(namesOf(host.inSight()), namesOf(near(plantsOf(host.world.bake()))));
  assert.deepEqual(new Map(host.world.batches().map((batch) => [batch.id, batch])), host.live);
  assert.equal(host.world.counters().instances, plantsOf(host.live.values()).length);

  for (let tick = 0; tick < 100; tick++) host.settle([500, 6, 64]);
  assert.deepEqual([...new Set(plantsOf(host.live.values()).map(({ variety }) => variety))], ["oak"]);
});

test("a tick keeps to its time, and leaves the rest for later", () => {
  assert.ok(new Host(ramp({}, { settings: { tickTime: 0 } })).ticks > 5);
  assert.ok(new Host(ramp({}, { settings: { tickTime: 60_000 } })).ticks <= 2);
});

test("culling keeps what is in view, each plant at the level of its distance", () => {
  const { world, live } = new Host();
  const ranges = world.cull({ eye: EYE, planes: [[0, 0, 1, -70]], varieties: ["tuft"] });
  const drawn = [];
  for (let at = 0; at < ranges.length; at += 4) {
    const [id, first, count, lod] = ranges.subarray(at, at + 4);
    drawn.push(
      ...plantsOf([live.get(id)])
        .slice(first, first + count)
        .map((plant) => ({ ...plant, lod })),
    );
  }
  const visible = near(plantsOf(world.bake({ varieties: ["tuft"] }))).filter(
    ({ position }) => position[2] > 70,
  );
  const names = new Set(namesOf(drawn));
  assert.ok(visible.length > 1000 && namesOf(visible).every((name) => names.has(name)));
  assert.ok(drawn.length < 1.5 * visible.length);
  assert.ok(drawn.every(({ variety }) => variety === "tuft"));
  assert.deepEqual([...new Set(near(drawn, EYE, 9).map(({ lod }) => lod))], [0]);
  assert.ok(drawn.every(({ position, lod }) => lod === 1 || distance(position, EYE) < 22));
});

test("erasing a layer clears its circle, and painting it back brings the same plants", () => {
  const host = new Host();
  const before = namesOf(host.inSight());
  const brush = { center: [40, 64], radius: 10, falloff: 0 };
  host.world.paint("lush", brush, 0);
  host.settle();
  assert.equal(host.world.weightAt("lush", 40, 64), 0);
  assert.ok(near(host.inSight(), EYE, 8).every(({ variety }) => variety === "oak"));
  host.world.paint("lush", brush, 1);
  host.settle();
  assert.deepEqual(namesOf(host.inSight()), before);
});

test("plants follow the ground as it is sculpted, flattened and written", () => {
  const host = new Host();
  const brush = { center: [40, 64], radius: 6, falloff: 0 };
  const area = { firstSample: [35, 59], size: [11, 11] };
  const edits = [
    [() => host.world.sculpt(brush, 2), (x) => 0.1 * x + 2],
    [() => host.world.flatten(brush, 7), () => 7],
    [() => host.world.writeHeights(area, new Float32Array(121).fill(1)), () => 1],
  ];
  const underBrush = () => host.inSight().filter((plant) => distance(onMap(plant), brush.center) < 4);
  for (const [edit, height] of edits) {
    edit();
    host.settle();
    assert.ok(underBrush().length > 50);
    for (const { position } of underBrush()) assertNear(position[1], height(position[0]), 0.002);
  }
  host.world.writeLayer("lush", area, new Uint8Array(121));
  host.settle();
  assert.ok(underBrush().every(({ variety }) => variety === "oak"));
});

test("less quality keeps a part of the same plants", () => {
  const host = new Host();
  const all = new Set(namesOf(host.inSight()));
  host.world.setQuality({ densityScale: 0.5 });
  host.settle();
  const kept = namesOf(host.inSight());
  assertNear(kept.length / all.size, 0.5, 0.03);
  assert.ok(kept.every((name) => all.has(name)));
});

test("a new flora gives the plants of a new world", () => {
  const host = new Host();
  const flora = FLORA.replace("seed = 3", "seed = 4");
  host.world.setFlora(flora);
  for (let tick = 0; tick < 100; tick++) host.settle();
  assert.deepEqual(
    new Set(host.inSight().map(onMap).map(String)),
    new Set(new Host(ramp({}, { flora })).inSight().map(onMap).map(String)),
  );
});
