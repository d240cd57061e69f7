import { messageOf } from '../../core/errors.ts';
import type { Engine } from '../../index.ts';
import {
  Lead,
  Net,
  NetEvents,
  type NetService,
  type Participant,
  type Session as Stay,
  Voice,
} from '../../net/index.ts';
import { Speech } from '../../net/people/speech.ts';
import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import type { Session } from '../session.ts';
import type { RoomParts } from '../ui/chrome.ts';
import type { Panels } from '../ui/panels.ts';
import type { Tool, Toolbar } from '../ui/toolbar.ts';
import { Audience } from './audience.ts';
import { Banners } from './banners.ts';
import { Chat } from './chat.ts';
import { Embodiment } from './embodiment.ts';
import { Hosting } from './hosting.ts';
import { Microphone } from './microphone.ts';
import { nameForm } from './name-form.ts';
import { nameplate } from './nameplate.ts';
import { Notices } from './notices.ts';
import type { Passport } from './passport.ts';
import { Roll } from './roll.ts';

/** Milliseconds between looks at who is here. */
const INTERVAL = 100;
/** In a larger room, comings and goings are not announced. */
const SMALL_ROOM = 12;

function showCount(made: HTMLElement, count: number): void {
  if ((made.dataset.count ?? '0') === String(count)) return;
  if (count > 0) made.dataset.count = String(count);
  else delete made.dataset.count;
}

/** All that the viewer shows of the people in a room. Make it before the first frame, which brings the chat's history. */
export class RoomChrome implements RoomParts {
  readonly #notices = new Notices();
  readonly readout = this.#notices.root;
  readonly footer: readonly HTMLElement[];
  readonly #engine: Engine;
  readonly #net: NetService;
  readonly #passport: Passport;
  readonly #speech = new Speech();
  readonly #chat: Chat;
  readonly #roll: Roll;
  readonly #hosting: Hosting;
  readonly #microphone: Microphone;
  readonly #banners: Banners;
  readonly #greeting = element('div', { class: 'banner surface' });
  #body: Embodiment | undefined;
  #audience: Audience | undefined;
  #counted: { chat: Tool; people: Tool } | undefined;
  #standing: { role?: string; muted?: boolean } = {};
  #due = 0;

  constructor(engine: Engine, stay: Stay, passport: Passport) {
    const [net, notices] = [engine.get(Net), this.#notices];
    this.#engine = engine;
    this.#net = net;
    this.#passport = passport;
    this.#chat = new Chat(net, notices);
    this.#roll = new Roll(net, notices);
    this.#hosting = new Hosting(engine, notices);
    this.#microphone = new Microphone(engine, notices);
    this.#banners = new Banners(engine, stay, notices, () => this.#audience?.toggle());
    this.footer = [this.#banners.connection, this.#greeting, this.#banners.leading, this.#microphone.talk];

    const dismiss = (): void => this.#greeting.remove();
    const close = button({ 'aria-label': 'Stay a guest' }, dismiss, icon('close'));
    this.#greeting.append(
      element('p', {}, `You are ${net.me?.name}`),
      nameForm(net, passport, notices, dismiss),
      close,
    );
    this.#greeting.hidden = passport.name !== '';
    for (const [event, verb] of [[NetEvents.joined, 'has come'] as const, [NetEvents.left, 'has left'] as const]) {
      net.on(event, ({ value: { id, name } }) => {
        if (id !== net.me?.id && net.people.length <= SMALL_ROOM) notices.say(nameplate(name, net.person(id)), verb);
      });
    }
    stay.onState((state) => state === 'ended' && engine.get(Voice).stop());
  }

  attach(session: Session): void {
    this.#body = new Embodiment(session);
    this.#audience = new Audience(session);
  }

  fail(title: string, error: unknown): void {
    this.#notices.warn(`${title}: ${messageOf(error)}`);
  }

  tools(panels: Panels): Tool[] {
    const point: Tool = {
      icon: 'point',
      label: 'Point',
      key: 'R',
      offered: () => this.#net.me?.role !== 'spectator' && this.#engine.get(Lead).state !== 'following',
      pressed: () => !!this.#body?.pointing,
      run: () => {
        if (this.#body) this.#body.pointing = !this.#body.pointing;
      },
    };
    const panel = (label: string, content: () => Node[]) => ({
      label,
      panel: true,
      run: (source: HTMLElement) => panels.toggle(source, label, content),
    });
    const chat: Tool = { icon: 'chat', key: 'Enter', ...panel('Chat', () => this.#chat.open()) };
    const people: Tool = { icon: 'people', key: 'O', ...panel('People', () => this.#people()) };
    this.#counted = { chat, people };
    this.#chat.announces = true;
    return [this.#microphone.tool, point, chat, people];
  }

  #people(): Node[] {
    this.#hosting.hideLink();
    this.#updatePeople();
    const you = nameForm(this.#net, this.#passport, this.#notices, () => this.#greeting.remove());
    return [this.#roll.root, element('h3', {}, 'You'), you, this.#microphone.setting, this.#hosting.root];
  }

  readonly #isSpeaking = (person: Participant): boolean =>
    this.#speech.speaks(person, this.#engine.get(Voice).levelOf(person), this.#engine.clock.time);

  #updatePeople(): void {
    this.#roll.update({ isSpeaking: this.#isSpeaking, held: this.#body?.held ?? null });
    this.#hosting.update();
  }

  #tellStanding({ presence: { role, muted } }: Participant): void {
    const before = this.#standing;
    this.#standing = { role, muted };
    if (muted && !before.muted) this.#notices.warn('A host has muted you');
    if (!muted && before.muted) this.#notices.say('You are no longer muted.');
    if (role !== (before.role ?? role)) this.#notices.say(`You are now a ${role}.`);
    else if (role === 'spectator' && !before.role) this.#notices.say('You are a spectator: nobody sees you.');
  }

  follow(toolbar: Toolbar): void {
    const [now, { me }] = [performance.now(), this.#net];
    if (!me || !this.#counted) return;
    this.#microphone.follow(toolbar, this.#isSpeaking(me));
    this.#banners.update();
    if (now < this.#due) return;
    this.#due = now + INTERVAL;
    this.#tellStanding(me);
    showCount(toolbar.buttonOf(this.#counted.chat), this.#chat.unread);
    showCount(toolbar.buttonOf(this.#counted.people), this.#net.people.length);
    if (this.#roll.root.offsetParent) this.#updatePeople();
    toolbar.refresh();
  }
}
