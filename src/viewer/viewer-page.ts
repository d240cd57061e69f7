// The page that `cyclorama view` and `cyclorama serve` send.
import { followChanges } from './reload.ts';
import { fetchManifest } from './served-scene.ts';
import { Viewer } from './viewer.ts';

const manifest = await fetchManifest();
const viewer = manifest.room ? new (await import('./room/visit.ts')).Visit(manifest) : new Viewer(manifest);
// For the browser's console: `viewer.session.engine` is the running engine.
Object.assign(globalThis, { viewer });
if (viewer instanceof Viewer) followChanges(viewer, manifest);
else void viewer.enter();
