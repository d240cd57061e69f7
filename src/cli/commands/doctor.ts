import { checkBrowser } from '../doctor/browser.ts';
import { type Finding, firstLine, warning } from '../doctor/finding.ts';
import { checkCache, checkNetwork, checkNode, checkPort, checkTrackerPort } from '../doctor/machine.ts';
import { checkBlender, checkBundler, checkPython, checkStore } from '../doctor/parts.ts';
import { finish, printResult, showProgress } from '../output.ts';

/** The terminal's green, grey, yellow and red. */
const COLORS = { ok: 32, absent: 90, warning: 33, failed: 31 };

function lineOf({ name, status, detail, remedy }: Finding): string {
  const word = status.padEnd(9);
  const head = `${process.stdout.hasColors?.() ? `\x1b[${COLORS[status]}m${word}\x1b[0m` : word}${name.padEnd(9)}${detail}`;
  return remedy ? `${head}\n${'-> '.padStart(21)}${remedy}` : head;
}

function verdict(findings: readonly Finding[]): string {
  const named = (wanted: Finding['status']): string =>
    findings.flatMap(({ name, status }) => (status === wanted ? name : [])).join(', ');
  if (named('failed')) return `Some commands cannot run until this is mended: ${named('failed')}.`;
  return `Every command can run.${named('warning') && ` Worth a look: ${named('warning')}.`}`;
}

export async function doctor({ port, json }: { port?: number; json?: boolean }): Promise<void> {
  const checks: Record<string, () => Finding | Promise<Finding | Finding[]>> = {
    node: checkNode,
    bundler: checkBundler,
    store: checkStore,
    browser: checkBrowser,
    port: () => checkPort(port),
    dtrack: checkTrackerPort,
    network: checkNetwork,
    cache: checkCache,
    python: checkPython,
    blender: checkBlender,
  };
  const findings: Finding[] = [];
  for (const [name, check] of Object.entries(checks)) {
    showProgress(`Checking ${name}`);
    const unchecked = (error: unknown): Finding =>
      warning(name, `could not be checked (${firstLine(error)})`, 'Mend what has failed above, and try again.');
    const found = [
      await Promise.resolve()
        .then(() => check())
        .catch(unchecked),
    ].flat();
    if (!json) printResult(found.map(lineOf).join('\n'));
    findings.push(...found);
    // On an old Node, some packages end the process as they load.
    if (name === 'node' && found[0].status === 'failed') break;
  }
  const works = findings.every(({ status }) => status !== 'failed');
  printResult(json ? JSON.stringify({ ok: works, checks: findings }) : `\n${verdict(findings)}`);
  if (!works) await finish(1);
}
