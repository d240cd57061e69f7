// The pictures of reflection probes: a row for each, of octahedral maps from a mirror's to the roughest.
import { Fn, float, Loop, mix, texture, uniform, uv, vec2, vec3, vec4 } from 'three/tsl';
import {
  LinearMipmapLinearFilter,
  Matrix3,
  type Matrix4,
  type Node,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  type Texture,
  type WebGPURenderer,
} from 'three/webgpu';
import { sceneTarget } from '../../passes/picture.ts';
import type { Features } from '../../quality.ts';

export const MOST_PROBES = 8;
export const FACE = 128;
const [SIDE, LEVELS, SAMPLES] = [256, 6, 48];

const signs = (v: Node<'vec2'>): Node<'vec2'> => v.step(0).mul(2).sub(1);

/** Its outermost texels lie on the map's edge, where they match their mirror images, so it needs no border. */
function placeOf(direction: Node<'vec3'>): Node<'vec2'> {
  const flat = direction.xz.div(direction.abs().dot(vec3(1))).toVar();
  const folded = direction.y.lessThan(0).select(flat.yx.abs().oneMinus().mul(signs(flat)), flat);
  return folded.mul(0.5 - 0.5 / SIDE).add(0.5);
}

function directionAt(place: Node<'vec2'>): Node<'vec3'> {
  const flat = place
    .sub(0.5)
    .div(0.5 - 0.5 / SIDE)
    .toVar();
  const height = flat.abs().dot(vec2(1)).oneMinus().toVar();
  const across = height
    .lessThan(0)
    .select(flat.yx.abs().oneMinus().mul(signs(flat)), flat)
    .toVar();
  return vec3(across.x, height, across.y).normalize();
}

/** Blurs a level by what takes its GGX lobe to the next one's. Widths add as squares. */
function blurred(source: Texture, level: number): Node<'vec4'> {
  const alphaOf = (at: number): number => (at / (LEVELS - 1)) ** 2;
  const squared = alphaOf(level) ** 2 - alphaOf(level - 1) ** 2;
  return Fn(() => {
    const axis = directionAt(uv()).toVar();
    const side = axis
      .cross(
        axis.y
          .abs()
          .lessThan(0.9)
          .select(vec3(0, 1, 0), vec3(1, 0, 0)),
      )
      .normalize()
      .toVar();
    const [up, sum] = [axis.cross(side).toVar(), vec4(0).toVar()];
    Loop(SAMPLES, ({ i }) => {
      const [share, turn] = [float(i).add(0.5).div(SAMPLES), float(i).mul(2.39996323)];
      // Of twice the angle to the half vector.
      const cosine = share
        .oneMinus()
        .div(share.mul(squared - 1).add(1))
        .mul(2)
        .sub(1)
        .toVar();
      const around = side.mul(turn.cos()).add(up.mul(turn.sin())).mul(cosine.pow2().oneMinus().max(0).sqrt());
      // Each sample reads a level as coarse as its own share of the lobe, or small bright things would show as blotches.
      const solidAngle = cosine
        .add(1)
        .mul((squared - 1) / 2)
        .add(1)
        .pow2()
        .mul((4 * Math.PI) / squared / SAMPLES);
      const coarseness = solidAngle
        .mul(SIDE ** 2 / (4 * Math.PI))
        .log2()
        .mul(0.5)
        .add(0.5)
        .clamp(0, 5);
      sum.addAssign(
        vec4(texture(source, placeOf(axis.mul(cosine).add(around))).level(coarseness).rgb, 1).mul(cosine.max(0)),
      );
    });
    return sum.div(sum.w);
  })();
}

export class ProbeAtlas {
  /** What each of a cube's faces is drawn into. */
  readonly face: RenderTarget;
  readonly #renderer: WebGPURenderer;
  readonly #atlas: RenderTarget;
  readonly #levels: RenderTarget[];
  readonly #toFace = uniform(new Matrix3());
  readonly #splat: QuadMesh;
  readonly #steps: { blur: QuadMesh | null; copy: QuadMesh }[];

  constructor(renderer: WebGPURenderer, features: Features) {
    this.#renderer = renderer;
    this.face = sceneTarget(features);
    this.face.setSize(FACE, FACE);
    const options = { type: this.face.texture.type, depthBuffer: false };
    this.#atlas = new RenderTarget(SIDE * LEVELS, SIDE * MOST_PROBES, options);
    this.#levels = [0, 1].map(
      () => new RenderTarget(SIDE, SIDE, { ...options, generateMipmaps: true, minFilter: LinearMipmapLinearFilter }),
    );
    const seen = this.#toFace.mul(directionAt(uv())).toVar();
    const onFace = vec2(seen.x, seen.y.negate()).div(seen.z.negate());
    this.#splat = quad(
      Fn(() => {
        seen.z.negate().mul(1.0001).lessThan(seen.x.abs().max(seen.y.abs())).discard();
        return texture(this.face.texture, onFace.mul(0.5).add(0.5)).level(float(0));
      })(),
    );
    const copies = this.#levels.map((level) => quad(texture(level.texture, uv())));
    this.#steps = Array.from({ length: LEVELS }, (_, level) => ({
      blur: level > 0 ? quad(blurred(this.#levels[(level - 1) % 2].texture, level)) : null,
      copy: copies[level % 2],
    }));
  }

  #draw(mesh: QuadMesh, target: RenderTarget): void {
    this.#renderer.autoClear = false;
    this.#renderer.setRenderTarget(target);
    mesh.render(this.#renderer);
  }

  /** Takes in `face`, as a view with that pose drew it. */
  addFace(pose: Matrix4): void {
    this.#toFace.value.setFromMatrix4(pose).transpose();
    this.#draw(this.#splat, this.#levels[0]);
  }

  /** Once all six are in. */
  finish(row: number): void {
    for (const [level, { blur, copy }] of this.#steps.entries()) {
      if (blur) this.#draw(blur, this.#levels[level % 2]);
      this.#atlas.viewport.set(level * SIDE, row * SIDE, SIDE, SIDE);
      this.#draw(copy, this.#atlas);
    }
  }

  read(row: Node<'float'>, direction: Node<'vec3'>, roughness: Node<'float'>): Node<'vec3'> {
    const [place, level] = [
      placeOf(direction).toVar(),
      roughness
        .mul(LEVELS - 1)
        .min(LEVELS - 1.001)
        .toVar(),
    ];
    const [finer, coarser] = [0, 1].map(
      (step) =>
        texture(
          this.#atlas.texture,
          place.add(vec2(level.floor().add(step), row)).div(vec2(LEVELS, MOST_PROBES)),
        ).level(float(0)).rgb,
    );
    // A lobe widens as the square of the roughness.
    return mix(finer, coarser, level.pow2().sub(level.floor().pow2()).div(level.floor().mul(2).add(1)));
  }

  dispose(): void {
    for (const target of [this.face, this.#atlas, ...this.#levels]) target.dispose();
    for (const mesh of [this.#splat, ...this.#steps.flatMap(({ blur, copy }) => [blur, copy])])
      (mesh?.material as NodeMaterial | undefined)?.dispose();
  }
}

function quad(fragmentNode: Node<'vec4'>): QuadMesh {
  return new QuadMesh(Object.assign(new NodeMaterial(), { fragmentNode, depthTest: false, depthWrite: false }));
}
