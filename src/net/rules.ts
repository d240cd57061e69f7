// What the authority does at the commands that every room understands.
import { Quaternion, Vector3 } from 'three';
import { Driver } from '../cameras/components.ts';
import type { CoreEngine } from '../core/engine.ts';
import type { Node } from '../core/node.ts';
import { Grabbable } from '../input/rig/components.ts';
import { Body } from '../physics/components/bodies.ts';
import { Physics } from '../physics/service.ts';
import { Pointable } from '../picking/pointable.ts';
import { CutHandles } from '../scene/inside.ts';
import { living, ownerOf as nearestWith } from '../scene/placement.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Panel } from '../ui/panels/components.ts';
import { Commands, LONGEST_CHAT, NetEvents, refuse } from './commands.ts';
import { Held, Ownable, Presence } from './components.ts';
import { holderOf, ownerOf, setHolder } from './ownership.ts';
import { cleanName, type Participant } from './participant.ts';
import type { NetService } from './service.ts';

/** Metres a second, and radians a second. */
const FASTEST_THROW = 100;
/** Open offers of one person. A further one ends their oldest. */
const MOST_OFFERS = 16;
/** So many lines are kept for those who come later. One person may write `CHAT_BURST` in `CHAT_SECONDS`. */
const [CHAT_KEPT, CHAT_BURST, CHAT_SECONDS] = [50, 10, 10];

const named = ({ name, id }: Node): string => `"${name || id}"`;
const existing = (node: Node | null): Node => living(node) ?? refuse('that node is gone');
const present = (net: NetService, id: string): Participant => net.person(id) ?? refuse('that person has left');

/** Whether it is there to be moved by anyone. */
function isLoose(node: Node): boolean {
  const pointable = node.get(Pointable);
  const dragged = pointable !== undefined && pointable.drag !== 'none' && pointable.follow;
  // Having a `Driver` does not offer someone's own car to everybody.
  if (node.get(Driver)?.enabled && !ownerOf(node)) return true;
  return dragged || node.has(CutHandles) || node.get(Grabbable)?.enabled === true || node.get(Panel)?.movable === true;
}

function handleHolding(net: NetService, engine: CoreEngine): void {
  net.handle(Commands.take, (value, sender) => {
    const node = existing(value.node);
    const allowed = isLoose(node) || ownerOf(node) === sender.id || sender.role === 'host';
    if (!allowed || nearestWith(node, Presence)) refuse(`${named(node)} is not yours to move`);
    const holder = holderOf(node);
    if (holder && holder !== sender.id) refuse(`${net.person(holder)?.name ?? 'someone else'} has ${named(node)}`);
    setHolder(node, sender.id);
  });

  net.handle(Commands.release, ({ node, position, rotation, velocity, spin }, sender) => {
    if (!node?.alive || node.get(Held)?.by !== sender.id) return;
    setHolder(node, '');
    node.setPosition(...position).setRotation(...new Quaternion(...rotation).normalize().toArray());
    const physics = engine.extensions(Physics).at(-1);
    const [linear, angular] = [velocity, spin].map((one) =>
      new Vector3(...one).clampLength(0, FASTEST_THROW).toArray(),
    );
    // Not within the transaction, which would have to save the whole simulation to be able to undo it.
    const launch = (): void => {
      if (node.alive && !node.has(Held) && physics?.bodyOf(node) === node) physics.setVelocity(node, linear, angular);
    };
    if (node.get(Body)?.type === 'dynamic') engine.clock.after(0, launch);
  });
}

function handleProperty(net: NetService): void {
  net.handle(Commands.claim, (value, sender) => {
    const node = existing(value.node);
    const { owner } = node.get(Ownable) ?? refuse(`${named(node)} cannot be owned`);
    if (owner && owner !== sender.id) refuse(`${named(node)} belongs to ${net.person(owner)?.name ?? 'someone else'}`);
    node.set(Ownable, { owner: sender.id });
  });

  net.handle(Commands.give, (value, sender) => {
    const [node, to] = [existing(value.node), value.to ? present(net, value.to) : null];
    const [owns, holds] = [node.get(Ownable)?.owner === sender.id, node.get(Held)?.by === sender.id];
    if (!owns && !holds) refuse(`${named(node)} is not yours to give`);
    if (to?.role === 'spectator') refuse('a spectator cannot be given anything');
    if (owns) node.set(Ownable, { owner: value.to });
    if (holds) setHolder(node, value.to);
  });
}

