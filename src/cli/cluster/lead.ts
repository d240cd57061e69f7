// `view --display`.
import { Console } from 'node:console';
import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { DisplayLayout } from '../../display/layout/types.ts';
import { checkHead } from '../../display/views.ts';
import { withFile } from '../../files/faults.ts';
import { findBrowser } from '../browser.ts';
import { type DisplayFlags, openDisplayFile } from '../display-file.ts';
import { type LabFlags, openLab } from '../lab.ts';
import { printNews, printResult, printWarnings } from '../output.ts';
import type { Scene } from '../scenes.ts';
import { hungUp, interrupted } from '../terminal.ts';
import { keepWindows } from './keeper.ts';
import { isLeadersOwn, ownNames } from './machine.ts';
import { type Cluster, type ClusterOptions, startCluster } from './start.ts';

export interface LeadFlags extends DisplayFlags, LabFlags, Omit<ClusterOptions, 'onProblem' | 'onNews' | 'source'> {
  open: boolean;
}

/** The same problem at each frame is told once. */
const MOST_REMEMBERED = 1000;

/** The first line is the preview's address. */
function welcome({ url }: Cluster, { windows, control }: DisplayLayout, others: readonly string[]): string {
  const width = Math.max(...windows.map(({ name }) => name.length)) + 2;
  const row = ({ name }: { name: string }): string =>
    `  ${name.padEnd(width)}${url}?${new URLSearchParams({ window: name })}${name === control ? ' (control)' : ''}`;
  const command = others.length > 0 ? ['', `On ${others.join(', ')}, run:`, `  cyclorama wall ${url}`] : [];
  return [url, '', 'That is a preview of them all. Each window by itself:', ...windows.map(row), ...command].join('\n');
}

/** Leads until interrupted. */
export async function lead(scenes: readonly Scene[], file: string, flags: LeadFlags): Promise<void> {
  if (scenes.length === 0 && !flags.join && !flags.testPattern)
    throw new CycloramaError('no-scene', 'there is nothing to show', {
      remedy: 'Name a scene, or give --join or --test-pattern.',
    });
  const { layout, warnings } = await openDisplayFile(file, flags);
  try {
    checkHead(layout);
  } catch (error) {
    throw withFile(file, error);
  }
  const names = ownNames();
  const isOwn = (machine: string): boolean => isLeadersOwn(machine) || names.includes(machine.toLowerCase());
  const others = [...new Set(layout.windows.map(({ machine }) => machine))].filter((machine) => !isOwn(machine));
  const isOpen = Boolean(flags.host || flags.bind);
  if (others.length > 0 && !isOpen)
    warnings.push(`${others.join(', ')} cannot reach this leader, which listens on loopback. Give --host to open it.`);

  // What a script prints must not mix with the addresses.
  globalThis.console = new Console(process.stderr);
  const told = new Set<string>();
  let isStarted = false;
  const onProblem = (message: string): void => {
    if (told.has(message)) return;
    if (told.add(message).size > MOST_REMEMBERED) told.clear();
    // Until then they wait, so that a failure is the only line.
    if (isStarted) printWarnings([message]);
    else warnings.push(message);
  };
  const onStray = (error: unknown): void => onProblem(messageOf(error));
  process.on('uncaughtException', onStray).on('unhandledRejection', onStray);
  const source = await openLab(flags, layout, onProblem);
  const cluster = await startCluster(scenes, layout, { ...flags, source, onProblem, onNews: printNews });
  isStarted = true;
  printWarnings(warnings);
  const stopped = Promise.race([interrupted(), hungUp()]);
  printResult(welcome(cluster, layout, isOpen ? others : []));
  if (process.stderr.isTTY) process.stderr.write('Press Ctrl+C to stop.\n');
  source?.tellOfLinks(printNews);

  const ending = new AbortController();
  const own = async () => cluster.leader.roll.windows.filter(({ machine }) => isOwn(machine));
  const keep = async (): Promise<void> => {
    if (!flags.open || (await own()).length === 0) return;
    findBrowser();
    await keepWindows(cluster.localUrl, own, printNews, ending.signal);
  };
  const keeping = keep().catch((error) => printWarnings([`no window is opened here: ${messageOf(error)}`]));
  try {
    await Promise.race([stopped, cluster.leader.run()]);
  } finally {
    ending.abort();
    cluster.close();
    await Promise.all([keeping, source?.close()]);
  }
}
