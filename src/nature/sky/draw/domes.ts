import { float, renderGroup, texture, uniform, vec2, vec4 } from 'three/tsl';
import { type Node as ShaderNode, type Texture, UnsignedByteType, Vector4 } from 'three/webgpu';
import type { Changes } from '../../../core/journal.ts';
import type { Node } from '../../../core/node.ts';
import { Bearers } from '../../../render/atmosphere/bearers.ts';
import { dropFar, type FarMesh, farSheet } from '../../../render/atmosphere/far.ts';
import type { Part, PartTools } from '../../../render/parts/part.ts';
import { sectorOf } from '../../../scene/sectors.ts';
import type { View } from '../../../scene/view.ts';
import { SkyDome } from '../components.ts';

/** Draws the latest `SkyDome` of each sector. */
export class Domes implements Part {
  readonly name = 'domes';
  readonly #tools: PartTools;
  readonly #domes: Bearers<typeof SkyDome>;
  readonly #tint = uniform(new Vector4()).setGroup(renderGroup);
  readonly #turn = uniform(0).setGroup(renderGroup);
  /** By image and manner. */
  #meshes = new Map<string, FarMesh>();
  #time = 0;

  constructor(tools: PartTools) {
    this.#tools = tools;
    this.#domes = new Bearers(tools.engine.world, SkyDome);
  }

  update(changes: Changes): void {
    const { textures, surroundings, engine } = this.#tools;
    this.#domes.update(changes);
    if (!this.#domes.any && this.#meshes.size === 0) return;
    const [meshes, bySector] = [new Map<string, FarMesh>(), new Map<Node | null, FarMesh>()];
    for (const sector of new Set(this.#domes.all.map(sectorOf))) {
      const { image, mapping, spin } = this.#domes.latest(sector) ?? SkyDome.schema.defaults;
      const decoded = image && textures.get(image, 'picture').current;
      if (!decoded) continue;
      // An ordinary picture is already fit to show, unless a sky lights it.
      const exact = decoded.type === UnsignedByteType && !surroundings.skyOver(sector);
      const key = `${decoded.id} ${mapping} ${exact}`;
      const mesh = meshes.get(key) ?? this.#meshes.get(key) ?? this.#meshOf(decoded, mapping === 'fisheye', exact);
      meshes.set(key, mesh);
      bySector.set(sector, mesh);
      if (spin !== 0 && engine.clock.time !== this.#time) this.#tools.redraw();
    }
    for (const [key, mesh] of this.#meshes) if (!meshes.has(key)) dropFar(mesh);
    this.#meshes = meshes;
    this.#time = engine.clock.time;
    surroundings.domes = bySector;
  }

  #meshOf(image: Texture, fisheye: boolean, exact: boolean): FarMesh {
    const shader = ({ direction }: { direction: ShaderNode<'vec3'> }): ShaderNode<'vec4'> => {
      const azimuth = direction.x.atan(direction.z.negate().add(1e-9)).add(this.#turn).toVar();
      const down = direction.y
        .saturate()
        .acos()
        .div(Math.PI / 2)
        .toVar();
      const uv = fisheye
        ? vec2(azimuth.sin(), azimuth.cos()).mul(down.mul(-0.5)).add(0.5)
        : vec2(
            azimuth
              .div(2 * Math.PI)
              .add(0.5)
              .fract(),
            down,
          );
      const half = vec2(0.5 / image.width, 0.5 / image.height);
      const color = texture(image, uv.clamp(half, half.oneMinus())).level(float(0)).mul(this.#tint).toVar();
      const alpha = color.a.mul(direction.y.smoothstep(-0.02, -0.01));
      return vec4(color.rgb.mul(alpha), alpha);
    };
    return farSheet(this.#tools.device.renderer, shader, exact);
  }

  enter({ sector = null }: View): void {
    const dome = this.#meshes.size > 0 && (this.#domes.latest(sector) ?? this.#domes.latest());
    if (!dome) return;
    const { surroundings } = this.#tools;
    const sky = surroundings.skyOver(sector);
    const gain = sky ? surroundings.of(sector).values.exposure / sky.exposure : 1;
    const [red, green, blue] = dome.color.map((channel, at) => channel * gain * Math.min(sky?.white[at] ?? 1, 1));
    this.#tint.value.set(red, green, blue, dome.opacity);
    this.#turn.value = (dome.rotation + dome.spin * (this.#time - dome.since)) % (2 * Math.PI);
  }

  dispose(): void {
    for (const mesh of this.#meshes.values()) dropFar(mesh);
    this.#tools.surroundings.domes = new Map();
  }
}
