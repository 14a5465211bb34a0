import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { preview } from "vite";
import { FLORA, ramp } from "./support.js";

const OUT = process.env.SWARD_OUT;

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  // WebGL is drawn by the processor where there is no graphics card.
  args: ["--enable-unsafe-swiftshader", "--disable-quic"],
});
after(() => browser.close());

/** Serves a folder as it is, and opens a page of it. Any error on the page fails the test. */
async function open(t, folder, path) {
  const options = { configFile: false, appType: "mpa", build: { outDir: folder } };
  const server = await preview({
    ...options,
    logLevel: "error",
    root: "tests",
    preview: { host: "127.0.0.1", port: 0 },
  });
  const page = await browser.newPage({ viewport: { width: 1024, height: 576 } });
  page.setDefaultTimeout(300_000);
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await page.close();
    await server.close();
    assert.deepEqual(errors, []);
  });
  await page.goto(server.resolvedUrls.local[0] + path);
  return page;
}

/** The demo's status, once all has grown. */
async function settled(page) {
  await page.evaluate(
    () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
  );
  const text = await page.getByText(/plants around x -?\d+, z -?\d+$|cannot run/).textContent();
  assert.match(text, /plants around/);
  const [plants, x, z] = text
    .replaceAll(/,(?=\d)/g, "")
    .match(/-?\d+/g)
    .map(Number);
  return { plants, x, z };
}

/** Saves a picture, and gives the share of red, of green and of blue pixels in a strip of it. */
async function colours(page, name, [top, bottom]) {
  const png = await page.screenshot({ path: join(OUT, name) });
  const count = async ([base64, top, bottom]) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, top * image.height, image.width, (bottom - top) * image.height);
    const shares = { red: 0, green: 0, blue: 0 };
    for (let at = 0; at < data.length; at += 4) {
      const [r, g, b] = data.subarray(at, at + 3);
      if (r > 2 * g) shares.red += 4 / data.length;
      if (g > r && g > b) shares.green += 4 / data.length;
      if (b > g && b > 150) shares.blue += 4 / data.length;
    }
    return shares;
  };
  return page.evaluate(count, [png.toString("base64"), top, bottom]);
}

test("a page with no bundler grows the same bytes as node", async (t) => {
  const page = await open(t, process.cwd(), "tests/plain.html");
  const terrain = { size: [40, 40], heights: 5 };
  const flora = FLORA.replace('layers = ["lush"]', "");
  const bytes = await page.evaluate(
    async (options) => {
      const { init, World } = await import("sward");
      await init();
      return new World(options).bake().flatMap(({ instances }) => [...instances]);
    },
    { terrain, flora },
  );
  const expected = ramp({}, { terrain, flora })
    .bake()
    .flatMap(({ instances }) => [...instances]);
  assert.ok(expected.length > 32 * 3000);
  assert.deepEqual(bytes, expected);
});

test("a visitor of the demo sees a meadow and a wood, paints, and walks", async (t) => {
  const page = await open(t, join(OUT, "demo"), "");
  const start = await settled(page);
  assert.ok(start.plants > 100_000);
  const meadow = await colours(page, "demo.png", [0.6, 0.9]);
  assert.ok(meadow.green > 0.5, `grass covers ${meadow.green}`);
  assert.ok(meadow.red > 0.001, `poppies cover ${meadow.red}`);
  const before = await colours(page, "demo.png", [0.15, 0.3]);
  assert.ok(before.green > 0.1 && before.blue > 0.2, `trees cover ${before.green}, and sky ${before.blue}`);

  await page.getByLabel("Wood", { exact: true }).check();
  await page.mouse.click(600, 370);
  const painted = await settled(page);
  const after = await colours(page, "painted.png", [0.15, 0.3]);
  assert.ok(painted.plants < start.plants - 500, "the grass under the new wood has not thinned");
  assert.ok(after.green > before.green + 0.05, `trees cover ${after.green}, after ${before.green}`);

  await page.setViewportSize({ width: 400, height: 300 });
  await page.keyboard.down("Shift");
  await page.keyboard.down("KeyW");
  await page.waitForFunction(
    (z) => document.querySelector("#status").textContent.match(/z (-?\d+)/)[1] < z - 5,
    start.z,
  );
  await page.keyboard.up("KeyW");
  assert.ok((await settled(page)).z < start.z - 5);
});
