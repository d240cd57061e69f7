import { float, mix, smoothstep } from 'three/tsl';
import { DataTexture, DataUtils, HalfFloatType, LinearFilter, type Node, RepeatWrapping, RGFormat } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import { UprightTextureNode } from '../../../render/gpu/table.ts';
import { BLOCK, DEEPEST, type Seabed, SOUNDING } from '../seabed.ts';
import { drawn } from './call.ts';
import { shared4, wrapped } from './uniforms.ts';

const SIDE = 256;
const BLOCKS = SIDE / BLOCK;
/** Metres between the texels of each channel. */
const SPACINGS = [SOUNDING, 8 * SOUNDING];
/** The shares of a channel's width, from the head, between which it gives way to the next. */
const HANDOVER = [0.34, 0.44];

/** A sea's depth round the head, in a picture that wraps: a kilometre of it finely, and eight coarsely. */
export class Soundings {
  seabed: Seabed | null = null;
  readonly #texels = new Uint16Array(2 * SIDE * SIDE);
  readonly #texture = Object.assign(new DataTexture(this.#texels, SIDE, SIDE, RGFormat, HalfFloatType), {
    ...{ minFilter: LinearFilter, magFilter: LinearFilter, wrapS: RepeatWrapping, wrapT: RepeatWrapping },
    needsUpdate: true,
  });
  readonly #reader = new UprightTextureNode(this.#texture);
  /** The place of the origin in each channel, and the head less the origin. */
  readonly #starts = shared4();
  readonly #head = shared4();
  /** The first column and row of blocks that each channel holds. */
  #held: (readonly [number, number] | null)[] = [];

  follow(seabed: Seabed, [x, , z]: Vec3, origin: Vec3): void {
    if (seabed !== this.seabed) this.#held = [];
    this.seabed = seabed;
    for (const [channel, spacing] of SPACINGS.entries()) {
      const [west, north] = [x, z].map((at) => Math.round(at / (spacing * BLOCK)) - BLOCKS / 2);
      const [wasWest, wasNorth] = this.#held[channel] ?? [Infinity, Infinity];
      if (west === wasWest && north === wasNorth) continue;
      for (let down = north; down < north + BLOCKS; down++)
        for (let across = west; across < west + BLOCKS; across++) {
          const isHeld = across >= wasWest && across < wasWest + BLOCKS && down >= wasNorth && down < wasNorth + BLOCKS;
          if (!isHeld) this.#sound(seabed, channel, across, down);
        }
      this.#held[channel] = [west, north];
      this.#texture.needsUpdate = true;
    }
    const startOf = (at: number, spacing: number): number => wrapped((at / spacing + 0.5) / SIDE, 1);
    this.#starts.value.fromArray(
      SPACINGS.flatMap((spacing) => [startOf(origin[0], spacing), startOf(origin[2], spacing)]),
    );
    this.#head.value.set(x - origin[0], z - origin[2], 0, 0);
  }

  #sound(seabed: Seabed, channel: number, across: number, down: number): void {
    const spacing = SPACINGS[channel];
    for (let row = down * BLOCK; row < (down + 1) * BLOCK; row++)
      for (let column = across * BLOCK; column < (across + 1) * BLOCK; column++) {
        const at = wrapped(row, SIDE) * SIDE + wrapped(column, SIDE);
        this.#texels[2 * at + channel] = DataUtils.toHalfFloat(seabed.sound(column * spacing, row * spacing));
      }
  }

  /** Of the water being drawn. Call it within a `Fn`. */
  depthAt(xz: Node<'vec2'>): Node<'float'> {
    const read = (spacing: number, start: Node<'vec2'>): Node<'vec4'> =>
      this.#reader.sample(xz.div(spacing * SIDE).add(start)).level(float(0));
    const away = xz.distance(this.#head.xy).toVar();
    const [pastFine, pastCoarse] = SPACINGS.map((spacing) =>
      smoothstep(HANDOVER[0] * spacing * SIDE, HANDOVER[1] * spacing * SIDE, away),
    );
    const known = mix(read(SPACINGS[0], this.#starts.xy).x, read(SPACINGS[1], this.#starts.zw).y, pastFine);
    return mix(drawn.murk.w, mix(known, DEEPEST, pastCoarse.pow(4)), drawn.sea.w.greaterThan(0).select(1, 0)).toVar();
  }

  dispose(): void {
    this.#texture.dispose();
  }
}
