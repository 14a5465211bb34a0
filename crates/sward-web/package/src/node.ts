// Takes the place of `index.ts` in node, whose `fetch` cannot read a file.
import { readFile } from "node:fs/promises";
import { init as initFrom, type Source } from "./index.js";

export * from "./index.js";

let isLoaded = false;

export async function init(source?: Source | Promise<Source>): Promise<void> {
  if (isLoaded) return;
  await initFrom(await readIfFile((await source) ?? new URL("../wasm/sward_web_bg.wasm", import.meta.url)));
  isLoaded = true;
}

/** A string is an address or a path. `URL.canParse` cannot tell which, since it takes a drive's letter for a scheme. */
async function readIfFile(source: Source): Promise<Source> {
  if (typeof source === "string") {
    return /^([a-z]+:\/\/|data:|blob:)/i.test(source) ? readIfFile(new URL(source)) : readFile(source);
  }
  return source instanceof URL && source.protocol === "file:" ? readFile(source) : source;
}
