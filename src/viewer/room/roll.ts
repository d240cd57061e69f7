import type { Node as WorldNode } from '../../index.ts';
import { ROLES } from '../../net/components.ts';
import { Commands, type NetService, type Participant, type Role } from '../../net/index.ts';
import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';
import { nameplate } from './nameplate.ts';
import type { Notices } from './notices.ts';

export const ROLE_NAMES: Record<Role, string> = { host: 'Host', participant: 'Participant', spectator: 'Spectator' };

export interface Bearings {
  isSpeaking(person: Participant): boolean;
  /** What the user carries, and could hand to someone. */
  held: WorldNode | null;
}

/** One person's line. Its controls stay the same elements, so that the focus outlasts a change. */
class Row {
  readonly root: HTMLElement;
  readonly #person: Participant;
  readonly #net: NetService;
  readonly #text = element('div');
  readonly #role = element('select', {}, ...ROLES.map((role) => element('option', { value: role }, ROLE_NAMES[role])));
  readonly #mute: HTMLButtonElement;
  readonly #remove: HTMLButtonElement;
  readonly #give: HTMLButtonElement;
  #held: WorldNode | null = null;
  #shown = '';

  constructor(person: Participant, net: NetService, notices: Notices) {
    const { id } = person;
    const mute = () => notices.attempt(net.command(Commands.mute, { person: id, muted: !person.presence.muted }));
    const remove = (): void => {
      if (confirm(`Remove ${person.name} from the room?`))
        void notices.attempt(net.command(Commands.remove, { person: id }));
    };
    this.#person = person;
    this.#net = net;
    this.#mute = button({}, mute, icon('silenced'));
    this.#remove = button({}, remove, icon('remove'));
    this.#give = button(
      { class: 'text' },
      () => this.#held && notices.attempt(net.give(this.#held, person)),
      'Hand over',
    );
    this.#role.addEventListener('change', async () => {
      await notices.attempt(net.command(Commands.setRole, { person: id, role: this.#role.value as Role }));
      this.#role.value = person.role;
    });
    this.root = element('li', {}, this.#text, this.#give, this.#role, this.#mute, this.#remove);
  }

  update({ isSpeaking, held }: Bearings): void {
    const [person, { me }] = [this.#person, this.#net];
    const { name, role, muted, away, leading } = person.presence;
    const [isMe, speaking] = [person === me, isSpeaking(person)];
    const marks = Object.entries({ you: isMe, leading, speaking, muted, away }).flatMap(([mark, on]) =>
      on ? mark : [],
    );
    const status = [ROLE_NAMES[role], ...marks].join(', ');
    const shown = JSON.stringify([name, status, me?.role, held?.id]);
    this.#held = held;
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.root.classList.toggle('speaking', speaking);
    this.#text.replaceChildren(nameplate(name, person), element('small', {}, status));
    this.#give.hidden = !held || isMe || away || role === 'spectator';
    this.#role.value = role;
    this.#mute.setAttribute('aria-pressed', String(muted));
    const labels = [
      [this.#role, `Role of ${name}`],
      [this.#mute, `Mute ${name}`],
      [this.#remove, `Remove ${name}`],
    ] as const;
    for (const [control, label] of labels) {
      // A host whom another has muted may undo that.
      control.hidden = me?.role !== 'host' || !this.#give.hidden || (isMe && !(muted && control === this.#mute));
      control.title = control.ariaLabel = label;
    }
  }
}

/** The list of who is here. */
export class Roll {
  readonly root = element('ul', { 'aria-label': 'Who is here', tabindex: '-1' });
  readonly #rows = new Map<Participant, Row>();
  readonly #net: NetService;
  readonly #notices: Notices;

  constructor(net: NetService, notices: Notices) {
    this.#net = net;
    this.#notices = notices;
  }

  update(bearings: Bearings): void {
    const people = new Set(this.#net.people);
    for (const [person, row] of this.#rows) if (!people.has(person) && this.#rows.delete(person)) row.root.remove();
    for (const person of people) {
      const row = this.#rows.get(person) ?? new Row(person, this.#net, this.#notices);
      if (!this.#rows.has(person)) this.root.append(row.root);
      this.#rows.set(person, row);
      row.update(bearings);
    }
  }
}
