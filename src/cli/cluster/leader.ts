import { field } from '../../core/fields.ts';
import { Schema } from '../../core/schema.ts';
import {
  Cue,
  type Drawn,
  type Frame,
  type Ready,
  type Roll,
  type SentVantage,
  type Welcome,
} from '../../display/cluster/protocol.ts';
import { stateHash } from '../../display/cluster/state-hash.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { Display } from '../../display/service.ts';
import { vantageOf } from '../../display/vantage.ts';
import type { Engine } from '../../engine.ts';
import { Input } from '../../input/service.ts';
import { Net } from '../../net/service.ts';
import { bodyOf, type Farewell, type Link, malformed, message, Op } from '../../net/wire.ts';
import { Panels } from '../../ui/panels/service.ts';
import { Agreement } from './agreement.ts';
import { Barrier } from './barrier.ts';
import { ControlRoom } from './control-room.ts';
import type { Helm } from './helm.ts';
import type { LedWorld } from './led-world.ts';
import { Pace } from './pace.ts';
import { Post } from './post.ts';
import { Publisher } from './publisher.ts';

export interface LeaderOptions {
  /** How long a frame waits for a wall, in milliseconds. */
  barrierTimeout: number;
  governor: boolean;
  /** Has each wall hash its state at each frame. One that differs from the leader's is sent the world again. */
  checkSync: boolean;
  /** Of the walls' page and layout. */
  revision: string;
  /** Is told of walls that come, go and fall behind. */
  onNews(line: string): void;
}

/** In milliseconds, between signs of life. */
const BEAT = 500;
const cost = field.number({ min: 0 });
const reports = new Schema<Drawn, Drawn>('report', {
  ...{ number: cost, busy: cost, cpu: cost, gpu: cost, held: cost },
  luminance: field.optional(cost),
  visible: field.boolean(),
  hash: field.string(),
});
const names = field.list(field.string());
const problemField = field.string();
/** In characters, of what a page has to tell. */
const LONGEST_PROBLEM = 1000;

/** Simulates the world, and has each frame of it drawn by all walls. */
export class Leader {
  readonly engine: Engine;
  readonly layout: DisplayLayout;
  /** That of the last frame. */
  number = 0;
  readonly #options: LeaderOptions;
  readonly #helm: Helm;
  readonly #publisher: Publisher;
  readonly #barrier: Barrier;
  readonly #agreement: Agreement;
  readonly #room: ControlRoom;
  readonly #pace = new Pace();
  readonly #posts = new Set<Post>();
  readonly #beat = setInterval(() => this.#keepWatch(), BEAT);
  #clock = { time: 0, tick: 0, dt: 0 };
  #arrivals = 0;
  #told = new Map<string, string>();
  #isOpen = true;

  private constructor({ engine, helm }: LedWorld, layout: DisplayLayout, options: LeaderOptions) {
    this.engine = engine;
    this.layout = layout;
    this.#options = options;
    this.#helm = helm;
    this.#publisher = new Publisher(engine);
    this.#barrier = new Barrier(options.barrierTimeout);
    this.#agreement = new Agreement(engine, options.governor);
    this.#room = new ControlRoom(engine, layout, helm, this.#publisher.catalogue);
    const note = ({ time, dt }: { time: number; dt: number }): void => {
      this.#clock = { time, dt, tick: engine.clock.tick };
    };
    engine.on('input', note, { order: -Infinity, source: 'cluster' });
  }

  static async open(world: LedWorld, layout: DisplayLayout, options: LeaderOptions): Promise<Leader> {
    const leader = new Leader(world, layout, options);
    await leader.#room.open();
    return leader;
  }

