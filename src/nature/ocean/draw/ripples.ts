import {
  Discard,
  Fn,
  float,
  instanceIndex,
  int,
  mix,
  positionGeometry,
  smoothstep,
  texture,
  varyingProperty,
  vec2,
  vec4,
} from 'three/tsl';
import {
  CustomBlending,
  DoubleSide,
  HalfFloatType,
  InstancedBufferGeometry,
  Mesh,
  type Node,
  NodeMaterial,
  OneFactor,
  OrthographicCamera,
  PlaneGeometry,
  RenderTarget,
} from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import type { Device } from '../../../render/gpu/device.ts';
import { GRAVITY, TURN } from '../lattice.ts';
import type { Splash } from '../wakes.ts';
import { Texels } from './texels.ts';
import { shared4 } from './uniforms.ts';

const SIDE = 512;
/** The metres that each half of the picture spans, round the head. */
const SPANS = [32, 256];
/** The shares of a span, from the head, between which it gives way to the next. */
const HANDOVER = [0.36, 0.48];
/** A splash's rings are at most this many times as long as its commonest, and so go no faster than those. */
const LONGEST = 5;

/** The rings and foam of all splashes round the head, summed in a picture. The rings along a boat's track make its wake. */
export class Ripples {
  readonly #target = new RenderTarget(2 * SIDE, SIDE, { type: HalfFloatType, depthBuffer: false });
  readonly #reader = texture(this.#target.texture);
  /** For each quad: its place from its half's centre, its reach and its half; its age, radius, wave number and slope; its foam. */
  readonly #texels = new Texels();
  /** Of each half, less the origin. */
  readonly #centres = shared4();
  readonly #mesh: Mesh<InstancedBufferGeometry, NodeMaterial>;
  readonly #camera = new OrthographicCamera();
  #isBlank = false;

  constructor() {
    const [where, ring, foam] = ['vWhere', 'vRing', 'vFoam'].map((name) => varyingProperty('vec4', name));
    const vertexNode = Fn(() => {
      const [quad, waves, froth] = [0, 1, 2].map((row) =>
        this.#texels.read(int(instanceIndex).mul(3).add(row)).toVar(),
      );
      const [span, offset] = [mix(SPANS[0], SPANS[1], quad.w).toVar(), positionGeometry.xy.mul(quad.z).toVar()];
      const place = quad.xy.add(offset).div(span).toVar();
      where.assign(vec4(offset, place.x, span.div(SIDE)));
      ring.assign(waves);
      foam.assign(froth);
      return vec4(place.x.add(quad.w).sub(0.5), place.y.mul(-2), 0.5, 1);
    })();
    const fragmentNode = Fn(() => {
      Discard(where.z.abs().greaterThan(0.5));
      const [distance, { x: age, y: radius }] = [where.xy.length().max(1e-4).toVar(), ring];
      // Cauchy and Poisson's rings: the waves that are here now are those whose groups take that long to come.
      const run = distance.sub(radius.mul(0.6)).max(1e-3).toVar();
      const phase = age
        .pow2()
        .mul(GRAVITY / 4)
        .div(run)
        .toVar();
      const number = phase.div(run).max(1e-6).toVar();
      const share = number.div(ring.z).log().pow2().mul(-1.3).exp();
      const resolved = smoothstep(1, 2.2, number.mul(where.w)).oneMinus();
      const steepness = share.mul(resolved).mul(ring.w).div(run.div(radius).add(1).pow(0.6)).toVar();
      const [slope, curve] = [
        phase.min(1e4).sin().mul(steepness),
        phase.min(1e4).cos().mul(steepness).mul(number.min(12)),
      ];
      const white = smoothstep(0.2, 1, distance.div(foam.y.max(where.w)))
        .oneMinus()
        .mul(foam.x);
      return vec4(where.xy.mul(slope.div(distance)), white, curve);
    })();
    const material = Object.assign(new NodeMaterial(), {
      ...{
        vertexNode,
        fragmentNode,
        transparent: true,
        blending: CustomBlending,
        blendSrc: OneFactor,
        blendDst: OneFactor,
      },
      ...{ depthTest: false, depthWrite: false, side: DoubleSide, forceSinglePass: true },
    });
    const geometry = new InstancedBufferGeometry().copy(new PlaneGeometry(2, 2) as unknown as InstancedBufferGeometry);
    this.#mesh = Object.assign(new Mesh(geometry, material), { frustumCulled: false });
  }

  draw(device: Device, splashes: readonly Splash[], at: { head: Vec3; origin: Vec3; time: number }): void {
    const [texels, { head, origin, time }] = [this.#texels, at];
    if (splashes.length === 0 && this.#isBlank) return;
    texels.length = 0;
    for (const [half, span] of SPANS.entries()) {
      const [x, z] = [head[0], head[2]].map((along) => (Math.round((along * SIDE) / span) * span) / SIDE);
      this.#centres.value.setComponent(2 * half, x - origin[0]).setComponent(2 * half + 1, z - origin[2]);
      for (const splash of splashes) {
        const [age, { radius, length, life }] = [time - splash.time, splash];
        const foamRadius = radius * (1.1 + 0.16 * age);
        const reach = Math.max(foamRadius, radius + 0.5 * Math.sqrt((GRAVITY * LONGEST * length) / TURN) * age);
        if (Math.max(Math.abs(splash.x - x), Math.abs(splash.z - z)) > span / 2 + reach) continue;
        const left = Math.max(1 - age / life, 0);
        texels.add(splash.x - x, splash.z - z, reach, half);
        texels.add(age, radius, TURN / length, splash.slope * left);
        texels.add(splash.foam * left ** 3 * Math.min(age * 8, 1), foamRadius, 0, 0);
      }
    }
    this.#isBlank = texels.length === 0;
    // One quad of nothing, so that the shader is built before it is needed.
    for (let row = 0; this.#isBlank && row < 3; row++) texels.add(0, 0, 0, 0);
    texels.upload(device);
    this.#mesh.geometry.instanceCount = texels.length / 3;
    const { renderer } = device;
    renderer.autoClear = true;
    renderer.setClearColor(0, 0);
    renderer.setRenderTarget(this.#target);
    renderer.render(this.#mesh, this.#camera);
  }

  /** The slopes along X and Z, the foam and the curvature, at a place less the origin where a pixel spans `blur` metres. */
  at(xz: Node<'vec2'>, blur: Node<'float'>): Node<'vec4'> {
    const [fine, coarse] = SPANS.map((span, half) => {
      const place = xz
        .sub(half ? this.#centres.zw : this.#centres.xy)
        .div(span)
        .toVar();
      const uv = place
        .clamp(-0.499, 0.499)
        .add(vec2(0.5 + half, 0.5))
        .mul(vec2(0.5, 1));
      const held = smoothstep(HANDOVER[0], HANDOVER[1], place.length()).oneMinus();
      return { value: this.#reader.sample(uv).level(float(0)), held };
    });
    const resolved = smoothstep(0.5, 3, blur).oneMinus();
    return mix(coarse.value.mul(coarse.held), fine.value, fine.held)
      .mul(vec4(resolved, resolved, 1, resolved))
      .clamp(-0.7, 0.8);
  }

  dispose(): void {
    for (const part of [this.#target, this.#texels, this.#mesh.geometry, this.#mesh.material]) part.dispose();
  }
}
