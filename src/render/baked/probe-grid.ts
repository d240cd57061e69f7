import { float, mix, positionLocal, renderGroup, smoothstep, texture3D, uniform, vec3, vec4 } from 'three/tsl';
import { Matrix3, Matrix4, type Node, Vector3 } from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import { rigidPose } from '../../scene/view.ts';
import type { Irradiance } from '../lighting/ambient.ts';
import type { BakedLight } from './baked-light.ts';

/** In cells beyond the outermost probes: where their light starts to give way to the surroundings', and where it has. */
const FADE = [1.5, 4] as const;
/** A surface looks this many cells ahead, away from the probes behind it. */
const AHEAD = 0.3;

/** The probes of the sector that is being drawn. */
export class ProbeGrid {
  readonly #texture;
  readonly #toCells = uniform(new Matrix4()).setGroup(renderGroup);
  readonly #turn = uniform(new Matrix3()).setGroup(renderGroup);
  readonly #counts = uniform(new Vector3(1, 1, 1)).setGroup(renderGroup);
  readonly #present = uniform(0).setGroup(renderGroup);

  constructor(first: BakedLight) {
    this.#texture = texture3D(first.probes);
  }

  enter(light: BakedLight | undefined, origin: Vec3): void {
    this.#present.value = light ? 1 : 0;
    if (!light) return;
    const { node, values, probes } = light;
    const pose = new Matrix4().fromArray(node.drawnMatrix).scale(new Vector3(...values.probeSpacing));
    this.#toCells.value
      .makeTranslation(new Vector3(...origin).negate())
      .multiply(pose)
      .invert();
    this.#turn.value.setFromMatrix4(rigidPose(node.drawnMatrix)).transpose();
    this.#counts.value.fromArray(values.probeCounts);
    this.#texture.value = probes;
  }

  /** `open` is the light where there are no probes. */
  irradiance(worldNormal: Node<'vec3'>, open: Irradiance): Node<'vec3'> {
    const counts = this.#counts;
    const normal = this.#turn.mul(worldNormal);
    const place = this.#toCells.mul(vec4(positionLocal, 1)).xyz.add(normal.mul(AHEAD));
    const held = place.clamp(vec3(0), counts.sub(1));
    const uvw = held.add(0.5).div(counts);
    const [x, y, z] = [normal.x, normal.y, normal.z].map((part, axis) => {
      const face = part.lessThan(0).select(float(axis * 2 + 1), float(axis * 2));
      return this.#texture
        .sample(vec3(uvw.xy, uvw.z.add(face).div(6)))
        .level(float(0))
        .rgb.mul(part.pow2());
    });
    const share = smoothstep(...FADE, place.distance(held))
      .oneMinus()
      .mul(this.#present);
    return mix(open(worldNormal), x.add(y).add(z), share);
  }
}
