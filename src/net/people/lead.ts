import { MathUtils, Quaternion, Vector3 } from 'three';
import { defineEvent } from '../../core/events.ts';
import { UNSAVED } from '../../core/facts.ts';
import { field } from '../../core/fields.ts';
import type { Node } from '../../core/node.ts';
import { defineService, type PluginContext, type Point } from '../../core/plugin.ts';
import { controlledCameras } from '../../portals/crossing.ts';
import { Camera } from '../../scene/components.ts';
import { living, place, placementOf } from '../../scene/placement.ts';
import { Commands, defineCommand } from '../commands.ts';
import { Presence } from '../components.ts';
import { type Participant, participantAt } from '../participant.ts';
import type { Observed } from '../plugin.ts';
import type { NetService, Self } from '../service.ts';
import {
  layOverrides,
  type Override,
  presentOverrides,
  readShown,
  SHOWN_FIELDS,
  type Shown,
  writeShown,
} from './presentation.ts';

export type LeadState = 'none' | 'leading' | 'following' | 'exploring';

const { fov, near, far } = Camera.schema.defaults;
const presented = { ...SHOWN_FIELDS, lens: field.vec3({ default: [fov, near, far] }) };
const Present = defineCommand('net.present', field.record(presented), { roles: ['host'] });
const Presented = defineEvent('net.presented', field.record({ ...presented, by: field.string() }));

/** Seconds between looks at what the presenter has changed. */
const INTERVAL = 0.15;
/** More would not fit in one message. */
const MOST_OVERRIDES = 4000;
/** How far the picture trails the presenter's head, in seconds. */
const LAG = 0.15;
/** Followers stand behind the presenter, so many to a row, and so many metres apart. */
const [ROW, APART] = [7, 0.9];
/** The camera is taken before cameras are placed. `net.self` is taken after rigs and programs have written it. */
const ORDER = { look: 1000, sit: 1.5e9 };

/** One host presents, and the others see what they see. */
export class LeadService {
  readonly #engine: Observed;
  readonly #net: NetService;
  #heard: (Shown & { by: string; lens: readonly number[] }) | undefined;
  /** While someone else leads: who, and the overrides that this machine had before. */
  #audience: { leader: Participant; own: Override[] } | undefined;
  /** While following: its own nodes, and what they have taken the place of. */
  #seat: { camera: Node; head: Node; before: Node | null; self: Self } | undefined;
  #sent = { text: '', materials: [] as unknown[], due: 0, busy: false };

