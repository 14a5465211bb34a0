import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { inCheckout } from "./support.js";

const wasm = readFileSync(new URL(import.meta.resolve("sward/sward.wasm")));
const run = (script) =>
  execFileSync(process.execPath, ["--input-type=module"], { input: script, stdio: "pipe" });

test("the module is under 400 KB gzipped", { todo: "the target is not met; see docs/web.md" }, (t) => {
  const bytes = gzipSync(wasm).length;
  t.diagnostic(`${wasm.length} bytes, and ${bytes} gzipped`);
  assert.ok(bytes < 400_000, `it has ${bytes} bytes`);
});

test("the module does not name the folders of whoever built it", () => {
  for (const folder of [homedir(), process.env.SWARD_CHECKOUT])
    assert.ok(!wasm.includes(`${folder}/`), folder);
});

test("a world before `init` says what is missing", () => {
  assert.throws(() => run(`import { World } from "sward"; new World({});`), /`await init\(\)` first/);
});

test("`init` takes the module's bytes, also after it has failed", () => {
  const script = `
    import { readFileSync } from "node:fs";
    import { init, World } from "sward";
    await init(new Uint8Array(4)).catch((error) => console.log(error.name));
    await init(readFileSync(new URL(import.meta.resolve("sward/sward.wasm"))));
    console.log(String(new World({ terrain: { size: [2, 2], heights: 256 }, flora: "" }).heightAt(0, 0)));`;
  assert.equal(String(run(script)), "CompileError\n256\n");
});

for (const page of ["README.md", "docs/web.md", "crates/sward-web/package/README.md"]) {
  test(`the JavaScript of ${page} runs`, (t) => {
    const blocks = [...String(inCheckout(page)).matchAll(/^```js\n(.*?)^```/gms)].map(([, code]) => code);
    if (blocks.length === 0) return t.skip("the page has none");
    assert.match(String(run(blocks.join("\n"))), /^tuft [1-9]\d+$/m);
  });
}
