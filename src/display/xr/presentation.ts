import type { FrameSource } from '../../core/engine.ts';
import { comfortOf } from '../../input/locomotion/comfort.ts';
import { input } from '../../input/plugin.ts';
import type { Watched } from '../../input/rig/view.ts';
import { Input } from '../../input/service.ts';
import { type HeadsetOutput, OpenHeadsetOutput } from '../headset-output.ts';
import { type Immersion, immerse } from '../immersion.ts';
import { DockedPanels } from './docked-panels.ts';
import { HeadsetEvents, type HeadsetOptions } from './service.ts';
import { TrackingSpace } from './space.ts';
import { TrackedHand } from './tracked-hand.ts';
import { Motion } from './vignette.ts';

type Options = Required<HeadsetOptions>;

/** Once the room is placed, and before rays look for panels. */
const ORDER = 1210;
const SELECTIONS = [
  ['selectstart', 'trigger', 1],
  ['selectend', 'trigger', 0],
  ['squeezestart', 'squeeze', 1],
  ['squeezeend', 'squeeze', 0],
] as const;

/** A session that is under way: it paces the engine, and gives it the wearer's head and hands at each frame. */
export class Presentation {
  readonly immersion: Immersion;
  readonly #engine: Watched;
  readonly #session: XRSession;
  readonly #space: TrackingSpace;
  readonly #output: HeadsetOutput;
  readonly #options: Options;
  readonly #hands: TrackedHand[];
  readonly #panels: DockedPanels;
  readonly #motion = new Motion();
  readonly #ended = new AbortController();
  readonly #removeSystem: () => void;
  /** Of the latest frame. Null until the head has been found. */
  #time: { now: number; seconds: number } | null = null;

  constructor(engine: Watched, session: XRSession, space: TrackingSpace, output: HeadsetOutput, options: Options) {
    const { start, locomotion, models } = options;
    this.immersion = immerse(engine, { hands: 'both', start, locomotion });
    [this.#engine, this.#session, this.#space, this.#output, this.#options] = [engine, session, space, output, options];
    this.#hands = (['left', 'right'] as const).map((side) => new TrackedHand(side, engine.get(Input), models));
    this.#panels = new DockedPanels(engine);
    this.immersion.leftHand.visible = this.immersion.rightHand.visible = false;
    this.#listen();
    this.#removeSystem = engine.on('late', () => this.#follow(), { order: ORDER, source: 'headset' });
    engine.paceBy(this.#nextFrame);
  }

  #listen(): void {
    const [session, { signal }] = [this.#session, this.#ended];
    for (const [name, control, value] of SELECTIONS) {
      const hear = ({ inputSource }: XRInputSourceEvent): void => {
        for (const hand of this.#hands) {
          hand.choose(session.inputSources);
          hand.hear(inputSource, control, value);
        }
      };
      session.addEventListener(name, hear, { signal });
    }
    const onVisibility = (): void => {
      if (session.visibilityState !== 'visible') for (const hand of this.#hands) hand.rest();
      this.#engine.world.events.emit(HeadsetEvents.visibility, session.visibilityState);
      // A hidden session gets no frame to deliver it in.
      this.#engine.world.events.deliver();
    };
    session.addEventListener('visibilitychange', onVisibility, { signal });
  }

  readonly #nextFrame: FrameSource = (run) => {
    const request = this.#session.requestAnimationFrame((now, frame) => {
      try {
        this.#track(now, frame);
      } catch (error) {
        this.#engine.reporter.error(error, 'headset');
      }
      run(now);
    });
    return () => this.#session.cancelAnimationFrame(request);
  };

  #track(now: number, frame: XRFrame): void {
    const [{ immersion }, session, found] = [this, this.#session, this.#space.read(frame)];
    comfortOf(immersion.rig).worn = true;
    this.#output.lift = this.#space.lift;
    this.#output.aim(found?.pose ?? null);
    if (found) {
      const { head } = found;
      // Whoever recentres a headset means to face its front, and to stay where they are.
      if (found.fresh) immersion.rebase(head, { keepHeading: found.fresh === 'first' });
      else immersion.head.setPosition(...head.position).setRotation(...head.rotation);
    }
    if (!found && !this.#time) return;
    this.#time = { now, seconds: Math.min((now - (this.#time?.now ?? now)) / 1000, this.#engine.clock.maxStep) };
    for (const hand of this.#hands) {
      hand.choose(session.inputSources);
      if (session.visibilityState !== 'visible') hand.rest();
      hand.track(frame, this.#space, immersion.room, now);
    }
  }

  #follow(): void {
    const { rig, head } = this.immersion;
    if (!this.#time) return;
    this.#panels.update(rig, head);
    this.#output.fade = comfortOf(rig).fade;
    this.#output.vignette = this.#options.vignette * this.#motion.measure(rig, head, this.#time.seconds);
    // A program's own `step` may come before the next frame.
    this.#time.seconds = 0;
  }

  close(): void {
    this.#ended.abort();
    this.#removeSystem();
    this.#engine.paceBy(null);
    for (const hand of this.#hands) hand.close();
    this.#panels.close();
    this.immersion.leave();
    this.#output.close();
  }
}

/** `check` throws if the session has ended meanwhile. */
export async function present(
  engine: Watched,
  session: XRSession,
  options: Options,
  check: () => void,
): Promise<Presentation> {
  const { space, foveation, resolutionScale, mode } = options;
  const tracking = await TrackingSpace.open(session, space);
  check();
  if (!engine.plugins.includes('input')) await engine.use(input());
  const output = await engine.get(OpenHeadsetOutput)(session, {
    foveation,
    resolutionScale,
    passthrough: mode === 'ar',
  });
  try {
    check();
    return new Presentation(engine, session, tracking, output, options);
  } catch (error) {
    output.close();
    throw error;
  }
}
