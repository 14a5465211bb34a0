import type { Batch, WorldOptions } from "../types.js";
import load, * as binding from "../wasm/sward_web.js";

export type * from "../types.js";

/** The package's `sward.wasm`: its address, its path in node, its bytes, or the compiled module. */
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
export class World extends binding.World {
  /** Checks and copies the options. Nothing grows before the first tick, bake or query. */
  constructor(options: WorldOptions) {
    checkLoaded();
    super(options);
  }

  /** Gives the world's memory back at once. It may be called again, but any other use then throws. */
  override free(): void {
    super.free();
    // The module would throw from within, and each such throw loses some of the stack that all worlds share.
    for (const name of Object.getOwnPropertyNames(binding.World.prototype)) {
      if (name !== "constructor" && name !== "free") Object.defineProperty(this, name, { get: refuseFreed });
    }
    this.free = () => undefined;
  }

  override [Symbol.dispose](): void {
    this.free();
  }
}

/** Each plant's 4 × 4 matrix, by columns, from its mesh's space to the batch's origin. */
export function matricesOf(batch: Batch): Float32Array {
  checkLoaded();
  return binding.matricesOf(batch);
}

/** Each plant's x, y and z in the world. */
export function positionsOf(batch: Batch): Float64Array {
  checkLoaded();
  return binding.positionsOf(batch);
}

/** Each plant's id, which with the variety names it for as long as its lattice lasts. */
export function idsOf(batch: Batch): BigUint64Array {
  checkLoaded();
  return binding.idsOf(batch);
}

function checkLoaded(): void {
  if (!isLoaded) throw new Error("sward is not loaded yet in this thread: `await init()` first");
}

function refuseFreed(): never {
  throw new Error("this world has been freed");
}
