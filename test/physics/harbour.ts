import { Lake, nature, Ocean } from 'cyclorama/nature';
import { stage } from './kit.ts';

/** A stage with an `Ocean` at Y = 0, which is flat unless it is given a wind. */
export async function sea(values = {}) {
  const all = await stage({}, [nature()]);
  const water = all.world.spawn({}, Ocean({ windSpeed: 0, density: 1000, ...values }));
  return { ...all, water };
}

export async function pond(values = {}) {
  const all = await stage({}, [nature()]);
  const water = all.world.spawn({}, Lake({ windSpeed: 0, size: [60, 60], depth: 6, ...values }));
  return { ...all, water };
}

/** How far its Y is from the world's. */
export const tiltOf = (node) => Math.acos(Math.min(node.worldMatrix[5], 1));

/** Anticlockwise from north. */
export const headingOf = (node) => Math.atan2(node.worldMatrix[8], node.worldMatrix[10]);

export const rms = (values) => Math.sqrt(values.reduce((sum, value) => sum + value ** 2, 0) / values.length);
