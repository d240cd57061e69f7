import { Vector3 } from 'three';
import type { Governor } from '../../render/index.ts';
import { lands } from '../../scene/land.ts';
import { forEachShownMesh } from '../../scene/meshes.ts';
import { definitions, element } from '../../widgets/dom.ts';
import type { Session } from '../session.ts';
import { STAGE_TAG } from '../stage/stage.ts';
import { count, lengths, megabytes } from './format.ts';

const REFRESH_MS = 500;
/** Counting the scene walks every node, so it is done only this often, and only if frames are being drawn. */
const RECOUNT_MS = 5000;

function sceneRows({ engine: { world }, stage }: Session): [string, string][] {
  let triangles = 0;
  forEachShownMesh(world, true, (node, geometry) => {
    triangles += (lands.get(world.store)?.of(node) ?? geometry).triangleCount;
  });
  return [
    ['Size', lengths(...stage.box.getSize(new Vector3()).toArray())],
    ['Nodes', count(world.size - world.findTagged(STAGE_TAG).length)],
    ['Triangles', count(triangles)],
  ];
}

/** What it gives up while the picture changes, which is what a user who has stopped to read wants to know. */
function governorRows({ enabled, frameRate, moving }: Governor): [string, string][] {
  const trades: [string, number][] = [
    ['Detail in motion', 1 / moving.detail],
    ['Shadows in motion', moving.shadows],
    ['Resolution in motion', moving.resolution],
  ];
  return [
    ['Governor', enabled ? `aims at ${frameRate} fps` : 'off'],
    ...trades.flatMap<[string, string]>(([name, share]) => (share < 1 ? [[name, `${Math.round(100 * share)}%`]] : [])),
  ];
}

function countsIfAny(counts: Record<string, number>): [string, string][] {
  return Object.entries(counts).flatMap<[string, string]>(([name, n]) => (n > 0 ? [[name, count(n)]] : []));
}

/** What the scene holds, and what the last frame cost. It does no work while hidden. */
export class Statistics {
  readonly root = element('section', { class: 'statistics surface', 'aria-label': 'Statistics', hidden: '' });
  #timer: ReturnType<typeof setInterval> | undefined;

  show(session: Session | undefined): void {
    clearInterval(this.#timer);
    this.root.hidden = !session;
    if (!session) return;
    let scene = { rows: sceneRows(session), time: performance.now() };
    let last = { frames: session.graphics.stats.frames, time: performance.now() };
    const refresh = (): void => {
      const { stats, backend, occlusion, governor } = session.graphics;
      const time = performance.now();
      const rate = (1000 * (stats.frames - last.frames)) / (time - last.time);
      last = { frames: stats.frames, time };
      if (rate > 0 && time - scene.time > RECOUNT_MS) scene = { rows: sceneRows(session), time };
      const list = definitions([
        ...scene.rows,
        ['Meshes drawn', count(stats.visible)],
        ['Hidden behind others', occlusion ? (stats.occlusionResting ? 'resting' : count(stats.occluded)) : 'off'],
        ...countsIfAny({ 'Merged, as too small': stats.merged, 'Portal views': stats.portalViews }),
        ['Triangles drawn', count(stats.trianglesDrawn)],
        ['Draw calls', count(stats.drawCalls)],
        ['Frames a second', rate > 0 ? rate.toFixed(rate < 10 ? 1 : 0) : 'idle'],
        ['CPU a frame', `${stats.cpuMs.toFixed(1)} ms`],
        ...governorRows(governor),
        ['GPU memory', megabytes(stats.gpuBytes)],
        ['Backend', backend === 'webgpu' ? 'WebGPU' : 'WebGL2'],
      ]);
      // Replacing unchanged text would undo a selection.
      if (list.textContent !== this.root.textContent) this.root.replaceChildren(list);
    };
    refresh();
    this.#timer = setInterval(refresh, REFRESH_MS);
  }
}
