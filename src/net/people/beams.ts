import { Vector3 } from 'three';
import { UNSAVED } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import { cylinder, sphere } from '../../geometry/primitives.ts';
import { forwardOf } from '../../input/rig/view.ts';
import { Walkable } from '../../physics/components/bodies.ts';
import { raycast } from '../../picking/raycast.ts';
import { Look, Mesh } from '../../scene/components.ts';
import { material } from '../../scene/material.ts';
import { living, place, placementOf } from '../../scene/placement.ts';
import type { Participant } from '../participant.ts';
import { isScenery } from './scenery.ts';

/** The length of a ray that meets nothing, in metres. */
const INTO_THE_AIR = 30;
/** Radii, as shares of the distance from the eye, so that they keep their size in the picture. */
const [DOT, RAY] = [0.007, 0.0012];

/** A ray from the right hand of each who points, and a dot where it lands. */
export class Beams {
  readonly #beams = new Map<Participant, { root: Node; ray: Node; dot: Node }>();
  readonly #look = { material: material({ unlit: true }), castShadow: false, receiveShadow: false };
  readonly #rod = Mesh({ ...this.#look, geometry: cylinder(1, 1, { segments: 6 }) });
  readonly #ball = Mesh({ ...this.#look, geometry: sphere(1, { segments: 12 }) });

  update(pointing: readonly Participant[], eye: Vector3): void {
    for (const [person, { root }] of this.#beams) {
      if (root.alive && pointing.includes(person)) continue;
      this.#beams.delete(person);
      if (root.alive) root.destroy();
    }
    for (const person of pointing) this.#aim(person, eye);
  }

  #spawn(person: Participant): { root: Node; ray: Node; dot: Node } {
    const { node, presence } = person;
    const { world } = node;
    const root = world.spawn(
      { name: 'pointer', parent: node, tags: [UNSAVED] },
      Walkable({ enabled: false }),
      Look({ tint: presence.color }),
    );
    const ray = world.spawn({ name: 'ray', parent: root }, this.#rod, Look({ opacity: 0.7 })).rotateX(Math.PI / 2);
    const beam = { root, ray, dot: world.spawn({ name: 'dot', parent: root }, this.#ball) };
    this.#beams.set(person, beam);
    return beam;
  }

  #aim(person: Participant, eye: Vector3): void {
    const hand = living(person.presence.rightHand);
    if (!hand) return;
    const { root, ray, dot } = this.#beams.get(person) ?? this.#spawn(person);
    const from = placementOf(hand);
    const [{ position, sector }, direction, [, scale]] = [from, forwardOf(from), person.node.scale];
    const options = { sector, filter: isScenery, backFaces: false, portals: false };
    const hit = raycast(hand.world, position.toArray(), direction.toArray(), options);
    const length = (hit?.distance ?? INTO_THE_AIR) / scale;
    const away = hit ? eye.distanceTo(new Vector3(...hit.point)) / scale : 0;
    const width = RAY * Math.min(eye.distanceTo(position) / scale + 1, away || Infinity);
    place(root, from);
    // Writing what has not changed would have a still picture drawn again.
    if (dot.position[2] === -length && ray.scale[0] === width && dot.scale[0] === (DOT * away || 1)) return;
    ray.setPosition(0, 0, -length / 2).setScale(width, length, width);
    dot.setPosition(0, 0, -length).setScale(DOT * away || 1).visible = hit !== null;
  }
}
