import { Fn, int, Loop, mrt, renderGroup, texture, uniformArray, uv, vec2, vec4 } from 'three/tsl';
import {
  HalfFloatType,
  LinearMipmapLinearFilter,
  type Node,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  RepeatWrapping,
  type TextureNode,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import type { WaterBody } from '../body.ts';
import { BANDS, MOVING_BANDS, TURN, WAVES } from '../lattice.ts';
import { shared4, wrapped } from './uniforms.ts';

export const TILE_SIDE = 256;
/** Foam lasts: a crest counts as it was these radians of its cycle ago too, and by so many deviations less. */
const [LAGS, DECAYS] = [vec4(0, 0.7, 1.5, 2.4), vec4(0, 0.25, 0.55, 0.95)];
/** The mean that the greatest of those has. */
const LAG_MEAN = 0.5;

export const TILING = { type: HalfFloatType, depthBuffer: false, generateMipmaps: true } as const;
export const WRAPPING = { minFilter: LinearMipmapLinearFilter, wrapS: RepeatWrapping, wrapT: RepeatWrapping } as const;

/**
 * One tile of each band of waves: its slopes along X and Z, the sum of their squares, and how near its crests have lately
 * come to breaking. All waters share them, so each band is drawn as the steepest has it.
 */
export class Slopes {
  /** The mean squared slope of each. */
  readonly pictured = BANDS.map(() => 0);
  readonly #target = new RenderTarget(TILE_SIDE, TILE_SIDE, { ...TILING, ...WRAPPING, count: BANDS.length });
  readonly #readers: TextureNode[];
  /** Each is its crests across the tile along X and Z, its slope, and its turn at the tile's corner. */
  readonly #vectors = WAVES.map(() => new Vector4());
  readonly #waves = uniformArray<'vec4'>(this.#vectors, 'vec4').setGroup(renderGroup);
  readonly #ends = shared4();
  /** One over each band's deviation of slope. */
  readonly #scales = shared4();
  /** Where the origin is in each tile, along X and along Z. */
  readonly #starts = [shared4(), shared4()];
  readonly #quad = new QuadMesh(new NodeMaterial());
  #drawnFrom: unknown[] = [];

  constructor() {
    const { textures } = this.#target;
    for (const [band, tile] of textures.entries()) tile.name = `band${band}`;
    this.#readers = textures.map((tile) => texture(tile));
    const outputs = BANDS.map((_, band) => [`band${band}`, Fn(() => this.#shader(band))()]);
    (this.#quad.material as NodeMaterial).fragmentNode = mrt(Object.fromEntries(outputs));
  }

  #shader(band: number): Node<'vec4'> {
    const [slope, crest] = [vec2(0).toVar(), vec4(0).toVar()];
    const endOf = (of: number): Node<'int'> => (of < 0 ? int(0) : int(this.#ends[AXES[of]]));
    Loop({ start: endOf(band - 1), end: endOf(band) }, ({ i }) => {
      const wave = this.#waves.element(i).toVar() as Node<'vec4'>;
      const angle = wave.xy.dot(uv()).add(wave.w).fract().mul(TURN).toVar();
      slope.subAssign(wave.xy.normalize().mul(angle.sin().mul(wave.z)));
      if (band < MOVING_BANDS) crest.addAssign(LAGS.add(angle).cos().mul(wave.z));
    });
    const lately = crest.mul(this.#scales[AXES[band]]).sub(DECAYS).toVar();
    return vec4(slope, slope.lengthSq(), lately.x.max(lately.y).max(lately.z).max(lately.w).sub(LAG_MEAN));
  }

  /** Chooses what to picture. Returns the bodies that each band is of. */
  choose(bodies: readonly WaterBody[], origin: Vec3): WaterBody[] {
    for (const [axis, at] of [origin[0], origin[2]].entries())
      this.#starts[axis].value.fromArray(BANDS.map(({ tile }) => wrapped(at / tile, 1)));
    return BANDS.map((_, band) => {
      const steepest = bodies.reduce((a, b) => (b.spectrum.slopes[band] > a.spectrum.slopes[band] ? b : a));
      this.pictured[band] = steepest.spectrum.slopes[band];
      return steepest;
    });
  }

  draw(renderer: WebGPURenderer, chosen: readonly WaterBody[]): void {
    const time = chosen[0]?.time ?? 0;
    const from = [time, ...chosen.map(({ spectrum }) => spectrum)];
    if (from.every((value, at) => value === this.#drawnFrom[at])) return;
    this.#drawnFrom = from;
    let count = 0;
    for (const [band, { spectrum }] of chosen.entries()) {
      const crests = BANDS[band].tile / TURN;
      for (const { band: its, x, z, number, amplitude, phase, pace } of spectrum.waves)
        if (its === band)
          this.#vectors[count++].set(
            x * crests,
            z * crests,
            amplitude * number,
            wrapped((phase - pace * time) / TURN, 1),
          );
      this.#ends.value.setComponent(band, count);
      this.#scales.value.setComponent(band, 1 / Math.sqrt(this.pictured[band] || 1));
    }
    renderer.autoClear = false;
    renderer.setRenderTarget(this.#target);
    this.#quad.render(renderer);
  }

  /** At a place less the origin. */
  read(band: number, xz: Node<'vec2'>, level: Node<'float'>): Node<'vec4'> {
    const start = vec2(this.#starts[0][AXES[band]], this.#starts[1][AXES[band]]);
    return this.#readers[band].sample(xz.div(BANDS[band].tile).add(start)).level(level);
  }

  dispose(): void {
    this.#target.dispose();
    (this.#quad.material as NodeMaterial).dispose();
  }
}

export const AXES = ['x', 'y', 'z', 'w'] as const;
