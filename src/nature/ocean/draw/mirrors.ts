import { float, renderGroup, texture, uniform, vec2, vec4 } from 'three/tsl';
import { MathUtils, Matrix4, type Node, Plane, type RenderTarget, Vector3 } from 'three/webgpu';
import type { DrawerView } from '../../../render/drawers/drawer.ts';
import type { Aside } from '../../../render/parts/part.ts';
import { sceneTarget } from '../../../render/passes/picture.ts';
import type { Features } from '../../../render/quality.ts';
import type { View } from '../../../scene/view.ts';
import type { WaterBody } from '../body.ts';

/** How much wider than its view a mirror sees, in radians, since waves turn rays. Walls that meet then find the same. */
export const MARGIN = 0.07;
/** Past this many in a frame, water mirrors only the sky. */
const MOST_MIRRORS = 16;
/** A target's sides are multiples of this, so that one for a view through a door is seldom made anew. */
const GRAIN = 32;
/** Between these speeds, waves break the scene's image up until only the sky's light is left. */
const BREAKING_WIND = [12, 16] as const;
/** No side is wider than this from its axis, in radians. */
const WIDEST = 1.45;

const widened = (side: number, by: number): number => Math.tan(MathUtils.clamp(Math.atan(side) + by, -WIDEST, WIDEST));

/** From as far below a level as a view is above it. Left and right are swapped as well, so that no winding changes. */
function reflectedView(view: View, { level, spectrum }: WaterBody, share: number): Aside['view'] {
  const flip = new Matrix4().makeScale(1, -1, 1).setPosition(0, 2 * level, 0);
  const height = view.pose.elements[13] - level;
  // A little of what is under the level shows too, or troughs would leave a gap round a hull.
  const cut = new Plane(new Vector3(0, 1, 0), Math.min(0.1 * spectrum.height, height / 2) - level);
  const { head, sector, near, far, viewport } = view;
  return {
    ...{ sector, near, far, viewport, cut, clip: [cut], orthographic: false, aside: true, reflected: true },
    pose: flip
      .clone()
      .multiply(view.pose)
      .scale(new Vector3(-1, 1, 1)),
    ...{ left: -widened(view.right, MARGIN), right: -widened(view.left, -MARGIN) },
    ...{ bottom: widened(view.bottom, -MARGIN), top: widened(view.top, MARGIN) },
    head: head && { position: new Vector3(...head.position).applyMatrix4(flip).toArray(), pixel: head.pixel / share },
  };
}

/** The pictures of the scene that water mirrors: one for each view, in the plane of its nearest water. */
export class Mirrors {
  readonly #features: Features;
  /** Unlit things leave an alpha of 1, so where there is nothing it is far more, if a target can hold that. */
  readonly #empty: number;
  readonly #targets: RenderTarget[];
  readonly #reader;
  /** From a direction in the world to a place in the present picture, times its third number. */
  readonly #toPicture = uniform(new Matrix4()).setGroup(renderGroup);
  /** By the pose of the view that each is for. */
  readonly #mirrors = new Map<Matrix4, Aside>();
  #handedOut = 0;

  constructor(features: Features) {
    this.#features = features;
    this.#empty = features.hdr ? 64 : 1;
    this.#targets = [sceneTarget(features)];
    this.#reader = texture(this.#targets[0].texture);
  }

  begin(): void {
    for (const target of this.#targets.splice(Math.max(this.#mirrors.size, 1) + 1)) target.dispose();
    this.#mirrors.clear();
    this.#handedOut = 0;
  }

  /** Returns how much of its picture is to show. */
  ask({ whole: view, pixels }: DrawerView, body: WaterBody): number {
    const share = Math.min(this.#features.reflections, 1);
    const { height, windSpeed } = body.spectrum;
    const broken = MathUtils.smoothstep(windSpeed, ...BREAKING_WIND) * MathUtils.smoothstep(height, 0.2, 0.5);
    const shown = MathUtils.smoothstep(view.pose.elements[13] - body.level, 0.03, 0.12 + 0.3 * height) * (1 - broken);
    if (share === 0 || shown === 0 || view.orthographic || view.eyes) return 0;
    if (this.#mirrors.has(view.pose)) return shown;
    if (this.#mirrors.size >= MOST_MIRRORS) return 0;
    this.#targets[this.#mirrors.size] ??= sceneTarget(this.#features);
    const [target, mirrored] = [this.#targets[this.#mirrors.size], reflectedView(view, body, share)];
    const sideOf = (own: number, wider: number): number =>
      GRAIN * Math.ceil((share * own * Math.min(wider, 1.5)) / GRAIN);
    target.setSize(
      sideOf(pixels[0], (mirrored.right - mirrored.left) / (view.right - view.left)),
      sideOf(pixels[1], (mirrored.top - mirrored.bottom) / (view.top - view.bottom)),
    );
    this.#mirrors.set(view.pose, { view: mirrored, target, clear: this.#empty });
    return shown;
  }

  /** Those that have been asked for since it was last called. */
  fresh(): Aside[] {
    const fresh = [...this.#mirrors.values()].slice(this.#handedOut);
    this.#handedOut = this.#mirrors.size;
    return fresh;
  }

  enter({ pose }: View): void {
    const mirror = this.#mirrors.get(pose);
    this.#reader.value = (mirror?.target ?? this.#targets[0]).texture;
    if (!mirror) return;
    const { left, right, bottom, top } = mirror.view;
    const [width, height] = [right - left, top - bottom];
    this.#toPicture.value
      .set(1 / width, 0, left / width, 0, 0, -1 / height, -top / height, 0, 0, 0, -1, 0, 0, 0, 0, 1)
      .multiply(new Matrix4().extractRotation(mirror.view.pose).transpose());
  }

  /** The scene's light in a direction, and in `w` the share of the sky that shows past it. */
  along(direction: Node<'vec3'>): Node<'vec4'> {
    const place = this.#toPicture.mul(vec4(direction, 0)).toVar();
    const seen = this.#reader.sample(vec2(place.xy.div(place.z.max(1e-4)))).level(float(0));
    return seen.mul(vec4(1, 1, 1, 1 / this.#empty));
  }

  dispose(): void {
    for (const target of this.#targets) target.dispose();
  }
}
