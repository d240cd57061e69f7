// The page that `cyclorama view` serves.
import { fetchManifest } from './served-scene.ts';
import { Viewer } from './viewer.ts';

const viewer = new Viewer(await fetchManifest());
// For the browser's console: `viewer.session.engine` is the running engine.
Object.assign(globalThis, { viewer });
void viewer.openServed();
