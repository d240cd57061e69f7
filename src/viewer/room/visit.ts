import { CycloramaError } from '../../core/errors.ts';
import type { Engine } from '../../index.ts';
import { join, Lead, Net, type Session as Stay } from '../../net/index.ts';
import { element } from '../../widgets/dom.ts';
import { bridgedDevices } from '../devices/bridged.ts';
import { acceptDrops } from '../dropped.ts';
import { describeFailure, engineFor, fetchManifest, runLocal, servedSource } from '../served-scene.ts';
import { Session } from '../session.ts';
import { addLab } from '../stage/lab.ts';
import type { Manifest } from '../stage/manifest.ts';
import { addMissingPlugins, addPlugin } from '../stage/plugins.ts';
import { Cards } from '../ui/cards.ts';
import { Chrome } from '../ui/chrome.ts';
import { Editing } from '../workbench/editing.ts';
import { arrive, frameAside } from './arrival.ts';
import { sentence } from './notices.ts';
import { Passport } from './passport.ts';
import { RoomChrome } from './room-chrome.ts';

const again = (label: string) => ({ label, run: () => location.reload() });

/** By the code of a farewell: the card's title, and what the user can do. */
const ENDINGS: Record<string, [title: string, way?: ReturnType<typeof again>] | undefined> = {
  removed: ['You were removed'],
  'no-entry': ['This room is closed to you'],
  'room-full': ['The room is full', again('Try again')],
  replaced: ['You are here in another window', again('Use this one')],
  protocol: ['This page is out of date', again('Reload')],
};

/** The viewer's page in a room. */
export class Visit {
  session: Session | undefined;
  /** The connection to the room. */
  stay: Stay | undefined;
  editing: Editing | undefined;
  readonly #manifest: Manifest;
  readonly #cards = new Cards();
  readonly #passport = new Passport();

  constructor(manifest: Manifest) {
    this.#manifest = manifest;
    document.body.append(this.#cards.root);
    // Another link to this room was put in the address bar.
    addEventListener('hashchange', () => location.reload());
  }

  get #title(): string {
    const { title, room } = this.#manifest;
    return room?.name === 'main' ? title : `${title} · ${room?.name}`;
  }

  async enter(): Promise<void> {
    const canvas = element('canvas', {
      class: 'pending',
      tabindex: '0',
      'aria-label': 'The scene. Press ? for the controls.',
    });
    document.body.prepend(canvas);
    document.body.dataset.state = 'loading';
    this.#cards.joining(this.#title);
    try {
      await this.#settleIn(canvas);
    } catch (error) {
      this.stay?.leave();
      const code = error instanceof CycloramaError ? error.code : '';
      this.#end(code, await describeFailure(error, ''), `Could not join ${this.#title}`);
    }
  }

  #end(code: string, message: string, otherwise: string): void {
    const [title, way] = ENDINGS[code] ?? [otherwise, again('Join again')];
    if (code === 'no-entry') this.#passport.forgetKey();
    document.body.dataset.state = 'failed';
    this.session?.freeMouse();
    this.#cards.ending(title, sentence(message), way);
  }

  async #download(engine: Engine, stay: Stay): Promise<void> {
    const show = (): void => {
      const { loaded, total } = stay.progress;
      if (total > 0) this.#cards.progress(`Models and images: ${loaded} of ${total}`, loaded / total);
    };
    const timer = setInterval(show, 100);
    await engine.ready().finally(() => clearInterval(timer));
  }

  async #settleIn(canvas: HTMLCanvasElement): Promise<void> {
    const [manifest, passport] = [this.#manifest, this.#passport];
    const authored = manifest.room?.authored ?? false;
    const source = await servedSource(manifest);
    const engine = await engineFor(source, canvas, manifest.draw);
    engine.reporter.listen(({ message }) => console.warn(message));
    for (const name of ['ui', 'audio', 'net'] as const) await addPlugin(engine, name);
    const stay = await join(engine, new URL('.', location.href), passport.joinOptions);
    const net = engine.get(Net);
    const slot = net.me?.presence.slot ?? 0;
    this.stay = stay;
    passport.stamp(stay, net);
    stay.onState((state) => {
      if (state !== 'joined') return;
      passport.stamp(stay, net);
      // The server may have been started again with another script. If it is gone again, the next return asks anew.
      fetchManifest().then(
        ({ revision }) => revision.run !== manifest.revision.run && location.reload(),
        () => {},
      );
    });
    if (manifest.devices && net.me?.role === 'host')
      await addLab(engine, await bridgedDevices(passport.joinOptions.key));
    const room = new RoomChrome(engine, stay, passport);
    await this.#download(engine, stay);

    this.#cards.progress('Preparing the picture', 1);
    await addMissingPlugins(engine);
    const hasCamera = arrive(engine, stay.startingView, authored, slot);
    await runLocal(engine, source, manifest);
    await addMissingPlugins(engine);
    // No frame runs before the stage is set: a presenter's view would be taken for the starting one.
    const session = new Session(engine, canvas, authored);
    session.room = { stepAside: () => frameAside(session.stage, slot), explore: () => engine.get(Lead).explore() };
    if (!hasCamera && engine.observer.camera === session.stage.camera) session.room.stepAside();
    await session.play.open();
    room.attach(session);
    engine.step(0, { draw: false });
    await engine.ready();
    engine.step(0);
    await session.graphics.finished();

    const ignore = (): void => {};
    const fail = (title: string, error: unknown): void => room.fail(title, error);
    const editing = new Editing({
      manifest,
      fail,
      viewerTools: () => chrome.menuItems,
      present: () => void chrome.slides.start(),
    });
    const chrome: Chrome = new Chrome({ edit: editing.tool, choose: ignore, reopen: ignore, fail }, room);
    const dropTarget = element('div', { class: 'drop', hidden: '' });
    acceptDrops(dropTarget, (files, at) => editing.drop(files, at));
    editing.attach(session, this.#title);
    this.editing = editing;
    this.session = session;
    this.#cards.root.before(chrome.pivot, chrome.root);
    session.start();
    chrome.attach(session, this.#title, true);
    canvas.className = '';
    document.body.dataset.state = 'ready';
    this.#cards.clear();
    const checkEnd = (): void => {
      const { code = '', message = 'the connection has ended' } = stay.farewell ?? {};
      if (stay.state === 'ended') this.#end(code, message, 'You have left the room');
    };
    stay.onState(checkEnd);
    checkEnd();
  }
}
