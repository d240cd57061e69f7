import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Node } from '../../src/core/node.ts';
import { World } from '../../src/core/world.ts';
import { Entry } from '../../src/kernels/layout.ts';
import type { View } from '../../src/scene/view.ts';
import { Culling } from '../../src/visibility/culling.ts';
import { Slots } from '../../src/visibility/slots.ts';

export const PIXELS = [256, 128] as const;

/** A view from `eye` that is 90 degrees across. */
export function viewFrom(eye = [0, 0, 0], target = [eye[0], eye[1], eye[2] - 1], changes = {}): View {
  const from = new Vector3(...eye);
  const pose = new Matrix4().lookAt(from, new Vector3(...target), new Vector3(0, 1, 0)).setPosition(from);
  const sides = { left: -1, right: 1, bottom: -0.5, top: 0.5 };
  return { pose, ...sides, orthographic: false, near: 0.1, far: 5000, viewport: [0, 0, 1, 1], ...changes };
}

/** A world, culled as a renderer would have it. */
export function culledWorld(settings = {}) {
  const world = new World();
  const slots = Slots.of(world);
  const culling = new Culling(slots, {
    built() {},
    warn(_code, message) {
      throw new Error(message);
    },
  });
  culling.settings = { occlusion: 'always', lod: false, pixelError: 1, ...settings };
  const entries = (view = viewFrom(), pixels = PIXELS) => {
    slots.update();
    culling.beginFrame();
    const sight = culling.cull(view, pixels);
    return [...sight.entries.data.subarray(0, sight.count)].map((entry) => ({
      node: world.store.nodes[entry & Entry.Slot] as Node,
      level: entry >>> Entry.LevelShift,
      mark: entry & Entry.Staged ? culling.marks.data[sight.firstMark + (entry & Entry.Slot)] : null,
    }));
  };
  return { world, slots, culling, entries, drawn: (...how) => entries(...how).map(({ node }) => node) };
}

export function randomOf(seed: number) {
  let state = (Math.abs(seed) % 2147483646) + 1;
  const between = (low: number, high: number) => {
    state = (state * 48271) % 2147483647;
    return low + ((high - low) * state) / 2147483647;
  };
  for (let i = 0; i < 4; i++) between(0, 1);
  const triple = (low: number, high: number) => [0, 1, 2].map(() => between(low, high));
  const turn = () => new Quaternion(...triple(-1, 1), between(-1, 1)).normalize().toArray();
  return { between, triple, turn, pick: (list) => list[Math.floor(between(0, list.length))] };
}
