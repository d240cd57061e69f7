import { MathUtils, Quaternion, Vector3 } from 'three';
import type { Pose } from '../../cameras/pose.ts';
import { Bake, type Engine, Environment, Light, type Node, teleport, type World } from '../../index.ts';
import { Sky } from '../../nature/sky/components.ts';
import type { Outline } from './framing.ts';

/** Dark enough for white models and light enough for black ones. The viewer's page has the same colour. */
const BACKGROUND = '#484d56';
const KEY_LUX = 2;
/** The studio, as a fill beside a key light or a file's own lights. */
const FILL = 0.65;
/** Between these, a file's lights already expose it well: white has value 1 at π lux. */
const DIM_LUX = 0.25;
const BRIGHT_LUX = 1.5 * Math.PI;
const SAMPLES = 256;

/** Lux at `point` from one light, on a surface that faces it. */
function luxAt(node: Node, point: Vector3): number {
  const light = node.get(Light);
  if (!light) return 0;
  const strength = light.intensity * Math.max(...light.color);
  if (light.type === 'directional') return strength;
  const ray = point.clone().sub(new Vector3(...node.worldPosition));
  const axis = new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...node.worldRotation));
  if (light.type === 'spot' && ray.angleTo(axis) > light.outerAngle) return 0;
  if (light.attenuation && light.type !== 'area') {
    const distance = ray.length();
    const divisor = new Vector3(1, distance, distance ** 2).dot(new Vector3(...light.attenuation));
    return distance > (light.range || Infinity) ? 0 : strength / Math.max(divisor, 1);
  }
  const fade = light.range > 0 ? Math.max(0, 1 - (ray.length() / light.range) ** 4) : 1;
  const facing = light.type === 'area' ? Math.max(0, Math.cos(ray.angleTo(axis))) : 1;
  return (strength * fade * facing) / Math.max(ray.lengthSq(), 1e-4);
}

/** How strongly `lights` fall on the brighter lit parts of the scene. The very brightest are beside a lamp, and may clip. */
export function typicalLux(lights: readonly Node[], { points }: Outline): number {
  const vertexCount = points.length / 3;
  const samples = Math.min(SAMPLES, vertexCount);
  const lit: number[] = [];
  for (let i = 0; i < samples; i++) {
    const vertex = Math.floor((i * vertexCount) / samples);
    const point = new Vector3().fromArray(points, 3 * vertex);
    // Lamps hang over the middles of walls and floors, where there are no vertices.
    const between = new Vector3().fromArray(points, 3 * ((vertex + 2) % vertexCount)).lerp(point, 0.5);
    for (const sample of [point, between]) lit.push(lights.reduce((sum, light) => sum + luxAt(light, sample), 0));
  }
  const sorted = lit.filter((lux) => lux > 0).sort((a, b) => a - b);
  return sorted[Math.floor(0.8 * sorted.length)] ?? 0;
}

/** For the nodes that are added. */
interface Placing {
  tags: string[];
  sector: Node | null;
}

/** Over the viewer's left shoulder, so that shadows fall where they show. */
function addKeyLight({ world }: Engine, view: Pose, { tags, sector }: Placing): void {
  const key = view.clone();
  key.yaw -= MathUtils.degToRad(view.pitch === 0 ? 30 : 55);
  key.pitch =
    (view.pitch > 0.2 ? 1 : -1) * Math.min(Math.abs(view.pitch) + MathUtils.degToRad(25), MathUtils.degToRad(60));
  const light = Light({ type: 'directional', intensity: KEY_LUX, shadows: true });
  teleport(world.spawn({ name: 'key light', tags, rotation: key.rotation.toArray() }, light), { sector });
}

/**
 * Adds what the scene lacks for a good picture from `view`. An author's lights, sky and environment are left alone; a file
 * cannot state an exposure, so one is chosen for it.
 */
function light(engine: Engine, outline: Outline, view: Pose, authored: boolean, placing: Placing): void {
  const { world } = engine;
  if (world.query(Sky).some((node) => node.shown)) return;
  const lights = world.query(Light).filter((node) => node.shown);
  const { image, skybox, studio } = engine.observer.environment;
  const lux = authored ? 0 : typicalLux(lights, outline);
  const isDark = authored ? lights.length === 0 && studio && !image && skybox.length === 0 : lux < DIM_LUX;
  // A key light would shine through a bake's walls.
  const isBaked = world.query(Bake).length > 0;
  const needsKey = isDark && !isBaked;
  if (needsKey) addKeyLight(engine, view, placing);
  if (world.query(Environment).length > 0) return;
  const exposure = lux > BRIGHT_LUX ? Math.PI / lux : 1;
  const intensity = isBaked || (authored && !needsKey) ? 1 : FILL;
  world.spawn(
    { name: 'environment', tags: placing.tags },
    Environment({ background: BACKGROUND, exposure, intensity }),
  );
}

/** Keeps what the stage adds in step with the lights, skies and environments that the scene has. */
export class Lighting {
  readonly #world: World;
  readonly #light: (authored: boolean) => void;
  #added: Node[] = [];
  readonly #first: { census: string; authored: boolean };
  #census: string;

  constructor(engine: Engine, outline: Outline, view: Pose, authored: boolean, placing: Placing) {
    this.#world = engine.world;
    this.#light = (isAuthored) => {
      for (const node of this.#added) if (node.alive) node.destroy();
      const before = new Set(engine.world.roots);
      light(engine, outline, view, isAuthored, placing);
      this.#added = engine.world.roots.filter((root) => !before.has(root));
    };
    this.#census = this.#count();
    this.#first = { census: this.#census, authored };
    this.#light(authored);
  }

  #count(): string {
    const isOwn = (node: Node): boolean => node.shown && !this.#added.includes(node);
    return [Light, Sky, Environment].map((type) => this.#world.query(type).some(isOwn)).join();
  }

  /** A world file that has lights of its own opens as an author's scene does, so an edited one is lit so too. */
  follow(): void {
    if (this.#count() === this.#census) return;
    this.#census = this.#count();
    this.#light(this.#first.authored || this.#census !== this.#first.census);
  }
}
