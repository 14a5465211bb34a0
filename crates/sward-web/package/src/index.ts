import type { WorldOptions } from "../types.js";
import load, { World as Binding } from "../wasm/sward_web.js";

export type * from "../types.js";
export { idsOf, matricesOf, positionsOf } from "../wasm/sward_web.js";

/** The package's `sward.wasm`: its address, its bytes, or the compiled module. */
export type Source = string | URL | Response | BufferSource | WebAssembly.Module;

let loading: Promise<unknown> | undefined;
let isLoaded = false;

/**
 * Loads the WebAssembly module. Await it before anything else. Further calls load nothing.
 *
 * The module is found beside this file, also by bundlers, so `source` is needed only if you have moved it.
 */
export async function init(source?: Source | Promise<Source>): Promise<void> {
  loading ??= load({ module_or_path: source as Source });
  try {
    await loading;
    isLoaded = true;
  } catch (error) {
    loading = undefined;
    throw error;
  }
}

/** A terrain with its plants. It keeps them built around the viewers, and answers questions about them. */
export class World extends Binding {
  /** Checks and copies the options. Nothing grows before the first tick, bake or query. */
  constructor(options: WorldOptions) {
    if (!isLoaded) throw new Error("sward is not loaded yet: `await init()` first");
    super(options);
  }
}
