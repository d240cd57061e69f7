// How a stylus is drawn: a pen, and an arrow for its force.
import { Quaternion, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { capsule, cone, cylinder } from '../geometry/primitives.ts';
import { show, spawnMarker, spawnMarkers, tint } from '../input/rig/markers.ts';
import { type Material, material } from '../scene/material.ts';
import { Text } from '../ui/text/components.ts';

/** In the stylus's metres, for its greatest force. */
const ARROW = 0.06;
const UP = new Vector3(0, 1, 0);

function part(parent: Node, geometry: Geometry, paint: Material, y: number): Node {
  return spawnMarker(parent, geometry, paint).setPosition(0, y, 0);
}

/** Writes only a change, so that a still stylus lets the picture rest. */
function pose(node: Node, position: Vec3, rotation: Quaternion): void {
  if (new Vector3(...position).distanceTo(new Vector3(...node.position)) > 1e-7) node.setPosition(...position);
  if (rotation.angleTo(new Quaternion(...node.rotation)) > 1e-6) node.setRotation(...rotation.toArray());
}

export class Figure {
  readonly root: Node;
  readonly #pen: Node;
  readonly #arrow: Node;
  readonly #shaft: Node;
  readonly #head: Node;
  readonly #reading: Node | null;

  /** `canWrite` is whether there is a plugin to draw text. */
  constructor(stylus: Node, canWrite: boolean) {
    const { world } = stylus;
    const steel = material({ color: '#c9ced6', metallic: 1, roughness: 0.3 });
    const plain = material({ unlit: true });
    this.root = spawnMarkers(world, 'stylus figure', stylus);
    this.#pen = world.spawn({ name: 'pen', parent: this.root });
    // Its shapes stand along Y, and a pen points along -Z.
    const upright = world.spawn({ parent: this.#pen }).rotateX(Math.PI / 2);
    part(upright, cone(0.003, 0.02), steel, 0.01).rotateX(Math.PI);
    part(upright, capsule(0.0036, 0.075), material({ color: '#2f6fde', roughness: 0.4 }), 0.055);
    this.#arrow = world.spawn({ name: 'force', parent: this.root });
    this.#shaft = part(this.#arrow, cylinder(0.0011, 1), plain, 0);
    this.#head = part(this.#arrow, cone(0.003, 0.008), plain, 0);
    const style = { facing: 'eye', anchor: 'bottom', pixelSize: 15, onTop: true, background: '#14171c' } as const;
    this.#reading = canWrite ? world.spawn({ name: 'reading', parent: this.#arrow }, Text(style)) : null;
  }

  /** In the stylus's space. */
  update(tip: Vector3, rotation: Quaternion, force: Vector3, maxForce: number): void {
    const newtons = force.length();
    pose(this.#pen, tip.toArray(), rotation);
    show(this.#arrow, newtons >= 0.005);
    if (!this.#arrow.visible) return;
    const share = newtons / maxForce;
    pose(this.#arrow, tip.toArray(), new Quaternion().setFromUnitVectors(UP, force.clone().normalize()));
    tint(this.#arrow, share > 0.999 ? '#ff4d4d' : '#ffb020');
    const [length, text] = [share * ARROW, `${newtons.toFixed(2)} N`];
    if (Math.abs(this.#shaft.scale[1] - length) < 1e-6) return;
    this.#shaft.setPosition(0, length / 2, 0).setScale(1, length, 1);
    this.#head.setPosition(0, length + 0.004, 0);
    this.#reading?.setPosition(0, length + 0.012, 0).set(Text, { text });
  }
}
