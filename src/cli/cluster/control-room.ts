import type { WorldEvent } from '../../core/events.ts';
import { field } from '../../core/fields.ts';
import type { Vec2 } from '../../core/math.ts';
import { emitEvents } from '../../display/cluster/playback.ts';
import { type Controls, type Deeds, isRelayed } from '../../display/cluster/protocol.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { Display } from '../../display/service.ts';
import type { Engine } from '../../engine.ts';
import { Input } from '../../input/service.ts';
import { ShownSize } from '../../picking/pixels.ts';
import type { Catalogue } from '../../server/catalogue.ts';
import { Deputy } from './deputy.ts';
import type { Helm } from './helm.ts';
import type { Post } from './post.ts';
import { Steering } from './steering.ts';

const sizeField = field.vec2();

/** The pages that take input: the control window, and previews. One of them, the host, also runs `local`. */
export class ControlRoom {
  host: Post | null = null;
  readonly #engine: Engine;
  readonly #layout: DisplayLayout;
  readonly #helm: Helm;
  readonly #catalogue: Catalogue;
  readonly #seats = new Map<Post, { steering: Steering; deputy: Deputy }>();
  #happened: WorldEvent[] = [];
  /** So many of the next events are a page's own. */
  #echoes = 0;
  #size: Vec2 = [1, 1];
  #showing = '';

  constructor(engine: Engine, layout: DisplayLayout, helm: Helm, catalogue: Catalogue) {
    this.#engine = engine;
    this.#layout = layout;
    this.#helm = helm;
    this.#catalogue = catalogue;
    engine.world.events.on(null, (event) => {
      if (this.#echoes > 0) this.#echoes--;
      else if (isRelayed(event.type.name) && this.#hostsDeputy?.listens.has(event.type.name))
        this.#happened.push(event);
    });
  }

  /** Has cursors mean what they do in the page that was used last. */
  async open(): Promise<void> {
    await this.#engine.use({ name: 'control room', setup: (context) => context.provide(ShownSize, () => this.#size) });
  }

  get #hostsDeputy(): Deputy | undefined {
    return this.host ? this.#seats.get(this.host)?.deputy : undefined;
  }

  /** By prefix. */
  get heard(): Record<string, number> {
    return Object.fromEntries([...this.#seats.values()].map(({ deputy }) => [deputy.prefix, deputy.heard]));
  }

  /** The events since the last call that the host listens for. */
  takeEvents(): WorldEvent[] {
    return this.#happened.splice(0);
  }

  /** Returns whether the page takes input. A preview hosts only while there is no control window. */
  seat(post: Post, prefix: string): boolean {
    if (post.window !== null && post.window !== this.#layout.control) return false;
    const steering = new Steering(this.#engine.get(Input), post);
    this.#seats.set(post, { steering, deputy: new Deputy(this.#engine, this.#catalogue, post, prefix) });
    this.host ??= post;
    return true;
  }

  unseat(post: Post): void {
    const seat = this.#seats.get(post);
    this.#seats.delete(post);
    if (this.host === post) this.host = null;
    seat?.steering.close();
    seat?.deputy.close();
  }

  beat(): void {
    for (const { steering } of this.#seats.values()) steering.beat();
  }

  hearFrom(post: Post): void {
    this.#seats.get(post)?.steering.heard();
  }

  steer(post: Post, controls: Controls): void {
    const seat = this.#seats.get(post);
    if (!seat) return;
    this.#size = sizeField.parse(controls.size, 'size');
    const showing = JSON.stringify(controls.showing);
    if (showing !== this.#showing) this.#engine.get(Display).show(this.#layout, controls.showing);
    this.#showing = showing;
    seat.steering.hear(controls);
  }

  act(post: Post, deeds: Deeds): void {
    const { deputy } = this.#seats.get(post) ?? {};
    if (!deputy) return;
    const { world, reporter } = this.#engine;
    const deliver = (): void => {
      try {
        world.events.deliver();
      } catch (error) {
        reporter.error(error, 'events');
      }
    };
    const spawned = deputy.carryOut(deeds);
    const chosen = deeds.camera === undefined ? undefined : deputy.node(deeds.camera);
    this.#helm.review(spawned, chosen).catch((error) => reporter.error(error, 'cluster'));
    deliver();
    const count = emitEvents(this.#engine, deeds.events, deputy);
    // The host has heard its own, but not another page's.
    if (post === this.host) this.#echoes = count;
    deliver();
  }
}
