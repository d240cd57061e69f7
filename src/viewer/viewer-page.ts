// The page that `cyclorama view` serves.
import { followChanges } from './reload.ts';
import { fetchManifest } from './served-scene.ts';
import { Viewer } from './viewer.ts';

const manifest = await fetchManifest();
const viewer = new Viewer(manifest);
// For the browser's console: `viewer.session.engine` is the running engine.
Object.assign(globalThis, { viewer });
followChanges(viewer, manifest);
