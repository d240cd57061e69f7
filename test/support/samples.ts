// Small scenes whose figures can be worked out by hand.
import { encode } from 'fast-png';

/** 2 by 2, facing +Z, centred on the origin. */
export const SQUARE = 'v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n';

/** 2 on a side, centred on the origin. */
export const CUBE = `o cube\n${[-1, 1]
  .flatMap((z) => [`-1 -1 ${z}`, `1 -1 ${z}`, `1 1 ${z}`, `-1 1 ${z}`])
  .map((v) => `v ${v}\n`)
  .join('')}f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n`;

export function solidPng(red: number, green: number, blue: number): Uint8Array {
  return encode({ width: 1, height: 1, channels: 3, data: Uint8Array.of(red, green, blue) });
}

/** The square as `panel.obj`, with a green texture that its MTL spells as Windows allows. */
export function texturedPanel(folder = ''): Record<string, string | Uint8Array> {
  return {
    [`${folder}panel.obj`]: `mtllib panel.mtl\nusemtl paint\nvt 0.5 0.5\n${SQUARE.replace('f 1 2 3 4', 'f 1/1 2/1 3/1 4/1')}`,
    [`${folder}panel.mtl`]: 'newmtl paint\nKd 1 1 1\nmap_Kd MAPS\\green one.png\n',
    [`${folder}Maps/Green One.png`]: solidPng(0, 200, 0),
  };
}

/** A matt grey square as a glTF, with more nodes beside it. */
export function gltfSquare(nodes: object[], extra: object = {}): string {
  const corners = Float32Array.of(-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, -1, 0, 1, 1, 0, -1, 1, 0);
  const uri = `data:application/octet-stream;base64,${Buffer.from(corners.buffer).toString('base64')}`;
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0, ...nodes.map((_, index) => index + 1)] }],
    nodes: [{ mesh: 0 }, ...nodes],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorFactor: [0.3, 0.3, 0.3, 1], metallicFactor: 0 } }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: 'VEC3', min: [-1, -1, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: 72 }],
    buffers: [{ byteLength: 72, uri }],
    ...extra,
  });
}

/** A script with `body` as its default export, starting on line 3. */
export function script(body: string, rest = ''): string {
  return `import { Camera, type Engine, Environment, Light, Mesh, box, definePlugin, material, plane } from 'cyclorama';
export default async (engine: Engine): Promise<void> => { const { world } = engine;
${body}
};
${rest}`;
}

export const isGreen = ([red, green, blue]: number[]): boolean => green > red + 40 && green > blue + 40;
export const isRed = ([red, green, blue]: number[]): boolean => red > green + 60 && red > blue + 60;
