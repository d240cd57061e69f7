import { CycloramaError, messageOf } from '../../core/errors.ts';
import { field } from '../../core/fields.ts';
import type { PluginContext } from '../../core/plugin.ts';
import { Locomotion } from '../../input/rig/components.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Surface } from '../../input/surface.ts';
import { checkOptions } from '../../picking/scope.ts';
import { OpenHeadsetOutput } from '../headset-output.ts';
import type { Immersion } from '../immersion.ts';
import { type Availability, availabilityOf, type HeadsetMode, pageAvailability, unavailable } from './availability.ts';
import type { Presentation } from './presentation.ts';
import { Headset, HeadsetEvents, type HeadsetOptions } from './service.ts';

const modes = field.choice('vr', 'ar');
const share = field.number({ min: 0, max: 1 });
/** None is required: each has a fallback. */
const FEATURES = ['local-floor', 'hand-tracking', 'layers'];

function complete(options: HeadsetOptions): Required<HeadsetOptions> {
  const keys = ['mode', 'space', 'foveation', 'resolutionScale', 'vignette', 'models', 'start', 'locomotion'];
  checkOptions('headset options', options, keys);
  const { locomotion = {} } = options;
  const mode = modes.parse(options.mode ?? 'vr', 'mode');
  Locomotion(locomotion);
  return {
    mode,
    space: field.choice('room', 'seated').parse(options.space ?? 'room', 'space'),
    foveation: share.parse(options.foveation ?? 0.5, 'foveation'),
    resolutionScale: field.number({ min: 0.1, max: 4 }).parse(options.resolutionScale ?? 1, 'resolutionScale'),
    vignette: share.parse(options.vignette ?? (mode === 'vr' ? 0.7 : 0), 'vignette'),
    models: field.boolean().parse(options.models ?? mode === 'vr', 'models'),
    start: field.choice('auto', 'model').parse(options.start ?? 'auto', 'start'),
    locomotion,
  };
}

/** One session, from the asking to the end. */
interface Wearing {
  session?: XRSession;
  presentation?: Presentation;
  /** Who ended it, once someone has. */
  endedBy?: 'program' | 'system';
  readonly mode: HeadsetMode;
}

class Headsets implements Headset {
  readonly #engine: Watched;
  #wearing: Wearing | null = null;
  #entering: Promise<unknown> = Promise.resolve();

  constructor(engine: Watched) {
    this.#engine = engine;
  }

  get state(): Headset['state'] {
    return this.#wearing?.presentation ? 'presenting' : this.#wearing ? 'entering' : 'idle';
  }

  get mode(): HeadsetMode | null {
    return this.#wearing?.presentation ? this.#wearing.mode : null;
  }

  get immersion(): Immersion | null {
    return this.#wearing?.presentation?.immersion ?? null;
  }

  get session(): XRSession | null {
    return (this.#wearing?.presentation && this.#wearing.session) ?? null;
  }

  get #canvas(): HTMLElement | undefined {
    return this.#engine.extensions(Surface).at(-1);
  }

  get #hasRenderer(): boolean {
    return this.#engine.extensions(OpenHeadsetOutput).length > 0;
  }

  async availability(mode: HeadsetMode = 'vr'): Promise<Availability> {
    const found = await availabilityOf(modes.parse(mode, 'mode'), this.#canvas);
    return !found.available || this.#hasRenderer ? found : unavailable('no-renderer');
  }

  async enter(given: HeadsetOptions = {}): Promise<void> {
    const options = complete(given);
    if (this.#wearing)
      throw new CycloramaError('already-immersed', 'the headset is in use already', { remedy: 'Call `leave` first.' });
    const wearing: Wearing = { mode: options.mode };
    this.#wearing = wearing;
    const entering = this.#begin(wearing, options).catch(async (error) => {
      const wasCalledOff = wearing.endedBy === 'program';
      await this.#end(wearing);
      if (!wasCalledOff) throw error;
    });
    this.#entering = entering.catch(() => {});
    await entering;
  }

  /** It asks before it waits for anything, since a click counts only for a moment. Why it failed is found out afterwards. */
  async #request(mode: HeadsetMode): Promise<XRSession> {
    let cause: unknown;
    try {
      if (this.#hasRenderer && pageAvailability(this.#canvas).available)
        return await (navigator.xr as XRSystem).requestSession(`immersive-${mode}`, { optionalFeatures: FEATURES });
    } catch (error) {
      cause = error;
    }
    const found = await this.availability(mode);
    if (!found.available) throw new CycloramaError('no-headset', found.reason, { remedy: found.remedy });
    const remedy =
      'Enter by a click, allow it when the browser asks, and leave any other page that is using the headset.';
    throw new CycloramaError('headset-refused', `the headset was refused: ${messageOf(cause)}`, { remedy, cause });
  }

  async #begin(wearing: Wearing, options: Required<HeadsetOptions>): Promise<void> {
    const session = await this.#request(options.mode);
    wearing.session = session;
    session.addEventListener('end', () => this.#finish(wearing, 'system'));
    const check = (): void => {
      if (wearing.endedBy)
        throw new CycloramaError('headset-refused', 'the session was ended as it began', { remedy: 'Enter again.' });
    };
    const { present } = await import('./presentation.ts');
    check();
    wearing.presentation = await present(this.#engine, session, options, check);
    this.#engine.world.events.emit(HeadsetEvents.entered, options.mode);
  }

  #finish(wearing: Wearing, by: 'program' | 'system'): void {
    wearing.endedBy ??= by;
    const { presentation } = wearing;
    if (!presentation) return;
    wearing.presentation = undefined;
    this.#wearing = null;
    presentation.close();
    const { world, reporter, running, disposed } = this.#engine;
    world.events.emit(HeadsetEvents.left, wearing.endedBy);
    // A program with a loop of its own may be waiting for this to take it up again.
    if (running || disposed) return;
    try {
      world.events.deliver();
    } catch (error) {
      reporter.error(error, 'events');
    }
  }

  async #end(wearing: Wearing): Promise<void> {
    wearing.endedBy ??= 'program';
    // It rejects if the system was quicker, which comes to the same.
    await wearing.session?.end().catch(() => {});
    this.#finish(wearing, 'program');
    if (this.#wearing === wearing) this.#wearing = null;
  }

  async leave(): Promise<void> {
    const wearing = this.#wearing;
    if (!wearing) return;
    wearing.endedBy ??= 'program';
    await (wearing.presentation ? this.#end(wearing) : this.#entering);
  }

  /** At once, while the renderer is still there. */
  dispose(): void {
    const wearing = this.#wearing;
    if (!wearing) return;
    this.#finish(wearing, 'program');
    void this.#end(wearing);
  }
}

/** Provides `Headset`. What runs a session is fetched when one begins. */
export function installHeadset(context: PluginContext<Watched>): void {
  const headsets = new Headsets(context.engine);
  context.provide(Headset, headsets);
  context.onDispose(() => headsets.dispose());
}
