import { writeFile } from 'node:fs/promises';
import type { BenchPage } from './browser.ts';
import { drawFrame, type Phase, repeat } from './frames.ts';
import { formatTable } from './report.ts';

const ROWS = 30;

/** For each line of a bundle, the file it came from: esbuild heads each module with its path. */
function sourceFiles(bundle: string): string[] {
  let file = '';
  return bundle.split('\n').map((line) => {
    file = /^\/\/ (\S+\.[cm]?[jt]s)$/.exec(line)?.[1] ?? file;
    return file.replace('node_modules/', '');
  });
}

/** Samples some frames, saves the profile for DevTools, and gives a table of the functions with most time of their own. */
export async function profileFrames(bench: BenchPage, phase: Phase, savePath: string): Promise<string> {
  const { devtools } = bench;
  await devtools.send('Profiler.enable');
  await devtools.send('Profiler.setSamplingInterval', { interval: 200 });
  await devtools.send('Profiler.start');
  let frames = 0;
  await repeat(phase, (frame) => {
    frames++;
    return drawFrame(bench, frame);
  });
  const { profile } = await devtools.send('Profiler.stop');
  await writeFile(savePath, JSON.stringify(profile));

  const files = new Map([...bench.scripts].map(([path, code]) => [path, sourceFiles(new TextDecoder().decode(code))]));
  const labels = new Map<number, string>();
  for (const { id, callFrame } of profile.nodes) {
    const file =
      files.get(URL.parse(callFrame.url)?.pathname ?? '')?.[callFrame.lineNumber] ?? callFrame.url.slice(0, 40);
    labels.set(id, `${callFrame.functionName || '(anonymous)'}  ${file}`.trim());
  }
  const microseconds = new Map<string, number>();
  profile.samples?.forEach((id, index) => {
    const label = labels.get(id) as string;
    microseconds.set(label, (microseconds.get(label) ?? 0) + (profile.timeDeltas?.[index + 1] ?? 0));
  });
  // Both are the benchmark waiting for the rasteriser.
  microseconds.delete('(idle)');
  microseconds.delete('readPixels');
  const hottest = [...microseconds].sort((a, b) => b[1] - a[1]).slice(0, ROWS);
  return formatTable([
    ['Function', 'Own wall ms a frame'],
    ...hottest.map(([label, time]) => [label, (time / frames / 1000).toFixed(3)]),
  ]);
}
