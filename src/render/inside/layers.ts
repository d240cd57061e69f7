import {
  float,
  int,
  ivec2,
  mix,
  outputStruct,
  positionView,
  renderGroup,
  screenCoordinate,
  texture,
  uniform,
  vec4,
} from 'three/tsl';
import {
  Color,
  HalfFloatType,
  NearestFilter,
  type Node,
  NodeMaterial,
  OneFactor,
  QuadMesh,
  RenderTarget,
  Vector2,
  Vector3,
  ZeroFactor,
} from 'three/webgpu';
import { poseFrom, type View } from '../../scene/view.ts';
import type { Part, PartTools, Shading } from '../parts/part.ts';
import type { Surface } from '../shading/surface.ts';
import { Phase } from './modes.ts';
import { perspective } from './projection.ts';
import type { Tangle } from './tangles.ts';

/** Four slices of depth go in each. */
const GROUPS = [0, 1, 2, 3];
const LAST_SLICE = 4 * GROUPS.length - 1;
/** Targets that no frame has used for so long are freed. */
const MAX_IDLE = 120;
const UNFILTERED = { minFilter: NearestFilter, magFilter: NearestFilter, depthBuffer: false };
const BLACK = new Color(0, 0, 0);

interface Targets {
  /** How much light each slice absorbs, as a logarithm. */
  readonly absorbed: RenderTarget;
  /** The root of the share of each slice's light that reaches the eye. A pixel has 2 by 2 texels, to spare samplers. */
  readonly weights: RenderTarget;
  readonly quad: QuadMesh;
  idle: number;
}

/**
 * Order-independent transparency. A tangle is drawn three times: to sum what each slice of its depth absorbs, to dim
 * what is behind it, and to add each surface's light, less what the slices before it absorb. All three commute.
 */
export class Layers implements Part {
  readonly name = 'layers';
  /** Metres along the view's axis to what is solid at this pixel. */
  solidDistance: Node<'float'> = float(1e30);
  readonly #tools: PartTools;
  readonly #targets = new Map<string, Targets>();
  readonly #blank = new RenderTarget(1, 1, UNFILTERED);
  readonly #weights = texture(this.#blank.texture);
  /** The distance of the first slice, and slices in a metre. */
  readonly #range = uniform(new Vector2()).setGroup(renderGroup);

  constructor(tools: PartTools) {
    this.#tools = tools;
  }

  /** A layered mesh has fewer maps than this, which leaves a sampler. 0 where a view has one pass, or the device no floats. */
  roomIn({ eyes }: View, size: readonly number[]): number {
    const { features, device, data } = this.#tools;
    const serves =
      !eyes && features.softEdges > 0 && features.hdr > 0 && 2 * Math.max(...size) <= device.maxTextureSize;
    return serves ? (device.limits.mapsPerMaterial ?? Infinity) - data.parts.samplers : 0;
  }