  /** @internal */
  constructor(context: PluginContext<Observed>, net: NetService) {
    this.#engine = context.engine;
    this.#net = net;
    net.handle(Present, (value, { id, presence }) => {
      if (presence.leading) net.send(Presented, { ...value, by: id }, { keep: 1 });
    });
    context.onDispose(
      net.on(Presented, ({ value }) => {
        this.#heard = value;
        if (this.#seat && value.by === this.#audience?.leader.id) this.#showPresented();
      }),
    );
    context.on('late', ({ dt }) => this.#update(dt), { order: ORDER.look });
    const sit = (): void => {
      const head = this.#seat?.head;
      if (head) Object.assign(net.self, { head, body: null, leftHand: null, rightHand: null, pointing: false });
    };
    context.on('late', sit, { order: ORDER.sit });
    context.onDispose(() => this.#end());
  }

  /** Null while nobody leads. */
  get leader(): Participant | null {
    const node = this.#engine.world.query(Presence).find((person) => person.get(Presence)?.leading);
    return node ? participantAt(node) : null;
  }

  get state(): LeadState {
    if (this.#audience) return this.#seat ? 'following' : 'exploring';
    return this.leader && this.leader === this.#net.me ? 'leading' : 'none';
  }

  /** For a host. Everyone else then follows, and a host who was leading stops. */
  start(): Promise<void> {
    return this.#net.command(Commands.lead, true);
  }

  stop(): Promise<void> {
    return this.#net.command(Commands.lead, false);
  }

  /** Goes back to the camera that was in use, and keeps the overrides as they are. Choosing any camera does that too. */
  explore(): void {
    const [seat, { observer }] = [this.#seat, this.#engine];
    if (!seat) return;
    this.#seat = undefined;
    if (observer.camera === seat.camera) observer.camera = seat.before?.alive ? seat.before : null;
    Object.assign(this.#net.self, seat.self);
    for (const node of [seat.camera, seat.head]) if (node.alive) node.destroy();
  }

  /** Returns to the presenter's view and state. */
  follow(): void {
    if (!this.#audience) return;
    const [{ world, observer }, { self }] = [this.#engine, this.#net];
    if (!this.#seat) {
      const [before, tags] = [observer.camera, [UNSAVED]];
      const camera = world.spawn({ name: 'following camera', tags }, Camera());
      this.#seat = { camera, head: world.spawn({ name: 'following head', tags }), before, self: { ...self } };
      place(camera, placementOf(before ?? this.#audience.leader.node));
      // It takes the presenter's sector, and must not also pass portals by itself.
      controlledCameras.add(camera);
      observer.camera = camera;
    }
    this.#showPresented();
  }

  #showPresented(): void {
    const heard = this.#heard?.by === this.#audience?.leader.id ? this.#heard : undefined;
    layOverrides(this.#engine, heard ? readShown(this.#engine, heard) : []);
    const [fov, near, far] = heard?.lens ?? [];
    this.#seat?.camera.set(Camera, { fov, near, far });
  }

  #end(): void {
    if (!this.#audience) return;
    this.explore();
    layOverrides(this.#engine, this.#audience.own);
    this.#audience = this.#heard = undefined;
  }

  #update(dt: number): void {
    if (this.#net.side !== 'client') return;
    const [{ leader }, { me }] = [this, this.#net];
    const other = leader === me ? null : leader;
    if (other !== (this.#audience?.leader ?? null)) {
      // The next presenter's state may have come with the news that they lead.
      const heard = this.#heard?.by === other?.id ? this.#heard : undefined;
      this.#end();
      this.#heard = heard;
      if (other) this.#audience = { leader: other, own: presentOverrides(this.#engine) };
      this.follow();
    }
    if (this.#seat && (this.#engine.observer.camera !== this.#seat.camera || !this.#seat.head.alive)) this.explore();
    if (other) this.#trail(other, dt);
    if (leader && !other) this.#present(dt);
    else this.#sent.text = '';
  }

  #trail(leader: Participant, dt: number): void {
    if (!this.#seat) return;
    const { camera, head } = this.#seat;
    const [goal, now] = [placementOf(living(leader.presence.head) ?? leader.node), placementOf(camera)];
    const share = now.sector === goal.sector ? 1 - Math.exp(-dt / LAG) : 1;
    const [position, rotation] = [now.position.lerp(goal.position, share), now.rotation.slerp(goal.rotation, share)];
    place(camera, { position, rotation, sector: goal.sector });

    // Were they all where the camera is, they would fill each other's view.
    const slot = this.#net.me?.presence.slot ?? 0;
    const ears = new Vector3(1, 0, 0).applyQuaternion(rotation);
    const facing = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), Math.atan2(-ears.z, ears.x));
    const [across, back] = [
      MathUtils.euclideanModulo(slot + 2, ROW) - (ROW - 1) / 2,
      2 + (Math.floor(slot / ROW) % ROW),
    ];
    const behind = new Vector3(across, 0, back).multiplyScalar(APART).applyQuaternion(facing);
    place(head, { position: behind.add(position), rotation, sector: goal.sector });
  }

  #present(dt: number): void {
    const [sent, { observer, reporter }] = [this.#sent, this.#engine];
    sent.due -= dt;
    if (sent.busy || sent.due > 0) return;
    sent.due = INTERVAL;
    const overrides = presentOverrides(this.#engine);
    const shown = writeShown(overrides.slice(0, MOST_OVERRIDES));
    const { fov, near, far } = observer.camera?.get(Camera) ?? Camera.schema.defaults;
    // A camera may fit these at every move. Powers of two keep that from being news.
    const lens = [fov, 2 ** Math.floor(Math.log2(near)), 2 ** Math.ceil(Math.log2(far))] as const;
    const text = JSON.stringify([lens, shown.overrides.map(({ node, type, values }) => [node?.id, type, values])]);
    const materials = shown.materials.map((material) => material?.values);
    if (text === sent.text && materials.every((values, index) => values === sent.materials[index])) return;
    if (overrides.length > MOST_OVERRIDES)
      reporter.warn('many-overrides', `Followers see only the first ${MOST_OVERRIDES} overrides.`, 'net');
    Object.assign(sent, { text, materials, busy: true });
    this.#net
      .command(Present, { ...shown, lens })
      .catch((error) => reporter.warn('not-presented', `Followers were not shown a change: ${error.message}`, 'net'))
      .finally(() => (sent.busy = false));
  }
}

/** `engine.get(Lead)`, once the plugin `net()` is installed. */
export const Lead: Point<LeadService> = defineService('lead');
