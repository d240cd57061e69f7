import { field } from '../../core/fields.ts';
import { type Control, type Controls, Cue, type SentRumble } from '../../display/cluster/protocol.ts';
import type { DeviceFeed, Rumble } from '../../input/devices.ts';
import type { Input } from '../../input/service.ts';
import { malformed, message } from '../../net/wire.ts';
import type { Post } from './post.ts';

const MOST_DEVICES = 64;
const controlName = field.string();

/** One page's devices, as the leader's own. */
export class Steering {
  readonly #input: Input;
  readonly #post: Post;
  readonly #feeds = new Map<number, DeviceFeed>();

  constructor(input: Input, post: Post) {
    this.#input = input;
    this.#post = post;
  }

  hear({ calls, pointerLocked }: Controls): void {
    Object.assign(this.#input, { pointerLocked: pointerLocked === true });
    for (const call of calls) this.#make(call);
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
