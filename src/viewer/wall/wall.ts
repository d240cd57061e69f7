import { Cue, type Frame, type Hello, type Ready, type Welcome } from '../../display/cluster/protocol.ts';
import { knownComponents } from '../../display/cluster/state-hash.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { Display, type ShowOptions } from '../../display/service.ts';
import type { Engine } from '../../index.ts';
import { isTyped } from '../../input/dom/keyboard.ts';
import { Input } from '../../input/service.ts';
import { Connection } from '../../net/client/connection.ts';
import { overHttp, type Transport } from '../../net/client/transport.ts';
import { bodyOf, type Farewell, message, Op } from '../../net/wire.ts';
import { describeFailure, runLocal, servedSource } from '../served-scene.ts';
import type { Manifest } from '../stage/manifest.ts';
import { Forwarding } from './forwarding.ts';
import { Painter } from './painter.ts';
import { Preview } from './preview.ts';
import { Screen } from './screen.ts';

/** No standard action has it. */
const TEST_PATTERN_KEY = 'F2';
/** In milliseconds. */
const RETRY = 10_000;

/** One page of a cluster. It takes the leader's messages in turn, and loads afresh whenever it has lost the leader. */
export class Wall {
  /** Is told the number of each frame as it is shown, and its hash if the leader checks them. */
  onShow: ((number: number, hash?: string) => void) | null = null;
  readonly #manifest: Manifest;
  readonly #layout: DisplayLayout;
  /** Null for a preview. */
  readonly #window: string | null;
  readonly #transport: Transport;
  readonly #connection: Connection;
  readonly #screen: Screen;
  readonly #preview: Preview | undefined;
  #painter: Painter | undefined;
  #forwarding: Forwarding | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #drawn: { number: number; hash?: string } = { number: 0 };
  readonly #hold = { since: 0, last: 0 };
  #state: 'new' | 'welcomed' | 'spent' = 'new';

