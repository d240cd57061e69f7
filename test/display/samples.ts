import { join } from 'node:path';
import { createEngine } from 'cyclorama';
import { encode } from 'fast-png';
import { Quaternion, Vector3 } from 'three';
import { expect } from 'vitest';
import { loadDisplay } from '../../src/display/layout/load.ts';
import { folderWith } from '../support/command.ts';

export const near = (values, digits = 5) => [...values].map((value) => expect.closeTo(value, digits));
export const turned = (vector, rotation) =>
  new Vector3(...vector).applyQuaternion(new Quaternion(...rotation)).toArray();
export const utf8 = (text) => new TextEncoder().encode(text);
export const grey = (...values) =>
  encode({ width: values.length, height: 1, channels: 1, data: Uint8Array.from(values) });
export const reds = ({ data }) => [...data.filter((_, i) => i % 4 === 0)];
export const pfm = (columns, rows, points) =>
  Buffer.concat([utf8(`PF\n${columns} ${rows}\n-1.0\n`), new Uint8Array(Float32Array.from(points.flat()).buffer)]);

export async function openPath(input, options) {
  const engine = await createEngine();
  const warnings = [];
  engine.reporter.listen(({ message }) => warnings.push(message));
  const layout = await loadDisplay(engine, input, options).finally(() => engine.dispose());
  const screens = layout.windows.flatMap((window) => window.screens);
  return { layout, screens, screen: screens[0], warnings: warnings.join('\n') };
}

/** The file's name says nothing of its format. */
export function open(content, others = {}, options = {}) {
  const main = typeof content === 'string' || content instanceof Uint8Array ? content : JSON.stringify(content);
  return openPath(join(folderWith({ 'lab/main': main, ...others }), 'lab/main'), options);
}

export const front = { lowerLeft: [-1, 0, -1], lowerRight: [1, 0, -1], upperLeft: [-1, 2, -1] };
export const ours = (window) => ({
  version: 1,
  windows: [{ name: 'north', size: [200, 100], projection: front, ...window }],
});
export const xyz = (x, y, z) => ({ x, y, z });
export const sgct = (viewport, window = {}, rest = {}) => ({
  masteraddress: 'first',
  nodes: [{ address: 'first', windows: [{ size: { x: 200, y: 100 }, viewports: [viewport], ...window }] }],
  ...rest,
});
export const sgctXml = (viewport, rest = '') =>
  `<Cluster masterAddress="a"><Node ip="a"><Window><Size x="200" y="100"/><Viewport>${viewport}</Viewport></Window></Node>${rest}</Cluster>`;
