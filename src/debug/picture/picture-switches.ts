// The switches and views that work on the renderer. Most only set what it has already.
import type { DebugSwitch } from '../../core/debugging.ts';
import type { Node } from '../../core/node.ts';
import type { Engine } from '../../engine.ts';
import { Passes } from '../../render/extensions.ts';
import type { Graphics } from '../../render/graphics.ts';
import { type Part, PartMakers } from '../../render/parts/part.ts';
import { LEVEL_COLORS } from '../../render/shading/staging.ts';
import { overrideLook } from '../../scene/private-look.ts';
import { lend } from './lend.ts';
import { HEAT_LEGEND, OverdrawPass } from './overdraw.ts';
import { UNLIT, UNTEXTURED } from './plain-shading.ts';

type State = Pick<DebugSwitch, 'read' | 'write'>;

/** On from `begin` until what that returns is called. */
function during(begin: () => () => void): State {
  let end: (() => void) | null = null;
  return {
    read: () => end !== null,
    write(on) {
      if (!on) end?.();
      end = on ? (end ?? begin()) : null;
    },
  };
}

function not({ read, write }: State): State {
  return { read: () => !read(), write: (on) => write(!on) };
}

function flag<Owner>(owner: Owner, key: keyof Owner): State {
  return { read: () => Boolean(owner[key]), write: (on) => void Reflect.set(owner as object, key, on) };
}

function wireframe(engine: Engine): () => void {
  const { world } = engine;
  const restores = new Map<Node, () => void>();
  let size = -1;
  const cover = (): void => {
    if (world.size === size) return;
    size = world.size;
    for (const root of restores.keys()) if (!root.alive) restores.delete(root);
    for (const root of world.roots) if (!restores.has(root)) restores.set(root, overrideLook(root, 'wireframe', true));
  };
  cover();
  const stop = engine.on('late', cover, { source: 'debug' });
  return () => {
    stop();
    for (const restore of restores.values()) restore();
  };
}

function overdraw(engine: Engine): () => void {
  const pass = new OverdrawPass();
  const end = lend(engine, pass.name, Passes, pass);
  return () => {
    end();
    pass.dispose();
  };
}

export function pictureSwitches(engine: Engine, graphics: Graphics): DebugSwitch[] {
  const { debug } = graphics;
  const without = (part: Part): State => not(during(() => lend(engine, part.name, PartMakers, () => part)));
  const redraw = (): void => graphics.invalidate();
  // So that it comes back as it was.
  const thorough = graphics.occlusion === 'always' ? 'always' : true;
  return [
    { name: 'lighting', about: 'Off, meshes show their own colours.', ...without(UNLIT) },
    { name: 'textures', about: 'Off, only cut-outs keep their images.', ...without(UNTEXTURED) },
    { name: 'shadows', about: 'Off, none is drawn.', ...not(flag(debug, 'shadowless')) },
    { name: 'culling', about: 'Off, every mesh is drawn, in view or not.', ...not(flag(debug, 'unculled')) },
    {
      name: 'occlusion',
      about: 'Leaves out what is behind other things.',
      ...flag(graphics, 'occlusion'),
      write: (on) => void Object.assign(graphics, { occlusion: on && thorough }),
    },
    { name: 'lod', about: 'Simpler meshes stand in for distant ones.', ...flag(graphics, 'lod') },
    { name: 'governor', about: 'Trades detail and pixels for frame rate.', ...flag(graphics.governor, 'enabled') },
    { name: 'freeze', about: 'Culls from where the camera stands now.', ...flag(debug, 'frozen') },
    { name: 'wireframe', about: 'Draws the edges of triangles.', ...during(() => wireframe(engine)) },
    {
      name: 'redraw',
      about: 'Keeps drawing a still picture, to time it.',
      ...during(() => engine.on('late', redraw, { source: 'debug' })),
    },
  ];
}

export function pictureViews(engine: Engine, { debug }: Graphics): DebugSwitch[] {
  return [
    { name: 'bounds', about: 'The box of each mesh that is drawn.', ...flag(debug, 'bounds') },
    {
      name: 'overdraw',
      about: 'Fragments at each pixel, hidden ones too.',
      legend: HEAT_LEGEND,
      ...during(() => overdraw(engine)),
    },
    {
      name: 'levels',
      about: 'Each surface by its level of detail.',
      legend: LEVEL_COLORS.map((color, level) => [level === 0 ? 'full' : `${level}`, color]),
      ...flag(debug, 'levels'),
    },
    { name: 'occluders', about: 'The occlusion buffer, in a corner.', ...flag(debug, 'occlusion') },
  ];
}
