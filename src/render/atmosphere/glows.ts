import {
  cameraProjectionMatrix,
  cameraViewMatrix,
  Fn,
  instanceIndex,
  int,
  mix,
  positionGeometry,
  uniform,
  varying,
  vec4,
} from 'three/tsl';
import {
  BufferAttribute,
  CustomBlending,
  DoubleSide,
  InstancedBufferGeometry,
  Mesh,
  type Node,
  NodeMaterial,
  OneFactor,
  type Vector3,
  ZeroFactor,
} from 'three/webgpu';
import type { Drawn } from '../drawers/drawer.ts';
import type { Device } from '../gpu/device.ts';
import { Table } from '../gpu/table.ts';
import { ViewCamera } from '../gpu/view-camera.ts';
import type { Air } from './air.ts';
import { rayTo } from './rays.ts';

/** Its middle; its two half axes; colour and whether it is a ghost; where its light is. */
const GLOW_TEXELS = 5;

/** A disc of added light. Places are relative to the origin. */
export interface Glow {
  readonly middle: Vector3;
  readonly right: Vector3;
  readonly up: Vector3;
  readonly color: Vector3;
  /** A flare's ghost is even, with a rim. A halo falls away from its middle. */
  readonly ghost: boolean;
  readonly source: Vector3;
}

class GlowRange extends Mesh<InstancedBufferGeometry, NodeMaterial> {
  override frustumCulled = false;

  /** Ranges share a geometry, so its count is set at the last moment. */
  override onBeforeRender(): void {
    this.geometry.instanceCount = this.userData.count;
  }
}

/** Draws the glows of a frame, in one draw for each view. */
export class Glows {
  readonly #device: Device;
  readonly #table = new Table<Float32Array>(new Float32Array(0));
  readonly #geometry = new InstancedBufferGeometry();
  readonly #material: NodeMaterial;
  readonly #ranges: GlowRange[] = [];
  #used = 0;
  #count = 0;

  constructor(device: Device, air: Air) {
    this.#device = device;
    this.#geometry.setAttribute(
      'position',
      new BufferAttribute(Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0), 3),
    );
    this.#geometry.setIndex([0, 1, 2, 0, 2, 3]);
    this.#material = glowMaterial(this.#table, air, new ViewCamera(device.renderer).depths);
  }

  begin(): void {
    this.#used = this.#count = 0;
  }

  add(glows: readonly Glow[]): Drawn {
    const first = this.#count;
    const data = this.#table.reserve((first + glows.length) * GLOW_TEXELS);
    for (const { middle, right, up, color, ghost, source } of glows)
      data.set(
        [...middle, 1, ...right, 0, ...up, 0, ...color, Number(ghost), ...source],
        this.#count++ * GLOW_TEXELS * 4,
      );
    this.#ranges[this.#used] ??= new GlowRange(this.#geometry, this.#material);
    const object = Object.assign(this.#ranges[this.#used++], { userData: { first, count: glows.length } });
    return { object, distance: 0, triangles: 2 * glows.length };
  }

  /** It draws nothing. */
  blank(): Drawn {
    this.#table.upload(this.#device);
    const object = Object.assign(new GlowRange(this.#geometry, this.#material), { userData: { first: 0, count: 0 } });
    return { object, distance: 0 };
  }

  end(): void {
    if (this.#count > 0) this.#table.mark(0, this.#count * GLOW_TEXELS);
    this.#table.upload(this.#device);
  }

  dispose(): void {
    for (const part of [this.#table, this.#geometry, this.#material]) part.dispose();
  }
}

function glowMaterial(table: Table<Float32Array>, air: Air, depths: ViewCamera['depths']): NodeMaterial {
  const first = uniform(0, 'int').onObjectUpdate(({ object }) => object?.userData.first);
  const address = int(instanceIndex).add(first).mul(GLOW_TEXELS);
  const [middle, right, up, color, source] = [0, 1, 2, 3, 4].map((texel) => table.read(address.add(texel)));
  const clip = cameraProjectionMatrix.mul(
    cameraViewMatrix.mul(middle.add(right.mul(positionGeometry.x)).add(up.mul(positionGeometry.y))),
  );
  const clarity = Fn(() => air.along(rayTo(source.xyz)).w)();
  const tint = varying(vec4(color.rgb.mul(clarity), color.a)) as Node<'vec4'>;
  const out = (varying(positionGeometry.xy) as Node<'vec2'>).lengthSq();
  const halo = out.oneMinus().max(0).pow3().div(out.mul(40).add(1));
  const ghost = out.smoothstep(0.6, 1).oneMinus().mul(out.mul(0.6).add(0.5));
  return Object.assign(new NodeMaterial(), {
    // Just past the near plane: in front of every mesh, and still kept within a portal's opening.
    vertexNode: vec4(clip.xy, clip.w.mul(depths.near + (depths.far - depths.near) * 1e-5), clip.w),
    fragmentNode: vec4(tint.rgb.mul(mix(halo, ghost, tint.a)), 0),
    transparent: true,
    depthWrite: false,
    side: DoubleSide,
    forceSinglePass: true,
    blending: CustomBlending,
    blendSrc: OneFactor,
    blendDst: OneFactor,
    blendSrcAlpha: ZeroFactor,
    blendDstAlpha: OneFactor,
  });
}
