// Times `cyclorama view bay` from the start of the command, in a browser that is already open.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { decode } from 'fast-png';
import { launchBrowser } from '../../src/cli/browser.ts';
import type { Picture } from '../harness/likeness.ts';
import { ROOT } from '../harness/paths.ts';

export interface Opening {
  firstPictureSeconds: number;
  /** Until it can be walked in. */
  readySeconds: number;
  /** The share of the final picture that the first one has, in blocks whose mean colours are alike. */
  coverage: number;
  /** What the card said before the first picture. */
  progress: string[];
}

interface Watched {
  progress: string[];
  first?: { at: number; png: string };
}

declare global {
  var watched: Watched;
  var viewer: { session: { engine: { stop(): void }; graphics: { screenshot(): Promise<Blob> } } };
}

const BLOCKS = [64, 36];
/** Of 255, in any channel. */
const ALIKE = 24;

function blocksOf({ width, height, channels, data }: Picture): Float64Array {
  const [sums, counts] = [0, 1].map(() => new Float64Array(3 * BLOCKS[0] * BLOCKS[1]));
  for (let i = 0; i < width * height; i++) {
    const block =
      Math.floor((BLOCKS[1] * i) / (width * height)) * BLOCKS[0] + Math.floor((BLOCKS[0] * (i % width)) / width);
    for (let channel = 0; channel < 3; channel++) {
      sums[3 * block + channel] += data[i * channels + channel];
      counts[3 * block + channel]++;
    }
  }
  return sums.map((sum, i) => sum / counts[i]);
}

function coverageOf(first: Picture, final: Picture): number {
  const [ours, theirs] = [first, final].map(blocksOf);
  let alike = 0;
  for (let at = 0; at < ours.length; at += 3)
    if ([at, at + 1, at + 2].every((i) => Math.abs(ours[i] - theirs[i]) <= ALIKE)) alike++;
  return (3 * alike) / ours.length;
}

function watch(): void {
  globalThis.watched = { progress: [] };
  new MutationObserver(() => {
    if (watched.first) return;
    const sketch = document.querySelector<HTMLCanvasElement>('.sketch');
    const said = document.querySelector('.card.loading p')?.textContent;
    if (sketch) watched.first = { at: Date.now(), png: sketch.toDataURL() };
    else if (said && said !== watched.progress.at(-1)) watched.progress.push(said);
  }).observe(document, { subtree: true, childList: true });
}

async function open(viewport: { width: number; height: number }, folder: string): Promise<Opening> {
  const browser = await launchBrowser('webgl2');
  const page = await browser.newPage({ viewport });
  await page.addInitScript(watch);
  const start = Date.now();
  const command = spawn(process.execPath, [join(ROOT, 'dist/cli/main.js'), 'view', 'bay', '--no-open', '--port', '0']);
  try {
    let address: string | undefined;
    for await (const line of createInterface(command.stdout)) {
      address = line.match(/http:\S+/)?.[0];
      if (address) break;
    }
    if (!address) throw new Error('`cyclorama view bay` printed no address; run `npm run build` first');
    await page.goto(address, { waitUntil: 'commit' });
    const state = await page.waitForFunction(
      () => ['ready', 'failed'].find((one) => one === document.body?.dataset.state),
      null,
      { timeout: 600_000, polling: 100 },
    );
    const readySeconds = (Date.now() - start) / 1000;
    const { first, progress } = await page.evaluate(() => watched);
    if ((await state.jsonValue()) === 'failed' || !first)
      throw new Error(`the viewer says: ${await page.textContent('.card')}`);
    const final = await page.evaluate(async () => {
      viewer.session.engine.stop();
      return [...new Uint8Array(await (await viewer.session.graphics.screenshot()).arrayBuffer())];
    });
    const pngs = [Buffer.from(first.png.split(',')[1], 'base64'), Buffer.from(final)];
    for (const [i, name] of ['first', 'final'].entries()) await writeFile(join(folder, `${name}.png`), pngs[i]);
    const coverage = coverageOf(decode(pngs[0]), decode(pngs[1]));
    return { firstPictureSeconds: (first.at - start) / 1000, readySeconds, coverage, progress };
  } finally {
    const ended = command.exitCode === null && once(command, 'exit');
    command.kill();
    await Promise.all([ended, browser.close()]);
  }
}

/** Mesa keeps compiled shaders on disk. The first visit starts with none kept, and each later one has those. */
export async function timeOpenings(
  visits: number,
  viewport: { width: number; height: number },
  folder: string,
): Promise<Opening[]> {
  const cache = await mkdtemp(join(tmpdir(), 'bay-shaders-'));
  process.env.MESA_SHADER_CACHE_DIR = cache;
  try {
    const openings: Opening[] = [];
    while (openings.length < visits) openings.push(await open(viewport, folder));
    return openings;
  } finally {
    delete process.env.MESA_SHADER_CACHE_DIR;
    await rm(cache, { recursive: true, force: true });
  }
}