  private constructor(manifest: Manifest, layout: DisplayLayout, query: URLSearchParams, transport: Transport) {
    const window = query.get('window');
    this.#manifest = manifest;
    this.#layout = layout;
    this.#window = window;
    this.#transport = transport;
    this.#screen = new Screen(window ?? manifest.title, window !== null);
    document.title = `${window ?? manifest.title} · Cyclorama`;
    this.#screen.say('waiting', 'Waiting for the leader');
    if (window === null) {
      const host = { arrange: () => this.#arrange(), switchTestPattern: () => this.#switchTestPattern() };
      this.#preview = new Preview(this.#screen.root, manifest.title, layout, query.get('arrange'), host);
    }
    // A window's frame takes some of the size that a browser is started with.
    const [width, height] = (query.has('fit') && layout.windows.find(({ name }) => name === window)?.size) || [];
    if (width && height) resizeBy(width - innerWidth, height - innerHeight);
    this.#connection = new Connection(transport, {
      opened: () =>
        this.#state === 'new' ? this.#send(message(Op.Hello, { window } satisfies Hello)) : location.reload(),
      receive: (bytes) => this.#receive(bytes),
      lost: (why) => this.#lost(why),
    });
  }

  static async open(manifest: Manifest, layout: DisplayLayout, query: URLSearchParams): Promise<Wall> {
    return new Wall(manifest, layout, query, await overHttp(new URL('.', location.href), true));
  }

  get engine(): Engine | undefined {
    return this.#painter?.engine;
  }

  get display(): Display | undefined {
    return this.engine?.get(Display);
  }

  readonly #send = (bytes: Uint8Array): void => {
    if (this.#state !== 'spent') this.#connection.send(bytes);
  };

  /** Its engine goes too, or looping sounds would play on. */
  #retire(): void {
    this.#state = 'spent';
    this.#queue = this.#queue.then(() => {
      this.#painter?.engine.dispose();
      this.#painter = undefined;
    });
  }

  /** Says it in the console and to the leader, with its place in the script, and resolves to that line. */
  readonly #tell = async (problem: unknown): Promise<string> => {
    const line = typeof problem === 'string' ? problem : await describeFailure(problem, '');
    console.warn(line);
    this.#send(message(Cue.Problem, line));
    return line;
  };

  #lost(why: Farewell | undefined): boolean {
    if (this.#state === 'welcomed') this.#retire();
    if (why?.final) this.#screen.say('failed', why.message);
    else if (document.body.dataset.state !== 'failed') this.#screen.say('waiting', 'Waiting for the leader');
    return !why?.final;
  }

  #receive(bytes: Uint8Array): void {
    const [cue] = bytes;
    if (cue === Op.Beat || cue === Cue.Status) this.#send(message(Op.Beat));
    if (cue === Op.Welcome) this.#state = 'welcomed';
    if (cue === Cue.Status) this.#preview?.report(bodyOf(bytes));
    else if (cue !== Op.Beat) {
      const take = async (): Promise<unknown> => this.#state === 'welcomed' && this.#take(bytes);
      this.#queue = this.#queue.then(take).catch((error) => this.#fail(error));
    }
  }

  async #take(bytes: Uint8Array): Promise<void> {
    const [[cue], painter] = [bytes, this.#painter];
    if (cue === Op.Welcome) await this.#enter(bodyOf(bytes));
    else if (cue === Cue.Show) this.#show(bodyOf(bytes));
    else if (cue === Cue.Answer) painter?.mirror.uplink?.answer(bodyOf(bytes));
    else if (cue === Cue.Rumble) this.#forwarding?.rumble(bodyOf(bytes));
    else if (painter) {
      const frame = bodyOf<Frame>(bytes);
      this.#forwarding?.follow(frame);
      if (this.#preview) this.#preview.testPattern = frame.testPattern;
      if (cue === Cue.Follow) return painter.follow(frame);
      this.#drawn = await painter.draw(frame);
      this.#hold.since = performance.now();
      this.#send(message(Cue.Drawn, { ...this.#drawn, held: this.#hold.last }));
    }
  }

  #show(paces: boolean): void {
    this.#hold.last = performance.now() - this.#hold.since;
    this.#screen.show();
    this.onShow?.(this.#drawn.number, this.#drawn.hash);
    if (paces) requestAnimationFrame(() => this.#send(message(Cue.Refreshed)));
  }

  async #enter(welcome: Welcome): Promise<void> {
    const [manifest, screen] = [this.#manifest, this.#screen];
    if (welcome.revision !== manifest.revision.run) return location.reload();
    screen.say('loading', 'Loading');
    document.body.toggleAttribute('data-steers', welcome.steers);
    document.body.toggleAttribute('data-hosts', welcome.hosts);
    const source = await servedSource(manifest);
    const link = { send: this.#send, fetch: (hash: string) => this.#transport.fetch(hash) };
    const hasWand = welcome.steers && this.#layout.follow === 'rig';
    const easel = { source, draw: manifest.draw, screen, hasWand, onProblem: this.#tell };
    const painter = await Painter.open(easel, welcome, link);
    const { engine } = painter;
    this.#painter = painter;
    if (welcome.steers) {
      this.#forwarding = new Forwarding(engine.get(Input), screen.canvas, {}, this.#send);
      addEventListener('keydown', (event) => {
        if (event.code === TEST_PATTERN_KEY && !event.repeat && !isTyped(event)) this.#switchTestPattern();
      });
    }
    this.#arrange();
    // Frames go on meanwhile, and are followed.
    const prepare = async (): Promise<void> => {
      await engine.ready();
      this.#send(message(Cue.Ready, { components: knownComponents(engine) } satisfies Ready));
      if (welcome.hosts)
        await runLocal(engine, source, manifest).catch(async (error) => screen.warn(await this.#tell(error)));
    };
    prepare().catch((error) => this.#fail(error));
  }

  #arrange(): void {
    const showing: ShowOptions = this.#preview?.showing ?? { windows: [this.#window as string] };
    this.display?.show(this.#layout, showing);
    if (this.#forwarding) this.#forwarding.showing = showing;
  }

  #switchTestPattern(): void {
    this.#send(message(Cue.TestPattern, !this.display?.testPattern));
  }

  /** It lets the leader go, so that nobody waits for it, and tries again after a while. */
  async #fail(error: unknown): Promise<void> {
    if (this.#state === 'spent') return;
    this.#retire();
    console.error(error);
    const line = await describeFailure(error, '');
    this.#connection.send(message(Cue.Problem, line));
    this.#connection.close();
    this.#screen.say('failed', line);
    const host = { opened: () => location.reload(), receive() {}, lost: () => true };
    setTimeout(() => new Connection(this.#transport, host), RETRY);
  }
}
