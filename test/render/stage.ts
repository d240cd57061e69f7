import type { Browser, Page } from 'playwright-core';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect } from 'vitest';
import { BACKENDS, type Backend, launchBrowser, serveSite } from '../support/browser.ts';
import { colourDistance, Picture, type Rgb, toSrgb } from '../support/pixels.ts';

/** A picture that can also be read where the kit's camera puts things: x and y from -1 to 1, y up. */
export class Shot extends Picture {
  on(x: number, y: number): Rgb {
    return this.at(((x + 1) / 2) * this.width, ((1 - y) / 2) * this.height);
  }

  /** Left, bottom, right and top of the pixels that pass. */
  extent(passes: (colour: Rgb) => boolean): number[] {
    const { left, top, right, bottom } = this.box(passes);
    const [x, y] = [(at: number) => (2 * at) / this.width - 1, (at: number) => 1 - (2 * at) / this.height];
    return [x(left), y(bottom + 1), x(right + 1), y(top)];
  }
}

export const isBlack = (colour: Rgb) => Math.max(...colour) < 12;
export const isLit = (colour: Rgb) => !isBlack(colour);

/** Checks a pixel against linear light, or one value for grey, to within some 8-bit steps. */
export function expectLight(pixel: Rgb, linear: number | number[], tolerance = 2) {
  const channels = typeof linear === 'number' ? [linear, linear, linear] : linear;
  const expected = channels.map((value) => Math.round(toSrgb(Math.min(value, 1))));
  if (!(colourDistance(pixel, expected) <= tolerance)) expect(pixel).toEqual(expected);
}

/** Checks edges from `Shot.extent`, to within some pixels. */
export function expectExtent(actual: number[], expected: number[], pixels = 1.01) {
  if (!actual.every((edge, i) => Math.abs(edge - expected[i]) <= pixels / 32)) expect(actual).toEqual(expected);
}

export const toLinear = (byte: number) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4);

/** Sent to the page as text, so it can use only its arguments. It may keep things on the kit. */
// biome-ignore lint/suspicious/noExplicitAny: the kit lives in the page
type Script = (kit: any, argument: any) => unknown;

export interface Stage {
  backend: Backend;
  page: Page;
  /** Replaces the engine with one that has these renderer options, for this test. */
  open(options?: object): Promise<void>;
  /** Gives what the script returns, which must be plain data. */
  read(script: Script, argument?: unknown): Promise<unknown>;
  /** Runs the script, draws, and saves the picture under `.cache/pictures`. */
  draw(script?: Script, argument?: unknown): Promise<Shot>;
  /** The codes of the engine's warnings. Any that a test does not take fail it. */
  takeWarnings(): Promise<string[]>;
  /** The console's errors and warnings. Any that a test does not take fail it. */
  takeConsole(): string[];
}

/** A driver's advice, a loss that a test caused, and the loader trying a file's other spellings. */
const HARMLESS = /GPU stall|CONTEXT_LOST|status of 404/;

function useStage(backend: Backend, harness: string): Stage {
  let [site, browser]: [Awaited<ReturnType<typeof serveSite>>?, Browser?] = [];
  let [reusable, title, shots] = [false, '', 0];
  const errors: string[] = [];
  const call = (script: Script, argument: unknown) => `(${script})(kit, ${JSON.stringify(argument)})`;
  const stage = {
    backend,
    async open(options = {}) {
      reusable = false;
      await stage.page.evaluate(`(async () => {
        window.kit?.engine.dispose();
        // Chromium keeps 16 contexts, and does not collect garbage before it takes the oldest.
        document.querySelector('canvas')?.getContext('webgl2')?.getExtension('WEBGL_lose_context')?.loseContext();
        document.body.replaceChildren();
        window.kit = harness.freshKit(await harness.openEngine(${JSON.stringify({ backend, ...options })}));
      })()`);
    },
    read: (script, argument) => stage.page.evaluate(call(script, argument)),
    async draw(script = () => {}, argument = undefined) {
      const png = await stage.page.evaluate(
        `(async () => { await ${call(script, argument)}; return kit.picture(); })()`,
      );
      return new Shot(png as number[]).save(`${title}-${++shots}-${backend}`);
    },
    takeConsole: () => errors.splice(0),
    takeWarnings: () =>
      stage.read(({ engine: { reporter } }) => {
        const codes = reporter.reports.map(({ code }) => code);
        reporter.clear();
        return codes;
      }),
  } as Stage;

  beforeAll(async () => {
    site = await serveSite({ modules: { harness } });
    browser = await launchBrowser(backend);
    stage.page = await browser.newPage({ viewport: { width: 256, height: 256 } });
    stage.page.on('pageerror', (error) => errors.push(error.stack ?? error.message));
    stage.page.on('console', (message) => {
      const isFault = ['error', 'warning'].includes(message.type()) && !HARMLESS.test(message.text());
      if (isFault) errors.push(message.text());
    });
    await stage.page.goto(site.url);
    await stage.page.evaluate('loaded');
  });
  // Shaders are slow to build in software, so one engine serves test after test until one fails or replaces it.
  beforeEach(async ({ task, onTestFailed }) => {
    [title, shots] = [task.name.replace(/\W+/g, '-').slice(0, 60), 0];
    onTestFailed(() => {
      reusable = false;
    });
    if (reusable) await stage.page.evaluate('void (kit = harness.freshKit(kit.engine))');
    else await stage.open();
    reusable = true;
  });
  afterEach(async () => {
    const warnings = await stage.read(({ engine }) => engine.reporter.reports.map(({ message }) => message));
    expect([...errors.splice(0), ...(warnings as string[])]).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    site?.close();
  });
  return stage;
}

/** Declares the same tests for WebGL2 and WebGPU, each backend with one browser and one page. */
export function onBothBackends(declare: (stage: Stage) => void, harness = 'test/render/kit.ts'): void {
  for (const backend of BACKENDS) describe(backend, () => declare(useStage(backend, harness)));
}
