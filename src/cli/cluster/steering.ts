import { field } from '../../core/fields.ts';
import { type Control, type Controls, Cue, type SentRumble } from '../../display/cluster/protocol.ts';
import type { DeviceFeed, Rumble } from '../../input/devices.ts';
import type { Input } from '../../input/service.ts';
import { malformed, message } from '../../net/wire.ts';
import type { Post } from './post.ts';

const MOST_DEVICES = 64;
/** A page answers each beat. After so many with no word, it has hung or its cable is out. */
const MOST_MISSED_BEATS = 4;
const controlName = field.string();

/** One page's devices, as the leader's own. */
export class Steering {
  readonly #input: Input;
  readonly #post: Post;
  readonly #feeds = new Map<number, DeviceFeed>();
  /** By device, the controls that the page holds. */
  readonly #held = new Map<number, Map<string, number>>();
  #missedBeats = 0;

  constructor(input: Input, post: Post) {
    this.#input = input;
    this.#post = post;
  }

  hear({ calls, pointerLocked }: Controls): void {
    Object.assign(this.#input, { pointerLocked: pointerLocked === true });
    for (const call of calls) {
      this.#make(call);
      this.#note(call);
    }
  }

  /** A silent page's keys are let go, so that the audience does not fly on until it is dropped. */
  beat(): void {
    if (++this.#missedBeats === MOST_MISSED_BEATS) for (const feed of this.#feeds.values()) feed.release();
  }

  /** What it still holds counts again. */
  heard(): void {
    if (this.#missedBeats >= MOST_MISSED_BEATS)
      for (const [device, held] of this.#held) for (const one of held) this.#feeds.get(device)?.set(...one);
    this.#missedBeats = 0;
  }

  #note(call: Control): void {
    const [, device] = call;
    if (call[0] === 'release' || call[0] === 'disconnect') this.#held.delete(device);
    if (call[0] !== 'set' || !this.#feeds.has(device)) return;
    const held = this.#held.get(device) ?? new Map<string, number>();
    if (call[3] === 0) held.delete(call[2]);
    else this.#held.set(device, held.set(call[2], call[3]));
  }

  #make(call: Control): void {
    const [, device] = call;
    const feed = this.#feeds.get(device);
    if (call[0] === 'connect') {
      if (feed || this.#feeds.size === MOST_DEVICES)
        throw malformed(`it connects over ${MOST_DEVICES} devices, or one twice`);
      const rumble = (effect: Rumble): void =>
        this.#post.send(message(Cue.Rumble, [device, effect] satisfies SentRumble));
      this.#feeds.set(device, this.#input.connect({ ...call[2], rumble: call[3] ? rumble : undefined }));
    } else if (call[0] === 'set' || call[0] === 'move') feed?.[call[0]](controlName.parse(call[2], 'control'), call[3]);
    else if (call[0] === 'point') feed?.point(call[2]);
    else if (call[0] === 'release') feed?.release();
    else if (this.#feeds.delete(device)) feed?.disconnect();
  }

  /** No key stays down. */
  close(): void {
    for (const feed of this.#feeds.values()) feed.disconnect();
  }
}
