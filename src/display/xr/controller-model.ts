import { LatheGeometry, SplineCurve, Vector2 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { type Geometry, geometry } from '../../geometry/geometry.ts';
import { capsule, cylinder, sphere, torus } from '../../geometry/primitives.ts';
import { spawnMarker, spawnMarkers, tint } from '../../input/rig/markers.ts';
import { type Material, material } from '../../scene/material.ts';
import type { Side } from '../immersion/room.ts';

/** Radius and height in millimetres, from the bottom up. */
const HANDLE = [0, -62, 9, -60, 14, -50, 16.5, -25, 18, 0, 18.5, 20, 20, 36, 14, 48, 0, 50];
const HEAD = [0, -20, 14, -18, 26, -10, 32, -1, 32.5, 4, 30.5, 7, 27, 7.4, 0, 7.4];
const [PLAIN, PRESSED] = ['#ffffff', '#4fd2ff'];

function turned(profile: readonly number[]): Geometry {
  const corners = profile.flatMap((radius, at) =>
    at % 2 ? [] : new Vector2(radius, profile[at + 1]).divideScalar(1000),
  );
  const { attributes, index } = new LatheGeometry(new SplineCurve(corners).getPoints(32), 32);
  const [positions, normals] = [attributes.position.array, attributes.normal.array] as Float32Array[];
  return geometry({ positions, normals, indices: index?.array as Uint16Array });
}

/** A controller of no make, in WebXR's grip space: its handle runs along Z. Its parts move and light up as they are worked. */
export class ControllerModel {
  readonly root: Node;
  readonly #stick: Node;
  readonly #trigger: Node;
  readonly #buttons: Record<string, Node>;
  #shown = '';

  constructor(rig: Node, side: Side) {
    const { world } = rig;
    // A little light of their own keeps them in sight in a dark scene.
    const shell = material({ color: '#e4e7ec', roughness: 0.45, emissive: '#24262a' });
    const face = material({ color: '#1d2026', roughness: 0.35 });
    const key = material({ color: '#8b94a3', roughness: 0.5, emissive: '#1a1c20' });
    const [inward, ball] = [side === 'left' ? 1 : -1, sphere(1, { segments: 16 })];
    const part = (parent: Node, shape: Geometry, paint: Material, at: Vec3): Node =>
      spawnMarker(parent, shape, paint).setPosition(...at);
    this.root = spawnMarkers(world, `${side} controller`, rig);
    part(this.root, turned(HANDLE), shell, [0, 0, 0])
      .rotateX(-Math.PI / 2)
      .setScale(0.94, 1, 1.06);
    const top = world.spawn({ parent: this.root, position: [0, 0.002, -0.05] }).rotateX(-Math.PI / 4);
    part(top, turned(HEAD), shell, [0, 0, 0]);
    part(top, cylinder(0.028, 0.002), face, [0, 0.0074, 0]);
    part(top, torus(0.0283, 0.0009), material({ unlit: true, color: PRESSED }), [0, 0.008, 0]);
    this.#stick = world.spawn({ parent: top, position: [-inward * 0.009, 0.003, -0.007] });
    part(this.#stick, ball, face, [0, 0.002, 0]).setScale(0.0085);
    part(this.#stick, cylinder(0.0028, 0.012, { segments: 12 }), face, [0, 0.011, 0]);
    this.#trigger = world.spawn({ parent: top, position: [0, -0.008, -0.02] });
    this.#buttons = {
      stickPress: part(this.#stick, ball, key, [0, 0.017, 0]).setScale(0.008, 0.003, 0.008),
      primary: part(top, ball, key, [inward * 0.007, 0.0085, 0.012]).setScale(0.005, 0.0025, 0.005),
      secondary: part(top, ball, key, [inward * 0.014, 0.0085, -0.001]).setScale(0.005, 0.0025, 0.005),
      trigger: part(this.#trigger, capsule(0.007, 0.028, { segments: 16 }), key, [0, -0.01, -0.003]).setScale(
        1.2,
        1,
        0.8,
      ),
      squeeze: part(this.root, ball, key, [inward * 0.015, -0.005, -0.012]).setScale(0.005, 0.008, 0.014),
    };
  }

  work(controls: Readonly<Record<string, number>>): void {
    const { stickX = 0, stickY = 0, trigger = 0 } = controls;
    for (const [name, button] of Object.entries(this.#buttons)) tint(button, controls[name] > 0.5 ? PRESSED : PLAIN);
    const shown = `${stickX} ${stickY} ${trigger}`;
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#stick
      .setRotation(0, 0, 0, 1)
      .rotateX(-0.4 * stickY)
      .rotateZ(-0.4 * stickX);
    this.#trigger.setRotation(0, 0, 0, 1).rotateX(0.45 * (1 - trigger));
  }
}
