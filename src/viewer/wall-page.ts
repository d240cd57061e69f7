// The page that a cluster's leader sends: one window of its display, or with none named a preview of them all.
import { decodeLayout } from '../display/layout/transfer.ts';
import { fetchManifest } from './served-scene.ts';
import { Wall } from './wall/wall.ts';

const layout = decodeLayout(new Uint8Array(await (await fetch('layout')).arrayBuffer()));
const wall = await Wall.open(await fetchManifest(), layout, new URLSearchParams(location.search));
// For the browser's console: `wall.engine` is the running engine.
Object.assign(globalThis, { wall });
