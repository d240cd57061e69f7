// The heights of what is near the head, as seen from above.
import { int, ivec2, mix, vec2 } from 'three/tsl';
import { DepthTexture, FloatType, Matrix4, type Node, RenderTarget } from 'three/webgpu';
import type { Vec3 } from '../../../core/math.ts';
import { type DrawList, DrawLists } from '../../../render/batching/draw-lists.ts';
import { UprightTextureNode } from '../../../render/gpu/table.ts';
import { ViewCamera } from '../../../render/gpu/view-camera.ts';
import { square } from '../../../render/lighting/shadow-views.ts';
import type { PartTools } from '../../../render/parts/part.ts';
import { planesOf, type View } from '../../../scene/view.ts';
import { SlotFlag } from '../../../visibility/slots.ts';
import { NOWHERE, quad } from './inputs.ts';

/** In metres: how far above and below the head it reaches. */
const DEPTH = 256;

export class Overhead {
  /** Null until it is aimed. */
  view: View | null = null;
  readonly #tools: PartTools;
  readonly #reach: number;
  readonly #side: number;
  readonly #target: RenderTarget;
  readonly #depths: UprightTextureNode;
  readonly #camera: ViewCamera;
  /** Its middle less the origin, and whether it applies in the view that is being drawn. */
  readonly #middle = quad();
  #place: Vec3 = [0, 0, 0];
  #due: DrawList | null = null;

  /** It spans `reach` metres to each side, in `side` texels. */
  constructor(tools: PartTools, reach: number, side: number) {
    const depthTexture = new DepthTexture(side, side, FloatType);
    this.#tools = tools;
    this.#reach = reach;
    this.#side = side;
    this.#target = new RenderTarget(side, side, { count: 0, depthTexture });
    this.#depths = new UprightTextureNode(depthTexture);
    this.#camera = new ViewCamera(tools.device.renderer);
    tools.device.renderer.initRenderTarget(this.#target);
  }

  /** Returns whether it has moved. It does so in strides of whole texels, so that nothing in it shifts. */
  aim(head: Vec3, sector: View['sector'] = null): boolean {
    const stride = this.#reach / 2;
    const [x, y, z] = head.map((at) => Math.round(at / stride) * stride);
    if (this.view?.sector === sector && [x, y, z].every((at, axis) => at === this.#place[axis])) return false;
    const pose = new Matrix4().makeRotationX(-Math.PI / 2).setPosition(x, y + DEPTH, z);
    this.#place = [x, y, z];
    this.view = { ...square(this.#reach), pose, orthographic: true, near: 0, far: 2 * DEPTH, sector };
    return true;
  }

  /** The slots within it that cast shadows. */
  casters(): number[] {
    const [{ slots }, view] = [this.#tools, this.view as View];
    const count = slots.cull(planesOf(view, slots.origin), SlotFlag.CastsShadow, view.sector);
    return Array.from(slots.visible.data.subarray(0, count)).sort((a, b) => a - b);
  }

  /** Has the next `draw` show just these slots. */
  want(slots: readonly number[]): void {
    this.#due = DrawLists.of(this.#tools.culling).only(this.view as View, slots, 'depth');
  }

  /** Whether a frame was prepared and not drawn. Its list is of no use to the next. */
  get isDue(): boolean {
    return this.#due !== null;
  }

  /** Drops a list that was never drawn, so that it starts afresh when it is next aimed. */
  cancel(): void {
    if (this.#due) [this.#due, this.view] = [null, null];
  }

  draw(): void {
    const { culling, device } = this.#tools;
    if (!this.#due) return;
    device.renderer.setRenderTarget(this.#target);
    device.renderer.autoClear = true;
    device.renderer.setClearDepth(1);
    DrawLists.of(culling).draw(
      device.renderer,
      this.#camera.show(this.view as View, this.#tools.slots.origin),
      this.#due,
    );
    this.#due = null;
  }

  enter(applies: boolean): void {
    const [[x, y, z], { origin }] = [this.#place, this.#tools.slots];
    this.#middle.value.set(x - origin[0], y - origin[1], z - origin[2], Number(applies));
  }

  #texelAt(xz: Node<'vec2'>): Node<'vec2'> {
    // North is the top row, which on WebGL is the last.
    const down = 'isWebGLBackend' in this.#tools.device.renderer.backend ? -1 : 1;
    return xz
      .sub(this.#middle.xz)
      .mul(vec2(1, down).div(2 * this.#reach))
      .add(0.5)
      .mul(this.#side)
      .toVar();
  }

  /** From 0 at its top to 1 at its bottom, where it is empty. */
  #depthAt(texel: Node<'vec2'>): Node<'float'> {
    const depth = this.#depths.load(ivec2(texel.clamp(0, this.#side - 1))).level(int(0) as never).x;
    return this.#tools.device.renderer.reversedDepthBuffer ? depth.oneMinus() : depth;
  }

  /** 1 where it knows, and 0 from its edge on. */
  #knows(xz: Node<'vec2'>): Node<'float'> {
    const out = xz.sub(this.#middle.xz).abs().div(this.#reach);
    return out.x.max(out.y).oneMinus().mul(10).saturate().mul(this.#middle.w);
  }

  /** The highest Y at a place, or `NOWHERE`. Call it within a `Fn`, as the next. */
  heightAt(xz: Node<'vec2'>): Node<'float'> {
    const depth = this.#depthAt(this.#texelAt(xz)).toVar();
    const isThere = depth.lessThan(0.9999).and(this.#knows(xz).greaterThan(0));
    return isThere.select(
      depth
        .mul(-2 * DEPTH)
        .add(DEPTH)
        .add(this.#middle.y),
      NOWHERE,
    ) as Node<'float'>;
  }

  /** From 1 in the open to 0 under something, with a soft edge. */
  openAt(point: Node<'vec3'>): Node<'float'> {
    const at = this.#texelAt(point.xz).sub(0.5).toVar();
    const own = this.#middle.y
      .sub(point.y)
      .div(2 * DEPTH)
      .add(0.5)
      .min(0.999)
      .toVar();
    const covered = (x: number, y: number): Node<'float'> =>
      own
        .sub(this.#depthAt(at.floor().add(vec2(x, y))))
        .mul(8 * DEPTH)
        .saturate();
    const share = at.fract().toVar();
    const [near, far] = [0, 1].map((y) => mix(covered(0, y), covered(1, y), share.x));
    return mix(near, far, share.y).mul(this.#knows(point.xz)).oneMinus();
  }

  dispose(): void {
    this.#target.dispose();
  }
}
