import { unheard } from '../../audio/service.ts';
import { FIXED_RATE } from '../../core/clock.ts';
import { CycloramaError } from '../../core/errors.ts';
import type { Engine, LoadInput, Plugin } from '../../index.ts';
import { Replay } from '../../replay/service.ts';
import type { LoadDefaults } from './manifest.ts';

export interface Participant {
  id: string;
  name: string;
}

/** What a scene script exports. */
export interface ScriptModule {
  default(engine: Engine): void | Promise<void>;
  plugins?: Plugin[];
  local?(engine: Engine, participant: Participant): void | Promise<void>;
}

/** Finds the files that a script names. It answers at once, since a load reserves its ids when it is called. */
export interface Locator {
  /** Undefined for an address on the web, which is loaded as it is. `root` is the script's own option. */
  locate(path: string | URL, root?: string | URL): { input: string; name: string; root: string } | undefined;
  /** A better error for a load that failed. */
  explain?(error: unknown, name: string): unknown;
}

export function checkScript(module: Partial<ScriptModule>, file: string): ScriptModule {
  const refuse = (problem: string, remedy: string): never => {
    throw new CycloramaError('bad-script', problem, { file, remedy });
  };
  if (typeof module.default !== 'function') {
    refuse('its default export is not a function', 'Write "export default async (engine) => { ... }".');
  }
  if (module.plugins !== undefined && !Array.isArray(module.plugins)) {
    refuse('its "plugins" export is not an array', 'Write "export const plugins = [ ... ]".');
  }
  if (module.local !== undefined && typeof module.local !== 'function') {
    refuse('its "local" export is not a function', 'Write "export async function local(engine, participant) { ... }".');
  }
  return module as ScriptModule;
}

/** Makes a script's paths start from its own folder, and gives its loads the command's flags as defaults. */
export function routeLoads(engine: Engine, defaults: LoadDefaults, locator: Locator): void {
  const load: Engine['load'] = Object.getPrototypeOf(engine).load.bind(engine);
  const loadTexture: Engine['loadTexture'] = Object.getPrototypeOf(engine).loadTexture.bind(engine);
  const loadSound: Engine['loadSound'] = Object.getPrototypeOf(engine).loadSound.bind(engine);
  const readFile: Engine['readFile'] = Object.getPrototypeOf(engine).readFile.bind(engine);
  const readBundle: Engine['readBundle'] = Object.getPrototypeOf(engine).readBundle.bind(engine);
  const mount: Engine['mount'] = Object.getPrototypeOf(engine).mount.bind(engine);
  const isMounted = (path: string): boolean => engine.mounts.some((start) => `${path}/`.startsWith(start));
  const locate = (input: LoadInput, root?: string | URL) =>
    (typeof input === 'string' && !isMounted(input)) || input instanceof URL ? locator.locate(input, root) : undefined;
  const explained = <T>(loading: Promise<T>, { name }: { name: string }): Promise<T> =>
    loading.catch((error) => Promise.reject(locator.explain?.(error, name) ?? error));

  if (defaults.cache === false) engine.scriptCache = undefined;
  engine.load = (input, options) => {
    const file = locate(input, options?.root);
    if (!file) return load(input, { ...defaults, ...options });
    return explained(load(file.input, { ...defaults, name: file.name, ...options, root: file.root }), file);
  };
  engine.readFile = (input, options) => readFile(locate(input)?.input ?? input, options);
  engine.readBundle = (input, options, use) => {
    const file = locate(input, options.root);
    if (!file) return readBundle(input, options, use);
    return explained(readBundle(file.input, { name: file.name, ...options, root: file.root }, use), file);
  };
  engine.mount = (path, input) => mount(path, locate(input)?.input ?? input);
  engine.loadTexture = (input, options) => {
    const file = locate(input);
    return file
      ? explained(loadTexture(file.input, { name: file.name, ...options }), file)
      : loadTexture(input, options);
  };
  engine.loadSound = (input, options) => {
    const file = locate(input);
    return file ? explained(loadSound(file.input, { name: file.name, ...options }), file) : loadSound(input, options);
  };
}

/** Runs `seconds` of the world in fixed steps, drawing none of them. A replay goes straight there. */
export function simulate(engine: Engine, seconds: number): void {
  const replay = engine.extensions(Replay).at(-1);
  if (replay && seconds > 1) {
    replay.seek(replay.time + seconds);
    return;
  }
  const steps = Math.floor(seconds * FIXED_RATE + 1e-9);
  for (let step = 0; step < steps; step++) engine.step(1 / FIXED_RATE, { draw: false });
  const rest = seconds - steps / FIXED_RATE;
  if (rest > 1e-9) engine.step(rest, { draw: false });
}

/** For commands that step the engine themselves: frames run by the wall clock would differ from run to run. */
export function holdStill(engine: Engine): void {
  engine.stop();
  engine.start = () => {};
  unheard.add(engine);
}

/** True for `https://…`, `data:…` and the like, but not for `C:\…`. */
export function hasScheme(text: string): boolean {
  return /^[a-z][a-z\d+.-]+:/i.test(text);
}
