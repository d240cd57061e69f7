// What the headless browser can do, started as `render` starts it.
import type { Page } from 'playwright-core';
import { CycloramaError } from '../../core/errors.ts';
import type { Backend } from '../browser.ts';
import { absent, type Finding, failed, firstLine, ok, warning } from './finding.ts';

const SOFTWARE = /llvmpipe|softpipe|swiftshader|basic render/i;
const onLinux = (advice: string): string => (process.platform === 'linux' ? ` ${advice}` : '');

/** Two characters of each. Where there is no font for them, both are drawn as the same box. */
const SCRIPTS = { Latin: 'ag', Arabic: 'بع', Devanagari: 'कम', 'Chinese and Japanese': '字海', emoji: '🦀🌵' };

/** The first three are what `render` asks for. */
const ENCODERS = { VP9: 'vp09.00.31.08', 'H.264': 'avc1.64001f', Opus: 'opus', AV1: 'av01.0.05M.08', AAC: 'mp4a.40.2' };

async function onPage<T>(backend: Backend, use: (page: Page) => Promise<T>): Promise<T> {
  const browser = await (await import('../browser.ts')).launchBrowser(backend);
  try {
    const page = await browser.newPage();
    // WebGPU and WebCodecs need a secure page. This one is answered in the browser, so nothing is requested.
    await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    await page.goto('http://localhost/');
    return await use(page);
  } finally {
    await browser.close();
  }
}

async function checkWebgl(page: Page): Promise<Finding> {
  const name: string = await page.evaluate(() => {
    const gl = document.createElement('canvas').getContext('webgl2') as WebGL2RenderingContext;
    return gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);
  });
  if (!SOFTWARE.test(name)) return ok('webgl2', name);
  const faster = /swiftshader/i.test(name)
    ? onLinux("With none, Debian's libegl1, libgles2 and libgl1-mesa-dri draw faster than this.")
    : '';
  const remedy = `If there is a GPU, install its driver.${onLinux('Its user must be allowed to open /dev/dri, in a container too.')}${faster}`;
  return warning('webgl2', `drawn in software, which works but is slow: ${name}`, remedy);
}

async function checkEncoders(page: Page): Promise<Finding> {
  const found = await page.evaluate(async (encoders) => {
    const tries = Object.entries(encoders).map(async ([name, codec]) => {
      const { supported } = /opus|mp4a/.test(codec)
        ? await AudioEncoder.isConfigSupported({ codec, sampleRate: 48_000, numberOfChannels: 2 })
        : await VideoEncoder.isConfigSupported({ codec, width: 1280, height: 720 });
      return supported ? [name] : [];
    });
    return (await Promise.allSettled(tries)).flatMap((one) => (one.status === 'fulfilled' ? one.value : []));
  }, ENCODERS);
  return judgeEncoders(found);
}

export function judgeEncoders(found: readonly string[]): Finding {
  const lacking = Object.keys(ENCODERS).filter((name, index) => index < 3 && !found.includes(name));
  if (lacking.length === 0) return ok('movies', `encodes ${found.join(', ')}`);
  const remedy = found.includes('VP9') && found.includes('Opus') ? 'Write .webm, or set' : 'Set';
  return warning(
    'movies',
    `the browser cannot encode ${lacking.join(' or ')}`,
    `${remedy} CYCLORAMA_BROWSER to a current Chrome or Edge.`,
  );
}

async function checkFonts(page: Page): Promise<Finding> {
  const lacking = await page.evaluate((scripts) => {
    const drawn = (character: string): string => {
      const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
      const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
      pen.font = '24px sans-serif';
      pen.fillText(character, 2, 24);
      return canvas.toDataURL();
    };
    return Object.entries(scripts).flatMap(([name, [one, other]]) => (drawn(one) === drawn(other) ? name : []));
  }, SCRIPTS);
  if (lacking.length === 0) return ok('fonts', Object.keys(SCRIPTS).join(', '));
  const remedy = `Install fonts for them.${onLinux("Debian's are fonts-noto-core, fonts-noto-cjk and fonts-noto-color-emoji.")}`;
  return (lacking.includes('Latin') ? warning : absent)(
    'fonts',
    `text in ${lacking.join(', ')} is drawn as boxes`,
    remedy,
  );
}

async function checkWebgpu(): Promise<Finding> {
  const remedy = "Nothing needs it, since WebGL2 takes its place. To have it, update the browser and the GPU's driver.";
  try {
    const name: string = await onPage('webgpu', (page) =>
      page.evaluate('navigator.gpu.requestAdapter().then(({ info }) => [info.vendor, info.architecture].join(" "))'),
    );
    return SOFTWARE.test(name) ? absent('webgpu', `only in software: ${name}`, remedy) : ok('webgpu', name);
  } catch {
    return absent('webgpu', 'the browser does not offer it', remedy);
  }
}

function browserFailure(error: unknown): Finding {
  const without = 'render and wall cannot run';
  if (!(error instanceof CycloramaError))
    return failed(
      'browser',
      `${without}: ${firstLine(error)}`,
      'Run "npm install" again, or set CYCLORAMA_BROWSER to another browser.',
    );
  const detail = `${without}: ${[error.file, error.problem].filter(Boolean).join(': ')}`;
  if (!error.problem.includes('cannot draw')) return failed('browser', detail, error.remedy);
  return failed(
    'webgl2',
    detail,
    'Take away any flag or policy that turns off 3D, or set CYCLORAMA_BROWSER to another browser.',
  );
}

export async function checkBrowser(): Promise<Finding[]> {
  try {
    const path = (await import('../browser.ts')).findBrowser();
    const [found, webgl, ...rest] = await onPage('webgl2', async (page) => [
      ok('browser', `${path}, version ${page.context().browser()?.version()}`),
      await checkWebgl(page),
      await checkEncoders(page),
      await checkFonts(page),
    ]);
    return [found, webgl, await checkWebgpu(), ...rest];
  } catch (error) {
    return [browserFailure(error)];
  }
}
