// Runs in the page: the renderer's kit, with the ui plugin.
import * as ui from 'cyclorama/ui';
import * as base from '../render/kit.ts';

export async function openEngine(options) {
  const engine = await base.openEngine(options);
  await engine.use(ui.ui());
  return engine;
}

export function freshKit(engine) {
  const kit = { ...ui, ...base.freshKit(engine) };
  const { canvas } = kit.graphics;
  kit.resize = (width, height) => Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  kit.resize(64, 64);
  /** What the browser's own 2D canvas draws, white on black, as a PNG. */
  kit.reference = async (paint) => {
    const sheet = new OffscreenCanvas(canvas.clientWidth, canvas.clientHeight);
    const context = sheet.getContext('2d');
    Object.assign(context, { fillStyle: 'white', textRendering: 'geometricPrecision' });
    paint(context);
    Object.assign(context, { globalCompositeOperation: 'destination-over', fillStyle: 'black' }).resetTransform();
    context.fillRect(0, 0, sheet.width, sheet.height);
    return [...new Uint8Array(await (await sheet.convertToBlob()).arrayBuffer())];
  };
  return kit;
}
