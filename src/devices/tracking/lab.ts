import { field, invalid } from '../../core/fields.ts';
import type { PluginContext } from '../../core/plugin.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Input } from '../../input/service.ts';
import { sideOf } from '../../scene/sharing.ts';
import { Tracked } from '../components.ts';
import type { DeviceState, Report } from '../reports.ts';
import { NO_ROLES, type Roles } from '../roles.ts';
import { DeviceEvents, type DeviceLink, type Devices, type LabDevice, type OwnReport } from '../service.ts';
import { type DeviceSource, DeviceSources } from '../source.ts';
import { Feeds, hasOwnFeed } from './feeds.ts';
import { Person } from './person.ts';
import { PoolWriters } from './pool-writers.ts';
import { idOf, type Sensor } from './sensor.ts';
import { isCutOff, Stream } from './stream.ts';

const kinds = field.choice('pose', 'button', 'analog', 'force', 'status');
const [text, count] = [field.string(), field.number({ min: 0, integer: true })];

/** The service `Devices`. */
export class Lab implements Devices {
  readonly #context: PluginContext<Watched>;
  readonly #stream: Stream;
  readonly #feeds: Feeds;
  readonly #pool: PoolWriters;
  readonly #person: Person;
  readonly #heard = new Map<DeviceSource, { roles: Roles; stop(): void }>();
  #roles = NO_ROLES;
  /** Those that the action map has. */
  #cast = NO_ROLES;
  #embodied: boolean;

  constructor(context: PluginContext<Watched>, embodied: boolean) {
    const { engine } = context;
    this.#context = context;
    this.#embodied = embodied;
    this.#feeds = new Feeds(engine.get(Input));
    this.#pool = new PoolWriters(context);
    this.#person = new Person(engine, this);
    this.#stream = new Stream({
      value: (sensor, report) => {
        this.#recast();
        if (!hasOwnFeed(sensor, this.roles)) this.#feeds.take(sensor, report);
        this.#pool.write(sensor, report);
      },
      changed: (sensor, before) => this.#changed(sensor, before),
      linkChanged: ({ device, state, message }, before) => {
        if (state === 'connecting') return;
        if (state !== 'live') context.warn(`device-${state}`, message);
        this.#announce({ device, sensor: null, state, message }, before === 'connecting' ? null : before);
      },
      forgotten: (sensor) => this.#feeds.drop(sensor),
      dropped: (why) => context.warn('bad-report', `Reports are dropped: ${why}.`),
      failed: (error) => engine.reporter.error(error, 'devices'),
    });
  }

  get list(): LabDevice[] {
    return [...this.#stream.sensors.values()];
  }

  get links(): DeviceLink[] {
    return [...this.#stream.links].map(([name, { status }]) => ({
      name,
      state: status.state,
      message: status.message,
    }));
  }

  get(device: string, sensor = 0): LabDevice | undefined {
    return this.#stream.sensors.get(idOf(device, sensor));
  }

  /** A bridge learns its roles when it connects, so they are looked for anew each time. */
  get roles(): Roles {
    for (const [source, heard] of this.#heard) {
      if (source.roles === heard.roles) continue;
      heard.roles = source.roles;
      this.#mergeRoles();
    }
    return this.#roles;
  }

  #mergeRoles(): void {
    const filled = [...this.#heard.keys()].flatMap(({ roles }) => Object.entries(roles).filter(([, role]) => role));
    this.#roles = { ...NO_ROLES, ...Object.fromEntries(filled) };
  }

  get embodied(): boolean {
    return this.#embodied && sideOf(this.#context.engine.world) !== 'server';
  }
  set embodied(embodied: boolean) {
    this.#embodied = field.boolean().parse(embodied, 'embodied');
    if (!embodied) this.#person.leave();
    this.#recast();
  }

  get hasPerson(): boolean {
    return this.#person.isOwn;
  }

  add(source: DeviceSource): void {
    if (typeof source?.listen !== 'function' || !source.roles) throw invalid('source', 'a source of reports', source);
    this.#context.add(DeviceSources, source);
    this.findSources();
  }

  publish(report: OwnReport): void {
    kinds.parse(report?.kind, 'report.kind');
    text.parse(report.device, 'report.device');
    if (report.kind !== 'force' && (report.kind !== 'status' || report.sensor !== null))
      count.parse(report.sensor as number, 'report.sensor');
    this.#stream.take({ ...report, time: report.time ?? Date.now() / 1000 });
  }

  listen(listener: (report: Report) => void): () => void {
    return this.#stream.listen(listener);
  }

  findSources(): void {
    const sources = this.#context.engine.extensions(DeviceSources);
    for (const [source, { stop }] of this.#heard) {
      if (sources.includes(source)) continue;
      stop();
      this.#heard.delete(source);
      this.#mergeRoles();
      this.#stream.cut(source, 'offline', 'its source was removed');
      for (const [name, { origin }] of this.#stream.links) if (origin === source) this.#stream.links.delete(name);
    }
    for (const source of sources) {
      if (this.#heard.has(source)) continue;
      const heard = { roles: NO_ROLES, stop() {} };
      this.#heard.set(source, heard);
      heard.stop = source.listen((report) => this.#stream.take(report, source));
    }
  }

  /** Before actions are read. */
  poll(): void {
    this.findSources();
    this.#recast();
    this.#feeds.flush();
  }

  /** Before hands act. */
  placePerson(): void {
    if (this.#cast === NO_ROLES) this.#person.leave();
    else this.#person.update(this.#cast);
  }

  #recast(): void {
    const roles = this.embodied ? this.roles : NO_ROLES;
    if (roles !== this.#cast) this.#feeds.cast(roles);
    this.#cast = roles;
  }

  #changed(one: Sensor, before: DeviceState | null): void {
    const { device, sensor, state, message } = one;
    if (isCutOff(state)) {
      this.#feeds.drop(one);
      this.#pool.rest(one);
    }
    if (state === 'lost' && this.#isInUse(one))
      this.#context.warn('tracking-lost', `Tracking of ${one.id} is lost, so its last pose is held.`);
    this.#announce({ device, sensor, state, message }, before);
  }

  /** Stray markers come and go all the time. */
  #isInUse({ device, sensor }: Sensor): boolean {
    const { head, wand, leftHand } = this.roles;
    const bound = this.#context.engine.world.query(Tracked).map((node) => node.get(Tracked));
    return [head, wand?.tracker, leftHand?.tracker, ...bound].some(
      (use) => use?.device === device && use.sensor === sensor,
    );
  }

  #announce(
    change: { device: string; sensor: number | null; state: DeviceState; message: string },
    before: DeviceState | null,
  ): void {
    const { events } = this.#context.engine.world;
    if (change.state === 'live') events.emit(before === null ? DeviceEvents.found : DeviceEvents.back, change);
    else if (before === 'live' || before === null) events.emit(DeviceEvents.lost, change);
  }

  close(): void {
    for (const { stop } of this.#heard.values()) stop();
    this.#person.leave();
    this.#feeds.close();
    this.#pool.close();
  }
}
