import { Vector3 } from 'three';
import type { Node } from '../../../core/node.ts';
import type { PluginContext } from '../../../core/plugin.ts';
import type { World } from '../../../core/world.ts';
import { remember } from '../../../files/remember.ts';
import { Portals } from '../../../portals/portals.ts';
import { Graphics } from '../../../render/graphics.ts';
import { Shaders } from '../../../render/materials/shader.ts';
import type { Observer } from '../../../scene/observer.ts';
import { sectorOf } from '../../../scene/sectors.ts';
import { judgedFrom, type View } from '../../../scene/view.ts';
import { Terrain } from '../components.ts';
import { landOf } from '../lands.ts';
import { grainTexture } from './grain.ts';
import { Morph } from './morph.ts';
import { surfaceOf } from './surface.ts';
import { type Studio, TerrainView } from './view.ts';

/** Chunks put on show in a frame, for each terrain. */
const CHUNKS_A_FRAME = 5;
/** Each builds one more level. `ready` gives up after so many, on a head that never stops. */
const MOST_ROUNDS = 40;

/** Writes that only the renderer hears of, and that no transaction takes back. */
function privately({ store: { journal, history } }: World, write: () => void): void {
  const [{ log }, { isPrivate }] = [history, journal];
  history.log = null;
  journal.isPrivate = true;
  try {
    write();
  } finally {
    history.log = log;
    journal.isPrivate = isPrivate;
  }
}

/** Where the head is, as a sector knows it: beyond the nearest portal that leads there, if it is in another. */
function headIn(world: World, view: View, sector: Node | null): Vector3 {
  const head = new Vector3(...judgedFrom(view));
  if ((view.sector ?? null) === sector) return head;
  const ways = Portals.of(world).all.filter(({ from, to }) => from === (view.sector ?? null) && to === sector);
  const [nearest] = ways.sort((a, b) => a.box.distanceToPoint(head) - b.box.distanceToPoint(head));
  return nearest ? head.applyMatrix4(nearest.warp) : head;
}

export function install(context: PluginContext, observer: Observer): () => Promise<void> {
  const { engine } = context;
  const { world } = engine;
  const views = new Map<Node, TerrainView>();
  const shaders = new Map<string, ReturnType<Studio['shaderFor']>>();
  let chunks = 0;
  const studio: Studio = {
    world,
    grain: grainTexture(),
    warn: context.warn,
    shaderFor: (node, palette) =>
      remember(shaders, JSON.stringify([node.id, palette]), () => {
        const [name, morph] = [`terrain ${shaders.size + 1}`, new Morph(observer)];
        context.add(Shaders, {
          name,
          trusted: true,
          vertex: (vertex) => morph.apply(vertex),
          surface: surfaceOf(palette),
        });
        return { name, morph };
      }),
    newId: () => `terrain chunk ${++chunks}`,
  };

  function page(budget: number): void {
    if (views.size === 0 && world.queryDrawn(Terrain).length === 0) return;
    const [view] = observer.views(1);
    privately(world, () => {
      for (const [node, shown] of views) {
        if (shown.isWhole && node.alive && landOf(node.drawn(Terrain))) continue;
        shown.dispose();
        views.delete(node);
      }
      for (const node of view ? world.queryDrawn(Terrain) : []) {
        const land = landOf(node.drawn(Terrain));
        if (!land) continue;
        const shown = views.get(node) ?? new TerrainView(studio, node, land);
        views.set(node, shown);
        shown.update(land, headIn(world, view, sectorOf(node)), budget);
      }
    });
  }

  async function settle(): Promise<void> {
    for (let round = 0; round < MOST_ROUNDS && !engine.disposed && engine.plugins.includes('nature'); round++) {
      page(Infinity);
      if (!observer.camera || [...views.values()].every(({ isSettled }) => isSettled)) break;
      await Promise.all([...views.values()].map(({ pager }) => pager.built()));
    }
    // The renderer may have had its turn already.
    if (views.size > 0 && !engine.disposed) await engine.extensions(Graphics).at(-1)?.prepare();
  }

  context.on('render', () => page(CHUNKS_A_FRAME), { order: -1 });
  context.onDispose(() => {
    privately(world, () => {
      for (const view of views.values()) view.dispose();
    });
    views.clear();
  });
  return settle;
}
