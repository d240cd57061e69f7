import { positionLocal } from 'three/tsl';
import { Matrix4, type Node, Quaternion, Vector3 } from 'three/webgpu';
import type { PlacedLight } from '../../../render/lighting/shadow-views.ts';
import type { LightingChoice, Part, PartTools } from '../../../render/parts/part.ts';
import type { Sight } from '../../../render/portals/sight.ts';
import { Light } from '../../../scene/components.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import type { Conditions } from '../conditions.ts';
import { SkyShading } from './shading.ts';

/** Shaders have room for this many layers at first, and are built again for twice as many, up to what a uniform block holds. */
const [FEWEST_LAYERS, MOST_LAYERS] = [8, 128];
/** The clouds that are mirrored are drawn again when any has drifted by this share of its height: a tenth of their texel. */
const MIRRORED_DRIFT = 2.5e-3;

/** The optical depth past which a whole cover of cloud lets no sun through. */
const OPAQUE = 20;

function isOvercast({ daylight, height }: Conditions): boolean {
  return daylight.clouds.some(
    ({ cloud: { values } }) =>
      values.shadows && values.cover > 0.999 && values.density * values.thickness > OPAQUE && values.height > height,
  );
}

/** It is there even while it is dark, so that nightfall builds no shader. */
function lightOf(now: Conditions): PlacedLight {
  const { node, sector, values, daylight } = now;
  const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 0, 1), daylight.direction);
  return {
    ...Light.schema.defaults,
    ...{ node, sector, fromSky: true, type: 'directional', shadows: values.shadows, range: values.shadowRange },
    veiled: isOvercast(now),
    color: daylight.direct.toArray(),
    pose: new Matrix4().makeRotationFromQuaternion(turn),
    position: new Vector3(),
  };
}

/** Has the world's `Sky` light it, veil it and stand behind it. */
export class SkyPart implements Part {
  readonly name = 'sky';
  readonly samplers = 2;
  /** Null while there is no sky. */
  shading: SkyShading | null = null;
  readonly #tools: PartTools;
  readonly #conditions: () => Conditions | null;
  #now: Conditions | null = null;
  #time = 0;
  #layers = 0;
  #builds = 0;
  /** What the maps were last drawn from. */
  #mapped: { conditions: Conditions; eye: Vector3; time: number } | null = null;

  constructor(tools: PartTools, conditions: () => Conditions | null) {
    this.#tools = tools;
    this.#conditions = conditions;
  }

  get shaderKey(): number {
    return this.shading ? this.#builds : 0;
  }

  update(): void {
    const [now, { time }] = [this.#conditions(), this.#tools.engine.clock];
    const drifts = time !== this.#time && now?.daylight.clouds.some(({ cloud }) => cloud.values.wind.some(Boolean));
    this.#time = time;
    if (now === this.#now && !drifts) return;
    if (now !== this.#now) this.#show(now);
    this.#tools.redraw();
  }

  #show(now: Conditions | null): void {
    const { surroundings, lights, warn } = this.#tools;
    const layers = now?.daylight.clouds.length ?? 0;
    if (layers > MOST_LAYERS)
      warn('too-many-clouds', `of ${layers} layers of cloud, the nearest ${MOST_LAYERS} are drawn`);
    const room = Math.min(2 ** Math.ceil(Math.log2(Math.max(layers, FEWEST_LAYERS))), MOST_LAYERS);
    if (!now || room > (this.shading?.room ?? 0)) {
      this.shading?.dispose();
      this.shading = now && new SkyShading(this.#tools, room);
      this.#mapped = null;
      this.#builds++;
    }
    this.#now = now;
    lights.placed.shineFromSky(now && lightOf(now));
    surroundings.sky = null;
    if (!now || !this.shading) return;
    const { inputs, radiance, irradiance, backdrop } = this.shading;
    const { exposure, white } = now.daylight;
    inputs.show(now);
    surroundings.sky = {
      sector: now.sector,
      exposure,
      white: white.toArray(),
      backdrop: backdrop.object,
      radiance,
      irradiance,
    };
  }

  prepare(sights: readonly Sight[]): void {
    const [now, shading, { slots, device }] = [this.#now, this.shading, this.#tools];
    const views = sights.map(({ view }) => view).filter(({ sector = null }) => sector === now?.sector);
    if (!now || !shading) return;
    const { inputs, maps } = shading;
    const view = views.find(({ aside }) => !aside) ?? views[0];
    const eye = new Vector3(...(view ? judgedFrom(view) : slots.origin));
    this.#layers = inputs.place(now, slots.origin, this.#time);
    if (this.#mapped?.conditions === now && !this.#cloudsMoved(now, eye)) return;
    inputs.layerCount.value = this.#layers;
    inputs.eye.value.copy(eye).sub(new Vector3(...slots.origin));
    maps.draw(device.renderer, this.#mapped?.conditions !== now);
    this.#mapped = { conditions: now, eye, time: this.#time };
  }

  #cloudsMoved({ daylight }: Conditions, eye: Vector3): boolean {
    const [walked, waited] = [this.#mapped?.eye.distanceTo(eye) ?? 0, Math.abs(this.#time - (this.#mapped?.time ?? 0))];
    return daylight.clouds.some(
      ({ cloud: { values } }) =>
        walked + waited * Math.hypot(...values.wind) > MIRRORED_DRIFT * Math.abs(values.height - eye.y),
    );
  }

  enter(view: View): void {
    if (!this.shading) return;
    const { sector = null } = view;
    const [{ inputs }, { surroundings }] = [this.shading, this.#tools];
    const [sky, { exposure, intensity }] = [surroundings.skyOver(sector), surroundings.of(sector).values];
    inputs.present.value = Number(sky !== null);
    inputs.gain.value = sky ? exposure / sky.exposure : 0;
    inputs.ambientGain.value = inputs.gain.value * intensity;
    inputs.layerCount.value = sky ? this.#layers : 0;
    inputs.lightning.enter(this.#tools, view);
  }

  light(choice: LightingChoice): void {
    if (this.shading)
      choice.overcast = this.shading
        .shade(positionLocal)
        .mul(choice.overcast ?? 1)
        .toVar();
  }

  color(rgb: Node<'vec3'>, position: Node<'vec3'>): Node<'vec3'> {
    return this.shading?.seen(rgb, position) ?? rgb;
  }

  dispose(): void {
    if (this.#now) this.#show(null);
  }
}
