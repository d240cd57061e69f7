import { fromBytes, toBytes } from '../../net/wire.ts';
import type { DisplayLayout } from './types.ts';

/** A layout with its meshes and masks, for a page or another machine. */
export function encodeLayout(layout: DisplayLayout): Uint8Array {
  return toBytes(layout);
}

/** What `encodeLayout` made. It is not checked again. */
export function decodeLayout(bytes: Uint8Array): DisplayLayout {
  return fromBytes(bytes);
}
