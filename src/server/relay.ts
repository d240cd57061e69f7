import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { settingsOf } from '../net/ownership.ts';
import { handleOf, LARGEST_MOTION, PERSON_BYTES, POSES_HEADER, SLOTS, writeMotion } from '../net/poses.ts';
import { Op } from '../net/wire.ts';
import { restOf } from '../saving/rest.ts';
import type { Seat } from './seat.ts';

const WORDS = PERSON_BYTES / 4;
/** What is far is sent at every so many ticks. Each person's neighbours are found again at every so many. */
const [FAR_TICKS, NEIGHBOUR_TICKS] = [5, 10];
/** In milliseconds: someone counts as speaking for this long after their last packet. */
const SPEAKING = 400;

/** Copies someone's pose into a packet, and returns where it ends. */
function add({ record }: Seat, words: Uint32Array, at: number): number {
  for (let i = 0; i < WORDS; i++) words[at + i] = record[i];
  return at + WORDS;
}

/** Passes self-state on: people's poses, moving things' and voices. Each client gets the latest, or nothing, never a queue. */
export class Relay {
  readonly #world: World;
  readonly #seats: ReadonlySet<Seat>;
  readonly #anchor: Vec3;
  #words = new Uint32Array(0);
  #things = { view: new DataView(new ArrayBuffer(0)), starts: [0], nodes: [] as Node[], places: [] as Vec3[] };
  readonly #distances = new Float64Array(SLOTS);

  constructor(world: World, seats: ReadonlySet<Seat>, anchor: Vec3) {
    this.#world = world;
    this.#seats = seats;
    this.#anchor = anchor;
  }

  /** The nearest first. Those in another sector, and those who are away, are never near. */
  #findNeighbours(seat: Seat, shown: readonly Seat[], most: number): void {
    const { near, x, y, z, sector } = seat;
    const distances = this.#distances;
    // None can be farther than the farthest of those who were near before, which rules most out at once.
    let bound = near.length === most ? 0 : Infinity;
    for (const other of near)
      bound = Math.max(bound, other.isShown && this.#seats.has(other) ? seat.distanceTo(other) ** 2 + 1e-6 : Infinity);
    near.length = 0;
    for (const other of shown) {
      const distance = (other.x - x) ** 2 + (other.y - y) ** 2 + (other.z - z) ** 2;
      if (distance > bound * 1.001) continue;
      let at = near.length;
      if ((at === most && !(distance < distances[at - 1])) || other === seat || other.sector !== sector) continue;
      for (at = Math.min(at, most - 1); at > 0 && distances[at - 1] > distance; at--) {
        distances[at] = distances[at - 1];
        near[at] = near[at - 1];
      }
      distances[at] = distance;
      near[at] = other;
    }
  }

