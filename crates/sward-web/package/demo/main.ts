import { init, World } from "sward";
import { Plants } from "sward/three";
import { Scene, Vector2, WebGLRenderer } from "three";
import { Daylight } from "./daylight";
import flora from "./flora.toml?raw";
import { Ground } from "./ground";
import { land } from "./land";
import { Painter } from "./painter";
import { Walker } from "./walker";

const canvas = document.querySelector("canvas")!;
const status = document.querySelector("#status")!;

async function start(): Promise<void> {
  await init();
  const world = new World({ terrain: land(), flora, settings: { tickTime: 4 } });
  const plants = new Plants(world);
  const ground = new Ground(world);
  const scene = new Scene().add(ground, plants);
  const daylight = new Daylight(scene);
  const walker = new Walker(world);
  const { camera } = walker;
  const renderer = new WebGLRenderer({ canvas, antialias: true });
  renderer.shadowMap.enabled = true;

  // A picture is drawn only when something has changed.
  let hasChanged = true;
  const fit = (): void => {
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.setSize(innerWidth, innerHeight, false);
    camera.aspect = innerWidth / innerHeight;
    camera.updateProjectionMatrix();
    hasChanged = true;
  };
  fit();
  addEventListener("resize", fit);
  listenToKeys(walker.keys);
  listenToPointer(walker, new Painter(world, ground), () => (hasChanged = true));

  plants.apply(world.flush([camera.position.toArray()]));
  let lastTime: number | undefined;
  renderer.setAnimationLoop((time) => {
    const hasMoved = walker.advance(Math.min((time - (lastTime ?? time)) / 1000, 0.25));
    lastTime = time;
    const events = world.tick([camera.position.toArray()]);
    plants.apply(events);
    if (hasChanged || hasMoved || events.length > 0) {
      daylight.follow(camera.position);
      plants.show(camera);
      renderer.render(scene, camera);
    }
    hasChanged = false;
    report(world, walker);
  });
}

function listenToKeys(keys: Set<string>): void {
  addEventListener("keydown", (event) => {
    // The arrows would also step through the brushes.
    if (event.code.startsWith("Arrow")) event.preventDefault();
    keys.add(event.code);
  });
  addEventListener("keyup", (event) => keys.delete(event.code));
  addEventListener("blur", () => keys.clear());

  const button = document.querySelector("#walk")!;
  button.addEventListener("pointerdown", () => keys.add("KeyW"));
  for (const end of ["pointerup", "pointerleave"]) button.addEventListener(end, () => keys.delete("KeyW"));
}

/** A drag uses the chosen tool. With any but the main button, it always looks around. */
function listenToPointer(walker: Walker, painter: Painter, onChange: () => void): void {
  const drag = (event: PointerEvent): void => {
    if (event.buttons === 0) return;
    const tool = document.querySelector<HTMLInputElement>("input:checked")!.value;
    if (tool === "look" || event.buttons !== 1) {
      walker.turn(event.movementX / innerHeight, event.movementY / innerHeight);
    } else {
      const pointer = new Vector2(
        (2 * event.clientX) / innerWidth - 1,
        1 - (2 * event.clientY) / innerHeight,
      );
      painter.dab(tool, pointer, walker.camera);
    }
    onChange();
  };
  canvas.addEventListener("pointerdown", drag);
  canvas.addEventListener("pointermove", drag);
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
}

function report(world: World, { camera }: Walker): void {
  const plants = world.counters().instances.toLocaleString("en");
  const place = `x ${camera.position.x.toFixed(0)}, z ${camera.position.z.toFixed(0)}`;
  const text = `${plants} plants around ${place}${world.status().complete ? "" : ", growing…"}`;
  if (status.textContent !== text) status.textContent = text;
}

start().catch((error: unknown) => {
  status.textContent = `The demo cannot run here: ${String(error)}`;
  throw error;
});
