import { unheard } from '../../audio/service.ts';
import { Mirror, type MirrorOptions } from '../../display/cluster/mirror.ts';
import type { Drawn, Frame, Welcome } from '../../display/cluster/protocol.ts';
import { stateHash } from '../../display/cluster/state-hash.ts';
import { display } from '../../display/plugin.ts';
import { createEngine, type Engine } from '../../index.ts';
import { Surface } from '../../input/surface.ts';
import { missingPlugins, type OptionalName, supplied } from '../../optional.ts';
import { Graphics, renderer } from '../../render/index.ts';
import type { Source } from '../served-scene.ts';
import type { DrawOptions } from '../stage/manifest.ts';
import { LOADERS } from '../stage/plugins.ts';
import { finish } from './finish.ts';
import type { Screen } from './screen.ts';

interface Easel {
  readonly source: Source;
  readonly draw: DrawOptions;
  readonly screen: Screen;
  /** Whether the cursor aims a wand. It must then not click on things by itself too. */
  readonly hasWand: boolean;
  /** Is told each warning's text, and each error. */
  onProblem(problem: unknown): void;
}

/** A wall's engine: it follows the leader's frames, and draws them. */
export class Painter {
  readonly engine: Engine;
  readonly mirror: Mirror;
  readonly #screen: Screen;
  readonly #hosts: boolean;

  private constructor(engine: Engine, screen: Screen, welcome: Welcome, link: MirrorOptions) {
    this.engine = engine;
    this.mirror = new Mirror(engine, welcome, link);
    this.#screen = screen;
    this.#hosts = welcome.hosts;
  }

  static async open(easel: Easel, welcome: Welcome, link: MirrorOptions): Promise<Painter> {
    const { source, draw, screen, hasWand, onProblem } = easel;
    const engine = await createEngine({
      idPrefix: welcome.prefix,
      plugins: [renderer({ canvas: screen.canvas, ...draw })],
    });
    const painter = new Painter(engine, screen, welcome, link);
    engine.reporter.listen(({ message }, thrown) => onProblem(thrown ?? message));
    engine.get(Graphics).adapts = false;
    // Frames come from the leader.
    engine.start = () => {};
    supplied.add(engine);
    if (!welcome.hosts) unheard.add(engine);
    if (hasWand) await engine.use({ name: 'cover', setup: (context) => context.provide(Surface, screen.cover()) });
    const plugins = new Set(source.scripts.flatMap(({ module }) => module.plugins ?? []));
    await engine.use(...[...plugins].map((plugin) => painter.mirror.restraint.restrain(plugin)));
    if (!engine.plugins.includes('display')) await engine.use(display());
    if (welcome.steers) await painter.#add('input');
    if (welcome.hosts) await painter.#add('audio');
    await painter.mirror.enter(welcome);
    await painter.#supply();
    return painter;
  }

  async #add(name: OptionalName): Promise<void> {
    if (!this.engine.plugins.includes(name))
      await this.engine.use(this.mirror.restraint.restrain(await LOADERS[name]()));
  }

  /** Those that the world has components for, and that show or sound here. Particles collide with physics' shapes. */
  #lacking(): OptionalName[] {
    const missing = missingPlugins(this.engine);
    const hasParticles = missing.includes('particles') || this.engine.plugins.includes('particles');
    const needed = { ui: true, particles: true, physics: hasParticles, audio: this.#hosts } as Record<string, boolean>;
    return missing.filter((name) => needed[name]);
  }

  async #supply(): Promise<void> {
    for (const name of this.#lacking()) await this.#add(name);
  }

  async follow(frame: Frame): Promise<void> {
    this.mirror.receive(frame);
    await this.#supply();
    this.mirror.step(frame, false);
  }

  /** Resolves once the GPU has finished, with the picture held back. */
  async draw(frame: Frame): Promise<Drawn> {
    const [{ engine, mirror }, screen] = [this, this.#screen];
    const graphics = engine.get(Graphics);
    const start = performance.now();
    mirror.receive(frame);
    await this.#supply();
    // Otherwise each wall would show a new model or image from a frame of its own.
    if (mirror.isFetching || frame.patch.assets?.some(({ kind }) => kind === 'texture')) await engine.ready();
    graphics.imposed = frame.trade;
    mirror.step(frame, true);
    const busy = performance.now() - start;
    const hash = frame.check ? stateHash(engine) : undefined;
    const submitted = performance.now();
    await Promise.all([screen.hold(hash ? `${frame.number} ${hash}` : ''), finish(graphics, screen.canvas)]);
    const { luminance, stats } = graphics;
    return {
      number: frame.number,
      busy,
      cpu: stats.cpuMs,
      gpu: performance.now() - submitted,
      luminance,
      visible: !document.hidden,
      hash,
    };
  }
}
