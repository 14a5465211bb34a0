// Takes the place of `index.ts` in node, whose `fetch` cannot read a file.
import { readFile } from "node:fs/promises";
import { init as initFrom, type Source } from "./index.js";

export * from "./index.js";

export async function init(source?: Source | Promise<Source>): Promise<void> {
  const given = (await source) ?? new URL("../wasm/sward_web_bg.wasm", import.meta.url);
  const isFile = given instanceof URL && given.protocol === "file:";
  await initFrom(isFile ? await readFile(given) : given);
}
