// Who an SGCT file's user is, where its room stands, and what tracks things in it.
import { Matrix4, Vector3 } from 'three';
import { invalid, type Json } from '../../../../core/fields.ts';
import type { Part } from '../part.ts';
import { orientationOf } from './projections.ts';

/** The JSON keys of the elements that XML repeats in a tracker. */
const LISTS = new Map(Object.entries({ device: 'devices', sensor: 'sensors', buttons: 'buttons', axes: 'axes' }));

/** Undoes the `scene`, by which SGCT places the world in the room. */
export function worldFromRoom(scene: Part | undefined): Matrix4 {
  const factor = scene?.one('scale');
  const scale = (factor?.one('value') ?? factor)?.asNumber ?? 1;
  if (!(scale > 0)) throw invalid(factor?.path ?? '', 'a scale above 0', scale);
  return new Matrix4()
    .makeRotationFromQuaternion(orientationOf(scene?.one('orientation')))
    .multiply(new Matrix4().makeTranslation(...(scene?.one('offset')?.asPoint ?? [0, 0, 0])))
    .scale(new Vector3().setScalar(scale))
    .invert();
}

/** The one that the first viewport names, else the first that has no name, else the first. */
export function userOf(root: Part): Part | undefined {
  const users = root.all('users', 'user');
  const viewports = root
    .all('nodes', 'node')
    .flatMap((node) => node.all('windows', 'window'))
    .flatMap((window) => window.all('viewports', 'viewport'));
  const wanted = viewports[0]?.text('user');
  const user = users.find((each) => each.text('name') === wanted) ?? users[0];
  for (const other of users) if (other !== user) other.leave();
  for (const viewport of viewports) if (viewport.text('user') !== user?.text('name')) viewport.one('user')?.leave();
  return user;
}

function dataOf({ key, value, children }: Part): Json {
  const isText =
    /^(name|vrpnaddress|tracker|device)$/.test(key) || typeof value !== 'string' || Number.isNaN(Number(value));
  if (children.length === 0) return isText ? (value ?? null) : Number(value);
  if (children.length === 1 && children[0].key === 'value') return dataOf(children[0]);
  const data = new Map<string, Json>();
  for (const child of children) {
    const isItem = child.path.endsWith(']') || (LISTS.has(child.key) && child.children.length > 0);
    const name = (isItem && LISTS.get(child.key)) || child.key;
    const earlier = data.get(name);
    if (isItem && Array.isArray(earlier)) earlier.push(dataOf(child));
    else data.set(name, isItem ? [dataOf(child)] : dataOf(child));
  }
  return Object.fromEntries(data);
}

/** What `DisplayLayout.trackers` holds. */
export function trackersOf(root: Part): Json {
  const trackers = root.all('trackers', 'tracker').map((tracker) => dataOf(tracker.take()));
  const tracking = userOf(root)?.one('tracking')?.take();
  if (trackers.length === 0 && !tracking) return null;
  const scene = root.one('scene');
  return {
    trackers,
    tracking: tracking ? dataOf(tracking) : null,
    ...(root.key === 'cluster' && { xml: true }),
    ...(scene && { toWorld: worldFromRoom(scene).elements }),
  };
}
