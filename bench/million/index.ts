import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Frustum, PerspectiveCamera, Vector3 } from 'three';
import { chooseEngines, ENGINES, type EngineName, withEngine } from '../harness/engines.ts';
import { FULL, TINY, timeFrames } from '../harness/frames.ts';
import { chroma, likeness } from '../harness/likeness.ts';
import { CACHE } from '../harness/paths.ts';
import { takePicture } from '../harness/pictures.ts';
import { profileFrames } from '../harness/profile.ts';
import type { BenchOptions, BenchResult } from '../harness/types.ts';
import { boxesOf, cameraOf, type FieldSettings, HEIGHT, TURN, WIDTH } from './scene.ts';

const PHASES = { warmUp: FULL.warmUp, timed: { least: TURN, most: 2 * TURN, seconds: 25, lap: TURN } };
const FOLDER = join(CACHE, 'million');
const LEAST_LIKENESS = 0.95;

/** The boxes whose centres are in the frustum, in the first frame. */
function countInView(settings: FieldSettings): number {
  const { eye, target, fov, near, far } = cameraOf(settings);
  const camera = new PerspectiveCamera(fov, WIDTH / HEIGHT, near, far);
  camera.position.set(...eye);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  const frustum = new Frustum().setFromProjectionMatrix(camera.projectionMatrix.multiply(camera.matrixWorldInverse));
  let count = 0;
  for (const { position } of boxesOf(settings)) if (frustum.containsPoint(new Vector3(...position))) count++;
  return count;
}

function measure(engine: EngineName, settings: FieldSettings, options: BenchOptions) {
  const nodes = settings.side ** 2;
  const phases = options.tiny ? TINY : PHASES;
  const pathStem = join(FOLDER, `${engine}-${nodes}`);
  options.log(`million: ${ENGINES[engine].label}, ${nodes} nodes`);
  return withEngine('bench/million', engine, [WIDTH, HEIGHT, settings], async (bench) => {
    const times = await timeFrames(bench, phases);
    if (options.profile) options.log(await profileFrames(bench, phases.timed, `${pathStem}.cpuprofile`));
    const picture = await takePicture(bench, 0, { width: WIDTH, height: HEIGHT }, pathStem);
    const trianglesDrawn = await bench.page.evaluate(() => driver.triangles());
    return { picture, figures: { engine, nodes, inView: countInView(settings), ...times, trianglesDrawn } };
  });
}

export default async function run(options: BenchOptions): Promise<BenchResult> {
  const [fewer, more, far] = options.tiny ? [32, 100, 20] : [316, 1000, 120];
  await mkdir(FOLDER, { recursive: true });
  const runs = [];
  let ratio: number | null = null;
  for (const engine of chooseEngines(options.only).filter((name) => ENGINES[name].module === 'cyclorama')) {
    const small = await measure(engine, { side: fewer, far }, options);
    const large = await measure(engine, { side: more, far }, options);
    const alike = likeness(chroma(small.picture), chroma(large.picture));
    if (alike < LEAST_LIKENESS || small.figures.inView !== large.figures.inView) {
      throw new Error(`the two fields show different things (likeness ${alike.toFixed(2)}): see ${FOLDER}`);
    }
    runs.push(small.figures, large.figures);
    if (engine === 'cyclorama') ratio = small.figures.cpuMs / large.figures.cpuMs;
  }
  return {
    figures: { runs },
    table: [
      ['', 'Nodes', 'In view', 'Triangles', 'CPU ms', 'Workers ms', 'Whole frame ms'],
      ...runs.map((figures) => [
        ENGINES[figures.engine].label,
        `${figures.nodes}`,
        `${figures.inView}`,
        `${figures.trianglesDrawn}`,
        figures.cpuMs.toFixed(2),
        figures.workerMs.toFixed(2),
        figures.wholeFrameMs.toFixed(0),
      ]),
    ],
    targets: [{ label: 'CPU among 100,000 nodes, over that among a million', ratio, needed: 0.5 }],
  };
}
