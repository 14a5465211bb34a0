import assert from "node:assert/strict";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { matricesOf, World } from "sward";
import { assertNear, EYE, FLORA, ramp, SIDE } from "./support.js";

const throws = (call, message) => assert.throws(call, { name: "Error", message });

test("a mistake in the options is named", () => {
  throws(() => new World(), "`options` must be an object, but is undefined");
  throws(() => ramp({ heigths: 3 }), /^`options.terrain` has no key "heigths"; its keys are size, /);
  throws(
    () => ramp({ heights: [1, 2] }),
    /`options.terrain.heights` must be a Float32Array or a Uint16Array, but is .*Array/,
  );
  throws(() => ramp({ heights: new Uint16Array(5) }), /heights.*5/);
  throws(
    () => ramp({ heights: new Float32Array(SIDE * SIDE).fill(21) }),
    /has 21 at 0, but `heightRange` allows 0 to 20 m/,
  );
  throws(() => ramp({ heights: new Float32Array(SIDE * SIDE).fill(NaN) }), /has NaN at 0/);
  throws(() => ramp({ layers: { lush: new Uint8Array(5) } }), /`options.terrain.layers.lush` does not fit/);
  throws(() => ramp({ size: [1.5, 2] }), "`options.terrain.size[0]` must be a whole number, but is 1.5");
  throws(() => ramp({ size: [1, 9] }), /at least 2 samples/);
  throws(() => ramp({ size: undefined, heights: undefined }), /`options.terrain.size` must be given/);
  throws(() => ramp({ componentQuads: -1 }), /componentQuads` is out of range/);
  throws(() => ramp({ spacing: 0 }), /spacing/);
  throws(() => ramp({}, { settings: { tickTime: -1 } }), /tickTime` must be finite, and 0 or more/);
});

test("a value out of range is named as JavaScript names it", () => {
  throws(() => ramp({ heightRange: [10, 0] }), /^`heightRange` /);
  throws(() => ramp({ componentQuads: 1024 }), /^`componentQuads` /);
  throws(() => ramp({ tileComponents: 0 }), /^`tileComponents` /);
  throws(() => ramp({ heights: 1000 }), /^`heights` is 1000/);
  throws(() => ramp({ heights: undefined, heightRange: [10, 20] }), /^`heights` is 0/);
  throws(() => ramp({ firstSample: [2e9, 0] }), /^the area of `firstSample` and `size` /);
  throws(() => ramp({}, { settings: { guardBand: -1 } }), /^`guardBand` /);

  const world = ramp();
  const brush = { center: [9, 9], radius: 5 };
  throws(() => world.paint("lush", brush, 255), /^`weight` is 255/);
  throws(() => world.flatten(brush, Infinity), /^`y` /);
  throws(() => world.sculpt(brush, Infinity), /^`metres` /);
  throws(() => world.setQuality({ densityScale: 2 }), /^`densityScale` /);
  throws(() => world.setQuality({ cullScale: 0 }), /^`cullScale` /);
  throws(() => world.nearest(EYE, -1), /^`maxDistance` /);
  throws(() => world.inBox([9, 9, 9], [0, 0, 0]), /^the box from `min` to `max` /);
  throws(() => world.tick([[Infinity, 0, 0]]), /^each of `viewers` /);
});

test("a ray or an eye that makes no sense is refused, and not taken to see nothing", () => {
  const world = ramp();
  const ray = { origin: [9, 50, 9], direction: [0, -1, 0], maxDistance: Infinity };
  assert.ok(world.groundHit(ray));
  throws(() => world.groundHit({ ...ray, direction: [0, 0, 0] }), "`ray.direction` must not be zero");
  throws(() => world.groundHit({ ...ray, origin: [9, Infinity, 9] }), "`ray.origin` must be finite");
  throws(() => world.groundHit({ ...ray, maxDistance: -1 }), /^`ray.maxDistance` must be 0 or more/);
  throws(() => world.cull({ eye: [Infinity, 0, 0] }), "`view.eye` must be finite");
});

test("a terrain that the module's memory cannot hold is refused", () => {
  throws(() => ramp({ size: [2e9, 2e9], heights: 0, layers: {} }), /./);
  throws(() => ramp({ size: [65_537, 65_537], heights: new Uint16Array(131_073), layers: {} }), /./);
});

