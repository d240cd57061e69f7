import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { CycloramaError, messageOf, oneLine } from '../../core/errors.ts';
import { createEngine, type Engine, ModelInstance, measure, type Plugin } from '../../index.ts';
import type { LoadDefaults } from '../../viewer/stage/manifest.ts';
import { checkScript, hasScheme, holdStill, type Locator, routeLoads, simulate } from '../../viewer/stage/script.ts';
import { loadDefaults, type SceneFlags } from '../flags.ts';
import { printResult, printWarnings, showProgress } from '../output.ts';
import { findScene, rootFor, type Scene } from '../scenes.ts';

interface InfoFlags extends SceneFlags {
  json?: boolean;
  time?: number;
  node?: string;
}

type Report = Awaited<ReturnType<typeof examine>>;

function onDisk(script: Scene): Locator {
  const pathOf = (written: string | URL): string => {
    const text = String(written);
    if (text.startsWith('file:')) return fileURLToPath(text);
    return isAbsolute(text) ? text : join(dirname(script.path), text);
  };
  return {
    locate(written, root) {
      if (hasScheme(String(written)) && !String(written).startsWith('file:')) return undefined;
      const input = pathOf(written);
      return {
        input,
        name: input,
        root: root === undefined ? rootFor(script, input, existsSync(`${input}/.`)) : pathOf(root),
      };
    },
  };
}

function poseOf({ world }: Engine, name: string, file: string) {
  const node = world.find(name) ?? world.findPath(name);
  if (node) return { position: node.worldPosition, rotation: node.worldRotation };
  throw new CycloramaError('no-node', `no node is named "${name}"`, { file, remedy: 'Check --node.' });
}

async function examine(name: string, flags: InfoFlags, plugins: Plugin[], fill: (engine: Engine) => Promise<string>) {
  const engine = await createEngine({ plugins });
  try {
    holdStill(engine);
    // Warnings wait for the end, so that a failure is the only line.
    engine.reporter.listen(() => {});
    const kind = await fill(engine);
    await engine.ready();
    const models = engine.world.query(ModelInstance).flatMap((node) => node.get(ModelInstance)?.model ?? []);
    const measures = measure(engine.world);
    if (flags.time) showProgress(`Simulating ${flags.time} s`);
    simulate(engine, flags.time ?? 0);
    return {
      format: kind,
      ...measures,
      animations: models.flatMap((model) => model.animations.map(({ name, duration }) => ({ name, duration }))),
      warnings: engine.reporter.reports.map(({ message }) => message),
      node: flags.node === undefined ? undefined : poseOf(engine, flags.node, name),
    };
  } finally {
    engine.dispose();
  }
}

function examineFiles({ path, root }: Scene, flags: InfoFlags, defaults: LoadDefaults): Promise<Report> {
  return examine(path, flags, [], async (engine) => {
    let format = '';
    await engine.load(path, {
      ...defaults,
      root,
      onFormat: (found) => {
        format = found;
      },
      onProgress: ({ loaded, total }) =>
        showProgress(`Reading ${path} ${total ? `${Math.floor((100 * loaded) / total)}%` : ''}`),
    });
    return format;
  });
}

async function examineScript(name: string, file: Scene, flags: InfoFlags, defaults: LoadDefaults): Promise<Report> {
  const script = await (await import('../node-script.ts')).compileForNode(file.path);
  // What a script prints must not mix with the result.
  globalThis.console = new Console(process.stderr);
  const located = (error: unknown): Error => {
    if (error instanceof CycloramaError && error.file) return error;
    return new Error(`${script.placeOf(error) ?? file.path}: ${messageOf(error)}`, { cause: error });
  };
  const stray = new Promise<never>((_, reject) => process.on('uncaughtException', reject));
  const run = async (): Promise<Report> => {
    const module = checkScript(await script.import(), file.path);
    return examine(name, flags, module.plugins ?? [], async (engine) => {
      routeLoads(engine, defaults, onDisk(file));
      await module.default(engine);
      return 'script';
    });
  };
  return Promise.race([run(), stray]).catch((error) => Promise.reject(located(error)));
}

function asText({ format, nodes, triangles, area, bounds, animations, node }: Report): string {
  const short = (value: number): string => String(Number(value.toPrecision(6)));
  // Survey coordinates need their millimetres, and tiny parts their digits.
  const place = (value: number): string => (Math.abs(value) < 100 ? short(value) : String(Number(value.toFixed(3))));
  const rows = [
    ['format', format],
    ['nodes', nodes.toLocaleString('en')],
    ['triangles', triangles.toLocaleString('en')],
    ['area', `${short(area)} m²`],
  ];
  if (bounds) {
    rows.push(['size', `${bounds.max.map((high, axis) => short(high - bounds.min[axis])).join(' × ')} m`]);
    rows.push(['bounds', `${bounds.min.map(place).join(', ')} to ${bounds.max.map(place).join(', ')}`]);
  }
  for (const { name, duration } of animations) rows.push(['animation', `${oneLine(name)} (${short(duration)} s)`]);
  if (node)
    rows.push(['position', node.position.map(place).join(', ')], ['rotation', node.rotation.map(short).join(', ')]);
  return rows.map(([label, value]) => label.padEnd(11) + value).join('\n');
}

export async function info(name: string, flags: InfoFlags): Promise<void> {
  const scene = findScene(name, flags);
  const defaults = loadDefaults(flags);
  const report = await (scene.kind === 'script'
    ? examineScript(name, scene, flags, defaults)
    : examineFiles(scene, flags, defaults));
  printWarnings(report.warnings);
  printResult(flags.json ? JSON.stringify(report) : asText(report));
}
