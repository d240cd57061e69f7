import { UNSAVED } from '../core/facts.ts';
import type { Engine } from '../engine.ts';
import { controlledCameras } from '../portals/crossing.ts';
import { Slides } from '../present/slides.ts';
import { Camera } from '../scene/components.ts';
import { place } from '../scene/placement.ts';
import type { CameraPath } from './paths.ts';

/** After the scene's own cameras, which a path may pass through, and before sound and labels read the view. */
const ORDER = 1150;

/** Has the view follow a path, to wherever `seconds` says, until the returned function is called. */
export function fly(engine: Engine, path: CameraPath, seconds: () => number): () => void {
  const { world, observer } = engine;
  const { chosen, camera: before } = observer;
  const camera = world.spawn({ name: 'movie camera', tags: [UNSAVED] }, Camera());
  // A path says for itself which side of a portal it is on.
  controlledCameras.add(camera);
  const slides = engine.extensions(Slides).at(-1);
  const slideBefore = slides?.current ?? null;
  const follow = (): void => {
    const { lens, slide = null, ...placement } = path.at(seconds(), before?.alive ? before : camera);
    place(camera.set(Camera, lens), placement);
    if (observer.camera !== camera) observer.camera = camera;
    if (slides && slides.current !== slide) slides.show(slide, { camera: false });
  };
  follow();
  const stop = engine.on('late', follow, { order: ORDER, source: 'movie' });
  return () => {
    stop();
    if (engine.disposed) return;
    observer.camera = chosen?.alive ? chosen : null;
    slides?.show(slideBefore?.alive ? slideBefore : null, { camera: false });
    if (camera.alive) camera.destroy();
  };
}
