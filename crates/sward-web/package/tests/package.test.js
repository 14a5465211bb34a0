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

// The target is 400 KB, and it is not met; see docs/web.md. This limit keeps the module from growing unnoticed.
test("the module is under 690 KB gzipped", (t) => {
  const bytes = gzipSync(wasm).length;
  t.diagnostic(`${wasm.length} bytes, and ${bytes} gzipped`);
  assert.ok(bytes < 690_000, `it has ${bytes} bytes`);
});

test("the module does not name the folders of whoever built it", () => {
  for (const folder of [homedir(), process.env.SWARD_CHECKOUT])
    assert.ok(!wasm.includes(`${folder}/`), folder);
});

test("the package has the notices of the crates in the module, and of no others", () => {
  const notices = String(
    readFileSync(new URL("LICENSE-THIRD-PARTY", import.meta.resolve("sward/package.json"))),
  );
  assert.match(notices, /^toml_edit \S+, under MIT OR Apache-2.0$/m);
  assert.match(notices, /Permission is hereby granted/);
  assert.doesNotMatch(notices, /^(wgpu|syn|sward-runtime) /m);
});

test("a world before `init` says what is missing", () => {
  assert.throws(() => run(`import { World } from "sward"; new World({});`), /`await init\(\)` first/);
});

test("decoding a batch before `init` says what is missing", () => {
  for (const decode of ["matricesOf", "positionsOf", "idsOf"]) {
    assert.throws(() => run(`import { ${decode} } from "sward"; ${decode}({});`), /`await init\(\)` first/);
  }
});

test("`init` takes a path or a file's address as a string, and loads only once", () => {
  for (const source of [
    `"node_modules/sward/wasm/sward_web_bg.wasm"`,
    `import.meta.resolve("sward/sward.wasm")`,
  ]) {
    const script = `
      import { init, World } from "sward";
      await init(${source});
      await init("missing.wasm");
      console.log(String(new World({ terrain: { size: [2, 2], heights: 256 }, flora: "" }).heightAt(0, 0)));`;
    assert.equal(String(run(script)), "256\n");
  }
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
