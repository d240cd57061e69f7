import { Behaviors } from '../behavior/behavior.ts';
import { CycloramaError } from '../core/errors.ts';
import type { Node } from '../core/node.ts';
import { type Plugin, Preparations } from '../core/plugin.ts';
import { unknownKey } from '../core/schema.ts';
import type { Bundle, BundleOptions } from '../files/bundle.ts';
import type { LoadInput } from '../files/index.ts';
import { baseName, withSlashes } from '../files/sources/paths.ts';
import { Script, ScriptCode } from './components.ts';
import type { ScriptType } from './definition.ts';
import { scriptPorts } from './ports.ts';
import { Runner } from './runner.ts';
import { Scripts } from './service.ts';
import { type ReadingHost, type ScriptsOptions, Shelf } from './shelf.ts';

interface Reading extends ReadingHost {
  readBundle<T>(input: LoadInput, options: BundleOptions, use: (bundle: Bundle) => Promise<T>): Promise<T>;
}

const OPTION_KEYS = ['allow', 'known', 'import', 'pyodide'];

async function load(engine: Reading, shelf: Shelf, input: LoadInput): Promise<ScriptType> {
  const path = await engine.readBundle(input, {}, async ({ name }) => name);
  const name = baseName(withSlashes(path));
  if (!/\.py$/i.test(name))
    throw new CycloramaError('bad-script', 'this is not Python', { file: path, remedy: 'Import it instead.' });
  const text = () => engine.readBundle(input, {}, async (file) => new TextDecoder().decode(await file.bytes()));
  const address = typeof input === 'string' || input instanceof URL ? path : undefined;
  const { events } = await shelf.load({ name, address, text });
  const code = new ScriptCode({ name });
  return Object.assign((state = {}, more = {}) => Script({ ...more, code, state }), { code, events });
}

function send(runner: Runner, node: Node, name: string, value: unknown): void {
  if (!node.has(Script))
    throw new CycloramaError('no-script', `"${node.name || node.id}" has no script`, { remedy: 'Add one first.' });
  const instance = runner.instanceOn(node);
  if (!instance) return;
  const { inputs, name: script } = instance.program;
  if (!Object.hasOwn(inputs, name)) throw unknownKey(`${script}.inputs`, name, Object.keys(inputs));
  runner.call(instance, 'event', { name, value: inputs[name].parse(value as never, `${script}.${name}`), node });
}

/** Runs each `Script`, and provides the service `Scripts`. */
export function scripts(options: ScriptsOptions = {}): Plugin {
  for (const key in options) if (!OPTION_KEYS.includes(key)) throw unknownKey('scripts options', key, OPTION_KEYS);
  return {
    name: 'scripts',
    async setup(context) {
      const engine = context.engine as Reading;
      const shelf = new Shelf(engine, options);
      const runner = new Runner(engine, shelf);
      const add: Scripts['add'] = (...known) => {
        for (const script of known) shelf.add(script);
      };
      const prepare = async (): Promise<void> => {
        runner.sync();
        await shelf.settled();
        runner.sync();
      };
      add(...(options.known ?? []));
      context.provide(Scripts, {
        add,
        load: (input) => engine.track(load(engine, shelf, input)),
        send: (node, name, value) => send(runner, node, name, value),
        reload: (modules = []) => engine.track(shelf.reload(modules)),
      });
      context.add(Behaviors, scriptPorts(runner));
      context.add(Preparations, prepare);
      context.on('update', (frame) => engine.clock.resting || runner.update(frame));
      context.onDispose(engine.world.events.on(null, (event) => runner.hear(event)));
      await prepare();
    },
  };
}
