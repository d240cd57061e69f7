import {
  Fn,
  float,
  Loop,
  positionGeometry,
  renderGroup,
  texture,
  uniformArray,
  varyingProperty,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  AdditiveBlending,
  type Camera,
  DoubleSide,
  Mesh,
  type Node,
  NodeMaterial,
  OrthographicCamera,
  PlaneGeometry,
  RenderTarget,
  Vector4,
  type WebGPURenderer,
} from 'three/webgpu';
import { Random } from '../../../core/random.ts';
import { GRAVITY, TURN } from '../lattice.ts';
import { TILING, WRAPPING } from './slopes.ts';
import { wrapped } from './uniforms.ts';

/** In metres. It divides the period of shaders' patterns. */
export const CAUSTIC_TILE = 8;
/** It is not multisampled: on WebGL2, three would make its mipmaps before resolving it, and so from the frame before. */
export const CAUSTIC_SIDE = 512;
const [RIPPLES, CELLS] = [14, 144];
/** Each ripple's share in bending light to a focus. */
const FOCUS = 0.39;
/** At their true pace they are a flicker. */
const SLOWING = 0.2;
/** Light comes into the tile from this far outside it. */
const MARGIN = 0.05;

const random = new Random('caustics');
const RIPPLE_WAVES = Array.from({ length: RIPPLES }, (_, index) => {
  const [angle, crests] = [index * 2.4 + random.range(0, 0.5), 8 * 2.4 ** (index / RIPPLES)];
  const [x, y] = [Math.round(crests * Math.cos(angle)), Math.round(crests * Math.sin(angle))];
  const pace = SLOWING * Math.sqrt((GRAVITY * TURN * Math.hypot(x, y)) / CAUSTIC_TILE);
  return { x, y, pace, phase: random.next() };
});

/** The net of light that ripples cast on a bed: a sheet of light, each vertex moved as its ray is bent. Its mean is 1. */
export class Caustics {
  readonly #target = new RenderTarget(CAUSTIC_SIDE, CAUSTIC_SIDE, { ...TILING, ...WRAPPING });
  readonly #reader = texture(this.#target.texture);
  readonly #vectors = RIPPLE_WAVES.map(() => new Vector4());
  readonly #mesh: Mesh<PlaneGeometry, NodeMaterial>;
  readonly #camera: Camera = new OrthographicCamera();
  #time = Number.NaN;

  constructor() {
    const waves = uniformArray<'vec4'>(this.#vectors, 'vec4').setGroup(renderGroup);
    const spread = varyingProperty('float', 'vSpread');
    const vertexNode = Fn(() => {
      const [place, bend] = [positionGeometry.xy.toVar(), vec3(0).toVar()];
      Loop(RIPPLES, ({ i }) => {
        const wave = waves.element(i).toVar() as Node<'vec4'>;
        const [angle, way] = [
          wave.xy.dot(positionGeometry.xy).add(wave.z).mul(TURN).toVar(),
          wave.xy.normalize().toVar(),
        ];
        place.subAssign(
          way.mul(
            angle
              .sin()
              .mul(FOCUS / TURN)
              .div(wave.xy.length()),
          ),
        );
        bend.addAssign(vec3(way.mul(way), way.x.mul(way.y)).mul(angle.cos().mul(FOCUS)));
      });
      spread.assign(bend.x.oneMinus().mul(bend.y.oneMinus()).sub(bend.z.pow2()));
      return vec4(place.mul(2), 0.5, 1);
    })();
    const fragmentNode = vec4(vec3(vec2(spread, 0.14).length().reciprocal().mul(1.05)), float(1));
    const material = Object.assign(new NodeMaterial(), {
      ...{ vertexNode, fragmentNode, transparent: true, blending: AdditiveBlending },
      ...{ depthTest: false, depthWrite: false, side: DoubleSide, forceSinglePass: true },
    });
    this.#mesh = new Mesh(new PlaneGeometry(1 + 2 * MARGIN, 1 + 2 * MARGIN, CELLS, CELLS), material);
    this.#mesh.frustumCulled = false;
  }

  draw(renderer: WebGPURenderer, time: number): void {
    if (time === this.#time) return;
    this.#time = time;
    for (const [at, { x, y, pace, phase }] of RIPPLE_WAVES.entries())
      this.#vectors[at].set(x, y, wrapped(phase - (pace * time) / TURN, 1), 0);
    renderer.autoClear = true;
    renderer.setClearColor(0, 0);
    renderer.setRenderTarget(this.#target);
    renderer.render(this.#mesh, this.#camera);
  }

  get isDrawn(): boolean {
    return !Number.isNaN(this.#time);
  }

  /** At a pattern's position, blurred over some metres. */
  at(xz: Node<'vec2'>, blur: Node<'float'>): Node<'float'> {
    return this.#reader.sample(xz.div(CAUSTIC_TILE)).level(
      blur
        .mul(CAUSTIC_SIDE / CAUSTIC_TILE)
        .max(1)
        .log2(),
    ).r;
  }

  dispose(): void {
    for (const part of [this.#target, this.#mesh.geometry, this.#mesh.material]) part.dispose();
  }
}
