import { float, floatBitsToInt, int, uniform, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { DrawerTable } from '../../render/drawers/drawer.ts';
import { AGE_STEPS, RANDOM_SHIFT, STYLE_SHIFT, STYLES } from '../layout.ts';
import type { Call } from './call.ts';
import { CURVE_STEPS } from './curves.ts';
import { STYLE_TEXELS, Style, texelsOf, type Variant } from './style.ts';

export type Tables = Readonly<Record<'records' | 'styles' | 'curves', DrawerTable>>;

const ofCall = (name: 'firstRecord' | 'records' | 'firstStyle'): Node<'int'> =>
  uniform(0, 'int').onObjectUpdate(({ object }) => (object as Call)[name]);
const [firstRecord, firstStyle] = [ofCall('firstRecord'), ofCall('firstStyle')];
export const recordCount = ofCall('records');

/** One particle, as a vertex shader reads it. Make it inside the shader's own code. */
export class Particle {
  readonly position: Node<'vec3'>;
  /** As a share of its life. */
  readonly age: Node<'float'>;
  readonly size: Node<'float'>;
  /** A cell's width over its height. */
  readonly aspect: Node<'float'>;
  /** With opacity. */
  readonly color: Node<'vec4'>;
  readonly glow: Node<'float'>;
  readonly softness: Node<'float'>;
  readonly angle: Node<'float'>;
  readonly #tables: Tables;
  readonly #address: Node<'int'>;
  readonly #style: Node<'int'>;
  readonly #random: Node<'float'>;

  constructor(tables: Tables, variant: Variant, index: Node<'int'>) {
    this.#tables = tables;
    this.#address = index.mul(texelsOf(variant)).add(firstRecord).toVar();
    const record = tables.records.read(this.#address).toVar();
    const word = int(floatBitsToInt(record.w) as unknown as Node<'int'>).toVar();
    const bits = (shift: number, values: number): Node<'int'> => word.shiftRight(int(shift)).bitAnd(int(values - 1));
    this.position = record.xyz;
    this.age = float(bits(0, AGE_STEPS)).div(AGE_STEPS).toVar();
    this.#random = float(bits(RANDOM_SHIFT, 256)).add(0.5).toVar();
    this.#style = bits(STYLE_SHIFT, STYLES).add(firstStyle).mul(STYLE_TEXELS).toVar();

    const [size, color, turn] = [Style.Size, Style.Color, Style.Turn].map((texel) => this.style(texel));
    const step = this.age.mul(CURVE_STEPS).toVar();
    const curve = int(size.z).add(int(step).mul(2)).toVar();
    const [tone, slopes] = [0, 1].map((texel) => tables.curves.read(curve.add(texel)).toVar());
    const [grown, shown] = [slopes.x.add(slopes.y.mul(step.fract())), slopes.z.add(slopes.w.mul(step.fract()))];
    this.size = size.x.mul(grown).mul(this.signed(0).mul(size.y).add(1)).toVar();
    this.aspect = size.w;
    this.color = color.mul(vec4(tone.rgb, shown));
    this.glow = turn.z.mul(tone.w);
    this.softness = turn.w;
    this.angle = variant.sprite ? turn.x : turn.x.mul(this.signed(1)).add(turn.y.mul(this.signed(2)).mul(this.age));
  }

  style(texel: number): Node<'vec4'> {
    return this.#tables.styles.read(this.#style.add(texel)).toVar();
  }

  /** The way that it has come in some seconds, or since its birth. Only for variants with two texels. */
  path(seconds: Node<'float'>): Node<'vec3'> {
    const motion = this.#tables.records.read(this.#address.add(1)).toVar();
    return motion.xyz.mul(seconds.min(motion.w.add(1e-4))).toVar();
  }

  /** From 0 to 1. Steps of unrelated lengths make several values of its one random byte. */
  random(which: number): Node<'float'> {
    return this.#random.mul([1 / 256, 0.618034, 0.414214, 0.732051, 0.302776, 0.854102][which]).fract();
  }

  signed(which: number): Node<'float'> {
    return this.random(which).mul(2).sub(1);
  }
}
