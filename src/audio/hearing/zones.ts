import { Matrix4, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import { Change, type Changes } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { SoundSource, SoundZone } from '../components.ts';
import type { Emitters } from './emitters.ts';
import type { Listener } from './listener.ts';
import type { Take } from './take.ts';

const [local, nearest, corner] = [new Vector3(), new Vector3(), new Vector3()];

class Zone {
  readonly node: Node;
  readonly values: ComponentValues<typeof SoundZone>;
  readonly sector: Node | null;
  /** How much of it the listener hears, once those that cover it have had their share. */
  weight = 0;
  /** In cubic metres. */
  capacity = 0;
  readonly #matrix = new Matrix4();
  readonly #inverse = new Matrix4();

  constructor(node: Node) {
    this.node = node;
    this.values = node.drawn(SoundZone) ?? SoundZone.schema.defaults;
    this.sector = sectorOf(node);
    this.place();
  }

  place(): void {
    const { shape, size, radius } = this.values;
    this.#inverse.copy(this.#matrix.fromArray(this.node.drawnMatrix)).invert();
    const own = shape === 'box' ? size[0] * size[1] * size[2] : (4 / 3) * Math.PI * radius ** 3;
    this.capacity = Math.abs(own * this.#matrix.determinant());
  }

  /** 1 inside, falling to 0 across its edge. */
  cover(point: Vector3): number {
    const { shape, size, radius, edge } = this.values;
    if (!this.capacity) return 0;
    nearest.copy(local.copy(point).applyMatrix4(this.#inverse));
    if (shape === 'sphere' && local.length() > radius) nearest.setLength(radius);
    if (shape === 'box') {
      corner.set(Math.abs(size[0]), Math.abs(size[1]), Math.abs(size[2])).divideScalar(2);
      nearest.min(corner).max(corner.negate());
    }
    if (nearest.equals(local)) return 1;
    return Math.max(1 - nearest.applyMatrix4(this.#matrix).distanceTo(point) / edge, 0) || 0;
  }
}

/** Which zones the listener is in, and their ambiences. */
export class Zones {
  all: readonly Zone[] = [];
  /** Those with any weight. */
  readonly around: Zone[] = [];
  readonly #ambiences = new Map<Node, Take>();

  read(world: World): void {
    this.all = world.queryDrawn(SoundZone).flatMap((node) => (node.shown ? new Zone(node) : []));
  }

  follow({ anyBits, bits }: Changes): void {
    if (anyBits & Change.Moved) for (const zone of this.all) if (bits[zone.node.index] & Change.Moved) zone.place();
  }

  update({ position, sector }: Listener, emitters: Emitters): void {
    const { around } = this;
    around.length = 0;
    for (const zone of this.all) {
      zone.weight = zone.sector === sector ? zone.cover(position) : 0;
      if (zone.weight > 0) around.push(zone);
    }
    around.sort((a, b) => b.values.priority - a.values.priority || a.capacity - b.capacity);
    let left = 1;
    for (const zone of around) {
      zone.weight *= left;
      left -= zone.weight;
    }
    this.#playAmbiences(emitters);
  }

  #playAmbiences(emitters: Emitters): void {
    for (const [node, take] of this.#ambiences) {
      if (this.around.some((zone) => zone.node === node && zone.values.ambience === take.sound)) continue;
      take.stop(-Infinity);
      this.#ambiences.delete(node);
    }
    for (const { node, values, weight } of this.around) {
      if (!values.ambience) continue;
      let take = this.#ambiences.get(node);
      if (take?.voicing.bus !== values.bus) {
        const voicing = SoundSource({ loop: true, positional: false, bus: values.bus }).values;
        // From time 0, so that all who are there hear the same part of it.
        take ??= emitters.play(values.ambience, voicing, 0, [0, 0, 0], null);
        take.voicing = voicing;
        this.#ambiences.set(node, take);
      }
      // Unrelated sounds add by their power, so this keeps the level even between two zones.
      take.level = values.volume * Math.sqrt(weight);
    }
  }

  clear(): void {
    this.#ambiences.clear();
  }
}
