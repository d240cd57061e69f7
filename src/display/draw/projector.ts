import {
  attribute,
  fwidth,
  luminance,
  mix,
  screenCoordinate,
  sRGBTransferEOTF,
  sRGBTransferOETF,
  texture,
  uniform,
  vec3,
  vec4,
} from 'three/tsl';
import {
  BufferAttribute,
  BufferGeometry,
  DoubleSide,
  FrontSide,
  Mesh,
  type Node,
  NodeMaterial,
  type Texture,
  Vector2,
} from 'three/webgpu';
import type { Vec2 } from '../../core/math.ts';
import type { Picture, ToneMapping } from '../../render/passes/picture.ts';
import { croppedSize } from '../curved.ts';
import type { Mask } from '../layout/types.ts';
import type { Pane } from '../panes.ts';
import { signalOf, textureOf } from './correction.ts';
import { type Placing, UNWARPED } from './placing.ts';
import { inCircle, Source } from './source.ts';
import { testPattern } from './test-pattern.ts';

/** A model of a wall has a line round it, or walls that show a plain sky would run together. */
function edged(light: Node<'vec3'>, at: Node<'vec2'>): Node<'vec3'> {
  const pixels = at.min(at.oneMinus()).div(fwidth(at));
  return mix(vec3(0.25), light, pixels.x.min(pixels.y).saturate());
}

/** One pane on the GPU. In one draw it tone-maps its shots, joins its eyes, and warps and corrects the result. */
export class Projector {
  readonly mesh = Object.assign(new Mesh(new BufferGeometry(), new NodeMaterial()), { frustumCulled: false });
  readonly sources: readonly Source[];
  readonly #firstRow = uniform(0);
  /** Of the pane over those of the picture, which for a fisheye keeps its shape. */
  readonly #sides = uniform(new Vector2(1, 1));
  #placing: Placing;
  #images: Texture[] = [];
  /** What the material was built for. */
  #key = '';

  constructor(placing: Placing) {
    this.#placing = placing;
    this.sources = placing.pane.eyes.map((eye) => new Source(eye));
    this.place(placing);
  }

  get pane(): Pane {
    return this.#placing.pane;
  }

  get size(): Vec2 {
    return this.#placing.size;
  }

  /** Whether it can go there with the shader that it has. */
  suits({ pane, corrected }: Placing): boolean {
    const { window, screen, eyes } = this.pane;
    const alike = pane.screen === screen && pane.window.stereo === window.stereo && `${pane.eyes}` === `${eyes}`;
    return alike && corrected === this.#placing.corrected;
  }

  place(placing: Placing): this {
    this.#placing = placing;
    const { projection, correction } = placing.pane.screen;
    const warp = placing.corrected ? correction.warp : null;
    const { positions, uvs, colors, indices } = warp ?? UNWARPED;
    const count = positions.length / 2;
    const [clip, places] = [new Float32Array(count * 4), new Float32Array(count * 4)];
    for (let i = 0; i < count; i++) {
      placing.toClip(positions[i * 2], positions[i * 2 + 1]).toArray(clip, i * 4);
      places.set([uvs[i * 2], uvs[i * 2 + 1], positions[i * 2], positions[i * 2 + 1]], i * 4);
    }
    this.mesh.geometry.dispose();
    this.mesh.geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(colors ?? new Float32Array(count * 3).fill(1), 3))
      .setAttribute('clip', new BufferAttribute(clip, 4))
      .setAttribute('places', new BufferAttribute(places, 4))
      .setIndex(new BufferAttribute(indices, 1));
    this.#firstRow.value = placing.firstRow;
    if (projection.type === 'fisheye' && !projection.fills) {
      const { size } = placing.pane.window;
      const [[across, down], [, , wide, high]] = [croppedSize(projection), placing.pane.screen.viewport];
      // Half a window of packed stereo is stretched again by what shows it.
      const packed = ['side-by-side', 'top-bottom'].includes(placing.pane.window.stereo);
      const aspect = packed ? (size[0] * wide) / (size[1] * high) : placing.size[0] / placing.size[1];
      const spare = (aspect * down) / across;
      this.#sides.value.set(Math.max(spare, 1), Math.max(1 / spare, 1));
    }
    if (this.#key === 'pattern') this.#key = '';
    return this;
  }

  /** Readies it to show the frame's pictures, or the test pattern. */
  load(pictures: readonly Picture[], toneMapping: ToneMapping, pattern: boolean): void {
    const images = pictures.map(({ current }) => current.texture);
    for (const source of this.sources) source.update();
    const parts = this.sources.map(({ parts }) => parts.map(({ face, shot }) => `${face}:${images[shot].id}`));
    const key = pattern ? 'pattern' : `${toneMapping} ${parts.join(' ')}`;
    if (key === this.#key) return;
    this.#key = key;
    this.#dropShader();
    const { projection } = this.pane.screen;
    this.mesh.material = this.#material(({ eye }, at, index) => {
      if (!pattern) return this.sources[index].light(projection, at, images, toneMapping);
      return sRGBTransferEOTF(texture(this.#image(testPattern(this.pane, eye)), at).rgb) as Node<'vec3'>;
    });
  }

  readonly #image = (mask: Mask): Texture => this.#images[this.#images.push(textureOf(mask)) - 1];

  #material(lightOf: (source: Source, at: Node<'vec2'>, index: number) => Node<'vec3'>): NodeMaterial {
    const { pane, corrected } = this.#placing;
    const { projection, correction } = pane.screen;
    const places = attribute('places', 'vec4');
    const inPicture = places.xy.sub(0.5).mul(this.#sides).add(0.5);
    const [first, second] = this.sources.map((source, index) => lightOf(source, inPicture, index));
    let light = second ? this.#joined(first, second) : first;
    if (projection.type === 'fisheye') {
      const radius = inCircle(projection, inPicture).length();
      const { x, y } = inPicture.sub(0.5).abs();
      const inside = radius.oneMinus().div(fwidth(radius)).add(0.5).saturate().mul(x.max(y).step(0.500001).oneMinus());
      light = mix(sRGBTransferEOTF(vec3(...projection.background)) as Node<'vec3'>, light, inside);
    }
    // three wants an attribute of this name, so it carries the shade.
    const pixel = { inPicture, inOutput: places.zw, shade: attribute('position', 'vec3') };
    const signal = corrected
      ? signalOf(light, correction, pixel, this.#image)
      : sRGBTransferOETF(edged(light, places.zw));
    // A warp may reach past its pane, into a neighbour's.
    const beyond = places.zw.sub(0.5).abs();
    const kept = corrected && correction.warp ? beyond.x.max(beyond.y).lessThanEqual(0.5) : null;
    return Object.assign(new NodeMaterial(), {
      vertexNode: attribute('clip', 'vec4'),
      outputNode: vec4(signal as Node<'vec3'>, 1),
      maskNode: kept,
      side: corrected ? DoubleSide : FrontSide,
      depthTest: false,
      depthWrite: false,
    });
  }

  #joined(first: Node<'vec3'>, second: Node<'vec3'>): Node<'vec3'> {
    // Red is the first eye's brightness, so that red things are not bright to one eye and black to the other.
    if (this.pane.window.stereo === 'anaglyph') return vec3(luminance(first), second.g, second.b);
    return mix(first, second, screenCoordinate.y.floor().sub(this.#firstRow).mod(2));
  }

  #dropShader(): void {
    this.mesh.material.dispose();
    for (const image of this.#images.splice(0)) image.dispose();
  }

  dispose(): void {
    this.#dropShader();
    this.mesh.geometry.dispose();
  }
}