function handleTrade(net: NetService, { world }: CoreEngine): void {
  type Terms = Required<Parameters<typeof NetEvents.offered.payload.parse>[0]>;
  const offers = new Map<number, Terms>();
  const forEachGood = (
    { from, to, give, get }: Terms,
    visit: (node: Node, has: string, gets: string) => void,
  ): void => {
    for (const node of give) visit(existing(node), from, to);
    for (const node of get) visit(existing(node), to, from);
  };
  const checkOwners = (terms: Terms): void =>
    forEachGood(terms, (node, has) => {
      if (node.get(Ownable)?.owner !== has) refuse(`${named(node)} does not belong to the one who is to give it`);
    });
  const settle = (terms: Terms, accepted: boolean): void => {
    const to = [terms.from, terms.to].flatMap((id) => net.person(id) ?? []);
    net.send(NetEvents.settled, { ...terms, accepted }, { to });
    offers.delete(terms.offer);
    world.store.history.log?.push(() => offers.set(terms.offer, terms));
  };

  net.handle(Commands.offer, (value, sender) => {
    const to = present(net, value.to);
    // Never the number of an offer from before a restart, which someone may be about to accept.
    const terms = { ...value, from: sender.id, offer: Math.floor(Math.random() * 2 ** 52) };
    if (to === sender) refuse('a trade takes two');
    checkOwners(terms);
    for (const old of offers.values()) if (!net.person(old.from) || !net.person(old.to)) settle(old, false);
    const own = [...offers.values()].filter(({ from }) => from === sender.id);
    if (own.length >= MOST_OFFERS) settle(own[0], false);
    offers.set(terms.offer, terms);
    world.store.history.log?.push(() => offers.delete(terms.offer));
    net.send(NetEvents.offered, terms, { to });
    return terms.offer;
  });

  net.handle(Commands.accept, ({ offer }, sender) => {
    const terms = offers.get(offer);
    if (terms?.to !== sender.id) return refuse('that offer is not open');
    checkOwners(terms);
    forEachGood(terms, (node, _has, owner) => node.set(Ownable, { owner }));
    settle(terms, true);
  });

  net.handle(Commands.decline, ({ offer }, { id }) => {
    const terms = offers.get(offer);
    if (terms && (terms.to === id || terms.from === id)) settle(terms, false);
  });
}

function handleTalk(net: NetService): void {
  const lately = new WeakMap<Participant, number[]>();
  net.handle(Commands.chat, (text, sender) => {
    const now = performance.now();
    const times = (lately.get(sender) ?? []).filter((time) => now - time < CHAT_SECONDS * 1000);
    if (sender.presence.muted) refuse('a host has muted you');
    if (text.length > LONGEST_CHAT) refuse(`a line has at most ${LONGEST_CHAT} characters`, 'Shorten it.');
    if (times.length >= CHAT_BURST) refuse('you are writing too fast', 'Wait a few seconds.');
    lately.set(sender, [...times, now]);
    if (text.trim()) net.send(NetEvents.chat, { id: sender.id, name: sender.name, text }, { keep: CHAT_KEPT });
  });
  net.handle(Commands.rename, (name, { node }) => {
    node.set(Presence, { name: cleanName(name) || refuse('a name cannot be empty') });
  });
}

/** Places in an arc before someone, row behind row, each looking back at them. */
function gather(net: NetService, host: Participant): void {
  const head = existing(host.presence.head);
  const [scale, centre] = [host.node.scale[1], new Vector3(...head.worldPosition)];
  const ahead = new Vector3(0, 0, -1).applyQuaternion(new Quaternion(...head.worldRotation));
  const up = new Vector3(0, 1, 0);
  let [radius, seat] = [2, 0];
  for (const person of net.people.filter((other) => other !== host)) {
    if (seat >= 3 * radius) [radius, seat] = [radius + 1, 0];
    const aside = ((seat % 2 ? -1 : 1) * Math.ceil(seat / 2) * 0.85) / radius;
    const yaw = Math.atan2(ahead.x, ahead.z) + aside;
    const position = new Vector3(0, 0, radius * scale).applyAxisAngle(up, yaw).add(centre).toArray();
    const rotation = new Quaternion().setFromAxisAngle(up, yaw).toArray();
    net.move(person, { position, rotation, sector: sectorOf(host.node) });
    seat++;
  }
}

function handleHosting(net: NetService): void {
  const other = (id: string, sender: Participant): Participant =>
    id === sender.id ? refuse('that is only for others') : present(net, id);
  net.handle(Commands.mute, ({ person, muted }) => {
    present(net, person).node.set(Presence, { muted });
    net.judge(present(net, person), { muted });
  });
  net.handle(Commands.remove, ({ person }, sender) => net.judge(other(person, sender), { removed: true }));
  net.handle(Commands.setRole, ({ person, role }, sender) => {
    other(person, sender).node.set(Presence, { role, leading: false });
    net.judge(present(net, person), { role });
  });
  net.handle(Commands.gather, (_, sender) => gather(net, sender));
  net.handle(Commands.lead, (leading, sender) => {
    for (const person of net.people)
      if (person === sender || leading) person.node.set(Presence, { leading: leading && person === sender });
  });
}

export function handleBuiltIns(net: NetService, engine: CoreEngine): void {
  handleHolding(net, engine);
  handleProperty(net);
  handleTrade(net, engine);
  handleTalk(net);
  handleHosting(net);
}
