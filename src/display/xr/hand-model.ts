import { CylinderGeometry, Matrix4, Quaternion, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { geometry } from '../../geometry/geometry.ts';
import { sphere } from '../../geometry/primitives.ts';
import { spawnMarker, spawnMarkers, tint } from '../../input/rig/markers.ts';
import { material } from '../../scene/material.ts';
import type { Gestures } from './gestures.ts';
import { FINGERS, jointAt, palmLengthOf, WRIST } from './joints.ts';

/** Each joint is this much as thick as the one before, so that one geometry serves for every bone and meets both its balls. */
const TAPER = 0.88;
/** At each finger's metacarpal, in palm lengths. */
const RADII = { thumb: 0.155, index: 0.138, middle: 0.14, ring: 0.132, little: 0.122 };
const [SKIN, LIT] = ['#ffffff', '#4fd2ff'];
const UP = new Vector3(0, 1, 0);

function bone() {
  const { attributes, index } = new CylinderGeometry(TAPER, 1, 1, 16, 1, true).translate(0, 0.5, 0);
  const [positions, normals] = [attributes.position.array, attributes.normal.array] as Float32Array[];
  return geometry({ positions, normals, indices: index?.array as Uint16Array });
}

/** A tracked hand as a smooth glove: rounded bones, and pads that fill the palm. */
export class HandModel {
  readonly root: Node;
  readonly #balls: Node[] = [];
  readonly #bones: Node[] = [];
  readonly #pads: Node[];

  /** The joints are in the space of `parent`. */
  constructor(parent: Node, name: string) {
    const glove = material({ color: '#c9d3e0', roughness: 0.75, emissive: '#262b33' });
    const [ball, rod] = [sphere(1, { segments: 20 }), bone()];
    this.root = spawnMarkers(parent.world, name, parent);
    for (const finger of Object.values(FINGERS)) {
      for (const joint of finger) this.#balls[joint] = spawnMarker(this.root, ball, glove);
      for (const joint of finger.slice(0, -1)) this.#bones[joint] = spawnMarker(this.root, rod, glove);
    }
    this.#pads = [0, 1, 2].map(() => spawnMarker(this.root, ball, glove));
  }

  pose(joints: Float32Array, { pinch, middlePinch, fist, point }: Gestures): void {
    const length = palmLengthOf(joints);
    const turn = new Quaternion();
    for (const [name, finger] of Object.entries(FINGERS)) {
      let radius = RADII[name as keyof typeof RADII] * length;
      for (const joint of finger) {
        const at = jointAt(joints, joint);
        this.#balls[joint].setPosition(at.x, at.y, at.z).setScale(radius);
        if (this.#bones[joint]) {
          const way = jointAt(joints, joint + 1).sub(at);
          this.#bones[joint].setPosition(at.x, at.y, at.z).setScale(radius, way.length(), radius);
          this.#bones[joint].setRotation(...turn.setFromUnitVectors(UP, way.normalize()).toArray());
        }
        radius *= TAPER;
      }
    }
    this.#fillPalm(joints, length);
    const lit = { thumb: pinch || middlePinch || fist, index: pinch || fist || point, middle: middlePinch || fist };
    for (const [name, isLit] of Object.entries(lit)) {
      const tip = FINGERS[name as keyof typeof lit].at(-1) as number;
      for (const node of [this.#balls[tip], this.#bones[tip - 1], this.#balls[tip - 1]]) tint(node, isLit ? LIT : SKIN);
    }
  }

  /** The palm, the heel of the hand, and the web of the thumb. A joint's -Z runs to the fingers, and its -Y out of the palm. */
  #fillPalm(joints: Float32Array, length: number): void {
    const rotation = new Quaternion().setFromRotationMatrix(new Matrix4().fromArray(joints, 16 * WRIST));
    const { thumb, index, middle, ring, little } = FINGERS;
    const pads = [
      [
        [index[0], index[1], middle[1], ring[1], little[0], little[1], WRIST],
        [0.42, 0.18, 0.52],
      ],
      [
        [WRIST, WRIST, thumb[0], little[0]],
        [0.29, 0.19, 0.33],
      ],
      [
        [thumb[0], thumb[1], index[0], index[1]],
        [0.2, 0.17, 0.34],
      ],
    ] as const;
    for (const [at, [corners, [x, y, z]]] of pads.entries()) {
      const middle = new Vector3();
      for (const joint of corners) middle.addScaledVector(jointAt(joints, joint), 1 / corners.length);
      this.#pads[at].setPosition(...middle.toArray()).setRotation(...rotation.toArray());
      this.#pads[at].setScale(x * length, y * length, z * length);
    }
  }
}