  get roll(): Roll {
    const windows = this.layout.windows.map(({ name, machine, size, position, monitor, fullscreen }) => {
      const { state = 'absent', last } = [...this.#posts].find(({ window }) => window === name) ?? {};
      const status = { name, state, frame: last?.number ?? null, milliseconds: last?.milliseconds ?? null };
      return { ...status, machine, size, position, monitor, fullscreen };
    });
    return { windows };
  }

  blob(hash: string): Uint8Array | undefined {
    return this.#publisher.catalogue.blob(hash);
  }

  /** Takes on a page, which is sent the world with the next frame. `window` is null for a preview. */
  admit(link: Link, window: string | null): Post {
    const post = new Post(link, window);
    const text = `the window "${window}" has been opened elsewhere`;
    for (const other of this.#posts)
      if (window !== null && other.window === window)
        this.dismiss(other, { code: 'replaced', message: text, final: true });
    this.#posts.add(post);
    return post;
  }

  dismiss(post: Post, why?: Farewell): void {
    if (!this.#posts.delete(post)) return;
    this.#barrier.leave(post);
    this.#room.unseat(post);
    post.close(why);
    if (why && !why.final) this.#options.onNews(`${post.window ?? 'a preview'}: ${why.message}`);
  }

  /** It throws if the message is malformed. */
  hear(post: Post, bytes: Uint8Array): void {
    const [cue] = bytes;
    if (!this.#posts.has(post)) return;
    post.heard();
    this.#room.hearFrom(post);
    if (cue === Cue.Drawn) this.#barrier.hear(post, reports.merge(reports.defaults, bodyOf<Drawn>(bytes)));
    else if (cue === Cue.Refreshed) this.#pace.refreshed();
    else if (cue === Cue.Controls) this.#room.steer(post, bodyOf(bytes));
    else if (cue === Cue.Deeds) this.#room.act(post, bodyOf(bytes));
    else if (cue === Cue.TestPattern) this.engine.get(Display).testPattern = bodyOf(bytes) === true;
    else if (cue === Cue.Ready) post.components = names.parse(bodyOf<Ready>(bytes).components, 'components');
    else if (cue === Cue.Problem) this.#warnOf(post, problemField.parse(bodyOf(bytes), 'problem'));
    else if (cue === Op.Bye) this.dismiss(post);
    else if (cue !== Op.Beat) throw malformed(`${cue} is not a wall's message`);
  }

  /** Nobody reads a kiosk's console. */
  #warnOf({ window }: Post, problem: string): void {
    this.engine.reporter.warn('on-wall', `${window ?? 'a preview'}: ${problem.slice(0, LONGEST_PROBLEM)}`, 'cluster');
  }

  /** Runs frames until it is closed. */
  async run(): Promise<void> {
    for (let last = performance.now(); this.#isOpen; ) {
      const now = performance.now();
      const isPaced = await this.frame(Math.min((now - last) / 1000, this.engine.clock.maxStep));
      last = now;
      await this.#pace.next(isPaced);
    }
  }

  /** Runs one frame, and has it shown. Resolves to whether a wall will tell of its next refresh. */
  async frame(seconds: number): Promise<boolean> {
    const { bytes, posts } = this.advance(seconds);
    const hashes = new Map(this.#options.checkSync ? this.#hashesFor(posts) : []);
    const inStep = await this.#barrier.draw(posts, this.number, bytes);
    if (!this.#isOpen) return false;
    const pacer = inStep.find(({ last }) => last?.visible);
    for (const post of inStep) post.show(post === pacer);
    const reported = this.layout.windows.flatMap(({ name, size }) => {
      const drawn = posts.find(({ window, state }) => window === name && state !== 'absent')?.last;
      return drawn ? [{ drawn, pixels: size[0] * size[1] }] : [];
    });
    const previews = posts.flatMap(({ window, last }) => (window === null && last ? [{ drawn: last, pixels: 1 }] : []));
    this.#agreement.hear(reported.length > 0 ? reported : previews, seconds);
    for (const post of inStep) {
      const text = `its state differs from the leader's in frame ${this.number}`;
      if (hashes.has(post) && hashes.get(post) !== post.last?.hash)
        this.dismiss(post, { code: 'diverged', message: text, final: false });
    }
    return pacer !== undefined;
  }

  /** Simulates a frame, and gives its message, and the pages that are to have it. */
  advance(seconds: number): { bytes: Uint8Array; posts: Post[] } {
    const { engine } = this;
    try {
      engine.step(seconds, { draw: false });
    } catch (error) {
      engine.reporter.error(error, 'script');
    }
    const posts = [...this.#posts].filter(({ isWelcomed }) => isWelcomed);
    const arrivals = [...this.#posts].filter(({ isWelcomed }) => !isWelcomed);
    // Before the patch is taken, since either may write to the world.
    const seats = arrivals.map((post) => this.#seat(post));
    const [input, { clock, observer }] = [engine.get(Input), engine];
    const frame: Frame = {
      ...{ number: ++this.number, ...this.#clock, scale: clock.scale, paused: clock.paused },
      ...this.#publisher.take(this.#room.takeEvents()),
      ...this.#outlook(),
      adaptation: observer.adaptation,
      trade: this.#agreement.trade,
      testPattern: engine.get(Display).testPattern,
      check: this.#options.checkSync,
      panels: engine.extensions(Panels).at(-1)?.auto ?? 'page',
      pointing: this.#helm.pointing,
      pointerLock: input.pointerLock,
      answered: input.answered.map(({ name }) => name),
      heard: this.#room.heard,
    };
    this.#agreement.note(frame);
    const patch = arrivals.length > 0 ? this.#publisher.whole() : {};
    for (const [index, post] of arrivals.entries()) {
      const welcome: Welcome = { ...seats[index], ...this.#outlook(), patch, time: clock.time, tick: clock.tick };
      post.welcome(message(Op.Welcome, welcome));
    }
    return { bytes: message(Cue.Draw, frame), posts: posts.filter((post) => this.#posts.has(post)) };
  }

  #seat(post: Post): Pick<Welcome, 'revision' | 'prefix' | 'hosts' | 'steers' | 'seed' | 'me'> {
    const { engine } = this;
    const [{ host }, prefix] = [this.#room, `wall${++this.#arrivals}`];
    if (host && post.window === this.layout.control)
      this.dismiss(host, { code: 'relieved', message: 'the control window takes over', final: false });
    const steers = this.#room.seat(post, prefix);
    const hosts = this.#room.host === post;
    const me = (hosts && engine.extensions(Net).at(-1)?.me?.id) || null;
    return { revision: this.#options.revision, prefix, steers, hosts, me, seed: engine.random.seed };
  }

  #outlook(): { camera: string | null; vantage: SentVantage | null } {
    const { observer } = this.engine;
    const vantage = vantageOf(observer, this.layout.head, this.engine.get(Display).head);
    return {
      camera: observer.camera?.id ?? null,
      vantage: vantage && { ...vantage, sector: vantage.sector?.id ?? null },
    };
  }

  /** The host is left out, since its own writes are a frame ahead of the leader's. */
  #hashesFor(posts: readonly Post[]): [Post, string][] {
    const byComponents = new Map<string, string>();
    return posts
      .filter((post) => post.state === 'in step' && post !== this.#room.host)
      .map((post) => {
        const key = String(post.components);
        if (!byComponents.has(key)) byComponents.set(key, stateHash(this.engine, post.components ?? []));
        return [post, byComponents.get(key) as string];
      });
  }

  #keepWatch(): void {
    const walls = this.roll.windows;
    this.#room.beat();
    for (const post of this.#posts) {
      if (post.isUnresponsive) this.dismiss(post, { code: 'silent', message: 'it does not keep up', final: false });
      else post.send(post.window === null ? message(Cue.Status, walls) : message(Op.Beat));
    }
    for (const { name, state } of walls) {
      if (state !== (this.#told.get(name) ?? 'absent')) this.#options.onNews(`${name}: ${state}`);
      this.#told.set(name, state);
    }
  }

  close(): void {
    this.#isOpen = false;
    clearInterval(this.#beat);
    for (const post of this.#posts) this.dismiss(post);
    this.engine.dispose();
  }
}
