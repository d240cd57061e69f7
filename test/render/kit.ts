// Runs in the page. Tests get all of the public API, and a few props, as one object.
import * as cyclorama from 'cyclorama';
import * as render from 'cyclorama/render';
import * as tsl from 'three/tsl';
import * as three from 'three/webgpu';

const { Camera, Environment, Light, Mesh, geometry, material, texture } = cyclorama;

/** A square of side 1 that faces +Z, with an image upright on it. */
const SQUARE = {
  positions: [-0.5, 0.5, 0, -0.5, -0.5, 0, 0.5, -0.5, 0, 0.5, 0.5, 0],
  normals: [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1],
  uvs: [0, 0, 0, 1, 1, 1, 1, 0],
  indices: [0, 1, 2, 0, 2, 3],
};

/** An engine on a new canvas of 64x64, with nothing between a formula and the pixels unless `options` asks. */
export async function openEngine(options) {
  const canvas = document.body.appendChild(document.createElement('canvas'));
  canvas.style.cssText = 'display:block;width:64px;height:64px';
  const plugins = [render.renderer({ canvas, antialias: false, studio: false, lod: false, ...options })];
  const engine = await cyclorama.createEngine({ plugins });
  // Tests read the reports themselves.
  engine.reporter.listen(() => {});
  return engine;
}

/** Empties the world, then adds a black background and a camera that sees x and y from -1 to 1. */
export function freshKit(engine) {
  const { world } = engine;
  const graphics = engine.get(render.Graphics);
  world.clear();
  engine.observer.setViews(null);
  engine.reporter.clear();
  const square = (changes = {}) => geometry({ ...SQUARE, ...changes });
  return {
    ...cyclorama,
    ...render,
    tsl,
    three,
    engine,
    world,
    graphics,
    square,
    camera: world.spawn({ position: [0, 0, 5] }, Camera({ projection: 'orthographic', height: 2, far: 100 })),
    environment: world.spawn({}, Environment({ background: 'black', toneMapping: 'none' })),
    /** A square that fills the view, unless `place` says otherwise. */
    panel: (surface, place = {}, shape = {}) =>
      world.spawn({ scale: 2, ...place }, Mesh({ geometry: square(shape), material: surface && material(surface) })),
    sun: (intensity, from = [0, 0, 1], more = {}) =>
      world.spawn({ position: from }, Light({ type: 'directional', intensity, ...more })).lookAt([0, 0, 0]),
    /** Rows of `[r, g, b, a?]` bytes, from the top. */
    image(rows, options = {}) {
      const data = Uint8Array.from(rows.flat().flatMap(([r, g, b, a = 255]) => [r, g, b, a]));
      return texture({ pixels: { width: rows[0].length, height: rows.length, data }, filter: 'nearest', ...options });
    },
    async picture() {
      await engine.ready();
      return [...new Uint8Array(await (await graphics.screenshot()).arrayBuffer())];
    },
  };
}
