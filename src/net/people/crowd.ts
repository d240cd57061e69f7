// Shows everyone else who is here.
import { Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import type { Frame, PluginContext } from '../../core/plugin.ts';
import { living, placementOf } from '../../scene/placement.ts';
import { Presence } from '../components.ts';
import { type Participant, participantAt } from '../participant.ts';
import type { Observed } from '../plugin.ts';
import { Net } from '../service.ts';
import { Voice } from '../voice/service.ts';
import { Avatar, type AvatarMaker } from './avatar.ts';
import { Beams } from './beams.ts';
import { figures } from './figure.ts';
import { Lead } from './lead.ts';
import { Speech } from './speech.ts';

/** So many of the nearest have names, and faces that move. */
const NEAREST = 24;
/** The rest turn their heads and hands once in so many frames. They still move at each, with their person's node. */
const TURNS = 6;
/** Someone whose eyes are nearer to the camera than this, in their own scale, would only block the view. */
const TOO_CLOSE = 0.6;
/** After the session has placed this machine's own person. */
const ORDER = 3e9;

const isShown = ({ presence }: Participant): boolean => !presence.away && presence.role !== 'spectator';

export function showPeople(context: PluginContext<Observed>, maker: AvatarMaker = figures()): void {
  const { engine } = context;
  const { world, observer } = engine;
  const avatars = new Map<Node, Avatar>();
  const [beams, speech] = [new Beams(), new Speech()];
  const [eye, head] = [new Vector3(), new Vector3()];
  let isTextAsked = false;
  /** Nearest first. */
  let others: Avatar[] = [];
  let pointing: Participant[] = [];
  let turn = 0;

  const supplyText = async (): Promise<void> => {
    const { ui } = await import('../../ui/plugin.ts');
    if (!engine.disposed && !engine.plugins.includes('ui')) await engine.use(ui());
  };

  const avatarOf = (person: Participant): Avatar => {
    const known = avatars.get(person.node);
    if (known) return known;
    // Known before it is dressed, so that a maker that throws does so once.
    const avatar = new Avatar(person);
    avatars.set(person.node, avatar);
    if (!isTextAsked) engine.track(supplyText()).catch((error) => engine.reporter.error(error, 'net'));
    isTextAsked = true;
    try {
      avatar.dress(maker);
    } catch (error) {
      engine.reporter.error(error, 'avatars');
    }
    return avatar;
  };

  const distanceTo = ({ presence, node }: Participant): number =>
    head.fromArray((living(presence.head) ?? node).worldPosition).distanceTo(eye);

  const survey = (): void => {
    const people = world.query(Presence).map(participantAt).filter(isShown);
    for (const [node, avatar] of avatars) {
      if (avatar.parts.root.alive && isShown(avatar.person)) continue;
      avatars.delete(node);
      avatar.remove();
    }
    // Alone, asking who this is would spawn them.
    const me = people.length > 0 ? engine.get(Net).me : null;
    pointing = people.filter(({ presence }) => presence.pointing);
    others = people
      .filter((person) => person !== me)
      .map((person) => ({ avatar: avatarOf(person), distance: distanceTo(person) }))
      .sort((a, b) => a.distance - b.distance)
      .map(({ avatar }) => avatar);
    const isReplay = people.some(({ presence }) => presence.replayed);
    for (const avatar of others) avatar.isWatching = isReplay && !avatar.person.presence.replayed;
  };

  const update = ({ dt, time }: Frame): void => {
    // A server's nodes would be sent to everyone.
    if (engine.get(Net).side === 'server') return;
    const { camera } = observer;
    if (camera) eye.copy(placementOf(camera).position);
    turn = (turn + 1) % TURNS;
    if (turn === 0 || others.length <= NEAREST) survey();
    beams.update(pointing, eye);
    if (others.length === 0) return;
    const [lead, voice, hasText] = [engine.get(Lead), engine.get(Voice), engine.plugins.includes('ui')];
    const followed = lead.state === 'following' ? lead.leader : null;
    others.forEach((avatar, rank) => {
      const [{ person }, isNear] = [avatar, rank < NEAREST];
      if (!(isNear || rank % TURNS === turn) || !avatar.parts.root.alive) return;
      const isClose = camera && distanceTo(person) < TOO_CLOSE * person.node.scale[1];
      const level = voice.levelOf(person);
      const frame = { dt: isNear ? dt : dt * TURNS, time, level, speaking: speech.speaks(person, level, time), isNear };
      avatar.update(isClose || person === followed ? null : frame, hasText);
    });
  };

  context.on('late', update, { order: ORDER });
  context.onDispose(() => {
    for (const avatar of avatars.values()) avatar.remove();
    beams.update([], eye);
  });
}