  #encodeThings(moving: ReadonlyMap<Node, number>, tick: number): void {
    const nodes = [...moving].flatMap(([node, moved]) => (node.alive && moved > tick - 2 ? [node] : []));
    const size = nodes.length * LARGEST_MOTION;
    const view = size > this.#things.view.byteLength ? new DataView(new ArrayBuffer(2 * size)) : this.#things.view;
    const starts = [0];
    for (const node of nodes) starts.push(writeMotion(handleOf(node), restOf(node), view, starts[starts.length - 1]));
    this.#things = { view, starts, nodes, places: nodes.map((node) => node.worldPosition) };
  }

  /** Sends each client its packet for this tick. */
  send(tick: number, wall: number, moving: ReadonlyMap<Node, number>): void {
    const { neighbours, near, range } = settingsOf(this.#world);
    const shown = [...this.#seats].filter((seat) => seat.isShown);
    const leader = shown.find(({ person }) => person.presence.leading);
    const isFarTurn = ({ slot, changed }: Seat): boolean =>
      (tick + slot) % FAR_TICKS === 0 && changed > tick - FAR_TICKS;
    this.#encodeThings(moving, tick);
    const size = POSES_HEADER + this.#seats.size * PERSON_BYTES + (this.#things.starts.at(-1) as number);
    if (size > this.#words.byteLength) this.#words = new Uint32Array(Math.ceil(size / 2));
    const words = this.#words;
    const bytes = new Uint8Array(words.buffer);
    // Most of each packet is the same for all, and stays in place from one to the next.
    const common = shown.filter((seat) => isFarTurn(seat) || (seat === leader && seat.changed === tick));
    const fill = (seats: readonly Seat[]): number => seats.reduce((at, seat) => add(seat, words, at), POSES_HEADER / 4);
    const afterCommon = fill(common);
    for (const seat of this.#seats)
      if (seat.changed === tick && seat !== leader && !isFarTurn(seat)) seat.nearTick = tick;

    for (const seat of this.#seats) {
      const { peer } = seat;
      if (!peer) continue;
      if (peer.isCongested) {
        seat.stale = true;
        continue;
      }
      if ((tick + seat.slot) % NEIGHBOUR_TICKS === 0 || seat.stale) this.#findNeighbours(seat, shown, neighbours);
      let at = seat.stale ? fill(shown) : afterCommon;
      if (!seat.stale) for (const other of seat.near) if (other.nearTick === tick) at = add(other, words, at);
      const end = this.#addThings(seat, bytes, at * 4, tick, near, range);
      words[0] = Op.Poses | (((at - POSES_HEADER / 4) / WORDS) << 16);
      words[1] = wall;
      if (end > POSES_HEADER) peer.unseen++;
      if (end > POSES_HEADER) peer.sendBorrowed(bytes.subarray(0, end));
      if (seat.stale) fill(common);
      seat.stale = false;
    }
  }

  #addThings(seat: Seat, bytes: Uint8Array, from: number, tick: number, near: number, range: number): number {
    const { view, starts, nodes, places } = this.#things;
    if (nodes.length === 0) return from;
    const source = new Uint8Array(view.buffer);
    const [x, y, z] = seat.placed ? [seat.x, seat.y, seat.z] : this.#anchor;
    let at = from;
    for (let i = 0; i < nodes.length; i++) {
      const place = places[i];
      const distance = (place[0] - x) ** 2 + (place[1] - y) ** 2 + (place[2] - z) ** 2;
      const reach = (tick + nodes[i].serial) % FAR_TICKS === 0 ? range : near;
      if (distance > (reach * seat.scale) ** 2) continue;
      for (let byte = starts[i]; byte < starts[i + 1]; byte++) bytes[at++] = source[byte];
    }
    return at;
  }

  /** Passes a packet of someone's voice to each for whom they are among the nearest who speak. All hear a leader. */
  speak(speaker: Seat, packet: Uint8Array): void {
    const { voices, voiceRange } = settingsOf(this.#world);
    const { muted, leading } = speaker.person.presence;
    if (muted || !speaker.isShown) return;
    const now = performance.now();
    speaker.spoke = now;
    const bytes = Buffer.concat([Uint8Array.of(Op.Voice, speaker.slot, speaker.slot >> 8), packet]);
    const others = [...this.#seats].filter((seat) => seat !== speaker && now - seat.spoke < SPEAKING);
    for (const seat of this.#seats) {
      if (seat === speaker || !seat.peer || seat.peer.isCongested) continue;
      const distance = seat.distanceTo(speaker);
      let nearer = 0;
      if (!leading && distance > voiceRange * Math.max(seat.scale, speaker.scale)) continue;
      for (let i = 0; i < others.length && nearer < voices; i++) {
        const gap = seat.distanceTo(others[i]);
        if (others[i] !== seat && (gap < distance || (gap === distance && others[i].slot < speaker.slot))) nearer++;
      }
      if (leading || nearer < voices) seat.peer.send(bytes);
    }
  }
}