  prepare(): void {
    for (const [key, targets] of this.#targets) if (++targets.idle > MAX_IDLE) this.#drop(key, targets);
  }

  /** Where the first of the three passes is drawn, for a picture like that one. */
  absorbedFor(picture: RenderTarget): RenderTarget {
    return this.#targetsFor(picture).absorbed;
  }

  /** Has `absorb` draw the first pass, and readies the third. It leaves the renderer drawing to `picture`. */
  weigh({ box }: Tangle, view: View, picture: RenderTarget, absorb: () => void): void {
    const { renderer } = this.#tools.device;
    const { absorbed, weights, quad } = this.#targetsFor(picture);
    const pose = poseFrom(view, this.#tools.slots.origin);
    const [eye, back] = [new Vector3().setFromMatrixPosition(pose), new Vector3().setFromMatrixColumn(pose, 2)];
    const [centre, half] = [box.getCenter(new Vector3()).sub(eye), box.getSize(new Vector3()).divideScalar(2)];
    const absolute = ({ x, y, z }: Vector3): Vector3 => new Vector3(Math.abs(x), Math.abs(y), Math.abs(z));
    // By distance and not by depth, so that a CAVE's walls agree.
    const [near, far] = view.orthographic
      ? [-1, 1].map((side) => side * absolute(back).dot(half) - centre.dot(back))
      : [box.distanceToPoint(eye), absolute(centre).add(half).length()];
    this.#range.value.set(near, LAST_SLICE / Math.max(far - near, 1e-12));

    renderer.setRenderTarget(absorbed);
    renderer.setClearColor(BLACK, 0);
    renderer.autoClear = renderer.autoClearColor = true;
    absorb();
    renderer.autoClear = false;
    renderer.setRenderTarget(weights);
    quad.render(renderer);
    renderer.setRenderTarget(picture);
    this.#weights.value = weights.texture;
  }

  #targetsFor({ width, height }: RenderTarget): Targets {
    const key = `${width} ${height}`;
    const targets = this.#targets.get(key) ?? makeTargets(width, height);
    this.#targets.set(key, targets);
    targets.idle = 0;
    return targets;
  }

  material(material: NodeMaterial, _surface: Surface | null, { mode }: Shading): void {
    if (mode === 0) return;
    if (mode === Phase.Dim) {
      material.blendSrc = material.blendSrcAlpha = ZeroFactor;
      return;
    }
    material.blendDst = material.blendDstAlpha = OneFactor;
    // Read as late as can be, as other parts have their say after this one.
    const setup = material.setup.bind(material);
    material.setup = (builder) => {
      const own = material.outputNode as Node<'vec4'>;
      material.outputNode = mode === Phase.Absorb ? this.#absorbed(own.a) : vec4(own.rgb, this.#weight(own.a));
      setup(builder);
      material.outputNode = own;
    };
    if (mode === Phase.Absorb)
      Object.assign(material, { blendSrc: OneFactor, blendSrcAlpha: OneFactor, depthTest: false });
  }

  /** What a surface absorbs in each slice. It is shared between the nearest two, so that nothing jumps as it moves. */
  #shares(alpha: Node<'float'>): Node<'vec4'>[] {
    const distance = mix(positionView.z.negate(), positionView.length(), perspective());
    const slice = distance.sub(this.#range.x).mul(this.#range.y).clamp(0, LAST_SLICE);
    const absorbed = alpha.clamp(0, 0.999).oneMinus().log().negate();
    return GROUPS.map((group) =>
      vec4(0, 1, 2, 3)
        .add(4 * group)
        .sub(slice)
        .abs()
        .oneMinus()
        .max(0)
        .mul(absorbed),
    );
  }

  #absorbed(alpha: Node<'float'>): Node {
    const isSeen = positionView.z.negate().lessThanEqual(this.solidDistance.mul(1.0001));
    return outputStruct(...this.#shares(alpha.mul(isSeen.select(1, 0))));
  }

  #weight(alpha: Node<'float'>): Node<'float'> {
    const corner = ivec2(screenCoordinate.xy).mul(2);
    const parts = this.#shares(alpha).map((shares, group) => {
      const root = this.#weights.load(corner.add(ivec2(group & 1, group >> 1)));
      return shares.dot(root.mul(root));
    });
    // At a rim, a surface may cover samples of a pixel whose middle it misses.
    return parts.reduce<Node<'float'>>((sum, part) => sum.add(part), float(0)).min(alpha);
  }

  #drop(key: string, { absorbed, weights, quad }: Targets): void {
    if (this.#weights.value === weights.texture) this.#weights.value = this.#blank.texture;
    for (const part of [absorbed, weights, quad.material as NodeMaterial]) part.dispose();
    this.#targets.delete(key);
  }

  dispose(): void {
    for (const [key, targets] of this.#targets) this.#drop(key, targets);
    this.#blank.dispose();
  }
}

function makeTargets(width: number, height: number): Targets {
  const absorbed = new RenderTarget(width, height, { ...UNFILTERED, type: HalfFloatType, count: GROUPS.length });
  const cell = ivec2(screenCoordinate.xy);
  const pixel = ivec2(cell.x.shiftRight(int(1)), cell.y.shiftRight(int(1)));
  const group = float(cell.x.bitAnd(int(1)).add(cell.y.bitAnd(int(1)).mul(2)));
  let [own, earlier]: [Node<'vec4'>, Node<'float'>] = [vec4(0), float(0)];
  for (const index of GROUPS) {
    // three clears every image but the first to an alpha of 1.
    const slices = texture(absorbed.textures[index])
      .load(pixel)
      .sub(vec4(0, 0, 0, index > 0 ? 1 : 0));
    own = own.add(slices.mul(group.sub(index).abs().oneMinus().max(0)));
    earlier = earlier.add(slices.dot(vec4(1)).mul(group.sub(index).saturate()));
  }
  const before = vec4(0, own.x, own.x.add(own.y), own.x.add(own.y).add(own.z)).add(earlier);
  // The mean over a slice whose surfaces are evenly mixed. With it, the weights sum to just what the tangle covers.
  const depth = own.max(1e-3);
  const weights = before.negate().exp().mul(depth.negate().exp().oneMinus().div(depth));
  const material = Object.assign(new NodeMaterial(), {
    fragmentNode: weights.sqrt(),
    depthTest: false,
    depthWrite: false,
  });
  return {
    absorbed,
    weights: new RenderTarget(2 * width, 2 * height, UNFILTERED),
    quad: new QuadMesh(material),
    idle: 0,
  };
}
