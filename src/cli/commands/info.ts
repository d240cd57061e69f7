import { staleWarning, whyStale } from '../../bake/stale.ts';
import { oneLine } from '../../core/errors.ts';
import { type Engine, ModelInstance, measure } from '../../index.ts';
import { missingPlugins } from '../../optional.ts';
import { Replay } from '../../replay/service.ts';
import { addPlugin } from '../../viewer/stage/plugins.ts';
import type { SceneFlags } from '../flags.ts';
import { advance, nodeNamed, withScene } from '../headless.ts';
import { printResult, printWarnings, showProgress } from '../output.ts';

interface InfoFlags extends SceneFlags {
  json?: boolean;
  time?: number;
  node?: string;
}

type Report = Awaited<ReturnType<typeof examine>>;

async function examine(engine: Engine, format: string, name: string, flags: InfoFlags) {
  const models = engine.world.query(ModelInstance).flatMap((node) => node.get(ModelInstance)?.model ?? []);
  const measures = measure(engine.world);
  const stale = whyStale(engine.world);
  if (stale) engine.reporter.warn('stale-bake', staleWarning(stale));
  // Even with no --time, it tells of scripts that cannot or may not run.
  if (missingPlugins(engine).includes('scripts')) await addPlugin(engine, 'scripts');
  await advance(engine, format, flags.time);
  const node = flags.node === undefined ? undefined : nodeNamed(engine, flags.node, name);
  const run = engine.extensions(Replay).at(-1)?.run;
  return {
    format,
    ...measures,
    animations: models.flatMap((model) => model.animations.map(({ name, duration }) => ({ name, duration }))),
    warnings: engine.reporter.reports.map(({ message }) => message),
    run: run && {
      ...{ date: run.head.date, duration: run.duration, complete: run.complete },
      ...{ people: run.people, events: run.events.length, marks: run.marks },
    },
    node: node && { position: node.worldPosition, rotation: node.worldRotation },
  };
}

function asText({ format, nodes, triangles, area, bounds, animations, run, node }: Report): string {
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
  if (run) {
    rows.push(
      ['recorded', oneLine(run.date)],
      ['duration', `${short(run.duration)} s${run.complete ? '' : ', cut off'}`],
    );
    rows.push(['people', oneLine(run.people.join(', ')) || 'none'], ['events', run.events.toLocaleString('en')]);
  }
  if (node)
    rows.push(['position', node.position.map(place).join(', ')], ['rotation', node.rotation.map(short).join(', ')]);
  return rows.map(([label, value]) => label.padEnd(11) + value).join('\n');
}

export async function info(name: string, flags: InfoFlags): Promise<void> {
  const reading = (share: number): void => showProgress(`Reading ${name} ${Math.floor(100 * share)}%`);
  const report = await withScene(name, flags, reading, (engine, format) => examine(engine, format, name, flags));
  printWarnings(report.warnings);
  printResult(flags.json ? JSON.stringify(report) : asText(report));
}