test("a mistake in the flora is given with its line", () => {
  throws(() => ramp({}, { flora: FLORA.replace("density = 2", "densty = 2") }), /^flora:10: .*density/);
  throws(() => ramp({ layers: {} }), /^flora:6: .*lush/);
  const withFile = FLORA.replace("lod = [10]", 'mesh = "tuft.glb"');
  throws(() => ramp({}, { flora: withFile }), /^flora:12: .*give the variety `bounds`/);
});

test("a refused call leaves the world as it was", () => {
  const world = ramp();
  const before = world.bake();
  const circle = { center: [9, 9], radius: 5 };
  throws(() => world.tick(EYE), "`viewers[0]` must be an array, but is 40");
  throws(() => world.tick([[0, NaN, 0]]), "`viewers[0][1]` must be a number, but is NaN");
  throws(() => world.tick([[0, 0]]), "`viewers[0]` must have 3 numbers");
  throws(() => world.heightAt([9, 9]), "`x` must be a number, but is [object Array]");
  throws(() => world.weightAt("lush", 9, null), "`z` must be a number, but is null");
  throws(() => world.paint("lusk", circle, 0), 'there is no layer "lusk"; the terrain has ["lush"]');
  throws(() => world.paint("lush", circle), "`weight` must be a number, but is undefined");
  throws(
    () => world.paint("lush", { ...circle, radius: "5" }, 0),
    '`brush.radius` must be a number, but is "5"',
  );
  throws(() => world.paint("lush", circle, 2), /from 0 to 1/);
  throws(() => world.mow({ circle, polygon: [] }), /exactly one of/);
  throws(() => world.mow({ circle }, "tuft"), /`varieties` must be an array/);
  throws(() => world.mow({ circle }, ["elm"]), /elm/);
  throws(() => world.cull({ eye: EYE, varieties: ["elm"] }), /elm/);
  throws(() => world.removePlant("oak", 5), /`id` must be a bigint/);
  throws(() => world.removePlant("oak", -5n), /`id` must be a bigint/);
  throws(() => world.loadRemovals(new Uint8Array(9)), /removals/);
  throws(() => world.applyDelta(new Uint8Array(9)), /delta/);
  throws(() => world.setFlora(FLORA.replace('"lush"', '"dry"')), /dry/);
  throws(() => world.setQuality({ densityScale: 2 }), /from 0 to 1/);
  throws(() => matricesOf({ ...before[0], instances: new Uint8Array(33) }), /32 bytes for each plant/);
  assert.deepEqual(world.bake(), before);
});

test("an array that was transferred is refused, and the world goes on", () => {
  const transferred = (array) => {
    structuredClone(array, { transfer: [array.buffer] });
    return array;
  };
  const [world, area] = [ramp(), { size: [2, 2] }];
  throws(() => world.writeLayer("lush", area, transferred(new Uint8Array(4))), /^`weights` has lost its/);
  for (const Heights of [Float32Array, Uint16Array]) {
    throws(() => world.writeHeights(area, transferred(new Heights(4))), /^`heights` has lost its/);
  }
  assert.deepEqual(world.bake(), ramp().bake());
});

test("an array from another realm is no mistake", () => {
  const [world, area] = [ramp(), { size: [2, 2] }];
  world.writeLayer("lush", area, runInNewContext("new Uint8Array(4)"));
  assert.equal(world.weightAt("lush", 0, 0), 0);
  world.writeHeights(area, runInNewContext("new Float32Array(4).fill(7)"));
  assertNear(world.heightAt(0, 0), 7, 1e-3);
  world.writeHeights(area, runInNewContext("new Uint16Array(4).fill(65535)"));
  assertNear(world.heightAt(0, 0), 20, 1e-3);
});

test("a height at an end of its range is no mistake, however 32 bits round it", () => {
  const heightRange = [3000.3, 3005.1];
  for (const end of heightRange) {
    const world = ramp({ heightRange, heights: new Float32Array(SIDE * SIDE).fill(end) });
    assertNear(world.heightAt(9, 9), end, 2e-4);
  }
});

test("a freed world says so, and may be freed again", () => {
  for (const free of ["free", Symbol.dispose]) {
    const world = ramp();
    world[free]();
    world.free();
    world[Symbol.dispose]();
    throws(() => world.tick([EYE]), "this world has been freed");
    throws(() => world.notes, "this world has been freed");
  }
});

test("a loop that goes on ticking a freed world does no harm to another", () => {
  const [freed, other] = [ramp(), ramp()];
  const before = other.bake();
  freed.free();
  for (let frame = 0; frame < 30_000; frame++) assert.throws(() => freed.tick([EYE]));
  assert.deepEqual(other.bake(), before);
});
