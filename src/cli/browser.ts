import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { posix, win32 } from 'node:path';
import type { Browser } from 'playwright-core';
import { CycloramaError, messageOf } from '../core/errors.ts';

// Importing it has Node scan its whole bundle for the names that it exports, which takes a quarter of a second.
const { chromium } = createRequire(import.meta.url)('playwright-core') as typeof import('playwright-core');

export type Backend = 'webgpu' | 'webgl2';
type Variables = Record<string, string | undefined>;

const REMEDY =
  'Install Chrome, Edge or Chromium (or run "npx playwright-core install chromium"), or set CYCLORAMA_BROWSER to its path.';

/** Where each system's installers put a Chromium-based browser, most likely first. */
export function browserCandidates(platform: NodeJS.Platform, env: Variables): string[] {
  if (platform === 'win32') {
    const folders = [env.PROGRAMFILES, env['PROGRAMFILES(X86)'], env.LOCALAPPDATA].filter((folder) => !!folder);
    return [
      'Google/Chrome/Application/chrome.exe',
      'Microsoft/Edge/Application/msedge.exe',
      'Chromium/Application/chrome.exe',
    ].flatMap((program) => folders.map((folder) => win32.join(folder ?? '', program)));
  }
  const onPath = [
    'google-chrome',
    'google-chrome-stable',
    'chromium',
    'chromium-browser',
    'microsoft-edge',
    'microsoft-edge-stable',
  ].flatMap((name) =>
    (env.PATH ?? '')
      .split(':')
      .filter(Boolean)
      .map((folder) => posix.join(folder, name)),
  );
  if (platform !== 'darwin') return onPath;
  const folders = ['/Applications', posix.join(env.HOME ?? homedir(), 'Applications')];
  const applications = ['Google Chrome', 'Microsoft Edge', 'Chromium'].flatMap((name) =>
    folders.map((folder) => `${folder}/${name}.app/Contents/MacOS/${name}`),
  );
  return [...applications, ...onPath];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The browser that `CYCLORAMA_BROWSER` names, else an installed one, else Playwright's own. */
export function findBrowser(): string {
  const chosen = process.env.CYCLORAMA_BROWSER;
  const candidates = chosen
    ? [chosen]
    : [...browserCandidates(process.platform, process.env), chromium.executablePath()];
  const found = candidates.find(isProgram);
  if (found) return found;
  const problem = chosen ? 'CYCLORAMA_BROWSER does not name a program' : 'no Chrome, Edge or Chromium was found';
  throw new CycloramaError('no-browser', problem, { file: chosen || undefined, remedy: REMEDY });
}

interface Driver {
  args: string[];
  env?: Record<string, string>;
}

const HARDWARE = ['--enable-gpu', '--ignore-gpu-blocklist'];
const SWIFTSHADER = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
/** Mesa's, NVIDIA's, WSL's and Arm's. */
const LINUX_GPUS = ['/dev/dri', '/dev/nvidiactl', '/dev/dxg', '/dev/mali0'];
const VULKAN = ['--enable-unsafe-webgpu', '--enable-features=Vulkan'];

/**
 * The address bar's pop-ups are web pages, which take a second of processor time for each window, even a headless one.
 * The flag replaces Playwright's own, so the rest are what that turns off.
 */
const UNUSED_FEATURES = [
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup', 'WebUIOmniboxFullPopup', 'SpareRendererForSitePerProcess'],
  ...['AimEnabled', 'AvoidCorsURLLoaderRestartOnRedirect', 'AvoidUnnecessaryBeforeUnloadCheckSync'],
  ...['DestroyProfileOnBrowserClose', 'HttpsFirstBalancedModeAutoEnable', 'HttpsUpgrades', 'LensOverlay'],
  ...['MediaRouter', 'NetworkTimeServiceQuerying', 'OptimizationHints', 'PaintHolding', 'PreconnectToSearch'],
  ...['SuppressFullscreenFromUnfocusedView', 'TcpPortRandomizationWin', 'ThirdPartyStoragePartitioning'],
  ...['msEdgeUpdateLaunchServicesPreferredVersion', 'msForceBrowserSignIn'],
];

/** Ways to draw, fastest first. On Linux, EGL reaches a GPU with no display, or else Mesa, which beats SwiftShader. */
function drivers(backend: Backend): Driver[] {
  const linux = process.platform === 'linux';
  if (backend === 'webgpu') {
    // Each try costs a launch.
    const mayHaveGpu = !linux || LINUX_GPUS.some((device) => existsSync(device));
    return [
      ...(mayHaveGpu ? [{ args: linux ? [...HARDWARE, ...VULKAN, '--use-angle=vulkan'] : HARDWARE }] : []),
      { args: [...SWIFTSHADER, ...VULKAN, '--use-vulkan=swiftshader', '--use-webgpu-adapter=swiftshader'] },
    ];
  }
  const egl = { args: [...HARDWARE, '--use-gl=angle', '--use-angle=gl-egl'], env: { EGL_PLATFORM: 'surfaceless' } };
  return [linux ? egl : { args: HARDWARE }, { args: SWIFTSHADER }];
}

async function canDraw(browser: Browser, backend: Backend, lastResort: boolean): Promise<boolean> {
  const page = await browser.newPage();
  // WebGPU needs a secure page. This one is answered in the browser, so nothing is requested.
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  await page.goto('http://localhost/');
  const name = await page.evaluate(
    backend === 'webgpu'
      ? 'navigator.gpu?.requestAdapter().then((adapter) => adapter?.info.architecture)'
      : `document.createElement('canvas').getContext('webgl2')?.getParameter(0x1f02)`,
  );
  await page.close();
  // Chromium's own fall-back to SwiftShader cannot show a WebGPU canvas; the last driver's flags can.
  return typeof name === 'string' && (lastResort || name !== 'swiftshader');
}

/** Starts a headless browser that can draw with `backend`: on a GPU if there is one, else in software. */
export async function launchBrowser(backend: Backend, extraArgs: string[] = []): Promise<Browser> {
  return (await launch(backend, extraArgs)).browser;
}

/** The flags and variables with which a headless browser draws here. */
export async function findDriver(backend: Backend): Promise<Driver> {
  const { browser, driver } = await launch(backend, []);
  await browser.close();
  return driver;
}

async function launch(backend: Backend, extraArgs: string[]): Promise<{ browser: Browser; driver: Driver }> {
  const executablePath = findBrowser();
  const choices = drivers(backend);
  let problem = `it cannot draw with ${backend}`;
  for (const driver of choices) {
    let browser: Browser | undefined;
    try {
      browser = await chromium.launch({
        executablePath,
        args: [...driver.args, '--disable-quic', `--disable-features=${UNUSED_FEATURES}`, ...extraArgs],
        env: { ...process.env, ...driver.env },
      });
      if (await canDraw(browser, backend, driver === choices.at(-1))) return { browser, driver };
    } catch (error) {
      problem = `it did not start (${messageOf(error).split('\n')[0]})`;
    }
    await browser?.close();
  }
  throw new CycloramaError('browser-failed', problem, { file: executablePath, remedy: REMEDY });
}
