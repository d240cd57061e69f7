import { folderOf, withoutExtension } from '../files/sources/paths.ts';
import { Camera, type Node, PrefabInstance, teleport, UNSAVED } from '../index.ts';
import { encode, type SaveOptions } from '../saving/index.ts';
import { locationOf } from '../saving/world/locations.ts';
import { sectorOf } from '../scene/sectors.ts';
import { fetchManifest } from './served-scene.ts';
import type { Session } from './session.ts';
import { diskPathOf, placeOf } from './workbench/files/places.ts';

const VIEW_NAME = 'saved view';

/** The scene's own camera if that is in use. Otherwise the viewer's is copied into the scene, as a viewpoint. */
function startingCamera({ engine: { world, observer }, stage }: Session): Node {
  const camera = observer.camera ?? stage.camera;
  if (!camera.tags.includes(UNSAVED)) return camera;
  const roots = world.roots.filter(({ tags }) => !tags.includes(UNSAVED));
  // A world file that is open alone is saved as itself only while it stays alone.
  const parent = roots.length === 1 && roots[0].has(PrefabInstance) ? roots[0] : null;
  const view = stage.viewpoints.find(({ name }) => name === VIEW_NAME) ?? world.spawn({ name: VIEW_NAME });
  view
    .setParent(null)
    .setMatrix(camera.worldMatrix)
    .add(Camera({ ...camera.get(Camera), viewpoint: true }));
  teleport(view, { sector: sectorOf(camera) });
  return view.setParent(parent, { keepWorldPose: true });
}

/** A download goes wherever the user puts it, so references start from the folder of the scene that was opened. */
async function surroundingsOf(title: string): Promise<{ folder: string; locate: SaveOptions['locate'] }> {
  const manifest = await fetchManifest();
  const [first] = [...manifest.scripts, ...manifest.models];
  if (!first || manifest.title !== title) return { folder: '/', locate: (file) => locationOf(file) ?? file.path };
  return { folder: folderOf(diskPathOf(first.url)), locate: placeOf };
}

/** Returns one file and its name. A world file that would need copies beside it becomes a zip. */
export async function saveScene(session: Session, title: string, extension: string): Promise<[string, Blob]> {
  const { engine } = session;
  const { folder, locate } = await surroundingsOf(title);
  const camera = extension === '.glb' ? undefined : startingCamera(session);
  const name = withoutExtension(title.split(', ')[0]) + extension;
  const { files, warnings } = await encode(engine, folder + name, { camera, locate, copy: 'none' });
  if (files.size > 1) return saveScene(session, title, '.zip');
  for (const { code, message } of warnings) engine.reporter.warn(code, message, 'saving');
  return [name, files.get(name) as Blob];
}
